//! What the players of a match share beyond who is in it. `net` carries it without knowing it.

mod agenda;
mod benchmark;
mod clock_watch;
mod cup_stage;
mod deeds;
mod event;
mod goals;
mod horn;
mod ledger;
mod notices;
mod pose;
mod side;
mod sync;
mod wrecks;

use std::collections::BTreeMap;
use std::ops::{Deref, DerefMut};

use serde::{Deserialize, Serialize};

use super::{MatchMode, Profile, Rules};
use clock_watch::ClockWatch;
use deeds::Deeds;
use event::MatchEvent;
use ledger::Score;
use notices::Notices;
use shunt_net::{self as net, GameState, PlayerId, PublicId, Wire};
use shunt_sim::Motion;
use side::Side;
use wrecks::{DamageReport, Wrecks};

pub use agenda::Version;
pub(crate) use agenda::{Agenda, Round, Verdict};
pub use benchmark::{BenchmarkEvent, FeltHit, TrackPart};
pub use cup_stage::{CupStage, Entrant};
pub(crate) use deeds::{Act, Claim, Deed};
pub(super) use event::Status;
pub(crate) use goals::Goal;
pub use goals::Team;
pub(crate) use ledger::Ledger;
pub use ledger::Record;
pub use notices::Notice;
pub(crate) use pose::PackedPose;
pub use side::Share;
pub use wrecks::WreckNotice;

// `net`'s types, as this game fills them in.
pub type Link = net::Link<SharedState>;
pub type Directory = net::Directory<SharedState>;
pub(super) type Applicant = net::Applicant<SharedState>;
pub type Seat = net::Seat<Profile>;
pub type Greeting = net::Greeting<MatchMode>;
pub type Listing = net::Listing<MatchMode>;
pub type Reply = net::Reply<MatchMode>;

/// `net`'s session, with this game's ways of writing to it.
pub struct Session(pub(crate) net::Session<SharedState>);

impl Deref for Session {
    type Target = net::Session<SharedState>;

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl DerefMut for Session {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.0
    }
}

pub struct SharedState {
    ledger: Ledger,
    status: Status,
    wrecks: Wrecks,
    deeds: Deeds,
    new_deeds: Vec<(PlayerId, Deed)>,
    /// One for each link.
    others: BTreeMap<PublicId, OtherPlayer>,
    /// For a returning player: where its vehicle was when the others last saw it.
    pub(super) resume_at: Option<Motion>,
    compared_at: f64,
    /// The digest of the latest result that a majority is known to hold.
    final_digest: Option<u32>,
    side: Side,
    notices: Notices,
    /// When this player last sounded its horn.
    horn_at: Option<f64>,
    /// A benchmark is awaited or under way. Each device works it out for itself.
    pub is_benchmark: bool,
    benchmark_events: Vec<(PlayerId, BenchmarkEvent)>,
}

#[derive(Default)]
struct OtherPlayer {
    status: Status,
    damage: DamageReport,
    deeds: Deeds,
    /// The highest serial in each slot, so that no wreck counts twice.
    wreck_serials: [u32; wrecks::SLOTS],
    /// Where its vehicle was and when, to tell it should it restart.
    last_seen: Option<(f64, PackedPose)>,
    clock: ClockWatch,
    /// When its horn was last heard.
    horn_at: Option<f64>,
}

/// The game's part of a welcome.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct InitialState {
    agenda: Agenda,
    /// Where a returning player's vehicle was, if that was in this round.
    last_seen: Option<PackedPose>,
}

impl Wire for InitialState {
    fn is_possible(&self) -> bool {
        self.agenda.is_possible()
    }
}

impl SharedState {
    pub fn new(rules: Rules) -> Self {
        Self {
            ledger: Ledger::new(Agenda::new(rules)),
            status: Status::default(),
            wrecks: Wrecks::default(),
            deeds: Deeds::default(),
            new_deeds: Vec::new(),
            others: BTreeMap::new(),
            resume_at: None,
            compared_at: f64::NEG_INFINITY,
            final_digest: None,
            side: Side::default(),
            notices: Notices::default(),
            horn_at: None,
            is_benchmark: false,
            benchmark_events: Vec::new(),
        }
    }

    pub(super) fn own_status(&self) -> Status {
        self.status
    }

    pub(super) fn status_of(&self, link: &Link) -> Status {
        self.others.get(&link.seat.id).map(|other| other.status).unwrap_or_default()
    }

    pub(super) fn set_last_seen(&mut self, player: PublicId, motion: &Motion, now: f64) {
        if let Some(other) = self.others.get_mut(&player) {
            other.last_seen = Some((now, PackedPose::pack(motion)));
        }
    }

    fn agenda_event(&self) -> MatchEvent {
        MatchEvent::Agenda(Box::new(self.ledger.agenda().clone()))
    }

    /// The events that hold a time.
    fn timed_events(&self) -> impl Iterator<Item = MatchEvent> + use<> {
        let agenda = self.ledger.round().map(|_| self.agenda_event());
        agenda.into_iter().chain(self.ledger.timetable().map(MatchEvent::Timetable))
    }

    /// All that the results follow from.
    fn score_events(&self, me: PublicId) -> impl Iterator<Item = MatchEvent> {
        let digest = self.ledger.is_fixed().then(|| self.ledger.digest());
        let records = self.ledger.records().map(|(owner, &record)| Score::Record(owner, record));
        records.chain(self.ledger.goals().map(Score::Goal)).map(move |score| {
            match (digest, score) {
                (Some(digest), _) => MatchEvent::Fixed(digest, score),
                (_, Score::Record(owner, record)) if owner == me => MatchEvent::Record(record),
                (_, Score::Record(owner, record)) => MatchEvent::Copy(owner, record),
                (_, Score::Goal(goal)) => MatchEvent::Goal(goal),
            }
        })
    }
}

impl GameState for SharedState {
    type Profile = Profile;
    type Mode = MatchMode;
    type Initial = InitialState;
    type Event = MatchEvent;

    fn from_initial(InitialState { mut agenda, last_seen }: InitialState, now: f64) -> Self {
        let mut state = Self::new(agenda.setup.rules);
        agenda.shift(now);
        state.ledger = Ledger::new(agenda);
        state.resume_at = last_seen.map(PackedPose::unpack);
        state
    }

    fn initial_for(&self, newcomer: PublicId, now: f64) -> InitialState {
        let (round, mut agenda) = (self.ledger.round(), self.ledger.agenda().clone());
        agenda.shift(-now);
        let last_seen = self.others.get(&newcomer).and_then(|other| other.last_seen);
        InitialState {
            agenda,
            last_seen: last_seen
                .filter(|&(at, _)| round.is_none_or(|round| at > round.starts_at))
                .map(|(_, pose)| pose),
        }
    }

    fn mode(&self) -> MatchMode {
        self.ledger.setup().rules.mode
    }

    fn is_benchmark(&self) -> bool {
        self.is_benchmark
    }

    fn is_locked(&self) -> bool {
        self.ledger.setup().is_locked
    }

    /// It is told all that is not as it was when the match began.
    fn handle_link_opened(&mut self, me: PublicId, player: PublicId) -> Vec<MatchEvent> {
        let other = self.others.entry(player).or_default();
        *other = OtherPlayer { last_seen: other.last_seen, ..OtherPlayer::default() };
        let agenda = self.ledger.agenda();
        let agenda = (*agenda != Agenda::new(agenda.setup.rules)).then(|| self.agenda_event());
        let status = (self.status.revision > 0).then_some(MatchEvent::Status(self.status));
        let events = agenda.into_iter().chain(self.timed_events()).chain(status);
        let events = events.chain(self.deeds.iter().map(MatchEvent::Deed));
        events.chain(self.wrecks.catch_up_event()).chain(self.score_events(me)).collect()
    }

    fn handle_link_closed(&mut self, player: PublicId) {
        self.others.remove(&player);
    }
}
