//! Racing rough: when a bot attacks a rival, and when it uses its pickup.

use glam::Vec3;

use super::controller::look_ahead;
use super::{Aim, Character};
use crate::curve::{ease, left_of, level};
use crate::{Controls, Effects, Motion, Pickup, STEP_S, Spec};

/// It gives up an attack after this long.
const ATTACK_S: f32 = 3.0;
/// It attacks whoever is within this far ahead and to the side, if it has this much of a run-up.
const REACH_M: [f32; 2] = [28.0, 8.0];
const RUN_UP_M: f32 = 6.0;
/// Below this share of its top speed it does not attack, and nor does it one who is below this share of its own.
const RACING_SHARE: f32 = 0.3;
/// It steers to be rid of this many times its miss by the time that they meet, which it takes to be within this range.
const GAIN: f32 = 3.0;
const TO_GO_S: [f32; 2] = [0.35, 0.9];
/// Over the last of these metres, it goes this many times as fast as the bend allows. The hit will slow it.
const LUNGE_M: [f32; 2] = [25.0, 10.0];
const LUNGE: f32 = 1.06;
/// After a hit it rests for this many times as long as after a miss, and the second on tarmac, where it seldom misses.
const SATISFIED: [f32; 2] = [4.0, 22.0];
/// A change of velocity in one step, in m/s, that can only be a hit.
const HIT_M_PER_S: f32 = 1.0;
/// It uses a pickup that it has had no use for in this long, to make room for the next.
const PATIENCE_S: f32 = 7.0;
/// How near a rival must be for a shock wave, and how far behind for oil or barrels.
const SHOCK_M: f32 = 9.0;
const DROP_M: std::ops::Range<f32> = 8.0..40.0;

/// What a racer knows besides the course and the other vehicles.
#[derive(Clone, Debug, Default)]
pub struct Race {
    /// Loose props and slicks, each with its radius.
    pub obstacles: Vec<(Vec3, f32)>,
    /// Whether to fight. The rest matters only then.
    pub is_brawl: bool,
    /// Those that it could take.
    pub boxes: Vec<Vec3>,
    pub held: Option<Pickup>,
    pub effects: Effects,
    /// Whoever last wronged it.
    pub grudge: Option<Motion>,
    /// The share of its rivals that are ahead of it.
    pub behind: f32,
}

#[derive(Default)]
pub(super) struct Brawler {
    /// How long the present attack has lasted.
    attack_s: Option<f32>,
    rested_s: f32,
    has_hit: bool,
    /// A rival is near enough to keep the boost for.
    saves_boost: bool,
    held_s: f32,
    last_velocity: Vec3,
    uses_pickup: bool,
}

impl Brawler {
    /// Where to steer if it is attacking, with its speed as a share of what the course allows.
    /// `has_room` says that the course is straight for a while.
    pub(super) fn fight(
        &mut self,
        (spec, character): (&Spec, Character),
        me: &Motion,
        rivals: &[Motion],
        race: &Race,
        [has_room, is_on_tarmac]: [bool; 2],
    ) -> Option<Aim> {
        let (way, speed) = level(me.velocity).normalize_and_length();
        let ahead = |other: &Motion| (other.position - me.position).dot(way);
        let distance = |other: &Motion| other.position.distance(me.position);
        let is_open = |other: &&Motion| {
            let aside = (other.position - me.position).reject_from_normalized(way).length();
            // With no run-up, it would only push.
            let has_run_up = self.attack_s.is_some()
                || ahead(other).hypot(2.0 * aside) > 2.0 * spec.hull.z + RUN_UP_M;
            (-spec.hull.z..REACH_M[0]).contains(&ahead(other))
                && aside < REACH_M[1]
                && other.velocity.dot(way) > RACING_SHARE * speed
                && speed > RACING_SHARE * spec.top_speed
                && has_run_up
        };
        let enemy = rivals.iter().filter(is_open).find(|it| {
            race.grudge.is_some_and(|enemy| enemy.position.distance(it.position) < spec.radius)
        });
        let victim = enemy.or_else(|| {
            rivals.iter().filter(is_open).min_by(|a, b| distance(a).total_cmp(&distance(b)))
        });

        self.held_s = if race.held.is_some() { self.held_s + STEP_S } else { 0.0 };
        self.uses_pickup = race.held.is_some_and(|pickup| match pickup {
            Pickup::Rocket => has_room || self.held_s > 2.0 * PATIENCE_S,
            _ if self.held_s > PATIENCE_S => true,
            Pickup::Ram => victim.is_some(),
            Pickup::Shock => rivals.iter().any(|it| distance(it) < SHOCK_M),
            Pickup::Oil | Pickup::Barrels => rivals.iter().any(|it| DROP_M.contains(&-ahead(it))),
        });

        let was_hit = me.velocity.distance(self.last_velocity) > HIT_M_PER_S;
        self.last_velocity = me.velocity;
        let is_eager = enemy.is_some() || race.effects.ram_s + race.effects.rocket_s > 0.0;
        let rest_s = character.rest_s()
            * if is_eager { 0.45 } else { 1.0 }
            * if self.has_hit { SATISFIED[usize::from(is_on_tarmac)] } else { 1.0 };
        if self.attack_s.is_some() {
            (self.rested_s, self.has_hit) = (0.0, was_hit);
        }
        self.rested_s += STEP_S;
        self.attack_s = match self.attack_s {
            _ if victim.is_none() || was_hit => None,
            Some(attack_s) => (attack_s < ATTACK_S).then_some(attack_s + STEP_S),
            None => (self.rested_s > rest_s).then_some(0.0),
        };
        self.saves_boost = !rivals.is_empty() && speed > 0.5 * spec.top_speed;
        let victim = self.attack_s.and(victim)?;
        let daring = 1.0 + (LUNGE - 1.0) * ease(LUNGE_M[0], LUNGE_M[1], distance(victim));
        Some(Aim { point: intercept(spec, me, victim), speed: daring })
    }

    /// Adds its buttons to what steering and pedals ask for.
    pub(super) fn press(&self, controls: &mut Controls) {
        controls.action = self.uses_pickup;
        controls.boost = match self.attack_s {
            Some(_) => controls.throttle > 0.9,
            None => controls.boost && !self.saves_boost,
        };
    }
}

/// Proportional navigation: it turns as its victim does, and more by how far it would otherwise miss.
fn intercept(spec: &Spec, me: &Motion, victim: &Motion) -> Vec3 {
    let (way, speed) = level(me.velocity).normalize_and_length();
    let (apart, drift, left) =
        (victim.position - me.position, victim.velocity - me.velocity, left_of(way));
    let gap_m = apart.dot(way) - 2.0 * spec.hull.z;
    let to_go_s = (gap_m / (-drift.dot(way)).max(1.0)).clamp(TO_GO_S[0], TO_GO_S[1]);
    // Alongside, it aims through its victim, so as to arrive at speed.
    let through = if gap_m < 0.0 { 0.0 } else { to_go_s };
    let miss_m = (apart + drift * through).dot(left);
    let turn = victim.spin.y * speed + GAIN * miss_m / to_go_s.powi(2);
    // The point that the controller would turn and climb for at those rates.
    let reach = look_ahead(spec, speed);
    let aside = (turn.clamp(-1.3 * spec.cornering, 1.3 * spec.cornering) * reach
        / (2.0 * speed * speed))
        .clamp(-0.45, 0.45);
    let rise = (victim.velocity.y + 1.5 * apart.y / to_go_s) / speed;
    me.position + (way + left * aside + Vec3::Y * rise) * reach
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::proving::{Solo, moving, steps};
    use crate::{Bot, Kind, Layout, MapId, Objective, Task};

    #[test]
    fn a_bot_passes_a_nearer_rival_for_the_one_that_it_has_a_grudge_against() {
        let map = MapId::Flat.load();
        let [me, near, enemy] = [[0.0, 0.0], [-3.0, 12.0], [3.0, 22.0]]
            .map(|at| moving(&map, Kind::Car, at, Vec3::Z * 30.0));
        let first_attack = |grudge| {
            let (mut brawler, race) = (Brawler::default(), Race { grudge, ..Race::default() });
            let driver = (Kind::Car.spec(), Character::default());
            (0..steps(20.0)).find_map(|step| {
                Some((step, brawler.fight(driver, &me, &[near, enemy], &race, [true; 2])?.point.x))
            })
        };
        let [(calm, at_near), (angry, at_enemy)] =
            [None, Some(enemy)].map(|it| first_attack(it).unwrap());
        assert!(angry < calm / 2 && at_near < 0.0 && at_enemy > 0.0);
    }

    #[test]
    fn every_kind_steers_round_an_obstacle_on_its_line() {
        let map = MapId::Flat.load();
        for kind in Kind::ALL {
            let path = |obstacles| {
                let mut solo = Solo::new(map.id, kind, map.start(kind, Layout::Race, 0));
                let mut bot = Bot::new(Task::Race, Character::default(), kind, 1);
                let objective = Objective::Race(Race { obstacles, ..Race::default() });
                Vec::from_iter((0..steps(10.0)).map(|_| {
                    solo.world.obey(solo.id, bot.pursue(&objective, &solo.motion(), &[], &map));
                    solo.world.step();
                    solo.motion().position
                }))
            };
            let barrel = path(Vec::new())[steps(6.0)];
            let gap_m = path(vec![(barrel, 1.0)])
                .iter()
                .map(|it| it.distance(barrel))
                .fold(f32::MAX, f32::min);
            assert!(gap_m > 0.65 + kind.spec().hull.x, "{kind}: {gap_m} m");
        }
    }
}
