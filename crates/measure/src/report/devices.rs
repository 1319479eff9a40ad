//! Every device's benchmarks, from its own recording or from another device's.

use std::collections::{BTreeMap, BTreeSet};

use super::Section;
use crate::phases::BenchmarkResult;

pub(super) struct DeviceBenchmark {
    pub label: String,
    pub result: BenchmarkResult,
    /// Its own recording is not in the report.
    pub is_second_hand: bool,
}

/// In order of time, each once. Phones' clocks differ, so a run has the time of its first device.
pub(super) fn benchmarks(sections: &[Section]) -> Vec<DeviceBenchmark> {
    let (mut all, mut seen) = (Vec::new(), BTreeSet::new());
    // The millisecond of its first sample tells apart two devices of one name.
    let mut is_new = |name: &str, result: &BenchmarkResult| {
        seen.insert((
            name.to_owned(),
            result.run,
            result.unix_time.map(|t| (t * 1e3).round() as i64),
        ))
    };
    for section in sections {
        for mut result in section.summary.benchmarks.iter().cloned() {
            let listed = section.recording.results.get(&result.run).and_then(|all| all.first());
            let name = listed.map(|own| &own.name[..]).or(section.recording.setting("name"));
            is_new(name.unwrap_or_default(), &result);
            result.map = result.map.or(section.first_map());
            all.push(DeviceBenchmark {
                label: section.label.clone(),
                result,
                is_second_hand: false,
            });
        }
    }
    for device in sections.iter().flat_map(|section| section.recording.results.values()).flatten() {
        if let Some(mut result) = device.result.clone().filter(|it| is_new(&device.name, it)) {
            result.dropouts.extend(device.dropout());
            let model = device.model.as_deref().unwrap_or("Unknown device");
            let label = format!("{model} ({})", device.name);
            all.push(DeviceBenchmark { label, result, is_second_hand: true });
        }
    }
    all.retain(|it| !it.result.phases.is_empty());
    let mut starts = BTreeMap::new();
    for DeviceBenchmark { result, .. } in &mut all {
        result.unix_time = *starts.entry(result.run).or_insert(result.unix_time);
    }
    all.sort_by_key(|it| it.result.unix_time.map(|t| t as i64));
    all
}
