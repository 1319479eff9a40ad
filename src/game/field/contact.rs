//! What a step's contacts mean for the replicas, the picture and the score.

use glam::Vec3;

use super::Field;
use crate::game::ImpactView;
use crate::net::PlayerId;
use crate::replication::{Blow, Bodies, Touch};
use crate::sim::{BodyId, Contact};

/// A contact that changes a velocity by less in one step makes no sparks or sound.
const NOTICEABLE_M_PER_S: f32 = 1.0;

/// One step's contact between the master and a replica.
#[derive(Clone, Copy, Debug)]
pub(crate) struct MasterContact {
    /// The end of the step, on the local clock.
    pub time: f64,
    pub other: PlayerId,
    pub point: Vec3,
    /// Of the master, in metres a second.
    pub velocity_change: Vec3,
}

impl Field {
    pub(super) fn handle_contacts(&mut self, me: PlayerId, time: f64) {
        for index in 0..self.world.contacts().len() {
            let contact = self.world.contacts()[index];
            self.show(&contact, me);
            if let Some(b) = contact.b {
                self.handle_push(contact.a, b, contact.impulse, contact.point, time);
                self.handle_push(b, contact.a, -contact.impulse, contact.point, time);
            }
        }
        self.take_missed_hits(me, time);
    }

    fn take_missed_hits(&mut self, me: PlayerId, time: f64) {
        for remote in &mut self.remotes {
            let Some(missed) = remote.agreement.poll_shortfall(time, &self.master.motion) else {
                continue;
            };
            let (other, point, velocity_change) =
                (remote.player, missed.point, missed.velocity_change);
            self.world.strike(
                self.master.body,
                velocity_change * self.master.kind.spec().mass,
                point,
            );
            remote.touched_at = time;
            self.contacts.push(MasterContact { time, other, point, velocity_change });
            let strength = velocity_change.length();
            self.impacts.push(ImpactView { player: me, other: Some(other), point, strength });
        }
    }

    fn show(&mut self, contact: &Contact, me: PlayerId) {
        let owner =
            |body: BodyId| match self.remotes.iter().find(|remote| remote.body == Some(body)) {
                Some(remote) => (remote.player, remote.profile.kind),
                None => (me, self.master.kind),
            };
        let ((player, kind), other) = (owner(contact.a), contact.b.map(|b| owner(b).0));
        let strength = contact.impulse.length() / kind.spec().mass;
        if strength > NOTICEABLE_M_PER_S {
            self.impacts.push(ImpactView { player, other, point: contact.point, strength });
        }
    }

    /// `body` got `impulse` from the vehicle `by`.
    fn handle_push(&mut self, body: BodyId, by: BodyId, impulse: Vec3, point: Vec3, time: f64) {
        let Some(remote) = self.remotes.iter_mut().find(|remote| remote.body == Some(body)) else {
            return;
        };
        let touch = if by == self.master.body { Touch::Master } else { Touch::Replica };
        if touch == Touch::Master {
            remote.touched_at = time;
            let velocity_change = -impulse / self.master.kind.spec().mass;
            self.contacts.push(MasterContact {
                time,
                other: remote.player,
                point,
                velocity_change,
            });
            if self.tuning.agrees_on_impacts {
                let blow = Blow {
                    point,
                    master_change: velocity_change,
                    replica_change: impulse / remote.profile.kind.spec().mass,
                    replica: self.world.motion(body),
                };
                remote.agreement.handle_blow(time, &blow);
            }
        }
        if let (Bodies::Dynamic, Some(lead)) = (self.tuning.bodies, remote.clock_lead) {
            let velocity_change = impulse.length() / remote.profile.kind.spec().mass;
            remote.replica.handle_contact(time + lead, touch, velocity_change);
        }
    }
}
