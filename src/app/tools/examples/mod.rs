//! Every screen in its fullest state, for the tests and for `scripts/pictures`.

mod damage;
mod example;
mod front;
mod matches;
mod measuring;
mod modes;
mod pickups;

pub(super) use self::example::Example;
use self::example::{driving, example, hud, menu, opened, page, staged};
use crate::app::context::{Context, Performance};
use crate::app::driving::{Action, Steering};
use crate::app::quality::Quality;
use crate::app::route::{Route, SettingsTab};
use crate::app::scene::DrawCounts;
use crate::app::screens::self_check::SelfCheck;
use crate::app::settings::Settings;
use crate::app::ui::Icon;
use crate::live::Role;
use shunt_game::replication::{Method, Mode};
use shunt_game::{Phase, Rate, ReplicaReport, VehicleView};
use shunt_net::emulator::Conditions;
use shunt_sim::{Kind, Motion, MotionExt};

pub(super) fn all() -> Vec<Example> {
    let crash = "panicked at crates/sim/src/world.rs:10:5:\nindex out of bounds\n".repeat(20);
    let reset = "Shunt cannot use “frame_cap = 120”. Everything else stays.".into();
    let named = |name: &str| menu(|settings| settings.name = name.into());
    let tilting = |it: &mut Settings| (it.steering, it.auto_accelerate) = (Steering::Tilt, true);
    let overturned = staged(Kind::Bike, |view, _| {
        view.vehicles[0].motion.rotation *= glam::Quat::from_rotation_z(1.4);
    });
    let mut examples = vec![
        opened("title-long-name", Route::Title, named(&"W".repeat(16))),
        page("solo", Route::MatchSetup(Role::Solo)),
        opened("host", Route::MatchSetup(Role::Host), menu(|it| it.vehicle = Kind::Drone)),
        opened("settings-driver", Route::Settings(SettingsTab::Driver), named("Ада 王 김민준 🚗")),
        page("settings-controls", Route::Settings(SettingsTab::Controls)),
        page("settings-game", Route::Settings(SettingsTab::Game)),
        page("settings-tools", Route::Settings(SettingsTab::Tools)),
        example("self-check", SelfCheck::example(), menu(|_| {})),
        page("notice", Route::Notice { title: "Shunt crashed last time", text: crash }),
        page("notice-settings", Route::Notice { title: "Some settings were reset", text: reset }),
        opened("pause", Route::Pause, driving(Kind::Car, |_| {})),
        hud("drive-wheel", driving(Kind::Car, |it| it.steering = Steering::Wheel)),
        hud("drive-tilt", driving(Kind::Bike, tilting)),
        hud("netcode", with_widest_figures(driving(Kind::Car, |it| it.overlay = true))),
        hud("drive-overturned", overturned),
        opened("title-rejoin", Route::Title, after_a_kill()),
    ];
    for quality in Quality::ALL {
        let context = Context { quality, ..driving(Kind::Car, |_| {}) };
        examples.push(hud(&format!("quality-{}", quality.name()), context));
    }
    for group in [measuring::all, matches::all, damage::all, modes::all, pickups::all, front::all] {
        examples.extend(group());
    }
    for (name, shows_netcode_table) in [("small", false), ("table", true)] {
        let mut lobby = with_widest_figures(matches::race(Phase::Open));
        (lobby.settings.overlay, lobby.shows_netcode_table) = (true, shows_netcode_table);
        examples.push(hud(&format!("netcode-lobby-{name}"), lobby));
    }
    for kind in Kind::ALL {
        examples.push(opened(&format!("title-{kind}"), Route::Title, menu(|it| it.vehicle = kind)));
        examples.push(hud(&format!("drive-{kind}"), driving(kind, |_| {})));
        let action = Some(Action { icon: Icon::Burst, caption: "BARREL", is_ready: true });
        let large = driving(kind, |it| (it.control_size, it.left_handed) = (140, true));
        examples.push(hud(&format!("drive-left-{kind}"), Context { action, ..large }));
        let boosting = staged(kind, |view, _| {
            view.vehicles.iter_mut().for_each(|it| it.controls.boost = true);
        });
        examples.push(hud(&format!("boost-{kind}"), boosting));
    }
    examples
}

fn after_a_kill() -> Context {
    let file = "format = 1\nid = 1\nwith = 'Дмитрий'\naddresses = ['127.0.0.1:1']";
    Context { last_match: toml::from_str(file).ok(), ..menu(|_| {}) }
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
        quality: Quality::Medium,
        shows_netcode_table: true,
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
mod cup_tests;
#[cfg(test)]
mod tests;
