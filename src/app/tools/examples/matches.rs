//! The screens of a match.

use super::example::{Example, driving, example, hud, menu, opened};
use crate::app::context::Context;
use crate::app::parts::wording::sentence;
use crate::app::route::Route;
use crate::app::screens::browse::MatchList;
use crate::app::screens::keypad::Keypad;
use crate::app::screens::remove_player::RemovePlayer;
use crate::app::screens::results::Results;
use crate::live::{Invitation, Trouble};
use shunt_game::replication::Method;
use shunt_game::{
    Greeting, Lap, LinkState, Listing, MatchMode, MatchView, Member, Outcome, Phase, Profile,
    Reply, Rules, Standing, Team,
};
use shunt_measure::{Extras, Length, Timetable};
use shunt_net::code::Mistake;
use shunt_net::{Identity, PlayerId, ShortId};
use shunt_sim::{Kind, MapId, Medium};

const NAMES: [&str; 5] = ["Ada", "Дмитрий", "Wwwwwwwwwwwwwwww", "王小明", "Driver 42"];
pub(super) const OWN: u8 = 4;

pub(super) fn all() -> Vec<Example> {
    use MatchMode::{Derby, Race};
    let (open, over) = (Phase::Open, Phase::Over { for_s: 2.0 });
    let running = Phase::Running { elapsed_s: 754.0, left_s: 28.0 };
    let troubled = |mut context: Context| {
        context.match_state.trouble = Some(Trouble::Unreachable);
        context
    };
    let browsing = |name, listings, problem| {
        example(name, MatchList { listings, problem, page: 0 }, menu(|_| {}))
    };
    let mut keypad = Keypad::new("255.255.255.255:65535");
    keypad.mistake = Some(("255.255.255.255:65535".into(), Mistake::OnlyIpv6));
    let removal = RemovePlayer { round: 1, chosen: Some((PlayerId(2), profile(2))) };
    let over_ipv6 = || {
        let mut context = race(open);
        let address = "[2001:db8:1234:5678:9abc:def0:1234:5678]:47801".into();
        context.match_state.invitation =
            Some(Invitation { code: None, address, ipv6_address: None });
        context
    };
    let mut waiting = over_ipv6();
    waiting.measurements.waiting = Some(Timetable::new(Length::QUICK, Extras::default()));
    vec![
        opened("lan-lobby-ipv6", Route::Lobby { round: 1 }, over_ipv6()),
        hud("lan-warm-up-ipv6", over_ipv6()),
        opened("measure-waiting-ipv6", Route::Benchmark, waiting),
        browsing("lan-browse-empty", Vec::new(), Some(sentence(Trouble::Denied))),
        browsing("lan-browse", listings(), None),
        example("lan-keypad", keypad, menu(|_| {})),
        hud("lan-joining", troubled(menu(|_| {}))),
        hud("lan-warm-up", troubled(race(open))),
        opened("lan-lobby-full", Route::Lobby { round: 1 }, race(open)),
        opened("lan-lobby", Route::Lobby { round: 1 }, led_by(2, in_match(Race, open, 5))),
        opened(
            "lan-lobby-sides",
            Route::Lobby { round: 1 },
            in_match(MatchMode::Football, open, 16),
        ),
        opened("lan-options", Route::MatchOptions { round: 1 }, in_match(Derby, open, 5)),
        example("lan-remove", removal, race(open)),
        hud("lan-countdown", race(Phase::Countdown { left_s: 2.5 })),
        hud("lan-race", strung_out()),
        hud("lan-derby", in_match(Derby, running, 16)),
        example("lan-results-race", Results::settled(), in_match(Race, over, 5)),
        example("lan-results-derby", Results::settled(), in_match(Derby, over, 16)),
    ]
}

/// The player leads it.
pub(super) fn in_match(mode: MatchMode, phase: Phase, players: u8) -> Context {
    let mut context = driving(Kind::Car, |_| {});
    context.settings.best_laps_ms.insert("island-car".into(), 41_880);
    context.settings.driven.insert("car".into());
    let (code, address) = (Some("888888888".into()), "192.168.188.188:47801".into());
    let ipv6_address = Some("[fe80::1234:5678:9abc:def0]:47801".into());
    context.match_state.invitation = Some(Invitation { code, address, ipv6_address });
    context.match_state.view = Some(match_view(mode, phase, players));
    context.match_state.can_share_app = true;
    context
}

pub(super) fn race(phase: Phase) -> Context {
    in_match(MatchMode::Race, phase, 16)
}

/// For 34 s, each racer has been 3.3 s behind the one before, on laps of 40 s.
pub(super) fn strung_out() -> Context {
    let mut context = race(Phase::Open);
    for second in 720..=754u16 {
        let view = round_of(&mut context);
        view.phase = Phase::Running { elapsed_s: second.into(), left_s: 28.0 };
        for standing in &mut view.standings {
            let laps = (f32::from(second) - 3.3 * standing.place as f32) / 40.0;
            standing.outcome = Outcome::Unfinished { laps };
        }
        let view = view.clone();
        context.match_state.gaps.follow(&view);
    }
    context
}

pub(super) fn round_of(context: &mut Context) -> &mut MatchView {
    context.match_state.view.as_mut().expect("it is in a match")
}

pub(super) fn led_by(leader: u8, mut context: Context) -> Context {
    round_of(&mut context).members.iter_mut().for_each(|it| it.is_leader = it.player.0 == leader);
    context
}

fn profile(number: u8) -> Profile {
    let kind = Kind::ALL[usize::from(number + 1) % Kind::ALL.len()];
    Profile::new(NAMES[usize::from(number) % NAMES.len()], number, kind)
}

fn match_view(mode: MatchMode, phase: Phase, players: u8) -> MatchView {
    let linked = |round_trip_s, loss| LinkState::Linked { round_trip_s, loss };
    let link_states = [
        linked(0.012, 0.0),
        linked(1.888, 0.0),
        LinkState::OneWay,
        linked(0.1, 0.18),
        LinkState::Silent,
    ];
    let member = |number: u8| Member {
        method: Method::ALL[usize::from(number) % Method::ALL.len()],
        player: PlayerId(number),
        profile: profile(number),
        side: Team::ALL.get(usize::from(number % 3)).copied(),
        is_bot: number == 15,
        is_leader: number == OWN,
        is_ready: number % 2 == 1,
        relay: match number {
            0 => Some(PlayerId(1)),
            5 => Some(PlayerId(2)),
            10 => Some(PlayerId(OWN)),
            _ => None,
        },
        link_state: if number == OWN {
            LinkState::Own
        } else {
            link_states[usize::from(number) % 5]
        },
    };
    let standing = |number: u8| Standing {
        id: ShortId([number; 4]),
        player: Some(PlayerId(number)),
        place: usize::from(number) + 1,
        profile: profile(number),
        is_own: number == OWN,
        outcome: match (mode, phase) {
            (MatchMode::Derby, _) => {
                Outcome::Scored { points: 1888 / (u32::from(number) + 1), hits: 88, wrecks: 18 }
            }
            (MatchMode::Knockout, _) => {
                let out_ms = (number > 0).then(|| 88_000 - 4000 * u32::from(number));
                Outcome::Lasted { out_ms, wrecks: 2 }
            }
            (MatchMode::Football, _) => {
                let team = Team::ALL[usize::from(number > OWN)];
                let score = if team == Team::Red { [12, 10] } else { [10, 12] };
                Outcome::Played { team, score, goals: number % 3 }
            }
            (_, Phase::Over { .. }) if number <= OWN => {
                Outcome::Finished { time_ms: 754_880 + 3210 * u32::from(number) }
            }
            _ => Outcome::Unfinished { laps: 18.8 },
        },
        best_lap_ms: (mode == MatchMode::Race).then_some(42_880),
    };
    let (rules, map) =
        (Rules { laps: 20, ..Rules::new(mode, MapId::Island).on(Medium::Land) }, MapId::Island);
    let next_gate = map.load().course(Kind::Car).gates[0];
    let lap = Lap { number: 20, next_gate, fault: None, time_s: Some(1.0), last_s: Some(42.88) };
    MatchView {
        phase,
        map,
        round: (1, rules),
        next_rules: rules,
        upcoming: rules,
        arena: None,
        time_to_return_s: None,
        sight: None,
        football: None,
        cup: None,
        is_locked: true,
        members: (0..players).map(member).collect(),
        standings: (0..players).map(standing).collect(),
        is_agreed: matches!(phase, Phase::Over { .. }),
        share: shunt_game::Share::Majority,
        can_start: true,
        notices: Vec::new(),
        lap: (mode == MatchMode::Race && phase.is_under_way()).then_some(lap),
        wrecks: Vec::new(),
        takedowns: Vec::new(),
        new_pickup: None,
    }
}

fn listings() -> Vec<Listing> {
    let member = Identity::new([8; 32], 0, 0).id;
    let live = |mode, players, is_locked| {
        let is_benchmark = players == 1;
        Reply::Live(Greeting { match_id: 0, member, mode, players, is_locked, is_benchmark })
    };
    let replies = [
        live(MatchMode::Race, 3, false),
        live(MatchMode::Derby, 1, false),
        live(MatchMode::Roam, 16, true),
        Reply::Newer,
        Reply::Older,
        Reply::Silent,
        Reply::Silent,
    ];
    let listing = |(number, reply)| Listing {
        name: profile(number).name,
        address: ([127, 0, 0, 1], 1).into(),
        reply,
    };
    (0..).zip(replies).map(listing).collect()
}
