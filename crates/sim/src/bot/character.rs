//! What sets one bot apart from another: how well it drives, and how it treats the others.

use std::ops::Range;

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Level {
    Easy,
    #[default]
    Normal,
    Hard,
}

impl Level {
    pub const ALL: [Self; 3] = [Self::Easy, Self::Normal, Self::Hard];

    /// Scales every speed that a bot aims for.
    pub(super) fn pace(self) -> f32 {
        match self {
            Self::Easy => 0.8,
            Self::Normal => 1.0,
            Self::Hard => 1.1,
        }
    }
}

crate::named_variants!(Level, "level");

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Temper {
    /// Leaves room in a race, and takes a long run-up in a derby.
    #[default]
    Clean,
    /// Leans on whoever is near in a race, and comes straight back for more in a derby.
    Rammer,
    /// Brakes late and for nobody in a race, and charges flat out in a derby.
    Reckless,
}

impl Temper {
    /// For the bot that is added after this many, so that even a small field has a mix.
    pub fn nth(index: usize) -> Self {
        [Self::Clean, Self::Rammer, Self::Reckless][index % 3]
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Character {
    pub level: Level,
    pub temper: Temper,
}

/// Speeds that are planned from these are then scaled by [`Level::pace`].
impl Character {
    /// The range of the share of the vehicle's cornering and braking that a racer plans with.
    pub(super) fn grip_share(self) -> Range<f32> {
        let [least, most] = if self.level == Level::Hard { [0.68, 0.74] } else { [0.62, 0.82] };
        let daring = if self.temper == Temper::Reckless { 0.04 } else { 0.0 };
        least + daring..most + daring
    }

    /// The same for its top speed. Only boost takes it past 1.
    pub(super) fn top_speed_share(self) -> Range<f32> {
        if self.level == Level::Hard { 1.0..1.1 } else { 0.88..1.0 }
    }

    /// Scales the speed of a charge in a derby.
    pub(super) fn charge_scale(self) -> f32 {
        if self.temper == Temper::Reckless { 1.3 } else { 1.0 }
    }

    /// Scales how far off centre it may aim a charge.
    pub(super) fn aim_scale(self) -> f32 {
        match self.level {
            Level::Easy => 5.0,
            Level::Normal => 1.0,
            Level::Hard => 0.4,
        }
    }

    /// How much a distant victim appeals, from -1 to 1.
    pub(super) fn love_of_run_up(self) -> f32 {
        if self.temper == Temper::Rammer { -1.0 } else { 1.0 }
    }

    /// Scales how far and how long it parts from a victim.
    pub(super) fn parting_scale(self) -> f32 {
        let level = match self.level {
            Level::Easy => 1.3,
            Level::Normal => 1.0,
            Level::Hard => 0.65,
        };
        level * if self.temper == Temper::Rammer { 0.4 } else { 1.0 }
    }

    /// How long it races cleanly after an attack that missed.
    pub(super) fn rest_s(self) -> f32 {
        let temper = match self.temper {
            Temper::Clean => 1.7,
            Temper::Rammer => 0.6,
            Temper::Reckless => 1.0,
        };
        temper * if self.level == Level::Easy { 3.0 } else { 1.0 }
    }

    /// The share of its speed that it gives up at the front of a pack, to have somebody to fight.
    pub(super) fn lift(self) -> f32 {
        if self.level == Level::Normal { 0.17 } else { 0.06 }
    }

    /// It boosts when it is this far below the speed that it wants, in m/s.
    pub(super) fn boost_shortfall(self) -> f32 {
        match (self.level, self.temper) {
            (Level::Easy, _) => 16.0,
            (Level::Hard, _) | (_, Temper::Reckless) => 5.0,
            _ => 10.0,
        }
    }
}
