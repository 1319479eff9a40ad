//! When and where a wreck comes back.

use super::Phase;
use super::teams::line_up;
use crate::replication::Mode;
use crate::vehicles::Vehicles;
use crate::{MatchMode, Session, VehicleView};
use shunt_sim::{Layout, Map, Motion};

/// A wreck lies as an obstacle for this long.
const WRECK_S: f64 = 3.0;
/// It then waits up to this long for a clear place, before it takes the clearest.
const LONGEST_WAIT_S: f64 = 2.0;
/// A place is clear if no vehicle comes within this of touching it, in this time.
const CLEAR_M: f32 = 3.0;
const LOOK_AHEAD_S: f32 = 1.0;
/// Two racers who were wrecked within this of each other would choose the same places.
const SAME_CRASH_M: f32 = 40.0;
/// How many places a racer tries, each a few metres behind the last.
const RACE_PLACES: usize = 6;
const DERBY_STARTS: usize = shunt_net::MAX_PLAYERS as usize;

/// Where the master comes back, if it is a wreck whose time is up.
pub(super) fn place(
    vehicles: &Vehicles,
    session: &Session,
    mode: MatchMode,
    now: f64,
) -> Option<Motion> {
    let overdue_s = Some(now - vehicles.wreck()?.time - WRECK_S).filter(|&it| it >= 0.0)?;
    if mode == MatchMode::Knockout && Phase::of(session, now).is_under_way() {
        return None;
    }
    let shown = vehicles.view(session.number(), session.profile().clone().into()).vehicles;
    let (own, others) = shown.split_first()?;
    let others: Vec<_> = others.iter().filter(|other| other.mode != Mode::Ghost).collect();
    let clearance_m = |place: &Motion| {
        others.iter().map(|other| gap_m(own, place, other)).fold(f32::INFINITY, f32::min)
    };
    let places = match mode {
        MatchMode::Derby | MatchMode::Knockout => derby_places(vehicles.map(), own, &others),
        MatchMode::Football => {
            let (team, slot) = line_up(session);
            vec![vehicles.map().kick_off(own.kind, team as usize, slot)]
        }
        MatchMode::Race | MatchMode::Roam | MatchMode::Cup => race_places(vehicles, own),
    };
    let clearest = places.iter().max_by(|a, b| clearance_m(a).total_cmp(&clearance_m(b)));
    let goes_first = |other: &&VehicleView| {
        let distance_m = other.motion.position.distance(own.motion.position);
        other.damage.is_wreck() && other.player < own.player && distance_m < SAME_CRASH_M
    };
    let is_clear = |place: &&Motion| clearance_m(place) >= CLEAR_M;
    let chosen = match mode {
        MatchMode::Derby | MatchMode::Knockout | MatchMode::Football => clearest.filter(is_clear),
        _ if others.iter().any(goes_first) => None,
        _ => places.iter().find(is_clear),
    };
    chosen.or(clearest.filter(|_| overdue_s >= LONGEST_WAIT_S)).copied()
}

/// The starts are dealt out among the players, so two who come back at once never take the same.
fn derby_places(map: &Map, own: &VehicleView, others: &[&VehicleView]) -> Vec<Motion> {
    let rank = others.iter().filter(|other| other.player < own.player).count();
    let slots = (rank % DERBY_STARTS..DERBY_STARTS).step_by(others.len() + 1);
    slots.map(|slot| map.start(own.kind, Layout::Derby, slot as u8)).collect()
}

/// The nearest first.
fn race_places(vehicles: &Vehicles, own: &VehicleView) -> Vec<Motion> {
    let behind =
        |along, place: &Motion| Some(vehicles.map().back_on_course(own.kind, along, place));
    let first = behind(vehicles.reset_along, &own.motion);
    std::iter::successors(first, |place| behind(None, place)).take(RACE_PLACES).collect()
}

/// How near `other` comes to touching a vehicle at `place`, if it holds its course.
fn gap_m(own: &VehicleView, place: &Motion, other: &VehicleView) -> f32 {
    let offset = place.position - other.motion.position;
    let (way, travel_m) = (other.motion.velocity * LOOK_AHEAD_S).normalize_and_length();
    let nearest = way * offset.dot(way).clamp(0.0, travel_m);
    offset.distance(nearest) - own.kind.spec().radius - other.kind.spec().radius
}
