//! A race with pickups, and what it says to a racer.

use glam::Vec3;

use super::example::{Example, hud};
use super::matches::{OWN, in_match, round_of};
use crate::app::scene::ChaseCamera;
use crate::app::{parked, pickups};
use shunt_game::{
    Cue, CueKind, Fault, Hand, MatchMode, MatchView, Phase, PickupView, PropView, WreckNotice,
};
use shunt_net::PlayerId;
use shunt_sim::{Effects, Kind, Medium, Motion, Pickup, PropKind};

pub(super) fn all() -> Vec<Example> {
    let takedown = |by, victim| {
        let notice = WreckNotice { victim: PlayerId(victim), by: Some(PlayerId(by)), age_s: 1.0 };
        move |round: &mut MatchView| round.takedowns.push(notice)
    };
    let stuck =
        |round: &mut MatchView| round.lap.iter_mut().for_each(|it| it.fault = Some(Fault::Stuck));
    vec![
        racing("takedown", Kind::Car, Pickup::Ram, takedown(OWN, 1)),
        racing("taken-down", Kind::Boat, Pickup::Barrels, takedown(1, OWN)),
        racing("stuck", Kind::Bike, Pickup::Shock, stuck),
        racing("new", Kind::Drone, Pickup::Oil, |round| round.new_pickup = Some(Pickup::Oil)),
        racing("rocket", Kind::Car, Pickup::Rocket, |round| {
            round.new_pickup = Some(Pickup::Rocket)
        }),
    ]
}

/// Before the first row of boxes. The player holds a pickup and has just used the same, and the
/// rivals ahead show the others.
fn racing(name: &str, kind: Kind, held: Pickup, change: impl FnOnce(&mut MatchView)) -> Example {
    let mut context =
        in_match(MatchMode::Race, Phase::Running { elapsed_s: 30.0, left_s: 400.0 }, 8);
    round_of(&mut context).lap.iter_mut().for_each(|lap| lap.last_s = None);
    change(round_of(&mut context));
    let (mut view, medium) = (parked::view(&[kind; 4]), kind.spec().medium);
    let (map, none) = (view.map.clone(), Effects::NONE);
    let (course, boxes) = (map.course(kind), map.pickup_boxes(medium));
    let place = |[ahead, left]: [f32; 2]| {
        let along = course.progress(boxes[2]) - 22.0 + ahead;
        let spot = course.point(along) + Vec3::Y.cross(course.direction(along)) * left;
        let resting = map.resting(kind, spot.x, spot.z, course.direction(along));
        if medium == Medium::Air { Motion { position: spot, ..resting } } else { resting }
    };
    let own = match held {
        Pickup::Ram => none.with_ram(),
        Pickup::Rocket => none.with_rocket(),
        _ => Effects { has_slipstream: true, ..none },
    };
    let racers = [
        ([0.0, 0.0], own),
        ([7.0, 4.5], none.with_ram()),
        ([12.0, 1.0], none.with_rocket()),
        ([9.0, -4.0], Effects { oil_s: 1.0, ..none }),
    ];
    for (vehicle, (at, effects)) in view.vehicles.iter_mut().zip(racers) {
        (vehicle.motion, vehicle.controls.effects) = (place(at), effects);
    }
    let slick = place([8.0, -4.0]).position;
    let used = Cue { time: -0.1, player: PlayerId(0), kind: CueKind::Used(held) };
    let barrel = place([4.0, -3.0]).position + Vec3::Y * 0.2;
    let motion = Motion { position: barrel, ..Motion::default() };
    view.props.extend((medium != Medium::Air).then_some(PropView {
        kind: PropKind::Drum,
        motion,
        jolt: 0.0,
    }));
    view.pickups = PickupView {
        hand: Some(Hand::Holding(held)),
        boxes,
        slicks: vec![(slick, 9.0)],
        cues: vec![used],
    };
    (context.camera, context.action) =
        (ChaseCamera::default().follow(&view, 0.0), pickups::action(&view));
    context.view = Some(view);
    hud(&format!("pickups-{name}"), context)
}
