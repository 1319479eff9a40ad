//! Writing to the ledger, and keeping every player's copy the same.
//!
//! A record goes straight from its owner to each other player. Copies are passed on only to a
//! newcomer, and after a round to a player whose results differ.

use super::agenda::Setup;
use super::ledger::{Score, SharedTimetable};
use super::{Agenda, Goal, Ledger, Link, MatchEvent, Notice, Record, Seat, Session, Status, Team};
use crate::replication::Method;
use shunt_net::{Event, PublicId};
use shunt_sim::Motion;

/// A copy of a record is believed only when its owner has been silent for this long.
const OWNER_SILENT_S: f64 = 1.5;
/// How long results may differ before copies are sent, and how often they then are.
const RECONCILE_S: f64 = 1.5;

impl Session {
    pub fn ledger(&self) -> &Ledger {
        &self.state.ledger
    }

    /// Carries on from this player's `earlier` session, whose vehicle is `at` this place.
    pub(crate) fn take_over(&mut self, earlier: &Self, at: Motion, now: f64) {
        self.notice_agenda(earlier.ledger().agenda(), now);
        if earlier.ledger().round_id() == self.ledger().round_id() {
            self.state.resume_at = Some(at);
            if let Some(own) = earlier.ledger().record(self.own_seat().id) {
                self.write_record(own);
            }
        }
    }

    /// Changes the setup for everyone. A change to an impossible value is ignored.
    pub(crate) fn amend_setup(&mut self, change: impl FnOnce(&mut Setup)) {
        let mut setup = self.state.ledger.setup();
        change(&mut setup);
        if setup != self.state.ledger.setup() && setup.rules.is_possible() {
            setup.version = setup.version.next(self.number());
            self.announce(Agenda { setup, ..self.ledger().agenda().clone() });
        }
    }

    pub(crate) fn announce(&mut self, agenda: Agenda) {
        self.state.ledger.merge_agenda(agenda);
        let event = self.state.agenda_event();
        self.post_to_all(event, None);
    }

    pub(crate) fn set_timetable(&mut self, packed: u64, now: f64) {
        let known =
            self.state.ledger.timetable().map(|timetable| timetable.version).unwrap_or_default();
        let timetable = SharedTimetable { version: known.next(self.number()), packed, set_at: now };
        self.state.ledger.merge_timetable(timetable);
        self.post_to_all(MatchEvent::Timetable(timetable), None);
    }

    pub(crate) fn write_record(&mut self, record: Record) {
        let me = self.own_seat().id;
        if record.is_possible() && self.state.ledger.merge_score(Score::Record(me, record)) {
            self.post_to_all(MatchEvent::Record(record), None);
        }
    }

    pub(crate) fn claim_goal(&mut self, goal: Goal) {
        if goal.is_possible() && self.state.ledger.merge_score(Score::Goal(goal)) {
            self.post_to_all(MatchEvent::Goal(goal), None);
        }
    }

    pub(crate) fn set_ready_for(&mut self, serial: u32) {
        self.set_status(Status { ready_for: serial, ..self.state.status });
    }

    pub(crate) fn set_method(&mut self, method: Method) {
        self.set_status(Status { method, ..self.state.status });
    }

    pub(crate) fn vote(&mut self, choice: u8) {
        let vote = Some((self.ledger().round_id(), choice.min(1)));
        self.set_status(Status { vote, ..self.state.status });
    }

    pub(crate) fn pick_side(&mut self, side: Option<Team>) {
        self.set_status(Status { side, ..self.state.status });
    }

    pub(crate) fn side_picked_by(&self, id: PublicId) -> Option<Team> {
        self.link(id).map_or(self.state.status, |link| self.state.status_of(link)).side
    }

    fn set_status(&mut self, status: Status) {
        if status != self.state.status {
            let status = Status { revision: status.revision.saturating_add(1), ..status };
            self.state.status = status;
            self.post_to_all(MatchEvent::Status(status), None);
        }
    }

    /// Call it a few times a second while the round is over.
    pub(crate) fn compare_results(&mut self, now: f64) {
        let (digest, is_fixed) = (Some(self.ledger().digest()), self.ledger().is_fixed());
        let status = Status { digest, is_fixed, ..self.state.status };
        if status != self.state.status {
            if is_fixed && self.ledger().has_discarded(self.own_seat().id) {
                self.state.notices.give(Notice::ScoreDiscarded, now);
            }
            self.set_status(status);
            self.state.compared_at = now;
        } else if now - self.state.compared_at >= RECONCILE_S {
            self.state.compared_at = now;
            let scores: Vec<_> = self.state.score_events(self.own_seat().id).collect();
            let differing: Vec<_> = self.differing_results().collect();
            differing.into_iter().for_each(|player| self.post_to(player, scores.iter().cloned()));
        }
        if self.ledger().is_fixed() && self.is_majority(|seat| self.holds_verdict(seat)) {
            self.state.final_digest = digest;
        }
    }

    /// Whether a majority is known to hold the result, so that no later majority can change it.
    pub(crate) fn is_result_final(&self) -> bool {
        let verdict = self.ledger().agenda().verdict.filter(|_| self.ledger().is_fixed());
        verdict.is_some_and(|verdict| Some(verdict.digest) == self.state.final_digest)
    }

    pub(crate) fn does_side_hold_verdict(&self) -> bool {
        self.people(|seat| self.is_on_side(seat) && self.holds_verdict(seat)) != 0
    }

    fn holds_verdict(&self, seat: &Seat) -> bool {
        let Some(link) = self.link(seat.id) else { return self.ledger().is_fixed() };
        let (status, verdict) = (self.state.status_of(link), self.ledger().agenda().verdict);
        status.is_fixed && status.digest == verdict.map(|verdict| verdict.digest)
    }

    /// Whether every player on this side is known to hold the same scores as this one.
    pub(crate) fn are_results_agreed(&self) -> bool {
        self.differing_results().next().is_none()
    }

    fn differing_results(&self) -> impl Iterator<Item = PublicId> {
        let digest = Some(self.state.ledger.digest());
        let differs = move |link: &&Link| {
            self.is_on_side(&link.seat) && self.state.status_of(link).digest != digest
        };
        self.links().filter(differs).map(|link| link.seat.id)
    }

    /// Once a pair's clocks agree, for the first time or after one stopped, times are sent again. Call
    /// it a few times a second.
    pub(crate) fn resend_times(&mut self, now: f64) {
        let mut others = std::mem::take(&mut self.state.others);
        for (&player, other) in &mut others {
            if self.link(player).is_some_and(|link| other.clock.poll_improved(link, now)) {
                self.post_to(player, self.state.timed_events());
            }
        }
        self.state.others = others;
    }

    fn post_to(&mut self, player: PublicId, events: impl Iterator<Item = MatchEvent>) {
        if let Some(link) = self.link_mut(player) {
            events.for_each(|event| link.post(event));
        }
    }

    /// Call it after replication has had the same packet's message, which shows how long they took.
    pub(crate) fn handle_events(&mut self, events: Vec<MatchEvent>, from: PublicId, arrived: f64) {
        // 0 when in doubt: a time that seems late is put right later, and one that seems early never is.
        let flight_s = self.link(from).and_then(|link| link.stats.flight_s).unwrap_or(0.0);
        for event in events {
            self.handle_event(event.shifted(arrived - flight_s), from, arrived);
        }
    }

    fn handle_event(&mut self, event: MatchEvent, from: PublicId, now: f64) {
        let ledger = &mut self.state.ledger;
        let is_for_everyone = match event {
            MatchEvent::Agenda(agenda) => return self.handle_agenda(*agenda, from, now),
            MatchEvent::Fixed(digest, score) => return ledger.merge_fixed(digest, score),
            MatchEvent::Timetable(timetable) => ledger.merge_timetable(timetable),
            MatchEvent::Goal(goal) => self.handle_goal(goal, now),
            MatchEvent::Record(record) => {
                ledger.merge_score(Score::Record(from, record));
                return;
            }
            MatchEvent::Copy(owner, record) => return self.handle_copy(owner, record, now),
            MatchEvent::Benchmark(event) => return self.handle_benchmark_event(event, from),
            MatchEvent::Deed(deed) => return self.handle_deed(deed, from),
            MatchEvent::Damage(report) => return self.handle_damage(report, from),
            MatchEvent::Wreck(report) => return self.handle_wreck(report, from, now),
            MatchEvent::Horn { at } => return self.handle_horn(at, from, now),
            MatchEvent::Status(status) => {
                if let Some(other) = self.state.others.get_mut(&from) {
                    other.status = std::cmp::max_by_key(other.status, status, |it| it.revision);
                }
                return;
            }
        };
        if is_for_everyone {
            self.post_to_all(event, Some(from));
        }
    }

    fn handle_agenda(&mut self, agenda: Agenda, from: PublicId, now: f64) {
        let before = self.ledger().agenda().clone();
        if self.state.ledger.merge_agenda(agenda) {
            self.notice_agenda(&before, now);
            let event = self.state.agenda_event();
            self.post_to_all(event, Some(from));
        }
    }

    /// Returns whether it was news.
    fn handle_goal(&mut self, goal: Goal, now: f64) -> bool {
        let is_undone = |known: Goal| {
            (known.round, known.kick_off) == (goal.round, goal.kick_off) && known.team != goal.team
        };
        let undoes = self.ledger().goals().any(is_undone) && !self.ledger().is_fixed();
        let is_news = self.state.ledger.merge_score(Score::Goal(goal));
        if is_news && undoes {
            self.state.notices.give(Notice::GoalDiscarded, now);
        }
        is_news
    }

    fn handle_copy(&mut self, owner: PublicId, record: Record, now: f64) {
        let can_speak = |link: &Link| link.has_been_heard() && link.silence_s(now) < OWNER_SILENT_S;
        if record.round != self.state.ledger.round_id() {
            return;
        }
        if owner == self.own_seat().id {
            if self.own_seat().is_back {
                self.write_record(record);
            }
        } else if !self.link(owner).is_some_and(can_speak) {
            self.state.ledger.merge_score(Score::Record(owner, record));
        }
    }
}
