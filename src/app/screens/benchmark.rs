//! A benchmark: waiting for other devices, and watching it run.

use crate::app::context::{Context, Request};
use crate::app::route::{Screen, Transition};
use crate::app::ui::theme::{ACCENT, BAD, BUTTON, GOOD, MUTED};
use crate::app::ui::{Rect, THUMB, Text, Tone, Typed, Ui};
use shunt_measure::{Progress, Readiness, Timetable, duration};
use shunt_sim::Level;

const GRAPHS_WIDTH: f32 = 24.0;
const DEVICE_ROW: f32 = 3.6;

/// Open from the moment that a benchmark is set up anywhere, until it ends.
#[derive(Default)]
pub(crate) struct Benchmark {
    /// A stray touch must not end an hour's run.
    pub is_confirming: bool,
    pub has_begun: bool,
}

impl Screen for Benchmark {
    fn frame(&mut self, ui: &mut Ui, context: &mut Context) -> Transition {
        match (context.measurements.progress, context.measurements.waiting) {
            (Some(progress), _) => self.show_progress(ui, context, progress),
            (None, Some(timetable)) => wait_as_host(ui, context, timetable),
            _ if context.measurements.is_invited => wait_as_guest(ui, context),
            // Leaving lets an unattended phone sleep, with the result on its screen.
            _ if self.has_begun && context.measurements.leaves_after_benchmark => Transition::Leave,
            _ => Transition::Back,
        }
    }
}

fn wait_as_host(ui: &mut Ui, context: &mut Context, timetable: Timetable) -> Transition {
    let (mut body, back) = ui.page("Before you start");
    let mut footer = body.cut_bottom(THUMB);
    let others = context.measurements.others;
    let players = context.match_state.view.as_ref().map_or(1, |view| view.members.len());
    let bots = context.measurements.vehicles.saturating_sub(players);
    let tone = Tone::Primary.only_if(others > 0);
    if ui.button(footer.cut_right(24.0), "Start", tone)
        || (others > 0 && ui.was_typed(Typed::Enter))
    {
        context.requests.push(Request::AddBots(bots, Level::Normal));
        context.requests.push(Request::StartBenchmark(timetable));
    }
    let status = match others {
        0 => "Waiting for a second device…".into(),
        1 => "One other player is here.".into(),
        _ => format!("{others} other players are here."),
    };
    let bots =
        if bots > 0 && others > 0 { format!(" Bots to add: {bots}.") } else { String::new() };
    ui.label(footer, &(status + &bots), Text::BODY.colour(ACCENT));

    let join = match &context.match_state.invitation {
        Some(invitation) => format!(
            "Join from another phone{}, or run this on a computer:\nshunt bot --join {}",
            invitation
                .code
                .as_ref()
                .map(|code| format!(" with the code {code}"))
                .unwrap_or_default(),
            invitation.address
        ),
        None => "Connect to Wi-Fi, so that another phone or a computer can join.".into(),
    };
    let used_h = ui.paragraph(Rect { h: 11.0, ..body }, &join, Text::BODY.size(2.7));
    body.cut_top(used_h);
    devices(ui, body, &context.measurements.devices);
    context.measurements.waiting.take_if(|_| back);
    Transition::Stay
}

fn wait_as_guest(ui: &mut Ui, context: &Context) -> Transition {
    let (mut body, back) = ui.page("Before it starts");
    let status = "This is a benchmark. The host will start it.";
    ui.label(body.cut_bottom(THUMB), status, Text::BODY.colour(ACCENT));
    devices(ui, body, &context.measurements.devices);
    Transition::back_if(back)
}

/// Each device with what would spoil its run, and some advice if there is room.
fn devices(ui: &mut Ui, mut room: Rect, devices: &[Readiness]) {
    let is_ready = |device: &Readiness| device.spoilers.is_some_and(|it| it.is_empty());
    let mut listed = Vec::from_iter(devices.iter().enumerate());
    // Those that need attention come first, after this one.
    listed.sort_by_key(|&(index, device)| (index > 0, is_ready(device)));
    let rows = ((room.h - 2.0) / DEVICE_ROW) as usize;
    let hidden = listed.split_off(if listed.len() > rows { rows.max(1) - 1 } else { listed.len() });
    let state = |device: &Readiness| match device.spoilers {
        None => ("checking…".into(), MUTED),
        Some(_) if is_ready(device) => ("ready".into(), GOOD),
        Some(spoilers) => (spoilers.to_string(), BAD),
    };
    let name =
        |index, device: &Readiness| if index == 0 { "You".into() } else { device.name.clone() };
    let mut lines = Vec::from_iter(listed.iter().map(|&(index, it)| (name(index, it), state(it))));
    if !hidden.is_empty() {
        let state = match hidden.iter().filter(|(_, device)| !is_ready(device)).count() {
            0 => ("ready".into(), GOOD),
            count => (format!("{count} not ready"), BAD),
        };
        lines.push((format!("{} more", hidden.len()), state));
    }
    let panel = room.cut_top(lines.len() as f32 * DEVICE_ROW + 2.0);
    ui.panel(panel);
    for (index, (name, (state, colour))) in lines.iter().enumerate() {
        let y = panel.y + 1.0 + index as f32 * DEVICE_ROW;
        let mut row = Rect { y, h: DEVICE_ROW, ..panel.inset(1.5, 0.0) };
        let style = Text::BODY.size(2.7).may_shorten();
        let state_w = style.width(state).max(row.w * 0.7).min(row.w * 0.86);
        ui.label(row.cut_right(state_w), state, style.colour(*colour));
        ui.label(row, name, style);
    }
    if room.h >= 7.0 {
        let advice = "Unplug the charger, fix the brightness, and let the phone cool. Then put it \
                      down: each phone drives itself.";
        ui.paragraph(room, advice, Text::SMALL.size(2.6));
    }
}

impl Benchmark {
    fn show_progress(
        &mut self,
        ui: &mut Ui,
        context: &mut Context,
        progress: Progress,
    ) -> Transition {
        self.has_begun = true;
        let (Progress { timetable, age_s }, mut free) = (progress, ui.safe());
        let mut strip = free.cut_bottom(THUMB + 3.0);
        context.measurements.graphs.draw(ui, free.cut_right(GRAPHS_WIDTH));
        if let Some(warning) = warning(context) {
            let style = Text::BODY.size(2.6).colour(BAD).may_shorten();
            let (w, one_line_w) = (free.w.min(64.0), style.width(&warning) + 3.1);
            let banner =
                Rect { h: if one_line_w > w { 9.0 } else { 5.6 }, w: w.min(one_line_w), ..free };
            ui.panel(banner);
            ui.paragraph(banner.inset(1.5, 1.0), &warning, style);
        }

        self.is_confirming ^= ui.was_typed(Typed::Back);
        if self.is_confirming {
            if ui.button(strip.cut_left(GRAPHS_WIDTH), "Stop for all", Tone::Plain) {
                context.requests.push(Request::StopBenchmark);
            }
            self.is_confirming = !ui.button(strip.cut_right(GRAPHS_WIDTH), "Go on", Tone::Primary);
        } else {
            self.is_confirming = ui.button(strip.cut_right(GRAPHS_WIDTH), "Stop", Tone::Glass);
        }

        ui.panel(strip);
        let mut inner = strip.inset(2.0, 1.2);
        let bar = inner.cut_bottom(1.4);
        ui.canvas.rounded(bar, 0.7, BUTTON.shaded(1.6));
        let share = (age_s / timetable.seconds()).clamp(0.0, 1.0) as f32;
        ui.canvas.rounded(Rect { w: (bar.w * share).max(bar.h), ..bar }, 0.7, ACCENT);
        let (name, round) = match timetable.position(age_s) {
            Some(at) => {
                (at.phase.to_string(), format!("Round {}/{} · ", at.round + 1, timetable.rounds()))
            }
            None => (if share < 0.5 { "starting" } else { "finishing" }.into(), String::new()),
        };
        ui.label(inner.cut_top(3.4), &format!("Benchmark: {name}"), Text::HEADING.size(3.2));
        ui.label(
            inner,
            &format!("{round}{} left", duration(timetable.seconds() - age_s)),
            Text::SMALL,
        );
        Transition::Stay
    }
}

fn warning(context: &Context) -> Option<String> {
    if context.measurements.others == 0 {
        return Some("Nobody else is here, so this phase will not count".into());
    }
    let spoilers = context.measurements.devices.first()?.spoilers?;
    (!spoilers.is_empty()).then(|| format!("Spoils the run: {spoilers}"))
}
