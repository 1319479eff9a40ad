//! Lapping a course: a speed for every bend, a line of the bot's own, and a way past others.

use std::f32::consts::TAU;

use glam::Vec3;
use rand::RngExt;
use rand_pcg::Pcg32;

use super::brawl::Brawler;
use super::controller::look_ahead;
use super::{Aim, Character, Level, Race, Temper};
use crate::curve::{ease, left_of, level, saturate};
use crate::{Course, Kind, Map, Medium, Motion, STEP_S, Spec, Surface};

/// How far the line keeps from the edge of the course.
const EDGE_MARGIN_M: f32 = 2.8;
/// A bend of this radius draws a hard bot most of the way to its inside.
const BEND_RADIUS_M: f32 = 120.0;
/// The space that it leaves beside another vehicle.
const PASSING_GAP_M: f32 = 1.6;
/// It goes round what it would reach within this time.
const PASSING_S: f32 = 2.0;
/// A rammer goes for whoever is doing this share of its speed or more. Anything slower would stop it.
const RAMMING_SHARE: f32 = 0.7;
/// In m/s.
const LANE_CHANGE_SPEED: f32 = 3.5;
/// It starts to slow at the first distance from its lane, and is at about half speed by the second.
const OFF_LANE_M: [f32; 2] = [4.0, 10.0];
/// How far over or under the line an aircraft may choose to fly.
const ALTITUDE_SPREAD_M: f32 = 4.5;
/// How far behind a missed gate it goes to try again.
const RUN_UP_M: f32 = 40.0;
/// It resets after this long without gaining ground.
const NO_PROGRESS_S: f32 = 15.0;
/// The same in a brawl, where time off the course gains none. Its rivals would be gone.
const BRAWL_NO_PROGRESS_S: f32 = 2.0;
/// It steers for a box, or round an obstacle, that it would reach within this time.
const SEEN_S: f32 = 2.0;
/// A rival that is nearer than this is company.
const COMPANY_M: f32 = 40.0;
/// A leader with no company lifts by this many times as much as one with some.
const LONELY_LIFT: f32 = 1.5;
/// The most of its grip that it plans to use, and the multiple of its top speed that pushes can give it.
const MOST_GRIP: f32 = 0.83;
const MOST_PACE: f32 = 1.4;

#[derive(Default)]
pub(super) struct RacePlanner {
    pub brawler: Brawler,
    kind: Kind,
    character: Character,
    grip_share: f32,
    pace: f32,
    /// Its line weaves across the course, with this wavelength in metres and this phase.
    weave: [f32; 2],
    /// Over the centre line.
    altitude: f32,
    /// The speed to have at each point of the course's line.
    speeds: Vec<f32>,
    /// The same, with nothing in hand.
    utmost_speeds: Vec<f32>,
    along: f32,
    /// To the left of the centre line.
    lane: f32,
    next_gate: usize,
    turning_back: bool,
    last_position: Vec3,
    /// The furthest that it has been, and how long ago that was.
    furthest: f32,
    since_furthest_s: f32,
}

impl RacePlanner {
    pub(super) fn new(kind: Kind, character: Character, mut random: Pcg32) -> Self {
        Self {
            kind,
            character,
            grip_share: random.random_range(character.grip_share()),
            pace: random.random_range(character.top_speed_share()),
            weave: [random.random_range(250.0..450.0), random.random_range(0.0..TAU)],
            altitude: match kind.spec().medium {
                Medium::Air => random.random_range(-ALTITUDE_SPREAD_M..ALTITUDE_SPREAD_M),
                _ => 0.0,
            },
            ..Self::default()
        }
    }

    /// `placed` says that the vehicle was put where it is, and did not drive there.
    pub(super) fn aim(
        &mut self,
        me: &Motion,
        others: &[Motion],
        map: &Map,
        race: &Race,
        placed: bool,
    ) -> Aim {
        let (spec, course) = (self.kind.spec(), map.course(self.kind));
        if placed {
            self.replan(spec, map, me);
        }
        self.track(course, me, race);
        if self.turning_back || !race.is_brawl {
            self.brawler = Brawler::default();
        }
        if self.turning_back {
            let point = course.point(course.gates[self.next_gate].along - 2.0 * RUN_UP_M);
            return Aim { point, speed: 0.4 * spec.top_speed };
        }

        let speed = me.velocity.length();
        let (lane, traffic_speed) = self.choose_lane(spec, course, me, others, race);
        self.lane +=
            ((lane - self.lane) * 3.0).clamp(-LANE_CHANGE_SPEED, LANE_CHANGE_SPEED) * STEP_S;
        let off_lane = ease(
            OFF_LANE_M[0],
            OFF_LANE_M[1],
            (offset(course, self.along, me.position) - self.lane).abs(),
        );
        let speed_in = |speeds: &[f32], seconds: f32| {
            let place = (self.along + seconds * speed) / course.length * speeds.len() as f32;
            let [here, next] = [0, 1].map(|step| speeds[(place as usize + step) % speeds.len()]);
            (here + (next - here) * place.fract()) * (1.0 - 0.55 * off_lane)
        };
        // The pedals lag, so it reads the speed from just ahead.
        let planned = speed_in(&self.speeds, 0.25);
        let point = course.beside(self.along + look_ahead(spec, speed), self.lane)
            + Vec3::Y * self.altitude(race);
        if !race.is_brawl {
            return Aim { point, speed: planned.min(traffic_speed) };
        }

        let utmost = speed_in(&self.utmost_speeds, 0.25);
        let has_room = speed_in(&self.utmost_speeds, 1.0).min(utmost) > spec.top_speed;
        let near = others.iter().filter(|it| it.position.distance(me.position) < COMPANY_M);
        let is_on_course = |other: &&Motion| {
            self.locate(course, other.position).1.abs() < course.half_width + PASSING_GAP_M
        };
        let rivals = Vec::from_iter(near.filter(is_on_course).copied());
        let is_on_tarmac =
            spec.medium == Medium::Land && map.scenery.road_surface == Surface::Tarmac;
        let ground = [has_room, is_on_tarmac];
        let attack = self.brawler.fight((spec, self.character), me, &rivals, race, ground);
        if let Some(Aim { point, speed: daring }) = attack {
            self.lane = offset(course, self.along, me.position)
                .clamp(-course.half_width, course.half_width);
            return Aim { point, speed: utmost * daring };
        }
        // A bot wants company: it chases when nobody is just ahead, and the better placed it is, the more it lifts.
        let has_quarry = rivals.iter().any(|it| (it.position - me.position).dot(me.velocity) > 0.0);
        let lift = self.character.lift();
        let wanted = match race.behind {
            _ if race.effects.rocket_s + race.effects.ram_s > 0.0 => utmost,
            0.0 if rivals.is_empty() => planned * (1.0 - LONELY_LIFT * lift),
            behind if has_quarry || behind == 0.0 => planned * (1.0 - lift * (1.0 - behind)),
            behind => planned + (utmost - planned).max(0.0) * behind,
        };
        Aim { point, speed: wanted.min(traffic_speed) }
    }

    /// Aircraft that fight keep near the line, where they meet.
    fn altitude(&self, race: &Race) -> f32 {
        self.altitude * if race.is_brawl { 0.25 } else { 1.0 }
    }

    /// How far a point that is near is ahead along the course, and to the left of its centre line.
    fn locate(&self, course: &Course, point: Vec3) -> (f32, f32) {
        let nearer =
            |along: f32| along + (point - course.point(along)).dot(course.direction(along));
        let there = nearer(nearer(self.along));
        (there - self.along, offset(course, there, point))
    }

    /// `lane`, or the nearest to it that clears the obstacles that are coming.
    fn round_obstacles(&self, course: &Course, me: &Motion, race: &Race, lane: f32) -> f32 {
        let (spec, reach) = (self.kind.spec(), 10.0 + SEEN_S * me.velocity.length());
        let near = race.obstacles.iter().filter(|(at, _)| at.distance(me.position) < reach);
        let coming = near.filter_map(|&(at, radius)| {
            let (ahead, theirs) = self.locate(course, at);
            let over = at.y - course.point(self.along + ahead).y - self.altitude(race);
            (ahead > -radius && over.abs() < radius + 3.0)
                .then_some((theirs, radius + spec.hull.x + PASSING_GAP_M / 2.0))
        });
        let coming: Vec<(f32, f32)> = coming.collect();
        let is_free =
            |lane: &f32| coming.iter().all(|(at, width)| (lane - at).abs() > width - 0.01);
        if is_free(&lane) {
            return lane;
        }
        let edges = coming.iter().flat_map(|(at, width)| [at - width, at + width]);
        let free =
            edges.filter(|edge| edge.abs() < course.half_width - spec.hull.x).filter(is_free);
        free.min_by(|a, b| (a - self.lane).abs().total_cmp(&(b - self.lane).abs())).unwrap_or(lane)
    }

    /// The lane of the coming box that is nearest to its own.
    fn lane_of_box(&self, course: &Course, me: &Motion, race: &Race) -> Option<f32> {
        let reach = SEEN_S * me.velocity.length();
        let near = race.boxes.iter().filter(|at| at.distance(me.position) < reach);
        let lanes = near.map(|&at| self.locate(course, at)).filter(|it| it.0 > 0.0).map(|it| it.1);
        lanes.min_by(|a, b| (a - self.lane).abs().total_cmp(&(b - self.lane).abs()))
    }

    pub(super) fn has_no_progress(&self, race: &Race) -> bool {
        self.since_furthest_s > if race.is_brawl { BRAWL_NO_PROGRESS_S } else { NO_PROGRESS_S }
    }

    fn replan(&mut self, spec: &Spec, map: &Map, me: &Motion) {
        let course = map.course(self.kind);
        let along = course.progress_near(self.along, me.position);
        // A reset leaves a missed gate missed. A move to somewhere else is a new start.
        let moved_away = course.gap(self.along, along).abs() > 2.0 * RUN_UP_M;
        if self.speeds.is_empty() || moved_away || self.next_gate >= course.gates.len() {
            self.next_gate = course.gates.iter().position(|gate| gate.along > along).unwrap_or(0);
        }
        self.speeds = plan_speeds(spec, course, self.grip_share, self.pace);
        let surface =
            if spec.medium == Medium::Land { map.scenery.road_surface.grip() } else { 1.0 };
        // A hard bot's speeds are scaled up later, and there is no more grip for that.
        let grip_share = MOST_GRIP * surface / self.character.level.pace().max(1.0).powi(2);
        self.utmost_speeds = plan_speeds(spec, course, grip_share, MOST_PACE);
        self.lane = offset(course, along, me.position).clamp(-course.half_width, course.half_width);
        (self.along, self.furthest, self.since_furthest_s) = (along, along, 0.0);
        (self.last_position, self.turning_back) = (me.position, false);
    }

    fn track(&mut self, course: &Course, me: &Motion, race: &Race) {
        self.along = course.progress_from(self.along, me.position);
        if course.crossed(self.next_gate, self.last_position, me.position) {
            self.next_gate = (self.next_gate + 1) % course.gates.len();
        }
        self.last_position = me.position;
        let past_gate = course.gap(course.gates[self.next_gate].along, self.along);
        self.turning_back = past_gate > if self.turning_back { -RUN_UP_M } else { 6.0 };

        self.since_furthest_s += STEP_S;
        let is_off =
            || offset(course, self.along, me.position).abs() > course.half_width + EDGE_MARGIN_M;
        if course.gap(self.furthest, self.along) > 1.0
            && !(race.is_brawl && (self.turning_back || is_off()))
        {
            (self.furthest, self.since_furthest_s) = (self.along, 0.0);
        }
    }

    /// The lane to be in, and the speed that whatever still blocks it allows.
    fn choose_lane(
        &self,
        spec: &Spec,
        course: &Course,
        me: &Motion,
        others: &[Motion],
        race: &Race,
    ) -> (f32, f32) {
        let room = course.half_width - EDGE_MARGIN_M;
        let weave = (TAU * self.along / self.weave[0] + self.weave[1]).sin();
        let (mut lane, mut speed) = (0.55 * room * weave, f32::INFINITY);
        if self.character.level == Level::Hard && spec.medium != Medium::Water {
            // It takes the inside of the coming bend, which is the shorter way. A boat slides too wide.
            let bend = course.curvature(self.along + look_ahead(spec, me.velocity.length()));
            lane = room * saturate(bend * BEND_RADIUS_M) + 0.2 * lane;
        }
        lane = self.lane_of_box(course, me, race).unwrap_or(lane);
        let (direction, mine) =
            (course.direction(self.along), offset(course, self.along, me.position));
        let length = 2.0 * spec.hull.z;
        let mut nearest = f32::INFINITY;

        for other in others {
            let apart = other.position - me.position;
            let ahead = apart.dot(direction);
            let closing = me.velocity.length() - other.velocity.length();
            let horizon = 2.5 * length + PASSING_S * closing.max(0.0);
            if !(-1.5 * length..horizon).contains(&ahead)
                || level(apart).length() > horizon + course.half_width
            {
                continue;
            }
            let there = self.along + ahead;
            let theirs = offset(course, there, other.position);
            // It takes the other to be of its own size, and wider when askew.
            let across = (other.rotation.conjugate() * left_of(course.direction(there)))
                .abs()
                .dot(spec.hull);
            let width = spec.hull.x + across + PASSING_GAP_M;
            let over = apart.y - (course.point(there).y - course.point(self.along).y);
            if theirs.abs() > course.half_width + width
                || over.abs() > 2.0 * spec.hull.y + PASSING_GAP_M
            {
                continue;
            }
            let is_racing = other.velocity.dot(direction)
                > RAMMING_SHARE * me.velocity.length().max(0.3 * spec.top_speed);
            if is_racing && self.character.temper == Temper::Rammer && !race.is_brawl {
                if ahead > -0.5 * length && ahead.abs() < nearest {
                    (nearest, lane) = (ahead.abs(), theirs);
                }
                continue;
            }
            if ahead.abs() < nearest {
                nearest = ahead.abs();
                // It keeps to the side that it is on, unless there is time to cross and no room there.
                let mut side = (mine - theirs).signum();
                if ahead > 1.5 * length && (theirs + side * width).abs() > room + 1.0 {
                    side = -theirs.signum();
                }
                // In a bend it runs inside its lane, and allows for that.
                let cut = (side * (self.lane - mine)).clamp(0.0, width);
                lane = side * (side * lane).max(side * theirs + width + cut);
            }
            if is_racing && self.character.temper == Temper::Reckless {
                continue;
            }
            if (0.0..=length).contains(&ahead) {
                // Squeezed alongside, whoever is behind gives way.
                let clear = ease(0.6 * width, width, (theirs - mine).abs()) * spec.top_speed;
                speed = speed.min((0.85 * other.velocity.length() + clear).max(4.0));
            } else if ahead > length {
                let stoppable = (spec.braking * (ahead - 1.5 * length).max(0.0)).sqrt();
                let clear = ease(0.5 * width, 0.9 * width, (theirs - mine).abs()) * spec.top_speed;
                speed = speed
                    .min((other.velocity.dot(direction).max(0.0) + stoppable + clear).max(4.0));
            }
        }
        (self.round_obstacles(course, me, race, lane.clamp(-room - 1.0, room + 1.0)), speed)
    }
}

/// How far a point is to the left of the centre line at `along`.
fn offset(course: &Course, along: f32, point: Vec3) -> f32 {
    (point - course.point(along)).dot(left_of(course.direction(along)))
}

/// As fast as each bend allows, and slow enough before it to brake in time.
fn plan_speeds(spec: &Spec, course: &Course, grip_share: f32, pace: f32) -> Vec<f32> {
    let count = course.line.len();
    let spacing = course.length / count as f32;
    let mut speeds: Vec<f32> = (0..count)
        .map(|index| course.curvature(index as f32 * spacing).abs())
        .map(|bend| (grip_share * spec.cornering / bend).sqrt().min(pace * spec.top_speed))
        .collect();
    for index in (0..2 * count).rev() {
        let in_time = (speeds[(index + 1) % count].powi(2)
            + 1.6 * grip_share * spec.braking * spacing)
            .sqrt();
        speeds[index % count] = speeds[index % count].min(in_time);
    }
    speeds
}
