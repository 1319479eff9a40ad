//! Where the driving controls go, for each vehicle and steering scheme.

use serde::{Deserialize, Serialize};

use crate::app::model_file::Cockpit;
use crate::app::ui::{GAP, Icon, Rect, THUMB};

/// The height and width of each thumb's controls at their usual size, in UI units.
const HEIGHT: f32 = 24.0;
const WIDTH: f32 = 31.2;
/// The controls leave this much between the thumbs, for the vehicle and the speedometer.
pub(crate) const BETWEEN_THUMBS: f32 = 20.0;
/// And this much above, for the rest of the HUD.
const ABOVE: f32 = 27.0;
/// How far a thumb moves from an analogue pad's centre for full effect, as a share of its height.
pub(super) const TRAVEL: f32 = 0.36;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Steering {
    #[default]
    Buttons,
    Wheel,
    Tilt,
}

impl Steering {
    pub(crate) const NAMES: [(Self, &str); 3] =
        [(Self::Buttons, "Buttons"), (Self::Wheel, "Wheel"), (Self::Tilt, "Tilt")];
}

/// What [`Pad::Action`] does in this round.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Action {
    pub icon: Icon,
    /// At most six capitals.
    pub caption: &'static str,
    pub is_ready: bool,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Scheme<'a> {
    pub cockpit: &'a Cockpit,
    pub steering: Steering,
    pub auto_accelerate: bool,
    /// This and the size are 1 as usual.
    pub sensitivity: f32,
    pub size: f32,
    /// The right thumb steers.
    pub left_handed: bool,
    pub action: Option<Action>,
    /// [`Pad::Camera`] switches the ball camera, and does not look behind.
    pub has_ball: bool,
    /// The player is out, and has only the stick and the action.
    pub is_watching: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Pad {
    Left,
    Right,
    Wheel,
    Stick,
    Throttle,
    /// Takes the throttle's place under auto-accelerate, so that the player can still lift off.
    Coast,
    Brake,
    Handbrake,
    /// Also the meter of the charge.
    Boost,
    Climb,
    Sink,
    Lever,
    Action,
    Horn,
    Camera,
}

impl Pad {
    pub(crate) fn is_analogue(self) -> bool {
        matches!(self, Self::Wheel | Self::Stick | Self::Lever)
    }

    /// Only a thumb that lands right on it takes it, and never one that slips off the steering.
    pub(super) fn needs_aim(self) -> bool {
        matches!(self, Self::Horn | Self::Camera)
    }
}

impl Scheme<'_> {
    /// How much of the safe area's height the controls take.
    pub(crate) fn height(&self, safe: Rect) -> f32 {
        HEIGHT * self.scale(safe)
    }

    /// The chosen size, as far as the screen has room.
    fn scale(&self, safe: Rect) -> f32 {
        self.size.min(reach(safe) / WIDTH).min((safe.h - ABOVE) / HEIGHT)
    }

    pub(crate) fn pads(&self, safe: Rect) -> Vec<(Pad, Rect)> {
        let mut pads = self.right_handed(safe);
        for (pad, rect) in pads.iter_mut().filter(|_| self.left_handed) {
            rect.x = safe.x + safe.right() - rect.right();
            *pad = match *pad {
                Pad::Left => Pad::Right,
                Pad::Right => Pad::Left,
                pad => pad,
            };
        }
        pads
    }

    fn right_handed(&self, safe: Rect) -> Vec<(Pad, Rect)> {
        let mut strip = { safe }.cut_bottom(self.height(safe));
        let (left, mut right) = (strip.cut_left(reach(safe)), strip.cut_right(reach(safe)));
        let (wide, low) = ((WIDTH * self.scale(safe) - GAP) / 2.0, (0.41 * left.h).max(THUMB));
        let action = self.action.map(|_| Pad::Action);
        let handbrake = match *self.cockpit {
            Cockpit::Pedals { ref handbrake, .. } => handbrake.as_ref().map(|_| Pad::Handbrake),
            Cockpit::Flight { lever } => {
                let (mut pads, height) = (round(left, Pad::Stick), right.cut_right(wide));
                if self.is_watching {
                    return vec![pads[0], (Pad::Action, height)];
                }
                if lever {
                    pads.push((Pad::Lever, height));
                } else {
                    pads.extend([Pad::Climb, Pad::Sink].into_iter().zip(height.grid(1, 2)));
                }
                let mut inner = right.cut_right(wide);
                let upper = inner.cut_top(low);
                pads.push((Pad::Boost, inner));
                pads.extend(action.map(|pad| (pad, upper)));
                return pads;
            }
        };

        // The thumb rolls up from the throttle, and each pad above keeps the power on.
        let go = if self.auto_accelerate { Pad::Coast } else { Pad::Throttle };
        let (mut upper_row, mut above) = (right.cut_top(low), vec![Pad::Boost]);
        let mut pads = vec![(go, right.cut_right(wide))];
        let mut lower_left = left;
        let mut upper_left = lower_left.cut_top(low);
        match self.steering {
            Steering::Buttons => {
                pads.extend([Pad::Left, Pad::Right].map(|pad| (pad, lower_left.cut_left(wide))));
                upper_left.h = THUMB;
                pads.extend([Pad::Camera, Pad::Horn].map(|pad| (pad, upper_left.cut_left(THUMB))));
            }
            Steering::Wheel => pads.extend(round(left, Pad::Wheel)),
            // The left thumb has nothing to steer, so it takes the brakes.
            Steering::Tilt => {
                pads.push((Pad::Brake, lower_left.cut_left(1.2 * wide)));
                pads.extend(handbrake.map(|pad| (pad, upper_left.cut_left(1.2 * wide))));
                pads.extend(aimed(Rect { x: lower_left.x, ..left }));
            }
        }
        if self.steering != Steering::Tilt {
            pads.push((Pad::Brake, right.cut_right(wide)));
            above.extend(handbrake);
        }
        above.extend(action);
        let each = wide.min((upper_row.w + GAP) / above.len() as f32 - GAP);
        pads.extend(above.into_iter().map(|pad| (pad, upper_row.cut_right(each))));
        pads
    }
}

/// How far in from its side a thumb's controls may go.
fn reach(safe: Rect) -> f32 {
    (safe.w - BETWEEN_THUMBS) / 2.0 - GAP
}

/// A wheel or a stick, with the small pads beside it.
fn round(mut room: Rect, pad: Pad) -> Vec<(Pad, Rect)> {
    let side = room.h.min(room.w - THUMB - GAP);
    let round = room.cut_left(side).cut_bottom(side);
    [(pad, round)].into_iter().chain(aimed(room)).collect()
}

/// The small pads, one over the other at the bottom left of `room`.
fn aimed(room: Rect) -> [(Pad, Rect); 2] {
    let mut column = Rect { w: THUMB, ..room };
    [Pad::Horn, Pad::Camera].map(|pad| (pad, column.cut_bottom(THUMB)))
}
