//! Every sample of every recording, as one table for a spreadsheet.

use serde_json::Value;

use super::Report;
use crate::recording::{ModeSeconds, PhaseMark, Sample};

/// The rest are in alphabetical order. A new column goes at the end of these, so that none moves.
const LAST_COLUMNS: [&str; 6] =
    ["milliwatts", "quality", "radio_wakes", "radio_send_wakes", "map", "exchanging"];

impl Report {
    /// A column for each key of a sample that is no list or table, and one for the power.
    pub fn to_csv(&self) -> Result<Vec<u8>, Box<dyn std::error::Error>> {
        let columns = columns()?;
        let mut csv = csv::Writer::from_writer(Vec::new());
        let names = columns.iter().map(|pointer| pointer[1..].replace('/', "_"));
        csv.write_record(["file".into(), "device".into()].into_iter().chain(names))?;
        for section in &self.sections {
            for sample in &section.recording.samples {
                let mut keys = serde_json::to_value(sample)?;
                let power = section.summary.gauge.milliwatts_at(sample);
                keys["milliwatts"] = power.map(|mw| mw.round_ties_even() as i64).into();
                let cells = columns.iter().map(|pointer| match keys.pointer(pointer) {
                    None | Some(Value::Null) => String::new(),
                    Some(Value::String(text)) => as_text(text),
                    Some(value) => value.to_string(),
                });
                let start = [as_text(&section.file), as_text(section.recording.model())];
                csv.write_record(start.into_iter().chain(cells))?;
            }
        }
        Ok(csv.into_inner()?)
    }
}

/// JSON pointers into a sample, with the time first.
fn columns() -> serde_json::Result<Vec<String>> {
    let (phase, replica_seconds) = (Some(PhaseMark::default()), Some(ModeSeconds::default()));
    let full = serde_json::to_value(Sample { phase, replica_seconds, ..Sample::default() })?;
    let mut columns = vec!["/t".to_owned()];
    let keys = full.as_object().into_iter().flatten();
    for (key, value) in keys.filter(|(key, _)| *key != "t" && !LAST_COLUMNS.contains(&&key[..])) {
        match value {
            Value::Object(inner) => {
                columns.extend(inner.keys().map(|inner| format!("/{key}/{inner}")))
            }
            Value::Array(_) => {}
            _ => columns.push(format!("/{key}")),
        }
    }
    columns.extend(LAST_COLUMNS.map(|key| format!("/{key}")));
    Ok(columns)
}

/// A spreadsheet would run a cell that starts like a formula.
fn as_text(text: &str) -> String {
    let is_formula = text.trim_start().starts_with(['=', '+', '-', '@']);
    format!("{}{text}", if is_formula { "'" } else { "" })
}
