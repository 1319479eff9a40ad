//! The screens of football, a knockout and a cup.

use glam::Vec3;

use super::example::{Example, example, hud, menu, opened};
use super::matches::{in_match, round_of};
use crate::app::context::Context;
use crate::app::route::Route;
use crate::app::screens::results::Results;
use crate::live::Role;
use shunt_game::{
    CupRow, CupStage, CupTable, GoalNotice, LinkState, MatchMode, MatchView, Notice, Phase, Rules,
    Scoreboard, Share, Standing, Team,
};
use shunt_net::PlayerId;

const RUNNING: Phase = Phase::Running { elapsed_s: 80.0, left_s: 100.0 };
const OVER: Phase = Phase::Over { for_s: 3.0 };

pub(super) fn all() -> Vec<Example> {
    let results = |name, context| example(name, Results::settled(), context);
    let ending = Phase::Running { elapsed_s: 117.0, left_s: 3.0 };
    let opening = Phase::Running { elapsed_s: 2.0, left_s: 98.0 };
    let countdown = Phase::Countdown { left_s: 4.5 };
    let outside = |view: &mut MatchView| view.time_to_return_s = Some(2.5);
    let mut watching = playing(MatchMode::Knockout, RUNNING, 6, |_| {});
    watching.match_state.spectator.watched = Some(PlayerId(4));
    let mut examples = vec![
        hud("mode-last-seconds", playing(MatchMode::Derby, ending, 6, |_| {})),
        hud("mode-outside", playing(MatchMode::Derby, RUNNING, 6, outside)),
        hud("mode-shields", playing(MatchMode::Knockout, opening, 6, |_| {})),
        hud("mode-watching", watching),
        hud("link-lost", playing(MatchMode::Knockout, RUNNING, 6, cut_off(21.0))),
        hud("link-given-up", playing(MatchMode::Derby, RUNNING, 6, cut_off(0.0))),
        hud("link-back", playing(MatchMode::Race, RUNNING, 6, reunited)),
        results("link-lost-results", playing(MatchMode::Derby, OVER, 6, cut_off(21.0))),
        hud("mode-goal", playing(MatchMode::Football, RUNNING, 6, scored)),
        hud("mode-cup-countdown", playing(MatchMode::Race, countdown, 6, in_cup(2))),
        results("mode-results-football", playing(MatchMode::Football, OVER, 8, scored)),
        results("mode-results-knockout", playing(MatchMode::Knockout, OVER, 6, |_| {})),
        results("mode-cup-table", playing(MatchMode::Race, OVER, 5, in_cup(3))),
        results("mode-cup-table-full", playing(MatchMode::Derby, OVER, 16, in_cup(4))),
        results(
            "mode-cup-podium",
            playing(MatchMode::Knockout, OVER, 16, in_cup(CupStage::ROUNDS)),
        ),
    ];
    for mode in MatchMode::ALL {
        let (setup, options) = (Route::MatchSetup(Role::Solo), Route::MatchOptions { round: 1 });
        examples.push(opened(&format!("mode-solo-{mode}"), setup, menu(|it| it.mode = mode)));
        let lobby = playing(mode, Phase::Open, 5, |_| {});
        examples.push(opened(&format!("mode-options-{mode}"), options, lobby));
    }
    examples
}

fn playing(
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

fn scored(view: &mut MatchView) {
    let goal = GoalNotice { team: Team::Red, scorer: Some("Дмитрий".into()), time_s: 79.0 };
    let (own, ball) = (Team::Red, Vec3::ZERO);
    view.football = Some(Scoreboard { goals: [12, 10], own, ball, latest: Some(goal) });
}

fn in_cup(round: u8) -> impl FnOnce(&mut MatchView) {
    move |view| {
        let row = |&Standing { id, player, ref profile, is_own, place, .. }: &Standing| {
            let gained = 11u8.saturating_sub(place as u8).max(1);
            CupRow { id, player, profile: profile.clone(), is_own, points: gained * round, gained }
        };
        view.cup = Some(CupTable { round, rows: view.standings.iter().map(row).collect() });
        view.next_rules = Rules::new(MatchMode::Cup, view.map);
        let programme = CupTable::first_programme(view.next_rules);
        view.upcoming = programme[usize::from(round % CupStage::ROUNDS)];
    }
}
