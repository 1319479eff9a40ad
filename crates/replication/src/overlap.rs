//! Parting two vehicles whose masters are in one place, as after a respawn or a stall.
//!
//! Local physics cannot: each screen would push only its replica, which the network then puts back.
//! So the replica loses its body, and each master walks out by itself, the opposite way to the other.

use glam::Vec3;

use crate::{Config, Motion};

/// A crash's own overlap, which comes from stale snapshots, is over sooner.
const LASTING_S: f32 = 0.2;

#[derive(Debug, Default)]
pub(crate) struct Overlap {
    /// How long the network has put the replica deep in the master.
    deep_s: f32,
    /// The replica must have no body until the two are apart.
    pub is_parting: bool,
    /// Their mean velocity, when it was found that they would not come apart by themselves.
    stuck_at: Option<Vec3>,
}

impl Overlap {
    /// `depth_m` is how far the replica's path is inside the master.
    pub(crate) fn advance(&mut self, depth_m: f32, has_body: bool, config: &Config) {
        let is_deep = depth_m > config.impacts.overlap_m;
        self.is_parting &= depth_m > 0.0;
        self.stuck_at.take_if(|_| !self.is_parting);
        self.deep_s = if is_deep || self.is_parting { self.deep_s + config.step_s() } else { 0.0 };
        self.is_parting |= is_deep && (!has_body || self.deep_s > LASTING_S);
    }

    /// The master's change of velocity. `is_first` is true on one of the two screens.
    pub(crate) fn separation(
        &mut self,
        master: &Motion,
        replica: &Motion,
        is_first: bool,
        config: &Config,
    ) -> Option<Vec3> {
        if !self.is_parting || self.deep_s <= LASTING_S {
            return None;
        }
        // Two that are passing through each other, as after a late hit, keep their momentum.
        let wanted = config.impacts.separation_m_per_s;
        if master.velocity.distance(replica.velocity) < wanted {
            self.stuck_at.get_or_insert(master.velocity.midpoint(replica.velocity));
        }
        let own_velocity = master.velocity - self.stuck_at?;
        // Exactly together, they still need to agree on who goes which way.
        let tie_break = Vec3::X * config.impacts.overlap_m * if is_first { 0.5 } else { -0.5 };
        let offset = config.up.to_y_up(master.position - replica.position).with_y(0.0);
        let away = config.up.to_world((offset + tie_break).normalize_or_zero());
        let parting_m_per_s = (master.velocity - replica.velocity).dot(away) / 2.0;
        // Each does half of the work, and neither waits for news of the other's.
        let short = (wanted - parting_m_per_s).min(wanted - own_velocity.dot(away).max(0.0));
        (short > 0.0).then(|| away * short.min(wanted))
    }
}
