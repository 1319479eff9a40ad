//! What devices tell each other about a benchmark. The game only carries it.

use serde::{Deserialize, Serialize};

use super::{Link, MatchEvent, Session};
use shunt_net::{PlayerId, PublicId};

/// More than a full match sends after one phase. The caller takes them in every frame.
const MOST_WAITING: usize = 1024;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum BenchmarkEvent {
    /// Sent each second until the start. `spoilers` has a bit for each thing that would spoil it.
    Readiness {
        is_hosting: bool,
        spoilers: u8,
    },
    Track(TrackPart),
    /// One of the `count` parts of a device's results.
    Results {
        run: u16,
        index: u8,
        count: u8,
        bytes: Vec<u8>,
    },
}

/// A stretch of where the sender's vehicle really was, with its times on the sender's clock.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TrackPart {
    /// When that clock was at zero. Like a round's start, it is moved to the receiver's clock.
    pub clock_zero: f64,
    /// Each position comes with its time, in steps that the timetable sets.
    pub points: Vec<(i64, [f32; 3])>,
    pub hits: Vec<FeltHit>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct FeltHit {
    pub other: PlayerId,
    pub time: f64,
    pub point: [f32; 3],
    /// The most that it changed the vehicle's velocity in one step, in metres a second.
    pub strength: f32,
}

impl TrackPart {
    /// With these, a part fits a packet beside a snapshot.
    pub const MOST_POINTS: usize = 40;
    pub const MOST_HITS: usize = 8;
}

impl BenchmarkEvent {
    pub const MOST_PARTS: u8 = 48;
    pub const PART_BYTES: usize = 700;

    pub(super) fn is_possible(&self) -> bool {
        let is_place = |place: &[f32; 3]| place.iter().all(|metres| metres.abs() < 1e6);
        match self {
            Self::Readiness { .. } => true,
            Self::Track(TrackPart { clock_zero, points, hits }) => {
                clock_zero.abs() < 1e9
                    && points.len() <= TrackPart::MOST_POINTS
                    && hits.len() <= TrackPart::MOST_HITS
                    && points.iter().all(|(_, place)| is_place(place))
                    && hits.iter().all(|hit| is_place(&hit.point) && hit.time.abs() < 1e9)
            }
            Self::Results { index, count, bytes, .. } => {
                index < count && *count <= Self::MOST_PARTS && bytes.len() <= Self::PART_BYTES
            }
        }
    }

    pub(super) fn replaces(&self, older: &Self) -> bool {
        matches!((self, older), (Self::Readiness { .. }, Self::Readiness { .. }))
    }
}

impl Session {
    /// To the owner of each other device.
    pub fn device_links(&self) -> impl Iterator<Item = &Link> {
        self.links().filter(|link| !link.seat.is_bot && link.seat.device != self.own_seat().device)
    }

    /// Sends it on each of [`Self::device_links`], until it is acknowledged or withdrawn.
    pub fn post_benchmark_event(&mut self, event: &BenchmarkEvent) {
        for id in Vec::from_iter(self.device_links().map(|link| link.seat.id)) {
            if let Some(link) = self.link_mut(id).filter(|_| event.is_possible()) {
                link.post(MatchEvent::Benchmark(event.clone()));
            }
        }
    }

    /// Whether `link` has acknowledged all that was posted.
    pub fn has_delivered_benchmark_events(link: &Link) -> bool {
        !link.unacknowledged().any(is_benchmark)
    }

    pub fn withdraw_benchmark_events(&mut self) {
        self.links_mut().for_each(|link| link.withdraw(is_benchmark));
    }

    /// Those that have come since the last call. One can come twice.
    pub fn take_benchmark_events(&mut self) -> Vec<(PlayerId, BenchmarkEvent)> {
        std::mem::take(&mut self.state.benchmark_events)
    }

    pub(super) fn handle_benchmark_event(&mut self, event: BenchmarkEvent, from: PublicId) {
        let has_room = !self.own_seat().is_bot && self.state.benchmark_events.len() < MOST_WAITING;
        if let Some(from) = self.seat(from).map(|seat| seat.number).filter(|_| has_room) {
            self.state.benchmark_events.push((from, event));
        }
    }
}

fn is_benchmark(event: &MatchEvent) -> bool {
    matches!(event, MatchEvent::Benchmark(_))
}
