//! One prop on one screen: who owns it, and what is done to its body.

use glam::Vec3;

use super::drawn::DrawnProp;
use super::{Claim, PropHit, PropUpdate};
use crate::{Config, Motion, PropSettings};

/// Contact after this long apart is a new strike. It is also how far apart in time two screens can
/// have the same hit.
const APART_S: f64 = 0.25;
/// A strike is summed over this long, and then told of for this long.
const HIT_S: f64 = 0.02;
const HIT_NEWS_S: f64 = 0.3;
/// Two clocks cannot tell which of two strikes this close together came first.
const SAME_TIME_S: f64 = 0.01;
/// A hit that follows another this closely is the same push. It is news only if it is this many times
/// the least, as when the prop is squeezed.
const PUSH_S: f64 = 0.1;
const SQUEEZE: f32 = 8.0;
/// A replica strikes a prop within this long of its master.
const SKEW_S: f64 = 0.05;
/// An update is brought forward by at most this long.
const LONGEST_PREDICTION_S: f64 = 0.5;

/// Times are on the local clock, unless they say otherwise.
#[derive(Debug)]
pub(super) struct PropReplica<Id> {
    home: Vec3,
    pub claim: Claim,
    pub owner: Option<Id>,
    pub struck_by: Option<Id>,
    /// Where its owner left it. `None` while its owner says that it moves.
    pub rest: Option<Motion>,
    /// Of its body here.
    pub motion: Motion,
    pub is_moving: bool,
    /// Peers must be told of it, or must no longer be.
    pub has_news: bool,
    pub orphaned_at: Option<f64>,
    pub drawn: DrawnProp,
    /// Of the last update that was believed, on its sender's clock.
    updated_at: f64,
    /// Where the body is to be put after the next step.
    correction: Option<Correction>,
    /// A rival's strike that the body has still to take.
    missed: Option<Vec3>,
    disturbance: Option<Disturbance<Id>>,
    /// The local vehicle's last strike, and the change of velocity that it gave.
    hit: Option<(f64, Vec3)>,
    master_touched_at: f64,
    /// By a prop that moves for this peer.
    master_prop_touched_at: f64,
    /// Each vehicle's hits that an update could be older than: whose, when and where. Oldest first.
    recent_hits: Vec<(Id, f64, Vec3)>,
    /// When each other vehicle last touched it, for those that lately have.
    replica_touches: Vec<(Id, f64)>,
}

#[derive(Clone, Copy, Debug)]
struct Correction {
    motion: Motion,
    /// The instant that it stands for, unless that is the present.
    time: Option<f64>,
    is_teleport: bool,
    /// When and where the prop was next hit on this screen.
    next_hit: Option<(f64, Vec3)>,
}

/// The body moves here, though its owner left it at rest.
#[derive(Clone, Copy, Debug)]
struct Disturbance<Id> {
    since: f64,
    /// The peer whose vehicle or prop touched it, and whose claim should follow.
    by: Option<Id>,
    /// When that peer was first heard from after that.
    heard_at: Option<f64>,
}

impl<Id: Copy + Ord> PropReplica<Id> {
    pub(super) fn new(home: &Motion) -> Self {
        let home = Motion { velocity: Vec3::ZERO, spin: Vec3::ZERO, ..*home };
        Self {
            home: home.position,
            claim: Claim::default(),
            owner: None,
            struck_by: None,
            rest: Some(home),
            motion: home,
            is_moving: false,
            has_news: false,
            orphaned_at: None,
            drawn: DrawnProp::new(home),
            updated_at: f64::NEG_INFINITY,
            correction: None,
            missed: None,
            disturbance: None,
            hit: None,
            master_touched_at: f64::NEG_INFINITY,
            master_prop_touched_at: f64::NEG_INFINITY,
            recent_hits: Vec::new(),
            replica_touches: Vec::new(),
        }
    }

    pub(super) fn is_busy(&self) -> bool {
        self.rest.is_none() || self.disturbance.is_some() || !self.drawn.is_still()
    }
}

/// Claims made here.
impl<Id: Copy + Ord> PropReplica<Id> {
    fn own(&mut self, me: Id, claim: Claim) {
        (self.owner, self.claim, self.has_news) = (Some(me), claim, true);
        (self.orphaned_at, self.disturbance) = (None, None);
    }

    fn strike(&mut self, me: Id) {
        self.own(me, self.claim.struck());
        (self.struck_by, self.rest) = (Some(me), None);
        self.correction = None;
    }

    pub(super) fn take_over(&mut self, me: Id) {
        self.rest.take_if(|_| self.is_moving || self.disturbance.is_some());
        self.own(me, self.claim.taken_over());
    }

    pub(super) fn teleport(&mut self, me: Id, motion: Motion) {
        self.own(me, self.claim.teleported());
        (self.struck_by, self.rest, self.hit, self.missed) = (None, None, None, None);
        self.motion = motion;
        self.correction =
            Some(Correction { motion, time: None, is_teleport: true, next_hit: None });
    }

    /// Whether the body is about to be moved, so that what it touches now means nothing.
    fn is_teleporting(&self) -> bool {
        self.correction.is_some_and(|correction| correction.is_teleport)
    }

    fn is_moving_for(&self, id: Id) -> bool {
        self.owner == Some(id) && self.rest.is_none()
    }

    /// The vehicle is `by`'s.
    pub(super) fn handle_vehicle_contact(
        &mut self,
        time: f64,
        [by, me]: [Id; 2],
        change: Vec3,
        config: &Config,
    ) {
        if by != me {
            self.note_touch(time, by);
        }
        if !self.is_moving || self.is_teleporting() {
            return;
        }
        if by == me {
            self.handle_master_contact(time, me, change);
        } else {
            self.note_remote_cause(time, by);
        }
        let size = change.length() / config.props.hit_m_per_s;
        if size > 1.0 {
            let is_push =
                self.recent_hits.last().is_some_and(|&(id, at, _)| id == by && time - at < PUSH_S);
            self.has_news |= self.is_moving_for(me) && (!is_push || size > SQUEEZE);
            self.recent_hits.retain(|&(_, at, _)| (time - at).abs() < LONGEST_PREDICTION_S);
            self.recent_hits.push((by, time, self.motion.position));
        }
    }

    fn handle_master_contact(&mut self, time: f64, me: Id, change: Vec3) {
        let is_fresh = time - std::mem::replace(&mut self.master_touched_at, time) > APART_S;
        // Two vehicles that lean on one prop would otherwise pass it back and forth.
        let is_shared = self.replica_touches.iter().any(|&(_, at)| time - at < APART_S);
        if is_fresh || self.rest.is_some() || (self.owner != Some(me) && !is_shared) {
            self.strike(me);
            self.hit = Some((time, change));
        } else if let Some((_, sum)) = self.hit.as_mut().filter(|(at, _)| time - *at < HIT_S) {
            *sum += change;
        }
    }

    /// A moving prop takes the resting ones that it touches along to its own owner.
    pub(super) fn handle_prop_contact(&mut self, time: f64, me: Id, other: &Self) {
        if self.rest.is_none()
            || !other.is_moving
            || self.is_teleporting()
            || other.is_teleporting()
        {
            return;
        }
        if !other.is_moving_for(me) {
            let mover = other.owner.filter(|_| other.rest.is_none());
            if let Some(id) = mover.or(other.disturbance.and_then(|it| it.by)) {
                self.note_remote_cause(time, id);
            }
        } else if self.is_moving {
            self.strike(me);
        } else {
            // It may be about to lose its support.
            self.master_prop_touched_at = time;
        }
    }

    fn note_touch(&mut self, time: f64, id: Id) {
        self.replica_touches.retain(|&(other, at)| other != id && time - at < 4.0 * APART_S);
        self.replica_touches.push((id, time));
    }

    fn note_remote_cause(&mut self, time: f64, id: Id) {
        if self.rest.is_some() && self.disturbance.is_none_or(|it| it.by.is_none()) {
            self.disturbance = Some(Disturbance { since: time, by: Some(id), heard_at: None });
        }
    }
}

/// Messages.
impl<Id: Copy + Ord> PropReplica<Id> {
    pub(super) fn update(&self, prop: usize, time: f64) -> PropUpdate {
        let motion = self.rest.unwrap_or(self.motion);
        let hit = self.hit.filter(|&(at, _)| time - at < HIT_NEWS_S && self.rest.is_none());
        PropUpdate {
            prop,
            claim: self.claim,
            motion: Motion { position: motion.position - self.home, ..motion },
            is_resting: self.rest.is_some(),
            hit: hit.map(|(at, velocity_change)| PropHit {
                age_s: (time - at) as f32,
                velocity_change,
            }),
            origin: None,
        }
    }

    /// A hub has given this peer a prop whose owner has gone.
    pub(super) fn adopt(&mut self, update: &PropUpdate, time: f64, me: Id) {
        if update.claim > self.claim {
            self.believe(update, me, time);
            self.struck_by = None;
        } else if update.claim < self.claim || self.owner == Some(me) {
            return;
        }
        self.take_over(me);
    }

    /// `remote_time` is on the sender's clock, which is `clock_lead` ahead.
    pub(super) fn handle_update(
        &mut self,
        update: &PropUpdate,
        from: Id,
        remote_time: f64,
        clock_lead: f64,
        me: Id,
    ) {
        let (time, claim) = (remote_time - clock_lead, update.claim);
        let hit = update.hit.map(|hit| (time - f64::from(hit.age_s), hit.velocity_change));
        let is_ours = self.owner == Some(me);
        // Screens cannot all agree on which strike came first, so the one who knows claims again.
        let were_first = |((ours, _), (theirs, _)): ((f64, Vec3), (f64, Vec3))| {
            (SAME_TIME_S..APART_S).contains(&(theirs - ours))
        };
        if is_ours && claim == self.claim && from < me && self.hit.zip(hit).is_some_and(were_first)
        {
            self.own(me, claim.struck());
        }
        let stands = claim > self.claim
            || claim == self.claim
                && self.owner.is_none_or(|owner| {
                    from < owner || from == owner && remote_time > self.updated_at
                });
        if stands {
            self.believe(update, from, time);
            (self.updated_at, self.has_news) = (remote_time, self.has_news || is_ours);
        } else if let Some((at, change)) = hit
            && self.is_moving_for(me)
            && claim.teleports == self.claim.teleports
            && !self.replica_touches.iter().any(|&(id, felt)| id == from && felt > at - APART_S)
        {
            self.note_touch(at, from);
            self.missed = Some(change);
        }
    }

    fn believe(&mut self, update: &PropUpdate, from: Id, time: f64) {
        let Claim { teleports, strikes, takeovers } = update.claim;
        let is_teleport = teleports != self.claim.teleports || self.is_teleporting();
        if strikes > 0 && takeovers == 0 {
            self.struck_by = Some(from);
        } else if (teleports, strikes) != (self.claim.teleports, self.claim.strikes) {
            self.struck_by = None;
        }
        (self.claim, self.owner, self.orphaned_at) = (update.claim, Some(from), None);
        (self.disturbance, self.missed, self.hit) = (None, None, None);
        let motion = Motion { position: update.motion.position + self.home, ..update.motion };
        self.rest = update.is_resting.then_some(motion);
        // An update knows of its sender's own strike, though that may have come a little later here.
        let is_later = |&&(id, at, _): &&(Id, f64, Vec3)| {
            at > time + if id == from { SKEW_S } else { -SAME_TIME_S }
        };
        let next_hit = self.recent_hits.iter().find(is_later).map(|&(_, at, place)| (at, place));
        let next_hit = next_hit.filter(|_| self.is_moving && !(update.is_resting || is_teleport));
        self.correction = Some(Correction { motion, time: Some(time), is_teleport, next_hit });
    }
}

/// Physics steps.
impl<Id: Copy + Ord> PropReplica<Id> {
    /// Returns whether the body must be set to `motion`.
    pub(super) fn end_step(
        &mut self,
        time: f64,
        me: Id,
        advance: impl FnOnce(&Motion, f32) -> Motion,
        silence_of: impl Fn(Id) -> f64,
        config: &Config,
    ) -> bool {
        let (simulated, is_teleport) = (self.motion, self.is_teleporting());
        let correction = self.correction.take().filter(|it| !it.is_overtaken(config));
        let is_placed = if let Some(correction) = correction {
            self.motion = correction.brought_to(time, advance, config);
            self.is_moving = self.rest.is_none();
            true
        } else if self.is_moving_for(me) {
            self.end_own_step(config)
        } else {
            self.settle_disturbance(time, me, silence_of, config)
        };
        self.drawn.advance(&simulated, self.motion, is_teleport, config);
        is_placed
    }

    fn end_own_step(&mut self, config: &Config) -> bool {
        if let Some(change) = self.missed.take() {
            // Never faster than the strike alone would have sent it, so that no energy is made.
            let (direction, given) = change.normalize_and_length();
            let owed = (given - self.motion.velocity.dot(direction)).clamp(0.0, given);
            self.motion.velocity += direction.normalize_or_zero() * owed;
            (self.is_moving, self.has_news) = (true, true);
            return true;
        }
        if !self.is_moving {
            // It is rounded as the wire rounds it, so that it rests in one place on every screen.
            let offset = Motion { position: self.motion.position - self.home, ..self.motion };
            let rounded = crate::wire::rest_as_received(&offset, config);
            self.motion = Motion { position: rounded.position + self.home, ..rounded };
            (self.rest, self.has_news) = (Some(self.motion), true);
        }
        !self.is_moving
    }

    /// A prop that moves with no claim goes back if a replica moved it, and that one's master has been
    /// heard to say nothing of it. If it fell by itself, or that master is gone, this peer takes it over.
    fn settle_disturbance(
        &mut self,
        time: f64,
        me: Id,
        silence_of: impl Fn(Id) -> f64,
        config: &Config,
    ) -> bool {
        let Some(rest) = self.rest.filter(|_| self.is_moving || self.disturbance.is_some()) else {
            return false;
        };
        if time - self.master_prop_touched_at < APART_S {
            self.strike(me);
            return false;
        }
        let Disturbance { since, by, heard_at } =
            self.disturbance.get_or_insert(Disturbance { since: time, by: None, heard_at: None });
        let PropSettings { claim_wait_s, silence_s, .. } = config.props;
        if heard_at.is_none() && by.is_some_and(|id| time - silence_of(id) > *since + SKEW_S) {
            *heard_at = Some(time);
        }
        let is_mistake = heard_at.is_some_and(|at| time - at >= claim_wait_s);
        let wait_s = if by.is_some() { silence_s } else { claim_wait_s };
        if is_mistake {
            (self.motion, self.is_moving, self.disturbance) = (rest, false, None);
        } else if heard_at.is_none() && time - *since >= wait_s {
            self.take_over(me);
        }
        is_mistake
    }
}

impl Correction {
    /// Whether it leads to a hit that has since happened here. Going back would undo that, and the
    /// owner is about to tell of it.
    fn is_overtaken(&self, config: &Config) -> bool {
        self.time.zip(self.next_hit).is_some_and(|(time, (at, place))| {
            self.motion.coasted((at - time) as f32).position.distance(place) < config.props.radius_m
        })
    }

    fn brought_to(
        self,
        now: f64,
        advance: impl FnOnce(&Motion, f32) -> Motion,
        config: &Config,
    ) -> Motion {
        let age_s = self.time.map_or(0.0, |time| (now - time).min(LONGEST_PREDICTION_S)) as f32;
        // A slow prop may be lying on another, which a prediction knows nothing of.
        if age_s <= 0.0 || self.motion.velocity.length() < config.props.hit_m_per_s {
            return self.motion;
        }
        Some(advance(&self.motion, age_s)).filter(Motion::is_possible).unwrap_or(self.motion)
    }
}
