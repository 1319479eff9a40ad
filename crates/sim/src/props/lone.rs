//! A prop's body in rapier, and stepping one alone in the map, which is how an update is brought to
//! the present.

use std::sync::Arc;

use glam::Vec3;
use rapier3d::prelude::{
    Group, InteractionGroups, InteractionTestMode, PhysicsWorld, RigidBodyBuilder, RigidBodyHandle,
};

use super::PropKind;
use crate::motion::{motion_of, set_motion};
use crate::world::physics_on;
use crate::{GRAVITY, Map, Motion, STEP_S};

/// The fastest that overlapping bodies are eased apart, in m/s.
const MAX_DEPENETRATION_SPEED: f32 = 5.0;
/// The share of its speed and spin that water takes each second from a prop that is under it.
const WATER_DRAG: f32 = 14.0;
/// Nothing else that a prop meets is in it, so they meet only props.
pub(super) const ONLY_PROPS: InteractionGroups =
    InteractionGroups::new(Group::GROUP_1, Group::GROUP_2, InteractionTestMode::And);

pub struct LoneProps {
    map: Arc<Map>,
    /// Made when it is first needed.
    physics: Option<Box<PhysicsWorld>>,
}

impl LoneProps {
    pub fn new(map: Arc<Map>) -> Self {
        Self { map, physics: None }
    }

    pub fn advance(&mut self, kind: PropKind, motion: &Motion, seconds: f32) -> Motion {
        let physics = self.physics.get_or_insert_with(|| empty_world(&self.map));
        let (body, steps) = (insert_prop(physics, kind, motion), (seconds / STEP_S).round());
        physics.integration_parameters.dt = seconds / steps.max(1.0);
        for _ in 0..steps as u32 {
            physics.step();
            resist_rolling(physics, body, kind);
            float(physics, body, kind, &self.map);
        }
        physics.remove_body(body).as_ref().map_or(*motion, motion_of)
    }
}

/// With only the map in it.
pub(super) fn empty_world(map: &Map) -> Box<PhysicsWorld> {
    // The map has no friction or bounce, so the prop's own decide.
    Box::new(physics_on(map, Default::default(), ONLY_PROPS, MAX_DEPENETRATION_SPEED))
}

pub(super) fn insert_prop(
    physics: &mut PhysicsWorld,
    kind: PropKind,
    motion: &Motion,
) -> RigidBodyHandle {
    let spec = kind.spec();
    let body = RigidBodyBuilder::dynamic()
        .linear_damping(spec.air_drag)
        .angular_damping(spec.air_drag)
        .gyroscopic_forces_enabled(false)
        .can_sleep(false);
    let collider =
        spec.shape.collider().mass(spec.mass).friction(spec.friction).restitution(spec.restitution);
    let (body, _) = physics.insert(body, collider);
    set_motion(&mut physics.bodies[body], motion);
    body
}

/// rapier has no rolling resistance, without which a ball or a barrel would never stop on a slope.
pub(super) fn resist_rolling(physics: &mut PhysicsWorld, body: RigidBodyHandle, kind: PropKind) {
    let (spec, collider) = (kind.spec(), physics.bodies[body].colliders()[0]);
    if physics.contact_pairs_with(collider).any(|pair| pair.has_any_active_contact()) {
        let lost = spec.rolling_drag / spec.shape.size().0 * physics.integration_parameters.dt;
        let body = &mut physics.bodies[body];
        body.set_angvel(body.angvel().move_towards(Vec3::ZERO, lost), false);
    }
}

/// A prop that floats lies a third under water.
pub(super) fn float(physics: &mut PhysicsWorld, body: RigidBodyHandle, kind: PropKind, map: &Map) {
    let Some(sea) = map.scenery.sea_level.filter(|_| kind.spec().floats) else { return };
    let (seconds, body) = (physics.integration_parameters.dt, &mut physics.bodies[body]);
    let wet = (0.5 + (sea - body.translation().y) / kind.spec().shape.size().1).clamp(0.0, 1.0);
    let kept = (-WATER_DRAG * wet * seconds).exp();
    body.set_linvel(body.linvel() * kept + Vec3::Y * (3.0 * wet * GRAVITY * seconds), false);
    body.set_angvel(body.angvel() * kept, false);
}
