//! A view that no match made, for the menu's backdrop, pictures and tests.

use std::sync::Arc;

use shunt_game::replication::{Method, Mode};
use shunt_game::{Damage, Profile, PropView, VehicleView, View};
use shunt_net::PlayerId;
use shunt_sim::{Charge, Controls, Kind, Layout, MapId, PropHome};

const NAMES: [&str; 5] = ["Ada", "Дмитрий", "王小明", "Zoë", "Wwwwwwwwwwwwwwww"];

/// These vehicles, each on the starting grid of its own course. The first is the player's.
pub(super) fn view(kinds: &[Kind]) -> View {
    view_on(MapId::Island, kinds)
}

pub(super) fn view_on(map: MapId, kinds: &[Kind]) -> View {
    let map = map.load();
    let vehicles = (0u8..).zip(kinds).map(|(number, &kind)| VehicleView {
        player: PlayerId(number),
        profile: Arc::new(Profile::new(NAMES[usize::from(number) % NAMES.len()], number, kind)),
        kind,
        motion: map.start(kind, Layout::Race, kinds.len() as u8 - 1 - number),
        controls: Controls::default(),
        mode: if number == 0 { Mode::Master } else { Mode::Interpolate },
        resets: 0,
        damage: Damage::default(),
    });
    let vehicles = vehicles.collect();
    let prop = |&PropHome { kind, motion }| PropView { kind, motion, jolt: 0.0 };
    let props = map.props.iter().map(prop).collect();
    View {
        time: 0.0,
        map,
        method: Method::default(),
        vehicles,
        impacts: Vec::new(),
        props,
        wrecked: Vec::new(),
        horns: Vec::new(),
        charge: Charge::default(),
        pickups: Default::default(),
    }
}
