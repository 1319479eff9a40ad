//! Reading a recording, however it was copied off the phone.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use super::{FORMAT, Header, MOST_SAMPLES, Recording, Sample, Traffic};
use shunt_platform::{Readings, text};

/// A sample of a full match takes about 7 kB, and with its devices' results up to 600 kB.
const LONGEST_LINE_BYTES: usize = 1 << 20;
const MOST_LINES: usize = 4 * MOST_SAMPLES;
/// No more of a file is read. `MOST_SAMPLES` of a full match fit.
const MOST_BYTES: u64 = 1 << 30;
const TOTALS: [&str; 4] = ["sent_packets", "sent_bytes", "received_packets", "received_bytes"];

impl Recording {
    /// The error names the file, the line and the cause.
    pub fn load(path: &Path) -> Result<Self, String> {
        Self::open(path).map_err(|cause| format!("{}: {cause}", path.display()))
    }

    /// The error names the line and the cause.
    pub fn open(path: &Path) -> Result<Self, String> {
        File::open(path).map_err(|error| error.to_string()).and_then(Self::read)
    }

    fn read(source: impl Read) -> Result<Self, String> {
        let mut bytes = Vec::new();
        source.take(MOST_BYTES).read_to_end(&mut bytes).map_err(|error| error.to_string())?;
        let is_partial = bytes.len() as u64 == MOST_BYTES;
        let text = text::decode(&bytes);
        drop(bytes);
        // A file may be cut off within a character.
        let mut recording = parse(text.trim_end_matches(char::REPLACEMENT_CHARACTER))?;
        recording.flaws.extend(is_partial.then(|| "Only the first GiB is used.".into()));
        Ok(recording)
    }
}

fn parse(text: &str) -> Result<Recording, String> {
    let (mut recording, mut cut_off) = (None::<Recording>, None);
    for (number, line) in (1..).zip(text.lines().flat_map(|line| line.split('\r'))) {
        let at_line = |cause: String| format!("line {number}: {cause}");
        if number > MOST_LINES {
            return Err(format!("it has over {MOST_LINES} lines"));
        } else if line.len() > LONGEST_LINE_BYTES {
            return Err(at_line(format!("it is over {LONGEST_LINE_BYTES} bytes long")));
        }
        let line = line.trim_start_matches('\u{feff}').trim_ascii().as_bytes();
        if line.is_empty() {
            continue;
        } else if let Some(earlier) = cut_off {
            return Err(format!("line {earlier}: it is cut off, and is not the last"));
        }
        let mut keys = serde_json::from_slice::<Map<String, Value>>(line);
        keys.iter_mut().flat_map(Map::values_mut).for_each(restore_integers);
        match (&mut recording, keys) {
            (None, Ok(keys)) => recording = Some(Recording::new(header(keys).map_err(at_line)?)),
            (None, Err(_)) => {
                return Err(at_line("not a recording, which starts with one line of JSON".into()));
            }
            (Some(recording), Ok(keys)) => {
                recording.push(sample(keys, recording.samples.last()).map_err(at_line)?);
                if !recording.flaws.is_empty() {
                    break;
                }
            }
            (Some(_), Err(error)) if error.is_eof() => cut_off = Some(number),
            (Some(_), Err(error)) => return Err(at_line(syntax_fault(line, error.column()))),
        }
    }
    let mut recording = recording.ok_or("it is empty")?;
    let flaw = |number| format!("The last line ({number}) was cut off, and is left out.");
    recording.flaws.extend(cut_off.map(flaw));
    Ok(recording)
}

/// Quotes the place, since a line is too long to count columns in.
fn syntax_fault(line: &[u8], column: usize) -> String {
    let around = line.get(column.saturating_sub(24)..line.len().min(column + 8));
    let around = String::from_utf8_lossy(around.unwrap_or_default()).replace(char::is_control, " ");
    let is_not_finite = around.contains("NaN") || around.contains("Inf");
    let advice = if is_not_finite { ": write a missing reading as null" } else { "" };
    format!("not a JSON object, at column {column}, in `{around}`{advice}")
}

/// Tools such as pandas write a count as `12.0`.
fn restore_integers(value: &mut Value) {
    match value {
        Value::Array(values) => values.iter_mut().for_each(restore_integers),
        Value::Object(keys) => keys.values_mut().for_each(restore_integers),
        _ => {
            if let Some(whole) = value.as_f64().filter(|n| n.fract() == 0.0 && n.abs() < 1e15) {
                *value = (whole as i64).into();
            }
        }
    }
}

fn header(keys: Map<String, Value>) -> Result<Header, String> {
    match keys.get("format") {
        None => Err("not a recording: it has no \"format\"".into()),
        Some(format) if *format == FORMAT => typed(&keys),
        Some(format) => Err(format!("it has format {format:.20}, and this game reads {FORMAT}")),
    }
}

fn sample(keys: Map<String, Value>, before: Option<&Sample>) -> Result<Sample, String> {
    if let Some(key) = ["t"].iter().chain(&TOTALS).find(|key| !keys.contains_key(**key)) {
        return Err(if keys.contains_key("format") {
            "a second recording starts here: keep each in a file of its own".into()
        } else {
            format!("\"{key}\" is missing")
        });
    }
    // Serde loses the path within a flattened part, so those are asked for their own errors.
    let sample: Sample = typed(&keys).map_err(|error| {
        typed::<Traffic>(&keys).err().or(typed::<Readings>(&keys).err()).unwrap_or(error)
    })?;
    let (earliest, least) = before.map_or((0.0, Traffic::default()), |s| (s.t, s.socket));
    let times = [("t", sample.t), ("unix_time", sample.unix_time.unwrap_or_default())];
    if let Some((key, time)) = times.into_iter().find(|&(_, time)| time > 1e11) {
        return Err(format!("\"{key}\" is {time:e}, which is not a time in seconds"));
    } else if sample.t < earliest {
        return Err(format!("\"t\" goes back from {earliest} to {}", sample.t));
    }
    match (0..TOTALS.len()).find(|&index| sample.socket.totals()[index] < least.totals()[index]) {
        Some(index) => Err(format!("\"{}\" falls, but it is a running total", TOTALS[index])),
        None => Ok(sample),
    }
}

/// The error names the key.
fn typed<T: DeserializeOwned>(keys: &Map<String, Value>) -> Result<T, String> {
    serde_path_to_error::deserialize(keys).map_err(|error| {
        let (key, cause) = (error.path().to_string(), error.inner().to_string());
        format!("\"{key:.120}\": {cause:.120}").replace(char::is_control, " ")
    })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::recording::PeerSample;
    use crate::simulated::SimulatedPhone;

    fn text_of(recording: &Recording) -> String {
        let peers = vec![PeerSample { name: "王\"\n".into(), ..PeerSample::default() }];
        let line =
            |s: &Sample| serde_json::to_string(&Sample { peers: peers.clone(), ..s.clone() });
        let lines = recording.samples.iter().map(line);
        let lines = [serde_json::to_string(&recording.header)].into_iter().chain(lines);
        lines.map(|line| line.unwrap() + "\n").collect()
    }

    fn text() -> String {
        text_of(&SimulatedPhone::default().plays(2, 1))
    }

    fn read(bytes: impl AsRef<[u8]>) -> Result<Recording, String> {
        Recording::read(bytes.as_ref())
    }

    #[test]
    fn a_copied_file_reads_like_the_original() {
        let (text, original) = (text(), read(text()).unwrap());
        assert_eq!((original.samples.len(), &original.peers[&0].last.name[..]), (3, "王\"\n"));
        let utf16 = |bytes: fn(u16) -> [u8; 2]| {
            format!("\u{feff}{text}").encode_utf16().flat_map(bytes).collect()
        };
        let copies: [Vec<u8>; 8] = [
            text.replace("\"others\":1,", "\"others\":1.0,").into(),
            format!("\u{feff}{}", text.replace('\n', "\r\n")).into(),
            text.replace('\n', "\r").into(),
            format!("\n{}", text.replace('\n', " \n\n")).into(),
            text.trim_end().into(),
            format!("{text}{}", "\0".repeat(200_000)).into(),
            utf16(u16::to_le_bytes),
            utf16(u16::to_be_bytes),
        ];
        for copy in copies {
            assert_eq!(read(copy).as_ref(), Ok(&original));
        }
    }

    #[test]
    fn a_last_line_that_is_cut_anywhere_costs_only_itself() {
        let text = text();
        let last_line = text.trim_end().rfind('\n').unwrap() + 1;
        for length in last_line + 1..text.len() - 1 {
            let recording = read(&text.as_bytes()[..length]).unwrap();
            assert_eq!(recording.samples.len(), 2);
            assert_eq!(recording.flaws, ["The last line (4) was cut off, and is left out."]);
        }
    }

    #[test]
    fn the_bare_format_is_enough_and_anything_less_is_named() {
        let line =
            r#"{"t":1,"sent_packets":1,"sent_bytes":9,"received_packets":0,"received_bytes":0}"#;
        let file = |rest: &str| format!("{{\"format\":1}}\n{line}\n{rest}");
        assert_eq!(read(file("")).unwrap().samples[0].socket.ip_bytes(), [37.0, 0.0]);
        let changed = |from, to| file(&line.replace(from, to));
        let cases = [
            (String::new(), "it is empty"),
            ("t,x,y\n".into(), "line 1: not a recording"),
            (line.into(), "line 1: not a recording: it has no \"format\""),
            ("{\"format\":2}".into(), "line 1: it has format 2"),
            ("x".repeat(1_100_000), "line 1: it is over 1048576 bytes"),
            (file("{\"format\":1}"), "line 3: a second recording"),
            (file(&format!("{{\"t\":\n{line}")), "line 3: it is cut off"),
            (file("[]"), "line 3: not a JSON object"),
            (
                file("{\"t\":NaN}"),
                "line 3: not a JSON object, at column 6, in `{\"t\":NaN}`: write",
            ),
            (changed("\"t\":1,", ""), "line 3: \"t\" is missing"),
            (changed("\"t\":1", "\"t\":0.5"), "line 3: \"t\" goes back"),
            (changed("}", ",\"unix_time\":2e12}"), "line 3: \"unix_time\" is 2e12"),
            (changed(":9", ":8"), "line 3: \"sent_bytes\" falls"),
            (changed("}", ",\"charging\":\"no\"}"), "line 3: \"charging\": invalid type"),
            (changed(":9", ":-9"), "line 3: \"sent_bytes\": invalid value"),
            (changed("}", ",\"phase\":{\"run\":[]}}"), "line 3: \"phase.run\": invalid type"),
        ];
        for (text, cause) in cases {
            let error = read(text).unwrap_err();
            assert!(error.starts_with(cause), "{error}");
        }
    }

    proptest! {
        #[test]
        fn a_damaged_file_is_refused_by_line_or_summed_up(
            at in any::<prop::sample::Index>(),
            junk in "[-0-9e\"{}:,\n]{1,4}|e300|9{18}",
        ) {
            let mut bytes = text().into_bytes();
            let at = at.index(bytes.len());
            bytes.splice(at..at, junk.bytes());
            match read(bytes) {
                Ok(recording) => {
                    let figures = crate::Summary::of(&recording).figures;
                    prop_assert!(figures.iter().all(|(_, text)| !text.contains("NaN")));
                }
                Err(error) => prop_assert!(error.starts_with("line "), "{}", error),
            }
        }
    }
}
