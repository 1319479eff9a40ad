//! Everything that one peer says to another at once.

use super::{BitReader, BitWriter, DecodeError, MOST_REPORTS, SettingsNote, Stamp, VehicleSection};
use crate::impact::ImpactReport;
use crate::props::PropSection;
use crate::snapshot::Snapshot;
use crate::{Config, Input};

/// The orders of the codes for how long an echo was held, and for the percentage lost.
const HELD: u32 = 10;
const LOSS: u32 = 2;
pub(crate) const COUNT_CYCLE: u8 = 8;

/// Its times are on the sender's clock. `snapshot`, `reports` and `ack` are about the two vehicles
/// that have the ids of the two peers, and so need no names.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Message<I> {
    pub sent: Stamp,
    /// Modulo [`COUNT_CYCLE`], to notice loss by.
    pub count: u8,
    /// The count of the newest message that has come from the recipient.
    pub heard: u8,
    pub request: RateRequest,
    pub settings: Option<SettingsNote>,
    pub snapshot: Option<Snapshot<I>>,
    pub echo: Option<Echo>,
    /// Oldest first.
    pub reports: Vec<ImpactReport>,
    /// The serial of the newest report that has come.
    pub ack: Option<u8>,
    pub props: Option<PropSection>,
    pub vehicles: VehicleSection<I>,
}

/// What a peer asks of the snapshots that it is sent.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct RateRequest {
    /// It could hit the sender's own vehicle, so it needs accuracy.
    pub is_near: bool,
    /// Its method needs the baseline's steady rate.
    pub is_steady: bool,
    /// It predicts the sender with a model, so it needs no acceleration.
    pub has_model: bool,
}

/// The recipient's fastest recent message, for its clock.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Echo {
    /// On the recipient's clock.
    pub sent: Stamp,
    pub arrived: f64,
    /// Of the recipient's messages.
    pub loss_percent: u8,
    /// Whether they are lost several in a row.
    pub has_runs: bool,
}

impl<I: Input> Message<I> {
    pub(crate) fn encode(&self, config: &Config) -> Vec<u8> {
        let (sent, mut writer) = (self.sent, BitWriter::new());
        let bits = &mut writer;
        let has_reports = bits.flag(self.reports.len() + self.vehicles.reports.len() > 0);
        // Most messages have none of these four, and say so in one bit.
        let rare = [self.ack.is_some(), self.props.is_some(), !self.vehicles.is_empty()];
        if bits.flag(self.settings.is_some() || rare.contains(&true)) {
            write_if(bits, self.settings, |bits, note| note.write(bits));
            rare.into_iter().for_each(|flag| _ = bits.flag(flag));
        }
        sent.write(bits);
        bits.write(COUNT_CYCLE.ilog2(), self.count.into());
        bits.write(COUNT_CYCLE.ilog2(), self.heard.into());
        let RateRequest { is_near, is_steady, has_model } = self.request;
        [is_near, is_steady, has_model].into_iter().for_each(|flag| _ = bits.flag(flag));
        write_if(bits, self.snapshot, |bits, snapshot| snapshot.write(sent, config, bits));
        write_if(bits, self.echo, |bits, echo| {
            echo.sent.write(bits);
            sent.write_earlier(echo.arrived, HELD, bits);
            bits.golomb(LOSS, echo.loss_percent.into());
            bits.flag(echo.has_runs);
        });
        if has_reports {
            bits.list(&self.reports, |bits, report| report.write(sent, config, bits));
        }
        self.ack.inspect(|&ack| bits.write(ImpactReport::SERIAL_BITS, ack.into()));
        self.props.as_ref().inspect(|props| props.write(sent, config, bits));
        if !self.vehicles.is_empty() {
            self.vehicles.write(sent, config, bits);
        }
        writer.finish()
    }

    /// It comes before anything that settings affect.
    pub(crate) fn settings_in(bytes: &[u8]) -> Option<SettingsNote> {
        let bits = &mut BitReader::new(bytes);
        bits.flag();
        (bits.flag() && bits.flag()).then(|| SettingsNote::read(bits)).filter(|_| bits.is_whole())
    }

    /// `unwrap` says which wrap of the sender's clock its stamp is in.
    pub(crate) fn decode(
        bytes: &[u8],
        config: &Config,
        unwrap: impl FnOnce(Stamp) -> Stamp,
    ) -> Result<Self, DecodeError> {
        let bits = &mut BitReader::new(bytes);
        let (has_reports, has_rare) = (bits.flag(), bits.flag());
        let settings = (has_rare && bits.flag()).then(|| SettingsNote::read(bits));
        let [has_ack, has_props, has_vehicles] = [(); 3].map(|()| has_rare && bits.flag());
        let sent = unwrap(Stamp::read(bits));
        let read_report = |bits: &mut BitReader| ImpactReport::read(sent, config, bits);
        let message = Self {
            sent,
            settings,
            count: bits.read(COUNT_CYCLE.ilog2()) as u8,
            heard: bits.read(COUNT_CYCLE.ilog2()) as u8,
            request: RateRequest {
                is_near: bits.flag(),
                is_steady: bits.flag(),
                has_model: bits.flag(),
            },
            snapshot: bits.flag().then(|| Snapshot::read(sent, config, bits)),
            echo: bits.flag().then(|| Echo {
                sent: Stamp::read(bits),
                arrived: sent.read_earlier(HELD, bits),
                loss_percent: bits.golomb(LOSS).min(100) as u8,
                has_runs: bits.flag(),
            }),
            reports: if has_reports { bits.list(MOST_REPORTS, read_report) } else { Vec::new() },
            ack: has_ack.then(|| bits.read(ImpactReport::SERIAL_BITS) as u8),
            props: has_props.then(|| PropSection::read(sent, config, bits)),
            vehicles: match has_vehicles {
                true => VehicleSection::read(sent, config, bits),
                false => VehicleSection::default(),
            },
        };
        if bits.is_exhausted() { Ok(message) } else { Err(DecodeError::Malformed) }
    }
}

/// Whether a message reports a hit, for a host that sorts its traffic by kind.
pub fn reports_impact(message: &[u8]) -> bool {
    BitReader::new(message).flag()
}

fn write_if<T>(bits: &mut BitWriter, part: Option<T>, write: impl FnOnce(&mut BitWriter, T)) {
    bits.flag(part.is_some());
    if let Some(part) = part {
        write(bits, part);
    }
}

#[cfg(test)]
mod tests {
    use glam::{Quat, Vec3};
    use proptest::prelude::*;
    use proptest::test_runner::{Config as Runs, RngSeed};

    use super::*;
    use crate::{Axis, Motion};

    fn vector(limit: f32) -> impl Strategy<Value = Vec3> {
        [-limit..limit, -limit..limit, -limit..limit].prop_map(Vec3::from)
    }

    fn received(message: &Message<()>, config: &Config) -> Message<()> {
        let near = |stamp: Stamp| stamp.unwrapped(message.sent.seconds() - 9.0);
        Message::decode(&message.encode(config), config, near).unwrap()
    }

    #[test]
    fn a_level_driven_snapshot_takes_19_bytes() {
        let (position, velocity) = (Vec3::new(300.0, 0.6, -90.0), Vec3::new(0.5, 0.0, 25.0));
        let motion = Motion { position, velocity, spin: Vec3::Y * 0.1, ..Motion::default() };
        let snapshot = Some(Snapshot::<()> { motion, ..Snapshot::default() });
        assert_eq!(
            Message { snapshot, ..Message::default() }.encode(&Config::shunt(60.0)).len(),
            19
        );
    }

    proptest! {
        #![proptest_config(Runs { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Runs::default() })]

        #[test]
        fn a_snapshot_arrives_within_its_precision_whichever_way_is_up(
            (position, velocity, turn) in (vector(2000.0), vector(75.0), vector(4.0)),
            (spin, acceleration) in (vector(19.0), proptest::option::of(vector(60.0))),
            (time, teleports, touched_you) in (-1e5..1e5, 0u8..4, any::<bool>()),
            up in prop_oneof![Just(Axis::X), Just(Axis::Y), Just(Axis::Z)],
        ) {
            let motion = Motion { position, velocity, spin, rotation: Quat::from_scaled_axis(turn) };
            let snapshot = Some(Snapshot { time, motion, acceleration, input: (), teleports, touched_you });
            let message = Message { sent: Stamp::at(time + 0.01), snapshot, ..Message::default() };
            let got = received(&message, &Config { up, ..Config::shunt(60.0) }).snapshot.unwrap();
            prop_assert!((got.time - time).abs() < 1.3e-4);
            prop_assert!(got.motion.coasted((time - got.time) as f32).position.distance(position) < 0.008);
            prop_assert!(got.motion.velocity.distance(velocity) < 0.025);
            prop_assert!(got.motion.rotation.angle_between(motion.rotation) < 0.005);
            prop_assert!(got.motion.spin.distance(spin) < 0.031);
            prop_assert_eq!(got.acceleration.is_some(), acceleration.is_some());
            prop_assert!(got.acceleration.unwrap_or_default().distance(acceleration.unwrap_or_default()) < 0.15);
            prop_assert_eq!((got.teleports, got.touched_you), (teleports, touched_you));
        }

        #[test]
        fn a_report_and_an_echo_arrive_within_their_precision(
            (velocity_change, arm, position) in (vector(100.0), vector(5.0), vector(2000.0)),
            (now, exit_speed, serial, loss_percent) in (0f64..1e6, -100f32..100.0, 0u8..16, 0u8..=100),
        ) {
            let report = ImpactReport { serial, time: now - 0.1, velocity_change, exit_speed, arm, position };
            let echo = Some(Echo { sent: Stamp::at(5.0), arrived: Stamp::at(now - 0.9).seconds(), loss_percent, has_runs: serial > 7 });
            let message = Message { sent: Stamp::at(now), reports: vec![report], echo, ack: Some(serial), ..Message::default() };
            let got = received(&message, &Config::shunt(60.0));
            prop_assert_eq!((got.echo, got.ack), (echo, Some(serial)));
            let got = got.reports[0];
            prop_assert!((got.time - report.time).abs() < 2e-4 && got.serial == serial);
            prop_assert!(got.velocity_change.distance(velocity_change) < 0.025);
            prop_assert!((got.exit_speed - exit_speed).abs() < 0.015);
            prop_assert!(got.arm.distance(arm) < 0.015 && got.position.distance(position) < 0.008);
        }

        #[test]
        fn any_number_can_be_packed(value in proptest::num::f32::ANY) {
            let vector = Vec3::splat(value);
            let rotation = Quat::from_xyzw(value, 0.0, 0.0, value);
            let motion = Motion { position: vector, rotation, velocity: vector, spin: vector };
            let snapshot = Snapshot::<()> { motion, acceleration: Some(vector), ..Snapshot::default() };
            let got = crate::wire::as_received(&snapshot, &Config::shunt(60.0)).motion;
            prop_assert!(got.is_possible() && got.rotation.is_normalized());
            prop_assert!(got.velocity.length() < 195.0);
        }
    }
}
