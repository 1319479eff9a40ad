//! Announcing a match, and finding the others.

use std::net::{IpAddr, SocketAddr};
use std::time::Instant;

use super::network::Network;
use super::socket::Socket;
use super::{Error, Trouble};
use crate::net::{Directory, Endpoint, Listing, PROTOCOL_VERSION, Session, Sighting};
use crate::platform::discovery::{self, Announcer, Browser, News, Service};

/// After a failure. The player may be answering the system's question about the local network.
const RETRY_S: f64 = 2.0;

/// An announcer or a browser, which is started again whenever it fails.
struct Kept<T> {
    running: Option<T>,
    failure: Option<discovery::Error>,
    started_at: f64,
}

impl<T> Default for Kept<T> {
    fn default() -> Self {
        Self { running: None, failure: None, started_at: f64::NEG_INFINITY }
    }
}

impl<T> Kept<T> {
    fn poll<R>(
        &mut self,
        now: f64,
        start: impl FnOnce() -> Result<T, discovery::Error>,
        poll: impl FnOnce(&mut T) -> Result<R, discovery::Error>,
    ) -> Option<R> {
        let is_time = now - self.started_at >= RETRY_S;
        let result = match &mut self.running {
            Some(running) => poll(running).map(Some),
            None if is_time => {
                self.started_at = now;
                start().map(|started| self.running = Some(started)).map(|()| None)
            }
            None => return None,
        };
        match result {
            Ok(polled) => {
                // A denial comes a moment after the start, so only lasting proves that it is over.
                self.failure.take_if(|_| is_time && polled.is_some());
                polled
            }
            Err(error) => {
                if self.failure.as_ref() != Some(&error) {
                    log::warn!("discovery does not work: {error}");
                }
                (self.running, self.failure) = (None, Some(error));
                None
            }
        }
    }

    fn is_denied(&self) -> bool {
        self.failure == Some(discovery::Error::Denied)
    }
}

/// Announces the match for as long as this player leads it.
#[derive(Default)]
pub(super) struct Beacon {
    service: Option<Service>,
    announcer: Kept<Announcer>,
}

impl Beacon {
    pub(super) fn update(
        &mut self,
        leader: Option<&Session>,
        port: u16,
        network: &mut Network,
        now: f64,
    ) {
        let interfaces = network.interfaces.playable();
        let service =
            leader.filter(|_| !interfaces.is_empty()).map(|session| service(session, port));
        if service != self.service {
            network.amend(|needs| needs.multicast = service.is_some());
            *self = Self { service, ..Self::default() };
        }
        if let Some(service) = &self.service {
            self.announcer.poll(now, || Announcer::start(service, &interfaces), Announcer::poll);
        }
    }

    pub(super) fn is_denied(&self) -> bool {
        self.announcer.is_denied()
    }
}

fn service(session: &Session, port: u16) -> Service {
    let text = [
        ("v", PROTOCOL_VERSION.to_string()),
        ("match", format!("{:016x}", session.info().id)),
        ("name", session.profile().name.clone()),
    ];
    Service {
        // A player's name can be too long for DNS, and two players can share one.
        instance: format!("shunt-{:08x}-{port}", session.own_seat().device),
        port,
        text: text.map(|(key, value)| (key.to_owned(), value)).into(),
    }
}

/// Lists the matches on the network, for as long as it lives.
pub(crate) struct Finder {
    epoch: Instant,
    browser: Kept<Browser>,
    directory: Directory,
    endpoint: Endpoint,
    socket: Socket,
    network: Network,
}

impl Finder {
    pub(crate) fn start(bind: Option<IpAddr>) -> Result<Self, Error> {
        let (epoch, network) = (Instant::now(), Network::hold(bind, None, true));
        let address = SocketAddr::new(bind.unwrap_or([0; 4].into()), 0);
        let socket = Socket::open(vec![address], epoch)?;
        let (browser, directory) = Default::default();
        Ok(Self { epoch, browser, directory, endpoint: Endpoint::new(), socket, network })
    }

    /// Call it about ten times a second.
    pub(crate) fn poll(&mut self) -> Vec<Listing> {
        let now = self.epoch.elapsed().as_secs_f64();
        if self.network.has_changed(now) {
            (self.browser, self.directory) = Default::default();
            self.socket.reopen(now);
        }
        self.socket.mend(now);
        let interfaces = self.network.interfaces.playable();
        for news in self
            .browser
            .poll(now, || Browser::start(&interfaces), Browser::poll)
            .into_iter()
            .flatten()
        {
            match news {
                News::Found(service, addresses) => {
                    self.handle_service(&service, addresses.into_iter().map(IpAddr::V4), now)
                }
                News::Gone { instance } => self.directory.handle_withdrawal(&instance),
            }
        }
        for arrival in self.socket.arrivals() {
            if let Some(payload) = self.endpoint.receive(&arrival.datagram, arrival.from, now) {
                self.directory.handle_packet(&payload, arrival.from, now);
            }
        }
        for knock in self.directory.poll_transmits(now) {
            let to = knock.to;
            if let Some(datagram) = self.endpoint.send(knock, now) {
                self.socket.send(&datagram, to);
            }
        }
        self.directory.listings()
    }

    /// Only neighbours are knocked at, so an announcement cannot aim this device at the internet.
    fn handle_service(
        &mut self,
        service: &Service,
        addresses: impl Iterator<Item = IpAddr>,
        now: f64,
    ) {
        let playable = self.network.interfaces.playable();
        let rank = |address| {
            let through = self.network.interfaces.towards(address)?;
            Some((playable.iter().position(|own| own == through)?, address))
        };
        let Some((_, address)) = addresses.filter_map(rank).min() else { return };
        let sighting = Sighting {
            instance: service.instance.clone(),
            address: SocketAddr::new(address, service.port),
            name: service.value("name").map(Into::into),
            match_id: service.value("match").and_then(|id| u64::from_str_radix(id, 16).ok()),
        };
        self.directory.handle_sighting(sighting, now);
    }

    /// Why the list may be empty.
    pub(crate) fn trouble(&self) -> Option<Trouble> {
        if self.browser.is_denied() {
            Some(Trouble::Denied)
        } else if self.network.interfaces.playable().iter().all(|own| own.address.is_loopback()) {
            Some(Trouble::NoWifi)
        } else {
            self.browser.failure.as_ref().map(|_| Trouble::NoDiscovery)
        }
    }
}
