//! The list of maps, and what each offers.

use std::sync::{Arc, LazyLock, OnceLock};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::Map;
use super::plan::{Contest, Plan};
use crate::Medium;

#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
#[serde(rename_all = "lowercase")]
pub enum MapId {
    Flat,
    #[default]
    Island,
    Harbour,
    Quarry,
    Stadium,
}

impl MapId {
    pub const ALL: [Self; 5] =
        [Self::Flat, Self::Island, Self::Harbour, Self::Quarry, Self::Stadium];
    /// Those that menus offer. The flat map is for measurements.
    pub const PLACES: &[Self] = Self::ALL.split_at(1).1;

    /// Builds the map on first use, and shares it after that.
    pub fn load(self) -> Arc<Map> {
        static MAPS: [OnceLock<Arc<Map>>; MapId::ALL.len()] =
            [const { OnceLock::new() }; MapId::ALL.len()];
        Arc::clone(MAPS[self as usize].get_or_init(|| Arc::new(Map::build(self))))
    }

    /// The same map for a fight, with its arena shut in.
    pub fn load_caged(self) -> Arc<Map> {
        static MAPS: [OnceLock<Arc<Map>>; MapId::ALL.len()] =
            [const { OnceLock::new() }; MapId::ALL.len()];
        let build = || self.load().caged().map_or_else(|| self.load(), Arc::new);
        Arc::clone(MAPS[self as usize].get_or_init(build))
    }

    /// Whether the map is made for a contest in a medium. Any other can still be played on it.
    pub fn offers(self, contest: Contest, medium: Medium) -> bool {
        self.plan().venue(medium).is_some_and(|venue| venue.offers.contains(&contest))
    }

    /// Its file in `assets/maps`, of which drawing reads a table of its own.
    pub fn read<T: DeserializeOwned>(self) -> T {
        toml::from_str(self.file())
            .unwrap_or_else(|error| panic!("assets/maps/{self}.toml: {error}"))
    }

    pub(super) fn plan(self) -> &'static Plan {
        static PLANS: LazyLock<[Plan; MapId::ALL.len()]> =
            LazyLock::new(|| MapId::ALL.map(MapId::read));
        &PLANS[self as usize]
    }

    fn file(self) -> &'static str {
        match self {
            Self::Flat => include_str!("../../assets/maps/flat.toml"),
            Self::Island => include_str!("../../assets/maps/island.toml"),
            Self::Harbour => include_str!("../../assets/maps/harbour.toml"),
            Self::Quarry => include_str!("../../assets/maps/quarry.toml"),
            Self::Stadium => include_str!("../../assets/maps/stadium.toml"),
        }
    }
}

crate::named_variants!(MapId, "map");
