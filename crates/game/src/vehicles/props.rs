//! The props on one screen: their physics, joined to the vehicles' and to the library.

use std::sync::Arc;

use shunt_replication::{Contact, Prop, PropContact, Striker};

use super::{VALID, Vehicles, time_of};
use crate::{ImpactView, PropView};
use shunt_net::{PlayerId, PublicId};
use shunt_sim::{Kind, LoneProps, Map, Motion, PropHome, PropWorld, Recoil, Toucher};

/// A prop that changes the player's velocity by less in one step is not felt.
const FELT_M_PER_S: f32 = 0.5;

pub(super) struct Props {
    pub world: PropWorld,
    pub lone: LoneProps,
    /// Props' updates mean nothing to a player who has another.
    pub round: u32,
    /// The greatest change of each one's velocity by a contact, during the last update.
    pub jolts: Vec<f32>,
    pub barrels_dropped: usize,
    pub barrel_hit: Option<PlayerId>,
    /// What the last step did, as the library names it.
    pub moving: Vec<(usize, Motion)>,
    pub contacts: Vec<PropContact<PublicId>>,
    /// The master, and then each replica.
    vehicles: Vec<Option<(Kind, Motion)>>,
}

impl Props {
    pub(super) fn new(map: &Arc<Map>, round: u32, homes: &[PropHome]) -> Self {
        Self {
            world: PropWorld::new(map.clone(), homes),
            lone: LoneProps::new(map.clone()),
            round,
            jolts: vec![0.0; homes.len()],
            barrels_dropped: 0,
            barrel_hit: None,
            moving: Vec::new(),
            contacts: Vec::new(),
            vehicles: Vec::new(),
        }
    }
}

impl Vehicles {
    /// Replaces the props. Every player must be given the same ones.
    pub fn set_props(&mut self, homes: &[PropHome]) {
        self.props = Props::new(&self.map, self.props.round, homes);
        let homes: Vec<_> = homes.iter().map(|home| home.motion).collect();
        self.replicator.set_props(self.props.round, &homes).expect(VALID);
    }

    /// Who owns a prop, who last struck it, and how often it has been teleported in this round.
    pub fn prop(&self, prop: usize) -> Option<Prop<PublicId>> {
        self.replicator.prop(prop, self.now)
    }

    /// Puts a prop somewhere on every screen, whoever has struck it meanwhile.
    pub fn teleport_prop(&mut self, prop: usize, motion: Motion) {
        self.replicator.teleport_prop(prop, motion);
    }

    /// The football, on a map that has a pitch.
    pub(crate) fn ball(&self) -> Option<Motion> {
        Some(self.prop(self.map.pitch.as_ref()?.ball)?.pose)
    }

    /// Steps the props among the vehicles as the last step left them. Returns what they did to each
    /// that has a body. The master touches none while it is held.
    pub(super) fn step_props(&mut self, is_driven: bool) -> Vec<Contact<PublicId>> {
        let Self { props, master, remotes, replicator, world, .. } = self;
        if props.jolts.is_empty() {
            return Vec::new();
        }
        props.vehicles.clear();
        props.vehicles.push(is_driven.then_some((master.kind, master.motion)));
        props.vehicles.extend(remotes.iter().map(|remote| {
            // A ghost has no present.
            replicator.vehicle(remote.id)?.present?;
            let drawn = || replicator.pose(remote.id, time_of(self.tick));
            Some((remote.profile.kind, remote.body.map(|it| world.motion(it)).or_else(drawn)?))
        }));
        props.world.step(&props.vehicles);

        props.moving.clear();
        props.moving.extend(props.world.moving());
        props.contacts.clear();
        for touch in props.world.touches() {
            props.jolts[touch.prop] = props.jolts[touch.prop].max(touch.velocity_change.length());
            let by = match touch.by {
                Toucher::Vehicle(0) => Striker::Vehicle(master.id),
                Toucher::Vehicle(index) => Striker::Vehicle(remotes[index - 1].id),
                Toucher::Prop(other) => Striker::Prop(other),
                Toucher::Map => continue,
            };
            props.contacts.push(PropContact::new(touch.prop, by, touch.velocity_change));
        }
        for (prop, home) in self.props.world.lost() {
            if self.prop(prop).is_some_and(|prop| prop.owner == Some(self.master.id)) {
                self.teleport_prop(prop, home);
            }
        }
        self.take_barrel_hits();
        let recoils = self.props.world.recoils().to_vec();
        recoils.into_iter().filter_map(|recoil| self.take_recoil(recoil)).collect()
    }

    /// To the library, a prop that slows a vehicle is part of the map.
    fn take_recoil(&mut self, recoil: Recoil) -> Option<Contact<PublicId>> {
        let Recoil { vehicle, impulse, point } = recoil;
        let (id, body) = match vehicle.checked_sub(1) {
            Some(index) => (self.remotes[index].id, self.remotes[index].body?),
            None => (self.master.id, self.master.body),
        };
        self.world.strike(body, impulse, point);
        let (player, strength) =
            (self.master.player, impulse.length() / self.master.kind.spec().mass);
        if vehicle == 0 && strength > FELT_M_PER_S {
            self.impacts.push(ImpactView { player, other: None, point, strength });
        }
        Some(Contact::new(id, None, point, impulse))
    }

    pub(super) fn prop_views(&self) -> Vec<PropView> {
        let view = |(prop, &jolt): (usize, &f32)| {
            let (kind, motion) = (self.props.world.kind(prop), self.prop(prop)?.pose);
            Some(PropView { kind, motion, jolt })
        };
        let mut views = Vec::with_capacity(self.props.jolts.len());
        views.extend(self.props.jolts.iter().enumerate().filter_map(view));
        views
    }
}
