//! One player's whole game: membership of a match, and the vehicles on its screen.

use std::net::SocketAddr;
use std::sync::Arc;

use super::rules::{self, Preference, Referee};
use super::vehicles::Vehicles;
use super::{
    CupTable, MatchCommand, MatchView, Member, Phase, Pilot, Profile, ReplicaReport, Session,
    Standing, View,
};
use crate::replication::Tuning;
use shunt_net::{Delivery, PlayerId, Source, Transmit};

const UPKEEP_EVERY_S: f64 = 0.1;

pub struct Peer {
    session: Session,
    referee: Referee,
    is_always_ready: bool,
    upkeep_at: f64,
    profile: Arc<Profile>,
    pub vehicles: Vehicles,
}

impl Peer {
    pub fn new(session: Session, tuning: Tuning, now: f64) -> Self {
        let wanted = Preference { profile: session.profile().clone(), keeps_vehicle: false };
        Self::wanting(wanted, session, tuning, now)
    }

    fn wanting(wanted: Preference, mut session: Session, tuning: Tuning, now: f64) -> Self {
        let (referee, start) = Referee::new(&mut session, wanted, now);
        let mut vehicles = Vehicles::new(referee.map(), session.own_seat(), start, tuning, now);
        referee.set_stage(&mut vehicles);
        let profile = Arc::new(session.profile().clone());
        Self {
            session,
            referee,
            is_always_ready: false,
            upkeep_at: f64::NEG_INFINITY,
            profile,
            vehicles,
        }
    }

    /// The same player, under the session that it was given after losing its seat.
    pub(super) fn readmitted(&self, mut session: Session, now: f64) -> Self {
        session.take_over(&self.session, *self.vehicles.master().0, now);
        Self {
            is_always_ready: self.is_always_ready,
            ..Self::wanting(self.referee.wanted.clone(), session, self.vehicles.tuning(), now)
        }
    }

    pub fn session(&self) -> &Session {
        &self.session
    }

    pub fn session_mut(&mut self) -> &mut Session {
        &mut self.session
    }

    /// Whoever looks for a match is told that this one is a benchmark, or is waiting to be one.
    /// No round then starts by itself.
    pub fn set_benchmark(&mut self, is_benchmark: bool) {
        self.session.state.is_benchmark = is_benchmark;
    }

    pub fn leave(&mut self, now: f64) {
        self.session.leave(now);
    }

    pub fn handle_command(&mut self, command: MatchCommand, now: f64) {
        let session = &mut self.session;
        match command {
            MatchCommand::Profile(profile) => self.referee.wanted.profile = profile,
            MatchCommand::KeepVehicle(keeps) => self.referee.wanted.keeps_vehicle = keeps,
            MatchCommand::Ready(true) => session.set_ready_for(rules::next_serial(session)),
            MatchCommand::Ready(false) => session.set_ready_for(0),
            MatchCommand::Vote(choice) => session.vote(choice),
            MatchCommand::Horn => session.sound_horn(now),
            MatchCommand::AlwaysReady(is_on) => self.is_always_ready = is_on,
            MatchCommand::Side(side) => session.pick_side(side),
            MatchCommand::Timetable(packed) => session.set_timetable(packed, now),
            _ if !session.is_leading(now) => {}
            MatchCommand::Start => rules::start_round(session, now),
            _ if session.share(now).is_waiting() => {}
            MatchCommand::Rules(rules) => session.amend_setup(|setup| setup.rules = rules),
            MatchCommand::Lock(is_locked) => {
                session.amend_setup(|setup| setup.is_locked = is_locked)
            }
            MatchCommand::Kick(player) => session.kick(player, now),
        }
    }

    /// Returns the sender, if it is a player and the packet is new.
    pub fn handle_packet(
        &mut self,
        payload: &[u8],
        from: impl Into<Source>,
        arrived: f64,
    ) -> Option<PlayerId> {
        let Delivery { from, message, is_rerouted, events } =
            self.session.handle_packet(payload, from, arrived)?;
        if is_rerouted {
            self.vehicles.handle_path_change(from, arrived);
        }
        if !message.is_empty() {
            self.vehicles.handle_message(from, &message, &mut self.session, arrived);
        }
        self.session.handle_events(events, from, arrived);
        self.session.seat(from).map(|seat| seat.number)
    }

    /// Runs one frame: every physics step that is due by `now`.
    pub fn update(&mut self, now: f64, pilot: &mut dyn Pilot) {
        if self.is_always_ready {
            self.handle_command(MatchCommand::Ready(true), now);
        }
        let Self { session, referee, vehicles, .. } = self;
        if now - self.upkeep_at >= UPKEEP_EVERY_S {
            self.upkeep_at = now;
            session.tidy_seats(now);
            session.resend_times(now);
        }
        session.choose_routes(now);
        session.set_method(vehicles.tuning().method);
        referee.before_physics(session, vehicles, now);
        referee.bomb(pilot, session, vehicles, now);
        let mut pilot = referee.guide(pilot, session, vehicles, now);
        vehicles.update(now, session, referee.mode(), &mut pilot);
        referee.after_physics(session, vehicles, now);
        session.report_damage(vehicles.damage(), vehicles.wreck().and_then(|wreck| wreck.by), now);
        if *self.profile != *session.profile() {
            self.profile = Arc::new(session.profile().clone());
        }
    }

    /// The packets to send after an update.
    pub fn poll_transmits(&mut self) -> Vec<Transmit> {
        let mut transmits: Vec<Transmit> = self.session.poll_replies().collect();
        self.vehicles.write_packets(&mut self.session, &mut transmits);
        transmits
    }

    /// More, for a datagram that is going to `address`.
    pub(crate) fn share_datagram(&mut self, address: SocketAddr) -> Vec<Transmit> {
        self.vehicles.share_datagram(&mut self.session, address)
    }

    pub fn view(&self) -> View {
        let view = self.vehicles.view(self.session.number(), self.profile.clone());
        let pickups = self.referee.pickups().view();
        View { horns: self.session.sounding_horns(view.time), pickups, ..view }
    }

    pub fn match_view(&self, now: f64) -> MatchView {
        let (session, map) = (&self.session, self.vehicles.map());
        let (ledger, phase) = (session.ledger(), Phase::of(session, now));
        let setup = ledger.setup();
        // Results must not depend on where this screen shows the vehicles.
        let vehicles = if phase.is_under_way() { self.view().vehicles } else { Vec::new() };
        let standings = Standing::all(session, &vehicles);
        MatchView {
            phase,
            map: map.id,
            round: ledger.round().map_or((0, setup.rules), |round| (round.id.serial, round.rules)),
            next_rules: setup.rules,
            upcoming: rules::next_round(session, now).0,
            is_locked: setup.is_locked,
            members: Member::all(session, now),
            cup: CupTable::of(
                session,
                if session.is_result_final() { &standings } else { &[] },
                now,
            ),
            standings,
            is_agreed: session.is_result_final(),
            share: session.share(now),
            can_start: rules::can_start(session, now),
            notices: session.notices(now),
            lap: self.referee.lap(session, now),
            arena: self.referee.arena(session, map, now),
            time_to_return_s: self.referee.time_to_return_s().filter(|_| phase.is_under_way()),
            sight: self.referee.sight(),
            football: self.referee.scoreboard(session, &self.vehicles),
            new_pickup: self.referee.pickups().new_pickup(now),
            takedowns: self.referee.pickups().takedowns(now),
            wrecks: session.state.wreck_notices(now),
        }
    }

    pub fn replica_reports(&self) -> Vec<ReplicaReport> {
        self.vehicles.replica_reports(&self.session)
    }
}
