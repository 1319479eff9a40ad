//! Points for ramming and for wrecking.

use glam::Vec3;

use crate::damage::RAMMING_M_PER_S;
use crate::vehicles::Vehicles;
use crate::{Link, Record, Session};
use shunt_net::PlayerId;

/// What the two vehicles do to each other within this time is one hit.
const HIT_S: f64 = 0.25;
/// The same pair must have been apart for this long before another counts, so pushing scores nothing.
const APART_S: f64 = 0.75;

#[derive(Default)]
pub(super) struct DerbyJudge {
    /// At the end of the last frame, and so before this frame's contacts.
    velocity: Vec3,
    is_wreck: bool,
    encounters: Vec<Encounter>,
}

/// Contact with one other vehicle.
struct Encounter {
    other: PlayerId,
    touched_s: f64,
    /// Until it has been scored. Hitting a wreck, or as one, scores nothing.
    hit: Option<Hit>,
}

struct Hit {
    began_s: f64,
    velocity_before: Vec3,
    velocity_change: Vec3,
}

impl DerbyJudge {
    pub(super) fn judge(
        &mut self,
        record: &mut Record,
        session: &Session,
        vehicles: &Vehicles,
        now_s: f64,
    ) {
        let velocity_before = std::mem::replace(&mut self.velocity, vehicles.master().0.velocity);
        let was_wreck = std::mem::replace(&mut self.is_wreck, vehicles.wreck().is_some());
        for contact in vehicles.contacts() {
            let known =
                self.encounters.iter().position(|encounter| encounter.other == contact.other);
            let index = known.unwrap_or_else(|| {
                let hit = Hit { began_s: now_s, velocity_before, velocity_change: Vec3::ZERO };
                let is_wreck = |link: &Link| session.state.damage_of(link.seat.id).is_wreck();
                let is_fair = !was_wreck && !link_to(session, contact.other).is_some_and(is_wreck);
                self.encounters.push(Encounter {
                    other: contact.other,
                    touched_s: now_s,
                    hit: is_fair.then_some(hit),
                });
                self.encounters.len() - 1
            });
            let encounter = &mut self.encounters[index];
            encounter.touched_s = now_s;
            encounter.hit.iter_mut().for_each(|hit| hit.velocity_change += contact.velocity_change);
        }
        for encounter in &mut self.encounters {
            let Some(hit) = encounter.hit.take_if(|hit| now_s - hit.began_s >= HIT_S) else {
                continue;
            };
            let mass_ratio = link_to(session, encounter.other)
                .map_or(1.0, |link| record.kind.spec().mass / link.seat.profile.kind.spec().mass);
            if let Some(points) = hit.points(mass_ratio) {
                record.count = record.count.saturating_add(1);
                record.points = record.points.saturating_add(points);
                record.time_ms = record.time_ms.max((hit.began_s * 1000.0) as u32);
            }
        }
        self.encounters.retain(|encounter| now_s - encounter.touched_s < APART_S);
        // Where two screens differ over a hit that wrecked, the victim's word stands for both.
        if self.encounters.iter().all(|encounter| encounter.hit.is_none()) {
            record.count = record.count.max(record.wrecks);
        }
    }
}

/// Adds the wrecks that their victims have just credited this player with.
pub(super) fn score_wrecks(record: &mut Record, wrecks: u16, now_s: f64) {
    let wrecks = wrecks.min(u16::MAX - record.wrecks);
    if wrecks > 0 {
        record.wrecks += wrecks;
        record.points = record.points.saturating_add(u32::from(wrecks) * Record::WRECK_POINTS);
        record.time_ms = (now_s * 1000.0) as u32;
    }
}

fn link_to(session: &Session, player: PlayerId) -> Option<&Link> {
    session.links().find(|link| link.seat.number == player)
}

impl Hit {
    /// The part of the closing speed that this vehicle supplied, weighted by its share of the two
    /// masses, so that the greater momentum wins a head-on. `mass_ratio` is its own to the other's.
    fn points(&self, mass_ratio: f32) -> Option<u32> {
        let closing = self.velocity_change.length() * (1.0 + mass_ratio);
        let supplied = self.velocity_before.dot(-self.velocity_change.normalize_or_zero());
        let speed = closing.min(supplied);
        let points = (speed * 2.0 * mass_ratio / (1.0 + mass_ratio)).round() as u32;
        (speed >= RAMMING_M_PER_S).then(|| points.clamp(1, Record::MOST_POINTS_A_HIT))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn points(speed: f32, change: f32, mass_ratio: f32) -> Option<u32> {
        let [velocity_before, velocity_change] = [speed, change].map(|x| Vec3::X * x);
        Hit { began_s: 0.0, velocity_before, velocity_change }.points(mass_ratio)
    }

    #[test]
    fn only_the_speed_that_a_vehicle_brings_to_a_hit_scores() {
        assert_eq!(points(20.0, -10.0, 1.0), Some(20), "ramming a parked equal");
        assert_eq!(points(0.0, 10.0, 1.0), None, "being rammed");
        assert_eq!(points(15.0, -20.0, 1.0), Some(15), "head on");
        assert_eq!(points(30.0, -1.0, 1.0), None, "nudging one that is nearly as fast");
        assert_eq!(points(20.0, -1.0, 19.0), Some(38), "ramming a light one");
        assert_eq!(points(20.0, -19.0, 1.0 / 19.0), Some(2), "ramming a heavy one");
    }
}
