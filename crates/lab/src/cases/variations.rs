//! Each fault with other vehicles, speeds, places and links, so that a cure cannot fit one file.

use glam::{Vec2, Vec3Swizzles, vec2};

use super::Fault;
use crate::input::{Driving, Entrant};
use crate::{Scenario, single};
use shunt_sim::Kind::{self, Bike, Boat, Car, Drone, Helicopter};
use shunt_sim::PropKind::{self, Ball, Barrel, Crate, Drum, Tyres};
use shunt_sim::{Controls, MapId, Medium, PropGroup};

/// A name, a scenario and a link's name.
type Variation = (String, Scenario, &'static str);

/// Vehicles reach the wall at about this time, during the outage of `gap.csv`.
const WALL_S: f32 = 2.4;
/// Without a swerve the vehicles meet at this time, near the end of the stall of `stall900.csv`.
const MEETING_S: f32 = 2.8;

pub(super) fn of(fault: Fault, original: &Scenario) -> Vec<Variation> {
    match fault {
        Fault::BehindWall => walls(2.5, &["perfect", "rough", "gap.csv"]),
        Fault::Wall => [walls(-6.0, &["typical", "rough", "gap.csv"]), beachings()].concat(),
        Fault::Landing => landings(original),
        Fault::Overlap => overlaps(original),
        Fault::Phantom => swerves(true),
        Fault::StalledHit => swerves(false),
        Fault::Abreast => rivals(),
        Fault::BesideLaggy => everywhere(original, &["slow.csv"]),
        Fault::Carry => riders(original),
        Fault::Contest => strikers(original, "typical"),
        Fault::Squeeze => strikers(original, "rough"),
        Fault::Pinned => leaners(original),
        Fault::SilentStrike => strikers(original, "outage.csv"),
        Fault::LateHit => late_hits(original),
        Fault::LossRuns => everywhere(original, &["runs.toml"]),
    }
}

pub(super) fn remove_swerve(scenario: &mut Scenario) {
    if let Driving::Inputs(inputs) = &mut scenario.entrants[0].driving {
        inputs.truncate(1);
    }
}

/// A vehicle hits the arena's wall from inside. A car stands `beyond_m` outside it: in line with
/// the hit if it really is outside, and otherwise to one side.
fn walls(beyond_m: f32, links: &[&'static str]) -> Vec<Variation> {
    let map = MapId::Island.load();
    let arena = map.arena(Car);
    let runs = [
        (Car, 12.0, 3.1),
        (Car, 40.0, 0.0),
        (Car, 30.0, 0.9),
        (Bike, 25.0, 3.1),
        (Drone, 20.0, 0.0),
    ];
    let run = |(kind, speed, bearing): (Kind, f32, f32)| {
        let outwards = Vec2::from_angle(bearing);
        let wall = arena.centre.xz() + outwards * arena.radius;
        let aside = if beyond_m < 0.0 { outwards.perp() * 6.0 } else { Vec2::ZERO };
        let entrants = vec![
            driven(kind, wall - outwards * speed * WALL_S, outwards, speed, 0.5),
            driven(Car, wall + outwards * beyond_m + aside, outwards.perp(), 0.0, 0.0),
        ];
        let scenario = Scenario::new(4.5, MapId::Island, entrants);
        on_links(format!("{kind} at {speed} m/s"), scenario, links)
    };
    runs.into_iter().flat_map(run).collect()
}

/// A boat runs onto the lighthouse's island, and a helicopter into the lighthouse.
fn beachings() -> Vec<Variation> {
    let run = |(kind, x, height): (Kind, f32, f32)| {
        let mut mover = driven(kind, vec2(x, 268.0), Vec2::X, 22.0, 0.7);
        mover.start.height = height;
        let watcher = driven(Drone, vec2(92.0, 275.0), Vec2::X, 0.0, 0.0);
        let scenario = Scenario::new(4.5, MapId::Island, vec![mover, watcher]);
        on_links(format!("{kind} at the lighthouse"), scenario, &["rough", "gap.csv"])
    };
    [(Boat, 30.0, 0.0), (Helicopter, 48.0, 15.0)].into_iter().flat_map(run).collect()
}

fn landings(original: &Scenario) -> Vec<Variation> {
    let mut variations = Vec::new();
    for (kind, map, height) in [
        (Car, MapId::Flat, 8.0),
        (Car, MapId::Island, 2.0),
        (Bike, MapId::Flat, 2.0),
        (Boat, MapId::Island, 2.0),
        (Helicopter, MapId::Flat, 10.0),
        (Drone, MapId::Island, 10.0),
    ] {
        let mut scenario = moved(original, kind, map);
        let jumper = &mut scenario.entrants[0];
        jumper.start.height = height;
        if kind.spec().medium == Medium::Air {
            let dive = Controls { throttle: 0.5, lift: -1.0, ..Controls::default() };
            (jumper.start.climb, jumper.driving) = (0.0, Driving::Inputs(vec![(0.0, dive)]));
        }
        let name = format!("{kind} from {height} m on {map}");
        variations.extend(on_links(name, scenario, &["typical", "rough"]));
    }
    variations
}

fn overlaps(original: &Scenario) -> Vec<Variation> {
    let changed = |name: &str, change: fn(&mut Vec<Entrant>)| {
        let mut scenario = original.clone();
        change(&mut scenario.entrants);
        on_links(name.into(), scenario, &["lan", "rough"])
    };
    [
        everywhere(original, &["typical"]),
        changed("crossed", |cars| cars[1].start.towards = Some(Vec2::Y)),
        changed("half a metre off", |cars| cars[1].start.at = Some(vec2(0.4, 0.3))),
        changed("bike in a car", |cars| cars[1].kind = Bike),
        changed("at 15 m/s", |cars| cars.iter_mut().for_each(|car| car.start.speed = 15.0)),
        changed("three cars", |cars| cars.push(cars[0].clone())),
    ]
    .concat()
}

/// A vehicle makes for a parked one of its kind, and may swerve just after the stall begins.
fn swerves(does_swerve: bool) -> Vec<Variation> {
    let run = |(kind, speed, map): (Kind, f32, MapId)| {
        let at = open_ground(kind, map);
        let mut mover = driven(kind, at, Vec2::X, speed, 0.5);
        let alone = Scenario::new(MEETING_S.into(), map, vec![mover.clone()]);
        let reached = single::run(&alone, 0, 0.0).master(0).at(alone.seconds).position.xz();
        if let (true, Driving::Inputs(inputs)) = (does_swerve, &mut mover.driving) {
            let straight = inputs[0].1;
            inputs.extend([(1.97, Controls { steer: 1.0, ..straight }), (3.2, straight)]);
        }
        // A little to the left, so that even a boat can get round it.
        let ahead = vec2(2.0 * kind.spec().hull.z, -1.5 * kind.spec().hull.x);
        let parked = driven(kind, reached + ahead, Vec2::X, 0.0, 0.0);
        let scenario = Scenario::new(4.5, map, vec![mover, parked]);
        (format!("{kind} at {speed} m/s on {map}"), scenario, "stall900.csv")
    };
    let runs = [
        (Car, 12.0, MapId::Island),
        (Car, 40.0, MapId::Flat),
        (Bike, 25.0, MapId::Flat),
        (Boat, 22.0, MapId::Island),
        (Helicopter, 25.0, MapId::Flat),
        (Drone, 20.0, MapId::Flat),
    ];
    runs.map(run).into()
}

fn rivals() -> Vec<Variation> {
    let run = |(kind, aside_m, map, link): (Kind, f32, MapId, &'static str)| {
        let (at, speed) = (open_ground(kind, map), 0.7 * kind.spec().top_speed);
        let entrants =
            [at, at + vec2(-1.0, aside_m)].map(|at| driven(kind, at, Vec2::X, speed, 1.0));
        // The island has no longer straight.
        let seconds = if map == MapId::Island { 2.5 } else { 6.0 };
        let scenario = Scenario::new(seconds, map, entrants.into());
        (format!("{kind} {aside_m} m aside on {map}"), scenario, link)
    };
    let runs = [
        (Car, 12.0, MapId::Flat, "rough"),
        (Car, 55.0, MapId::Flat, "typical"),
        (Car, 20.0, MapId::Island, "typical"),
        (Bike, 20.0, MapId::Flat, "wifi"),
        (Boat, 20.0, MapId::Island, "typical"),
        (Helicopter, 40.0, MapId::Flat, "typical"),
        (Drone, 20.0, MapId::Flat, "lan"),
    ];
    runs.map(run).into()
}

fn riders(original: &Scenario) -> Vec<Variation> {
    let pulling = |steer| Controls { throttle: 0.3, steer, ..Controls::default() };
    let mut turning = original.clone();
    turning.entrants[0].driving = Driving::Inputs(vec![(2.0, pulling(0.0)), (3.0, pulling(0.1))]);
    let mut ferry = original.clone();
    (ferry.entrants[0].kind, ferry.entrants[1].start.height) = (Boat, 1.7);
    let mut braking = original.clone();
    let brake = Controls { brake: 0.12, ..Controls::default() };
    braking.entrants[0].driving = Driving::Inputs(vec![(2.0, pulling(0.0)), (6.0, brake)]);
    [
        on_links("car on a car".into(), original.clone(), &["lan", "wifi", "typical"]),
        on_links(
            "on the island".into(),
            moved(original, Car, MapId::Island),
            &["typical", "rough"],
        ),
        on_links("in a turn".into(), turning, &["typical", "rough"]),
        on_links("car on a boat".into(), ferry, &["typical", "rough"]),
        on_links("braking".into(), braking, &["typical", "rough"]),
    ]
    .concat()
}

/// Other vehicles reach another prop when the original's cars reach the ball.
fn strikers(original: &Scenario, link: &'static str) -> Vec<Variation> {
    let run = |(kind, prop, speed, map): (Kind, PropKind, f32, MapId)| {
        let spot = open_ground(kind, map) + if map == MapId::Flat { 0.0 } else { 20.0 };
        let reach_m = |kind: Kind, prop: PropKind| kind.spec().hull.z + prop.spec().shape.size().0;
        let mut scenario = with_prop(&moved(original, kind, map), prop, spot);
        for (entrant, car) in scenario.entrants.iter_mut().zip(&original.entrants) {
            let (away, distance_m) = car.start.at.unwrap_or_default().normalize_and_length();
            let share = if car.start.speed > 0.0 { speed / car.start.speed } else { 1.0 };
            let run_up_m = (distance_m - reach_m(Car, Ball)) * share;
            entrant.start.at = Some(spot + away * (run_up_m + reach_m(kind, prop)));
            entrant.start.speed *= share;
        }
        (format!("{kind} and {prop} at {speed} m/s on {map}"), scenario, link)
    };
    let runs = [
        (Car, Ball, 8.0, MapId::Flat),
        (Car, Ball, 32.0, MapId::Flat),
        (Car, Crate, 15.0, MapId::Island),
        (Car, Drum, 12.0, MapId::Flat),
        (Bike, Ball, 15.0, MapId::Flat),
        (Bike, Tyres, 10.0, MapId::Island),
        (Boat, Ball, 14.0, MapId::Flat),
        (Helicopter, Ball, 15.0, MapId::Flat),
        (Drone, Ball, 15.0, MapId::Flat),
    ];
    runs.map(run).into()
}

fn leaners(original: &Scenario) -> Vec<Variation> {
    let run = |(kind, prop, throttle): (Kind, PropKind, f32)| {
        let mut scenario = with_prop(original, prop, original.props[0].motion.position.xz());
        scenario.entrants[0] = driven(kind, vec2(-40.0, 23.0), Vec2::Y, 6.0, throttle);
        (format!("{kind} and {prop} at {throttle} throttle"), scenario, "rough")
    };
    let runs = [
        (Car, Ball, 0.3),
        (Car, Crate, 1.0),
        (Car, Barrel, 0.6),
        (Car, Drum, 1.0),
        (Bike, Tyres, 1.0),
    ];
    runs.map(run).into()
}

/// The hit comes at another time in the outage, or between other vehicles.
fn late_hits(original: &Scenario) -> Vec<Variation> {
    let run = |(kinds, speeds, throttle, hit_s): ([Kind; 2], [f32; 2], f32, f32)| {
        let map = if kinds[0] == Boat { MapId::Island } else { MapId::Flat };
        let (at, lengths_m) =
            (open_ground(kinds[0], map), kinds[0].spec().hull.z + kinds[1].spec().hull.z);
        let ahead = Vec2::X * (lengths_m + (speeds[0] - speeds[1]) * hit_s);
        let entrants = vec![
            driven(kinds[0], at, Vec2::X, speeds[0], throttle),
            driven(kinds[1], at + ahead, Vec2::X, speeds[1], 0.0),
        ];
        let name = format!("{} on {} at {speeds:?} m/s", kinds[0], kinds[1]);
        (name, Scenario::new(original.seconds, map, entrants), "outage.csv")
    };
    let runs = [
        ([Car, Car], [10.0, 0.0], 0.0, 1.3),
        ([Car, Car], [35.0, 0.0], 0.0, 1.25),
        ([Car, Car], [25.0, 0.0], 0.0, 1.9),
        ([Car, Car], [30.0, 15.0], 0.3, 1.4),
        ([Car, Car], [14.0, 0.0], 0.3, 1.3),
        ([Bike, Car], [20.0, 0.0], 0.0, 1.5),
        ([Boat, Boat], [20.0, 0.0], 0.7, 1.5),
        ([Helicopter, Helicopter], [20.0, 0.0], 0.5, 1.5),
        ([Drone, Drone], [15.0, 0.0], 0.5, 1.5),
    ];
    runs.map(run).into()
}

fn with_prop(scenario: &Scenario, kind: PropKind, at: Vec2) -> Scenario {
    Scenario { props: scenario.map.load().lay_out(&[PropGroup::one(kind, at)]), ..scenario.clone() }
}

/// The original with each other kind of vehicle, and with cars on the island.
fn everywhere(original: &Scenario, links: &[&'static str]) -> Vec<Variation> {
    let run = |kind: Kind| {
        let map = if kind == Car { MapId::Island } else { MapId::Flat };
        let mut scenario = moved(original, kind, map);
        scenario.seconds = scenario.seconds.min(3.2);
        on_links(format!("{kind} on {map}"), scenario, links)
    };
    Kind::ALL.into_iter().flat_map(run).collect()
}

/// A scenario of the flat map, with another kind of vehicle and on open ground of any map.
fn moved(original: &Scenario, kind: Kind, map: MapId) -> Scenario {
    let mut scenario = Scenario { map, ..original.clone() };
    for entrant in &mut scenario.entrants {
        entrant.kind = kind;
        entrant.start.at = entrant.start.at.map(|at| at + open_ground(kind, map));
    }
    scenario
}

/// A place with about 100 m clear along x, and 20 m along z.
fn open_ground(kind: Kind, map: MapId) -> Vec2 {
    match map {
        MapId::Flat => Vec2::ZERO,
        _ => map.load().arena(kind).centre.xz() - vec2(45.0, 10.0),
    }
}

fn driven(kind: Kind, at: Vec2, towards: Vec2, speed: f32, throttle: f32) -> Entrant {
    let inputs = [(0.0, Controls { throttle, ..Controls::default() })];
    Entrant { kind, ..Entrant::car(at, towards, speed, &inputs) }
}

fn on_links(name: String, scenario: Scenario, links: &[&'static str]) -> Vec<Variation> {
    links.iter().map(|&link| (name.clone(), scenario.clone(), link)).collect()
}
