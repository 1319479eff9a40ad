//! The vehicles on one screen: the physics world, joined to the replication library.

mod barrels;
mod contact;
mod effects;
mod exchange;
mod model;
mod props;
mod remote;
mod stage;
mod step;
mod view;
mod wreck;

use std::sync::Arc;

use shunt_replication::{Body, Replicator};

use super::damage::DamageMeter;
use super::{ImpactView, MatchMode, Pilot, Seat, Session, Version};
use crate::replication::{Method, Tuning};
use props::Props;
use remote::Remote;
use shunt_net::{PlayerId, PublicId};
use shunt_sim::{BodyId, Controls, Kind, LoneWorld, Map, Motion, STEP_HZ, World};

pub(crate) use contact::MasterContact;

/// After a longer pause than this, the lost time is skipped instead of simulated in a burst.
const MOST_STEPS_A_FRAME: i64 = STEP_HZ as i64 / 4;
const VALID: &str = "the game's own settings and vehicles are valid";

pub struct Vehicles {
    method: Method,
    replicator: Replicator<PublicId, Controls>,
    map: Arc<Map>,
    world: World,
    lone_world: LoneWorld,
    props: Props,
    /// The round and the kick-off that the props were last laid out for.
    stage: Option<(Version, u8)>,
    master: Master,
    /// In order of player number.
    remotes: Vec<Remote>,
    /// The last physics step, counted from zero on the local clock.
    tick: i64,
    now: f64,
    wants_reset: bool,
    /// In a race, how far along the course a reset goes back from. `None` is the nearest place.
    pub(crate) reset_along: Option<f32>,
    impacts: Vec<ImpactView>,
    contacts: Vec<MasterContact>,
    /// Whose vehicles became wrecks in the last update.
    wrecked: Vec<PlayerId>,
}

/// The player's own vehicle.
struct Master {
    id: PublicId,
    player: PlayerId,
    kind: Kind,
    body: BodyId,
    /// At the end of the last step.
    motion: Motion,
    teleports: u8,
    damage: DamageMeter,
}

impl Vehicles {
    pub(super) fn new(map: Arc<Map>, seat: &Seat, start: Motion, tuning: Tuning, now: f64) -> Self {
        let (mut world, id, player, kind) =
            (World::new(map.clone()), seat.id, seat.number, seat.profile.kind);
        let body = world.add_ranked(player.0, kind, start);
        let mut vehicles = Self {
            method: tuning.method,
            replicator: Replicator::new(tuning.config, id, body_of(kind)).expect(VALID),
            master: Master {
                id,
                player,
                kind,
                body,
                motion: start,
                teleports: 0,
                damage: DamageMeter::default(),
            },
            lone_world: LoneWorld::new(map.clone()),
            props: Props::new(&map, 0, &[]),
            stage: None,
            map: map.clone(),
            world,
            remotes: Vec::new(),
            tick: tick_at(now),
            now,
            wants_reset: false,
            reset_along: None,
            impacts: Vec::new(),
            contacts: Vec::new(),
            wrecked: Vec::new(),
        };
        vehicles.set_props(&barrels::with_spares(&map));
        vehicles
    }

    pub fn map(&self) -> &Arc<Map> {
        &self.map
    }

    pub fn tuning(&self) -> Tuning {
        Tuning { method: self.method, config: *self.replicator.config() }
    }

    pub fn set_tuning(&mut self, tuning: Tuning) {
        self.method = tuning.method;
        self.replicator.set_config(tuning.config).expect(VALID);
        self.obey_commands();
    }

    /// While muted, nothing is said of the master, so its replicas become ghosts.
    pub fn mute(&mut self, is_muted: bool) {
        self.replicator.set_hidden(is_muted);
    }

    /// Puts the vehicle back on its wheels, at the next step. In free roam, it also repairs it.
    pub fn reset_vehicle(&mut self) {
        self.wants_reset = true;
    }

    /// Makes the master a vehicle of this kind, here. Other screens show a jump, and not travel.
    pub fn place_vehicle(&mut self, kind: Kind, motion: Motion) {
        self.refit_master(kind, self.master.player);
        self.world.set_motion(self.master.body, motion);
        self.handle_teleport();
    }

    /// The master at the end of the last step, and a count that changes whenever it jumps.
    pub fn master(&self) -> (&Motion, u8) {
        (&self.master.motion, self.master.teleports)
    }

    /// What the master felt from replicas during the last update.
    pub fn contacts(&self) -> &[MasterContact] {
        &self.contacts
    }

    /// Takes every physics step that is due by `now`.
    pub(super) fn update(
        &mut self,
        now: f64,
        session: &Session,
        mode: MatchMode,
        pilot: &mut dyn Pilot,
    ) {
        self.now = now;
        self.impacts.clear();
        self.contacts.clear();
        self.props.jolts.fill(0.0);
        self.props.barrel_hit = None;
        self.follow_roster(session);
        self.follow_damage_reports(session);

        let due = tick_at(now);
        if due - self.tick > MOST_STEPS_A_FRAME {
            self.tick = due - 2;
        }
        let is_in_play =
            |remote: &&Remote| mode != MatchMode::Knockout || !remote.damage.is_wreck();
        let present = |remote: &Remote| self.replicator.vehicle(remote.id)?.present;
        let others: Vec<Motion> =
            self.remotes.iter().filter(is_in_play).filter_map(present).collect();
        while self.tick < due {
            self.step(mode, pilot, &others);
        }
    }

    fn handle_teleport(&mut self) {
        self.master.motion = self.world.motion(self.master.body);
        self.master.teleports = self.master.teleports.wrapping_add(1);
        self.replicator.handle_teleport();
    }

    /// A body is ranked by its player's number, so that every phone solves a crash in one order.
    fn refit_master(&mut self, kind: Kind, player: PlayerId) {
        let master = &mut self.master;
        if kind != master.kind {
            self.replicator.insert(master.id, body_of(kind)).expect(VALID);
        }
        if (kind, player) != (master.kind, master.player) {
            self.world.remove(master.body);
            (master.kind, master.player) = (kind, player);
            master.body = self.world.add_ranked(player.0, kind, master.motion);
        }
    }
}

fn body_of(kind: Kind) -> Body {
    Body::new(kind.spec().mass, kind.spec().radius)
}

/// The number of the last physics step at or before `time`.
fn tick_at(time: f64) -> i64 {
    (time * f64::from(STEP_HZ)).floor() as i64
}

fn time_of(tick: i64) -> f64 {
    tick as f64 / f64::from(STEP_HZ)
}
