//! What a step's contacts mean for the picture, the score and the library.

use glam::Vec3;
use shunt_replication::Contact;

use super::{Vehicles, time_of};
use crate::ImpactView;
use shunt_net::{PlayerId, PublicId};
use shunt_sim::BodyId;

/// A contact that changes a velocity by less in one step makes no sparks or sound.
const NOTICEABLE_M_PER_S: f32 = 1.0;

/// One step's contact between the master and a replica.
#[derive(Clone, Copy, Debug)]
pub struct MasterContact {
    /// The end of the step, on the local clock.
    pub time: f64,
    pub other: PlayerId,
    pub point: Vec3,
    /// Of the master, in metres a second.
    pub velocity_change: Vec3,
}

impl Vehicles {
    /// Notes the last step's contacts, and returns them as the library names them.
    pub(super) fn take_contacts(&mut self) -> Vec<Contact<PublicId>> {
        let (me, mut contacts) = (self.master.id, Vec::new());
        for index in 0..self.world.contacts().len() {
            let contact = self.world.contacts()[index];
            let (point, impulse) = (contact.point, contact.impulse);
            let ((a, player), b) = (self.owner(contact.a), contact.b.map(|b| self.owner(b)));
            let (other, strength) =
                (b.map(|(_, other)| other), impulse.length() / self.world.mass(contact.a));
            if strength > NOTICEABLE_M_PER_S {
                self.impacts.push(ImpactView { player, other, point, strength });
            }
            let velocity = |id| self.remote(id).map_or(Vec3::ZERO, |remote| remote.velocity);
            match b {
                Some((b, other)) if a == me => self.note_felt(other, velocity(b), impulse, point),
                Some((b, ..)) if b == me => self.note_felt(player, velocity(a), -impulse, point),
                None if a == me => self.take_damage(None, impulse, point),
                _ => {}
            }
            contacts.push(Contact::new(a, b.map(|(b, ..)| b), point, impulse));
        }
        contacts
    }

    pub(super) fn take_missed_hit(&mut self, from: PublicId, impulse: Vec3, point: Vec3) {
        let Some(remote) = self.remote(from) else { return };
        let (other, velocity) = (remote.player, remote.lagging_velocity);
        let master = &self.master;
        let point = self.world.take_hit(master.body, impulse, point);
        let (player, strength) = (master.player, impulse.length() / self.world.mass(master.body));
        self.impacts.push(ImpactView { player, other: Some(other), point, strength });
        self.note_felt(other, velocity, impulse, point);
        self.master.motion = self.world.motion(self.master.body);
    }

    fn note_felt(&mut self, other: PlayerId, velocity: Vec3, impulse: Vec3, point: Vec3) {
        self.take_damage(Some((other, velocity)), impulse, point);
        let velocity_change = impulse / self.world.mass(self.master.body);
        self.contacts.push(MasterContact {
            time: time_of(self.tick),
            other,
            point,
            velocity_change,
        });
    }

    fn owner(&self, body: BodyId) -> (PublicId, PlayerId) {
        match self.remotes.iter().find(|remote| remote.body == Some(body)) {
            Some(remote) => (remote.id, remote.player),
            None => (self.master.id, self.master.player),
        }
    }
}
