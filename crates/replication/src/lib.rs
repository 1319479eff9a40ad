#![doc = include_str!("../README.md")]

mod checker;
mod clock;
mod config;
mod connection;
mod foresight;
mod host;
mod hub;
mod impact;
mod link;
mod local;
mod loss_runs;
mod master;
mod motion;
mod overlap;
mod pair;
mod prediction;
mod props;
mod proximity;
mod receive;
mod remote;
mod replicator;
mod send;
mod snapshot;
mod wire;

pub use checker::{CheckReport, Checker};
pub use config::{
    Blending, Bursts, Config, ConfigError, Extrapolation, Facts, Impacts, OnError, PropSettings,
    Ranges, ReplicaBodies, Sampling, SendPolicy, Setting, Smoothing, Spring, Timing, Tolerance,
    Tolerances,
};
pub use connection::LinkStats;
/// The version of `glam` whose vectors and quaternions this crate uses.
pub use glam;
pub use host::{
    Body, ClaimError, Command, Contact, Corrections, Input, Mode, NoModel, Predictor, Step,
    StepError, Vehicle,
};
pub use hub::{Access, Hub, Interest};
pub use motion::{Axis, Motion};
pub use props::{MAX_PROPS, Prop, PropContact, Striker};
pub use replicator::Replicator;
pub use wire::{BitReader, BitWriter, DecodeError, MAX_MESSAGE_BYTES, reports_impact};

#[cfg(doctest)]
#[doc = include_str!("../tests/fixtures/readme-0.1.0.md")]
struct ReleasedReadme;
