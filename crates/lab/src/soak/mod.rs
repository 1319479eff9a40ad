//! A long match of bots, in which phones keep leaving, dying, sleeping and coming back.

mod memory;
mod outage;
mod party;
mod props;

use std::fmt;

use glam::Vec3;
use rand::seq::IteratorRandom;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

use super::LinkModel;
use memory::Memory;
pub(crate) use outage::{FinalResults, Outage};
pub(crate) use party::Party;
use shunt_game::{CupStage, MatchCommand, MatchMode, Phase, Record, Rules};
use shunt_net::PlayerId;
use shunt_platform as platform;
use shunt_sim::{Controls, MapId, Motion};

const TICK_S: f64 = 0.5;
/// On average, something befalls one of the players this often.
const DISRUPTION_EVERY_S: f64 = 6.0;
/// Joining, coming back and agreeing on results must each take less than this.
const PATIENCE_S: f64 = 30.0;

#[derive(Clone, Copy)]
enum Disruption {
    Leave,
    Kill,
    Sleep,
    Move,
    Outage,
}

impl Disruption {
    const ALL: [Self; 5] = [Self::Leave, Self::Kill, Self::Sleep, Self::Move, Self::Outage];
}

/// A player whose app is closed, or has been reopened and is not yet back to normal.
struct Absence {
    player: usize,
    reopens_at: f64,
    asked_at: Option<f64>,
    number: PlayerId,
    /// As every other player held it.
    record: Option<Record>,
}

#[derive(Default)]
pub struct Soak {
    players: usize,
    seconds: f64,
    rounds: u32,
    disruptions: [u32; Disruption::ALL.len()],
    props_thrown: u32,
    slowest_return_s: f64,
    slowest_agreement_s: f64,
    memory: Memory,
}

struct Run {
    party: Party,
    rng: Pcg32,
    prop_rng: Pcg32,
    absences: Vec<Absence>,
    outage_ends_at: f64,
    finals: FinalResults,
    /// A result has yet to be counted. A leader that is cut off may need asking again for the next round.
    is_result_new: bool,
    over_since: Option<f64>,
    soak: Soak,
}

impl Soak {
    /// `progress` is given a line after each round. An error says what went wrong, and when.
    pub fn run(
        players: usize,
        seconds: f64,
        link: LinkModel,
        seed: u64,
        mut progress: impl FnMut(String),
    ) -> Result<Self, String> {
        // Each is built once, which is not growth.
        MapId::PLACES.iter().copied().for_each(|map| drop(map.load()));
        let mut run = Run {
            party: Party::new(link, seed, MapId::Island, MatchMode::Race),
            rng: Pcg32::seed_from_u64(seed),
            prop_rng: Pcg32::seed_from_u64(seed.rotate_left(32)),
            absences: Vec::new(),
            outage_ends_at: 0.0,
            finals: FinalResults::default(),
            is_result_new: false,
            over_since: None,
            soak: Self { players, seconds, ..Self::default() },
        };
        match run.play(&mut progress) {
            Ok(()) => Ok(run.soak),
            Err(fault) => Err(format!("the soak failed at {:.1} s: {fault}", run.party.bed.time)),
        }
    }

    /// Apart from [`Self::run`], because the figure is the whole process's.
    pub fn with_flat_memory(self) -> Result<Self, String> {
        if self.memory.is_leaking(self.players) {
            Err(format!("memory grew\n{self}"))
        } else {
            Ok(self)
        }
    }
}

impl Run {
    fn play(&mut self, progress: &mut impl FnMut(String)) -> Result<(), String> {
        (1..self.soak.players).for_each(|_| _ = self.party.join_through(0));
        (0..self.soak.players).for_each(|player| self.party.hand_to_bot(player));
        self.gather()?;
        self.start_round();
        while self.party.bed.time < self.soak.seconds || !self.absences.is_empty() {
            self.party.bed.run_in_parallel(self.party.bed.time + TICK_S);
            let time = self.party.bed.time;
            if time >= self.outage_ends_at {
                self.party.partition(&[]);
            }
            self.is_result_new |= !self.finals.check(&self.party)?.is_empty();
            if time < self.soak.seconds && self.rng.random_bool(TICK_S / DISRUPTION_EVERY_S) {
                self.cause_mishap();
            }
            self.bring_back()?;
            let memory = platform::readings().memory_bytes.unwrap_or(0);
            self.soak.memory.handle_reading(time / self.soak.seconds, memory);
            if let Some(results) = self.check_results()? {
                let (round, shown) = (self.soak.rounds, self.party.playing().count());
                progress(format!(
                    "{time:5.0} s: round {round} is the same on {shown} screens, won by {}; {} MB",
                    results[0],
                    memory / 1_000_000
                ));
                self.start_round();
            }
        }
        self.party.partition(&[]);
        self.party
            .run_until(2.0 * PATIENCE_S, |party| party.playing().count() == party.bed.nodes.len());
        self.gather()?;
        self.settle_props()
    }

    /// Bots seldom hit a prop, so the player that a disruption befalls has just thrown one.
    fn throw_prop(&mut self, player: usize) {
        let (Some(peer), rng) =
            (self.party.bed.nodes[player].device.peer_mut(), &mut self.prop_rng)
        else {
            return;
        };
        let homes = &peer.vehicles.map().props;
        let prop = rng.random_range(0..homes.len());
        let velocity = Vec3::new(rng.random_range(-9.0..9.0), 8.0, rng.random_range(-9.0..9.0));
        let thrown = Motion { velocity, ..homes[prop].motion };
        peer.vehicles.teleport_prop(prop, thrown);
        self.soak.props_thrown += 1;
        self.party.run(0.2);
    }

    /// With every car left to stop.
    fn settle_props(&mut self) -> Result<(), String> {
        for node in &mut self.party.bed.nodes {
            node.pilot = Box::new(Controls { handbrake: true, ..Controls::default() });
        }
        self.party.run_until(2.0 * PATIENCE_S, |party| party.prop_fault().is_none());
        self.party.prop_fault().map_or(Ok(()), Err)
    }

    fn gather(&mut self) -> Result<(), String> {
        let all: Vec<usize> = (0..self.soak.players).collect();
        let has_gathered = self.party.run_until(PATIENCE_S, |party| party.all_see(&all));
        has_gathered.then_some(()).ok_or_else(|| "not every player sees every other".into())
    }

    /// Each mode takes a turn, and a cup takes five. Whoever does not lead ignores the commands.
    fn start_round(&mut self) {
        let singles = [MatchMode::Knockout, MatchMode::Football, MatchMode::Race, MatchMode::Derby];
        let turn = self.soak.rounds as usize % (singles.len() + usize::from(CupStage::ROUNDS));
        let mode = singles.get(turn).copied().unwrap_or(MatchMode::Cup);
        let rules = Rules { laps: 1, length_s: 60, ..Rules::new(mode, MapId::Island) };
        for player in self.party.playing().collect::<Vec<_>>() {
            self.party.command(player, MatchCommand::Rules(rules));
            self.party.command(player, MatchCommand::Start);
        }
    }

    fn check_results(&mut self) -> Result<Option<Vec<String>>, String> {
        let views = || self.party.playing().filter_map(|player| self.party.view(player));
        let latest = views().max_by_key(|view| view.round.0).map(|view| view.phase);
        if !matches!(latest, Some(Phase::Over { .. })) {
            self.over_since = None;
            return Ok(None);
        }
        let time = self.party.bed.time;
        // The wait counts from when the network was last whole.
        let waited_s =
            time - self.over_since.get_or_insert(time).max(self.outage_ends_at.min(time));
        let Some(results) = self.party.common_results().filter(|results| !results.is_empty())
        else {
            return if waited_s < PATIENCE_S { Ok(None) } else { Err("the results differ".into()) };
        };
        if !std::mem::take(&mut self.is_result_new) {
            self.start_round();
            return Ok(None);
        }
        self.soak.rounds += 1;
        self.soak.slowest_agreement_s = self.soak.slowest_agreement_s.max(waited_s);
        Ok(Some(results))
    }

    /// Two thirds of the players are always left alone, so that the match has someone to remember it.
    fn cause_mishap(&mut self) {
        let party = &self.party;
        let is_back = |player: &usize| self.absences.iter().all(|away| away.player != *player);
        let present: Vec<usize> = party.playing().filter(is_back).collect();
        if (present.len().saturating_sub(1)) * 3 < self.soak.players * 2 {
            return;
        }
        let player = present[self.rng.random_range(0..present.len())];
        let disruption = Disruption::ALL[self.rng.random_range(0..Disruption::ALL.len())];
        let away_s = self.rng.random_range(1.0..60.0);
        self.soak.disruptions[disruption as usize] += 1;
        self.throw_prop(player);
        let (time, party) = (self.party.bed.time, &mut self.party);
        match disruption {
            Disruption::Sleep => party.bed.nodes[player].suspend(time, away_s),
            Disruption::Move => party.change_address(player),
            Disruption::Outage => {
                Outage::random(self.soak.players, &mut self.rng).begin(party);
                self.outage_ends_at = time + away_s / 3.0;
            }
            Disruption::Leave | Disruption::Kill => {
                let copies = party.playing().map(|viewer| party.record(viewer, player));
                let record = copies
                    .min_by_key(|copy| copy.map(|record| (record.round, record.count)))
                    .flatten();
                let number =
                    party.peer(player).map(|peer| peer.session().number()).unwrap_or_default();
                self.absences.push(Absence {
                    player,
                    reopens_at: time + away_s,
                    asked_at: None,
                    number,
                    record,
                });
                if matches!(disruption, Disruption::Leave) {
                    party.leave(player)
                } else {
                    party.kill(player)
                }
            }
        }
    }

    fn bring_back(&mut self) -> Result<(), String> {
        let (time, party) = (self.party.bed.time, &mut self.party);
        for mut away in std::mem::take(&mut self.absences) {
            let Absence { player, reopens_at, asked_at, .. } = away;
            let waited_s = time - reopens_at.max(self.outage_ends_at.min(time));
            let Some(lack) = away.lack(party) else {
                self.soak.slowest_return_s = self.soak.slowest_return_s.max(waited_s);
                continue;
            };
            if waited_s > PATIENCE_S {
                return Err(format!("P{player} reopened the game, but {lack}"));
            }
            // The member that it asks may itself meet a disruption, and then a person would pick the match again.
            let is_stuck = |at: f64| {
                time - at > 6.0
                    && party
                        .peer(player)
                        .is_none_or(|peer| peer.session().is_cut_off(party.now(player)))
            };
            if time >= reopens_at
                && asked_at.is_none_or(is_stuck)
                && let Some(member) =
                    party.playing().filter(|&member| member != player).choose(&mut self.rng)
            {
                party.reopen(player, member);
                away.asked_at = Some(time);
            }
            self.absences.push(away);
        }
        Ok(())
    }
}

impl Absence {
    /// What it is still without, or `None` when it is back to normal.
    fn lack(&self, party: &Party) -> Option<String> {
        let Some(peer) = party.peer(self.player).filter(|_| self.asked_at.is_some()) else {
            return Some("was not let in".into());
        };
        let (session, now) = (peer.session(), party.record(self.player, self.player));
        let has_lost = |then: &Record| {
            then.round == session.ledger().round_id()
                && now.is_none_or(|now| now.count < then.count || now.points < then.points)
        };
        if session.number() != self.number {
            Some(format!("has number {} and not {}", session.number().0, self.number.0))
        } else if let Some(then) = self.record.filter(has_lost) {
            Some(format!("has {now:?} and not {then:?}"))
        } else {
            let in_step = session.links().filter(|link| link.stats.is_synchronised).count();
            (in_step <= 1).then(|| format!("is in step with only {in_step} players"))
        }
    }
}

impl fmt::Display for Soak {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { players, seconds, rounds, slowest_return_s, slowest_agreement_s, .. } = self;
        let [left, killed, slept, moved, outages] = self.disruptions;
        writeln!(f, "{players} players for {seconds} s, and at the end all see all")?;
        writeln!(
            f,
            "disruptions: {left} left, {killed} killed, {slept} slept, {moved} changed address, {outages} outages"
        )?;
        writeln!(
            f,
            "returns: each with its number and score, the slowest in {slowest_return_s:.1} s"
        )?;
        writeln!(
            f,
            "results: {rounds} rounds the same everywhere, the slowest in {slowest_agreement_s:.1} s"
        )?;
        writeln!(
            f,
            "props:   {} thrown as a disruption came, and at the end each rests in one place",
            self.props_thrown
        )?;
        writeln!(f, "memory:  {}", self.memory)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use shunt_net::emulator::Conditions;

    #[test]
    fn a_short_soak_has_mishaps_and_ends_with_one_result() {
        let rough = Conditions::preset("rough").unwrap().into();
        let soak = Soak::run(4, 130.0, rough, 1, drop).unwrap();
        assert!(soak.rounds >= 1 && soak.disruptions.iter().sum::<u32>() >= 3, "{soak}");
    }
}
