//! One step of the world, with each impact solved at the moment that it happens.

use glam::Vec3;
use rapier3d::prelude::{Pose, RigidBody};

use super::contact::{Contact, contact, note};
use super::proximity::{self, Hull};
use super::{Body, BodyId, World};
use crate::STEP_S;
use crate::curve::level;
use crate::vehicles::{Wrench, hit_friction};

/// How often one step may be cut short at the moment of an impact.
const MOST_SPLITS: usize = 3;
/// The solver is unsteady over shorter times.
const SHORTEST_S: f32 = 2e-4;
/// What touches within this time of an impact's first contact shares in it.
const IMPACT_S: f32 = 2.0 * STEP_S;

/// A wall is struck along its whole height, so it tips a vehicle as this share of a bumper's hit would.
const WALL_TUMBLE_SHARE: f32 = 0.35;

/// rapier's defaults.
const ORDINARY: SolverSettings = SolverSettings { prediction_m: 0.02, iterations: 1 };
/// The moment of an impact is only an estimate, and the impact must not begin before it is solved.
const UP_TO_IMPACT: SolverSettings = SolverSettings { prediction_m: 0.0, iterations: 1 };
/// Enough to share an impact evenly along a bumper.
const IN_IMPACT: SolverSettings = SolverSettings { prediction_m: 0.2, iterations: 8 };
const AFTER_IMPACT: SolverSettings = SolverSettings { prediction_m: 0.02, iterations: 2 };

/// How much work the solver puts into contacts.
struct SolverSettings {
    /// Points that are further apart are not expected to touch.
    prediction_m: f32,
    iterations: usize,
}

impl World {
    /// Advances by [`STEP_S`].
    ///
    /// The step is split where two vehicles first touch, and the impact is solved there. Otherwise
    /// how a crash ends would depend on where in a step it fell, which differs by phone.
    pub fn step(&mut self) {
        self.apply_forces();
        self.contacts.clear();
        let mut left_s = STEP_S;
        for _ in 0..MOST_SPLITS {
            let Some(seconds) = self.foresee_impacts(left_s) else { break };
            if seconds > SHORTEST_S {
                self.advance(seconds, UP_TO_IMPACT);
                left_s -= seconds;
            }
            self.resolve_impacts();
        }
        if left_s > SHORTEST_S {
            let settings = if self.crumples.is_empty() { ORDINARY } else { AFTER_IMPACT };
            let swings =
                self.bodies.iter().map(|body| body.kind.spec().swing_m(&self.motion(body.id)));
            let prediction_m = swings.fold(settings.prediction_m, f32::max);
            self.advance(left_s, SolverSettings { prediction_m, ..settings });
        }
        for index in 0..self.contacts.len() {
            if let Contact { a, b: None, impulse, .. } = self.contacts[index] {
                let &Body { kind, mass_factor, .. } = self.body(a);
                let friction =
                    hit_friction(kind.spec(), &self.motion(a), impulse / mass_factor) * mass_factor;
                self.physics.bodies[a.0].apply_impulse(friction, true);
                self.tumble(a, impulse * WALL_TUMBLE_SHARE);
            }
        }
        for (bounce, whole) in self.crumples.end_step() {
            for (id, sign) in [(Some(bounce.a), 1.0), (bounce.b, -1.0)] {
                let Some(id) = id else { continue };
                // Through the centre of mass, so that it adds no spin of its own.
                self.physics.bodies[id.0].apply_impulse(bounce.impulse * sign, true);
                self.tumble(id, whole * sign);
            }
            note(&mut self.contacts, bounce);
        }
        for index in 0..self.contacts.len() {
            if let Contact { a, b: Some(b), impulse, .. } = self.contacts[index] {
                [a, b].into_iter().for_each(|id| self.charge_for_hit(id, impulse));
            }
        }
    }

    /// Begins a crumple for each impact within `within_s`, and returns the first time to split at.
    fn foresee_impacts(&mut self, within_s: f32) -> Option<f32> {
        if self.bodies.len() < 2 {
            return None;
        }
        let hull = |body: &Body| Hull { spec: body.kind.spec(), motion: self.motion(body.id) };
        let hulls: Vec<_> = self.bodies.iter().map(|body| (body.id, hull(body))).collect();
        let mut first_s: Option<f32> = None;
        for (index, (a, first)) in hulls.iter().enumerate() {
            for (b, second) in &hulls[index + 1..] {
                let Some(seconds) = proximity::impact_s(first, second, within_s) else { continue };
                self.crumples.begin([*a, *b]);
                first_s = Some(first_s.map_or(seconds, |first_s| first_s.min(seconds)));
            }
        }
        first_s
    }

    /// Gives the vehicles the velocities that they would have after [`IMPACT_S`], without moving them.
    fn resolve_impacts(&mut self) {
        let before: Vec<(BodyId, Pose, Vec3, Wrench)> = self
            .bodies
            .iter()
            .map(|body| {
                let rigid = &mut self.physics.bodies[body.id.0];
                let wrench = Wrench { force: rigid.user_force(), torque: rigid.user_torque() };
                exert(rigid, Wrench::default());
                // Two upright edges meet at one point, at either end, which would tip a car over.
                rigid.set_enabled_rotations(false, true, false, false);
                // A roll that nothing could slow would be a bat of infinite weight.
                let tipping = level(rigid.angvel());
                rigid.set_angvel(rigid.angvel() - tipping, false);
                (body.id, *rigid.position(), tipping, wrench)
            })
            .collect();
        let gravity = std::mem::take(&mut self.physics.gravity);
        self.advance(IMPACT_S, IN_IMPACT);
        self.physics.gravity = gravity;
        for (id, pose, tipping, wrench) in before {
            let rigid = &mut self.physics.bodies[id.0];
            rigid.set_position(pose, true);
            rigid.set_enabled_rotations(true, true, true, false);
            rigid.set_angvel(rigid.angvel() + tipping, false);
            exert(rigid, wrench);
        }
    }

    fn advance(
        &mut self,
        seconds: f32,
        SolverSettings { prediction_m, iterations }: SolverSettings,
    ) {
        // Nothing that the solver remembers from the last step holds during an impact.
        let (parameters, is_calm) =
            (&mut self.physics.integration_parameters, self.crumples.is_empty());
        parameters.dt = seconds;
        parameters.normalized_prediction_distance = prediction_m;
        parameters.contact_recycling = is_calm;
        parameters.warmstart_coefficient = if is_calm { 1.0 } else { 0.0 };
        parameters.num_internal_pgs_iterations = iterations;
        parameters.num_internal_stabilization_iterations = iterations;
        self.physics.step();
        for new in self.physics.contact_pairs().filter_map(|pair| contact(&self.physics, pair)) {
            self.crumples.absorb(&new);
            note(&mut self.contacts, new);
        }
    }

    pub(super) fn apply_forces(&mut self) {
        for body in &self.bodies {
            let wrench = body
                .controls
                .map(|controls| body.kind.wrench(&self.motion(body.id), controls, &self.map));
            let Wrench { force, torque } = wrench.unwrap_or_default();
            let [force, torque] = [force, torque].map(|it| it * body.mass_factor);
            exert(&mut self.physics.bodies[body.id.0], Wrench { force, torque });
        }
    }
}

fn exert(body: &mut RigidBody, Wrench { force, torque }: Wrench) {
    body.reset_forces(false);
    body.reset_torques(false);
    body.add_force(force, false);
    body.add_torque(torque, false);
}
