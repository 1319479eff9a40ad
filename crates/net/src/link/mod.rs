//! The conversation with one other player: genuine packets in, and sealed packets out.

mod delivery;
mod reach;
mod route;
mod sequence;

use std::net::SocketAddr;

use shunt_replication::LinkStats;

use super::event::{EventOf, LinkEvent};
use super::identity::Key;
use super::meter::{Meter, RateLimit};
use super::packet::{Packet, Part, Writer};
use super::roster::Seat;
use super::{FRAMING_BYTES, GameState, Identity, PlayerId, Source, Transmit, codec};
use delivery::EventChannel;
use route::Route;
use sequence::ReplayWindow;

const HEARTBEAT_S: f64 = 0.6;
/// More than one for each frame of the fastest screen.
const MOST_PACKETS_PER_S: f64 = 256.0;
/// Assumed until one has been measured.
const USUAL_ROUND_TRIP_S: f64 = 0.1;
/// What is relayed for one device, with a packet counted as at least so many bytes. That is more than
/// a packet to each of 14 others in every frame of the fastest screen.
const MOST_FORWARDED_BYTES_PER_S: f64 = 256_000.0;
const LEAST_FORWARDED_BYTES: usize = 128;

/// The news in one genuine packet.
pub(super) struct Contents<E> {
    pub message: Vec<u8>,
    /// Their times count from when the packet was sent.
    pub events: Vec<E>,
    /// It came from a new address.
    pub has_moved: bool,
    /// Its message came by another path than the last.
    pub is_rerouted: bool,
    /// Other players' packets. Those in a packet that was itself relayed are dropped.
    pub carried: Vec<Part<E>>,
}

pub struct Link<G: GameState> {
    pub seat: Seat<G::Profile>,
    pub address: SocketAddr,
    /// As replication last measured it.
    pub stats: LinkStats,
    pub sent: Meter,
    pub received: Meter,
    pub(super) route: Route,
    /// When a packet of its was last taken to pass on.
    pub(super) forwarded_at: Option<f64>,
    forwarding: RateLimit,
    key_out: Key,
    key_in: Key,
    events: EventChannel<EventOf<G>>,
    window: ReplayWindow,
    heard_at: f64,
    /// Since when every packet from the player has said that it does not hear us.
    unheard_since: Option<f64>,
    sent_at: f64,
    next_number: u32,
}

impl<G: GameState> Link<G> {
    pub(super) fn new(
        me: &Identity,
        seat: Seat<G::Profile>,
        address: SocketAddr,
        match_id: u64,
        now: f64,
    ) -> Self {
        let shared = me.key_with(seat.id);
        let (mine, theirs) =
            ((me.id, me.restarts, me.device), (seat.id, seat.restarts, seat.device));
        Self {
            key_out: shared.derive(&codec::encode(&(match_id, mine, theirs))),
            key_in: shared.derive(&codec::encode(&(match_id, theirs, mine))),
            seat,
            address,
            stats: LinkStats::default(),
            sent: Meter::default(),
            received: Meter::default(),
            route: Route::new(now),
            forwarded_at: None,
            forwarding: RateLimit::new(MOST_FORWARDED_BYTES_PER_S),
            events: EventChannel::new(),
            window: ReplayWindow::default(),
            heard_at: now,
            unheard_since: None,
            sent_at: f64::NEG_INFINITY,
            // A link that is made again must not repeat the numbers of the one before.
            next_number: (now * MOST_PACKETS_PER_S) as u32,
        }
    }

    /// Sends one of the game's events, until it is acknowledged.
    pub fn post(&mut self, event: G::Event) {
        self.post_any(LinkEvent::Game(event));
    }

    pub(super) fn post_any(&mut self, event: EventOf<G>) {
        self.events.post(event);
    }

    /// The game's events that are still being sent.
    pub fn unacknowledged(&self) -> impl Iterator<Item = &G::Event> {
        self.events.pending().filter_map(LinkEvent::game)
    }

    /// Gives up on some of them.
    pub fn withdraw(&mut self, is_unwanted: impl Fn(&G::Event) -> bool) {
        self.events.withdraw(|event| event.game().is_some_and(&is_unwanted));
    }

    pub fn has_been_heard(&self) -> bool {
        !self.window.is_empty()
    }

    /// How many of its packets came. Several can share a datagram.
    pub fn heard(&self) -> u64 {
        self.window.heard
    }

    /// How many of its packets never came.
    pub fn missed(&self) -> u64 {
        self.window.missed
    }

    /// `None` if the packet is not from this player, or has been seen before.
    pub(super) fn handle_packet(
        &mut self,
        payload: &[u8],
        from: Source,
        arrived: f64,
    ) -> Option<Contents<EventOf<G>>> {
        let (number, Packet { parts, message, .. }) =
            Packet::<EventOf<G>>::open(payload, &self.key_in, |low_bits| {
                self.window.expand(low_bits)
            })?;
        let is_newest = self.window.admit(number)?;
        let (mut has_moved, mut relay) = (false, None);
        match from {
            Source::Direct(address) if is_newest => {
                has_moved = std::mem::replace(&mut self.address, address) != address;
                self.route.handle_direct(arrived);
            }
            Source::Direct(_) => {}
            Source::Relay(player) => relay = Some(player),
        }
        let is_rerouted =
            !message.is_empty() && std::mem::replace(&mut self.route.heard_through, relay) != relay;
        if is_newest {
            self.handle_newest(arrived, parts.contains(&Part::Unheard));
        }
        self.received.count(arrived, FRAMING_BYTES + payload.len());

        let (mut events, mut carried) = (Vec::new(), Vec::new());
        for part in parts {
            match part {
                Part::Ack(id) => self.events.handle_ack(id),
                Part::Event(id, event) => {
                    self.events.handle_event(id, &event, arrived);
                    events.push(event);
                }
                Part::Ping => self.route.handle_ping(),
                Part::Broken(players) if is_newest => self.route.handle_broken(players),
                part if part.is_carried() && relay.is_none() => carried.push(part),
                _ => {}
            }
        }
        Some(Contents { message: message.to_vec(), events, has_moved, is_rerouted, carried })
    }

    pub(super) fn may_forward(&mut self, bytes: usize, now: f64) -> bool {
        self.forwarding.allows_many(bytes.max(LEAST_FORWARDED_BYTES), now)
    }

    pub fn is_written_at(&self, now: f64) -> bool {
        self.sent_at == now
    }

    /// Whether a packet should go now, even if replication has nothing to say.
    pub fn is_due(&self, now: f64) -> bool {
        now - self.sent_at >= HEARTBEAT_S
            || self.is_route_due(now)
            || (self.is_reachable(now) && self.events.is_due(now, self.round_trip_s()))
    }

    /// A packet with replication's `message`, and whatever else is waiting.
    pub fn write(&mut self, now: f64, me: PlayerId, message: &[u8]) -> Transmit {
        let mut writer = Writer::new(me, self.seat.number, self.next_number, message);
        self.route.write_broken(now, &mut writer);
        if self.write_ping(now, &mut writer) || !self.stats.is_synchronised || self.is_in_doubt(now)
        {
            writer.add(&Part::Number(self.next_number));
        }
        if !self.is_reachable(now) {
            writer.add(&Part::Unheard);
        }
        self.events.write(now, self.round_trip_s(), &mut writer);
        self.sent_at = now;
        self.seal(writer, now)
    }

    /// The packets that always go directly: those with these `carried` parts, and any probe of a broken
    /// path. They have no message, which by a quicker path in one direction would bias the clocks.
    pub(super) fn write_direct(
        &mut self,
        now: f64,
        me: PlayerId,
        carried: Vec<Part<EventOf<G>>>,
    ) -> Vec<Transmit> {
        let (mut packets, mut carried) = (Vec::new(), carried.iter().peekable());
        while self.route.poll_probe(now) || carried.peek().is_some() {
            let mut writer = Writer::new(me, self.seat.number, self.next_number, &[]);
            self.route.write_broken(now, &mut writer);
            if self.route.relay.is_some() {
                writer.add(&Part::Number(self.next_number));
            }
            if !self.is_reachable(now) {
                writer.add(&Part::Unheard);
            }
            // A part that does not fit even as the first is no honest player's, and is dropped.
            carried.next().inspect(|part| _ = writer.add(part));
            while carried.next_if(|part| writer.add(part)).is_some() {}
            packets.push(self.seal(writer, now));
        }
        packets
    }

    fn seal(&mut self, writer: Writer<EventOf<G>>, now: f64) -> Transmit {
        let payload = writer.seal(&self.key_out);
        self.next_number = self.next_number.wrapping_add(1);
        self.sent.count(now, FRAMING_BYTES + payload.len());
        Transmit { to: self.address, player: Some(self.seat.number), payload }
    }

    fn round_trip_s(&self) -> f64 {
        self.stats.round_trip_s.unwrap_or(USUAL_ROUND_TRIP_S)
    }

    /// What a player who has altered the game could send.
    #[doc(hidden)]
    pub fn seal_anything(&self, body: &[u8]) -> Vec<u8> {
        let number = Packet::<EventOf<G>>::parse(body).map_or(0, |packet| packet.number(u32::from));
        super::packet::sealed(body.to_vec(), number, &self.key_out)
    }
}
