//! Setting a benchmark up, waiting for company, and watching it run.

use crate::app::screen::{Context, Go, Screen};
use crate::app::ui::theme::{ACCENT, BAD, BUTTON};
use crate::app::ui::{Rect, THUMB, Text, Tone, Typed, Ui};
use crate::live::{Launch, Live, Progress, Role};
use crate::measure::{Extras, Length, Plan, duration};
use crate::net::MatchMode;

const GRAPHS_WIDTH: f32 = 24.0;

pub(super) struct Setup {
    length: Length,
    extras: Extras,
    mode: MatchMode,
}

impl Default for Setup {
    fn default() -> Self {
        Self { length: Length::STANDARD, extras: Extras::default(), mode: MatchMode::Derby }
    }
}

impl Screen for Setup {
    fn frame(&mut self, ui: &mut Ui, context: &mut Context) -> Go {
        let (mut body, back) = ui.page("Benchmark");
        let lengths =
            [(Length::QUICK, "Quick"), (Length::STANDARD, "Standard"), (Length::LONG, "Long")];
        let row = ui.row(&mut body, "Length");
        ui.choice(row, &lengths, &mut self.length);

        let Extras { send_rate, frame_cap, wifi_lock } = &mut self.extras;
        let extras =
            [("Send rate", send_rate), ("Frame cap", frame_cap), ("Wi-Fi lock", wifi_lock)];
        for (cell, (name, is_on)) in ui.row(&mut body, "Also vary").grid(3, 1).zip(extras) {
            *is_on ^= ui.button(cell, name, Tone::chosen(*is_on));
        }
        let has_company = context.view.is_some() && context.solo_link.is_none();
        if !has_company {
            let row = ui.row(&mut body, "Bots drive");
            ui.choice(
                row,
                &[(MatchMode::Derby, "A derby"), (MatchMode::Roam, "Laps")],
                &mut self.mode,
            );
        }

        let mut footer = body.cut_bottom(THUMB);
        let next = ui.button(
            footer.cut_right(24.0),
            if has_company { "Next" } else { "Host" },
            Tone::Primary,
        );
        let plan = Plan::new(self.length, self.extras);
        let purpose = match self.length {
            Length::QUICK => "Enough for traffic and CPU, but seldom for battery.",
            Length::LONG => "For a battery gauge that updates slowly.",
            _ => "Enough for battery where the phone reports its current.",
        };
        let minutes = duration((plan.seconds() / 60.0).round() * 60.0);
        ui.paragraph(
            footer.inset(0.0, 1.0),
            &format!("Takes {minutes}. {purpose}"),
            Text::SMALL.size(2.6),
        );
        if !next && !ui.was_typed(Typed::Enter) {
            return Go::back_if(back);
        }
        context.meters.waiting = Some(plan);
        if has_company {
            return Go::Stay;
        }
        Go::start(Launch { mode: self.mode, ..context.settings.launch(Role::Host) })
    }
}

/// Open from the moment that a benchmark is set up here, or started anywhere, until it ends.
#[derive(Default)]
pub(super) struct Running {
    /// A stray touch must not end an hour's run.
    pub is_confirming: bool,
    pub has_begun: bool,
}

impl Screen for Running {
    fn frame(&mut self, ui: &mut Ui, context: &mut Context) -> Go {
        match (context.meters.progress, context.meters.waiting) {
            (Some(progress), _) => self.show_progress(ui, context, progress),
            (None, Some(plan)) => wait(ui, context, plan),
            // Leaving lets an unattended phone sleep, with the result on its screen.
            _ if self.has_begun
                && context.live.as_ref().is_some_and(Live::leaves_after_benchmark) =>
            {
                Go::Leave
            }
            _ => Go::Back,
        }
    }
}

fn wait(ui: &mut Ui, context: &mut Context, plan: Plan) -> Go {
    let (mut body, back) = ui.page("Before you start");
    let mut footer = body.cut_bottom(THUMB);
    let others = context.meters.others;
    let tone = Tone::Primary.only_if(others > 0);
    if (ui.button(footer.cut_right(24.0), "Start", tone)
        || (others > 0 && ui.was_typed(Typed::Enter)))
        && let Some(live) = &mut context.live
    {
        live.start_benchmark(plan);
    }
    let company = match others {
        0 => "Waiting for a second device…".into(),
        1 => "One other player is here.".into(),
        _ => format!("{others} other players are here."),
    };
    ui.label(footer, &company, Text::BODY.colour(ACCENT));

    let join = match context.live.as_ref().and_then(Live::invitation) {
        Some(invitation) => format!(
            "Join from another phone{}, or run this on a computer:\nshunt bot --join {}",
            invitation.code.map(|code| format!(" with the code {code}")).unwrap_or_default(),
            invitation.address
        ),
        None => "Connect to Wi-Fi, so that another phone or a computer can join.".into(),
    };
    let advice = "Unplug the charger, fix the brightness, and let the phone cool. Then put it down: \
                  every phone in the match drives itself, and saves its own result.";
    let [top, bottom] = body.inset(0.0, 1.0).rows();
    ui.paragraph(top, &join, Text::BODY);
    ui.paragraph(bottom, advice, Text::SMALL.size(2.6));
    context.meters.waiting.take_if(|_| back);
    Go::Stay
}

impl Running {
    fn show_progress(&mut self, ui: &mut Ui, context: &mut Context, progress: Progress) -> Go {
        self.has_begun = true;
        let (Progress { plan, age_s }, mut free) = (progress, ui.safe());
        let mut strip = free.cut_bottom(THUMB + 3.0);
        context.meters.graphs.draw(ui, free.cut_right(GRAPHS_WIDTH));
        if let Some(warning) = warning(context) {
            let banner = Rect { h: 6.0, w: free.w.min(64.0), ..free };
            ui.panel(banner);
            ui.label(banner.inset(1.5, 0.0), warning, Text::BODY.size(2.6).colour(BAD).centre());
        }

        self.is_confirming ^= ui.was_typed(Typed::Back);
        if self.is_confirming {
            if ui.button(strip.cut_left(GRAPHS_WIDTH), "Stop for all", Tone::Plain)
                && let Some(live) = &mut context.live
            {
                live.stop_benchmark();
            }
            self.is_confirming = !ui.button(strip.cut_right(GRAPHS_WIDTH), "Go on", Tone::Primary);
        } else {
            self.is_confirming = ui.button(strip.cut_right(GRAPHS_WIDTH), "Stop", Tone::Glass);
        }

        ui.panel(strip);
        let mut inner = strip.inset(2.0, 1.2);
        let bar = inner.cut_bottom(1.4);
        ui.canvas.rounded(bar, 0.7, BUTTON.shaded(1.6));
        let share = (age_s / plan.seconds()).clamp(0.0, 1.0) as f32;
        ui.canvas.rounded(Rect { w: (bar.w * share).max(bar.h), ..bar }, 0.7, ACCENT);
        let (name, round) = match plan.position(age_s) {
            Some(at) => {
                (at.phase.to_string(), format!("Round {} of {} · ", at.round + 1, plan.rounds()))
            }
            None => (if share < 0.5 { "starting" } else { "finishing" }.into(), String::new()),
        };
        ui.label(inner.cut_top(3.4), &format!("Benchmark: {name}"), Text::HEADING.size(3.2));
        ui.label(inner, &format!("{round}{} left", duration(plan.seconds() - age_s)), Text::SMALL);
        Go::Stay
    }
}

fn warning(context: &Context) -> Option<&'static str> {
    let latest = context.live.as_ref().and_then(|live| live.recording().samples.last());
    if context.meters.others == 0 {
        Some("Nobody else is here, so this phase will not count")
    } else if latest.is_some_and(|sample| sample.readings.charging == Some(true)) {
        Some("On the charger, so there will be no battery figures")
    } else {
        None
    }
}
