//! One player's whole game: membership of a match, and the vehicles on its screen.

use std::net::SocketAddr;
use std::sync::Arc;

use super::field::Field;
use super::{Pilot, ReplicaReport, View};
use crate::net::{MatchMode, Profile, Session, Transmit};
use crate::replication::{Method, Tuning};
use crate::sim::Layout;

pub(crate) struct Peer {
    session: Session,
    profile: Arc<Profile>,
    method: Method,
    pub field: Field,
}

impl Peer {
    pub(crate) fn new(session: Session, method: Method, now: f64) -> Self {
        let (info, profile) = (session.info(), Arc::new(session.profile().clone()));
        let map = info.map.load();
        let start = map.start(profile.kind, layout(info.mode), session.number().0);
        let field = Field::new(map, profile.kind, start, Tuning::of(method), now);
        Self { session, profile, method, field }
    }

    pub(crate) fn session(&self) -> &Session {
        &self.session
    }

    pub(crate) fn set_method(&mut self, method: Method) {
        self.method = method;
        self.field.set_tuning(Tuning::of(method));
    }

    pub(crate) fn leave(&mut self, now: f64) {
        self.session.leave(now);
    }

    pub(crate) fn handle_packet(&mut self, payload: &[u8], from: SocketAddr, arrived: f64) {
        if let Some(delivery) = self.session.handle_packet(payload, from, arrived) {
            self.field.handle_delivery(&delivery, &self.session, arrived);
        }
    }

    /// Runs one frame: every physics step that is due by `now`.
    pub(crate) fn update(&mut self, now: f64, pilot: &mut dyn Pilot) {
        self.session.update(now);
        self.field.update(now, &self.session, self.session.info().mode, pilot);
    }

    /// The packets to send after an update.
    pub(crate) fn poll_transmits(&mut self) -> Vec<Transmit> {
        let mut transmits: Vec<Transmit> = self.session.poll_replies().collect();
        self.field.write_packets(&mut self.session, &mut transmits);
        transmits
    }

    pub(crate) fn view(&self) -> View {
        self.field.view(self.session.number(), self.profile.clone(), self.method)
    }

    pub(crate) fn replica_reports(&self) -> Vec<ReplicaReport> {
        self.field.replica_reports(&self.session)
    }
}

fn layout(mode: MatchMode) -> Layout {
    match mode {
        MatchMode::Roam => Layout::Roam,
        MatchMode::Race => Layout::Race,
        MatchMode::Derby => Layout::Derby,
    }
}
