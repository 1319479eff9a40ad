//! One player's whole game, and the device that runs one or more of them.
//!
//! Nothing here owns a socket, a clock, a thread or a window. The phone, the headless bot, the tests
//! and the lab all give it the time, the controls and the packets, and take packets and a view.

mod damage;
mod device;
#[cfg(any(test, fuzzing))]
pub mod fuzz;
mod lobby;
mod look;
mod mode;
mod peer;
mod pilot;
mod profile;
pub mod replication;
mod rules;
mod setup;
mod shared;
mod vehicles;
mod view;

pub use damage::{Damage, Side};
pub use device::{Device, Entry, Sent, Via};
pub use lobby::{LinkState, MatchCommand, MatchView, Member, lap_time};
pub use look::{Body, Horn, Look};
pub use mode::{MatchInfo, MatchMode};
pub use peer::Peer;
pub use pilot::{Action, BotPilot, Pilot, Situation};
pub use profile::Profile;
pub use rules::{
    Award, Ballot, CELEBRATION_S, CupRow, CupTable, GoalNotice, Lap, Outcome, Phase, REPLAY_S,
    SHIELD_S, STOPPAGE_S, Scoreboard, Sight, Standing, can_draw,
};
pub use rules::{Cue, CueKind, Fault, Hand, PickupView, SHOCK_M, SLICK_M};
pub use setup::{Rules, VehicleClass};
use shared::{Agenda, Applicant, Goal, Ledger, Round, Status, Verdict};
pub use shared::{
    BenchmarkEvent, CupStage, Directory, Entrant, FeltHit, Greeting, Link, Listing, Notice, Record,
    Reply, Seat, Session, Share, SharedState, Team, TrackPart, Version, WreckNotice,
};
pub use view::{ImpactView, PropView, Rate, ReplicaReport, VehicleView, View};
