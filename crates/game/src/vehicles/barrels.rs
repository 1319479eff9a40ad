//! The barrels that players drop. They are ordinary props, which wait out of play after the map's own.

use glam::Vec3;

use super::Vehicles;
use shunt_net::{MAX_PLAYERS, PlayerId};
use shunt_sim::{Map, Motion, PropHome, PropKind, Toucher};

/// A player who drops one more takes back its oldest.
pub(crate) const BARRELS_EACH: usize = 3;
/// A barrel harms any vehicle as a hit would that changed its velocity by this share of their closing speed.
const HARM_SHARE: f32 = 0.8;

/// A map's props, and then each player's barrels.
pub(super) fn with_spares(map: &Map) -> Vec<PropHome> {
    let spares = [PropHome::spare(PropKind::Drum); BARRELS_EACH * MAX_PLAYERS as usize];
    [&map.props[..], &spares].concat()
}

impl Vehicles {
    /// Puts one of this player's barrels into play on every screen, in any mode and on any map.
    pub fn drop_barrel(&mut self, position: Vec3, velocity: Vec3) {
        let first = self.map.props.len() + BARRELS_EACH * usize::from(self.master.player.0);
        let prop = first + self.props.barrels_dropped % BARRELS_EACH;
        self.props.barrels_dropped += 1;
        self.teleport_prop(prop, Motion { position, velocity, ..Motion::default() });
    }

    /// Whose barrel a prop is, if it is one.
    pub fn dropper_of(&self, prop: usize) -> Option<PlayerId> {
        let spare = prop.checked_sub(self.map.props.len())?;
        let is_barrel = self.props.world.kind(prop) == PropKind::Drum;
        is_barrel.then_some(PlayerId((spare / BARRELS_EACH) as u8))
    }

    /// Whose barrel struck the master during the last update.
    pub fn barrel_hit(&self) -> Option<PlayerId> {
        self.props.barrel_hit
    }

    /// Call it after each step of the props. No other prop does any damage.
    pub(super) fn take_barrel_hits(&mut self) {
        for index in 0..self.props.world.touches().len() {
            let touch = self.props.world.touches()[index];
            let dropper = self.dropper_of(touch.prop).filter(|_| touch.by == Toucher::Vehicle(0));
            let Some(dropper) = dropper else { continue };
            // The closing speed times the vehicle's mass.
            let masses = self.master.kind.spec().mass + PropKind::Drum.spec().mass;
            // Its dropper gets the credit, as for ramming at that speed.
            let by = (dropper != self.master.player).then_some((dropper, -touch.velocity_change));
            self.take_damage(by, -touch.velocity_change * masses * HARM_SHARE, touch.point);
            self.props.barrel_hit = Some(dropper);
        }
    }
}
