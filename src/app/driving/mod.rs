//! Turns thumbs, tilt, keys and a gamepad into [`Controls`]. It needs no window.

mod bindings;
mod draw;
mod help;
mod layout;

use glam::{Vec2, vec2};

pub(crate) use self::bindings::{BINDINGS, Hands};
pub(crate) use self::help::KEYS_HELP;
pub(crate) use self::layout::{Action, BETWEEN_THUMBS, Pad, Scheme, Steering};
use super::model_file::Cockpit;
use super::ui::{Finger, Fingers, Rect};
use shunt_sim::Controls;

/// A thumb that lands this far outside a pad still takes it, in UI units.
const LANDING_SLACK: f32 = 2.5;
/// One that has landed may slide this far.
const SLIDE_SLACK: f32 = 9.0;
/// The share of an analogue pad's travel that does nothing.
const DEAD_ZONE: f32 = 0.1;
const FULL_LOCK_TILT_RAD: f32 = 0.45;

/// What the player is doing in this frame.
#[derive(Clone, Copy)]
pub(crate) struct DriverInput<'a> {
    pub fingers: &'a Fingers,
    /// The pads whose keys or gamepad buttons are down.
    pub keys: &'a [Pad],
    /// A gamepad's, while it is what the player used last.
    pub sticks: Option<[Vec2; 2]>,
    pub tilt_rad: Option<f32>,
}

#[derive(Default)]
pub(crate) struct Driving {
    /// The pads in use, each with how far it is pushed: x to the right and y up, from -1 to 1.
    held: Vec<(Pad, Vec2)>,
    held_before: Vec<(Pad, Vec2)>,
    /// The pads are hidden from the first key or button until the next touch.
    pub hands: Hands,
    /// The ball camera is on.
    pub follows_ball: bool,
}

impl Driving {
    pub(crate) fn read(&mut self, scheme: Scheme, safe: Rect, driver: DriverInput) -> Controls {
        let pads = scheme.pads(safe);
        self.release();
        self.held.extend(driver.fingers.iter().filter_map(|finger| pad_under(finger, &pads)));
        self.hands = match self.hands {
            _ if !self.held.is_empty() => Hands::Touch,
            _ if driver.sticks.is_some() => Hands::Gamepad,
            _ if !driver.keys.is_empty() => Hands::Keyboard,
            Hands::Keyboard => Hands::Keyboard,
            _ => Hands::Touch,
        };
        // One thumb cannot hold two pedals, so the pads above them keep the power on.
        let is_above = self.holds(Pad::Handbrake) || self.holds(Pad::Action);
        self.held.extend(driver.keys.iter().map(|&pad| (pad, Vec2::ZERO)));
        let sticks = [Pad::Stick, Pad::Lever].into_iter().zip(driver.sticks.unwrap_or_default());
        self.held.extend(sticks.filter(|&(_, push)| push != Vec2::ZERO));

        self.follows_ball ^= scheme.has_ball && self.pressed(Pad::Camera);

        let is_tilting = scheme.steering == Steering::Tilt && self.hands != Hands::Gamepad;
        let tilt = driver.tilt_rad.filter(|_| is_tilting && !scheme.is_watching);
        let stick = self.push(Pad::Stick);
        let turns = [stick.x, self.push(Pad::Wheel).x, tilt.unwrap_or(0.0) / FULL_LOCK_TILT_RAD];
        let analogue: f32 = turns.map(|turn| shaped(turn, scheme.sensitivity)).iter().sum();
        let buttons = self.axis(Pad::Left, Pad::Right);
        let steer = (buttons + analogue).clamp(-1.0, 1.0);
        let is_analogue = tilt.is_some() || self.holds(Pad::Wheel) || self.holds(Pad::Stick);
        let steer_button = (!is_analogue).then_some(buttons as i8);
        let braking = self.holds(Pad::Brake);
        let boost = self.holds(Pad::Boost) && !braking;

        if let Cockpit::Flight { .. } = scheme.cockpit {
            let forward =
                (shaped(stick.y, 1.0) + self.axis(Pad::Brake, Pad::Throttle)).clamp(-1.0, 1.0);
            let forward = if boost { 1.0 } else { forward };
            let lift = self.axis(Pad::Sink, Pad::Climb) + shaped(self.push(Pad::Lever).y, 1.0);
            let (throttle, brake) = (forward.max(0.0), (-forward).max(0.0));
            return Controls {
                throttle,
                brake,
                steer,
                steer_button,
                lift: lift.clamp(-1.0, 1.0),
                handbrake: false,
                boost,
                action: self.holds(Pad::Action),
                ..Controls::RELEASED
            };
        }
        let automatic = scheme.auto_accelerate && !self.holds(Pad::Coast);
        let accelerating =
            (self.holds(Pad::Throttle) || is_above || boost || automatic) && !braking;
        Controls {
            throttle: f32::from(accelerating),
            brake: f32::from(braking),
            steer,
            steer_button,
            lift: 0.0,
            handbrake: self.holds(Pad::Handbrake),
            boost,
            action: self.holds(Pad::Action),
            ..Controls::RELEASED
        }
    }

    /// Call it in each frame in which the controls are not read.
    pub(crate) fn release(&mut self) {
        self.held_before = std::mem::take(&mut self.held);
    }

    /// Whether it went down in this frame.
    pub(crate) fn pressed(&self, pad: Pad) -> bool {
        self.holds(pad) && self.held_before.iter().all(|&(held, _)| held != pad)
    }

    pub(crate) fn holds(&self, pad: Pad) -> bool {
        self.held.iter().any(|&(held, _)| held == pad)
    }

    fn push(&self, pad: Pad) -> Vec2 {
        self.held.iter().find(|&&(held, _)| held == pad).map_or(Vec2::ZERO, |&(_, push)| push)
    }

    fn axis(&self, negative: Pad, positive: Pad) -> f32 {
        f32::from(self.holds(positive)) - f32::from(self.holds(negative))
    }
}

/// A thumb keeps an analogue pad wherever it goes, and rolls from one button to the next.
fn pad_under(finger: &Finger, pads: &[(Pad, Rect)]) -> Option<(Pad, Vec2)> {
    let is_aimed_at = |(pad, rect): &&(Pad, Rect)| pad.needs_aim() && rect.contains(finger.start);
    if let Some(&(pad, _)) = pads.iter().find(is_aimed_at) {
        return Some((pad, Vec2::ZERO));
    }
    let nearest = |point: Vec2, slack: f32| {
        let within =
            pads.iter().filter(|(pad, at)| !pad.needs_aim() && at.distance(point) <= slack);
        within.min_by(|a, b| a.1.distance(point).total_cmp(&b.1.distance(point)))
    };
    let &(landed, rect) = nearest(finger.start, LANDING_SLACK)?;
    if landed.is_analogue() {
        let push = (finger.at - rect.centre()) / (layout::TRAVEL * rect.h) * vec2(1.0, -1.0);
        return Some((landed, push.clamp(-Vec2::ONE, Vec2::ONE)));
    }
    nearest(finger.at, SLIDE_SLACK).map(|&(pad, _)| (pad, Vec2::ZERO))
}

/// Ignores a tremor, and gives finer control near the centre. A sensitivity over 1 reaches full lock
/// sooner. One under 1 is finer still, and reaches it at the end of the travel.
fn shaped(push: f32, sensitivity: f32) -> f32 {
    let beyond = (push.abs() - DEAD_ZONE) / (1.0 - DEAD_ZONE) * sensitivity.max(1.0);
    beyond.clamp(0.0, 1.0).powf(1.3 / sensitivity.min(1.0)).copysign(push)
}

#[cfg(test)]
mod tests;
