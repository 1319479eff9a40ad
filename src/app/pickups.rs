//! How each pickup is named and pictured.

use super::driving::Action;
use super::ui::Icon;
use shunt_game::{CueKind, Hand, View};
use shunt_sim::{Medium, Pickup};

/// While a pickup is being drawn, the pad shows this many a second.
const SHUFFLE_HZ: f64 = 12.0;
const MISSED_S: f64 = 1.2;

/// Its icon, the caption of its pad, and what it does. In the air, oil is a cloud.
pub(super) fn look(pickup: Pickup, medium: Medium) -> (Icon, &'static str, &'static str) {
    match pickup {
        Pickup::Oil if medium == Medium::Air => (Icon::Drop, "SMOKE", "Smoke spins them out"),
        Pickup::Oil => (Icon::Drop, "OIL", "Oil spins them out"),
        Pickup::Barrels => (Icon::Barrel, "DROP", "Barrels block the way"),
        Pickup::Shock => (Icon::Target, "SHOCK", "Shock: get close first"),
        Pickup::Ram => (Icon::Ram, "RAM", "Ram: triple your mass"),
        Pickup::Rocket => (Icon::Rocket, "FIRE", "Rocket: find a straight"),
    }
}

/// The action pad, while the player races with pickups.
pub(super) fn action(view: &View) -> Option<Action> {
    let medium = view.vehicles.first()?.kind.spec().medium;
    let mut recent = view.pickups.cues.iter().filter(|cue| view.time - cue.time < MISSED_S);
    let (icon, caption, is_ready) = match view.pickups.hand? {
        Hand::Holding(pickup) => (look(pickup, medium).0, look(pickup, medium).1, true),
        Hand::Drawing => {
            let shown = Pickup::ALL[(view.time * SHUFFLE_HZ) as usize % Pickup::ALL.len()];
            (look(shown, medium).0, "?", false)
        }
        Hand::Empty if recent.any(|cue| cue.kind == CueKind::Missed) => (Icon::Box, "TAKEN", false),
        Hand::Empty => (Icon::Box, "EMPTY", false),
    };
    Some(Action { icon, caption, is_ready })
}
