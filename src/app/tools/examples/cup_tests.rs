use super::example::menu;
use super::matches::round_of;
use super::modes::{in_cup, playing};
use super::tests::{shows, tap};
use crate::app::context::{Context, Request};
use crate::app::route::Screen;
use crate::app::route::{Route, SettingsTab};
use crate::app::screens::{self, results::Results};
use crate::app::tally::Tally;
use crate::app::ui::{Display, Typed, Ui};
use shunt_game::{Body, CupStage, Horn, MatchCommand, MatchMode, Phase};

/// Of a derby of five, after which the player is fifth in the cup.
fn won_round(round: u8) -> Context {
    playing(MatchMode::Derby, Phase::Over { for_s: 3.0 }, 5, |view| {
        in_cup(round)(view);
        (view.standings[0].is_own, view.standings[4].is_own) = (true, false);
    })
}

#[test]
fn the_round_and_the_table_are_told_apart_and_each_tie_says_how_it_was_broken() {
    let mut context = won_round(3);
    let standings = &mut round_of(&mut context).standings;
    standings[1].outcome = standings[0].outcome;
    for (for_s, note) in
        [(2.0, "* Won the tie: got there first"), (4.0, "† Won the tie: did better in this round")]
    {
        round_of(&mut context).phase = Phase::Over { for_s };
        for text in ["Round won!", "Round 3: Derby", "The cup after 3 of 5", note] {
            assert!(shows(&mut Results::settled(), &mut context, text), "{text}");
        }
    }
}

#[test]
fn the_leader_can_vote_but_not_go_on_while_others_have_yet_to() {
    let vote = || Request::Match(MatchCommand::Vote(1));
    for (round, expected) in
        [(4, vec![vote()]), (3, vec![Request::Match(MatchCommand::Start), vote()])]
    {
        let (mut context, mut ui) = (won_round(round), Ui::new(Display::SAMPLES[0]));
        ui.typed = vec![Typed::Enter, Typed::Character('2')];
        Results::settled().frame(&mut ui, &mut context);
        assert_eq!(context.requests, expected);
    }
}

#[test]
fn only_a_final_result_has_a_podium_and_is_tallied_and_that_only_once() {
    let mut context = won_round(CupStage::ROUNDS);
    let counted = [("derby", 1), ("rounds_played", 1), ("cups_played", 1)]
        .map(|(key, count)| (key.into(), count));
    for (is_final, expected) in
        [(false, Tally::new()), (true, counted.clone().into()), (true, counted.into())]
    {
        round_of(&mut context).is_agreed = is_final;
        context.match_state.keep_tally("1f-5-0".into(), &mut context.settings);
        assert_eq!(context.settings.tally, expected);
        assert_eq!(context.match_state.earned, Vec::from_iter(is_final.then_some("Bull body")));
        assert_eq!(shows(&mut Results::settled(), &mut context, "5th in the cup"), is_final);
        assert_eq!(context.shots.pop().is_some_and(|shot| shot.podium.is_some()), is_final);
    }
    round_of(&mut context).standings.truncate(1);
    context.match_state.keep_tally("1f-6-0".into(), &mut context.settings);
    assert_eq!(context.settings.tally["derby"], 1, "it had no rival");
}

#[test]
fn the_garage_lets_the_player_wear_only_what_it_has_earned() {
    let mut context = menu(|it| it.tally = [("knockout".into(), 1)].into());
    for name in ["Next body", "Next body", "Next horn"] {
        tap(Route::Garage, &mut context, name);
    }
    assert_eq!(
        (context.settings.profile().look.body, context.settings.horn),
        (Body::Bull, Horn::Beep)
    );
    assert_eq!(context.shots.pop().unwrap().view.vehicles[0].profile.look.horn, Horn::Clown);
}

#[test]
fn only_a_name_that_cannot_be_drawn_is_said_to_be_so() {
    for (name, is_said) in [("김민준", false), ("Zoë 王", false), ("สมชาย", true), ("Ann🚗", true)]
    {
        let mut context = menu(|it| it.name = name.into());
        let mut page = screens::open(Route::Settings(SettingsTab::Driver), &context.settings);
        assert_eq!(
            shows(&mut *page, &mut context, "Shunt cannot draw the letters in boxes"),
            is_said
        );
    }
}
