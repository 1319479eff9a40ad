//! Teaching on the HUD: the first drive's lesson, and a new kind of vehicle's controls.

use crate::app::context::{Context, Request};
use crate::app::driving::{Pad, Scheme};
use crate::app::lesson::{Lesson, Step};
use crate::app::model_file::{Cockpit, ModelFile};
use crate::app::parts::link;
use crate::app::ui::theme::{ACCENT, GOOD};
use crate::app::ui::{Rect, THUMB, Text, Tone, Ui};
use shunt_game::{MatchView, Phase, View};
use shunt_sim::{Kind, Level};

const RIVALS: usize = 3;
/// A step that has been done is praised for this long.
const PRAISE_S: f32 = 1.2;

/// A lesson fills the wait before a round, and gives way to the round and to any trouble.
pub(super) fn lesson_due(context: &Context, scheme: Scheme) -> Option<Lesson> {
    let state = &context.match_state;
    let is_waiting = |round: &MatchView| round.phase == Phase::Open && link::lost(round).is_none();
    let is_free = state.view.as_ref().is_some_and(is_waiting) && state.trouble.is_none();
    context.lesson.filter(|_| is_free && matches!(scheme.cockpit, Cockpit::Pedals { .. }))
}

/// Returns whether the player is leaving the first drive.
pub(super) fn lesson(ui: &mut Ui, room: Rect, context: &mut Context, view: &View) -> bool {
    let scheme = context.scheme(view.vehicles[0].kind);
    let Some(lesson) = &mut context.lesson else { return false };
    match lesson.follow(view, context.dt_s) {
        Some(Step::Ram) if lesson.is_first_drive => {
            context.requests.push(Request::AddBots(RIVALS, Level::Easy));
        }
        Some(Step::Done) => {
            context.settings.taught = true;
            context.settings.driven.insert(view.vehicles[0].kind.to_string());
        }
        _ => {}
    }
    let Lesson { step, is_first_drive, did_well, age_s, .. } = *lesson;
    let help = |pad| (context.driving.hands.help(pad, scheme), Some(pad));
    let (title, (text, pad)) = match step {
        Step::Drive => ("1 of 4: Drive", help(Pad::Throttle)),
        Step::Drift => ("2 of 4: Drift", help(Pad::Handbrake)),
        Step::Boost => ("3 of 4: Boost", help(Pad::Boost)),
        Step::Ram => ("4 of 4: Ram", ("Hit another vehicle, hard".into(), None)),
        Step::Done => ("That is all", ("Slides and hits charge your boost".into(), None)),
    };
    if let Some(pad) = pad {
        context.driving.point_at(ui, scheme, pad, age_s);
    }

    let mut card = Rect { h: room.h.min(if room.w < 60.0 { 15.0 } else { 11.4 }), ..room }
        .centred(64.0, room.h);
    ui.panel(card);
    card = card.inset(1.2, 1.2);
    let (label, tone) =
        if step == Step::Done { ("Done", Tone::Primary) } else { ("Skip", Tone::Plain) };
    let is_over = ui.button(card.cut_right(11.0).centred(11.0, THUMB), label, tone);
    let is_praising = did_well && age_s < PRAISE_S;
    let (title, colour) = if is_praising { ("Well done!", GOOD) } else { (title, ACCENT) };
    ui.label(card.cut_top(3.6).inset(0.5, 0.0), title, Text::HEADING.size(3.6).colour(colour));
    ui.paragraph(card.inset(0.5, 0.0), &text, Text::BODY);
    context.settings.taught |= is_over;
    context.lesson.take_if(|_| is_over && !is_first_drive);
    is_over && is_first_drive
}

/// Takes the countdown's place, the first time that the player starts a round in this kind.
pub(super) fn controls(ui: &mut Ui, room: Rect, context: &Context, kind: Kind, left_s: f64) {
    let scheme = context.scheme(kind);
    let is_flying = matches!(scheme.cockpit, Cockpit::Flight { .. });
    let mut card = Rect { h: room.h.min(17.0), ..room }.centred(62.0, room.h);
    ui.panel(card);
    card = card.inset(1.2, 0.9);
    ui.label(card.cut_left(9.0), &left_s.ceil().to_string(), Text::BUTTON.size(12.0));
    let [title, lines @ ..] = card.rows::<4>();
    ui.label(title, &ModelFile::of(kind).title, Text::HEADING.size(3.4).colour(ACCENT));
    let pads = [Pad::Throttle, if is_flying { Pad::Climb } else { Pad::Handbrake }, Pad::Boost];
    for (line, pad) in lines.into_iter().zip(pads) {
        ui.label(line, &context.driving.hands.help(pad, scheme), Text::BODY);
    }
}
