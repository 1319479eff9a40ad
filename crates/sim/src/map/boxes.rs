//! Where the boxes that hold pickups stand. It follows from the course, so a map's file lists none.

use glam::{Vec2, Vec3};

use super::Map;
use crate::{Kind, Medium};

/// About this far apart along the course are the rows, in metres.
const ROW_GAP_M: f32 = 250.0;
/// Each box of a row, to the left and upwards, in half widths of the course.
const LEVEL_ROW: [[f32; 2]; 5] = [[-0.72, 0.0], [-0.36, 0.0], [0.0, 0.0], [0.36, 0.0], [0.72, 0.0]];
const AIR_ROW: [[f32; 2]; 5] = [[-0.55, -0.3], [-0.55, 0.3], [0.0, 0.0], [0.55, -0.3], [0.55, 0.3]];
/// Of a box's middle over the road or the water, in metres.
const HEIGHT_M: f32 = 1.2;
/// A row keeps this far after a jump, over which vehicles would fly, in metres.
const LANDING_M: i16 = 50;

impl Map {
    /// In order along the course. Every kind of one medium has the same.
    pub fn pickup_boxes(&self, medium: Medium) -> Vec<Vec3> {
        let kind = Kind::ALL.into_iter().find(|it| it.spec().medium == medium).unwrap_or_default();
        let course = self.course(kind);
        let is_level = |along: &f32| {
            let mut before =
                (-LANDING_M..=5).step_by(5).map(|it| course.point(along + f32::from(it)));
            medium != Medium::Land || before.all(|spot| self.is_clear(kind, spot))
        };
        let rows = (course.length / ROW_GAP_M).round();
        let row = |row: u8| {
            let even = (f32::from(row) + 0.5) * course.length / rows;
            let along =
                (0..12u8).map(|step| even + 10.0 * f32::from(step)).find(is_level).unwrap_or(even);
            if medium == Medium::Air { AIR_ROW } else { LEVEL_ROW }.map(|place| {
                let out = Vec2::from(place) * course.half_width;
                let spot = course.beside(along, out.x);
                let lowest = self.top(spot).max(self.water_level()) + HEIGHT_M;
                spot.with_y(if medium == Medium::Air { lowest.max(spot.y + out.y) } else { lowest })
            })
        };
        (0..rows as u8).flat_map(row).collect()
    }
}
