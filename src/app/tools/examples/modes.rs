//! The screens of football, a knockout and a cup.

use glam::Vec3;

use super::example::{Example, example, hud, menu, opened, staged};
use super::matches::{in_match, round_of};
use crate::app::context::Context;
use crate::app::parked;
use crate::app::route::Route;
use crate::app::scene::{Camera, ChaseCamera};
use crate::app::screens::garage::Garage;
use crate::app::screens::results::Results;
use crate::live::Role;
use shunt_game::{
    Ballot, Body, CupRow, CupStage, CupTable, Damage, Entrant, GoalNotice, Horn, LinkState, Look,
    MatchMode, MatchView, Notice, Phase, Profile, Rules, Scoreboard, Share, Sight, Standing, Team,
    VehicleClass, View,
};
use shunt_net::PlayerId;
use shunt_sim::{Kind, Layout, MapId, MotionExt};

const RUNNING: Phase = Phase::Running { elapsed_s: 80.0, left_s: 100.0 };
const OVER: Phase = Phase::Over { for_s: 3.0 };

pub(super) fn all() -> Vec<Example> {
    let results = |name, context| example(name, Results::settled(), context);
    let ending = Phase::Running { elapsed_s: 117.0, left_s: 3.0 };
    let opening = Phase::Running { elapsed_s: 2.0, left_s: 98.0 };
    let countdown = Phase::Countdown { left_s: 4.5 };
    let outside = |view: &mut MatchView| view.time_to_return_s = Some(2.5);
    let mut examples = vec![
        hud("mode-last-seconds", playing(MatchMode::Derby, ending, 6, |_| {})),
        hud("mode-outside", playing(MatchMode::Derby, RUNNING, 6, outside)),
        hud("mode-shields", playing(MatchMode::Knockout, opening, 6, |_| {})),
        hud("mode-out", out()),
        hud("link-lost", playing(MatchMode::Knockout, RUNNING, 6, cut_off(21.0))),
        hud("link-given-up", playing(MatchMode::Derby, RUNNING, 6, cut_off(0.0))),
        hud("link-back", playing(MatchMode::Race, RUNNING, 6, reunited)),
        results("link-lost-results", playing(MatchMode::Derby, OVER, 6, cut_off(21.0))),
        hud("mode-goal", playing(MatchMode::Football, RUNNING, 6, scored)),
        hud("mode-goal-replay", goal_replay()),
        hud("mode-cup-countdown", playing(MatchMode::Race, countdown, 6, in_cup(2))),
        results("mode-results-football", playing(MatchMode::Football, OVER, 8, scored)),
        results("mode-results-knockout", playing(MatchMode::Knockout, OVER, 6, |_| {})),
        results("mode-cup-table", playing(MatchMode::Race, OVER, 5, in_cup(3))),
        results("mode-cup-table-full", playing(MatchMode::Derby, OVER, 16, in_cup(4))),
    ];
    let hooting = staged(Kind::Car, |view, _| {
        view.vehicles[5].motion.position =
            view.vehicles[0].motion.position - view.vehicles[0].motion.forward() * 20.0;
        view.horns = [0, 1, 5].map(PlayerId).into();
    });
    let behind_a_buoy = staged(Kind::Boat, |view, camera| {
        let gate = view.map.course(Kind::Boat).gates[1];
        let spot = gate.centre + Vec3::Y.cross(gate.forward) * gate.radius + gate.forward * 5.0;
        view.vehicles[0].motion = view.map.resting(Kind::Boat, spot.x, spot.z, gate.forward);
        *camera = ChaseCamera::default().follow(view, 0.0);
    });
    examples.extend([hud("mode-cup-horns", hooting), hud("mode-cup-buoy", behind_a_buoy)]);
    for &map in MapId::PLACES {
        let mut context =
            playing(MatchMode::Knockout, Phase::Over { for_s: 9.0 }, 16, in_cup(CupStage::ROUNDS));
        (context.view, context.match_state.earned) =
            (Some(parked::view_on(map, &[Kind::Car])), vec!["Fanfare horn".into()]);
        examples.push(example(&format!("mode-cup-podium-{map}"), Results::settled(), context));
    }
    for (body, vehicle) in
        [Body::Bull, Body::Rocket, Body::Shark, Body::Royal, Body::Bull].into_iter().zip(Kind::ALL)
    {
        let tally = [("cup".into(), 1), ("race".into(), 2), ("rounds_played".into(), 18)].into();
        let context = Context { dt_s: 9.0, ..menu(|it| (it.vehicle, it.tally) = (vehicle, tally)) };
        let garage = Garage::showing(Look { body, horn: Horn::Truck });
        examples.push(example(&format!("mode-cup-garage-{vehicle}"), garage, context));
    }
    for mode in MatchMode::ALL {
        let (setup, options) = (Route::MatchSetup(Role::Solo), Route::MatchOptions { round: 1 });
        examples.push(opened(&format!("mode-solo-{mode}"), setup, menu(|it| it.mode = mode)));
        let lobby = playing(mode, Phase::Open, 5, |_| {});
        examples.push(opened(&format!("mode-options-{mode}"), options, lobby));
    }
    examples
}

pub(super) fn playing(
    mode: MatchMode,
    phase: Phase,
    players: u8,
    change: impl FnOnce(&mut MatchView),
) -> Context {
    let mut context = in_match(mode, phase, players);
    change(round_of(&mut context));
    context
}

fn cut_off(wait_s: f64) -> impl FnOnce(&mut MatchView) {
    move |view| {
        (view.share, view.can_start) = (Share::CutOff { wait_s }, wait_s == 0.0);
        view.is_agreed = false;
        view.members.iter_mut().for_each(|it| it.is_leader = it.link_state == LinkState::Own);
    }
}

fn reunited(view: &mut MatchView) {
    view.notices = vec![(2.0, Notice::RoundsDiscarded), (1.0, Notice::Returned("Ada".into()))];
}

fn out() -> Context {
    let (mut context, map) =
        (playing(MatchMode::Knockout, RUNNING, 6, |_| {}), MapId::Stadium.load_caged());
    let (arena, view) =
        (map.arena(Kind::Car).clone(), context.view.as_mut().expect("it is driving"));
    for (slot, vehicle) in (0..).zip(&mut view.vehicles) {
        vehicle.motion = map.start(vehicle.kind, Layout::Derby, slot);
        vehicle.damage = Damage::new([0; 4], Damage::WRECK_LEVEL - slot);
    }
    view.map = map;
    let sight = Sight { position: arena.centre + Vec3::X * 5.0, loaded: 0.7 };
    context.camera = Camera::overhead(view, sight.position);
    (round_of(&mut context).sight, round_of(&mut context).arena) = (Some(sight), Some(arena));
    context
}

/// The ball has flown into the red goal, 4 s ago.
fn goal_replay() -> Context {
    let phase = Phase::Running { elapsed_s: 83.0, left_s: 100.0 };
    let mut context = playing(MatchMode::Football, phase, 6, scored);
    let mut view = parked::view_on(MapId::Stadium, &[Kind::Car; 2]);
    let (pitch, velocity) = (view.map.pitch.expect("it has a pitch"), Vec3::new(-20.0, 0.0, 6.0));
    for frame in -80..=15 {
        view.time = f64::from(frame) / 30.0;
        let ball = &mut view.props[pitch.ball].motion;
        ball.position = pitch.goal(0) + Vec3::Y * 2.0 + velocity * view.time as f32;
        ball.velocity = velocity;
        context.match_state.crashes.handle_frame(&view, 1, true);
    }
    Context { view: Some(View { time: 4.0, ..view }), ..context }
}

fn scored(view: &mut MatchView) {
    let goal = |index: u8| {
        let (team, time_s) = (Team::ALL[usize::from(index % 2 == 1 && index > 1)], 79.0);
        let scorer = ["Дмитрий", "Wwwwwwwwwwwwwwww", "Ada"].get(usize::from(index % 5));
        let played_s = f64::from(index) * 7.0;
        GoalNotice { team, scorer: scorer.map(|&name| name.into()), time_s, played_s }
    };
    let (own, ball, scored) = (Team::Red, Vec3::ZERO, (0..22).map(goal).collect());
    let (goals, full_time_s) = ([12, 10], 345.0);
    view.football = Some(Scoreboard { goals, own, ball, scored, full_time_s, crossing: None });
}

/// The second and the third are level.
pub(super) fn in_cup(round: u8) -> impl FnOnce(&mut MatchView) {
    move |view| {
        let row = |&Standing { id, player, ref profile, is_own, place, .. }: &Standing| {
            let (place, gained) = (place as u8, 11u8.saturating_sub(place as u8).max(1));
            let points = (gained + u8::from(place == 3)) * round;
            let (hardest_hit_kmh, wrecks, goals) = (108 - place.abs_diff(3), 12 / place, place % 5);
            let total = Entrant { id, place, points, hardest_hit_kmh, wrecks, goals };
            let look = Look { body: Body::ALL[4 - usize::from(place - 1) % 5], ..profile.look };
            let tie_break = (place == 2).then_some("did better in this round");
            let profile = Profile { look, kind: Kind::Car, ..profile.clone() };
            CupRow { player, profile, is_own, total, gained, tie_break }
        };
        let choice =
            |mode, map, kind| Rules { vehicles: VehicleClass::Only(kind), ..Rules::new(mode, map) };
        let ballot = (round < CupStage::ROUNDS).then(|| Ballot {
            choices: [
                choice(MatchMode::Knockout, MapId::Stadium, Kind::Car),
                choice(MatchMode::Race, MapId::Harbour, Kind::Helicopter),
            ],
            voters: [vec![PlayerId(1)], (2..view.members.len() as u8).map(PlayerId).collect()],
            wait_s: (round == 4).then_some(9.5),
        });
        view.cup = Some(CupTable { round, rows: view.standings.iter().map(row).collect(), ballot });
        view.next_rules = Rules::new(MatchMode::Cup, view.map);
    }
}
