//! A phone with a known drain and any of the quirks that real gauges have, for tests and pictures.

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

use super::recording::{Accuracy, FORMAT, Header, PhaseMark, Recording, Sample, Traffic};
use super::timetable::{BenchmarkPhase, Timetable};
use shunt_game::replication::Method;
use shunt_platform::{DeviceInfo, Readings};

const CAPACITY_MAH: f64 = 4000.0;
const VOLTS: f64 = 3.85;

#[derive(Clone, Copy, Debug)]
pub struct SimulatedPhone {
    pub milliwatts: f64,
    /// What the phone reports for each milliampere of discharge.
    pub current_scale: Option<f64>,
    /// Each reading of the current is wrong by up to this share.
    pub noise: f64,
    /// What it reports for each milliampere-hour, and the step in that unit.
    pub counter: Option<(f64, f64)>,
    pub level_step: f64,
    pub voltage_scale: Option<f64>,
    /// The gauge is read this often, and the current is its mean since the last time.
    pub update_s: u32,
    /// It is on the charger until this time.
    pub charges_until_s: u32,
    pub reports_charger: bool,
}

impl Default for SimulatedPhone {
    /// One that follows Android's documentation.
    fn default() -> Self {
        Self {
            milliwatts: 3000.0,
            current_scale: Some(-1e3),
            noise: 0.3,
            counter: Some((1e3, 1e3)),
            level_step: 1.0,
            voltage_scale: Some(1e3),
            update_s: 1,
            charges_until_s: 0,
            reports_charger: true,
        }
    }
}

impl SimulatedPhone {
    #[cfg(test)]
    pub fn percent_an_hour(&self) -> f64 {
        self.milliwatts / VOLTS / CAPACITY_MAH * 100.0
    }

    #[cfg(test)]
    pub(crate) fn plays(&self, seconds: u32, seed: u64) -> Recording {
        self.runs(seconds, seed, None, |_, _| 0.0)
    }

    /// `extra_mw` is what a phase adds to the drain at a time.
    pub fn runs(
        &self,
        seconds: u32,
        seed: u64,
        timetable: Option<Timetable>,
        extra_mw: impl Fn(BenchmarkPhase, f64) -> f64,
    ) -> Recording {
        let mut random = Pcg32::seed_from_u64(seed);
        let device = Some(DeviceInfo { model: "Simulated phone".into(), system: "none".into() });
        let mut recording = Recording::new(Header { format: FORMAT, device, ..Header::default() });
        let mut charge_mah = CAPACITY_MAH * random.random_range(0.7..0.8);
        let (mut shown, mut drawn_mas, mut packets) = (Readings::default(), 0.0, 0);
        let first_update = random.random_range(0..self.update_s);
        for second in 0..=seconds {
            let t = f64::from(second);
            let position = timetable.and_then(|timetable| timetable.position(t));
            let phase = position.map_or(BenchmarkPhase::Shunt, |position| position.phase);
            let charging = second < self.charges_until_s;
            let ma = if charging { -900.0 } else { (self.milliwatts + extra_mw(phase, t)) / VOLTS };
            charge_mah = (charge_mah - ma / 3600.0).min(CAPACITY_MAH);
            drawn_mas += ma;
            if second == 0 || second % self.update_s == first_update {
                let mean_ma =
                    std::mem::take(&mut drawn_mas) / f64::from(self.update_s.min(second + 1));
                let noise = 1.0 + self.noise * random.random_range(-1.0..1.0);
                shown = self.readings(mean_ma * noise, charge_mah);
            }
            packets += match phase {
                BenchmarkPhase::Idle => 2,
                BenchmarkPhase::Interpolate | BenchmarkPhase::Hybrid => 20,
                BenchmarkPhase::HybridAt(hz) => hz.into(),
                _ => random.random_range(5..10),
            };
            let mark = timetable.zip(position).map(|(timetable, at)| timetable.mark(at));
            let is_new = |mark: &&PhaseMark| mark.elapsed_s < 1.0 && phase != BenchmarkPhase::Idle;
            recording.push(Sample {
                accuracy: mark.iter().filter(is_new).map(|mark| accuracy(mark, phase)).collect(),
                t,
                socket: Traffic::from_totals([packets, packets * 40, packets, packets * 40]),
                method: Some(phase.method().to_string()),
                phase: mark,
                others: Some(1),
                radio_wakes: Some(packets * 3 / 2),
                radio_send_wakes: Some(packets),
                round_trip_ms: Some(random.random_range(8.0..14.0)),
                frames: Some(u64::from(second) * 60),
                frame_ms_longest: Some(random.random_range(17.0..21.0)),
                readings: Readings {
                    charging: self.reports_charger.then_some(charging),
                    cpu_seconds: Some(t * 0.3),
                    ..shown.clone()
                },
                ..Sample::default()
            });
        }
        recording
    }

    fn readings(&self, ma: f64, charge_mah: f64) -> Readings {
        let stepped = |value: f64, step: f64| (value / step).floor() * step;
        Readings {
            battery_percent: Some(stepped(charge_mah / CAPACITY_MAH * 100.0, self.level_step)),
            battery_current_raw: self.current_scale.map(|scale| (ma * scale) as i64),
            battery_voltage_mv: self.voltage_scale.map(|scale| (VOLTS * scale) as i64),
            battery_charge_uah: self
                .counter
                .map(|(unit, step)| stepped(charge_mah * unit, step) as i64),
            ..Readings::default()
        }
    }
}

fn accuracy(mark: &PhaseMark, phase: BenchmarkPhase) -> Accuracy {
    let usual_cm = match phase.method() {
        Method::Shunt => 6.0,
        Method::Interpolate => 180.0,
        Method::Hybrid | Method::Spring => 75.0,
    };
    let cm = usual_cm * [0.95, 1.05][usize::from(mark.round % 2)];
    Accuracy {
        run: mark.run,
        round: mark.round,
        name: mark.name.clone(),
        points: 1000,
        mean_cm: cm,
        p95_cm: 2.0 * cm,
        near_points: 200,
        near_mean_cm: Some(cm / 2.0),
        crashes: vec![[cm / 2.0, cm]; 5],
        one_sided: 1,
    }
}
