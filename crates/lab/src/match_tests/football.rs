use super::*;
use shunt_game::{BotPilot, STOPPAGE_S, Team};
use shunt_net::Identity;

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
    party.run(7.0);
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
    party.run(7.5);
    assert_eq!(party.view(0).unwrap().winner_line().unwrap(), "Blue wins 1-0");
    start(&mut party, rules(MatchMode::Race));
    party.run(5.0);
    assert_eq!([0, 1].map(|it| shown(&party, 0, it).unwrap().profile.colour), [0, 1]);
}

#[test]
fn a_bot_scores_against_a_parked_rival_and_seldom_against_itself() {
    let mut party = kicked_off(preset("typical"), 2, 40);
    party.hand_to_bot(0);
    results(&mut party);
    let own = party.view(0).unwrap().football.unwrap().own;
    let [scored, conceded] = [own, own.rival()].map(|team| score(&party, 1)[team as usize]);
    assert!(scored >= 3 && conceded <= 1, "{scored}-{conceded}");
}

#[test]
fn four_bots_a_side_do_not_swarm_round_the_ball() {
    let mut party = kicked_off(preset("typical"), 8, 90);
    (0..8).for_each(|player| party.hand_to_bot(player));
    let crowds: Vec<_> =
        (0..600).flat_map(|_| (party.run(0.1), crowds_at_ball(&party)).1).collect();
    let mean = crowds.iter().sum::<usize>() as f32 / crowds.len() as f32;
    let swarming = crowds.iter().filter(|&&it| it >= 3).count() as f32 / crowds.len() as f32;
    println!("{mean:.2} of a team at the ball, and 3 or more for {:.1}% of play", swarming * 100.0);
    assert!((0.5..1.3).contains(&mean) && swarming < 0.08);
}

/// How many of each team are within 12 m of the ball, unless play has stopped.
fn crowds_at_ball(party: &Party) -> Vec<usize> {
    let (view, vehicles) = (party.view(0).unwrap(), party.peer(0).unwrap().view().vehicles);
    let (Phase::Running { elapsed_s, .. }, Some(board)) = (view.phase, view.football) else {
        return Vec::new();
    };
    let near = || vehicles.iter().filter(|it| it.motion.position.distance(board.ball) < 12.0);
    let crowd = |colour| near().filter(|it| it.profile.colour == colour).count();
    (0..2).filter(|_| board.stoppage(elapsed_s).is_none()).map(crowd).collect()
}

fn sides(party: &Party, viewer: usize) -> Vec<u8> {
    party.view(viewer).unwrap().members.iter().map(|it| it.profile.colour).collect()
}

#[test]
fn players_get_the_sides_that_they_pick_and_bots_even_them_up_as_people_go() {
    let mut party = gathered_on(preset("typical"), 3, MatchMode::Football);
    (0..3).for_each(|player| party.command(player, MatchCommand::Side(Some(Team::Blue))));
    party.run(2.0);
    start(&mut party, rules(MatchMode::Football));
    party.run(4.0);
    assert_eq!(sides(&party, 1).iter().sum::<u8>(), 2, "somebody must play in red");

    let device = party.peer(0).unwrap().session().own_seat().device;
    for bot in 1..=3 {
        let identity = Identity::new([bot * 8; 32], 0, device);
        party.bed.nodes[0].device.add_bot(identity, Profile::default(), BotPilot::new(bot.into()));
    }
    party.run(2.0);
    start(&mut party, rules(MatchMode::Football));
    party.run(4.0);
    assert_eq!(sides(&party, 1), [1, 1, 1, 0, 0, 0]);
    party.leave(2);
    party.run(2.0);
    assert_eq!(sides(&party, 1), [1, 1, 0, 0, 0]);
    party.partition(&[1]);
    assert!(party.run_until(15.0, |party| sides(party, 0) == [1, 1, 0, 0, 1]), "nobody crossed");
    party.partition(&[]);
    party.run(4.0);
    assert_eq!([0, 1].map(|viewer| sides(&party, viewer)), [[1, 1, 0, 0, 1]; 2]);
}

#[test]
fn the_clock_stops_for_a_goal_which_is_the_attacker_s_if_a_defender_only_deflects_it() {
    for (between_s, scorer) in [(0.0, Some("P0")), (3.0, None)] {
        let mut party = kicked_off(preset("typical"), 2, 60);
        let (map, own) = (MapId::Stadium.load(), party.view(0).unwrap().football.unwrap().own);
        let pitch = map.pitch.unwrap();
        let (goal, home) = (pitch.goal(own.rival() as usize), map.props[pitch.ball].motion);
        let way = (goal - pitch.centre).normalize();
        let strike = |party: &mut Party, player, from_goal_m: f32| {
            let position = (goal - way * from_goal_m).with_y(home.position.y);
            place(party, player, [position.x - way.x * 5.0, 0.0], way, 15.0);
            peer_mut(party, player).vehicles.teleport_prop(pitch.ball, Motion { position, ..home });
            party.run(0.6);
        };
        strike(&mut party, 0, 60.0);
        place(&mut party, 0, [pitch.centre.x, 25.0], way, 0.0);
        if between_s > 0.0 {
            strike(&mut party, 1, 85.0);
            party.run(between_s);
        }
        strike(&mut party, 1, 3.0);
        party.run(1.0);
        let board = party.view(0).unwrap().football.unwrap();
        assert_eq!((board.scored[0].team, board.scored[0].scorer.as_deref()), (own, scorer));
        assert_eq!(board.full_time_s, 60.0 + STOPPAGE_S);
    }
}

#[test]
fn a_jump_shows_on_the_other_screen_and_is_only_for_football() {
    for (mode, heights) in [(MatchMode::Football, 2.0..2.6), (MatchMode::Race, -0.1..0.1)] {
        let mut party = gathered_on(preset("typical"), 2, mode);
        place(&mut party, 0, [-70.0, 10.0], Vec3::X, 0.0);
        place(&mut party, 1, [-70.0, 16.0], Vec3::X, 0.0);
        party.run(2.0);
        let (mut top, mut errors) = (0.0, Vec::new());
        for frame in 0..120 {
            let jump = Controls { action: frame < 6, lift: 1.0, ..Controls::default() };
            party.bed.nodes[0].pilot = Box::new(jump);
            party.run(1.0 / 60.0);
            let [own, seen] = [0, 1].map(|it| shown(&party, it, 0).unwrap().motion.position.y);
            top = (seen - Kind::Car.spec().rest_height).max(top);
            errors.push((own - seen).abs());
        }
        errors.sort_by(f32::total_cmp);
        assert!(
            heights.contains(&top) && errors[60] < 0.05 && errors[119] < 0.5,
            "{top} {errors:?}"
        );
    }
}

#[test]
fn four_bots_play_a_game_with_goals_in_it_and_agree_on_it() {
    let mut party = kicked_off(preset("rough"), 4, 90);
    (0..4).for_each(|player| party.hand_to_bot(player));
    party.run(60.0);
    let results = results(&mut party);
    assert!(score(&party, 0).iter().sum::<u8>() >= 2, "{results:?}");
}
