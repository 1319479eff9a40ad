//! The goals of a game of football. Each kick-off ends in at most one, on every screen.

use std::cmp::Reverse;

use serde::{Deserialize, Serialize};

use super::Version;
use shunt_net::ShortId;

/// Its number is that of the end that it defends, and of its paint.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Team {
    Red,
    Blue,
}

impl Team {
    pub const ALL: [Self; 2] = [Self::Red, Self::Blue];

    pub fn rival(self) -> Self {
        Self::ALL[1 - self as usize]
    }
}

/// Of two accounts of one kick-off, the lesser stands: a majority's, and then the earlier.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Goal {
    pub round: Version,
    /// The one that it ended, from 0.
    pub kick_off: u8,
    /// Of the mandate that it was claimed under.
    pub term: Reverse<u16>,
    /// From the start of the round.
    pub time_ms: u32,
    /// Who it counts for.
    pub team: Team,
    /// Its scorer. An own goal has none.
    pub by: Option<ShortId>,
}

impl Goal {
    pub(crate) const MOST: u8 = 99;

    pub fn time_s(&self) -> f64 {
        f64::from(self.time_ms) / 1000.0
    }

    pub(super) fn is_possible(&self) -> bool {
        self.kick_off < Self::MOST
    }
}
