//! The round, over the game: the invitation, the countdown, laps, scores and positions.

mod flash;

use self::flash::{FLASH_S, Flash};
use crate::app::colour::Colour;
use crate::app::context::{Context, Request};
use crate::app::gaps::Gaps;
use crate::app::match_state::MatchState;
use crate::app::parts::link;
use crate::app::parts::player_list::{lines, player_line};
use crate::app::parts::ready::{has_next_round, ready_button};
use crate::app::parts::wording::{clock, ordinal, rules_name, sentence};
use crate::app::route::{Route, Transition};
use crate::app::ui::theme::{ACCENT, BAD, CORNER, INK, MUTED};
use crate::app::ui::{Rect, THUMB, Text, Tone, Typed, Ui};
use crate::live::Invitation;
use shunt_game::{
    CupStage, LinkState, MatchCommand, MatchView, Outcome, Phase, STOPPAGE_S, Scoreboard, Team,
};

/// A race's time limit is only shown when it is near.
const HURRY_S: f64 = 31.0;
const LINE_HEIGHT: f32 = 3.5;

/// The places that the HUD keeps free for the round.
pub(super) struct Slots {
    /// At the top, between the buttons and the minimap: 9 units tall and at least 17 wide.
    pub status: Rect,
    /// At the left, under the buttons. `None` while the netcode overlay is using it.
    pub side: Option<Rect>,
    /// In the middle, for a countdown or a short message. `None` with the overlay too.
    pub banner: Option<Rect>,
}

#[derive(Default)]
pub(super) struct RoundHud {
    /// The round whose results have been opened.
    results_of: Option<u32>,
    points: u32,
    /// The points of the latest hit, and when in the round they came.
    hit: Option<(u32, f64)>,
}

impl RoundHud {
    pub(super) fn frame(
        &mut self,
        ui: &mut Ui,
        context: &mut Context,
        slots: &Slots,
    ) -> Transition {
        let MatchState { view: Some(view), invitation, trouble, .. } = &context.match_state else {
            return Transition::Stay;
        };
        context.next_gate = view.lap.map(|lap| lap.next_gate);
        self.follow_points(view);

        let is_opened = status(ui, slots.status, view, invitation.as_ref())
            || ui.was_typed(Typed::Character('l'));
        let is_lost = link::lost(view).is_some();
        match (slots.side, view.phase) {
            (Some(side), Phase::Running { .. })
                if is_lost && !view.share.is_waiting() && view.is_leading() =>
            {
                // Not primary, or a gamepad's action button would press it.
                let is_tapped = ui.button(Rect { h: THUMB, ..side }, "New round", Tone::Plain);
                context.requests.extend(is_tapped.then_some(Request::Match(MatchCommand::Start)));
            }
            (Some(side), Phase::Running { .. }) if view.football.is_none() => {
                positions(ui, side, view, &context.match_state.gaps)
            }
            (Some(side), Phase::Open) if has_next_round(view) => {
                context.requests.extend(start_button(ui, Rect { h: THUMB, ..side }, view))
            }
            _ => {}
        }
        let trouble = trouble.map(sentence).or_else(|| link::lost(view));
        match (slots.banner, Flash::of(view, self.hit.map(|(points, _)| points)), trouble) {
            (Some(banner), Some(flash), _) => flash.draw(ui, banner),
            (Some(banner), None, Some(trouble)) => {
                let style = Text::SMALL.size(2.6).colour(ACCENT).centre();
                let wide = banner.centred(70.0, banner.h);
                let card =
                    Rect { h: wide.h.min(style.height(&trouble, wide.w - 2.0) + 1.0), ..wide };
                ui.panel(card);
                ui.paragraph(card.inset(1.0, 0.5), &trouble, style);
            }
            _ => {}
        }

        let is_over = matches!(view.phase, Phase::Over { .. });
        let was_shown =
            std::mem::replace(&mut self.results_of, is_over.then_some(view.round.0)).is_some();
        match (is_over, is_opened) {
            (true, _) if is_opened || !was_shown => Transition::Open(Route::Results),
            (false, true) => Transition::Open(Route::Lobby { round: view.round.0 }),
            _ => Transition::Stay,
        }
    }

    fn follow_points(&mut self, view: &MatchView) {
        let points = match view.own_standing().map(|(_, own)| own.outcome) {
            Some(Outcome::Scored { points, .. }) => points,
            _ => 0,
        };
        let gain = points.saturating_sub(std::mem::replace(&mut self.points, points));
        self.hit = match view.phase {
            Phase::Running { elapsed_s, .. } if gain > 0 => Some((gain, elapsed_s)),
            Phase::Running { elapsed_s, .. } => {
                self.hit.filter(|(_, at_s)| elapsed_s - at_s < FLASH_S)
            }
            _ => None,
        };
    }
}

/// Returns whether it was pressed.
fn status(ui: &mut Ui, rect: Rect, view: &MatchView, invitation: Option<&Invitation>) -> bool {
    let (rules, own) = (view.round.1, view.own_standing());
    let place = own
        .map(|(position, _)| format!("{} of {}", ordinal(position), view.standings.len()))
        .unwrap_or_default();
    let (main, caption) = match (view.phase, own.map(|(_, own)| own.outcome)) {
        (Phase::Open, _) => {
            let way_in = invitation.map(|to| {
                to.code.as_ref().map_or("Tap for the address".into(), |code| {
                    format!("{} {code}", if rect.w < 22.0 { "Code" } else { "Your code" })
                })
            });
            (
                format!("Lobby ({})", view.members.len()),
                way_in.unwrap_or_else(|| rules_name(view.next_rules)),
            )
        }
        (Phase::Countdown { left_s }, _) => {
            let round =
                view.cup.as_ref().map(|cup| format!("Round {} of {}", cup.round, CupStage::ROUNDS));
            (round.unwrap_or_else(|| format!("Start in {:.0}", left_s.ceil())), rules_name(rules))
        }
        (Phase::Running { left_s, elapsed_s }, Some(Outcome::Played { team, .. })) => {
            let stoppage = view.football.as_ref().and_then(|board| board.stoppage(elapsed_s));
            let stopped_s = stoppage.map_or(0.0, |(_, age_s)| STOPPAGE_S - age_s);
            (clock(left_s - stopped_s), format!("You are {team:?}"))
        }
        (Phase::Running { elapsed_s, .. }, Some(Outcome::Lasted { .. })) => {
            let is_running = |outcome| matches!(outcome, Outcome::Lasted { out_ms: None, .. });
            let running = view.standings.iter().filter(|it| is_running(it.outcome)).count();
            let left_s = (f64::from(rules.length_s) - elapsed_s).max(0.0);
            let shields = view.shield_left_s().map(|left_s| format!("Shields {}", clock(left_s)));
            let closes = format!("Closes in {}", clock(left_s));
            (format!("{running} left"), shields.unwrap_or(closes))
        }
        (Phase::Running { left_s, .. }, Some(outcome @ Outcome::Scored { .. })) => {
            (clock(left_s), outcome.to_string())
        }
        (Phase::Running { left_s, elapsed_s }, _) => {
            let time = if left_s < HURRY_S {
                format!("{} left", clock(left_s))
            } else {
                clock(elapsed_s.floor())
            };
            (
                place,
                view.lap.map_or(time.clone(), |lap| {
                    format!("Lap {}/{}  {time}", lap.number, rules.laps)
                }),
            )
        }
        (Phase::Over { .. }, _) => ("Results".into(), place),
    };
    let (caption, colour) =
        link::lost(view).map_or((caption, ACCENT), |_| ("Link lost".into(), BAD));
    // Glass alone leaves the caption unreadable against a cloud.
    let rect = rect.centred(27.0, rect.h);
    ui.canvas.rounded(rect, CORNER, INK.faded(0.55));
    let (face, clicked) = ui.tile(rect, "Match", Tone::Glass);
    let mut face = face.inset(1.0, 0.7);
    ui.label(face.cut_bottom(2.4), &caption, Text::BODY.size(2.5).centre().colour(colour));
    if let (Some(board), Phase::Running { .. }) = (&view.football, view.phase) {
        goals(ui, &mut face, board);
    }
    ui.label(face, &main, Text::BUTTON.size(4.2));
    clicked
}

/// Cuts each team's goals off one side of `face`.
fn goals(ui: &mut Ui, face: &mut Rect, board: &Scoreboard) {
    for (cell, team) in [face.cut_left(5.0), face.cut_right(5.0)].into_iter().zip(Team::ALL) {
        ui.canvas.rounded(cell.inset(0.0, -0.3), CORNER / 2.0, Colour::paint(team as u8));
        ui.label(cell, &board.goals[team as usize].to_string(), Text::BUTTON.size(3.8));
    }
}

/// A leader with no other person to wait for just starts.
fn start_button(ui: &mut Ui, rect: Rect, view: &MatchView) -> Option<Request> {
    if view.members.iter().any(|member| {
        matches!(member.link_state, LinkState::Linked { .. } | LinkState::Connecting)
            && !member.is_bot
    }) {
        return ready_button(ui, rect, view, "Ready");
    }
    (ui.button(rect, "Start", Tone::Primary.only_if(view.can_start)) || ui.was_typed(Typed::Enter))
        .then_some(Request::Match(MatchCommand::Start))
}

/// The leaders, and the player too if it is not among them. A gap is from the player: less is ahead.
fn positions(ui: &mut Ui, side: Rect, view: &MatchView, gaps: &Gaps) {
    let room = ((side.h / LINE_HEIGHT) as usize).min(5);
    let mut shown: Vec<_> = (1..).zip(&view.standings).take(room).collect();
    if let (Some(own), Some(last)) =
        (view.own_standing().filter(|&(position, _)| position > room), shown.last_mut())
    {
        *last = own;
    }
    let area = Rect { h: shown.len() as f32 * LINE_HEIGHT, ..side };
    for (line, (position, standing)) in lines(area, shown.len()).zip(shown) {
        let (mut room, style) = player_line(ui, line, &standing.profile, standing.is_own);
        match standing.outcome {
            Outcome::Scored { points, .. } => {
                ui.label(room.cut_right(5.8), &points.to_string(), style.right())
            }
            Outcome::Lasted { out_ms: Some(_), .. } => {
                ui.label(room.cut_right(4.5), "out", style.right().colour(MUTED))
            }
            _ => {
                let own = view.own_standing().filter(|_| !standing.is_own);
                let gap = own.and_then(|(own_position, own)| match position < own_position {
                    true => gaps.between(standing, own).map(|gap_s| ('-', gap_s)),
                    false => gaps.between(own, standing).map(|gap_s| ('+', gap_s)),
                });
                if let Some((sign, gap_s)) = gap {
                    let text = format!("{sign}{gap_s:.*}", usize::from(gap_s < 9.95));
                    ui.label(
                        room.cut_right(style.width("+888")),
                        &text,
                        style.right().colour(MUTED),
                    );
                }
            }
        }
        ui.label(room, &format!("{position} {}", standing.profile.name), style.may_shorten());
    }
}
