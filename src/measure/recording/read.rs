//! Reading a recording, however it was copied off the phone.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use super::{FORMAT, Header, MOST_SAMPLES, Recording, Sample, Traffic};

/// A sample of a full match takes about 7 kB.
const LONGEST_LINE_BYTES: usize = 64 * 1024;
const MOST_ZEROS: usize = 4 << 20;
const MOST_LINES: usize = 4 * MOST_SAMPLES;
/// UTF-16, which is what PowerShell's `>` writes, is converted in memory.
const LARGEST_UTF16_BYTES: u64 = 256 << 20;
const TOTALS: [&str; 4] = ["sent_packets", "sent_bytes", "received_packets", "received_bytes"];

impl Recording {
    /// The error names the file, the line and the cause.
    pub(crate) fn load(path: &Path) -> Result<Self, String> {
        let file = File::open(path).map_err(|error| error.to_string());
        file.and_then(|file| Self::read(BufReader::new(file)))
            .map_err(|cause| format!("{}: {cause}", path.display()))
    }

    fn read(mut source: impl BufRead) -> Result<Self, String> {
        let decode = match source.fill_buf().map_err(|error| error.to_string())? {
            [0xff, 0xfe, ..] => u16::from_le_bytes,
            [0xfe, 0xff, ..] => u16::from_be_bytes,
            _ => return parse(source),
        };
        let mut bytes = Vec::new();
        source.take(LARGEST_UTF16_BYTES + 1).read_to_end(&mut bytes).map_err(|e| e.to_string())?;
        if bytes.len() as u64 > LARGEST_UTF16_BYTES {
            return Err("it is over 256 MiB of UTF-16: save it as UTF-8".into());
        }
        let units: Vec<u16> = bytes.as_chunks().0.iter().copied().map(decode).collect();
        parse(String::from_utf16_lossy(&units).as_bytes())
    }
}

fn parse(mut source: impl BufRead) -> Result<Recording, String> {
    let (mut recording, mut cut_off, mut bytes) = (None::<Recording>, None, Vec::new());
    for number in 1.. {
        let at_line = |cause: String| format!("line {number}: {cause}");
        let Some(line) = next_line(&mut source, &mut bytes).map_err(|e| at_line(e.to_string()))?
        else {
            break;
        };
        if number > MOST_LINES {
            return Err(format!("it has over {MOST_LINES} lines"));
        } else if line.is_empty() {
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

/// The next line, whichever way it ends, less any BOM, spaces, or the zeros that a power cut leaves.
fn next_line<'a>(source: &mut impl BufRead, line: &'a mut Vec<u8>) -> io::Result<Option<&'a [u8]>> {
    line.clear();
    let mut zeros = 0;
    for byte in source.by_ref().bytes() {
        match byte? {
            0 => zeros += 1,
            byte => line.push(byte),
        }
        if line.ends_with(b"\n") || line.ends_with(b"\r") {
            break;
        } else if line.len() > LONGEST_LINE_BYTES {
            return Err(io::Error::other(format!("it is over {LONGEST_LINE_BYTES} bytes long")));
        } else if zeros > MOST_ZEROS {
            return Err(io::Error::other("it is filled with zeros"));
        }
    }
    if line.ends_with(b"\r") && source.fill_buf()?.first() == Some(&b'\n') {
        source.consume(1);
    }
    let text = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line).trim_ascii();
    Ok((!line.is_empty()).then_some(text))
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
        Some(format) if *format == FORMAT => typed(keys, &Header::default()),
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
    let sample = typed(keys, &Sample::default())?;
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

/// Serde does not say which key was wrong, so on failure each is tried alone in a `sound` value.
fn typed<T: DeserializeOwned + serde::Serialize>(
    keys: Map<String, Value>,
    sound: &T,
) -> Result<T, String> {
    T::deserialize(&keys).map_err(|error| {
        let blame = |(key, value): (&String, &Value)| {
            let mut alone = serde_json::to_value(sound).ok()?;
            *alone.get_mut(key)? = value.clone();
            let error = T::deserialize(alone).err()?.to_string();
            Some(format!("\"{key}\": {:.120}", error.replace(char::is_control, " ")))
        };
        keys.iter().find_map(blame).unwrap_or_else(|| error.to_string())
    })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::measure::recording::PeerSample;
    use crate::measure::simulated::Phone;
    use crate::testing::seeded;

    fn text_of(recording: &Recording) -> String {
        let peers = vec![PeerSample { name: "王\"\n".into(), ..PeerSample::default() }];
        let line =
            |s: &Sample| serde_json::to_string(&Sample { peers: peers.clone(), ..s.clone() });
        let lines = recording.samples.iter().map(line);
        let lines = [serde_json::to_string(&recording.header)].into_iter().chain(lines);
        lines.map(|line| line.unwrap() + "\n").collect()
    }

    fn text() -> String {
        text_of(&Phone::default().plays(2, 1))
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
            ("x".repeat(70_000), "line 1: it is over 65536 bytes"),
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
        ];
        for (text, cause) in cases {
            let error = read(text).unwrap_err();
            assert!(error.starts_with(cause), "{error}");
        }
    }

    proptest! {
        #![proptest_config(seeded())]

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
                    let figures = crate::measure::Summary::of(&recording).figures;
                    prop_assert!(figures.iter().all(|(_, text)| !text.contains("NaN")));
                }
                Err(error) => prop_assert!(error.starts_with("line "), "{}", error),
            }
        }
    }
}
