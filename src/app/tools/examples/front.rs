//! The first launch, "How it works", the replay, pausing and leaving.

use glam::Vec3;

use super::example::{Example, driving, example, hud, menu, opened, page};
use super::matches::{in_match, race};
use crate::app::context::Context;
use crate::app::lesson::{Lesson, Step};
use crate::app::parked;
use crate::app::route::Route;
use crate::app::screens::how_it_works::HowItWorks;
use crate::app::screens::replay::Replay;
use shunt_game::{ImpactView, MatchMode, Phase};
use shunt_measure::{Measured, Recorder};
use shunt_net::emulator::Conditions;
use shunt_sim::{Kind, MotionExt};

pub(super) fn all() -> Vec<Example> {
    let mut examples = vec![
        page("welcome-name", Route::Welcome),
        opened("pause-solo", Route::Pause, solo()),
        example("replay", Replay::starting_at(0.9), after_a_crash()),
        page("left-roam", farewell(None)),
        page("left-won", farewell(Some((5, Phase::Over { for_s: 9.0 })))),
        page("left-early", farewell(Some((16, Phase::Running { elapsed_s: 9.0, left_s: 9.0 })))),
    ];
    examples.push(opened("welcome-offer", Route::Welcome, menu(|it| it.name = "Ada".into())));
    for step in [Step::Drive, Step::Drift, Step::Boost, Step::Ram, Step::Done] {
        examples.push(hud(&format!("lesson-{step:?}").to_lowercase(), learning(step, true)));
        examples.push(hud(&format!("lesson-lan-{step:?}").to_lowercase(), learning(step, false)));
    }
    examples.extend(Kind::ALL.map(|kind| hud(&format!("first-{kind}"), first_countdown(kind))));
    let moments = [
        ("start", 0, 0.0),
        ("interpolate", 0, 7.0),
        ("hybrid", 1, 7.0),
        ("shunt", 2, 7.0),
        ("end", 2, 30.0),
        ("compare", 3, 0.0),
    ];
    for (name, tab, seconds) in moments {
        examples.push(example(&format!("how-{name}"), HowItWorks::at(tab, seconds), menu(|_| {})));
    }
    examples
}

pub(super) fn learning(step: Step, is_first_drive: bool) -> Context {
    Context { lesson: Some(Lesson::at(step, is_first_drive)), ..race(Phase::Open) }
}

pub(super) fn first_countdown(kind: Kind) -> Context {
    let match_state = race(Phase::Countdown { left_s: 2.5 }).match_state;
    Context { match_state, ..driving(kind, |_| {}) }
}

pub(super) fn solo() -> Context {
    Context { solo_link: Some(Conditions::default()), ..driving(Kind::Car, |_| {}) }
}

pub(super) fn farewell(round: Option<(u8, Phase)>) -> Route {
    let round = round.map(|(players, phase)| in_match(MatchMode::Race, phase, players));
    let recording = Recorder::new(Default::default()).recording().clone();
    let measured = Box::new(Measured { recording, file: None });
    Route::Farewell { round: round.and_then(|it| it.match_state.view).map(Box::new), measured }
}

/// The round has just ended. In it, the player with the longest name ran into the back of another.
pub(super) fn after_a_crash() -> Context {
    let mut context = race(Phase::Over { for_s: 0.0 });
    let mut view = parked::view(&[Kind::Car; 5]);
    let (struck, player) = (view.vehicles[1].motion, view.vehicles[1].player);
    for frame in -60..=96 {
        view.time = f64::from(frame) / 60.0;
        let (by, other) = (&mut view.vehicles[4].motion, Some(shunt_net::PlayerId(4)));
        by.velocity = if frame < 0 { struck.forward() * 30.0 } else { Vec3::ZERO };
        by.position = struck.position - struck.forward() * 4.0 + by.velocity * view.time as f32;
        let hit = ImpactView { player, other, point: struck.position, strength: 15.0 };
        view.impacts = (frame == 0).then_some(hit).into_iter().collect();
        context.match_state.crashes.handle_frame(&view, 1, true);
    }
    context
}
