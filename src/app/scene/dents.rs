//! Crumpled bodywork. A mesh follows from the kind, the body and the damage alone, so every screen has the same.

use glam::{Vec3, Vec4, vec3, vec4};

use super::gpu::{Buffers, Gpu};
use super::mesh::{Material, Mesh, Vertex, scatter};
use crate::app::colour::Colour;
use crate::app::model_file::{ModelFile, Panel};
use shunt_game::{Body, Damage, Side, VehicleView};
use shunt_sim::Kind;

/// How crushed a side is at each step of its dent.
const DEPTHS: [f32; Damage::DEEPEST_DENT as usize + 1] = [0.0, 0.45, 0.75, 1.0];
/// A wreck is at least this crushed on every side.
const WRECK_DEPTH: f32 = 0.5;
/// How far a fully crushed flank and end move in, as shares of the hull's half extents.
const CRUSH: Vec3 = vec3(0.3, 0.0, 0.2);
/// Long faces are cut into pieces of at most this length, so that they can buckle.
const FACE_M: f32 = 0.3;
const SOOT: Colour = Material::Matte.of(Colour::hex(0x38343a));
const BARE_METAL: Colour = Material::Matte.of(Colour::hex(0x9aa0ab));
const CRAZED_GLASS: Colour = Material::Glass.of(Colour::hex(0x7f9db8));

/// The meshes of the vehicles in view that are damaged, or not stock. Each is built once, when it changes.
#[derive(Default)]
pub(super) struct DentedModels(Vec<(Bodywork, Buffers)>);

/// All that a vehicle's mesh follows from.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Bodywork(pub Kind, Body, Damage);

impl Bodywork {
    pub(super) fn of(vehicle: &VehicleView) -> Self {
        Self(vehicle.kind, vehicle.profile.look.body, vehicle.damage)
    }
}

impl DentedModels {
    pub(super) fn update(&mut self, gpu: &mut Gpu, vehicles: &[VehicleView]) {
        let wanted = || vehicles.iter().map(Bodywork::of);
        let unused = self.0.extract_if(.., |(key, _)| !wanted().any(|wanted| wanted == *key));
        unused.for_each(|(_, buffers)| buffers.delete());
        for key in wanted().filter(|&it| it != Bodywork(it.0, Body::Stock, Damage::default())) {
            if self.get(key).is_none() {
                self.0.push((key, gpu.upload(&mesh(key))));
            }
        }
    }

    /// `None` for a stock vehicle with no damage.
    pub(super) fn get(&self, wanted: Bodywork) -> Option<&Buffers> {
        self.0.iter().find(|(key, _)| *key == wanted).map(|(_, buffers)| buffers)
    }
}

fn mesh(Bodywork(kind, body, damage): Bodywork) -> Mesh {
    let (model, crush) = (&ModelFile::of(kind).model, Crush::new(kind, damage));
    if damage == Damage::default() {
        return model.mesh_without(body, f32::INFINITY, |_| false);
    }
    let lost: Vec<Panel> = model.lost_panels(damage).collect();
    let is_gone = |part: &[Vertex]| {
        lost.iter().any(|panel| part.iter().all(|vertex| panel.holds(vertex.position.into())))
    };
    let mut dented = Mesh::default();
    for face in model.mesh_without(body, FACE_M, is_gone).faces() {
        dented.slot = face.slot;
        let middle = face.corners.iter().sum::<Vec3>() / face.corners.len() as f32;
        let depth = if face.slot == 0 { crush.at(middle).element_sum().min(1.0) } else { 0.0 };
        let colour = match face.slot {
            0 if lost.iter().any(|panel| panel.holds(middle)) => innards(middle),
            0 => scuffed(face.colour, middle, depth, damage),
            _ => face.colour,
        };
        let moved = |&corner: &Vec3| if face.slot == 0 { crush.moved(corner) } else { corner };
        let corners: Vec<Vec3> = face.corners.iter().map(moved).collect();
        // Each triangle has a normal of its own, which is what makes a crease show.
        for pair in corners[1..].windows(2) {
            dented.face(&[corners[0], pair[0], pair[1]], corners[0] - face.normal * 100.0, colour);
        }
    }
    dented
}

/// How a damaged body is out of shape.
struct Crush {
    hull: Vec3,
    /// From 0 to 1, in the order of [`Side`].
    depths: Vec4,
}

impl Crush {
    fn new(kind: Kind, damage: Damage) -> Self {
        let least = if damage.is_wreck() { WRECK_DEPTH } else { 0.0 };
        let depth = |side| DEPTHS[usize::from(damage.dent(side))].max(least);
        let depths = [Side::Left, Side::Right, Side::Nose, Side::Tail].map(depth).into();
        Self { hull: kind.spec().hull, depths }
    }

    /// How much each side's dent reaches a point. A flank bows in most at its middle.
    fn at(&self, point: Vec3) -> Vec4 {
        let Vec3 { x, z, .. } = point / self.hull;
        let reach = ((vec4(x, -x, z, -z) - 0.3) / 0.65).clamp(Vec4::ZERO, Vec4::ONE);
        let bow = (1.0 - 0.7 * z * z).max(0.0);
        self.depths * reach * vec4(bow, bow, 1.0, 1.0)
    }

    /// It depends on the point alone, so faces that share a corner stay joined.
    fn moved(&self, point: Vec3) -> Vec3 {
        let (by, Vec3 { x, y, z }) = (self.at(point), point / self.hull.x.min(1.0));
        let inwards = vec3(by.y - by.x, 0.0, by.w - by.z) * self.hull * CRUSH;
        let wrinkle = vec3(9.0 * z + 5.0 * y, 10.0 * z + 2.5 * x, 4.5 * x + 7.0 * y + 1.0);
        let size = 0.085 * self.hull.x.min(1.0) * by.element_sum().min(1.0).sqrt();
        point + inwards + wrinkle.map(f32::sin) * size
    }
}

/// What shows where a panel was.
fn innards(middle: Vec3) -> Colour {
    match scatter(middle, 1) {
        chance if chance < 0.25 => BARE_METAL.shaded(0.65),
        chance => SOOT.shaded(0.35 + 0.5 * chance),
    }
}

fn scuffed(colour: Colour, middle: Vec3, depth: f32, damage: Damage) -> Colour {
    let (chance, is) = (scatter(middle, 2), |material: Material| colour == material.of(colour));
    if damage.is_wreck() {
        // Some paint is left, to show whose it was.
        let is_spared = is(Material::Paint) && chance > 0.45;
        if is_spared { colour.shaded(0.55 * chance) } else { SOOT.shaded(0.6 + 0.7 * chance) }
    } else if is(Material::Lamp) || is(Material::BrakeLamp) {
        if depth > 0.5 { SOOT } else { colour }
    } else if is(Material::Glass) {
        if chance < depth { CRAZED_GLASS } else { colour }
    } else if is(Material::Paint) && chance < 0.2 * depth {
        BARE_METAL
    } else {
        colour.shaded(1.0 - depth * (0.1 + 0.3 * chance))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The least and the greatest corner of the body.
    fn extent(mesh: &Mesh) -> [Vec3; 2] {
        let body = mesh.vertices.iter().filter(|it| it.slot == 0).map(|it| Vec3::from(it.position));
        body.fold([Vec3::MAX, Vec3::MIN], |[low, high], at| [low.min(at), high.max(at)])
    }

    #[test]
    fn a_dent_shortens_only_the_end_that_took_it() {
        for kind in Kind::ALL {
            let [new, dented] = [
                ModelFile::of(kind).model.mesh(),
                mesh(Bodywork(kind, Body::Stock, Damage::new([0, 0, 3, 0], 3))),
            ];
            let ([new_low, new_high], [low, high]) = (extent(&new), extent(&dented));
            assert!(high.z < 0.93 * new_high.z && (low.z - new_low.z).abs() < 1e-4, "{kind}");
        }
    }

    #[test]
    fn every_kind_loses_panels_on_every_side_and_stays_light() {
        for kind in Kind::ALL {
            for side in 0..4 {
                let damage = Damage::new(std::array::from_fn(|it| 3 * u8::from(it == side)), 3);
                assert!(ModelFile::of(kind).model.lost_panels(damage).count() > 0, "{kind} {side}");
                let [stock, others @ ..] =
                    Body::ALL.map(|body| mesh(Bodywork(kind, body, damage)).indices.len() / 3);
                assert!(stock < 2500, "{kind}");
                assert!(
                    others.iter().all(|it| (stock + 50..stock + 800).contains(it)),
                    "{kind}: {stock}, {others:?}"
                );
            }
        }
    }
}
