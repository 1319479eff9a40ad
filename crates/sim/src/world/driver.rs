//! Carries out a driver's decisions: the controls, the boost, and being put back on the wheels.

use glam::Vec3;

use super::{BodyId, World};
use crate::boost::SLIPSTREAM_CHARGE_PER_S;
use crate::{Charge, Controls, Decision, Effects, MotionExt, STEP_S};

/// A vehicle is put back on its wheels once it has lain past this tilt, in radians, and below this
/// speed, in m/s, for this long.
const OVERTURNED_RAD: f32 = 0.8;
const RESTING_M_PER_S: f32 = 2.0;
const RECOVERY_S: f32 = 1.25;
/// The yaw rate that oil starts, in radians a second.
const OIL_SPIN: f32 = 1.6;
/// A blast turns a vehicle by this many radians a second, for each m/s that it gives it sideways.
const BLAST_SPIN: f32 = 0.15;

impl World {
    /// Does what a driver has decided for the next step. Returns whether the vehicle was put back
    /// on its wheels, because the driver asked, or it was lost, or it had come to rest overturned.
    pub fn obey(&mut self, id: BodyId, decision: Decision) -> bool {
        let (motion, Controls { steer, effects, .. }) = (self.motion(id), self.controls(id));
        let Some(body) = self.bodies.iter_mut().find(|body| body.id == id) else { return false };
        let kind = body.kind;
        let mut controls = Controls { effects, ..decision.controls }.ramped_from(steer, STEP_S);
        if effects.has_slipstream {
            body.charge.add(SLIPSTREAM_CHARGE_PER_S * STEP_S);
        }
        controls.boost = body.charge.step(controls.boost, kind.spec(), &motion, &self.map);

        let is_lying =
            motion.up().y < OVERTURNED_RAD.cos() && motion.velocity.length() < RESTING_M_PER_S;
        body.overturned_s = if is_lying { body.overturned_s + STEP_S } else { 0.0 };
        // A wreck stays as it fell.
        let is_stranded = body.overturned_s > RECOVERY_S && decision.controls != Controls::DEAD;
        let is_reset = is_stranded || decision.reset || self.map.is_lost(kind, &motion);
        if is_reset {
            self.set_motion(id, self.map.recovery(kind, &motion));
        }
        if is_reset || decision.controls == Controls::DEAD {
            controls.effects = Effects::NONE;
        }
        self.drive(id, Some(controls));
        is_reset
    }

    pub fn charge(&self, id: BodyId) -> Charge {
        self.body(id).charge
    }

    /// Gives the vehicle the charge of a new one.
    pub fn renew_charge(&mut self, id: BodyId) {
        if let Some(body) = self.bodies.iter_mut().find(|body| body.id == id) {
            body.charge = Charge::default();
        }
    }

    pub fn fill_charge(&mut self, id: BodyId) {
        if let Some(body) = self.bodies.iter_mut().find(|body| body.id == id) {
            body.charge.add(1.0);
        }
    }

    pub fn set_effects(&mut self, id: BodyId, effects: Effects) {
        self.drive(id, Some(Controls { effects, ..self.controls(id) }));
    }

    /// Takes away the grip, and swings the tail further the way that it was going.
    pub fn oil(&mut self, id: BodyId) {
        self.set_effects(id, self.controls(id).effects.with_oil());
        let mut motion = self.motion(id);
        motion.spin.y = OIL_SPIN.copysign(motion.spin.y);
        self.set_motion(id, motion);
    }

    /// Changes any kind's velocity by this much, and a ram's by less. Returns the impulse.
    pub fn blast(&mut self, id: BodyId, velocity_change: Vec3) -> Vec3 {
        let (spec, motion) = (self.body(id).kind.spec(), self.motion(id));
        let arm = motion.forward() * (BLAST_SPIN * spec.gyration.y.powi(2));
        self.take_hit(id, velocity_change * spec.mass, motion.position + arm);
        velocity_change * spec.mass
    }

    /// Charges the boost for a hit from another vehicle. A step does so for its own contacts.
    pub fn charge_for_hit(&mut self, id: BodyId, impulse: Vec3) {
        if let Some(body) = self.bodies.iter_mut().find(|body| body.id == id) {
            body.charge.handle_hit(impulse.length() / body.mass());
        }
    }

    /// Gives a vehicle a hit that another world had. Returns where: level with its centre, as a hit
    /// in this world would be.
    pub fn take_hit(&mut self, id: BodyId, impulse: Vec3, point: Vec3) -> Vec3 {
        let motion = self.motion(id);
        let point = motion.position + (point - motion.position).reject_from_normalized(motion.up());
        self.strike(id, impulse, point);
        self.tumble(id, impulse);
        self.charge_for_hit(id, impulse);
        point
    }
}
