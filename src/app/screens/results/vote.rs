//! The two rounds that may come next in a cup, and who is for each.

use glam::vec2;

use crate::app::colour::Colour;
use crate::app::context::Request;
use crate::app::parts::options::mode_icon;
use crate::app::parts::wording::{class_name, map_name, mode_name};
use crate::app::ui::theme::{ACCENT, CORNER, INK};
use crate::app::ui::{Rect, Text, Tone, Typed, Ui};
use shunt_game::{Ballot, MatchCommand, MatchView};

/// The choice that is winning has a ring round it, and the player's own is lit.
pub(super) fn draw(
    ui: &mut Ui,
    mut rect: Rect,
    view: &MatchView,
    ballot: &Ballot,
    is_open: bool,
) -> Option<Request> {
    let [upper, lower] = rect.cut_left(10.0).inset(0.0, 1.0).rows();
    ui.label(upper, "Vote", Text::BUTTON.colour(ACCENT));
    ui.label(lower, "for next", Text::SMALL.centre());
    let mut vote = None;
    for (choice, card) in (0u8..).zip(rect.columns::<2>()) {
        let (rules, voters) = (ballot.choices[choice as usize], &ballot.voters[choice as usize]);
        let is_own = view.own().is_some_and(|own| voters.contains(&own.player));
        let tone = Tone::chosen(is_own).only_if(is_open);
        let (face, clicked) = ui.tile(card, &format!("Vote {}", choice + 1), tone);
        if clicked || ui.was_typed(Typed::Character(char::from(b'1' + choice))) {
            vote = Some(Request::Match(MatchCommand::Vote(choice)));
        }
        if choice == ballot.winner() {
            ui.canvas.outline(card, CORNER, 0.4, Colour::WHITE);
        }
        let mut face = face.inset(1.6, 1.0);
        ui.icon(face.cut_left(4.6), mode_icon(rules.mode), tone.ink());
        let place = format!("{}, {}", map_name(rules.map), class_name(rules.vehicles));
        ui.label(face.cut_bottom(2.2), &place, Text::SMALL.colour(tone.ink()));
        let dots = face.cut_right(face.w - 15.5);
        ui.label(face, mode_name(rules.mode), Text::HEADING.size(3.2).colour(tone.ink()));
        let step = ((dots.w - 2.4) / voters.len() as f32).min(2.7);
        let members = view.members.iter().filter(|member| voters.contains(&member.player));
        for (index, member) in members.enumerate() {
            let at = dots.at(1.0, 0.5) - vec2(1.2 + step * index as f32, 0.0);
            ui.canvas.circle(at, 1.4, INK);
            ui.canvas.circle(at, 1.1, Colour::paint(member.profile.colour));
        }
    }
    vote
}
