//! How damaged a vehicle is, and how its master works that out from the hits that it feels.

use glam::{Vec3, Vec4, vec4};
use serde::{Deserialize, Serialize};

use super::MatchMode;
use shunt_net::PlayerId;
use shunt_sim::{Kind, Motion};

/// A step's contact that changes the velocity by less is resting, sliding or pushing.
const PUSHING_M_PER_S: f32 = 0.3;
/// What one thing does to the vehicle within this time is one hit.
const HIT_S: f64 = 0.08;
/// A hit that changes the velocity by less than this leaves no mark.
const HARMLESS_M_PER_S: f32 = 3.0;
/// This much more than harmless crushes a side fully.
const CRUSHING_M_PER_S: f32 = 24.0;
/// This much more than harmless wrecks a new vehicle, if it comes from the left or the right.
const WRECKING_M_PER_S: f32 = 34.0;
/// Above 1, so that one hard hit does more harm than two of half the speed.
const HARM_EXPONENT: f32 = 1.4;
/// In the order of [`Side`]. The nose is strong, so that ramming pays.
const WEAKNESS: Vec4 = vec4(1.0, 1.0, 0.55, 0.85);
/// The share of a hit on the map that counts, so that a jump or a brush with a wall is forgiven.
const MAP_SHARE: f32 = 0.65;
/// The share of harm that counts in a race or in football, which a wreck should seldom decide.
const RACE_SHARE: f32 = 0.35;
/// Whoever last rammed a vehicle is credited with its wreck for this long, as it rolls or hits a wall.
const CREDIT_S: f64 = 4.0;
/// A vehicle that brought less than this to a hit was only in the way: it gets no points and no credit.
pub(crate) const RAMMING_M_PER_S: f32 = 3.0;
/// A shield lets no more harm through than this, which leaves half of the lights.
const SHIELDED_HARM: f32 = 0.5;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Side {
    Left,
    Right,
    Nose,
    Tail,
}

/// Damage in the steps that can be seen. It is the same on every screen.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Damage {
    /// Two bits for each [`Side`].
    dents: u8,
    level: u8,
}

impl Damage {
    pub const DEEPEST_DENT: u8 = 3;
    pub const WRECK_LEVEL: u8 = 8;

    /// `dents` are in the order of [`Side`]. Values are limited to their ranges.
    pub fn new(dents: [u8; 4], level: u8) -> Self {
        let pack = |packed: u8, &dent: &u8| packed << 2 | dent.min(Self::DEEPEST_DENT);
        Self { dents: dents.iter().rev().fold(0, pack), level: level.min(Self::WRECK_LEVEL) }
    }

    /// From 0 to [`Self::DEEPEST_DENT`].
    pub fn dent(self, side: Side) -> u8 {
        self.dents >> (2 * side as u8) & Self::DEEPEST_DENT
    }

    /// From 0 when new to [`Self::WRECK_LEVEL`].
    pub fn level(self) -> u8 {
        self.level
    }

    pub fn is_wreck(self) -> bool {
        self.level == Self::WRECK_LEVEL
    }

    pub(super) fn is_possible(self) -> bool {
        self.level <= Self::WRECK_LEVEL
    }
}

/// The end of a vehicle.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Wreck {
    /// On the local clock.
    pub time: f64,
    /// Who caused it, unless its own driver did.
    pub by: Option<PlayerId>,
}

/// One step's contact, as the master felt it.
pub(super) struct Touch {
    pub time: f64,
    /// `None` is the map.
    pub other: Option<PlayerId>,
    /// The other's, before it.
    pub velocity: Vec3,
    pub point: Vec3,
    /// In N·s.
    pub impulse: Vec3,
}

/// A master's exact damage.
#[derive(Default)]
pub(super) struct DamageMeter {
    /// From 0 to 1, in the order of [`Side`].
    dents: Vec4,
    /// 1 is a wreck.
    harm: f32,
    /// Those that are still being summed: at most one for each player, and one for the map.
    hits: Vec<Hit>,
    rammed: Option<(PlayerId, f64)>,
    wreck: Option<Wreck>,
    pub is_shielded: bool,
}

struct Hit {
    began: f64,
    other: Option<PlayerId>,
    /// How it is shared between the sides.
    sides: Vec4,
    other_s_velocity: Vec3,
    velocity_change: Vec3,
}

impl DamageMeter {
    /// `before` is the vehicle's motion before the step.
    pub(super) fn handle_touch(&mut self, kind: Kind, before: &Motion, touch: Touch) {
        let velocity_change = touch.impulse / kind.spec().mass;
        if velocity_change.length() < PUSHING_M_PER_S || self.wreck.is_some() {
            return;
        }
        match self.hits.iter_mut().find(|hit| hit.other == touch.other) {
            Some(hit) => hit.velocity_change += velocity_change,
            None => self.hits.push(Hit {
                began: touch.time,
                other: touch.other,
                sides: sides_struck(kind, before, &touch),
                other_s_velocity: touch.velocity,
                velocity_change,
            }),
        }
    }

    /// Call it after each step.
    pub(super) fn advance(&mut self, mode: MatchMode, now: f64) {
        for hit in self.hits.extract_if(.., |hit| now - hit.began >= HIT_S) {
            let counted = if hit.other.is_some() { 1.0 } else { MAP_SHARE };
            let excess = hit.velocity_change.length() * counted - HARMLESS_M_PER_S;
            if excess <= 0.0 {
                continue;
            }
            let harm = (excess / WRECKING_M_PER_S).powf(HARM_EXPONENT) * hit.sides.dot(WEAKNESS);
            self.harm += harm
                * if matches!(mode, MatchMode::Race | MatchMode::Football) {
                    RACE_SHARE
                } else {
                    1.0
                };
            self.dents = (self.dents + hit.sides * excess / CRUSHING_M_PER_S).min(Vec4::ONE);
            self.rammed = hit.rammer().map(|player| (player, now)).or(self.rammed);
        }
        if self.is_shielded {
            self.harm = self.harm.min(SHIELDED_HARM);
        }
        // In free roam, and so in the lab, no damage stops a vehicle.
        if self.harm >= 1.0 && mode != MatchMode::Roam {
            self.write_off(now);
        }
    }

    /// Makes it a wreck, if it is not one yet.
    pub(super) fn write_off(&mut self, now: f64) {
        let by = self.rammed.filter(|&(_, at)| now - at <= CREDIT_S).map(|(player, _)| player);
        self.wreck.get_or_insert(Wreck { time: now, by });
    }

    pub(super) fn wreck(&self) -> Option<Wreck> {
        self.wreck
    }

    pub(super) fn damage(&self) -> Damage {
        // Rounded mostly up, so that the first real hit shows.
        let steps = |share: f32, of: u8| (share * f32::from(of) + 0.75) as u8;
        let dents = self.dents.to_array().map(|dent| steps(dent, Damage::DEEPEST_DENT));
        let running = Damage::WRECK_LEVEL - 1;
        let level = steps(self.harm, running).clamp((dents != [0; 4]).into(), running);
        Damage::new(dents, if self.wreck.is_some() { Damage::WRECK_LEVEL } else { level })
    }
}

impl Hit {
    fn rammer(&self) -> Option<PlayerId> {
        let brought = self.other_s_velocity.dot(self.velocity_change.normalize_or_zero());
        self.other.filter(|_| brought >= RAMMING_M_PER_S)
    }
}

/// Shares that add up to 1. The push says most, since a corner belongs to two sides.
fn sides_struck(kind: Kind, motion: &Motion, touch: &Touch) -> Vec4 {
    let to_local = motion.rotation.inverse();
    let place = to_local * (touch.point - motion.position) / kind.spec().hull;
    let push = to_local * touch.impulse.normalize_or_zero();
    let out = (place - 1.5 * push).with_y(0.0).normalize_or(Vec3::Z);
    vec4(out.x, -out.x, out.z, -out.z).max(Vec4::ZERO).powf(2.0)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    const RIVAL: Option<PlayerId> = Some(PlayerId(3));
    const SIDES: [Side; 4] = [Side::Left, Side::Right, Side::Nose, Side::Tail];

    /// A car that faces +Z.
    struct Target {
        meter: DamageMeter,
        mode: MatchMode,
        time: f64,
    }

    impl Target {
        fn new(mode: MatchMode) -> Self {
            Self { meter: DamageMeter::default(), mode, time: 0.0 }
        }

        /// Each hit takes a second. `velocity` is the other's.
        fn hit(&mut self, other: Option<PlayerId>, velocity: Vec3, change: Vec3) -> Damage {
            let (spec, time) = (Kind::Car.spec(), self.time);
            let point = -change.normalize() * spec.hull;
            let touch = Touch { time, other, velocity, point, impulse: change * spec.mass };
            self.meter.handle_touch(Kind::Car, &Motion::default(), touch);
            self.time += 1.0;
            self.meter.advance(self.mode, self.time);
            self.meter.damage()
        }

        fn hits_to_wreck(mut self, change: Vec3) -> Option<usize> {
            (1..100).find(|_| self.hit(RIVAL, Vec3::ZERO, change).is_wreck())
        }
    }

    #[test]
    fn a_hit_dents_the_side_that_took_it_and_nudges_leave_no_mark() {
        for (side, change) in SIDES.into_iter().zip([-Vec3::X, Vec3::X, -Vec3::Z, Vec3::Z]) {
            let mut car = Target::new(MatchMode::Derby);
            for _ in 0..50 {
                assert_eq!(car.hit(RIVAL, Vec3::ZERO, change * 2.9), Damage::default());
            }
            let damage = car.hit(RIVAL, Vec3::ZERO, change * 15.0);
            assert_eq!(SIDES.map(|it| damage.dent(it)), SIDES.map(|it| 2 * u8::from(it == side)));
        }
    }

    #[test]
    fn a_derby_wrecks_soonest_a_race_seldom_and_free_roam_never() {
        let hits = |mode, change| Target::new(mode).hits_to_wreck(change * 15.0);
        let modes = [MatchMode::Roam, MatchMode::Race, MatchMode::Derby];
        assert_eq!(modes.map(|mode| hits(mode, Vec3::X)), [None, Some(13), Some(5)]);
        assert_eq!(hits(MatchMode::Derby, -Vec3::Z), Some(8), "the nose is stronger");
    }

    #[test]
    fn the_credit_goes_to_a_recent_rammer_and_never_to_a_parked_car() {
        let credit = |hits: &[(_, f32, f32)]| {
            let mut car = Target::new(MatchMode::Derby);
            for &(other, speed, change) in hits {
                car.hit(other, Vec3::X * speed, Vec3::X * change);
            }
            car.meter.wreck().expect("a wreck").by
        };
        let (rammed, wall, brush) = ((RIVAL, 32.0, 20.0), (None, 0.0, 55.0), (None, 0.0, 1.0));
        assert_eq!(credit(&[rammed; 3]), Some(PlayerId(3)));
        assert_eq!(credit(&[rammed, wall]), Some(PlayerId(3)), "sent into a wall");
        assert_eq!(credit(&[rammed, brush, brush, brush, brush, wall]), None, "long after");
        assert_eq!(credit(&[(RIVAL, 2.9, 20.0); 3]), None, "ramming a car that crawls");
    }

    proptest! {
        #[test]
        fn any_values_pack_into_a_possible_damage(dents: [u8; 4], level: u8) {
            let damage = Damage::new(dents, level);
            prop_assert!(damage.is_possible());
            prop_assert_eq!(SIDES.map(|side| damage.dent(side)), dents.map(|dent| dent.min(3)));
        }
    }
}
