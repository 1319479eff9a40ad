//! What a match is started with.

use std::net::SocketAddr;
use std::path::PathBuf;
use std::time::Instant;

use super::LastMatch;
use shunt_game::replication::{Method, Tuning};
use shunt_game::{MatchMode, Profile, Rules};
use shunt_measure::Timetable;
use shunt_sim::{Kind, Level, MapId};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Role {
    /// Opens no socket.
    #[default]
    Solo,
    Host,
    Join(SocketAddr),
}

/// Everything that a match is started with.
#[derive(Clone, Debug, Default)]
pub(crate) struct Launch {
    pub role: Role,
    /// A joiner looks for this match, wherever it now is, and joins no other.
    pub rejoins: Option<LastMatch>,
    pub profile: Profile,
    /// A joiner takes the match's mode, map and length instead of these.
    pub mode: MatchMode,
    pub map: MapId,
    pub laps: Option<u8>,
    pub length_s: Option<u16>,
    pub no_pickups: bool,
    /// The player and its bots keep their vehicles, whatever a round is for.
    pub keeps_vehicle: bool,
    pub method: Method,
    /// The user's own settings, which hold whenever their method is in use.
    pub tuning: Option<Tuning>,
    pub autopilot: bool,
    /// The menu's player has one identity under any name, and says when it is ready.
    pub is_from_menu: bool,
    /// Solo play that stays in its warm-up, for the lesson.
    pub is_first_drive: bool,
    /// Do without DNS-SD, which announces the match and finds lost players.
    pub no_discovery: bool,
    /// `None` is three in solo play, and otherwise none.
    pub bots: Option<u8>,
    /// Cycled through. When it is empty, bots drive what the player does.
    pub bot_kinds: Vec<Kind>,
    pub level: Level,
    pub bind: Option<SocketAddr>,
    /// The match to join was found by DNS-SD, so something from it does arrive.
    pub was_announced: bool,
    /// Leave this many seconds after this instant.
    pub time_limit: Option<(f64, Instant)>,
    /// A folder for traces.
    pub out: Option<PathBuf>,
    /// A file for the recording.
    pub record: Option<PathBuf>,
    /// Without that file, save the recording among the device's own.
    pub keeps_recording: bool,
    /// Started as soon as another device is in the match, which ends with it.
    pub benchmark: Option<Timetable>,
}

impl Launch {
    /// What a host opens with: rounds for vehicles like its own.
    pub(crate) fn rules(&self) -> Rules {
        let usual = Rules::new(self.mode, self.map);
        let (laps, length_s) =
            (self.laps.unwrap_or(usual.laps), self.length_s.unwrap_or(usual.length_s));
        let rules = Rules { map: self.map, laps, length_s, has_pickups: !self.no_pickups, ..usual };
        rules.on(self.profile.kind.spec().medium)
    }

    /// Whose stored identity is used.
    pub(super) fn identity_name(&self) -> &str {
        if self.is_from_menu { "" } else { &self.profile.name }
    }

    pub(super) fn tuning_of(&self, method: Method) -> Tuning {
        self.tuning.filter(|tuning| tuning.method == method).unwrap_or(Tuning::of(method))
    }

    pub(super) fn member(&self) -> Option<SocketAddr> {
        if let Role::Join(member) = self.role { Some(member) } else { None }
    }
}
