//! Loose objects: every screen simulates them, and one peer at a time owns each.
//!
//! Whoever strikes a prop claims it at once, without asking. Claims have a total order, so screens
//! that have heard the same ones agree on the owner, in whatever order they came. Only the owner
//! speaks of a prop: a few times a second while it moves, and once, until acknowledged, when it stops.

mod api;
mod drawn;
mod outbox;
mod replica;
mod update;

use std::collections::VecDeque;

use crate::motion::is_possible;
use crate::{Command, Config, Motion, Predictor, Step};
use replica::PropReplica;

pub use api::{MAX_PROPS, Prop, PropContact, Striker};
pub(crate) use outbox::Outbox;
pub(crate) use update::{Claim, Origin, PropBatch, PropHit, PropSection, PropUpdate};

/// Owners are checked for silence this often.
const CHECK_OWNERS_EVERY_S: f64 = 0.1;
/// Each peer lets those with lower ids take a prop over first, for this long each.
const TURN_S: f64 = 0.3;

#[derive(Debug)]
pub(crate) struct Props<Id> {
    me: Id,
    /// `None` until the host has set any.
    round: Option<u32>,
    props: Vec<PropReplica<Id>>,
    /// In order of id.
    links: Vec<Link<Id>>,
    /// The end of the last step.
    time: f64,
    /// While it is false, a step that lists no prop has nothing to do.
    is_busy: bool,
    owners_checked_at: f64,
}

#[derive(Debug)]
struct Link<Id> {
    id: Id,
    is_hub: bool,
    heard_at: f64,
    outbox: Outbox,
}

/// Peers and rounds.
impl<Id: Copy + Ord> Props<Id> {
    pub(crate) fn new(me: Id) -> Self {
        Self {
            me,
            round: None,
            props: Vec::new(),
            links: Vec::new(),
            time: f64::NEG_INFINITY,
            is_busy: false,
            owners_checked_at: f64::NEG_INFINITY,
        }
    }

    fn reset(&mut self, round: u32, homes: &[Motion]) {
        self.round = Some(round);
        self.props = homes.iter().map(PropReplica::new).collect();
        self.links.iter_mut().for_each(|link| link.outbox.clear());
    }

    pub(crate) fn insert_peer(&mut self, id: Id, is_hub: bool) {
        let Err(at) = self.links.binary_search_by(|link| link.id.cmp(&id)) else { return };
        let mut outbox = Outbox::default();
        let is_ours = |index: &usize| self.props[*index].owner == Some(self.me);
        (0..self.props.len()).filter(is_ours).for_each(|index| outbox.post(index));
        self.links.insert(at, Link { id, is_hub, heard_at: self.time, outbox });
    }

    pub(crate) fn remove_peer(&mut self, id: Id) {
        self.links.retain(|link| link.id != id);
        self.props.iter_mut().for_each(|prop| _ = prop.owner.take_if(|owner| *owner == id));
    }

    /// Queues what has changed for every peer.
    fn post_news(&mut self) {
        for (index, prop) in self.props.iter_mut().enumerate() {
            let has_news = std::mem::take(&mut prop.has_news);
            for Link { outbox, .. } in self.links.iter_mut().filter(|_| has_news) {
                if prop.owner == Some(self.me) { outbox.post(index) } else { outbox.cancel(index) }
            }
        }
    }
}

/// Messages.
impl<Id: Copy + Ord> Props<Id> {
    /// `clock_lead` is how far the sender's clock is ahead, if that is known yet. `id_of` reads the
    /// owners that a hub names.
    pub(crate) fn handle_message(
        &mut self,
        from: Id,
        section: Option<PropSection>,
        arrived: f64,
        clock_lead: Option<f64>,
        id_of: impl Fn(u32) -> Option<Id>,
    ) {
        let Some(link) = self.links.iter_mut().find(|link| link.id == from) else { return };
        link.heard_at = arrived;
        let Some(PropSection { acks, batch }) = section else { return };
        acks.into_iter().for_each(|serial| link.outbox.handle_ack(serial));
        // What is ignored is not acknowledged, so it comes again when both are in the same round.
        let batch = batch.filter(|batch| Some(batch.round) == self.round.map(|it| it as u8));
        let Some((batch, clock_lead)) = batch.zip(clock_lead) else { return };
        if batch.updates.iter().any(|update| update.is_resting) {
            link.outbox.acknowledge(batch.serial, arrived);
        }
        for update in &batch.updates {
            let (owner, time) = match update.origin.filter(|_| link.is_hub) {
                Some(Origin { owner, time }) => (id_of(owner), time),
                None => (Some(from), batch.time),
            };
            match self.props.get_mut(update.prop).zip(owner) {
                Some((prop, me)) if me == self.me => prop.adopt(update, time - clock_lead, me),
                Some((prop, owner)) => prop.handle_update(update, owner, time, clock_lead, self.me),
                None => {}
            }
        }
        self.is_busy = true;
        self.post_news();
    }

    pub(crate) fn is_due(
        &self,
        to: Id,
        now: f64,
        round_trip_s: Option<f64>,
        config: &Config,
    ) -> bool {
        let mut waiting = self.links.iter().filter(|link| !link.outbox.is_empty());
        waiting.any(|link| link.id == to && link.outbox.is_due(now, round_trip_s, config))
    }

    pub(crate) fn write(
        &mut self,
        to: Id,
        now: f64,
        round_trip_s: Option<f64>,
        config: &Config,
    ) -> Option<PropSection> {
        let link = self.links.iter_mut().find(|link| !link.outbox.is_empty() && link.id == to)?;
        let describe = |index: usize| self.props[index].update(index, self.time);
        let (serial, updates) = link.outbox.take_updates(now, round_trip_s, config, describe);
        let batch = PropBatch { round: self.round? as u8, serial, time: self.time, updates };
        PropSection::of(link.outbox.take_acks(), batch)
    }
}

/// Physics steps.
impl<Id: Copy + Ord> Props<Id> {
    /// Whether any could come within `reach_m` of a vehicle's centre in the next `seconds`.
    pub(crate) fn could_reach(&self, vehicle: &Motion, reach_m: f32, seconds: f32) -> bool {
        self.props.iter().any(|PropReplica { motion, .. }| {
            let travel_m = (motion.velocity - vehicle.velocity).abs().element_sum() * seconds;
            motion.position.distance_squared(vehicle.position) < (reach_m + travel_m).powi(2)
        })
    }

    /// `owner_of` says which peer masters a vehicle, and `silence_of` how old a peer's newest snapshot is.
    pub(crate) fn handle_step<I>(
        &mut self,
        step: &Step<Id, I>,
        (owner_of, silence_of): (impl Fn(Id) -> Option<Id>, impl Fn(Id) -> f64),
        predictor: &mut impl Predictor<Id, I>,
        config: &Config,
        commands: &mut VecDeque<Command<Id, I>>,
    ) {
        self.time = step.time;
        if (step.time - self.owners_checked_at).abs() >= CHECK_OWNERS_EVERY_S {
            self.owners_checked_at = step.time;
            self.take_over_orphans(config);
        }
        if !self.is_busy && step.props.is_empty() {
            return;
        }
        self.props.iter_mut().for_each(|prop| prop.is_moving = false);
        for (index, motion) in step.props.iter().filter(|(_, motion)| motion.is_possible()) {
            if let Some(prop) = self.props.get_mut(*index) {
                (prop.motion, prop.is_moving) = (*motion, true);
            }
        }
        for contact in step.prop_contacts.iter().filter(|it| is_possible(it.velocity_change)) {
            self.handle_contact(contact, &owner_of, config);
        }
        for (index, prop) in self.props.iter_mut().enumerate() {
            let advance = |motion: &Motion, seconds| predictor.advance_prop(index, motion, seconds);
            if prop.end_step(step.time, self.me, advance, &silence_of, config) {
                let (motion, is_resting) = (prop.motion, !prop.is_moving);
                commands.push_back(Command::PlaceProp { prop: index, motion, is_resting });
            }
        }
        self.is_busy = self.props.iter().any(PropReplica::is_busy);
        self.post_news();
    }

    fn handle_contact(
        &mut self,
        contact: &PropContact<Id>,
        owner_of: impl Fn(Id) -> Option<Id>,
        config: &Config,
    ) {
        let (time, me) = (self.time, self.me);
        match contact.by {
            Striker::Vehicle(vehicle) => {
                let id = owner_of(vehicle).unwrap_or(vehicle);
                let Some(prop) = self.props.get_mut(contact.prop) else { return };
                prop.handle_vehicle_contact(time, [id, me], contact.velocity_change, config);
            }
            Striker::Prop(other) => {
                if let Ok([a, b]) = self.props.get_disjoint_mut([contact.prop, other]) {
                    a.handle_prop_contact(time, me, b);
                    b.handle_prop_contact(time, me, a);
                }
            }
        }
    }

    /// Anyone may take over the props of a peer that has gone, since a newcomer may not know of them.
    /// Only a hub knows which of its clients have gone, so it chooses for them.
    fn take_over_orphans(&mut self, config: &Config) {
        if self.links.iter().any(|link| link.is_hub) {
            return;
        }
        let (time, me, links) = (self.time, self.me, &self.links);
        let is_heard = |link: &&Link<Id>| time - link.heard_at < config.props.silence_s;
        let heard = || links.iter().filter(is_heard).map(|link| link.id);
        for prop in self.props.iter_mut().filter(|prop| prop.claim != Claim::default()) {
            if prop.owner.is_some_and(|owner| owner == me || heard().any(|id| id == owner)) {
                prop.orphaned_at = None;
                continue;
            }
            let wait_s = TURN_S * heard().filter(|&id| id < me).count() as f64;
            if time - *prop.orphaned_at.get_or_insert(time) >= wait_s {
                prop.take_over(me);
                self.is_busy = true;
            }
        }
    }
}
