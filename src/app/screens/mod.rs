//! The screens. None imports another: each names the next by its [`Route`].

pub(super) mod benchmark;
mod benchmark_setup;
pub(super) mod browse;
mod farewell;
pub(super) mod garage;
pub(super) mod how_it_works;
pub(super) mod hud;
pub(super) mod keypad;
mod lobby;
mod match_options;
mod match_setup;
mod measure;
mod notice;
mod pause;
pub(super) mod recordings;
pub(super) mod remove_player;
pub(super) mod replay;
pub(super) mod results;
pub(super) mod self_check;
mod settings;
pub(super) mod summary;
mod title;
mod welcome;

use super::route::{Route, Screen};
use super::settings::Settings;

pub(super) fn open(route: Route, settings: &Settings) -> Box<dyn Screen> {
    match route {
        Route::Title => Box::new(title::Title),
        Route::MatchSetup(role) => Box::new(match_setup::MatchSetup::new(role, settings)),
        Route::Welcome => Box::new(welcome::Welcome::new(settings)),
        Route::HowItWorks => Box::<how_it_works::HowItWorks>::default(),
        Route::Garage => Box::new(garage::Garage::showing(settings.profile().look)),
        Route::Browse => Box::<browse::Browse>::default(),
        Route::Keypad => Box::new(keypad::Keypad::new(&settings.last_address)),
        Route::Settings(tab) => Box::new(settings::SettingsPage { tab, typing: false }),
        Route::SelfCheck => Box::new(self_check::SelfCheck::open()),
        Route::Notice { title, text } => Box::new(notice::Notice { title, text }),
        Route::Hud => Box::<hud::Hud>::default(),
        Route::Pause => Box::new(pause::Pause),
        Route::Lobby { round } => Box::new(lobby::Lobby { round }),
        Route::MatchOptions { round } => Box::new(match_options::MatchOptions { round }),
        Route::RemovePlayer { round } => {
            Box::new(remove_player::RemovePlayer { round, chosen: None })
        }
        Route::Results => Box::<results::Results>::default(),
        Route::Replay => Box::<replay::Replay>::default(),
        Route::Farewell { round, measured } => {
            Box::new(farewell::Farewell { round, measured: Some(measured) })
        }
        Route::Measure => Box::new(measure::MeasurePage),
        Route::BenchmarkSetup => Box::<benchmark_setup::BenchmarkSetup>::default(),
        Route::Benchmark => Box::<benchmark::Benchmark>::default(),
        Route::Recordings => Box::<recordings::Recordings>::default(),
        Route::Summary(measured) => Box::new(summary::SummaryPage::new(*measured)),
    }
}
