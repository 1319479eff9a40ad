//! Whoever drives a master: a person, a bot, or the lab's script.

use super::MatchMode;
use shunt_sim::{
    Bot, Character, Controls, Decision, Kind, Level, Map, MapId, Motion, Objective, STEP_HZ, Task,
    Temper,
};

/// What a pilot can see at the start of a physics step.
pub struct Situation<'a> {
    pub time: f64,
    pub mode: MatchMode,
    pub kind: Kind,
    pub me: &'a Motion,
    /// The vehicles that can be hit, as this player believes them to be now.
    pub others: &'a [Motion],
    pub map: &'a Map,
    pub objective: &'a Objective,
}

impl Situation<'_> {
    /// When the step ends.
    pub fn end_time(&self) -> f64 {
        self.time + f64::from(STEP_HZ).recip()
    }
}

/// What happens to a master in one physics step.
pub enum Action {
    Drive(Decision),
    /// It ends the step here, with no physics, as on the grid before a start.
    Place(Motion),
    /// The same, but other screens show a jump, and not travel.
    Jump(Motion),
}

pub trait Pilot {
    fn act(&mut self, situation: &Situation) -> Action;
}

impl Pilot for Controls {
    fn act(&mut self, _: &Situation) -> Action {
        Action::Drive(Decision { controls: *self, reset: false })
    }
}

/// Rams in an arena, plays football, and otherwise races.
pub struct BotPilot {
    seed: u64,
    character: Character,
    bot: Option<((MatchMode, Kind, MapId), Bot)>,
}

impl BotPilot {
    pub fn new(seed: u64) -> Self {
        Self::at_level(Level::Normal, seed)
    }

    pub fn at_level(level: Level, seed: u64) -> Self {
        Self { seed, character: Character { level, ..Character::default() }, bot: None }
    }

    pub fn with_temper(self, temper: Temper) -> Self {
        Self { character: Character { temper, ..self.character }, ..self }
    }
}

impl Pilot for BotPilot {
    fn act(&mut self, situation: &Situation) -> Action {
        let Situation { mode, kind, me, others, map, objective, .. } = *situation;
        let job = (mode, kind, map.id);
        self.bot.take_if(|(old, _)| *old != job);
        let task = if mode.is_fight() { Task::Derby } else { Task::Race };
        let (_, bot) =
            self.bot.get_or_insert_with(|| (job, Bot::new(task, self.character, kind, self.seed)));
        Action::Drive(bot.pursue(objective, me, others, map))
    }
}
