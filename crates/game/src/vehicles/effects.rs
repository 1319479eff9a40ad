//! What pickups do to the master, and the masses that follow from every vehicle's effects.

use glam::Vec3;

use super::{VALID, Vehicles};
use crate::ImpactView;
use shunt_net::PlayerId;
use shunt_sim::{Controls, Effects, Motion, PropHome};

impl Vehicles {
    /// What the master was last driven with.
    pub(crate) fn controls(&self) -> Controls {
        self.world.controls(self.master.body)
    }

    pub fn change_effects(&mut self, change: impl FnOnce(Effects) -> Effects) {
        self.world.set_effects(self.master.body, change(self.controls().effects));
    }

    pub(crate) fn oil(&mut self) {
        self.world.oil(self.master.body);
    }

    pub(crate) fn blast(&mut self, velocity_change: Vec3) {
        let (player, point) = (self.master.player, self.master.motion.position);
        let impulse = self.world.blast(self.master.body, velocity_change);
        let strength = impulse.length() / self.world.mass(self.master.body);
        self.impacts.push(ImpactView { player, other: None, point, strength });
    }

    pub(crate) fn fill_boost(&mut self) {
        self.world.fill_charge(self.master.body);
    }

    /// The other vehicles that can be hit, as this player believes them to be now.
    pub(crate) fn rivals(&self) -> impl Iterator<Item = (PlayerId, Motion)> {
        let present = |id| self.replicator.vehicle(id)?.present;
        self.remotes.iter().filter_map(move |it| Some((it.player, present(it.id)?)))
    }

    /// The place and the radius of each prop that is in play and away from its home.
    pub(crate) fn loose_props(&self) -> impl Iterator<Item = (Vec3, f32)> {
        let props = &self.props.world;
        props.homes().enumerate().filter_map(|(prop, home)| {
            let motion = props.motion(prop);
            (motion.position != home.motion.position && !PropHome::is_stowed(&motion))
                .then(|| (motion.position, home.kind.spec().shape.radius()))
        })
    }

    /// The library turns impulses into changes of velocity, so it needs the masses that the step had.
    pub(super) fn report_masses(&mut self) {
        let replicas = self.remotes.iter().filter_map(|it| Some((it.id, it.body?)));
        for (id, body) in replicas.chain([(self.master.id, self.master.body)]) {
            self.replicator.set_mass(id, self.world.mass(body)).expect(VALID);
        }
    }
}
