//! Where vehicles start, and where a reset puts them.

use std::f32::consts::TAU;

use glam::{Quat, Vec3};

use super::Map;
use crate::curve::{left_of, level};
use crate::{Kind, Medium, Motion, MotionExt};

/// Starts repeat after this many.
const SLOTS: u8 = 16;
/// Between one start and the next along a grid, and to each side of its middle, in metres.
const GRID_STEP: [f32; 2] = [4.5, 3.2];
/// Of the ring of derby starts, as a share of the arena's radius.
const DERBY_RING: f32 = 0.6;
/// The least radius of that ring that holds sixteen cars, in metres. Any more would leave the cameras
/// no room between the cars and the stadium's wall.
const SMALLEST_RING: f32 = 12.5;
/// A reset this close to the edge of the course, in metres, returns to it.
const COURSE_PULL: f32 = 24.0;
/// How far back along the course a reset goes, in metres.
const SETBACK: f32 = 4.0;
/// Nothing on a map is higher than this, in metres, and aircraft may not be.
const CEILING: f32 = 300.0;
/// Boats need this much water, and wheels are lost with this much over the centre of mass, in metres.
const DEPTH: f32 = 0.5;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Layout {
    /// A grid behind the start line of the kind's own course.
    Race,
    /// A ring in the arena, facing inwards. The first slots are furthest apart.
    Derby,
    /// Within sight of each other, whatever their kinds.
    Roam,
}

impl Map {
    /// Still, and in equilibrium: parked, afloat, or hovering low enough to hit what is parked.
    pub fn resting(&self, kind: Kind, x: f32, z: f32, towards: Vec3) -> Motion {
        let spec = kind.spec();
        let spot = Vec3::new(x, 0.0, z);
        let mut motion = Motion::at_rest(spot, towards);
        if spec.medium != Medium::Land {
            motion.position.y = self.top(spot).max(self.water_level()) + spec.rest_height;
            return motion;
        }
        let (y, normal) =
            self.plane_under(|side| spot + motion.rotation * (side * spec.hull * 0.6));
        motion.rotation = Quat::from_rotation_arc(Vec3::Y, normal) * motion.rotation;
        motion.position.y = y + spec.rest_height / normal.y.max(0.5);
        motion
    }

    /// The height and the normal of the ground under something that has a `foot` on each side.
    pub(super) fn plane_under(&self, foot: impl Fn(Vec3) -> Vec3) -> (f32, Vec3) {
        let feet = [Vec3::Z, Vec3::NEG_Z, Vec3::X, Vec3::NEG_X].map(foot);
        let [front, back, left, right] = feet.map(|foot| foot.with_y(self.top(foot)));
        let normal = (front - back).cross(left - right).normalize();
        ((front.y + back.y).max(left.y + right.y) / 2.0, normal)
    }

    /// Different slots, from 0 to 15, never overlap, whatever kinds take them.
    pub fn start(&self, kind: Kind, layout: Layout, slot: u8) -> Motion {
        let (venue, slot) = (self.venue(kind), slot % SLOTS);
        let back = f32::from(slot) * GRID_STEP[0];
        let aside = if slot.is_multiple_of(2) { GRID_STEP[1] } else { -GRID_STEP[1] };
        let (spot, towards) = match layout {
            Layout::Race => return self.on_course(kind, -6.0 - back, aside),
            Layout::Derby => {
                let outwards =
                    Quat::from_rotation_y(TAU * f32::from(slot.reverse_bits()) / 256.0) * Vec3::X;
                let ring = (venue.arena.radius * DERBY_RING).max(SMALLEST_RING);
                (venue.arena.centre + outwards * ring, -outwards)
            }
            Layout::Roam => (venue.roam + Vec3::new(-back, 0.0, -aside), Vec3::X),
        };
        self.resting(kind, spot.x, spot.z, towards)
    }

    /// Where a reset puts a vehicle: a little way back along its course if that is near, and
    /// otherwise upright on the nearest clear ground.
    pub fn recovery(&self, kind: Kind, motion: &Motion) -> Motion {
        if !motion.position.is_finite() || !motion.rotation.is_finite() {
            return self.start(kind, Layout::Race, 0);
        }
        let (course, arena) = (self.course(kind), self.arena(kind));
        let along = course.progress_facing(motion.forward(), motion.position);
        let offset = motion.position - course.point(along);
        let walled_in = |point: Vec3| {
            !arena.entrances.is_empty() && level(point - arena.centre).length() < arena.radius
        };
        let nearby = if self.is_lost(kind, motion) {
            None
        } else if let Some(pitch) = self.pitch.filter(|pitch| pitch.contains(motion.position)) {
            let near = self.places_near(kind, motion).find(|place| pitch.contains(place.position));
            near.or_else(|| Some(self.kick_off(kind, 0, 0)))
        } else if walled_in(motion.position) {
            self.places_near(kind, motion).find(|place| walled_in(place.position))
        } else if offset.length() > course.half_width + COURSE_PULL {
            self.places_near(kind, motion)
                .filter(|place| !self.pitch.is_some_and(|pitch| pitch.contains(place.position)))
                .find(|place| course.gap(along, course.progress_near(along, place.position)) < 0.01)
        } else {
            None
        };
        nearby.unwrap_or_else(|| self.back_on_course(kind, Some(along), motion))
    }

    /// Where a reset in a race puts a vehicle, wherever it is: on the course and facing along it, a
    /// little before `along`, or before the nearest place.
    pub fn back_on_course(&self, kind: Kind, along: Option<f32>, motion: &Motion) -> Motion {
        let course = self.course(kind);
        let along =
            along.unwrap_or_else(|| course.progress_facing(motion.forward(), motion.position));
        // Keeping to its own side makes it unlikely that two resets land on each other.
        let side = (motion.position - course.point(along)).dot(left_of(course.direction(along)));
        let side = if side.is_nan() { 0.0 } else { side.clamp(-GRID_STEP[1], GRID_STEP[1]) };
        let back = |tries: u8| self.on_course(kind, along - SETBACK * f32::from(tries), side);
        let fits = |place: &Motion| {
            kind.spec().medium == Medium::Air || self.is_clear(kind, place.position)
        };
        (1..=12).map(back).find(fits).unwrap_or_else(|| back(1))
    }

    /// Whether a vehicle has sunk, run aground or left the map, and must be reset.
    pub(crate) fn is_lost(&self, kind: Kind, motion: &Motion) -> bool {
        let position = motion.position;
        let inside = position.is_finite()
            && level(position).abs().max_element() <= self.bounds
            && position.y < CEILING;
        if !inside {
            return true;
        }
        let ground = self.scenery.terrain.height(position);
        let stranded = self.scenery.sea_level.is_some_and(|sea| match kind.spec().medium {
            Medium::Water => ground > sea - DEPTH && motion.velocity.length() < 1.0,
            Medium::Land => position.y < sea - DEPTH,
            Medium::Air => false,
        });
        stranded || position.y < ground - 3.0
    }

    fn on_course(&self, kind: Kind, along: f32, offset: f32) -> Motion {
        let course = self.course(kind);
        let spot = course.beside(along, offset);
        let mut motion = self.resting(kind, spot.x, spot.z, course.direction(along));
        if kind.spec().medium == Medium::Air {
            motion.position.y = motion.position.y.max(spot.y);
        }
        motion
    }

    /// Clear places to rest, nearest first.
    fn places_near(&self, kind: Kind, motion: &Motion) -> impl Iterator<Item = Motion> {
        let ring = |radius: f32| {
            (0..8)
                .map(move |turn| Quat::from_rotation_y(TAU * turn as f32 / 8.0) * Vec3::X * radius)
        };
        std::iter::once(Vec3::ZERO)
            .chain([4.0, 8.0, 14.0].into_iter().flat_map(ring))
            .map(|offset| motion.position + offset)
            .filter(move |&spot| self.is_clear(kind, spot))
            .map(move |spot| {
                self.resting(kind, spot.x, spot.z, self.open_heading(kind, spot, motion.forward()))
            })
    }

    /// The height of the highest ground, road or solid at a spot, but for what hangs overhead.
    pub fn top(&self, spot: Vec3) -> f32 {
        let ground = self.scenery.terrain.height(spot);
        let from = ground + super::furniture::HEADROOM;
        self.cast(spot.with_y(from), Vec3::NEG_Y, from - ground)
            .map_or(ground, |hit| from - hit.distance)
    }

    /// Whether a vehicle fits at a spot, on ground or water that it can leave.
    pub(super) fn is_clear(&self, kind: Kind, spot: Vec3) -> bool {
        let spec = kind.spec();
        let around = [Vec3::ZERO, Vec3::X, Vec3::Z, Vec3::NEG_X, Vec3::NEG_Z]
            .map(|side| spot + side * spec.radius);
        let grounds = around.map(|point| self.scenery.terrain.height(point));
        let gentle = |ground: f32| (ground - grounds[0]).abs() < 0.35 * spec.radius;
        let suits = |ground: f32| match (spec.medium, self.scenery.sea_level) {
            (Medium::Land, Some(sea)) => ground > sea && gentle(ground),
            (Medium::Air, Some(sea)) => ground < sea || gentle(ground),
            (Medium::Water, Some(sea)) => ground < sea - 2.0 * DEPTH,
            (_, None) => true,
        };
        let by_trunk = self.scenery.decor.iter().any(|item| {
            item.trunk_radius()
                .is_some_and(|trunk| level(item.foot - spot).length() < trunk + spec.radius)
        });
        let by_solid = self.scenery.solids.iter().any(|solid| solid.is_near(spot, spec.radius));
        grounds.into_iter().all(suits) && !by_trunk && !by_solid
    }

    /// `forward`, or the nearest heading to it that does not face an obstacle.
    fn open_heading(&self, kind: Kind, spot: Vec3, forward: Vec3) -> Vec3 {
        let forward = level(forward).normalize_or(Vec3::X);
        [0.0, 0.125, -0.125, 0.25, -0.25, 0.5]
            .map(|turns| Quat::from_rotation_y(TAU * turns) * forward)
            .into_iter()
            .find(|&heading| {
                [4.0, 8.0].iter().all(|&ahead| self.is_clear(kind, spot + heading * ahead))
            })
            .unwrap_or(forward)
    }
}
