//! Decides what should be heard in a frame, and how loudly.

use std::collections::BTreeMap;

use super::synth::{Clip, LOOP_HZ, Tune};
use crate::app::hits;
use crate::app::model_file::{ModelFile, Voice};
use shunt_game::replication::Mode;
use shunt_game::{Cue, CueKind, VehicleView, View};
use shunt_sim::{Rig, Surface};

/// Pitches from idle to the top. Each takes 130 kB once it has been heard.
const ENGINE_STEPS: f32 = 24.0;
/// Only the nearest engines are heard, the player's own included.
const ENGINES: usize = 3;
/// A sound is half as loud from this far away.
const HALF_VOLUME_M: f32 = 12.0;
const INAUDIBLE: f32 = 0.01;
/// An impact that changes a velocity by this much is a crash. Less is a knock.
const CRASH_M_PER_S: f32 = 5.0;
const SMASH_M_PER_S: f32 = 13.0;
/// A wreck or a horn is heard this many times as far away as a crash.
const LOUD_REACH: f32 = 3.0;
/// A prop whose velocity changes by less is only settling.
const CLONK_M_PER_S: f32 = 1.5;

/// The loops that should be playing, with their volumes. `rig` is the player's own.
pub(super) fn loops(view: &View, rig: &Rig) -> BTreeMap<Clip, f32> {
    let Some(own) = view.vehicles.first() else { return BTreeMap::new() };
    let distance = |vehicle: &VehicleView| vehicle.motion.position.distance(own.motion.position);
    let mut heard: Vec<_> = view
        .vehicles
        .iter()
        .filter(|vehicle| vehicle.mode != Mode::Ghost && !vehicle.damage.is_wreck())
        .collect();
    heard.sort_by(|a, b| distance(a).total_cmp(&distance(b)));

    let mut loops = BTreeMap::new();
    for vehicle in heard.into_iter().take(ENGINES) {
        let voice = &ModelFile::of(vehicle.kind).voice;
        let nearness =
            if vehicle.player == own.player { 1.0 } else { 0.7 * falloff(distance(vehicle)) };
        let volume = nearness * (0.13 + 0.1 * effort(vehicle));
        if vehicle.controls.boost || vehicle.controls.effects.rocket_s > 0.0 {
            let loudest: &mut f32 = loops.entry(Clip::Boost).or_default();
            *loudest = loudest.max(0.26 * nearness);
        }
        let step = revs(vehicle, voice) * ENGINE_STEPS;
        // Two pitches at once beat against each other, so they overlap only briefly.
        let share = ((step.fract() - 0.5) * 3.0 + 0.5).clamp(0.0, 1.0);
        for (step, share) in [(step.floor(), 1.0 - share), (step.floor() + 1.0, share)] {
            let pitch_hz = voice.idle_hz * (voice.top_hz / voice.idle_hz).powf(step / ENGINE_STEPS);
            let clip = Clip::Engine(vehicle.kind, (pitch_hz / LOOP_HZ).round() as u16);
            *loops.entry(clip).or_default() += volume * share;
        }
    }

    for vehicle in view.vehicles.iter().filter(|vehicle| view.horns.contains(&vehicle.player)) {
        let loudest = loops.entry(Clip::Horn(vehicle.profile.look.horn)).or_default();
        *loudest = loudest.max(0.45 * falloff(distance(vehicle) / LOUD_REACH));
    }

    let speed_share = (own.motion.velocity.length() / own.kind.spec().top_speed).min(1.0);
    let (mut squeal, mut rough) = (0.0f32, rig.wetness);
    for tread in rig.wheels.iter().flatten().filter_map(|wheel| wheel.tread) {
        match tread.surface {
            Surface::Tarmac => squeal = squeal.max(tread.skid),
            _ => rough = rough.max(0.5 + tread.skid),
        }
    }
    loops.insert(Clip::Scrape, 0.2 * rig.scrape.map_or(0.0, |scrape| scrape.share));
    loops.insert(Clip::Skid, 0.16 * squeal);
    loops.insert(Clip::Rush, speed_share * (0.08 * speed_share + 0.2 * rough));
    loops.retain(|_, volume| *volume > INAUDIBLE);
    loops
}

/// The loudest of this frame's impacts.
pub(super) fn impact(view: &View) -> Option<(Clip, f32)> {
    let ear = view.vehicles.first()?.motion.position;
    let felt = view.vehicles.iter().flat_map(|vehicle| hits::felt_by(view, vehicle));
    let sounds = felt.map(|hit| {
        let clip = match hit.m_per_s {
            ..CRASH_M_PER_S => Clip::Knock,
            CRASH_M_PER_S..SMASH_M_PER_S => Clip::Crash,
            _ => Clip::Smash,
        };
        (clip, (0.2 + 0.04 * hit.m_per_s).min(0.75) * falloff(hit.point.distance(ear)))
    });
    sounds.filter(|&(_, volume)| volume > INAUDIBLE).max_by(|a, b| a.1.total_cmp(&b.1))
}

/// The volume of the nearest vehicle that has just become a wreck.
pub(super) fn wreck(view: &View) -> Option<f32> {
    let ear = view.vehicles.first()?.motion.position;
    let wrecks = view.vehicles.iter().filter(|vehicle| view.wrecked.contains(&vehicle.player));
    let volumes = wrecks.map(|it| 0.7 * falloff(it.motion.position.distance(ear) / LOUD_REACH));
    volumes.filter(|&volume| volume > INAUDIBLE).reduce(f32::max)
}

/// The loudest prop that hit anything in this frame.
pub(super) fn prop_impact(view: &View) -> Option<(Clip, f32)> {
    let ear = view.vehicles.first()?.motion.position;
    let sounds = view.props.iter().filter(|prop| prop.jolt > CLONK_M_PER_S).map(|prop| {
        let volume = (0.1 + 0.025 * prop.jolt).min(0.55);
        (Clip::Prop(prop.kind), volume * falloff(prop.motion.position.distance(ear) / 2.0))
    });
    sounds.filter(|&(_, volume)| volume > INAUDIBLE).max_by(|a, b| a.1.total_cmp(&b.1))
}

/// A pickup that is used is heard by all who are near. The rest is for the player whom it is about.
pub(super) fn cue(view: &View, cue: &Cue) -> Option<(Clip, f32)> {
    let own = view.vehicles.first()?;
    let tune = match cue.kind {
        CueKind::Used(pickup) => {
            let user = view.vehicles.iter().find(|it| it.player == cue.player)?;
            let volume = 0.5 * falloff(user.motion.position.distance(own.motion.position) / 2.0);
            return (volume > INAUDIBLE).then_some((Clip::Pickup(pickup), volume));
        }
        CueKind::FellTo(by) if by == own.player => {
            return Some((Clip::Chime(Tune::Takedown), 0.45));
        }
        CueKind::Took(_) => Tune::Box,
        CueKind::Got(_) => Tune::Pickup,
        CueKind::Missed | CueKind::FellTo(_) => Tune::Missed,
    };
    (cue.player == own.player).then_some((Clip::Chime(tune), 0.25))
}

fn falloff(distance_m: f32) -> f32 {
    1.0 / (1.0 + (distance_m / HALF_VOLUME_M).powi(2))
}

fn effort(vehicle: &VehicleView) -> f32 {
    vehicle.controls.throttle.max(vehicle.controls.lift).clamp(0.0, 1.0)
}

/// From 0 to 1. They drop at each change of gear.
fn revs(vehicle: &VehicleView, voice: &Voice) -> f32 {
    let speed_share = (vehicle.motion.velocity.length() / vehicle.kind.spec().top_speed).min(0.999);
    let geared = speed_share * f32::from(voice.gears);
    let in_gear = if geared < 1.0 { geared } else { 0.6 + 0.4 * geared.fract() };
    0.9 * in_gear + 0.1 * effort(vehicle)
}

#[cfg(test)]
mod tests {
    use glam::Vec3;

    use super::*;
    use crate::app::parked;
    use shunt_game::{Damage, Horn, ImpactView};
    use shunt_sim::Kind;

    #[test]
    fn every_engine_rises_in_pitch_with_speed() {
        for kind in Kind::ALL {
            let mut view = parked::view(&[kind]);
            let idle = *loops(&view, &Rig::default()).keys().next().unwrap();
            view.vehicles[0].motion.velocity = Vec3::X * kind.spec().top_speed;
            let flat_out = *loops(&view, &Rig::default()).keys().next().unwrap();
            assert!(
                matches!((idle, flat_out), (Clip::Engine(_, low), Clip::Engine(_, high)) if high > low)
            );
        }
    }

    #[test]
    fn a_boost_roars_and_another_player_s_is_quieter() {
        let volumes = [None, Some(1), Some(0)].map(|booster: Option<usize>| {
            let mut view = parked::view(&[Kind::Car; 2]);
            booster.inspect(|&index| view.vehicles[index].controls.boost = true);
            loops(&view, &Rig::default()).get(&Clip::Boost).copied().unwrap_or(0.0)
        });
        assert!(volumes[0] == 0.0 && volumes.is_sorted_by(|a, b| a < b), "{volumes:?}");
    }

    #[test]
    fn a_horn_is_its_owner_s_and_fades_with_distance() {
        let mut view = parked::view(&[Kind::Car; 2]);
        std::sync::Arc::make_mut(&mut view.vehicles[1].profile).look.horn = Horn::Truck;
        view.horns.push(view.vehicles[1].player);
        let [near, far, gone] = [0.0, 60.0, 400.0].map(|metres| {
            view.vehicles[1].motion.position.y += metres;
            loops(&view, &Rig::default()).get(&Clip::Horn(Horn::Truck)).copied().unwrap_or(0.0)
        });
        assert!(near > 0.4 && (0.05..0.2).contains(&far) && gone == 0.0, "{near} {far} {gone}");
    }

    #[test]
    fn a_wreck_is_heard_once_and_its_engine_stops() {
        let mut view = parked::view(&[Kind::Car]);
        view.vehicles[0].damage = Damage::new([0; 4], Damage::WRECK_LEVEL);
        assert_eq!((wreck(&view), loops(&view, &Rig::default()).len()), (None, 0));
        view.wrecked.push(view.vehicles[0].player);
        assert!(wreck(&view).is_some_and(|volume| volume > 0.5));
    }

    #[test]
    fn a_struck_prop_is_heard_nearby_in_its_own_voice() {
        let mut view = parked::view(&[Kind::Car]);
        view.props[0].motion.position = view.vehicles[0].motion.position;
        assert_eq!(prop_impact(&view), None);
        view.props[0].jolt = 20.0;
        let (clip, volume) = prop_impact(&view).unwrap();
        assert!(clip == Clip::Prop(view.props[0].kind) && volume > 0.5);
        assert!(clip.samples().iter().any(|&sample| sample > 0.5));
        view.props[0].motion.position.x += 300.0;
        assert_eq!(prop_impact(&view), None);
    }

    #[test]
    fn a_rival_s_pickup_is_heard_but_not_its_box_and_a_takedown_has_a_fanfare() {
        let view = parked::view(&[Kind::Car; 2]);
        let [own, player] = [0, 1].map(|index| view.vehicles[index].player);
        let clip = |kind| cue(&view, &Cue { time: 0.0, player, kind }).map(|(clip, _)| clip);
        for pickup in shunt_sim::Pickup::ALL {
            let samples = clip(CueKind::Used(pickup)).unwrap().samples();
            assert!(samples.iter().all(|it| it.is_finite()) && samples.iter().any(|&it| it > 0.5));
        }
        assert_eq!(clip(CueKind::Took(Vec3::ZERO)), None);
        assert_eq!(clip(CueKind::FellTo(own)), Some(Clip::Chime(Tune::Takedown)));
    }

    #[test]
    fn a_crash_is_heard_nearby_but_not_across_the_island() {
        let mut view = parked::view(&[Kind::Car]);
        let (player, point) = (view.vehicles[0].player, view.vehicles[0].motion.position);
        view.impacts.push(ImpactView { player, other: None, point, strength: 12.0 });
        assert!(matches!(impact(&view), Some((Clip::Crash, volume)) if volume > 0.5));
        view.impacts[0].point.x += 300.0;
        assert_eq!(impact(&view), None);
    }
}
