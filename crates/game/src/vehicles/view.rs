//! The vehicles as they are drawn, and the figures of the netcode overlay.

use std::sync::Arc;

use super::{Remote, Vehicles};
use crate::{Profile, Rate, ReplicaReport, Session, VehicleView, View};
use shunt_net::{PlayerId, PublicId};
use shunt_sim::{Kind, Motion, STEP_S};

impl Vehicles {
    pub fn master_drawn(&self) -> Motion {
        self.replicator.pose(self.master.id, self.now).unwrap_or(self.master.motion)
    }

    pub(crate) fn view(&self, player: PlayerId, profile: Arc<Profile>) -> View {
        let master = self.vehicle_view(
            self.master.id,
            player,
            profile,
            self.master.kind,
            self.master_drawn(),
        );
        let replica = |Remote { id, player, profile, .. }: &Remote| {
            let motion = self.clear_of_ground(profile.kind, self.replicator.pose(*id, self.now)?);
            self.vehicle_view(*id, *player, profile.clone(), profile.kind, motion)
        };
        View {
            time: self.now - f64::from(STEP_S),
            map: self.map.clone(),
            method: self.method,
            vehicles: master.into_iter().chain(self.remotes.iter().filter_map(replica)).collect(),
            impacts: self.impacts.clone(),
            wrecked: self.wrecked.clone(),
            horns: Vec::new(),
            props: self.prop_views(),
            pickups: Default::default(),
            charge: self.world.charge(self.master.body),
        }
    }

    /// Easing a replica's position as it tumbles or lands can put it in the ground. Without a model
    /// nothing is known of its shape or its map, as when a recorded drive is replayed.
    fn clear_of_ground(&self, kind: Kind, mut motion: Motion) -> Motion {
        if self.replicator.config().uses_model {
            motion.position.y += self.map.depth_in_ground(kind, &motion);
        }
        motion
    }

    fn vehicle_view(
        &self,
        id: PublicId,
        player: PlayerId,
        profile: Arc<Profile>,
        kind: Kind,
        motion: Motion,
    ) -> Option<VehicleView> {
        let vehicle = self.replicator.vehicle(id)?;
        let (controls, mode, resets) = (vehicle.input, vehicle.mode, vehicle.teleports);
        let damage = self.remote(id).map_or_else(|| self.damage(), |remote| remote.damage);
        Some(VehicleView { player, profile, kind, motion, controls, mode, resets, damage })
    }

    pub(crate) fn replica_reports(&self, session: &Session) -> Vec<ReplicaReport> {
        let rate = |(packets_per_s, bytes_per_s)| Rate { packets_per_s, bytes_per_s };
        let report = |&Remote { id, player, .. }: &Remote| {
            let (link, vehicle) = (session.link(id)?, self.replicator.vehicle(id)?);
            Some(ReplicaReport {
                player,
                mode: vehicle.mode,
                blend_weight: vehicle.blend_weight,
                delay_s: vehicle.delay_s,
                snapshots: self.replicator.recent_snapshots(id).map(|it| it.position).collect(),
                corrections: vehicle.corrections,
                round_trip_s: link.stats.round_trip_s.map(|seconds| seconds as f32),
                loss: link.stats.loss_in,
                sent: rate(link.sent.packets_and_bytes_per_s(self.now)),
                received: rate(link.received.packets_and_bytes_per_s(self.now)),
                truth: None,
            })
        };
        self.remotes.iter().filter_map(report).collect()
    }
}
