//! `shunt play`, `shunt bot` and `shunt matches`.

use std::io::Write;
use std::net::{IpAddr, SocketAddr};
use std::path::PathBuf;
use std::thread;
use std::time::{Duration, Instant};

use clap::{ArgGroup, Args, ValueEnum};

use super::files::{in_folder, refuse_overwriting};
use super::tuning::TuningArgs;
use crate::app;
use crate::live::{self, Finder, Lan, LastMatch, Launch, Live, Role};
use shunt_game::replication::Method;
use shunt_game::{
    CupStage, LinkState, Listing, MatchMode, MatchView, Phase, Profile, Reply, Rules, Share,
};
use shunt_lab::Audience;
use shunt_measure::{Extras, Length, Measured, Progress, Report, Timetable, duration};
use shunt_net::MAX_PLAYERS;
use shunt_sim::{Controls, Kind, Level, MapId};

const FRAMES_PER_S: u8 = 60;
const NOTICE_S: f64 = 2.0;
const COMMENT_EVERY_FRAMES: u8 = 12;

#[derive(Args)]
#[command(group = ArgGroup::new("role").required(true).args(["solo", "host", "join", "rejoin"]))]
pub(super) struct PlayArgs {
    /// Play against bots, with no socket
    #[arg(long, conflicts_with = "benchmark")]
    solo: bool,
    #[command(flatten)]
    live: LiveArgs,
    /// Let a bot drive
    #[arg(long)]
    autopilot: bool,
    /// The window's size in pixels
    #[arg(long, value_name = "WxH", value_parser = parse_size)]
    size: Option<(u32, u32)>,
    /// Save the last frame
    #[arg(long, value_name = "PNG")]
    screenshot: Option<PathBuf>,
}

#[derive(Args)]
#[command(group = ArgGroup::new("role").required(true).args(["host", "join", "rejoin"]))]
pub(super) struct BotArgs {
    #[command(flatten)]
    live: LiveArgs,
}

#[derive(Args)]
pub(super) struct MatchesArgs {
    /// Search only the network of this local address
    #[arg(long, value_name = "IP")]
    bind: Option<IpAddr>,
    /// How long to search for
    #[arg(long, value_name = "N", default_value_t = 4.0, value_parser = parse_seconds)]
    seconds: f64,
}

#[derive(Args)]
struct LiveArgs {
    /// Start a match that others can join
    #[arg(long)]
    host: bool,
    /// Join the match of the player with this code or address: CODE, IP, IP:PORT or [IPV6]:PORT
    #[arg(long, value_name = "ADDR")]
    join: Option<String>,
    /// Join the match that this name was in when its game was killed
    #[arg(long)]
    rejoin: bool,
    /// Keep all traffic to this local address
    #[arg(long, value_name = "IP:PORT")]
    bind: Option<SocketAddr>,
    /// The player's name, up to 16 characters. Each name has its own saved identity
    #[arg(long, default_value = "Player")]
    name: String,
    /// roam, race, derby, knockout, football or cup. The host's choice holds [default: roam, or derby
    /// with --benchmark]
    #[arg(long)]
    mode: Option<MatchMode>,
    /// The length of a race, from 1 to 20. The host's choice holds
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(i64::from(*Rules::LAPS.start())..=i64::from(*Rules::LAPS.end())))]
    laps: Option<u8>,
    /// Race cleanly, with no pickups, slipstream or takedowns. The host's choice holds
    #[arg(long)]
    no_pickups: bool,
    /// Run this many bots as well, up to 15 [default: 3 in solo play, and otherwise 0]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(..i64::from(MAX_PLAYERS)))]
    bots: Option<u8>,
    /// island, harbour, quarry, stadium or flat. The host's choice holds [default: the first that suits the mode]
    #[arg(long)]
    map: Option<MapId>,
    /// car, bike, boat, helicopter or drone, in every round [default: a car, or what the round is for]
    #[arg(long, value_name = "KIND")]
    vehicle: Option<Kind>,
    /// How well this device's bots drive: easy, normal or hard
    #[arg(long, default_value_t)]
    level: Level,
    /// shunt, hybrid, interpolate or spring
    #[arg(long, default_value_t)]
    method: Method,
    #[command(flatten)]
    tuning: TuningArgs,
    /// Leave this many seconds after launch
    #[arg(long, value_name = "N", value_parser = parse_seconds)]
    seconds: Option<f64>,
    /// Write states.csv and packets.csv to this folder
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Do not announce the match by DNS-SD, or look for lost players
    #[arg(long)]
    no_discovery: bool,
    /// Write a sample of traffic, load and battery to this file each second
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    /// Run a benchmark once another device is in the match, and then leave: quick, standard, long,
    /// or ROUNDSxSECONDS
    #[arg(long, value_name = "LENGTH", num_args = 0..=1, default_missing_value = "standard")]
    benchmark: Option<Length>,
    /// Add phases to the benchmark
    #[arg(long, value_name = "WHAT", value_delimiter = ',', requires = "benchmark")]
    vary: Vec<Extra>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Extra {
    Spring,
    SendRate,
    FrameCap,
    WifiLock,
}

impl PlayArgs {
    pub(super) fn run(self) -> Result<(), String> {
        let launch =
            Launch { autopilot: self.autopilot, ..self.live.launch(self.screenshot.clone())? };
        live::catch_interrupts();
        app::run(app::Options {
            launch: Some(launch),
            size: self.size,
            screenshot: self.screenshot,
        })
    }
}

impl BotArgs {
    pub(super) fn run(self) -> Result<(), String> {
        let launch = Launch { autopilot: true, ..self.live.launch(None)? };
        live::catch_interrupts();
        let Measured { recording, file } =
            run_headless(launch).map_err(|error| error.to_string())?;
        if recording.samples.iter().any(|sample| sample.phase.is_some()) {
            super::report::print(&Report::new(vec![(String::new(), recording)]))?;
            file.inspect(|file| say(&format!("\nrecorded in {}", file.display())));
        }
        Ok(())
    }
}

impl MatchesArgs {
    pub(super) fn run(self) -> Result<(), String> {
        let (began, mut listings) = (Instant::now(), Vec::new());
        let mut finder = Finder::start(self.bind).map_err(|error| error.to_string())?;
        while began.elapsed().as_secs_f64() < self.seconds {
            thread::sleep(Duration::from_millis(50));
            listings = finder.poll();
        }
        for Listing { name, address, reply } in &listings {
            let state = match reply {
                Reply::Live(greeting) => {
                    let lock = if greeting.is_locked { ", locked" } else { "" };
                    let benchmark = if greeting.is_benchmark { ", benchmark" } else { "" };
                    format!(
                        "{}, {} of {MAX_PLAYERS} players{lock}{benchmark}",
                        greeting.mode, greeting.players
                    )
                }
                Reply::Newer => "newer version: update Shunt to join".into(),
                Reply::Older => "older version: its host must update".into(),
                Reply::Silent => "not answering".into(),
            };
            say(&format!("{address}\t{name}\t{state}"));
        }
        match finder.trouble() {
            _ if !listings.is_empty() => Ok(()),
            Some(trouble) => Err(trouble.to_string()),
            None => Err("no match was found: a player's code still works with --join".into()),
        }
    }
}

impl LiveArgs {
    fn launch(self, screenshot: Option<PathBuf>) -> Result<Launch, String> {
        let settings = shunt_platform::data_dir().join("settings.toml");
        let traces = in_folder(self.out.as_deref(), &["states.csv", "packets.csv"]);
        refuse_overwriting(
            self.tuning.file.config.iter().cloned().chain([settings]).collect(),
            traces.into_iter().chain(self.record.clone()).chain(screenshot),
        )?;
        let Self { host, join, bind, name, mode, map, vehicle, method, seconds, out, .. } = self;
        let usual_mode = if self.benchmark.is_some() { MatchMode::Derby } else { MatchMode::Roam };
        let mode = mode.unwrap_or(usual_mode);
        let role = match &join {
            Some(text) => live::resolve(text, bind.map(|bind| bind.ip()))
                .map(Role::Join)
                .map_err(|mistake| format!("--join {text:?}: {mistake}"))?,
            None if host => Role::Host,
            None => Role::Solo,
        };
        let colour = name.bytes().fold(u8::from(join.is_some() || self.rejoin), u8::wrapping_add);
        let [spring, send_rate, frame_cap, wifi_lock] =
            [Extra::Spring, Extra::SendRate, Extra::FrameCap, Extra::WifiLock]
                .map(|extra| self.vary.contains(&extra));
        let extras = Extras { spring, send_rate, frame_cap, wifi_lock };
        let is_solo = role == Role::Solo && !self.rejoin;
        let audience = if is_solo { Audience::Everyone } else { Audience::OneDevice };
        let tuning = self.tuning.apply(method, audience).map_err(|error| error.to_string())?;
        let launch = Launch {
            tuning: (!self.tuning.changes_nothing()).then_some(tuning),
            role,
            profile: Profile::new(&name, colour, vehicle.unwrap_or_default()),
            keeps_vehicle: vehicle.is_some(),
            level: self.level,
            mode,
            laps: self.laps,
            no_pickups: self.no_pickups,
            map: map.unwrap_or_default(),
            method,
            no_discovery: self.no_discovery,
            bots: self.bots,
            bind,
            time_limit: seconds.map(|seconds| (seconds, Instant::now())),
            out,
            record: self.record,
            benchmark: self.benchmark.map(|length| Timetable::new(length, extras)),
            ..Launch::default()
        };
        if mode == MatchMode::Cup && map.is_some() {
            return Err("--map cannot be used with a cup, which chooses its own maps".into());
        }
        let rules = launch.rules();
        if let Some(map) = map.filter(|&map| map != rules.map && join.is_none() && !self.rejoin) {
            let maps: Vec<_> = rules.maps().map(|map| map.to_string()).collect();
            let kind = rules.vehicles.fit(launch.profile.kind);
            return Err(format!(
                "--map {map} has no {mode} for a {kind}: use {}",
                maps.join(" or ")
            ));
        }
        if !self.rejoin {
            return Ok(launch);
        }
        let last = LastMatch::load(&launch).ok_or_else(|| {
            format!("--rejoin: {name:?} left its last match, or has been in none for 30 minutes")
        })?;
        Ok(last.rejoin(launch))
    }
}

fn run_headless(launch: Launch) -> Result<Measured, live::Error> {
    let is_host = launch.role == Role::Host;
    let mut live = Live::start(launch)?;
    if let Some(address) = live.lan.as_ref().map(Lan::address).filter(|_| is_host) {
        eprintln!("hosting at {address}");
    }
    let (mut next_frame, mut said) = (Instant::now(), <[String; 8]>::default());
    for frame in (0..COMMENT_EVERY_FRAMES).cycle() {
        live.frame(Controls::default())?;
        if live.is_over() {
            break;
        }
        if frame == 0 {
            for (old, new) in said.iter_mut().zip(commentary(&live)) {
                if let Some(new) = new.filter(|new| new != old) {
                    say(&new);
                    *old = new;
                }
            }
        }
        let frame = Duration::from_secs(1) / live.benchmark.frame_cap(FRAMES_PER_S).into();
        next_frame = (next_frame + frame).max(Instant::now());
        thread::sleep(next_frame.saturating_duration_since(Instant::now()));
    }
    live.finish()
}

/// What a screen would show. Each line is printed when it changes.
fn commentary(live: &Live) -> [Option<String>; 8] {
    let (view, lan) = (live.game.match_view(), live.lan.as_ref());
    [
        lan.and_then(Lan::invitation).filter(|_| view.is_some()).map(|invitation| match invitation
            .code
        {
            Some(code) => format!("join: code {code}, address {}", invitation.address),
            None => format!("join: address {}", invitation.address),
        }),
        view.as_ref().map(players),
        view.as_ref().and_then(round),
        view.as_ref().map(link),
        view.as_ref().and_then(notice),
        lan.and_then(Lan::trouble).map(|trouble| format!("trouble: {trouble}")),
        (live.benchmark.participant.devices().first().and_then(|own| own.spoilers))
            .filter(|spoilers| !spoilers.is_empty())
            .map(|spoilers| format!("spoils the benchmark: {spoilers}")),
        live.benchmark.progress().and_then(|Progress { timetable, age_s }| {
            let at = timetable.position(age_s)?;
            let (round, left) =
                (at.round + 1, duration((timetable.seconds() - age_s + at.elapsed_s).round()));
            Some(format!(
                "benchmark: {}, round {round} of {}, {left} left",
                at.phase,
                timetable.rounds()
            ))
        }),
    ]
}

fn players(view: &MatchView) -> String {
    let members = view.members.iter().map(|member| {
        let note = match member.link_state {
            LinkState::Silent => " (away)",
            LinkState::OneWay => " (one-way link)",
            _ if member.is_leader => " (leads)",
            _ => "",
        };
        let relay = view.relay_note(member).map(|via| format!(" ({via})")).unwrap_or_default();
        format!("{} {}{note}{relay}", member.player.0, member.profile.name)
    });
    format!("players: {}", members.collect::<Vec<_>>().join(", "))
}

fn link(view: &MatchView) -> String {
    match view.share {
        Share::Majority => "link: with the majority",
        share if share.is_waiting() => "link lost: nothing is decided until it is back",
        _ => "link lost: the others have gone, and another round can start",
    }
    .into()
}

/// The latest, unless what this player has just lost came with it.
fn notice(view: &MatchView) -> Option<String> {
    let recent = view.notices.iter().filter(|(age_s, _)| *age_s < NOTICE_S);
    recent.max_by_key(|(_, it)| it.is_loss()).map(|(_, notice)| format!("notice: {notice}"))
}

fn round(view: &MatchView) -> Option<String> {
    let (serial, rules) = view.round;
    match view.phase {
        Phase::Running { .. } => Some(format!("round {serial}: {} started", rules.mode)),
        Phase::Over { .. } if view.is_agreed => {
            let results = view
                .standings
                .iter()
                .map(|standing| format!("{} {}", standing.profile.name, standing.outcome));
            let mut lines =
                format!("round {serial} results: {}", results.collect::<Vec<_>>().join(", "));
            if let Some(cup) = &view.cup {
                let rows =
                    cup.rows.iter().map(|row| format!("{} {}", row.profile.name, row.total.points));
                let (round, of, rows) = (cup.round, CupStage::ROUNDS, rows.collect::<Vec<_>>());
                lines += &format!("\ncup after {round} of {of}: {}", rows.join(", "));
            }
            Some(lines)
        }
        _ => None,
    }
}

/// A reader that has gone away is no reason to stop playing.
fn say(line: &str) {
    _ = writeln!(std::io::stdout(), "{line}");
}

fn parse_size(text: &str) -> Result<(u32, u32), String> {
    let side = |side: &str| side.trim().parse().ok().filter(|pixels| (200..=8192).contains(pixels));
    let size =
        text.split_once(['x', 'X']).and_then(|(width, height)| side(width).zip(side(height)));
    size.ok_or_else(|| "expected a size such as 1280x720, with each side from 200 to 8192".into())
}

fn parse_seconds(text: &str) -> Result<f64, String> {
    let seconds = text.parse().ok().filter(|seconds: &f64| seconds.is_finite() && *seconds > 0.0);
    seconds.ok_or_else(|| "expected a number of seconds above 0".into())
}
