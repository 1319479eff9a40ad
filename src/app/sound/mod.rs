//! Engines, skids, impacts and chimes.

mod chimes;
mod mix;
mod synth;

use std::cell::OnceCell;
use std::collections::BTreeMap;

use quad_snd::{AudioContext, PlaySoundParams, Playback, Sound};

pub(crate) use self::chimes::RoundProgress;
use self::synth::Clip;
use shunt_game::View;
use shunt_platform as platform;
use shunt_sim::Rig;

/// Both vehicles report a crash, a moment apart, and it should be heard once.
const IMPACT_GAP_S: f64 = 0.12;
/// A stack that falls should clatter, and not roar.
const PROP_GAP_S: f64 = 0.06;
const CHIME_VOLUME: f32 = 0.25;

#[derive(Default)]
pub(crate) struct Audio {
    /// Scales every sound, from 0 to 1.
    pub gain: f32,
    /// Opened by the first sound, so that menus and muted play start no audio thread.
    device: OnceCell<Option<&'static mut AudioContext>>,
    /// Whether the last frame had sound.
    audible: bool,
    /// The platform's, when the device was last asked for.
    generation: Option<u32>,
    clips: BTreeMap<Clip, Sound>,
    playing: BTreeMap<Clip, Playback>,
    last_impact_s: f64,
    last_prop_s: f64,
    last_view_s: f64,
    progress: RoundProgress,
}

impl Audio {
    /// Call it every frame. `None` is silence.
    pub(crate) fn play(&mut self, view: Option<&View>, own_rig: &Rig, progress: RoundProgress) {
        let tune = progress.tune_since(std::mem::replace(&mut self.progress, progress));
        let was_audible = std::mem::replace(&mut self.audible, view.is_some());
        if self.audible {
            self.open(was_audible);
        }
        let Some(Some(device)) = self.device.get_mut() else { return };
        if self.audible != was_audible {
            platform::run_mixer(device, self.audible);
        }
        let device = &**device;
        let mut start = |clip: Clip, looped, volume: f32| {
            let sound = self.clips.entry(clip).or_insert_with(|| Sound::load(device, &clip.wav()));
            sound.play(device, PlaySoundParams { looped, volume: volume * self.gain })
        };

        let wanted = view.map(|view| mix::loops(view, own_rig)).unwrap_or_default();
        for (&clip, &volume) in &wanted {
            self.playing
                .entry(clip)
                .or_insert_with(|| start(clip, true, volume))
                .set_volume(device, volume * self.gain);
        }
        // Only now, because making a new clip takes long enough to leave a gap.
        for (_, playback) in self.playing.extract_if(.., |clip, _| !wanted.contains_key(clip)) {
            playback.stop(device);
        }
        if let Some(tune) = tune.filter(|_| self.audible) {
            start(Clip::Chime(tune), false, CHIME_VOLUME);
        }
        let Some(view) = view else { return };
        let cues = view
            .pickups
            .cues_between(std::mem::replace(&mut self.last_view_s, view.time), view.time);
        for (clip, volume) in cues.filter_map(|cue| mix::cue(view, cue)) {
            start(clip, false, volume);
        }
        if let Some(volume) = mix::wreck(view) {
            start(Clip::Wreck, false, volume);
        }
        for (last_s, gap_s, sound) in [
            (&mut self.last_prop_s, PROP_GAP_S, mix::prop_impact(view)),
            (&mut self.last_impact_s, IMPACT_GAP_S, mix::impact(view)),
        ] {
            if let Some((clip, volume)) = sound.filter(|_| (view.time - *last_s).abs() > gap_s) {
                *last_s = view.time;
                start(clip, false, volume);
            }
        }
    }

    /// Replaces a mixer that was interrupted. One that was refused is asked for again after a silence.
    fn open(&mut self, was_audible: bool) {
        let generation = platform::sound_generation();
        let interrupted = std::mem::replace(&mut self.generation, generation) != generation;
        let refused = !was_audible && matches!(self.device.get(), Some(None));
        if (interrupted || refused)
            && let Some(Some(old)) = self.device.take()
        {
            // It cannot be closed, and must be silent if the system starts it again.
            std::mem::take(&mut self.clips).values().for_each(|sound| sound.delete(old));
            self.playing.clear();
        }
        self.device.get_or_init(|| generation.and_then(|_| open_device()));
    }
}

fn open_device() -> Option<&'static mut AudioContext> {
    let mixer = platform::open_mixer();
    if mixer.is_none() {
        log::warn!("there is no sound device, so the game is silent");
    }
    mixer
}
