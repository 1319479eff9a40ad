//! Starting and stopping the mixer, which knows nothing of a phone's life cycle.

use std::sync::atomic::{AtomicU32, Ordering};

use quad_snd::AudioContext;

use super::system;

pub(super) static INTERRUPTIONS: AtomicU32 = AtomicU32::new(0);

/// `None` if there is nothing to play through, when the mixer would panic.
pub(crate) fn open_mixer() -> Option<AudioContext> {
    system::sound_is_available().then(AudioContext::new)
}

/// Stop the mixer whenever the game is silent: on Android it keeps the processor awake, even in the
/// background. The other systems cannot stop it.
pub(crate) fn run_mixer(mixer: &mut AudioContext, on: bool) {
    system::run_mixer(mixer, on);
}

/// When this changes, a call or an alarm has stopped the mixer for good, and a new one is needed.
pub(crate) fn sound_interruptions() -> u32 {
    INTERRUPTIONS.load(Ordering::Relaxed)
}
