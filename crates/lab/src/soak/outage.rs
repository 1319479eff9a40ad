//! The ways in which a network breaks, and the rule that holds through all of them.

use std::collections::BTreeMap;

use rand::RngExt;
use rand_pcg::Pcg32;

use super::Party;
use super::party::Shown;
use shunt_game::Version;

#[derive(Clone, Debug)]
pub(crate) enum Outage {
    /// Each player's side.
    Split(Vec<usize>),
    /// One player hears nobody.
    Deaf(usize),
    /// Nobody hears one player.
    Mute(usize),
    Pair {
        from: usize,
        to: usize,
        is_both_ways: bool,
    },
}

impl Outage {
    pub(crate) fn random(players: usize, rng: &mut Pcg32) -> Self {
        let from = rng.random_range(0..players);
        let to = (from + rng.random_range(1..players.max(2))) % players;
        match rng.random_range(0..9) {
            0 => Self::Split((0..players).collect()),
            1 => Self::Deaf(from),
            2 => Self::Mute(from),
            3 | 4 => Self::Pair { from, to, is_both_ways: rng.random() },
            5 => Self::Split((0..players).map(|_| rng.random_range(0..3)).collect()),
            _ => Self::Split((0..players).map(|_| rng.random_range(0..2)).collect()),
        }
    }

    pub(crate) fn begin(&self, party: &mut Party) {
        party.block(|a, b| match *self {
            Self::Split(ref sides) => sides[a] != sides[b],
            Self::Deaf(player) => b == player,
            Self::Mute(player) => a == player,
            Self::Pair { from, to, is_both_ways } => {
                (a, b) == (from, to) || (is_both_ways && (b, a) == (from, to))
            }
        });
    }
}

/// The first result that anyone showed as final, for each round.
#[derive(Default)]
pub(crate) struct FinalResults(BTreeMap<Version, Shown>);

impl FinalResults {
    /// Returns the players who show a result that had not been seen before.
    pub(crate) fn check(&mut self, party: &Party) -> Result<Vec<usize>, String> {
        let mut firsts = Vec::new();
        for player in party.playing() {
            let Some((round, Some(shown))) = party.result(player) else { continue };
            let first = self.0.entry(round).or_insert_with(|| {
                firsts.push(player);
                shown.clone()
            });
            // Names can come later than scores, and a leaver's is forgotten in the end.
            let scores = |it: &Shown| -> Vec<String> {
                let outcome = |line: &String| line.split_once(' ').map(|it| it.1.to_owned());
                it.lines.iter().filter_map(outcome).collect()
            };
            if (scores(first), &first.table) != (scores(&shown), &shown.table) {
                return Err(format!("P{player} shows {shown:?}, after {first:?} was final"));
            }
        }
        Ok(firsts)
    }
}
