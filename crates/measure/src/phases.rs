//! What each phase of a benchmark cost, and how accurate it was.
//!
//! Each round gives one measurement of each phase, and the scatter between rounds is the
//! uncertainty. Phases are compared within a round, where the phone's state is most alike.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::battery::{Drain, Gauge};
use super::costs::{self, COSTS, Costs, DRAIN, ERROR, POWER};
use super::figure::{Estimate, Figure, Unavailable};
use super::recording::{Accuracy, Sample, rate, seconds, stretches};
use super::spoilers::Spoilers;
use super::totals::{self, Totals};

/// The first and the last sample can each be a second from the edge of the phase.
const EDGES_S: f64 = 2.2;
/// No timetable has more, so this only bounds the work that a file can ask for.
const MOST_PHASES: usize = 16;
/// In the order in which they are listed. Variants follow them.
pub const MAIN_PHASES: [&str; 5] = ["idle", "interpolate", "hybrid", "spring", "shunt"];

/// On one device. Recordings hold other devices' in this form.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct BenchmarkResult {
    pub run: u16,
    /// Of its first sample.
    pub unix_time: Option<f64>,
    pub mode: Option<String>,
    pub map: Option<String>,
    pub phases: Vec<PhaseResult>,
    pub differences: Vec<Difference>,
    /// Phases that were cut short, or had another number of players.
    pub discarded: usize,
    /// How many players on other devices took part.
    pub others: Option<u8>,
    pub spoilers: Vec<String>,
    /// A sentence for each other device that dropped out.
    #[serde(skip)]
    pub dropouts: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PhaseResult {
    pub name: String,
    pub rounds: usize,
    pub seconds: f64,
    #[serde(with = "costs")]
    pub costs: Costs,
    pub totals: Totals,
}

impl PhaseResult {
    pub fn is_idle(&self) -> bool {
        self.name == "idle"
    }

    pub fn total(&self, name: &str) -> Option<&str> {
        self.totals.iter().find(|(known, _)| *known == name).map(|(_, value)| &value[..])
    }
}

/// What one phase costs beyond another.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Difference {
    pub name: String,
    #[serde(with = "costs")]
    pub costs: Costs,
}

type Reading = Result<f64, Unavailable>;

/// One phase in one round.
struct PhaseRound<'a> {
    name: &'a str,
    round: u8,
    seconds: f64,
    settled: &'a [Sample],
    costs: [Reading; COSTS.len()],
}

/// One benchmark's measurements.
struct Rounds<'a> {
    slots: Vec<PhaseRound<'a>>,
    /// Also of the phases that had another number of players, as it is not a sum over them.
    accuracy: Vec<&'a Accuracy>,
    drain: &'a Drain,
}

impl BenchmarkResult {
    /// Every benchmark in a recording, in order.
    pub(crate) fn all_in(samples: &[Sample], accuracy: &[Accuracy], gauge: &Gauge) -> Vec<Self> {
        let run = |sample: &Sample| sample.phase.as_ref().map(|mark| mark.run);
        let by_slot = accuracy.iter().map(|it| ((it.run, it.round, &it.name[..]), it)).collect();
        let (runs, drain) = (samples.chunk_by(|a, b| run(a) == run(b)), gauge.drain(samples));
        runs.filter_map(|samples| Self::of(samples, &by_slot, gauge, &drain)).collect()
    }

    fn of<'a>(
        samples: &'a [Sample],
        accuracy: &BTreeMap<(u16, u8, &'a str), &'a Accuracy>,
        gauge: &Gauge,
        drain: &'a Drain,
    ) -> Option<Self> {
        let slot = |it: &'a Sample| it.phase.as_ref().map(|it| (it.run, it.round, &it.name[..]));
        let (run, ..) = slot(&samples[0])?;
        let mut player_counts: Vec<_> =
            samples.iter().map(|s| s.others).filter(|n| *n != Some(0)).collect();
        player_counts.sort_unstable();
        let usual = player_counts.get(player_counts.len() / 2).copied().flatten();
        let tried = Vec::from_iter(samples.chunk_by(|a, b| {
            a.phase.as_ref().map(|m| (m.round, &m.name))
                == b.phase.as_ref().map(|m| (m.round, &m.name))
        }));
        let rounds = Rounds {
            slots: tried.iter().filter_map(|it| PhaseRound::of(it, usual, gauge, drain)).collect(),
            accuracy: tried.iter().filter_map(|it| accuracy.get(&slot(&it[0])?).copied()).collect(),
            drain,
        };
        let mut names: Vec<&str> = Vec::new();
        for slot in &rounds.slots {
            if names.len() < MOST_PHASES && !names.contains(&slot.name) {
                names.push(slot.name);
            }
        }
        let place = |name| MAIN_PHASES.iter().position(|main| *main == name);
        names.sort_by_key(|&name| (place(name).unwrap_or(MAIN_PHASES.len()), name));
        let phases = Vec::from_iter(names.iter().map(|name| rounds.phase(name)));

        let mut pairs: Vec<(&str, &str)> =
            names.iter().map(|&name| (name, base_of(name))).collect();
        let after_methods = names.iter().filter_map(|name| place(name)).count();
        let rivals = ["hybrid", "interpolate", "spring"].map(|rival| ("shunt", rival));
        pairs.splice(after_methods..after_methods, rivals);
        let find = |name: &str| phases.iter().find(|phase| phase.name == name);
        let pairs = pairs.into_iter().filter(|(name, base)| name != base);
        let differences = pairs
            .filter_map(|(name, base)| Some(rounds.difference(find(name)?, find(base)?)))
            .collect();
        Some(Self {
            run,
            unix_time: samples[0].unix_time,
            mode: listed(samples, |sample| &sample.mode),
            map: listed(samples, |sample| &sample.map),
            differences,
            phases,
            discarded: tried.len() - rounds.slots.len(),
            others: usual,
            spoilers: Spoilers::of(&tried).names(),
            dropouts: Vec::new(),
        })
    }

    /// Whether a game could have made it.
    pub(crate) fn is_possible(&self) -> bool {
        self.phases.len() <= MOST_PHASES && self.differences.len() <= MOST_PHASES + 3
    }
}

/// The values that a key of the samples took, in order.
pub(crate) fn listed(samples: &[Sample], key: fn(&Sample) -> &Option<String>) -> Option<String> {
    let mut values: Vec<&str> = Vec::new();
    for value in samples.iter().filter_map(|sample| key(sample).as_deref()) {
        match values.len() {
            _ if values.contains(&value) => {}
            0..3 => values.push(value),
            _ => return Some(format!("{} and more", values.join(", "))),
        }
    }
    (!values.is_empty()).then(|| values.join(", "))
}

/// A variant is compared with its method, and a method with idling.
fn base_of(name: &str) -> &str {
    name.split_once('-').map_or("idle", |(method, _)| method)
}

impl Rounds<'_> {
    /// By round.
    fn readings(&self, name: &str, cost: usize) -> BTreeMap<u8, Reading> {
        if cost == ERROR {
            let own = self.accuracy.iter().filter(|it| it.name == name);
            return own.map(|it| (it.round, Ok(it.mean_cm))).collect();
        }
        let own = self.slots.iter().filter(|slot| slot.name == name);
        own.map(|slot| (slot.round, slot.costs[cost])).collect()
    }

    fn phase(&self, name: &str) -> PhaseResult {
        let own = || self.slots.iter().filter(|slot| slot.name == name);
        let seconds = own().map(|slot| slot.seconds).sum();
        let mut costs: Costs = std::array::from_fn(|cost| {
            let mean = combine(cost, self.readings(name, cost).into_values().collect())?
                .at_least(COSTS[cost].resolution / seconds);
            // Errors and traffic come in bursts, so a mean is worth showing even under its margin.
            if cost == POWER {
                mean.beyond_noise().or(Err(Unavailable::TooShort))
            } else {
                Ok(mean)
            }
        });
        costs[DRAIN] = self.drain.percent_an_hour_at(costs[POWER]);
        let accuracy = Vec::from_iter(self.accuracy.iter().copied().filter(|it| it.name == name));
        let mut totals = totals::of_accuracy(&accuracy);
        totals.extend(totals::of(&own().map(|slot| slot.settled).collect::<Vec<_>>()));
        PhaseResult { name: name.into(), rounds: own().count(), seconds, costs, totals }
    }

    fn difference(&self, own: &PhaseResult, base: &PhaseResult) -> Difference {
        let cost = |cost: usize| {
            let [readings, bases] = [own, base].map(|phase| self.readings(&phase.name, cost));
            let pairs = readings.iter().filter_map(|(round, it)| Some((*it, *bases.get(round)?)));
            let paired = combine(cost, pairs.map(|(own, base)| Ok(own? - base?)).collect());
            let least_margin = 2.0 * COSTS[cost].resolution / own.seconds.min(base.seconds);
            // Few rounds may have both phases, while their bars stand well apart.
            let apart = own.costs[cost].ok().zip(base.costs[cost].ok()).and_then(|(own, base)| {
                let (value, margin) = (own.value - base.value, own.margin + base.margin);
                Estimate { value, margin }.beyond_noise().ok()
            });
            paired
                .and_then(|mean| mean.at_least(least_margin).beyond_noise())
                .or_else(|reason| apart.ok_or(reason))
        };
        Difference {
            name: format!("{} less {}", own.name, base.name),
            costs: std::array::from_fn(cost),
        }
    }
}

/// Uses the rounds that gave a value. With too few, the others' reason says more than "too short".
fn combine(cost: usize, rounds: Vec<Reading>) -> Figure {
    let values: Vec<f64> = rounds.iter().copied().flatten().collect();
    match rounds.into_iter().find_map(Result::err) {
        Some(reason) if values.len() < 3 => Err(reason),
        None if values.is_empty() && cost == ERROR => Err(Unavailable::NotMeasured),
        _ => Estimate::of(&values),
    }
}

impl<'a> PhaseRound<'a> {
    fn of(samples: &'a [Sample], others: Option<u8>, gauge: &Gauge, drain: &Drain) -> Option<Self> {
        let mark = samples[0].phase.as_ref()?;
        let (began, settling_s) = (samples[0].t - mark.elapsed_s, mark.settling_s());
        let settled = &samples[samples.partition_point(|sample| sample.t < began + settling_s)..];
        let is_whole = stretches(samples).count() == 1
            && seconds(settled) >= ((mark.length_s - settling_s - EDGES_S) * 0.9).max(0.5)
            && settled.iter().all(|sample| sample.others == others);
        is_whole.then(|| {
            let mut costs =
                COSTS.map(|cost| rate(&[settled], cost.total).ok_or(Unavailable::NoReading));
            costs[POWER] = gauge.phase_milliwatts(settled, began);
            let power = costs[POWER].map(|value| Estimate { value, margin: 0.0 });
            costs[DRAIN] = drain.percent_an_hour_at(power).map(|percent| percent.value);
            Self { name: &mark.name, round: mark.round, seconds: seconds(settled), settled, costs }
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::simulated::SimulatedPhone;
    use crate::timetable::{BenchmarkPhase, Extras, Length, Timetable};

    /// `hybrid` costs 200 mW and `interpolate` nothing, while the phone warms up by 60 mW an hour.
    fn samples(phone: SimulatedPhone, length: Length, seed: u64) -> Vec<Sample> {
        let timetable = Timetable { run: 7, length, extras: Extras::default() };
        let extra_mw =
            |phase, t| t / 60.0 + if phase == BenchmarkPhase::Hybrid { 200.0 } else { 0.0 };
        phone.runs(timetable.seconds() as u32 + 2, seed, Some(timetable), extra_mw).samples
    }

    fn result(samples: &[Sample]) -> BenchmarkResult {
        BenchmarkResult::all_in(samples, &[], &Gauge::of(samples)).pop().unwrap()
    }

    fn power(benchmark: &BenchmarkResult, name: &str) -> Figure {
        benchmark.differences.iter().find(|difference| difference.name == name).unwrap().costs
            [POWER]
    }

    #[test]
    fn a_real_cost_is_found_within_its_margin_and_none_is_invented() {
        let phone =
            SimulatedPhone { noise: 0.1, current_scale: Some(1.0), ..SimulatedPhone::default() };
        let (mut found, mut invented) = (0, 0);
        for seed in 0..200 {
            let result = result(&samples(phone, Length::STANDARD, seed));
            let hybrid = power(&result, "hybrid less idle").unwrap();
            found += usize::from((hybrid.value - 200.0).abs() <= hybrid.margin);
            invented += usize::from(power(&result, "interpolate less idle").is_ok());
            // 20 packets a second each way, of 40 bytes and 28 of headers.
            assert!((result.phases[2].costs[0].unwrap().value - 2.72).abs() < 1e-6);
            assert_eq!((result.phases[2].rounds, result.discarded), (6, 0));
        }
        // Of 200, 190 and 10 are expected, give or take 3.
        assert!(found >= 184 && invented <= 16, "{found} found and {invented} invented");
    }

    #[test]
    fn a_slow_gauge_needs_long_phases_and_a_level_alone_is_never_enough() {
        let slow = SimulatedPhone { update_s: 30, noise: 0.01, ..SimulatedPhone::default() };
        let hybrid = |phone, length| power(&result(&samples(phone, length, 1)), "hybrid less idle");
        assert_eq!(hybrid(slow, Length::STANDARD), Err(Unavailable::CoarseGauge));
        assert!((hybrid(slow, Length::LONG).unwrap().value - 200.0).abs() < 20.0);
        let level_only =
            SimulatedPhone { current_scale: None, counter: None, level_step: 5.0, ..slow };
        assert_eq!(hybrid(level_only, Length::LONG), Err(Unavailable::CoarseGauge));
        let plugged = SimulatedPhone { charges_until_s: u32::MAX, ..SimulatedPhone::default() };
        assert_eq!(hybrid(plugged, Length::STANDARD), Err(Unavailable::Charging));
    }

    #[test]
    fn a_phase_spent_alone_or_asleep_or_stopped_early_is_left_out() {
        let mut samples = samples(SimulatedPhone::default(), Length::STANDARD, 1);
        samples.truncate(2 + 60 * 8 + 30);
        samples[40].others = Some(0);
        samples.drain(80..100);
        let result = result(&samples);
        let rounds: Vec<usize> = result.phases.iter().map(|phase| phase.rounds).collect();
        assert_eq!((rounds, result.discarded), (vec![1, 1, 2, 2], 3));
        assert_eq!(result.phases[0].costs[0], Err(Unavailable::TooShort));
    }
}
