//! A replicator's link to one peer or hub, and what it writes there.

use crate::connection::{Connection, Fate};
use crate::local::Local;
use crate::pair::Pair;
use crate::props::Props;
use crate::proximity::Approach;
use crate::remote::Remote;
use crate::send::{ReceiverState, Relevance};
use crate::snapshot::Snapshot;
use crate::wire::{
    Hit, MOST_ACKS, MOST_REPORTS, MOST_SNAPSHOTS, MOST_TOUCHED, Message, NamedSnapshot,
    RateRequest, Watched,
};
use crate::{Bursts, Config, Input, SendPolicy};

/// Time for a few snapshots before a contact, so that one arrives even on a lossy link.
const NOTICE_S: f32 = 0.2;
/// How long an acknowledgement may wait for a message to ride on, beyond the round trip.
const ACK_WAIT_S: f64 = 0.17;

#[derive(Debug)]
pub(crate) struct Link<Id> {
    pub id: Id,
    pub is_hub: bool,
    pub connection: Connection,
    /// What it last asked for, and what it was last asked for.
    pub its_request: RateRequest,
    our_request: RateRequest,
    watched: Watched,
    /// The last message had no room for all that was due.
    pub has_more: bool,
    /// Until then, news for a distant receiver starts no message.
    pub deferred_until: f64,
}

/// All that a message is written from.
pub(crate) struct Sender<'a, Id, I> {
    pub now: f64,
    pub me: Id,
    /// Of the link, among a master's streams.
    pub index: usize,
    pub receivers: usize,
    pub is_hidden: bool,
    pub number_of: fn(Id) -> Option<u32>,
    pub locals: &'a mut [Local<Id, I>],
    pub remotes: &'a [Remote<Id, I>],
    pub props: &'a mut Props<Id>,
    pub config: &'a Config,
}

impl<Id: Copy + Ord> Link<Id> {
    pub(crate) fn new(id: Id, is_hub: bool) -> Self {
        let (its_request, our_request, connection, watched) = Default::default();
        let (has_more, deferred_until) = (false, f64::NEG_INFINITY);
        Self { id, is_hub, connection, its_request, our_request, watched, has_more, deferred_until }
    }

    /// `early` says how near its turn counts as due.
    pub(crate) fn is_due<I: Input>(
        &self,
        early: Bursts,
        may_wait: bool,
        from: &Sender<Id, I>,
    ) -> bool {
        let Sender { now, config, .. } = *from;
        // A steady rate keeps to its beat.
        let may_wait = may_wait && matches!(config.send, SendPolicy::OnError(_));
        let is_deferred = |local: &Local<Id, I>| {
            may_wait
                && now < self.deferred_until
                && self.state(local, from).relevance == Relevance::Far
        };
        self.has_more
            || self.connection.is_due(now, early.gap_share, || {
                (!self.our_request.is_near
                    && !self.its_request.is_steady
                    && self.request(from).is_near)
                    || from
                        .locals
                        .iter()
                        .any(|local| !is_deferred(local) && self.has_news_of(local, early, from))
                    || from.props.is_due(self.id, now, self.connection.stats.round_trip_s, config)
            })
    }

    fn has_news_of<I: Input>(
        &self,
        local: &Local<Id, I>,
        early: Bursts,
        from: &Sender<Id, I>,
    ) -> bool {
        let resend_s = self.round_trip_s().unwrap_or(0.1) * 1.25 + ACK_WAIT_S;
        self.snapshot_of(local, from).is_some_and(|snapshot| {
            let (schedule, state) = (&local.streams[from.index].schedule, self.state(local, from));
            self.pairs(local).any(|pair| pair.reporter.is_due(from.now, resend_s))
                || schedule.is_due(&snapshot, early, &state, &local.beliefs, from.config)
        })
    }

    pub(crate) fn write<I: Input>(&mut self, from: &mut Sender<Id, I>) -> Vec<u8> {
        let (now, config, last_fate) = (from.now, from.config, self.connection.last_fate);
        let mut message = Message::default();
        self.has_more = false;
        for at in 0..from.locals.len() {
            let local = &from.locals[at];
            // A peer's only vehicle rides on every message. Any other waits until its turn is near.
            let is_wanted = from.locals.len() == 1 || self.has_news_of(local, config.bursts, from);
            let has_room = message.vehicles.snapshots.len() < MOST_SNAPSHOTS;
            self.has_more |= is_wanted && !has_room;
            if !(is_wanted && has_room && self.add_snapshot(at, from, &mut message)) {
                from.locals[at].streams[from.index].fate.get_or_insert(last_fate);
            }
            self.add_acks(at, from, &mut message);
        }

        let round_trip_s = self.connection.stats.round_trip_s;
        if message.vehicles.leaves_room_for_props() {
            message.props = from.props.write(self.id, now, round_trip_s, config);
        } else {
            self.has_more |= from.props.is_due(self.id, now, round_trip_s, config);
        }
        // A hub sees for itself who is near whom.
        let is_named =
            |it: &&Remote<Id, I>| !self.is_hub && it.id != self.id && it.link() == Some(self.id);
        let near = from.remotes.iter().filter(|remote| remote.is_near).filter(is_named);
        message.vehicles.watched =
            self.watched.take(now, near.filter_map(|it| (from.number_of)(it.id)));
        self.our_request = self.request(from);
        self.connection.seal(Message { request: self.our_request, ..message }, now, config)
    }

    /// With the reports of its hits. Returns whether it has one.
    fn add_snapshot<I: Input>(
        &self,
        at: usize,
        from: &mut Sender<Id, I>,
        message: &mut Message<I>,
    ) -> bool {
        let (now, number_of, local) = (from.now, from.number_of, &from.locals[at]);
        let Some(mut snapshot) = self.snapshot_of(local, from) else { return false };
        let (state, is_unnamed) = (self.state(local, from), self.is_unnamed(local, from.me));
        let is_driven = local.drivable.is_some() && self.its_request.has_model;
        let touched = self.pairs(local).filter(|pair| self.is_hub && pair.has_touched(now));
        let touched =
            touched.filter_map(|pair| number_of(pair.replica)).take(MOST_TOUCHED).collect();

        let Local { id, claim, streams, beliefs, pairs, .. } = &mut from.locals[at];
        let stream = &mut streams[from.index];
        stream.schedule.handle_sent(&snapshot, is_driven, &state, beliefs, from.config);
        stream.fate = None;
        snapshot.acceleration.take_if(|_| is_driven);
        let section = &mut message.vehicles;
        if is_unnamed {
            message.snapshot = Some(snapshot);
        } else if let Some(vehicle) = number_of(*id) {
            section.snapshots.push(NamedSnapshot {
                vehicle,
                claim: *claim,
                owner: None,
                snapshot,
                touched,
            });
        }
        for pair in pairs.iter_mut().filter(|pair| pair.link == Some(self.id)) {
            if is_unnamed && pair.replica == self.id {
                message.reports = pair.reporter.send(now).to_vec();
            } else if let Some((by, on)) = number_of(*id).zip(number_of(pair.replica))
                && section.reports.len() + pair.reporter.waiting() <= MOST_REPORTS
            {
                section
                    .reports
                    .extend(pair.reporter.send(now).iter().map(|&it| (Hit { by, on }, it)));
            }
        }
        true
    }

    fn add_acks<I: Input>(&self, at: usize, from: &mut Sender<Id, I>, message: &mut Message<I>) {
        let local = &mut from.locals[at];
        let (is_unnamed, acks) = (self.is_unnamed(local, from.me), &mut message.vehicles.acks);
        for pair in local.pairs.iter_mut().filter(|it| it.ack.is_some() && it.link == Some(self.id))
        {
            if is_unnamed && pair.replica == self.id {
                message.ack = pair.ack.take();
            } else if let Some((by, on)) =
                (from.number_of)(pair.replica).zip((from.number_of)(local.id))
                && acks.len() < MOST_ACKS
            {
                acks.extend(pair.ack.take().map(|serial| (Hit { by, on }, serial)));
            }
        }
    }

    /// Whether the recipient can tell which vehicle it is from who sent the message.
    fn is_unnamed<I>(&self, local: &Local<Id, I>, me: Id) -> bool {
        local.id == me && local.claim == 0 && !self.is_hub
    }

    fn pairs<'a, I>(&self, local: &'a Local<Id, I>) -> impl Iterator<Item = &'a Pair<Id>> {
        local.pairs.iter().filter(|pair| pair.link == Some(self.id))
    }

    fn snapshot_of<I: Input>(
        &self,
        local: &Local<Id, I>,
        from: &Sender<Id, I>,
    ) -> Option<Snapshot<I>> {
        let plain = local.plain.filter(|_| !from.is_hidden)?;
        let snapshot = local.drivable.filter(|_| self.its_request.has_model).unwrap_or(plain);
        let touched_you = self.pairs(local).any(|pair| pair.has_touched(from.now));
        Some(Snapshot { touched_you, ..snapshot })
    }

    fn request<I: Input>(&self, from: &Sender<Id, I>) -> RateRequest {
        let at = from.remotes.binary_search_by(|remote| remote.id.cmp(&self.id));
        let own = at.ok().map(|at| &from.remotes[at]).filter(|it| it.link() == Some(self.id));
        RateRequest {
            is_near: own.is_some_and(|remote| remote.is_near),
            is_steady: matches!(from.config.send, SendPolicy::Steady { .. }),
            has_model: own.map_or(from.config.uses_model, |remote| remote.has_model),
        }
    }

    /// To whoever sees a snapshot. A hub's other clients are taken to be as far from it as we are.
    fn round_trip_s(&self) -> Option<f64> {
        Some(self.connection.stats.round_trip_s? * if self.is_hub { 2.0 } else { 1.0 })
    }

    fn state<I: Input>(&self, local: &Local<Id, I>, from: &Sender<Id, I>) -> ReceiverState {
        let (stream, round_trip_s) =
            (&local.streams[from.index], self.round_trip_s().unwrap_or_default() as f32);
        let near = || self.pairs(local).filter_map(|pair| pair.near);
        // What the master does now could decide a contact on the peer's screen.
        let is_closing = |its| {
            let seconds = NOTICE_S + round_trip_s / 2.0;
            let approach = local.sphere().map(|own| Approach::between(&own, &its));
            approach.is_some_and(|it| it.could_meet(seconds, 0.0, &from.config.timing))
        };
        let is_near = self.its_request.is_near && local.id == from.me
            || stream.watched_at.is_some_and(|at| from.now - at < Watched::LASTS_S)
            || near().next().is_some();
        let relevance = if self.its_request.is_steady {
            Relevance::Steady
        } else if self.pairs(local).any(|pair| pair.has_touched(from.now)) {
            Relevance::Touching
        } else if is_near && local.is_about_to_crash || near().any(is_closing) {
            Relevance::Closing
        } else if is_near {
            Relevance::Near
        } else {
            Relevance::Far
        };
        let fate: Fate = stream.fate.unwrap_or(self.connection.last_fate);
        let loss = self.connection.stats.loss_out;
        let is_hurried = self.connection.runs_out.must_hurry(from.now);
        ReceiverState { relevance, fate, loss, is_hurried, round_trip_s, receivers: from.receivers }
    }
}
