//! Recordings as a page, as CSV, and as tables for a terminal.

mod csv;
mod devices;
mod plots;

use std::collections::BTreeSet;
use std::time::{Duration, UNIX_EPOCH};

use super::conclusion::ONE_WAY_NOTE;
use super::costs::{COSTS, DRAIN, POWER};
use super::figure::{duration, rounded, shown, signed};
use super::page::{Page, Table};
use super::phases::{BenchmarkResult, PhaseResult, listed};
use super::recording::{Recording, Sample, Traffic, longest, rate, seconds, stretches};
use super::summary::{Summary, loss};
use devices::DeviceBenchmark;

const NONE: &str = "–";
/// There are four, so this only bounds the work that a file can ask for.
const MOST_METHODS: usize = 8;

pub struct Report {
    /// In order of time.
    sections: Vec<Section>,
    benchmarks: Vec<DeviceBenchmark>,
    /// Why each file that was left out could not be read.
    skipped: Vec<String>,
}

struct Section {
    file: String,
    /// Short, and unlike any other section's.
    label: String,
    recording: Recording,
    summary: Summary,
}

impl Report {
    /// Each recording comes with the name of its file.
    pub fn new(mut recordings: Vec<(String, Recording)>) -> Self {
        recordings.sort_by_key(|(_, it)| (it.header.started.is_none(), it.header.started.clone()));
        let section = |(number, (file, recording)): (usize, (String, Recording))| {
            let player = recording.setting("name").map(|name| format!(" ({name})"));
            let label = format!("{number}. {}{}", recording.model(), player.unwrap_or_default());
            Section { file, label, summary: Summary::of(&recording), recording }
        };
        let sections = Vec::from_iter((1..).zip(recordings).map(section));
        Self { benchmarks: devices::benchmarks(&sections), sections, skipped: Vec::new() }
    }

    pub fn with_skipped(self, skipped: Vec<String>) -> Self {
        Self { skipped, ..self }
    }

    pub fn to_html(&self) -> String {
        let mut page = Page::new("Shunt: accuracy, bandwidth and battery");
        for DeviceBenchmark { label, result, .. } in &self.benchmarks {
            page.heading(format!("Result: {label}"));
            result.caveats().inspect(|caveats| _ = page.warning(caveats));
            page.subheading(result.conclusion("hybrid"));
            page.raw(result.charts().map(|chart| chart.to_svg()).concat());
            result.other_conclusions().for_each(|text| _ = page.paragraph(text));
        }
        if !self.benchmarks.is_empty() {
            page.paragraph(format!(
                "Shorter bars are better, and each whisker is a 95% margin. Idle is the same game \
                 with no replication. Position error is the mean distance from where another \
                 device's vehicle was drawn to where it really was at that instant. {ONE_WAY_NOTE}"
            ));
        }
        for cause in &self.skipped {
            page.warning(format!("Left out: {cause}"));
        }
        page.heading("Phones and methods").table(self.comparison()).paragraph(
            "Traffic is both ways, with IP and UDP headers. CPU is a percentage of one core. A \
             wake is a packet, sent or received, after 10 ms or more with none. A \
             margin (±) covers the scatter 19 times in 20. A match is represented by its longest \
             unbroken stretch with each method. Separate matches differ in driving, heat and \
             brightness too, so only a benchmark's phases show what a method alone costs.",
        );
        if self.sections.len() > 1 {
            plots::compare(&mut page, &self.sections);
        }
        for DeviceBenchmark { label, result, .. } in
            self.benchmarks.iter().filter(|it| it.is_second_hand)
        {
            page.heading(label).paragraph("From another device's recording.");
            page.table(differences(result)).table(totals(result));
        }
        self.sections.iter().for_each(|section| section.describe(&mut page));
        page.to_html()
    }

    pub fn to_text(&self) -> String {
        let mut text = String::new();
        for DeviceBenchmark { label, result, .. } in &self.benchmarks {
            text += &format!("{label}: {}\n", result.conclusion("hybrid"));
            text += &result.caveats().map_or("\n".into(), |caveats| caveats + "\n\n");
            text.extend(result.charts().map(|chart| chart.to_string()));
            text.extend(result.other_conclusions().map(|conclusion| conclusion + "\n"));
            text += "\n";
        }
        if !self.benchmarks.is_empty() {
            text += &format!("{ONE_WAY_NOTE}\n\n");
        }
        text += &self.comparison().to_string();
        for DeviceBenchmark { label, result, .. } in &self.benchmarks {
            text += &format!("\n{label}\n{}\n{}", differences(result), totals(result));
        }
        for Section { label, summary, .. } in &self.sections {
            text.extend(summary.warnings.iter().map(|warning| format!("\n{label}: {warning}\n")));
        }
        // A terminal would obey the control characters in a name.
        text.replace(|c: char| c.is_control() && c != '\n', " ")
    }

    /// In order of time.
    fn comparison(&self) -> Table {
        let mut rows = Vec::new();
        let mut add = |label: &str, time, [mode, map, method]: [_; 3], seconds, others, costs| {
            let place = [date(time), mode, map, method].map(or_none);
            let cells = [label.into()].into_iter().chain(place);
            let cells = cells.chain([duration(seconds), or_none::<u8>(others)]).chain(costs);
            rows.push((time, Vec::from_iter(cells)));
        };
        for section @ Section { label, recording, summary, .. } in &self.sections {
            for (method, run) in methods(&recording.samples) {
                let others = run.iter().filter_map(|sample| sample.others).max();
                let mut costs = COSTS.map(|cost| or_none(rate(&[run], cost.total).map(rounded)));
                let drain = summary.gauge.drain(run);
                [costs[POWER], costs[DRAIN]] = [drain.milliwatts, drain.percent_an_hour].map(shown);
                let map = listed(run, |sample| &sample.map).or(section.first_map());
                let what = [listed(run, |sample| &sample.mode), map, method.map(String::from)];
                add(label, run[0].unix_time, what, seconds(run), others, costs);
            }
        }
        for DeviceBenchmark { label, result, .. } in &self.benchmarks {
            for PhaseResult { name, seconds, costs, .. } in &result.phases {
                let what = [result.mode.clone(), result.map.clone(), Some(format!("{name} phase"))];
                add(label, result.unix_time, what, *seconds, result.others, costs.map(shown));
            }
        }
        rows.sort_by(|(a, _), (b, _)| a.unwrap_or(f64::MAX).total_cmp(&b.unwrap_or(f64::MAX)));
        let headings = ["Device", "Began, UTC", "Mode", "Map", "Method", "Measured", "Others"];
        let mut table = Table::new(headings.into_iter().chain(COSTS.map(|it| it.heading)));
        rows.into_iter().for_each(|(_, cells)| table.row(cells));
        table
    }
}

/// To the minute.
fn date(unix_time: Option<f64>) -> Option<String> {
    // humantime stops at the year 9999.
    let since = Duration::from_secs_f64(unix_time.filter(|time| (0.0..2e11).contains(time))?);
    Some(humantime::format_rfc3339(UNIX_EPOCH + since).to_string()[..16].replace('T', " "))
}

/// The longest unbroken run of each method outside benchmarks.
fn methods(samples: &[Sample]) -> Vec<(Option<&str>, &[Sample])> {
    let has_benchmark = samples.iter().any(|sample| sample.phase.is_some());
    let is_alike =
        |a: &Sample, b: &Sample| (&a.method, a.phase.is_some()) == (&b.method, b.phase.is_some());
    let runs: Vec<&[Sample]> = stretches(samples)
        .flat_map(|stretch| stretch.chunk_by(is_alike))
        // The wait for a benchmark is no match.
        .filter(|run| run[0].phase.is_none() && (!has_benchmark || seconds(run) >= 300.0))
        .collect();
    let names: BTreeSet<_> = runs.iter().map(|run| run[0].method.as_deref()).collect();
    let of =
        |name| (name, longest(runs.iter().copied().filter(|run| run[0].method.as_deref() == name)));
    names.into_iter().take(MOST_METHODS).map(of).collect()
}

impl Section {
    /// For the first release's samples, which name no map. Only a host's settings do.
    fn first_map(&self) -> Option<String> {
        self.recording.setting("map").map(String::from)
    }

    fn describe(&self, page: &mut Page) {
        let Self { recording, summary, .. } = self;
        page.heading(&self.label).paragraph(self.provenance());
        for warning in &summary.warnings {
            page.warning(warning);
        }
        for benchmark in &summary.benchmarks {
            page.subheading("Benchmark").table(differences(benchmark)).table(totals(benchmark));
        }
        if !summary.benchmarks.is_empty() {
            page.paragraph(
                "In the idle phase, bots drive and the scene is drawn, but no snapshot is sent. \
                 Differences are taken within each round, and margins come from the scatter \
                 between rounds. About one difference in twenty stands out by chance. The 95th \
                 percentile is the mean of each round's. Crashes are those between two devices, \
                 and how far apart the two felt them is a median.",
            );
        }
        page.subheading("The whole recording").table(figures(summary));
        if !summary.gauge.findings.is_empty() {
            page.paragraph(summary.gauge.findings.join(" "));
        }
        plots::describe(page, self);
        if !recording.peers.is_empty() || !recording.kinds.is_empty() {
            page.subheading("Traffic by player and by kind of message");
            page.table(peers(recording)).table(kinds(recording));
        }
    }

    fn provenance(&self) -> String {
        let header = &self.recording.header;
        let mut facts = vec![self.file.clone()];
        facts.extend(header.device.iter().map(|device| device.system.clone()));
        facts.extend(header.started.iter().map(|time| format!("started {time}")));
        facts.extend(header.game_version.iter().map(|version| format!("Shunt {version}")));
        for (name, value) in header.settings.iter().filter(|(_, value)| !value.is_null()) {
            let value = value.as_str().map_or_else(|| value.to_string(), String::from);
            facts.push(format!("{name}: {value}"));
        }
        facts.join(" · ")
    }
}

/// In two pairs of columns, to keep the table short.
fn figures(summary: &Summary) -> Table {
    let (left, right) = summary.figures.split_at(summary.figures.len().div_ceil(2));
    let mut table = Table::new(["Figure", "Value", "Figure", "Value"]);
    for (index, figure) in left.iter().enumerate() {
        let pairs = [figure].into_iter().chain(right.get(index));
        table.row(pairs.flat_map(|(name, value)| [name, value]));
    }
    table
}

/// A column for each method.
fn totals(benchmark: &BenchmarkResult) -> Table {
    let methods = || benchmark.phases.iter().filter(|phase| !phase.is_idle());
    let mut table = Table::new(["Totals"].into_iter().chain(methods().map(|it| &it.name[..])));
    let fullest = methods().map(|method| &method.totals).max_by_key(|totals| totals.len());
    for (name, _) in fullest.into_iter().flatten() {
        let values = methods().map(|method| or_none(method.total(name)));
        table.row([name.to_owned()].into_iter().chain(values));
    }
    table.row(["Rounds".into()].into_iter().chain(methods().map(|it| it.rounds.to_string())));
    table
}

fn differences(benchmark: &BenchmarkResult) -> Table {
    let mut table = Table::new(["Difference"].into_iter().chain(COSTS.map(|it| it.heading)));
    for difference in &benchmark.differences {
        table.row([difference.name.clone()].into_iter().chain(difference.costs.map(signed)));
    }
    table
}

const TRAFFIC: [&str; 6] =
    ["Packets out", "Bytes out", "With headers", "Packets in", "Bytes in", "With headers"];

fn traffic_cells(traffic: &Traffic) -> [String; TRAFFIC.len()] {
    let [packets_out, bytes_out, packets_in, bytes_in] = traffic.totals().map(|n| n.to_string());
    let [ip_out, ip_in] = traffic.ip_bytes().map(|bytes| bytes.to_string());
    [packets_out, bytes_out, ip_out, packets_in, bytes_in, ip_in]
}

fn peers(recording: &Recording) -> Table {
    let link = ["Round trip, ms", "Jitter, ms", "Lost"];
    let mut table = Table::new(["Player"].into_iter().chain(TRAFFIC).chain(link));
    for history in recording.peers.values() {
        let peer = &history.last;
        let delays = history
            .mean_round_trip_and_jitter_ms()
            .map(|ms| or_none(ms.map(|ms| format!("{ms:.1}"))));
        let lost =
            peer.missed_packets.and_then(|missed| loss(missed, peer.traffic.received_packets));
        let cells = traffic_cells(&peer.traffic).into_iter().chain(delays).chain([or_none(lost)]);
        table.row([format!("{}: {}", peer.player, peer.name)].into_iter().chain(cells));
    }
    table
}

fn kinds(recording: &Recording) -> Table {
    let mut table = Table::new(["Kind"].into_iter().chain(TRAFFIC));
    let kinds = recording.kinds.iter().map(|(name, traffic)| (&name[..], traffic));
    for (name, traffic) in kinds.chain(recording.samples.last().map(|last| ("all", &last.socket))) {
        table.row([name.to_owned()].into_iter().chain(traffic_cells(traffic)));
    }
    table
}

fn or_none<T: ToString>(value: Option<T>) -> String {
    value.map_or(NONE.into(), |value| value.to_string())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::simulated::SimulatedPhone;
    use crate::timetable::{Extras, Length, Timetable};

    #[test]
    fn a_recording_of_the_first_release_gives_the_same_csv_with_new_columns_last() {
        let folder = std::path::Path::new("tests/fixtures/0.1.0");
        let recording = Recording::load(&folder.join("recording.jsonl")).unwrap();
        assert_eq!((recording.peers.len(), &recording.flaws[..]), (1, &[][..]));
        let csv = Report::new(vec![("recording.jsonl".into(), recording)]).to_csv().unwrap();
        let released = std::fs::read_to_string(folder.join("samples.csv")).unwrap();
        let endings = std::iter::once(",quality,radio_wakes,radio_send_wakes,map,exchanging")
            .chain(std::iter::repeat(",,,,,"));
        let expected: String =
            released.lines().zip(endings).map(|(row, end)| format!("{row}{end}\n")).collect();
        assert_eq!(String::from_utf8(csv).unwrap(), expected);
    }

    #[test]
    fn phones_and_methods_are_compared_and_names_stay_text() {
        let timetable = Timetable { run: 1, length: Length::QUICK, extras: Extras::default() };
        let benchmark = SimulatedPhone::default().runs(200, 1, Some(timetable), |_, _| 0.0);
        let mut plugged =
            SimulatedPhone { charges_until_s: u32::MAX, ..SimulatedPhone::default() }.plays(60, 1);
        plugged.header.settings.insert("name".into(), "<img src=x>".into());
        plugged.samples[41..].iter_mut().for_each(|sample| sample.method = Some("hybrid".into()));
        let files = [("a", benchmark), ("=b", plugged), ("c", Recording::default())];
        let report = Report::new(files.map(|(file, recording)| (file.into(), recording)).into());

        let text = report.to_text();
        let row = |start: &str| {
            let words = |line: &str| line.split_whitespace().collect::<Vec<_>>().join(" ");
            text.lines()
                .map(words)
                .find(|line| line.contains(start))
                .unwrap_or_else(|| panic!("{text}"))
        };
        assert!(row("hybrid phase").contains(" 2.720 ± 0.005 40.00 ± 0.08 "), "{text}");
        assert!(row("hybrid 19 s").contains("on the charger on the charger"), "{text}");
        assert!(row("hybrid less idle").contains("+2.448 ± 0.009"), "{text}");
        assert!(row("3. Unknown device").ends_with("within its first second."), "{text}");

        assert!(text.starts_with("1. Simulated phone: Against hybrid, shunt had "), "{text}");
        assert!(
            text.contains("\nPosition error, cm\n  interpolate  ██") && text.contains(ONE_WAY_NOTE)
        );
        assert!(
            row("within 7 m").ends_with("90.0 37.5 3.00") && row("Crashes").ends_with("24 24 24")
        );
        // Each method's own, with no idling mixed in: interpolate, hybrid and then shunt.
        assert!(row("MB an hour").starts_with("MB an hour 9.79 9.79 3."), "{text}");
        assert!(row("Radio wakes").contains("second 30.0, sending 20.0 "), "{text}");

        let html = report.to_html();
        assert!(html.find(">Power, mW</text>").unwrap() < html.find("<table").unwrap());
        assert!(html.contains(">hybrid</text>") && html.matches("MB an hour").count() == 2);
        assert!(html.contains("&lt;img src=x&gt;") && !html.contains("<img"));
        assert!(html.matches("<svg").count() > 8);

        let csv = String::from_utf8(report.to_csv().unwrap()).unwrap();
        assert_eq!(csv.lines().count(), 1 + 201 + 61);
        assert!(csv.starts_with("file,device,t,") && csv.contains("\n'=b,Simulated phone,0.0,"));
    }

    fn recorded_at(name: &str, began: u32, timetable: Option<Timetable>) -> Recording {
        let mut recording = SimulatedPhone::default().runs(200, 1, timetable, |_, _| 0.0);
        recording.header.settings.insert("name".into(), name.into());
        for sample in &mut recording.samples {
            sample.unix_time = Some(f64::from(began) + sample.t);
            (sample.mode, sample.map) = (Some("derby".into()), Some("quarry".into()));
        }
        recording
    }

    #[test]
    fn one_file_gives_every_device_once_and_rows_are_in_order_of_time() {
        let timetable =
            Some(Timetable { run: 1, length: Length::QUICK, extras: Extras::default() });
        // Both have the default name.
        let [mut host, guest] = [7200, 7199].map(|began| recorded_at("Ann", began, timetable));
        let device = |name: &str, recording: Option<&Recording>| crate::DeviceResult {
            run: 1,
            name: name.into(),
            model: Some("Pixel".into()),
            dropped_in_round: recording.is_none().then_some(2),
            result: recording.map(|it| Summary::of(it).benchmarks.remove(0)),
        };
        let results = [device("Ann", Some(&host)), device("Ann", Some(&guest)), device("Cy", None)];
        let results = serde_json::from_str(&serde_json::to_string(&results).unwrap()).unwrap();
        host.push(Sample { results, ..host.samples[200].clone() });
        let text = |recordings: &[&Recording]| {
            Report::new(recordings.iter().map(|&it| (String::new(), it.clone())).collect())
                .to_text()
        };
        let (alone, earlier) = (text(&[&host]), recorded_at("Bo", 60, None));
        assert!(alone.contains("\nPixel (Ann): Against hybrid, shunt had 92% less"), "{alone}");
        assert!(alone.contains(".\nCy dropped out in round 3.\n") && !alone.contains("Spoilt"));
        let all = text(&[&host, &guest, &earlier]);
        assert_eq!([&alone, &all].map(|text| text.matches(" shunt phase").count()), [2, 2]);
        let rows = ["00:01  derby  quarry  shunt ", "02:00  derby  quarry  idle phase"];
        assert!(rows.map(|row| all.find(row).expect(&all)).is_sorted());
    }
}
