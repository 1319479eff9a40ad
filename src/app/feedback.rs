//! What the player hears and feels in a frame.

use super::context::Context;
use super::hits;
use super::sound::{Audio, RoundProgress};
use shunt_platform as platform;
use shunt_sim::Rig;

/// An impact that changes the player's velocity by this much buzzes at full strength.
const FULL_BUZZ_M_PER_S: f32 = 15.0;

pub(super) fn give(
    audio: &mut Audio,
    context: &Context,
    own_rig: &Rig,
    clicked: bool,
    is_stopped: bool,
) {
    // Crashes differ between a benchmark's phases, and the speaker and the motor draw power.
    let is_quiet = is_stopped || context.measurements.is_benchmarking();
    let view = match context.shots.first() {
        Some(shot) => (shot.step_s > 0.0).then_some(&shot.view),
        None => context.view.as_ref(),
    };
    let view = view.filter(|_| !is_quiet);
    let round = context.match_state.view.as_ref();
    let progress = round.map(|round| RoundProgress::of(round, context.next_gate));
    // Squared, so that equal steps sound about equal.
    audio.gain = (f32::from(context.settings.volume) / 100.0).powi(2);
    let is_heard = context.settings.sound && audio.gain > 0.0;
    audio.play(view.filter(|_| is_heard), own_rig, progress.unwrap_or_default());
    if !context.settings.vibration {
        return;
    }
    if clicked {
        platform::vibrate(0.0);
    }
    let Some(view) = view else { return };
    if let Some(strength) = hits::jolts(view).reduce(f32::max) {
        platform::vibrate((strength / FULL_BUZZ_M_PER_S).min(1.0));
    }
}
