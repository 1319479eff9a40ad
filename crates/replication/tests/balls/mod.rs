//! Matches between peers whose vehicles are balls, directly or through a hub, in virtual time.

use std::collections::{BTreeMap, BTreeSet};

use shunt_replication::glam::{Quat, Vec3};
use shunt_replication::{Access, Body, Command, Config, Contact, Hub, Interest, Motion};
use shunt_replication::{Predictor, PropContact, Replicator, Step, Striker};

pub(crate) const HUB: u8 = 255;
pub(crate) const STEP_S: f32 = 1.0 / 60.0;
const MASS: f32 = 1000.0;
/// Through a hub, that is for each leg.
const DELAY_STEPS: u32 = 2;

pub(crate) fn ball() -> Body {
    Body::new(MASS, 1.0)
}

pub(crate) fn going(position: Vec3, velocity: Vec3) -> Motion {
    Motion { position, velocity, ..Motion::default() }
}

/// Balls coast.
struct Model;

impl Predictor<u8, ()> for Model {
    fn has_model(&self, _: u8) -> bool {
        true
    }
}

pub(crate) struct Peer {
    pub(crate) replicator: Replicator<u8, ()>,
    pub(crate) masters: BTreeMap<u8, Motion>,
    replicas: BTreeMap<u8, Motion>,
    /// Its physics misses every contact.
    pub(crate) is_blind: bool,
    /// How fast its masters turn, which no model knows.
    pub(crate) turn_rad_per_s: f32,
    pub(crate) prop: Motion,
    /// What its first master does to the prop in the next step.
    pub(crate) strike: Option<Vec3>,
    /// A replica that does so instead.
    pub(crate) striker: Option<u8>,
    /// Where each vehicle was last drawn.
    pub(crate) drawn: BTreeMap<u8, Motion>,
    /// The most that any has been drawn from where its velocity would have taken it.
    pub(crate) jump_m: f32,
    pub(crate) received: Vec<usize>,
}

/// It is given each message, and its sender.
type Tamper = dyn FnMut(u8, &mut Vec<u8>);

pub(crate) struct Match {
    pub(crate) peers: BTreeMap<u8, Peer>,
    pub(crate) hub: Option<Hub<u8, ()>>,
    /// Nothing gets to or from these.
    pub(crate) cut_off: BTreeSet<u8>,
    pub(crate) tamper: Box<Tamper>,
    vehicles: BTreeSet<u8>,
    in_flight: Vec<(u32, u8, u8, Vec<u8>)>,
    step: u32,
}

impl Match {
    pub(crate) fn new(peers: u8, has_hub: bool) -> Self {
        let mut hub = has_hub.then(|| Hub::new(Config::shunt(60.0), 500.0).unwrap());
        hub.iter_mut().for_each(|hub| hub.set_props(0, &[Motion::default()]).unwrap());
        let (cut_off, vehicles, in_flight) = Default::default();
        let tamper = Box::new(|_, _: &mut Vec<u8>| {});
        let mut game =
            Self { peers: BTreeMap::new(), hub, cut_off, tamper, vehicles, in_flight, step: 0 };
        (0..peers).for_each(|id| game.join(id));
        game
    }

    /// It looks on from the origin.
    pub(crate) fn join(&mut self, id: u8) {
        let mut replicator = Replicator::without_vehicle(Config::shunt(60.0), id).unwrap();
        replicator.set_props(0, &[Motion::default()]).unwrap();
        self.vehicles.iter().for_each(|&it| replicator.insert_vehicle(it, ball()).unwrap());
        if let Some(hub) = &mut self.hub {
            replicator.insert_hub(HUB);
            hub.insert_client(id);
            hub.set_interest(id, Interest::Point(Vec3::ZERO)).unwrap();
        } else {
            for (&other, peer) in &mut self.peers {
                peer.replicator.insert_peer(id);
                replicator.insert_peer(other);
            }
        }
        let (masters, replicas, drawn, prop, received) = Default::default();
        let (is_blind, turn_rad_per_s, strike, striker, jump_m) = Default::default();
        let peer = Peer {
            replicator,
            masters,
            replicas,
            is_blind,
            turn_rad_per_s,
            prop,
            strike,
            striker,
            drawn,
            jump_m,
            received,
        };
        self.peers.insert(id, peer);
    }

    pub(crate) fn leave(&mut self, id: u8) {
        self.peers.remove(&id);
        self.peers.values_mut().for_each(|peer| peer.replicator.remove(id));
        self.hub.iter_mut().for_each(|hub| hub.remove_client(id));
    }

    /// Anyone may claim it.
    pub(crate) fn add(&mut self, vehicle: u8, owner: u8, start: Motion) {
        self.vehicles.insert(vehicle);
        self.peers
            .values_mut()
            .for_each(|it| it.replicator.insert_vehicle(vehicle, ball()).unwrap());
        self.peer(owner).replicator.insert_master(vehicle, ball()).unwrap();
        self.peer(owner).masters.insert(vehicle, start);
        if let Some(hub) = &mut self.hub {
            hub.insert_vehicle(vehicle, ball(), owner).unwrap();
            hub.set_access(vehicle, Access::Anyone);
        }
    }

    pub(crate) fn peer(&mut self, id: u8) -> &mut Peer {
        self.peers.get_mut(&id).unwrap()
    }

    pub(crate) fn run(&mut self, seconds: f32) {
        for _ in 0..(seconds / STEP_S).round() as u32 {
            self.step += 1;
            // No two clocks agree.
            let step = self.step;
            let clock = |id: u8| f64::from(step) / 60.0 + 37.3 * f64::from(id);
            for (_, from, to, bytes) in self.in_flight.extract_if(.., |it| it.0 <= step) {
                if let Some(peer) = self.peers.get_mut(&to) {
                    peer.received.push(bytes.len());
                    _ = peer.replicator.handle_message(from, &bytes, clock(to));
                } else if let Some(hub) = self.hub.as_mut().filter(|_| to == HUB) {
                    _ = hub.handle_message(from, &bytes, clock(HUB));
                }
            }
            let mut sent = Vec::new();
            for (&id, peer) in &mut self.peers {
                peer.step(clock(id));
                sent.extend(std::iter::from_fn(|| {
                    Some((id, peer.replicator.poll_transmit(clock(id))?))
                }));
            }
            sent.extend(std::iter::from_fn(|| {
                Some((HUB, self.hub.as_mut()?.poll_transmit(clock(HUB))?))
            }));
            for (from, (to, mut bytes)) in sent {
                (self.tamper)(from, &mut bytes);
                if !self.cut_off.contains(&from) && !self.cut_off.contains(&to) {
                    self.in_flight.push((step + DELAY_STEPS, from, to, bytes));
                }
            }
        }
    }

    /// That one peer masters it, and that every screen says so and shows it in the same place.
    #[track_caller]
    pub(crate) fn assert_all_have(&self, vehicle: u8, owner: u8, within_m: f32) {
        for (&id, peer) in &self.peers {
            assert_eq!(peer.replicator.owner(vehicle), Some(owner), "on screen {id}");
            assert_eq!(peer.masters.contains_key(&vehicle), id == owner);
            let apart_m =
                peer.drawn[&vehicle].position.distance(self.peers[&owner].drawn[&vehicle].position);
            assert!(apart_m < within_m, "{vehicle} is {apart_m} m out on screen {id}");
        }
    }
}

impl Peer {
    fn step(&mut self, now: f64) {
        let turn = Quat::from_rotation_y(self.turn_rad_per_s * STEP_S);
        self.masters.values_mut().for_each(|it| it.velocity = turn * it.velocity);
        let bodies = self.masters.values_mut().chain(self.replicas.values_mut());
        bodies.chain([&mut self.prop]).for_each(|it| *it = it.coasted(STEP_S));
        let contacts = if self.is_blind { Vec::new() } else { self.collide() };
        let striker = self.striker.or(self.masters.keys().next().copied()).map(Striker::Vehicle);
        let strike =
            self.strike.take().zip(striker).map(|(change, by)| PropContact::new(0, by, change));
        self.prop.velocity += strike.map_or(Vec3::ZERO, |strike| strike.velocity_change);
        // The prop slows to a stop.
        self.prop.velocity = self.prop.velocity.move_towards(Vec3::ZERO, 2.0 * STEP_S);

        let masters = Vec::from_iter(self.masters.iter().map(|(&id, &it)| (id, it, Some(()))));
        let replicas = Vec::from_iter(self.replicas.clone());
        let moving = (self.prop.velocity != Vec3::ZERO).then_some((0, self.prop));
        let mut step = Step::at(now);
        (step.masters, step.replicas, step.contacts) = (&masters, &replicas, &contacts);
        (step.props, step.prop_contacts) = (moving.as_slice(), strike.as_slice());
        // A message that was tampered with can send a master anywhere.
        _ = self.replicator.handle_step(step, &mut Model);
        while let Some(command) = self.replicator.poll_command() {
            match command {
                Command::Spawn { id, motion, .. } => {
                    assert!(self.replicas.insert(id, motion).is_none())
                }
                Command::Place { id, motion, .. } => *self.replicas.get_mut(&id).unwrap() = motion,
                Command::Despawn { id, .. } => _ = self.replicas.remove(&id).unwrap(),
                Command::Impulse { id, impulse, .. } | Command::Separate { id, impulse, .. } => {
                    self.masters.get_mut(&id).unwrap().velocity += impulse / MASS
                }
                Command::Acquire { id, motion, .. } => {
                    assert!(
                        !self.replicas.contains_key(&id)
                            && self.masters.insert(id, motion).is_none()
                    )
                }
                Command::Release { id, .. } => _ = self.masters.remove(&id).unwrap(),
                Command::PlaceProp { motion, .. } => self.prop = motion,
            }
        }
        let replicator = &self.replicator;
        let drawn = replicator.vehicles().filter_map(|id| Some((id, replicator.pose(id, now)?)));
        for (id, last) in std::mem::replace(&mut self.drawn, drawn.collect()) {
            let jump = |pose: &Motion| pose.position.distance(last.coasted(STEP_S).position);
            self.jump_m = self.jump_m.max(self.drawn.get(&id).map_or(f32::INFINITY, jump));
        }
    }

    /// Masters and replicas that meet go on together.
    fn collide(&mut self) -> Vec<Contact<u8>> {
        let mut contacts = Vec::new();
        for (&a, master) in &mut self.masters {
            for (&b, replica) in &mut self.replicas {
                let (towards, distance) =
                    (replica.position - master.position).normalize_and_length();
                let change = towards * (master.velocity - replica.velocity).dot(towards) / 2.0;
                if distance < 2.0 && change.dot(towards) > 0.01 {
                    (master.velocity, replica.velocity) =
                        (master.velocity - change, replica.velocity + change);
                    contacts.push(Contact::new(
                        a,
                        Some(b),
                        master.position + towards,
                        -change * MASS,
                    ));
                }
            }
        }
        contacts
    }
}
