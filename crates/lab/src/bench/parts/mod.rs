//! What the bench plays. A part is a function that lists its jobs, and the gate, the goals and the
//! report need nothing more of it.

mod cases;
mod controls;
mod cpu;
mod crashes;
pub(super) mod hub;
mod matches;
mod props;
mod races;
mod relay;
mod replays;
pub(super) mod sweep;
mod tumbles;

use clap::ValueEnum;
use serde::{Deserialize, Serialize};

use super::Bench;
use super::job::Job;
use crate::Error;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Part {
    Controls,
    Replays,
    Matches,
    Cases,
    Crashes,
    Tumbles,
    Pairings,
    Props,
    Bots,
    Relay,
    Races,
    Crowd,
    Hub,
    Cpu,
    Scale,
    Sweep,
    Ingredients,
}

impl Part {
    pub(super) fn is_gated(self) -> bool {
        !matches!(self, Self::Cpu | Self::Scale | Self::Sweep | Self::Ingredients)
    }

    fn jobs(self, bench: &Bench) -> Result<Vec<Job<'_>>, Error> {
        Ok(match self {
            Self::Controls => controls::jobs(bench)?,
            Self::Replays => replays::jobs(bench)?,
            Self::Matches => matches::jobs(),
            Self::Cases => cases::jobs(),
            Self::Crashes => crashes::jobs(bench.seed),
            Self::Tumbles => tumbles::jobs(bench.seed),
            Self::Pairings => crashes::pairings(bench.seed),
            Self::Props => props::jobs(bench.seed),
            Self::Bots => hub::bot_jobs(),
            Self::Relay => relay::jobs(bench.seed)?,
            Self::Races => races::jobs(),
            Self::Crowd => hub::crowd_jobs(bench),
            Self::Hub => hub::jobs(bench)?,
            Self::Scale => hub::scale_jobs(),
            Self::Cpu => cpu::jobs(),
            Self::Sweep => sweep::jobs(bench)?,
            Self::Ingredients => Vec::new(),
        })
    }
}

/// All are listed before any is played, so that a fault in the user's files is learnt at once.
pub(super) fn jobs(
    bench: &Bench,
    is_wanted: impl Fn(Part) -> bool,
) -> Result<Vec<(Part, Vec<Job<'_>>)>, Error> {
    let parts = Part::value_variants().iter().filter(|&&part| is_wanted(part));
    parts.map(|&part| Ok((part, part.jobs(bench)?))).collect()
}

/// The seed of one of the many short runs that make up a trial.
fn run_seed(seed: u64, index: usize) -> u64 {
    seed.wrapping_mul(1000).wrapping_add(index as u64)
}
