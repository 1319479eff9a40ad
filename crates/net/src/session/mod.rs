//! One player's membership of a match: the roster, a link to everyone on it, and who decides.

mod admission;
mod relay;

use std::collections::BTreeMap;
use std::net::SocketAddr;

use super::event::{EventOf, LinkEvent};
use super::handshake::{Application, Welcome};
use super::roster::{Presence, Roster, Seat};
use super::{
    Applicant, GameState, Identity, LOCAL, Link, PlayerId, PublicId, Source, Transmit, Wire, packet,
};

pub use relay::Relayed;

/// After this silence, another player's word on where someone is counts for more than ours.
const ADDRESS_STALE_S: f64 = 1.0;

/// What one packet from another player held for the game.
pub struct Delivery<E> {
    pub from: PublicId,
    /// For replication, unless it is empty.
    pub message: Vec<u8>,
    /// The message came by another path than the last, so the delay has changed.
    pub is_rerouted: bool,
    /// Their times count from when the packet was sent.
    pub events: Vec<E>,
}

pub struct Session<G: GameState> {
    pub state: G,
    identity: Identity,
    match_id: u64,
    /// This player's own entry in the roster.
    seat: Seat<G::Profile>,
    roster: Roster<G::Profile>,
    links: BTreeMap<PublicId, Link<G>>,
    /// The term that this player leads under, while it leads.
    leading: Option<u32>,
    handshakes: admission::Limits,
    takeovers: admission::Takeovers,
    replies: Vec<Transmit>,
    relaying: relay::Queues,
}

impl<G: GameState> Session<G> {
    pub fn host(identity: &Identity, profile: G::Profile, match_id: u64, state: G) -> Self {
        Self::new(identity, match_id, state, unnumbered(Application::new(identity, profile), None))
    }

    pub(super) fn welcomed(
        identity: &Identity,
        welcome: Welcome<G>,
        from: SocketAddr,
        now: f64,
    ) -> Option<Self> {
        let Welcome { match_id, initial, yours, mine, others } = welcome;
        let is_possible = [&yours, &mine].iter().all(|seat| seat.is_possible() && seat.is_here())
            && initial.is_possible();
        if !is_possible || yours.id != identity.id || mine.id == identity.id {
            return None;
        }
        let mut session = Self::new(identity, match_id, G::from_initial(initial, now), yours);
        session.learn(Seat { address: Some(from), ..mine }, None, now);
        for seat in others.into_iter().flatten() {
            if seat.is_possible() && session.seat(seat.id).is_none() {
                session.learn(as_seen_through(seat, from), None, now);
            }
        }
        Some(session)
    }

    fn new(identity: &Identity, match_id: u64, state: G, seat: Seat<G::Profile>) -> Self {
        let mut roster = Roster::new();
        roster.merge(seat.clone());
        Self {
            state,
            identity: identity.clone(),
            match_id,
            seat,
            roster,
            links: BTreeMap::new(),
            leading: None,
            handshakes: admission::Limits::default(),
            takeovers: admission::Takeovers::default(),
            replies: Vec::new(),
            relaying: relay::Queues::default(),
        }
    }

    pub fn match_id(&self) -> u64 {
        self.match_id
    }

    pub fn number(&self) -> PlayerId {
        self.seat.number
    }

    pub fn profile(&self) -> &G::Profile {
        &self.seat.profile
    }

    /// A profile that the others have been told of otherwise is put right.
    pub fn set_profile(&mut self, profile: &G::Profile, now: f64) {
        if *profile != self.seat.profile {
            self.learn(Seat { profile: profile.clone(), ..revised(self.seat.clone()) }, None, now);
        }
    }

    pub fn own_seat(&self) -> &Seat<G::Profile> {
        &self.seat
    }

    /// Players who have left still have one.
    pub fn seat(&self, id: PublicId) -> Option<&Seat<G::Profile>> {
        self.roster.get(id)
    }

    pub fn seats(&self) -> impl Iterator<Item = &Seat<G::Profile>> {
        self.roster.seats()
    }

    pub fn link(&self, id: PublicId) -> Option<&Link<G>> {
        self.links.get(&id)
    }

    pub fn link_mut(&mut self, id: PublicId) -> Option<&mut Link<G>> {
        self.links.get_mut(&id)
    }

    pub fn links(&self) -> impl Iterator<Item = &Link<G>> {
        self.links.values()
    }

    pub fn links_mut(&mut self) -> impl Iterator<Item = &mut Link<G>> {
        self.links.values_mut()
    }

    /// The lowest-numbered player who is heard and hears. A bot only leads when no person can.
    pub fn leader(&self, now: f64) -> PublicId {
        let others = self.links().filter(|link| link.is_two_way(now)).map(|link| &link.seat);
        let rank = |seat: &Seat<G::Profile>| (seat.is_bot, seat.number, seat.id);
        others.map(rank).fold(rank(&self.seat), Ord::min).2
    }

    pub fn is_leading(&self, now: f64) -> bool {
        self.leader(now) == self.seat.id
    }

    /// Whether there are other devices in the match, and no link to any of them works both ways.
    pub fn is_cut_off(&self, now: f64) -> bool {
        let mut remote = self.links().filter(|link| link.address != LOCAL).peekable();
        remote.peek().is_some() && remote.all(|link| !link.is_two_way(now))
    }

    /// Asks one of the other devices, each in `turn`, whether this player still has a seat.
    pub(super) fn ask_for_seat(&self, turn: usize, as_restarted: bool) -> Option<Applicant<G>> {
        let members = || self.links().filter(|link| link.address != LOCAL && !link.seat.is_bot);
        let link = members().nth(turn.checked_rem(members().count())?)?;
        let mut identity = self.identity.clone();
        identity.restarts = identity.restarts.saturating_add(as_restarted.into());
        let applicant = Applicant::new(identity, self.profile().clone(), link.address);
        Some(applicant.only_of(self.match_id, link.seat.id))
    }

    pub fn handle_packet(
        &mut self,
        payload: &[u8],
        from: impl Into<Source>,
        arrived: f64,
    ) -> Option<Delivery<G::Event>> {
        let from = from.into();
        let Some((sender, _)) = packet::route(payload) else {
            if let Source::Direct(from) = from {
                self.handle_handshake(payload, from, arrived);
            }
            return None;
        };
        // The number is only a hint: two players can share one until the leader has settled it.
        let (id, contents) = (self.links.iter_mut())
            .filter(|(_, link)| link.seat.number == sender || !link.is_reachable(arrived))
            .find_map(|(&id, link)| Some((id, link.handle_packet(payload, from, arrived)?)))?;
        if contents.has_moved {
            self.post_any_to_all(&self.as_told(&self.links[&id].seat), Some(id));
        }
        contents.carried.into_iter().for_each(|part| self.handle_carried(part, id, arrived));
        let from = if let Source::Direct(from) = from { from } else { self.links[&id].address };
        let mut events = Vec::new();
        for event in contents.events {
            match event {
                LinkEvent::Seat(seat) => self.handle_seat(as_seen_through(seat, from), id, arrived),
                LinkEvent::Application(seat) if self.is_leading(arrived) => {
                    _ = self.admit(as_seen_through(seat, from), arrived);
                }
                LinkEvent::Application(_) => {}
                LinkEvent::Game(event) => events.push(event),
            }
        }
        Some(Delivery {
            from: id,
            message: contents.message,
            is_rerouted: contents.is_rerouted,
            events,
        })
    }

    fn handle_seat(&mut self, seat: Seat<G::Profile>, teller: PublicId, now: f64) {
        // Nobody else can say that this player restarted. That it lost its seat, it hears by asking.
        if seat.id == self.seat.id && !(seat.is_same_run(&self.seat) && seat.is_here()) {
            return;
        }
        // Two players who both changed address find each other through a third.
        if let (Some(link), Some(address)) = (self.links.get_mut(&seat.id), seat.address)
            && link.route.direct_silence_s(now) > ADDRESS_STALE_S
            && ![link.address, address].contains(&LOCAL)
        {
            link.address = address;
        }
        self.learn(seat, Some(teller), now);
    }

    /// Merges a seat, and if it is news, passes it on to all but its `source`.
    fn learn(&mut self, seat: Seat<G::Profile>, source: Option<PublicId>, now: f64) {
        if !self.roster.merge(seat.clone()) {
            return;
        }
        if seat.id == self.seat.id {
            self.seat = seat.clone();
        } else {
            self.relink(&seat, now);
        }
        self.post_any_to_all(&self.as_told(&seat), source);
    }

    /// Sends one of the game's events to every other player, until each has acknowledged it.
    pub fn post_to_all(&mut self, event: G::Event, except: Option<PublicId>) {
        self.post_any_to_all(&LinkEvent::Game(event), except);
    }

    fn post_any_to_all(&mut self, news: &EventOf<G>, except: Option<PublicId>) {
        for link in self.links.values_mut().filter(|link| Some(link.seat.id) != except) {
            link.post_any(news.clone());
        }
    }

    fn relink(&mut self, seat: &Seat<G::Profile>, now: f64) {
        match self.links.get_mut(&seat.id) {
            _ if !seat.is_here() => {
                self.links.remove(&seat.id);
                self.state.handle_link_closed(seat.id);
            }
            Some(link) if link.seat.is_same_run(seat) => link.seat = seat.clone(),
            _ => {
                let address =
                    seat.address.filter(|_| seat.device != self.seat.device).unwrap_or(LOCAL);
                let mut link = Link::new(&self.identity, seat.clone(), address, self.match_id, now);
                for event in self.state.handle_link_opened(self.seat.id, seat.id) {
                    link.post(event);
                }
                self.roster.seats().for_each(|seat| link.post_any(self.as_told(seat)));
                self.links.insert(seat.id, link);
            }
        }
    }

    /// A seat, with the address at which this player reaches it now.
    fn as_told(&self, seat: &Seat<G::Profile>) -> EventOf<G> {
        let address =
            self.link(seat.id).map(|link| link.address).filter(|&address| address != LOCAL);
        LinkEvent::Seat(Seat { address, ..seat.clone() })
    }

    pub fn poll_replies(&mut self) -> impl Iterator<Item = Transmit> {
        self.replies.drain(..)
    }
}

fn unnumbered<P>(application: Application<P>, address: Option<SocketAddr>) -> Seat<P> {
    let Application { id, restarts, device, is_bot, profile } = application;
    Seat {
        id,
        restarts,
        revision: 0,
        term: 0,
        number: PlayerId(0),
        presence: Presence::Here,
        is_back: false,
        is_bot,
        device,
        address,
        profile,
    }
}

fn revised<P>(seat: Seat<P>) -> Seat<P> {
    Seat { revision: seat.revision.saturating_add(1), ..seat }
}

/// Turns an address that makes sense to the player at `teller` into one that makes sense here.
fn as_seen_through<P>(seat: Seat<P>, teller: SocketAddr) -> Seat<P> {
    let address = match seat.address {
        // A scope is the number of an interface on one device, so it does not travel.
        Some(SocketAddr::V6(mut address)) if address.ip().is_unicast_link_local() => {
            address.set_scope_id(if let SocketAddr::V6(via) = teller { via.scope_id() } else { 0 });
            address.into()
        }
        Some(address)
            if address.ip().is_loopback() && teller != LOCAL && !teller.ip().is_loopback() =>
        {
            SocketAddr::new(teller.ip(), address.port())
        }
        address => address.unwrap_or(teller),
    };
    Seat { address: Some(address), ..seat }
}
