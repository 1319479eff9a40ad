//! The network that an experiment runs on: a preset, a recorded link, or conditions from a file.

mod delays;
mod log;
mod ping;

use std::collections::BTreeMap;
use std::fmt::Write;
use std::path::Path;
use std::sync::Arc;

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use serde::Deserialize;
use toml::Spanned;

use super::file::{InputError, MAX_TOML_BYTES, Problem, from_toml, load, within};
use super::import::Import;
use delays::{Delays, MAX_DELAY_MS};
use shunt_measure::Recording;
use shunt_net::emulator::{Conditions, Emulator};

#[derive(Clone, Debug)]
pub enum LinkModel {
    /// `reverse` holds from a higher-numbered player to a lower one.
    Random {
        forward: Conditions,
        reverse: Conditions,
    },
    Recorded(Arc<Delays>),
}

#[derive(Clone, Debug)]
pub struct NamedLink {
    pub name: String,
    pub model: LinkModel,
}

impl NamedLink {
    pub fn preset(name: &str) -> Self {
        Self { name: name.into(), model: Conditions::preset(name).expect("a preset's name").into() }
    }
}

/// One direction between two players.
pub(crate) struct Direction {
    emulator: Emulator,
    is_forward: bool,
    /// How far into a recorded link it starts, as a share of its length.
    start: f64,
}

impl Direction {
    pub(crate) fn new(from: usize, to: usize, seed: u64) -> Self {
        let mut rng = Pcg32::seed_from_u64(seed ^ ((from << 24 | to << 8) as u64).rotate_left(32));
        let start = if (from, to) == (0, 1) { 0.0 } else { rng.random() };
        Self { emulator: Emulator::new(rng.random()), is_forward: from < to, start }
    }

    /// The same two players' direction through the own link of one of them, for which forward is
    /// what it sends.
    pub(crate) fn through_own(from: usize, to: usize, seed: u64, is_sender: bool) -> Self {
        Self { is_forward: is_sender, ..Self::new(from, to, seed ^ u64::from(!is_sender) << 63) }
    }

    pub(crate) fn arrivals(&mut self, sent: f64, link: &LinkModel) -> Vec<f64> {
        match link {
            LinkModel::Random { forward, reverse } => self
                .emulator
                .arrivals(sent, if self.is_forward { forward } else { reverse })
                .collect(),
            LinkModel::Recorded(delays) => {
                let at = (sent + self.start * delays.period_s).rem_euclid(delays.period_s);
                let row = delays.rows.partition_point(|&(t, _)| t <= at).saturating_sub(1);
                delays.rows[row].1.map(|delay| sent + delay).into_iter().collect()
            }
        }
    }
}

impl From<Conditions> for LinkModel {
    fn from(conditions: Conditions) -> Self {
        Self::Random { forward: conditions, reverse: conditions }
    }
}

impl LinkModel {
    /// A preset's name, or the path of a file.
    pub fn named(name: &Path, import: &mut Import) -> Result<Self, InputError> {
        let fault = |cause| InputError(name.into(), Problem::in_file(cause));
        let ends_in = |wanted| name.extension().is_some_and(|end| end.eq_ignore_ascii_case(wanted));
        let of_match =
            |import: &mut Import| Delays::of_match(&Recording::open(name)?.samples, import);
        if let Some(preset) = Conditions::preset(&name.to_string_lossy().to_ascii_lowercase()) {
            return Ok(preset.into());
        } else if !name.exists() {
            let presets = Conditions::PRESETS.join(", ");
            return Err(fault(format!("neither a link file nor a preset ({presets})")));
        }
        import.files.push(name.into());
        let delays = if ends_in("toml") {
            return load(name, MAX_TOML_BYTES, Self::parse_toml);
        } else if ends_in("jsonl") {
            of_match(import).map_err(fault)?
        } else {
            import.load(name, |text, import| match text.trim_start().starts_with('{') {
                true => of_match(import).map_err(Problem::in_file),
                false => parse_log(text, import),
            })?
        };
        Ok(Self::Recorded(Arc::new(delays)))
    }

    pub(crate) fn parse_csv(text: &str) -> Result<Self, Problem> {
        Ok(Self::Recorded(Arc::new(parse_log(text, &mut Import::default())?)))
    }

    pub(crate) fn parse_toml(text: &str) -> Result<Self, Problem> {
        #[derive(Deserialize)]
        #[serde(deny_unknown_fields)]
        struct File<T> {
            forward: T,
            reverse: Option<T>,
        }
        let File::<Conditions> { forward, reverse } = from_toml(text)?;
        let values: File<BTreeMap<String, Spanned<f64>>> = from_toml(text)?;
        for (key, value) in values.forward.iter().chain(values.reverse.iter().flatten()) {
            let range = match key.as_str() {
                "loss" | "reorder" | "duplicate" | "long_stalls" => 0.0..=1.0,
                "stall_every_s" if *value.get_ref() > 0.0 => 0.01..=MAX_DELAY_MS,
                _ => 0.0..=MAX_DELAY_MS,
            };
            let fault =
                |cause| Problem::at_byte(text, value.span().start, format!("`{key}`: {cause}"));
            within(*value.get_ref(), range).map_err(fault)?;
        }
        Ok(Self::Random { forward, reverse: reverse.unwrap_or(forward) })
    }

    /// What 100 packets a second from player 0 to player 1 would meet, as a link file.
    pub fn to_csv(&self, seconds: u32, seed: u64) -> String {
        let mut direction = Direction::new(0, 1, seed);
        let mut text = String::from("t,delay_ms\n");
        for t in (0..=seconds * 100).map(|n| f64::from(n) / 100.0) {
            let delay =
                direction.arrivals(t, self).first().map(|at| format!("{:.2}", (at - t) * 1000.0));
            _ = writeln!(text, "{t:.2},{}", delay.unwrap_or_default());
        }
        text
    }
}

fn parse_log(text: &str, import: &mut Import) -> Result<Delays, Problem> {
    // A table may quote `ping` in its notes, and `ping`'s last lines can pass for a header.
    let is_ping = ping::is_output(text) && !log::has_own_header(text, import);
    if is_ping {
        return ping::read(text, import);
    }
    log::read(text, import).map_err(|problem| ping::refusal(text).unwrap_or(problem))
}

#[cfg(test)]
mod tests;
