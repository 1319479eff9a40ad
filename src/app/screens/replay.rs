//! The round's biggest crash in slow motion, before the results.

use std::f32::consts::FRAC_PI_4;

use glam::{Quat, Vec3};

use crate::app::colour::Colour;
use crate::app::context::Context;
use crate::app::crash_clip::Crash;
use crate::app::parts::replay::{captions, name};
use crate::app::route::{Route, Screen, Transition};
use crate::app::scene::Camera;
use crate::app::shot::Shot;
use crate::app::ui::theme::ACCENT;
use crate::app::ui::{THUMB, Tone, Typed, Ui};
use shunt_game::{Phase, View};

/// The speed of playback at the hit, and well before and after it. A whole clip takes 5 s.
const SPEEDS: [f64; 2] = [0.2, 0.8];
/// The speed starts to rise this far from the hit, and has risen at the second.
const SLOWEST_WITHIN_S: [f64; 2] = [0.15, 0.5];
/// The camera stays with the victim if the other is further off than this.
const WIDEST_M: f32 = 14.0;

#[derive(Default)]
pub(crate) struct Replay {
    /// The moment on show, and the way from the crash to the camera. `None` before the first frame.
    playing: Option<(f64, Vec3)>,
    /// How long after the clip's start to begin.
    from_s: f64,
}

impl Replay {
    pub(crate) fn starting_at(from_s: f64) -> Self {
        Self { playing: None, from_s }
    }
}

impl Screen for Replay {
    fn frame(&mut self, ui: &mut Ui, context: &mut Context) -> Transition {
        let state = &context.match_state;
        let (Some(Phase::Over { .. }), Some(crash)) = (state.phase(), &state.crashes.biggest)
        else {
            return Transition::Back;
        };
        let ([start, end], is_cut) = (crash.footage.span(), self.playing.is_none());
        let (since, back) = self.playing.unwrap_or_else(|| (start + self.from_s, side(crash)));
        let time = (since + f64::from(context.dt_s) * speed(since - crash.footage.time)).min(end);
        self.playing = Some((time, back));
        let view = crash.view_at(time, since);
        let (camera, step_s) = (camera(crash, &view, back), (time - since) as f32);
        context.shots.push(Shot { is_cut, ..Shot::new(view, camera, step_s) });

        // Thumbs are still on the pedals, so nothing at the bottom can be pressed.
        let is_skipped = ui.button(ui.safe().cut_top(THUMB).cut_right(20.0), "Skip", Tone::Glass)
            || ui.was_typed(Typed::Enter)
            || ui.was_typed(Typed::Back);
        let [by, victim] =
            crash.vehicles.each_ref().map(|it| name(&it.profile.name, it.profile.colour));
        let speed = (format!("at {:.0} km/h", crash.km_per_h()), ACCENT);
        let words = [by, ("hit".into(), Colour::WHITE), victim, speed];
        captions(ui, "Crash of the round", &words, (time - start) / (end - start).max(0.001));
        if is_skipped || time >= end {
            Transition::Replace(Route::Results)
        } else {
            Transition::Stay
        }
    }
}

fn speed(after_hit_s: f64) -> f64 {
    let ([slow, fast], [near_s, far_s]) = (SPEEDS, SLOWEST_WITHIN_S);
    slow + (fast - slow) * (((after_hit_s - 0.1).abs() - near_s) / (far_s - near_s)).clamp(0.0, 1.0)
}

/// Side on to the hit, or as near to that as gives a clear sight of all of it.
fn side(crash: &Crash) -> Vec3 {
    let [by, victim] = &crash.vehicles;
    let travel = (by.motion.velocity - victim.motion.velocity).with_y(0.0).normalize_or(Vec3::X);
    let views =
        [-0.8, -0.4, 0.0, 0.4, 0.8, 1.4].map(|s| crash.view_at(crash.footage.time + s, f64::MAX));
    let clear_m = |back: Vec3| {
        let cameras = views.iter().map(|view| camera(crash, view, back));
        cameras.map(|it| it.eye.distance(it.target)).sum::<f32>().round() as u32
    };
    // The last of equals is taken.
    let turns = [4.0, 0.3, -3.0, 3.0, -1.0, 1.0, -1.7, 1.7];
    let ways = turns.map(|eighths| Quat::from_rotation_y(eighths * FRAC_PI_4) * travel);
    ways.into_iter().max_by_key(|&back| clear_m(back)).unwrap_or(travel)
}

fn camera(crash: &Crash, view: &View, back: Vec3) -> Camera {
    let [by, victim] = crash.vehicles.each_ref().map(|then| {
        view.vehicles.iter().find(|now| now.player == then.player).unwrap_or(then).motion.position
    });
    let by = victim.move_towards(by, WIDEST_M);
    let size_m = crash.vehicles.iter().map(|it| it.kind.spec().radius).sum::<f32>();
    let distance_m = 2.0 + 1.6 * size_m + 0.55 * by.distance(victim);
    Camera::watching(&view.map, by.midpoint(victim), (back + Vec3::Y * 0.38) * distance_m)
}
