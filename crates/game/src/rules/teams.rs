//! Who plays for which side in football.

use std::cmp::Reverse;
use std::hash::{Hash, Hasher};

use siphasher::sip::SipHasher24;

use super::{milliseconds, phase};
use crate::{Record, Round, Seat, Session, Team};
use shunt_net::{MAX_PLAYERS, PlayerId};

/// A player who has been silent for this long no longer counts for its side.
const ABSENT_S: f64 = 5.0;

/// A bit for each number that plays in blue. Whoever has picked a side gets it, unless that leaves
/// nobody to play against. The other people then join the smaller side, in a new order each round,
/// then bots do, and then the numbers that latecomers will get.
pub(super) fn deal(session: &Session, present: &[&Seat], serial: u32) -> u16 {
    let turn = |number: u8| {
        let seat = present.iter().find(|seat| seat.number.0 == number);
        let pick = seat.and_then(|seat| session.side_picked_by(seat.id));
        let mut hasher = SipHasher24::new();
        (serial, number).hash(&mut hasher);
        let order = seat.map(|seat| (pick.is_some(), !seat.is_bot, hasher.finish()));
        (Reverse(order), number, pick)
    };
    let mut turns: Vec<_> = (0..MAX_PLAYERS).map(turn).collect();
    turns.sort();
    let (mut sizes, mut blues) = ([0; 2], 0);
    for (_, number, pick) in turns {
        let has_room = |&team: &Team| sizes[team as usize] < present.len().max(2) - 1;
        let team = pick.filter(has_room).unwrap_or(Team::ALL[usize::from(sizes[1] < sizes[0])]);
        sizes[team as usize] += 1;
        blues |= (team as u16) << number;
    }
    blues
}

/// As it was dealt, until the player's record says. So a player who is given another number keeps it.
pub(super) fn team_of(session: &Session, seat: &Seat) -> Team {
    let recorded = session.ledger().record(seat.id).and_then(|record| record.team);
    recorded.unwrap_or_else(|| place_of(phase::scored_round(session.ledger()), seat.number).0)
}

/// This player's team, and its place in the line-up.
pub(super) fn line_up(session: &Session) -> (Team, u8) {
    let seats = session.links().map(|link| &link.seat).chain([session.own_seat()]);
    let wear = |blues: u16, seat: &Seat| {
        blues & !(1 << seat.number.0) | (team_of(session, seat) as u16) << seat.number.0
    };
    let round = phase::scored_round(session.ledger());
    place_of(round.map(|it| Round { blues: seats.fold(it.blues, wear), ..it }), session.number())
}

/// Before any round, numbers alternate.
pub(super) fn place_of(round: Option<Round>, PlayerId(number): PlayerId) -> (Team, u8) {
    let (grid, blues) = round.map_or((0, 0xaaaa), |round| (round.grid, round.blues));
    let team = Team::ALL[usize::from(blues >> number & 1)];
    let mates = if team == Team::Blue { blues } else { !blues };
    let lower = (1 << number) - 1;
    let ahead = if grid >> number & 1 == 1 { grid & lower } else { grid | lower };
    (team, (mates & ahead).count_ones() as u8)
}

/// While a side has two players more than the other, its last bot crosses over. Its record counts
/// the crossings, so that the latest stands.
pub(super) fn even_up(record: &mut Record, session: &Session, now: f64, elapsed_s: f64) {
    let own = session.own_seat();
    let team = team_of(session, own);
    let others = session.links().filter(|link| link.silence_s(now) < ABSENT_S).map(|it| &it.seat);
    let (mates, rivals): (Vec<_>, Vec<_>) = others.partition(|it| team_of(session, it) == team);
    let is_last_bot = own.is_bot && mates.iter().all(|it| !it.is_bot || it.number < own.number);
    if is_last_bot && mates.len() > rivals.len() {
        (record.team, record.time_ms) = (Some(team.rival()), milliseconds(elapsed_s));
        record.count = record.count.saturating_add(1);
    }
}
