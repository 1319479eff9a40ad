//! What the leader chooses for a round: its mode, place, vehicles and length.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use super::MatchMode;
use shunt_sim::{Contest, Kind, MapId, Medium};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Rules {
    pub mode: MatchMode,
    /// A cup chooses this and the vehicles for each of its rounds.
    pub map: MapId,
    pub vehicles: VehicleClass,
    pub laps: u8,
    /// Of a derby or a game of football, and how long a knockout's arena takes to close.
    pub length_s: u16,
    /// Without them a race is a clean one, with no slipstream or takedowns either.
    pub has_pickups: bool,
}

/// The vehicles that a round is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum VehicleClass {
    Any,
    Of(Medium),
    Only(Kind),
}

impl Rules {
    pub const LAPS: RangeInclusive<u8> = 1..=20;
    pub(crate) const LENGTH_S: RangeInclusive<u16> = 10..=900;

    /// For any vehicles, and of the mode's usual length.
    pub fn new(mode: MatchMode, map: MapId) -> Self {
        let (laps, length_s) = match mode {
            MatchMode::Cup => (2, 90),
            MatchMode::Knockout => (3, 90),
            MatchMode::Football => (3, 180),
            MatchMode::Roam | MatchMode::Race | MatchMode::Derby => (3, 120),
        };
        Self { mode, map, vehicles: VehicleClass::Any, laps, length_s, has_pickups: true }
            .playable()
    }

    /// For vehicles of one medium, unless the mode has no use for that.
    pub fn on(self, medium: Medium) -> Self {
        Self { vehicles: VehicleClass::Of(medium), ..self }.playable()
    }

    /// The same, but with vehicles and then a map that suit the mode.
    pub fn playable(mut self) -> Self {
        match self.mode {
            MatchMode::Roam | MatchMode::Cup => self.vehicles = VehicleClass::Any,
            MatchMode::Football if self.vehicles.medium() != Some(Medium::Land) => {
                self.vehicles = VehicleClass::Of(Medium::Land);
            }
            _ => {}
        }
        if !self.suit(self.map) {
            self.map = self.maps().next().unwrap_or(self.map);
        }
        self
    }

    /// Those that the menus offer for these rules.
    pub fn maps(self) -> impl Iterator<Item = MapId> {
        MapId::PLACES.iter().copied().filter(move |&map| self.suit(map))
    }

    fn suit(self, map: MapId) -> bool {
        let contest = match self.mode {
            MatchMode::Roam | MatchMode::Cup => return true,
            // It is for measurements, and any vehicle moves on it.
            MatchMode::Race | MatchMode::Derby | MatchMode::Knockout if map == MapId::Flat => {
                return true;
            }
            MatchMode::Race => Contest::Race,
            MatchMode::Derby | MatchMode::Knockout => Contest::Derby,
            MatchMode::Football => Contest::Football,
        };
        map.offers(contest, self.vehicles.medium().unwrap_or(Medium::Land))
    }

    pub(super) fn is_possible(&self) -> bool {
        Self::LAPS.contains(&self.laps)
            && Self::LENGTH_S.contains(&self.length_s)
            && self.suit(self.map)
    }
}

impl VehicleClass {
    pub fn medium(self) -> Option<Medium> {
        match self {
            Self::Any => None,
            Self::Of(medium) => Some(medium),
            Self::Only(kind) => Some(kind.spec().medium),
        }
    }

    /// `wanted` if it is of this class, and otherwise one that is.
    pub fn fit(self, wanted: Kind) -> Kind {
        let fits = |kind: &Kind| match self {
            Self::Any => true,
            Self::Of(medium) => kind.spec().medium == medium,
            Self::Only(only) => *kind == only,
        };
        [wanted].into_iter().chain(Kind::ALL).find(fits).unwrap_or(wanted)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_choice_of_mode_map_and_vehicle_can_be_made_playable() {
        for (mode, map) in MatchMode::ALL.into_iter().flat_map(|it| MapId::ALL.map(|map| (it, map)))
        {
            for kind in Kind::ALL {
                let rules = Rules::new(mode, map).on(kind.spec().medium);
                assert!(rules.is_possible(), "{rules:?}");
                assert!(mode == MatchMode::Football || rules.vehicles.fit(kind) == kind);
            }
        }
        let pitchless =
            Rules { map: MapId::Island, ..Rules::new(MatchMode::Football, MapId::Flat) };
        assert!(!pitchless.is_possible());
    }
}
