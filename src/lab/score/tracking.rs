//! How closely, and how smoothly, replicas follow their masters.

use std::collections::BTreeMap;

use glam::Vec3;
use serde::Serialize;

use super::{PATH_S, Spread};
use crate::lab::outcome::Outcome;
use crate::motion::turn_between;
use crate::replication::Mode;

/// A replica is near when its master is this close to the viewer's.
const NEAR_M: f32 = 15.0;
/// A pop of this size in one frame is taken to be visible.
const VISIBLE_POP_M: f32 = 0.1;

/// From the master's present pose.
#[derive(Clone, Copy, Debug, Serialize)]
pub(crate) struct PoseError {
    pub distance_m: Spread,
    pub angle_deg: Spread,
}

#[derive(Clone, Debug, Serialize)]
pub(crate) struct Tracking {
    pub all: Option<PoseError>,
    pub by_mode: BTreeMap<String, PoseError>,
    pub near: Option<PoseError>,
    /// For replicas that are not near: from the master's path in the last half second.
    pub far_from_path_m: Option<Spread>,
    /// The second difference, frame to frame, of a replica's offset from its master.
    pub pop_m: Option<Spread>,
    /// For each replica on each screen.
    pub visible_pops_per_minute: f32,
}

impl Tracking {
    pub(crate) fn of(outcome: &Outcome) -> Self {
        let mut errors: Vec<(Mode, bool, f32, f32)> = Vec::new();
        let (mut far, mut pops) = (Vec::new(), Vec::new());
        let mut earlier: BTreeMap<(u8, u8), [Option<Vec3>; 2]> = BTreeMap::new();
        for row in outcome.replicas() {
            let master = outcome.master(row.vehicle);
            let truth = master.at(row.t);
            let offset = row.motion.position - truth.position;
            let is_near =
                outcome.master(row.viewer).at(row.t).position.distance(truth.position) < NEAR_M;
            let angle = turn_between(truth.rotation, row.motion.rotation).length().to_degrees();
            errors.push((row.mode, is_near, offset.length(), angle));
            if !is_near {
                far.push(master.distance_to(row.motion.position, row.t - PATH_S, row.t));
            }
            let last_two = earlier.entry((row.viewer, row.vehicle)).or_default();
            if let [Some(first), Some(second)] = *last_two {
                pops.push((first - 2.0 * second + offset).length());
            }
            *last_two = [last_two[1], Some(offset)];
        }

        let of = |wanted: &dyn Fn(Mode, bool) -> bool| {
            let chosen = errors.iter().filter(|error| wanted(error.0, error.1));
            let distance_m = Spread::of(chosen.clone().map(|error| error.2))?;
            Some(PoseError { distance_m, angle_deg: Spread::of(chosen.map(|error| error.3))? })
        };
        let modes = [Mode::Interpolate, Mode::Extrapolate, Mode::Blend, Mode::Ghost];
        let visible = pops.iter().filter(|&&pop| pop > VISIBLE_POP_M).count();
        Self {
            all: of(&|_, _| true),
            by_mode: modes
                .iter()
                .filter_map(|&m| Some((m.to_string(), of(&|mode, _| mode == m)?)))
                .collect(),
            near: of(&|_, is_near| is_near),
            far_from_path_m: Spread::of(far),
            visible_pops_per_minute: visible as f32 * 3600.0 / pops.len().max(1) as f32,
            pop_m: Spread::of(pops),
        }
    }

    pub(crate) fn in_mode(&self, mode: Mode) -> Option<&PoseError> {
        self.by_mode.get(&mode.to_string())
    }
}
