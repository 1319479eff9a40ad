//! The tally of wins, and the looks that it earns. It is kept with the settings.

use std::collections::BTreeMap;

use shunt_game::{Body, Horn, MatchView, Outcome};

/// How often each thing has happened: a win in the mode of that name, or one of the two below.
pub(crate) type Tally = BTreeMap<String, u32>;
pub(crate) const ROUNDS_PLAYED: &str = "rounds_played";
const CUPS_PLAYED: &str = "cups_played";

/// What earns a look.
#[derive(Clone, Copy)]
pub(crate) struct Task {
    pub text: &'static str,
    /// Of the tally. They are added up.
    keys: &'static [&'static str],
    pub needed: u32,
}

impl Task {
    const NONE: Self = Self::new("Yours from the start", &[], 0);

    const fn new(text: &'static str, keys: &'static [&'static str], needed: u32) -> Self {
        Self { text, keys, needed }
    }

    pub(crate) fn done(self, tally: &Tally) -> u32 {
        self.keys
            .iter()
            .filter_map(|&key| tally.get(key))
            .fold(0, |sum, &it| sum.saturating_add(it))
    }
}

/// A body or a horn.
pub(crate) trait Prize: Copy + PartialEq + Default + std::fmt::Debug {
    fn task(self) -> Task;

    fn is_earned(self, tally: &Tally) -> bool {
        self.task().done(tally) >= self.task().needed
    }

    fn if_earned(self, tally: &Tally) -> Self {
        if self.is_earned(tally) { self } else { Self::default() }
    }
}

impl Prize for Body {
    fn task(self) -> Task {
        match self {
            Self::Stock => Task::NONE,
            Self::Bull => Task::new("Win a derby or a knockout", &["derby", "knockout"], 1),
            Self::Rocket => Task::new("Win 3 races", &["race"], 3),
            Self::Shark => Task::new("Play 25 rounds", &[ROUNDS_PLAYED], 25),
            Self::Royal => Task::new("Win a cup", &["cup"], 1),
        }
    }
}

impl Prize for Horn {
    fn task(self) -> Task {
        match self {
            Self::Beep => Task::NONE,
            Self::Clown => Task::new("Play 3 rounds", &[ROUNDS_PLAYED], 3),
            Self::Truck => Task::new("Win at football", &["football"], 1),
            Self::Fanfare => Task::new("Finish 2 cups", &[CUPS_PLAYED], 2),
        }
    }
}

/// First place that nobody did anything for, or that everyone shares, is no win.
pub(crate) fn has_won_round(view: &MatchView) -> bool {
    view.own_standing().is_some_and(|(_, own)| {
        own.place == 1
            && view.standings.iter().any(|other| other.place > 1)
            && !matches!(
                own.outcome,
                Outcome::Unfinished { .. } | Outcome::Scored { points: 0, .. }
            )
    })
}

/// Adds the round that `view` shows, and the cup that it ends. Returns the looks that this earns.
pub(super) fn add(tally: &mut Tally, view: &MatchView) -> Vec<String> {
    let own_row = view.finished_cup().and_then(|cup| cup.rows.iter().find(|row| row.is_own));
    let before = earned(tally);
    for (key, has_happened) in [
        (ROUNDS_PLAYED, true),
        (&view.round.1.mode.to_string(), has_won_round(view)),
        (CUPS_PLAYED, own_row.is_some()),
        ("cup", own_row.is_some_and(|row| row.total.place == 1)),
    ] {
        if has_happened {
            let count = tally.entry(key.into()).or_default();
            *count = count.saturating_add(1);
        }
    }
    earned(tally).into_iter().filter(|look| !before.contains(look)).collect()
}

fn earned(tally: &Tally) -> Vec<String> {
    let bodies = Body::ALL.iter().filter(|it| it.is_earned(tally)).map(|it| format!("{it:?} body"));
    let horns = Horn::ALL.iter().filter(|it| it.is_earned(tally)).map(|it| format!("{it:?} horn"));
    bodies.chain(horns).collect()
}
