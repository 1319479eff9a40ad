//! The physics: vehicles, the maps they move on, and the bots that drive them.
//!
//! `docs/vehicles.md` describes the handling and the data formats.

mod boost;
mod bot;
mod controls;
mod curve;
mod effects;
mod kind;
mod map;
mod motion;
mod names;
mod props;
#[cfg(test)]
mod proving;
mod rig;
mod vehicles;
mod world;

pub use boost::Charge;
pub use bot::{Bot, Character, Decision, Level, Objective, Race, Style, Task, Temper};
pub use controls::Controls;
pub use effects::{Effects, Pickup};
pub(crate) use kind::Spec;
pub use kind::{Kind, Medium};
pub(crate) use map::Hit;
pub use map::{
    Arena, CONTAINER, Contest, Course, Decor, DecorKind, Gate, Layout, Map, MapId, Pitch,
    PropGroup, PropHome, RoadSection, Role, Solid, Surface, Terrain,
};
pub use motion::{Motion, MotionExt, turn_between};
pub use names::by_name;
pub use props::{LoneProps, PropKind, PropWorld, Recoil, Toucher};
pub(crate) use rig::Wheel;
pub use rig::{Rig, Scrape, Tread};
pub use world::{BodyId, Contact, LoneWorld, World, depenetration};

/// At 60 Hz, cars that close at 60 m/s can pass through each other.
pub const STEP_HZ: u32 = 120;
pub const STEP_S: f32 = 1.0 / STEP_HZ as f32;

/// In m/s², downwards.
pub const GRAVITY: f32 = 9.81;
