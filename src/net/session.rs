//! One player's membership of a match: the roster, a link to everyone on it, and who decides.

use std::collections::BTreeMap;
use std::net::SocketAddr;

use super::door::{self, Application, Door, Opened, Proven, Refusal, Welcome};
use super::meter::RateLimit;
use super::roster::{Roster, Seat};
use super::{
    Event, Identity, LOCAL, Link, MatchInfo, PlayerId, Profile, PublicId, Transmit, packet,
};
use crate::replication::Snapshot;

/// Enough for fifteen newcomers at once. Each costs a reply and at most one key exchange.
const HANDSHAKES_PER_S: f64 = 100.0;
/// In a full match, a newcomer may take the seat of a player who has been silent for this long.
const ABANDONED_S: f64 = 30.0;

/// What one packet from another player held for the game.
pub(crate) struct Delivery {
    pub from: PublicId,
    pub snapshot: Option<Snapshot>,
    pub events: Vec<Event>,
}

pub(crate) struct Session {
    identity: Identity,
    info: MatchInfo,
    /// This player's own entry in the roster.
    seat: Seat,
    roster: Roster,
    links: BTreeMap<PublicId, Link>,
    /// The term that this player leads under, while it leads.
    leading: Option<u32>,
    handshakes: RateLimit,
    replies: Vec<Transmit>,
}

impl Session {
    pub(crate) fn host(identity: &Identity, profile: Profile, info: MatchInfo) -> Self {
        let Identity { id, restarts, device, .. } = *identity;
        Self::new(identity, info, unnumbered(Application { id, restarts, device, profile }, None))
    }

    pub(super) fn welcomed(
        identity: &Identity,
        welcome: Welcome,
        from: SocketAddr,
        now: f64,
    ) -> Option<Self> {
        let Welcome { info, yours, mine } = welcome;
        if !(yours.is_possible() && mine.is_possible() && yours.id == identity.id) {
            return None;
        }
        let mut session = Self::new(identity, info, yours);
        session.learn(Seat { address: Some(from), ..mine }, None, now);
        Some(session)
    }

    fn new(identity: &Identity, info: MatchInfo, seat: Seat) -> Self {
        let mut roster = Roster::default();
        roster.merge(seat.clone());
        Self {
            identity: identity.clone(),
            info,
            seat,
            roster,
            links: BTreeMap::new(),
            leading: None,
            handshakes: RateLimit::new(HANDSHAKES_PER_S),
            replies: Vec::new(),
        }
    }

    pub(crate) fn info(&self) -> MatchInfo {
        self.info
    }

    pub(crate) fn number(&self) -> PlayerId {
        self.seat.number
    }

    pub(crate) fn profile(&self) -> &Profile {
        &self.seat.profile
    }

    pub(crate) fn link(&self, id: PublicId) -> Option<&Link> {
        self.links.get(&id)
    }

    pub(crate) fn links(&self) -> impl Iterator<Item = &Link> {
        self.links.values()
    }

    pub(crate) fn links_mut(&mut self) -> impl Iterator<Item = &mut Link> {
        self.links.values_mut()
    }

    /// The lowest-numbered reachable player.
    pub(crate) fn leader(&self, now: f64) -> PublicId {
        let others = self.links().filter(|link| link.is_reachable(now)).map(|link| &link.seat);
        others
            .fold((self.seat.number, self.seat.id), |best, seat| best.min((seat.number, seat.id)))
            .1
    }

    pub(crate) fn handle_packet(
        &mut self,
        payload: &[u8],
        from: SocketAddr,
        arrived: f64,
    ) -> Option<Delivery> {
        let Some((sender, _)) = packet::route(payload) else {
            self.handle_handshake(payload, from, arrived);
            return None;
        };
        // The number is only a hint: two players can share one until the leader has settled it.
        let (id, contents) = (self.links.iter_mut())
            .filter(|(_, link)| link.seat.number == sender || !link.is_reachable(arrived))
            .find_map(|(&id, link)| Some((id, link.handle_packet(payload, from, arrived)?)))?;
        let mut events = Vec::new();
        for event in contents.events {
            match event {
                Event::Seat(seat) => self.learn(as_seen_through(seat, from), Some(id), arrived),
                Event::Application(seat) if self.leader(arrived) == self.seat.id => {
                    _ = self.admit(as_seen_through(seat, from), arrived);
                }
                Event::Application(_) => {}
                event => events.push(event),
            }
        }
        Some(Delivery { from: id, snapshot: contents.snapshot, events })
    }

    fn handle_handshake(&mut self, payload: &[u8], from: SocketAddr, now: f64) {
        let Some(opened) = Door::open(payload) else { return };
        if from != LOCAL && !self.handshakes.allows(now) {
            return;
        }
        let reply = match opened {
            Opened::OtherVersion { is_reply } => (!is_reply).then(|| door::version_notice(from)),
            Opened::Message(message) => match *message {
                Door::Knock(_) => {
                    Some(Door::Greeting { match_id: self.info.id, member: self.seat.id }.to(from))
                }
                Door::Join(join) => self.handle_join(join, from, now).map(|answer| answer.to(from)),
                Door::Greeting { .. } | Door::Answer(_) => None,
            },
        };
        self.replies.extend(reply);
    }

    /// `None` while the leader is being asked. The newcomer's next try then finds its seat.
    fn handle_join(
        &mut self,
        join: Proven<Application>,
        from: SocketAddr,
        now: f64,
    ) -> Option<Door> {
        let key =
            door::handshake_key(&self.identity, join.claim.id, self.info.id, join.claim.restarts);
        let seat = unnumbered(join.verified(&key)?, Some(from).filter(|&from| from != LOCAL));
        if !seat.is_possible() || seat.id == self.seat.id {
            return None;
        }
        let answer = self.admit(seat, now)?.map(|yours| Welcome {
            info: self.info,
            yours,
            mine: Seat { address: None, ..self.seat.clone() },
        });
        Some(Door::Answer(Proven::new(answer, &key)))
    }

    fn admit(&mut self, applied: Seat, now: f64) -> Option<Result<Seat, Refusal>> {
        if let Some(known) = self.roster.get(applied.id) {
            if applied.restarts <= known.restarts {
                return (applied.restarts == known.restarts && !known.has_left)
                    .then(|| Ok(known.clone()));
            }
            // Taking back one's own number needs no leader, who may be the very player that restarted.
            if self.roster.holder(known.number).is_none_or(|holder| holder.id == applied.id) {
                let seat = Seat { number: known.number, term: known.term, ..applied };
                self.learn(seat.clone(), None, now);
                return Some(Ok(seat));
            }
        }
        if self.roster.free_number().is_none() && self.abandoned(now).is_none() {
            return Some(Err(Refusal::Full));
        }
        let leader = self.leader(now);
        if let Some(link) = self.links.get_mut(&leader) {
            link.post(Event::Application(applied));
            return None;
        }
        Some(self.give_number(applied, now).ok_or(Refusal::Full))
    }

    fn abandoned(&self, now: f64) -> Option<&Seat> {
        let silent = self.links().filter(|link| link.silence_s(now) > ABANDONED_S);
        silent.max_by(|a, b| a.silence_s(now).total_cmp(&b.silence_s(now))).map(|link| &link.seat)
    }

    /// Only the leader does this.
    fn give_number(&mut self, seat: Seat, now: f64) -> Option<Seat> {
        if self.roster.free_number().is_none() {
            self.vacate(self.abandoned(now)?.clone(), now);
        }
        let known_term = self.roster.term();
        let term =
            self.leading.filter(|&term| term >= known_term).unwrap_or(known_term.saturating_add(1));
        self.leading = Some(term);
        let seat = Seat { number: self.roster.free_number()?, term, ..seat };
        self.learn(seat.clone(), None, now);
        Some(seat)
    }

    fn vacate(&mut self, seat: Seat, now: f64) {
        self.learn(Seat { has_left: true, ..revised(seat) }, None, now);
    }

    pub(crate) fn leave(&mut self, now: f64) {
        self.vacate(self.seat.clone(), now);
    }

    /// Merges a seat, and if it is news, passes it on to all but its `source`.
    fn learn(&mut self, seat: Seat, source: Option<PublicId>, now: f64) {
        if !self.roster.merge(seat.clone()) {
            return;
        }
        if seat.id == self.seat.id {
            self.seat = seat.clone();
        } else {
            self.relink(&seat, now);
        }
        let news = self.as_told(&seat);
        for link in self.links.values_mut().filter(|link| Some(link.seat.id) != source) {
            link.post(news.clone());
        }
    }

    fn relink(&mut self, seat: &Seat, now: f64) {
        match self.links.get_mut(&seat.id) {
            _ if seat.has_left => _ = self.links.remove(&seat.id),
            Some(link) if link.seat.restarts == seat.restarts => link.seat = seat.clone(),
            _ => {
                let address =
                    seat.address.filter(|_| seat.device != self.seat.device).unwrap_or(LOCAL);
                let mut link = Link::new(&self.identity, seat.clone(), address, self.info.id, now);
                self.roster.seats().for_each(|seat| link.post(self.as_told(seat)));
                self.links.insert(seat.id, link);
            }
        }
    }

    /// A seat, with the address at which this player reaches it now.
    fn as_told(&self, seat: &Seat) -> Event {
        let address =
            self.link(seat.id).map(|link| link.address).filter(|&address| address != LOCAL);
        Event::Seat(Seat { address, ..seat.clone() })
    }

    /// Does the leader's chores. Call it once a frame.
    pub(crate) fn update(&mut self, now: f64) {
        self.links_mut().for_each(|link| link.clock.advance(now));
        if self.leader(now) != self.seat.id {
            self.leading = None;
        } else if let Some(loser) = self.roster.clash().cloned()
            && self.give_number(revised(loser.clone()), now).is_none()
        {
            self.vacate(loser, now);
        }
    }

    pub(crate) fn poll_replies(&mut self) -> impl Iterator<Item = Transmit> {
        self.replies.drain(..)
    }
}

fn unnumbered(application: Application, address: Option<SocketAddr>) -> Seat {
    let Application { id, restarts, device, profile } = application;
    Seat {
        id,
        restarts,
        revision: 0,
        term: 0,
        number: PlayerId(0),
        has_left: false,
        device,
        address,
        profile,
    }
}

fn revised(seat: Seat) -> Seat {
    Seat { revision: seat.revision.saturating_add(1), ..seat }
}

/// Turns an address that makes sense to the player at `teller` into one that makes sense here.
fn as_seen_through(seat: Seat, teller: SocketAddr) -> Seat {
    let address = match seat.address {
        Some(address)
            if address.ip().is_loopback() && teller != LOCAL && !teller.ip().is_loopback() =>
        {
            SocketAddr::new(teller.ip(), address.port())
        }
        address => address.unwrap_or(teller),
    };
    Seat { address: Some(address), ..seat }
}
