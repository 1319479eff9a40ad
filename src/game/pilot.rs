//! Whoever drives a master: a person, a bot, or the lab's script.

use crate::controls::Controls;
use crate::motion::Motion;
use crate::net::MatchMode;
use crate::sim::{Bot, Decision, Kind, Map, Task};

/// What a pilot can see at the start of a physics step.
pub(crate) struct Situation<'a> {
    pub time: f64,
    pub mode: MatchMode,
    pub kind: Kind,
    pub me: &'a Motion,
    /// The vehicles that can be hit, as this player believes them to be now.
    pub others: &'a [Motion],
    pub map: &'a Map,
}

pub(crate) trait Pilot {
    fn decide(&mut self, situation: &Situation) -> Decision;

    /// Where the vehicle is at `time`, while it follows a given path instead of physics.
    fn path(&self, _time: f64) -> Option<Motion> {
        None
    }
}

impl Pilot for Controls {
    fn decide(&mut self, _: &Situation) -> Decision {
        Decision { controls: *self, reset: false }
    }
}

/// Rams in a derby, and otherwise races.
pub(crate) struct BotPilot {
    seed: u64,
    bot: Option<((MatchMode, Kind), Bot)>,
}

impl BotPilot {
    pub(crate) fn new(seed: u64) -> Self {
        Self { seed, bot: None }
    }
}

impl Pilot for BotPilot {
    fn decide(&mut self, situation: &Situation) -> Decision {
        let Situation { mode, kind, me, others, map, .. } = *situation;
        self.bot.take_if(|(job, _)| *job != (mode, kind));
        let task = if mode == MatchMode::Derby { Task::Derby } else { Task::Race };
        let (_, bot) =
            self.bot.get_or_insert_with(|| ((mode, kind), Bot::new(task, kind, self.seed)));
        bot.drive(me, others, map)
    }
}
