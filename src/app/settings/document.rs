//! Reads settings from text one value at a time, so that a bad one costs only itself.

use toml::{Table, Value};
use toml_edit::{DocumentMut, Item, TableLike};

use super::choices::Settings;
use shunt_game::Rules;
use shunt_net::MAX_PLAYERS;

const FORMAT: i64 = 1;
const BEST_LAPS: &str = "best_laps_ms";
const TALLY: &str = "tally";
/// Text with more lines than this that are not TOML is not a settings file.
const MOST_BROKEN_LINES: usize = 20;

pub(super) struct Document {
    pub settings: Settings,
    /// As valid TOML, with its comments and the keys that this game does not know.
    pub text: String,
    /// The file's format, if a later game wrote it.
    pub newer_format: Option<i64>,
    /// Each value or line that was left out, as it was written.
    pub rejected: Vec<String>,
}

impl Document {
    /// What the text lacks, or has wrong, comes from `defaults`.
    pub(super) fn parse(text: &str, defaults: &Settings) -> Result<Self, String> {
        let (table, text, rejected) = parse_lines(text)?;
        let mut document = Self { settings: defaults.clone(), text, newer_format: None, rejected };
        let known = to_table(defaults);
        for (written_key, value) in table {
            let key = written_key.to_lowercase();
            match (key.as_str(), value) {
                ("format", value) => document.read_format(&value),
                (BEST_LAPS | TALLY, Value::Table(numbers)) => {
                    numbers
                        .iter()
                        .for_each(|(name, value)| document.read_number(&key, name, value));
                }
                (_, value) if known.contains_key(&key) => document.read_value(&key, &value),
                _ => {}
            }
        }
        document.settings.name = document.settings.profile().name;
        Ok(document)
    }

    fn read_format(&mut self, value: &Value) {
        match spellings(value).find_map(|value| value.as_integer()) {
            Some(FORMAT) => {}
            Some(format) if format > FORMAT => self.newer_format = Some(format),
            _ => self.rejected.push(format!("format = {value}")),
        }
    }

    fn read_number(&mut self, table: &str, name: &str, value: &Value) {
        let (numbers, least) = match table {
            TALLY => (&mut self.settings.tally, 0),
            _ => (&mut self.settings.best_laps_ms, 1),
        };
        match spellings(value).find_map(|it| it.try_into().ok().filter(|&it: &u32| it >= least)) {
            Some(number) => _ = numbers.insert(name.to_lowercase(), number),
            None => self.rejected.push(format!("{name} = {value}")),
        }
    }

    fn read_value(&mut self, key: &str, value: &Value) {
        let with = |value| {
            let mut table = to_table(&self.settings);
            table.insert(key.into(), value);
            table.try_into().ok().filter(is_in_range)
        };
        match spellings(value).find_map(with) {
            Some(settings) => self.settings = settings,
            None => self.rejected.push(format!("{key} = {value}")),
        }
    }
}

/// A [`Document::text`] with these values, and all else as it was.
pub(super) fn to_text(settings: &Settings, old_text: &str) -> String {
    let new = format!("format = {FORMAT}\n{}", to_table(settings));
    let [mut old, new] =
        [old_text, &new].map(|text| text.parse::<DocumentMut>().unwrap_or_default());
    update(old.as_table_mut(), new.as_table());
    old.to_string()
}

fn update(table: &mut dyn TableLike, values: &dyn TableLike) {
    for (key, new) in values.iter() {
        let mut is_there = false;
        for (_, old) in table.iter_mut().filter(|(written, _)| written.to_lowercase() == key) {
            is_there = true;
            replace(old, new);
        }
        if !is_there {
            table.insert(key, new.clone());
        }
    }
}

fn replace(old: &mut Item, new: &Item) {
    if let (Some(old), Some(new)) = (old.as_table_like_mut(), new.as_table_like()) {
        let keys: Vec<String> = old.iter().map(|(key, _)| key.into()).collect();
        for key in keys.iter().filter(|key| !new.contains_key(&key.to_lowercase())) {
            old.remove(key);
        }
        return update(old, new);
    }
    let comments = old.as_value().map(|value| value.decor().clone());
    *old = new.clone();
    if let Some((value, comments)) = old.as_value_mut().zip(comments) {
        *value.decor_mut() = comments;
    }
}

fn to_table(settings: &Settings) -> Table {
    Table::try_from(settings).expect("every setting is a TOML value")
}

fn is_in_range(settings: &Settings) -> bool {
    [30, 60].contains(&settings.frame_cap)
        && settings.colour < MAX_PLAYERS
        && settings.bots < MAX_PLAYERS
        && Rules::LAPS.contains(&settings.laps)
        && Settings::SENSITIVITIES.contains(&settings.sensitivity)
        && Settings::CONTROL_SIZES.contains(&settings.control_size)
        && Settings::VOLUMES.contains(&settings.volume)
}

/// The value as written, which is how a name keeps its case, and then what else it may mean.
fn spellings(value: &Value) -> impl Iterator<Item = Value> + use<> {
    let others = match value {
        Value::String(text) => {
            let text = text.trim().to_lowercase();
            [text.parse().ok(), Some(text.into())]
        }
        Value::Integer(number) => [Some(number.to_string().into()), None],
        _ => [None, None],
    };
    [value.clone()].into_iter().chain(others.into_iter().flatten())
}

/// Parses TOML, with bare words taken as text. Also returns the mended text, and the lines that had
/// to be made into comments.
fn parse_lines(text: &str) -> Result<(Table, String, Vec<String>), String> {
    let mut lines: Vec<String> = text.lines().map(String::from).collect();
    let (mut rejected, mut first_cause) = (Vec::new(), None);
    for _ in 0..=MOST_BROKEN_LINES {
        let joined = lines.join("\n") + "\n";
        let error = match joined.parse::<Table>() {
            Ok(table) => return Ok((table, joined, rejected)),
            Err(error) => error,
        };
        let before =
            &joined.as_bytes()[..error.span().map_or(0, |span| span.start).min(joined.len() - 1)];
        let noticed = before.iter().filter(|&&byte| byte == b'\n').count();
        // An unclosed bracket is only noticed on a later line.
        let index = (noticed.saturating_sub(MOST_BROKEN_LINES)..=noticed)
            .rfind(|&index| lines[..index].join("\n").parse::<Table>().is_ok())
            .unwrap_or(noticed);
        first_cause
            .get_or_insert_with(|| format!("line {}: {}", index + 1, error.message().trim()));
        let line = std::mem::take(&mut lines[index]);
        match with_quotes(&line) {
            Some(quoted) => lines[index] = quoted,
            None => {
                lines[index] = format!("# {}", line.replace(char::is_control, " "));
                rejected.push(line.trim().to_owned());
            }
        }
    }
    Err(first_cause.unwrap_or_default())
}

/// `steering = Wheel` as `steering = "Wheel"`.
fn with_quotes(line: &str) -> Option<String> {
    let (setting, comment) = line.split_at(line.find('#').unwrap_or(line.len()));
    let (key, value) = setting.split_once('=')?;
    let value = value.trim();
    let is_bare = !value.is_empty() && !value.contains(['"', '\'', '[', '{']);
    is_bare.then(|| format!("{key}= {} {comment}", Value::from(value)).trim_end().into())
}
