//! Messages, in and out.

use super::Replicator;
use crate::impact::ImpactReport;
use crate::link::{Link, Sender};
use crate::pair::Pair;
use crate::remote::{Remote, Voice};
use crate::snapshot::Snapshot;
use crate::wire::{Hit, NamedSnapshot};
use crate::{Bursts, DecodeError, Input, LinkStats};

/// Messages that are sent within this long share one waking of a radio.
const BURST_S: f64 = 0.002;

/// The network. Messages may be lost, repeated and reordered, but the transport must say truly who
/// sent each one.
impl<Id: Copy + Ord, I: Input> Replicator<Id, I> {
    /// Takes in a message.
    ///
    /// Stamp `arrived` as close to the socket as you can: an error of 1 ms is 3 cm at 30 m/s.
    pub fn handle_message(
        &mut self,
        from: Id,
        bytes: &[u8],
        arrived: f64,
    ) -> Result<(), DecodeError> {
        let index = self.link_at(from).map_err(|_| DecodeError::UnknownPeer)?;
        let (link, id_of) = (&mut self.links[index], self.id_of);
        let Some((message, is_newest)) =
            link.connection.receive::<I>(bytes, arrived, &self.config)?
        else {
            return Ok(());
        };
        if is_newest {
            link.its_request = message.request;
        }
        let (is_hub, lead_s) = (link.is_hub, link.connection.clock_lead(arrived));
        let round_trip_s = link.connection.stats.round_trip_s;
        self.props.handle_message(from, message.props, arrived, lead_s, id_of);

        let (named, me) = (message.vehicles, self.me);
        let ids = |Hit { by, on }| id_of(by).zip(id_of(on));
        let acks = named.acks.iter().filter_map(|&(hit, serial)| Some((ids(hit)?, serial)));
        for ((by, on), serial) in acks.chain(message.ack.map(|serial| ((me, from), serial))) {
            self.pair(by, on, from, arrived)
                .into_iter()
                .for_each(|it| it.reporter.handle_ack(serial));
        }
        for id in named.watched.into_iter().filter_map(id_of) {
            if let Ok(at) = self.local_at(id) {
                self.locals[at].streams[index].watched_at = Some(arrived);
            }
        }
        let Some(lead_s) = lead_s else { return Ok(()) };

        let voice = Voice { owner: from, link: from, claim: 0, lead_s };
        message.snapshot.inspect(|&it| self.handle_snapshot(from, voice, it, arrived, false));
        for NamedSnapshot { vehicle, claim, owner, snapshot, .. } in named.snapshots {
            let owner = if is_hub { owner.and_then(id_of) } else { Some(from) };
            let vehicle = id_of(vehicle).filter(|id| self.named.contains_key(id));
            // A hub holds distant snapshots back on purpose, which is no sign of a slow link.
            let unheld = round_trip_s.filter(|_| is_hub).map(|it| snapshot.time - lead_s + it);
            let arrived = unheld.map_or(arrived, |unheld| unheld.min(arrived));
            if let Some((id, owner)) = vehicle.zip(owner) {
                self.handle_snapshot(
                    id,
                    Voice { owner, claim, ..voice },
                    snapshot,
                    arrived,
                    is_hub && is_newest,
                );
            }
        }
        let reports = named.reports.iter().filter_map(|&(hit, report)| Some((ids(hit)?, report)));
        for (hit, report) in reports.chain(message.reports.iter().map(|&it| ((from, me), it))) {
            self.handle_report(hit, report, voice, arrived);
        }
        Ok(())
    }

    /// A hub's newest message `is_final` on who masters what.
    fn handle_snapshot(
        &mut self,
        id: Id,
        voice: Voice<Id>,
        snapshot: Snapshot<I>,
        arrived: f64,
        is_final: bool,
    ) {
        if let Ok(at) = self.local_at(id) {
            let local = &mut self.locals[at];
            let (claim, owner) =
                local.rival.map_or((local.claim, self.me), |(it, _)| (it.claim, it.owner));
            let stands =
                voice.claim > claim || voice.claim == claim && (is_final || voice.owner < owner);
            if stands && voice.owner != self.me && self.named.contains_key(&id) {
                local.rival = Some((voice, snapshot));
            }
            return;
        }
        let at = match (self.remote_at(id), self.named.get(&id)) {
            (Ok(at), _) => at,
            (Err(_), Some(&body)) => self.add_remote(Remote::new(id, body)),
            (Err(_), None) => return,
        };
        let remote = &mut self.remotes[at];
        if is_final || remote.yields_to(&voice) {
            remote.handle_snapshot(voice, snapshot, Some(arrived), &self.config);
        }
    }

    fn handle_report(
        &mut self,
        (by, on): (Id, Id),
        report: ImpactReport,
        voice: Voice<Id>,
        arrived: f64,
    ) {
        let are_reported = self.config.impacts.are_reported;
        let Some(pair) = self.pair(on, by, voice.link, arrived) else { return };
        pair.ack = Some(report.serial);
        if are_reported {
            pair.reconciler.handle_report(report, arrived, voice.lead_s);
        }
    }

    /// `None` unless that link speaks for the replica.
    fn pair(&mut self, master: Id, replica: Id, link: Id, now: f64) -> Option<&mut Pair<Id>> {
        let (local, remote) =
            (self.local_at(master).ok()?, &self.remotes[self.remote_at(replica).ok()?]);
        (remote.link() == Some(link)).then(|| self.locals[local].pair_with(remote, now))
    }

    /// The next message that is due, and who it is for. Call it until it gives `None`, once a frame
    /// after the steps, and send each message at once: together they are a [burst](Bursts).
    pub fn poll_transmit(&mut self, now: f64) -> Option<(Id, Vec<u8>)> {
        let count = self.links.len();
        let is_bursting = self.next_turn > 0 || (now - self.sent_at).abs() < BURST_S;
        for turn in self.next_turn..if is_bursting { 2 * count } else { count } {
            let early = if turn < count { Bursts::OFF } else { self.config.bursts };
            if let Some(message) = self.write(turn % count, now, Some((early, true))) {
                let link = &self.links[turn % count];
                (self.next_turn, self.sent_at) = (turn + usize::from(!link.has_more), now);
                return Some((link.id, message));
            }
        }
        self.next_turn = 0;
        self.share_the_beat();
        None
    }

    /// A message for this peer though none is due, to ride on a packet that is going anyway. Call it
    /// before [`poll_transmit`](Self::poll_transmit), so that others can join its burst.
    pub fn transmit_to(&mut self, id: Id, now: f64) -> Option<Vec<u8>> {
        let index = self.link_at(id).ok()?;
        self.sent_at = now;
        self.write(index, now, None)
    }

    /// The same, but only if this peer's turn is near, so that it saves a packet later. It starts no burst.
    pub fn poll_transmit_early(&mut self, id: Id, now: f64) -> Option<Vec<u8>> {
        self.write(self.link_at(id).ok()?, now, Some((self.config.bursts, false)))
    }

    /// Until then, [`poll_transmit`](Self::poll_transmit) starts no message to this peer for a master
    /// that is far from it. A host whose replicators share packets can call it after sending one. A
    /// steady rate is never deferred.
    pub fn defer(&mut self, id: Id, until: f64) {
        if let Ok(at) = self.link_at(id) {
            self.links[at].deferred_until = until;
        }
    }

    /// Call it before the first message that comes from a peer by a new path, such as through a relay.
    /// The estimate of its clock then stays steady while the delay changes.
    pub fn handle_path_change(&mut self, id: Id, now: f64) {
        if let Ok(at) = self.link_at(id) {
            self.links[at].connection.clock.handle_path_change(now);
        }
    }

    /// The state of the link to a peer.
    pub fn link(&self, id: Id) -> Option<LinkStats> {
        self.link_at(id).ok().map(|at| self.links[at].connection.stats)
    }

    /// `early` says how near its turn must be, if it must, and whether it may be deferred.
    fn write(&mut self, index: usize, now: f64, early: Option<(Bursts, bool)>) -> Option<Vec<u8>> {
        let sender = &mut Sender {
            now,
            me: self.me,
            index,
            receivers: self.links.len(),
            is_hidden: self.is_hidden,
            number_of: self.number_of,
            locals: &mut self.locals,
            remotes: &self.remotes,
            props: &mut self.props,
            config: &self.config,
        };
        let link: &mut Link<Id> = &mut self.links[index];
        let is_due = now.is_finite()
            && early.is_none_or(|(early, may_wait)| link.is_due(early, may_wait, sender));
        is_due.then(|| link.write(sender))
    }

    /// Snapshots that go at a steady rate go together, whenever each link and master was added.
    fn share_the_beat(&mut self) {
        let streams = self.locals.iter().flat_map(|local| &local.streams);
        let latest = streams.map(|stream| stream.schedule.next_steady).fold(f64::MIN, f64::max);
        let streams = self.locals.iter_mut().flat_map(|local| &mut local.streams);
        streams.for_each(|stream| stream.schedule.next_steady = latest);
    }
}
