//! The best three on their steps, a game's final score, and confetti.

use glam::{Vec2, vec2};

use crate::app::colour::Colour;
use crate::app::parts::wording::clock;
use crate::app::ui::theme::{ACCENT, CORNER, INK};
use crate::app::ui::{Rect, Text, Ui};
use shunt_game::{Scoreboard, Standing, Team};

/// For first, second and third: its column, and its share of the height.
const STEPS: [(usize, f32); 3] = [(1, 0.56), (0, 0.4), (2, 0.28)];
pub(super) const METALS: [Colour; 3] = [ACCENT, Colour::hex(0xd5dcea), Colour::hex(0xd98a4e)];
/// Each step rises in this time, from the third to the first.
const RISE_S: f32 = 0.35;
const FLAKES: u8 = 70;

/// `best` is in order.
pub(super) fn steps(ui: &mut Ui, rect: Rect, best: &[Standing], shown_s: f32) {
    let columns: [Rect; 3] = rect.columns();
    for (index, (Standing { profile, place, .. }, (column, share))) in
        best.iter().zip(STEPS).enumerate()
    {
        let metal = METALS[(place - 1).min(2)];
        let risen = (shown_s / RISE_S - (2 - index) as f32).clamp(0.0, 1.0);
        let mut column = columns[column];
        let full = column.h * share;
        let step = column.cut_bottom(5.0 + (full - 5.0) * (1.0 - (1.0 - risen).powi(3)));
        ui.canvas.gradient(step, CORNER / 2.0, metal, metal.shaded(0.6));
        let number = Text::BUTTON.size(4.4).colour(INK);
        ui.label(Rect { h: step.h.min(7.5), ..step }, &place.to_string(), number);
        ui.label(
            column.cut_bottom(2.4),
            &profile.name,
            Text::BODY.size(2.6).centre().may_shorten(),
        );
        let (badge, paint) = (column.cut_bottom(6.0), Colour::paint(profile.colour));
        ui.canvas.circle(badge.centre(), 2.9, Colour::WHITE);
        ui.canvas.circle(badge.centre(), 2.4, paint);
    }
}

/// Each team's goals, over as many of its latest scorers as fit.
pub(super) fn score(ui: &mut Ui, rect: Rect, board: &Scoreboard) {
    const LINE: f32 = 3.0;
    for (mut column, team) in rect.grid(2, 1).zip(Team::ALL) {
        let (card, paint) = (column.cut_top(15.0), Colour::paint(team as u8));
        ui.canvas.gradient(card, CORNER, paint, paint.shaded(0.6));
        let mut face = card.inset(0.8, 0.8);
        ui.label(face.cut_top(3.6), &format!("{team:?}"), Text::BUTTON);
        ui.label(face, &board.goals[team as usize].to_string(), Text::BUTTON.size(8.0).shadow());
        let latest = board.scored.iter().rev().filter(|goal| goal.team == team);
        let latest: Vec<_> = latest.take((column.h / LINE) as usize).collect();
        for (row, goal) in latest.iter().rev().enumerate() {
            let mut line = Rect { y: column.y + row as f32 * LINE, h: LINE, ..column };
            ui.label(line.cut_left(5.8), &clock(goal.played_s), Text::SMALL.right());
            let style = Text::SMALL.colour(Colour::WHITE).may_shorten();
            ui.label(line, goal.scorer.as_deref().unwrap_or("(own)"), style);
        }
    }
}

/// It falls over the whole screen for `for_s`. Each flake's path follows from its number.
pub(super) fn confetti(ui: &mut Ui, shown_s: f32, for_s: f32) {
    let whole = ui.display.whole();
    for flake in 0..FLAKES {
        let spread = |step: f32| (f32::from(flake) * step).fract();
        let (fall_s, delay_s) = (2.2 + 1.6 * spread(0.754_877), 2.0 * spread(0.569_84));
        let falls = (shown_s - delay_s) / fall_s;
        if falls < 0.0 || falls.floor() * fall_s > for_s {
            continue;
        }
        let turn = shown_s * (3.0 + 4.0 * spread(0.414_21)) + f32::from(flake);
        let at = whole.at(spread(0.618_034), falls.fract()) + vec2(2.0 * (turn / 2.0).sin(), 0.0);
        let along = Vec2::from_angle(turn / 3.0) * 0.8;
        let across = along.perp() * (0.15 + 0.45 * turn.sin().abs());
        let corners = [along + across, across - along, -along - across, along - across];
        ui.canvas.polygon(&corners.map(|corner| at + corner), Colour::paint(flake % 8));
    }
}
