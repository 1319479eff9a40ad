//! The states of a device that spoil its figures.

use std::fmt;

use super::recording::{Sample, rate};
use shunt_platform::{Readings, Thermal};

/// A frame sends at most one snapshot, so uneven frames near 20 a second already lose some.
const LEAST_FRAMES_PER_S: f64 = 25.0;
/// As a share of the whole range.
const BRIGHTNESS_CHANGE: f64 = 0.05;

/// Each one's name, and its warning unless the battery's figures give their own.
const SPOILERS: [(&str, Option<&str>); 7] = [
    ("on the charger", None),
    ("no battery reading", None),
    ("low-power mode", Some("Low-power mode was on.")),
    ("too hot", Some("The device got hot enough to slow itself down.")),
    (
        "low frame rate",
        Some(
            "The game ran at under 25 frames a second, so it sent less than it would at full speed.",
        ),
    ),
    (
        "brightness changed",
        Some("The brightness changed, and the screen draws more than the netcode."),
    ),
    ("graphics changed", Some("The graphics quality changed, and with it the cost of drawing.")),
];

/// A bit for each, in that order. `Display` lists their names.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Spoilers(pub u8);

impl Spoilers {
    pub(crate) fn of(runs: &[&[Sample]]) -> Self {
        let samples = || runs.iter().copied().flatten();
        let any = |is_so: fn(&Readings) -> bool| samples().any(|sample| is_so(&sample.readings));
        let has_battery = any(|it| {
            it.battery_percent.is_some()
                || it.battery_current_raw.or(it.battery_charge_uah).is_some()
        });
        let brightness = || samples().filter_map(|sample| sample.readings.brightness);
        let range = brightness().reduce(f64::max).zip(brightness().reduce(f64::min));
        let qualities = || samples().filter_map(|sample| sample.quality.as_ref());
        let found: [bool; SPOILERS.len()] = [
            any(|it| it.charging == Some(true)),
            any(|_| true) && !has_battery,
            any(|it| it.low_power_mode == Some(true)),
            any(|it| it.thermal >= Some(Thermal::Serious)),
            rate(runs, Sample::frame_count).is_some_and(|rate| rate < LEAST_FRAMES_PER_S),
            range.is_some_and(|(most, least)| most - least > BRIGHTNESS_CHANGE),
            qualities().min() != qualities().max(),
        ];
        Self((0..).zip(found).map(|(bit, is_found)| u8::from(is_found) << bit).sum())
    }

    fn each(self) -> impl Iterator<Item = (&'static str, Option<&'static str>)> {
        (0..).zip(SPOILERS).filter(move |(bit, _)| self.0 >> bit & 1 == 1).map(|(_, it)| it)
    }

    pub fn is_empty(self) -> bool {
        self.each().next().is_none()
    }

    pub(crate) fn names(self) -> Vec<String> {
        self.each().map(|(name, _)| name.into()).collect()
    }

    pub(crate) fn warnings(self) -> impl Iterator<Item = &'static str> {
        self.each().filter_map(|(_, warning)| warning)
    }
}

impl fmt::Display for Spoilers {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.names().join(", "))
    }
}
