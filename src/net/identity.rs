//! Who a player is: a stored secret and a count of restarts, never an address.

use std::fmt;
use std::hash::Hasher;

use serde::{Deserialize, Serialize};
use siphasher::sip::SipHasher24;
use x25519_dalek::{X25519_BASEPOINT_BYTES, x25519};

/// A player's X25519 secret. It never leaves the device.
pub(crate) type Token = [u8; 32];

/// The public half of a token, by which others know the player.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(crate) struct PublicId([u8; 32]);

impl fmt::Debug for PublicId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0[..4].iter().try_for_each(|byte| write!(f, "{byte:02x}"))
    }
}

#[derive(Clone)]
pub(crate) struct Identity {
    token: Token,
    pub id: PublicId,
    /// Rises every time that the player enters a match, which voids all earlier packets.
    pub restarts: u32,
    /// Shared by the players of one device, for one run.
    pub device: u32,
    pub is_bot: bool,
}

impl Identity {
    pub(crate) fn new(token: Token, restarts: u32, device: u32) -> Self {
        let id = PublicId(x25519(token, X25519_BASEPOINT_BYTES));
        Self { token, id, restarts, device, is_bot: false }
    }

    /// A key that only this player and `other` can compute.
    pub(super) fn key_with(&self, other: PublicId) -> Key {
        // Under a fuzzer's instrumentation, the curve would take nearly all of each run.
        let shared = if cfg!(fuzzing) {
            std::array::from_fn(|n| self.id.0[n] ^ other.0[n])
        } else {
            x25519(self.token, other.0)
        };
        Key(std::array::from_fn(|n| shared[n] ^ shared[n + 16]))
    }
}

/// Proves who wrote a message, and that nothing in it changed.
#[derive(Clone, Copy)]
pub(super) struct Key([u8; 16]);

impl Key {
    /// A key for one purpose, whose tags are worthless for any other.
    pub(super) fn derive(&self, purpose: &[u8]) -> Self {
        let halves = [0, 1].map(|half| {
            let mut hasher = SipHasher24::new_with_key(&self.0);
            hasher.write(&[half]);
            hasher.write(purpose);
            hasher.finish().to_le_bytes()
        });
        Self(std::array::from_fn(|n| halves[n / 8][n % 8]))
    }

    pub(super) fn tag<const BYTES: usize>(&self, message: &[u8]) -> [u8; BYTES] {
        let hash = SipHasher24::new_with_key(&self.0).hash(message).to_le_bytes();
        std::array::from_fn(|n| hash[n])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_two_players_share_a_key() {
        let [a, b, c] = [1, 2, 3].map(|n| Identity::new([n * 8; 32], 0, 0));
        let tag = |from: &Identity, to: &Identity| from.key_with(to.id).tag::<8>(b"hello");
        assert_eq!(tag(&a, &b), tag(&b, &a));
        assert_ne!(tag(&c, &b), tag(&b, &a));
    }
}
