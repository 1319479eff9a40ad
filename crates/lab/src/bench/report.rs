//! The bench's tables and files: `report.html` has every figure, and `figures.md` the few to read first.

use std::path::Path;

use clap::ValueEnum;

use super::figure::{Figure, Record, find};
use super::parts::{hub, sweep};
use super::{Bench, Part, Scope, gate, goals, viewer};
use crate::Error;
use crate::summary::write;
use shunt_measure::page::{Page, Table};

/// Each table of `figures.md`: its heading, and the names of its figures.
const COMPARISONS: [(&str, &[&str]); 10] = [
    (
        "Two cars side by side",
        &[
            "generated controls, typical: *",
            "generated controls, *: error p95",
            "one delay, *: error p95",
        ],
    ),
    ("Races and derbies", &["8-car race, typical: *", "8-car derby, typical: *"]),
    ("Races with pickups", &["* with pickups: time *", "* with pickups: traffic", "4 hard *"]),
    ("Crashes", &["two-car crashes, typical: *", "pile-ups, *: mean *", "long pushes, *: mean *"]),
    ("Rollovers", &["hard side hits, typical: *"]),
    ("Props", &["contested ball, *", "20 props, *"]),
    (
        "Through a hub",
        &["crowd of 100, *", "side by side through a hub, *", "crashes *velocity error*"],
    ),
    ("A host with bots", &["a host with 7 bots, *"]),
    ("Through a relay", &["* through a relay: *"]),
    ("Processor time", &["CPU, *"]),
];

pub(super) fn for_terminal(bench: &Bench, measured: &[Figure], reference: &Record) -> String {
    let parts = bench.only.iter().filter(|&&part| part != Part::Ingredients);
    let mut page = Page::new("");
    for &part in parts.filter(|_| bench.against.is_none()) {
        page.table(by_method(measured.iter().filter(|it| it.part == part)));
    }
    let (goals, tally) = goals::judge(measured);
    page.table(trips(measured, reference)).table(goals);
    page.tables().map(|table| format!("{table}\n")).chain([tally + "\n"]).collect()
}

pub(super) fn write_all(bench: &Bench, out: &Path, record: &Record) -> Result<(), Error> {
    record.save(&out.join("targets.json"))?;
    let figures = &record.figures;
    let [mut brief, mut full] = [(); 2].map(|()| {
        let (mut page, (goals, tally)) = (Page::new("Shunt's figures"), goals::judge(figures));
        page.heading("Goals").paragraph(tally).table(goals);
        page
    });
    for (heading, patterns) in COMPARISONS {
        let named = |pattern| figures.iter().filter(move |it| it.matches(pattern));
        let rows =
            patterns.iter().copied().flat_map(named).filter(|it| it.part != Part::Ingredients);
        brief.heading(heading).table(by_method(rows));
    }
    brief.heading("Without each ingredient").table(trips(figures, record));
    write(&out.join("figures.md"), &brief.to_markdown())?;
    if bench.scope != Scope::Everything {
        return Ok(());
    }

    if bench.runs(Part::Sweep) {
        let svg = sweep::to_svg(figures);
        write(&out.join("images/error-against-bytes.svg"), &svg)?;
        full.heading("Error against bytes").raw(svg);
    }
    if bench.runs(Part::Scale) {
        let svg = hub::to_svg(figures);
        write(&out.join("images/hub-costs.svg"), &svg)?;
        full.heading("Cost against the number of vehicles").raw(svg);
    }
    if bench.runs(Part::Crashes) {
        full.raw(viewer::to_html(bench.seed)?);
    }
    for &part in Part::value_variants().iter().filter(|&&part| bench.runs(part)) {
        full.heading(format!("{part:?}")).table(match part {
            Part::Ingredients => trips(figures, record),
            _ => by_method(figures.iter().filter(|it| it.part == part)),
        });
    }
    write(&out.join("report.html"), &full.to_html())?;
    record.save(&out.join("figures.json"))
}

/// A row for each name, and a column for each method.
fn by_method<'a>(figures: impl Iterator<Item = &'a Figure>) -> Table {
    let figures = Vec::from_iter(figures.cloned());
    let firsts = |key: fn(&Figure) -> &str| {
        let mut seen = std::collections::BTreeSet::new();
        Vec::from_iter(figures.iter().filter(|&it| seen.insert(key(it))))
    };
    let methods = Vec::from_iter(firsts(|it| &it.method).into_iter().map(|it| &it.method[..]));
    let mut table = Table::new([&["Figure"], &methods[..]].concat());
    for Figure { name, unit, .. } in firsts(|it| &it.name) {
        let title = if unit.is_empty() { name.clone() } else { format!("{name}, {unit}") };
        let cell =
            |method: &&str| find(&figures, name, method).map_or(String::new(), Figure::to_string);
        table.row([title].into_iter().chain(methods.iter().map(cell)));
    }
    table
}

fn trips(figures: &[Figure], reference: &Record) -> Table {
    let mut table =
        Table::new(["Ingredient", "Figure that trips the gate", "With", "Limit", "Without"]);
    for trip in figures.iter().filter(|it| it.part == Part::Ingredients) {
        let with = find(&reference.figures, &trip.name, "shunt");
        let limit = with.and_then(gate::limit);
        let values = [with.and_then(Figure::mean), limit, trip.mean()].map(|it| trip.with_unit(it));
        table.row([trip.method.clone(), trip.name.clone()].into_iter().chain(values));
    }
    table
}
