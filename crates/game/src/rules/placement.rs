//! Where a vehicle starts, and holding it there until it may go.

use super::teams::line_up;
use super::{cup, phase};
use crate::{Action, MatchMode, Pilot, Round, Rules, Session, Situation, Version};
use shunt_net::PlayerId;
use shunt_sim::{Decision, Kind, Layout, Map, MapId, Medium, Motion, Objective};

/// What a vehicle is placed for. When any of it changes, the vehicle is placed afresh.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Placement {
    pub round: Version,
    pub mode: MatchMode,
    pub map: MapId,
    pub kind: Kind,
}

impl Placement {
    pub(super) fn of(session: &Session) -> Self {
        let Rules { mode, map, .. } = present_rules(session);
        Self { round: session.ledger().round_id(), mode, map, kind: session.profile().kind }
    }

    pub(super) fn start(self, session: &Session, map: &Map) -> Motion {
        let (round, number) = (session.ledger().round(), session.number());
        let layout = match self.mode {
            MatchMode::Football => {
                let (team, slot) = line_up(session);
                return map.kick_off(self.kind, team as usize, slot);
            }
            MatchMode::Race => Layout::Race,
            MatchMode::Derby | MatchMode::Knockout => Layout::Derby,
            MatchMode::Roam | MatchMode::Cup => Layout::Roam,
        };
        map.start(self.kind, layout, grid_slot(round, number))
    }
}

/// Those of the last round. Before the first, players warm up where it will be.
pub(super) fn present_rules(session: &Session) -> Rules {
    phase::scored_round(session.ledger())
        .map_or_else(|| cup::opening_rules(session), |round| round.rules)
}

/// The order turns round with every round, and latecomers start behind everyone else.
fn grid_slot(round: Option<Round>, PlayerId(number): PlayerId) -> u8 {
    let Some(Round { id, grid, .. }) = round else { return number };
    let (present, ahead) =
        (grid.count_ones() as u8, (grid & ((1 << number) - 1)).count_ones() as u8);
    match (grid >> number & 1, id.serial % 2) {
        (0, _) => present + number - ahead,
        (_, 0) => ahead,
        _ => present - 1 - ahead,
    }
}

/// Keeps the vehicle still, and out of the physics, before it may start.
#[derive(Clone, Copy)]
pub(super) struct Hold {
    pub at: Motion,
    /// For a countdown this is the start of the round, which may yet be corrected.
    pub until: Option<f64>,
    /// It is where it was before its player restarted.
    pub is_in_place: bool,
}

impl Hold {
    pub(super) fn end(&self, session: &Session) -> f64 {
        let start = || session.ledger().round().map(|round| round.starts_at);
        self.until.or_else(start).unwrap_or(f64::NEG_INFINITY)
    }
}

/// A pilot that is held back until its vehicle may start, and is told what the round asks of it.
/// Only in football may it jump.
pub(crate) struct RefereedPilot<'a> {
    pub(super) pilot: &'a mut dyn Pilot,
    pub(super) held: Option<(Motion, f64)>,
    pub(super) objective: Objective,
}

impl Pilot for RefereedPilot<'_> {
    fn act(&mut self, situation: &Situation) -> Action {
        match self.held.filter(|&(_, until)| situation.end_time() < until) {
            Some((at, _)) => Action::Place(at),
            None => {
                let mut action =
                    self.pilot.act(&Situation { objective: &self.objective, ..*situation });
                if let Action::Drive(Decision { controls, .. }) = &mut action
                    && situation.kind.spec().medium == Medium::Land
                {
                    let jumps = situation.mode == MatchMode::Football && controls.action;
                    controls.lift = if jumps { 1.0 } else { controls.lift.min(0.0) };
                }
                action
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use proptest::prelude::*;

    use super::*;
    use crate::rules::teams;
    use shunt_net::MAX_PLAYERS;

    proptest! {
        #[test]
        fn no_two_players_share_a_place_on_the_grid_or_the_pitch(grid: u16, blues: u16, serial: u32) {
            let id = Version { serial, by: PlayerId(0) };
            let rules = Rules::new(MatchMode::Race, MapId::Flat);
            let round = Some(Round { id, rules, grid, blues, cup: None, starts_at: 0.0 });
            let players = || (0..MAX_PLAYERS).map(PlayerId);
            let slots: BTreeSet<u8> = players().map(|it| grid_slot(round, it)).collect();
            prop_assert!(slots.into_iter().eq(0..MAX_PLAYERS));
            let places: BTreeSet<_> = players().map(|it| teams::place_of(round, it)).collect();
            prop_assert_eq!(places.len(), usize::from(MAX_PLAYERS));
        }
    }
}
