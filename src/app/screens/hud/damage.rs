//! What is left of the player's vehicle, and who has wrecked whom.

use crate::app::colour::Colour;
use crate::app::ui::theme::{ACCENT, BAD, GOOD, INK};
use crate::app::ui::{Icon, Rect, Text, Ui};
use shunt_game::{Damage, LinkState, MatchMode, MatchView, Member, Phase, Record, WreckNotice};
use shunt_net::PlayerId;

pub(super) const GAUGE_HEIGHT: f32 = 2.0;
pub(super) const SHIELD: Colour = Colour::hex(0x6fe3ff);
/// How long a wreck stays in the feed, and in the middle of the screen for the two who were in it.
const FEED_S: f64 = 6.0;
const HEADLINE_S: f64 = 2.5;
const LINE_HEIGHT: f32 = 3.9;
const WIDEST_NAME: f32 = 14.0;

/// One light for each level of damage that the vehicle can still take.
pub(super) fn gauge(ui: &mut Ui, rect: Rect, damage: Damage, is_shielded: bool) {
    let left = Damage::WRECK_LEVEL - damage.level();
    let colour = match left {
        _ if is_shielded => SHIELD,
        0..=2 => BAD,
        3..=4 => ACCENT,
        _ => GOOD,
    };
    ui.canvas.rounded(rect, rect.h / 2.0, INK.faded(0.55));
    let (row, count) = (rect.inset(0.4 * rect.h, 0.25 * rect.h), Damage::WRECK_LEVEL);
    for light in 0..count {
        let w = row.w / f32::from(count);
        let cell = Rect { x: row.x + f32::from(light) * w, w, ..row }.inset(0.15, 0.0);
        ui.canvas.rounded(cell, 0.3, if light < left { colour } else { Colour::WHITE.faded(0.2) });
    }
}

/// The latest wrecks and takedowns, newest first, against the right of `area`: who caused each, a burst, and its victim.
pub(super) fn feed(ui: &mut Ui, area: Rect, view: &MatchView) {
    let mut all = [&view.takedowns[..], &view.wrecks].concat();
    all.sort_by(|a, b| b.age_s.total_cmp(&a.age_s));
    let recent = all.iter().rev().filter(|wreck| wreck.age_s < FEED_S);
    // On the smallest phone, the one line takes the gap over the pedals.
    let room = ((area.h / LINE_HEIGHT) as usize).clamp(1, 4);
    for (index, wreck) in recent.take(room).enumerate() {
        let Some(victim) = member(view, wreck.victim) else { continue };
        let by = wreck.by.and_then(|by| member(view, by));
        let style = Text::BODY.size(2.5).centre().may_shorten();
        let width = |member: &Member| style.width(&member.profile.name).min(WIDEST_NAME) + 3.0;
        let (h, y) = (LINE_HEIGHT - 0.4, area.y + index as f32 * LINE_HEIGHT);
        let w = by.map_or(0.0, width) + h + width(victim);
        let line = Rect { x: area.right() - w, y, w, h };
        ui.canvas.rounded(line, 0.9, INK.faded(0.72));
        let burst = Rect { x: line.right() - width(victim) - h, w: h, ..line };
        ui.icon(burst.inset(0.5, 0.5), Icon::Burst, ACCENT);
        let left = by.map(|by| (by, line.x, line.x));
        for (member, x, stripe_x) in
            left.into_iter().chain([(victim, burst.right() - 1.0, line.right() - 1.0)])
        {
            let (paint, is_own) =
                (Colour::paint(member.profile.colour), member.link_state == LinkState::Own);
            ui.canvas.rounded(Rect { x: stripe_x, w: 1.0, ..line }, 0.45, paint);
            let room =
                Rect { x: x + if x == line.x { 1.8 } else { 1.2 }, w: width(member) - 2.0, ..line };
            ui.label(room, &member.profile.name, if is_own { style.colour(ACCENT) } else { style });
        }
    }
}

/// For the middle of the screen, if the player has just been wrecked or has just wrecked someone.
pub(super) fn headline(view: &MatchView) -> Option<(String, Colour)> {
    let own = view.own()?.player;
    let name = |player| member(view, player).map(|member| &member.profile.name);
    let recent = || view.wrecks.iter().rev().filter(|wreck| wreck.age_s < HEADLINE_S);
    if let Some(&WreckNotice { by, .. }) = recent().find(|wreck| wreck.victim == own) {
        let text = by.and_then(name).map_or("Wrecked!".into(), |by| format!("Wrecked by {by}"));
        return Some((text, BAD));
    }
    let victim = name(recent().find(|wreck| wreck.by == Some(own))?.victim)?;
    let scores =
        view.round.1.mode == MatchMode::Derby && matches!(view.phase, Phase::Running { .. });
    let points = if scores { format!("  +{}", Record::WRECK_POINTS) } else { String::new() };
    Some((format!("You wrecked {victim}{points}"), ACCENT))
}

pub(super) fn member(view: &MatchView, player: PlayerId) -> Option<&Member> {
    view.members.iter().find(|member| member.player == player)
}
