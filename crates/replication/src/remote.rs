//! A vehicle that another peer masters: who speaks for it, its replica, and that replica's body.

use glam::Vec3;

use crate::connection::HEARTBEAT_S;
use crate::local::Local;
use crate::master::Master;
use crate::prediction::{Model, ModelOf};
use crate::props::Claim;
use crate::proximity::Sphere;
use crate::receive::{DrawnPose, Placement, Replica, Touch};
use crate::snapshot::{SILENCE_LIMIT_S, Snapshot};
use crate::{Body, Command, Config, Input, Mode, Motion, Predictor, ReplicaBodies, Vehicle};

/// Who a snapshot is from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Voice<Id> {
    pub owner: Id,
    /// The owner's own, or a hub's.
    pub link: Id,
    pub claim: u32,
    /// How far the link's clock is ahead of ours.
    pub lead_s: f64,
}

/// What a replica is about to be within reach of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Reach {
    Nothing,
    /// Another replica, or a prop.
    Other,
    Master,
}

/// A replica's part in the local physics.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum ContactState {
    /// It has no body: it is out of reach, too uncertain to hit anything, or a ghost.
    Apart,
    Solid,
    /// It has no body until it is out of a master, or until its own has heard of that one's hit.
    Parting,
}

#[derive(Debug)]
pub(crate) struct Remote<Id, I> {
    pub id: Id,
    pub body: Body,
    /// `None` once its owner has been removed.
    pub voice: Option<Voice<Id>>,
    /// The highest that it has had.
    pub claim: u32,
    /// This peer takes it over after the next step.
    pub is_claimed: bool,
    pub replica: Replica<I>,
    /// It could hit a master.
    pub is_near: bool,
    pub reach: Reach,
    /// The delay that it shares with the replicas that it could touch.
    pub target_delay_s: f32,
    pub drawn: Option<DrawnPose>,
    pub has_model: bool,
    /// How far the replica's clock is ahead of ours, once that is known.
    lead_s: Option<f64>,
    present: Option<Motion>,
    state: ContactState,
}

impl<Id: Copy + Ord, I: Input> Remote<Id, I> {
    pub(crate) fn new(id: Id, body: Body) -> Self {
        Self {
            id,
            body,
            voice: None,
            claim: 0,
            is_claimed: false,
            replica: Replica::default(),
            is_near: false,
            reach: Reach::Nothing,
            target_delay_s: 0.0,
            drawn: None,
            has_model: false,
            lead_s: None,
            present: None,
            state: ContactState::Apart,
        }
    }

    pub(crate) fn link(&self) -> Option<Id> {
        self.voice.map(|voice| voice.link)
    }

    pub(crate) fn has_body(&self) -> bool {
        self.state == ContactState::Solid
    }

    pub(crate) fn present_sphere(&self) -> Option<Sphere> {
        self.present.map(|motion| Sphere { motion, radius: self.body.radius })
    }

    pub(crate) fn placed_sphere(&self) -> Option<Sphere> {
        self.drawn.as_ref().map(|drawn| Sphere { motion: drawn.placed, radius: self.body.radius })
    }

    pub(crate) fn vehicle(&self, config: &Config) -> Vehicle<I> {
        Vehicle {
            mode: self.replica.mode(config),
            input: self.replica.input(),
            present: self.present,
            teleports: self.replica.teleports(),
            blend_weight: self.replica.blend_weight(config),
            delay_s: self.replica.timeline.delay_s(),
            corrections: self.replica.corrections,
        }
    }
}

/// Changing hands.
impl<Id: Copy + Ord, I: Input> Remote<Id, I> {
    /// Whether to believe a peer who speaks for it. The higher claim stands, and then the lower id.
    /// A claimant can go before the last master has heard of it, so anyone beats silence.
    pub(crate) fn yields_to(&self, new: &Voice<Id>) -> bool {
        self.voice.is_none_or(|old| (new.claim, old.owner) >= (old.claim, new.owner))
            || self.replica.silence_s() > SILENCE_LIMIT_S
    }

    /// `arrived` is on the local clock, and the snapshot's time on the link's.
    pub(crate) fn handle_snapshot(
        &mut self,
        voice: Voice<Id>,
        snapshot: Snapshot<I>,
        arrived: Option<f64>,
        config: &Config,
    ) {
        let is_same =
            self.voice.is_some_and(|old| (old.owner, old.link) == (voice.owner, voice.link));
        if let Some(old_lead_s) = self.lead_s.filter(|_| !is_same) {
            self.replica.hand_over(voice.lead_s - old_lead_s);
            self.lead_s = Some(voice.lead_s);
        }
        (self.voice, self.claim) = (Some(voice), self.claim.max(voice.claim));
        self.replica.handle_snapshot(snapshot, arrived.map(|at| at + voice.lead_s), config);
    }

    /// The replica that goes on from where a master was last drawn.
    pub(crate) fn released(local: &Local<Id, I>) -> Self {
        let mut remote = Self { claim: local.claim, ..Self::new(local.id, local.master.body) };
        let drawn = local.master.drawn(0.0).zip(local.master.drawn(1.0));
        if let Some((plain, ends)) = local.plain.zip(drawn) {
            let last = local.drivable.map_or(plain, |it| Snapshot { acceleration: None, ..it });
            remote.replica = Replica::continuing(last);
            remote.drawn = Some(DrawnPose::continuing(ends.into(), last.motion));
            (remote.lead_s, remote.present) = (Some(0.0), Some(last.motion));
        }
        remote
    }

    /// The master that goes on from where this replica was last drawn.
    pub(crate) fn acquired(
        &self,
        time: f64,
        links: usize,
        config: &Config,
    ) -> Option<Local<Id, I>> {
        let drawn = self.drawn.as_ref()?;
        let is_in_past = self.replica.timeline.delay_s() > 0.0;
        let motion = self.present.filter(|_| is_in_past).unwrap_or(drawn.placed);
        let (input, teleports) = (self.replica.input(), self.replica.teleports());
        let first = Snapshot { time, motion, input, teleports, ..Snapshot::default() };
        Some(Local {
            claim: (self.claim + 1).min(Claim::MOST),
            master: Master::continuing(self.body, &first, drawn.at(1.0).position, config),
            ..Local::new(self.id, self.body, links)
        })
    }
}

/// Physics steps. Times are on the local clock.
impl<Id: Copy + Ord, I: Input> Remote<Id, I> {
    /// With no link, it keeps to the last clock that it had.
    pub(crate) fn begin_step(
        &mut self,
        lead_s: Option<f64>,
        model: &mut impl Model<I>,
        config: &Config,
    ) {
        self.lead_s = lead_s.or(self.lead_s);
        self.has_model = config.uses_model && model.exists();
        self.replica.read_inbox(model, config);
    }

    pub(crate) fn predict_present(
        &mut self,
        time: f64,
        model: &mut impl Model<I>,
        config: &Config,
    ) {
        self.present =
            self.lead_s.and_then(|lead_s| self.replica.present(time + lead_s, model, config));
    }

    /// The replica's body got `impulse` from another vehicle.
    pub(crate) fn handle_push(&mut self, time: f64, impulse: Vec3, touch: Touch, config: &Config) {
        if let Some(lead_s) = self.lead_s.filter(|_| config.bodies != ReplicaBodies::Kinematic) {
            let change = impulse.length() / self.body.mass;
            self.replica.handle_contact(time + lead_s, touch, change, config);
        }
    }

    /// Places the replica after a step that left its body at `simulated`.
    pub(crate) fn end_step(
        &mut self,
        (time, simulated): (f64, Option<Motion>),
        locals: &mut [Local<Id, I>],
        predictor: &mut impl Predictor<Id, I>,
        config: &Config,
        commands: &mut impl Extend<Command<Id, I>>,
    ) {
        let (id, model) = (self.id, &mut ModelOf(self.id, predictor));
        let step = |lead_s| {
            self.replica.step(time + lead_s, simulated, self.target_delay_s, model, config)
        };
        let Some(placement) = self.lead_s.and_then(step) else { return };
        let (mut motion, weight) = (placement.motion, self.replica.blend_weight(config));
        // On its way back to a distant path, a body would hit things where its master never was.
        let is_astray = (f32::MIN_POSITIVE..1.0).contains(&weight)
            && motion.position.distance(placement.path.position) > config.impacts.uncertain_m;
        if is_astray {
            self.replica.end_blend();
        }
        let had_body = self.has_body();
        let wants_body = !is_astray && self.wants_body(&placement, config);
        let could_overlap = wants_body && !self.replica.is_ahead_of_network(config);
        let is_corrected = weight < 1.0 && config.bodies == ReplicaBodies::Dynamic;

        let (mut is_parting, mut way_out) = (false, Vec3::ZERO);
        let is_involved = wants_body || self.state != ContactState::Apart;
        for local in locals.iter_mut().take_while(|_| is_involved) {
            let (master_id, master) = (local.id, local.master.motion().copied());
            let Some((pair, master)) = local.pair(id).zip(master) else { continue };
            let out_of_master = |motion: &Motion| model.depenetration(master_id, motion);
            let is_measured = could_overlap && pair.near.is_some();
            let depth_m = if is_measured { out_of_master(&placement.path).length() } else { 0.0 };
            pair.overlap.advance(depth_m, had_body, config);
            pair.is_unanswered = (pair.is_unanswered || is_astray) && pair.reporter.waiting() > 0;
            is_parting |= pair.overlap.is_parting || pair.is_unanswered;
            if wants_body && is_corrected {
                way_out += pair.way_out(time, [&master, &motion], simulated, out_of_master, config);
            }
        }

        if wants_body && !is_parting {
            motion.position += way_out;
            self.state = ContactState::Solid;
            let is_kinematic = config.bodies == ReplicaBodies::Kinematic;
            commands.extend((!had_body).then_some(Command::Spawn { id, motion, is_kinematic }));
            let is_driven = weight > 0.0 || config.bodies == ReplicaBodies::Sprung;
            commands.extend([Command::Place {
                id,
                motion,
                input: is_driven.then(|| self.replica.input()),
            }]);
        } else {
            commands.extend(self.despawn());
            self.state = if is_parting { ContactState::Parting } else { ContactState::Apart };
        }
        match &mut self.drawn {
            Some(drawn) if !placement.has_snapped && !drawn.has_strayed(config) => {
                drawn.advance(motion, self.has_model, config)
            }
            drawn => *drawn = Some(DrawnPose::new(motion)),
        }
    }

    fn wants_body(&self, Placement { motion, path, .. }: &Placement, config: &Config) -> bool {
        // After a stall, a replica eases to its path through places where its master never was.
        let is_placed = self.has_body()
            || config.impacts.uncertain_m.is_infinite()
            || motion.position.distance(path.position) < config.timing.body_reach_m;
        // Its master speaks often only to those that it could hit. To others, silence is good news.
        let expected_silence_s = if self.reach == Reach::Master { 0.0 } else { HEARTBEAT_S };
        let could_be_hit = is_placed
            && self.replica.timeline.wants_present()
            && self.reach != Reach::Nothing
            && !self.replica.is_uncertain(expected_silence_s, config);
        let is_always_solid = config.bodies != ReplicaBodies::Dynamic;
        self.replica.mode(config) != Mode::Ghost
            && (could_be_hit || is_always_solid || self.replica.blend_weight(config) > 0.0)
    }

    pub(crate) fn despawn(&mut self) -> Option<Command<Id, I>> {
        let had_body =
            std::mem::replace(&mut self.state, ContactState::Apart) == ContactState::Solid;
        had_body.then_some(Command::Despawn { id: self.id })
    }
}
