//! The vote between a cup's two next rounds.
//!
//! Each player's vote is part of its status. Whoever leads counts them as it calls the round, and the
//! round says which won, so a vote that is lost or late cannot part the players.

use super::draw;
use crate::rules::next_serial;
use crate::{CupStage, Link, MatchMode, Phase, Rules, Session};
use shunt_net::PlayerId;

/// From the end of a round, which is followed by a replay of 5 s.
const VOTING_S: f64 = 15.0;

#[derive(Clone, Debug, PartialEq)]
pub struct Ballot {
    pub choices: [Rules; 2],
    /// For each choice, by number.
    pub voters: [Vec<PlayerId>; 2],
    /// While other people have yet to vote, how much longer the leader should wait for them.
    pub wait_s: Option<f64>,
}

impl Ballot {
    pub(super) fn of(session: &Session, stage: &CupStage, now: f64) -> Option<Self> {
        let (ledger, state) = (session.ledger(), &session.state);
        let (chosen, round) = (ledger.setup().rules, ledger.round_id());
        let Phase::Over { for_s } = Phase::of(session, now) else { return None };
        if chosen.mode != MatchMode::Cup || stage.index + 1 == CupStage::ROUNDS {
            return None;
        }
        let voters = [0, 1].map(|choice| {
            let others = session.links().map(|link| (link.seat.number, state.status_of(link)));
            let all = others.chain([(session.number(), state.own_status())]);
            let is_for = |vote| vote == Some((round, choice));
            let mut voters = Vec::from_iter(all.filter(|it| is_for(it.1.vote)).map(|it| it.0));
            voters.sort();
            voters
        });
        // Being ready is a way to abstain, which is what bots do.
        let is_awaited = |link: &Link| {
            link.is_two_way(now)
                && state.status_of(link).ready_for != next_serial(session)
                && voters.iter().all(|voters| !voters.contains(&link.seat.number))
        };
        let wait_s =
            (for_s < VOTING_S && session.links().any(is_awaited)).then_some(VOTING_S - for_s);
        let choices = draw::choices(stage.seed, &draw::programme(stage, chosen), chosen);
        Some(Self { choices, voters, wait_s })
    }

    /// A tie goes to the first, which is as much a matter of chance as the second.
    pub fn winner(&self) -> u8 {
        (self.voters[1].len() > self.voters[0].len()).into()
    }
}
