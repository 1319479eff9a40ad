//! The matches on a network. DNS-SD says where to look, and a knock says what is there now.
//!
//! An announcement outlives a phone that has died by minutes, so only a greeting proves a match live.

use std::cmp::Reverse;
use std::net::SocketAddr;

use super::door::{Door, Opened};
use super::{Greeting, Profile, Transmit};

const MOST_ENTRIES: usize = 64;
const KNOCK_EVERY_S: f64 = 0.5;
/// A match that has not greeted for this long is listed as silent.
const SILENT_S: f64 = 2.5;

/// One DNS-SD service. Anyone on the network can announce anything.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Sighting {
    pub instance: String,
    pub address: SocketAddr,
    /// From its TXT record, where that has them.
    pub name: Option<String>,
    pub match_id: Option<u64>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Listing {
    pub name: String,
    pub address: SocketAddr,
    pub reply: Reply,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Reply {
    Live(Greeting),
    OtherVersion,
    Silent,
}

struct Entry {
    sighting: Sighting,
    /// `None` until it has had time to reply.
    reply: Option<Reply>,
    heard_at: f64,
    knocked_at: f64,
}

#[derive(Default)]
pub(crate) struct Directory {
    entries: Vec<Entry>,
}

impl Directory {
    pub(crate) fn handle_sighting(&mut self, sighting: Sighting, now: f64) {
        if self.entries.iter().any(|entry| entry.sighting == sighting) {
            return;
        }
        self.handle_withdrawal(&sighting.instance);
        if self.entries.len() == MOST_ENTRIES {
            let is_silent = |entry: &Entry| entry.reply == Some(Reply::Silent);
            let Some(silent) = self.entries.iter().position(is_silent) else { return };
            self.entries.remove(silent);
        }
        let knocked_at = f64::NEG_INFINITY;
        self.entries.push(Entry { sighting, reply: None, heard_at: now, knocked_at });
    }

    pub(crate) fn handle_withdrawal(&mut self, instance: &str) {
        self.entries.retain(|entry| entry.sighting.instance != instance);
    }

    pub(crate) fn handle_packet(&mut self, payload: &[u8], from: SocketAddr, now: f64) {
        let reply = match Door::open(payload) {
            Some(Opened::Message(message)) => match *message {
                Door::Greeting(greeting) => Reply::Live(greeting),
                _ => return,
            },
            Some(Opened::OtherVersion { .. }) => Reply::OtherVersion,
            None => return,
        };
        for entry in self.entries.iter_mut().filter(|entry| entry.sighting.address == from) {
            (entry.reply, entry.heard_at) = (Some(reply), now);
        }
    }

    pub(crate) fn poll_transmits(&mut self, now: f64) -> Vec<Transmit> {
        let mut knocks = Vec::new();
        for entry in &mut self.entries {
            if now - entry.heard_at > SILENT_S {
                entry.reply = Some(Reply::Silent);
            }
            if now - entry.knocked_at >= KNOCK_EVERY_S {
                entry.knocked_at = now;
                knocks.push(Door::Knock(Default::default()).to(entry.sighting.address));
            }
        }
        knocks
    }

    /// Each match once, by its best door. Live ones come first, in the order that they were found.
    pub(crate) fn listings(&self) -> Vec<Listing> {
        let replied = || self.entries.iter().enumerate().filter(|(_, entry)| entry.reply.is_some());
        let mut listings: Vec<Listing> = replied()
            .filter(|&(index, entry)| {
                !replied().any(|(other_index, other)| {
                    other.is_same_match(entry)
                        && (other.players(), Reverse(other_index))
                            > (entry.players(), Reverse(index))
                })
            })
            .filter_map(|(_, entry)| entry.listing())
            .collect();
        listings.sort_by_key(|listing| !matches!(listing.reply, Reply::Live(_)));
        listings
    }
}

impl Entry {
    fn greeting(&self) -> Option<Greeting> {
        if let Some(Reply::Live(greeting)) = self.reply { Some(greeting) } else { None }
    }

    fn players(&self) -> Option<u8> {
        self.greeting().map(|greeting| greeting.players)
    }

    fn is_same_match(&self, other: &Self) -> bool {
        let id = |entry: &Self| entry.greeting().map(|g| g.match_id).or(entry.sighting.match_id);
        id(self).is_some_and(|own| Some(own) == id(other))
    }

    fn listing(&self) -> Option<Listing> {
        let Sighting { instance, address, name, .. } = &self.sighting;
        let name = Profile::clean_name(name.as_deref().unwrap_or(instance));
        Some(Listing { name, address: *address, reply: self.reply? })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::net::{Identity, MatchInfo, MatchMode, Session, door};
    use crate::sim::MapId;

    fn address(port: u16) -> SocketAddr {
        SocketAddr::from(([127, 0, 0, 1], port))
    }

    fn sighting(port: u16, match_id: u64) -> Sighting {
        let (instance, match_id) = (format!("Match {port}"), Some(match_id));
        Sighting { instance, address: address(port), name: None, match_id }
    }

    /// Three seconds in which a host answers at each of the `live` ports, for the match given.
    fn listen(directory: &mut Directory, live: &[(u16, u64)], from_s: f64) {
        for now in (0..30).map(|n| from_s + f64::from(n) / 10.0) {
            for knock in directory.poll_transmits(now) {
                let Some(&(_, id)) = live.iter().find(|&&(port, _)| port == knock.to.port()) else {
                    continue;
                };
                let info = MatchInfo { id, map: MapId::Flat, mode: MatchMode::Race };
                let identity = Identity::new([8; 32], 0, 0);
                let mut host = Session::host(&identity, Profile::default(), info);
                host.handle_packet(&knock.payload, address(9), now);
                let greeting = host.poll_replies().next().unwrap().payload;
                assert!(greeting.len() <= knock.payload.len(), "a knock is no amplifier");
                directory.handle_packet(&greeting, knock.to, now);
            }
        }
    }

    fn ports_and_life(directory: &Directory) -> Vec<(u16, bool)> {
        let brief = |found: Listing| (found.address.port(), matches!(found.reply, Reply::Live(_)));
        directory.listings().into_iter().map(brief).collect()
    }

    #[test]
    fn one_listed_match_has_vanished_and_three_are_live() {
        let mut directory = Directory::default();
        (1..=4).for_each(|port| directory.handle_sighting(sighting(port, port.into()), 0.0));
        listen(&mut directory, &[(2, 2), (3, 3), (4, 4)], 0.0);
        assert_eq!(ports_and_life(&directory), [(2, true), (3, true), (4, true), (1, false)]);
    }

    #[test]
    fn a_match_whose_host_died_is_listed_once_at_its_new_leader() {
        let mut directory = Directory::default();
        directory.handle_sighting(sighting(1, 7), 0.0);
        listen(&mut directory, &[(1, 7)], 0.0);
        directory.handle_sighting(sighting(2, 7), 3.0);
        listen(&mut directory, &[(2, 7)], 3.0);
        assert_eq!(ports_and_life(&directory), [(2, true)]);
    }

    #[test]
    fn another_version_is_named_and_a_crowd_of_dead_services_hides_no_match() {
        let mut directory = Directory::default();
        (10..500).for_each(|port| directory.handle_sighting(sighting(port, port.into()), 0.0));
        listen(&mut directory, &[], 0.0);
        let name = Some(format!("\u{202e}\n{}", "x".repeat(200)));
        directory.handle_sighting(Sighting { name, ..sighting(1, 1) }, 3.0);
        let mut notice = door::version_notice(address(9)).payload;
        *notice.last_mut().unwrap() += 1;
        directory.handle_packet(&notice, address(1), 3.0);
        let listings = directory.listings();
        assert_eq!(listings.len(), MOST_ENTRIES);
        let expected =
            Listing { name: "x".repeat(16), address: address(1), reply: Reply::OtherVersion };
        assert_eq!(listings.last(), Some(&expected));
    }
}
