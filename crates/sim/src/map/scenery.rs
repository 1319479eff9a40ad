//! What a map is made of. Drawing and collision are both built from this, so they agree.

use glam::Vec3;
use serde::Deserialize;

use super::{Surface, Terrain};
use crate::curve::left_of;

#[derive(Clone)]
pub struct Scenery {
    pub terrain: Terrain,
    /// `None` on a map without water. Where it reaches the edge of the terrain, it goes on.
    pub sea_level: Option<f32>,
    /// Whether the land is one level slab, on which the road is only paint.
    pub is_paved: bool,
    /// A closed loop that begins at the start line, or nothing.
    pub road: Vec<RoadSection>,
    pub road_surface: Surface,
    pub solids: Vec<Solid>,
    pub decor: Vec<Decor>,
}

impl Scenery {
    /// Of the strips beside the road.
    pub fn verge_surface(&self) -> Surface {
        if self.road_surface == Surface::Tarmac { Surface::Grass } else { Surface::Sand }
    }
}

/// A cut across the road. Strips join each of its points to the same point of the next section.
#[derive(Clone, Copy, Debug)]
pub struct RoadSection {
    /// From left to right. The five strips between them are verge, kerb, tarmac, kerb and verge.
    /// The verges slope down into the terrain, and the rest stands clear of it.
    pub points: [Vec3; 6],
    /// Whether the kerbs from here to the next section are painted, as they are in bends.
    pub kerbed: bool,
}

/// A convex block with six flat faces.
#[derive(Clone, Copy, Debug)]
pub struct Solid {
    pub role: Role,
    /// The base, anticlockwise from above, and then the top in the same order.
    pub corners: [Vec3; 8],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Role {
    /// A length of barrier. Those of one barrier are listed in order.
    Wall,
    Ramp,
    Rock,
    Building,
    /// For spectators. Its top slopes down to its front.
    Stand,
    Lighthouse,
    /// A post or the beam of the gantry over the start line.
    Gantry,
    /// A stack of shipping containers.
    Container,
    /// A length of the wall between paved land and the sea.
    Quay,
    Shed,
    Silo,
    /// A quarry's dump truck.
    Truck,
    /// In a map's file, a whole crane. As a solid, one of its legs.
    Crane,
    /// Steel that hangs overhead.
    Beam,
    /// In a map's file, a whole ship. As a solid, a part of its hull.
    Ship,
    /// Where the crew of a ship or a crane sits.
    Cabin,
    /// A length of the cage round a pitch: boards, and netting over them.
    Net,
    /// The netting over a pitch or a goal.
    Roof,
    /// A length of an arena's wall in a fight, with netting over it.
    Cage,
}

impl Role {
    /// Whether it can be met from below.
    pub(super) fn hangs(self) -> bool {
        matches!(self, Self::Beam | Self::Cabin | Self::Roof)
    }
}

impl Solid {
    /// The top and then the four sides, each anticlockwise from outside. The base is left out.
    pub fn faces(&self) -> [[Vec3; 4]; 5] {
        [[4, 5, 6, 7], [0, 1, 5, 4], [1, 2, 6, 5], [2, 3, 7, 6], [3, 0, 4, 7]]
            .map(|face| face.map(|corner| self.corners[corner]))
    }

    /// Anticlockwise from below.
    pub fn base(&self) -> [Vec3; 4] {
        [3, 2, 1, 0].map(|corner| self.corners[corner])
    }

    /// Whether a spot is within `margin` of the outline of its base. What is overhead is never near.
    pub(super) fn is_near(&self, spot: Vec3, margin: f32) -> bool {
        let outside = |side: usize| {
            let (from, to) = (self.corners[side], self.corners[(side + 1) % 4]);
            (from - spot).dot(left_of(to - from))
        };
        let overhead = self.role.hangs()
            || (self.role == Role::Gantry && self.corners[4].y - self.corners[0].y < 3.0);
        !overhead && (0..4).all(|side| outside(side) < margin)
    }
}

/// Something upright, of which only a trunk or a pole collides.
#[derive(Clone, Copy, Debug)]
pub struct Decor {
    pub kind: DecorKind,
    /// Where it meets the ground or the water.
    pub foot: Vec3,
    pub height: f32,
    /// About +Y. A lamp's +Z faces the road.
    pub yaw: f32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum DecorKind {
    Pine,
    Palm,
    Bush,
    Lamp,
    /// A short post at the roadside.
    Marker,
    /// Marks the edge of the boats' course.
    Buoy,
    Flag,
    /// A sign outside a tight bend. Its +X points into the bend.
    Chevron,
    /// Its foot is its basket, high in the air.
    Balloon,
    /// Its +Z faces the middle of the map.
    Floodlight,
}

impl Decor {
    /// Of the part that collides. Vehicles pass through decor that have none.
    pub(crate) fn trunk_radius(&self) -> Option<f32> {
        match self.kind {
            DecorKind::Pine | DecorKind::Palm => Some(0.035 * self.height),
            DecorKind::Lamp => Some(0.15),
            DecorKind::Floodlight => Some(0.5),
            _ => None,
        }
    }
}
