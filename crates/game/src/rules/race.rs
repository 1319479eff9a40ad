//! Gates and laps.

use glam::Vec3;

use super::milliseconds;
use crate::vehicles::Vehicles;
use crate::{Record, Rules};
use shunt_sim::{Course, Gate, Map, Motion, MotionExt};

/// A vehicle this far along the course beyond its next gate has missed it.
const MISSED_M: f32 = 15.0;
/// It is put back after this long, unless it has turned back by then.
const PUT_BACK_AFTER_S: f64 = 3.0;
/// A vehicle this far beyond the edge is off the course.
const OFF_COURSE_M: f32 = 10.0;
/// One that goes back along it faster than this is going the wrong way.
const BACKWARDS_M_PER_S: f32 = 2.0;
/// One whose pedals move it less than this is stuck.
const STUCK_M: f32 = 4.0;
/// Each of those is said once it has lasted this long.
const FAULT_S: f64 = 2.0;
/// A reset leaves at least this much before the next gate.
const BEFORE_GATE_M: f32 = 6.0;

/// What is keeping a racer from its next gate.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fault {
    MissedGate,
    Stuck,
    WrongWay,
    OffCourse,
}

/// Where one racer has got to.
#[derive(Clone, Copy, Debug)]
pub struct Lap {
    /// From 1.
    pub number: u8,
    pub next_gate: Gate,
    pub fault: Option<Fault>,
    /// `None` for a lap whose start was not seen.
    pub time_s: Option<f64>,
    /// How long the one before took.
    pub last_s: Option<f64>,
}

#[derive(Default)]
pub(super) struct RaceJudge {
    /// The last frame's position, count of jumps and time.
    before: Option<(Vec3, u8, f64)>,
    lap_began_s: Option<f64>,
    last_lap_s: Option<f64>,
    missed_since_s: Option<f64>,
    /// Where it has stayed, and how long it has tried to leave.
    stuck: (Vec3, f64),
    backwards_s: f64,
    off_course_s: f64,
}

impl RaceJudge {
    pub(super) fn judge(
        &mut self,
        record: &mut Record,
        rules: Rules,
        vehicles: &mut Vehicles,
        now_s: f64,
    ) {
        if has_finished(record, rules, vehicles.map()) {
            vehicles.reset_along = None;
            return;
        }
        let map = vehicles.map().clone();
        let ((motion, jumps), course) = (vehicles.master(), map.course(record.kind));
        let (to, index) = (motion.position, next_index(record, course));
        let gate = course.gates[index];
        // A reset is not travel, and passes no gate.
        let before = self.before.replace((to, jumps, now_s)).filter(|before| before.1 == jumps);
        let past_m = course.gap(gate.along, course.progress_near(gate.along, to));
        self.watch(vehicles, course, gate, past_m, before.map(|before| now_s - before.2));
        if let Some((from, _, then_s)) = before
            && course.crossed(index, from, to)
        {
            let share = (gate.centre - from).dot(gate.forward) / (to - from).dot(gate.forward);
            self.pass_gate(record, index, then_s + (now_s - then_s) * f64::from(share));
        } else if past_m < MISSED_M {
            self.missed_since_s = None;
        } else if now_s - *self.missed_since_s.get_or_insert(now_s) >= PUT_BACK_AFTER_S {
            put_back(record, vehicles);
        }
    }

    /// Times each fault, and notes where a reset should go. `step_s` is `None` after a jump.
    fn watch(
        &mut self,
        vehicles: &mut Vehicles,
        course: &Course,
        gate: Gate,
        past_m: f32,
        step_s: Option<f64>,
    ) {
        let (me, along, controls) =
            (*vehicles.master().0, gate.along + past_m, vehicles.controls());
        let lasted = |so_far_s: f64, goes_on: bool| {
            step_s.filter(|_| goes_on).map_or(0.0, |step_s| so_far_s + step_s)
        };
        let is_off = me.position.distance(course.point(along)) > course.half_width + OFF_COURSE_M;
        self.off_course_s = lasted(self.off_course_s, is_off);
        self.backwards_s =
            lasted(self.backwards_s, me.velocity.dot(course.direction(along)) < -BACKWARDS_M_PER_S);
        if me.position.distance(self.stuck.0) > STUCK_M {
            self.stuck = (me.position, 0.0);
        } else if controls.throttle + controls.brake > 0.0 {
            self.stuck.1 = lasted(self.stuck.1, true);
        }
        // Another stretch of the course may pass near, and being there earns nothing.
        if !is_off && (-1.5 * spacing(course)..MISSED_M).contains(&past_m) {
            vehicles.reset_along = Some(gate.along + past_m.min(-BEFORE_GATE_M));
        }
        vehicles.reset_along.get_or_insert(gate.along - spacing(course) / 2.0);
    }

    fn fault(&self) -> Option<Fault> {
        let timed = [
            (Fault::Stuck, self.stuck.1),
            (Fault::WrongWay, self.backwards_s),
            (Fault::OffCourse, self.off_course_s),
        ];
        let missed = self.missed_since_s.map(|_| Fault::MissedGate);
        missed.or(timed.into_iter().find(|it| it.1 >= FAULT_S).map(|it| it.0))
    }

    fn pass_gate(&mut self, record: &mut Record, index: usize, at_s: f64) {
        (record.count, record.time_ms) = (record.count + 1, milliseconds(at_s));
        if index == 0
            && let Some(began_s) = self.lap_began_s.replace(at_s)
        {
            let lap_ms = milliseconds(at_s - began_s);
            self.last_lap_s = Some(at_s - began_s);
            record.best_lap_ms = Some(record.best_lap_ms.map_or(lap_ms, |best| best.min(lap_ms)));
        }
    }

    pub(super) fn lap(&self, record: &Record, rules: Rules, map: &Map, now_s: f64) -> Option<Lap> {
        let course = map.course(record.kind);
        (!has_finished(record, rules, map)).then(|| Lap {
            number: laps_done(record, map) as u8 + 1,
            next_gate: course.gates[next_index(record, course)],
            fault: self.fault(),
            time_s: self.lap_began_s.map(|began_s| now_s - began_s),
            last_s: self.last_lap_s,
        })
    }
}

/// Sets the vehicle down halfway between its last gate and its next.
pub(super) fn put_back(record: &Record, vehicles: &mut Vehicles) {
    let (map, kind) = (vehicles.map(), record.kind);
    let course = map.course(kind);
    let along = course.gates[next_index(record, course)].along - spacing(course) / 2.0;
    let place =
        map.back_on_course(kind, Some(along), &Motion::at_rest(course.point(along), Vec3::Z));
    vehicles.place_vehicle(kind, place);
}

pub(super) fn has_finished(record: &Record, rules: Rules, map: &Map) -> bool {
    laps_done(record, map) >= rules.laps.into()
}

/// As far as the last gate. Laps make courses of different lengths comparable.
pub(super) fn laps_done(record: &Record, map: &Map) -> f32 {
    (f32::from(record.count) - 1.0) / map.course(record.kind).gates.len() as f32
}

/// As far as `position`. A record lags its vehicle a little, so that may be past the next gate.
pub(super) fn laps_done_at(record: &Record, map: &Map, position: Vec3) -> f32 {
    let course = map.course(record.kind);
    let (gate, spacing) = (course.gates[next_index(record, course)], spacing(course));
    let beyond = spacing + course.gap(gate.along, course.progress_near(gate.along, position));
    laps_done(record, map) + beyond.clamp(-spacing, 1.5 * spacing) / course.length
}

fn next_index(record: &Record, course: &Course) -> usize {
    usize::from(record.count) % course.gates.len()
}

fn spacing(course: &Course) -> f32 {
    course.length / course.gates.len() as f32
}
