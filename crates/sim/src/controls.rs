//! What a driver asks of a vehicle.

mod wire;

use crate::Effects;

/// Buttons and keys turn the wheel at this many locks a second, and centre it faster.
const TURN_RATE: f32 = 7.0;
const CENTRING_RATE: f32 = 11.0;

/// Every kind of vehicle takes the same controls, and ignores those that it has no use for.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Controls {
    /// 0 to 1.
    pub throttle: f32,
    /// 0 to 1. Held at a standstill, it reverses.
    pub brake: f32,
    /// -1 (left) to 1 (right).
    pub steer: f32,
    /// While buttons do the steering: -1, 0 or 1. `steer` then ramps towards it at each physics
    /// step, on every screen, so that a press costs one packet and not one for each step.
    pub steer_button: Option<i8>,
    /// For an aircraft, -1 (sink) to 1 (climb), where 0 holds height. On wheels, 1 jumps.
    pub lift: f32,
    pub handbrake: bool,
    /// From a driver, the button is held. Once the world has checked the charge, and so in every
    /// snapshot, the boost is burning.
    pub boost: bool,
    /// The button whose job the mode decides is held. It moves nothing itself, and is never sent.
    pub action: bool,
    /// The world keeps them, whatever a driver says, and puts them in every snapshot.
    pub effects: Effects,
}

impl Controls {
    pub const RELEASED: Self = Self {
        throttle: 0.0,
        brake: 0.0,
        steer: 0.0,
        steer_button: None,
        lift: 0.0,
        handbrake: false,
        boost: false,
        action: false,
        effects: Effects::NONE,
    };

    /// A wreck's. They are controls like any others, so a replica of a wreck needs nothing more.
    pub const DEAD: Self = Self { lift: -1.0, handbrake: true, ..Self::RELEASED };

    /// No pilot can ask for this by accident, since an aircraft's cockpit has no handbrake.
    pub(crate) fn stops_rotors(self) -> bool {
        self.handbrake && self.lift <= -1.0
    }

    /// The controls that act `seconds` after the wheel was at `steer`.
    pub fn ramped_from(mut self, steer: f32, seconds: f32) -> Self {
        self.effects = self.effects.after(seconds);
        let Some(button) = self.steer_button else { return self };
        let turn = f32::from(button) - steer;
        let most = seconds * if turn * steer < 0.0 { CENTRING_RATE } else { TURN_RATE };
        Self { steer: steer + turn.clamp(-most, most), ..self }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_button_reaches_full_lock_in_a_seventh_of_a_second_and_centres_sooner() {
        let steps = |from: f32, button: i8| {
            let held = Controls { steer_button: Some(button), ..Controls::default() };
            let turned = |&steer: &f32| Some(held.ramped_from(steer, 1.0 / 120.0).steer);
            std::iter::successors(Some(from), turned).position(|steer| steer == f32::from(button))
        };
        assert_eq!([steps(0.0, 1), steps(-1.0, 0)], [Some(18), Some(11)]);
    }
}
