//! A packet between two admitted players: a route, a number, any parts, replication's message and a tag.

use std::marker::PhantomData;

use serde::{Deserialize, Serialize};

use super::endpoint::MAX_UNWRAPPED_BYTES;
use super::event::EventOf;
use super::handshake::Handshake;
use super::identity::Key;
use super::{FRAMING_BYTES, GameState, MAX_DATAGRAM_BYTES, PlayerId, Wire, codec};

pub(super) const TAG_BYTES: usize = 4;
/// A packet carries its number modulo this. The tag covers all of it.
pub(super) const NUMBER_CYCLE: u32 = 128;
/// Set beside the number when parts follow, so that most packets spend nothing on them.
const HAS_PARTS: u8 = 128;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum Part<E> {
    Ack(u16),
    Event(u16, E),
    /// The sender has heard nothing from the recipient for seconds.
    Unheard,
    /// The packet's whole number, for a recipient that may have lost count.
    Number(u32),
    /// Asks for a packet at once.
    Ping,
    /// A bit for each number whose direct path to the sender fails in either direction. The
    /// recipient's own says only that the sender does not hear it directly.
    Broken(u16),
    /// A datagram's payload, for the recipient to pass on to this player's device.
    Forward(PlayerId, Vec<u8>),
    /// One that the sender passes on, after how long it held it.
    Forwarded(u8, Vec<u8>),
}

impl<E> Part<E> {
    pub(super) fn is_carried(&self) -> bool {
        matches!(self, Self::Forward(..) | Self::Forwarded(..))
    }
}

#[derive(Debug, PartialEq)]
pub(super) struct Packet<'a, E> {
    low_bits: u8,
    pub parts: Vec<Part<E>>,
    pub message: &'a [u8],
}

impl<'a, E: Wire> Packet<'a, E> {
    /// With its number. `None` unless the holder of `key` wrote it, and all of it makes sense.
    pub(super) fn open(
        payload: &'a [u8],
        key: &Key,
        expand: impl FnOnce(u8) -> u32,
    ) -> Option<(u32, Self)> {
        let (body, claimed) = payload.split_last_chunk::<TAG_BYTES>()?;
        let packet = Self::parse(body)?;
        let number = packet.number(expand);
        (tag(body, number, key) == *claimed).then_some((number, packet))
    }

    pub(super) fn parse(body: &'a [u8]) -> Option<Self> {
        route(body)?;
        let (&[_, flags], mut rest) = body.split_first_chunk()?;
        let count: u8 = if flags & HAS_PARTS == 0 { 0 } else { codec::take(&mut rest)? };
        let is_possible =
            |part: &Part<E>| !matches!(part, Part::Event(_, event) if !event.is_possible());
        let parts = (0..count)
            .map(|_| codec::take(&mut rest).filter(is_possible))
            .collect::<Option<_>>()?;
        Some(Self { low_bits: flags & !HAS_PARTS, parts, message: rest })
    }

    pub(super) fn number(&self, expand: impl FnOnce(u8) -> u32) -> u32 {
        let whole =
            |part: &Part<E>| if let Part::Number(number) = part { Some(*number) } else { None };
        self.parts.iter().find_map(whole).unwrap_or_else(|| expand(self.low_bits))
    }
}

/// The sender and recipient that a packet claims. Handshakes have neither, and start with a zero.
pub(super) fn route(payload: &[u8]) -> Option<(PlayerId, PlayerId)> {
    // Two players can share a number after a partition, so 0 to 0 needs a code of its own.
    let route = match *payload.first()? {
        0 => return None,
        0xff => 0,
        route => route,
    };
    Some((PlayerId(route >> 4), PlayerId(route & 15)))
}

pub fn recipient(payload: &[u8]) -> Option<PlayerId> {
    route(payload).map(|(_, to)| to)
}

/// The rarest thing that a packet holds. Nearly every one between players has a snapshot as well.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum PacketKind {
    /// With at most a clock echo and acknowledgements.
    Snapshot,
    /// An event: a seat, or one of the game's.
    Match,
    Impact,
    Handshake,
    /// Malformed, repeated, or not from a player.
    Rejected,
}

impl PacketKind {
    /// Going by its form alone, which says nothing of who wrote it.
    pub fn of<G: GameState>(datagram: &[u8]) -> Self {
        let payload = datagram.get(FRAMING_BYTES..).unwrap_or_default();
        super::unbundle(payload)
            .map(|packet| Self::of_one::<G>(&packet))
            .max()
            .unwrap_or(Self::Rejected)
    }

    fn of_one<G: GameState>(payload: &[u8]) -> Self {
        if Handshake::<G>::decode(payload).is_some() {
            return Self::Handshake;
        }
        match payload
            .split_last_chunk::<TAG_BYTES>()
            .and_then(|(body, _)| Packet::<EventOf<G>>::parse(body))
        {
            Some(packet) if shunt_replication::reports_impact(packet.message) => Self::Impact,
            Some(packet) if packet.parts.iter().any(|part| matches!(part, Part::Event(..))) => {
                Self::Match
            }
            Some(_) => Self::Snapshot,
            None => Self::Rejected,
        }
    }
}

pub(super) struct Writer<'a, E> {
    route: u8,
    number: u32,
    count: u8,
    parts: Vec<u8>,
    message: &'a [u8],
    event: PhantomData<E>,
}

impl<'a, E: Wire> Writer<'a, E> {
    pub(super) fn new(from: PlayerId, to: PlayerId, number: u32, message: &'a [u8]) -> Self {
        let route = Some(from.0 << 4 | to.0).filter(|&route| route != 0).unwrap_or(0xff);
        Self { route, number, count: 0, parts: Vec::new(), message, event: PhantomData }
    }

    /// Whether there was room.
    pub(super) fn add(&mut self, part: &Part<E>) -> bool {
        let before = self.parts.len();
        codec::append(part, &mut self.parts);
        let bytes = FRAMING_BYTES + 3 + self.parts.len() + self.message.len() + TAG_BYTES;
        let most = if part.is_carried() { MAX_DATAGRAM_BYTES } else { MAX_UNWRAPPED_BYTES };
        let fits = bytes <= most && self.count < u8::MAX;
        if fits {
            self.count += 1
        } else {
            self.parts.truncate(before)
        }
        fits
    }

    pub(super) fn seal(self, key: &Key) -> Vec<u8> {
        let low_bits = (self.number % NUMBER_CYCLE) as u8;
        let head = match self.count {
            0 => &[self.route, low_bits][..],
            count => &[self.route, low_bits | HAS_PARTS, count],
        };
        sealed([head, &self.parts, self.message].concat(), self.number, key)
    }
}

pub(super) fn sealed(mut body: Vec<u8>, number: u32, key: &Key) -> Vec<u8> {
    body.extend(tag(&body, number, key));
    body
}

fn tag(body: &[u8], number: u32, key: &Key) -> [u8; TAG_BYTES] {
    key.tag(&[&number.to_le_bytes(), body].concat())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::Identity;
    use crate::test_game::TestGame;

    type Packet<'a> = super::Packet<'a, EventOf<TestGame>>;
    type Writer<'a> = super::Writer<'a, EventOf<TestGame>>;
    type Part = super::Part<EventOf<TestGame>>;

    fn key() -> Key {
        let identity = Identity::new([8; 32], 0, 0);
        identity.key_with(identity.id).derive(b"test")
    }

    #[test]
    fn a_packet_adds_11_bytes_to_a_message_with_laminar_s_header() {
        assert_eq!(
            FRAMING_BYTES + Writer::new(PlayerId(0), PlayerId(1), 9999, &[]).seal(&key()).len(),
            11
        );
    }

    #[test]
    fn a_packet_never_outgrows_a_datagram() {
        for part in [Part::Unheard, Part::Ack(u16::MAX)] {
            let mut writer = Writer::new(PlayerId(0), PlayerId(1), 0, &[7; 60]);
            while writer.add(&part) {}
            let payload = writer.seal(&key());
            assert!(FRAMING_BYTES + payload.len() <= MAX_UNWRAPPED_BYTES);
            assert_eq!(Packet::open(&payload, &key(), u32::from).unwrap().1.message, [7; 60]);
        }
    }

    #[test]
    fn the_longest_packet_can_be_relayed() {
        let mut writer = Writer::new(PlayerId(0), PlayerId(1), 0, &[]);
        let longest = Part::Forwarded(255, vec![7; MAX_UNWRAPPED_BYTES - FRAMING_BYTES]);
        assert!(
            [Part::Number(u32::MAX), Part::Broken(!0), longest].iter().all(|it| writer.add(it))
        );
        assert!(FRAMING_BYTES + writer.seal(&key()).len() <= MAX_DATAGRAM_BYTES);
    }

    fn any_part() -> impl Strategy<Value = Part> {
        let carried = || (any::<u8>(), proptest::collection::vec(any::<u8>(), 0..300));
        prop_oneof![
            any::<u16>().prop_map(Part::Ack),
            Just(Part::Ping),
            any::<u16>().prop_map(Part::Broken),
            carried().prop_map(|(to, bytes)| Part::Forward(PlayerId(to), bytes)),
            carried().prop_map(|(held, bytes)| Part::Forwarded(held, bytes)),
        ]
    }

    proptest! {
        #[test]
        fn a_packet_opens_as_written_unless_any_bit_changed_or_it_is_a_wrap_old(
            (from, to, number) in (0u8..16, 0u8..15, 0u32..1_000_000),
            parts in proptest::collection::vec(any_part(), 0..4),
            (message, flipped) in any::<([u8; 20], usize)>(),
        ) {
            let mut writer = Writer::new(PlayerId(from), PlayerId(to), number, &message);
            prop_assert!(parts.iter().all(|part| writer.add(part)));
            let mut bytes = writer.seal(&key());
            let expand = |low_bits| number - number % NUMBER_CYCLE + u32::from(low_bits);
            let (opened, packet) = Packet::open(&bytes, &key(), expand).unwrap();
            prop_assert_eq!((opened, packet.parts, packet.message), (number, parts, &message[..]));
            prop_assert_eq!(route(&bytes), Some((PlayerId(from), PlayerId(to))));
            prop_assert_eq!(Packet::open(&bytes, &key(), |_| number + NUMBER_CYCLE), None);
            let bit = flipped % (bytes.len() * 8);
            bytes[bit / 8] ^= 1 << (bit % 8);
            prop_assert_eq!(Packet::open(&bytes, &key(), expand), None);
        }

        #[test]
        fn whatever_parses_holds_only_possible_events(
            body in proptest::collection::vec(prop_oneof![0u8..8, any::<u8>()], 0..120),
        ) {
            let body = [&[1, HAS_PARTS, 1][..], &body].concat();
            for part in Packet::parse(&body).into_iter().flat_map(|packet| packet.parts) {
                prop_assert!(!matches!(part, Part::Event(_, event) if !event.is_possible()));
            }
        }
    }
}
