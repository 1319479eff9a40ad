//! What the middle of the screen says: countdowns, goals, warnings and points.

use crate::app::colour::Colour;
use crate::app::parts::wording::{ordinal, round_name};
use crate::app::pickups;
use crate::app::screens::hud::damage;
use crate::app::ui::theme::{ACCENT, BAD, CORNER, GOOD, INK};
use crate::app::ui::{Rect, Text, Ui};
use shunt_game::{
    CELEBRATION_S, Fault, Lap, MatchMode, MatchView, Outcome, Phase, SHIELD_S, Scoreboard, lap_time,
};

/// How long "GO!", a lap's time and a hit's points stay up.
pub(super) const FLASH_S: f64 = 1.5;
const CAPTION_HEIGHT: f32 = 3.6;
const LARGE: f32 = 7.0;

pub(super) struct Flash {
    text: String,
    size: f32,
    colour: Colour,
    caption: Option<String>,
}

impl Flash {
    fn new(text: impl ToString, size: f32, colour: Colour) -> Self {
        Self { text: text.to_string(), size, colour, caption: None }
    }

    fn over(self, caption: impl ToString) -> Self {
        Self { caption: Some(caption.to_string()), ..self }
    }

    /// The most urgent thing to say. `hit` is the points of one that has just been dealt.
    pub(super) fn of(view: &MatchView, hit: Option<u32>) -> Option<Self> {
        let wreck = damage::headline(view).map(|(text, colour)| Self::new(text, 5.0, colour));
        let elapsed_s = match view.phase {
            Phase::Countdown { left_s } => {
                return Some(Self::new(left_s.ceil(), 14.0, Colour::WHITE).over(briefing(view)));
            }
            Phase::Running { elapsed_s, .. } => elapsed_s,
            Phase::Open | Phase::Over { .. } => return wreck,
        };
        let outside = view.time_to_return_s.map(|left_s| {
            Self::new("Back to the arena!", 5.5, BAD).over(format!("Wrecked in {}", left_s.ceil()))
        });
        let football = view.football.as_ref().and_then(|board| football(board, elapsed_s));
        let last_seconds = view.last_seconds().map(|left| Self::new(left, 11.0, ACCENT));
        (football.or(wreck).or(outside).or(last_seconds))
            .or((elapsed_s < FLASH_S / 2.0).then(|| Self::new("GO!", 14.0, GOOD)))
            .or_else(|| shields(view, elapsed_s))
            .or(hit.map(|points| Self::new(format!("+{points}"), 8.0, ACCENT)))
            .or_else(|| race(view))
    }

    pub(super) fn draw(&self, ui: &mut Ui, mut banner: Rect) {
        let room = banner.h - self.caption.as_ref().map_or(0.0, |_| CAPTION_HEIGHT + 1.2);
        let style = Text::HEADING.centre().shadow().may_shorten();
        let line = banner.cut_top(room.min(self.size * 1.3));
        // Only one line of large letters can be read over a busy scene.
        if self.caption.is_some() || self.size < LARGE {
            let (below, caption_w) = (self.caption.as_ref())
                .map_or((0.0, 0.0), |it| (CAPTION_HEIGHT + 2.2, style.size(3.2).width(it)));
            let w = style.size(self.size.min(room)).width(&self.text).max(caption_w);
            let card = Rect { h: line.h + below, ..line };
            ui.canvas.rounded(card.centred(w + 5.0, card.h), CORNER, INK.faded(0.6));
        }
        ui.label(line, &self.text, style.size(self.size.min(room)).colour(self.colour));
        if let Some(caption) = &self.caption {
            ui.label(Rect { h: CAPTION_HEIGHT, ..banner }, caption, style.size(3.2));
        }
    }
}

fn briefing(view: &MatchView) -> String {
    match (&view.football, view.round.1.mode) {
        (Some(board), _) => format!("Score in the {:?} goal", board.own.rival()),
        (_, MatchMode::Knockout) => "The last one running wins".into(),
        (_, MatchMode::Derby) => "Ram the others for points".into(),
        _ => round_name(view.round.1),
    }
}

fn shields(view: &MatchView, elapsed_s: f64) -> Option<Flash> {
    let is_due = |from_s| (from_s..from_s + 1.5 * FLASH_S).contains(&elapsed_s);
    match view.round.1.mode {
        MatchMode::Knockout if is_due(FLASH_S / 2.0) => {
            Some(Flash::new("Shields up", 5.5, damage::SHIELD).over("No wrecks yet"))
        }
        MatchMode::Knockout if is_due(SHIELD_S) => {
            Some(Flash::new("Shields down!", 5.5, BAD).over("One wreck and out"))
        }
        _ => None,
    }
}

fn football(board: &Scoreboard, elapsed_s: f64) -> Option<Flash> {
    let is_fresh = |time_s: f64| (0.0..2.0 * FLASH_S).contains(&(elapsed_s - time_s));
    match (board.stoppage(elapsed_s), &board.crossing) {
        (Some((goal, ..CELEBRATION_S)), _) => {
            let caption = goal.scorer.as_deref().unwrap_or("Own goal");
            Some(Flash::new("GOAL!", 12.0, Colour::paint(goal.team as u8)).over(caption))
        }
        (Some(_), _) => Some(Flash::new("Kick-off", 6.0, Colour::WHITE)),
        (_, Some((name, team, time_s))) if is_fresh(*time_s) => Some(
            Flash::new(name, 5.0, Colour::paint(*team as u8)).over(format!("moves to {team:?}")),
        ),
        _ => is_fresh(board.full_time_s)
            .then(|| Flash::new("Extra time", 6.0, ACCENT).over("The next goal wins")),
    }
}

fn race(view: &MatchView) -> Option<Flash> {
    let Some(lap) = view.lap else {
        let (position, own) = view.own_standing()?;
        let is_home = matches!(own.outcome, Outcome::Finished { .. });
        return is_home.then(|| Flash::new(format!("Finished {}", ordinal(position)), 6.0, ACCENT));
    };
    if let Some(fault) = lap.fault {
        let (text, caption) = match fault {
            Fault::MissedGate => ("Missed a gate", "You will be put back"),
            Fault::Stuck => ("Stuck?", "Reset puts you back"),
            Fault::WrongWay => ("Wrong way!", "Turn round, or Reset"),
            Fault::OffCourse => ("Off the course", "Reset puts you back"),
        };
        return Some(Flash::new(text, 5.0, BAD).over(caption));
    }
    takedown(view).or_else(|| lap_flash(view, lap)).or_else(|| {
        let (.., use_of_it) =
            pickups::look(view.new_pickup?, view.own()?.profile.kind.spec().medium);
        Some(Flash::new(use_of_it, 3.6, ACCENT))
    })
}

fn takedown(view: &MatchView) -> Option<Flash> {
    let own = view.own()?.player;
    let name = |player| Some(&damage::member(view, player)?.profile.name);
    let mut recent = view.takedowns.iter().rev().filter(|it| it.age_s < 1.5 * FLASH_S);
    let latest = recent.find(|it| it.victim == own || it.by == Some(own))?;
    // One line, since a card would hide the road.
    Some(if latest.victim == own {
        Flash::new(format!("Taken down by {}", name(latest.by?)?), 3.6, BAD)
    } else {
        Flash::new("TAKEDOWN! +boost", 5.5, ACCENT)
    })
}

fn lap_flash(view: &MatchView, lap: Lap) -> Option<Flash> {
    let last_s = lap.last_s.filter(|_| lap.time_s.is_some_and(|time_s| time_s < 2.0 * FLASH_S))?;
    let lead = if lap.number == view.round.1.laps { "Last lap! " } else { "" };
    Some(Flash::new(format!("{lead}{}", lap_time((last_s * 1000.0) as u32)), 5.0, Colour::WHITE))
}
