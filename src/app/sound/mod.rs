//! Engines, skids and impacts.

mod mix;
mod synth;

use std::cell::OnceCell;
use std::collections::BTreeMap;

use quad_snd::{AudioContext, PlaySoundParams, Playback, Sound};
use serde::Deserialize;

use self::synth::Clip;
use crate::game::View;
use crate::platform;
use crate::sim::Rig;

/// Both vehicles report a crash, a moment apart, and it should be heard once.
const IMPACT_GAP_S: f64 = 0.12;

/// The `voice` table of a model's file.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Voice {
    /// Beats a second at rest, and flat out.
    idle_hz: f32,
    top_hz: f32,
    gears: u8,
    /// The pitch at which each beat rings.
    ring_hz: f32,
    /// How much of that ringing dies within a beat, as a power of e.
    decay: f32,
    /// The share of noise, from 0 to 1.
    rasp: f32,
}

#[derive(Default)]
pub(crate) struct Speaker {
    /// Opened by the first sound, so that menus and muted play start no audio thread.
    device: OnceCell<Option<AudioContext>>,
    clips: BTreeMap<Clip, Sound>,
    playing: BTreeMap<Clip, Playback>,
    last_impact_s: f64,
}

impl Speaker {
    /// Call it every frame. `None` is silence.
    pub(crate) fn play(&mut self, view: Option<&View>, own_rig: &Rig) {
        if view.is_none() && self.playing.is_empty() {
            return;
        }
        let Some(device) = self.device.get_or_init(open_device) else { return };
        let mut start = |clip: Clip, looped, volume| {
            let sound = self.clips.entry(clip).or_insert_with(|| Sound::load(device, &clip.wav()));
            sound.play(device, PlaySoundParams { looped, volume })
        };

        let wanted = view.map(|view| mix::loops(view, own_rig)).unwrap_or_default();
        for (_, playback) in self.playing.extract_if(.., |clip, _| !wanted.contains_key(clip)) {
            playback.stop(device);
        }
        for (clip, volume) in wanted {
            self.playing
                .entry(clip)
                .or_insert_with(|| start(clip, true, volume))
                .set_volume(device, volume);
        }
        if let Some(view) = view
            && (view.time - self.last_impact_s).abs() > IMPACT_GAP_S
            && let Some((clip, volume)) = mix::impact(view)
        {
            self.last_impact_s = view.time;
            start(clip, false, volume);
        }
    }
}

fn open_device() -> Option<AudioContext> {
    let present = platform::has_sound_device();
    if !present {
        log::warn!("there is no sound device, so the game is silent");
    }
    present.then(AudioContext::new)
}
