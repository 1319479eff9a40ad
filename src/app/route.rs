//! What a screen is, and how it names the screen that comes next.
//!
//! To add a screen, implement [`Screen`], give it a [`Route`], and list it in `screens::open`.

use super::context::Context;
use super::pacer::Redraw;
use super::ui::Ui;
use crate::live::{Launch, Role};
use shunt_game::MatchView;
use shunt_measure::Measured;

/// Screens form a stack, and only the top one runs. A match goes on under all of them.
pub(crate) trait Screen {
    fn frame(&mut self, ui: &mut Ui, context: &mut Context) -> Transition;

    /// Outside a match, how soon to draw again when nobody touches anything.
    fn redraw(&self) -> Redraw {
        Redraw::OnInput
    }

    /// Whether solo play stands still while this screen is anywhere in the stack.
    fn pauses(&self) -> bool {
        false
    }
}

pub(crate) enum Route {
    Title,
    Welcome,
    HowItWorks,
    MatchSetup(Role),
    Garage,
    Browse,
    Keypad,
    Settings(SettingsTab),
    SelfCheck,
    Notice {
        title: &'static str,
        text: String,
    },
    Hud,
    Pause,
    /// This and the next two close when the round is no longer `round`.
    Lobby {
        round: u32,
    },
    MatchOptions {
        round: u32,
    },
    RemovePlayer {
        round: u32,
    },
    /// It goes on to the results.
    Replay,
    Results,
    Farewell {
        round: Option<Box<MatchView>>,
        measured: Box<Measured>,
    },
    Measure,
    BenchmarkSetup,
    Benchmark,
    Recordings,
    Summary(Box<Measured>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum SettingsTab {
    Driver,
    Controls,
    Game,
    Tools,
}

pub(crate) enum Transition {
    Stay,
    Back,
    Open(Route),
    /// Closes this screen, and opens another in its place.
    Replace(Route),
    /// Ends any match, and starts this one under the HUD.
    Start(Box<Launch>),
    /// Ends the match, and returns to the title screen.
    Leave,
}

impl Transition {
    pub(crate) fn start(launch: Launch) -> Self {
        Self::Start(Box::new(launch))
    }

    pub(crate) fn notice(title: &'static str, text: String) -> Self {
        Self::Open(Route::Notice { title, text })
    }

    pub(crate) fn back_if(back: bool) -> Self {
        if back { Self::Back } else { Self::Stay }
    }
}
