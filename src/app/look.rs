//! How each kind of vehicle looks, sounds and is driven. It is all data, from `assets/models/`.

use std::sync::LazyLock;

use serde::Deserialize;

use super::driving::Cockpit;
use super::scene::{Chase, Model};
use super::sound::Voice;
use crate::sim::Kind;

/// In the order of [`Kind::ALL`].
const FILES: [&str; Kind::ALL.len()] = [
    include_str!("../../assets/models/car.toml"),
    include_str!("../../assets/models/bike.toml"),
    include_str!("../../assets/models/boat.toml"),
    include_str!("../../assets/models/helicopter.toml"),
    include_str!("../../assets/models/drone.toml"),
];

#[derive(Deserialize)]
pub(crate) struct Look {
    pub title: String,
    pub blurb: String,
    pub camera: Chase,
    pub cockpit: Cockpit,
    pub voice: Voice,
    #[serde(flatten)]
    pub model: Model,
}

impl Look {
    pub(crate) fn of(kind: Kind) -> &'static Self {
        static LOOKS: LazyLock<[Look; Kind::ALL.len()]> = LazyLock::new(|| {
            Kind::ALL.map(|kind| {
                toml::from_str(FILES[kind as usize])
                    .unwrap_or_else(|error| panic!("assets/models/{kind}.toml: {error}"))
            })
        });
        &LOOKS[kind as usize]
    }
}
