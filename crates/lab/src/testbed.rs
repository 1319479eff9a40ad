//! Devices on a virtual network, each with its own imperfect clock and its own frames.

use std::collections::{BTreeMap, BTreeSet};
use std::net::SocketAddr;

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use rayon::prelude::*;

use super::input::{Direction, LinkModel};
use shunt_game::replication::Method;
use shunt_game::{Device, Entry, Peer, Pilot, Profile, Sent, Via};
use shunt_measure::PacketRow;
use shunt_net::emulator::InFlight;
use shunt_net::{Identity, PlayerId};
use shunt_sim::Controls;

/// An ordinary phone's crystal is within this of true.
const MOST_DRIFT: f64 = 100e-6;

/// A device's clock, against true time.
#[derive(Clone, Copy, Debug)]
pub struct Clock {
    pub offset: f64,
    pub rate: f64,
}

impl Clock {
    pub(crate) const TRUE: Self = Self { offset: 0.0, rate: 1.0 };

    pub(crate) fn random(rng: &mut Pcg32) -> Self {
        let offset = rng.random_range(100.0..10_000.0);
        Self { offset, rate: 1.0 + rng.random_range(-MOST_DRIFT..MOST_DRIFT) }
    }

    pub(crate) fn local(&self, time: f64) -> f64 {
        self.offset + time * self.rate
    }

    pub(crate) fn true_time(&self, local: f64) -> f64 {
        (local - self.offset) / self.rate
    }
}

pub struct Node {
    pub device: Device,
    pub pilot: Box<dyn Pilot + Send>,
    pub clock: Clock,
    /// Only an address on the virtual network: no socket is ever opened.
    pub address: SocketAddr,
    /// Its own, in place of the testbed's.
    pub link: Option<LinkModel>,
    /// On its own clock.
    pub frame_s: f64,
    /// In true time. Putting it off suspends the device.
    pub next_frame: f64,
    /// What came before this waited in the socket, and seems to arrive then.
    resumed_at: f64,
    inbox: InFlight<(Vec<u8>, SocketAddr)>,
}

impl Node {
    /// Returns its true time, and what it sent.
    fn run_frame(&mut self) -> (f64, Vec<Sent>) {
        let time = self.next_frame;
        self.next_frame += self.frame_s / self.clock.rate;
        while let Some((arrived, (datagram, from))) = self.inbox.pop(time) {
            let arrived = self.clock.local(arrived.max(self.resumed_at));
            self.device.handle_datagram(&datagram, from, arrived);
        }
        (time, self.device.update(self.clock.local(time), self.pilot.as_mut()))
    }

    /// Stops the device and its clock, from the true `time`.
    pub(crate) fn suspend(&mut self, time: f64, seconds: f64) {
        self.next_frame += seconds;
        self.clock.offset -= seconds * self.clock.rate;
        self.resumed_at = time + seconds;
    }
}

/// One device's frame.
pub struct Frame {
    pub node: usize,
    /// What it sent on the network, from node to node.
    pub packets: Vec<PacketRow>,
}

pub struct Testbed {
    pub nodes: Vec<Node>,
    pub link: LinkModel,
    /// True time.
    pub time: f64,
    /// Nothing gets from the first node of each pair to the second.
    pub blocked: BTreeSet<(usize, usize)>,
    /// Through the shared link, the sender's own, and the receiver's own.
    directions: BTreeMap<(usize, usize), [Direction; 3]>,
    seed: u64,
    rng: Pcg32,
}

impl Testbed {
    pub fn new(link: LinkModel, seed: u64, time: f64) -> Self {
        Self {
            nodes: Vec::new(),
            link,
            time,
            blocked: BTreeSet::new(),
            directions: BTreeMap::new(),
            seed,
            rng: Pcg32::seed_from_u64(seed),
        }
    }

    /// Switches on a new device, whose owner touches no control until it is given a pilot.
    pub fn add(&mut self, entry: Entry, profile: Profile, method: Method) -> &mut Node {
        let (index, rng) = (self.nodes.len(), &mut self.rng);
        let clock = Clock::random(rng);
        let identity = Identity::new(rng.random(), 0, rng.random());
        self.nodes.push(Node {
            device: Device::new(entry, identity, profile, method, clock.local(self.time)),
            pilot: Box::new(Controls::default()),
            clock,
            address: SocketAddr::from(([127, 0, 0, 1], 1000 + index as u16)),
            link: None,
            frame_s: 1.0 / 60.0,
            next_frame: self.time + rng.random_range(0.0..1.0 / 60.0),
            resumed_at: f64::NEG_INFINITY,
            inbox: InFlight::new(),
        });
        &mut self.nodes[index]
    }

    /// Runs the next frame of any device, unless that is after `until`.
    pub fn step(&mut self, until: f64) -> Option<Frame> {
        let next = self
            .nodes
            .iter_mut()
            .enumerate()
            .min_by(|a, b| a.1.next_frame.total_cmp(&b.1.next_frame));
        let Some((index, node)) = next.filter(|(_, node)| node.next_frame <= until) else {
            self.time = until;
            return None;
        };
        let (time, sent) = node.run_frame();
        Some(self.end_frame(index, time, sent))
    }

    /// As [`Self::run_until`], but on every core. A packet that takes less than a frame may wait one more.
    pub(crate) fn run_in_parallel(&mut self, until: f64) {
        while self.time < until {
            let frame_s = self
                .nodes
                .iter()
                .map(|it| it.frame_s / it.clock.rate)
                .fold(f64::INFINITY, f64::min);
            let end = until.min(self.time + frame_s);
            let due = self.nodes.par_iter_mut().enumerate().filter(|it| it.1.next_frame <= end);
            let frames: Vec<_> = due.map(|(index, node)| (index, node.run_frame())).collect();
            for (index, (time, sent)) in frames {
                self.end_frame(index, time, sent);
            }
            self.time = end;
        }
    }

    fn end_frame(&mut self, node: usize, time: f64, sent: Vec<Sent>) -> Frame {
        self.time = time;
        let on_network = sent.into_iter().filter_map(|sent| match sent.via {
            Via::Socket { to, datagram } => Some((to, datagram)),
            Via::Local { .. } => None,
        });
        let packets = on_network.map(|(to, datagram)| self.send(node, to, datagram)).collect();
        Frame { node, packets }
    }

    fn send(&mut self, from: usize, address: SocketAddr, datagram: Vec<u8>) -> PacketRow {
        let to = self.nodes.iter().position(|node| node.address == address);
        let mut arrived = None;
        if let Some(to) = to.filter(|&to| !self.blocked.contains(&(from, to))) {
            let (arrivals, source) = (self.arrivals(from, to), self.nodes[from].address);
            arrivals
                .iter()
                .for_each(|&at| self.nodes[to].inbox.push(at, (datagram.clone(), source)));
            arrived = arrivals.into_iter().reduce(f64::min);
        }
        PacketRow {
            t: self.time,
            from: Some(from as u8),
            to: to.map(|to| to as u8),
            bytes: datagram.len(),
            arrived,
        }
    }

    /// Between two nodes that each have their own link, a packet crosses both.
    fn arrivals(&mut self, from: usize, to: usize) -> Vec<f64> {
        let own = |is_sender| Direction::through_own(from, to, self.seed, is_sender);
        let new = || [Direction::new(from, to, self.seed), own(true), own(false)];
        let directions = self.directions.entry((from, to)).or_insert_with(new);
        let [out, into] = [from, to].map(|node| self.nodes[node].link.as_ref());
        let shared = out.or(into).is_none().then_some(&self.link);
        let mut times = vec![self.time];
        for (direction, link) in directions.iter_mut().zip([shared, out, into]) {
            let Some(link) = link else { continue };
            times = times.into_iter().flat_map(|time| direction.arrivals(time, link)).collect();
        }
        times
    }

    pub(crate) fn run_until(&mut self, time: f64) {
        while self.step(time).is_some() {}
    }

    /// Whether every owner has joined, and knows every other's clock and vehicle.
    pub(crate) fn all_see_all(&self) -> bool {
        let sees_all = |peer: &Peer| peer.view().vehicles.len() >= self.nodes.len();
        self.nodes.iter().all(|node| node.device.peer().is_some_and(sees_all))
    }

    /// Which node's owner has a number.
    pub(crate) fn node_of(&self, player: PlayerId) -> Option<usize> {
        self.nodes.iter().position(|node| {
            node.device.peer().is_some_and(|peer| peer.session().number() == player)
        })
    }
}

/// This thread's processor time, which other work on the machine does not add to.
#[cfg(unix)]
pub(crate) fn thread_seconds() -> f64 {
    let mut time = libc::timespec { tv_sec: 0, tv_nsec: 0 };
    // SAFETY: `time` is valid for writing.
    unsafe { libc::clock_gettime(libc::CLOCK_THREAD_CPUTIME_ID, &mut time) };
    time.tv_sec as f64 + time.tv_nsec as f64 * 1e-9
}

/// Elsewhere, the wall clock stands in for it.
#[cfg(not(unix))]
pub(crate) fn thread_seconds() -> f64 {
    std::time::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs_f64()
}
