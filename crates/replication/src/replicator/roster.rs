//! Which peers and vehicles there are, and who masters each vehicle.

use super::Replicator;
use crate::link::Link;
use crate::local::{Local, Stream};
use crate::remote::{Remote, Voice};
use crate::{Body, ClaimError, Command, Config, ConfigError, Input};

/// A hub says nothing of a vehicle that is far away, so one that has been silent for this long has
/// left the view. It is time enough for a server to take over from a client that has dropped out.
const OUT_OF_VIEW_S: f64 = 5.0;

/// Peers that each have one vehicle.
impl<Id: Copy + Ord, I: Input> Replicator<Id, I> {
    /// Adds a peer with one vehicle, which has the peer's id. For a known peer it starts the replica
    /// afresh with this body, and for the local one it changes only the body.
    ///
    /// A peer that has restarted has a new clock, so remove it first.
    pub fn insert(&mut self, id: Id, body: Body) -> Result<(), ConfigError> {
        body.validate()?;
        self.named.remove(&id);
        if id == self.me {
            self.add_master(id, body);
            return Ok(());
        }
        self.add_link(id, false);
        self.drop_vehicle(id);
        let mut remote = Remote::new(id, body);
        remote.voice = Some(Voice { owner: id, link: id, claim: 0, lead_s: 0.0 });
        self.add_remote(remote);
        Ok(())
    }

    /// Changes the mass of a master or a replica, and nothing else about it. Every screen must change
    /// it at the same moment, so keep what decides it in the [`Input`].
    pub fn set_mass(&mut self, id: Id, mass: f32) -> Result<(), ConfigError> {
        let body = match (self.local_at(id), self.remote_at(id)) {
            (Ok(at), _) => &mut self.locals[at].master.body,
            (_, Ok(at)) => &mut self.remotes[at].body,
            _ => return Ok(()),
        };
        Body { mass, ..*body }.validate()?;
        body.mass = mass;
        Ok(())
    }

    /// Forgets a peer or a hub, and a vehicle that [`insert`](Self::insert) gave it. If that replica has
    /// a body, a [`Command::Despawn`] follows. Its other vehicles stay, for somebody to claim.
    pub fn remove(&mut self, id: Id) {
        let Ok(at) = self.link_at(id) else { return };
        self.links.remove(at);
        self.props.remove_peer(id);
        for local in &mut self.locals {
            local.streams.remove(at);
            local.rival.take_if(|(voice, _)| voice.link == id);
        }
        self.remotes.iter_mut().for_each(|remote| _ = remote.voice.take_if(|it| it.link == id));
        if !self.named.contains_key(&id) {
            self.drop_vehicle(id);
        }
    }

    fn add_link(&mut self, id: Id, is_hub: bool) {
        if let (Err(at), true) = (self.link_at(id), id != self.me) {
            self.links.insert(at, Link::new(id, is_hub));
            self.locals.iter_mut().for_each(|local| local.streams.insert(at, Stream::default()));
            self.props.insert_peer(id, is_hub);
        }
    }

    fn add_master(&mut self, id: Id, body: Body) {
        match self.local_at(id) {
            Ok(at) => self.locals[at].master.body = body,
            Err(at) => {
                self.drop_vehicle(id);
                self.locals.insert(at, Local::new(id, body, self.links.len()));
            }
        }
    }

    pub(super) fn add_remote(&mut self, remote: Remote<Id, I>) -> usize {
        let (Ok(at) | Err(at)) = self.remote_at(remote.id);
        self.remotes.insert(at, remote);
        at
    }

    fn drop_vehicle(&mut self, id: Id) {
        if let Ok(at) = self.local_at(id) {
            self.locals.remove(at);
        } else if let Ok(at) = self.remote_at(id) {
            self.commands.extend(self.remotes.remove(at).despawn());
            self.locals.iter_mut().for_each(|local| local.pairs.retain(|it| it.replica != id));
        }
    }

    /// Call it after the replicas have been placed. Until then, the host's lists are of the old owners.
    pub(super) fn change_hands(&mut self, time: f64) {
        while let Some(at) = self.locals.iter().position(|local| local.rival.is_some()) {
            let local = self.locals.remove(at);
            let mut remote = Remote::released(&local);
            if let Some((voice, snapshot)) = local.rival {
                remote.handle_snapshot(voice, snapshot, None, &self.config);
            }
            self.add_remote(remote);
            self.commands.push_back(Command::Release { id: local.id });
        }
        while let Some(remote) = self.remotes.iter_mut().find(|remote| remote.is_claimed) {
            remote.is_claimed = false;
            let Some(local) = remote.acquired(time, self.links.len(), &self.config) else {
                continue;
            };
            let (id, input) = (local.id, local.master.input());
            self.drop_vehicle(id);
            self.commands.extend(local.master.motion().map(|&motion| Command::Acquire {
                id,
                motion,
                input,
            }));
            let (Ok(at) | Err(at)) = self.local_at(id);
            self.locals.insert(at, local);
        }
    }

    pub(super) fn forget_what_is_out_of_view(&mut self, time: f64) {
        // If the hub itself has been silent, that says nothing of any vehicle.
        let is_out_of_view = |remote: &&Remote<Id, I>| {
            remote.replica.silence_s() > OUT_OF_VIEW_S
                && remote.link().and_then(|id| self.link_at(id).ok()).is_some_and(|at| {
                    let link = &self.links[at];
                    link.is_hub && link.connection.silence_s(time) < OUT_OF_VIEW_S / 2.0
                })
        };
        let gone = Vec::from_iter(self.remotes.iter().filter(is_out_of_view).map(|it| it.id));
        gone.into_iter().for_each(|id| self.drop_vehicle(id));
    }
}

/// Peers with any number of vehicles, or none. Messages then name vehicles, so ids must be numbers.
/// Small ones cost fewer bits, and so does a vehicle that has its owner's.
impl<Id: Copy + Ord + Into<u32> + TryFrom<u32>, I: Input> Replicator<Id, I> {
    /// A peer that has no vehicle yet.
    pub fn without_vehicle(config: Config, me: Id) -> Result<Self, ConfigError> {
        let mut replicator = Self::empty(config, me)?;
        replicator.use_numbers();
        Ok(replicator)
    }

    /// Adds a link to a peer, and no vehicle. A peer that has restarted must be removed first.
    pub fn insert_peer(&mut self, id: Id) {
        self.use_numbers();
        self.add_link(id, false);
    }

    /// Adds a link to a [`Hub`](crate::Hub), in place of links to its other clients. Give it any id
    /// that no client has. It is trusted to say who masters what.
    pub fn insert_hub(&mut self, id: Id) {
        self.use_numbers();
        self.add_link(id, true);
    }

    /// Adds a vehicle that another peer masters. It costs nothing until it is heard from. For a known
    /// vehicle, it changes only the body.
    pub fn insert_vehicle(&mut self, id: Id, body: Body) -> Result<(), ConfigError> {
        body.validate()?;
        self.use_numbers();
        self.named.insert(id, body);
        if let Ok(at) = self.local_at(id) {
            self.locals[at].master.body = body;
        } else if let Ok(at) = self.remote_at(id) {
            self.remotes[at].body = body;
            self.commands.extend(self.remotes[at].despawn());
        }
        Ok(())
    }

    /// Adds a new vehicle that this peer masters, and has a body for. To take one that exists already,
    /// [`claim`](Self::claim) it.
    pub fn insert_master(&mut self, id: Id, body: Body) -> Result<(), ConfigError> {
        self.insert_vehicle(id, body)?;
        self.add_master(id, body);
        Ok(())
    }

    /// Forgets a vehicle. If it is a replica with a body, a [`Command::Despawn`] follows.
    pub fn remove_vehicle(&mut self, id: Id) {
        self.named.remove(&id);
        self.drop_vehicle(id);
    }

    /// Takes a vehicle from its master, or from a peer that has gone, without waiting for an answer.
    /// [`Command::Acquire`] follows the next step.
    ///
    /// If two peers claim it at once, or a hub refuses, the loser gets [`Command::Release`].
    pub fn claim(&mut self, id: Id) -> Result<(), ClaimError> {
        if !self.named.contains_key(&id) {
            return Err(self.vehicle(id).map_or(ClaimError::Unknown, |_| ClaimError::Bound));
        }
        match self.remote_at(id) {
            Ok(at) if self.remotes[at].drawn.is_some() => self.remotes[at].is_claimed = true,
            _ if self.local_at(id).is_ok() => {}
            _ => return Err(ClaimError::NotSeen),
        }
        Ok(())
    }

    fn use_numbers(&mut self) {
        self.number_of = |id| Some(id.into());
        self.id_of = |number| Id::try_from(number).ok();
    }
}
