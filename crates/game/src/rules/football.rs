//! Two teams and one ball.
//!
//! The ball's owner claims a goal for the present kick-off. Each player then sets up the next
//! kick-off for itself, so nothing more depends on the scorer.

use std::cmp::Reverse;

use glam::Vec3;

use super::{milliseconds, teams};
use crate::vehicles::Vehicles;
use crate::{Goal, Ledger, Rules, Session, Team};
use shunt_net::ShortId;
use shunt_sim::Objective;

/// Play goes on for this long after a goal. Everyone is then held, for its replay and the kick-off.
pub const CELEBRATION_S: f64 = 2.0;
pub const REPLAY_S: f64 = 4.0;
/// From a goal to the next kick-off. The game's clock stops for it.
pub const STOPPAGE_S: f64 = CELEBRATION_S + REPLAY_S + 1.5;
/// A shot that a defender touches is still the attacker's goal, if it is in this soon.
const DEFLECTION_S: f64 = 2.5;
/// A draw goes on for up to this long, until the next goal.
const EXTRA_TIME_S: f64 = 60.0;

/// How a game stands, for one player.
#[derive(Clone, Debug, PartialEq)]
pub struct Scoreboard {
    /// In the order of [`Team::ALL`].
    pub goals: [u8; 2],
    pub own: Team,
    pub ball: Vec3,
    /// In order.
    pub scored: Vec<GoalNotice>,
    /// When extra time begins, from the start of the round.
    pub full_time_s: f64,
    /// The name of the latest bot to change sides, its new team, and when it did.
    pub crossing: Option<(String, Team, f64)>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct GoalNotice {
    pub team: Team,
    /// `None` for an own goal.
    pub scorer: Option<String>,
    /// From the start of the round.
    pub time_s: f64,
    /// The same without the stoppages.
    pub played_s: f64,
}

impl Scoreboard {
    pub(super) fn new(session: &Session, rules: Rules, ball: Vec3) -> Self {
        let ledger = session.ledger();
        let notice = |(earlier, goal): (u8, Goal)| {
            let scorer = session.seats().find(|seat| Some(seat.id.short()) == goal.by);
            let (scorer, time_s) = (scorer.map(|seat| seat.profile.name.clone()), goal.time_s());
            let played_s = (time_s - f64::from(earlier) * STOPPAGE_S).max(0.0);
            GoalNotice { team: goal.team, scorer, time_s, played_s }
        };
        let crossed = ledger.records().filter(|(_, record)| record.count > 0);
        let crossing = crossed.max_by_key(|(_, it)| it.time_ms).and_then(|(id, it)| {
            Some((session.seat(id)?.profile.name.clone(), it.team?, f64::from(it.time_ms) / 1000.0))
        });
        Self {
            goals: score(ledger, rules),
            own: teams::team_of(session, session.own_seat()),
            ball,
            scored: (0..).zip(counted_goals(ledger, rules)).map(notice).collect(),
            full_time_s: full_time_s(ledger, rules),
            crossing,
        }
    }

    /// The goal that play has stopped for, and how long ago it was scored.
    pub fn stoppage(&self, elapsed_s: f64) -> Option<(&GoalNotice, f64)> {
        let goal = self.scored.last()?;
        Some((goal, (elapsed_s - goal.time_s).max(0.0))).filter(|&(_, age_s)| age_s < STOPPAGE_S)
    }
}

#[derive(Default)]
pub(super) struct GoalJudge {
    /// For each team, its player who last struck the ball, and until when nobody else had.
    strikers: [Option<(ShortId, f64)>; 2],
}

impl GoalJudge {
    /// Claims a goal if this player owns the ball, and it is in a net.
    pub(super) fn judge(
        &mut self,
        session: &mut Session,
        vehicles: &Vehicles,
        kick_off: u8,
        now_s: f64,
    ) {
        let (ledger, me) = (session.ledger(), session.own_seat().id);
        let Some(pitch) = &vehicles.map().pitch else { return };
        let Some(ball) = vehicles.prop(pitch.ball) else { return };
        if let Some(seat) = ball.struck_by.and_then(|id| session.seat(id)) {
            self.strikers[teams::team_of(session, seat) as usize] = Some((seat.id.short(), now_s));
        }
        if ball.owner == Some(me)
            && let Some(end) = pitch.goal_holding(ball.pose.position)
            && ledger.goals().all(|goal| goal.kick_off < kick_off)
        {
            let team = Team::ALL[end].rival();
            let striker = self.strikers[team as usize].filter(|it| now_s - it.1 < DEFLECTION_S);
            session.claim_goal(Goal {
                round: ledger.round_id(),
                kick_off,
                term: Reverse(ledger.agenda().mandate.term()),
                time_ms: milliseconds(now_s),
                team,
                by: striker.map(|(id, _)| id),
            });
        }
    }
}

pub(super) fn objective(session: &Session, vehicles: &Vehicles) -> Option<Objective> {
    let team = teams::team_of(session, session.own_seat());
    let mates = session.links().filter(|link| teams::team_of(session, &link.seat) == team);
    let mates = mates.filter_map(|link| vehicles.running(link.seat.id)).collect();
    Some(Objective::Ball { ball: vehicles.ball()?, own_end: team as usize, mates })
}

/// When no goal can count, the ball's owner fetches it from the net.
pub(super) fn fetch_ball(session: &Session, vehicles: &mut Vehicles) {
    if let Some(pitch) = &vehicles.map().pitch
        && let Some(ball) = vehicles.prop(pitch.ball)
        && ball.owner == Some(session.own_seat().id)
        && pitch.goal_holding(ball.pose.position).is_some()
    {
        vehicles.teleport_prop(pitch.ball, vehicles.map().props[pitch.ball].motion);
    }
}

/// The kick-off that follows the latest goal, once that has been celebrated, and when in the round
/// it is taken.
pub(super) fn due_kick_off(ledger: &Ledger, now_s: f64) -> Option<(u8, f64)> {
    let goal = ledger.goals().last().filter(|goal| now_s >= goal.time_s() + CELEBRATION_S)?;
    Some((goal.kick_off + 1, goal.time_s() + STOPPAGE_S))
}

fn full_time_s(ledger: &Ledger, rules: Rules) -> f64 {
    let add_on = |end_s, goal: Goal| if goal.time_s() < end_s { end_s + STOPPAGE_S } else { end_s };
    ledger.goals().fold(rules.length_s.into(), add_on)
}

pub(super) fn length_s(ledger: &Ledger, rules: Rules, elapsed_s: f64) -> f64 {
    let full_time_s = full_time_s(ledger, rules);
    let [red, blue] = tally(|| ledger.goals().filter(|goal| goal.time_s() < full_time_s));
    if red != blue || elapsed_s < full_time_s {
        return full_time_s;
    }
    let late = ledger.goals().map(|goal| goal.time_s()).filter(|&time_s| time_s >= full_time_s);
    late.map(|time_s| time_s + CELEBRATION_S + REPLAY_S).fold(full_time_s + EXTRA_TIME_S, f64::min)
}

/// The other side of a partition may have played on after the game was decided.
pub(super) fn counted_goals(ledger: &Ledger, rules: Rules) -> impl Iterator<Item = Goal> {
    let length_s = length_s(ledger, rules, f64::INFINITY);
    ledger.goals().filter(move |goal| goal.time_s() < length_s)
}

pub(super) fn score(ledger: &Ledger, rules: Rules) -> [u8; 2] {
    tally(|| counted_goals(ledger, rules))
}

fn tally<I: Iterator<Item = Goal>>(goals: impl Fn() -> I) -> [u8; 2] {
    Team::ALL.map(|team| goals().filter(|goal| goal.team == team).count() as u8)
}
