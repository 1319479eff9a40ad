//! Writing down what happened in a match.

#[cfg(not(any(target_os = "android", target_os = "ios")))]
pub(crate) mod page;
mod trace;

pub(crate) use trace::{PacketRow, StateRow, TraceError, TraceFiles};
