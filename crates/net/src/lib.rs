//! Getting messages and events between players: wire format, membership and transport.
//!
//! Nothing here owns a socket or a clock, or knows the game: see [`GameState`].
//! `docs/protocol.md` describes the packets.

mod bundle;
pub mod code;
pub mod codec;
mod directory;
pub mod emulator;
mod endpoint;
mod event;
mod game_state;
mod handshake;
mod identity;
mod link;
mod meter;
mod name;
mod packet;
mod reconnect;
mod roster;
mod session;
#[cfg(test)]
mod test_game;

use std::net::{Ipv4Addr, SocketAddr, SocketAddrV4};

pub use bundle::{bundle, unbundle};
pub use directory::{Announcement, Directory, Listing, Reply};
pub use endpoint::{Endpoint, FRAMING_BYTES, MAX_DATAGRAM_BYTES};
pub use event::Event;
pub use game_state::{GameState, Wire};
pub use handshake::{Applicant, Greeting, PROTOCOL_VERSION, Refusal};
pub use identity::{Identity, PublicId, ShortId, Token};
pub use link::Link;
pub use name::{MAX_NAME_CHARS, clean_name};
pub use packet::{PacketKind, recipient};
pub use reconnect::Reconnect;
pub use roster::{MAX_PLAYERS, MAX_SEATS, PlayerId, Seat};
pub use session::{Delivery, Relayed, Session};

/// The address of every player on this same device. Packets to it never reach a socket.
pub const LOCAL: SocketAddr = SocketAddr::V4(SocketAddrV4::new(Ipv4Addr::UNSPECIFIED, 0));

/// Where a packet came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Source {
    Direct(SocketAddr),
    Relay(PlayerId),
}

impl From<SocketAddr> for Source {
    fn from(address: SocketAddr) -> Self {
        Self::Direct(address)
    }
}

/// A packet to send, without laminar's framing.
#[derive(Clone, Debug)]
pub struct Transmit {
    pub to: SocketAddr,
    /// `None` during a handshake.
    pub player: Option<PlayerId>,
    pub payload: Vec<u8>,
}
