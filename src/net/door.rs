//! The handshake that turns a stranger into a player, and the newcomer's side of it.
//!
//! The newcomer knocks at any member, whose greeting names the match and the member. That lets the
//! two compute a key, with which the join and the welcome prove who sent them.

use std::net::SocketAddr;

use serde::{Deserialize, Serialize};

use super::identity::Key;
use super::roster::Seat;
use super::{Identity, MatchInfo, Profile, PublicId, Session, Transmit, codec};

/// Changes with the wire format, the physics or the maps. It is the fourth byte of every handshake.
const PROTOCOL_VERSION: u8 = 1;
const PREFIX: [u8; 3] = [0, b'S', b'h'];
const RETRY_S: f64 = 0.25;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum Door {
    /// Padded, so that a forged one gets its victim no more bytes than it cost.
    Knock([[u8; 32]; 2]),
    Greeting {
        match_id: u64,
        member: PublicId,
    },
    Join(Proven<Application>),
    Answer(Proven<Result<Welcome, Refusal>>),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Application {
    pub id: PublicId,
    pub restarts: u32,
    pub device: u32,
    pub profile: Profile,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Welcome {
    pub info: MatchInfo,
    pub yours: Seat,
    pub mine: Seat,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
pub(crate) enum Refusal {
    #[error("the match is full")]
    Full,
    #[error("the match runs another version of Shunt")]
    OtherVersion,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Proven<T> {
    pub claim: T,
    tag: [u8; 8],
}

impl<T: Serialize> Proven<T> {
    pub(super) fn new(claim: T, key: &Key) -> Self {
        Self { tag: key.tag(&codec::encode(&claim)), claim }
    }

    pub(super) fn verified(self, key: &Key) -> Option<T> {
        (key.tag(&codec::encode(&self.claim)) == self.tag).then_some(self.claim)
    }
}

/// The key for one attempt by one newcomer to join one match.
pub(super) fn handshake_key(me: &Identity, other: PublicId, match_id: u64, restarts: u32) -> Key {
    me.key_with(other).derive(&codec::encode(&("door", match_id, restarts)))
}

pub(super) enum Opened {
    Message(Box<Door>),
    /// From a version whose messages this one cannot read. The reply is a bare prefix and version.
    OtherVersion {
        is_reply: bool,
    },
}

impl Door {
    pub(super) fn to(&self, address: SocketAddr) -> Transmit {
        let mut transmit = version_notice(address);
        codec::append(self, &mut transmit.payload);
        transmit
    }

    pub(super) fn open(payload: &[u8]) -> Option<Opened> {
        match payload.strip_prefix(&PREFIX)?.split_first()? {
            (&PROTOCOL_VERSION, body) => codec::decode(body).map(Opened::Message),
            (_, body) => Some(Opened::OtherVersion { is_reply: body.is_empty() }),
        }
    }
}

pub(super) fn version_notice(to: SocketAddr) -> Transmit {
    Transmit { to, player: None, payload: [&PREFIX[..], &[PROTOCOL_VERSION]].concat() }
}

/// A player on the way into a match.
pub(crate) struct Applicant {
    identity: Identity,
    profile: Profile,
    member: SocketAddr,
    /// Known once greeted.
    key: Option<Key>,
    next_try: f64,
    tries: u32,
    refusal: Option<Refusal>,
}

impl Applicant {
    pub(crate) fn new(identity: Identity, profile: Profile, member: SocketAddr) -> Self {
        Self {
            identity,
            profile,
            member,
            key: None,
            next_try: f64::NEG_INFINITY,
            tries: 0,
            refusal: None,
        }
    }

    pub(crate) fn refusal(&self) -> Option<Refusal> {
        self.refusal
    }

    pub(crate) fn handle_packet(
        &mut self,
        payload: &[u8],
        from: SocketAddr,
        now: f64,
    ) -> Option<Session> {
        // A member with several addresses may answer from another than the one that it was asked at.
        if from.port() != self.member.port() {
            return None;
        }
        let Opened::Message(message) = Door::open(payload)? else {
            self.refusal = Some(Refusal::OtherVersion);
            return None;
        };
        match *message {
            Door::Greeting { match_id, member } if self.key.is_none() => {
                self.key =
                    Some(handshake_key(&self.identity, member, match_id, self.identity.restarts));
                self.next_try = now;
            }
            Door::Answer(answer) => match answer.verified(self.key.as_ref()?)? {
                Ok(welcome) => return Session::welcomed(&self.identity, welcome, from, now),
                Err(refusal) => self.refusal = Some(refusal),
            },
            _ => {}
        }
        None
    }

    pub(crate) fn poll_transmit(&mut self, now: f64) -> Option<Transmit> {
        if now < self.next_try || self.refusal.is_some() {
            return None;
        }
        (self.next_try, self.tries) = (now + RETRY_S, self.tries.wrapping_add(1));
        // The member may have restarted since it greeted us, so now and then begin again.
        if self.tries.is_multiple_of(12) {
            self.key = None;
        }
        let Identity { id, restarts, device, .. } = self.identity;
        let application = Application { id, restarts, device, profile: self.profile.clone() };
        let message = match &self.key {
            Some(key) => Door::Join(Proven::new(application, key)),
            None => Door::Knock(Default::default()),
        };
        Some(message.to(self.member))
    }
}
