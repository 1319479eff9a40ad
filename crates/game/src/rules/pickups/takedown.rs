//! Whether another player has taken this one down: struck it so that it spun, overturned or stopped.

use crate::vehicles::Vehicles;
use shunt_net::PlayerId;
use shunt_sim::{Kind, MotionExt};

/// A smaller change of velocity in one step is no blow.
const BLOW_M_PER_S: f32 = 2.0;
/// A blow gets the credit for this long.
const CREDIT_S: f64 = 2.0;
/// A vehicle is down once it has this share left of its speed forwards, or tilts this near to its side.
const SPEED_LEFT: f32 = 0.35;
const UPRIGHT: f32 = 0.2;
/// One with less than this share of its top speed has nothing to lose.
const RACING_PACE: f32 = 0.35;
/// A bot goes for whoever struck it, for this long.
const GRUDGE_S: f64 = 20.0;

#[derive(Default)]
pub(super) struct TakedownJudge {
    /// Who last struck it, and when.
    blow: Option<(PlayerId, f64)>,
    /// Its speed forwards before that, until the blow has taken it down or is too old to.
    struck_at_speed: Option<f32>,
    /// In the last frame.
    speed: f32,
}

impl TakedownJudge {
    pub(super) fn handle_blow(&mut self, by: PlayerId, now_s: f64) {
        self.blow = Some((by, now_s));
        self.struck_at_speed =
            Some(self.struck_at_speed.map_or(self.speed, |it| it.max(self.speed)));
    }

    /// Who has just taken the master down. A wreck has a credit of its own.
    pub(super) fn judge(
        &mut self,
        vehicles: &Vehicles,
        kind: Kind,
        now_s: f64,
    ) -> Option<PlayerId> {
        let me = vehicles.master().0;
        // Of two who meet, it is the victim that leaves the way that it was pushed.
        let rammed = vehicles.contacts().iter().filter(|contact| {
            let change = contact.velocity_change;
            change.length() > BLOW_M_PER_S && change.dot(me.velocity) > 0.0
        });
        for by in rammed.map(|contact| contact.other).chain(vehicles.barrel_hit()) {
            self.handle_blow(by, now_s);
        }
        self.speed = me.velocity.dot(me.forward());
        let ((by, struck_s), before) = (self.blow?, self.struck_at_speed?);
        let counts = now_s - struck_s < CREDIT_S
            && before > RACING_PACE * kind.spec().top_speed
            && vehicles.wreck().is_none();
        let is_down = self.speed < SPEED_LEFT * before || me.up().y < UPRIGHT;
        self.struck_at_speed.take_if(|_| is_down || !counts);
        (is_down && counts).then_some(by)
    }

    pub(super) fn grudge(&self, now_s: f64) -> Option<PlayerId> {
        self.blow.filter(|(_, struck_s)| now_s - struck_s < GRUDGE_S).map(|(by, _)| by)
    }
}
