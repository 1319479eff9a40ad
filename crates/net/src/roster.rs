//! Who is in a match. Every player keeps a copy, and copies merge to the same result in any order.

use std::collections::BTreeMap;
use std::net::SocketAddr;

use serde::{Deserialize, Serialize};

use super::{PublicId, Wire};

pub const MAX_PLAYERS: u8 = 16;
/// Players who have left are remembered, to get their numbers back, until there are this many seats.
pub const MAX_SEATS: usize = 64;

/// A player's number in a match, below [`MAX_PLAYERS`].
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub struct PlayerId(pub u8);

impl PlayerId {
    /// Its place in a set of players.
    pub(super) fn bit(self) -> u16 {
        1 << self.0
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Presence {
    Here,
    Left,
    /// For good: no restart undoes it.
    Kicked,
}

/// One player's entry in the roster.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Seat<P> {
    pub id: PublicId,
    pub restarts: u32,
    /// Rises with every change within one restart.
    pub revision: u32,
    /// The term of the leader who gave out the number.
    pub term: u32,
    pub number: PlayerId,
    pub presence: Presence,
    /// The player was in the match before this restart, and so may have a record to take back.
    pub is_back: bool,
    /// It fills a place, and leaves with its device's owner.
    pub is_bot: bool,
    pub device: u32,
    /// Where the player who tells of this seat reaches it. `None` is that player's own device.
    pub address: Option<SocketAddr>,
    pub profile: P,
}

impl<P: Wire> Seat<P> {
    pub fn is_here(&self) -> bool {
        self.presence == Presence::Here
    }

    /// Whether both are from one launch of the player. Copies of a data folder count restarts alike.
    pub(super) fn is_same_run(&self, other: &Self) -> bool {
        (self.restarts, self.device) == (other.restarts, other.device)
    }

    pub fn is_possible(&self) -> bool {
        self.number.0 < MAX_PLAYERS && self.profile.is_possible()
    }

    /// Of two versions of a seat, the greater stands. The last fields only break ties.
    fn rank(&self) -> impl Ord + '_
    where
        P: Ord,
    {
        (
            self.presence == Presence::Kicked,
            self.restarts,
            self.device,
            self.presence,
            self.revision,
            self.term,
            self.number,
            &self.profile,
        )
    }
}

#[derive(Debug)]
pub(super) struct Roster<P> {
    seats: BTreeMap<PublicId, Seat<P>>,
}

impl<P: Wire + Ord> Roster<P> {
    pub(super) fn new() -> Self {
        Self { seats: BTreeMap::new() }
    }

    /// Whether it was news.
    pub(super) fn merge(&mut self, seat: Seat<P>) -> bool {
        let is_news = match self.seats.get(&seat.id) {
            Some(known) => seat.rank() > known.rank(),
            None => self.seats.len() < MAX_SEATS || (seat.is_here() && self.forget_a_leaver()),
        };
        if is_news {
            self.seats.insert(seat.id, seat);
        }
        is_news
    }

    fn forget_a_leaver(&mut self) -> bool {
        let oldest = self
            .seats
            .values()
            .filter(|seat| !seat.is_here())
            .min_by_key(|seat| (seat.presence, seat.term));
        oldest.map(|seat| seat.id).is_some_and(|id| self.seats.remove(&id).is_some())
    }

    pub(super) fn get(&self, id: PublicId) -> Option<&Seat<P>> {
        self.seats.get(&id)
    }

    /// In order of token, leavers included.
    pub(super) fn seats(&self) -> impl Iterator<Item = &Seat<P>> {
        self.seats.values()
    }

    /// The lowest token among those who hold `number`, which is the one that keeps it.
    pub(super) fn holder(&self, number: PlayerId) -> Option<&Seat<P>> {
        self.seats().find(|seat| seat.is_here() && seat.number == number)
    }

    /// A seat whose number was also given to a lower token, on the other side of a partition.
    pub(super) fn clash(&self) -> Option<&Seat<P>> {
        let has_lost = |seat: &&Seat<P>| self.holder(seat.number).is_some_and(|s| s.id != seat.id);
        self.seats().filter(|seat| seat.is_here()).find(has_lost)
    }

    /// A number for a newcomer. One that a leaver might want back is given out last.
    pub(super) fn free_number(&self) -> Option<PlayerId> {
        let free = (0..MAX_PLAYERS).map(PlayerId).filter(|&number| self.holder(number).is_none());
        free.min_by_key(|&number| self.seats().any(|seat| seat.number == number))
    }

    pub(super) fn term(&self) -> u32 {
        self.seats().map(|seat| seat.term).max().unwrap_or(0)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::Identity;
    use crate::test_game::Even as Profile;

    fn seat(player: u8, number: u8, revision: u32, has_left: bool) -> Seat<Profile> {
        Seat {
            id: Identity::new([player * 8; 32], 0, 0).id,
            restarts: 0,
            revision,
            term: 0,
            number: PlayerId(number),
            presence: if has_left { Presence::Left } else { Presence::Here },
            is_back: false,
            is_bot: false,
            device: 0,
            address: None,
            profile: Profile::default(),
        }
    }

    fn merged(seats: impl Iterator<Item = Seat<Profile>>) -> Roster<Profile> {
        let mut roster = Roster::new();
        seats.for_each(|seat| _ = roster.merge(seat));
        roster
    }

    #[test]
    fn a_leaver_s_number_is_given_out_last() {
        let roster = merged([seat(1, 0, 0, false), seat(2, 1, 1, true)].into_iter());
        assert_eq!(roster.free_number(), Some(PlayerId(2)));
        let full = merged((0..16).map(|n| seat(n, n, 0, n == 5)));
        assert_eq!(full.free_number(), Some(PlayerId(5)));
    }

    proptest! {
        #![proptest_config(ProptestConfig::with_cases(40))]

        #[test]
        fn merging_in_any_order_gives_one_roster(
            news in proptest::collection::vec((0u8..4, 0u8..3, 0u32..3, any::<bool>()), 1..12),
        ) {
            let seats: Vec<Seat<Profile>> = news.into_iter().map(|(p, n, r, l)| seat(p, n, r, l)).collect();
            let (forwards, backwards) = (merged(seats.iter().cloned()), merged(seats.iter().rev().cloned()));
            prop_assert_eq!(&forwards.seats, &backwards.seats);
        }
    }
}
