//! A vehicle's shape, as a list of parts.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use glam::{Affine3A, Vec3};
use serde::Deserialize;

use shunt_game::{Body, Damage, Side};

/// In metres from the centre of mass. Bone 0 is the body, then come the wheels, the rotors and the rider.
#[derive(Deserialize)]
pub(crate) struct Model {
    parts: Vec<Part>,
    #[serde(default)]
    pub wheels: Wheels,
    #[serde(default)]
    pub rotors: Vec<Rotor>,
    /// Where smoke and flames come from.
    pub engine: Vec3,
    mounts: Mounts,
    panels: Vec<Panel>,
    pub rider: Option<Joints>,
}

/// Where a body's parts go on a vehicle, and their size beside a car's.
#[derive(Clone, Copy, Deserialize)]
#[serde(deny_unknown_fields)]
struct Mounts {
    size: f32,
    nose: Vec3,
    roof: Vec3,
    tail: Vec3,
}

/// The parts that a body adds at each mount.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Kit {
    nose: Vec<Part>,
    roof: Vec<Part>,
    tail: Vec<Part>,
}

impl Model {
    /// Its own parts and then the body's, each with its frame and its limb. A rider's head is the roof.
    pub(crate) fn parts_with(
        &self,
        body: Body,
    ) -> impl Iterator<Item = (&Part, Affine3A, Option<Limb>)> {
        static KITS: LazyLock<BTreeMap<Body, Kit>> = LazyLock::new(|| {
            toml::from_str(include_str!("../../../assets/models/bodies.toml"))
                .unwrap_or_else(|error| panic!("assets/models/bodies.toml: {error}"))
        });
        let (Mounts { size, nose, roof, tail }, head) =
            (self.mounts, self.rider.as_ref().map(|_| Limb::Body));
        let mounted = KITS.get(&body).into_iter().flat_map(move |kit| {
            [(&kit.nose, nose, None), (&kit.roof, roof, head), (&kit.tail, tail, None)]
        });
        let added = mounted.flat_map(move |(parts, at, limb)| {
            let frame = Affine3A::from_translation(at) * Affine3A::from_scale(Vec3::splat(size));
            parts.iter().map(move |part| (part, frame, limb))
        });
        self.parts.iter().map(|part| (part, Affine3A::IDENTITY, part.limb)).chain(added)
    }

    /// A wreck has lost them all.
    pub(crate) fn lost_panels(&self, damage: Damage) -> impl Iterator<Item = Panel> {
        let mirrored = self
            .panels
            .iter()
            .filter(|panel| panel.side == Side::Left)
            .map(|panel| Panel { side: Side::Right, at: panel.at.with_x(-panel.at.x), ..*panel });
        let all = self.panels.iter().copied().chain(mirrored);
        all.filter(move |panel| damage.is_wreck() || damage.dent(panel.side) >= panel.dent)
    }
}

/// A box of bodywork that comes off. One on the left is repeated on the right.
#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Panel {
    side: Side,
    /// The step of that side's dent at which it is lost.
    dent: u8,
    pub at: Vec3,
    pub half: Vec3,
}

impl Panel {
    pub(crate) fn holds(&self, point: Vec3) -> bool {
        (point - self.at).abs().cmple(self.half).all()
    }
}

/// Where a rider who can be thrown off turns and bends. The joints are those on the left.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Joints {
    pub centre: Vec3,
    pub shoulder: Vec3,
    pub hip: Vec3,
}

impl Joints {
    /// The direction from the hips to the head.
    pub(crate) fn spine(&self) -> Vec3 {
        (self.shoulder - self.hip).with_x(0.0).normalize()
    }
}

/// The values are its left side's place among the rider's bones.
#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Limb {
    Body = 0,
    Arm = 1,
    Leg = 3,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Wheels {
    pub count: usize,
    pub width: f32,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Rotor {
    pub at: Vec3,
    pub axis: Vec3,
    pub radius: f32,
    pub blades: u8,
    pub chord: f32,
    /// As drawn. A real rotor's speed would only flicker.
    pub turns_per_s: f32,
}

#[derive(Deserialize)]
pub(crate) struct Part {
    #[serde(flatten)]
    pub shape: Shape,
    pub finish: Finish,
    /// A loft's faces, from the bottom up, where they differ from `finish`.
    pub lower: Option<Finish>,
    pub upper: Option<Finish>,
    pub top: Option<Finish>,
    pub stripe: Option<Finish>,
    #[serde(default)]
    pub shift: Vec3,
    /// Repeats the part on the other side.
    #[serde(default)]
    pub mirror: bool,
    /// For a part of the rider.
    limb: Option<Limb>,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Shape {
    /// Cross-sections: z, then the heights of the bottom, waist and top, then their half widths.
    Loft(Vec<[f32; 7]>),
    Box {
        at: Vec3,
        half: Vec3,
    },
    Rod {
        from: Vec3,
        to: Vec3,
        radius: f32,
        /// The radius at `to`, if it tapers.
        tip: Option<f32>,
    },
    Ball {
        at: Vec3,
        radii: Vec3,
    },
    Hoop {
        at: Vec3,
        radius: f32,
        half: f32,
    },
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Finish {
    Paint,
    White,
    Black,
    Metal,
    Orange,
    Gold,
    Teak,
    Suit,
    Glass,
    Headlamp,
    BrakeLamp,
}
