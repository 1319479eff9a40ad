//! Gathers what the recorder samples from the socket, the links and the replicas.

use std::collections::BTreeMap;

use serde_json::json;

use super::benchmark::Benchmark;
use super::game::Game;
use super::traffic::Flow;
use super::{Error, Lan, Launch, Role};
use shunt_game::replication::Corrections;
use shunt_measure::{
    IPV4_HEADER_BYTES, Measured, PeerSample, Recorder, Recording, Sample, Traffic, mean,
    thousandths,
};

const IPV6_HEADER_BYTES: u64 = 48;

pub(crate) struct Sampler {
    recorder: Recorder,
    keeps_recording: bool,
    /// By player number, and kept after the player has left.
    players: BTreeMap<u8, Player>,
}

#[derive(Default)]
struct Player {
    name: String,
    heard: Total,
    missed: Total,
    corrections: Total,
    corrected_m: Total,
}

impl Player {
    fn handle_missed(&mut self, count: f64) {
        // A packet that was only late is taken off the count, which is no fresh start.
        self.missed.follow(count, count < self.missed.latest / 2.0 - 1.0);
    }

    fn handle_corrections(&mut self, Corrections { count, total_m }: Corrections) {
        let is_fresh = f64::from(count) < self.corrections.latest;
        self.corrections.follow(count.into(), is_fresh);
        self.corrected_m.follow(total_m.into(), is_fresh);
    }
}

/// Carries on a count that starts again whenever its link or replica is made anew.
#[derive(Default)]
struct Total {
    earlier: f64,
    latest: f64,
}

impl Total {
    fn follow(&mut self, count: f64, is_fresh: bool) {
        if is_fresh {
            self.earlier += self.latest;
        }
        self.latest = count;
    }

    fn sum(&self) -> f64 {
        self.earlier + self.latest
    }
}

impl Sampler {
    pub(super) fn new(launch: &Launch) -> Result<Self, Error> {
        let (role, own_match) = match launch.role {
            Role::Solo => ("solo", Some(launch)),
            Role::Host => ("host", Some(launch)),
            Role::Join(_) => ("join", None),
        };
        let settings = [
            ("name", json!(launch.profile.name)),
            ("vehicle", json!(launch.profile.kind.to_string())),
            ("role", json!(role)),
            ("mode", json!(own_match.map(|launch| launch.mode.to_string()))),
            ("map", json!(own_match.map(|launch| launch.rules().map.to_string()))),
            ("method", json!(launch.method)),
            ("tuned", json!(launch.tuning.is_some())),
            ("autopilot", json!(launch.autopilot)),
            ("discovery", json!(!launch.no_discovery && launch.role != Role::Solo)),
        ];
        let mut recorder = Recorder::new(settings.map(|(name, value)| (name.into(), value)).into());
        if let Some(path) = &launch.record {
            let open = if launch.rejoins.is_some() { Recorder::resume } else { Recorder::save_as };
            open(&mut recorder, path).map_err(|cause| Error::Record(path.clone(), cause))?;
        }
        Ok(Self { recorder, keeps_recording: launch.keeps_recording, players: BTreeMap::new() })
    }

    /// The match so far.
    pub(crate) fn recording(&self) -> &Recording {
        self.recorder.recording()
    }

    /// The level of graphics quality, for the recording.
    pub(crate) fn set_quality(&mut self, level: &'static str) {
        self.recorder.set_quality(level);
    }

    pub(super) fn update(
        &mut self,
        now: f64,
        game: &Game,
        lan: Option<&mut Lan>,
        benchmark: &mut Benchmark,
    ) {
        self.recorder.handle_frame(now, game.view());
        // A failed attempt to join leaves no file.
        if game.view().is_some() && (self.keeps_recording || benchmark.progress().is_some()) {
            self.recorder.keep();
        }
        if self.recorder.is_due(now) {
            let mut sample = self.sample(now, game, lan, benchmark);
            benchmark.participant.complete(&mut sample, false);
            self.recorder.add(sample);
        }
    }

    pub(super) fn finish(
        mut self,
        game: &Game,
        lan: Option<&mut Lan>,
        benchmark: &mut Benchmark,
    ) -> Measured {
        let mut sample = self.sample(game.real_time(), game, lan, benchmark);
        benchmark.participant.complete(&mut sample, true);
        self.recorder.add(sample);
        self.recorder.finish()
    }

    fn sample(
        &mut self,
        now: f64,
        game: &Game,
        mut lan: Option<&mut Lan>,
        benchmark: &Benchmark,
    ) -> Sample {
        self.follow_totals(game);
        let arrivals = lan.as_mut().map(|lan| lan.arrivals.take()).unwrap_or_default();
        let lan = lan.as_deref();
        let totals = lan.map(|lan| lan.traffic.clone()).unwrap_or_default();
        let peer = |(&player, flow): (&u8, &Flow)| {
            let link = game.heard_links().find(|link| link.seat.number.0 == player);
            let known = self.players.get(&player);
            PeerSample {
                player,
                name: known.map(|known| known.name.clone()).unwrap_or_default(),
                traffic: traffic(flow),
                missed_packets: known.map(|known| known.missed.sum() as u64),
                round_trip_ms: link.and_then(|link| link.stats.round_trip_s).map(milliseconds),
                jitter_ms: link.map(|link| milliseconds(link.stats.jitter_s)),
            }
        };
        let peers: Vec<PeerSample> = totals.by_player.iter().map(peer).collect();
        let kinds = totals.by_kind.iter();
        let total = |of: fn(&Player) -> &Total| {
            self.players.values().fold(0.0, |sum, player| sum + of(player).sum())
        };
        Sample {
            t: now,
            socket: traffic(&totals.total),
            mode: game.match_view().map(|view| view.round.1.mode.to_string()),
            map: game.view().map(|view| view.map.id.to_string()),
            method: Some(game.method().to_string()),
            frame_cap: benchmark.frame_cap,
            wifi_lock: cfg!(target_os = "android").then(|| lan.is_some_and(Lan::low_latency)),
            others: Some(game.others() as u8),
            round_trip_ms: mean(peers.iter().filter_map(|peer| peer.round_trip_ms))
                .map(thousandths),
            jitter_ms: mean(peers.iter().filter_map(|peer| peer.jitter_ms)).map(thousandths),
            heard_packets: Some(total(|player| &player.heard) as u64),
            missed_packets: Some(total(|player| &player.missed) as u64),
            corrections: Some(total(|player| &player.corrections) as u64),
            corrected_m: Some(thousandths(total(|player| &player.corrected_m))),
            kinds: kinds
                .map(|(kind, flow)| (format!("{kind:?}").to_lowercase(), traffic(flow)))
                .collect(),
            peers,
            arrivals,
            radio_wakes: lan.map(|lan| lan.wakes.count()),
            radio_send_wakes: lan.map(|lan| lan.send_wakes.count()),
            ..Sample::default()
        }
    }

    fn follow_totals(&mut self, game: &Game) {
        let players = &mut self.players;
        for link in game.remote_links() {
            // A player's traffic includes what it sends to this device's bots, so its losses must.
            let links = game.device.peers().filter_map(|peer| peer.session().link(link.seat.id));
            let player = players.entry(link.seat.number.0).or_default();
            let (heard, missed) = links.fold((0.0, 0.0), |(heard, missed), link| {
                (heard + link.heard() as f64, missed + link.missed() as f64)
            });
            player.heard.follow(heard, heard < player.heard.latest);
            player.handle_missed(missed);
            player.name.clone_from(&link.seat.profile.name);
        }
        for report in game.device.replica_reports() {
            players.entry(report.player.0).or_default().handle_corrections(report.corrections);
        }
    }
}

fn traffic(flow: &Flow) -> Traffic {
    let Flow { sent_packets, sent_bytes, received_packets, received_bytes, .. } = *flow;
    let with_headers = |bytes: u64, packets: u64, ipv6: u64| {
        Some(bytes + (packets - ipv6) * IPV4_HEADER_BYTES + ipv6 * IPV6_HEADER_BYTES)
    };
    Traffic {
        sent_ip_bytes: with_headers(sent_bytes, sent_packets, flow.sent_ipv6),
        received_ip_bytes: with_headers(received_bytes, received_packets, flow.received_ipv6),
        ..Traffic::from_totals([sent_packets, sent_bytes, received_packets, received_bytes])
    }
}

fn milliseconds(seconds: f64) -> f64 {
    thousandths(seconds * 1e3)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_packet_counts_the_header_of_its_own_family() {
        let flow = Flow { sent_packets: 3, sent_bytes: 100, sent_ipv6: 1, ..Flow::default() };
        assert_eq!(traffic(&flow).sent_ip_bytes, Some(100 + 28 + 28 + 48));
    }

    #[test]
    fn totals_carry_on_when_a_replica_or_a_link_is_made_anew() {
        let mut player = Player::default();
        for (count, total_m) in [(1, 0.25), (2, 0.5), (1, 2.0), (4, 3.0)] {
            player.handle_corrections(Corrections { count, total_m });
        }
        assert_eq!((player.corrections.sum(), player.corrected_m.sum()), (6.0, 3.5));
        // One of the ten comes late, and then the link starts again.
        for count in [10.0, 9.0, 0.0, 2.0] {
            player.handle_missed(count);
        }
        assert_eq!(player.missed.sum(), 11.0);
    }
}
