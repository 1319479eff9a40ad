//! The desktop's command line.

mod lab;
mod live;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

use crate::platform;

mod app {
    pub(super) struct Options {
        pub launch: Option<crate::live::Launch>,
        pub size: Option<(u32, u32)>,
        pub screenshot: Option<std::path::PathBuf>,
    }
    pub(super) fn run(_: Options) -> Result<(), String> {
        Err("this build has no window yet".into())
    }
}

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
    /// Measure replication on a virtual network, against the truth
    #[command(subcommand)]
    Lab(lab::Command),
}

pub(crate) fn run() -> ExitCode {
    platform::init();
    let result = match Cli::parse().command {
        None => app::run(app::Options { launch: None, size: None, screenshot: None }),
        Some(Command::Play(args)) => args.run(),
        Some(Command::Bot(args)) => args.run(),
        Some(Command::Lab(command)) => command.run(),
    };
    match result {
        Ok(()) => ExitCode::SUCCESS,
        Err(message) => {
            eprintln!("shunt: {message}");
            ExitCode::FAILURE
        }
    }
}
