//! The 3D picture. `docs/drawing.md` describes its passes and budgets.

mod camera;
mod dents;
mod effects;
mod gpu;
mod industry;
mod land;
mod landmarks;
mod markers;
mod mesh;
mod model;
mod palette;
mod pickups;
mod pitch;
mod podium;
mod props;
mod rider;
mod road;
mod sea;
mod shots;
mod sky;
mod structures;
mod world;

use std::f64::consts::TAU;

use glam::{Mat4, Vec2, Vec3};

pub(crate) use self::camera::{Camera, ChaseCamera};
use self::dents::{Bodywork, DentedModels};
use self::effects::Effects;
use self::gpu::{Buffers, Gpu, Shader, Uniforms};
pub(crate) use self::gpu::{DrawCounts, GpuInfo, Target, read_pixels};
use self::mesh::Mesh;
use self::model::VehicleVisuals;
pub(crate) use self::podium::Podium;
use self::props::PropMeshes;
use self::world::{Frustum, World};
use super::colour::Colour;
use super::hits;
use super::map_look::MapLook;
use super::model_file::ModelFile;
use super::quality::Quality;
use super::ui::canvas::Canvas;
use shunt_game::replication::Mode;
use shunt_game::{PropView, ReplicaReport, VehicleView, View};
use shunt_sim::{Arena, Gate, Kind, PropHome, Rig};

/// Vehicles farther than this from the player leave no dust or marks.
const EFFECTS_RANGE_M: f32 = 140.0;
/// Half of the moving shadow map's width goes to this share of the shadows' range.
const SHARP_SHADOW_SHARE: f32 = 0.157;
const GHOST_OPACITY: f32 = 0.42;

/// Everything in one picture.
#[derive(Clone, Copy)]
struct DrawRequest<'a> {
    view: &'a View,
    camera: Camera,
    /// Replicas whose snapshots and true masters are shown.
    replicas: &'a [ReplicaReport],
    next_gate: Option<Gate>,
    arena_edge: Option<&'a Arena>,
    podium: Option<Podium>,
    quality: Quality,
    size_px: Vec2,
    /// `None` is the window.
    target: Option<Target>,
}

pub(crate) struct Scene {
    gpu: Gpu,
    /// In the order of [`Kind::ALL`].
    models: [Buffers; Kind::ALL.len()],
    podium: Buffers,
    world: Option<World>,
    props: Option<PropMeshes>,
    see_through: Mesh,
    picture: Picture,
    /// The right-hand one of two shots.
    second: Picture,
}

/// What one picture remembers from frame to frame.
#[derive(Default)]
struct Picture {
    dented: DentedModels,
    /// In the order of the last view's vehicles.
    visuals: Vec<VehicleVisuals>,
    effects: Effects,
    time_s: f64,
}

impl Scene {
    pub(crate) fn new() -> Result<Self, String> {
        let mut gpu = Gpu::new()?;
        Ok(Self {
            models: Kind::ALL.map(|kind| gpu.upload(&ModelFile::of(kind).model.mesh())),
            podium: gpu.upload(&Podium::mesh()),
            gpu,
            world: None,
            props: None,
            see_through: Mesh::default(),
            picture: Picture::default(),
            second: Picture::default(),
        })
    }

    /// Clears away the last match's marks and dust.
    pub(crate) fn clear_effects(&mut self) {
        self.picture.effects = Effects::default();
        self.picture.visuals.clear();
    }

    /// Moves wheels, rotors and particles on. Call it once for each view, before drawing it.
    pub(crate) fn advance(&mut self, view: &View, dt_s: f32) {
        let Picture { visuals, effects, time_s, .. } = &mut self.picture;
        *time_s += f64::from(dt_s);
        effects.advance(dt_s);
        if let Some(own) = view.vehicles.first() {
            effects.wind(own);
        }
        effects.cues(view);
        let mut known = std::mem::take(visuals);
        for vehicle in &view.vehicles {
            let identity = Some((vehicle.player, vehicle.resets));
            let rig = vehicle.kind.rig(&vehicle.motion, vehicle.controls, &view.map);
            let mut visual = match known.iter().position(|visual| visual.identity == identity) {
                Some(index) => known.swap_remove(index),
                None => VehicleVisuals { identity, damage: vehicle.damage, ..Default::default() },
            };
            visual.rig = rig;
            visual.turns.advance(&rig, vehicle.damage, dt_s);
            if let Some(joints) = &ModelFile::of(vehicle.kind).model.rider {
                visual.rider.advance(joints, vehicle, &view.map, dt_s);
            }
            let damage_before = std::mem::replace(&mut visual.damage, vehicle.damage);
            if range_m(view, vehicle) < EFFECTS_RANGE_M {
                effects.follow(vehicle, &rig, &mut visual.trails, &view.map);
                for hit in hits::felt_by(view, vehicle) {
                    effects.impact(&hit, vehicle, &view.map);
                }
                effects.smoke(vehicle, &view.map);
                effects.shed(vehicle, damage_before, &view.map);
                if view.wrecked.contains(&vehicle.player) {
                    effects.burst(vehicle, &view.map);
                }
            }
            visuals.push(visual);
        }
    }

    /// What the player's own wheels are doing.
    pub(crate) fn own_rig(&self) -> Rig {
        self.picture.visuals.first().map(|visual| visual.rig).unwrap_or_default()
    }

    /// Draws the scene with `canvas` over it.
    fn draw(&mut self, request: &DrawRequest, canvas: &mut Canvas) {
        let map = &request.view.map;
        if let Some(old) = self.world.take_if(|it| (it.map, it.is_caged) != (map.id, map.is_caged))
        {
            old.delete();
        }
        let world = self.world.take().unwrap_or_else(|| World::new(&mut self.gpu, map));
        let shared = self.shared_uniforms(request, &world);
        let vehicle_draws = self.vehicle_draws(request, &shared);
        self.build_see_through(request);
        self.picture.dented.update(&mut self.gpu, &request.view.vehicles);

        let Self { gpu, models, picture, see_through, .. } = self;
        let model = |draw: &VehicleDraw| {
            picture.dented.get(draw.bodywork).unwrap_or(&models[draw.bodywork.0.index()])
        };
        PropMeshes::update(&mut self.props, gpu, &request.view.props);
        let draw_props = |gpu: &mut Gpu, shader| {
            self.props.iter().for_each(|it| it.draw(gpu, shader, &request.view.props, &shared));
            if let Some(podium) = request.podium {
                let uniforms = Uniforms { bones: podium.bones(), paint: [1.0; 4], ..shared };
                gpu.draw(shader, &self.podium, &uniforms);
            }
        };
        let detail = request.quality.detail();
        let scaled = gpu.prepare(&detail, request.size_px);
        gpu.pass(Some(gpu.moving_shadows), Colour::BLACK, |gpu| {
            detail.shadows.inspect(|_| draw_props(gpu, Shader::Shadow));
            for draw in vehicle_draws.iter().filter(|draw| draw.casts_shadow) {
                gpu.draw(Shader::Shadow, model(draw), &draw.uniforms);
            }
        });
        let effects = gpu.stream(&see_through.vertices, &see_through.indices);
        let own = vehicle_draws.first().filter(|draw| draw.shader == Some(Shader::Vehicle));
        let draw_vehicles = |gpu: &mut Gpu, shader| {
            for draw in vehicle_draws
                .iter()
                .skip(own.iter().len())
                .filter(|draw| draw.shader == Some(shader))
            {
                gpu.draw(shader, model(draw), &draw.uniforms);
            }
        };
        let draw_scene = |gpu: &mut Gpu| {
            draw_vehicles(gpu, Shader::Vehicle);
            draw_props(gpu, Shader::Vehicle);
            world.draw_land(gpu, &shared, &detail);
            // The vehicle covers its own ghost, which is so left only where a buoy or the like hides it.
            if let Some(own) = own {
                let [r, g, b, _] = own.uniforms.paint;
                gpu.draw(
                    Shader::Hidden,
                    model(own),
                    &Uniforms { paint: [r, g, b, GHOST_OPACITY], ..own.uniforms },
                );
                gpu.draw(Shader::Vehicle, model(own), &own.uniforms);
            }
            world.draw_sea_and_sky(gpu, &shared, &detail);
            gpu.draw(Shader::Effect, &effects, &shared);
            draw_vehicles(gpu, Shader::Ghost);
        };
        let mut draw_ui = |gpu: &mut Gpu| gpu.draw_canvas(canvas, request.size_px);
        let horizon = MapLook::of(map.id).horizon();
        if scaled.is_some() {
            gpu.pass(scaled, horizon, draw_scene);
            gpu.upscale_pass(request.target, draw_ui);
        } else {
            gpu.final_pass(request.target, Some(horizon), |gpu| {
                draw_scene(gpu);
                draw_ui(gpu);
            });
        }
        effects.delete();
        self.world = Some(world);
    }

    fn shared_uniforms(&self, request: &DrawRequest, world: &World) -> Uniforms {
        let focus =
            request.view.vehicles.first().map_or(request.camera.target, |own| own.motion.position);
        let look = MapLook::of(world.map);
        let focus = sky::under_sun(look, focus);
        let sharp_range_m =
            request.quality.detail().shadows.map_or(1.0, |it| SHARP_SHADOW_SHARE * it.range_m);
        // The slowest wave turns at half speed, so the time may wrap after two turns.
        let wave_time = (self.picture.time_s % (2.0 * TAU)) as f32;
        Uniforms {
            view_projection: request.camera.view_projection(request.size_px).to_cols_array(),
            eye: request.camera.eye.extend(wave_time).into(),
            still_shadow_map: world.shadow_map,
            moving_shadow_map: [focus.x, focus.y, 0.0, sharp_range_m],
            ..sky::light(look)
        }
    }

    fn vehicle_draws(&self, request: &DrawRequest, shared: &Uniforms) -> Vec<VehicleDraw> {
        let frustum = Frustum::new(Mat4::from_cols_array(&shared.view_projection));
        let shadows = request.quality.detail().shadows;
        let mut vehicle_draws = Vec::new();
        for (vehicle, visual) in request.view.vehicles.iter().zip(&self.picture.visuals) {
            let report = request.replicas.iter().find(|report| report.player == vehicle.player);
            let truth = report.and_then(|report| report.truth).map(|motion| (motion, true));
            for (motion, ghost) in
                [(vehicle.motion, vehicle.mode == Mode::Ghost)].into_iter().chain(truth)
            {
                let [r, g, b, _] = Colour::paint(vehicle.profile.colour).floats();
                let reach = vehicle.kind.spec().radius + 1.0;
                let in_sight = visual.rider.is_thrown()
                    || frustum.sees(motion.position - reach, motion.position + reach);
                // A rival on the player's tail would fill the picture.
                let at_lens = motion.position.distance(request.camera.eye) < reach + 0.8;
                let casts_shadow =
                    !ghost && shadows.is_some_and(|it| range_m(request.view, vehicle) < it.range_m);
                let ghost = ghost || (at_lens && vehicle.mode != Mode::Master);
                vehicle_draws.push(VehicleDraw {
                    bodywork: Bodywork::of(vehicle),
                    shader: in_sight.then_some(if ghost { Shader::Ghost } else { Shader::Vehicle }),
                    casts_shadow,
                    uniforms: Uniforms {
                        paint: [r, g, b, if ghost { GHOST_OPACITY } else { 1.0 }],
                        hull: vehicle.kind.spec().hull.extend(vehicle.controls.brake).into(),
                        bones: ModelFile::of(vehicle.kind).model.bones(&motion, visual),
                        ..*shared
                    },
                });
            }
        }
        vehicle_draws
    }

    fn build_see_through(&mut self, request: &DrawRequest) {
        let mesh = &mut self.see_through;
        mesh.clear();
        if let Some(gate) = &request.next_gate {
            markers::gate(mesh, gate);
        }
        if let Some((arena, own)) = request.arena_edge.zip(request.view.vehicles.first()) {
            markers::arena_edge(mesh, arena, &request.view.map, own.motion.position.y);
        }
        if request.quality.detail().shadows.is_none() {
            let view = request.view;
            let casts =
                |it: &&VehicleView| it.mode != Mode::Ghost && range_m(view, it) < EFFECTS_RANGE_M;
            view.vehicles.iter().filter(casts).for_each(|it| {
                markers::shadow_patch(mesh, &it.motion, it.kind.spec().hull, &view.map)
            });
            for PropView { kind, motion, .. } in &view.props {
                let is_near = motion.position.distance(request.camera.eye) < props::SHADOW_RANGE_M;
                if is_near && !PropHome::is_stowed(motion) {
                    let half = Vec3::splat(kind.spec().shape.size().0 - 0.2);
                    markers::shadow_patch(mesh, motion, half, &view.map);
                }
            }
        }
        pickups::build(mesh, request.view, &request.camera);
        self.picture.effects.build(mesh, &request.camera);
        for vehicle in &request.view.vehicles {
            markers::rotor_discs(mesh, vehicle);
            if let Some(report) =
                request.replicas.iter().find(|report| report.player == vehicle.player)
            {
                markers::snapshots(mesh, &report.snapshots, vehicle, &request.camera);
            }
        }
    }
}

/// One drawing of a vehicle's model.
struct VehicleDraw {
    bodywork: Bodywork,
    /// `None` when it is out of sight, where its shadow may still show.
    shader: Option<Shader>,
    casts_shadow: bool,
    uniforms: Uniforms,
}

/// From the player.
fn range_m(view: &View, vehicle: &VehicleView) -> f32 {
    let own = view.vehicles.first().unwrap_or(vehicle);
    own.motion.position.distance(vehicle.motion.position)
}
