//! The choices of a round, as the setup screen and the leader's options show them.

use super::wording::{clock, level_name, mode_name};
use crate::app::ui::theme::{ACCENT, MUTED};
use crate::app::ui::{Icon, Rect, Text, Tone, Ui};
use shunt_game::{MatchMode, Rules};
use shunt_sim::Level;

const MODES: [MatchMode; 6] = [
    MatchMode::Cup,
    MatchMode::Race,
    MatchMode::Derby,
    MatchMode::Knockout,
    MatchMode::Football,
    MatchMode::Roam,
];

pub(crate) fn mode_icon(mode: MatchMode) -> Icon {
    match mode {
        MatchMode::Cup => Icon::Trophy,
        MatchMode::Race => Icon::Flag,
        MatchMode::Derby => Icon::Burst,
        MatchMode::Knockout => Icon::Target,
        MatchMode::Football => Icon::Ball,
        MatchMode::Roam => Icon::Hills,
    }
}

/// A tile for each mode. Returns whether the choice changed.
pub(crate) fn mode_row(ui: &mut Ui, rect: Rect, chosen: &mut MatchMode) -> bool {
    let before = *chosen;
    for (cell, mode) in rect.grid(MODES.len(), 1).zip(MODES) {
        let tone = Tone::chosen(mode == before);
        let (face, clicked) = ui.tile(cell, mode_name(mode), tone);
        let mut face = face.inset(0.5, 0.9);
        let style = Text::BUTTON.size(2.7).colour(tone.ink());
        ui.label(face.cut_bottom(2.6), mode_name(mode), style);
        let face = Rect { h: face.h + 0.8, ..face }.centred(6.5, 6.5);
        ui.icon(face, mode_icon(mode), if mode == before { tone.ink() } else { MUTED });
        if clicked {
            *chosen = mode;
        }
    }
    *chosen != before
}

/// A value under its caption. Each tap steps to the next of `options`. Returns whether it did.
pub(crate) fn stepper<T: Copy + PartialEq>(
    ui: &mut Ui,
    rect: Rect,
    caption: &str,
    options: &[T],
    value: &mut T,
    name: impl Fn(T) -> String,
) -> bool {
    let has_choice = options.iter().any(|option| option != value);
    let (face, clicked) = ui.tile(rect, caption, Tone::Plain.only_if(has_choice));
    let mut face = face.inset(1.2, 0.8);
    let arrow = face.cut_right(1.6);
    if has_choice {
        ui.icon(arrow.centred(2.2, 2.2), Icon::Right, MUTED);
    }
    ui.label(face.cut_top(2.0), caption, Text::SMALL);
    ui.label(face, &name(*value), Text::HEADING.size(3.3).colour(ACCENT));
    if clicked {
        let at = options.iter().position(|option| option == value);
        *value = options[at.map_or(0, |at| (at + 1) % options.len())];
    }
    clicked
}

/// Laps or time, whichever the mode goes by. Free roam has neither.
pub(crate) fn length_stepper(ui: &mut Ui, rect: Rect, rules: &mut Rules) -> bool {
    match rules.mode {
        MatchMode::Roam => false,
        MatchMode::Race | MatchMode::Cup => {
            stepper(ui, rect, "Laps", &[1, 2, 3, 5, 10], &mut rules.laps, |laps| laps.to_string())
        }
        MatchMode::Derby | MatchMode::Knockout | MatchMode::Football => {
            let times = [60, 90, 120, 180, 300, 600];
            stepper(ui, rect, "Time", &times, &mut rules.length_s, |time_s| clock(time_s.into()))
        }
    }
}

/// Cuts its place off the right of `row`, in a mode that has races.
pub(crate) fn pickups_stepper(
    ui: &mut Ui,
    row: &mut Rect,
    mode: MatchMode,
    has_pickups: &mut bool,
) {
    if matches!(mode, MatchMode::Race | MatchMode::Cup) {
        let name = |is_on| if is_on { "On" } else { "Off" }.into();
        stepper(ui, row.cut_right(14.5), "Pickups", &[true, false], has_pickups, name);
    }
}

pub(crate) fn level_stepper(ui: &mut Ui, rect: Rect, level: &mut Level) {
    stepper(ui, rect, "Level", &Level::ALL, level, |level| level_name(level).into());
}
