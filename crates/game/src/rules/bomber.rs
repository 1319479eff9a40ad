//! Whoever is out of a knockout moves a sight over the arena, and drops barrels on the others.
//!
//! The sight takes the ordinary controls, from a person or a bot. Only the barrels are shared.

use glam::Vec3;

use crate::vehicles::Vehicles;
use crate::{Action, MatchMode, Pilot, Session, Situation};
use shunt_sim::{Arena, Decision, GRAVITY, Motion, Objective};

/// A player first sees its own wreck for this long.
const OWN_WRECK_S: f64 = 2.5;
/// The sight crosses the arena in this time, within these speeds in m/s.
const CROSSING_S: f32 = 3.0;
const SPEEDS: [f32; 2] = [20.0, 38.0];
/// A barrel takes this long to come, and the second more for each player who is out, so that many
/// do not bury the last two.
const RELOAD_S: [f64; 2] = [2.0, 1.0];
/// A barrel is thrown down from this height, and lands in this time.
const HEIGHT_M: f32 = 17.0;
const FALL_S: f32 = 0.7;
/// It is dropped no nearer than this to the edge, which may be a wall.
const MARGIN_M: f32 = 1.5;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sight {
    /// On the ground or the water.
    pub position: Vec3,
    /// How much of the wait for the next barrel is over, up to 1.
    pub loaded: f32,
}

#[derive(Default)]
pub(super) struct Bomber {
    pub sight: Option<Sight>,
    updated_at: f64,
}

impl Bomber {
    /// `arena` is that of a knockout that is running. Throttle moves the sight along -z, and steering
    /// along x, which are up and right on the screen.
    pub(super) fn update(
        &mut self,
        arena: Option<Arena>,
        pilot: &mut dyn Pilot,
        session: &Session,
        vehicles: &mut Vehicles,
        now: f64,
    ) {
        let step_s = (now - std::mem::replace(&mut self.updated_at, now)).clamp(0.0, 0.1);
        let is_out = vehicles.wreck().is_some_and(|wreck| now - wreck.time >= OWN_WRECK_S);
        let Some(arena) = arena.filter(|_| is_out) else { return self.sight = None };
        let (map, kind) = (vehicles.map().clone(), session.profile().kind);
        let others: Vec<_> =
            session.links().filter_map(|it| vehicles.running(it.seat.id)).collect();
        let sight = self.sight.get_or_insert(Sight { position: arena.centre, loaded: 1.0 });
        let Action::Drive(Decision { controls, .. }) = pilot.act(&Situation {
            time: now,
            mode: MatchMode::Knockout,
            kind,
            me: &Motion { position: sight.position, ..Motion::default() },
            others: &others,
            map: &map,
            objective: &Objective::Bomb { fall_s: FALL_S },
        }) else {
            return;
        };

        let whole_m = map.arena(kind).radius;
        let speed = (2.0 * whole_m / CROSSING_S).clamp(SPEEDS[0], SPEEDS[1]);
        let way = Vec3::new(controls.steer, 0.0, controls.brake - controls.throttle);
        let moved = sight.position + way.clamp_length_max(1.0) * speed * step_s as f32;
        let reach_m = (arena.radius + 4.0 * MARGIN_M).min(whole_m - MARGIN_M);
        let spot = arena.centre + (moved - arena.centre).with_y(0.0).clamp_length_max(reach_m);
        sight.position = spot.with_y(map.floor(spot));

        let out = session.links().count() + 1 - others.len();
        let reload_s = RELOAD_S[0] + RELOAD_S[1] * out as f64;
        sight.loaded = (sight.loaded + (step_s / reload_s) as f32).min(1.0);
        if controls.action && sight.loaded == 1.0 {
            sight.loaded = 0.0;
            let throw = Vec3::NEG_Y * (HEIGHT_M / FALL_S - GRAVITY * FALL_S / 2.0);
            vehicles.drop_barrel(sight.position + Vec3::Y * HEIGHT_M, throw);
        }
    }
}
