//! What a screen or a HUD layer is, and what it may read and change.
//!
//! To add a screen, implement [`Screen`] and return [`Go::push`] from a button. To draw over the
//! game, implement [`Layer`] and add it to `hud::layers`.

use super::driving::{Driving, Scheme, Steering};
use super::look::Look;
use super::measure::Meters;
use super::scene::{Camera, DrawCounts};
use super::settings::Settings;
use super::ui::{Rect, Ui};
use crate::game::{ReplicaReport, View};
use crate::live::{Launch, Live};
use crate::net::emulator::Conditions;
use crate::replication::Method;
use crate::sim::{Gate, Kind};

/// Screens form a stack, and only the top one runs. A match goes on under all of them.
pub(crate) trait Screen {
    fn frame(&mut self, ui: &mut Ui, context: &mut Context) -> Go;

    /// Outside a match, how soon to draw again when nobody touches anything.
    fn pace(&self) -> Pace {
        Pace::OnInput
    }
}

/// Something drawn over the game while driving.
pub(crate) trait Layer {
    fn frame(&mut self, ui: &mut Ui, context: &mut Context, slots: &Slots) -> Go;
}

/// The places that the HUD keeps free for layers.
pub(crate) struct Slots {
    /// At the top, between the buttons and the minimap: 9 units tall and at least 17 wide.
    pub status: Rect,
    /// At the left, under the buttons. `None` while the netcode overlay is using it.
    pub side: Option<Rect>,
    /// In the middle, for a countdown or a short message. `None` with the overlay too.
    pub banner: Option<Rect>,
}

pub(crate) enum Go {
    Stay,
    Back,
    Push(Box<dyn Screen>),
    /// Ends any match, and starts this one under the HUD.
    Start(Box<Launch>),
    /// Ends the match, and returns to the title screen.
    Leave,
}

impl Go {
    pub(crate) fn push(screen: impl Screen + 'static) -> Self {
        Self::Push(Box::new(screen))
    }

    pub(crate) fn start(launch: Launch) -> Self {
        Self::Start(Box::new(launch))
    }

    pub(crate) fn back_if(back: bool) -> Self {
        if back { Self::Back } else { Self::Stay }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Pace {
    /// Sleep until the next touch or key. This is what keeps an idle menu off the battery.
    OnInput,
    /// Ten frames a second, for a screen that waits for something.
    Polling,
    Animated,
}

#[derive(Default)]
pub(crate) struct Context {
    /// Changes are saved after the frame.
    pub settings: Settings,
    /// The match, if there is one. Draw from `view` where you can: tests and pictures have no `Live`.
    pub live: Option<Live>,
    /// This frame of the match. `None` outside a match and while joining.
    pub view: Option<View>,
    /// Empty unless the netcode overlay is on.
    pub replicas: Vec<ReplicaReport>,
    /// The emulated link of solo play.
    pub solo_link: Option<Conditions>,
    /// A layer sets this in every frame in which a gate should glow in the scene and on the minimap.
    pub next_gate: Option<Gate>,
    pub lan: super::lan::State,
    pub camera: Camera,
    pub driving: Driving,
    /// `None` without a tilt sensor, or while it is not being listened to.
    pub tilt_rad: Option<f32>,
    pub performance: Performance,
    pub meters: Meters,
    pub text_entry: TextEntry,
}

impl Context {
    /// The touch controls for a vehicle. Without a sensor, tilt steering falls back to buttons.
    pub(crate) fn scheme(&self, kind: Kind) -> Scheme<'static> {
        let steering = match self.settings.steering {
            Steering::Tilt if self.tilt_rad.is_none() => Steering::Buttons,
            steering => steering,
        };
        let (cockpit, auto_accelerate) = (&Look::of(kind).cockpit, self.settings.auto_accelerate);
        Scheme { cockpit, steering, auto_accelerate }
    }

    /// A match started from the command line may not be using the saved method.
    pub(crate) fn method(&self) -> Method {
        self.view.as_ref().map_or(self.settings.method, |view| view.method)
    }

    pub(crate) fn set_method(&mut self, method: Method) {
        self.settings.method = method;
        if let Some(live) = &mut self.live {
            live.set_method(method);
        }
    }
}

/// Where `platform::begin_text_entry` has got to.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) enum TextEntry {
    #[default]
    Closed,
    /// The text so far. A phone's dialog does not report it.
    Open(String),
    /// Accepted, and not yet taken by the screen that asked.
    Done(String),
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Performance {
    pub frames_per_s: f32,
    pub drawn: DrawCounts,
    pub memory_bytes: Option<u64>,
}
