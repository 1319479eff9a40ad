//! Shunt: a serverless LAN driving game, and a test bed for vehicle replication.
//!
//! `ARCHITECTURE.md` describes the modules and the way data flows through them.

mod controls;
mod motion;
mod sim;
