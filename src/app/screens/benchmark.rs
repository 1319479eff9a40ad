//! A benchmark: waiting for other devices, and watching it run.

use crate::app::context::{Context, Request};
use crate::app::route::{Screen, Transition};
use crate::app::ui::theme::{ACCENT, BAD, BUTTON};
use crate::app::ui::{Rect, THUMB, Text, Tone, Typed, Ui};
use crate::live::Progress;
use shunt_measure::{Timetable, duration};

const GRAPHS_WIDTH: f32 = 24.0;

/// Open from the moment that a benchmark is set up here, or started anywhere, until it ends.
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
            (None, Some(timetable)) => wait(ui, context, timetable),
            // Leaving lets an unattended phone sleep, with the result on its screen.
            _ if self.has_begun && context.measurements.leaves_after_benchmark => Transition::Leave,
            _ => Transition::Back,
        }
    }
}

fn wait(ui: &mut Ui, context: &mut Context, timetable: Timetable) -> Transition {
    let (mut body, back) = ui.page("Before you start");
    let mut footer = body.cut_bottom(THUMB);
    let others = context.measurements.others;
    let tone = Tone::Primary.only_if(others > 0);
    if ui.button(footer.cut_right(24.0), "Start", tone)
        || (others > 0 && ui.was_typed(Typed::Enter))
    {
        context.requests.push(Request::StartBenchmark(timetable));
    }
    let status = match others {
        0 => "Waiting for a second device…".into(),
        1 => "One other player is here.".into(),
        _ => format!("{others} other players are here."),
    };
    ui.label(footer, &status, Text::BODY.colour(ACCENT));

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
    let advice = "Unplug the charger, fix the brightness, and let the phone cool. Then put it down: \
                  every phone in the match drives itself, and saves its own result.";
    let [top, bottom] = body.inset(0.0, 1.0).rows();
    ui.paragraph(top, &join, Text::BODY);
    ui.paragraph(bottom, advice, Text::SMALL.size(2.6));
    context.measurements.waiting.take_if(|_| back);
    Transition::Stay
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
            let banner = Rect { h: 6.0, w: free.w.min(64.0), ..free };
            ui.panel(banner);
            ui.label(banner.inset(1.5, 0.0), warning, Text::BODY.size(2.6).colour(BAD).centre());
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

fn warning(context: &Context) -> Option<&'static str> {
    if context.measurements.others == 0 {
        Some("Nobody else is here, so this phase will not count")
    } else if context.measurements.is_charging {
        Some("On the charger, so there will be no battery figures")
    } else {
        None
    }
}
