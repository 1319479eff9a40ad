//! The ground, as a square grid of heights centred on the origin.

use glam::Vec3;

use super::{Hit, Surface};

#[derive(Clone)]
pub struct Terrain {
    /// Along each side. There is one more row and column of points than of cells.
    pub cells: usize,
    /// The side of a cell, in metres.
    pub cell_size: f32,
    /// By point, with x changing fastest.
    pub(super) heights: Vec<f32>,
    /// By cell, with x changing fastest.
    pub(super) surfaces: Vec<Surface>,
}

impl Terrain {
    /// Samples `height` at every point, and then asks `surface` about the middle and the normal of every cell.
    pub(super) fn new(
        cells: usize,
        cell_size: f32,
        height: impl Fn(Vec3) -> f32,
        surface: impl Fn(Vec3, Vec3) -> Surface,
    ) -> Self {
        let grid =
            |side: usize| (0..side).flat_map(move |row| (0..side).map(move |column| (column, row)));
        let mut terrain =
            Self { cells, cell_size, heights: vec![0.0; (cells + 1).pow(2)], surfaces: Vec::new() };
        terrain.heights =
            grid(cells + 1).map(|(column, row)| height(terrain.point(column, row))).collect();
        terrain.surfaces = grid(cells)
            .map(|(column, row)| {
                let [[a, b, c], [_, _, d]] = terrain.triangles(column, row);
                surface((a + b + c + d) / 4.0, (d - a).cross(c - b).normalize())
            })
            .collect();
        terrain
    }

    /// From the origin to an edge.
    pub fn half_size(&self) -> f32 {
        self.cells as f32 * self.cell_size / 2.0
    }

    /// Columns run along x, and rows along z.
    pub fn point(&self, column: usize, row: usize) -> Vec3 {
        let place = |index: usize| index as f32 * self.cell_size - self.half_size();
        Vec3::new(place(column), self.heights[row * (self.cells + 1) + column], place(row))
    }

    /// The two triangles of a cell as they collide, anticlockwise from above.
    pub fn triangles(&self, column: usize, row: usize) -> [[Vec3; 3]; 2] {
        let [a, b, c, d] =
            [(0, 0), (0, 1), (1, 0), (1, 1)].map(|(x, z)| self.point(column + x, row + z));
        [[a, b, c], [c, b, d]]
    }

    pub fn surface(&self, column: usize, row: usize) -> Surface {
        self.surfaces[row * self.cells + column]
    }

    /// Of the ground over or under a point. Past the edge, the edge's height goes on.
    pub fn height(&self, point: Vec3) -> f32 {
        point.y - self.below(point).distance
    }

    /// Marches along a ray. A ray that starts underground hits at once.
    pub(super) fn cast(&self, origin: Vec3, direction: Vec3, max: f32) -> Option<Hit> {
        let max = max.min(4.0 * self.half_size());
        let (mut near, mut above) = (0.0, self.below(origin));
        if above.distance <= 0.0 {
            return Some(Hit { distance: 0.0, ..above });
        }
        while near < max {
            let far = (near + self.cell_size / 2.0).min(max);
            let next = self.below(origin + direction * far);
            if next.distance <= 0.0 {
                let distance =
                    near + (far - near) * above.distance / (above.distance - next.distance);
                return Some(Hit { distance, ..self.below(origin + direction * distance) });
            }
            (near, above) = (far, next);
        }
        None
    }

    /// The column or row that an x or z is in, and how far across it.
    pub(super) fn cell_of(&self, place: f32) -> (usize, f32) {
        let place = ((place + self.half_size()) / self.cell_size).clamp(0.0, self.cells as f32);
        let index = (place as usize).min(self.cells - 1);
        (index, place - index as f32)
    }

    /// The ground straight down from a point, at a negative distance if the point is under it.
    fn below(&self, point: Vec3) -> Hit {
        let ((column, x), (row, z)) = (self.cell_of(point.x), self.cell_of(point.z));
        let at = |x: usize, z: usize| self.heights[(row + z) * (self.cells + 1) + column + x];
        let (height, rise_x, rise_z) = if x + z <= 1.0 {
            let (rise_x, rise_z) = (at(1, 0) - at(0, 0), at(0, 1) - at(0, 0));
            (at(0, 0) + rise_x * x + rise_z * z, rise_x, rise_z)
        } else {
            let (rise_x, rise_z) = (at(1, 1) - at(0, 1), at(1, 1) - at(1, 0));
            (at(1, 1) - rise_x * (1.0 - x) - rise_z * (1.0 - z), rise_x, rise_z)
        };
        let normal = Vec3::new(-rise_x, self.cell_size, -rise_z).normalize();
        Hit { distance: point.y - height, normal, surface: self.surface(column, row) }
    }
}
