//! A match in real time: a `Device`, given a clock, a UDP socket and files.
//!
//! [`Live`] runs the frame. Each of its parts has one job, and callers use the part that they need.

mod arrivals;
mod benchmark;
mod discovery;
mod game;
mod identity;
mod interfaces;
mod lan;
mod launch;
mod network;
mod recording;
mod rejoin;
mod signals;
mod socket;
#[cfg(test)]
mod tests;
mod tracer;
mod traffic;
mod trouble;

use std::io;
use std::net::SocketAddr;
use std::path::{Path, PathBuf};
use std::time::Instant;

use benchmark::Benchmark;
use game::Game;
use identity::StoredIdentity;
use recording::Sampler;
use rejoin::RejoinFile;
use shunt_game::{Entry, MatchInfo};
use shunt_measure::{Measured, TraceError};
use shunt_net::Refusal;
use shunt_platform as platform;
use shunt_sim::Controls;
use tracer::Tracer;

pub(crate) use discovery::Finder;
pub(crate) use interfaces::{Invitation, resolve};
pub(crate) use lan::Lan;
pub(crate) use launch::{Launch, Role};
pub(crate) use rejoin::LastMatch;
#[cfg(not(any(target_os = "android", target_os = "ios")))]
pub(crate) use signals::catch_interrupts;
pub(crate) use signals::{exit_on_interrupt, is_interrupted};
pub(crate) use trouble::Trouble;

#[derive(Debug, thiserror::Error)]
pub(crate) enum Error {
    #[error("cannot open a UDP socket at {0}: {1}")]
    Bind(SocketAddr, io::Error),
    #[error("cannot join {0}: {1}")]
    NoAnswer(SocketAddr, Trouble),
    #[error("cannot join {0}: {1}")]
    Refused(SocketAddr, Refusal),
    #[error("cannot rejoin: {0}")]
    Lost(Trouble),
    #[error(transparent)]
    Unseated(Refusal),
    #[error("the system gave no random numbers: {0}")]
    Random(#[from] getrandom::Error),
    #[error(transparent)]
    Trace(#[from] TraceError),
    #[error("cannot write {path}: {1}", path = .0.display())]
    Record(PathBuf, io::Error),
}

/// Dropping it without [`Self::finish`] is like a kill: the next launch offers to rejoin.
pub(crate) struct Live {
    pub game: Game,
    /// `None` in solo play.
    pub lan: Option<Lan>,
    pub benchmark: Benchmark,
    pub sampler: Sampler,
    tracer: Option<Tracer>,
    /// Held so that no other process plays as the same player.
    identity: Option<StoredIdentity>,
    has_replaced_identity: bool,
    rejoin_file: Option<RejoinFile>,
    launch: Launch,
}

impl Live {
    pub(crate) fn start(launch: Launch) -> Result<Self, Error> {
        Self::start_in(&platform::data_dir(), launch)
    }

    fn start_in(data_dir: &Path, launch: Launch) -> Result<Self, Error> {
        let (is_solo, name) = (launch.role == Role::Solo, launch.identity_name());
        let fresh_token = identity::random_token()?;
        let stored = (!is_solo).then(|| StoredIdentity::claim(data_dir, name, fresh_token));
        let warn = |error| log::warn!("{error}; rejoining will not keep this player's place");
        let stored = stored.and_then(|stored| stored.map_err(warn).ok());

        // Building a map takes a moment, which must not pass between a packet and its answer.
        let map = launch.rules().map;
        map.load();
        let epoch = Instant::now();
        let tracer = launch
            .out
            .as_deref()
            .map(|folder| Tracer::create(folder, epoch, launch.rejoins.is_some()))
            .transpose()?;
        let info = MatchInfo { id: getrandom::u64()?, map, mode: launch.mode };
        let lan = (!is_solo).then(|| Lan::open(&launch, epoch)).transpose()?;
        let entry = lan.as_ref().and_then(Lan::entry).unwrap_or(Entry::Host(info));
        Ok(Self {
            game: Game::new(launch.clone(), entry, identity::for_run(stored.as_ref())?, epoch)?,
            lan,
            benchmark: Benchmark::new(&launch),
            sampler: Sampler::new(&launch)?,
            tracer,
            rejoin_file: (stored.as_ref().filter(|stored| stored.is_first_of_name))
                .map(|_| RejoinFile::new(data_dir, &launch)),
            identity: stored,
            has_replaced_identity: false,
            launch,
        })
    }

    /// Takes in what has arrived, runs the game up to the present, and sends what is due.
    pub(crate) fn frame(&mut self, controls: Controls) -> Result<(), Error> {
        let Self { game, lan, benchmark, .. } = self;
        if game.is_paused() {
            return Ok(());
        }
        if let Some(lan) = lan {
            lan.receive(&mut game.device);
        }
        game.give_first_commands();
        let now = game.now();
        let sent = game.update(now, controls);
        if let Some(lan) = lan {
            lan.send(&sent, now);
            lan.update(&mut game.device, now);
        }
        benchmark.update(game, lan.as_mut(), self.sampler.recording());
        // The battery drains during a pause too.
        self.sampler.update(game.real_time(), game, lan.as_mut(), benchmark);
        if let Some(tracer) = &mut self.tracer {
            tracer.write_frame(now, &game.device, &sent)?;
        }
        if let Some(file) = &mut self.rejoin_file {
            file.update(game, now);
        }
        if game.device.refusal() == Some(Refusal::IdentityInUse) && !self.has_replaced_identity {
            self.replace_identity(now)?;
        }
        self.check_admission(now)
    }

    /// A copy of the data folder is in the match. From now on this one is a player of its own.
    fn replace_identity(&mut self, now: f64) -> Result<(), Error> {
        let last = LastMatch::of(&self.game);
        let Some(entry) = self.lan.as_mut().and_then(|lan| lan.join_again(last, now)) else {
            return Ok(());
        };
        log::warn!("{}, so this one gets an identity of its own", Refusal::IdentityInUse);
        self.has_replaced_identity = true;
        if let Some(stored) = &mut self.identity
            && let Err(error) = stored.replace(identity::random_token()?)
        {
            log::warn!("cannot keep the new identity: {error}");
        }
        self.game.reenter(entry, identity::for_run(self.identity.as_ref())?)
    }

    fn check_admission(&self, now: f64) -> Result<(), Error> {
        let (Some(lan), device) = (&self.lan, &self.game.device) else { return Ok(()) };
        let entry = lan.entry().filter(|_| device.peer().is_none());
        let gives_up = lan.has_waited_too_long(now) || self.is_out_of_time();
        match (entry, device.refusal()) {
            (Some(Entry::Join(member)), Some(refusal)) => Err(Error::Refused(member, refusal)),
            (_, Some(refusal)) => Err(Error::Unseated(refusal)),
            (Some(Entry::Join(member)), _) if gives_up => {
                Err(Error::NoAnswer(member, lan.why_not_admitted(device)))
            }
            (Some(_), _) if gives_up => Err(Error::Lost(lan.why_not_admitted(device))),
            _ => Ok(()),
        }
    }

    /// Whether it is time to [`Self::finish`].
    pub(crate) fn is_over(&self) -> bool {
        self.is_out_of_time() || self.benchmark.has_run_own() || is_interrupted()
    }

    fn is_out_of_time(&self) -> bool {
        self.launch
            .time_limit
            .is_some_and(|(seconds, from)| from.elapsed().as_secs_f64() >= seconds)
    }

    /// Says goodbye, and completes the files.
    pub(crate) fn finish(mut self) -> Result<Measured, Error> {
        let mut left = Ok(());
        self.game.set_paused(false);
        if self.game.view().is_some() {
            self.game.device.leave(self.game.now());
            // A packet with the same stamp as the last would be taken for a duplicate.
            std::thread::sleep(std::time::Duration::from_millis(1));
            left = self.frame(Controls::default());
        }
        // Whoever tried to rejoin before the Wi-Fi was back can try again.
        let trouble = self.lan.as_ref().and_then(Lan::trouble);
        let may_retry = self.game.view().is_none()
            && (self.launch.rejoins.is_none()
                || matches!(trouble, Some(Trouble::NoWifi | Trouble::Denied)));
        if let Some(file) = self.rejoin_file.filter(|_| !may_retry) {
            file.remove();
        }
        let traced = self.tracer.map_or(Ok(()), Tracer::finish);
        let measured = self.sampler.finish(&self.game, self.lan.as_mut(), &mut self.benchmark);
        left.and(traced.map_err(Error::from)).map(|()| measured)
    }
}
