//! Faults that networked driving games are known for, each with cases that provoke it and a
//! measure of the right result. The bench reports them, and tests can assert them.

mod measures;
#[cfg(test)]
mod tests;
mod variations;

use super::{Error, LinkModel, NamedLink, Scenario, Subject, Trial, single};
use shunt_game::replication::Tuning;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Fault {
    /// A replica goes through a wall, and hits a vehicle behind it.
    BehindWall,
    /// A replica is drawn past the wall that stopped its master.
    Wall,
    /// A replica sinks into the ground that its master landed on.
    Landing,
    /// Vehicles that start in one spot never part.
    Overlap,
    /// A vehicle that swerved clear during a stall still hits.
    Phantom,
    /// The cure for phantoms loses a real hit during a stall.
    StalledHit,
    /// A rival alongside is drawn behind.
    Abreast,
    /// One player's slow link puts another player in the past.
    BesideLaggy,
    /// A vehicle that rides on another slips off.
    Carry,
    /// A prop that two strike takes a different course on each screen.
    Contest,
    /// A prop between two vehicles slows each master, and not its replica.
    Squeeze,
    /// A replica drives on into the prop that holds its master back.
    Pinned,
    /// A prop goes back to its place because its striker's claim is late.
    SilentStrike,
    /// A hit that is taken late loses its momentum.
    LateHit,
    /// Packets are lost in runs, and a replica is wrong for seconds.
    LossRuns,
}

pub(super) struct Case {
    pub fault: Fault,
    /// The scenario's file, or how the case differs from it.
    pub name: String,
    pub scenario: Scenario,
    pub link: NamedLink,
}

/// One measure of one run. Less is always better.
#[derive(Clone, Copy, Debug)]
pub(super) struct Check {
    pub what: &'static str,
    pub value: f32,
    pub limit: f32,
    pub unit: &'static str,
}

impl Check {
    pub(super) fn is_right(&self) -> bool {
        self.value <= self.limit
    }
}

macro_rules! case_file {
    ($name:literal) => {
        ($name, include_str!(concat!("../../scenarios/cases/", $name)))
    };
}

impl Fault {
    pub(super) const ALL: [Self; 15] = [
        Self::BehindWall,
        Self::Wall,
        Self::Landing,
        Self::Overlap,
        Self::Phantom,
        Self::StalledHit,
        Self::Abreast,
        Self::BesideLaggy,
        Self::Carry,
        Self::Contest,
        Self::Squeeze,
        Self::Pinned,
        Self::SilentStrike,
        Self::LateHit,
        Self::LossRuns,
    ];

    pub(super) fn name(self) -> &'static str {
        match self {
            Self::StalledHit => "phantom without the swerve",
            _ => self.original().0.0.trim_end_matches(".toml"),
        }
    }

    /// The file in `scenarios/cases` on each of its links, and then its variations: other
    /// vehicles, speeds, places and links.
    pub(super) fn cases(self) -> Vec<Case> {
        let ((file, text), links) = self.original();
        let mut scenario = Scenario::parse(text).expect("a valid case");
        if self == Self::StalledHit {
            variations::remove_swerve(&mut scenario);
        }
        let originals = links.iter().map(|&link| (file.into(), scenario.clone(), link));
        let all = originals.chain(variations::of(self, &scenario));
        all.map(|(name, scenario, link)| Case {
            fault: self,
            name,
            scenario,
            link: named_link(link),
        })
        .collect()
    }

    /// Its scenario's name and text, and the links that it is played on.
    fn original(self) -> ((&'static str, &'static str), &'static [&'static str]) {
        const PRESETS: &[&str] = &["perfect", "lan", "wifi", "typical", "rough"];
        match self {
            Self::BehindWall => (case_file!("behind-wall.toml"), PRESETS),
            Self::Wall => (case_file!("wall.toml"), &["typical", "rough", "gap.csv"]),
            Self::Landing => (case_file!("landing.toml"), &["rough"]),
            Self::Overlap => (case_file!("overlap.toml"), PRESETS),
            Self::Phantom | Self::StalledHit => (case_file!("phantom.toml"), &["stall900.csv"]),
            Self::Abreast => (case_file!("abreast.toml"), &["lan", "wifi", "typical"]),
            Self::BesideLaggy => (case_file!("beside-laggy.toml"), &["slow.csv"]),
            Self::Carry => (case_file!("carry.toml"), &["rough"]),
            Self::Contest => (case_file!("fifty-fifty.toml"), &["typical", "rough"]),
            Self::Squeeze => (case_file!("kick-off.toml"), &["lan", "typical", "rough"]),
            Self::Pinned => (case_file!("pinned-ball.toml"), &["typical", "rough"]),
            Self::SilentStrike => (case_file!("ball-in-outage.toml"), &["outage.csv"]),
            Self::LateHit => (case_file!("crash-in-outage.toml"), &["outage.csv"]),
            Self::LossRuns => (case_file!("one-way-loss.toml"), &["runs.toml"]),
        }
    }
}

impl Case {
    pub(super) fn measure(&self, tuning: Tuning, seed: u64) -> Result<Vec<Check>, Error> {
        let subject = Subject::Scenario(&self.scenario);
        let outcome =
            Trial { subject, link: self.link.model.clone(), seed, tuning, cut: None }.run()?;
        Ok(measures::of(self, &outcome, &single::run(&self.scenario, seed, 0.0)))
    }
}

fn named_link(name: &str) -> NamedLink {
    let files = [
        case_file!("gap.csv"),
        case_file!("outage.csv"),
        case_file!("runs.toml"),
        case_file!("slow.csv"),
        case_file!("stall900.csv"),
    ];
    let parse = if name.ends_with(".csv") { LinkModel::parse_csv } else { LinkModel::parse_toml };
    match files.into_iter().find(|&(file, _)| file == name) {
        Some((_, text)) => {
            NamedLink { name: name.into(), model: parse(text).expect("a valid link") }
        }
        None => NamedLink::preset(name),
    }
}
