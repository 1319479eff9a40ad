//! Dust, spray, sparks and skid marks. They follow from poses alone, so replicas make them too.

mod boost;
mod damage;
mod pickups;

use std::collections::VecDeque;
use std::f32::consts::TAU;

use glam::{Quat, Vec2, Vec3, vec3};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

use super::camera::Camera;
use super::land::surface_colour;
use super::mesh::Mesh;
use crate::app::colour::Colour;
use crate::app::hits::Hit;
use crate::app::map_look::MapLook;
use shunt_game::VehicleView;
use shunt_game::replication::Mode;
use shunt_sim::{Map, Medium, Rig, Scrape, Surface, Tread};

/// The oldest go first when there are more than these.
const MOST_PARTICLES: usize = 600;
const MOST_MARKS: usize = 900;
const MARK_LIFE_S: f32 = 14.0;
const MARK_LENGTH_M: f32 = 0.7;
const MARK_HALF_WIDTH_M: f32 = 0.14;
/// Above the road and its markings.
pub(super) const DECAL_LAYER: u8 = 3;
const SPRAY: Colour = Colour::hex(0xf4fcff);
const SPARK: Colour = Colour::hex(0xfffbe0);

#[derive(Clone, Copy, PartialEq)]
enum Shape {
    /// Faces the camera, swells and slows.
    Puff,
    /// A puff that falls.
    Drop,
    /// Lies on the water.
    Foam,
    /// A puff that keeps rising.
    Smoke,
    Flame,
    /// A boost's flame, which shrinks and turns from blue to orange.
    Jet,
    Spark,
    Shard,
    /// A piece of bodywork, which tumbles and then lies flat.
    Panel,
    Flash,
    /// A line in the air that the player rushes past.
    Streak,
}

#[derive(Clone, Copy)]
struct Particle {
    shape: Shape,
    position: Vec3,
    velocity: Vec3,
    radius_m: f32,
    colour: Colour,
    life_s: f32,
    age_s: f32,
    angle_rad: f32,
    floor_m: f32,
}

struct Mark {
    corners: [Vec3; 4],
    colours: [Colour; 2],
    age_s: f32,
}

/// Where a wheel's skid mark has got to, and its colour there.
type Trail = Option<([Vec3; 2], Colour)>;
pub(super) type Trails = [Trail; 4];

pub(super) struct Effects {
    particles: VecDeque<Particle>,
    marks: VecDeque<Mark>,
    random: Pcg32,
    dt_s: f32,
    /// Of the last view whose cues were shown.
    cued_at: f64,
}

impl Default for Effects {
    fn default() -> Self {
        let (particles, marks) = Default::default();
        Self { particles, marks, random: Pcg32::seed_from_u64(1), dt_s: 0.0, cued_at: 0.0 }
    }
}

impl Effects {
    /// Starts a frame.
    pub(super) fn advance(&mut self, dt_s: f32) {
        self.dt_s = dt_s;
        self.particles.retain_mut(|particle| particle.advance(dt_s));
        self.marks.retain_mut(|mark| {
            mark.age_s += dt_s;
            mark.age_s < MARK_LIFE_S
        });
    }

    pub(super) fn follow(
        &mut self,
        vehicle: &VehicleView,
        rig: &Rig,
        trails: &mut Trails,
        map: &Map,
    ) {
        let motion = vehicle.motion;
        for (wheel, trail) in rig.wheels.iter().zip(trails) {
            match wheel.and_then(|wheel| wheel.tread) {
                Some(tread) if rig.wetness < 0.1 => {
                    self.tyre(tread, MapLook::of(map.id), motion.velocity, trail)
                }
                _ => *trail = None,
            }
        }
        if vehicle.mode != Mode::Ghost {
            if vehicle.controls.boost {
                self.jets(vehicle);
            }
            self.trails_of_effects(vehicle);
        }
        if let Some(Scrape { point, share }) = rig.scrape {
            for _ in 0..self.count(90.0 * share) {
                let velocity = motion.velocity * 0.6 + self.jitter(2.5) + Vec3::Y * 2.5;
                self.emit(Shape::Spark, point, velocity, [0.028, 0.4], SPARK);
            }
        }
        let floor = motion.position.with_y(map.floor(motion.position));
        let over_water = map.scenery.sea_level == Some(floor.y);
        if rig.wetness > 0.05 && (over_water || vehicle.kind.spec().medium == Medium::Water) {
            self.wake(vehicle, floor.y);
        }
        let size = vehicle.kind.spec().radius;
        for _ in 0..self.count(rig.downwash * 14.0 * size) {
            let out = self.jitter(1.0).with_y(0.0).normalize_or_zero();
            let (shape, colour) = if over_water {
                (Shape::Foam, SPRAY)
            } else {
                (Shape::Puff, Colour::hex(0xeee6cc))
            };
            let position = floor + out * size * 0.7 + Vec3::Y * 0.1;
            self.emit(shape, position, out * size * 3.0, [size * 0.14, 0.7], colour.faded(0.3));
        }
    }

    /// Streaks round the edge of the picture near top speed.
    pub(super) fn wind(&mut self, own: &VehicleView) {
        let (way, speed) = own.motion.velocity.normalize_and_length();
        let rush = ((speed / own.kind.spec().top_speed - 0.6) / 0.35).clamp(0.0, 1.0);
        let rush = if own.controls.boost { rush.max(speed / 20.0).min(1.0) } else { rush };
        for _ in 0..self.count(45.0 * rush) {
            let around = Quat::from_axis_angle(way, self.random.random_range(-1.9..1.9));
            let out = around * Vec3::Y * self.random.random_range(3.5..6.0);
            let position = own.motion.position + way * 9.0 + out + Vec3::Y * 1.5;
            let colour = Colour::WHITE.faded(0.25 + 0.3 * rush);
            self.emit(Shape::Streak, position, way * -12.0, [0.022, 0.35], colour);
        }
    }

    pub(super) fn impact(&mut self, hit: &Hit, vehicle: &VehicleView, map: &Map) {
        let (force, point) = (hit.m_per_s.min(20.0), hit.point);
        let carried = vehicle.motion.velocity * 0.6;
        let floor_m = map.floor(point);
        let paint = Colour::paint(vehicle.profile.colour);
        let (dust, flash) = (Colour::hex(0xe8e4de).faded(0.4), Colour::hex(0xfff0a0));
        for (shape, count, speed, look, colour) in [
            (Shape::Puff, force * 0.25, 4.5, [0.45, 0.9], dust),
            (Shape::Shard, force * 0.8, 3.0 + force * 0.25, [0.16, 1.8], paint),
            (Shape::Spark, 2.0 + force * 1.8, 4.0 + force * 0.5, [0.028, 0.6], SPARK),
            (Shape::Flash, (force / 4.0).min(1.0), 0.0, [0.4 + force * 0.05, 0.13], flash),
        ] {
            for _ in 0..count as u32 {
                let velocity = carried + self.jitter(speed) + Vec3::Y * speed * 0.5;
                self.emit(shape, point, velocity, look, colour).floor_m = floor_m;
            }
        }
    }

    pub(super) fn build(&self, mesh: &mut Mesh, camera: &Camera) {
        mesh.slot = DECAL_LAYER;
        for mark in &self.marks {
            let [from, to] = mark
                .colours
                .map(|colour| colour.faded((3.0 - 3.0 * mark.age_s / MARK_LIFE_S).min(1.0)));
            mesh.blend(mark.corners.into_iter().zip([from, from, to, to]));
        }
        let facing = camera.orientation();
        self.particles.iter().for_each(|particle| particle.build(mesh, camera.eye, facing));
        mesh.slot = 0;
    }

    fn tyre(&mut self, tread: Tread, look: &MapLook, velocity: Vec3, trail: &mut Trail) {
        let speed_share = (velocity.length() / 22.0).min(1.0);
        let soil = surface_colour(look, tread.surface, tread.point);
        let (mark, cloud, amount) = match tread.surface {
            Surface::Tarmac | Surface::Rock => {
                (Colour::hex(0x15161c).faded(0.6 * tread.skid), Colour::hex(0xf0f0f2), tread.skid)
            }
            Surface::Grass | Surface::Turf => (
                soil.shaded(0.55).faded(0.2 + 0.4 * tread.skid),
                soil.mix(Colour::hex(0xd8cf9a), 0.6),
                0.2 * speed_share + 0.6 * tread.skid,
            ),
            Surface::Sand | Surface::Dirt => (
                soil.shaded(0.62).faded(0.2 + 0.4 * tread.skid),
                soil.mix(Colour::WHITE, 0.35),
                0.4 * speed_share + 0.6 * tread.skid,
            ),
        };
        for _ in 0..self.count(amount * 26.0 * (speed_share * 4.0).min(1.0)) {
            let drift = velocity * 0.3 + self.jitter(1.2) + Vec3::Y * 1.3;
            let position =
                tread.point + Vec3::Y * 0.15 - velocity * self.dt_s * self.random.random::<f32>();
            self.emit(Shape::Puff, position, drift, [0.26, 0.8], cloud.faded(0.36));
        }

        let across = velocity.cross(tread.normal).normalize_or_zero() * MARK_HALF_WIDTH_M;
        let edge = [across, -across].map(|side| tread.point + side + tread.normal * 0.02);
        match *trail {
            _ if mark.floats()[3] < 0.08 => *trail = None,
            Some((last, _)) if last[0].distance(edge[0]) < MARK_LENGTH_M => {}
            Some((last, before)) if last[0].distance(edge[0]) < 8.0 => {
                if self.marks.len() == MOST_MARKS {
                    self.marks.pop_front();
                }
                let corners = [last[0], last[1], edge[1], edge[0]];
                self.marks.push_back(Mark { corners, colours: [before, mark], age_s: 0.0 });
                *trail = Some((edge, mark));
            }
            _ => *trail = Some((edge, mark.faded(0.0))),
        }
    }

    fn wake(&mut self, vehicle: &VehicleView, level: f32) {
        let (motion, hull) = (vehicle.motion, vehicle.kind.spec().hull);
        let speed_share = (motion.velocity.length() / 20.0).min(1.0);
        for side in [1.0, -1.0] {
            let out = (motion.rotation * Vec3::X * side).with_y(0.0);
            let at = |place: Vec3| {
                (motion.position + motion.rotation * (hull * place)).with_y(level + 0.03)
            };
            for _ in 0..self.count(26.0 * speed_share) {
                let behind = motion.velocity.with_y(0.0) * self.dt_s * self.random.random::<f32>();
                let spread = out * (0.5 + 3.5 * self.random.random::<f32>()) * speed_share;
                self.emit(
                    Shape::Foam,
                    at(vec3(side * 0.5, 0.0, -0.8)) - behind,
                    spread,
                    [0.5, 1.6],
                    SPRAY.faded(0.6),
                );
            }
            for _ in 0..self.count(45.0 * speed_share * speed_share) {
                let throw = motion.velocity * 0.7
                    + (out * 3.5 + Vec3::Y * 3.0 + self.jitter(1.2)) * speed_share;
                self.emit(
                    Shape::Drop,
                    at(vec3(side * 0.85, 0.0, -0.1)),
                    throw,
                    [0.12, 0.6],
                    SPRAY.faded(0.8),
                );
            }
        }
    }

    /// How many particles this frame's share of a rate comes to.
    fn count(&mut self, per_s: f32) -> u32 {
        (per_s * self.dt_s + self.random.random::<f32>()) as u32
    }

    fn jitter(&mut self, size: f32) -> Vec3 {
        Vec3::from_array(std::array::from_fn(|_| self.random.random_range(-1.0..1.0))) * size
    }

    fn emit(
        &mut self,
        shape: Shape,
        position: Vec3,
        velocity: Vec3,
        [radius_m, life_s]: [f32; 2],
        colour: Colour,
    ) -> &mut Particle {
        if self.particles.len() == MOST_PARTICLES {
            self.particles.pop_front();
        }
        let vary = self.jitter(0.3) + 1.0;
        let (radius_m, life_s, angle_rad) = (radius_m * vary.x, life_s * vary.y, vary.z * 20.0);
        let (age_s, floor_m, last) = (0.0, f32::MIN, self.particles.len());
        self.particles.push_back(Particle {
            shape,
            position,
            velocity,
            radius_m,
            colour,
            life_s,
            age_s,
            angle_rad,
            floor_m,
        });
        &mut self.particles[last]
    }
}

impl Particle {
    /// Returns whether it lives on.
    fn advance(&mut self, dt_s: f32) -> bool {
        let (gravity, drag) = match self.shape {
            Shape::Puff | Shape::Flash => (-0.6, 2.6),
            Shape::Smoke => (-2.6, 1.5),
            Shape::Flame => (-4.0, 1.0),
            Shape::Foam => (0.0, 1.2),
            Shape::Streak | Shape::Jet => (0.0, 0.0),
            Shape::Drop | Shape::Spark | Shape::Shard | Shape::Panel => (13.0, 0.8),
        };
        self.velocity = (self.velocity - Vec3::Y * gravity * dt_s) * (-drag * dt_s).exp();
        self.position += self.velocity * dt_s;
        if self.position.y < self.floor_m {
            self.position.y = self.floor_m;
            self.velocity *= vec3(0.6, -0.4, 0.6);
        }
        self.age_s += dt_s;
        self.age_s < self.life_s
    }

    fn build(&self, mesh: &mut Mesh, eye: Vec3, facing: Quat) {
        let spent = self.age_s / self.life_s;
        let ring = |corners: u8, turn: Quat, radius: f32| {
            (0..corners).map(move |corner| {
                let out =
                    Vec2::from_angle(self.angle_rad + f32::from(corner) * TAU / f32::from(corners));
                self.position + turn * (out * radius).extend(0.0)
            })
        };
        let swollen = self.radius_m * (1.0 + 2.2 * spent.sqrt());
        // A puff that reached the lens would blind the player.
        let clear = ((self.position.distance(eye) - 2.5) / 3.0).clamp(0.0, 1.0);
        let thinning = self.colour.faded((1.0 - spent) * clear);
        let soft = |colour: Colour| [colour.faded(1.7), colour.faded(0.12)];
        match self.shape {
            Shape::Drop => mesh.blend(ring(5, facing, swollen).map(|at| (at, thinning))),
            Shape::Puff | Shape::Smoke => {
                fan(mesh, self.position, soft(thinning), ring(7, facing, swollen * 1.25))
            }
            Shape::Flame => {
                let radius = self.radius_m * (0.5 + 3.0 * spent).min(1.0) * (1.0 - spent * spent);
                let opacity = (2.5 - 2.5 * spent).min(1.0) * clear;
                let heart = self.colour.mix(Colour::hex(0xff6a14), spent * 1.3).faded(opacity);
                let edge = Colour::hex(0xf04a10).faded(0.55 * opacity);
                fan(mesh, self.position, [heart, edge], ring(5, facing, radius));
            }
            Shape::Jet => {
                let heat = Colour::hex(0x38b8ff).mix(Colour::hex(0xff8a1c), 4.0 * spent - 0.3);
                let heart =
                    self.colour.mix(Colour::hex(0xffd84a), spent).faded(1.0 - spent * spent);
                let edge = heat.faded(0.75 * (1.0 - spent * spent));
                fan(
                    mesh,
                    self.position,
                    [heart, edge],
                    ring(6, facing, self.radius_m * (1.2 - 0.7 * spent)),
                );
            }
            Shape::Panel => {
                let aloft = (self.position.y - self.floor_m).clamp(0.0, 1.0);
                let tumble = Quat::from_scaled_axis(vec3(7.0, 2.0, 4.0) * self.age_s);
                let turn = Quat::from_rotation_y(self.angle_rad).slerp(tumble, aloft);
                let size = self.radius_m * (6.0 - 6.0 * spent).min(1.0);
                // Two halves, folded along a crease.
                for (edge, gain) in [(vec3(1.0, 0.3, 0.0), 0.9), (vec3(-0.8, 0.1, 0.0), 0.6)] {
                    let corners =
                        [Vec3::Z * 0.7, edge + Vec3::Z * 0.5, edge - Vec3::Z * 0.6, Vec3::Z * -0.7];
                    let colour =
                        self.colour.shaded(gain * (0.75 + 0.25 * (turn * Vec3::Y).y.abs()));
                    mesh.blend(
                        corners.map(|corner| (self.position + turn * corner * size, colour)),
                    );
                }
            }
            Shape::Foam => {
                let rim = ring(7, Quat::from_rotation_x(TAU / 4.0), swollen * 1.2);
                fan(mesh, self.position, soft(self.colour.faded(1.0 - spent)), rim);
            }
            Shape::Streak => {
                self.dart(mesh, eye, 0.3, [self.colour.faded((spent * 3.0).min(1.0)); 2])
            }
            Shape::Shard => {
                let tumble =
                    Quat::from_scaled_axis(vec3(9.0, self.angle_rad / 3.0, 5.0) * self.age_s);
                let colour = self.colour.shaded(0.7 + 0.3 * (tumble * Vec3::Z).y.abs());
                let radius = self.radius_m * (4.0 - 4.0 * spent).min(1.0);
                mesh.blend(ring(3, tumble, radius).map(|at| (at, colour)));
            }
            Shape::Spark => {
                let opacity = (3.0 - 3.0 * spent).min(1.0);
                let head = self.colour.mix(Colour::hex(0xffd030), spent * 1.5).faded(opacity);
                self.dart(mesh, eye, 0.05, [head, Colour::hex(0xff9a10).faded(0.7 * opacity)]);
            }
            Shape::Flash => {
                let rays = ring(14, facing, self.radius_m * (0.7 + spent)).enumerate();
                let rim = rays.map(|(ray, at)| at.lerp(self.position, 0.6 * (ray % 2) as f32));
                let heart = Colour::WHITE.faded(1.0 - spent * spent);
                fan(mesh, self.position, [heart, Colour::hex(0xffb020).faded(1.0 - spent)], rim);
            }
        }
    }

    /// Pointed at both ends, and as long as its travel in `seconds`.
    fn dart(&self, mesh: &mut Mesh, eye: Vec3, seconds: f32, [head, tail]: [Colour; 2]) {
        let across = self.velocity.cross(eye - self.position).normalize_or_zero() * self.radius_m;
        let along = self.velocity * seconds;
        let corners = [(across, head), (along * 0.15, head), (-across, head), (-along, tail)];
        mesh.blend(corners.map(|(out, colour)| (self.position + out, colour)));
    }
}

/// A polygon that shades from its middle to its rim.
pub(super) fn fan(
    mesh: &mut Mesh,
    middle: Vec3,
    inks: [Colour; 2],
    rim: impl Iterator<Item = Vec3> + Clone,
) {
    let closed = rim.clone().chain(rim.take(1)).map(|at| (at, inks[1]));
    mesh.blend([(middle, inks[0])].into_iter().chain(closed));
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::app::parked;
    use shunt_sim::{Kind, MotionExt};

    /// The marks and particles left after a car has moved along the start straight.
    fn left_by(velocity_in_own_frame: Vec3, seconds: f32) -> (usize, usize) {
        let view = parked::view(&[Kind::Car]);
        let (mut car, mut effects, mut trails) =
            (view.vehicles[0].clone(), Effects::default(), Trails::default());
        let start = car.motion.position;
        car.motion.velocity = car.motion.rotation * velocity_in_own_frame;
        for frame in 0..(seconds * 60.0) as u32 {
            car.motion.position = start + car.motion.velocity * (frame % 15) as f32 / 60.0;
            effects.advance(1.0 / 60.0);
            effects.follow(
                &car,
                &car.kind.rig(&car.motion, car.controls, &view.map),
                &mut trails,
                &view.map,
            );
        }
        (effects.marks.len(), effects.particles.len())
    }

    #[test]
    fn every_kind_shows_flames_behind_it_only_while_it_boosts() {
        let view = parked::view(&Kind::ALL);
        for (vehicle, boost) in view.vehicles.iter().flat_map(|it| [(it, false), (it, true)]) {
            let (mut vehicle, mut effects) = (vehicle.clone(), Effects::default());
            vehicle.controls.boost = boost;
            effects.advance(1.0 / 60.0);
            effects.follow(&vehicle, &Rig::default(), &mut Trails::default(), &view.map);
            let (motion, flames) = (vehicle.motion, effects.particles);
            assert_eq!(flames.is_empty(), !boost);
            assert!(
                flames.iter().all(|it| (it.position - motion.position).dot(motion.forward()) < 0.0)
            );
        }
    }

    #[test]
    fn only_a_slide_marks_tarmac_and_a_long_one_stays_within_bounds() {
        assert_eq!(left_by(Vec3::Z * 20.0, 1.0), (0, 0));
        let (marks, particles) = left_by(vec3(20.0, 0.0, 40.0), 30.0);
        assert_eq!(marks, MOST_MARKS);
        assert!((20..=MOST_PARTICLES).contains(&particles));
    }
}
