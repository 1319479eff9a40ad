//! Renders the README's pictures, and every screen at each sample size, frame by frame in virtual time.

use std::fs;
use std::path::{Path, PathBuf};

use glam::{Quat, Vec2, Vec3, vec2, vec3};

use super::examples::{self, Example};
use super::tour::{self, Shot};
use crate::app::backdrop::Backdrop;
use crate::app::context::Context;
use crate::app::parked;
use crate::app::parts::map_picker::map_picker;
use crate::app::scene::{Camera, ChaseCamera, Scene, Target, read_pixels};
use crate::app::screens::hud::netcode::mode_colour;
use crate::app::screens::hud::tags;
use crate::app::ui::{Display, Rect, Text, Ui};
use crate::app::window;
use shunt_game::{ImpactView, ReplicaReport, View};
use shunt_sim::{Kind, MapId, Motion, MotionExt};

const FRAME_S: f32 = 1.0 / 60.0;
/// The film keeps every third frame, from this many before the crash to this many after.
const FILM_FRAMES: [usize; 2] = [30, 132];
/// The still is taken this many frames after the crash.
const STILL_FRAME: usize = 16;
/// A strip keeps one frame in this many.
const STRIP_EVERY: usize = 15;
/// A hit is worth filming when it changes a car's velocity by this much.
const HARD_HIT_M_PER_S: f32 = 9.0;

/// Two players' frames of the same moments.
pub(crate) type Film = [Vec<PlayerFrame>; 2];

pub(crate) struct PlayerFrame {
    pub view: View,
    pub replicas: Vec<ReplicaReport>,
}

/// Renders into a folder.
pub(crate) struct Pictures {
    scene: Scene,
    ui: Ui,
    folder: PathBuf,
}

impl Pictures {
    /// Opens a window, which the GPU needs, for as long as `render` runs.
    pub(crate) fn write(
        folder: PathBuf,
        render: impl FnOnce(&mut Self) -> Result<(), String> + 'static,
    ) -> Result<(), String> {
        window::open(Some((320, 180)), async move {
            render(&mut Self { scene: Scene::new()?, ui: Ui::new(Display::SAMPLES[0]), folder })
        })
    }

    /// In `screens/`, those whose names have this prefix.
    pub(crate) fn screens(&mut self, prefix: &str) -> Result<(), String> {
        for display in Display::SAMPLES {
            let chosen = examples::all().into_iter().filter(|it| it.name.starts_with(prefix));
            for Example { name, mut screen, mut context } in chosen {
                let view = context.view.clone().unwrap_or_else(|| {
                    let (view, camera) = Backdrop::default().advance(&context.settings, f32::MAX);
                    context.camera = camera;
                    view
                });
                self.scene.clear_effects();
                // Long enough for smoke to rise, and for a thrown rider to land.
                (0..100).for_each(|_| self.scene.advance(&view, FRAME_S));
                self.ui.begin(display);
                for fault in self.ui.layout_faults(|ui| drop(screen.frame(ui, &mut context))) {
                    log::warn!("{name} at {}: {fault}", display.size_px);
                }
                self.save(&format!("screens/{name}-{}.png", display.size_px.x), &view, &context)?;
            }
        }
        Ok(())
    }

    /// All five kinds, where the beach meets the bay.
    pub(crate) fn vehicles(&mut self) -> Result<(), String> {
        let mut view = parked::view(&Kind::ALL);
        let map = view.map.clone();
        let mut seawards = (0..200).map(|step| vec3(-40.0, 0.0, 130.0 + step as f32 * 0.5));
        let shore =
            seawards.find(|&spot| map.scenery.terrain.height(spot) < 0.0).unwrap_or_default();
        let places = [
            (2.5, -5.4, 0.0),
            (3.6, -1.9, 0.0),
            (2.5, 5.2, 0.0),
            (-1.5, 3.2, 3.0),
            (7.0, 1.0, 1.0),
        ];
        for (vehicle, (x, z, raised)) in view.vehicles.iter_mut().zip(places) {
            let motion = map.resting(vehicle.kind, shore.x + x, shore.z + z, vec3(0.8, 0.0, 0.6));
            vehicle.motion = Motion { position: motion.position + Vec3::Y * raised, ..motion };
        }
        let target = shore + Vec3::Y * 2.1;
        let camera = Camera::new(target + vec3(18.5, 1.6, 0.5), target, 0.5);
        self.scene.clear_effects();
        self.scene.advance(&view, 0.04);
        self.ui.begin(plain(vec2(3200.0, 1400.0)));
        self.save("vehicles.png", &view, &Context { camera, ..Context::default() })
    }

    /// Each place from the air, from its picker, and as a driver, a skipper and a pilot see it.
    pub(crate) fn places(&mut self) -> Result<(), String> {
        for &id in MapId::PLACES {
            for Shot { name, view, camera, arena_edge } in tour::shots(id) {
                self.scene.clear_effects();
                self.scene.advance(&view, FRAME_S);
                self.ui.begin(plain(vec2(800.0, 450.0)));
                if name == "picker" {
                    let mut body = self.ui.safe();
                    map_picker(&mut self.ui, body.cut_top(40.0), &mut { id }, MapId::PLACES);
                    let row = Rect { w: 42.0, ..body.cut_top(9.0) };
                    map_picker(&mut self.ui, row, &mut { id }, MapId::PLACES);
                }
                let context = Context { camera, arena_edge, ..Context::default() };
                self.save(&format!("places/{id}-{name}.png"), &view, &context)?;
            }
        }
        Ok(())
    }

    /// One crash as each of its two players saw it, and a still of it from the side.
    pub(crate) fn crash(&mut self, film: Film) -> Result<(), String> {
        for (player, frames) in around_crash(film)?.iter().enumerate() {
            let mut chase = ChaseCamera::default();
            self.scene.clear_effects();
            for (number, PlayerFrame { view, replicas }) in frames.iter().enumerate() {
                let camera = chase.follow(view, FRAME_S);
                self.scene.advance(view, FRAME_S);
                if number % 3 == 0 {
                    let context = Context { camera, ..Context::default() };
                    self.ui.begin(plain(vec2(880.0, 520.0)));
                    caption(&mut self.ui, view, replicas);
                    self.save(&format!("film/{player}-{:03}.png", number / 3), view, &context)?;
                }
                if player == 0 && number == FILM_FRAMES[0] + STILL_FRAME {
                    self.still(view)?;
                }
            }
        }
        Ok(())
    }

    /// Small frames of a crash on two players' screens, through one camera, so that they can be compared.
    pub(crate) fn strip(&mut self, film: Film) -> Result<(), String> {
        let screens = around_crash(film)?;
        let travel = screens[0][0].view.vehicles[0].motion.forward().with_y(0.0);
        let back = Quat::from_rotation_y(1.9) * travel.normalize_or(Vec3::X);
        for (player, frames) in screens.iter().enumerate() {
            self.scene.clear_effects();
            for (number, (frame, first)) in frames.iter().zip(&screens[0]).enumerate() {
                self.scene.advance(&frame.view, FRAME_S);
                if number < FILM_FRAMES[0] || number % STRIP_EVERY != 0 {
                    continue;
                }
                let mut places = first.view.vehicles.iter().map(|it| it.motion.position);
                let own = places.next().unwrap_or_default();
                let target = places.next().unwrap_or(own).move_towards(own, 2.0);
                let camera = Camera::new(target + back * 11.0 + Vec3::Y * 1.5, target, 0.62);
                self.ui.begin(plain(vec2(360.0, 220.0)));
                caption(&mut self.ui, &frame.view, &frame.replicas);
                let name = format!("strip/{player}-{number:03}.png");
                self.save(&name, &frame.view, &Context { camera, ..Context::default() })?;
            }
        }
        Ok(())
    }

    fn still(&mut self, view: &View) -> Result<(), String> {
        let [own, other] = [0, 1].map(|index| view.vehicles[index].motion.position);
        let target = own.midpoint(other) + Vec3::Y * 0.7;
        let back = Quat::from_rotation_y(0.95) * (own - other).with_y(0.0).normalize();
        let eye = target + back * 9.2 + Vec3::Y * 1.5;
        let camera = Camera { roll_rad: 0.05, ..Camera::new(eye, target, 0.66) };
        self.ui.begin(plain(vec2(3200.0, 1440.0)));
        tags::draw(&mut self.ui, view, &camera, &[], None);
        self.save("crash.png", view, &Context { camera, ..Context::default() })
    }

    fn save(&mut self, name: &str, view: &View, context: &Context) -> Result<(), String> {
        let (path, size_px) = (self.folder.join(name), self.ui.display.size_px);
        let folder = path.parent().unwrap_or(Path::new("."));
        fs::create_dir_all(folder)
            .map_err(|error| format!("cannot create {}: {error}", folder.display()))?;
        let size = size_px.as_uvec2().into();
        let target = Target::with_depth(size);
        self.scene.show(view, context, (Some(target), size_px), &mut self.ui.canvas);
        let pixels = read_pixels(Some(target), size);
        target.delete();
        window::save_png(&path, size, &pixels)
    }
}

/// Says whose screen this is, and what the other's replica is doing.
fn caption(ui: &mut Ui, view: &View, replicas: &[ReplicaReport]) {
    let ([own, _], [replica]) = (&view.vehicles[..], replicas) else { return };
    let strip = ui.safe().cut_top(9.0);
    ui.panel(strip);
    let (strip, style) = (strip.inset(2.5, 0.0), Text::HEADING.size(4.8));
    ui.label(strip, &format!("{}'s screen", own.profile.name), style);
    let mode = format!("replica: {}", replica.mode);
    ui.label(strip, &mode, style.colour(mode_colour(replica.mode)).right());
}

/// A phone-sized screen without a notch.
fn plain(size_px: Vec2) -> Display {
    Display { size_px, px_per_mm: size_px.y / 68.0, insets_px: [0.0; 4] }
}

/// The frames around the first contact between vehicles, or around the first hard one with the map
/// if there is none.
fn around_crash(screens: Film) -> Result<Film, String> {
    let first = |counts: fn(&ImpactView) -> bool| {
        screens[0].iter().position(|frame| frame.view.impacts.iter().any(counts))
    };
    let crash = first(|hit| hit.other.is_some())
        .or_else(|| first(|hit| hit.strength > HARD_HIT_M_PER_S))
        .ok_or("nothing in the scenario crashes within a minute")?;
    let start = crash.saturating_sub(FILM_FRAMES[0]);
    Ok(screens.map(|all| all.into_iter().take(crash + FILM_FRAMES[1]).skip(start).collect()))
}
