//! The edge of the arena: a vehicle that stays outside it is wrecked.

use glam::Vec3Swizzles;

use super::knockout;
use crate::vehicles::Vehicles;
use crate::{MatchMode, Rules};
use shunt_sim::{Arena, Kind, Map};

const GRACE_S: f64 = 5.0;
/// So that a vehicle against the wall, or in a gateway, is still inside.
const MARGIN_M: f32 = 2.0;

#[derive(Default)]
pub(super) struct Boundary {
    /// Time inside wins it back no faster than it was spent, so dipping in does not save a vehicle.
    spent_s: f64,
    is_outside: bool,
    watched_s: Option<f64>,
}

impl Boundary {
    pub(super) fn watch(
        &mut self,
        arena: &Arena,
        rules: Rules,
        vehicles: &mut Vehicles,
        now_s: f64,
    ) {
        let shield_s = knockout::shield_left_s(rules, now_s);
        vehicles.set_shielded(shield_s > 0.0);
        // The round's clock can be put right by a jump.
        let step_s = (now_s - self.watched_s.replace(now_s).unwrap_or(now_s)).clamp(0.0, 0.5);
        if vehicles.wreck().is_some() {
            (self.spent_s, self.is_outside) = (0.0, false);
            return;
        }
        let distance_m = vehicles.master().0.position.xz().distance(arena.centre.xz());
        self.is_outside = distance_m >= arena.radius + MARGIN_M.min(arena.radius);
        let spent_s = self.spent_s + if self.is_outside { step_s } else { -step_s };
        self.spent_s = spent_s.max(0.0).min(GRACE_S - shield_s);
        if self.spent_s >= GRACE_S {
            vehicles.write_off();
        }
    }

    /// While the vehicle is outside.
    pub(super) fn left_s(&self) -> Option<f64> {
        self.is_outside.then_some((GRACE_S - self.spent_s).max(0.0))
    }
}

/// As it is after `elapsed_s`, in the modes that have one.
pub(super) fn arena(rules: Rules, map: &Map, kind: Kind, elapsed_s: f64) -> Option<Arena> {
    let share = match rules.mode {
        MatchMode::Derby => 1.0,
        MatchMode::Knockout => knockout::arena_share(rules, elapsed_s),
        _ => return None,
    };
    let whole = map.arena(kind);
    let entrances = if share < 1.0 { Vec::new() } else { whole.entrances.clone() };
    Some(Arena { radius: whole.radius * share, entrances, ..*whole })
}
