//! The screens of a match in their fullest states, for the gallery.

use super::browse::MatchList;
use super::keypad::Keypad;
use super::lobby::Lobby;
use super::options::{Options, Removal};
use super::results::Results;
use super::{State, sentence};
use crate::app::gallery::{Exhibit, driving, exhibit, menu};
use crate::app::hud::Hud;
use crate::app::screen::Context;
use crate::game::{Contact, Lap, MatchView, Member, Outcome, Phase, Standing};
use crate::live::{Invitation, Trouble};
use crate::net::code::Mistake;
use crate::net::{Greeting, Identity, Listing, MatchMode, PlayerId, Profile, Reply, Rules};
use crate::sim::{Kind, MapId};

const NAMES: [&str; 5] = ["Ada", "Дмитрий", "Wwwwwwwwwwwwwwww", "王小明", "Driver 42"];

#[derive(Clone, Copy)]
pub(super) struct Stage {
    pub players: u8,
    pub mode: MatchMode,
    pub phase: Phase,
    pub is_leading: bool,
    pub trouble: Option<Trouble>,
}

impl Default for Stage {
    fn default() -> Self {
        Self {
            players: 16,
            mode: MatchMode::Race,
            phase: Phase::Open,
            is_leading: true,
            trouble: None,
        }
    }
}

pub(in crate::app) fn exhibits() -> Vec<Exhibit> {
    let (open, trouble) = (Stage::default(), Some(Trouble::Unreachable));
    let race = Stage { phase: Phase::Running { elapsed_s: 754.0, left_s: 28.0 }, ..open };
    let over = Stage { phase: Phase::Over { for_s: 2.0 }, ..open };
    let derby = |stage| Stage { mode: MatchMode::Derby, ..stage };
    let few = |stage| Stage { players: 5, ..stage };
    let mut keypad = Keypad::new("255.255.255.255:65535");
    keypad.mistake = Some(("255.255.255.255:65535".into(), Mistake::OtherNetwork));
    let joining = Context { lan: State { trouble, ..State::default() }, ..menu(|_| {}) };
    let removal = Removal { round: 1, chosen: Some((PlayerId(2), profile(2))) };
    let view = match_view(open);
    vec![
        exhibit(
            "lan-browse-empty",
            MatchList { problem: Some(sentence(Trouble::Denied)), ..MatchList::default() },
            menu(|_| {}),
        ),
        exhibit(
            "lan-browse",
            MatchList { listings: listings(), ..MatchList::default() },
            menu(|_| {}),
        ),
        exhibit("lan-keypad", keypad, menu(|_| {})),
        exhibit("lan-joining", Hud::new(), joining),
        exhibit("lan-warm-up", Hud::new(), staged(Stage { trouble, ..open })),
        exhibit("lan-lobby-full", Lobby::new(&view), staged(open)),
        exhibit("lan-lobby", Lobby::new(&view), staged(Stage { is_leading: false, ..few(open) })),
        exhibit("lan-options", Options::new(&view), staged(derby(few(open)))),
        exhibit("lan-remove", removal, staged(open)),
        exhibit(
            "lan-countdown",
            Hud::new(),
            staged(Stage { phase: Phase::Countdown { left_s: 2.5 }, ..open }),
        ),
        exhibit("lan-race", Hud::new(), staged(race)),
        exhibit("lan-derby", Hud::new(), staged(derby(race))),
        exhibit("lan-results-race", Results, staged(few(over))),
        exhibit("lan-results-derby", Results, staged(derby(over))),
    ]
}

pub(super) fn staged(stage: Stage) -> Context {
    let invitation =
        Invitation { code: Some("888888888".into()), address: "192.168.188.188:47801".into() };
    let lan = State {
        view: Some(match_view(stage)),
        invitation: Some(invitation),
        trouble: stage.trouble,
        ..State::default()
    };
    Context {
        lan,
        ..driving(Kind::Car, |settings| {
            _ = settings.best_laps_ms.insert("island-car".into(), 41_880)
        })
    }
}

fn profile(number: u8) -> Profile {
    let kind = Kind::ALL[usize::from(number + 1) % Kind::ALL.len()];
    Profile::new(NAMES[usize::from(number) % NAMES.len()], number, kind)
}

fn match_view(Stage { players, mode, phase, is_leading, .. }: Stage) -> MatchView {
    const OWN: u8 = 4;
    let linked = |round_trip_s, loss| Contact::Linked { round_trip_s, loss };
    let contacts = [
        linked(0.012, 0.0),
        linked(1.888, 0.0),
        Contact::OneWay,
        linked(0.1, 0.18),
        Contact::Silent,
    ];
    let member = |number: u8| Member {
        player: PlayerId(number),
        profile: profile(number),
        is_bot: number == 15,
        is_leader: number == if is_leading { OWN } else { 2 },
        is_ready: number % 2 == 1,
        contact: if number == OWN { Contact::Own } else { contacts[usize::from(number) % 5] },
    };
    let standing = |number: u8| Standing {
        profile: profile(number),
        is_own: number == OWN,
        outcome: match (mode, phase) {
            (MatchMode::Derby, _) => {
                Outcome::Scored { points: 1888 / (u32::from(number) + 1), hits: 88 }
            }
            (_, Phase::Over { .. }) if number <= OWN => {
                Outcome::Finished { time_ms: 754_880 + 3210 * u32::from(number) }
            }
            _ => Outcome::Unfinished { laps: 18.8 },
        },
        best_lap_ms: (mode == MatchMode::Race).then_some(42_880),
    };
    let (rules, map) = (Rules { laps: 20, ..Rules::of(mode) }, MapId::Island);
    let next_gate = map.load().course(Kind::Car).gates[0];
    let lap = Lap {
        number: 20,
        next_gate,
        has_missed_gate: false,
        time_s: Some(1.0),
        last_s: Some(42.88),
    };
    MatchView {
        phase,
        map,
        round: (1, rules),
        next_rules: rules,
        is_locked: true,
        members: (0..players).map(member).collect(),
        standings: (0..players).map(standing).collect(),
        is_agreed: false,
        lap: (mode == MatchMode::Race && phase.is_under_way()).then_some(lap),
    }
}

fn listings() -> Vec<Listing> {
    let member = Identity::new([8; 32], 0, 0).id;
    let live = |mode, players, is_locked| {
        Reply::Live(Greeting { match_id: 0, member, mode, players, is_locked })
    };
    let replies = [
        live(MatchMode::Race, 3, false),
        live(MatchMode::Derby, 1, false),
        live(MatchMode::Roam, 16, true),
        Reply::OtherVersion,
        Reply::Silent,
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
