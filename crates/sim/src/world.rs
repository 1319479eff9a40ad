//! The rapier world: a map, and the vehicles on it.

mod contact;
mod crumple;
mod driver;
mod lone;
mod offline;
mod proximity;
mod step;
#[cfg(test)]
mod tests;
mod tumble;

use std::sync::Arc;

use glam::Vec3;
use rapier3d::prelude::{
    CoefficientCombineRule, ColliderBuilder, ColliderHandle, Group, InteractionGroups,
    InteractionTestMode, MassProperties, PhysicsWorld, RigidBodyBuilder, RigidBodyHandle,
    RigidBodyType,
};

use super::{Charge, GRAVITY, Kind, Map, STEP_S, Spec};
use crate::motion::{motion_of, set_motion};
use crate::{Controls, Effects, Motion};
use crumple::Crumples;

pub use contact::Contact;
pub(super) use contact::push_between;
pub use lone::LoneWorld;
pub use proximity::depenetration;

/// Between two hulls.
const HULL_FRICTION: f32 = 0.2;
/// Between a shell and walls, trees or the road. It is slippery, so that vehicles slide along walls.
const BUILT: Material = Material { friction: 0.08, restitution: 0.1 };
/// Between a shell and the ground, where an overturned vehicle should come to rest.
const GROUND: Material = Material { friction: 0.4, restitution: 0.0 };
/// The fastest that overlapping bodies are eased apart, in m/s.
const MAX_DEPENETRATION_SPEED: f32 = 2.0;

/// One for each player in a full match.
const RANKS: usize = 16;

const HULLS: Group = Group::GROUP_1;
const SHELLS: Group = Group::GROUP_2;
const MAP: Group = Group::GROUP_3;

#[derive(Clone, Copy, Default)]
pub(super) struct Material {
    friction: f32,
    restitution: f32,
}

/// Names a vehicle in one [`World`]. It must not be used after `remove`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct BodyId(RigidBodyHandle);

pub struct World {
    map: Arc<Map>,
    physics: PhysicsWorld,
    bodies: Vec<Body>,
    /// For each rank that is free, a disabled collider that keeps its place in rapier's order.
    vacancies: [Option<ColliderHandle>; RANKS],
    contacts: Vec<Contact>,
    crumples: Crumples,
}

struct Body {
    id: BodyId,
    kind: Kind,
    rank: Option<usize>,
    hull: ColliderHandle,
    shell: ColliderHandle,
    controls: Option<Controls>,
    /// How many times its kind's mass it has.
    mass_factor: f32,
    /// How long it has lain overturned. No force depends on it.
    overturned_s: f32,
    /// Its driver's, for [`World::obey`]. No force depends on this either.
    charge: Charge,
}

impl Body {
    fn mass(&self) -> f32 {
        self.kind.spec().mass * self.mass_factor
    }
}

impl World {
    pub fn new(map: Arc<Map>) -> Self {
        let groups = groups(MAP, SHELLS, true);
        let mut physics = physics_on(&map, [BUILT, GROUND], groups, MAX_DEPENETRATION_SPEED);
        // Nothing crosses its own length in a step, and a sweep would hold fast bodies back.
        physics.integration_parameters.max_ccd_substeps = 0;
        let vacancies = [(); RANKS].map(|()| Some(insert_vacancy(&mut physics)));
        Self {
            map,
            physics,
            bodies: Vec::new(),
            vacancies,
            contacts: Vec::new(),
            crumples: Crumples::default(),
        }
    }

    /// The new vehicle is solid, and driven with no control pressed.
    pub fn add(&mut self, kind: Kind, motion: Motion) -> BodyId {
        self.add_ranked(0, kind, motion)
    }

    /// The vehicle takes the first free rank from `rank` on.
    ///
    /// How rapier ends a crash depends on which hull it lists first. Two worlds that give their
    /// vehicles the same ranks list them alike, in whatever order they were added.
    pub fn add_ranked(&mut self, rank: u8, kind: Kind, motion: Motion) -> BodyId {
        let spec = kind.spec();
        let handle = self.physics.insert_body(vehicle_body(spec));
        let id = BodyId(handle);
        self.set_motion(id, motion);

        let hull = ColliderBuilder::cuboid(spec.hull.x, spec.hull.y, spec.hull.z)
            .density(0.0)
            .friction(HULL_FRICTION)
            .collision_groups(groups(HULLS, HULLS, true));
        let shell = ColliderBuilder::new(spec.shell.shape().clone())
            .translation(Vec3::Y * spec.shell.raised)
            .density(0.0)
            .friction(0.0)
            .collision_groups(groups(SHELLS, MAP, self.map.is_solid_to(kind)));
        // rapier gives a new collider the place of the last that was removed.
        let rank = (rank.into()..RANKS).find(|&rank| self.vacancies[rank].is_some());
        if let Some(vacancy) = rank.and_then(|rank| self.vacancies[rank].take()) {
            self.physics.remove_collider(vacancy);
        }
        let [hull, shell] =
            [hull, shell].map(|collider| self.physics.insert_collider(collider, Some(handle)));
        self.physics.bodies[handle]
            .recompute_mass_properties_from_colliders(&self.physics.colliders);
        let (controls, overturned_s, charge) = (Some(Controls::default()), 0.0, Charge::default());
        self.bodies.push(Body {
            id,
            kind,
            rank,
            hull,
            shell,
            controls,
            mass_factor: 1.0,
            overturned_s,
            charge,
        });
        id
    }

    /// The vehicle then moves only as it is told to, and is a wall to whatever hits it.
    pub fn make_kinematic(&mut self, id: BodyId) {
        self.physics.bodies[id.0].set_body_type(RigidBodyType::KinematicVelocityBased, true);
    }

    pub fn remove(&mut self, id: BodyId) {
        if let Some(&Body { rank: Some(rank), hull, .. }) =
            self.bodies.iter().find(|body| body.id == id)
        {
            self.physics.remove_collider(hull);
            self.vacancies[rank] = Some(insert_vacancy(&mut self.physics));
        }
        self.physics.remove_body(id.0);
        self.crumples.forget(id);
        self.bodies.retain(|body| body.id != id);
        self.contacts.retain(|contact| contact.a != id && contact.b != Some(id));
    }

    pub fn motion(&self, id: BodyId) -> Motion {
        motion_of(&self.physics.bodies[id.0])
    }

    pub fn set_motion(&mut self, id: BodyId, motion: Motion) {
        set_motion(&mut self.physics.bodies[id.0], &motion);
    }

    pub fn strike(&mut self, id: BodyId, impulse: Vec3, point: Vec3) {
        self.physics.bodies[id.0].apply_impulse_at_point(impulse, point, true);
    }

    /// Rolls, pitches and lifts a vehicle as a hit of this impulse does, which it has just taken.
    pub fn tumble(&mut self, id: BodyId, impulse: Vec3) {
        let Some(body) = self.bodies.iter().find(|body| body.id == id) else { return };
        let (spec, motion) = (body.kind.spec(), self.motion(id));
        let after = tumble::tumbled(spec, &motion, impulse / body.mass(), &self.map);
        let rigid = &mut self.physics.bodies[id.0];
        if rigid.is_dynamic() && after != motion {
            rigid.set_linvel(after.velocity, true);
            rigid.set_angvel(after.spin, true);
        }
    }

    /// With controls, the vehicle's own forces and gravity act in every later step. With none it
    /// coasts through the map, but keeps its mass and can be hit.
    pub fn drive(&mut self, id: BodyId, controls: Option<Controls>) {
        let Some(body) = self.bodies.iter_mut().find(|body| body.id == id) else { return };
        if body.controls.is_some() != controls.is_some() {
            let meets_map = controls.is_some() && self.map.is_solid_to(body.kind);
            self.physics.colliders[body.shell].set_collision_groups(groups(SHELLS, MAP, meets_map));
            self.physics.bodies[id.0]
                .set_gravity_scale(if controls.is_some() { 1.0 } else { 0.0 }, true);
        }
        body.controls = controls;
        controls.inspect(|controls| self.weigh(id, controls.effects));
    }

    /// Gives a vehicle the mass that it has under these effects. Driving it does so too.
    pub fn weigh(&mut self, id: BodyId, effects: Effects) {
        let factor = effects.mass_factor();
        let is_changed = |body: &&mut Body| body.id == id && body.mass_factor != factor;
        let Some(body) = self.bodies.iter_mut().find(is_changed) else { return };
        body.mass_factor = factor;
        let mass =
            MassProperties::new(Vec3::ZERO, body.mass(), body.kind.spec().inertia() * factor);
        let rigid = &mut self.physics.bodies[id.0];
        rigid.set_additional_mass_properties(mass, true);
        rigid.recompute_mass_properties_from_colliders(&self.physics.colliders);
    }

    /// In kilograms, as it is now.
    pub fn mass(&self, id: BodyId) -> f32 {
        self.body(id).mass()
    }

    /// What the vehicle is being driven with.
    pub fn controls(&self, id: BodyId) -> Controls {
        self.body(id).controls.unwrap_or_default()
    }

    fn body(&self, id: BodyId) -> &Body {
        self.bodies.iter().find(|body| body.id == id).expect("a body is not used after its removal")
    }

    /// What touched in the last step.
    pub fn contacts(&self) -> &[Contact] {
        &self.contacts
    }
}

/// With only the map in it. Of two materials that meet, the greater friction and bounce decide.
pub(super) fn physics_on(
    map: &Map,
    [built, ground]: [Material; 2],
    groups: InteractionGroups,
    max_depenetration_speed: f32,
) -> PhysicsWorld {
    let mut physics = PhysicsWorld::new();
    physics.gravity = Vec3::NEG_Y * GRAVITY;
    physics.integration_parameters.dt = STEP_S;
    physics.integration_parameters.normalized_max_corrective_velocity = max_depenetration_speed;
    let built = map.shapes.built.iter().map(|shape| (shape, built));
    for (shape, material) in built.chain([(&map.shapes.ground, ground)]) {
        let collider = ColliderBuilder::new(shape.clone())
            .friction(material.friction)
            .friction_combine_rule(CoefficientCombineRule::Max)
            .restitution(material.restitution)
            .restitution_combine_rule(CoefficientCombineRule::Max)
            .collision_groups(groups);
        physics.insert_collider(collider, None);
    }
    physics
}

pub(super) fn vehicle_body(spec: &Spec) -> RigidBodyBuilder {
    RigidBodyBuilder::dynamic()
        .additional_mass_properties(MassProperties::new(Vec3::ZERO, spec.mass, spec.inertia()))
        .gyroscopic_forces_enabled(false)
        .can_sleep(false)
}

fn insert_vacancy(physics: &mut PhysicsWorld) -> ColliderHandle {
    physics.insert_collider(ColliderBuilder::ball(1.0).enabled(false), None)
}

fn groups(own: Group, meets: Group, active: bool) -> InteractionGroups {
    InteractionGroups::new(own, if active { meets } else { Group::NONE }, InteractionTestMode::And)
}
