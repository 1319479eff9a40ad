//! One phase's tracks: where this device's vehicles were, where it drew the others, and the hits.
//!
//! A vehicle's real and drawn positions are both taken at whole steps of its own device's clock.

use std::collections::BTreeMap;

use glam::Vec3;

use crate::recorder::SAME_IMPACT_S;
use crate::recording::{Accuracy, PhaseMark, mean, percentile};
use crate::thousandths;
use shunt_game::replication::LinkStats;
use shunt_game::{Device, FeltHit, Peer, TrackPart, View};
use shunt_net::PlayerId;

/// Of one vehicle in one phase, however long.
const MOST_POINTS: usize = 1024;
/// Another device's time is known only within this cycle until its track comes, so a step divides it.
const CYCLE_S: f64 = LinkStats::CLOCK_CYCLE_S;
/// A step is then about a frame.
const MOST_STEPS_A_CYCLE: f64 = 4096.0;
/// Of one device, and of all the others.
const MOST_HITS: usize = 512;
/// Nothing was shown between two frames that are further apart.
const LONGEST_FRAME_S: f64 = 0.25;
const NEAR_M: f32 = 7.0;
/// Changes of velocity in one step, in metres a second: the least that is felt, and the least that
/// makes a crash. They differ so that a crash near the limit does not seem to be missed by one side.
const FELT: f32 = 1.0;
const CRASH: f32 = 2.0;
/// Two devices that feel a hit within this of each other feel the same one.
const SAME_CRASH_S: f64 = 0.25;

pub(super) struct Tracks {
    pub mark: PhaseMark,
    step_s: f64,
    own: BTreeMap<PlayerId, Track>,
    drawn: BTreeMap<PlayerId, Track>,
    own_hits: Vec<OwnHit>,
    /// In metres, by rival and step, and whether the rival was near.
    errors: BTreeMap<(PlayerId, i64), (f32, bool)>,
    /// By who felt it, whom it hit, and step.
    rival_hits: BTreeMap<(PlayerId, PlayerId, i64), FeltHit>,
}

#[derive(Default)]
struct Track {
    /// What was added to this device's time in the last frame.
    lead_s: f64,
    /// The last frame's time, position and count of jumps.
    last: Option<(f64, Vec3, u8)>,
    /// By step: the vehicle, and the viewer's own.
    points: BTreeMap<i64, [Vec3; 2]>,
}

struct OwnHit {
    player: PlayerId,
    hit: FeltHit,
    /// How far the other's clock was ahead.
    lead_s: f64,
    touched_at: f64,
}

impl Track {
    fn add(&mut self, time: f64, [position, viewer]: [Vec3; 2], jumps: u8, step_s: f64) {
        let Some((then, from, jumps_then)) = self.last.replace((time, position, jumps)) else {
            return;
        };
        if jumps == jumps_then && time - then < LONGEST_FRAME_S {
            let steps = (step_at(then, step_s)..step_at(time, step_s)).map(|step| step + 1);
            for step in steps.take(MOST_POINTS - self.points.len()) {
                let share = (step as f64 * step_s - then) / (time - then);
                self.points.insert(step, [from.lerp(position, share as f32), viewer]);
            }
        }
    }
}

fn step_at(time: f64, step_s: f64) -> i64 {
    (time / step_s).floor() as i64
}

/// How far ahead a player's clock is. `None` on this device, whose players no network parts.
fn lead_s(peer: &Peer, player: PlayerId) -> Option<f64> {
    let session = peer.session();
    let link = session.links().find(|link| link.seat.number == player)?;
    link.stats.clock_lead_s.filter(|_| link.seat.device != session.own_seat().device)
}

impl Tracks {
    pub(super) fn new(mark: PhaseMark) -> Self {
        let measured_s = mark.length_s - mark.settling_s();
        let step_s =
            CYCLE_S / (CYCLE_S / measured_s * MOST_POINTS as f64).floor().min(MOST_STEPS_A_CYCLE);
        let (own, drawn, own_hits, errors, rival_hits) = Default::default();
        Self { mark, step_s, own, drawn, own_hits, errors, rival_hits }
    }

    /// `view` is what the device's owner shows after this frame's update.
    pub(super) fn handle_frame(&mut self, device: &Device, view: &View) {
        let (Some(owner), Some(viewer)) = (device.peer(), view.vehicles.first()) else { return };
        for vehicle in &view.vehicles {
            if let Some(lead_s) = lead_s(owner, vehicle.player) {
                let places = [vehicle.motion.position, viewer.motion.position];
                let track = self.drawn.entry(vehicle.player).or_default();
                track.lead_s = lead_s;
                track.add(view.time + lead_s, places, vehicle.resets, self.step_s);
            }
        }
        for peer in device.peers() {
            let (player, vehicles) = (peer.session().number(), &peer.vehicles);
            let places = [vehicles.master_drawn().position; 2];
            let track = self.own.entry(player).or_default();
            track.add(view.time, places, vehicles.master().1, self.step_s);
            for contact in vehicles.contacts() {
                let (other, time, point) = (contact.other, contact.time, contact.point.into());
                let hit =
                    FeltHit { other, time, point, strength: contact.velocity_change.length() };
                if let Some(lead_s) = lead_s(owner, other).filter(|_| hit.strength >= FELT) {
                    self.feel(OwnHit { player, hit, lead_s, touched_at: time });
                }
            }
        }
    }

    fn feel(&mut self, new: OwnHit) {
        let has_room = self.own_hits.len() < MOST_HITS;
        let is_same = |old: &&mut OwnHit| {
            (old.player, old.hit.other) == (new.player, new.hit.other)
                && new.touched_at - old.touched_at < SAME_IMPACT_S
        };
        match self.own_hits.iter_mut().rfind(is_same) {
            Some(old) => {
                old.touched_at = new.touched_at;
                old.hit.strength = old.hit.strength.max(new.hit.strength);
            }
            None => self.own_hits.extend(has_room.then_some(new)),
        }
    }

    /// What one of this device's players sends the others. Each part is of use without the rest.
    pub(super) fn parts_of(&self, player: PlayerId) -> Vec<TrackPart> {
        let points = self.own.get(&player).into_iter().flat_map(|track| &track.points);
        let points = Vec::from_iter(points.map(|(&step, [place, _])| (step, place.to_array())));
        let part = |points: &[(i64, [f32; 3])]| {
            let steps = points[0].0..=points[points.len() - 1].0;
            let hits = self.own_hits.iter().filter(|it| it.player == player).map(|it| it.hit);
            let hits = hits.filter(|hit| steps.contains(&step_at(hit.time, self.step_s)));
            let hits = hits.take(TrackPart::MOST_HITS).collect();
            TrackPart { clock_zero: 0.0, points: points.to_vec(), hits }
        };
        points.chunks(TrackPart::MOST_POINTS).map(part).collect()
    }

    pub(super) fn handle_part(&mut self, from: PlayerId, part: TrackPart) {
        let Some(track) = self.drawn.get(&from) else { return };
        let cycles_s = ((track.lead_s + part.clock_zero) / CYCLE_S).round() * CYCLE_S;
        for (step, truth) in part.points {
            let step = step.saturating_add((cycles_s / self.step_s).round() as i64);
            if let Some(places) = track.points.get(&step) {
                let [error_m, apart_m] = places.map(|place| place.distance(truth.into()));
                self.errors.insert((from, step), (error_m, apart_m < NEAR_M));
            }
        }
        for mut hit in part.hits {
            hit.time += cycles_s;
            if self.own.contains_key(&hit.other) && self.rival_hits.len() < MOST_HITS {
                self.rival_hits.insert((from, hit.other, step_at(hit.time, self.step_s)), hit);
            }
        }
    }

    /// `None` if no rival's track came.
    pub(super) fn accuracy(self) -> Option<Accuracy> {
        let centimetres = |&(metres, _): &(f32, bool)| f64::from(metres) * 100.0;
        let all = || self.errors.values().map(centimetres);
        let near = || self.errors.values().filter(|(_, is_near)| *is_near).map(centimetres);
        let (crashes, one_sided) = self.crashes();
        Some(Accuracy {
            run: self.mark.run,
            round: self.mark.round,
            name: self.mark.name.clone(),
            points: self.errors.len() as u32,
            mean_cm: thousandths(mean(all())?),
            p95_cm: thousandths(percentile(all(), 0.95)?),
            near_points: near().count() as u32,
            near_mean_cm: mean(near()).map(thousandths),
            crashes,
            one_sided,
        })
    }

    /// How far apart each crash was felt, in ms and cm, and how many only one side felt.
    fn crashes(&self) -> (Vec<[f64; 2]>, u32) {
        // Where a track is missing, so may be the hit.
        let is_known = |rival: PlayerId, time: f64| {
            let steps = [-SAME_CRASH_S, SAME_CRASH_S].map(|it| step_at(time + it, self.step_s));
            steps.iter().all(|&step| self.errors.contains_key(&(rival, step)))
        };
        let (mut gaps, mut one_sided, mut theirs) = (Vec::new(), 0, self.rival_hits.clone());
        for &OwnHit { player, hit, lead_s, .. } in &self.own_hits {
            let gap_s = |other: &FeltHit| (hit.time + lead_s - other.time).abs();
            let pair = (hit.other, player, i64::MIN)..=(hit.other, player, i64::MAX);
            match theirs.extract_if(pair, |_, other| gap_s(other) <= SAME_CRASH_S).next() {
                Some((_, other)) if hit.strength.max(other.strength) >= CRASH => {
                    let gap_m = Vec3::from(hit.point).distance(other.point.into());
                    gaps.push([gap_s(&other) * 1e3, f64::from(gap_m) * 100.0].map(thousandths));
                }
                None if hit.strength >= CRASH && is_known(hit.other, hit.time + lead_s) => {
                    one_sided += 1;
                }
                _ => {}
            }
        }
        theirs.retain(|&(rival, ..), hit| hit.strength >= CRASH && is_known(rival, hit.time));
        (gaps, one_sided + theirs.len() as u32)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const LEAD_S: f64 = 500.0 - 10.0 * CYCLE_S;
    const PLAYERS: [PlayerId; 2] = [PlayerId(0), PlayerId(1)];

    /// Player 0 draws player 1, who passes at 10 m/s, 30 cm to one side. Player 1's clock is 500 s
    /// ahead, which player 0 takes for 10 cycles less.
    fn pair(length_s: f64, seconds: u32) -> [Tracks; 2] {
        let mark = PhaseMark { length_s, ..PhaseMark::default() };
        let [mut viewer, mut rival] = [(); 2].map(|()| Tracks::new(mark.clone()));
        let (step_s, place) = (viewer.step_s, |t: f64| Vec3::X * (t as f32 - 500.0) * 10.0);
        viewer.own.entry(PLAYERS[0]).or_default();
        for t in (0..seconds * 50).map(|frame| 500.0 + f64::from(frame) / 50.0) {
            let drawn = [place(t + 0.007) + Vec3::Z * 0.3, Vec3::ZERO];
            let track = viewer.drawn.entry(PLAYERS[1]).or_default();
            track.lead_s = LEAD_S;
            track.add(t - 500.0 + LEAD_S + 0.007, drawn, 0, step_s);
            rival.own.entry(PLAYERS[1]).or_default().add(t, [place(t); 2], 0, step_s);
        }
        [viewer, rival]
    }

    #[test]
    fn a_known_error_and_known_crashes_are_found_whatever_is_repeated_or_lost() {
        let mut tracks = pair(12.0, 9);
        let hits = [(0, 1.0, 9.0), (0, 1.2, 3.0), (1, 501.03, 9.0), (0, 3.0, 9.0), (1, 505.0, 9.0)];
        // A touch, and a crash whose other side is in the part that is lost.
        for (side, time, strength) in hits.into_iter().chain([(0, 6.0, 1.5), (0, 8.7, 9.0)]) {
            let point = [side as f32 * 0.5, 0.0, 0.0];
            let hit = FeltHit { other: PLAYERS[1 - side], time, point, strength };
            let lead_s = [LEAD_S, -500.0][side];
            tracks[side].feel(OwnHit { player: PLAYERS[side], hit, lead_s, touched_at: time });
        }
        let [mut viewer, rival] = tracks;
        let parts = &rival.parts_of(PLAYERS[1])[..13];
        for part in parts.iter().rev().chain(parts) {
            viewer.handle_part(PLAYERS[1], TrackPart { clock_zero: -499.9, ..part.clone() });
        }
        let found = viewer.accuracy().unwrap();
        assert!([found.mean_cm, found.p95_cm].iter().all(|cm| (cm - 30.0).abs() < 0.01));
        assert_eq!((found.points, found.near_points), (13 * 40, 44));
        assert_eq!((found.crashes, found.one_sided), (vec![[30.0, 50.0]], 2));
    }

    #[test]
    fn the_longest_phase_takes_no_more_memory_even_if_it_overruns() {
        let [viewer, rival] = pair(300.0, 400);
        assert_eq!(viewer.drawn[&PLAYERS[1]].points.len(), MOST_POINTS);
        assert_eq!(rival.parts_of(PLAYERS[1]).len(), 26);
        assert_eq!(viewer.accuracy(), None);
    }
}
