//! What is done after each step of the host's physics.

use glam::Vec3;

use super::Replicator;
use crate::impact::ContactImpulse;
use crate::local::Local;
use crate::motion::is_possible;
use crate::prediction::ModelOf;
use crate::receive::Touch;
use crate::wire::exceeded_range;
use crate::{Command, Contact, Input, Motion, Predictor, Step, StepError, Striker, foresight};

/// Collisions are foreseen about once a frame, however short the steps are.
const FORESEE_EVERY_S: f64 = 0.0125;
/// A longer time between two steps was skipped by the host. The slowest step rate is just under it.
const PAUSE_S: f64 = 0.11;

/// The physics.
impl<Id: Copy + Ord, I: Input> Replicator<Id, I> {
    /// Says that the vehicle with this peer's id has been put somewhere else, so that other screens
    /// show a jump and not travel. Call it before the step that first has the new place.
    pub fn handle_teleport(&mut self) {
        self.handle_teleport_of(self.me);
    }

    /// The same for any master.
    pub fn handle_teleport_of(&mut self, id: Id) {
        if let Ok(at) = self.local_at(id) {
            self.locals[at].master.handle_teleport();
        }
    }

    /// Call it after each fixed step of the host's physics, and then carry out every
    /// [`poll_command`](Self::poll_command), even after an error.
    ///
    /// A value that cannot be right is left out, and the first such is returned.
    pub fn handle_step(
        &mut self,
        step: Step<Id, I>,
        predictor: &mut impl Predictor<Id, I>,
    ) -> Result<(), StepError<Id>> {
        let (time, config) = (step.time, self.config);
        if !time.is_finite() {
            return Err(StepError::Time);
        }
        self.begin_step(time, predictor);
        for contact in step.contacts.iter().filter(|contact| is_possible_contact(contact)) {
            self.handle_contact(contact, &step);
        }
        self.handle_prop_pushes(&step);
        let of_masters = self.step_masters(&step);
        if (time - self.foreseen_at).abs() >= FORESEE_EVERY_S {
            self.foreseen_at = time;
            self.forget_what_is_out_of_view(time);
            self.foresee_collisions(time, predictor);
        }
        for remote in &mut self.remotes {
            let simulated = remote.has_body().then(|| simulated(&step, remote.id)).flatten();
            remote.end_step(
                (time, simulated),
                &mut self.locals,
                predictor,
                &config,
                &mut self.commands,
            );
        }
        let (me, locals, remotes) = (self.me, &self.locals, &self.remotes);
        let owner_of = |id| match locals.iter().any(|local| local.id == id) {
            true => Some(me),
            false => Some(remotes.iter().find(|remote| remote.id == id)?.voice?.owner),
        };
        let silence_of = |peer| {
            let its = remotes.iter().filter(|it| it.voice.is_some_and(|voice| voice.owner == peer));
            its.map(|remote| remote.replica.silence_s()).fold(f64::INFINITY, f64::min)
        };
        self.props.handle_step(
            &step,
            (owner_of, silence_of),
            predictor,
            &config,
            &mut self.commands,
        );
        for local in &mut self.locals {
            local.end_step(time, &mut ModelOf(local.id, predictor), &config);
        }
        self.change_hands(time);
        check(&step).and(of_masters)
    }

    /// The next thing to do to the physics world.
    pub fn poll_command(&mut self) -> Option<Command<Id, I>> {
        self.commands.pop_front()
    }

    fn begin_step(&mut self, time: f64, predictor: &mut impl Predictor<Id, I>) {
        let has_paused = self.time.replace(time).is_some_and(|last| time - last > PAUSE_S);
        self.links.iter_mut().for_each(|link| link.connection.clock.advance(time));
        for at in 0..self.remotes.len() {
            let link = self.remotes[at].link().and_then(|id| self.link_at(id).ok());
            let there = link.and_then(|link| self.links[link].connection.clock.to_remote(time));
            let remote = &mut self.remotes[at];
            // Nobody saw the time that was skipped, so there is no smooth motion to keep.
            remote.drawn.take_if(|_| has_paused);
            let model = &mut ModelOf(remote.id, predictor);
            remote.begin_step(there.map(|there| there - time), model, &self.config);
        }
        for pair in self.locals.iter_mut().flat_map(|local| &mut local.pairs) {
            if pair.reporter.advance(time, &self.config)
                && let Some(remote) = self.remotes.iter_mut().find(|it| it.id == pair.replica)
            {
                remote.replica.handle_report();
            }
        }
    }

    fn handle_contact(&mut self, contact: &Contact<Id>, step: &Step<Id, I>) {
        let (Contact { a, b, point, impulse }, time) = (*contact, step.time);
        for (pushed, by, impulse) in [(Some(a), b, impulse), (b, Some(a), -impulse)] {
            let Some(pushed) = pushed else { continue };
            let by_master = by.and_then(|id| self.local_at(id).ok());
            if let Ok(at) = self.local_at(pushed) {
                let local = &mut self.locals[at];
                local.jolt += impulse / local.master.body.mass;
                by_master.inspect(|_| local.master.handle_push(time));
            }
            let Some(at) = by.and(self.remote_at(pushed).ok()) else { continue };
            let remote = &mut self.remotes[at];
            if let Some((by, replica)) = by_master.zip(simulated(step, pushed)) {
                let local = &mut self.locals[by];
                let (master_change, replica_change) =
                    (-impulse / local.master.body.mass, impulse / remote.body.mass);
                let contact = ContactImpulse { point, master_change, replica_change, replica };
                local.pair_with(remote, time).handle_contact(time, &contact, &self.config);
                local.master.handle_push(time);
            }
            let touch = by_master.map_or(Touch::Replica, |_| Touch::Master);
            remote.handle_push(time, impulse, touch, &self.config);
        }
    }

    /// No model of a vehicle alone knows what a prop does to it. The host lists that as the map's doing.
    fn handle_prop_pushes(&mut self, step: &Step<Id, I>) {
        let push_on = |id| {
            let is_touching = step.prop_contacts.iter().any(|it| it.by == Striker::Vehicle(id));
            let own = step.contacts.iter().filter(|it| (it.a, it.b) == (id, None));
            is_touching.then(|| own.filter(|it| is_possible_contact(it)).map(|it| it.impulse).sum())
        };
        for Local { id, master, .. } in &mut self.locals {
            let change = push_on(*id).map_or(0.0, Vec3::length) / master.body.mass;
            master.handle_props(step.time, change, &self.config);
        }
        for remote in self.remotes.iter_mut().filter(|remote| remote.has_body()) {
            if let Some(impulse) = push_on(remote.id) {
                remote.handle_push(step.time, impulse, Touch::Prop, &self.config);
            }
        }
    }

    fn step_masters(&mut self, step: &Step<Id, I>) -> Result<(), StepError<Id>> {
        let own = step.has_motion.then_some((self.me, step.motion, step.input));
        let (time, config, mut result) = (step.time, self.config, Ok(()));
        for &(id, motion, input) in step.masters.iter().chain(&own) {
            let Ok(at) = self.local_at(id) else { continue };
            if !motion.is_possible() {
                result = result.and(Err(StepError::Motion(id)));
                continue;
            }
            if let Some(setting) = exceeded_range(&motion, &config) {
                result = result.and(Err(StepError::OutOfRange { id, setting }));
            }
            let local = &mut self.locals[at];
            let change = local.take_remote_impulses(time, &motion, &config, &mut self.commands);
            let motion = Motion { velocity: motion.velocity + change, ..motion };
            local.master.handle_step(time, motion, input, local.jolt + change, &config);
        }
        for local in &mut self.locals {
            local.jolt = Vec3::ZERO;
            if local.master.time() != Some(time) {
                result = result.and(Err(StepError::Missing(local.id)));
            }
        }
        result
    }

    fn foresee_collisions(&mut self, time: f64, predictor: &mut impl Predictor<Id, I>) {
        let Self { config, locals, remotes, props, .. } = self;
        for remote in remotes.iter_mut() {
            remote.predict_present(time, &mut ModelOf(remote.id, predictor), config);
        }
        foresight::pair_up(time, locals, remotes, config);
        foresight::choose_times(remotes, config);
        // Replicas are still where the last step put them, and a new body joins in from the next.
        let notice_s = FORESEE_EVERY_S as f32 + 3.0 * config.step_s();
        foresight::mark_reach(time, locals, remotes, props, notice_s, config);
    }
}

fn simulated<Id: PartialEq, I>(step: &Step<Id, I>, id: Id) -> Option<Motion> {
    let found = step.replicas.iter().find(|(body, _)| *body == id);
    found.map(|&(_, motion)| motion).filter(Motion::is_possible)
}

fn is_possible_contact<Id>(contact: &Contact<Id>) -> bool {
    is_possible(contact.point) && is_possible(contact.impulse)
}

/// All but the masters.
fn check<Id: Copy, I>(step: &Step<Id, I>) -> Result<(), StepError<Id>> {
    let replicas = step.replicas.iter().filter(|(_, motion)| !motion.is_possible());
    let contacts = step.contacts.iter().filter(|contact| !is_possible_contact(contact));
    let props = step.props.iter().filter(|(_, motion)| !motion.is_possible());
    let touches = step.prop_contacts.iter().filter(|it| !is_possible(it.velocity_change));
    let mut errors = (replicas.map(|&(id, _)| StepError::Motion(id)))
        .chain(contacts.map(|contact| StepError::Contact(contact.a)))
        .chain(props.map(|&(prop, _)| StepError::Prop(prop)))
        .chain(touches.map(|touch| StepError::Prop(touch.prop)));
    errors.next().map_or(Ok(()), Err)
}
