use super::*;
use shunt_game::Team;

fn kicked_off(link: Conditions, players: usize, length_s: u16) -> Party {
    let mut party = gathered_on(link, players, MatchMode::Football);
    start(&mut party, Rules { length_s, ..rules(MatchMode::Football) });
    party.run(4.0);
    party
}

/// The player takes the ball, and sends it into the net that `team` attacks.
fn shoot(party: &mut Party, player: usize, team: Team) {
    let map = MapId::Stadium.load();
    let pitch = map.pitch.as_ref().unwrap();
    let goal = pitch.goal(team.rival() as usize);
    let (way, home) = ((goal - pitch.centre).with_y(0.0).normalize(), map.props[pitch.ball].motion);
    let position = goal.with_y(home.position.y) + Vec3::Z * 5.0;
    let vehicles = &mut peer_mut(party, player).vehicles;
    vehicles.teleport_prop(pitch.ball, Motion { position, velocity: way * 12.0, ..home });
}

fn score(party: &Party, viewer: usize) -> [u8; 2] {
    party.view(viewer).unwrap().football.unwrap().goals
}

fn all_show(party: &Party, goals: [u8; 2]) -> bool {
    party.playing().all(|viewer| score(party, viewer) == goals)
}

fn is_ball_on_the_spot(party: &Party) -> bool {
    let centre = MapId::Stadium.load().pitch.as_ref().unwrap().centre;
    let ball = |viewer| party.view(viewer).unwrap().football.unwrap().ball;
    party.playing().all(|viewer| (ball(viewer) - centre).with_y(0.0).length() < 0.1)
}

#[test]
fn a_goal_that_two_players_claim_counts_once_and_outlives_its_scorer() {
    let mut party = kicked_off(Conditions { duplicate: 0.5, ..preset("rough") }, 4, 40);
    let paints =
        |viewer| party.view(viewer).unwrap().members.iter().map(|it| it.profile.colour).sum::<u8>();
    assert_eq!([0, 3].map(paints), [2, 2], "two wear red, and two blue");
    party.partition(&[1]);
    (0..2).for_each(|player| shoot(&mut party, player, Team::Red));
    party.run(1.0);
    assert_eq!([0, 1].map(|viewer| score(&party, viewer)), [[1, 0]; 2]);
    party.partition(&[]);
    party.run(5.0);
    assert!(all_show(&party, [1, 0]) && is_ball_on_the_spot(&party));

    // Only one other player hears of the leader's goal before it dies.
    party.bed.blocked.extend([(0, 2), (0, 3)]);
    shoot(&mut party, 0, Team::Red);
    assert!(party.run_until(3.0, |party| score(party, 1) == [2, 0]));
    party.kill(0);
    let late = party.join_through(1);
    party.run(9.0);
    assert!(party.peer(late).is_some() && all_show(&party, [2, 0]) && is_ball_on_the_spot(&party));
    shoot(&mut party, late, Team::Blue);
    let results = results(&mut party);
    assert!(results[0].ends_with("won 2-1") && results[4].ends_with("lost 1-2"), "{results:?}");
}

#[test]
fn a_player_who_is_cut_off_scores_nothing_and_undoes_no_goal() {
    let mut party = kicked_off(preset("typical"), 3, 60);
    party.partition(&[0]);
    for (player, team) in [(0, Team::Red), (1, Team::Blue), (0, Team::Red)] {
        shoot(&mut party, player, team);
        party.run(7.0);
    }
    assert_eq!([0, 1].map(|viewer| score(&party, viewer)), [[1, 0], [0, 1]], "it had not noticed");
    party.partition(&[]);
    party.run(4.0);
    assert!(all_show(&party, [0, 1]));
    assert!(party.view(0).unwrap().notices.iter().any(|(_, notice)| notice.is_loss()));
}

#[test]
fn a_draw_goes_on_until_the_next_goal() {
    let mut party = kicked_off(preset("typical"), 2, 10);
    party.run(15.0);
    assert!(phase(&party, 0).is_under_way());
    shoot(&mut party, 1, Team::Blue);
    party.run(4.0);
    assert_eq!(party.view(0).unwrap().winner_line().unwrap(), "Blue wins 1-0");
    start(&mut party, rules(MatchMode::Race));
    party.run(5.0);
    assert_eq!([0, 1].map(|it| shown(&party, 0, it).unwrap().profile.colour), [0, 1]);
}

#[test]
fn a_bot_scores_against_a_parked_rival_and_seldom_against_itself() {
    let mut party = kicked_off(preset("typical"), 2, 75);
    party.hand_to_bot(0);
    results(&mut party);
    let own = party.view(0).unwrap().football.unwrap().own;
    let [scored, conceded] = [own, own.rival()].map(|team| score(&party, 1)[team as usize]);
    assert!(scored >= 3 && conceded <= 1, "{scored}-{conceded}");
}

#[test]
fn four_bots_play_a_game_with_goals_in_it_and_agree_on_it() {
    let mut party = kicked_off(preset("rough"), 4, 90);
    (0..4).for_each(|player| party.hand_to_bot(player));
    party.run(60.0);
    let results = results(&mut party);
    assert!(score(&party, 0).iter().sum::<u8>() >= 2, "{results:?}");
}
