//! The desktop's command line.

mod lab;
mod live;
mod report;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Parser, Subcommand};

use crate::{app, platform};

/// A serverless LAN driving game, and a test bed for vehicle replication.
///
/// With no command, the game starts at its menu.
#[derive(Parser)]
#[command(name = "shunt", version)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    /// Play in a window, skipping the menu
    Play(live::PlayArgs),
    /// Run a player with no window, on real UDP
    Bot(live::BotArgs),
    /// List the matches on the local network
    Matches(live::MatchesArgs),
    /// Measure replication on a virtual network, against the truth
    #[command(subcommand)]
    Lab(lab::Command),
    /// Turn recordings into a page of figures and plots
    Report(report::ReportArgs),
    /// Measure what drawing costs, in a window, and fail if it is over budget
    BenchDrawing,
    /// Render the frames that scripts/pictures puts together
    #[command(hide = true)]
    Pictures {
        folder: PathBuf,
        /// Instead render the screens whose names start with this, at each sample size
        #[arg(long, value_name = "PREFIX", num_args = 0..=1, default_missing_value = "")]
        screens: Option<String>,
    },
}

pub(crate) fn run() -> ExitCode {
    platform::init();
    let result = match Cli::parse().command {
        None => app::launch(),
        Some(Command::Play(args)) => args.run(),
        Some(Command::Bot(args)) => args.run(),
        Some(Command::Matches(args)) => args.run(),
        Some(Command::Report(args)) => args.run(),
        Some(Command::Lab(command)) => command.run(),
        Some(Command::BenchDrawing) => app::bench_drawing().map(|table| print!("{table}")),
        Some(Command::Pictures { folder, screens }) => app::pictures(folder, screens),
    };
    match result {
        Ok(()) => ExitCode::SUCCESS,
        Err(message) => {
            eprintln!("shunt: {message}");
            ExitCode::FAILURE
        }
    }
}
