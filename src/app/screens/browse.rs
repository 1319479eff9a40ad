//! The matches on this network. One tap joins.

use crate::app::context::Context;
use crate::app::pacer::Redraw;
use crate::app::parts::wording::{mode_name, sentence};
use crate::app::route::{Route, Screen, Transition};
use crate::app::ui::theme::{ACCENT, MUTED};
use crate::app::ui::{GAP, Icon, Rect, THUMB, Text, Tone, Typed, Ui};
use crate::live::{Finder, Launch, Role};
use shunt_game::{Listing, Reply};
use shunt_net::MAX_PLAYERS;

const PAGE: usize = 6;

#[derive(Default)]
pub(crate) struct Browse {
    /// Started by the first frame.
    finder: Option<Finder>,
    list: MatchList,
}

#[derive(Default)]
pub(crate) struct MatchList {
    pub listings: Vec<Listing>,
    pub problem: Option<String>,
    pub page: usize,
}

impl Screen for Browse {
    fn frame(&mut self, ui: &mut Ui, context: &mut Context) -> Transition {
        match &mut self.finder {
            Some(finder) => {
                let listings = finder.poll();
                // The list holds still under a finger, so that a tap joins what it was aimed at.
                if ui.fingers.iter().next().is_none() {
                    self.list.listings = listings;
                }
                self.list.problem = finder.trouble().map(sentence);
            }
            None => match Finder::start(None) {
                Ok(finder) => self.finder = Some(finder),
                Err(error) => self.list.problem = Some(sentence(error)),
            },
        }
        self.list.frame(ui, context)
    }

    fn redraw(&self) -> Redraw {
        Redraw::Polling
    }
}

impl Screen for MatchList {
    fn frame(&mut self, ui: &mut Ui, context: &mut Context) -> Transition {
        let (mut heading, mut body, back) = ui.untitled_page();
        let mut next = Transition::back_if(back);
        if ui.button(heading.cut_right(27.0), "Enter a code", Tone::Plain) {
            next = Transition::Open(Route::Keypad);
        }
        ui.label(heading.inset(1.5, 0.0), "Join a match", Text::HEADING);

        let mut footer = body.cut_bottom(THUMB);
        let pages = self.listings.len().div_ceil(PAGE).max(1);
        let turned =
            pages > 1 && ui.icon_button(footer.cut_right(THUMB + 2.0), Icon::Down, Tone::Plain);
        self.page = (self.page + usize::from(turned)) % pages;
        let help = "Be on the same Wi-Fi or hotspot as your friends. If their match does not show, enter any player's code.";
        let colour = if self.problem.is_some() { ACCENT } else { MUTED };
        ui.paragraph(
            footer.inset(1.0, 0.5),
            self.problem.as_deref().unwrap_or(help),
            Text::SMALL.size(2.6).colour(colour),
        );
        if self.listings.is_empty() {
            ui.label(body, "Looking for matches…", Text::BUTTON.size(4.2).colour(MUTED));
        }

        let columns = if self.listings.len() > 3 { 2 } else { 1 };
        let cells = Rect { h: body.h.min(3.0 * (THUMB + 3.0 + GAP)), ..body }.grid(columns, 3);
        for (index, (cell, listing)) in cells.zip(&self.listings[self.page * PAGE..]).enumerate() {
            if match_tile(ui, cell, listing) || (index == 0 && ui.was_typed(Typed::Enter)) {
                let launch = context.settings.launch(Role::Join(listing.address));
                next = Transition::start(Launch {
                    was_announced: listing.reply == Reply::Silent,
                    ..launch
                });
            }
        }
        next
    }
}

/// A full or locked match can still be tried, because its own players may come back.
fn match_tile(ui: &mut Ui, rect: Rect, listing: &Listing) -> bool {
    let (tone, state) = match listing.reply {
        Reply::Live(greeting) => {
            let lock = if greeting.is_locked { ", locked" } else { " players" };
            let state = format!(
                "{}, {} of {MAX_PLAYERS}{lock}",
                if greeting.is_benchmark { "Benchmark" } else { mode_name(greeting.mode) },
                greeting.players
            );
            (Tone::chosen(!greeting.is_locked && !greeting.is_benchmark), state)
        }
        Reply::Newer => (Tone::Plain, "Update Shunt to join".into()),
        Reply::Older => (Tone::Plain, "Its host must update Shunt".into()),
        Reply::Silent => (Tone::Plain, "Ended, or cannot hear you".into()),
    };
    let (face, clicked) = ui.tile(rect, &listing.name, tone);
    let mut face = face.inset(2.4, 0.0).centred(f32::MAX, 7.8);
    ui.label(
        face.cut_top(4.0),
        &listing.name,
        Text::BODY.size(3.6).colour(tone.ink()).may_shorten(),
    );
    ui.label(face, &state, Text::SMALL.colour(tone.ink()));
    clicked
}
