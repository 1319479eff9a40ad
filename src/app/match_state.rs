//! What the screens know of the match.

use super::crash_clip::CrashRecorder;
use super::gaps::Gaps;
use super::settings::Settings;
use super::tally;
use crate::live::{Invitation, Trouble};
use shunt_game::{MatchView, Phase, Sight, View};
use shunt_sim::{Arena, Kind, MapId, Medium};

/// Rejoining reaches only the last match, so few would do.
const MOST_TALLIED_ROUNDS: usize = 8;

#[derive(Default)]
pub(crate) struct MatchState {
    pub view: Option<MatchView>,
    pub invitation: Option<Invitation>,
    pub trouble: Option<Trouble>,
    pub can_share_app: bool,
    /// The round in which the player last beat its best lap.
    pub best_lap_round: Option<u32>,
    pub gaps: Gaps,
    /// The looks that the last round to be tallied has earned.
    pub earned: Vec<String>,
    pub crashes: CrashRecorder,
    /// The latest round that ended.
    pub last_result: Option<MatchView>,
}

impl MatchState {
    pub(super) fn phase(&self) -> Option<Phase> {
        self.view.as_ref().map(|view| view.phase)
    }

    /// While the player is out of a knockout.
    pub(super) fn sight(&self) -> Option<Sight> {
        self.view.as_ref()?.sight
    }

    /// Keeps what is shown again later: the round's biggest crash, and its result.
    pub(super) fn remember(&mut self, frame: &View) {
        let Some(view) = &self.view else { return };
        self.gaps.follow(view);
        self.crashes.handle_frame(frame, view.round.0, matches!(view.phase, Phase::Running { .. }));
        if view.is_agreed {
            self.last_result = Some(view.clone());
        }
    }

    /// The player's arena, unless a wall already shows where it ends.
    pub(super) fn arena_edge(&self) -> Option<Arena> {
        let round = self.view.as_ref()?;
        let is_on_land = round.own()?.profile.kind.spec().medium == Medium::Land;
        round.arena.clone().filter(|arena| !is_on_land || arena.entrances.is_empty())
    }

    /// Counts the present round once, when its result is final, if the player had a rival in it.
    pub(super) fn keep_tally(&mut self, round_id: String, settings: &mut Settings) {
        let Settings { tally, tallied_rounds, .. } = settings;
        if tallied_rounds.contains(&round_id) {
            return;
        }
        self.earned.clear();
        let counts =
            |it: &&MatchView| it.is_agreed && it.own_standing().is_some() && it.standings.len() > 1;
        if let Some(view) = self.view.as_ref().filter(counts) {
            self.earned = tally::add(tally, view);
            tallied_rounds.insert(0, round_id);
            tallied_rounds.truncate(MOST_TALLIED_ROUNDS);
        }
    }

    pub(super) fn keep_best_lap(&mut self, settings: &mut Settings) -> Option<()> {
        let view = self.view.as_ref()?;
        let (_, own) = view.own_standing()?;
        let (lap_ms, course) = (own.best_lap_ms?, course_name(view.map, own.profile.kind));
        if settings.best_laps_ms.get(&course).is_none_or(|&best_ms| lap_ms < best_ms) {
            settings.best_laps_ms.insert(course, lap_ms);
            self.best_lap_round = Some(view.round.0);
        }
        Some(())
    }
}

/// The key of a best lap in the settings.
pub(super) fn course_name(map: MapId, kind: Kind) -> String {
    format!("{map}-{kind}")
}
