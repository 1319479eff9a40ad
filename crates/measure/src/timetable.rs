//! A benchmark's timetable. Every device works out the present phase from it and its age.

use std::fmt;
use std::ops::RangeInclusive;
use std::str::FromStr;

use super::recording::PhaseMark;
use shunt_game::replication::{Method, Tuning};

const VERSION: u8 = 1;
const ROUNDS: RangeInclusive<u8> = 2..=20;
const PHASE_S: RangeInclusive<u16> = 3..=300;
/// Before the first phase, for the timetable to reach everyone. After the last, for all to finish it.
const MARGIN_S: f64 = 2.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Timetable {
    /// Tells one benchmark from the next.
    pub run: u16,
    pub length: Length,
    pub extras: Extras,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Length {
    rounds: u8,
    phase_s: u16,
}

/// Which phases to add to the usual four.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Extras {
    pub spring: bool,
    pub send_rate: bool,
    pub frame_cap: bool,
    pub wifi_lock: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BenchmarkPhase {
    /// Bots drive and the scene is drawn as in the others, but no snapshot is sent.
    Idle,
    Interpolate,
    Hybrid,
    Shunt,
    Spring,
    HybridAt(u8),
    ShuntAt30Frames,
    ShuntWithWifiLock,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PhasePosition {
    pub round: u8,
    pub phase: BenchmarkPhase,
    pub elapsed_s: f64,
}

impl Length {
    /// Enough for traffic and processor time.
    pub const QUICK: Self = Self { rounds: 4, phase_s: 12 };
    pub const STANDARD: Self = Self { rounds: 6, phase_s: 60 };
    /// For a gauge that is read only every half minute.
    pub const LONG: Self = Self { rounds: 6, phase_s: 180 };

    fn new(rounds: u8, phase_s: u16) -> Option<Self> {
        (ROUNDS.contains(&rounds) && PHASE_S.contains(&phase_s)).then_some(Self { rounds, phase_s })
    }
}

impl FromStr for Length {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let custom = |(rounds, phase_s): (&str, &str)| {
            Self::new(rounds.trim().parse().ok()?, phase_s.trim().parse().ok()?)
        };
        match text.trim().to_lowercase().as_str() {
            "quick" => Ok(Self::QUICK),
            "standard" => Ok(Self::STANDARD),
            "long" => Ok(Self::LONG),
            text => text.split_once('x').and_then(custom).ok_or_else(|| {
                let (rounds, seconds) = (ROUNDS.into_inner(), PHASE_S.into_inner());
                format!(
                    "expected quick, standard, long, or a form such as 6x60: {} to {} rounds of \
                     phases that last {} to {} seconds",
                    rounds.0, rounds.1, seconds.0, seconds.1
                )
            }),
        }
    }
}

impl Timetable {
    pub fn new(length: Length, extras: Extras) -> Self {
        Self { run: getrandom::u32().unwrap_or_default() as u16, length, extras }
    }

    pub fn phases(&self) -> Vec<BenchmarkPhase> {
        let Extras { spring, send_rate, frame_cap, wifi_lock } = self.extras;
        let mut phases = vec![
            BenchmarkPhase::Idle,
            BenchmarkPhase::Interpolate,
            BenchmarkPhase::Hybrid,
            BenchmarkPhase::Shunt,
        ];
        phases.extend(spring.then_some(BenchmarkPhase::Spring));
        phases.extend([10, 30].map(BenchmarkPhase::HybridAt).into_iter().filter(|_| send_rate));
        phases.extend(frame_cap.then_some(BenchmarkPhase::ShuntAt30Frames));
        phases.extend(wifi_lock.then_some(BenchmarkPhase::ShuntWithWifiLock));
        phases
    }

    pub fn rounds(&self) -> u8 {
        self.length.rounds
    }

    pub fn seconds(&self) -> f64 {
        let Length { rounds, phase_s } = self.length;
        2.0 * MARGIN_S + self.phases().len() as f64 * f64::from(rounds) * f64::from(phase_s)
    }

    /// `None` before the first phase and after the last.
    ///
    /// Each second round mirrors the one before, which cancels a steady drift such as warming up.
    /// Each pair of rounds starts one phase further on, so that none always follows the same other.
    pub fn position(&self, age_s: f64) -> Option<PhasePosition> {
        if !(MARGIN_S..self.seconds() - MARGIN_S).contains(&age_s) {
            return None;
        }
        let (phases, phase_s) = (self.phases(), f64::from(self.length.phase_s));
        let slot = ((age_s - MARGIN_S) / phase_s) as usize;
        let (round, place) = (slot / phases.len(), slot % phases.len());
        let place = if round % 2 == 0 { place } else { phases.len() - 1 - place };
        Some(PhasePosition {
            round: round as u8,
            phase: phases[(place + round / 2) % phases.len()],
            elapsed_s: age_s - MARGIN_S - slot as f64 * phase_s,
        })
    }

    pub fn mark(&self, PhasePosition { round, phase, elapsed_s }: PhasePosition) -> PhaseMark {
        let (run, length_s) = (self.run, self.length.phase_s.into());
        PhaseMark {
            run,
            round,
            name: phase.to_string(),
            elapsed_s: super::thousandths(elapsed_s),
            length_s,
        }
    }

    /// As the match shares it. It is never 0, which stands for no timetable.
    pub fn pack(self) -> u64 {
        let Extras { spring, send_rate, frame_cap, wifi_lock } = self.extras;
        let bits = [spring, wifi_lock, frame_cap, send_rate];
        let extras = bits.into_iter().fold(0, |all, bit| all << 1 | u8::from(bit));
        let ([a, b], [c, d]) = (self.length.phase_s.to_le_bytes(), self.run.to_le_bytes());
        u64::from_le_bytes([VERSION, extras, self.length.rounds, a, b, c, d, 0])
    }

    pub fn unpack(value: u64) -> Option<Self> {
        let [VERSION, extras @ 0..16, rounds, a, b, c, d, 0] = value.to_le_bytes() else {
            return None;
        };
        let [send_rate, frame_cap, wifi_lock, spring] = [1, 2, 4, 8].map(|bit| extras & bit != 0);
        Some(Self {
            run: u16::from_le_bytes([c, d]),
            length: Length::new(rounds, u16::from_le_bytes([a, b]))?,
            extras: Extras { spring, send_rate, frame_cap, wifi_lock },
        })
    }
}

impl BenchmarkPhase {
    pub fn method(self) -> Method {
        match self {
            Self::Interpolate => Method::Interpolate,
            Self::Hybrid | Self::HybridAt(_) => Method::Hybrid,
            Self::Spring => Method::Spring,
            _ => Method::Shunt,
        }
    }

    pub(crate) fn tuning(self) -> Tuning {
        let tuning = Tuning::of(self.method());
        if let Self::HybridAt(hz) = self { tuning.at_rate(hz.into()) } else { tuning }
    }

    pub fn frame_cap(self) -> u8 {
        if self == Self::ShuntAt30Frames { 30 } else { 60 }
    }
}

/// A variant is named for its method, a dash, and what differs.
impl fmt::Display for BenchmarkPhase {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Idle => f.write_str("idle"),
            Self::HybridAt(hz) => write!(f, "hybrid-{hz}hz"),
            Self::ShuntAt30Frames => f.write_str("shunt-30fps"),
            Self::ShuntWithWifiLock => f.write_str("shunt-wifi-lock"),
            _ => self.method().fmt(f),
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn every_phase_comes_once_a_round_and_at_the_same_mean_time() {
        let extras = Extras { spring: true, send_rate: true, frame_cap: true, wifi_lock: true };
        let timetable = Timetable { run: 0, length: Length::STANDARD, extras };
        let seconds = || (0..4000).filter_map(|t| Some((t, timetable.position(f64::from(t))?)));
        let of = |phase| seconds().filter(move |(_, position)| position.phase == phase);
        let total_time = |phase| of(phase).map(|(t, _)| t).sum::<i32>();
        for phase in timetable.phases() {
            assert!((0..6).all(|round| of(phase).filter(|(_, p)| p.round == round).count() == 60));
            assert_eq!(total_time(phase), total_time(BenchmarkPhase::Idle));
        }
    }

    #[test]
    fn a_length_is_a_name_or_rounds_by_seconds() {
        assert_eq!(" Quick".parse(), Ok(Length::QUICK));
        assert_eq!("6X60".parse(), Ok(Length::STANDARD));
        assert!(["1x60", "6x0", "6", "6x999"].iter().all(|text| text.parse::<Length>().is_err()));
    }

    proptest! {
        #[test]
        fn any_timetable_that_is_read_is_bounded_and_written_back_alike(
            (version, extras, rounds, high, spare) in (0u8..3, 0u8..20, 0u8..24, 0u8..3, 0u8..2),
            [low, c, d] in any::<[u8; 3]>(),
            age_s in any::<f64>(),
        ) {
            let value = u64::from_le_bytes([version, extras, rounds, low, high, c, d, spare]);
            if let Some(timetable) = Timetable::unpack(value) {
                prop_assert_eq!(timetable.pack(), value);
                prop_assert!(timetable.seconds() < 16.0 * 3600.0);
                prop_assert!(timetable.position(age_s).is_none_or(|at| at.round < timetable.rounds()));
            }
        }
    }
}
