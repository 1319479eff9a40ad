//! The rounds of a match. Each player referees its own vehicle, and writes its own record.
//!
//! `docs/modes.md` gives the rules.

mod bomber;
mod boundary;
mod colour;
mod cup;
mod derby;
mod football;
mod knockout;
mod name;
mod phase;
mod pickups;
mod placement;
mod race;
mod respawn;
mod standings;
mod starter;
mod teams;
mod ties;
mod verdict;

use super::vehicles::Vehicles;
use super::{MatchMode, Pilot, Profile, Record, Rules, Session, Share};
use bomber::Bomber;
use boundary::Boundary;
use derby::DerbyJudge;
use football::GoalJudge;
use pickups::{Moment, PickupJudge};
use placement::{Hold, Placement, RefereedPilot, present_rules};
use race::RaceJudge;
use shunt_sim::{Arena, Map, Motion, Objective};
use starter::Starter;
use verdict::Arbiter;

pub use bomber::Sight;
pub(super) use cup::next_round;
pub use cup::{Award, Ballot, CupRow, CupTable};
pub use football::{CELEBRATION_S, GoalNotice, REPLAY_S, STOPPAGE_S, Scoreboard};
pub use knockout::SHIELD_S;
pub(super) use knockout::shield_left_s;
pub use name::can_draw;
pub use phase::Phase;
pub use pickups::{Cue, CueKind, Hand, PickupView, SHOCK_M, SLICK_M};
pub use race::{Fault, Lap};
pub use standings::{Outcome, Standing};
pub(super) use starter::{can_start, next_serial, start_round};

/// Whoever arrives in the middle of a round waits this long, to hear how it stands.
const CATCH_UP_S: f64 = 1.2;
const CHECK_EVERY_S: f64 = 0.2;

/// What a player would like to be. A round may give it another vehicle, and its team's colour.
#[derive(Clone)]
pub(super) struct Preference {
    /// A change of vehicle waits for the end of a round.
    pub profile: Profile,
    /// It keeps its vehicle, whatever the round is for.
    pub keeps_vehicle: bool,
}

pub(super) struct Referee {
    pub wanted: Preference,
    placed_for: Placement,
    hold: Option<Hold>,
    judges: Judges,
    starter: Starter,
    arbiter: Arbiter,
    checked_at: f64,
}

/// What is remembered within a round.
#[derive(Default)]
struct Judges {
    race: RaceJudge,
    pickups: PickupJudge,
    derby: DerbyJudge,
    boundary: Boundary,
    bomber: Bomber,
    goal: GoalJudge,
    /// In football, the one that this player last set up.
    kick_off: u8,
}

impl Referee {
    /// Also returns where the vehicle starts, on [`Self::map`].
    pub(super) fn new(session: &mut Session, wanted: Preference, now: f64) -> (Self, Motion) {
        let mut referee = Self {
            wanted,
            placed_for: Placement::of(session),
            hold: None,
            judges: Judges::default(),
            starter: Starter::default(),
            arbiter: Arbiter::default(),
            checked_at: now,
        };
        referee.wear_profile(session, now);
        let start = referee.place(session, session.state.resume_at, now);
        (referee, start)
    }

    /// Of the round, or of the warm-up. It is never a cup.
    pub(super) fn mode(&self) -> MatchMode {
        self.placed_for.mode
    }

    pub(super) fn map(&self) -> std::sync::Arc<Map> {
        let Placement { mode, map, .. } = self.placed_for;
        if mode.is_fight() { map.load_caged() } else { map.load() }
    }

    /// Has the vehicles on the right map, with the props laid out for this round and kick-off.
    pub(super) fn set_stage(&self, vehicles: &mut Vehicles) {
        vehicles.set_stage(self.map(), self.placed_for.round, self.judges.kick_off);
    }

    fn place(&mut self, session: &Session, was: Option<Motion>, now: f64) -> Motion {
        (self.placed_for, self.judges) = (Placement::of(session), Judges::default());
        let at = was.map_or_else(
            || self.placed_for.start(session, &self.map()),
            |Motion { position, rotation, .. }| Motion { position, rotation, ..Motion::default() },
        );
        let hold = |until| Some(Hold { at, until, is_in_place: was.is_some() });
        self.hold = match Phase::of(session, now) {
            Phase::Countdown { .. } => hold(None),
            Phase::Running { .. } => hold(Some(now + CATCH_UP_S)),
            Phase::Open | Phase::Over { .. } => None,
        };
        at
    }

    pub(super) fn before_physics(
        &mut self,
        session: &mut Session,
        vehicles: &mut Vehicles,
        now: f64,
    ) {
        if now - self.checked_at >= CHECK_EVERY_S {
            self.checked_at = now;
            self.check_match(session, now);
        }
        let place = if self.placed_for != Placement::of(session) {
            self.wear_profile(session, now);
            Some(self.place(session, None, now))
        } else {
            let respawn = || respawn::place(vehicles, session, self.placed_for.mode, now);
            respawn().or(self.follow_goals(session, vehicles.map(), now))
        };
        self.set_stage(vehicles);
        if let Some(place) = place {
            vehicles.place_vehicle(self.placed_for.kind, place);
            vehicles.repair();
        }
    }

    /// Returns where the vehicle must go, if it is time for a kick-off.
    fn follow_goals(&mut self, session: &Session, map: &Map, now: f64) -> Option<Motion> {
        let Phase::Running { elapsed_s, .. } = Phase::of(session, now) else { return None };
        let (number, taken_s) = football::due_kick_off(session.ledger(), elapsed_s)?;
        let is_new = std::mem::replace(&mut self.judges.kick_off, number) != number;
        // Whoever hears of it too late plays on from where it is.
        (is_new && elapsed_s < taken_s).then(|| {
            let at = self.placed_for.start(session, map);
            let until = Some(now + taken_s - elapsed_s);
            self.hold = Some(Hold { at, until, is_in_place: false });
            at
        })
    }

    /// Settles this player's profile, decides what a leader must, and starts a round once all are ready.
    fn check_match(&mut self, session: &mut Session, now: f64) {
        session.watch_side(now);
        session.notice_people(now);
        let phase = Phase::of(session, now);
        // Others wear their teams' colours, or may still do in the countdown after a game.
        if self.mode() != MatchMode::Football && !matches!(phase, Phase::Countdown { .. }) {
            self.wanted.profile.colour = colour::settle(self.wanted.profile.colour, session);
        }
        self.wear_profile(session, now);
        self.arbiter.update(session, phase, now);
        if matches!(phase, Phase::Over { .. }) {
            session.compare_results(now);
        }
        self.starter.update(session, phase, CHECK_EVERY_S, now);
    }

    fn wear_profile(&self, session: &mut Session, now: f64) {
        let (rules, mut profile) = (present_rules(session), self.wanted.profile.clone());
        match own_record(session).filter(|_| Phase::of(session, now).is_under_way()) {
            Some(entered) => profile.kind = entered.kind,
            None if self.wanted.keeps_vehicle => {}
            None => profile.kind = rules.vehicles.fit(profile.kind),
        }
        if rules.mode == MatchMode::Football && phase::scored_round(session.ledger()).is_some() {
            profile.colour = teams::line_up(session).0 as u8;
        }
        profile.name = name::settle(&profile.name, session);
        session.set_profile(&profile, now);
    }

    pub(super) fn guide<'a>(
        &self,
        pilot: &'a mut dyn Pilot,
        session: &Session,
        vehicles: &Vehicles,
        now: f64,
    ) -> RefereedPilot<'a> {
        let objective = match self.mode() {
            MatchMode::Football => football::objective(session, vehicles),
            MatchMode::Race => Some(Objective::Race(self.judges.pickups.race(vehicles))),
            MatchMode::Knockout => self.arena(session, vehicles.map(), now).map(Objective::Within),
            _ => None,
        };
        let held = self.hold.map(|hold| (hold.at, hold.end(session)));
        RefereedPilot { pilot, held, objective: objective.unwrap_or_default() }
    }

    pub(super) fn after_physics(
        &mut self,
        session: &mut Session,
        vehicles: &mut Vehicles,
        now: f64,
    ) {
        let phase = Phase::of(session, now);
        let is_catching_up =
            self.hold.is_some_and(|hold| hold.until.is_some_and(|until| now < until));
        let released = self.hold.take_if(|hold| now >= hold.end(session));
        // Those that come outside a round are dropped.
        let credits = if is_catching_up { 0 } else { session.state.take_wreck_credits() };
        if phase == Phase::Open {
            football::fetch_ball(session, vehicles);
        }
        if !matches!(phase, Phase::Running { .. }) {
            vehicles.reset_along = None;
        }
        // A benchmark's phases must be alike.
        let may_have_pickups = phase.is_under_way() && !session.state.is_benchmark;
        if !may_have_pickups {
            self.judges.pickups.end(vehicles);
        }
        let Some(round) =
            session.ledger().round().filter(|_| phase.is_under_way() && !is_catching_up)
        else {
            return;
        };
        let (known, Rules { mode, .. }) = (own_record(session), round.rules);
        let mut record = known.unwrap_or_else(|| Record {
            round: round.id,
            kind: self.placed_for.kind,
            team: (mode == MatchMode::Football).then(|| teams::line_up(session).0),
            ..Record::default()
        });
        let has_pickups = may_have_pickups && mode == MatchMode::Race && round.rules.has_pickups;
        if has_pickups {
            self.judges.pickups.prepare(vehicles, record.kind);
        }
        if let Phase::Running { elapsed_s, .. } = phase {
            if has_pickups {
                let is_racing = !race::has_finished(&record, round.rules, vehicles.map());
                let moment = &mut Moment { session, vehicles, kind: record.kind, elapsed_s, now };
                self.judges.pickups.judge(moment, &mut record, is_racing, credits);
            }
            if let Some(arena) = self.arena(session, vehicles.map(), now) {
                self.judges.derby.judge(&mut record, session, vehicles, elapsed_s);
                derby::score_wrecks(&mut record, credits, elapsed_s);
                self.judges.boundary.watch(&arena, round.rules, vehicles, elapsed_s);
            }
            if round.cup.is_some() {
                cup::note_hardest_hit(&mut record, vehicles);
            }
            let must_go_back = released.is_some_and(|hold| !hold.is_in_place) && record.count > 0;
            match mode {
                MatchMode::Race if must_go_back => race::put_back(&record, vehicles),
                MatchMode::Race => {
                    self.judges.race.judge(&mut record, round.rules, vehicles, elapsed_s);
                }
                MatchMode::Knockout => {
                    knockout::judge(&mut record, known.is_none(), session, vehicles, elapsed_s);
                }
                MatchMode::Football => {
                    if session.share(now) == Share::Majority {
                        self.judges.goal.judge(session, vehicles, self.judges.kick_off, elapsed_s);
                    } else {
                        football::fetch_ball(session, vehicles);
                    }
                    teams::even_up(&mut record, session, now, elapsed_s);
                }
                MatchMode::Derby | MatchMode::Roam | MatchMode::Cup => {}
            }
        }
        if known != Some(record) {
            session.write_record(record);
        }
    }

    /// Lets a player who is out of a knockout drop barrels.
    pub(super) fn bomb(
        &mut self,
        pilot: &mut dyn Pilot,
        session: &Session,
        vehicles: &mut Vehicles,
        now: f64,
    ) {
        let is_on = self.mode() == MatchMode::Knockout && Phase::of(session, now).is_under_way();
        let arena = is_on.then(|| self.arena(session, vehicles.map(), now)).flatten();
        self.judges.bomber.update(arena, pilot, session, vehicles, now);
    }

    pub(super) fn sight(&self) -> Option<Sight> {
        self.judges.bomber.sight
    }

    pub(super) fn pickups(&self) -> &PickupJudge {
        &self.judges.pickups
    }

    /// `None` unless this player is racing.
    pub(super) fn lap(&self, session: &Session, now: f64) -> Option<Lap> {
        let rules = session.ledger().round()?.rules;
        let elapsed_s = match Phase::of(session, now) {
            _ if rules.mode != MatchMode::Race => return None,
            Phase::Countdown { .. } => 0.0,
            Phase::Running { elapsed_s, .. } => elapsed_s,
            Phase::Open | Phase::Over { .. } => return None,
        };
        self.judges.race.lap(&own_record(session)?, rules, &rules.map.load(), elapsed_s)
    }

    /// The one that this player must keep within, as it is now.
    pub(super) fn arena(&self, session: &Session, map: &Map, now: f64) -> Option<Arena> {
        let elapsed_s = match Phase::of(session, now) {
            Phase::Running { elapsed_s, .. } => elapsed_s,
            _ => 0.0,
        };
        boundary::arena(present_rules(session), map, self.placed_for.kind, elapsed_s)
    }

    /// While the vehicle is outside the arena, how long it has to get back.
    pub(super) fn time_to_return_s(&self) -> Option<f64> {
        self.judges.boundary.left_s()
    }

    pub(super) fn scoreboard(&self, session: &Session, vehicles: &Vehicles) -> Option<Scoreboard> {
        let rules = phase::scored_round(session.ledger())?.rules;
        let ball = vehicles.ball().unwrap_or_default().position;
        (rules.mode == MatchMode::Football).then(|| Scoreboard::new(session, rules, ball))
    }
}

fn own_record(session: &Session) -> Option<Record> {
    session.ledger().record(session.own_seat().id)
}

fn milliseconds(seconds: f64) -> u32 {
    (seconds * 1000.0).round() as u32
}
