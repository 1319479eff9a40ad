use glam::Vec2;

use super::*;
use crate::app::context::{Context, TextEntry};
use crate::app::input::handle_event;
use crate::app::ui::{Display, Icon, THUMB, Ui};
use shunt_platform::{Event, Touch, TouchPhase};
use shunt_sim::{Kind, MapId, Motion, STEP_HZ, World};

/// A phone's screen, from the platform's events to the controls.
struct Phone {
    ui: Ui,
    driving: Driving,
    scheme: Scheme<'static>,
    tilt_rad: f32,
    sticks: Option<[Vec2; 2]>,
}

impl Phone {
    fn new(kind: Kind, steering: Steering, auto_accelerate: bool) -> Self {
        let action = Some(Action { icon: Icon::Burst, caption: "RAM", is_ready: true });
        let scheme =
            Scheme { steering, auto_accelerate, action, ..Context::default().scheme(kind) };
        Self {
            ui: Ui::new(Display::SAMPLES[1]),
            driving: Driving::default(),
            scheme,
            tilt_rad: 0.0,
            sticks: None,
        }
    }

    fn every(kind: Kind) -> impl Iterator<Item = Self> {
        let steerings = [Steering::Buttons, Steering::Wheel, Steering::Tilt].into_iter();
        steerings
            .flat_map(move |steering| [false, true].map(|auto| Self::new(kind, steering, auto)))
    }

    fn pad(&self, pad: Pad) -> Option<Rect> {
        let pads = self.scheme.pads(self.ui.safe());
        pads.into_iter().find(|&(other, _)| other == pad).map(|(_, rect)| rect)
    }

    fn send(&mut self, event: Event) {
        handle_event(event, &mut self.ui, &mut TextEntry::Closed);
    }

    fn touch_at(&mut self, finger: u64, phase: TouchPhase, at: Vec2) {
        self.send(Event::Touch(Touch {
            finger,
            phase,
            position_px: at * self.ui.display.unit_px(),
        }));
    }

    fn touch(&mut self, finger: u64, phase: TouchPhase, pad: Pad) {
        self.touch_at(finger, phase, self.pad(pad).unwrap().centre());
    }

    fn frame(&mut self) -> Controls {
        let driver = DriverInput {
            fingers: &self.ui.fingers,
            keys: &[],
            sticks: self.sticks,
            tilt_rad: Some(self.tilt_rad),
        };
        let controls = self.driving.read(self.scheme, self.ui.safe(), driver);
        self.ui.begin(self.ui.display);
        controls
    }

    /// What the vehicle is asked for, however the steering is sent.
    fn settled(&mut self) -> Controls {
        self.frame();
        Controls { steer_button: None, ..self.frame() }
    }

    /// Puts one thumb on whatever slows this vehicle down.
    fn brake(&mut self) {
        let brake = self.pad(Pad::Brake).map(Rect::centre);
        let at = brake.unwrap_or_else(|| self.pad(Pad::Stick).unwrap().at(0.5, 0.95));
        self.touch_at(0, TouchPhase::Down, at);
    }
}

#[test]
fn the_throttle_never_drops_while_the_other_thumb_taps() {
    let mut phone = Phone::new(Kind::Car, Steering::Buttons, false);
    phone.touch(0, TouchPhase::Down, Pad::Throttle);
    for tap in 0..10 {
        phone.touch(1, TouchPhase::Down, Pad::Left);
        // Every other tap is over before a frame sees it.
        if tap % 2 == 0 {
            assert_eq!(phone.frame().throttle, 1.0);
        }
        phone.touch(1, TouchPhase::Up, Pad::Left);
        let controls = phone.frame();
        assert!(controls.throttle == 1.0 && controls.steer < 0.0, "tap {tap}: {controls:?}");
        assert_eq!(phone.settled(), Controls { throttle: 1.0, ..Controls::default() });
    }
}

#[test]
fn a_call_with_both_thumbs_down_releases_every_control() {
    for kind in Kind::ALL {
        for mut phone in Phone::every(kind).filter(|phone| !phone.scheme.auto_accelerate) {
            for (finger, (_, rect)) in (0..).zip(phone.scheme.pads(phone.ui.safe())) {
                phone.touch_at(finger, TouchPhase::Down, rect.at(0.8, 0.2));
            }
            assert_ne!(phone.settled(), Controls::default());
            phone.send(Event::Pause);
            phone.send(Event::Resume);
            assert_eq!(phone.settled(), Controls::default(), "{kind}, {:?}", phone.scheme);
        }
    }
}

#[test]
fn two_thumbs_can_coast_and_brake_with_every_scheme() {
    for mut phone in Kind::ALL.into_iter().flat_map(Phone::every) {
        if phone.pad(Pad::Coast).is_some() {
            assert_eq!(phone.settled().throttle, 1.0);
            phone.touch(0, TouchPhase::Down, Pad::Coast);
        }
        assert_eq!(phone.settled(), Controls::default(), "{:?}", phone.scheme);
        phone.brake();
        assert_eq!(
            phone.settled(),
            Controls { brake: 1.0, ..Controls::default() },
            "{:?}",
            phone.scheme
        );
    }
}

#[test]
fn one_thumb_boosts_at_full_power_while_the_other_steers_in_every_scheme() {
    for mut phone in Kind::ALL.into_iter().flat_map(Phone::every) {
        let boost = phone.pad(Pad::Boost).unwrap();
        assert!(boost.x > phone.ui.safe().centre().x && boost.w.min(boost.h) >= THUMB);
        phone.touch(0, TouchPhase::Down, Pad::Boost);
        match [Pad::Right, Pad::Wheel, Pad::Stick].into_iter().find_map(|pad| phone.pad(pad)) {
            Some(rect) => phone.touch_at(1, TouchPhase::Down, rect.at(0.95, 0.5)),
            None => phone.tilt_rad = 1.0,
        }
        let wanted = Controls { throttle: 1.0, steer: 1.0, boost: true, ..Controls::default() };
        assert_eq!(phone.settled(), wanted, "{:?}", phone.scheme);
    }
}

#[test]
fn every_scheme_backs_a_car_away_from_a_wall() {
    let map = MapId::Island.load();
    let arena = map.arena(Kind::Car);
    for mut phone in Phone::every(Kind::Car) {
        let mut world = World::new(map.clone());
        let near_wall = arena.centre.x + arena.radius - 4.0;
        let car =
            world.add(Kind::Car, map.resting(Kind::Car, near_wall, arena.centre.z, glam::Vec3::X));
        let mut drive = |phone: &mut Phone, seconds: u32| -> Motion {
            for _ in 0..seconds * STEP_HZ {
                world.drive(car, Some(phone.frame()));
                world.step();
            }
            world.motion(car)
        };
        if phone.pad(Pad::Throttle).is_some() {
            phone.touch(0, TouchPhase::Down, Pad::Throttle);
        }
        let stuck = drive(&mut phone, 3);
        assert!(stuck.velocity.length() < 0.5 && stuck.position.x > near_wall + 1.0);
        phone.brake();
        assert!(drive(&mut phone, 2).position.x < stuck.position.x - 5.0, "{:?}", phone.scheme);
    }
}

#[test]
fn buttons_are_sent_as_buttons_and_analogue_steering_is_not() {
    let mut phone = Phone::new(Kind::Car, Steering::Buttons, false);
    assert_eq!(phone.frame().steer_button, Some(0));
    phone.touch(0, TouchPhase::Down, Pad::Right);
    assert_eq!(phone.frame().steer_button, Some(1));
    phone.touch(0, TouchPhase::Move, Pad::Left);
    assert_eq!(phone.frame().steer_button, Some(-1));
    assert_eq!(Phone::new(Kind::Car, Steering::Tilt, false).frame().steer_button, None);
}

#[test]
fn the_wheel_is_analogue_and_keeps_a_thumb_that_slides_off() {
    let mut phone = Phone::new(Kind::Car, Steering::Wheel, false);
    let wheel = phone.pad(Pad::Wheel).unwrap();
    phone.touch_at(0, TouchPhase::Down, wheel.at(0.7, 0.5));
    assert!((0.2..0.7).contains(&phone.frame().steer));
    phone.touch(0, TouchPhase::Move, Pad::Brake);
    assert_eq!(phone.frame(), Controls { steer: 1.0, ..Controls::default() });
}

#[test]
fn tilt_steers_only_when_chosen() {
    for mut phone in Phone::every(Kind::Bike) {
        phone.tilt_rad = -1.0;
        let expected = if phone.scheme.steering == Steering::Tilt { -1.0 } else { 0.0 };
        assert_eq!(phone.frame().steer, expected);
    }
}

#[test]
fn two_thumbs_fly_forwards_turn_and_climb_at_once() {
    for kind in [Kind::Helicopter, Kind::Drone] {
        let mut phone = Phone::new(kind, Steering::Buttons, false);
        phone.touch_at(0, TouchPhase::Down, phone.pad(Pad::Stick).unwrap().at(0.9, 0.1));
        let height = phone.pad(Pad::Climb).or(phone.pad(Pad::Lever)).unwrap();
        phone.touch_at(1, TouchPhase::Down, height.at(0.5, 0.1));
        assert_eq!(
            phone.frame(),
            Controls { throttle: 1.0, steer: 1.0, lift: 1.0, ..Controls::default() }
        );
    }
}

#[test]
fn a_finger_that_began_elsewhere_does_not_drive() {
    let mut phone = Phone::new(Kind::Car, Steering::Buttons, false);
    phone.touch_at(0, TouchPhase::Down, phone.ui.safe().at(0.9, 0.1));
    phone.touch(0, TouchPhase::Move, Pad::Throttle);
    assert_eq!(phone.settled(), Controls::default());
}

#[test]
fn the_action_is_pressed_once_and_keeps_the_power_on() {
    for mut phone in Phone::every(Kind::Car) {
        phone.touch(0, TouchPhase::Down, Pad::Action);
        let frame = |_| (phone.frame().throttle, phone.driving.pressed(Pad::Action));
        assert_eq!([0, 1].map(frame), [(1.0, true), (1.0, false)]);
    }
}

#[test]
fn a_thumb_that_slips_off_the_steering_does_not_look_behind() {
    let mut phone = Phone::new(Kind::Car, Steering::Buttons, false);
    phone.touch(0, TouchPhase::Down, Pad::Left);
    phone.touch(0, TouchPhase::Move, Pad::Camera);
    assert!(phone.frame().steer == -1.0 && !phone.driving.holds(Pad::Camera));
    phone.touch(0, TouchPhase::Down, Pad::Camera);
    assert!(phone.frame().steer == 0.0 && phone.driving.holds(Pad::Camera));
}

#[test]
fn left_handed_controls_change_sides_but_left_is_still_left() {
    let mut phone = Phone::new(Kind::Car, Steering::Buttons, false);
    phone.scheme.left_handed = true;
    let [go, left, right] =
        [Pad::Throttle, Pad::Left, Pad::Right].map(|it| phone.pad(it).unwrap().x);
    assert!(go < phone.ui.safe().centre().x && phone.ui.safe().centre().x < left && left < right);
}

#[test]
fn larger_controls_grow_where_the_screen_has_room() {
    let mut phone = Phone::new(Kind::Car, Steering::Buttons, false);
    phone.ui = Ui::new(Display::SAMPLES[0]);
    let usual = phone.pad(Pad::Left).unwrap();
    phone.scheme.size = 1.4;
    let large = phone.pad(Pad::Left).unwrap();
    assert!(large.w > 1.35 * usual.w && large.h > 1.35 * usual.h);
}

#[test]
fn sensitivity_changes_a_half_turn_and_never_costs_full_lock() {
    let mut phone = Phone::new(Kind::Car, Steering::Tilt, false);
    let mut steer = |sensitivity, share: f32| {
        (phone.scheme.sensitivity, phone.tilt_rad) = (sensitivity, share * FULL_LOCK_TILT_RAD);
        phone.frame().steer
    };
    let [low, usual, high] = [0.5, 1.0, 2.0].map(|sensitivity| steer(sensitivity, 0.5));
    assert!(0.0 < low && low < 0.5 * usual && high > 2.0 * usual);
    assert_eq!([steer(0.5, -1.0), steer(2.0, 0.05)], [-1.0, 0.0]);
}

#[test]
fn a_gamepads_sticks_steer_and_fly_whatever_the_phones_tilt() {
    for (kind, throttle, lift) in [(Kind::Car, 0.0, 0.0), (Kind::Drone, 1.0, -1.0)] {
        let mut phone = Phone::new(kind, Steering::Tilt, false);
        (phone.tilt_rad, phone.sticks) = (-1.0, Some([Vec2::ONE, Vec2::NEG_Y]));
        assert_eq!(phone.frame(), Controls { throttle, steer: 1.0, lift, ..Controls::default() });
    }
}
