//! What a cup honours besides its winner.

use glam::Vec3;

use super::{CupRow, CupTable};
use crate::Record;
use crate::vehicles::Vehicles;

/// Less is a rub.
const GENTLEST_HIT_KMH: u8 = 20;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Award {
    BiggestHit,
    MostWrecks,
    TopScorer,
}

impl CupTable {
    /// Each that anyone has earned, with its winner and its km/h, wrecks or goals. Between equals it
    /// goes to the lower in the table, who has less else to cheer.
    pub fn awards(&self) -> impl Iterator<Item = (Award, &CupRow, u8)> {
        [Award::BiggestHit, Award::MostWrecks, Award::TopScorer].into_iter().filter_map(|award| {
            let figure = |row: &CupRow| match award {
                Award::BiggestHit => row.total.hardest_hit_kmh,
                Award::MostWrecks => row.total.wrecks,
                Award::TopScorer => row.total.goals,
            };
            let best = self.rows.iter().max_by_key(|row| figure(row))?;
            (figure(best) > 0).then(|| (award, best, figure(best)))
        })
    }
}

/// Call it after each frame's physics.
pub(in crate::rules) fn note_hardest_hit(record: &mut Record, vehicles: &Vehicles) {
    let change = vehicles.contacts().iter().map(|contact| contact.velocity_change).sum();
    let kmh = (3.6 * speed_brought(vehicles.master().0.velocity, change)) as u8;
    if kmh >= GENTLEST_HIT_KMH {
        record.hardest_hit_kmh = record.hardest_hit_kmh.max(kmh);
    }
}

/// The part of a hit's closing speed that this vehicle supplied. A cup's vehicles are of one kind, so
/// each takes half of the change.
fn speed_brought(velocity_after: Vec3, change: Vec3) -> f32 {
    (velocity_after - change).dot(-change.normalize_or_zero()).min(2.0 * change.length())
}
