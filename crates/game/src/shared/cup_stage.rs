//! Where a round comes in its cup, and the table before it.

use serde::{Deserialize, Serialize};

use shunt_net::{MAX_PLAYERS, ShortId};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct CupStage {
    /// The cup's rounds are drawn from it.
    pub(crate) seed: u32,
    /// From 0.
    pub(crate) index: u8,
    /// One bit for each round so far, set if the vote was for the second of its two choices.
    choices: u8,
    /// The best players, best first.
    table: [Option<Entrant>; MAX_PLAYERS as usize],
}

/// How a player has done in a cup's rounds so far.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Entrant {
    pub id: ShortId,
    /// From 1.
    pub place: u8,
    pub points: u8,
    pub hardest_hit_kmh: u8,
    pub wrecks: u8,
    pub goals: u8,
}

impl CupStage {
    pub const ROUNDS: u8 = 5;
    pub(crate) const MOST_POINTS_A_ROUND: u8 = 10;

    pub(crate) fn first(seed: u32) -> Self {
        Self { seed, index: 0, choices: 0, table: Default::default() }
    }

    pub(crate) fn next(self, choice: u8, mut table: impl Iterator<Item = Entrant>) -> Self {
        let (index, table) = (self.index + 1, std::array::from_fn(|_| table.next()));
        Self { index, choices: self.choices | choice << index, table, ..self }
    }

    /// Which of its two a round was: 0 or 1.
    pub(crate) fn choice(&self, index: u8) -> usize {
        usize::from(self.choices >> index & 1)
    }

    pub(crate) fn entrants(&self) -> impl Iterator<Item = Entrant> {
        self.table.into_iter().flatten()
    }

    pub(super) fn is_possible(&self) -> bool {
        self.index < Self::ROUNDS
            && self.choices >> self.index <= 1
            && self.entrants().all(|it| it.points <= self.index * Self::MOST_POINTS_A_ROUND)
    }
}
