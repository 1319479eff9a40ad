//! Loose objects that vehicles knock about. `docs/props.md` describes them.

mod kind;
mod lone;
#[cfg(test)]
mod tests;
mod world;

pub use kind::PropKind;
pub use lone::LoneProps;
pub use world::{PropWorld, Recoil, Toucher};
