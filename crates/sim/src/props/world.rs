//! The props on one screen, in a rapier world of their own.
//!
//! A prop has a body only while it moves, or something that moves is beside it, so those at rest cost
//! nothing. A vehicle that comes near gets a stand-in with its mass and motion, and what the stand-in
//! feels is handed back. So a replica needs no body among the vehicles to strike a prop, and props
//! cannot change the order in which a crash between vehicles is solved.

use std::sync::Arc;

use glam::Vec3;
use rapier3d::prelude::{CoefficientCombineRule, ColliderBuilder, PhysicsWorld, RigidBodyHandle};

use super::PropKind;
use super::lone::{ONLY_PROPS, empty_world, float, insert_prop, resist_rolling};
use crate::motion::{motion_of, set_motion};
use crate::world::{push_between, vehicle_body};
use crate::{Kind, Map, Motion, PropHome, STEP_S};

/// A prop is at rest once it has stayed this close to one pose, for this long.
const STILL_M: f32 = 0.03;
const STILL_S: f32 = 0.4;
/// A resting prop that gets this speed is moving at once. A stack that has just been given bodies
/// settles more gently.
const STRUCK_M_PER_S: f32 = 0.8;
/// A resting prop that leans on something creeps, and would wake every few seconds. If it is this
/// slow when it has gone this far, it is put back.
const CREEP_M_PER_S: f32 = 0.04;
const CREEP_M: f32 = 0.01;
/// Bodies are made this far before they can touch, beyond a step's travel.
const REACH_M: f32 = 0.2;
/// A stand-in's sides lean in by this much for each metre of height, as a bonnet does, so that what
/// it hits is thrown up and not bulldozed.
const SLOPE: f32 = 0.3;
const STAND_IN_FRICTION: f32 = 0.2;

/// What touched a prop.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Toucher {
    /// By its place among those that the step was given.
    Vehicle(usize),
    Prop(usize),
    Map,
}

#[derive(Clone, Copy, Debug)]
pub struct PropTouch {
    pub prop: usize,
    pub by: Toucher,
    pub point: Vec3,
    /// Of the prop, along the contact's normal.
    pub velocity_change: Vec3,
}

/// What props did to a vehicle in one step.
#[derive(Clone, Copy, Debug)]
pub struct Recoil {
    pub vehicle: usize,
    pub impulse: Vec3,
    pub point: Vec3,
}

pub struct PropWorld {
    map: Arc<Map>,
    /// Made when it is first needed.
    physics: Option<Box<PhysicsWorld>>,
    props: Vec<Prop>,
    stand_ins: Vec<StandIn>,
    /// While it is true, no prop has a body or is moving.
    is_idle: bool,
    touches: Vec<PropTouch>,
    recoils: Vec<Recoil>,
}

struct Prop {
    home: PropHome,
    radius: f32,
    motion: Motion,
    /// The pose that it has stayed close to, and for how long.
    anchor: Motion,
    still_s: f32,
    body: Option<RigidBodyHandle>,
}

#[derive(Default)]
struct StandIn {
    body: Option<(RigidBodyHandle, Kind)>,
    /// A place, and how far from it the nearest prop was. It holds until a prop moves.
    clearance: Option<(Vec3, f32)>,
}

impl PropWorld {
    pub fn new(map: Arc<Map>, homes: &[PropHome]) -> Self {
        let prop = |&home: &PropHome| Prop {
            home,
            radius: home.kind.spec().shape.radius(),
            motion: home.motion,
            anchor: home.motion,
            still_s: STILL_S,
            body: None,
        };
        Self {
            map,
            physics: None,
            props: homes.iter().map(prop).collect(),
            stand_ins: Vec::new(),
            is_idle: true,
            touches: Vec::new(),
            recoils: Vec::new(),
        }
    }

    pub fn homes(&self) -> impl ExactSizeIterator<Item = PropHome> {
        self.props.iter().map(|prop| prop.home)
    }

    pub fn kind(&self, prop: usize) -> PropKind {
        self.props[prop].home.kind
    }

    pub fn motion(&self, prop: usize) -> Motion {
        let prop = &self.props[prop];
        if prop.is_moving() { prop.motion } else { prop.anchor }
    }

    pub fn moving(&self) -> impl Iterator<Item = (usize, Motion)> {
        let props = if self.is_idle { &[] } else { &self.props[..] };
        props
            .iter()
            .enumerate()
            .filter(|(_, prop)| prop.is_moving())
            .map(|(at, it)| (at, it.motion))
    }

    /// The moving props that have sunk or left the map, each with its home.
    pub fn lost(&self) -> Vec<(usize, Motion)> {
        let is_lost = |(prop, motion): &(usize, Motion)| {
            // A vehicle can squeeze the ball through the cage.
            let home = self.props[*prop].home.motion;
            let cage = self.map.pitch.filter(|_| !PropHome::is_stowed(&home));
            self.map.has_lost_prop(self.kind(*prop), motion.position)
                || cage
                    .is_some_and(|it| it.contains(home.position) && !it.contains(motion.position))
        };
        self.moving()
            .filter(is_lost)
            .map(|(prop, _)| (prop, self.props[prop].home.motion))
            .collect()
    }

    pub fn place(&mut self, prop: usize, motion: Motion, is_resting: bool) {
        let prop = &mut self.props[prop];
        (prop.motion, prop.anchor) = (motion, motion);
        prop.still_s = if is_resting || PropHome::is_stowed(&motion) { STILL_S } else { 0.0 };
        if let (Some(physics), Some(body)) = (&mut self.physics, prop.body) {
            set_motion(&mut physics.bodies[body], &motion);
        }
        self.is_idle = false;
    }

    /// What touched a prop in the last step.
    pub fn touches(&self) -> &[PropTouch] {
        &self.touches
    }

    pub fn recoils(&self) -> &[Recoil] {
        &self.recoils
    }

    /// Advances by [`STEP_S`], among vehicles as they are at its start. `None` is one that touches nothing.
    pub fn step(&mut self, vehicles: &[Option<(Kind, Motion)>]) {
        self.touches.clear();
        self.recoils.clear();
        if self.stand_ins.len() < vehicles.len() {
            self.stand_ins.resize_with(vehicles.len(), StandIn::default);
        }
        if self.is_idle && self.are_clear_of(vehicles) {
            return;
        }
        let mut physics = self.physics.take().unwrap_or_else(|| empty_world(&self.map));
        self.choose_bodies(&mut physics, vehicles);
        physics.step();
        self.read_contacts(&physics, vehicles);
        self.props.iter_mut().for_each(|prop| prop.end_step(&mut physics, &self.map));
        self.is_idle = self.props.iter().all(|prop| prop.body.is_none());
        self.physics = Some(physics);
    }

    fn are_clear_of(&mut self, vehicles: &[Option<(Kind, Motion)>]) -> bool {
        self.stand_ins.iter_mut().zip(vehicles).all(|(stand_in, vehicle)| {
            let Some((kind, motion)) = vehicle else { return true };
            let (at, reach) = (motion.position, reach_of(kind.spec().radius, motion));
            let is_clear = |(from, clear): (Vec3, f32)| from.distance(at) + reach < clear;
            stand_in.clearance.is_some_and(is_clear) || {
                let gaps = self.props.iter().map(|it| it.motion.position.distance(at) - it.radius);
                is_clear(*stand_in.clearance.insert((at, gaps.fold(f32::INFINITY, f32::min))))
            }
        })
    }

    fn choose_bodies(&mut self, physics: &mut PhysicsWorld, vehicles: &[Option<(Kind, Motion)>]) {
        let mut is_live: Vec<bool> = self.props.iter().map(Prop::is_moving).collect();
        let mut unvisited: Vec<usize> = (0..is_live.len()).filter(|&prop| is_live[prop]).collect();
        // Returns whether any prop is within the sphere.
        let mut wake = |centre: Vec3, reach: f32, unvisited: &mut Vec<usize>| {
            let near = self.props.iter().enumerate().filter(|(_, prop)| {
                let reach = reach + prop.radius + prop.motion.velocity.abs().element_sum() * STEP_S;
                prop.motion.position.distance_squared(centre) < reach * reach
            });
            near.fold(false, |_, (prop, _)| {
                unvisited.extend((!std::mem::replace(&mut is_live[prop], true)).then_some(prop));
                true
            })
        };
        for (index, stand_in) in self.stand_ins.iter_mut().enumerate() {
            let near = vehicles.get(index).copied().flatten().filter(|(kind, motion)| {
                wake(motion.position, reach_of(kind.spec().radius, motion), &mut unvisited)
            });
            stand_in.follow(near, physics);
        }
        while let Some(Prop { motion, radius, .. }) = unvisited.pop().map(|prop| &self.props[prop])
        {
            wake(motion.position, reach_of(*radius, motion), &mut unvisited);
        }
        for (prop, is_live) in self.props.iter_mut().zip(is_live) {
            if is_live {
                prop.body.get_or_insert_with(|| insert_prop(physics, prop.home.kind, &prop.motion));
            } else if let Some(body) = prop.body.take() {
                physics.remove_body(body);
                prop.motion = prop.anchor;
            }
        }
    }

    fn read_contacts(&mut self, physics: &PhysicsWorld, vehicles: &[Option<(Kind, Motion)>]) {
        for pair in physics.contact_pairs() {
            let Some((point, on_second)) = push_between(physics, pair) else { continue };
            let [first, second] = [pair.collider1, pair.collider2]
                .map(|it| self.toucher(physics.colliders[it].parent()));
            let (prop, by, impulse) = match (first, second) {
                (by, Toucher::Prop(prop)) => (prop, by, on_second),
                (Toucher::Prop(prop), by) => (prop, by, -on_second),
                _ => continue,
            };
            let velocity_change = impulse / self.kind(prop).spec().mass;
            self.touches.push(PropTouch { prop, by, point, velocity_change });
        }
        for (vehicle, (stand_in, before)) in self.stand_ins.iter().zip(vehicles).enumerate() {
            let (Some((body, kind)), Some((_, before))) = (stand_in.body, before) else { continue };
            let touches = self.touches.iter().filter(|it| it.by == Toucher::Vehicle(vehicle));
            let (sum, count) =
                touches.fold((Vec3::ZERO, 0.0), |(sum, n), it| (sum + it.point, n + 1.0));
            let impulse = (physics.bodies[body].linvel() - before.velocity) * kind.spec().mass;
            self.recoils.extend((count > 0.0).then(|| Recoil {
                vehicle,
                impulse,
                point: sum / count,
            }));
        }
    }

    fn toucher(&self, body: Option<RigidBodyHandle>) -> Toucher {
        let Some(body) = body else { return Toucher::Map };
        let vehicle =
            || self.stand_ins.iter().position(|it| it.body.is_some_and(|it| it.0 == body));
        let prop = self.props.iter().position(|prop| prop.body == Some(body));
        prop.map(Toucher::Prop).or_else(|| vehicle().map(Toucher::Vehicle)).unwrap_or(Toucher::Map)
    }
}

impl Prop {
    fn is_moving(&self) -> bool {
        self.still_s < STILL_S
    }

    fn end_step(&mut self, physics: &mut PhysicsWorld, map: &Map) {
        let Some(body) = self.body else { return };
        resist_rolling(physics, body, self.home.kind);
        float(physics, body, self.home.kind, map);
        let (motion, was_moving) = (motion_of(&physics.bodies[body]), self.is_moving());
        let turned = (motion.rotation * self.anchor.rotation.conjugate()).xyz().length() * 2.0;
        let strayed_m = motion.position.distance(self.anchor.position) + turned * self.radius;
        self.motion = motion;
        if strayed_m > STILL_M || motion.velocity.length() > STRUCK_M_PER_S {
            (self.anchor, self.still_s) = (motion, 0.0);
        } else if !was_moving {
            if strayed_m > CREEP_M && motion.velocity.length() < CREEP_M_PER_S {
                self.motion = self.anchor;
                set_motion(&mut physics.bodies[body], &self.anchor);
            }
        } else {
            self.still_s += STEP_S;
            if !self.is_moving() {
                self.anchor = Motion { velocity: Vec3::ZERO, spin: Vec3::ZERO, ..motion };
            }
        }
    }
}

impl StandIn {
    fn follow(&mut self, vehicle: Option<(Kind, Motion)>, physics: &mut PhysicsWorld) {
        self.clearance = None;
        if let Some((body, _)) =
            self.body.take_if(|(_, kind)| vehicle.is_none_or(|it| it.0 != *kind))
        {
            physics.remove_body(body);
        }
        if let Some((kind, motion)) = vehicle {
            let (body, _) =
                *self.body.get_or_insert_with(|| (insert_stand_in(physics, kind), kind));
            set_motion(&mut physics.bodies[body], &motion);
        }
    }
}

fn reach_of(radius: f32, motion: &Motion) -> f32 {
    radius + REACH_M + motion.velocity.length() * STEP_S
}

fn insert_stand_in(physics: &mut PhysicsWorld, kind: Kind) -> RigidBodyHandle {
    let spec = kind.spec();
    let inset = (Vec3::splat(2.0 * SLOPE * spec.hull.y).min(spec.hull / 3.0)).with_y(0.0);
    let corners = [(1.0, 1.0), (1.0, -1.0), (-1.0, -1.0), (-1.0, 1.0)].map(|(x, z)| {
        [spec.hull * Vec3::new(x, -1.0, z), (spec.hull - inset) * Vec3::new(x, 1.0, z)]
    });
    let collider = ColliderBuilder::convex_hull(corners.as_flattened())
        .expect("a hull has a volume")
        .density(0.0)
        .friction(STAND_IN_FRICTION)
        .friction_combine_rule(CoefficientCombineRule::Min)
        .restitution_combine_rule(CoefficientCombineRule::Max)
        .collision_groups(ONLY_PROPS);
    physics.insert(vehicle_body(spec).gravity_scale(0.0), collider).0
}
