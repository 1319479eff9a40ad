use glam::Vec2;

use super::example::{Example, driving, menu};
use super::front::{after_a_crash, farewell, first_countdown, learning, solo};
use super::matches::{OWN, led_by, race, round_of, strung_out};
use super::{after_a_kill, all};
use crate::app::context::{Context, Request};
use crate::app::lesson::Step;
use crate::app::route::{Route, Screen, SettingsTab, Transition};
use crate::app::screens;
use crate::app::settings::Settings;
use crate::app::ui::{Display, Reach, Typed, Ui};
use crate::live::Role;
use shunt_game::replication::Method;
use shunt_game::{MatchCommand, MatchMode, Phase};
use shunt_sim::{Kind, Level};

fn press(screen: &mut dyn Screen, context: &mut Context, key: Typed) -> Transition {
    let mut ui = Ui::new(Display::SAMPLES[0]);
    ui.typed.push(key);
    screen.frame(&mut ui, context)
}

#[test]
fn nothing_is_clipped_overlapping_or_too_small_on_any_sample_screen() {
    let mut faults = Vec::new();
    let sizes = [*Settings::CONTROL_SIZES.start(), *Settings::CONTROL_SIZES.end()];
    for display in Display::SAMPLES {
        let mut ui = Ui::new(display);
        for Example { name, mut screen, mut context } in all() {
            let schemes = [(100, false), (sizes[0], false), (sizes[1], true)];
            for (size, is_left) in
                schemes.into_iter().take(if context.view.is_some() { 3 } else { 1 })
            {
                (context.settings.control_size, context.settings.left_handed) = (size, is_left);
                ui.begin(display);
                let found = ui.layout_faults(|ui| drop(screen.frame(ui, &mut context)));
                assert!(ui.canvas.indices.len() > 100, "{name} drew nothing");
                let place = format!("{name} at {}, with controls at {size}%", display.size_px);
                faults.extend(found.iter().map(|fault| format!("{place}: {fault}")));
            }
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn a_window_of_any_shape_can_be_drawn() {
    for size in [[1.0, 1.0], [40.0, 900.0], [3000.0, 30.0]] {
        let display = Display { size_px: size.into(), px_per_mm: 4.0, insets_px: [0.0; 4] };
        let mut ui = Ui::new(display);
        for Example { name, mut screen, mut context } in all() {
            ui.begin(display);
            screen.frame(&mut ui, &mut context);
            assert!(!ui.canvas.indices.is_empty(), "{name} drew nothing at {size:?}");
        }
    }
}

/// Draws the screen, and then taps the control with this name.
pub(super) fn tap(route: Route, context: &mut Context, name: &str) -> Transition {
    let (mut ui, mut screen) =
        (Ui::new(Display::SAMPLES[0]), screens::open(route, &context.settings));
    let control = ui.find(name, |ui| drop(screen.frame(ui, context))).expect(name);
    ui.fingers.press(0, control.centre());
    ui.fingers.lift(0, control.centre());
    screen.frame(&mut ui, context)
}

#[test]
fn a_method_from_the_overlay_lasts_for_the_match_and_one_from_the_settings_stays() {
    let mut context = driving(Kind::Car, |settings| settings.overlay = true);
    tap(Route::Hud, &mut context, "Netcode");
    tap(Route::Hud, &mut context, "Method");
    assert_eq!(context.settings.launch(Role::Host).method, Method::Shunt);
    tap(Route::Settings(SettingsTab::Tools), &mut context, "interpolate");
    assert_eq!(context.settings.launch(Role::Host).method, Method::Interpolate);
    assert_eq!(context.requests, [Method::Hybrid, Method::Interpolate].map(Request::SetMethod));
}

#[test]
fn the_lobby_marks_other_methods_and_relays_and_offers_the_app_only_where_it_can_be_sent() {
    let mut context = race(Phase::Open);
    let lobby = &mut *screens::open(Route::Lobby { round: 1 }, &context.settings);
    assert!(shows(lobby, &mut context, "spring") && !shows(lobby, &mut context, "shunt"));
    assert!(shows(lobby, &mut context, "via you"));
    assert!(shows(lobby, &mut context, "Send the app"));
    context.match_state.can_share_app = false;
    assert!(!shows(lobby, &mut context, "Send the app"));
}

#[test]
fn one_tap_on_the_title_rejoins_after_a_kill() {
    let next = tap(Route::Title, &mut after_a_kill(), "Rejoin");
    let friend = Role::Join(([127, 0, 0, 1], 1).into());
    assert!(
        matches!(next, Transition::Start(launch) if launch.role == friend && launch.rejoins.is_some())
    );
}

#[test]
fn only_a_faster_lap_replaces_the_best() {
    let Context { mut match_state, mut settings, .. } = race(Phase::Open);
    let (_, own) = match_state.view.as_ref().unwrap().own_standing().unwrap();
    let lap_ms = own.best_lap_ms.unwrap();
    for (before, after) in [(lap_ms - 1, lap_ms - 1), (lap_ms + 1, lap_ms)] {
        settings.best_laps_ms.insert("island-car".into(), before);
        match_state.keep_best_lap(&mut settings);
        assert_eq!(settings.best_laps_ms["island-car"], after);
        assert_eq!(match_state.best_lap_round.is_some(), after != before);
    }
}

#[test]
fn each_map_keeps_its_own_best_lap_beside_those_of_the_first_release() {
    let Context { mut match_state, mut settings, .. } = race(Phase::Open);
    let (_, own) = match_state.view.as_ref().unwrap().own_standing().unwrap();
    let lap_ms = own.best_lap_ms.unwrap();
    settings.best_laps_ms = [("island-car".into(), 41_250), ("island-drone".into(), 38_020)].into();
    let mut expected = settings.best_laps_ms.clone();
    for map in shunt_sim::MapId::ALL {
        match_state.view.as_mut().unwrap().map = map;
        match_state.keep_best_lap(&mut settings);
        expected.entry(format!("{map}-car")).or_insert(lap_ms);
        assert_eq!(settings.best_laps_ms, expected);
    }
}

#[test]
fn rematch_is_clear_of_the_pedals_and_ignores_a_finger_that_was_already_down() {
    for display in Display::SAMPLES {
        let mut context = race(Phase::Over { for_s: 0.0 });
        let (mut ui, mut results) =
            (Ui::new(display), screens::open(Route::Results, &context.settings));
        let rematch = ui.find("Rematch", |ui| drop(results.frame(ui, &mut context))).unwrap();
        assert!(
            rematch.bottom() < ui.safe().bottom() - context.scheme(Kind::Car).height(ui.safe())
        );
        ui.fingers.press(0, rematch.centre());
        round_of(&mut context).phase = Phase::Over { for_s: 2.0 };
        for expected in [vec![], vec![Request::Match(MatchCommand::Start)]] {
            results.frame(&mut ui, &mut context);
            ui.fingers.lift(0, rematch.centre());
            results.frame(&mut ui, &mut context);
            assert_eq!(context.requests, expected);
            ui.begin(display);
            ui.fingers.press(0, rematch.centre());
        }
    }
}

#[test]
fn hosting_offers_a_cup_first_and_solo_play_starts_what_was_chosen() {
    let mut context = Context::default();
    let hosted = tap(Route::MatchSetup(Role::Host), &mut context, "Host");
    assert!(matches!(hosted, Transition::Start(launch) if launch.mode == MatchMode::Cup));
    for name in ["Laps", "Bots", "Level"] {
        tap(Route::MatchSetup(Role::Solo), &mut context, name);
    }
    let Transition::Start(launch) = tap(Route::MatchSetup(Role::Solo), &mut context, "Start")
    else {
        panic!("it did not start");
    };
    assert_eq!((launch.laps, launch.bots, launch.level), (Some(5), Some(5), Level::Hard));
}

#[test]
fn results_open_once_take_one_press_for_a_rematch_and_close_at_the_countdown() {
    for (leader, command) in [(OWN, MatchCommand::Start), (2, MatchCommand::Ready(true))] {
        let mut context = led_by(leader, race(Phase::Over { for_s: 4.0 }));
        let mut hud = screens::open(Route::Hud, &context.settings);
        let opened = press(&mut *hud, &mut context, Typed::Backspace);
        assert!(matches!(opened, Transition::Open(Route::Results)));
        assert!(matches!(press(&mut *hud, &mut context, Typed::Backspace), Transition::Stay));
        let mut results = screens::open(Route::Results, &context.settings);
        press(&mut *results, &mut context, Typed::Enter);
        assert_eq!(context.requests, [], "it has only just opened");
        round_of(&mut context).phase = Phase::Over { for_s: 5.5 };
        press(&mut *results, &mut context, Typed::Enter);
        assert_eq!(context.requests, [Request::Match(command)]);
        round_of(&mut context).phase = Phase::Countdown { left_s: 3.0 };
        assert!(matches!(press(&mut *results, &mut context, Typed::Backspace), Transition::Back));
    }
}

pub(super) fn shows(screen: &mut dyn Screen, context: &mut Context, text: &str) -> bool {
    Ui::new(Display::SAMPLES[1]).find(text, |ui| drop(screen.frame(ui, context))).is_some()
}

#[test]
fn the_welcome_asks_only_the_nameless_for_a_name_and_then_offers_the_first_drive() {
    let new = Settings::for_new_player(7).name;
    for (name, is_asked) in [(&*new, true), ("Driver", true), ("Ada", false), ("Driver X", false)] {
        let mut context = menu(|settings| settings.name = name.into());
        let mut welcome = screens::open(Route::Welcome, &context.settings);
        assert_eq!(shows(&mut *welcome, &mut context, "Name"), is_asked, "{name}");
        if is_asked {
            press(&mut *welcome, &mut context, Typed::Enter);
        }
        assert!(shows(&mut *welcome, &mut context, "Learn to drive") && !context.settings.welcomed);
        let next = press(&mut *welcome, &mut context, Typed::Enter);
        assert!(matches!(next, Transition::Start(launch) if launch.is_first_drive));
        assert!(context.settings.welcomed && context.settings.name == name);
    }
}

#[test]
fn only_solo_play_can_be_restarted_from_its_pause() {
    let mut context = solo();
    assert!(matches!(tap(Route::Pause, &mut context, "Restart"), Transition::Back));
    assert_eq!(context.requests, [Request::Match(MatchCommand::Start)]);
    let mut pause = screens::open(Route::Pause, &context.settings);
    assert!(!shows(&mut *pause, &mut race(Phase::Open), "Restart"));
}

#[test]
fn a_crash_is_replayed_once_before_the_results_and_gives_way_to_a_skip_or_a_new_round() {
    let mut context = Context { dt_s: 0.1, ..after_a_crash() };
    let mut hud = screens::open(Route::Hud, &context.settings);
    let opened = press(&mut *hud, &mut context, Typed::Backspace);
    assert!(matches!(opened, Transition::Open(Route::Replay)));
    let again = press(&mut *hud, &mut context, Typed::Character('l'));
    assert!(matches!(again, Transition::Open(Route::Results)));

    let mut replay = screens::open(Route::Replay, &context.settings);
    assert!(shows(&mut *replay, &mut context, "at 108 km/h"));
    let is_over = |next| matches!(next, Transition::Replace(Route::Results));
    let frames = (0..99).position(|_| is_over(press(&mut *replay, &mut context, Typed::Backspace)));
    assert!((40..56).contains(&frames.unwrap()), "{frames:?}");
    assert!(is_over(tap(Route::Replay, &mut context, "Skip")));
    round_of(&mut context).phase = Phase::Countdown { left_s: 3.0 };
    assert!(matches!(press(&mut *replay, &mut context, Typed::Backspace), Transition::Back));
}

#[test]
fn leaving_offers_the_measurements_and_no_way_to_delete_them() {
    let (route, mut context) = (|| farewell(Some((5, Phase::Over { for_s: 9.0 }))), menu(|_| {}));
    let mut page = screens::open(route(), &context.settings);
    assert!(shows(&mut *page, &mut context, "Ada") && !shows(&mut *page, &mut context, "Delete"));
    let next = tap(route(), &mut context, "Measurements");
    assert!(matches!(next, Transition::Replace(Route::Summary(_))));
}

#[test]
fn the_overlay_leaves_ready_in_sight_at_either_size() {
    for shows_netcode_table in [false, true] {
        let mut context = Context { shows_netcode_table, ..race(Phase::Open) };
        context.settings.overlay = true;
        let mut hud = screens::open(Route::Hud, &context.settings);
        assert!(shows(&mut *hud, &mut context, "Ready"));
        assert_eq!(shows(&mut *hud, &mut context, "Method"), shows_netcode_table);
    }
}

#[test]
fn a_name_tag_is_left_out_where_a_panel_is() {
    let context = driving(Kind::Car, |_| {});
    let (view, mut ui) = (context.view.unwrap(), Ui::new(Display::SAMPLES[0]));
    let draw = |ui: &mut Ui| screens::hud::tags::draw(ui, &view, &context.camera, &[], None);
    let name = &view.vehicles[1].profile.name;
    let tag = ui.find(name, draw).unwrap();
    ui.begin(Display::SAMPLES[0]);
    ui.panel(tag.centred(1.0, 1.0));
    assert_eq!(ui.find(name, draw), None);
}

#[test]
fn a_gamepad_can_reach_every_control_on_every_screen() {
    let (mut ui, mut faults) = (Ui::new(Display::SAMPLES[1]), Vec::new());
    ui.focus.reach = Reach::Everything;
    for Example { name, mut screen, mut context } in all() {
        ui.change_screen();
        let mut step = |ui: &mut Ui, way| {
            ui.begin(ui.display);
            ui.focus.step = way;
            screen.frame(ui, &mut context);
            ui.end();
            ui.focus.on
        };
        let (mut reached, mut tried) = (Vec::from_iter(step(&mut ui, Vec2::ZERO)), 0);
        while let Some(&from) = reached.get(tried) {
            for way in [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y] {
                ui.focus.on = Some(from);
                let to = step(&mut ui, way);
                reached.extend(to.filter(|to| !reached.contains(to)));
            }
            tried += 1;
        }
        faults.extend((reached.len() != ui.focus.controls.len()).then_some(name));
    }
    assert!(faults.is_empty(), "{faults:?}");
}

#[test]
fn the_lesson_never_holds_up_someone_who_is_joining_friends() {
    let mut context = menu(|settings| settings.name = "Ada".into());
    let next = tap(Route::Welcome, &mut context, "Join friends");
    assert!(matches!(next, Transition::Replace(Route::Browse)) && !context.settings.taught);

    let mut context = learning(Step::Drift, false);
    let hud = &mut *screens::open(Route::Hud, &context.settings);
    assert!(shows(hud, &mut context, "2 of 4: Drift") && shows(hud, &mut context, "Ready"));
    round_of(&mut context).phase = Phase::Countdown { left_s: 3.0 };
    assert!(!shows(hud, &mut context, "2 of 4: Drift"));
    for is_first_drive in [false, true] {
        let mut context = learning(Step::Drift, is_first_drive);
        let has_left = matches!(tap(Route::Hud, &mut context, "Skip"), Transition::Leave);
        assert!(has_left == is_first_drive && context.settings.taught);
    }
}

#[test]
fn a_kind_shows_its_controls_all_through_its_first_countdown_and_in_no_other() {
    let (mut context, help) = (first_countdown(Kind::Drone), "The lever climbs and sinks");
    let hud = &mut *screens::open(Route::Hud, &context.settings);
    let [counting, running] =
        [Phase::Countdown { left_s: 1.0 }, Phase::Running { elapsed_s: 1.0, left_s: 9.0 }];
    let shown = [counting, counting, running, counting].map(|phase| {
        round_of(&mut context).phase = phase;
        shows(hud, &mut context, help)
    });
    assert_eq!(shown, [true, true, false, false]);
}

#[test]
fn the_standings_say_how_far_each_rival_is_from_the_player_in_time() {
    let mut context = strung_out();
    let hud = &mut *screens::open(Route::Hud, &context.settings);
    assert!(["-13", "-9.9", "-6.6"].iter().all(|gap| shows(hud, &mut context, gap)));
    round_of(&mut context).standings.iter_mut().for_each(|it| it.is_own = it.place == 2);
    assert!(["-3.3", "+3.3"].iter().all(|gap| shows(hud, &mut context, gap)));
}
