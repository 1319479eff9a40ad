//! A peer's clock, estimated from the fastest packets in each direction.
//!
//! A packet cannot arrive before it was sent. So each one from the peer puts a ceiling on
//! the offset between the clocks, and each echo of one of ours puts a floor under it. The estimate
//! is the line that runs midway through the corridor between the two. Its slope, the drift, is the
//! one that the bounds lie closest along.

use std::collections::VecDeque;

/// Only the tightest bound of each period is kept.
const PERIOD_S: f64 = 1.0;
const PERIODS: usize = 40;
/// Twice what two ordinary crystals can differ by.
const MOST_DRIFT: f64 = 400e-6;
/// Keeps the slope near zero until the history is long enough to show one.
const USUAL_DRIFT: f64 = 100e-6;
/// No link is steadier than this, however well a few bounds happen to line up.
const LEAST_SLACK_S: f64 = 0.2e-3;
/// A floor this far above a ceiling means that one clock has stopped or jumped.
const CONTRADICTION_S: f64 = 0.004;
/// The offset in use follows the estimate at this rate, too slowly to see, unless it is far out.
const SLEW_RATE: f64 = 0.01;
const JUMP_S: f64 = 0.02;
/// After a change of path, an estimate is kept while the new path gathers this much history.
const NEW_PATH_S: f64 = 8.0;

/// The offset is the local clock minus the remote one.
#[derive(Debug, Default)]
pub(crate) struct ClockSync {
    ceilings: Bounds,
    /// Negated, so that lower is tighter here too.
    floors: Bounds,
    drift: f64,
    /// The estimate at local time zero.
    intercept: Option<f64>,
    /// The offset in use, and the local time that it was last moved at.
    in_use: Option<(f64, f64)>,
    /// When the present history began.
    since: Option<f64>,
    path_changed_at: Option<f64>,
}

impl ClockSync {
    pub(crate) fn handle_inbound(&mut self, remote_sent: f64, arrived: f64) {
        let ceiling = arrived - remote_sent;
        if self.floors.contradict(arrived, ceiling) {
            self.restart();
        }
        self.since.get_or_insert(arrived);
        if self.ceilings.insert(arrived, ceiling) {
            self.fit(arrived);
        }
    }

    /// One of our packets, sent at `sent`, reached the peer at `remote_arrived`.
    pub(crate) fn handle_echo(&mut self, sent: f64, remote_arrived: f64) {
        let negated_floor = remote_arrived - sent;
        if self.ceilings.contradict(sent, negated_floor) {
            self.restart();
        }
        if self.floors.insert(sent, negated_floor) {
            self.fit(sent);
        }
    }

    /// A ceiling from one path and a floor from another would be out by half their difference.
    pub(crate) fn handle_path_change(&mut self, now: f64) {
        self.path_changed_at = Some(now);
        if !self.is_synchronised() {
            self.restart();
        }
    }

    fn restart(&mut self) {
        *self =
            Self { in_use: self.in_use, path_changed_at: self.path_changed_at, ..Self::default() };
    }

    fn fit(&mut self, now: f64) {
        if let Some(at) = self.path_changed_at {
            // Until then the old bounds stay, since they can still show that a clock has stopped.
            if self.history_s(at) > PERIOD_S && now - at < NEW_PATH_S {
                return;
            }
            for bounds in [&mut self.ceilings, &mut self.floors] {
                bounds.0.retain(|&(then, _)| then >= at);
            }
        }
        // The side with the tighter bounds, which is the one that sends more, decides the slope.
        let merit = |drift: f64| {
            let prior = -(drift / USUAL_DRIFT).powi(2) / 2.0;
            self.ceilings.log_likelihood(drift) + self.floors.log_likelihood(-drift) + prior
        };
        let (mut low, mut high) = (-MOST_DRIFT, MOST_DRIFT);
        while high - low > 2e-6 {
            let third = (high - low) / 3.0;
            if merit(low + third) < merit(high - third) { low += third } else { high -= third }
        }
        if let (Some(ceiling), Some(floor)) = (self.ceilings.lowest(low), self.floors.lowest(-low))
        {
            (self.drift, self.intercept) = (low, Some((ceiling - floor) / 2.0));
        }
    }

    /// Moves the offset in use towards the estimate. Call it once a step.
    pub(crate) fn advance(&mut self, now: f64) {
        // Until an echo comes, the best guess is that packets take no time.
        let estimate = self.intercept.map(|at_zero| at_zero + self.drift * now);
        let Some(estimate) = estimate.or_else(|| self.ceilings.lowest(0.0)) else { return };
        let offset = match self.in_use {
            Some((offset, then)) if (estimate - offset).abs() < JUMP_S => {
                let most = SLEW_RATE * (now - then).max(0.0);
                offset + (estimate - offset).clamp(-most, most)
            }
            _ => estimate,
        };
        self.in_use = Some((offset, now));
    }

    pub(crate) fn to_remote(&self, local: f64) -> Option<f64> {
        self.in_use.map(|(offset, _)| local - offset)
    }

    pub(crate) fn is_synchronised(&self) -> bool {
        self.intercept.is_some()
    }

    /// How long samples have been gathered for, since the start or the last jump of a clock.
    pub(crate) fn history_s(&self, now: f64) -> f64 {
        self.since.map_or(0.0, |since| now - since)
    }
}

/// Local times, and the lowest value of the period that each is in.
#[derive(Debug, Default)]
struct Bounds(VecDeque<(f64, f64)>);

impl Bounds {
    /// Whether it was kept.
    fn insert(&mut self, time: f64, value: f64) -> bool {
        let period = |time: f64| (time / PERIOD_S).floor();
        match self.0.back_mut() {
            Some(last) if period(last.0) >= period(time) => {
                let is_tighter = value < last.1;
                if is_tighter {
                    *last = (time, value);
                }
                return is_tighter;
            }
            _ => self.0.push_back((time, value)),
        }
        self.0.retain(|&(then, _)| time - then < PERIODS as f64 * PERIOD_S);
        true
    }

    /// The lowest value at time zero, of lines with this slope through each bound.
    fn lowest(&self, slope: f64) -> Option<f64> {
        self.0.iter().map(|(time, value)| value - slope * time).reduce(f64::min)
    }

    /// How well a line with this slope hugs the bounds, if their slack is exponentially distributed.
    fn log_likelihood(&self, slope: f64) -> f64 {
        let (Some(lowest), count) = (self.lowest(slope), self.0.len() as f64) else { return 0.0 };
        let slack_s: f64 = self.0.iter().map(|(time, value)| value - slope * time - lowest).sum();
        -count * (slack_s / count + LEAST_SLACK_S).ln()
    }

    /// Whether a bound from the other direction would make some round trip take less than no time.
    fn contradict(&self, time: f64, opposite: f64) -> bool {
        self.0.iter().any(|(then, value)| {
            value + opposite + MOST_DRIFT * (time - then).abs() < -CONTRADICTION_S
        })
    }
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};
    use rand_pcg::Pcg32;

    use super::*;

    /// Exchanges packets at 10 Hz over 40 to 60 ms, and returns the error at the end.
    fn exchange(
        sync: &mut ClockSync,
        span: (u32, u32),
        remote: impl Fn(f64) -> f64,
        seed: u64,
    ) -> f64 {
        let mut rng = Pcg32::seed_from_u64(seed);
        for now in (span.0 * 10..=span.1 * 10).map(|n| f64::from(n) / 10.0) {
            sync.handle_inbound(remote(now - rng.random_range(0.04..0.06)), now);
            let sent = now - 0.11;
            sync.handle_echo(sent, remote(sent + rng.random_range(0.04..0.06)));
            sync.advance(now);
        }
        let end = f64::from(span.1);
        (sync.to_remote(end).unwrap() - remote(end)).abs()
    }

    #[test]
    fn finds_offset_and_drift_to_under_a_millisecond() {
        for (seed, drift) in (0..12).zip([-200e-6, 0.0, 90e-6, 200e-6].into_iter().cycle()) {
            let remote = |t: f64| 777.0 + t * (1.0 + drift);
            let error = exchange(&mut ClockSync::default(), (5000, 5090), remote, seed);
            assert!(error < 1e-3, "{error} s out at a drift of {drift}");
        }
    }

    #[test]
    fn the_side_that_sends_more_shows_the_drift_when_the_other_is_parked() {
        let error = |seed| {
            let (mut sync, mut rng) = (ClockSync::default(), Pcg32::seed_from_u64(seed));
            let remote = |t: f64| t * (1.0 + 150e-6);
            for n in 0..400 {
                let now = f64::from(n) / 20.0;
                sync.handle_inbound(remote(now - rng.random_range(0.04..0.06)), now);
                if n < 30 || n % 12 == 0 {
                    sync.handle_echo(now - 0.11, remote(now - 0.11 + rng.random_range(0.04..0.06)));
                }
            }
            (sync.drift + 150e-6).abs()
        };
        let mean = (0..20).map(error).sum::<f64>() / 20.0;
        assert!(mean < 35e-6, "{mean}");
    }

    #[test]
    fn resynchronises_when_either_clock_has_stopped() {
        for jump in [-60.0, -3.0, 3.0, 60.0] {
            let mut sync = ClockSync::default();
            exchange(&mut sync, (0, 20), |t| t + 100.0, 1);
            assert!(exchange(&mut sync, (21, 23), |t| t + 100.0 + jump, 2) < 3e-3);
        }
    }
}
