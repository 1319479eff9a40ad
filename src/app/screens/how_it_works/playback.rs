//! Shows a crash slowly as it runs, and lingers whenever there is a new caption to read.

use glam::{Vec2, Vec3, vec2};

use super::captions::Stage;
use super::crash::{Crash, FRAME_S, Frame, Tally};
use crate::app::scene::Camera;
use crate::app::shot::{self, Shot};
use shunt_game::replication::Method;
use shunt_game::{ReplicaReport, View};

/// The speed of playback, and what it falls to while a caption is new.
const SPEEDS: [f64; 2] = [0.25, 0.02];
const READING_S: f64 = 3.5;
/// From the cars to the camera: above them, and side on to Red.
const EYE: Vec3 = Vec3::new(0.1, 0.55, 1.0);
/// Lifts the cars clear of the caption, in half-screens.
const SHIFT: Vec2 = vec2(0.0, -0.04);
/// Any nearer, the see-through car would only make the solid one flicker.
const APART_M: f32 = 0.25;

pub(super) struct Playback {
    crash: Crash,
    /// The moment on show is between these.
    frames: [Frame; 2],
    time: f64,
    pub stage: Stage,
    /// How long its caption has been up.
    stage_s: f64,
    is_cut: bool,
}

impl Playback {
    pub(super) fn start(method: Method, seed: u64) -> Option<Self> {
        let (mut crash, first) = Crash::start(method, seed)?;
        let (time, frames) = (first.time, [first, crash.step()?]);
        Some(Self { crash, frames, time, stage: Stage::Approach, stage_s: 0.0, is_cut: true })
    }

    pub(super) fn tally(&self) -> &Tally {
        &self.frames[0].tally
    }

    /// Moves on by `dt_s` of the viewer's time. Returns both screens, and how far their time moved.
    pub(super) fn advance(&mut self, dt_s: f64) -> ([View; 2], f64) {
        self.stage_s += dt_s;
        let step_s = match self.stage {
            Stage::Over => 0.0,
            Stage::Settled => dt_s * SPEEDS[0],
            _ => dt_s * SPEEDS[usize::from(self.stage_s < READING_S)],
        };
        self.time += step_s;
        let mut passed = Vec::new();
        while self.time >= self.frames[1].time && self.stage != Stage::Over {
            let held = || Frame { time: self.frames[1].time + FRAME_S, ..self.frames[1].clone() };
            let next = self.crash.step().unwrap_or_else(held);
            self.frames[0] = std::mem::replace(&mut self.frames[1], next);
            passed.push(self.frames[0].views.clone());
            // The cars may touch again, but the story does not go back.
            if Stage::of(&self.frames[0]) > self.stage {
                (self.stage, self.stage_s) = (Stage::of(&self.frames[0]), 0.0);
            }
        }
        let [before, after] = &self.frames;
        let share = ((self.time - before.time) / FRAME_S).clamp(0.0, 1.0) as f32;
        let views = [0, 1].map(|screen| {
            let mut view = shot::between(&before.views[screen], &after.views[screen], share);
            passed.iter().for_each(|views| shot::add_events(&mut view, &views[screen]));
            view
        });
        (views, step_s)
    }

    /// Both screens through one camera, so that whatever differs is the network's doing.
    pub(super) fn shots(&mut self, views: [View; 2], step_s: f64) -> [Shot; 2] {
        let masters = views.each_ref().map(|view| view.vehicles[0].motion);
        let [red, blue] = masters.map(|motion| motion.position);
        let distance_m = 12.0 + 0.55 * red.distance(blue);
        let camera = Camera::watching(&views[0].map, red.midpoint(blue), EYE * distance_m);
        let (camera, is_cut) =
            (Camera { shift: SHIFT, ..camera }, std::mem::take(&mut self.is_cut));
        let [on_red, on_blue] = views;
        [(0, on_red), (1, on_blue)].map(|(screen, view)| {
            let shown = view.vehicles[1].motion.position;
            let truth =
                Some(masters[1 - screen]).filter(|it| it.position.distance(shown) > APART_M);
            let replicas = vec![ReplicaReport { truth, ..self.frames[0].replicas[screen].clone() }];
            Shot { replicas, is_cut, ..Shot::new(view, camera, step_s as f32) }
        })
    }
}
