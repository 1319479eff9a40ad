//! The desktop's command line.

mod live;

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
}

pub(crate) fn run() -> ExitCode {
    platform::init();
    let result = match Cli::parse().command {
        None => app::run(app::Options { launch: None, size: None, screenshot: None }),
        Some(Command::Play(args)) => args.run(),
        Some(Command::Bot(args)) => args.run(),
    };
    match result {
        Ok(()) => ExitCode::SUCCESS,
        Err(message) => {
            eprintln!("shunt: {message}");
            ExitCode::FAILURE
        }
    }
}
