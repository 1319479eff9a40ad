//! Keeps the last few seconds, and the round's biggest crash between two vehicles, as this screen
//! showed them.

use std::collections::VecDeque;
use std::rc::Rc;

use super::shot;
use shunt_game::{ImpactView, VehicleView, View};

/// A clip runs from this long before the hit to this long after it.
pub(crate) const CLIP_S: [f64; 2] = [1.0, 1.6];
/// Enough for the shot before a slow goal.
const RECENT_S: f64 = 7.0;
/// Frames that come sooner share a place, so the buffer holds at most 491.
const LEAST_GAP_S: f64 = 1.0 / 70.0;
/// A hit that changes the vehicles' relative velocity by less is not worth a replay.
const LEAST_M_PER_S: f32 = 5.0;
/// Speeds are read this long before the hit, when neither vehicle has felt it.
const LEAD_S: f64 = 0.1;

#[derive(Clone)]
pub(crate) struct Footage {
    /// Of the moment that it is about, on the views' clock.
    pub time: f64,
    /// Oldest first, and never empty.
    frames: Vec<Rc<View>>,
}

#[derive(Clone)]
pub(crate) struct Crash {
    pub footage: Footage,
    /// The one that drove at the other faster, and then the other, just before they met.
    pub vehicles: [VehicleView; 2],
    /// How much it changed their relative velocity.
    pub m_per_s: f32,
}

#[derive(Default)]
pub(crate) struct CrashRecorder {
    round: u32,
    recent: VecDeque<Rc<View>>,
    /// A frame that came too soon, whose impacts go with the next.
    skipped: Option<View>,
    pub biggest: Option<Crash>,
}

impl CrashRecorder {
    /// Only a crash while the round `is_running` counts, but its clip may run on past the end.
    pub(crate) fn handle_frame(&mut self, view: &View, round: u32, is_running: bool) {
        if round != self.round {
            *self = Self { round, ..Self::default() };
        }
        let is_filming = |crash: &Crash| view.time <= crash.footage.time + CLIP_S[1];
        if !is_running && !self.biggest.as_ref().is_some_and(is_filming) {
            return self.recent.clear();
        }
        let mut frame = view.clone();
        if let Some(skipped) = self.skipped.take() {
            shot::add_events(&mut frame, &skipped);
        }
        if self.recent.back().is_some_and(|last| frame.time - last.time < LEAST_GAP_S) {
            self.skipped = Some(frame);
            return;
        }
        let frame = Rc::new(frame);
        self.recent.retain(|old| old.time >= frame.time - RECENT_S);
        self.recent.push_back(frame.clone());
        if let Some(crash) = self.biggest.as_mut().filter(|crash| is_filming(crash)) {
            crash.footage.frames.push(frame.clone());
        }
        for impact in frame.impacts.iter().filter(|_| is_running) {
            self.consider(impact, frame.time);
        }
    }

    /// From `lead_s` before `time` until now.
    pub(crate) fn footage(&self, time: f64, lead_s: f64) -> Option<Footage> {
        let frames = self.recent.iter().filter(|frame| frame.time >= time - lead_s);
        Some(Footage { time, frames: frames.cloned().collect() }).filter(|it| !it.frames.is_empty())
    }

    fn consider(&mut self, impact: &ImpactView, time: f64) -> Option<()> {
        let lead = self.recent.iter().rfind(|frame| frame.time <= time - LEAD_S)?;
        let find = |player| lead.vehicles.iter().find(|vehicle| vehicle.player == player);
        let (a, b) = (find(impact.player)?, find(impact.other?)?);
        let m_per_s = impact.strength * (1.0 + a.kind.spec().mass / b.kind.spec().mass);
        if m_per_s > self.biggest.as_ref().map_or(LEAST_M_PER_S, |crash| crash.m_per_s) {
            let a_to_b = b.motion.position - a.motion.position;
            let is_a_faster = (a.motion.velocity + b.motion.velocity).dot(a_to_b) >= 0.0;
            let vehicles = if is_a_faster { [a, b] } else { [b, a] }.map(Clone::clone);
            let footage = self.footage(time, CLIP_S[0])?;
            self.biggest = Some(Crash { footage, vehicles, m_per_s });
        }
        Some(())
    }
}

impl Crash {
    /// How fast the two came together.
    pub(crate) fn km_per_h(&self) -> f32 {
        let [by, victim] = &self.vehicles;
        by.motion.velocity.distance(victim.motion.velocity) * 3.6
    }

    /// The victim stands for the player.
    pub(crate) fn view_at(&self, time: f64, since: f64) -> View {
        let mut view = self.footage.view_at(time, since);
        view.vehicles.sort_by_key(|vehicle| vehicle.player != self.vehicles[1].player);
        view
    }
}

impl Footage {
    /// The times of the first and last frames.
    pub(crate) fn span(&self) -> [f64; 2] {
        [0, self.frames.len() - 1].map(|index| self.frames[index].time)
    }

    /// The last frame before its moment in which a prop gained over `m_per_s` along the ground.
    pub(crate) fn last_strike(&self, prop: usize, m_per_s: f32) -> Option<&View> {
        let speed = |view: &View| {
            view.props.get(prop).map_or(0.0, |it| it.motion.velocity.with_y(0.0).length())
        };
        let is_strike = |pair: &&[Rc<View>]| {
            pair[1].time < self.time && speed(&pair[1]) > speed(&pair[0]) + m_per_s
        };
        self.frames.windows(2).rfind(is_strike).map(|pair| &*pair[1])
    }

    /// The screen at `time`, with all that happened after `since`.
    pub(crate) fn view_at(&self, time: f64, since: f64) -> View {
        let next = self.frames.partition_point(|frame| frame.time <= time);
        let before = &self.frames[next.saturating_sub(1)];
        let after = self.frames.get(next).unwrap_or(before);
        let share = (time - before.time) / (after.time - before.time).max(LEAST_GAP_S);
        let mut view = shot::between(before, after, share.clamp(0.0, 1.0) as f32);
        for frame in self.frames[..next].iter().filter(|frame| frame.time > since) {
            shot::add_events(&mut view, frame);
        }
        view
    }
}

#[cfg(test)]
mod tests {
    use glam::Vec3;

    use super::*;
    use crate::app::parked;
    use shunt_net::PlayerId;
    use shunt_sim::Kind;

    /// Player 1 drives at player 0 at 20 m/s. Each hit, at a whole second, is listed for player 0.
    fn recorded(frames_per_s: u32, hits: &[(u32, f32)], running_s: f64) -> CrashRecorder {
        let (mut recorder, mut view) = (CrashRecorder::default(), parked::view(&[Kind::Car; 2]));
        for frame in 0..12 * frames_per_s {
            view.time = f64::from(frame) / f64::from(frames_per_s);
            view.vehicles[0].motion.position = Vec3::X * 1000.0;
            view.vehicles[1].motion.position = Vec3::X * 20.0 * view.time as f32;
            view.vehicles[1].motion.velocity = Vec3::X * 20.0;
            let (player, other, point) = (PlayerId(0), Some(PlayerId(1)), Vec3::ZERO);
            let now = hits.iter().filter(|(second, _)| second * frames_per_s + 1 == frame);
            view.impacts =
                now.map(|&(_, strength)| ImpactView { player, other, point, strength }).collect();
            recorder.handle_frame(&view, 1, view.time < running_s);
            assert!(recorder.recent.len() <= 491);
        }
        recorder
    }

    #[test]
    fn the_biggest_hit_of_the_round_is_kept_whole_and_bounded_at_any_frame_rate() {
        for frames_per_s in [20, 60, 240] {
            let hits = [(2, 6.0), (5, 11.0), (6, 9.0), (7, 30.0)];
            let crash = recorded(frames_per_s, &hits, 6.2).biggest.unwrap();
            let footage = &crash.footage;
            let [from, to] = footage.span().map(|time| time - footage.time);
            assert!((footage.time - 5.0).abs() < 0.06 && from < -0.9 && to > 1.5, "{from} {to}");
            assert!(footage.frames.len() <= 184);
            assert_eq!(crash.vehicles.each_ref().map(|it| it.player.0), [1, 0]);
            assert_eq!((crash.km_per_h().round(), crash.m_per_s), (72.0, 22.0));
        }
    }

    #[test]
    fn a_nudge_is_no_crash_and_a_new_round_forgets_the_last() {
        assert!(recorded(60, &[(2, 1.5)], 12.0).biggest.is_none());
        let mut recorder = recorded(60, &[(2, 9.0)], 12.0);
        assert!(recorder.biggest.is_some());
        recorder.handle_frame(&parked::view(&[Kind::Car]), 2, false);
        assert!(recorder.biggest.is_none());
    }

    #[test]
    fn the_shot_before_a_slow_goal_is_found_and_not_a_bounce_or_a_later_kick() {
        let (mut recorder, mut view) = (CrashRecorder::default(), parked::view(&[Kind::Car]));
        let (shot, bounce) = (Vec3::X * 9.0, Vec3::new(8.0, 14.0, 0.0));
        for (time, velocity) in (0u8..).zip([Vec3::ZERO, shot, shot, bounce, bounce, shot * 3.0]) {
            (view.time, view.props[0].motion.velocity) = (time.into(), velocity);
            recorder.handle_frame(&view, 1, true);
        }
        let footage = recorder.footage(4.5, f64::INFINITY).unwrap();
        assert_eq!(footage.last_strike(0, 3.0).map(|it| it.time), Some(1.0));
    }

    #[test]
    fn slow_playback_moves_smoothly_and_shows_the_hit_once() {
        let crash = recorded(30, &[(2, 9.0)], 12.0).biggest.unwrap().footage;
        let mut impacts = 0;
        for step in 1..500 {
            let time = crash.span()[0] + f64::from(step) * 0.004;
            let view = crash.view_at(time, crash.span()[0] + f64::from(step - 1) * 0.004);
            assert!((view.vehicles[1].motion.position.x - 20.0 * time as f32).abs() < 0.001);
            impacts += view.impacts.len();
        }
        assert_eq!(impacts, 1);
    }
}
