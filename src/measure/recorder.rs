//! Takes a sample of a match each second, and keeps it in memory and in a file.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use super::library;
use super::recording::{Appender, FORMAT, Header, ModeSeconds, Recording, Sample};
use crate::game::{ImpactView, View};
use crate::platform;
use crate::replication::Mode;

/// A longer frame is a pause, in which no replica was shown.
const LONGEST_FRAME_S: f64 = 1.0;
/// One crash makes contacts in many frames.
const SAME_IMPACT_S: f64 = 0.5;

pub(crate) struct Recorder {
    recording: Recording,
    file: Option<Appender>,
    /// It has a file, or has failed to make one.
    has_tried_a_file: bool,
    due_at: f64,
    frame_at: Option<f64>,
    frames: u64,
    /// Of the frames since the last sample.
    frame_ms: Vec<f64>,
    modes: ModeSeconds,
    impacts: u64,
    hit_at: f64,
}

/// What a finished match leaves.
pub(crate) struct Measured {
    pub recording: Recording,
    pub file: Option<PathBuf>,
}

impl Recorder {
    pub(crate) fn new(settings: BTreeMap<String, serde_json::Value>) -> Self {
        // humantime stops at the year 9999.
        let now = UNIX_EPOCH + unix_time().min(Duration::from_secs(200_000_000_000));
        let header = Header {
            format: FORMAT,
            game_version: Some(env!("CARGO_PKG_VERSION").into()),
            started: Some(humantime::format_rfc3339_seconds(now).to_string()),
            device: Some(platform::device()),
            settings,
        };
        Self {
            recording: Recording::new(header),
            file: None,
            has_tried_a_file: false,
            due_at: 0.0,
            frame_at: None,
            frames: 0,
            frame_ms: Vec::new(),
            modes: ModeSeconds::default(),
            impacts: 0,
            hit_at: f64::NEG_INFINITY,
        }
    }

    /// Writes every later sample to this file.
    pub(crate) fn save_as(&mut self, path: &Path) -> io::Result<()> {
        self.has_tried_a_file = true;
        self.file.insert(Appender::create(path)?).append(&self.recording.header);
        Ok(())
    }

    /// Starts a file among the device's recordings, unless there is one. The game goes on without.
    pub(crate) fn keep(&mut self) {
        if !self.has_tried_a_file {
            let path = library::new_path(&platform::recordings_dir(), &self.recording);
            if let Err(error) = self.save_as(&path) {
                log::warn!("cannot write {}: {error}; the game goes on", path.display());
                self.recording.flaws.push(format!("The recording could not be saved: {error}."));
            }
        }
    }

    pub(crate) fn handle_frame(&mut self, now: f64, view: Option<&View>) {
        let Some(frame_s) = self.frame_at.replace(now).map(|before| now - before) else { return };
        self.frames += 1;
        self.frame_ms.push(frame_s * 1e3);
        let Some((view, own)) = view.and_then(|view| Some((view, view.vehicles.first()?))) else {
            return;
        };
        for vehicle in &view.vehicles {
            *match vehicle.mode {
                Mode::Master => continue,
                Mode::Interpolate => &mut self.modes.interpolate,
                Mode::Extrapolate => &mut self.modes.extrapolate,
                Mode::Blend => &mut self.modes.blend,
                Mode::Ghost => &mut self.modes.ghost,
            } += frame_s.min(LONGEST_FRAME_S);
        }
        let is_felt = |hit: &ImpactView| {
            hit.other.is_some_and(|other| [hit.player, other].contains(&own.player))
        };
        if view.impacts.iter().any(is_felt) {
            self.impacts += u64::from(now - self.hit_at > SAME_IMPACT_S);
            self.hit_at = now;
        }
    }

    pub(crate) fn is_due(&self, now: f64) -> bool {
        now >= self.due_at
    }

    /// Completes a sample of the match with the frames and the device's readings.
    pub(crate) fn add(&mut self, sample: Sample) {
        self.due_at = sample.t.floor() + 1.0;
        self.frame_ms.sort_by(f64::total_cmp);
        let ModeSeconds { interpolate, extrapolate, blend, ghost } = self.modes;
        let [interpolate, extrapolate, blend, ghost] =
            [interpolate, extrapolate, blend, ghost].map(thousandths);
        let sample = Sample {
            t: thousandths(sample.t),
            unix_time: Some(thousandths(unix_time().as_secs_f64())),
            replica_seconds: Some(ModeSeconds { interpolate, extrapolate, blend, ghost }),
            impacts: Some(self.impacts),
            frames: Some(self.frames),
            frame_ms_median: self.frame_ms.get(self.frame_ms.len() / 2).copied().map(thousandths),
            frame_ms_longest: self.frame_ms.last().copied().map(thousandths),
            readings: platform::readings(),
            ..sample
        };
        self.frame_ms.clear();
        if let Some(file) = &self.file {
            file.append(&sample);
        }
        self.recording.push(sample);
    }

    pub(crate) fn recording(&self) -> &Recording {
        &self.recording
    }

    pub(crate) fn finish(self) -> Measured {
        let (mut recording, (file, error)) =
            (self.recording, self.file.map(Appender::close).unzip());
        let flaw = |error| format!("Part of the recording could not be saved: {error}.");
        recording.flaws.extend(error.flatten().map(flaw));
        Measured { recording, file }
    }
}

/// Keeps the file free of digits that mean nothing.
pub(crate) fn thousandths(value: f64) -> f64 {
    (value * 1e3).round() / 1e3
}

fn unix_time() -> Duration {
    SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn run(path: &Path) -> Measured {
        let mut recorder = Recorder::new(BTreeMap::new());
        recorder.save_as(path).unwrap();
        for now in (0..=150).filter(|frame| !(60..65).contains(frame)).map(|n| f64::from(n) / 50.0)
        {
            recorder.handle_frame(now, None);
            if recorder.is_due(now) {
                recorder.add(Sample { t: now, ..Sample::default() });
            }
        }
        recorder.finish()
    }

    #[test]
    fn the_file_has_a_sample_a_second_with_its_frames() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("new/match.jsonl");
        let header = run(&path).recording.header;
        let saved = Recording::load(&path).unwrap();
        let frames = |s: &Sample| (s.t, s.frames.unwrap(), s.frame_ms_median, s.frame_ms_longest);
        let expected = [
            (0.0, 0, None, None),
            (1.0, 50, Some(20.0), Some(20.0)),
            (2.0, 95, Some(20.0), Some(120.0)),
            (3.0, 145, Some(20.0), Some(20.0)),
        ];
        assert_eq!(saved.samples.iter().map(frames).collect::<Vec<_>>(), expected);
        assert_eq!(saved.header, header);
    }

    #[test]
    #[cfg(target_os = "linux")]
    fn on_a_full_disk_the_match_is_still_summed_up() {
        let Measured { recording, .. } = run(Path::new("/dev/full"));
        assert_eq!(recording.samples.len(), 4);
        assert!(recording.flaws[0].contains("could not be saved"), "{:?}", recording.flaws);
    }
}
