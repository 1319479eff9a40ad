//! Writing down what happened in a match, and working out what it cost.

mod battery;
mod benchmark;
pub mod chart;
mod conclusion;
mod costs;
mod figure;
mod folder;
mod output;
pub mod page;
mod phases;
mod radio;
mod recorder;
mod recording;
mod report;
mod simulated;
mod spoilers;
mod summary;
mod timetable;
pub mod totals;
mod trace;

pub use battery::Gauge;
pub use benchmark::{Participant, Progress, Readiness};
pub use conclusion::ONE_WAY_NOTE;
pub use costs::{COSTS, CPU, Costs, DATA, DRAIN, ERROR, POWER};
pub use figure::{Figure, duration, rounded, shown, signed};
pub use folder::{list, title_of};
pub use phases::{BenchmarkResult, MAIN_PHASES, PhaseResult};
pub use radio::RadioWakes;
pub use recorder::{Measured, Recorder, thousandths};
pub use recording::{
    DeviceResult, IPV4_HEADER_BYTES, PeerSample, Recording, Sample, Traffic, mean, median, rate,
};
pub use report::Report;
pub use simulated::SimulatedPhone;
pub use spoilers::Spoilers;
pub use summary::Summary;
pub use timetable::{BenchmarkPhase, Extras, Length, Timetable};
pub use trace::{PacketRow, StateRow, TraceError, TraceFiles};
