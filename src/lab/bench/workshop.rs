//! What every part of the bench shares: its inputs, and a way to run many trials at once.

use indicatif::{ProgressBar, ProgressStyle};
use rayon::prelude::*;

use crate::lab::outcome::Outcome;
use crate::lab::{Error, LinkModel, Subject, Trial};
use crate::net::emulator::Conditions;
use crate::replication::{Method, Tuning};

#[derive(Clone)]
pub(crate) struct NamedLink {
    pub name: String,
    pub model: LinkModel,
}

impl NamedLink {
    pub(super) fn presets() -> Vec<Self> {
        let named = |name: &str| Some((name.to_owned(), Conditions::preset(name)?.into()));
        let presets = Conditions::PRESETS.into_iter().filter_map(named);
        presets.map(|(name, model)| Self { name, model }).collect()
    }

    pub(super) fn preset(name: &str) -> Self {
        Self::presets().into_iter().find(|link| link.name == name).expect("a preset's name")
    }
}

/// A method, with its own tuning or an altered one.
#[derive(Clone, Copy)]
pub(super) struct Contender {
    pub method: Method,
    pub tuning: Tuning,
}

impl From<Method> for Contender {
    fn from(method: Method) -> Self {
        Self { method, tuning: Tuning::of(method) }
    }
}

impl Contender {
    pub(super) fn run(
        self,
        subject: Subject,
        link: &NamedLink,
        seed: u64,
    ) -> Result<Outcome, Error> {
        let Self { method, tuning } = self;
        Trial { subject, link: link.model.clone(), method, seed, tuning }.run()
    }
}

pub(super) struct Workshop {
    pub seed: u64,
    /// Leaves out the trials that no target depends on.
    pub targets_only: bool,
}

impl Workshop {
    /// Does every job, on all cores and under a progress bar, and keeps their order.
    pub(super) fn each<Job: Sync, Done: Send>(
        &self,
        title: &'static str,
        jobs: &[Job],
        work: impl Fn(&Job) -> Result<Done, Error> + Sync,
    ) -> Result<Vec<Done>, Error> {
        let bar = progress(title, jobs.len());
        let done = jobs.par_iter().with_max_len(1).map(|job| work(job).inspect(|_| bar.inc(1)));
        done.collect::<Result<_, _>>().inspect(|_| bar.finish())
    }
}

pub(super) fn progress(title: &'static str, jobs: usize) -> ProgressBar {
    let style = ProgressStyle::with_template("{msg:14} {wide_bar} {pos:>4}/{len:4} {elapsed:>4}");
    ProgressBar::new(jobs as u64).with_style(style.expect("a valid template")).with_message(title)
}

/// Every pair of one item from each list.
pub(super) fn crossed<A: Clone, B: Clone>(first: &[A], second: &[B]) -> Vec<(A, B)> {
    first.iter().flat_map(|a| second.iter().map(move |b| (a.clone(), b.clone()))).collect()
}
