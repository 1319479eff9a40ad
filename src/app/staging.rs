//! Views that no match made: the menu's backdrop, and scenes for pictures and tests.

use std::sync::Arc;

use super::scene::Camera;
use super::settings::Settings;
use crate::controls::Controls;
use crate::game::{VehicleView, View};
use crate::net::{PlayerId, Profile};
use crate::replication::{Method, Mode};
use crate::sim::{Kind, Layout, MapId, Medium};

const NAMES: [&str; 5] = ["Ada", "Дмитрий", "王小明", "Zoë", "Wwwwwwwwwwwwwwww"];
const SWING_S: f32 = 1.1;
/// The camera swings between these angles to the left of the vehicle's nose.
const SWING_RAD: [f32; 2] = [1.7, 0.62];

/// These vehicles, each on the starting grid of its own course. The first is the player's.
pub(super) fn parked(kinds: &[Kind]) -> View {
    let map = MapId::Island.load();
    let vehicles = (0u8..).zip(kinds).map(|(number, &kind)| VehicleView {
        player: PlayerId(number),
        profile: Arc::new(Profile::new(NAMES[usize::from(number) % NAMES.len()], number, kind)),
        kind,
        motion: map.start(kind, Layout::Race, kinds.len() as u8 - 1 - number),
        controls: Controls::default(),
        mode: if number == 0 { Mode::Master } else { Mode::Interpolate },
        resets: 0,
    });
    let vehicles = vehicles.collect();
    View { time: 0.0, map, method: Method::default(), vehicles, impacts: Vec::new() }
}

/// The player's vehicle behind the menus. The camera swings round a new one and then stops, so that
/// the menu can stop drawing.
#[derive(Default)]
pub(super) struct Showcase {
    kind: Option<Kind>,
    shown_s: f32,
}

impl Showcase {
    pub(super) fn advance(&mut self, settings: &Settings, dt_s: f32) -> (View, Camera) {
        if self.kind.replace(settings.vehicle) != Some(settings.vehicle) {
            self.shown_s = 0.0;
        }
        self.shown_s = (self.shown_s + dt_s).min(SWING_S);
        let remaining = (1.0 - self.shown_s / SWING_S).powi(3);
        let mut view = parked(&[settings.vehicle]);
        if settings.vehicle.spec().medium == Medium::Air {
            // On its own grid, the first ring would be in the way.
            view.vehicles[0].motion = view.map.start(settings.vehicle, Layout::Roam, 0);
        }
        view.vehicles[0].profile = Arc::new(settings.profile());
        let angle_rad = SWING_RAD[1] + (SWING_RAD[0] - SWING_RAD[1]) * remaining;
        let camera = Camera::showcase(&view.vehicles[0], angle_rad);
        (view, camera)
    }

    pub(super) fn is_moving(&self) -> bool {
        self.shown_s < SWING_S
    }
}
