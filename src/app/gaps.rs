//! The time between two racers: how long ago the one in front was where the other is now.

use std::collections::BTreeMap;

use shunt_game::{MatchView, Outcome, Phase, Standing};
use shunt_net::PlayerId;

/// A racer's time is noted each time that it has gained this many laps.
const NOTED_EVERY: f32 = 0.005;

#[derive(Default)]
pub(crate) struct Gaps {
    round: u32,
    now_s: f32,
    /// Each racer's laps and the time then, in rising order.
    passings: BTreeMap<PlayerId, Vec<[f32; 2]>>,
}

impl Gaps {
    pub(crate) fn follow(&mut self, view: &MatchView) {
        let Phase::Running { elapsed_s, .. } = view.phase else { return };
        if self.round != view.round.0 {
            *self = Self { round: view.round.0, ..Self::default() };
        }
        self.now_s = elapsed_s as f32;
        for standing in &view.standings {
            let (Some(player), Outcome::Unfinished { laps }) = (standing.player, standing.outcome)
            else {
                continue;
            };
            let passings = self.passings.entry(player).or_default();
            if passings.last().is_none_or(|&[last, _]| laps >= last + NOTED_EVERY) {
                passings.push([laps, self.now_s]);
            }
        }
    }

    /// In seconds. `None` if this device did not see `ahead` pass there.
    pub(crate) fn between(&self, ahead: &Standing, behind: &Standing) -> Option<f32> {
        let laps = match (ahead.outcome, behind.outcome) {
            (Outcome::Finished { time_ms: first }, Outcome::Finished { time_ms: second }) => {
                return Some(second.abs_diff(first) as f32 / 1000.0);
            }
            (_, Outcome::Unfinished { laps }) => laps,
            _ => return None,
        };
        let passings = self.passings.get(&ahead.player?)?;
        let next = passings.partition_point(|&[passed, _]| passed <= laps);
        let [from, from_s] = passings[next.checked_sub(1)?];
        let [to, to_s] = match (passings.get(next), ahead.outcome) {
            (Some(&passing), _) => passing,
            (None, Outcome::Unfinished { laps }) => [laps, self.now_s],
            (None, _) => [from, from_s],
        };
        let share = ((laps - from) / (to - from).max(f32::EPSILON)).min(1.0);
        Some(self.now_s - from_s - share * (to_s - from_s))
    }
}
