//! Two teams and one ball.
//!
//! The ball's owner claims a goal for the present kick-off. Each player then sets up the next
//! kick-off for itself, so nothing more depends on the scorer.

use std::cmp::Reverse;
use std::hash::{Hash, Hasher};

use glam::Vec3;
use siphasher::sip::SipHasher24;

use super::milliseconds;
use crate::vehicles::Vehicles;
use crate::{Goal, Ledger, Round, Rules, Seat, Session, Team};
use shunt_net::{MAX_PLAYERS, PlayerId};

/// Play goes on for this long after a goal, and then everyone is held for the kick-off.
pub const CELEBRATION_S: f64 = 2.5;
const KICK_OFF_S: f64 = 1.5;
/// A draw goes on for up to this long, until the next goal.
const EXTRA_TIME_S: f64 = 60.0;

/// How a game stands, for one player.
#[derive(Clone, Debug, PartialEq)]
pub struct Scoreboard {
    /// In the order of [`Team::ALL`].
    pub goals: [u8; 2],
    pub own: Team,
    pub ball: Vec3,
    pub latest: Option<GoalNotice>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct GoalNotice {
    pub team: Team,
    /// `None` for an own goal.
    pub scorer: Option<String>,
    /// From the start of the round.
    pub time_s: f64,
}

impl Scoreboard {
    pub(super) fn new(session: &Session, rules: Rules, own: Team, ball: Vec3) -> Self {
        let ledger = session.ledger();
        let notice = |goal: Goal| {
            let is_scorer = |seat: &&Seat| {
                Some(seat.id.short()) == goal.by
                    && ledger.record(seat.id).is_some_and(|it| it.team == Some(goal.team))
            };
            let scorer = session.seats().find(is_scorer).map(|seat| seat.profile.name.clone());
            GoalNotice { team: goal.team, scorer, time_s: goal.time_s() }
        };
        let latest = counted_goals(ledger, rules).last().map(notice);
        Self { goals: score(ledger, rules), own, ball, latest }
    }
}

/// Claims a goal if this player owns the ball, and it is in a net.
pub(super) fn judge(session: &mut Session, vehicles: &Vehicles, kick_off: u8, now_s: f64) {
    let (ledger, me) = (session.ledger(), session.own_seat().id);
    if let Some(pitch) = &vehicles.map().pitch
        && let Some(ball) = vehicles.prop(pitch.ball).filter(|ball| ball.owner == Some(me))
        && let Some(end) = pitch.goal_holding(ball.pose.position)
        && ledger.goals().all(|goal| goal.kick_off < kick_off)
    {
        session.claim_goal(Goal {
            round: ledger.round_id(),
            kick_off,
            term: Reverse(ledger.agenda().mandate.term()),
            time_ms: milliseconds(now_s),
            team: Team::ALL[end].rival(),
            by: ball.struck_by.map(|id| id.short()),
        });
    }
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
    Some((goal.kick_off + 1, goal.time_s() + CELEBRATION_S + KICK_OFF_S))
}

pub(super) fn length_s(ledger: &Ledger, rules: Rules, elapsed_s: f64) -> f64 {
    let full_time_s = f64::from(rules.length_s);
    let [red, blue] = tally(|| ledger.goals().filter(|goal| goal.time_s() < full_time_s));
    if red != blue || elapsed_s < full_time_s {
        return full_time_s;
    }
    let late = ledger.goals().map(|goal| goal.time_s()).filter(|&time_s| time_s >= full_time_s);
    late.map(|time_s| time_s + CELEBRATION_S).fold(full_time_s + EXTRA_TIME_S, f64::min)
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

/// A bit for each number that plays in blue. People are dealt out first, in a new order each round,
/// then bots, and then the numbers that latecomers will get.
pub(super) fn deal_teams(present: &[&Seat], serial: u32) -> u16 {
    let mut numbers: Vec<u8> = (0..MAX_PLAYERS).collect();
    numbers.sort_by_key(|&number| match present.iter().find(|seat| seat.number.0 == number) {
        Some(seat) => {
            let mut hasher = SipHasher24::new();
            (serial, number).hash(&mut hasher);
            (u8::from(seat.is_bot), hasher.finish())
        }
        None => (2, number.into()),
    });
    numbers.iter().skip(1).step_by(2).fold(0, |blues, number| blues | 1 << number)
}

/// A player's team, and its place in the line-up. Before any round, numbers alternate.
pub(super) fn line_up(round: Option<Round>, PlayerId(number): PlayerId) -> (Team, u8) {
    let (grid, blues) = round.map_or((0, 0xaaaa), |round| (round.grid, round.blues));
    let team = Team::ALL[usize::from(blues >> number & 1)];
    let mates = if team == Team::Blue { blues } else { !blues };
    let lower = (1 << number) - 1;
    let ahead = if grid >> number & 1 == 1 { grid & lower } else { grid | lower };
    (team, (mates & ahead).count_ones() as u8)
}
