//! A cup: five rounds that are drawn and voted for, and a table.
//!
//! Each round carries the cup's seed, its votes, and the table as it stood when the round was called.
//! So the cup is the same wherever the round's results are, and a late joiner needs nothing more.

mod awards;
mod ballot;
mod draw;

use std::cmp::{Ordering, Reverse};

use super::{Outcome, Phase, Standing};
use crate::{CupStage, Entrant, MatchMode, Profile, Record, Rules, Session, Share};
use shunt_net::{PlayerId, ShortId};

pub use awards::Award;
pub(super) use awards::note_hardest_hit;
pub use ballot::Ballot;

/// By place. Everyone further down gets the last.
const POINTS: [u8; 7] = [CupStage::MOST_POINTS_A_ROUND, 7, 5, 4, 3, 2, 1];

/// How a cup stands.
#[derive(Clone, Debug, PartialEq)]
pub struct CupTable {
    /// Of the present round, from 1.
    pub round: u8,
    /// Best first.
    pub rows: Vec<CupRow>,
    /// Between two rounds.
    pub ballot: Option<Ballot>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct CupRow {
    /// `None` once it has left.
    pub player: Option<PlayerId>,
    pub profile: Profile,
    pub is_own: bool,
    /// With the present round, once that is over.
    pub total: Entrant,
    /// The points from the present round.
    pub gained: u8,
    /// What puts it ahead of the next, who has as many points.
    pub tie_break: Option<&'static str>,
}

impl CupTable {
    /// `results` are those of the present round, or none until they are final.
    pub(crate) fn of(session: &Session, results: &[Standing], now: f64) -> Option<Self> {
        let stage = session.ledger().round()?.cup?;
        let record = |id: ShortId| {
            let mut records = session.ledger().records();
            records.find(|(owner, _)| owner.short() == id).map(|(_, &it)| it).unwrap_or_default()
        };
        let mut rows = rows_after(&stage, results, record);
        for row in &mut rows {
            let seat = session.seats().find(|seat| seat.id.short() == row.total.id);
            row.player = seat.filter(|seat| seat.is_here()).map(|seat| seat.number);
            row.profile = seat.map(|seat| seat.profile.clone()).unwrap_or_default();
            row.is_own = row.total.id == session.own_seat().id.short();
        }
        let ballot = Ballot::of(session, &stage, now).filter(|_| !results.is_empty());
        Some(Self { round: stage.index + 1, rows, ballot })
    }

    pub fn is_last_round(&self) -> bool {
        self.round == CupStage::ROUNDS
    }
}

/// In order, and not yet named. The latest round breaks a tie, and failing that the table before it.
fn rows_after(
    stage: &CupStage,
    results: &[Standing],
    record: impl Fn(ShortId) -> Record,
) -> Vec<CupRow> {
    let is_new = |it: &&Standing| stage.entrants().all(|entrant| entrant.id != it.id);
    let newcomer = |it: &Standing| Entrant { id: it.id, place: u8::MAX, ..Entrant::default() };
    let mut ranked = Vec::new();
    for mut total in stage.entrants().chain(results.iter().filter(is_new).map(newcomer)) {
        let result = results.iter().find(|it| it.id == total.id);
        let gained = result.map_or(0, |it| POINTS[(it.place - 1).min(POINTS.len() - 1)]);
        total.points += gained;
        result.inspect(|it| total.add_feats(it.outcome, record(it.id)));
        let rank = (Reverse(total.points), result.map_or(usize::MAX, |it| it.place), total.place);
        ranked.push((rank, total, gained));
    }
    ranked.sort();
    let row = |(index, &(rank, total, gained)): (usize, &(_, Entrant, u8))| {
        let place = 1 + ranked.partition_point(|other| other.0 < rank) as u8;
        let level = ranked.get(index + 1).map(|next| next.0).filter(|next| next.0 == rank.0);
        let tie_break = level.and_then(|next| match (rank.1.cmp(&next.1), rank.2.cmp(&next.2)) {
            (Ordering::Less, _) => Some("did better in this round"),
            (_, Ordering::Less) => Some("was ahead before it"),
            _ => None,
        });
        let (total, profile) = (Entrant { place, ..total }, Profile::default());
        CupRow { player: None, profile, is_own: false, total, gained, tie_break }
    };
    ranked.iter().enumerate().map(row).collect()
}

impl Entrant {
    fn add_feats(&mut self, outcome: Outcome, record: Record) {
        self.hardest_hit_kmh = self.hardest_hit_kmh.max(record.hardest_hit_kmh);
        self.wrecks = self.wrecks.saturating_add(record.wrecks.try_into().unwrap_or(u8::MAX));
        if let Outcome::Played { goals, .. } = outcome {
            self.goals = self.goals.saturating_add(goals);
        }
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
            let table = CupTable::of(session, &Standing::all(session, &[]), now);
            let choice = table.as_ref().and_then(|it| it.ballot.as_ref()).map_or(0, Ballot::winner);
            stage.next(choice, table.iter().flat_map(|it| &it.rows).map(|row| row.total))
        }
        _ => first_stage(session),
    };
    (rules_of(&stage, chosen), Some(stage))
}

/// The rules that players warm up under, before any round.
pub(super) fn opening_rules(session: &Session) -> Rules {
    let chosen = session.ledger().setup().rules;
    if chosen.mode == MatchMode::Cup { rules_of(&first_stage(session), chosen) } else { chosen }
}

/// Its seed is known before it is called, so that players can warm up where it will begin.
fn first_stage(session: &Session) -> CupStage {
    let serial = session.ledger().round_id().serial.to_le_bytes();
    CupStage::first(draw::lot(session.match_id(), &serial) as u32)
}

fn rules_of(stage: &CupStage, chosen: Rules) -> Rules {
    draw::programme(stage, chosen)[usize::from(stage.index)]
}

#[cfg(test)]
mod tests {
    use super::*;

    /// After these rounds, in each of which the players have these places: each row's player, place,
    /// points and tie-break.
    fn table(rounds: &[&[usize]]) -> Vec<(u8, u8, u8, Option<&'static str>)> {
        let (mut stage, mut rows) = (CupStage::first(0), Vec::new());
        for places in rounds {
            let result = |(player, &place)| Standing {
                id: ShortId([player; 4]),
                player: None,
                profile: Profile::default(),
                is_own: false,
                place,
                outcome: Outcome::Finished { time_ms: 1 },
                best_lap_ms: None,
            };
            rows = rows_after(&stage, &Vec::from_iter((0..).zip(*places).map(result)), |_| {
                Record::default()
            });
            stage = stage.next(0, rows.iter().map(|row| row.total));
        }
        rows.iter()
            .map(|it| (it.total.id.0[0], it.total.place, it.total.points, it.tie_break))
            .collect()
    }

    #[test]
    fn a_tie_goes_to_the_latest_round_that_parted_the_players_and_says_so() {
        assert_eq!(table(&[&[1, 1]]), [(0, 1, 10, None), (1, 1, 10, None)]);
        let (latest, earlier) = (Some("did better in this round"), Some("was ahead before it"));
        assert_eq!(table(&[&[1, 2], &[2, 1]]), [(1, 1, 17, latest), (0, 2, 17, None)]);
        assert_eq!(table(&[&[1, 2], &[2, 1], &[1, 1]]), [(1, 1, 27, earlier), (0, 2, 27, None)]);
    }
}
