//! Keeping the library's peers the same as the match's players.

use std::sync::Arc;

use glam::Vec3;

use super::{VALID, Vehicles, body_of};
use crate::{Damage, Profile, Seat, Session};
use shunt_net::{PlayerId, PublicId};
use shunt_sim::{BodyId, Motion, STEP_S};

/// About how long after a hit its report comes.
const REPORT_LAG_S: f32 = 0.3;

/// Another player's vehicle on this screen.
pub(super) struct Remote {
    pub id: PublicId,
    restarts: u32,
    pub player: PlayerId,
    pub profile: Arc<Profile>,
    pub damage: Damage,
    /// Only while it could be hit.
    pub body: Option<BodyId>,
    /// What it would bring to a hit in the next step.
    pub velocity: Vec3,
    /// The same for a hit that only its own screen had, by which time that has changed its velocity.
    pub lagging_velocity: Vec3,
}

impl Remote {
    /// Call it after each step. A wreck rams nobody, however it slides.
    pub(super) fn note_velocity(&mut self, present: Option<Motion>) {
        self.velocity = present.filter(|_| !self.damage.is_wreck()).unwrap_or_default().velocity;
        self.lagging_velocity = self.lagging_velocity.lerp(self.velocity, STEP_S / REPORT_LAG_S);
    }

    /// A player who has restarted has a new clock.
    pub(super) fn is_run_of(&self, seat: &Seat) -> bool {
        (self.id, self.restarts) == (seat.id, seat.restarts)
    }
}

impl Vehicles {
    pub(super) fn follow_roster(&mut self, session: &Session) {
        self.refit_master(self.master.kind, session.number());
        let seat_of = |remote: &Remote| {
            Some(&session.link(remote.id)?.seat).filter(|seat| remote.is_run_of(seat))
        };
        let mut seated = Vec::with_capacity(self.remotes.len());
        for remote in &mut self.remotes {
            let seat = seat_of(remote);
            seated.push(seat.is_some());
            let Some(Seat { number, profile, .. }) = seat else {
                self.replicator.remove(remote.id);
                continue;
            };
            if profile.kind != remote.profile.kind {
                self.replicator.insert(remote.id, body_of(profile.kind)).expect(VALID);
            }
            remote.player = *number;
            if *remote.profile != *profile {
                remote.profile = Arc::new(profile.clone());
            }
        }
        self.obey_commands();
        let mut seated = seated.into_iter();
        self.remotes.retain(|_| seated.next() == Some(true));

        if self.remotes.len() < session.links().count() {
            session.links().for_each(|link| self.add_if_new(&link.seat));
        }
        self.remotes.sort_by_key(|remote| remote.player);
    }

    fn add_if_new(&mut self, &Seat { id, restarts, number: player, ref profile, .. }: &Seat) {
        if self.remote(id).is_none() {
            self.replicator.insert(id, body_of(profile.kind)).expect(VALID);
            self.remotes.push(Remote {
                id,
                restarts,
                player,
                profile: Arc::new(profile.clone()),
                damage: Damage::default(),
                body: None,
                velocity: Vec3::ZERO,
                lagging_velocity: Vec3::ZERO,
            });
        }
    }

    /// Where another player's vehicle is now, unless it is a ghost or a wreck.
    pub(crate) fn running(&self, id: PublicId) -> Option<Motion> {
        self.remote(id).filter(|remote| !remote.damage.is_wreck())?;
        self.replicator.vehicle(id)?.present
    }

    pub(super) fn remote(&self, id: PublicId) -> Option<&Remote> {
        self.remotes.iter().find(|remote| remote.id == id)
    }
}
