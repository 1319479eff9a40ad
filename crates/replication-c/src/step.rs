//! A physics step: what the host says of it, the model that it lends, and what it is asked to do.

use std::ffi::c_void;

use shunt_replication::glam::Vec3;
use shunt_replication::{Command, Contact, Motion, Predictor, PropContact, Step, Striker};

use crate::boundary::*;
use crate::input::ShuntInput;
use crate::replicator::ShuntReplicator;
use crate::values::{ShuntMotion, ShuntVec3, SHUNT_NO_ID};

/// A vehicle that this peer masters, after a step.
#[repr(C)]
pub struct ShuntMaster {
    pub id: u32,
    pub motion: ShuntMotion,
    /// The controls that it was driven with, and its other state as the step left it.
    pub input: ShuntInput,
    /// A script moved it, so no model can predict it.
    pub is_scripted: bool,
}

/// Where a step left a replica's body, or a prop.
#[repr(C)]
pub struct ShuntMoved {
    pub id: u32,
    pub motion: ShuntMotion,
}

/// All the pushing between two things in one step. Leave out the wheels' contact with the ground.
/// What a prop does to a vehicle counts as the map's doing.
#[repr(C)]
pub struct ShuntContact {
    pub a: u32,
    /// Another vehicle, or `SHUNT_NO_ID` for the map.
    pub b: u32,
    pub point: ShuntVec3,
    /// On `a`, in newton-seconds. `b` gets the opposite.
    pub impulse: ShuntVec3,
}

/// All the pushing between a prop and a vehicle or another prop. List each pair once.
#[repr(C)]
pub struct ShuntPropContact {
    pub prop: u32,
    pub by: u32,
    pub is_by_prop: bool,
    pub velocity_change: ShuntVec3,
}

/// What one fixed step did. An array with a count of 0 may be null.
#[repr(C)]
#[derive(Default)]
pub struct ShuntStep {
    /// When it ended, in seconds on the one steady clock that every call uses.
    pub time: f64,
    pub masters: *const ShuntMaster,
    pub master_count: usize,
    /// Each body that a `SPAWN` command asked for.
    pub replicas: *const ShuntMoved,
    pub replica_count: usize,
    pub contacts: *const ShuntContact,
    pub contact_count: usize,
    /// Each prop that is moving. One that is left out has come to rest.
    pub props: *const ShuntMoved,
    pub prop_count: usize,
    pub prop_contacts: *const ShuntPropContact,
    pub prop_contact_count: usize,
}

/// The host's model of its vehicles. Any function may be null. None may throw, or disturb the host's own
/// world, and each result must depend only on the arguments.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct ShuntPredictor {
    pub user: *mut c_void,
    /// Whether `step` knows this vehicle. Null means that it knows all. Every peer must answer alike.
    pub has_model: Option<unsafe extern "C" fn(user: *mut c_void, id: u32) -> bool>,
    /// Advances one vehicle by a step, alone in the static map, and any state in `input` with it.
    pub step: Option<
        unsafe extern "C" fn(
            user: *mut c_void,
            id: u32,
            motion: &mut ShuntMotion,
            input: &mut ShuntInput,
            seconds: f32,
        ),
    >,
    /// Writes the least move that takes the replica `id`, at `motion`, out of `master`. It starts as zero.
    pub depenetration: Option<
        unsafe extern "C" fn(
            user: *mut c_void,
            master: u32,
            id: u32,
            motion: &ShuntMotion,
            out: &mut ShuntVec3,
        ),
    >,
    /// Advances one prop by up to half a second, alone in the static map.
    pub advance_prop: Option<
        unsafe extern "C" fn(user: *mut c_void, prop: u32, motion: &mut ShuntMotion, seconds: f32),
    >,
}

// SAFETY, for each callback: the host passed it for this call, with the `user` that it expects.
impl Predictor<u32, ShuntInput> for ShuntPredictor {
    fn has_model(&self, id: u32) -> bool {
        self.step.is_some() && self.has_model.is_none_or(|call| unsafe { call(self.user, id) })
    }

    fn step(&mut self, id: u32, motion: &Motion, input: &mut ShuntInput, seconds: f32) -> Motion {
        let Some(call) = self.step else { return motion.coasted(seconds) };
        let mut motion = (*motion).into();
        unsafe { call(self.user, id, &mut motion, input, seconds) };
        motion.into()
    }

    fn depenetration_from(&self, master: u32, id: u32, motion: &Motion) -> Vec3 {
        let mut out = ShuntVec3::default();
        if let Some(call) = self.depenetration {
            unsafe { call(self.user, master, id, &(*motion).into(), &mut out) };
        }
        out.into()
    }

    fn advance_prop(&mut self, prop: usize, motion: &Motion, seconds: f32) -> Motion {
        let Some(call) = self.advance_prop else { return motion.coasted(seconds) };
        let mut motion = (*motion).into();
        unsafe { call(self.user, prop as u32, &mut motion, seconds) };
        motion.into()
    }
}

/// Call it after each fixed step, and then carry out every command. `predictor` may be null. If a value is
/// refused, the rest of the step is still taken.
#[no_mangle]
pub unsafe extern "C" fn shunt_handle_step(
    replicator: ShuntReplicator,
    step: Option<&ShuntStep>,
    predictor: Option<&ShuntPredictor>,
) -> ShuntStatus {
    replicator.with(|(replicator, _)| {
        let it = needed(step, "step")?;
        let masters = array(it.masters, it.master_count, "masters")?.iter().map(|master| {
            (master.id, master.motion.into(), (!master.is_scripted).then_some(master.input))
        });
        let replicas = array(it.replicas, it.replica_count, "replicas")?.iter();
        let contacts = array(it.contacts, it.contact_count, "contacts")?.iter().map(|it| {
            let b = (it.b != SHUNT_NO_ID).then_some(it.b);
            Contact::new(it.a, b, it.point.into(), it.impulse.into())
        });
        let props = array(it.props, it.prop_count, "props")?.iter();
        let strikes =
            array(it.prop_contacts, it.prop_contact_count, "prop_contacts")?.iter().map(|it| {
                let by = if it.is_by_prop {
                    Striker::Prop(it.by as usize)
                } else {
                    Striker::Vehicle(it.by)
                };
                PropContact::new(it.prop as usize, by, it.velocity_change.into())
            });
        let replicas = Vec::from_iter(replicas.map(|it| (it.id, it.motion.into())));
        let props = Vec::from_iter(props.map(|it| (it.id as usize, it.motion.into())));
        let lists = (Vec::from_iter(masters), Vec::from_iter(contacts), Vec::from_iter(strikes));
        let mut step = Step::at(it.time);
        (step.replicas, step.props) = (&replicas, &props);
        (step.masters, step.contacts, step.prop_contacts) = (&lists.0, &lists.1, &lists.2);
        Ok(replicator.handle_step(step, &mut predictor.copied().unwrap_or_default())?)
    })
}

#[repr(u32)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum ShuntCommandKind {
    /// Give the replica a body at `motion`, with its true mass unless `is_kinematic`.
    #[default]
    Spawn,
    /// Set its body to `motion`. If `has_input`, drive it with `input` through the next step.
    Place,
    /// Remove its body, and go on drawing it.
    Despawn,
    /// Strike the master with `impulse` at `point`: `from` hit it on another screen.
    Impulse,
    /// Push the master with `impulse` through its centre, out of a replica. It is not a hit.
    Separate,
    /// Set the prop to `motion`. Put it to sleep if `is_resting`, and otherwise wake it.
    PlaceProp,
    /// This peer masters the vehicle now: give it a body at `motion`, with `input`.
    Acquire,
    /// Another peer masters it now: remove its body.
    Release,
}

/// Something to do to the physics world before the next step. Its kind says which fields it uses.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct ShuntCommand {
    pub kind: ShuntCommandKind,
    /// The vehicle or the prop.
    pub id: u32,
    pub from: u32,
    pub motion: ShuntMotion,
    pub input: ShuntInput,
    pub impulse: ShuntVec3,
    pub point: ShuntVec3,
    pub has_input: bool,
    pub is_kinematic: bool,
    pub is_resting: bool,
}

impl From<Command<u32, ShuntInput>> for ShuntCommand {
    fn from(command: Command<u32, ShuntInput>) -> Self {
        use ShuntCommandKind as Kind;
        let of = |kind, id| Self { kind, id, ..Self::default() };
        let at = |kind, id, motion: Motion| Self { motion: motion.into(), ..of(kind, id) };
        match command {
            Command::Spawn { id, motion, is_kinematic, .. } => {
                Self { is_kinematic, ..at(Kind::Spawn, id, motion) }
            }
            Command::Place { id, motion, input, .. } => {
                let (has_input, input) = (input.is_some(), input.unwrap_or_default());
                Self { has_input, input, ..at(Kind::Place, id, motion) }
            }
            Command::Despawn { id, .. } => of(Kind::Despawn, id),
            Command::Impulse { id, from, impulse, point, .. } => {
                Self { from, impulse: impulse.into(), point: point.into(), ..of(Kind::Impulse, id) }
            }
            Command::Separate { id, impulse, .. } => {
                Self { impulse: impulse.into(), ..of(Kind::Separate, id) }
            }
            Command::PlaceProp { prop, motion, is_resting, .. } => {
                Self { is_resting, ..at(Kind::PlaceProp, prop as u32, motion) }
            }
            Command::Acquire { id, motion, input, .. } => {
                Self { has_input: true, input, ..at(Kind::Acquire, id, motion) }
            }
            Command::Release { id, .. } => of(Kind::Release, id),
        }
    }
}

/// The next command, until it is `EMPTY`.
#[no_mangle]
pub extern "C" fn shunt_poll_command(
    replicator: ShuntReplicator,
    out: Option<&mut ShuntCommand>,
) -> ShuntStatus {
    replicator.with(|(it, _)| give(out, || Ok(it.poll_command().map(Into::into))))
}
