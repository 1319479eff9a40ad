//! The static world: its shape, its courses, and where vehicles start in it.

mod blocks;
mod boxes;
mod clearance;
mod course;
mod furniture;
mod ground;
mod id;
mod noise;
mod pitch;
mod places;
mod plan;
mod prop_homes;
mod road;
mod scenery;
mod shapes;
mod solids;
mod surface;
mod terrain;
mod wilds;
mod yards;

pub use course::{Course, Gate};
pub use id::MapId;
pub use pitch::Pitch;
pub use places::Layout;
pub use plan::Contest;
pub use prop_homes::{PropGroup, PropHome};
pub(crate) use scenery::Scenery;
pub use scenery::{Decor, DecorKind, RoadSection, Role, Solid};
pub use solids::CONTAINER;
pub use surface::Surface;
pub use terrain::Terrain;

use glam::Vec3;
use serde::Deserialize;

use super::curve::spot;
use super::{Kind, Medium};
use shapes::Shapes;

pub struct Map {
    pub id: MapId,
    /// It is from [`MapId::load_caged`].
    pub is_caged: bool,
    pub scenery: Scenery,
    pub props: Vec<PropHome>,
    pub pitch: Option<Pitch>,
    /// In the order of [`Medium`].
    venues: [Venue; 3],
    /// Whatever is further from the origin along x or z is lost.
    bounds: f32,
    pub(crate) shapes: Shapes,
}

/// Where the vehicles of one medium play.
#[derive(Clone)]
struct Venue {
    course: Course,
    arena: Arena,
    roam: Vec3,
}

/// The round ground of a derby.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Arena {
    pub centre: Vec3,
    pub radius: f32,
    /// The headings from the centre, in degrees, of the gaps in its wall. With none, it has no wall.
    #[serde(default)]
    pub entrances: Vec<f32>,
    /// How far its floor curves up to its wall.
    #[serde(default)]
    pub bank: f32,
}

/// Where a ray met the map.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hit {
    pub distance: f32,
    pub normal: Vec3,
    pub surface: Surface,
}

impl Map {
    fn build(id: MapId) -> Self {
        let plan = id.plan();
        let venues = [Medium::Land, Medium::Water, Medium::Air].map(|medium| {
            let venue = plan.venue(medium).unwrap_or(&plan.land);
            Venue {
                course: Course::new(&venue.course),
                arena: venue.arena.clone(),
                roam: spot(venue.roam),
            }
        });
        let scenery = match &plan.ground {
            Some(ground) => ground::build(plan, ground, &venues),
            None => Scenery {
                terrain: Terrain::new(1, plan.size, |_| 0.0, |_, _| Surface::Tarmac),
                sea_level: None,
                is_paved: true,
                road: Vec::new(),
                road_surface: Surface::Tarmac,
                solids: Vec::new(),
                decor: Vec::new(),
            },
        };
        let (shapes, bounds) = (Shapes::new(&scenery), plan.bounds);
        let (props, pitch) = (Vec::new(), plan.pitch);
        let map = Self { id, is_caged: false, shapes, scenery, props, pitch, venues, bounds };
        Self { props: map.lay_out(&plan.props), ..map }
    }

    /// `None` if its arena has no wall.
    fn caged(&self) -> Option<Self> {
        let scenery =
            furniture::with_cage(&self.scenery, &self.venues[Medium::Land as usize].arena)?;
        let (shapes, props, venues) =
            (Shapes::new(&scenery), self.props.clone(), self.venues.clone());
        Some(Self { is_caged: true, shapes, scenery, props, venues, ..*self })
    }

    pub fn course(&self, kind: Kind) -> &Course {
        &self.venue(kind).course
    }

    pub fn arena(&self, kind: Kind) -> &Arena {
        &self.venue(kind).arena
    }

    /// The first terrain, road or solid along a unit direction. Water, decor, props and vehicles stop no ray.
    pub fn cast(&self, origin: Vec3, direction: Vec3, max: f32) -> Option<Hit> {
        let ground = self.scenery.terrain.cast(origin, direction, max);
        self.shapes.cast(origin, direction, ground.map_or(max, |hit| hit.distance)).or(ground)
    }

    /// The height of the terrain or the sea at a point, whichever is higher.
    pub fn floor(&self, point: Vec3) -> f32 {
        self.scenery.terrain.height(point).max(self.water_level())
    }

    /// Where boats float. On a map without a sea, they float in the ground.
    pub(super) fn water_level(&self) -> f32 {
        self.scenery.sea_level.unwrap_or(0.0)
    }

    pub(super) fn is_solid_to(&self, kind: Kind) -> bool {
        kind.spec().medium != Medium::Water || self.scenery.sea_level.is_some()
    }

    fn venue(&self, kind: Kind) -> &Venue {
        &self.venues[kind.spec().medium as usize]
    }
}

#[cfg(test)]
mod tests;
