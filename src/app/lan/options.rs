//! What only the leader decides: the rules, the bots, and who may play.

use super::{State, mode_name};
use crate::app::colour::Colour;
use crate::app::screen::{Context, Go, Screen};
use crate::app::ui::{Rect, THUMB, Text, Tone, Ui};
use crate::game::{Contact, MatchView, Member, Order};
use crate::net::{MAX_PLAYERS, MatchMode, PlayerId, Profile};

pub(super) struct Options {
    /// It closes when another round is called.
    round: u32,
}

impl Options {
    pub(super) fn new(view: &MatchView) -> Self {
        Self { round: view.round.0 }
    }
}

impl Screen for Options {
    fn frame(&mut self, ui: &mut Ui, context: &mut Context) -> Go {
        let State { view: Some(view), orders, wanted_bots, .. } = &mut context.lan else {
            return Go::Back;
        };
        let (mut body, back) = ui.page("Match options");
        let mut go = Go::back_if(back || !view.is_leading() || view.round.0 != self.round);

        let mut rules = view.next_rules;
        let modes = [MatchMode::Race, MatchMode::Derby, MatchMode::Roam]
            .map(|mode| (mode, mode_name(mode)));
        let row = labelled(ui, &mut body, "Mode");
        ui.choice(row, &modes, &mut rules.mode);
        match rules.mode {
            MatchMode::Race => {
                let row = labelled(ui, &mut body, "Laps");
                ui.choice(
                    row,
                    &[(1, "1"), (2, "2"), (3, "3"), (5, "5"), (10, "10")],
                    &mut rules.laps,
                );
            }
            MatchMode::Derby => {
                let row = labelled(ui, &mut body, "Minutes");
                ui.choice(
                    row,
                    &[(60, "1"), (120, "2"), (180, "3"), (300, "5"), (600, "10")],
                    &mut rules.derby_s,
                );
            }
            MatchMode::Roam => _ = body.cut_top(THUMB),
        }
        orders.extend((rules != view.next_rules).then_some(Order::Rules(rules)));

        let bots = || view.members.iter().filter(|member| member.is_bot);
        let room = usize::from(MAX_PLAYERS).saturating_sub(view.members.len());
        let [fewer, more, fill] =
            labelled(ui, &mut body, &format!("Bots: {}", bots().count())).columns();
        if ui.button(fewer, "Fewer", Tone::Plain.only_if(bots().count() > 0)) {
            orders.extend(bots().next_back().map(|bot| Order::Kick(bot.player)));
        }
        for (rect, label, count) in [(more, "More", 1), (fill, "Fill up", room)] {
            if ui.button(rect, label, Tone::Plain.only_if(room > 0)) {
                *wanted_bots = count;
            }
        }

        let [open, locked, remove] = labelled(ui, &mut body, "Players").columns();
        for (rect, label, is_locked) in [(open, "Open", false), (locked, "Locked", true)] {
            if ui.button(rect, label, Tone::chosen(view.is_locked == is_locked)) {
                orders.push(Order::Lock(is_locked));
            }
        }
        if ui.button(remove, "Remove…", Tone::Plain.only_if(view.members.iter().any(is_removable)))
        {
            go = Go::push(Removal { round: self.round, chosen: None });
        }
        go
    }
}

fn labelled(ui: &mut Ui, body: &mut Rect, label: &str) -> Rect {
    let mut row = body.cut_top(THUMB);
    ui.label(row.cut_left(16.0), label, Text::BODY);
    row
}

fn is_removable(member: &Member) -> bool {
    member.contact != Contact::Own && !member.is_bot
}

/// It takes two taps, because a player who is removed cannot come back.
pub(super) struct Removal {
    pub round: u32,
    /// With the profile, in case the number passes to someone else meanwhile.
    pub chosen: Option<(PlayerId, Profile)>,
}

impl Screen for Removal {
    fn frame(&mut self, ui: &mut Ui, context: &mut Context) -> Go {
        let State { view: Some(view), orders, .. } = &mut context.lan else { return Go::Back };
        let (mut heading, body, back) = ui.untitled_page();
        let mut victim = None;
        for (cell, member) in
            body.grid(4, 4).zip(view.members.iter().filter(|member| is_removable(member)))
        {
            let this = Some((member.player, member.profile.clone()));
            let tone = Tone::chosen(self.chosen == this);
            victim = victim.or((self.chosen == this).then_some(member.player));
            let (face, clicked) = ui.tile(cell, &member.profile.name, tone);
            let mut face = face.inset(1.2, 0.0);
            ui.canvas.circle(
                face.cut_left(2.0).centre(),
                1.0,
                Colour::paint(member.profile.colour),
            );
            ui.label(face, &member.profile.name, Text::BODY.colour(tone.ink()).may_shorten());
            if clicked {
                self.chosen = this;
            }
        }
        let tone = Tone::Primary.only_if(victim.is_some());
        let is_confirmed = ui.button(heading.cut_right(32.0), "Remove for good", tone);
        ui.label(heading.inset(1.5, 0.0), "Pick a player", Text::HEADING);
        orders.extend(victim.filter(|_| is_confirmed).map(Order::Kick));
        Go::back_if(back || is_confirmed || !view.is_leading() || view.round.0 != self.round)
    }
}
