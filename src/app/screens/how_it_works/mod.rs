//! "How it works": one crash through each method, with both players' screens side by side.

mod captions;
mod crash;
mod playback;
#[cfg(test)]
mod tests;

use self::captions::Stage;
use self::crash::{Crash, NAMES, Tally};
use self::playback::Playback;
use crate::app::colour::Colour;
use crate::app::context::Context;
use crate::app::route::{Screen, Transition};
use crate::app::shot::Shot;
use crate::app::ui::theme::{ACCENT, INK, MUTED};
use crate::app::ui::{GAP, Icon, Rect, THUMB, Text, Tone, Typed, Ui};
use shunt_game::replication::Method;

/// From the plainest to the game's own, and then `None` for the page that compares them.
const TABS: [(Option<Method>, &str); 4] = [
    (Some(Method::Interpolate), "Interpolate"),
    (Some(Method::Hybrid), "Hybrid"),
    (Some(Method::Shunt), "Shunt"),
    (None, "Compare"),
];
const CAPTION_HEIGHT: f32 = 12.4;

#[derive(Default)]
pub(crate) struct HowItWorks {
    /// An index of [`TABS`].
    tab: usize,
    /// Every method meets the link with the same seed. Playing again takes the next.
    seed: u64,
    playback: Option<Playback>,
    /// For the comparison, once it has been opened.
    tallies: Vec<(&'static str, Tally)>,
    /// How much of the next playback to pass over, in the viewer's time.
    skip_s: f64,
}

impl HowItWorks {
    /// As it is this long after a tab was chosen.
    pub(crate) fn at(tab: usize, skip_s: f64) -> Self {
        Self { tab, skip_s, ..Self::default() }
    }

    fn play(&mut self, ui: &mut Ui, context: &mut Context, method: Method, areas: [Rect; 2]) {
        let [body, caption] = areas;
        if self.playback.is_none() {
            self.playback = Playback::start(method, self.seed);
        }
        let Some(playback) = &mut self.playback else {
            // The link lost every attempt to join, so the next frame tries other luck.
            return self.seed += 1;
        };
        for _ in 0..(std::mem::take(&mut self.skip_s) * 20.0) as u32 {
            playback.advance(0.05);
        }
        let (views, step_s) = playback.advance(context.dt_s.into());
        let errors_m = [0, 1].map(|screen| crash::error_m(&views, screen));
        let shots = playback.shots(views, step_s);
        for (screen, column) in body.grid(2, 1).enumerate() {
            heading(ui, column, screen, &shots[screen], errors_m[screen]);
        }
        context.shots.extend(shots);

        let text = playback.stage.caption(method, playback.tally());
        ui.paragraph(Rect { h: caption.h + GAP, ..caption }, &text, Text::BODY);
    }

    fn compare(&mut self, ui: &mut Ui, [body, caption]: [Rect; 2]) {
        if self.tallies.is_empty() {
            let run = |method| Some(Crash::start(method, self.seed)?.0.finish());
            let rows = TABS.iter().filter_map(|&(method, name)| Some((name, run(method?)?)));
            self.tallies = rows.collect();
        }
        let headings = ["", "Who felt it", "Time apart", "Worst error", "Packets"];
        let cells = |(name, tally): &(&str, Tally)| {
            let gap = captions::gap_ms(tally).map_or("–".into(), |ms| format!("{ms:.0} ms"));
            let (worst, packets) = (format!("{:.1} m", tally.worst_m), tally.packets.to_string());
            [name.to_string(), captions::who_felt(tally), gap, worst, packets]
        };
        let table = body.centred(104.0, 30.0);
        ui.panel(table);
        let mut grid = table.inset(1.5, 1.0).grid(headings.len(), TABS.len());
        for (text, cell) in headings.into_iter().zip(&mut grid) {
            ui.label(cell, text, Text::SMALL.size(2.6).centre());
        }
        for row in &self.tallies {
            for (column, (text, cell)) in cells(row).iter().zip(&mut grid).enumerate() {
                let style = Text::BODY.size(3.4).centre();
                ui.label(cell, text, if column == 0 { Text::BUTTON.colour(ACCENT) } else { style });
            }
        }
        let text = "One crash, run just now on this device. The round arrow runs it again, with other packets late or lost.";
        ui.paragraph(Rect { h: caption.h + GAP, ..caption }, text, Text::BODY.colour(MUTED));
    }
}

impl Screen for HowItWorks {
    fn frame(&mut self, ui: &mut Ui, context: &mut Context) -> Transition {
        let (whole, mut body, method) = (ui.display.whole(), ui.safe(), TABS[self.tab].0);
        let (mut top, mut bottom) = (body.cut_top(THUMB), body.cut_bottom(CAPTION_HEIGHT));
        if method.is_some() {
            let middle = Rect::around(whole.centre(), 0.8, whole.h + 2.0);
            let above = Rect::new(-1.0, -1.0, whole.w + 2.0, body.y + 0.6);
            let below = Rect { y: bottom.y - 0.8, h: whole.h, ..above };
            [middle, above, below].into_iter().for_each(|bar| ui.canvas.rounded(bar, 0.0, INK));
        } else {
            ui.dim();
        }
        let mut is_leaving = ui.icon_button(top.cut_left(THUMB + 2.0), Icon::Left, Tone::Plain)
            || ui.was_typed(Typed::Back);
        let (mut tab, names): (_, Vec<_>) = (self.tab, (0..).zip(TABS.map(|it| it.1)).collect());
        ui.tabs(top, &names, &mut tab);

        let marks = method.map_or("", |_| " Diamonds are packets. See-through is the truth.");
        ui.label(bottom.cut_bottom(2.2), &(link_in_words() + marks), Text::SMALL);
        let is_over = self.playback.as_ref().is_none_or(|it| it.stage == Stage::Over);
        let (next, label) =
            (bottom.cut_right(14.0), if method.is_some() { "Next" } else { "Done" });
        if ui.button(next, label, Tone::chosen(is_over)) || ui.was_typed(Typed::Enter) {
            is_leaving |= method.is_none();
            tab = (tab + 1).min(TABS.len() - 1);
        }
        let is_again = ui.icon_button(bottom.cut_right(THUMB), Icon::Reset, Tone::Plain);
        match method {
            Some(method) => self.play(ui, context, method, [body, bottom]),
            None => self.compare(ui, [body, bottom]),
        }
        if is_again {
            *self = Self { tab, seed: self.seed + 1, ..Self::default() };
        } else if tab != self.tab {
            (self.tab, self.playback) = (tab, None);
        }
        Transition::back_if(is_leaving)
    }
}

/// Whose screen this is, and what it is doing with the other car.
fn heading(ui: &mut Ui, column: Rect, screen: usize, shot: &Shot, error_m: f32) {
    let panel = Rect { h: 7.0, ..column }.centred(48.0, 7.0);
    ui.panel(panel);
    let [name, status] = panel.inset(1.0, 0.5).rows();
    let paint = Colour::paint(shot.view.vehicles[0].profile.colour).mix(Colour::WHITE, 0.35);
    ui.label(name, &format!("{}'s phone", NAMES[screen]), Text::BUTTON.size(3.0).colour(paint));
    let text = captions::status(screen, &shot.replicas[0], error_m);
    ui.label(status, &text, Text::BODY.size(2.5).centre());
}

fn link_in_words() -> String {
    let link = crash::link();
    let (delay_ms, lost) = (link.delay_ms + link.jitter_ms, link.loss * 100.0);
    format!("Link: {delay_ms:.0} ms, {lost:.0}% lost.")
}
