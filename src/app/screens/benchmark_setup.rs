//! Setting a benchmark up.

use crate::app::context::Context;
use crate::app::parts::options::stepper;
use crate::app::route::{Screen, Transition};
use crate::app::ui::{Rect, THUMB, Text, Tone, Typed, Ui};
use crate::live::{Launch, Role};
use shunt_game::MatchMode;
use shunt_measure::{Extras, Length, Timetable, duration};

pub(super) struct BenchmarkSetup {
    length: Length,
    extras: Extras,
    mode: MatchMode,
    /// 0 is one for each device.
    vehicles: usize,
}

impl Default for BenchmarkSetup {
    fn default() -> Self {
        Self {
            length: Length::STANDARD,
            extras: Extras::default(),
            mode: MatchMode::Derby,
            vehicles: 0,
        }
    }
}

impl Screen for BenchmarkSetup {
    fn frame(&mut self, ui: &mut Ui, context: &mut Context) -> Transition {
        let (mut body, back) = ui.page("Benchmark");
        let lengths =
            [(Length::QUICK, "Quick"), (Length::STANDARD, "Standard"), (Length::LONG, "Long")];
        let row = labelled(ui, &mut body, "Length");
        ui.choice(row, &lengths, &mut self.length);

        let Extras { spring, send_rate, frame_cap, wifi_lock } = &mut self.extras;
        let extras = [
            ("spring", spring),
            ("Send rate", send_rate),
            ("Frame cap", frame_cap),
            ("Wi-Fi lock", wifi_lock),
        ];
        for (cell, (name, is_on)) in labelled(ui, &mut body, "Add").grid(4, 1).zip(extras) {
            *is_on ^= ui.button(cell, name, Tone::chosen(*is_on));
        }
        let [vehicles, mode] = labelled(ui, &mut body, "Match").columns();
        let count = |count| if count == 0 { "One each".into() } else { format!("{count}") };
        stepper(ui, vehicles, "Vehicles", &[0, 4, 8, 16], &mut self.vehicles, count);
        let is_networked = context.view.is_some() && context.solo_link.is_none();
        if !is_networked {
            let name = |mode| if mode == MatchMode::Derby { "A derby" } else { "Laps" }.into();
            let modes = [MatchMode::Derby, MatchMode::Roam];
            stepper(ui, mode, "Bots drive", &modes, &mut self.mode, name);
        }

        let mut footer = body.cut_bottom(THUMB);
        let next = ui.button(
            footer.cut_right(24.0),
            if is_networked { "Next" } else { "Host" },
            Tone::Primary,
        );
        let plan = Timetable::new(self.length, self.extras);
        let purpose = match self.length {
            Length::QUICK => "Enough for accuracy, traffic and CPU, but seldom for battery.",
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
            return Transition::back_if(back);
        }
        (context.measurements.waiting, context.measurements.vehicles) = (Some(plan), self.vehicles);
        if is_networked {
            return Transition::Stay;
        }
        Transition::start(Launch { mode: self.mode, ..context.settings.launch(Role::Host) })
    }
}

/// Like `Ui::row`, but with room for four buttons.
fn labelled(ui: &mut Ui, body: &mut Rect, label: &str) -> Rect {
    let mut row = body.cut_top(THUMB);
    ui.label(row.cut_left(10.5), label, Text::BODY);
    row
}
