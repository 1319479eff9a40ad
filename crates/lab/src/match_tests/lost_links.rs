use super::*;
use shunt_game::{Notice, Share};

fn notices(party: &Party, player: usize) -> Vec<String> {
    party.view(player).unwrap().notices.iter().map(|(_, notice)| notice.to_string()).collect()
}

fn is_told(party: &Party, player: usize, notice: Notice) -> bool {
    notices(party, player).contains(&notice.to_string())
}

fn serials(party: &Party) -> Vec<u32> {
    party.playing().map(|player| party.view(player).unwrap().round.0).collect()
}

fn all_tap_start(party: &mut Party, players: &[usize]) {
    players.iter().for_each(|&player| party.command(player, MatchCommand::Start));
}

/// 16 s in. The higher a player's number, the sooner the arena closes on it.
fn knockout(players: usize) -> Party {
    let mut party = gathered_on(preset("typical"), players, MatchMode::Knockout);
    start(&mut party, Rules { length_s: 60, ..rules(MatchMode::Knockout) });
    party.run(4.0);
    (0..players).for_each(|it| place(&mut party, it, [9.0 * it as f32, 0.0], Vec3::Z, 0.0));
    party.run(15.0);
    party
}

#[test]
fn a_player_who_is_cut_off_wins_nothing_and_starts_nothing() {
    for alone in [0, 2] {
        let mut party = knockout(3);
        party.partition(&[alone]);
        party.run(12.0);
        let view = party.view(alone).unwrap();
        assert!(view.share.is_waiting() && view.phase.is_under_way() && !view.can_start);
        all_tap_start(&mut party, &[alone]);
        party.partition(&[]);
        party.run(3.0);
        assert!(serials(&party) == [1; 3] && is_told(&party, alone, Notice::RuledOut));
        assert_eq!(results(&mut party)[2], format!("P{alone} out at 0:15"));
    }
}

#[test]
fn a_result_that_was_shown_stands_when_its_loser_comes_back() {
    let mut party = knockout(3);
    party.partition(&[0]);
    assert!(party.run_until(60.0, |party| party.view(1).unwrap().is_agreed));
    let shown = party.result(1).unwrap().1.unwrap().lines;
    assert!(shown[0] == "P1 survived" && party.view(0).unwrap().winner_line().is_none());
    party.partition(&[]);
    assert_eq!(results(&mut party), shown);
}

#[test]
fn nobody_is_out_when_everybody_is_cut_off() {
    for (players, seconds) in [(2, 20.0), (4, 20.0), (3, 70.0)] {
        let mut party = knockout(players);
        party.block(|_, _| true);
        party.run(seconds);
        assert!(party.playing().all(|player| !party.view(player).unwrap().is_agreed));
        party.partition(&[]);
        let results = results(&mut party);
        assert!(results[0] == "P0 survived" && results[1].starts_with("P1 out at"), "{results:?}");
        assert!(party.playing().all(|player| !is_told(&party, player, Notice::RuledOut)));
    }
}

#[test]
fn the_larger_side_s_round_stands_however_many_the_smaller_side_plays() {
    let mut party = gathered_on(preset("typical"), 5, MatchMode::Derby);
    start(&mut party, Rules { length_s: 10, ..rules(MatchMode::Derby) });
    results(&mut party);
    party.partition(&[3, 4]);
    party.run(35.0);
    for _ in 0..2 {
        all_tap_start(&mut party, &[3]);
        party.run(17.0);
        assert!(party.view(4).unwrap().is_agreed, "those who are left play on");
    }
    start(&mut party, Rules { length_s: 40, ..rules(MatchMode::Knockout) });
    party.run(20.0);
    assert_eq!(serials(&party), [2, 2, 2, 3, 3]);
    party.partition(&[]);
    let results = results(&mut party);
    assert!(results[3..].iter().all(|line| line.ends_with("watched")), "{results:?}");
    let told = Vec::from_iter((0..5).map(|it| is_told(&party, it, Notice::RoundsDiscarded)));
    assert_eq!((serials(&party), told), (vec![2; 5], vec![false, false, false, true, true]));
}

#[test]
fn the_last_player_plays_on_and_sleepers_wake_into_its_round() {
    let mut party = gathered(3, MatchMode::Derby);
    party.command(0, MatchCommand::Rules(Rules { length_s: 10, ..rules(MatchMode::Derby) }));
    party.run(1.0);
    party.partition(&[2]);
    (0..2).for_each(|player| party.bed.nodes[player].suspend(party.bed.time, 60.0));
    party.run(35.0);
    all_tap_start(&mut party, &[2]);
    assert_eq!(results(&mut party), ["P2 0 points"]);
    party.partition(&[]);
    party.run(20.0);
    assert!(party.common_results().is_some() && is_told(&party, 0, Notice::RoundMissed));
    assert!(party.playing().all(|player| party.view(player).unwrap().share == Share::Majority));
}

#[test]
fn players_are_told_who_joins_leaves_drops_out_and_leads() {
    let mut party = gathered(3, MatchMode::Roam);
    let late = party.join_through(0);
    party.run(4.0);
    party.partition(&[0]);
    party.run(6.0);
    party.partition(&[]);
    party.run(4.0);
    party.leave(2);
    party.run(1.0);
    let back = ["P0 is back", "P0 leads the match", "P2 left"];
    assert_eq!(
        notices(&party, late),
        [&["P0 dropped out", "P1 leads the match"], &back[..]].concat()
    );
    assert!(
        notices(&party, 1).ends_with(
            &[&["P3 joined", "P0 dropped out", "You lead the match"], &back[..]]
                .concat()
                .into_iter()
                .map(String::from)
                .collect::<Vec<_>>()
        )
    );
}
