//! The kinds of prop, and their bodies.

use std::fmt;
use std::str::FromStr;
use std::sync::LazyLock;

use glam::Vec3;
use rapier3d::prelude::ColliderBuilder;
use serde::Deserialize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum PropKind {
    Ball,
    Barrel,
    Crate,
    Cone,
    /// A stack of three, bound together.
    Tyres,
    /// A heavy barrel, which players drop.
    Drum,
}

/// The `[body]` table of a prop's file.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PropSpec {
    pub shape: Shape,
    /// In kilograms.
    pub mass: f32,
    pub friction: f32,
    pub restitution: f32,
    /// The share of its speed and spin that it loses each second.
    pub air_drag: f32,
    /// How fast its rim's speed falls while it touches anything, in m/s².
    pub rolling_drag: f32,
    #[serde(default)]
    pub floats: bool,
}

/// Upright, about its centre of mass, in metres.
#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase", deny_unknown_fields)]
pub enum Shape {
    Ball { radius: f32 },
    Cylinder { radius: f32, height: f32 },
    Cone { radius: f32, height: f32 },
    Cube { side: f32 },
}

impl PropKind {
    pub const ALL: [Self; 6] =
        [Self::Ball, Self::Barrel, Self::Crate, Self::Cone, Self::Tyres, Self::Drum];

    pub fn spec(self) -> &'static PropSpec {
        #[derive(Deserialize)]
        struct File {
            body: PropSpec,
        }
        static SPECS: LazyLock<[PropSpec; PropKind::ALL.len()]> =
            LazyLock::new(|| PropKind::ALL.map(|kind| kind.read::<File>().body));
        &SPECS[self as usize]
    }

    /// Its file in `assets/props`, of which physics and drawing each read a table.
    pub fn read<T: serde::de::DeserializeOwned>(self) -> T {
        toml::from_str(self.name_and_file().1)
            .unwrap_or_else(|error| panic!("assets/props/{self}.toml: {error}"))
    }

    fn name_and_file(self) -> (&'static str, &'static str) {
        match self {
            Self::Ball => ("ball", include_str!("../../assets/props/ball.toml")),
            Self::Barrel => ("barrel", include_str!("../../assets/props/barrel.toml")),
            Self::Crate => ("crate", include_str!("../../assets/props/crate.toml")),
            Self::Cone => ("cone", include_str!("../../assets/props/cone.toml")),
            Self::Tyres => ("tyres", include_str!("../../assets/props/tyres.toml")),
            Self::Drum => ("drum", include_str!("../../assets/props/drum.toml")),
        }
    }
}

impl fmt::Display for PropKind {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.name_and_file().0)
    }
}

impl FromStr for PropKind {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let name = text.trim().to_ascii_lowercase().replace([' ', '-', '_'], "");
        let name = if matches!(&*name, "tyre" | "tyrestack") { "tyres" } else { &name };
        crate::by_name("prop", &Self::ALL, name)
    }
}

impl Shape {
    /// Half its width, and its height.
    pub fn size(self) -> (f32, f32) {
        match self {
            Self::Ball { radius } => (radius, 2.0 * radius),
            Self::Cylinder { radius, height } | Self::Cone { radius, height } => (radius, height),
            Self::Cube { side } => (side / 2.0, side),
        }
    }

    /// Of its centre of mass over its base.
    pub fn rest_height(self) -> f32 {
        self.size().1 * if matches!(self, Self::Cone { .. }) { 0.25 } else { 0.5 }
    }

    /// Of the sphere about its centre of mass that holds it.
    pub fn radius(self) -> f32 {
        match self {
            Self::Ball { radius } => radius,
            Self::Cylinder { radius, height } => radius.hypot(height / 2.0),
            Self::Cone { radius, height } => radius.hypot(height / 4.0).max(0.75 * height),
            Self::Cube { side } => side / 2.0 * 3f32.sqrt(),
        }
    }

    pub(super) fn collider(self) -> ColliderBuilder {
        match self {
            Self::Ball { radius } => ColliderBuilder::ball(radius),
            Self::Cylinder { radius, height } => ColliderBuilder::cylinder(height / 2.0, radius),
            Self::Cone { radius, height } => {
                ColliderBuilder::cone(height / 2.0, radius).translation(Vec3::Y * height / 4.0)
            }
            Self::Cube { side } => ColliderBuilder::cuboid(side / 2.0, side / 2.0, side / 2.0),
        }
    }
}
