//! The rules for lost links, through random outages at any stage of any mode, while every player keeps
//! asking for the next round.

use std::collections::BTreeSet;

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

use super::*;
use crate::soak::{FinalResults, Outage};
use shunt_game::{Notice, Share, Version};

const MODES: [MatchMode; 5] =
    [MatchMode::Knockout, MatchMode::Derby, MatchMode::Cup, MatchMode::Football, MatchMode::Race];
const TICK_S: f64 = 0.25;
/// By now, every player knows how it stands.
const NOTICED_S: f64 = 9.0;

struct Trial {
    party: Party,
    rng: Pcg32,
    players: usize,
    finals: FinalResults,
    /// Those who have been apart from a majority, and so may be put out of a knockout.
    strayed: BTreeSet<usize>,
    /// What has happened so far, for a failure's message.
    story: String,
}

impl Trial {
    fn round(&self, player: usize) -> Version {
        self.party.bed.nodes[player].device.peer().unwrap().session().ledger().round_id()
    }

    fn notices(&self, player: usize, within_s: f64) -> Vec<Notice> {
        let all = self.party.view(player).into_iter().flat_map(|view| view.notices);
        all.filter(|it| it.0 <= within_s).map(|it| it.1).collect()
    }

    /// Returns who has just shown a new result.
    fn tick(&mut self, are_eager: bool) -> Vec<usize> {
        self.party.run(TICK_S);
        for player in self.party.playing().collect::<Vec<_>>() {
            let is_ruled_out = self.notices(player, TICK_S).contains(&Notice::RuledOut);
            assert!(!is_ruled_out || self.strayed.contains(&player), "P{player}: {}", self.story);
            let chance = if phase(&self.party, player).is_under_way() { 0.003 } else { 0.08 };
            if are_eager && self.rng.random_bool(chance) {
                self.party.command(player, MatchCommand::Start);
            }
        }
        self.finals.check(&self.party).unwrap_or_else(|fault| panic!("{fault}: {}", self.story))
    }

    /// Those who reach each other, directly or through a third, if they are a majority.
    fn larger_side(&self, frozen: Option<usize>) -> Vec<usize> {
        let awake = || (0..self.players).filter(move |&player| Some(player) != frozen);
        let hears = |a, b| [(a, b), (b, a)].iter().all(|way| !self.party.bed.blocked.contains(way));
        let reaches =
            |a, b| awake().any(|via| (via == a || hears(a, via)) && (via == b || hears(via, b)));
        let sides = awake().map(|a| awake().filter(|&b| reaches(a, b)).collect());
        let is_larger =
            |side: &Vec<usize>| 2 * side.len() + usize::from(side.contains(&0)) > self.players;
        sides.into_iter().find(is_larger).unwrap_or_default()
    }

    fn outage(&mut self) {
        let (began, seconds) = (self.party.bed.time, self.rng.random_range(0.0f64..7.0).powi(2));
        let frozen = self.rng.random_bool(0.15).then(|| self.rng.random_range(0..self.players));
        let outage = Outage::random(self.players, &mut self.rng);
        match frozen {
            Some(player) => self.party.bed.nodes[player].suspend(began, seconds),
            None => outage.begin(&mut self.party),
        }
        self.story += &format!("\n{began:.1}: {seconds:.1} s of {frozen:?} frozen, or {outage:?}");
        let larger = self.larger_side(frozen);
        if larger.len() > 1 || (larger.len() == 1 && seconds > 25.0) {
            self.strayed.extend((0..self.players).filter(|player| !larger.contains(player)));
        }
        let before = Vec::from_iter((0..self.players).map(|player| self.round(player)));
        while self.party.bed.time + TICK_S < began + seconds {
            let (firsts, for_s) = (self.tick(true), self.party.bed.time - began);
            for player in self.party.playing().filter(|&it| for_s > NOTICED_S && Some(it) != frozen)
            {
                let (share, story) = (self.party.view(player).unwrap().share, &self.story);
                if larger.contains(&player) {
                    assert!(share == Share::Majority || larger.len() == 1, "P{player}: {story}");
                } else if for_s < 29.0 || self.round(player) == before[player] {
                    assert!(share != Share::Majority, "P{player} is not told: {story}");
                    // One that still hears the majority may be the first to show its result.
                    let hears = |&from: &usize| !self.party.bed.blocked.contains(&(from, player));
                    let is_its_own = firsts.contains(&player) && !larger.iter().any(hears);
                    assert!(!is_its_own, "P{player} crowns someone: {story}");
                }
            }
        }
        self.party.run(began + seconds - self.party.bed.time);
        let apart = Vec::from_iter((0..self.players).map(|player| self.round(player)));
        self.party.partition(&[]);
        // At times the next outage comes before this one has healed, and only the first rule can be told.
        if self.rng.random_bool(0.2) {
            (0..self.rng.random_range(0..12)).for_each(|_| _ = self.tick(true));
            self.strayed.extend(0..self.players);
            Outage::random(self.players, &mut self.rng).begin(&mut self.party);
            (0..self.rng.random_range(0..40)).for_each(|_| _ = self.tick(true));
            self.party.partition(&[]);
            self.story += ", and then another";
            return (0..40).for_each(|_| _ = self.tick(false));
        }
        (0..32).for_each(|_| _ = self.tick(false));
        for player in 0..self.players {
            let (round, story) = (self.round(player), &self.story);
            assert_eq!(round, self.round(0), "P{player}: {story}");
            if seconds > NOTICED_S && larger.len() > 1 {
                assert_eq!(round, apart[larger[0]], "the larger side lost its round: {story}");
                let is_told = self.notices(player, seconds + 9.0).iter().any(Notice::is_loss);
                let has_lost = round != apart[player] && apart[player] != before[player];
                assert!(is_told || !has_lost, "P{player} is not told: {story}");
            }
        }
    }
}

fn holds_for(seed: u64) {
    let mut rng = Pcg32::seed_from_u64(seed);
    let (players, mode) = (rng.random_range(2..=5), MODES[seed as usize % MODES.len()]);
    let link = ["lan", "typical", "rough"][rng.random_range(0..3)];
    let mut party = gathered_on(preset(link), players, mode);
    (0..players).for_each(|player| party.hand_to_bot(player));
    party.command(0, MatchCommand::Rules(Rules { laps: 1, length_s: 20, ..rules(mode) }));
    let story = format!("seed {seed}, {mode} of {players} on {link}");
    let (finals, strayed) = Default::default();
    let mut trial = Trial { party, rng, players, finals, strayed, story };
    for _ in 0..3 {
        (0..trial.rng.random_range(4..80)).for_each(|_| _ = trial.tick(true));
        trial.outage();
    }
    while trial.party.common_results().is_none() {
        assert!(trial.party.bed.time < 700.0, "no result: {}", trial.story);
        trial.tick(phase(&trial.party, 0) == Phase::Open);
    }
}

/// `OUTAGE_SEEDS=200` tries more.
#[test]
fn the_rules_for_lost_links_hold_through_random_outages() {
    let seeds = std::env::var("OUTAGE_SEEDS").map_or(10, |seeds| seeds.parse().unwrap());
    let fails = |&seed: &u64| std::panic::catch_unwind(|| holds_for(seed)).is_err();
    assert_eq!(Vec::from_iter((0..seeds).filter(fails)), [0; 0]);
}
