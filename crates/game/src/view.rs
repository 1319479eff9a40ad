//! What a `Peer` gives its caller to draw.

use std::sync::Arc;

use glam::Vec3;

use super::{Damage, PickupView, Profile};
use crate::replication::{Corrections, Method, Mode};
use shunt_net::PlayerId;
use shunt_sim::{Charge, Controls, Kind, Map, Motion, PropKind};

/// One frame of one player's screen.
#[derive(Clone)]
pub struct View {
    /// The instant that the master's pose stands for, in seconds on this device's clock.
    pub time: f64,
    pub map: Arc<Map>,
    pub method: Method,
    /// The player's own vehicle first, then the replicas by player number.
    pub vehicles: Vec<VehicleView>,
    /// Impacts since the last frame, for sparks, sound and shake.
    pub impacts: Vec<ImpactView>,
    /// Whose vehicles have become wrecks since the last frame.
    pub wrecked: Vec<PlayerId>,
    /// Whose are sounding.
    pub horns: Vec<PlayerId>,
    pub props: Vec<PropView>,
    /// Of the player's own boost.
    pub charge: Charge,
    pub pickups: PickupView,
}

#[derive(Clone, Copy, Debug)]
pub struct PropView {
    pub kind: PropKind,
    pub motion: Motion,
    /// The most that a contact changed its velocity since the last frame, in metres a second.
    pub jolt: f32,
}

#[derive(Clone, Debug)]
pub struct VehicleView {
    pub player: PlayerId,
    pub profile: Arc<Profile>,
    pub kind: Kind,
    pub motion: Motion,
    pub controls: Controls,
    pub mode: Mode,
    /// Changes when the vehicle jumps to a new place, so that cameras and trails can start afresh.
    pub resets: u8,
    pub damage: Damage,
}

impl VehicleView {
    /// In kilograms, as it is now.
    pub fn mass(&self) -> f32 {
        self.kind.spec().mass * self.controls.effects.mass_factor()
    }
}

#[derive(Clone, Copy, Debug)]
pub struct ImpactView {
    pub player: PlayerId,
    /// `None` is the scenery.
    pub other: Option<PlayerId>,
    pub point: Vec3,
    /// How much the hit changed `player`'s velocity, in metres a second.
    pub strength: f32,
}

/// The netcode overlay's figures for one replica.
#[derive(Clone, Debug)]
pub struct ReplicaReport {
    pub player: PlayerId,
    pub mode: Mode,
    /// 1 when local physics owns the replica, and 0 when the network does.
    pub blend_weight: f32,
    /// How far in the past the replica is shown.
    pub delay_s: f32,
    /// Where the buffered snapshots put the vehicle, oldest first.
    pub snapshots: Vec<Vec3>,
    pub corrections: Corrections,
    pub round_trip_s: Option<f32>,
    /// The share of this player's recent packets that never came.
    pub loss: f32,
    pub sent: Rate,
    pub received: Rate,
    /// Where the master really is. Only known when it runs on this device.
    pub truth: Option<Motion>,
}

/// Recent traffic in one direction: UDP payload, with laminar's header.
#[derive(Clone, Copy, Debug, Default)]
pub struct Rate {
    pub packets_per_s: f32,
    pub bytes_per_s: f32,
}
