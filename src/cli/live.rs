//! `shunt play` and `shunt bot`.

use std::net::{IpAddr, SocketAddr};
use std::path::PathBuf;
use std::thread;
use std::time::{Duration, Instant};

use clap::{ArgGroup, Args};

use crate::app;
use crate::controls::Controls;
use crate::live::{self, DEFAULT_PORT, Launch, Live, Role};
use crate::net::{MatchMode, Profile};
use crate::replication::Method;
use crate::sim::{Kind, MapId};

const FRAME: Duration = Duration::from_nanos(1_000_000_000 / 60);

#[derive(Args)]
#[command(group = ArgGroup::new("role").required(true).args(["solo", "host", "join"]))]
pub(super) struct PlayArgs {
    /// Play against three bots, with no socket
    #[arg(long)]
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
#[command(group = ArgGroup::new("role").required(true).args(["host", "join"]))]
pub(super) struct BotArgs {
    #[command(flatten)]
    live: LiveArgs,
}

#[derive(Args)]
struct LiveArgs {
    /// Start a match that others can join
    #[arg(long)]
    host: bool,
    /// Join the match of the player at this address: IP or IP:PORT
    #[arg(long, value_name = "ADDR", value_parser = parse_address)]
    join: Option<SocketAddr>,
    /// Keep all traffic to this local address
    #[arg(long, value_name = "IP:PORT")]
    bind: Option<SocketAddr>,
    /// The player's name, up to 16 characters. Each name has its own saved identity
    #[arg(long, default_value = "Player")]
    name: String,
    /// roam, race or derby. The host's choice holds
    #[arg(long, default_value_t)]
    mode: MatchMode,
    /// island or flat. The host's choice holds
    #[arg(long, default_value_t = MapId::Island)]
    map: MapId,
    /// car, bike, boat, helicopter or drone
    #[arg(long, value_name = "KIND", default_value_t)]
    vehicle: Kind,
    /// shunt, hybrid or interpolate
    #[arg(long, default_value_t)]
    method: Method,
    /// Leave this many seconds after launch
    #[arg(long, value_name = "N", value_parser = parse_seconds)]
    seconds: Option<f64>,
    /// Write states.csv and packets.csv to this folder
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Neither announce the match nor look for others
    #[arg(long)]
    no_discovery: bool,
}

impl PlayArgs {
    pub(super) fn run(self) -> Result<(), String> {
        let launch = Launch { autopilot: self.autopilot, ..self.live.launch() };
        app::run(app::Options {
            launch: Some(launch),
            size: self.size,
            screenshot: self.screenshot,
        })
    }
}

impl BotArgs {
    pub(super) fn run(self) -> Result<(), String> {
        run_headless(Launch { autopilot: true, ..self.live.launch() })
            .map_err(|error| error.to_string())
    }
}

impl LiveArgs {
    fn launch(self) -> Launch {
        let Self { host, join, bind, name, mode, map, vehicle, method, seconds, out, .. } = self;
        let role = join.map_or(if host { Role::Host } else { Role::Solo }, Role::Join);
        let colour = name.bytes().fold(u8::from(join.is_some()), u8::wrapping_add);
        let profile = Profile::new(&name, colour, vehicle);
        Launch { role, profile, mode, map, method, bind, seconds, out, ..Launch::default() }
    }
}

fn run_headless(launch: Launch) -> Result<(), live::Error> {
    let is_host = launch.role == Role::Host;
    let mut live = Live::start(launch)?;
    if let Some(address) = live.address().filter(|_| is_host) {
        eprintln!("hosting at {address}");
    }
    let mut next_frame = Instant::now();
    loop {
        live.frame(Controls::default())?;
        if live.is_over() {
            return live.finish();
        }
        next_frame = (next_frame + FRAME).max(Instant::now());
        thread::sleep(next_frame.saturating_duration_since(Instant::now()));
    }
}

fn parse_address(text: &str) -> Result<SocketAddr, String> {
    let text = text.trim().replacen("localhost", "127.0.0.1", 1);
    let with_default_port = |_| text.parse::<IpAddr>().map(|ip| SocketAddr::new(ip, DEFAULT_PORT));
    text.parse()
        .or_else(with_default_port)
        .map_err(|_| "expected an address such as 192.168.1.20:47800".into())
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
