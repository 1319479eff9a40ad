//! The running match: it carries out the screens' requests, and tells them what happened.

use super::context::{Context, Request};
use super::{pickups, shot};
use crate::live::{Error, Lan, Live};
use shunt_game::{MatchCommand, Profile};
use shunt_platform::Thermal;
use shunt_sim::Controls;

/// `known` is the profile as the settings last had it. A match started from the command line keeps
/// its own until they change.
pub(super) fn frame(
    live: &mut Live,
    known: &mut Profile,
    controls: Controls,
    context: &mut Context,
) -> Result<(), Error> {
    let profile = context.settings.profile();
    if std::mem::replace(known, profile.clone()) != profile {
        live.game.command(MatchCommand::Profile(profile));
    }
    context.requests.drain(..).for_each(|request| carry_out(live, request));
    live.sampler.set_quality(context.quality.name());
    live.benchmark.is_awaited = context.measurements.waiting.is_some();
    live.frame(controls)?;
    report_match(live, context);
    report_measurements(live, context);
    Ok(())
}

fn carry_out(live: &mut Live, request: Request) {
    match request {
        Request::Match(command) => live.game.command(command),
        Request::AddBots(count, level) => {
            if let Err(error) = live.game.add_bots(count, level) {
                log::warn!("{error}");
            }
        }
        Request::ResetVehicle => live.game.reset_vehicle(),
        Request::SetMethod(method) => live.game.set_method(method),
        Request::SetSoloLink(link) => live.game.set_solo_link(link),
        Request::StartBenchmark(plan) => live.benchmark.start(plan),
        Request::StopBenchmark => live.benchmark.stop(),
    }
}

fn report_match(live: &Live, context: &mut Context) {
    let state = &mut context.match_state;
    state.view = live.game.match_view();
    state.invitation = live.lan.as_ref().and_then(Lan::invitation);
    state.trouble = live.lan.as_ref().and_then(Lan::trouble);
    if !live.game.has_autopilot() {
        state.keep_best_lap(&mut context.settings);
        state.keep_tally(live.game.round_id().unwrap_or_default(), &mut context.settings);
    }
    context.view = live.game.view().cloned();
    match &mut context.view {
        // The same frame is shown again and again.
        Some(view) if live.game.is_paused() => shot::clear_events(view),
        Some(view) => state.remember(view),
        None => {}
    }
    context.action = context.view.as_ref().and_then(pickups::action);
    context.arena_edge = state.arena_edge();
    context.solo_link = live.game.solo_link();
    context.replicas =
        if context.settings.overlay { live.game.replica_reports() } else { Vec::new() };
}

fn report_measurements(live: &Live, context: &mut Context) {
    let measurements = &mut context.measurements;
    let samples = &live.sampler.recording().samples;
    measurements.progress = live.benchmark.progress();
    measurements.is_invited = live.benchmark.participant.is_invited();
    measurements.devices = live.benchmark.participant.devices().to_vec();
    measurements.others = live.game.others();
    measurements.leaves_after_benchmark = live.benchmark.has_ended_unattended();
    let readings = samples.last().map(|last| &last.readings);
    measurements.is_hot = readings.and_then(|it| it.thermal) >= Some(Thermal::Serious);
    if context.settings.graphs || measurements.is_benchmarking() {
        measurements.graphs.follow(samples);
    }
}
