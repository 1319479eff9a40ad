//! The master's damage, and the replicas'.

use glam::Vec3;

use super::{Vehicles, time_of};
use crate::damage::{DamageMeter, Touch, Wreck};
use crate::{Damage, MatchMode, Session};
use shunt_net::PlayerId;

impl Vehicles {
    pub(crate) fn damage(&self) -> Damage {
        self.master.damage.damage()
    }

    /// While the master is a wreck, its controls are dead. It stays one until it is repaired.
    pub(crate) fn wreck(&self) -> Option<Wreck> {
        self.master.damage.wreck()
    }

    pub(crate) fn repair(&mut self) {
        self.master.damage = DamageMeter::default();
        self.world.renew_charge(self.master.body);
        self.change_effects(|_| Default::default());
    }

    /// Behind a shield, no hit wrecks the master.
    pub fn set_shielded(&mut self, is_shielded: bool) {
        self.master.damage.is_shielded = is_shielded;
    }

    /// Wrecks the master, whatever its damage.
    pub(crate) fn write_off(&mut self) {
        if self.wreck().is_none() {
            self.master.damage.write_off(self.now);
            self.wrecked.push(self.master.player);
        }
    }

    /// Call it before the master's motion is brought up to date. `other` is `None` for the map,
    /// and has a vehicle's velocity before the hit.
    pub(super) fn take_damage(
        &mut self,
        other: Option<(PlayerId, Vec3)>,
        impulse: Vec3,
        point: Vec3,
    ) {
        // A ram's mass spares it.
        let impulse = impulse / self.controls().effects.mass_factor();
        let (master, time) = (&mut self.master, time_of(self.tick));
        let (other, velocity) = other.unzip();
        let touch = Touch { time, other, velocity: velocity.unwrap_or_default(), point, impulse };
        master.damage.handle_touch(master.kind, &master.motion, touch);
    }

    /// Call it after each step.
    pub(super) fn advance_damage(&mut self, mode: MatchMode) {
        for remote in &mut self.remotes {
            remote.note_velocity(self.replicator.vehicle(remote.id).and_then(|it| it.present));
        }
        let was_running = self.wreck().is_none();
        self.master.damage.advance(mode, time_of(self.tick));
        if was_running && self.wreck().is_some() {
            self.wrecked.push(self.master.player);
        }
    }

    pub(super) fn follow_damage_reports(&mut self, session: &Session) {
        self.wrecked.clear();
        for remote in &mut self.remotes {
            let before = std::mem::replace(&mut remote.damage, session.state.damage_of(remote.id));
            if remote.damage.is_wreck() && !before.is_wreck() {
                self.wrecked.push(remote.player);
            }
        }
    }
}
