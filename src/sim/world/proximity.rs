//! How two hulls stand to each other, outside a physics step.

use glam::Vec3;
use rapier3d::parry::query::{self, Contact};
use rapier3d::prelude::{Cuboid, Pose};

use crate::motion::Motion;
use crate::sim::Spec;

/// rapier already sees a contact coming from this far.
const FORESEEN_M: f32 = 0.02;
/// A split step ends with the hulls this far apart, just inside rapier's sight.
const STOP_SHORT_M: f32 = 0.002;
/// The solver is unsteady over shorter times.
const SHORTEST_S: f32 = 2e-4;

#[derive(Clone, Copy)]
pub(super) struct Hull {
    pub spec: &'static Spec,
    pub motion: Motion,
}

/// When they will touch, if that is within `within_s` and rapier does not know yet.
pub(super) fn impact_s(a: &Hull, b: &Hull, within_s: f32) -> Option<f32> {
    let swing = |hull: &Hull| hull.motion.spin.length() * hull.spec.radius;
    let reach = (a.motion.velocity.distance(b.motion.velocity) + swing(a) + swing(b)) * within_s;
    let nearest = nearest(a, b, reach).filter(|contact| contact.dist > FORESEEN_M)?;
    let velocity = |hull: &Hull, at: Vec3| {
        hull.motion.velocity + hull.motion.spin.cross(at - hull.motion.position)
    };
    let closing = (velocity(a, nearest.point1) - velocity(b, nearest.point2)).dot(nearest.normal1);
    let seconds = ((nearest.dist - STOP_SHORT_M) / closing).max(SHORTEST_S);
    (closing > 0.0 && seconds < within_s - SHORTEST_S).then_some(seconds)
}

/// The least move of `moved` that leaves it no more than `depth` inside `fixed`.
pub(super) fn way_out(moved: &Hull, fixed: &Hull, depth: f32) -> Vec3 {
    nearest(fixed, moved, 0.0)
        .map_or(Vec3::ZERO, |contact| contact.normal1 * (-contact.dist - depth).max(0.0))
}

fn nearest(a: &Hull, b: &Hull, reach: f32) -> Option<Contact> {
    if a.motion.position.distance(b.motion.position) > a.spec.radius + b.spec.radius + reach {
        return None;
    }
    let pose = |hull: &Hull| Pose::from_parts(hull.motion.position, hull.motion.rotation);
    query::contact(&pose(a), &Cuboid::new(a.spec.hull), &pose(b), &Cuboid::new(b.spec.hull), reach)
        .ok()?
}
