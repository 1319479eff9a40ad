//! Controls as the replication library's input.

use shunt_replication::{BitReader, BitWriter, Input};

use super::Controls;
use crate::Effects;

const PEDAL_BITS: u32 = 4;
const STEER_BITS: u32 = 7;
const LIFT_BITS: u32 = 5;
/// An effect's time goes in steps of about 50 ms.
const EFFECT_BITS: u32 = 7;
const LONGEST_EFFECT_S: f32 = 6.4;

/// A control is mostly at rest or at an end of its travel, which takes two bits to say.
impl Input for Controls {
    fn write(&self, bits: &mut BitWriter) {
        write_share(self.throttle, PEDAL_BITS, bits);
        write_share(self.brake, PEDAL_BITS, bits);
        write_axis(self.steer, STEER_BITS, bits);
        bits.write(2, self.steer_button.map_or(3, |button| (button.signum() + 1) as u32));
        if self.effects != Effects::NONE {
            // "More follows" and then nothing announces them, so they cost no bit while there are none.
            bits.write(4, 0b1000);
            for left_s in self.effects.times() {
                write_share(left_s / LONGEST_EFFECT_S, EFFECT_BITS, bits);
            }
            bits.write(1, self.effects.has_slipstream.into());
        }
        let has_lift = steps_of(self.lift.abs(), LIFT_BITS - 1) > 0;
        let has_more = has_lift || self.handbrake || self.boost;
        bits.write(1, has_more.into());
        if has_more {
            write_axis(self.lift, LIFT_BITS, bits);
            bits.write(1, self.handbrake.into());
            bits.write(1, self.boost.into());
        }
    }

    fn read(bits: &mut BitReader) -> Self {
        let mut controls = Self {
            throttle: read_share(PEDAL_BITS, bits),
            brake: read_share(PEDAL_BITS, bits),
            steer: read_axis(STEER_BITS, bits),
            steer_button: Some(bits.read(2) as i8 - 1).filter(|&button| button <= 1),
            ..Self::default()
        };
        let mut more = read_more(bits);
        if more == Some(Default::default()) {
            let [ram_s, rocket_s, oil_s] =
                [(); 3].map(|()| read_share(EFFECT_BITS, bits) * LONGEST_EFFECT_S);
            controls.effects =
                Effects { ram_s, rocket_s, oil_s, has_slipstream: bits.read(1) == 1 };
            more = read_more(bits);
        }
        (controls.lift, controls.handbrake, controls.boost) = more.unwrap_or_default();
        controls
    }
}

fn read_more(bits: &mut BitReader) -> Option<(f32, bool, bool)> {
    (bits.read(1) == 1).then(|| (read_axis(LIFT_BITS, bits), bits.read(1) == 1, bits.read(1) == 1))
}

fn write_axis(value: f32, width: u32, bits: &mut BitWriter) {
    if write_share(value.abs(), width - 1, bits) {
        bits.write(1, (value < 0.0).into());
    }
}

fn read_axis(width: u32, bits: &mut BitReader) -> f32 {
    let share = read_share(width - 1, bits);
    if share > 0.0 && bits.read(1) == 1 { -share } else { share }
}

/// `0` for nothing, `10` for all, or `11` and the steps between. Returns whether it is not nothing.
fn write_share(share: f32, width: u32, bits: &mut BitWriter) -> bool {
    let steps = steps_of(share, width);
    match steps {
        0 => bits.write(1, 0),
        _ if steps == steps_of(1.0, width) => bits.write(2, 0b10),
        _ => bits.write(2 + width, 0b11 << width | (steps - 1)),
    }
    steps > 0
}

fn steps_of(share: f32, width: u32) -> u32 {
    (share.clamp(0.0, 1.0) * ((1 << width) + 1) as f32).round() as u32
}

fn read_share(width: u32, bits: &mut BitReader) -> f32 {
    match bits.read(1) {
        0 => 0.0,
        _ if bits.read(1) == 0 => 1.0,
        _ => (bits.read(width) + 1) as f32 / ((1 << width) + 1) as f32,
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use shunt_replication::{Body, Config, Motion, NoModel, Replicator, Step};

    use super::*;
    use crate::STEP_HZ;

    /// What another screen has of controls that were held for half a second.
    fn received(controls: Controls) -> Controls {
        let body = Body::new(1000.0, 2.0);
        let mut pair = [0, 1].map(|id: usize| {
            let mut replicator = Replicator::new(Config::shunt(STEP_HZ.into()), id, body).unwrap();
            replicator.insert(1 - id, body).unwrap();
            replicator
        });
        for now in (0..STEP_HZ / 2).map(|step| f64::from(step) / f64::from(STEP_HZ)) {
            for id in 0..2 {
                pair[id]
                    .handle_step(Step::new(now, Motion::default(), Some(controls)), &mut NoModel)
                    .unwrap();
                while let Some((to, message)) = pair[id].poll_transmit(now) {
                    pair[to].handle_message(id, &message, now).unwrap();
                }
            }
        }
        pair[1].vehicle(0).unwrap().input
    }

    fn travel(least: f32) -> impl Strategy<Value = f32> {
        prop_oneof![Just(least), Just(0.0), Just(1.0), least..1.0]
    }

    proptest! {
        #[test]
        fn controls_arrive_within_half_a_step_and_exactly_at_rest_and_at_the_ends(
            (throttle, brake, steer, lift) in (travel(0.0), travel(0.0), travel(-1.0), travel(-1.0)),
            steer_button in proptest::option::of(-1i8..=1),
            (handbrake, boost, has_slipstream) in any::<(bool, bool, bool)>(),
            [ram_s, rocket_s, oil_s] in [(); 3].map(|()| prop_oneof![3 => Just(0.0), 1 => 0f32..6.0]),
        ) {
            let effects = Effects { ram_s, rocket_s, oil_s, has_slipstream };
            let sent = Controls { throttle, brake, steer, steer_button, lift, handbrake, boost, effects, action: false };
            let got = received(sent);
            for (sent, got, steps) in [
                (throttle, got.throttle, 17.0),
                (brake, got.brake, 17.0),
                (steer, got.steer, 65.0),
                (lift, got.lift, 17.0),
            ] {
                let most = if sent.fract() == 0.0 { 0.0 } else { 0.501 / steps };
                prop_assert!((got - sent).abs() <= most, "{} came as {}", sent, got);
            }
            let times = got.effects.times().into_iter().zip(effects.times());
            prop_assert!(times.map(|(got, sent)| (got - sent).abs()).all(|error| error < 0.025));
            prop_assert_eq!(got.effects.has_slipstream, has_slipstream);
            prop_assert_eq!(got.steer_button, steer_button);
            prop_assert_eq!((got.handbrake, got.boost), (handbrake, boost));
        }
    }
}
