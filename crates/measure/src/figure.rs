//! A figure with its uncertainty, or the reason that there is none.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::recording::mean;

/// Student's t for a two-sided 95% interval, by degrees of freedom from 1.
const STUDENT_T: [f64; 10] =
    [12.706, 4.303, 3.182, 2.776, 2.571, 2.447, 2.365, 2.306, 2.262, 2.228];

pub type Figure = Result<Estimate, Unavailable>;

/// The truth is within `margin` of `value`, at least 19 times in 20.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Estimate {
    pub value: f64,
    pub margin: f64,
}

/// Why there is no figure.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, thiserror::Error)]
#[serde(rename_all = "snake_case")]
pub enum Unavailable {
    #[error("not reported")]
    NoReading,
    #[error("not measured")]
    NotMeasured,
    #[error("on the charger")]
    Charging,
    #[error("charger state unknown")]
    ChargerUnknown,
    #[error("run too short")]
    TooShort,
    #[error("gauge too coarse")]
    CoarseGauge,
    #[error("readings disagree")]
    Disagreement,
    #[error("within noise (±{0:.places$})", places = decimals(*.0))]
    WithinNoise(f64),
}

impl Unavailable {
    /// What it means for battery figures, and what to do about it.
    pub(crate) fn advice(self) -> Option<&'static str> {
        Some(match self {
            Self::NoReading | Self::NotMeasured | Self::WithinNoise(_) => return None,
            Self::Charging => "A run on the charger says nothing about the battery. Unplug first.",
            Self::ChargerUnknown => {
                "The device does not say whether it is charging, and its battery did not fall."
            }
            Self::TooShort => {
                "Battery figures are given once they are good to 5%. That takes a few minutes with \
                 a current reading, and 20 minutes between two steps of the level without one."
            }
            Self::CoarseGauge => {
                "The battery gauge changes too rarely to tell the phases apart. Use longer \
                 phases, or record one long match with each method."
            }
            Self::Disagreement => {
                "The current disagrees with the charge counter. A longer run will settle it."
            }
        })
    }
}

impl Estimate {
    /// The mean of independent measurements.
    pub fn of(values: &[f64]) -> Figure {
        let freedom =
            values.len().checked_sub(1).filter(|&n| n > 0).ok_or(Unavailable::TooShort)?;
        let value = mean(values.iter().copied()).ok_or(Unavailable::NoReading)?;
        let variance = values.iter().map(|v| (v - value).powi(2)).sum::<f64>() / freedom as f64;
        // Beyond the table, this is within 0.5% of Student's t.
        let t = STUDENT_T.get(freedom - 1).copied().unwrap_or(1.96 + 2.6 / freedom as f64);
        let margin = t * (variance / values.len() as f64).sqrt();
        if margin.is_finite() { Ok(Self { value, margin }) } else { Err(Unavailable::NoReading) }
    }

    /// A difference, if it stands out from zero.
    pub(crate) fn beyond_noise(self) -> Figure {
        if self.value.abs() > self.margin {
            Ok(self)
        } else {
            Err(Unavailable::WithinNoise(self.margin))
        }
    }

    pub fn at_least(self, margin: f64) -> Self {
        Self { margin: self.margin.max(margin), ..self }
    }

    /// The margin as a share of the value.
    pub fn share(self) -> f64 {
        self.margin / self.value.abs()
    }

    pub fn times(self, factor: f64) -> Self {
        Self { value: self.value * factor, margin: self.margin * factor.abs() }
    }

    /// Also uncertain by `share` of itself, for an independent reason.
    pub(crate) fn widened(self, share: f64) -> Self {
        Self { margin: self.margin.hypot(self.value * share), ..self }
    }
}

/// The value stops where the margin does, but has from two to four digits. `{:+}` signs it.
impl fmt::Display for Estimate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let margin = self.margin.max(self.value.abs() * 2e-3);
        let finest = if self.value == 0.0 { margin } else { margin.min(self.value.abs() * 0.15) };
        let (places, sign) =
            (decimals(finest), if f.sign_plus() && self.value > 0.0 { "+" } else { "" });
        // Left of the point, the digits beyond the margin's second are noise too.
        let unit = 10f64.powf(finest.log10().floor() - 1.0).max(1.0);
        let [value, margin] =
            [self.value, margin].map(|v| if unit > 1.0 { (v / unit).round() * unit } else { v });
        write!(f, "{sign}{value:.places$} ± {margin:.places$}")
    }
}

/// Enough to show a margin's first digit, or its first two if it starts with a 1 or a 2.
fn decimals(margin: f64) -> usize {
    if margin > 0.0 { (-(margin / 3.0).log10().floor()).clamp(0.0, 4.0) as usize } else { 0 }
}

/// A counted amount, to three digits or to the unit.
pub fn rounded(value: f64) -> String {
    let places = if value == 0.0 { 0.0 } else { 2.0 - value.abs().log10().floor() };
    format!("{value:.*}", places.clamp(0.0, 3.0) as usize)
}

pub fn shown(figure: Figure) -> String {
    figure.map_or_else(|reason| reason.to_string(), |estimate| estimate.to_string())
}

pub fn signed(figure: Figure) -> String {
    figure.map_or_else(|reason| reason.to_string(), |estimate| format!("{estimate:+}"))
}

pub fn duration(seconds: f64) -> String {
    let whole = seconds.round() as u64;
    match (whole / 3600, whole / 60 % 60, whole % 60) {
        (0, 0, seconds) => format!("{seconds} s"),
        (0, minutes, 0) => format!("{minutes} min"),
        (0, minutes, seconds) => format!("{minutes} min {seconds} s"),
        (hours, minutes, _) => format!("{hours} h {minutes} min"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_mean_has_student_s_interval() {
        let Estimate { value, margin } = Estimate::of(&[9.0, 10.0, 11.0]).unwrap();
        assert!(value == 10.0 && (margin - 4.303 / 3f64.sqrt()).abs() < 1e-9);
        assert_eq!(Estimate::of(&[9.0]), Err(Unavailable::TooShort));
        assert_eq!(
            shown(Estimate::of(&[1.0, 2.0, 3.0]).and_then(Estimate::beyond_noise)),
            "within noise (±2.5)"
        );
    }

    #[test]
    fn no_digit_is_shown_beyond_the_margin() {
        let cases = [
            (2345.678, 123.4, "2350 ± 120"),
            (2345.678, 41.2, "2346 ± 41"),
            (18.2345, 0.61, "18.2 ± 0.6"),
            (1.23456, 0.0123, "1.235 ± 0.012"),
            (60.0, 0.0, "60.00 ± 0.12"),
            (3.44, 8.0, "3.4 ± 8.0"),
            (0.0, 0.0, "0 ± 0"),
        ];
        for (value, margin, text) in cases {
            assert_eq!(Estimate { value, margin }.to_string(), text);
        }
        assert_eq!(format!("{:+}", Estimate { value: 52.0, margin: 9.0 }), "+52 ± 9");
    }
}
