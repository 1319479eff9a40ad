//! The tally of wins, and the bodies and horns to earn and to wear.

use std::sync::Arc;

use crate::app::context::Context;
use crate::app::parked;
use crate::app::route::{Screen, Transition};
use crate::app::scene::Camera;
use crate::app::shot::Shot;
use crate::app::tally::{Prize, ROUNDS_PLAYED, Tally};
use crate::app::ui::theme::{ACCENT, GOOD, INK, MUTED};
use crate::app::ui::{Icon, Rect, THUMB, Text, Tone, Typed, Ui};
use shunt_game::{Body, Horn, Look, Phase, Profile, View};
use shunt_sim::{Layout, Medium};

const TALLIES: [(&str, &str); 6] = [
    ("cup", "Cups"),
    ("race", "Races"),
    ("derby", "Derbies"),
    ("knockout", "Knockouts"),
    ("football", "Football"),
    (ROUNDS_PLAYED, "Played"),
];
/// The vehicle turns for this long after a change, and then rests, so that the menu can stop drawing.
const SHOW_S: f32 = 2.5;

pub(crate) struct Garage {
    /// What is on show, which may not have been earned.
    shown: Look,
    /// Since that last changed. `None` before the first frame.
    shown_s: Option<f32>,
    is_hooting: bool,
}

impl Garage {
    pub(crate) fn showing(shown: Look) -> Self {
        Self { shown, shown_s: None, is_hooting: false }
    }

    fn shot(&mut self, context: &Context) -> Shot {
        let (is_cut, before_s) = (self.shown_s.is_none(), self.shown_s.unwrap_or(0.0));
        let shown_s = *self.shown_s.insert((before_s + context.dt_s).min(SHOW_S));
        let (mut view, kind) =
            (parked::view(&[context.settings.vehicle]), context.settings.vehicle);
        // In a match it keeps to the match's map, which need not then be built again.
        if let Some(map) = context.view.as_ref().map(|it| &it.map) {
            view = View { map: map.clone(), ..parked::view_on(map.id, &[kind]) };
        }
        let own = &mut view.vehicles[0];
        if kind.spec().medium == Medium::Air {
            own.motion = view.map.start(kind, Layout::Roam, 0);
        }
        own.profile = Arc::new(Profile { look: self.shown, ..context.settings.profile() });
        self.is_hooting &= f64::from(shown_s) < Horn::BLAST_S;
        view.horns.extend(self.is_hooting.then_some(own.player));
        let camera = Camera::close_up(own, 0.7 + 1.9 * (1.0 - shown_s / SHOW_S).powi(3));
        let camera = Camera { shift: glam::vec2(0.48, 0.05), ..camera };
        Shot { is_cut, ..Shot::new(view, camera, shown_s - before_s) }
    }
}

impl Screen for Garage {
    fn frame(&mut self, ui: &mut Ui, context: &mut Context) -> Transition {
        let (mut free, settings) = (ui.safe(), &mut context.settings);
        let whole = ui.display.whole();
        ui.canvas.sweep(Rect { w: whole.w * 0.6, ..whole }, INK.faded(0.88), INK.faded(0.0));
        tally(ui, free.cut_bottom(THUMB + 1.0).centred(100.0, 10.0), &settings.tally);
        let mut column = free.cut_left((free.w * 0.42).max(46.0));
        let mut heading = column.cut_top(THUMB);
        let back = ui.icon_button(heading.cut_left(THUMB + 2.0), Icon::Left, Tone::Plain);
        ui.label(heading.inset(1.5, 0.0), "Garage", Text::HEADING);

        let ([bodies, horns], Look { body, horn }) =
            (column.centred(column.w, 32.0).rows(), self.shown);
        self.shown = Look {
            body: picker(
                ui,
                bodies,
                ("body", &Body::ALL),
                body,
                &mut settings.body,
                &settings.tally,
            ),
            horn: picker(
                ui,
                horns,
                ("horn", &Horn::ALL),
                horn,
                &mut settings.horn,
                &settings.tally,
            ),
        };
        if self.shown != (Look { body, horn }) {
            (self.shown_s, self.is_hooting) = (Some(0.0), self.shown.horn != horn);
        }
        let shot = self.shot(context);
        context.shots.push(shot);
        let is_starting = matches!(context.match_state.phase(), Some(Phase::Countdown { .. }));
        Transition::back_if(back || is_starting || ui.was_typed(Typed::Back))
    }
}

/// Returns the one to show next. The player wears each earned one that it turns to.
fn picker<T: Prize>(
    ui: &mut Ui,
    mut rect: Rect,
    (noun, all): (&str, &[T]),
    shown: T,
    worn: &mut T,
    tally: &Tally,
) -> T {
    ui.panel(rect);
    let mut row = rect.cut_top(THUMB);
    let mut arrow = |rect, way, icon| {
        let (face, clicked) = ui.tile(rect, &format!("{way} {noun}"), Tone::Plain);
        ui.icon(face.centred(4.2, 4.2), icon, Tone::Plain.ink());
        usize::from(clicked)
    };
    let back = arrow(row.cut_left(THUMB), "Previous", Icon::Left);
    let on = arrow(row.cut_right(THUMB), "Next", Icon::Right);
    let at = all.iter().position(|it| *it == shown).unwrap_or(0);
    let shown = all[(at + all.len() + on - back) % all.len()];
    let (task, is_earned) = (shown.task(), shown.is_earned(tally));
    if is_earned && on != back {
        *worn = shown;
    }
    let (status, colour) = match is_earned {
        true if task.needed == 0 => (task.text.into(), GOOD),
        true => (format!("Earned: {}", task.text), GOOD),
        false => (format!("Locked. {}: {}/{}", task.text, task.done(tally), task.needed), ACCENT),
    };
    let style = if is_earned { Text::BUTTON } else { Text::BUTTON.colour(MUTED) };
    ui.label(row, &format!("{shown:?} {noun}"), style);
    ui.label(Rect { y: rect.y - 0.6, ..rect }, &status, Text::SMALL.colour(colour).centre());
    shown
}

fn tally(ui: &mut Ui, rect: Rect, tally: &Tally) {
    ui.panel(rect);
    for (mut cell, (key, title)) in
        rect.inset(0.6, 0.9).grid(TALLIES.len() + 1, 1).skip(1).zip(TALLIES)
    {
        let count = tally.get(key).copied().unwrap_or(0).min(9999);
        let colour = if key == ROUNDS_PLAYED || count == 0 { MUTED } else { ACCENT };
        ui.label(cell.cut_bottom(2.4).inset(-0.5, 0.0), title, Text::SMALL.centre());
        ui.label(cell, &count.to_string(), Text::BUTTON.size(4.6).colour(colour));
    }
    ui.label(Rect { w: rect.w / 7.0, ..rect }, "Wins", Text::BUTTON);
}
