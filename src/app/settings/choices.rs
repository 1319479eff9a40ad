//! The player's choices.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use crate::app::driving::Steering;
use crate::app::quality::QualitySetting;
use crate::app::tally::{Prize, Tally};
use crate::live::{Launch, Role};
use shunt_game::replication::Method;
use shunt_game::{Body, Horn, Look, MatchMode, Profile};
use shunt_sim::{Kind, Level, MapId};

/// A key that the file lacks takes its default, so adding one needs no new format.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Settings {
    pub name: String,
    pub colour: u8,
    pub vehicle: Kind,
    pub body: Body,
    pub horn: Horn,
    /// For solo play, as are `bots`.
    pub mode: MatchMode,
    pub host_mode: MatchMode,
    pub map: MapId,
    pub laps: u8,
    pub pickups: bool,
    pub bots: u8,
    pub level: Level,
    pub steering: Steering,
    pub auto_accelerate: bool,
    /// Of analogue steering. This, the size and the volume are in percent.
    pub sensitivity: u8,
    pub control_size: u8,
    pub left_handed: bool,
    pub sound: bool,
    pub volume: u8,
    pub vibration: bool,
    /// 30 or 60 frames a second.
    pub frame_cap: u8,
    pub quality: QualitySetting,
    pub method: Method,
    pub overlay: bool,
    /// Live graphs in place of the minimap.
    pub graphs: bool,
    /// Save a recording of each match.
    pub record: bool,
    pub last_address: String,
    /// The first launch's pages have been seen.
    pub welcomed: bool,
    /// The first drive's lesson has been finished or skipped.
    pub taught: bool,
    /// The kinds of vehicle whose controls have been shown.
    pub driven: BTreeSet<String>,
    /// By map and vehicle, such as `island-car`.
    pub best_laps_ms: BTreeMap<String, u32>,
    pub tally: Tally,
    /// The last few that the tally counted, so that rejoining at their results counts none again.
    pub tallied_rounds: Vec<String>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            name: "Driver".into(),
            colour: 0,
            vehicle: Kind::Car,
            body: Body::Stock,
            horn: Horn::Beep,
            mode: MatchMode::Race,
            host_mode: MatchMode::Cup,
            map: MapId::Island,
            laps: 3,
            pickups: true,
            bots: 3,
            level: Level::Normal,
            steering: Steering::Buttons,
            auto_accelerate: false,
            sensitivity: 100,
            control_size: 100,
            left_handed: false,
            sound: true,
            volume: 100,
            vibration: true,
            frame_cap: 60,
            quality: QualitySetting::Auto,
            method: Method::default(),
            overlay: false,
            graphs: false,
            record: true,
            last_address: String::new(),
            welcomed: false,
            taught: false,
            driven: BTreeSet::new(),
            best_laps_ms: BTreeMap::new(),
            tally: Tally::new(),
            tallied_rounds: Vec::new(),
        }
    }
}

impl Settings {
    pub(crate) const SENSITIVITIES: RangeInclusive<u8> = 50..=200;
    pub(crate) const CONTROL_SIZES: RangeInclusive<u8> = 90..=140;
    pub(crate) const VOLUMES: RangeInclusive<u8> = 0..=100;

    /// Defaults, with a name and a colour that friends are unlikely to share.
    pub(crate) fn for_new_player(random: u32) -> Self {
        let (name, colour) = (format!("Driver {}", 10 + random % 90), (random >> 16) as u8 % 8);
        Self { name, colour, ..Self::default() }
    }

    /// Whether the name is more than the "Driver" and a number that the game hands out.
    pub(crate) fn has_own_name(&self) -> bool {
        self.name.trim_end_matches(|it: char| it.is_ascii_digit()).trim_end() != "Driver"
    }

    pub(crate) fn profile(&self) -> Profile {
        let look =
            Look { body: self.body.if_earned(&self.tally), horn: self.horn.if_earned(&self.tally) };
        Profile { look, ..Profile::new(&self.name, self.colour, self.vehicle) }
    }

    pub(crate) fn launch(&self, role: Role) -> Launch {
        let (profile, mode, method) = (self.profile(), self.mode, self.method);
        Launch {
            role,
            profile,
            mode,
            method,
            level: self.level,
            no_pickups: !self.pickups,
            keeps_recording: self.record,
            is_from_menu: true,
            ..Launch::default()
        }
    }
}
