//! A cup: five rounds, and a table.
//!
//! Each round carries the table as it stood when the round was called. So the table is the same
//! wherever the round's results are, and a late joiner needs nothing more.

use super::{Phase, Standing};
use crate::{CupStage, Ledger, MatchMode, Profile, Rules, Seat, Session, Share, VehicleClass};
use shunt_net::{PlayerId, ShortId};
use shunt_sim::{Kind, MapId};

/// Cups take these in turn.
const PROGRAMMES: [[(MatchMode, MapId, Kind); CupStage::ROUNDS as usize]; 2] = [
    [
        (MatchMode::Race, MapId::Harbour, Kind::Car),
        (MatchMode::Derby, MapId::Island, Kind::Boat),
        (MatchMode::Football, MapId::Stadium, Kind::Car),
        (MatchMode::Race, MapId::Quarry, Kind::Bike),
        (MatchMode::Knockout, MapId::Stadium, Kind::Car),
    ],
    [
        (MatchMode::Race, MapId::Island, Kind::Drone),
        (MatchMode::Derby, MapId::Stadium, Kind::Car),
        (MatchMode::Race, MapId::Harbour, Kind::Boat),
        (MatchMode::Football, MapId::Stadium, Kind::Car),
        (MatchMode::Knockout, MapId::Quarry, Kind::Car),
    ],
];
/// By place. Everyone further down gets the last.
const POINTS: [u8; 7] = [CupStage::MOST_POINTS_A_ROUND, 7, 5, 4, 3, 2, 1];

/// How a cup stands.
#[derive(Clone, Debug, PartialEq)]
pub struct CupTable {
    /// Of the present round, from 1.
    pub round: u8,
    /// Best first.
    pub rows: Vec<CupRow>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct CupRow {
    pub id: ShortId,
    /// `None` once it has left.
    pub player: Option<PlayerId>,
    pub profile: Profile,
    pub is_own: bool,
    /// With those of the present round, once that is over.
    pub points: u8,
    pub gained: u8,
}

impl CupTable {
    /// `results` are those of the present round, or none while it is under way.
    pub(crate) fn of(session: &Session, results: &[Standing]) -> Option<Self> {
        let stage = session.ledger().round()?.cup?;
        let row = |id: ShortId, gained: u8| {
            let seat = session.seats().find(|seat| seat.id.short() == id);
            CupRow {
                id,
                player: seat.filter(|seat| seat.is_here()).map(|seat: &Seat| seat.number),
                profile: seat.map(|seat| seat.profile.clone()).unwrap_or_default(),
                is_own: id == session.own_seat().id.short(),
                points: stage.points_of(id) + gained,
                gained,
            }
        };
        let gain = |it: &Standing| POINTS[(it.place - 1).min(POINTS.len() - 1)];
        let absent = stage.entrants().filter(|&id| results.iter().all(|it| it.id != id));
        let mut rows: Vec<CupRow> = results
            .iter()
            .map(|it| row(it.id, gain(it)))
            .chain(absent.map(|id| row(id, 0)))
            .collect();
        // The order of the latest round stays, and so breaks ties.
        rows.sort_by_key(|row| std::cmp::Reverse(row.points));
        Some(Self { round: stage.index + 1, rows })
    }

    /// The rounds of a match's first cup, under the leader's `chosen` rules.
    pub fn first_programme(chosen: Rules) -> Vec<Rules> {
        (0..CupStage::ROUNDS).map(|index| rules_of(0, index, chosen)).collect()
    }

    pub fn is_last_round(&self) -> bool {
        self.round == CupStage::ROUNDS
    }
}

/// The rules of the round that the leader would call now, and its place in a cup. A round that is
/// under way, or that this side cannot decide, is started again.
pub(crate) fn next_round(session: &Session, now: f64) -> (Rules, Option<CupStage>) {
    let ledger = session.ledger();
    let is_over = ledger.is_fixed()
        || (!Phase::of(session, now).is_under_way() && session.share(now) == Share::Majority);
    let chosen = ledger.setup().rules;
    if chosen.mode != MatchMode::Cup {
        return (chosen, None);
    }
    let stage = match ledger.round().and_then(|round| round.cup) {
        Some(stage) if !is_over => stage,
        Some(stage) if stage.index + 1 < CupStage::ROUNDS => {
            let table = CupTable::of(session, &Standing::all(session, &[]));
            stage.next(table.iter().flat_map(|it| &it.rows).map(|row| (row.id, row.points)))
        }
        _ => first_stage(ledger),
    };
    (rules_of(stage.programme, stage.index, chosen), Some(stage))
}

/// The rules that players warm up under, before any round.
pub(super) fn opening_rules(ledger: &Ledger) -> Rules {
    let chosen = ledger.setup().rules;
    if chosen.mode == MatchMode::Cup {
        rules_of(first_stage(ledger).programme, 0, chosen)
    } else {
        chosen
    }
}

fn first_stage(ledger: &Ledger) -> CupStage {
    let last = ledger.round().and_then(|round| round.cup);
    CupStage::first(last.map_or(0, |last| last.programme.wrapping_add(1)))
}

fn rules_of(programme: u8, index: u8, chosen: Rules) -> Rules {
    let programme = &PROGRAMMES[usize::from(programme) % PROGRAMMES.len()];
    let (mode, map, kind) = programme[usize::from(index)];
    Rules { mode, map, vehicles: VehicleClass::Only(kind), ..chosen }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_round_of_every_cup_is_on_a_map_that_offers_it() {
        for &(mode, map, kind) in PROGRAMMES.as_flattened() {
            let rules = Rules { map, vehicles: VehicleClass::Only(kind), ..Rules::new(mode, map) };
            assert_eq!(rules.playable(), rules);
        }
    }
}
