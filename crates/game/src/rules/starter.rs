//! Starting a round, at the leader's word or once everyone is ready.

use super::{Phase, cup, teams};
use crate::{Agenda, MatchMode, Round, Seat, Session, Share};

const COUNTDOWN_S: f64 = 3.0;
/// Long enough to read what the round is, and for a phone to build its map.
const CUP_COUNTDOWN_S: f64 = 5.0;
/// A round starts by itself once the same players have all been ready for this long.
const ALL_READY_S: f64 = 1.0;
/// And not before the last one has been over for this long, so that a player who is always ready
/// still sees the replay and the results.
const RESULTS_S: f64 = 12.0;

#[derive(Default)]
pub(super) struct Starter {
    /// How many other players have been ready, and for how long.
    all_ready: (usize, f64),
}

impl Starter {
    /// `step_s` is how often it is called.
    pub(super) fn update(&mut self, session: &mut Session, phase: Phase, step_s: f64, now: f64) {
        let is_time = match phase {
            // A countdown would fall into one method's figures and not another's.
            _ if session.state.is_benchmark => false,
            Phase::Open => session.ledger().setup().rules.mode != MatchMode::Roam,
            Phase::Over { for_s } => for_s >= RESULTS_S,
            Phase::Countdown { .. } | Phase::Running { .. } => false,
        };
        let ready = if is_time { ready_others(session, now) } else { 0 };
        let for_s = if ready == self.all_ready.0 { self.all_ready.1 + step_s } else { 0.0 };
        self.all_ready = (ready, for_s);
        let is_waiting = session.share(now).is_waiting();
        if ready > 0 && for_s >= ALL_READY_S && session.is_leading(now) && !is_waiting {
            start_round(session, now);
        }
    }
}

/// Whether the leader of this side could start a round now.
pub(crate) fn can_start(session: &Session, now: f64) -> bool {
    match session.share(now) {
        Share::Majority => {
            !matches!(Phase::of(session, now), Phase::Over { .. }) || session.is_result_final()
        }
        Share::CutOff { wait_s } => wait_s == 0.0 || has_half(session),
    }
}

/// The first of two players need not wait for the second, whose round would give way to its own.
fn has_half(session: &Session) -> bool {
    session.is_majority(|seat| session.is_on_side(seat))
}

pub(crate) fn start_round(session: &mut Session, now: f64) {
    if !can_start(session, now) {
        return;
    }
    let others = session.links().filter(|link| link.is_two_way(now)).map(|link| &link.seat);
    let present: Vec<&Seat> = others.chain([session.own_seat()]).collect();
    let id = session.ledger().next_round_id(session.number());
    let (rules, cup) = cup::next_round(session, now);
    let round = Some(Round {
        id,
        rules,
        grid: present.iter().fold(0, |grid, seat| grid | 1 << seat.number.0),
        blues: teams::deal(session, &present, id.serial),
        cup,
        starts_at: now + if cup.is_some() { CUP_COUNTDOWN_S } else { COUNTDOWN_S },
    });
    let &Agenda { mut mandate, mut absent, setup, .. } = session.ledger().agenda();
    if !has_half(session) {
        mandate = mandate.branched(session.people(|seat| session.is_on_side(seat)));
        absent = session.people(|seat| !session.is_on_side(seat));
    }
    session.announce(Agenda { mandate, absent, setup, round, dropped: Vec::new(), verdict: None });
}

/// The serial that a player must be ready for, to be ready now.
pub(crate) fn next_serial(session: &Session) -> u32 {
    session.ledger().round_id().serial.saturating_add(1)
}

/// How many others are there, if they and this player are all ready, and otherwise 0.
fn ready_others(session: &Session, now: f64) -> usize {
    let serial = next_serial(session);
    let others = || session.links().filter(|link| link.is_two_way(now));
    let are_ready = session.state.own_status().ready_for == serial
        && others().all(|link| {
            session.state.status_of(link).ready_for == serial && link.stats.is_synchronised
        });
    if are_ready { others().count() } else { 0 }
}
