//! Everything that the player sees, hears and touches.

mod colour;
mod fingers;
mod ui;
