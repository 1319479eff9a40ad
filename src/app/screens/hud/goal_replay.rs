//! Each goal again, while everyone is held for the kick-off.
//!
//! It is part of the HUD and no screen of its own, so a thumb that stays on a pedal still counts.

use glam::Vec3;

use crate::app::colour::Colour;
use crate::app::context::Context;
use crate::app::crash_clip::Footage;
use crate::app::parts::replay::{captions, name};
use crate::app::scene::Camera;
use crate::app::shot::Shot;
use crate::app::ui::Ui;
use crate::app::ui::theme::ACCENT;
use shunt_game::{CELEBRATION_S, Phase, REPLAY_S, View};

/// It starts this long before the goal, and plays at half speed from the second.
const LEAD_S: [f64; 2] = [2.6, 0.4];
/// How much it needs after the goal.
const TAIL_S: f64 = (REPLAY_S - LEAD_S[0] - LEAD_S[1]) / 2.0;
/// If the shot was longer ago, it shows that from this long before, and then cuts to the goal.
const RUN_UP_S: f64 = 1.2;
/// A ball that gains this much speed in a frame has been struck.
const STRIKE_M_PER_S: f32 = 3.0;
const DISTANCE_M: f32 = 17.0;

#[derive(Default)]
pub(super) struct GoalReplay {
    footage: Option<Footage>,
    /// The moment last shown.
    shown: Option<f64>,
}

impl GoalReplay {
    /// `None` unless it has taken the screen. It keeps to the round's clock, so all see it together.
    pub(super) fn frame(&mut self, ui: &mut Ui, context: &mut Context) -> Option<()> {
        let (state, now) = (&context.match_state, context.view.as_ref()?.time);
        let round = state.view.as_ref()?;
        let Phase::Running { elapsed_s, .. } = round.phase else { return None };
        let stoppage = round.football.as_ref()?.stoppage(elapsed_s);
        let (goal, age_s) =
            stoppage.filter(|it| (TAIL_S..CELEBRATION_S + REPLAY_S).contains(&it.1))?;
        // One that is older is of an earlier goal.
        if self.footage.as_ref().is_none_or(|it| now - it.time > age_s + 1.0) {
            *self =
                Self { footage: state.crashes.footage(now - age_s, f64::INFINITY), shown: None };
        }
        let played_s = Some(age_s - CELEBRATION_S).filter(|&it| it >= 0.0)?;
        // A player who has only just come has missed the build-up.
        let footage = self.footage.as_ref().filter(|it| it.span()[0] < it.time - LEAD_S[1])?;
        let (pitch, goal_s) = (context.view.as_ref()?.map.pitch?, footage.time);
        let shot_s =
            footage.last_strike(pitch.ball, STRIKE_M_PER_S).map_or(goal_s - 1.0, |it| it.time);
        let time = match played_s - (LEAD_S[0] - LEAD_S[1]) {
            ..0.0 => (shot_s - RUN_UP_S).min(goal_s - LEAD_S[0]) + played_s,
            slowed_s => goal_s - LEAD_S[1] + slowed_s / 2.0,
        };
        let since = self.shown.replace(time).filter(|since| time - since < 0.25);
        let view = footage.view_at(time, since.unwrap_or(time));

        let ball = |view: &View| Some(view.props.get(pitch.ball)?.motion);
        let shot = ball(&footage.view_at((shot_s + 0.05).min(goal_s), f64::MAX))?;
        let net = pitch.goal(goal.team.rival() as usize);
        // From behind the shot, and never from behind the goal.
        let ways = [shot.position, pitch.centre];
        let back: Vec3 = ways.iter().map(|&it| (it - net).with_y(0.0).normalize_or_zero()).sum();
        let offset = (back.normalize_or(Vec3::Z) + Vec3::Y * 0.3) * DISTANCE_M;
        let camera = Camera::watching(&view.map, ball(&view)?.position, offset);

        let scorer = goal.scorer.as_ref().map(|scorer| name(scorer, goal.team as u8));
        let speed = (format!("at {:.0} km/h", shot.velocity.length() * 3.6), ACCENT);
        let words = match scorer {
            Some(scorer) => vec![scorer, ("scores".into(), Colour::WHITE), speed],
            None => vec![("Own goal".into(), Colour::WHITE), speed],
        };
        captions(ui, "Replay", &words, played_s / REPLAY_S);
        let step_s = (time - since.unwrap_or(time)).max(0.0) as f32;
        context.shots.push(Shot { is_cut: since.is_none(), ..Shot::new(view, camera, step_s) });
        Some(())
    }
}
