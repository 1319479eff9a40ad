//! What the host tells the library, and what the library answers.

use glam::Vec3;

use crate::{BitReader, BitWriter, Motion, PropContact};

/// What a driver asks of a vehicle. It travels in every snapshot, so pack it tightly.
///
/// ```
/// use shunt_replication::{BitReader, BitWriter, Input};
///
/// #[derive(Clone, Copy, Default)]
/// struct Pedals {
///     go: bool,
///     steer: f32,
/// }
///
/// impl Input for Pedals {
///     fn write(&self, bits: &mut BitWriter) {
///         bits.write(1, self.go.into());
///         bits.write(6, (self.steer * 31.0 + 31.5) as u32);
///     }
///
///     fn read(bits: &mut BitReader) -> Self {
///         Self { go: bits.read(1) == 1, steer: (bits.read(6) as f32 / 31.0 - 1.0).min(1.0) }
///     }
/// }
/// ```
pub trait Input: Copy + Default {
    /// Packs the input.
    fn write(&self, bits: &mut BitWriter);

    /// Unpacks what [`write`](Self::write) packed. Any bits can come from the network, so every
    /// pattern must give an input that is safe to drive with.
    fn read(bits: &mut BitReader) -> Self;

    /// Any number that changes when the meaning of the bits does. Peers that differ in it refuse each
    /// other's messages.
    fn form() -> u32 {
        0
    }
}

/// For a host that sends no inputs.
impl Input for () {
    fn write(&self, _: &mut BitWriter) {}

    fn read(_: &mut BitReader) -> Self {}
}

/// The host's model of its vehicles. Every method is optional.
///
/// With a model, a replica is predicted by driving it through the map with its driver's last input,
/// and a master sends little but its changes of input. Without one, a replica follows a curve, needs
/// about twice the packets, and can overshoot into a wall.
pub trait Predictor<Id, I> {
    /// Whether [`step`](Self::step) knows this vehicle. Every peer must give the same answer.
    fn has_model(&self, _id: Id) -> bool {
        false
    }

    /// Advances one vehicle by a physics step of `seconds`, alone in the static map.
    ///
    /// It must not disturb the host's own world, and the result must depend only on the arguments.
    /// It need not match the host's physics to the last bit: a worse match only costs packets. If an
    /// input changes by itself, as steering that ramps does, advance `input` too.
    fn step(&mut self, _id: Id, motion: &Motion, _input: &mut I, seconds: f32) -> Motion {
        motion.coasted(seconds)
    }

    /// The least move that takes a replica at `motion` out of the local vehicle, or zero if they are
    /// apart.
    ///
    /// It stops a correction from shoving the local vehicle, and lets two vehicles that are in one
    /// place be parted.
    fn depenetration(&self, _id: Id, _motion: &Motion) -> Vec3 {
        Vec3::ZERO
    }

    /// The same for a host with several masters: the least move that takes the replica out of `master`.
    fn depenetration_from(&self, _master: Id, id: Id, motion: &Motion) -> Vec3 {
        self.depenetration(id, motion)
    }

    /// Advances one prop by `seconds`, alone in the static map, to bring its owner's update to the
    /// present. It may be asked for up to half a second. Without it, a prop neither falls nor bounces
    /// in that time.
    fn advance_prop(&mut self, _prop: usize, motion: &Motion, seconds: f32) -> Motion {
        motion.coasted(seconds)
    }
}

/// The [`Predictor`] of a host that has no model of its vehicles.
#[derive(Clone, Copy, Debug)]
pub struct NoModel;

impl<Id, I> Predictor<Id, I> for NoModel {}

/// What the library needs to know of a vehicle's body.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Body {
    /// In kilograms.
    pub mass: f32,
    /// Of a sphere about the centre of mass that holds the whole body, in metres.
    pub radius: f32,
}

impl Body {
    /// A body of this mass and bounding radius.
    pub fn new(mass: f32, radius: f32) -> Self {
        Self { mass, radius }
    }
}

/// What one fixed step of the host's physics did.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Step<'a, Id, I> {
    /// The instant that the step ended at, in seconds on the host's clock.
    pub time: f64,
    /// Of the vehicle that has this peer's id.
    pub motion: Motion,
    /// What it was driven with. `None` means that a script moved it, so no model can predict it.
    pub input: Option<I>,
    /// Every other vehicle that this peer masters, each with its motion and input.
    pub masters: &'a [(Id, Motion, Option<I>)],
    /// Where the step left each body that a [`Command::Spawn`] asked for.
    pub replicas: &'a [(Id, Motion)],
    /// Everything that touched: the masters, the replicas and the map. What a prop does to a vehicle
    /// counts as the map's doing.
    pub contacts: &'a [Contact<Id>],
    /// Each prop that is moving, and where the step left it. One that is left out has come to rest
    /// where it was last listed.
    pub props: &'a [(usize, Motion)],
    /// What touched a prop, but for the map.
    pub prop_contacts: &'a [PropContact<Id>],
    pub(crate) has_motion: bool,
}

impl<Id, I> Step<'_, Id, I> {
    /// A step with no replicas, props or contacts. Set those fields afterwards.
    pub fn new(time: f64, motion: Motion, input: Option<I>) -> Self {
        Self { motion, input, has_motion: true, ..Self::at(time) }
    }

    /// The same for a peer that lists all of its vehicles in `masters`, or has none.
    pub fn at(time: f64) -> Self {
        Self {
            time,
            motion: Motion::default(),
            input: None,
            masters: &[],
            replicas: &[],
            contacts: &[],
            props: &[],
            prop_contacts: &[],
            has_motion: false,
        }
    }
}

/// A value in a [`Step`] that was refused. Unless it is the time, the rest of the step was taken.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum StepError<Id> {
    /// The time is not finite.
    #[error("the step's time is not finite")]
    Time,
    /// This vehicle's motion is not finite, or its rotation is not a unit quaternion.
    #[error("the motion of vehicle {0:?} is not finite, or its rotation is not of unit length")]
    Motion(Id),
    /// A contact of this vehicle is not finite.
    #[error("a contact of vehicle {0:?} is not finite")]
    Contact(Id),
    /// This prop's motion or contact is not finite.
    #[error("the motion or a contact of prop {0} is not finite")]
    Prop(usize),
    /// This peer masters the vehicle, and the step does not list it.
    #[error("vehicle {0:?} is mastered here, and is not in `masters`")]
    Missing(Id),
    /// A snapshot cannot hold a master's motion. Beyond the range of position it is not sent, so its
    /// replicas become ghosts. A speed or a spin is sent as the greatest that fits.
    #[error("vehicle {id:?} is beyond `{setting}`")]
    OutOfRange {
        /// Which master.
        id: Id,
        /// The range to widen, on every peer.
        setting: &'static str,
    },
}

/// Why a vehicle cannot be claimed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ClaimError {
    /// It has not been inserted.
    #[error("the vehicle is unknown")]
    Unknown,
    /// It has no pose on this screen to start from.
    #[error("the vehicle has not been heard from")]
    NotSeen,
    /// It came from [`insert`](crate::Replicator::insert), so it stays with its peer.
    #[error("the vehicle belongs to its peer for good")]
    Bound,
}

/// All the pushing between two things in one step.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Contact<Id> {
    /// One vehicle.
    pub a: Id,
    /// The other, or `None` for the map. Leave out the wheels' ordinary contact with the ground.
    pub b: Option<Id>,
    /// Where they touched, in world space.
    pub point: Vec3,
    /// On `a`, in newton-seconds. `b` gets the opposite.
    pub impulse: Vec3,
}

impl<Id> Contact<Id> {
    /// A contact in which `a` got `impulse` from `b`.
    pub fn new(a: Id, b: Option<Id>, point: Vec3, impulse: Vec3) -> Self {
        Self { a, b, point, impulse }
    }
}

/// Something for the host to do to its physics world before the next step.
///
/// Match every variant by name, so that the compiler tells you of a new one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Command<Id, I> {
    /// Give this replica a body with its true mass. A [`Place`](Self::Place) always follows.
    #[non_exhaustive]
    Spawn {
        /// Whose replica.
        id: Id,
        /// Where it is.
        motion: Motion,
        /// Make it a moving wall instead, as [`ReplicaBodies::Kinematic`](crate::ReplicaBodies) asks.
        is_kinematic: bool,
    },
    /// Set the pose and velocity of a replica's body.
    #[non_exhaustive]
    Place {
        /// Whose replica.
        id: Id,
        /// Its new state.
        motion: Motion,
        /// With an input, local physics has a share in the replica: drive it through the next step
        /// like any vehicle. With none, the next step's result is only used if something hits it.
        input: Option<I>,
    },
    /// Remove a replica's body. Go on drawing the vehicle.
    #[non_exhaustive]
    Despawn {
        /// Whose replica.
        id: Id,
    },
    /// Strike a master: it was hit on another screen, and missed the hit on this one.
    #[non_exhaustive]
    Impulse {
        /// Which master.
        id: Id,
        /// The vehicle that hit it.
        from: Id,
        /// In newton-seconds.
        impulse: Vec3,
        /// In world space.
        point: Vec3,
    },
    /// Push a master through its centre of mass, out of a replica that is in the same place. It is
    /// not a hit.
    #[non_exhaustive]
    Separate {
        /// Which master.
        id: Id,
        /// In newton-seconds.
        impulse: Vec3,
    },
    /// This peer now masters a vehicle that it [claimed](crate::Replicator::claim). Give it a body,
    /// drive it, and list it in each [`Step::masters`]. Any body of its replica has been despawned.
    #[non_exhaustive]
    Acquire {
        /// Which vehicle.
        id: Id,
        /// Where it is.
        motion: Motion,
        /// What its last driver was doing.
        input: I,
    },
    /// Another peer has taken a master. Remove its body, and go on drawing it.
    #[non_exhaustive]
    Release {
        /// Which vehicle.
        id: Id,
    },
    /// Set the pose and velocity of a prop's body.
    #[non_exhaustive]
    PlaceProp {
        /// Its index among the homes.
        prop: usize,
        /// Its new state.
        motion: Motion,
        /// Put it to sleep there. Otherwise wake it.
        is_resting: bool,
    },
}

/// What decides a vehicle's pose on this screen.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Mode {
    /// This peer masters it.
    Master,
    /// It is shown in the past, between snapshots for as long as the buffer lasts.
    Interpolate,
    /// It is shown in the present, by prediction.
    Extrapolate,
    /// Local physics has a share in it, after a contact.
    Blend,
    /// Its master has fallen silent, so it touches nothing.
    Ghost,
}

impl std::fmt::Display for Mode {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.pad(match self {
            Self::Master => "master",
            Self::Interpolate => "interpolate",
            Self::Extrapolate => "extrapolate",
            Self::Blend => "blend",
            Self::Ghost => "ghost",
        })
    }
}

/// A vehicle on this screen, after the last step.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Vehicle<I> {
    /// What decides its pose.
    pub mode: Mode,
    /// Its driver's input, for wheels, lights and sound.
    pub input: I,
    /// The best guess at where its master is now, even if it is shown in the past. A ghost has none.
    pub present: Option<Motion>,
    /// Changes whenever its master teleports, so that cameras and trails can start afresh.
    pub teleports: u8,
    /// 1 when local physics owns a replica, and 0 when the network does.
    pub blend_weight: f32,
    /// How far in the past it is shown.
    pub delay_s: f32,
    /// How much the network has had to put it right.
    pub corrections: Corrections,
}

/// Running totals of the snapshots that moved a replica's path.
#[derive(Clone, Copy, Debug, Default)]
pub struct Corrections {
    /// How many there have been.
    pub count: u32,
    /// How far they moved it in all.
    pub total_m: f32,
}
