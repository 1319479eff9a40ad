//! Turns a vehicle's list of parts into a mesh, and poses its wheels and rotors.

use std::f32::consts::{FRAC_PI_2, TAU};

use glam::{Affine3A, Mat4, Quat, Vec3, vec3};

use super::effects::Trails;
use super::gpu::BONES;
use super::mesh::{Material, Mesh, Vertex};
use super::rider::Rider;
use crate::app::colour::Colour;
use crate::app::model_file::{Finish, Limb, Model, Part, Rotor, Shape};
use shunt_game::{Body, Damage, Side};
use shunt_net::PlayerId;
use shunt_sim::{Motion, Rig};

/// What drawing remembers about a vehicle from frame to frame.
#[derive(Default)]
pub(super) struct VehicleVisuals {
    pub identity: Option<(PlayerId, u8)>,
    pub rig: Rig,
    pub turns: Turns,
    pub trails: Trails,
    pub damage: Damage,
    pub rider: Rider,
}

impl Model {
    pub(super) fn mesh(&self) -> Mesh {
        self.mesh_without(Body::Stock, f32::INFINITY, |_| false)
    }

    /// Lofts have a cross-section at least every `face_m`. `is_gone` is asked about each part of the body.
    pub(super) fn mesh_without(
        &self,
        body: Body,
        face_m: f32,
        is_gone: impl Fn(&[Vertex]) -> bool,
    ) -> Mesh {
        let mut mesh = Mesh::default();
        for (part, mount, limb) in self.parts_with(body) {
            for side in [1.0, -1.0].into_iter().take(1 + usize::from(part.mirror)) {
                let frame = mount * Affine3A::from_scale(vec3(side, 1.0, 1.0));
                let (vertices, indices) = (mesh.vertices.len(), mesh.indices.len());
                mesh.slot = limb.map_or(0, |limb| {
                    let is_right = side < 0.0 && !matches!(limb, Limb::Body);
                    self.first_rider_bone() as u8 + limb as u8 + u8::from(is_right)
                });
                mesh.within(frame * Affine3A::from_translation(part.shift), |mesh| {
                    part.build(mesh, face_m)
                });
                if limb.is_none() && is_gone(&mesh.vertices[vertices..]) {
                    mesh.vertices.truncate(vertices);
                    mesh.indices.truncate(indices);
                }
            }
        }
        mesh.slot = 0;
        for _ in 0..self.wheels.count {
            mesh.slot += 1;
            wheel(&mut mesh, self.wheels.width / 2.0);
        }
        for rotor in &self.rotors {
            mesh.slot += 1;
            rotor.build(&mut mesh);
        }
        mesh
    }

    fn first_rider_bone(&self) -> usize {
        1 + self.wheels.count + self.rotors.len()
    }

    pub(super) fn bones(&self, motion: &Motion, visuals: &VehicleVisuals) -> [[f32; 16]; BONES] {
        let VehicleVisuals { ref rig, ref turns, damage, ref rider, .. } = *visuals;
        let wheels = rig.wheels.iter().flatten().zip(turns.wheels_rad).map(|(wheel, angle)| {
            let [camber, wobble] = bent(wheel.centre, damage).map(Quat::from_rotation_z);
            let turn =
                Quat::from_rotation_y(wheel.steer) * camber * Quat::from_rotation_x(angle) * wobble;
            let size = vec3(1.0, wheel.radius, wheel.radius);
            Mat4::from_scale_rotation_translation(size, turn, wheel.centre)
        });
        let rotors = self.rotors.iter().map(|rotor| {
            let angle = (turns.running_s * f64::from(rotor.turns_per_s)).fract() as f32 * TAU;
            let turn = Quat::from_rotation_arc(Vec3::Y, rotor.axis) * Quat::from_rotation_y(angle);
            Mat4::from_rotation_translation(turn, rotor.at)
        });
        let body = Mat4::from_rotation_translation(motion.rotation, motion.position);
        let parts = [Mat4::IDENTITY].into_iter().chain(wheels).chain(rotors);
        let thrown = self.rider.as_ref().and_then(|joints| rider.bones(joints));
        let mut bones = parts.map(|part| body * part).chain(thrown.into_iter().flatten());
        std::array::from_fn(|_| bones.next().unwrap_or(body).to_cols_array())
    }
}

/// In radians: how far a wheel splays, and how far it wobbles as it turns.
fn bent(centre: Vec3, damage: Damage) -> [f32; 2] {
    let end = damage.dent(if centre.z > 0.0 { Side::Nose } else { Side::Tail });
    let flank = damage.dent(if centre.x > 0.0 { Side::Left } else { Side::Right });
    let splay = if damage.is_wreck() { 0.35 * centre.x.clamp(-1.0, 1.0) } else { 0.0 };
    [splay, 0.06 * f32::from(end.max(flank).saturating_sub(1))]
}

/// How far a vehicle's wheels and rotors have turned.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Turns {
    wheels_rad: [f32; 4],
    running_s: f64,
    /// How much of their speed a wreck's rotors have lost.
    slowed: f32,
}

impl Turns {
    pub(super) fn advance(&mut self, rig: &Rig, damage: Damage, dt_s: f32) {
        /// Under half the angle between spokes, or a fast wheel would seem to turn backwards.
        const LARGEST_STEP_RAD: f32 = 0.55;
        self.slowed = if damage.is_wreck() { (self.slowed + dt_s).min(1.0) } else { 0.0 };
        self.running_s += f64::from(dt_s * (1.0 - self.slowed));
        for (angle, wheel) in self.wheels_rad.iter_mut().zip(rig.wheels.iter().flatten()) {
            let step = wheel.rolling_speed / wheel.radius * dt_s;
            *angle = (*angle + step.clamp(-LARGEST_STEP_RAD, LARGEST_STEP_RAD)) % TAU;
        }
    }
}

impl Part {
    fn build(&self, mesh: &mut Mesh, face_m: f32) {
        let colour = self.finish.colour();
        match self.shape {
            Shape::Loft(ref sections) => {
                let rings: Vec<_> = subdivided(sections, face_m).map(|it| ring(&it)).collect();
                let faces = [None, self.lower, self.upper, self.top, self.stripe.or(self.top)];
                mesh.loft(&rings, |_, side| {
                    faces[side.min(8 - side)].map_or(colour, Finish::colour)
                });
            }
            Shape::Box { at, half } => mesh.cuboid(at, half, colour),
            Shape::Rod { from, to, radius, tip } => {
                mesh.rod([from, to], [radius, tip.unwrap_or(radius)], 6, colour)
            }
            Shape::Ball { at, radii } => mesh.ball(at, radii, 10, colour),
            Shape::Hoop { at, radius, half } => {
                let frame = Affine3A::from_translation(at);
                mesh.within(frame, |mesh| mesh.hoop(radius, half, 12, |_| colour));
            }
        }
    }
}

fn subdivided(sections: &[[f32; 7]], face_m: f32) -> impl Iterator<Item = [f32; 7]> {
    let between = sections.windows(2).flat_map(move |pair| {
        let (near, far) = (pair[0], pair[1]);
        let pieces = ((far[0] - near[0]).abs() / face_m).ceil().max(1.0);
        (0..pieces as u32).map(move |piece| {
            std::array::from_fn(|i| near[i] + (far[i] - near[i]) * piece as f32 / pieces)
        })
    });
    between.chain(sections.last().copied())
}

/// Eight corners: the top is slightly crowned, with a stripe down its middle.
fn ring(&[z, bottom, waist, top, bottom_half, waist_half, top_half]: &[f32; 7]) -> Vec<Vec3> {
    let left = [
        vec3(bottom_half, bottom, z),
        vec3(waist_half, waist, z),
        vec3(top_half, top, z),
        vec3(top_half * 0.27, top + top_half * 0.06, z),
    ];
    let right = left.map(|corner| corner * vec3(-1.0, 1.0, 1.0));
    [right[0], left[0], left[1], left[2], left[3], right[3], right[2], right[1]].to_vec()
}

/// Of radius 1, about the X axis.
fn wheel(mesh: &mut Mesh, half: f32) {
    let tyre = Material::Matte.of(Colour::hex(0x23252c));
    mesh.within(Affine3A::from_rotation_z(FRAC_PI_2), |mesh| {
        let profile = [[-half, 0.82], [-half * 0.65, 1.0], [half * 0.65, 1.0], [half, 0.82]];
        mesh.lathe(&profile, 14, |_, _| tyre);
        mesh.lathe(&[[-half - 0.008, 0.64], [half + 0.008, 0.64]], 10, |_, _| {
            Finish::Suit.colour()
        });
        for spoke in 0..5 {
            mesh.within(Affine3A::from_rotation_y(spoke as f32 * TAU / 5.0), |mesh| {
                let size = vec3(0.1, half + 0.02, 0.34);
                mesh.cuboid(Vec3::Z * 0.32, size, Finish::White.colour());
            });
        }
    });
}

impl Rotor {
    /// About the Y axis.
    fn build(&self, mesh: &mut Mesh) {
        mesh.ball(Vec3::ZERO, vec3(1.0, 0.5, 1.0) * self.chord, 6, Finish::Metal.colour());
        for blade in 0..self.blades {
            let angle = f32::from(blade) * TAU / f32::from(self.blades);
            mesh.within(Affine3A::from_rotation_y(angle), |mesh| {
                for (middle, reach, finish) in
                    [(0.43, 0.43, Finish::Black), (0.93, 0.07, Finish::White)]
                {
                    let half = vec3(self.chord / 2.0, self.chord / 12.0, reach * self.radius);
                    mesh.cuboid(Vec3::Z * middle * self.radius, half, finish.colour());
                }
            });
        }
    }
}

impl Finish {
    fn colour(self) -> Colour {
        let (material, rgb) = match self {
            Self::Paint => (Material::Paint, 0xffffff),
            Self::White => (Material::Matte, 0xf2f2ee),
            Self::Black => (Material::Matte, 0x22252e),
            Self::Metal => (Material::Matte, 0xaab2bf),
            Self::Orange => (Material::Matte, 0xff8a1e),
            Self::Gold => (Material::Glass, 0xffc61a),
            Self::Teak => (Material::Matte, 0xc08a52),
            Self::Suit => (Material::Matte, 0x3a4156),
            Self::Glass => (Material::Glass, 0x1a2c48),
            Self::Headlamp => (Material::Lamp, 0xfff8d8),
            Self::BrakeLamp => (Material::BrakeLamp, 0xff2a22),
        };
        material.of(Colour::hex(rgb))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::app::model_file::ModelFile;
    use shunt_sim::{Controls, Kind, Layout, MapId, MotionExt, World};

    #[test]
    fn no_body_or_wheel_is_drawn_in_the_ground_as_it_tumbles() {
        let map = MapId::Flat.load();
        for kind in [Kind::Car, Kind::Bike, Kind::Helicopter, Kind::Drone] {
            let (model, mut deepest) = (&ModelFile::of(kind).model, 0.0_f32);
            let mesh = model.mesh();
            for (speed, towards) in [22.0, 28.0, 35.0].into_iter().flat_map(|speed| {
                [Vec3::Z, vec3(-0.5, 0.0, 1.0), Vec3::NEG_X].map(|it| (speed, it))
            }) {
                let mut world = World::new(map.clone());
                let struck = world.add(kind, map.resting(kind, 0.0, 0.0, towards));
                let rammer = map.resting(Kind::Car, -6.0, 0.4, Vec3::X);
                let rammer = world.add(Kind::Car, Motion { velocity: Vec3::X * speed, ..rammer });
                for step in 0..300 {
                    world.step();
                    if step == 40 {
                        world.remove(rammer);
                    }
                    let motion = world.motion(struck);
                    let rig = kind.rig(&motion, Controls::default(), &map);
                    let bones = model.bones(&motion, &VehicleVisuals { rig, ..Default::default() });
                    let bones = bones.map(|bone| Mat4::from_cols_array(&bone));
                    // A rider is thrown clear before this, and has a flight of its own.
                    let slots = if motion.up().y < 0.3 { model.first_rider_bone() } else { BONES };
                    let is_checked = |it: &&Vertex| step % 3 == 0 && usize::from(it.slot) < slots;
                    let depths = mesh.vertices.iter().filter(is_checked).map(|vertex| {
                        -bones[vertex.slot as usize].transform_point3(vertex.position.into()).y
                    });
                    deepest = depths.fold(deepest, f32::max);
                }
            }
            assert!(deepest < 0.1, "{kind} is {deepest} m into the ground");
        }
    }

    #[test]
    fn every_model_matches_its_vehicles_wheels_and_size() {
        let map = MapId::Flat.load();
        for kind in Kind::ALL {
            let model = &ModelFile::of(kind).model;
            let rig = kind.rig(&map.start(kind, Layout::Roam, 0), Controls::default(), &map);
            assert_eq!(model.wheels.count, rig.wheels.iter().flatten().count(), "{kind}");
            let rider_bones = if model.rider.is_some() { 5 } else { 0 };
            assert!(model.first_rider_bone() + rider_bones <= BONES, "{kind}");

            let mesh = model.mesh();
            assert!(mesh.indices.len() / 3 < 2000, "{kind} has too many triangles");
            let body = mesh.vertices.iter().filter(|vertex| vertex.slot == 0);
            let reach = body.fold(Vec3::ZERO, |reach, v| reach.max(Vec3::from(v.position).abs()));
            let misfit = (reach - kind.spec().hull).abs();
            assert!(misfit.max_element() < 0.4, "{kind} reaches {reach}, unlike its hull");
        }
    }
}
