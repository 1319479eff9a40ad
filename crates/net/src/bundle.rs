//! Several packets in one datagram, so that a device and its bots share one stream to each other device.
//!
//! A player's packets to everyone on one device end alike, with its snapshot, so that is sent once.
//! Every packet keeps its own tag, so a bundle proves nothing and needs none.

use std::borrow::Cow;

use super::endpoint::MAX_UNWRAPPED_BYTES;
use super::packet::{TAG_BYTES, route};
use super::{FRAMING_BYTES, LOCAL, Transmit};

/// No handshake starts like this, and no packet between players starts with a zero.
const MARK: [u8; 2] = [0, 0];
/// A byte for the length of a packet's own start, and one for the end that it shares with the last.
const LENGTH_BYTES: usize = 2;

/// Joins the packets for players at one address, as far as they fit. Each keeps the `T` of its first.
pub fn bundle<T>(transmits: Vec<(T, Transmit)>) -> Vec<(T, Transmit)> {
    let can_share = |it: &Transmit| {
        it.player.is_some()
            && it.to != LOCAL
            && (TAG_BYTES..=u8::MAX.into()).contains(&it.payload.len())
    };
    // Each datagram's first packet, and its others.
    let mut groups: Vec<(T, Transmit, Vec<Vec<u8>>)> = Vec::with_capacity(transmits.len());
    for (from, next) in transmits {
        let fits = |(_, first, others): &&mut (T, Transmit, Vec<Vec<u8>>)| {
            let packets = others.iter().chain([&first.payload, &next.payload]);
            let bytes: usize = packets.map(|packet| LENGTH_BYTES + packet.len()).sum();
            first.to == next.to
                && can_share(first)
                && FRAMING_BYTES + MARK.len() + bytes <= MAX_UNWRAPPED_BYTES
        };
        match groups.iter_mut().filter(|_| can_share(&next)).find(fits) {
            Some((_, first, others)) => {
                first.player = first.player.min(next.player);
                others.push(next.payload);
            }
            None => groups.push((from, next, Vec::new())),
        }
    }
    let join = |(from, mut first, others): (T, Transmit, Vec<Vec<u8>>)| {
        if !others.is_empty() {
            first.payload = pack([&first.payload].into_iter().chain(&others));
        }
        (from, first)
    };
    groups.into_iter().map(join).collect()
}

fn pack<'a>(packets: impl Iterator<Item = &'a Vec<u8>>) -> Vec<u8> {
    let (mut bundle, mut last) = (MARK.to_vec(), &[][..]);
    for packet in packets {
        let (body, tag) = packet.split_at(packet.len() - TAG_BYTES);
        let shared = body.iter().rev().zip(last.iter().rev()).take_while(|(a, b)| a == b).count();
        let own = &body[..body.len() - shared];
        bundle.extend([&[own.len() as u8, shared as u8], own, tag].concat());
        last = body;
    }
    bundle
}

/// The packets in a datagram's payload, which is most often one alone.
pub fn unbundle(payload: &[u8]) -> impl Iterator<Item = Cow<'_, [u8]>> {
    let (mut rest, mut last) = (payload.strip_prefix(&MARK), Vec::new());
    let alone = rest.is_none().then_some(payload.into());
    alone.into_iter().chain(std::iter::from_fn(move || {
        let (&[own, shared], after) = rest?.split_first_chunk()?;
        let (own, after) = after.split_at_checked(own.into())?;
        let (tag, after) = after.split_at_checked(TAG_BYTES)?;
        last = [own, &last[last.len().checked_sub(shared.into())?..]].concat();
        rest = Some(after);
        // A handshake in a bundle would let one datagram draw many answers.
        route(&last).map(|_| [&last, tag].concat().into())
    }))
}

#[cfg(test)]
mod tests {
    use std::net::SocketAddr;

    use proptest::collection::vec;
    use proptest::prelude::*;

    use super::*;
    use crate::PlayerId;

    proptest! {
        #[test]
        fn every_packet_reaches_its_address_whole_in_datagrams_that_fit(
            packets in vec((1u16..3, vec(1u8..3, 5..300)), 0..30),
        ) {
            let transmit = |(port, payload): (u16, Vec<u8>)| {
                ((), Transmit { to: SocketAddr::from(([127, 0, 0, 1], port)), player: Some(PlayerId(0)), payload })
            };
            let (mut sent, mut got) = (packets.clone(), Vec::new());
            for ((), Transmit { to, payload, .. }) in bundle(packets.into_iter().map(transmit).collect()) {
                prop_assert!(FRAMING_BYTES + payload.len() <= MAX_UNWRAPPED_BYTES);
                got.extend(unbundle(&payload).map(|packet| (to.port(), packet.to_vec())));
            }
            sent.sort();
            got.sort();
            prop_assert_eq!(got, sent);
        }

        #[test]
        fn the_end_that_packets_share_is_sent_once(snapshot in vec(any::<u8>(), 16)) {
            let packets = [1, 2, 3].map(|to| [&[to][..], &snapshot, &[to; TAG_BYTES]].concat());
            prop_assert_eq!(pack(packets.iter()).len(), MARK.len() + 16 + 3 * (LENGTH_BYTES + 1 + TAG_BYTES));
        }

        #[test]
        fn a_bundle_of_any_bytes_holds_no_handshake(bytes in vec(0u8..4, 0..40)) {
            prop_assert!(unbundle(&[&MARK[..], &bytes].concat()).all(|packet| packet[0] != 0));
        }
    }
}
