//! One player's game: a master, a replica of everyone else, and the physics that they share.

use std::net::SocketAddr;
use std::sync::Arc;

use glam::Vec3;

use super::master::Master;
use super::remote::Remote;
use super::{ImpactView, Pilot, Rate, ReplicaReport, Situation, VehicleView, View, threat};
use crate::motion::Motion;
use crate::net::{self, Delivery, MatchMode, PlayerId, Profile, Session, Transmit, Wishes};
use crate::replication::{Audience, Bodies, Cadence, Method, Mode, Snapshot, Touch, Tuning};
use crate::sim::{BodyId, Contact, Layout, Map, STEP_HZ, STEP_S, World};

/// After a longer pause than this, the lost time is skipped instead of simulated in a burst.
const MOST_STEPS_A_FRAME: i64 = STEP_HZ as i64 / 4;
/// A snapshot tells a player of a contact with it for this long.
const TOUCH_NEWS_S: f64 = 0.25;
/// A contact that changes a velocity by less in one step makes no sparks or sound.
const NOTICEABLE_M_PER_S: f32 = 1.0;

/// One step's contact between the master and a replica.
#[derive(Clone, Copy, Debug)]
pub(crate) struct MasterContact {
    /// The end of the step, on the local clock.
    pub time: f64,
    pub other: PlayerId,
    pub point: Vec3,
    /// Of the master, in metres a second.
    pub velocity_change: Vec3,
}

pub(crate) struct Peer {
    session: Session,
    profile: Arc<Profile>,
    method: Method,
    tuning: Tuning,
    map: Arc<Map>,
    world: World,
    master: Master,
    /// In order of player number.
    remotes: Vec<Remote>,
    /// The last physics step, counted from zero on the local clock.
    tick: i64,
    now: f64,
    all_near: bool,
    wants_reset: bool,
    impacts: Vec<ImpactView>,
    contacts: Vec<MasterContact>,
}

impl Peer {
    pub(crate) fn new(session: Session, method: Method, now: f64) -> Self {
        let (info, profile) = (session.info(), Arc::new(session.profile().clone()));
        let map = info.map.load();
        let mut world = World::new(map.clone());
        let start = map.start(profile.kind, layout(info.mode), session.number().0);
        Self {
            master: Master::new(profile.kind, start, &mut world),
            session,
            profile,
            method,
            tuning: Tuning::of(method),
            map,
            world,
            remotes: Vec::new(),
            tick: net::tick_at(now),
            now,
            all_near: false,
            wants_reset: false,
            impacts: Vec::new(),
            contacts: Vec::new(),
        }
    }

    pub(crate) fn session(&self) -> &Session {
        &self.session
    }

    pub(crate) fn set_method(&mut self, method: Method) {
        self.method = method;
        self.set_tuning(Tuning::of(method));
    }

    /// Runs a variation of the method, to measure what one ingredient is worth.
    pub(crate) fn set_tuning(&mut self, tuning: Tuning) {
        self.tuning = tuning;
        self.remotes.iter_mut().for_each(|remote| remote.remove_body(&mut self.world));
    }

    /// Treats every replica as close enough to hit, wherever it is.
    pub(crate) fn treat_all_as_near(&mut self) {
        self.all_near = true;
    }

    /// Puts the vehicle back on its wheels, at the next step.
    pub(crate) fn reset_vehicle(&mut self) {
        self.wants_reset = true;
    }

    pub(crate) fn place_vehicle(&mut self, motion: Motion) {
        self.master.jump_to(motion, &mut self.world);
    }

    pub(crate) fn leave(&mut self, now: f64) {
        self.session.leave(now);
    }

    pub(crate) fn handle_packet(&mut self, payload: &[u8], from: SocketAddr, arrived: f64) {
        let Some(delivery) = self.session.handle_packet(payload, from, arrived) else { return };
        let Delivery { from, snapshot, events: _ } = delivery;
        let Some(link) = self.session.link(from) else { return };
        let Some(remote) = self.remotes.iter_mut().find(|remote| remote.matches(link)) else {
            return;
        };
        if let Some(snapshot) = snapshot.filter(|_| link.clock.is_synchronised()) {
            remote.replica.handle_snapshot(snapshot, link.clock.to_remote(arrived), &self.tuning);
        }
    }

    /// Runs one frame: every physics step that is due by `now`.
    pub(crate) fn update(&mut self, now: f64, pilot: &mut dyn Pilot) {
        self.now = now;
        self.impacts.clear();
        self.contacts.clear();
        self.session.update(now);
        self.follow_roster();
        threat::assess(&self.master, &mut self.remotes, self.all_near, &self.tuning);

        let due = net::tick_at(now);
        if due - self.tick > MOST_STEPS_A_FRAME {
            self.tick = due - 2;
            self.master.sampler.handle_break();
        }
        let others: Vec<Motion> = self.remotes.iter().filter_map(|remote| remote.present).collect();
        while self.tick < due {
            self.step(pilot, &others);
        }
    }

    fn follow_roster(&mut self) {
        let (session, world) = (&self.session, &mut self.world);
        self.remotes.retain_mut(|remote| {
            let link = session.link(remote.id).filter(|link| remote.matches(link));
            match link {
                Some(link) => remote.refresh(link, self.now, &self.tuning),
                None => remote.remove_body(world),
            }
            link.is_some()
        });
        if self.remotes.len() < session.links().count() {
            let is_new =
                |link: &&net::Link| !self.remotes.iter().any(|remote| remote.matches(link));
            let newcomers: Vec<Remote> = session.links().filter(is_new).map(Remote::new).collect();
            self.remotes.extend(newcomers);
        }
        self.remotes.sort_by_key(|remote| remote.player);
    }

    fn step(&mut self, pilot: &mut dyn Pilot, others: &[Motion]) {
        let start = time_of(self.tick);
        self.tick += 1;
        let end = time_of(self.tick);
        if let Some(motion) = pilot.path(end) {
            self.world.set_motion(self.master.body, motion);
        } else {
            self.drive_master(start, pilot, others);
            self.world.step();
            for index in 0..self.world.contacts().len() {
                self.handle_contact(self.world.contacts()[index], end);
            }
        }
        self.master.handle_step(end, &self.world);
        for remote in &mut self.remotes {
            remote.step(end, self.master.body, &mut self.world, &self.tuning);
        }
    }

    fn drive_master(&mut self, time: f64, pilot: &mut dyn Pilot, others: &[Motion]) {
        let Master { kind, motion, .. } = self.master;
        let (mode, map) = (self.session.info().mode, &*self.map);
        let decision = pilot.decide(&Situation { time, mode, kind, me: &motion, others, map });
        if std::mem::take(&mut self.wants_reset) || decision.reset || map.is_lost(kind, &motion) {
            self.master.jump_to(map.recovery(kind, &motion), &mut self.world);
        }
        self.master.drive(decision.controls, &mut self.world);
    }

    fn handle_contact(&mut self, contact: Contact, time: f64) {
        let Contact { a, b, point, impulse } = contact;
        let Some((player, mass)) = self.owner(a) else { return };
        let other = b.and_then(|b| self.owner(b)).map(|(other, _)| other);
        let strength = impulse.length() / mass;
        if strength > NOTICEABLE_M_PER_S {
            self.impacts.push(ImpactView { player, other, time, point, strength });
        }

        let Some(b) = b else { return };
        for (body, against, impulse) in [(a, b, impulse), (b, a, -impulse)] {
            let Some(remote) = self.remotes.iter_mut().find(|remote| remote.body == Some(body))
            else {
                continue;
            };
            let touch = if against == self.master.body { Touch::Master } else { Touch::Replica };
            if touch == Touch::Master {
                remote.touched_at = time;
                let velocity_change = -impulse / self.master.kind.spec().mass;
                self.contacts.push(MasterContact {
                    time,
                    other: remote.player,
                    point,
                    velocity_change,
                });
            }
            if let (Bodies::Dynamic, Some(lead)) = (self.tuning.bodies, remote.clock_lead) {
                let velocity_change = impulse.length() / remote.profile.kind.spec().mass;
                remote.replica.handle_contact(time + lead, touch, velocity_change);
            }
        }
    }

    /// Whose vehicle a body is, and its mass.
    fn owner(&self, body: BodyId) -> Option<(PlayerId, f32)> {
        if body == self.master.body {
            return Some((self.session.number(), self.master.kind.spec().mass));
        }
        let remote = self.remotes.iter().find(|remote| remote.body == Some(body))?;
        Some((remote.player, remote.profile.kind.spec().mass))
    }

    /// The packets to send after an update.
    pub(crate) fn poll_transmits(&mut self) -> Vec<Transmit> {
        let mut transmits: Vec<Transmit> = self.session.poll_replies().collect();
        let (now, me, tuning) = (self.now, self.session.number(), &self.tuning);
        let sampled = self.master.sampler.snapshot(&tuning.sampler);
        for link in self.session.links_mut() {
            let Some(remote) = self.remotes.iter_mut().find(|remote| remote.id == link.seat.id)
            else {
                continue;
            };
            let touched_you = now - remote.touched_at < TOUCH_NEWS_S;
            let snapshot = sampled.map(|sampled| Snapshot { touched_you, ..sampled });
            let audience = Audience {
                is_near: link.wishes.present || remote.is_near,
                is_about_to_touch: threat::approach(&self.master, remote)
                    .is_some_and(|a| a.could_meet(0.3, 0.5)),
                needs_steady: link.wishes.steady,
                loss: link.loss_out,
            };
            let is_news = snapshot.is_some_and(|s| remote.schedule.is_due(&s, &audience, tuning));
            let steady = matches!(tuning.cadence, Cadence::Steady { .. });
            let wishes = Wishes { present: remote.is_near, steady };
            if link.is_due(now, is_news, wishes) {
                transmits.push(link.write(now, me, snapshot.as_ref(), wishes));
                if let Some(snapshot) = &snapshot {
                    remote.schedule.handle_sent(net::as_received(snapshot), tuning);
                }
            }
        }
        transmits
    }

    /// The master's contacts with replicas during the last update.
    pub(crate) fn contacts(&self) -> &[MasterContact] {
        &self.contacts
    }

    /// How far the frame is through a step. Poses are drawn one step back, between two known states.
    fn drawn_share(&self) -> f32 {
        ((self.now - time_of(self.tick)) as f32 / STEP_S).clamp(0.0, 1.0)
    }

    pub(crate) fn master_drawn(&self) -> Motion {
        self.master.drawn(self.drawn_share())
    }

    pub(crate) fn view(&self) -> View {
        let master = VehicleView {
            player: self.session.number(),
            profile: self.profile.clone(),
            kind: self.master.kind,
            motion: self.master_drawn(),
            controls: self.master.controls,
            mode: Mode::Master,
            resets: self.master.sampler.resets(),
        };
        let replicas =
            self.remotes.iter().filter_map(|remote| remote.view(self.drawn_share(), &self.tuning));
        View {
            time: self.now - f64::from(STEP_S),
            map: self.map.clone(),
            method: self.method,
            vehicles: std::iter::once(master).chain(replicas).collect(),
            impacts: self.impacts.clone(),
        }
    }

    pub(crate) fn replica_reports(&self) -> Vec<ReplicaReport> {
        let rate = |(packets_per_s, bytes_per_s)| Rate { packets_per_s, bytes_per_s };
        let report = |remote: &Remote| {
            let link = self.session.link(remote.id)?;
            Some(ReplicaReport {
                player: remote.player,
                mode: remote.replica.mode(&self.tuning),
                blend_weight: remote.replica.blend_weight(&self.tuning),
                delay_s: remote.replica.delay_s(),
                snapshots: remote.replica.recent_positions(),
                round_trip_s: link.round_trip_s.map(|seconds| seconds as f32),
                loss: link.loss_in,
                sent: rate(link.sent.packets_and_bytes_per_s(self.now)),
                received: rate(link.received.packets_and_bytes_per_s(self.now)),
                truth: None,
            })
        };
        self.remotes.iter().filter_map(report).collect()
    }
}

fn time_of(tick: i64) -> f64 {
    tick as f64 / f64::from(STEP_HZ)
}

pub(crate) fn layout(mode: MatchMode) -> Layout {
    match mode {
        MatchMode::Roam => Layout::Roam,
        MatchMode::Race => Layout::Race,
        MatchMode::Derby => Layout::Derby,
    }
}
