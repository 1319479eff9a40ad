//! One physics step: drive, simulate, tell the library, and do what it asks.

use shunt_replication::{Command, Contact, Step};

use super::model::Model;
use super::{Master, Vehicles, time_of};
use crate::{Action, MatchMode, Pilot, Situation};
use shunt_net::PublicId;
use shunt_sim::{Controls, Decision, Motion, Objective};

impl Vehicles {
    pub(super) fn step(&mut self, mode: MatchMode, pilot: &mut dyn Pilot, others: &[Motion]) {
        let (Master { kind, body, motion: me, .. }, time) = (&self.master, time_of(self.tick));
        let (body, situation) = (
            *body,
            Situation {
                time,
                mode,
                kind: *kind,
                me,
                others,
                map: &self.map,
                objective: &Objective::Task,
            },
        );
        self.tick += 1;
        let is_wreck = self.wreck().is_some();
        let action =
            if is_wreck { { Controls::DEAD }.act(&situation) } else { pilot.act(&situation) };
        let (input, contacts) = match action {
            Action::Place(motion) => {
                self.world.set_motion(body, motion);
                self.step_props(false);
                (None, Vec::new())
            }
            Action::Jump(motion) => {
                self.world.set_motion(body, motion);
                self.handle_teleport();
                (None, Vec::new())
            }
            Action::Drive(decision) => {
                let is_asked = std::mem::take(&mut self.wants_reset) && !is_wreck;
                if is_asked && mode == MatchMode::Roam {
                    self.repair();
                }
                let reset = is_asked || decision.reset;
                if self.world.obey(body, Decision { reset, ..decision }) {
                    if mode == MatchMode::Race {
                        let Master { kind, motion, .. } = &self.master;
                        let place = self.map.back_on_course(*kind, self.reset_along, motion);
                        self.world.set_motion(body, place);
                    }
                    self.handle_teleport();
                }
                let recoils = self.step_props(true);
                self.world.step();
                let mut contacts = self.take_contacts();
                contacts.extend(recoils);
                (Some(self.world.controls(body)), contacts)
            }
        };
        self.master.motion = self.world.motion(body);
        self.report_masses();
        self.replicate(input, &contacts);
        self.obey_commands();
        self.advance_damage(mode);
    }

    fn replicate(&mut self, input: Option<Controls>, contacts: &[Contact<PublicId>]) {
        // While a script moves the master, the world is not stepped.
        let replicas: Vec<_> = (self.remotes.iter().filter(|_| input.is_some()))
            .filter_map(|remote| Some((remote.id, self.world.motion(remote.body?))))
            .collect();
        let mut step = Step::new(time_of(self.tick), self.master.motion, input);
        (step.replicas, step.contacts) = (&replicas, contacts);
        (step.props, step.prop_contacts) = (&self.props.moving, &self.props.contacts);
        let props = (&self.props.world, &mut self.props.lone);
        let (world, master, remotes) = (&mut self.lone_world, &self.master, &self.remotes[..]);
        if let Err(error) =
            self.replicator.handle_step(step, &mut Model { world, master, remotes, props })
        {
            log::debug!("{error}");
        }
    }

    pub(super) fn obey_commands(&mut self) {
        while let Some(command) = self.replicator.poll_command() {
            match command {
                Command::Impulse { from, impulse, point, .. } => {
                    self.take_missed_hit(from, impulse, point)
                }
                Command::Separate { impulse, .. } => {
                    self.world.strike(self.master.body, impulse, self.master.motion.position);
                }
                Command::PlaceProp { prop, motion, is_resting, .. } => {
                    self.props.world.place(prop, motion, is_resting)
                }
                command => _ = self.obey_for_replica(command),
            }
        }
    }

    fn obey_for_replica(&mut self, command: Command<PublicId, Controls>) -> Option<()> {
        let (Command::Spawn { id, .. } | Command::Place { id, .. } | Command::Despawn { id, .. }) =
            command
        else {
            return None;
        };
        let (world, remote) = (&mut self.world, self.remotes.iter_mut().find(|it| it.id == id)?);
        match command {
            Command::Spawn { motion, is_kinematic, .. } => {
                let body = world.add_ranked(remote.player.0, remote.profile.kind, motion);
                if is_kinematic {
                    world.make_kinematic(body);
                }
                remote.body = Some(body);
            }
            Command::Place { motion, input, .. } => {
                world.set_motion(remote.body?, motion);
                world.drive(remote.body?, input);
                world.weigh(remote.body?, self.replicator.vehicle(id)?.input.effects);
            }
            _ => world.remove(remote.body.take()?),
        }
        Some(())
    }
}
