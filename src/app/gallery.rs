//! Every screen in a telling state, for the layout test and for `scripts/pictures`.

use super::driving::Steering;
use super::hud::Hud;
use super::scene::{ChaseCamera, DrawCounts};
use super::screen::{Context, Performance, Screen};
use super::screens::{Notice, Pause, SettingsPage, Setup, Tab, Title};
use super::self_check::SelfCheck;
use super::settings::Settings;
use super::staging;
use crate::game::{Rate, ReplicaReport, VehicleView};
use crate::live::Role;
use crate::motion::Motion;
use crate::net::emulator::Conditions;
use crate::replication::{Method, Mode};
use crate::sim::Kind;

pub(super) struct Exhibit {
    pub name: String,
    pub screen: Box<dyn Screen>,
    pub context: Context,
}

pub(super) fn screens() -> Vec<Exhibit> {
    let crash = "panicked at src/sim/world.rs:10:5:\nindex out of bounds\n".repeat(20);
    let mut exhibits = vec![
        exhibit("title-long-name", Title, menu(|settings| settings.name = "W".repeat(16))),
        exhibit("solo", Setup::new(Role::Solo), menu(|_| {})),
        exhibit("host", Setup::new(Role::Host), menu(|settings| settings.vehicle = Kind::Drone)),
        exhibit(
            "settings-driver",
            SettingsPage::new(Tab::Driver),
            menu(|s| s.name = "Ада 王小明".into()),
        ),
        exhibit("settings-controls", SettingsPage::new(Tab::Controls), menu(|_| {})),
        exhibit("settings-game", SettingsPage::new(Tab::Game), menu(|_| {})),
        exhibit("settings-tools", SettingsPage::new(Tab::Tools), menu(|_| {})),
        exhibit("self-check", SelfCheck::example(), menu(|_| {})),
        exhibit("notice", Notice::new("Shunt crashed last time", crash), menu(|_| {})),
        exhibit("pause", Pause, driving(Kind::Car, |_| {})),
        exhibit("drive-wheel", Hud::new(), driving(Kind::Car, |s| s.steering = Steering::Wheel)),
        exhibit(
            "drive-tilt",
            Hud::new(),
            driving(Kind::Bike, |settings| {
                (settings.steering, settings.auto_accelerate) = (Steering::Tilt, true);
            }),
        ),
        exhibit(
            "netcode",
            Hud::new(),
            with_widest_figures(driving(Kind::Car, |s| s.overlay = true)),
        ),
    ];
    exhibits.push(exhibit("drive-overturned", Hud::new(), overturned(driving(Kind::Bike, |_| {}))));
    exhibits.extend(super::measure::exhibits());
    exhibits.extend(super::lan::exhibits());
    for kind in Kind::ALL {
        exhibits.push(exhibit(
            &format!("title-{kind}"),
            Title,
            menu(|settings| settings.vehicle = kind),
        ));
        exhibits.push(exhibit(&format!("drive-{kind}"), Hud::new(), driving(kind, |_| {})));
    }
    exhibits
}

pub(super) fn exhibit(name: &str, screen: impl Screen + 'static, context: Context) -> Exhibit {
    Exhibit { name: name.into(), screen: Box::new(screen), context }
}

pub(super) fn menu(choose: impl FnOnce(&mut Settings)) -> Context {
    let mut context = Context::default();
    choose(&mut context.settings);
    context
}

/// At the back of a grid of eight.
pub(super) fn driving(kind: Kind, choose: impl FnOnce(&mut Settings)) -> Context {
    let view = staging::parked(&[kind; 8]);
    let camera = ChaseCamera::default().follow(&view, 0.0);
    Context { view: Some(view), camera, tilt_rad: Some(0.0), ..menu(choose) }
}

fn overturned(mut context: Context) -> Context {
    if let Some(view) = &mut context.view {
        view.vehicles[0].motion.rotation *= glam::Quat::from_rotation_z(1.4);
    }
    context
}

fn with_widest_figures(mut context: Context) -> Context {
    let modes =
        [Mode::Blend, Mode::Extrapolate, Mode::Interpolate, Mode::Ghost].into_iter().cycle();
    let rate = Rate { packets_per_s: 60.0, bytes_per_s: 8888.0 };
    let report = |(other, mode): (&VehicleView, Mode)| {
        let ahead = |metres: f32| other.motion.position + other.motion.forward() * metres;
        ReplicaReport {
            corrections: Default::default(),
            player: other.player,
            mode,
            blend_weight: if mode == Mode::Blend { 0.8 } else { 0.0 },
            delay_s: 0.888,
            snapshots: [-4.0, -2.0, 0.0].map(ahead).to_vec(),
            round_trip_s: Some(1.888),
            loss: 1.0,
            sent: rate,
            received: rate,
            truth: Some(Motion { position: ahead(2.0), ..other.motion }),
        }
    };
    if let Some(view) = &mut context.view {
        view.method = Method::Interpolate;
        context.replicas = view.vehicles[1..].iter().zip(modes).map(report).collect();
    }
    let drawn = DrawCounts { calls: 60, triangles: 150_000, uploaded_bytes: 0 };
    Context {
        solo_link: Some(Conditions {
            delay_ms: 250.0,
            jitter_ms: 80.0,
            loss: 0.4,
            ..Conditions::default()
        }),
        performance: Performance { frames_per_s: 60.0, drawn, memory_bytes: Some(888_000_000) },
        ..context
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::app::ui::{Display, Ui};

    #[test]
    fn nothing_is_clipped_overlapping_or_too_small_on_any_sample_screen() {
        let mut faults = Vec::new();
        for display in Display::SAMPLES {
            let mut ui = Ui::new(display);
            for Exhibit { name, mut screen, mut context } in screens() {
                ui.begin(display);
                let found = ui.layout_faults(|ui| drop(screen.frame(ui, &mut context)));
                assert!(ui.canvas.indices.len() > 100, "{name} drew nothing");
                faults.extend(
                    found.iter().map(|fault| format!("{name} at {}: {fault}", display.size_px)),
                );
            }
        }
        assert!(faults.is_empty(), "{}", faults.join("\n"));
    }

    #[test]
    fn a_window_of_any_shape_can_be_drawn() {
        for size in [[1.0, 1.0], [40.0, 900.0], [3000.0, 30.0]] {
            let display = Display { size_px: size.into(), px_per_mm: 4.0, insets_px: [0.0; 4] };
            let mut ui = Ui::new(display);
            for Exhibit { name, mut screen, mut context } in screens() {
                ui.begin(display);
                screen.frame(&mut ui, &mut context);
                assert!(!ui.canvas.indices.is_empty(), "{name} drew nothing at {size:?}");
            }
        }
    }
}
