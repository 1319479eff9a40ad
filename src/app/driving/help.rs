//! The controls in words, for whatever the player drives with.

use super::bindings::Hands;
use super::layout::{Pad, Scheme, Steering};
use crate::app::model_file::Cockpit;

pub(crate) const KEYS_HELP: &str = "Keys: arrows or WASD drive, Space drifts or climbs, Shift sinks, B boosts, \
    X is the action, C looks behind, H sounds the horn, R resets, and N shows the netcode.";

impl Pad {
    /// It names a pedal as this vehicle's cockpit does.
    pub(super) fn caption(self, cockpit: &Cockpit) -> &str {
        match (self, cockpit) {
            (Self::Climb, _) => "CLIMB",
            (Self::Sink, _) => "SINK",
            (Self::Boost, _) => "BOOST",
            (Self::Coast, _) => "COAST",
            (Self::Throttle, Cockpit::Pedals { throttle, .. }) => throttle,
            (Self::Brake, Cockpit::Pedals { brake, .. }) => brake,
            (Self::Handbrake, Cockpit::Pedals { handbrake: Some(caption), .. }) => caption,
            _ => "",
        }
    }
}

impl Hands {
    /// How to use a pad. [`Pad::Throttle`] stands for moving and steering, and [`Pad::Climb`] for height.
    pub(crate) fn help(self, pad: Pad, scheme: Scheme) -> String {
        let name = |pad: Pad| self.key_name(pad).unwrap_or(pad.caption(scheme.cockpit).into());
        let is_flying = matches!(scheme.cockpit, Cockpit::Flight { .. });
        let steering = match (self, scheme.steering) {
            (Self::Gamepad, _) => "the left stick",
            (Self::Keyboard, _) => "the arrow keys",
            _ if is_flying => "the stick",
            (_, Steering::Buttons) => "the arrows",
            (_, Steering::Wheel) => "the wheel",
            (_, Steering::Tilt) => "a tilt",
        };
        match (pad, self, scheme.cockpit) {
            (Pad::Throttle, ..) if is_flying => format!("Fly and turn with {steering}"),
            (Pad::Throttle, ..) if scheme.auto_accelerate => format!("Steer with {steering}"),
            (Pad::Throttle, ..) => format!("Hold {}, steer with {steering}", name(pad)),
            (Pad::Climb, Self::Gamepad, _) => "The right stick climbs and sinks".into(),
            (Pad::Climb, Self::Touch, Cockpit::Flight { lever: true }) => {
                "The lever climbs and sinks".into()
            }
            (Pad::Climb, ..) => format!("{} and {} set the height", name(pad), name(Pad::Sink)),
            (Pad::Handbrake, ..) => format!("Tap {} in a turn to slide", name(pad)),
            _ => format!("Hold {} for more speed", name(pad)),
        }
    }
}
