//! Takes a sample of a match each second, and keeps it in memory and in a file.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use super::folder;
use super::output::OutputFile;
use super::recording::{Appender, FORMAT, Header, ModeSeconds, Recording, Sample};
use shunt_game::replication::Mode;
use shunt_game::{ImpactView, View};
use shunt_platform as platform;

/// A longer frame is a pause, in which no replica was shown.
const LONGEST_FRAME_S: f64 = 1.0;
/// One crash makes contacts in many frames.
pub(crate) const SAME_IMPACT_S: f64 = 0.5;

#[derive(Default)]
pub struct Recorder {
    recording: Recording,
    file: Destination,
    /// The last sample before a kill, and the `t` that this game's start has in that file.
    earlier: Option<(Sample, f64)>,
    quality: Option<&'static str>,
    due_at: f64,
    frame_at: Option<f64>,
    frames: u64,
    /// Of the frames since the last sample.
    frame_ms: Vec<f64>,
    modes: ModeSeconds,
    impacts: u64,
    hit_at: Option<f64>,
}

#[derive(Default)]
enum Destination {
    #[default]
    Nowhere,
    /// The match has not started, and may never.
    Reserved(OutputFile),
    Writing(Appender),
    Failed,
}

/// What a finished match leaves.
pub struct Measured {
    pub recording: Recording,
    pub file: Option<PathBuf>,
}

impl Recorder {
    pub fn new(settings: BTreeMap<String, serde_json::Value>) -> Self {
        // humantime stops at the year 9999.
        let now = UNIX_EPOCH + unix_time().min(Duration::from_secs(200_000_000_000));
        let header = Header {
            format: FORMAT,
            game_version: Some(env!("CARGO_PKG_VERSION").into()),
            started: Some(humantime::format_rfc3339_seconds(now).to_string()),
            device: Some(platform::device()),
            settings,
        };
        Self { recording: Recording::new(header), ..Self::default() }
    }

    /// Reserves this file, and replaces its content once a frame shows that the match has started.
    pub fn save_as(&mut self, path: &Path) -> io::Result<()> {
        self.reserve(OutputFile::open(path)?);
        Ok(())
    }

    /// As [`Self::save_as`], but it carries on from any samples that a killed game left there.
    pub fn resume(&mut self, path: &Path) -> io::Result<()> {
        let mut file = OutputFile::open(path)?;
        let Some(line) = file.resume("{\"format\":1")? else {
            self.reserve(file);
            return Ok(());
        };
        if !line.starts_with(b"{\"format\"") {
            let last: Sample = serde_json::from_slice(&line)?;
            let away_s = last.unix_time.map_or(0.0, |then| unix_time().as_secs_f64() - then);
            let start_s = last.t + away_s.max(0.001);
            self.earlier = Some((last, start_s));
        }
        self.file = Destination::Reserved(file);
        Ok(())
    }

    /// Starts a file among the device's recordings, unless there is one. The game goes on without.
    pub fn keep(&mut self) {
        if matches!(self.file, Destination::Nowhere) {
            match folder::create(&platform::recordings_dir(), &self.recording) {
                Ok(file) => self.reserve(file),
                Err(error) => self.fail(&error),
            }
            self.start_reserved_file();
        }
    }

    fn reserve(&mut self, mut file: OutputFile) {
        file.push(to_line(&self.recording.header));
        self.file = Destination::Reserved(file);
    }

    fn start_reserved_file(&mut self) {
        match std::mem::replace(&mut self.file, Destination::Failed) {
            Destination::Reserved(file) => match Appender::new(file) {
                Ok(appender) => self.file = Destination::Writing(appender),
                Err(error) => self.fail(&error),
            },
            other => self.file = other,
        }
    }

    fn fail(&mut self, error: &io::Error) {
        log::warn!("cannot start a recording: {error}; the game goes on");
        self.recording.flaws.push(format!("The recording could not be saved: {error}."));
        self.file = Destination::Failed;
    }

    /// The level of graphics quality that later samples are drawn at.
    pub fn set_quality(&mut self, level: &'static str) {
        self.quality = Some(level);
    }

    /// `view` is `None` until the player has been admitted.
    pub fn handle_frame(&mut self, now: f64, view: Option<&View>) {
        if view.is_some() {
            self.start_reserved_file();
        }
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
        let is_own = |hit: &ImpactView| {
            hit.other.is_some_and(|other| [hit.player, other].contains(&own.player))
        };
        if view.impacts.iter().any(is_own) {
            let before = self.hit_at.replace(now);
            self.impacts += u64::from(before.is_none_or(|at| now - at > SAME_IMPACT_S));
        }
    }

    pub fn is_due(&self, now: f64) -> bool {
        now >= self.due_at
    }

    /// Completes a sample of the match with the frames and the device's readings.
    pub fn add(&mut self, sample: Sample) {
        self.due_at = sample.t.floor() + 1.0;
        self.frame_ms.sort_by(f64::total_cmp);
        let [interpolate, extrapolate, blend, ghost] = self.modes.each().map(thousandths);
        let sample = Sample {
            t: thousandths(sample.t),
            unix_time: Some(thousandths(unix_time().as_secs_f64())),
            replica_seconds: Some(ModeSeconds { interpolate, extrapolate, blend, ghost }),
            quality: self.quality.map(String::from),
            impacts: Some(self.impacts),
            frames: Some(self.frames),
            frame_ms_median: self.frame_ms.get(self.frame_ms.len() / 2).copied().map(thousandths),
            frame_ms_longest: self.frame_ms.last().copied().map(thousandths),
            readings: platform::readings(),
            ..sample
        };
        self.frame_ms.clear();
        let line = || match &self.earlier {
            Some((last, start_s)) => sample.clone().after(last, *start_s).to_string(),
            None => to_line(&sample),
        };
        match &mut self.file {
            Destination::Reserved(file) => file.push(line()),
            Destination::Writing(file) => file.append(line()),
            Destination::Nowhere | Destination::Failed => {}
        }
        // Only the lab reads arrivals, from the file.
        self.recording.push(Sample { arrivals: Vec::new(), ..sample });
    }

    pub fn recording(&self) -> &Recording {
        &self.recording
    }

    pub fn finish(self) -> Measured {
        let mut recording = self.recording;
        let Destination::Writing(appender) = self.file else {
            return Measured { recording, file: None };
        };
        let (file, outcome) = appender.close();
        let flaw = |error| format!("Part of the recording could not be saved: {error}.");
        recording.flaws.extend(outcome.err().map(flaw));
        Measured { recording, file: Some(file) }
    }
}

/// Keeps the file free of digits that mean nothing.
pub fn thousandths(value: f64) -> f64 {
    (value * 1e3).round() / 1e3
}

fn to_line(value: &impl serde::Serialize) -> String {
    serde_json::to_string(value).expect("every key is text")
}

fn unix_time() -> Duration {
    SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Three seconds at 50 frames a second, with one stall.
    fn run(path: &Path, admitted_at: f64) -> Measured {
        let mut recorder = Recorder::new(BTreeMap::new());
        recorder.save_as(path).unwrap();
        for now in (0..=150).filter(|frame| !(60..65).contains(frame)).map(|n| f64::from(n) / 50.0)
        {
            if now >= admitted_at {
                recorder.start_reserved_file();
                recorder.set_quality("low");
            }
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
        let header = run(&path, 1.5).recording.header;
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
        let levels: Vec<_> = saved.samples.iter().map(|sample| sample.quality.as_deref()).collect();
        assert_eq!(levels, [None, None, Some("low"), Some("low")]);
    }

    #[test]
    fn a_rejoin_carries_on_the_recording_and_its_totals() {
        let file = tempfile::NamedTempFile::new().unwrap();
        let play = |player| {
            let mut recorder = Recorder::new(BTreeMap::new());
            recorder.resume(file.path())?;
            recorder.start_reserved_file();
            for second in 0..3 {
                let traffic = crate::Traffic::from_totals([second; 4]);
                let peers = [1, player].map(|player| crate::PeerSample {
                    player,
                    traffic,
                    ..Default::default()
                });
                let (t, kinds) = (second as f64, [(format!("kind {player}"), traffic)].into());
                recorder.add(Sample {
                    t,
                    socket: traffic,
                    peers: peers.into(),
                    kinds,
                    ..Sample::default()
                });
            }
            io::Result::Ok(recorder.finish())
        };
        play(2).unwrap();
        let before = std::fs::read_to_string(&file).unwrap();
        std::fs::write(&file, format!("{before}{{\"t\":3,\"cut")).unwrap();
        play(3).unwrap();

        assert!(std::fs::read_to_string(&file).unwrap().starts_with(&before));
        let Recording { samples, peers, kinds, flaws, .. } = Recording::load(file.path()).unwrap();
        assert_eq!(
            Vec::from_iter(samples.iter().map(|it| it.socket.sent_bytes)),
            [0, 1, 2, 2, 3, 4]
        );
        assert_eq!(Vec::from_iter(peers.values().map(|it| it.last.traffic.sent_bytes)), [4, 2, 2]);
        assert!(kinds.len() == 2 && flaws.is_empty() && samples[5].t > 4.0);

        std::fs::write(&file, "my notes\n").unwrap();
        assert!(play(2).is_err() && std::fs::read(&file).unwrap() == b"my notes\n");
    }

    #[test]
    fn a_match_that_never_starts_leaves_the_old_recording() {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, "old").unwrap();
        assert_eq!(run(file.path(), f64::INFINITY).file, None);
        assert_eq!(std::fs::read(&file).unwrap(), b"old");
    }

    #[test]
    #[cfg(target_os = "linux")]
    fn on_a_full_disk_the_match_is_still_summed_up() {
        let Measured { recording, .. } = run(Path::new("/dev/full"), 0.0);
        assert_eq!(recording.samples.len(), 4);
        assert!(recording.flaws[0].contains("could not be saved"), "{:?}", recording.flaws);
    }
}
