//! Everything that happened in one trial, in true time, with players numbered in scenario order.

use std::path::Path;

use glam::Vec3;

use super::path::Trail;
use crate::measure::{PacketRow, StateRow, TraceError, TraceFiles};
use crate::replication::Mode;
use crate::sim::Kind;

/// What one master felt from another vehicle in one physics step.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Felt {
    pub t: f64,
    pub player: u8,
    pub other: u8,
    pub point: Vec3,
    pub velocity_change: Vec3,
}

#[derive(Debug)]
pub(crate) struct Outcome {
    pub seconds: f64,
    pub kinds: Vec<Kind>,
    /// In order of frame.
    pub states: Vec<StateRow>,
    pub packets: Vec<PacketRow>,
    pub felt: Vec<Felt>,
    /// Where each master really was.
    pub masters: Vec<Trail>,
}

impl Outcome {
    pub(super) fn new(seconds: f64, kinds: Vec<Kind>) -> Self {
        let masters = vec![Trail::default(); kinds.len()];
        Self { seconds, kinds, states: Vec::new(), packets: Vec::new(), felt: Vec::new(), masters }
    }

    pub(super) fn push_state(&mut self, row: StateRow) {
        if row.mode == Mode::Master {
            self.masters[usize::from(row.vehicle)].push(row.t, row.motion);
        }
        self.states.push(row);
    }

    pub(crate) fn master(&self, player: u8) -> &Trail {
        &self.masters[usize::from(player)]
    }

    pub(crate) fn replicas(&self) -> impl Iterator<Item = &StateRow> {
        self.states.iter().filter(|row| row.mode != Mode::Master)
    }

    pub(crate) fn write_traces(&self, folder: &Path) -> Result<(), TraceError> {
        let mut files = TraceFiles::create(folder)?;
        self.states.iter().try_for_each(|row| files.write_state(row))?;
        self.packets.iter().try_for_each(|row| files.write_packet(row))?;
        files.flush()
    }
}
