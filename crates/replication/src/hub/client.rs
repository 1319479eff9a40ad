//! A hub's link to one client, and what waits to be sent on it.

use std::collections::{BTreeMap, BTreeSet};

use super::props::{ClientProps, HubProps};
use super::vehicles::{HubVehicle, LONGEST_WAIT_S};
use crate::connection::{Connection, HEARTBEAT_S};
use crate::impact::ImpactReport;
use crate::loss_runs::HURRIED_GAP_S;
use crate::wire::{
    Hit, MOST_ACKS, MOST_REPORTS, MOST_SNAPSHOTS, Message, NamedSnapshot, RateRequest,
    VehicleSection, Watched,
};
use crate::{Config, Input, SendPolicy};

/// A master knows only whether its snapshot reached the hub, so one that matters is sent on twice. In
/// a crowd, some packet goes this soon anyway.
const REPEAT_WAIT_S: f64 = 0.1;
/// Of reports, and of acknowledgements. Their senders repeat any that are dropped.
const MOST_WAITING: usize = 32;

/// A distant vehicle's snapshots are this many of its waits apart at least. Any between are left out.
const SPACING: f64 = 2.0;

/// When a vehicle's newest snapshot goes.
#[derive(Clone, Copy, Debug)]
struct Turn {
    /// From then, it rides on any message.
    from: f64,
    by: f64,
    is_repeated: bool,
}

#[derive(Debug, Default)]
pub(super) struct Client {
    pub connection: Connection,
    pub props: ClientProps,
    /// Its vehicles that have just been seen from close by.
    pub watched: BTreeSet<u32>,
    /// The last message had no room for all that was due.
    pub has_more: bool,
    told: Watched,
    /// Of each vehicle with news.
    turns: BTreeMap<u32, Turn>,
    /// The soonest that any of those must go.
    due_at: Option<f64>,
    /// Of each vehicle that has just gone.
    sent_at: BTreeMap<u32, f64>,
    reports: Vec<(Hit, ImpactReport)>,
    acks: Vec<(Hit, u8)>,
}

impl Client {
    /// One that may not wait at all goes twice.
    pub(super) fn post_snapshot(&mut self, vehicle: u32, now: f64, wait_s: f64) {
        let from = self.sent_at.get(&vehicle).map_or(now, |at| now.max(at + SPACING * wait_s));
        let by = (now + wait_s).max(from + wait_s / 2.0);
        self.queue(vehicle, Turn { from, by, is_repeated: wait_s == 0.0 });
    }

    fn queue(&mut self, vehicle: u32, new: Turn) {
        let turn = self.turns.entry(vehicle).or_insert(new);
        (turn.from, turn.by) = (turn.from.min(new.from), turn.by.min(new.by));
        turn.is_repeated |= new.is_repeated;
        self.due_at = Some(self.due_at.map_or(new.by, |soonest| soonest.min(new.by)));
    }

    pub(super) fn post_report(&mut self, hit: Hit, report: ImpactReport) {
        let is_new = |(old, it): &(Hit, ImpactReport)| (*old, it.serial) != (hit, report.serial);
        if self.reports.len() < MOST_WAITING && self.reports.iter().all(is_new) {
            self.reports.push((hit, report));
        }
    }

    pub(super) fn post_ack(&mut self, hit: Hit, serial: u8) {
        self.acks.retain(|&(old, _)| old != hit);
        self.acks.extend((self.acks.len() < MOST_WAITING).then_some((hit, serial)));
    }

    pub(super) fn is_due(&self, now: f64, config: &Config) -> bool {
        self.has_more
            || self.connection.is_due(now, 1.0, || {
                self.due_at.is_some_and(|at| at <= now)
                    || !self.reports.is_empty()
                    || self.props.is_due(now, self.connection.stats.round_trip_s, config)
            })
    }

    /// `id` is its own.
    pub(super) fn write<I: Input>(
        &mut self,
        id: u32,
        now: f64,
        vehicles: &BTreeMap<u32, HubVehicle<I>>,
        props: &HubProps,
        config: &Config,
    ) -> Vec<u8> {
        let describe = |vehicle: u32| {
            let it = vehicles.get(&vehicle).filter(|it| it.owner != id)?;
            let NamedSnapshot { mut snapshot, ref touched, .. } = *it.newest.as_ref()?;
            let is_its = |other: &u32| vehicles.get(other).is_some_and(|other| other.owner == id);
            snapshot.touched_you = touched.iter().any(is_its);
            let (claim, owner) = (it.claim_for(id), Some(it.owner));
            Some(NamedSnapshot { vehicle, claim, owner, snapshot, touched: Vec::new() })
        };
        let snapshots = Vec::from_iter(self.take_snapshots(now).into_iter().filter_map(describe));
        // While its messages are lost in runs, each snapshot goes again until the next is due.
        let is_hurried = self.connection.runs_out.must_hurry(now);
        for it in snapshots.iter().filter(|it| is_hurried && now - it.snapshot.time < HEARTBEAT_S) {
            let at = now + HURRIED_GAP_S;
            self.queue(it.vehicle, Turn { from: at, by: at, is_repeated: false });
        }
        let section = VehicleSection {
            snapshots,
            reports: self.reports.drain(..self.reports.len().min(MOST_REPORTS)).collect(),
            acks: self.acks.drain(..self.acks.len().min(MOST_ACKS)).collect(),
            watched: self.told.take(now, std::mem::take(&mut self.watched).into_iter()),
        };
        let (round_trip_s, has_room) =
            (self.connection.stats.round_trip_s, section.leaves_room_for_props());
        self.has_more = self.due_at.is_some_and(|at| at <= now)
            || !has_room && self.props.has_waited(now, round_trip_s, config);
        let props = has_room.then(|| self.props.write(props, now, round_trip_s, config)).flatten();
        let is_steady = matches!(config.send, SendPolicy::Steady { .. });
        let request = RateRequest { is_near: false, is_steady, has_model: config.uses_model };
        let message = Message { request, props, vehicles: section, ..Message::default() };
        self.connection.seal(message, now, config)
    }

    /// As many as may go and fit, the most urgent first.
    fn take_snapshots(&mut self, now: f64) -> Vec<u32> {
        let (mut waiting, mut taken) =
            (Vec::from_iter(std::mem::take(&mut self.turns)), Vec::new());
        waiting.sort_by(|(_, a), (_, b)| a.by.total_cmp(&b.by));
        self.due_at = None;
        self.sent_at.retain(|_, at| now - *at < SPACING * LONGEST_WAIT_S);
        for (vehicle, turn) in waiting {
            if turn.from > now || taken.len() == MOST_SNAPSHOTS {
                self.queue(vehicle, turn);
                continue;
            }
            taken.push(vehicle);
            self.sent_at.insert(vehicle, now);
            if turn.is_repeated {
                self.queue(
                    vehicle,
                    Turn { from: now, by: now + REPEAT_WAIT_S, is_repeated: false },
                );
            }
        }
        taken
    }
}
