//! Who is in the match, and what comes next. The players go on driving behind it.

use crate::app::colour::Colour;
use crate::app::context::{Context, Request};
use crate::app::match_state::MatchState;
use crate::app::model_file::ModelFile;
use crate::app::parts::link;
use crate::app::parts::player_list::{lines, player_line};
use crate::app::parts::ready::{has_next_round, ready_button, ready_tick};
use crate::app::parts::wording::{round_name, rules_name};
use crate::app::route::{Route, Screen, SettingsTab, Transition};
use crate::app::ui::theme::{ACCENT, BAD, GOOD, MUTED};
use crate::app::ui::{Icon, Rect, THUMB, Text, Tone, Ui};
use crate::live::Invitation;
use shunt_game::replication::Method;
use shunt_game::{LinkState, MatchCommand, MatchMode, MatchView, Member, Team};
use shunt_platform as platform;

pub(super) struct Lobby {
    pub round: u32,
}

impl Screen for Lobby {
    fn frame(&mut self, ui: &mut Ui, context: &mut Context) -> Transition {
        let MatchState { view: Some(view), invitation, can_share_app, .. } = &context.match_state
        else {
            return Transition::Back;
        };
        let (mut heading, mut body, back) = ui.untitled_page();
        let mut next = Transition::back_if(back || view.round.0 != self.round);
        ui.label(heading.cut_left(18.0).inset(1.0, 0.0), "Lobby", Text::HEADING);
        if *can_share_app
            && ui.button(heading.cut_left(23.0), "Send the app", Tone::Plain)
            && let Err(error) = platform::share_app()
        {
            next = Transition::notice("Cannot send the app", error.to_string());
        }
        let [rules, mut driver, ready, start] = body.cut_right(28.0).rows();
        if let Some(Invitation { code, address, ipv6_address }) = invitation {
            let lock = if view.is_locked { "Locked. " } else { "" };
            if let Some(code) = code {
                if let Some(address) = ipv6_address {
                    let text = format!("IPv6 {address}");
                    ui.label(body.cut_bottom(2.0), &text, Text::SMALL);
                }
                ui.label(body.cut_bottom(2.0), &format!("{lock}Address {address}"), Text::SMALL);
                ui.label(heading.cut_bottom(2.6), "Any player's code will do", Text::SMALL.right());
                ui.label(
                    heading,
                    &format!("Your code {code}"),
                    Text::HEADING.size(4.4).colour(ACCENT).right(),
                );
            } else {
                // An IPv6 address has no code, and is too long for the heading.
                let text = format!("{lock}{address}");
                ui.paragraph(body.cut_bottom(6.5), &text, Text::SMALL.colour(ACCENT));
            }
        }
        let coming = format!("Next: {}", round_name(view.upcoming));
        ui.label(body.cut_top(2.6), &coming, Text::SMALL.colour(ACCENT));
        let picks_sides =
            [view.upcoming, view.round.1].iter().any(|it| it.mode == MatchMode::Football);
        if picks_sides {
            let mut side = view.own().and_then(|own| own.side);
            let sides = [(Some(Team::Red), "Red"), (None, "Either"), (Some(Team::Blue), "Blue")];
            if ui.choice(body.cut_top(THUMB), &sides, &mut side) {
                context.requests.push(Request::Match(MatchCommand::Side(side)));
            }
        }
        if !view.is_leading() || view.share.is_waiting() {
            ui.label(rules, &rules_name(view.next_rules), Text::BUTTON);
        } else if ui.button(rules, &rules_name(view.next_rules), Tone::Plain) {
            next = Transition::Open(Route::MatchOptions { round: self.round });
        }
        if ui.icon_button(driver.cut_right(THUMB), Icon::Trophy, Tone::Plain) {
            next = Transition::Open(Route::Garage);
        }
        if ui.button(driver, "Driver", Tone::Plain) {
            next = Transition::Open(Route::Settings(SettingsTab::Driver));
        }
        if has_next_round(view) {
            context.requests.extend(ready_button(ui, ready, view, "Ready"));
            let label = if view.phase.is_under_way() { "Restart" } else { "Start now" };
            if !view.is_leading() {
                let hint = "It starts when everyone is ready";
                ui.paragraph(start.inset(1.0, 1.0), hint, Text::SMALL.centre());
            } else if ui.button(start, label, Tone::Plain.only_if(view.can_start)) {
                context.requests.push(Request::Match(MatchCommand::Start));
            }
        }
        for (line, member) in lines(body, view.members.len()).zip(&view.members) {
            member_line(ui, line, member, view);
            if let Some(side) = member.side.filter(|_| picks_sides) {
                ui.canvas.outline(line, 0.9, 0.3, Colour::paint(side as u8));
            }
        }
        link::notices(ui, view);
        next
    }
}

fn member_line(ui: &mut Ui, line: Rect, member: &Member, view: &MatchView) {
    let (mut room, style) =
        player_line(ui, line, &member.profile, member.link_state == LinkState::Own);
    if has_next_round(view) {
        ready_tick(ui, room.cut_right(2.6), member.is_ready);
    }
    let (quality, colour) = match member.link_state {
        LinkState::Own => ("you".into(), MUTED),
        LinkState::Connecting => ("…".into(), MUTED),
        LinkState::Silent => ("away".into(), BAD),
        LinkState::OneWay => ("one-way".into(), BAD),
        LinkState::Linked { .. } if member.is_bot => ("bot".into(), MUTED),
        LinkState::Linked { loss, .. } if loss >= 0.05 => {
            (format!("{:.0}% lost", loss * 100.0), if loss < 0.15 { ACCENT } else { BAD })
        }
        LinkState::Linked { round_trip_s, .. } => {
            let colour = [(0.08, GOOD), (0.2, ACCENT)]
                .into_iter()
                .find(|&(most_s, _)| round_trip_s < most_s);
            (format!("{:.0} ms", round_trip_s * 1000.0), colour.map_or(BAD, |(_, colour)| colour))
        }
    };
    let (is_wide, is_usual) = (line.w > 45.0, member.method == Method::Shunt);
    let relay = view.relay_note(member);
    let mut note = |text: &str, colour, least_w: f32| {
        let cell = room.cut_right(Text::SMALL.width(text).max(least_w));
        ui.label(cell, text, Text::SMALL.colour(colour).right());
    };
    // A narrow line has room for one note.
    if is_wide || (relay.is_none() && (is_usual || colour == BAD)) {
        note(&quality, colour, if is_wide { 10.0 } else { 0.0 });
    } else if relay.is_none() {
        note(member.method.name(), ACCENT, 0.0);
    }
    if let Some(relay) = relay {
        // It shares the room with the name, and either can be long.
        let cell = room.cut_right(Text::SMALL.width(&relay).min(room.w * 0.55));
        ui.label(cell, &relay, Text::SMALL.colour(ACCENT).right().may_shorten());
    } else if is_wide && !is_usual {
        note(&format!("on {}", member.method), ACCENT, 0.0);
    } else if is_wide {
        let vehicle = &ModelFile::of(member.profile.kind).title;
        note(&format!("{vehicle}{}", if member.is_leader { ", leads" } else { "" }), MUTED, 0.0);
    }
    ui.label(room, &member.profile.name, style.may_shorten());
}
