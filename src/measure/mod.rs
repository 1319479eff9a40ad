//! Writing down what happened in a match.

mod trace;

pub(crate) use trace::{PacketRow, StateRow, TraceError, TraceFiles};
