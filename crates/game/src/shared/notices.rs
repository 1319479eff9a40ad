//! What a player is told of the match itself: who comes and goes, and what a reunion has discarded.

use std::collections::{BTreeMap, VecDeque};
use std::fmt;

use super::{Agenda, Session};
use shunt_net::PublicId;

const MOST_KEPT: usize = 8;
/// Whoever is heard this soon after joining was there first.
const ARRIVING_S: f64 = 2.0;
/// Long enough to tell one player's silence from everyone's.
const SURE_S: f64 = 1.0;

#[derive(Clone, Debug, PartialEq)]
pub enum Notice {
    Joined(String),
    Left(String),
    DroppedOut(String),
    Returned(String),
    /// `None` is this player.
    Leads(Option<String>),
    RoundsDiscarded,
    RoundMissed,
    ScoreDiscarded,
    GoalDiscarded,
    RuledOut,
}

impl Notice {
    /// Whether it says what became of this player's own game.
    pub fn is_loss(&self) -> bool {
        use Notice::*;
        !matches!(self, Joined(_) | Left(_) | DroppedOut(_) | Returned(_) | Leads(_))
    }
}

impl fmt::Display for Notice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Joined(name) => write!(f, "{name} joined"),
            Self::Left(name) => write!(f, "{name} left"),
            Self::DroppedOut(name) => write!(f, "{name} dropped out"),
            Self::Returned(name) => write!(f, "{name} is back"),
            Self::Leads(Some(name)) => write!(f, "{name} leads the match"),
            Self::Leads(None) => f.pad("You lead the match"),
            Self::RoundsDiscarded => {
                f.pad("The others played on, so your rounds apart do not count")
            }
            Self::RoundMissed => f.pad("The others started a round while your link was lost"),
            Self::ScoreDiscarded => f.pad("The round was decided while your link was lost"),
            Self::GoalDiscarded => f.pad("A goal scored over a lost link does not count"),
            Self::RuledOut => f.pad("You are out: your link was lost for too long"),
        }
    }
}

#[derive(Default)]
pub(super) struct Notices {
    /// With when each was given. The oldest is first.
    given: VecDeque<(f64, Notice)>,
    /// Each other person as last told: its name, and whether it is in touch.
    people: BTreeMap<PublicId, (String, bool)>,
    leader: Option<PublicId>,
    began_at: Option<f64>,
}

impl Notices {
    pub(super) fn give(&mut self, notice: Notice, now: f64) {
        if self.given.len() == MOST_KEPT {
            self.given.pop_front();
        }
        self.given.push_back((now, notice));
    }
}

impl Session {
    /// With their ages in seconds. The oldest is first.
    pub(crate) fn notices(&self, now: f64) -> Vec<(f64, Notice)> {
        self.state.notices.given.iter().map(|(at, notice)| (now - at, notice.clone())).collect()
    }

    /// Call it a few times a second. A side that is cut off is told that, and not of each player.
    pub(crate) fn notice_people(&mut self, now: f64) {
        let mut notices = std::mem::take(&mut self.state.notices);
        let is_arriving = now - *notices.began_at.get_or_insert(now) < ARRIVING_S;
        let is_sure = self.side_unchanged_s() >= SURE_S && !self.share(now).is_waiting();
        let (mut before, mut news) = (std::mem::take(&mut notices.people), Vec::new());
        for link in self.links().filter(|link| !link.seat.is_bot) {
            let (name, is_here) = (link.seat.profile.name.clone(), self.is_on_side(&link.seat));
            let told = match before.remove(&link.seat.id) {
                None if is_arriving => true,
                None if link.has_been_heard() => {
                    news.push(Notice::Joined(name.clone()));
                    true
                }
                None => continue,
                Some((_, told)) if told == is_here || !is_sure => told,
                Some(_) => {
                    let notice = if is_here { Notice::Returned } else { Notice::DroppedOut };
                    news.push(notice(name.clone()));
                    is_here
                }
            };
            notices.people.insert(link.seat.id, (name, told));
        }
        news.extend(before.into_values().map(|(name, _)| Notice::Left(name)));
        let leader = self.leader(now);
        if is_sure && notices.leader.replace(leader).is_some_and(|before| before != leader) {
            news.push(Notice::Leads(self.link(leader).map(|link| link.seat.profile.name.clone())));
        }
        news.into_iter().for_each(|notice| notices.give(notice, now));
        self.state.notices = notices;
    }

    /// Says what this player has lost by taking another leader's agenda in place of the one `before`.
    pub(super) fn notice_agenda(&mut self, before: &Agenda, now: f64) {
        let (after, me) = (self.ledger().agenda(), self.own_seat().id.short());
        let is_dropped = |agenda: &Agenda| agenda.dropped.iter().any(|&(id, _)| id == me);
        let notice = if after.round_id() == before.round_id() {
            (is_dropped(after) && !is_dropped(before)).then_some(Notice::RuledOut)
        } else if !before.mandate.leads_to(after.mandate)
            || after.round_id().serial <= before.round_id().serial
        {
            Some(Notice::RoundsDiscarded)
        } else {
            let is_missed = after.round.is_some_and(|round| !round.has_on_grid(self.number()));
            is_missed.then_some(Notice::RoundMissed)
        };
        notice.into_iter().for_each(|notice| self.state.notices.give(notice, now));
    }
}
