//! Bots. A planner picks a point and a speed, a controller steers there, and a style works the controls.

mod bomber;
mod brawl;
mod character;
mod controller;
mod derby;
mod football;
mod race;
mod thumbs;

use glam::Vec3;
use rand::SeedableRng;
use rand_pcg::Pcg32;
use serde::{Deserialize, Serialize};

use super::{Arena, Kind, Map, STEP_S};
use crate::{Controls, Motion, MotionExt};
use controller::Controller;
use derby::DerbyPlanner;
use football::Footballer;
use race::RacePlanner;
use thumbs::Thumbs;

pub use brawl::Race;
pub use character::{Character, Level, Temper};

/// Below this, in m/s, a bot may be stuck.
const CRAWL_SPEED: f32 = 1.5;
/// Above this, in m/s, it has got free.
const FREE_SPEED: f32 = 9.0;
const STALLED_S: f32 = 1.2;
const REVERSE_S: f32 = 1.4;
/// How often it reverses before it gives up and resets.
const MOST_TRIES: u32 = 2;

/// A move of more than this in one step, in metres, was not driven, so the bot plans afresh.
const TELEPORT: f32 = 3.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Task {
    /// Lap the kind's course.
    Race,
    /// Ram others in the arena, part, and ram again.
    Derby,
}

/// What a round asks of a bot at this moment.
#[derive(Clone, Debug, Default)]
pub enum Objective {
    /// Only its [`Task`].
    #[default]
    Task,
    /// A race, with more to it than the course.
    Race(Race),
    /// A derby, in this arena and not the map's.
    Within(Arena),
    /// It is out, and steers a sight in place of a vehicle. Its barrels take this long to land.
    Bomb { fall_s: f32 },
    /// Football, in place of its task.
    Ball { ball: Motion, own_end: usize, mates: Vec<Motion> },
}

/// How a bot works its controls.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Style {
    /// Gradually, and by just as much as is needed.
    #[default]
    Smooth,
    /// As a person does with buttons or keys: each is fully on or off.
    Keys,
    /// As a person does with a stick, a wheel or tilt: in flicks.
    Stick,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Decision {
    pub controls: Controls,
    /// The bot wants to be put at [`Map::recovery`].
    pub reset: bool,
}

pub struct Bot {
    kind: Kind,
    character: Character,
    planner: Planner,
    footballer: Footballer,
    controller: Controller,
    thumbs: Option<Thumbs>,
    stuck: StuckDetector,
    last_position: Option<Vec3>,
}

enum Planner {
    Race(RacePlanner),
    Derby(DerbyPlanner),
}

/// Where a task wants to go.
#[derive(Clone, Copy)]
struct Aim {
    point: Vec3,
    /// In m/s. If negative, the bot backs up while it turns its nose to the point.
    speed: f32,
}

#[derive(Default)]
struct StuckDetector {
    stalled_s: f32,
    reverse_left_s: f32,
    tries: u32,
}

impl Bot {
    /// The seed decides its pace, its line and its choice of victims.
    pub fn new(task: Task, character: Character, kind: Kind, seed: u64) -> Self {
        let random = Pcg32::seed_from_u64(seed);
        let planner = match task {
            Task::Race => Planner::Race(RacePlanner::new(kind, character, random)),
            Task::Derby => Planner::Derby(DerbyPlanner::new(kind, character, random)),
        };
        Self {
            kind,
            character,
            planner,
            footballer: Footballer::default(),
            controller: Controller::default(),
            thumbs: None,
            stuck: StuckDetector::default(),
            last_position: None,
        }
    }

    /// The lab's bots are all of the normal level and a clean temper.
    pub fn with_style(task: Task, style: Style, kind: Kind, seed: u64) -> Self {
        Self {
            thumbs: Thumbs::new(style, seed),
            ..Self::new(task, Character::default(), kind, seed)
        }
    }

    /// Call it once for each physics step in which the controls will act, so not in a countdown.
    /// `others` should keep its order from call to call.
    pub fn drive(&mut self, me: &Motion, others: &[Motion], map: &Map) -> Decision {
        self.pursue(&Objective::Task, me, others, map)
    }

    pub fn pursue(
        &mut self,
        objective: &Objective,
        me: &Motion,
        others: &[Motion],
        map: &Map,
    ) -> Decision {
        if let &Objective::Bomb { fall_s } = objective {
            return Decision {
                controls: bomber::aim(me, others, fall_s, self.character.level),
                reset: false,
            };
        }
        let placed = self
            .last_position
            .replace(me.position)
            .is_none_or(|last| last.distance(me.position) > TELEPORT);
        let (mut aim, has_no_progress) = match (&mut self.planner, objective, &map.pitch) {
            (_, Objective::Ball { ball, own_end, mates }, Some(pitch)) => {
                (self.footballer.aim(me, mates, ball, pitch, *own_end), false)
            }
            (Planner::Race(planner), ..) => {
                let race =
                    if let Objective::Race(race) = objective { race } else { &Race::default() };
                (planner.aim(me, others, map, race, placed), planner.has_no_progress(race))
            }
            (Planner::Derby(derby), Objective::Within(arena), _) => {
                (derby.aim(me, others, arena, placed), false)
            }
            (Planner::Derby(derby), ..) => {
                (derby.aim(me, others, map.arena(self.kind), placed), false)
            }
        };
        aim.speed *= self.character.level.pace();
        if self.stuck.watch(me, &mut aim) || has_no_progress || map.is_lost(self.kind, me) {
            (self.stuck, self.controller, self.last_position) = Default::default();
            return Decision { controls: Controls::default(), reset: true };
        }
        let wish = self.controller.follow(self.kind.spec(), self.character, me, aim);
        let mut controls = self.thumbs.as_mut().map_or(wish, |thumbs| thumbs.play(wish));
        if let Objective::Ball { ball, .. } = objective {
            controls.action = football::should_jump(me, ball);
        }
        if let (Planner::Race(planner), Objective::Race(_)) = (&self.planner, objective) {
            planner.brawler.press(&mut controls);
        }
        Decision { controls, reset: false }
    }
}

impl StuckDetector {
    /// Turns the aim into reversing when the bot is stuck. True when only a reset will help.
    fn watch(&mut self, me: &Motion, aim: &mut Aim) -> bool {
        let speed = me.velocity.length();
        self.reverse_left_s -= STEP_S;
        let trying = self.reverse_left_s <= 0.0 && aim.speed.abs() > CRAWL_SPEED;
        let is_stalled = trying && speed < CRAWL_SPEED;
        self.stalled_s = if is_stalled { self.stalled_s + STEP_S } else { 0.0 };
        if me.velocity.dot(me.forward()) > FREE_SPEED {
            self.tries = 0;
        }
        if self.stalled_s > STALLED_S {
            self.tries += 1;
            self.reverse_left_s = REVERSE_S;
        }
        if self.reverse_left_s > 0.0 {
            aim.speed = -FREE_SPEED;
        }
        self.tries > MOST_TRIES
    }
}

#[cfg(test)]
mod tests;
