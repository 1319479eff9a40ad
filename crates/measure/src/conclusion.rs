//! What a benchmark found, as sentences and as bar charts, for the app and the report alike.

use super::chart::BarChart;
use super::costs::{CPU, DATA, ERROR, POWER};
use super::figure::{Estimate, Figure, Unavailable};
use super::phases::BenchmarkResult;

pub const ONE_WAY_NOTE: &str = "A link that is slower one way hides some position error.";
/// Two methods are called alike only if they differ by less than this share, margin and all.
const ALIKE: f64 = 0.15;

impl BenchmarkResult {
    /// The accuracy, and then what it costs. Idling has no replicas to be wrong.
    pub fn charts(&self) -> [BarChart<'_>; 4] {
        [
            ("Position error, cm", ERROR),
            ("Data, kB/s", DATA),
            ("Processor, % of a core", CPU),
            ("Power, mW", POWER),
        ]
        .map(|(title, cost)| {
            let phases = self.phases.iter().filter(|it| cost != ERROR || !it.is_idle());
            BarChart { title, bars: phases.map(|it| (&it.name[..], it.costs[cost])).collect() }
        })
    }

    /// What spoilt it, and who dropped out.
    pub fn caveats(&self) -> Option<String> {
        let mut causes = self.spoilers.clone();
        let plural = if self.discarded == 1 { "" } else { "s" };
        // A device that drops out costs some phases, and spoils no others.
        let is_unexplained = self.discarded > 0 && self.dropouts.is_empty();
        causes.extend(is_unexplained.then(|| format!("{} phase{plural} left out", self.discarded)));
        let spoilt = (!causes.is_empty()).then(|| format!("Spoilt: {}.", causes.join(", ")));
        spoilt.into_iter().chain(self.dropouts.clone()).reduce(|all, next| all + " " + &next)
    }

    /// Against the methods that it ran, other than `hybrid`.
    pub(crate) fn other_conclusions(&self) -> impl Iterator<Item = String> {
        let rivals =
            self.phases.iter().filter(|it| ["interpolate", "spring"].contains(&&it.name[..]));
        rivals.map(|rival| self.conclusion(&rival.name))
    }

    /// How `shunt` compares with a `rival` method. It claims a difference only if that stands out
    /// from the noise, and a likeness only if the noise is too small to hide one.
    pub fn conclusion(&self, rival: &str) -> String {
        let name = format!("shunt less {rival}");
        let difference = self.differences.iter().find(|it| it.name == name);
        let phase = |name| self.phases.iter().find(|it| it.name == name);
        let Some((difference, (own, base))) = difference
            .filter(|it| it.costs[DATA] != Err(Unavailable::TooShort))
            .zip(phase("shunt").zip(phase(rival)))
        else {
            return format!("The benchmark was too short to compare shunt with {rival}.");
        };
        let [mut claims, mut needs, mut alike, mut unclear, mut unknown] =
            [const { Vec::new() }; 5];
        for (cost, what) in
            [(ERROR, "position error"), (DATA, "data"), (CPU, "processor time"), (POWER, "power")]
        {
            let bars = own.costs[cost].ok().zip(base.costs[cost].ok());
            let gap = bars.map(|(own, base)| own.value - base.value);
            match difference.costs[cost] {
                // The bars may come from more rounds than the difference, and disagree with it.
                Ok(change) if gap.is_some_and(|gap| gap * change.value <= 0.0) => {
                    unclear.push(what.into());
                }
                Ok(change) => {
                    let amount = amount(gap.unwrap_or(change.value), base.costs[cost]);
                    match cost {
                        ERROR => claims.push(format!("had {amount} {what}")),
                        _ => needs.push(format!("{amount} {what}")),
                    }
                }
                Err(Unavailable::WithinNoise(margin)) => {
                    let is_alike = bars.is_some_and(|(own, base)| {
                        (own.value - base.value).abs() + margin <= ALIKE * base.value
                    });
                    if is_alike { &mut alike } else { &mut unclear }.push(what.into());
                }
                Err(Unavailable::NotMeasured) => {
                    unknown.push(format!(" No {what} was measured, so accuracy is not compared."));
                }
                Err(reason) => unknown.push(format!(" No figure for {what}: {reason}.")),
            }
        }
        claims.extend(listed(&needs, "and").map(|needs| format!("needed {needs}")));
        let alike = listed(&alike, "or").map(|it| format!("no measurable difference in {it}"));
        let finding = match (claims.join(", and "), alike) {
            (claims, None) if claims.is_empty() => "showed nothing certain".into(),
            (claims, Some(alike)) if claims.is_empty() => format!("made {alike}"),
            (claims, Some(alike)) => format!("{claims}, with {alike}"),
            (claims, None) => claims,
        };
        let unclear = listed(&unclear, "or").map(|it| format!(" Too noisy to compare: {it}."));
        format!(
            "Against {rival}, shunt {finding}.{}{}",
            unclear.unwrap_or_default(),
            unknown.concat()
        )
    }
}

/// Such as "62% less".
fn amount(change: f64, base: Figure) -> String {
    let way = if change < 0.0 { "less" } else { "more" };
    match base.and_then(Estimate::beyond_noise).map(|base| change.abs() / base.value) {
        Ok(share) if share >= 1.0 && change > 0.0 => format!("{:.1} times the", 1.0 + share),
        Ok(share) => {
            format!("{:.*}% {way}", usize::from(!(0.02..0.98).contains(&share)), share * 100.0)
        }
        Err(_) => way.into(),
    }
}

fn listed(items: &[String], joiner: &str) -> Option<String> {
    let (last, rest) = items.split_last()?;
    Some(if rest.is_empty() {
        last.clone()
    } else {
        format!("{} {joiner} {last}", rest.join(", "))
    })
}

#[cfg(test)]
mod tests {
    use crate::{BenchmarkPhase, Extras, Length, Recording, SimulatedPhone, Summary, Timetable};

    const PHONE: fn() -> SimulatedPhone = || SimulatedPhone { noise: 0.01, ..Default::default() };

    /// Each round, `hybrid` sends this many packets a second, and `shunt` 5. Without a number for
    /// a round, the phase has no other player.
    fn recording(phone: SimulatedPhone, hybrid: &[u64], shunt_rounds: &[u8]) -> Recording {
        let timetable = Timetable { run: 1, length: Length::STANDARD, extras: Extras::default() };
        let extra_mw = |phase, _| if phase == BenchmarkPhase::Hybrid { 750.0 } else { 0.0 };
        let (mut recording, mut packets) = (phone.runs(1450, 1, Some(timetable), extra_mw), 0);
        for sample in &mut recording.samples {
            let rate = sample.phase.as_ref().and_then(|mark| match &mark.name[..] {
                "hybrid" => hybrid.get(usize::from(mark.round)).copied(),
                _ => shunt_rounds.contains(&mark.round).then_some(5),
            });
            (packets, sample.others) = (packets + rate.unwrap_or(0), Some(rate.is_some().into()));
            sample.socket = crate::Traffic::from_totals([packets, 0, packets, 0]);
        }
        recording
    }

    fn conclusion(recording: &Recording) -> String {
        Summary::of(recording).benchmarks[0].conclusion("hybrid")
    }

    #[test]
    fn it_claims_the_known_differences_and_no_others() {
        let mut whole = recording(PHONE(), &[20; 6], &[0, 1, 2, 3, 4, 5]);
        assert_eq!(
            conclusion(&whole),
            "Against hybrid, shunt had 92% less position error, and needed 75% less data and 20% \
             less power, with no measurable difference in processor time."
        );
        assert_eq!(Summary::of(&whole).benchmarks[0].caveats(), None);
        // As the first release recorded it.
        whole.accuracy.clear();
        assert!(conclusion(&whole).starts_with("Against hybrid, shunt needed 75% less data"));
        assert!(conclusion(&whole).ends_with("was measured, so accuracy is not compared."));
        whole.samples.truncate(250);
        assert_eq!(conclusion(&whole), "The benchmark was too short to compare shunt with hybrid.");
    }

    #[test]
    fn bars_that_stand_apart_are_never_called_alike() {
        // Only two rounds have both, and those differ.
        let apart = conclusion(&recording(PHONE(), &[20, 20, 17, 23], &[2, 3, 4, 5]));
        assert!(apart.contains("needed 75% less data"), "{apart}");
        for hybrid in [[16, 24], [19, 24], [5, 9]] {
            let noisy = conclusion(&recording(PHONE(), &hybrid, &[0, 1]));
            assert!(noisy.contains("Too noisy to compare: data"), "{noisy}");
        }
    }

    #[test]
    fn a_spoilt_result_says_why() {
        let plugged = SimulatedPhone { charges_until_s: u32::MAX, ..PHONE() };
        let mut recording = recording(plugged, &[20; 5], &[0, 1, 2, 3, 4, 5]);
        assert!(conclusion(&recording).ends_with(" No figure for power: on the charger."));
        recording.samples[99].readings.low_power_mode = Some(true);
        let caveats = Summary::of(&recording).benchmarks[0].caveats().unwrap();
        assert_eq!(caveats, "Spoilt: on the charger, low-power mode, 1 phase left out.");
    }
}
