//! Another player's vehicle on this screen: its replica, and the body that lets it be hit.

use std::sync::Arc;

use glam::Vec3;

use crate::game::{Rate, ReplicaReport, VehicleView};
use crate::motion::Motion;
use crate::net::{Link, PlayerId, Profile, PublicId};
use crate::replication::{Agreement, Bodies, Replica, Schedule, Tuning};
use crate::sim::{BodyId, STEP_S, World};

/// More than this in one step, beyond what its velocity explains, would be seen as a pop.
const POP_M: f32 = 0.25;
/// How quickly the drawn pose gives up a pop that it hides.
const HIDING_S: f32 = 0.08;
/// How deep the network may press a replica into the master: enough to stay in contact.
const PRESS_M: f32 = 0.01;

pub(super) struct Remote {
    pub id: PublicId,
    pub restarts: u32,
    pub player: PlayerId,
    pub profile: Arc<Profile>,
    pub replica: Replica,
    /// When this player is next sent a snapshot of the local master.
    pub schedule: Schedule,
    pub agreement: Agreement,
    pub body: Option<BodyId>,
    /// Its clock minus the local one, once a packet has come.
    pub clock_lead: Option<f64>,
    /// The best guess at where its master is this frame.
    pub present: Option<Motion>,
    /// It could hit the local master, and not just another replica that could.
    pub is_near: bool,
    /// It is about to be within reach of another vehicle on this screen.
    pub is_touchable: bool,
    /// The delay that it shares with the replicas that it could touch.
    pub past_s: f32,
    /// When it last touched the local master, on the local clock.
    pub touched_at: f64,
    /// At the end of the last step.
    pub placed: Option<Motion>,
    hidden: Vec3,
    /// As drawn at the end of the step before last, and of the last.
    drawn: [Motion; 2],
}

impl Remote {
    pub(super) fn new(link: &Link) -> Self {
        Self {
            id: link.seat.id,
            restarts: link.seat.restarts,
            player: link.seat.number,
            profile: Arc::new(link.seat.profile.clone()),
            replica: Replica::new(),
            schedule: Schedule::default(),
            agreement: Agreement::default(),
            body: None,
            clock_lead: None,
            present: None,
            is_near: false,
            is_touchable: false,
            past_s: 0.0,
            touched_at: f64::NEG_INFINITY,
            placed: None,
            hidden: Vec3::ZERO,
            drawn: Default::default(),
        }
    }

    /// Whether this still stands for the player and vehicle at the other end of `link`.
    pub(super) fn matches(&self, link: &Link) -> bool {
        let seat = &link.seat;
        (self.id, self.restarts, self.profile.kind) == (seat.id, seat.restarts, seat.profile.kind)
    }

    /// Takes in what the link knows, once a frame.
    pub(super) fn refresh(&mut self, link: &Link, now: f64, tuning: &Tuning) {
        self.player = link.seat.number;
        if *self.profile != link.seat.profile {
            self.profile = Arc::new(link.seat.profile.clone());
        }
        self.clock_lead = link.clock.to_remote(now).map(|remote| remote - now);
        self.present = self.clock_lead.and_then(|lead| self.replica.present(now + lead, tuning));
    }

    /// Follows a physics step that ended at `time`, and readies the body for the next.
    pub(super) fn step(&mut self, time: f64, master: BodyId, world: &mut World, tuning: &Tuning) {
        let Some(lead) = self.clock_lead else { return };
        let simulated = self.body.map(|body| world.motion(body));
        let Some(placement) =
            self.replica.step(time + lead, STEP_S, simulated, self.past_s, tuning)
        else {
            return;
        };
        let mut motion = placement.motion;
        if self.replica.is_solid(self.is_touchable, tuning) {
            let body = *self.body.get_or_insert_with(|| {
                let body = world.add_ranked(self.player.0, self.profile.kind, motion);
                if tuning.bodies == Bodies::Kinematic {
                    world.make_kinematic(body);
                }
                body
            });
            let weight = self.replica.blend_weight(tuning);
            if weight < 1.0 && tuning.bodies == Bodies::Dynamic {
                // A correction is not a force: it may not push the replica into the local vehicle.
                motion.position += world.way_out(body, &motion, master, PRESS_M);
            }
            world.set_motion(body, motion);
            world.drive(body, (weight > 0.0).then(|| self.replica.controls()));
        } else {
            self.remove_body(world);
        }
        self.place(motion, placement.jumped);
    }

    fn place(&mut self, motion: Motion, jumped: bool) {
        let before = self.placed.replace(motion).filter(|_| !jumped);
        let Some(before) = before else {
            (self.hidden, self.drawn) = (Vec3::ZERO, [motion; 2]);
            return;
        };
        let travel = (before.velocity + motion.velocity) * (STEP_S / 2.0);
        let pop = motion.position - before.position - travel;
        self.hidden = self.hidden * (1.0 - STEP_S / HIDING_S) - (pop - pop.clamp_length_max(POP_M));
        self.drawn = [self.drawn[1], Motion { position: motion.position + self.hidden, ..motion }];
    }

    pub(super) fn remove_body(&mut self, world: &mut World) {
        if let Some(body) = self.body.take() {
            world.remove(body);
        }
    }

    pub(super) fn report(&self, link: &Link, now: f64, tuning: &Tuning) -> ReplicaReport {
        let rate = |(packets_per_s, bytes_per_s)| Rate { packets_per_s, bytes_per_s };
        ReplicaReport {
            player: self.player,
            mode: self.replica.mode(tuning),
            blend_weight: self.replica.blend_weight(tuning),
            delay_s: self.replica.delay_s(),
            snapshots: self.replica.recent_positions(),
            corrections: self.replica.corrections,
            round_trip_s: link.round_trip_s.map(|seconds| seconds as f32),
            loss: link.loss_in,
            sent: rate(link.sent.packets_and_bytes_per_s(now)),
            received: rate(link.received.packets_and_bytes_per_s(now)),
            truth: None,
        }
    }

    /// As it looks this share of the way through the last step.
    pub(super) fn view(&self, share: f32, tuning: &Tuning) -> Option<VehicleView> {
        self.placed.map(|_| VehicleView {
            player: self.player,
            profile: self.profile.clone(),
            kind: self.profile.kind,
            motion: self.drawn[0].lerp(&self.drawn[1], share),
            controls: self.replica.controls(),
            mode: self.replica.mode(tuning),
            resets: self.replica.resets(),
        })
    }
}
