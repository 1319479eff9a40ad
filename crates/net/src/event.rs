//! Facts that must arrive, repeated until they are acknowledged.
//!
//! An event states the latest value of something and never a change to it, so receiving one twice
//! or out of order does no harm. A newer value replaces an unsent older one, which bounds the queue.

use serde::{Deserialize, Serialize};

use super::{GameState, Seat, Wire};

pub trait Event: Wire {
    /// Whether both are values of the same thing.
    fn replaces(&self, older: &Self) -> bool;

    /// With its times counted from a moment that is `seconds` earlier.
    fn shifted(self, seconds: f64) -> Self;

    /// Neither it nor its acknowledgement is worth a packet: both wait for one that is going anyway.
    fn is_piggyback_only(&self) -> bool;
}

/// Every event on a link: the session's own, and the game's.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum LinkEvent<P, E> {
    Seat(Seat<P>),
    /// A newcomer's seat, passed on to the leader to be given a number.
    Application(Seat<P>),
    Game(E),
}

pub(super) type EventOf<G> = LinkEvent<<G as GameState>::Profile, <G as GameState>::Event>;

impl<P, E> LinkEvent<P, E> {
    pub(super) fn game(&self) -> Option<&E> {
        if let Self::Game(event) = self { Some(event) } else { None }
    }
}

impl<P: Wire, E: Wire> Wire for LinkEvent<P, E> {
    fn is_possible(&self) -> bool {
        match self {
            Self::Seat(seat) | Self::Application(seat) => seat.is_possible(),
            Self::Game(event) => event.is_possible(),
        }
    }
}

impl<P: Wire, E: Event> Event for LinkEvent<P, E> {
    fn replaces(&self, older: &Self) -> bool {
        match (self, older) {
            (Self::Seat(new), Self::Seat(old))
            | (Self::Application(new), Self::Application(old)) => new.id == old.id,
            (Self::Game(new), Self::Game(old)) => new.replaces(old),
            _ => false,
        }
    }

    fn shifted(self, seconds: f64) -> Self {
        match self {
            Self::Game(event) => Self::Game(event.shifted(seconds)),
            event => event,
        }
    }

    fn is_piggyback_only(&self) -> bool {
        matches!(self, Self::Game(event) if event.is_piggyback_only())
    }
}
