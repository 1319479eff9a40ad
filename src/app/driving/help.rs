//! What each control does, for a player who has not seen it before.

use super::layout::Pad;
use crate::app::model_file::Cockpit;

pub(crate) const KEYS_HELP: &str = "Keys: arrows or WASD drive, Space drifts or climbs, Shift sinks, B boosts, \
    X is the action, C looks behind, H sounds the horn, R resets, and N shows the netcode.";

impl Pad {
    /// It names a pedal as this vehicle's cockpit does.
    pub(crate) fn help(self, cockpit: &Cockpit) -> String {
        match (self, cockpit) {
            (Self::Left | Self::Right, _) => "Hold an arrow to steer".into(),
            (Self::Wheel, _) => "Slide your thumb across the wheel".into(),
            (Self::Stick, _) => "Push the stick to fly and turn".into(),
            (Self::Climb | Self::Sink, _) => "Hold CLIMB or SINK to change height".into(),
            (Self::Lever, _) => "Slide the lever to climb and sink".into(),
            (Self::Boost, Cockpit::Flight { .. }) => "Hard turns and hits charge BOOST".into(),
            (Self::Boost, _) => "Drifts, jumps and hits charge BOOST".into(),
            (Self::Coast, _) => "Hold COAST to lift off".into(),
            (Self::Throttle, Cockpit::Pedals { throttle, .. }) => {
                format!("Hold {throttle} to drive")
            }
            (Self::Brake, Cockpit::Pedals { brake, .. }) => format!("{brake} stops, then reverses"),
            (Self::Handbrake, Cockpit::Pedals { handbrake: Some(name), .. }) => {
                format!("Tap {name} in a turn to slide")
            }
            _ => String::new(),
        }
    }
}
