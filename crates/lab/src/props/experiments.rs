//! Seeded scenarios with props, and what is measured in them.

use glam::{Vec2, vec2};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

use super::PropState;
use crate::Scenario;
use crate::input::Entrant;
use crate::outcome::Outcome;
use shunt_sim::{Controls, Kind, MapId, PropGroup, PropKind};

/// When the first car reaches what it strikes.
pub(crate) const STRIKE_S: f64 = 0.5;
/// A prop that ends further than this from its home was scattered.
const SCATTERED_M: f32 = 0.3;

/// Cars drive at the origin, each given as its direction, its speed, and when its nose is `short_m`
/// from there. Each brakes just afterwards. One more is parked well away, and only watches.
fn scenario(
    seconds: f64,
    short_m: f32,
    cars: &[(Vec2, f32, f64)],
    props: &[PropGroup],
) -> Scenario {
    let car = |&(towards, speed, at_s): &(Vec2, f32, f64)| {
        let back_m = speed * at_s as f32 + short_m + Kind::Car.spec().hull.z;
        let [brake, handbrake] = [
            Controls { brake: 1.0, ..Controls::default() },
            Controls { handbrake: true, ..Controls::default() },
        ];
        let stopped_s = at_s + 0.4 + f64::from(speed / Kind::Car.spec().braking) * 0.8;
        Entrant::car(
            -towards * back_m,
            towards,
            speed,
            &[(at_s + 0.4, brake), (stopped_s, handbrake)],
        )
    };
    let watcher = Entrant::car(vec2(-150.0, 150.0), Vec2::X, 0.0, &[]);
    let entrants = cars.iter().map(car).chain([watcher]).collect();
    Scenario { seconds, map: MapId::Flat, entrants, props: MapId::Flat.load().lay_out(props) }
}

/// Two cars reach one ball within 100 ms, from 70° to 180° apart. Also says when the second does.
pub(crate) fn contest(seed: u64) -> (Scenario, f64) {
    let rng = &mut Pcg32::seed_from_u64(seed);
    // Most are close, because after a long gap the second car finds the ball gone.
    let second_s = STRIKE_S + 0.1 * rng.random::<f64>().powi(2);
    let apart = Vec2::from_angle(rng.random_range(70f32..180.0).to_radians());
    let mut cars = [(Vec2::X, STRIKE_S), (apart, second_s)]
        .map(|(towards, at_s)| (towards, rng.random_range(8.0..25.0), at_s));
    cars.rotate_left(seed as usize % 2);
    let ball = PropGroup::one(PropKind::Ball, Vec2::ZERO);
    (scenario(second_s + 1.1, ball.kind.spec().shape.size().0, &cars, &[ball]), second_s)
}

/// A car drives through twenty props: four pyramids, one behind another.
pub(crate) fn scatter(kind: PropKind, seed: u64) -> Scenario {
    let rng = &mut Pcg32::seed_from_u64(seed);
    let width = 2.0 * kind.spec().shape.size().0 + 0.1;
    // A cone cannot stand on another.
    let (count, rows, deep) = if kind == PropKind::Cone { (2, 1, 10) } else { (3, 2, 4) };
    let pyramid = |index: u8| PropGroup {
        heading: 90.0,
        count,
        rows,
        ..PropGroup::one(kind, vec2(f32::from(index) * width, rng.random_range(-0.05..0.05)))
    };
    let props: Vec<PropGroup> = (0..deep).map(pyramid).collect();
    scenario(14.0, width / 2.0, &[(Vec2::X, rng.random_range(18.0..32.0), STRIKE_S)], &props)
}

/// A car drives past this many props, and touches none.
pub(crate) fn passing(count: u8) -> Scenario {
    let prop = |index: u8| {
        let at = vec2(f32::from(index / 2) * 2.5, if index.is_multiple_of(2) { 6.0 } else { -6.0 });
        // The kinds that maps place.
        PropGroup::one(PropKind::ALL[usize::from(index % PropKind::Drum as u8)], at)
    };
    scenario(4.0, 0.0, &[(Vec2::X, 25.0, 3.0)], &(0..count).map(prop).collect::<Vec<_>>())
}

/// How the screens differ at one instant.
pub(crate) struct Disagreement {
    /// Props that have moved, and do not have the same one owner on every screen.
    pub owners: usize,
    /// The furthest that any prop is from itself on another screen.
    pub distance_m: f32,
}

impl Disagreement {
    pub(crate) fn at(outcome: &Outcome, time: f64) -> Self {
        let (screens, homes) = (outcome.props.at(time), &outcome.props.at(0.1)[0]);
        let pairs = |prop: usize| {
            let screens = &screens;
            screens.iter().flat_map(move |a| screens.iter().map(move |b| (a[prop], b[prop])))
        };
        let is_disputed = |&prop: &usize| {
            let has_moved =
                |it: PropState| it.position.distance(homes[prop].position) > SCATTERED_M;
            pairs(prop).any(|(a, b)| a.owner != b.owner || (a.owner.is_none() && has_moved(a)))
        };
        let distances =
            (0..homes.len()).flat_map(pairs).map(|(a, b)| a.position.distance(b.position));
        Self {
            owners: (0..homes.len()).filter(is_disputed).count(),
            distance_m: distances.fold(0.0, f32::max),
        }
    }
}

/// How many players have at some time owned the first prop on their own screens.
#[cfg(test)]
pub(crate) fn claimants(outcome: &Outcome) -> u32 {
    let owning =
        outcome.props.0.iter().filter(|(_, viewer, props)| props[0].owner == Some(*viewer));
    owning.fold(0u32, |viewers, (_, viewer, _)| viewers | 1 << viewer).count_ones()
}

/// The first frame of player 0's in which a prop moves.
pub(crate) fn first_move_s(outcome: &Outcome) -> Option<f64> {
    let moves = |prop: &PropState| prop.velocity.length() > 1.0;
    let first = outcome.props.0.iter().find(|(_, viewer, it)| *viewer == 0 && it.iter().any(moves));
    first.map(|&(t, ..)| t)
}

/// How many props end away from their homes, and how many still move on any screen.
pub(crate) fn scattered_and_moving(outcome: &Outcome) -> (usize, usize) {
    let (homes, ends) = (&outcome.props.at(0.1)[0], outcome.props.at(outcome.seconds));
    let is_away =
        |(home, end): &(&PropState, &PropState)| home.position.distance(end.position) > SCATTERED_M;
    let is_moving = |&prop: &usize| ends.iter().any(|screen| screen[prop].velocity.length() > 0.0);
    (homes.iter().zip(&ends[0]).filter(is_away).count(), (0..homes.len()).filter(is_moving).count())
}

/// The most UDP payload that anyone is sent in any one second, vehicles and all.
pub(crate) fn peak_bytes_per_s(outcome: &Outcome) -> usize {
    let from = |first: usize| {
        let (start, later) = (outcome.packets[first], outcome.packets[first..].iter());
        let within = later.take_while(|row| row.t < start.t + 1.0).filter(|row| row.to == start.to);
        within.map(|row| row.bytes).sum()
    };
    (0..outcome.packets.len()).map(from).max().unwrap_or(0)
}
