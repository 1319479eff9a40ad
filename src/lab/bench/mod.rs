//! `shunt lab bench`: every published figure, each target beside its measured value, and the report.

mod cpu;
mod crashes;
mod ingredients;
mod matches;
mod pairings;
mod replays;
mod target;
mod viewer;
mod workshop;

use std::path::PathBuf;

use serde_json::json;

use super::summary::{write, write_json};
use super::{Drive, Error};
use crate::measure::page::Page;
use cpu::Cpu;
use crashes::{Case, Crashes};
use ingredients::Ingredients;
use matches::Matches;
use pairings::Pairings;
use replays::{DriveSet, Replays};
use target::Target;
use viewer::Viewer;
use workshop::Workshop;

pub(crate) use target::Record;
pub(crate) use workshop::NamedLink;

pub(crate) struct Bench {
    pub out: PathBuf,
    pub seed: u64,
    /// The user's own, which are replayed as well as the bots' drives and the presets.
    pub drives: Vec<Drive>,
    pub links: Vec<NamedLink>,
    /// Measures only the targets that do not depend on the machine, and writes no report.
    pub targets_only: bool,
    /// An earlier run, which no figure may be worse than.
    pub against: Option<Record>,
}

pub(crate) struct Verdict {
    /// The targets, for the terminal.
    pub text: String,
    pub slips: Vec<String>,
}

impl Bench {
    pub(crate) fn run(self) -> Result<Verdict, Error> {
        let Self { out, seed, drives, links, targets_only, against } = self;
        std::fs::create_dir_all(&out).map_err(|cause| Error::Write(out.clone(), cause))?;
        let workshop = Workshop { seed, targets_only };
        let mut sets = vec![DriveSet::of_bots(seed)];
        sets.extend((!drives.is_empty()).then_some(DriveSet { name: "given drives", drives }));

        let replays = Replays::measure(&workshop, &sets, &[NamedLink::presets(), links].concat())?;
        let cases = Case::suite(&workshop)?;
        let crashes = Crashes::measure(&workshop, &cases)?;
        let matches = Matches::measure(&workshop)?;
        let pairings = Pairings::measure(&workshop)?;
        let mut targets =
            [replays.targets(), matches.targets(), crashes.targets(), pairings.targets()].concat();

        if !targets_only {
            let ingredients = Ingredients::measure(&workshop, &sets[sets.len() - 1], &cases)?;
            let cpu = Cpu::measure(seed)?;
            targets.extend(cpu.targets());

            let mut page = Page::new("Shunt: replication figures");
            page.paragraph(format!(
                "Written by shunt lab bench with seed {seed}, on a virtual network. Nothing here was \
                 measured on a phone. {}; they are listed last.",
                tally(&targets)
            ));
            Viewer::measure(&workshop, &cases)?.describe(&mut page);
            replays.describe(&mut page);
            crashes.describe(&mut page);
            matches.describe(&mut page);
            pairings.describe(&mut page);
            ingredients.describe(&mut page);
            cpu.describe(&mut page);
            page.heading("Targets");
            page.paragraph("For shunt, on typical unless another link is named.");
            page.table(target::table(&targets));
            write(&out.join("report.html"), &page.to_html())?;
            write(&out.join("figures.md"), &page.to_markdown())?;
            let figures = json!({
                "format": 1, "seed": seed, "replays": replays, "crashes": crashes, "matches": matches,
                "pairings": pairings, "ingredients": ingredients, "cpu": cpu,
            });
            write_json(&out.join("figures.json"), &figures)?;
        }
        let text = format!("{}{}.\n", target::table(&targets), tally(&targets));
        let slips = against.map(|record| record.slips(&targets)).unwrap_or_default();
        write_json(&out.join("targets.json"), &Record::new(targets))?;
        Ok(Verdict { text, slips })
    }
}

fn tally(targets: &[Target]) -> String {
    let met = targets.iter().filter(|target| target.is_met()).count();
    format!("{met} of {} targets are met", targets.len())
}

/// A dash stands for a figure that the trials gave nothing to measure for.
fn figure(value: Option<f32>, decimals: usize) -> String {
    value.map_or("–".into(), |value| format!("{value:.decimals$}"))
}

fn percent(share: Option<f32>) -> String {
    figure(share.map(|share| 100.0 * share), 1)
}
