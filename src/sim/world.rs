//! The rapier world: a map, and the vehicles on it.

mod proximity;

use std::sync::Arc;

use glam::Vec3;
use rapier3d::prelude::{
    CoefficientCombineRule, ColliderBuilder, ColliderHandle, ContactPair, Group, InteractionGroups,
    InteractionTestMode, MassProperties, PhysicsWorld, Pose, RigidBodyBuilder, RigidBodyHandle,
    RigidBodyType,
};

use super::vehicles::Wrench;
use super::{GRAVITY, Kind, Map, STEP_S};
use crate::controls::Controls;
use crate::motion::Motion;
use proximity::Hull;

/// Between two hulls.
const HULL: Material = Material { friction: 0.2, restitution: 0.25 };
/// Between a shell and walls, trees or the road. It is slippery, so that vehicles slide along walls.
const BUILT: Material = Material { friction: 0.08, restitution: 0.1 };
/// Between a shell and the ground, where an overturned vehicle should come to rest.
const GROUND: Material = Material { friction: 0.4, restitution: 0.0 };
/// The fastest that overlapping bodies are eased apart, in m/s.
const MAX_DEPENETRATION_SPEED: f32 = 2.0;

/// How often one step may be cut short at the moment of an impact.
const MOST_SPLITS: usize = 3;

const HULLS: Group = Group::GROUP_1;
const SHELLS: Group = Group::GROUP_2;
const MAP: Group = Group::GROUP_3;

struct Material {
    friction: f32,
    restitution: f32,
}

/// Names a vehicle in one [`World`]. It must not be used after `remove`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct BodyId(RigidBodyHandle);

/// All the pushing between two things in one step.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Contact {
    pub a: BodyId,
    /// `None` is the map.
    pub b: Option<BodyId>,
    pub point: Vec3,
    /// On `a`, along the contact normal, in N·s.
    pub impulse: Vec3,
}

pub(crate) struct World {
    map: Arc<Map>,
    physics: PhysicsWorld,
    bodies: Vec<Body>,
    contacts: Vec<Contact>,
}

struct Body {
    id: BodyId,
    kind: Kind,
    hull: ColliderHandle,
    shell: ColliderHandle,
    controls: Option<Controls>,
}

impl World {
    pub(crate) fn new(map: Arc<Map>) -> Self {
        let mut physics = PhysicsWorld::new();
        physics.gravity = Vec3::NEG_Y * GRAVITY;
        let parameters = &mut physics.integration_parameters;
        parameters.dt = STEP_S;
        parameters.normalized_max_corrective_velocity = MAX_DEPENETRATION_SPEED;
        // Nothing crosses its own length in a step, and a sweep would hold fast bodies back.
        parameters.max_ccd_substeps = 0;

        let shapes = map.shapes();
        for (shape, material) in
            shapes.built.iter().map(|shape| (shape, BUILT)).chain([(&shapes.ground, GROUND)])
        {
            let collider = ColliderBuilder::new(shape.clone())
                .friction(material.friction)
                .friction_combine_rule(CoefficientCombineRule::Max)
                .restitution(material.restitution)
                .restitution_combine_rule(CoefficientCombineRule::Max)
                .collision_groups(groups(MAP, SHELLS, true));
            physics.insert_collider(collider, None);
        }
        Self { map, physics, bodies: Vec::new(), contacts: Vec::new() }
    }

    /// The new vehicle is solid, and driven with no control pressed.
    pub(crate) fn add(&mut self, kind: Kind, motion: Motion) -> BodyId {
        let spec = kind.spec();
        let body = RigidBodyBuilder::dynamic()
            .additional_mass_properties(MassProperties::new(Vec3::ZERO, spec.mass, spec.inertia()))
            .gyroscopic_forces_enabled(false)
            .can_sleep(false);
        let handle = self.physics.insert_body(body);
        let id = BodyId(handle);
        self.set_motion(id, motion);

        let hull = ColliderBuilder::cuboid(spec.hull.x, spec.hull.y, spec.hull.z)
            .density(0.0)
            .friction(HULL.friction)
            .restitution(HULL.restitution)
            .collision_groups(groups(HULLS, HULLS, true));
        let core = spec.shell.half - spec.shell.rounding;
        let shell = ColliderBuilder::round_cuboid(core.x, core.y, core.z, spec.shell.rounding)
            .translation(Vec3::Y * spec.shell.raised)
            .density(0.0)
            .friction(0.0)
            .collision_groups(groups(SHELLS, MAP, self.map.is_solid_to(kind)));
        let [hull, shell] =
            [hull, shell].map(|collider| self.physics.insert_collider(collider, Some(handle)));
        self.physics.bodies[handle]
            .recompute_mass_properties_from_colliders(&self.physics.colliders);
        self.bodies.push(Body { id, kind, hull, shell, controls: Some(Controls::default()) });
        id
    }

    /// The new vehicle moves only as it is told to, and is a wall to whatever hits it.
    pub(crate) fn add_kinematic(&mut self, kind: Kind, motion: Motion) -> BodyId {
        let id = self.add(kind, motion);
        self.physics.bodies[id.0].set_body_type(RigidBodyType::KinematicVelocityBased, true);
        id
    }

    pub(crate) fn remove(&mut self, id: BodyId) {
        self.physics.remove_body(id.0);
        self.bodies.retain(|body| body.id != id);
        self.contacts.retain(|contact| contact.a != id && contact.b != Some(id));
    }

    pub(crate) fn motion(&self, id: BodyId) -> Motion {
        let body = &self.physics.bodies[id.0];
        Motion {
            position: body.translation(),
            rotation: *body.rotation(),
            velocity: body.linvel(),
            spin: body.angvel(),
        }
    }

    pub(crate) fn set_motion(&mut self, id: BodyId, motion: Motion) {
        let body = &mut self.physics.bodies[id.0];
        body.set_position(Pose::from_parts(motion.position, motion.rotation), true);
        body.set_linvel(motion.velocity, true);
        body.set_angvel(motion.spin, true);
    }

    /// With controls, the vehicle's own forces and gravity act in every later step. With none it
    /// coasts through the map, but keeps its mass and can be hit.
    pub(crate) fn drive(&mut self, id: BodyId, controls: Option<Controls>) {
        let Some(body) = self.bodies.iter_mut().find(|body| body.id == id) else { return };
        if body.controls.is_some() != controls.is_some() {
            let meets_map = controls.is_some() && self.map.is_solid_to(body.kind);
            self.physics.colliders[body.shell].set_collision_groups(groups(SHELLS, MAP, meets_map));
            self.physics.bodies[id.0]
                .set_gravity_scale(if controls.is_some() { 1.0 } else { 0.0 }, true);
        }
        body.controls = controls;
    }

    /// A vehicle that is not solid touches no other, but still rests on the map.
    pub(crate) fn set_solid(&mut self, id: BodyId, solid: bool) {
        let Some(body) = self.bodies.iter().find(|body| body.id == id) else { return };
        let wanted = groups(HULLS, HULLS, solid);
        if self.physics.colliders[body.hull].collision_groups() != wanted {
            self.physics.colliders[body.hull].set_collision_groups(wanted);
        }
    }

    /// The least move that leaves `id`, were it at `motion`, no more than `depth` inside `other`.
    pub(crate) fn way_out(&self, id: BodyId, motion: &Motion, other: BodyId, depth: f32) -> Vec3 {
        let hull = |id| self.bodies.iter().find(|body| body.id == id).map(|body| self.hull(body));
        let Some((moved, other)) = hull(id).zip(hull(other)) else { return Vec3::ZERO };
        proximity::way_out(&Hull { motion: *motion, ..moved }, &other, depth)
    }

    fn hull(&self, body: &Body) -> Hull {
        Hull { spec: body.kind.spec(), motion: self.motion(body.id) }
    }

    /// Advances by [`STEP_S`].
    ///
    /// The step is split where two vehicles first touch. Otherwise they would meet up to half a metre
    /// deep, and how a crash ends would depend on where in a step it fell, which differs by phone.
    pub(crate) fn step(&mut self) {
        self.apply_forces();
        self.contacts.clear();
        let mut left_s = STEP_S;
        for _ in 0..MOST_SPLITS {
            let Some(seconds) = self.next_impact_s(left_s) else { break };
            self.advance(seconds);
            left_s -= seconds;
        }
        self.advance(left_s);
    }

    fn next_impact_s(&self, within_s: f32) -> Option<f32> {
        let pairs = self
            .bodies
            .iter()
            .enumerate()
            .flat_map(|(n, a)| self.bodies[n + 1..].iter().map(move |b| (a, b)));
        pairs
            .filter_map(|(a, b)| proximity::impact_s(&self.hull(a), &self.hull(b), within_s))
            .reduce(f32::min)
    }

    fn advance(&mut self, seconds: f32) {
        self.physics.integration_parameters.dt = seconds;
        self.physics.step();
        for new in self.physics.contact_pairs().filter_map(|pair| contact(&self.physics, pair)) {
            match self.contacts.iter_mut().find(|old| (old.a, old.b) == (new.a, new.b)) {
                Some(old) => old.impulse += new.impulse,
                None => self.contacts.push(new),
            }
        }
    }

    /// What touched in the last step.
    pub(crate) fn contacts(&self) -> &[Contact] {
        &self.contacts
    }

    fn apply_forces(&mut self) {
        for body in &self.bodies {
            let Wrench { force, torque } = body
                .controls
                .map(|controls| body.kind.wrench(&self.motion(body.id), controls, &self.map))
                .unwrap_or_default();
            let rigid = &mut self.physics.bodies[body.id.0];
            rigid.reset_forces(false);
            rigid.reset_torques(false);
            rigid.add_force(force, false);
            rigid.add_torque(torque, false);
        }
    }
}

fn groups(own: Group, meets: Group, active: bool) -> InteractionGroups {
    InteractionGroups::new(own, if active { meets } else { Group::NONE }, InteractionTestMode::And)
}

fn contact(physics: &PhysicsWorld, pair: &ContactPair) -> Option<Contact> {
    let on_second = pair.total_impulse();
    if !pair.has_any_active_contact() || on_second == Vec3::ZERO {
        return None;
    }
    let (sum, count) = pair
        .solver_manifolds()
        .iter()
        .flat_map(|manifold| {
            manifold.data.solver_contacts.iter().map(move |point| (&manifold.data, point))
        })
        .map(|(data, point)| data.solver_contact_world_points(point, &physics.bodies))
        .fold((Vec3::ZERO, 0.0), |(sum, count), (first, second)| {
            (sum + first + second, count + 2.0)
        });
    let point = sum / count;
    match [pair.collider1, pair.collider2]
        .map(|collider| physics.colliders[collider].parent().map(BodyId))
    {
        [Some(a), b] => Some(Contact { a, b, point, impulse: -on_second }),
        [None, Some(a)] => Some(Contact { a, b: None, point, impulse: on_second }),
        [None, None] => None,
    }
}
