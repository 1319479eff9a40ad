//! Every setting, declared once: its meaning, its default with the reason for it, and its range.

mod declare;
mod facts;
mod presets;
mod send;
#[cfg(test)]
mod tests;
mod validate;

use std::ops::RangeInclusive;

use crate::Axis;
use declare::{Field, Visitor, settings};
use facts::{Defaults, Scale};
use validate::{ANY, BRIEF, FINITE, POSITIVE, POSITIVE_OR_OFF, SHARE};

pub use declare::Setting;
pub use facts::Facts;
pub use send::{Bursts, OnError, Sampling, SendPolicy, Tolerance, Tolerances};
pub use validate::ConfigError;
pub(crate) use validate::{validate_distance, validate_homes};

/// An `f32` has 24 bits, so it cannot tell more steps of a range apart.
const MOST_STEPS: f64 = (1 << 23) as f64;

fn steps_of(range: f32) -> RangeInclusive<f64> {
    f64::from(range) / MOST_STEPS..=f64::from(range)
}

fn within(step: f32, allowed: RangeInclusive<f64>) -> f32 {
    step.max(*allowed.start() as f32).min(*allowed.end() as f32)
}

settings! {
    /// How vehicles are replicated. Start from [`Config::from_facts`] or a preset, and change fields.
    ///
    /// In a default, `scale.length`, `scale.speed`, `scale.grip` and `scale.error` are the game's
    /// [`Facts`] as multiples of a car's, so each is 1 in [`Config::shunt`]. `scale.contact_error` is the
    /// lesser of `error` and `length`.
    ///
    /// All peers must share `step_hz`, `up`, `ranges` and `props.spin_rad_per_s`. In everything else they may differ.
    ///
    /// ```
    /// use shunt_replication::{Axis, Config};
    ///
    /// let mut config = Config::shunt(50.0);
    /// config.up = Axis::Z;
    /// config.ranges.speed_m_per_s = -1.0;
    /// assert_eq!(config.validate().unwrap_err().setting(), "ranges.speed_m_per_s");
    /// ```
    pub struct Config for scale {
        /// The host's fixed physics steps in a second.
        step_hz: f64 = scale.facts.step_hz => 10.0..=1000.0,
        /// The axis that points up.
        up: Axis = scale.facts.up,
        /// Whether a replica is predicted by driving it through the map with the host's `Predictor`,
        /// where that has a model, and not along a curve.
        uses_model: bool = true,
        /// A replica is "dynamic" (it has its mass while it could be hit), "kinematic" (a moving wall)
        /// or "sprung" (always physical).
        bodies: ReplicaBodies = ReplicaBodies::Dynamic,
        /// When a snapshot is sent.
        send: SendPolicy = SendPolicy::OnError(OnError::at(scale)),
        /// When a message goes early, to share a burst with another peer's.
        bursts: Bursts = Bursts::at(scale),
        /// How a master's steps are filtered into snapshots.
        sampling: Sampling = Sampling::at(scale),
        /// How to predict without a model.
        extrapolation: Extrapolation = Extrapolation::Arc { crawl_m_per_s: 4.0 * scale.speed },
        /// When a replica is shown in the present, and when in the past.
        timing: Timing = Timing::at(scale),
        /// How a replica's errors are hidden.
        smoothing: Smoothing = Smoothing::at(scale),
        /// How a replica returns to the network's path after a contact.
        blending: Blending = Blending::at(scale),
        /// What takes the place of blending for sprung bodies.
        spring: Spring = Spring::at(scale),
        /// What counts as a hit, and how two screens agree on one.
        impacts: Impacts = Impacts::at(scale),
        /// How loose objects are shared.
        props: PropSettings = PropSettings::at(scale),
        /// What a snapshot can hold. Every peer must share these.
        ranges: Ranges = Ranges::at(scale),
    }
}

impl Config {
    pub(crate) fn step_s(&self) -> f32 {
        self.step_hz.recip() as f32
    }
}

impl Field for Axis {}

settings! {
    /// The limits and the precision of a snapshot. A master beyond the limit of position, speed or
    /// spin gives a [`StepError::OutOfRange`](crate::StepError::OutOfRange).
    ///
    /// Doubling the range of position costs two bits, and halving a step three. The other ranges cost
    /// nothing, because those values are sent in a code whose length grows with them.
    pub struct Ranges for scale {
        /// The furthest from the origin, along each axis.
        position_m: f32 = scale.facts.map_m => 1e-3..=1e6,
        /// The precision of a position: too little to see.
        position_step_m: f32 =
            within(0.008 * scale.contact_error, steps_of(position_m)) => steps_of(position_m),
        /// The highest speed along each of the vehicle's axes: well over twice its top speed.
        speed_m_per_s: f32 = 112.0 * scale.speed => 1e-3..=1e5,
        /// The precision of a velocity, which puts a prediction out by about one step of position in
        /// half a second.
        speed_step_m_per_s: f32 =
            within(0.028 * scale.contact_error, steps_of(speed_m_per_s)) => steps_of(speed_m_per_s),
        /// The highest acceleration along each axis: four times the grip, and always room for gravity.
        acceleration_m_per_s2: f32 = 64.0 * scale.grip.max(1.0) => 0.0..=1e5,
        /// The fastest spin about each axis: a tumbling vehicle's. No faster spin is predicted.
        spin_rad_per_s: f32 = 20.0 * scale.spin() => 0.0..=1e4,
        /// A slower vehicle is parked: it sends less, and is trusted for longer.
        parked_m_per_s: f32 = 0.2 * scale.contact_error => FINITE,
    }
}

/// The curve that a replica follows when no model drives it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(tag = "curve", rename_all = "snake_case"))]
#[non_exhaustive]
pub enum Extrapolation {
    /// The acceleration stays as it is: textbook dead reckoning.
    Parabola,
    /// The acceleration turns with the vehicle, as a tyre's or a rudder's does.
    Arc {
        /// Below about this speed the direction of travel is too fickle to turn by.
        crawl_m_per_s: f32,
    },
}

impl Field for Extrapolation {
    fn visit(&mut self, mut group: Setting, visitor: Visitor) {
        visitor(&mut group);
        let curves = "A \"parabola\", or an \"arc\" whose acceleration turns with the vehicle.";
        visitor(&mut group.member("curve", curves));
        if let Self::Arc { crawl_m_per_s } = self {
            let crawl =
                group.member("crawl_m_per_s", "An arc does not turn below about this speed.");
            crawl_m_per_s.visit(crawl.within(POSITIVE), visitor);
        }
    }
}

settings! {
    /// Which instant a replica is shown at. The past is exact, but behind. The present is a guess, but
    /// the only time at which two vehicles can meet.
    pub struct Timing for scale {
        /// A replica is shown in the present at any distance while its snapshots arrive sooner than
        /// this. Over a longer delay, a driver changes their mind too often. 0 shows the past unless a
        /// collision is possible.
        longest_prediction_s: f32 = 0.25 => ANY,
        /// A vehicle whose bounding sphere is this close to the local one's is near: it is always in the
        /// present, and its master is asked for accuracy. Infinity makes every vehicle near, as a
        /// spectator might want. Below 0, vehicles that close on each other stay in the past for longer.
        reach_m: f32 = 8.0 * scale.length => f64::NEG_INFINITY..=f64::INFINITY,
        /// How hard two vehicles are expected to steer or accelerate towards each other, together.
        /// More prepares for more collisions that do not happen.
        closing_m_per_s2: f32 = 8.0 * scale.grip => FINITE,
        /// A replica in the past is behind by the link's delay, and by this many gaps between snapshots.
        buffered_gaps: f32 = 1.0 => FINITE,
        /// Longer gaps than this are bridged by prediction instead of by a deeper buffer.
        longest_gap_s: f32 = 0.1 => BRIEF,
        /// A replica gets a body when its bounding sphere is this close to another. It allows for a new
        /// snapshot moving the replica.
        body_reach_m: f32 = 0.5 * scale.length => FINITE,
    }
}

settings! {
    /// How errors are hidden.
    pub struct Smoothing for scale {
        /// How long a replica takes to reach the path that a new snapshot gives. Longer is smoother,
        /// and wrong for longer.
        correction_s: f32 = 0.06 => POSITIVE,
        /// A replica this far from its path snaps there, because easing would sweep it through whatever
        /// is between. It is three vehicle lengths, or more if ordinary errors could be as great.
        snap_m: f32 = 12.0 * scale.length.max(scale.speed).max(scale.error / 4.0) => POSITIVE,
        /// The fastest that a drawn replica may slip beyond its own velocity. A faster jump is hidden,
        /// and given up over a moment.
        slip_m_per_s: f32 = 30.0 * scale.speed => POSITIVE,
        /// How abruptly that slip may start and stop: about what a bump looks like, so a small error is
        /// mended at once and a large one takes longer. Infinity hides only jumps, as is done for any
        /// replica with no model, whose corrections are eased already.
        slip_m_per_s2: f32 = 150.0 * scale.grip => POSITIVE_OR_OFF,
        /// How deep a correction may press a replica into the local vehicle: just enough to keep them in
        /// contact.
        press_m: f32 = 0.01 * scale.length => FINITE,
    }
}

/// How replicas take part in the local physics.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum ReplicaBodies {
    /// With their true mass, while a collision is possible.
    Dynamic,
    /// As moving walls, at all times, and never in the present. It is a baseline: a hit launches the
    /// local vehicle.
    Kinematic,
    /// With their true mass and their drivers' inputs, at all times, and pulled by a [`Spring`]. It is
    /// a baseline.
    Sprung,
}

impl Field for ReplicaBodies {}

settings! {
    /// A damped spring from a replica's body to the network's path. Gains are for each unit of mass or
    /// inertia. The defaults are the best that a search found for Shunt's cars, over tracking and crashes.
    pub struct Spring for _scale {
        /// Acceleration for each metre of error.
        stiffness_per_s2: f32 = 320.0 => FINITE,
        /// Acceleration for each metre a second of error.
        damping_per_s: f32 = 40.0 => FINITE,
        /// Angular acceleration for each radian of error.
        turn_stiffness_per_s2: f32 = 500.0 => FINITE,
        /// Angular acceleration for each radian a second of error.
        turn_damping_per_s: f32 = 25.0 => FINITE,
        /// It does not pull for this long after a hit, of which the snapshots know nothing yet.
        slack_s: f64 = 0.12 => FINITE,
        /// It then takes this long to regain its strength.
        recovery_s: f64 = 0.5 => POSITIVE,
    }
}

settings! {
    /// Physics Simulation Blending. After a contact a replica belongs to local physics, with a weight
    /// that falls from 1 to 0.
    pub struct Blending for scale {
        /// How long the weight of local physics takes to fall. Longer trusts it more.
        release_s: f64 = 0.4 => POSITIVE,
        /// A body that is this close to the network's path agrees with it.
        agreeing_m: f32 = 0.2 * scale.length => FINITE,
        /// For each further metre or radian, the weight falls this many times faster again.
        release_speedup_per_m: f32 = 6.0 / scale.length => FINITE,
        /// The weight falls only this far while contact lasts, so that a pushed replica has mass and
        /// still returns to its master's path.
        contact_weight: f32 = 0.9 => SHARE,
        /// While the body agrees with the network, it falls only this far. A firmer pull would feed each
        /// screen's motion back to the other, late, and stacked vehicles would bounce.
        agreeing_weight: f32 = 0.99 => SHARE,
        /// The longest that the weight stays at 1 for want of a snapshot from after the hit: a poor
        /// link's round trip with a few losses.
        longest_hold_s: f64 = 0.6 => FINITE,
        /// The longest that a snapshot of a rebound is kept back for the local contact to happen.
        longest_wait_s: f64 = 0.08 => BRIEF,
        /// A snapshot whose velocity is this far from the prediction shows a rebound off a third vehicle,
        /// and is kept back too. Infinity waits only for rebounds off the local vehicle.
        rebound_m_per_s: f32 = 2.0 * scale.speed.max(scale.grip) => POSITIVE_OR_OFF,
    }
}

settings! {
    /// What counts as a hit, and how two screens agree on one.
    pub struct Impacts for scale {
        /// A contact that changes the local vehicle's velocity by more in one step is over at once, so it
        /// is not predicted to go on. It is more than a push or a scrape gives.
        jolt_m_per_s: f32 = 0.75 * scale.grip => ANY,
        /// During a lasting contact, only a change of velocity as big as this is a new hit.
        fresh_m_per_s: f32 = 1.5 * scale.speed => ANY,
        /// Whether hits are reported, so that a master takes one that it missed.
        are_reported: bool = true,
        /// A hit that changes neither velocity by this much is not worth reporting.
        least_reported_m_per_s: f32 = 1.0 * scale.speed => FINITE,
        /// A replica that could be this wrong hits nobody, and a report of a hit this far from the truth
        /// is ignored. It is a vehicle's width. Infinity trusts every prediction.
        uncertain_m: f32 = 2.0 * scale.length.max(scale.grip) => POSITIVE_OR_OFF,
        /// How hard a moving vehicle can swerve or brake, which is how quickly a prediction becomes
        /// uncertain.
        swerve_m_per_s2: f32 = scale.facts.grip_m_per_s2 => FINITE,
        /// Two vehicles whose masters stay this deep in each other are parted. It is more than a
        /// prediction's error. Infinity never parts them.
        overlap_m: f32 = 0.5 * scale.length => POSITIVE_OR_OFF,
        /// How fast each of them then moves away, which clears a vehicle's length in a second.
        separation_m_per_s: f32 = 2.5 * scale.length.min(scale.speed) => FINITE,
    }
}

settings! {
    /// How props are shared. They are always shown in the present, whatever the other settings say.
    pub struct PropSettings for scale {
        /// The time between updates of a moving prop, which each screen's own physics carries in
        /// between. Shorter follows a tumbling prop more closely, for more bytes.
        gap_s: f64 = 0.3 => 1e-3..=1.0,
        /// A push that changes a prop's velocity by this much in one step is sent without waiting for the
        /// gap, and a slower prop than this is not predicted.
        hit_m_per_s: f32 = 1.0 * scale.speed => ANY,
        /// The bounding radius of the biggest prop. A replica that is this near to any gets a body, so
        /// that a prop can slow it.
        radius_m: f32 = 1.2 * scale.length => FINITE,
        /// How long a resting prop that a replica has moved waits for a claim, once that replica's master
        /// has been heard from, before it is put back: time for two updates.
        claim_wait_s: f64 = 0.7 => FINITE,
        /// The props of a peer that has been silent for this long are taken over. They go on moving
        /// meanwhile. Under a second would take them between its heartbeats.
        silence_s: f64 = 2.0 => 1.0..=f64::INFINITY,
        /// The time in which a drawn prop gives up 63% of a correction.
        correction_s: f32 = 0.06 => POSITIVE,
        /// The fastest spin that is sent, about each axis. Small things spin fast. Every peer must share it.
        spin_rad_per_s: f32 = 60.0 * scale.spin() => 0.0..=1e4,
        /// The most bytes of updates in one message. The rest wait for the next. An update takes about
        /// 18, the longest must fit, and the default leaves room in any datagram.
        message_bytes: u16 = 700 => 128.0..=65535.0,
    }
}
