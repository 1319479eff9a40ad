//! The first drive's lesson: four things to do, each noticed when it has been done.

use glam::Vec3Swizzles;

use shunt_game::View;
use shunt_sim::MotionExt;

/// In metres a second. A slide begins to charge the boost at this speed.
const UNDER_WAY: f32 = 8.0;
/// Between the nose and the way of travel.
const SLIDE_RAD: f32 = 0.2;
/// A hit counts if it changes the player's velocity by this many metres a second.
const HARD_HIT: f32 = 2.5;
/// A drift or a boost counts once it has lasted this long.
const KEPT_UP_S: f32 = 0.4;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Step {
    Drive,
    Drift,
    Boost,
    Ram,
    Done,
}

/// Each step, and how long it waits before it moves on anyway.
const STEPS: [(Step, f32); 5] = [
    (Step::Drive, f32::INFINITY),
    (Step::Drift, 15.0),
    (Step::Boost, 10.0),
    (Step::Ram, 25.0),
    (Step::Done, f32::INFINITY),
];

#[derive(Clone, Copy, Debug)]
pub(crate) struct Lesson {
    pub step: Step,
    /// It has a match of its own, and does not only fill a wait in another.
    pub is_first_drive: bool,
    /// The step before was done, and did not run out of time.
    pub did_well: bool,
    pub age_s: f32,
    /// For how long the player has done what the step asks.
    kept_up_s: f32,
    was_fast: bool,
}

impl Lesson {
    pub(crate) fn at(step: Step, is_first_drive: bool) -> Self {
        Self { step, is_first_drive, did_well: false, age_s: 0.0, kept_up_s: 0.0, was_fast: false }
    }

    /// Returns the step that has just begun.
    pub(crate) fn follow(&mut self, view: &View, dt_s: f32) -> Option<Step> {
        let own = view.vehicles.first()?;
        let (travel, nose) = (own.motion.velocity.xz(), own.motion.forward().xz());
        let is_fast = travel.dot(nose) > UNDER_WAY;
        let is_doing = match self.step {
            Step::Drive => is_fast,
            Step::Drift => is_fast && nose.angle_to(travel).abs() > SLIDE_RAD,
            Step::Boost => own.controls.boost,
            Step::Ram | Step::Done => false,
        };
        let mut hits =
            view.impacts.iter().filter(|it| it.player == own.player && it.other.is_some());
        // A hit takes the speed away, so it is the speed of the frame before that counts.
        let was_fast = std::mem::replace(&mut self.was_fast, is_fast);
        self.age_s += dt_s;
        self.kept_up_s += if is_doing { dt_s } else { 0.0 };
        let did_well = match self.step {
            Step::Ram => was_fast && hits.any(|hit| hit.strength > HARD_HIT),
            _ => self.kept_up_s > KEPT_UP_S,
        };
        (did_well || self.age_s > STEPS[self.step as usize].1).then(|| {
            *self =
                Self { did_well, ..Self::at(STEPS[self.step as usize + 1].0, self.is_first_drive) };
            self.step
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::app::parked;
    use shunt_game::ImpactView;
    use shunt_sim::{Controls, Decision, Kind, Layout, STEP_HZ, World};

    /// When each step began, and whether the one before was done, for a car in the island's arena.
    fn steps(drive: impl Fn(&Lesson) -> Controls) -> Vec<(f32, bool)> {
        let (mut view, mut lesson) = (parked::view(&[Kind::Car; 2]), Lesson::at(Step::Drive, true));
        let mut world = World::new(view.map.clone());
        let car = world.add(Kind::Car, view.map.start(Kind::Car, Layout::Derby, 0));
        let dt_s = 1.0 / STEP_HZ as f32;
        let step = |count: u32| {
            world.obey(car, Decision { controls: drive(&lesson), reset: false });
            world.step();
            (view.vehicles[0].motion, view.vehicles[0].controls) =
                (world.motion(car), world.controls(car));
            lesson.follow(&view, dt_s).map(|_| (count as f32 * dt_s, lesson.did_well))
        };
        (0..60 * STEP_HZ).filter_map(step).collect()
    }

    #[test]
    fn whoever_does_as_it_says_drives_drifts_and_boosts_in_ten_seconds() {
        let steps = steps(|lesson| Controls {
            throttle: 1.0,
            steer_button: Some(i8::from(lesson.step == Step::Drift && lesson.age_s > 1.0)),
            handbrake: lesson.step == Step::Drift && (1.2..1.5).contains(&lesson.age_s),
            boost: lesson.step == Step::Boost && lesson.age_s > 1.0,
            ..Controls::default()
        });
        assert!(steps[..3].iter().all(|&(at_s, did_well)| at_s < 10.0 && did_well), "{steps:?}");
    }

    #[test]
    fn it_waits_for_the_first_move_and_then_ends_within_a_minute_with_no_false_praise() {
        assert_eq!(steps(|_| Controls::default()), []);
        for steer in [0.0, 1.0] {
            let steps = steps(|_| Controls { throttle: 1.0, steer, ..Controls::default() });
            assert_eq!(Vec::from_iter(steps.iter().map(|it| it.1)), [true, false, false, false]);
        }
    }

    #[test]
    fn only_a_hard_hit_that_the_player_brings_to_a_vehicle_is_a_ram() {
        let mut view = parked::view(&[Kind::Car; 2]);
        let (player, rival) = (view.vehicles[0].player, Some(view.vehicles[1].player));
        let hits = [(true, None, 9.0), (true, rival, 1.0), (false, rival, 9.0), (true, rival, 4.0)];
        let ends = hits.map(|(was_fast, other, strength)| {
            view.impacts = vec![ImpactView { player, other, point: Default::default(), strength }];
            Lesson { was_fast, ..Lesson::at(Step::Ram, true) }.follow(&view, 0.1)
        });
        assert_eq!(ends, [None, None, None, Some(Step::Done)]);
    }
}
