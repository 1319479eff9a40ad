//! Carrying packets between two devices whose direct path is broken, through a third.
//!
//! Only a device's owner does any of this, for its bots too. What is carried keeps its own tags, so
//! the relay cannot forge it, and travels inside a packet of the owners' link, so no stranger's is.

use std::collections::BTreeMap;

use super::Session;
use crate::packet::Part;
use crate::{GameState, Link, PlayerId, PublicId, Transmit, bundle};

/// A relay says in one byte how long it held a packet.
const HELD_STEP_S: f64 = 0.25e-3;
/// More than the gap between a player's packets, with one lost.
const CARRYING_S: f64 = 1.5;
/// A little over a heartbeat.
const PRESENT_S: f64 = 0.7;

/// A datagram's payload from another device, which a relay has brought.
pub struct Relayed {
    pub relay: PlayerId,
    /// Less its wait for the relay's next frame, which differs by direction and would bias the clocks.
    pub arrived: f64,
    pub payload: Vec<u8>,
}

/// What waits for this frame's end.
#[derive(Default)]
pub(super) struct Queues {
    /// Who each is for, and when it came.
    to_forward: Vec<(PublicId, f64, Vec<u8>)>,
    received: Vec<Relayed>,
}

/// A packet, and the player on this device who wrote it.
type Written = (Option<PlayerId>, Transmit);

impl<G: GameState> Session<G> {
    /// The links to the owners of other devices. A bot has no dealings with them.
    fn owners(&self) -> impl Iterator<Item = &Link<G>> {
        self.links().filter(|link| !link.seat.is_bot && !self.seat.is_bot)
    }

    /// Call it once a frame, before any packet is written.
    pub fn choose_routes(&mut self, now: f64) {
        let (me, has_choice) = (self.number(), self.owners().count() > 1);
        for link in self.links.values_mut() {
            link.check_path(has_choice && !link.seat.is_bot, now);
        }
        let broken = Vec::from_iter(self.owners().filter(|link| link.route.is_broken(me)));
        let numbers = broken.iter().fold(0, |numbers, link| numbers | link.seat.number.bit());
        // Both ends choose alike and both directions go round, because clocks need equal delays.
        let relay_to = |target: &Link<G>| {
            let can_relay = |link: &&Link<G>| {
                !link.route.is_broken(me) && link.route.reaches(target.seat.number)
            };
            let relay = self.owners().filter(can_relay).min_by_key(|link| link.seat.number)?;
            Some((target.seat.id, relay.seat.id))
        };
        let relays: BTreeMap<_, _> = broken.into_iter().filter_map(relay_to).collect();
        for (id, link) in self.links.iter_mut().filter(|(_, link)| !link.seat.is_bot) {
            link.set_route(relays.get(id).copied(), numbers, now);
        }
    }

    /// Takes a frame's packets from every player on this device, and wraps those that need a relay.
    /// Adds what this device relays for others, and the probes of broken paths.
    pub fn route(&mut self, mut packets: Vec<Written>, now: f64) -> Vec<Written> {
        let mut parts = BTreeMap::<PublicId, Vec<_>>::new();
        for owner in self.owners() {
            let Some(relay) = owner.route.relay else { continue };
            let there = self.links().filter(|link| link.seat.device == owner.seat.device);
            let there = Vec::from_iter(there.map(|link| Some(link.seat.number)));
            let relayed = packets.extract_if(.., |(_, packet)| there.contains(&packet.player));
            let wrap = |(_, it): Written| Part::Forward(owner.seat.number, it.payload);
            parts.entry(relay).or_default().extend(bundle(relayed.collect()).into_iter().map(wrap));
        }
        for (to, arrived, payload) in self.relaying.to_forward.drain(..) {
            let held = ((now - arrived) / HELD_STEP_S).round() as u8;
            parts.entry(to).or_default().push(Part::Forwarded(held, payload));
        }
        let me = self.number();
        for (id, link) in &mut self.links {
            let carriers = link.write_direct(now, me, parts.remove(id).unwrap_or_default());
            packets.extend(carriers.into_iter().map(|packet| (Some(me), packet)));
        }
        packets
    }

    /// One of the parts of a genuine packet that came directly.
    pub(super) fn handle_carried<E>(&mut self, part: Part<E>, from: PublicId, arrived: f64) {
        let Some(sender) = self.owners().find(|link| link.seat.id == from) else { return };
        match part {
            Part::Forward(to, payload) => _ = self.forward(from, to, payload, arrived),
            Part::Forwarded(held, payload) => {
                let (relay, arrived) =
                    (sender.seat.number, arrived - f64::from(held) * HELD_STEP_S);
                self.relaying.received.push(Relayed { relay, arrived, payload });
            }
            _ => {}
        }
    }

    /// `None` if it is dropped.
    fn forward(&mut self, from: PublicId, to: PlayerId, payload: Vec<u8>, now: f64) -> Option<()> {
        let is_target = |link: &&Link<G>| link.seat.number == to && link.seat.id != from;
        let target = self.owners().filter(is_target).find(|link| link.is_reachable(now))?;
        // A player who has gone for everyone is tried through a relay too, for a moment.
        let (to, is_there) = (target.seat.id, target.silence_s(now) < PRESENT_S);
        let whereabouts = self.as_told(&target.seat);
        let sender = self.links.get_mut(&from)?;
        sender.may_forward(payload.len(), now).then_some(())?;
        // The two may only have lost each other's addresses.
        if is_there && sender.forwarded_at.replace(now).is_none_or(|at| now - at > CARRYING_S) {
            sender.post_any(whereabouts);
        }
        self.relaying.to_forward.push((to, now, payload));
        Some(())
    }

    /// Call it after each datagram, and give each packet in them to its player on this device.
    pub fn poll_relayed(&mut self) -> Vec<Relayed> {
        std::mem::take(&mut self.relaying.received)
    }

    /// Who relays for the player of this link: another player, on its way here, or else this one.
    pub fn relay_of(&self, link: &Link<G>, now: f64) -> Option<PlayerId> {
        let is_carried = link.forwarded_at.is_some_and(|at| now - at < CARRYING_S);
        link.relayed_by().or(is_carried.then_some(self.number()))
    }
}
