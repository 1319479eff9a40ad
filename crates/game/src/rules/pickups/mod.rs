//! A race's boxes, pickups, slipstream and takedowns. Each player applies them to its own vehicle.

mod takedown;
mod view;

use std::cmp::Reverse;

use glam::Vec3;

use super::milliseconds;
use crate::shared::{Act, Claim, Deed, PackedPose};
use crate::vehicles::Vehicles;
use crate::{Record, Session, WreckNotice};
use shunt_net::PlayerId;
use shunt_sim::{Effects, Kind, Medium, Motion, MotionExt, Pickup, Race};
use takedown::TakedownJudge;

pub use view::{Cue, CueKind, Hand, PickupView};

/// A vehicle takes a box that its middle comes this near to, on the level and in the air.
const REACH_M: [f32; 2] = [2.6, 4.0];
/// A box that is taken is away for this long.
const AWAY_S: f64 = 1.6;
/// A draw takes at least this long, which on most links hides the wait for the others' word.
const DRAW_S: f64 = 0.7;
/// The weight of each of [`Pickup::ALL`] in a draw, for the leader and for whoever is last.
const ODDS: [[f32; 2]; 5] = [[5.0, 0.0], [3.0, 0.0], [2.0, 2.0], [1.0, 4.0], [0.0, 6.0]];
/// A shock wave throws a vehicle at this speed, and less from half of its reach on.
const SHOCK_M_PER_S: f32 = 11.0;
pub const SHOCK_M: f32 = 20.0;
/// The radius of a slick.
pub const SLICK_M: f32 = 3.5;
const SLICK_S: f64 = 15.0;
/// Oil and barrels land this far behind the tail.
const DROP_M: f32 = 3.0;
const BARREL_GAP_M: f32 = 2.4;
/// A deed that is heard of later than this, as after a split, has no effect.
const STALE_S: f64 = 1.5;
/// A cue is kept for this long.
const CUE_S: f64 = 6.0;
/// The screen says what a pickup does for this long.
const NEW_S: f64 = 1.8;

#[derive(Default)]
pub(crate) struct PickupJudge {
    /// The boxes of the player's course, and the number of the first in a claim.
    places: Vec<Vec3>,
    first_box: u8,
    shown: PickupView,
    /// When the box was taken that is being drawn from.
    taken_s: f64,
    /// The master's position and count of jumps in the last frame.
    before: Option<(Vec3, u8)>,
    takedowns: TakedownJudge,
    /// For a bot.
    race: Race,
}

/// One frame of one racer.
pub(super) struct Moment<'a> {
    pub session: &'a mut Session,
    pub vehicles: &'a mut Vehicles,
    pub kind: Kind,
    pub elapsed_s: f64,
    pub now: f64,
}

impl Moment<'_> {
    fn me(&self) -> Motion {
        *self.vehicles.master().0
    }

    fn report(&mut self, act: Act) {
        self.session.report_deed(act, milliseconds(self.elapsed_s));
    }
}

impl PickupJudge {
    /// Lays out the boxes, which show from the countdown on.
    pub(super) fn prepare(&mut self, vehicles: &Vehicles, kind: Kind) {
        if self.places.is_empty() {
            let medium = kind.spec().medium;
            (self.places, self.first_box) =
                (vehicles.map().pickup_boxes(medium), 80 * medium as u8);
            (self.shown.boxes, self.shown.hand) = (self.places.clone(), Some(Hand::Empty));
        }
    }

    /// `wrecks` are those that the player has just been credited with, which pay as takedowns do.
    pub(super) fn judge(
        &mut self,
        at: &mut Moment,
        record: &mut Record,
        is_racing: bool,
        wrecks: u16,
    ) {
        let (me, kind, rivals) = (at.me(), at.kind, Vec::from_iter(at.vehicles.rivals()));
        self.shown.hand = self.shown.hand.filter(|_| is_racing);
        self.race.behind = share_ahead(at.session, record);
        self.follow_deeds(at);
        self.use_hand(at);
        if let Some(by) = self.takedowns.judge(at.vehicles, kind, at.elapsed_s)
            && by != at.session.number()
            && is_racing
        {
            at.report(Act::Fall(by));
        }
        let news = at.session.take_new_deeds();
        let falls = news.into_iter().filter(|&news| self.handle_news(at, news, &rivals));
        let takedowns = wrecks.saturating_add(falls.count() as u16);
        if takedowns > 0 && is_racing {
            record.wrecks = record.wrecks.saturating_add(takedowns);
            at.vehicles.fill_boost();
        }
        at.vehicles.change_effects(|effects| {
            let has_slipstream = rivals.iter().any(|(_, it)| effects.is_drafting(kind, &me, it));
            Effects { has_slipstream, ..effects }
        });

        self.shown.cues.retain(|cue| at.now - cue.time < CUE_S);
        let enemy = self.takedowns.grudge(at.elapsed_s);
        self.race.grudge = rivals.iter().find(|it| Some(it.0) == enemy).map(|it| it.1);
    }

    /// Once the race is over, only the last cues are left.
    pub(super) fn end(&mut self, vehicles: &mut Vehicles) {
        if !std::mem::take(&mut self.places).is_empty() {
            self.shown =
                PickupView { cues: std::mem::take(&mut self.shown.cues), ..PickupView::default() };
            vehicles.change_effects(|effects| Effects { has_slipstream: false, ..effects });
        }
    }

    /// Works out which boxes and slicks are there, and slides on any that the master is in.
    fn follow_deeds(&mut self, at: &mut Moment) {
        let (me, PickupView { boxes, slicks, .. }) = (at.me(), &mut self.shown);
        let mut away = Vec::new();
        slicks.clear();
        for (player, deed) in at.session.deeds() {
            let age_s = deed.age_s(at.elapsed_s).abs();
            match deed.act {
                Act::Claim(number) if age_s < AWAY_S => away.push(number),
                Act::Oil(pose) if age_s < SLICK_S => {
                    let place = pose.unpack().position;
                    slicks.push((place, (SLICK_S - age_s) as f32));
                    let is_dry = at.vehicles.controls().effects.oil_s == 0.0;
                    let is_fast = me.velocity.length() > 0.25 * at.kind.spec().top_speed;
                    let is_leaving = player == at.session.number() && age_s < STALE_S;
                    let reach = SLICK_M + at.kind.spec().hull.x;
                    if me.position.distance(place) < reach && is_dry && is_fast && !is_leaving {
                        at.vehicles.oil();
                        self.takedowns.handle_blow(player, at.elapsed_s);
                    }
                }
                _ => {}
            }
        }
        let there = self.places.iter().zip(self.first_box..).filter(|(_, it)| !away.contains(it));
        *boxes = there.map(|(&place, _)| place).collect();
    }

    fn use_hand(&mut self, at: &mut Moment) {
        let ((me, jumps), now) = (at.vehicles.master(), at.now);
        let before = self.before.replace((me.position, jumps)).filter(|it| it.1 == jumps);
        let (from, to) = (before.map_or(me.position, |it| it.0), me.position);
        let (Some(hand), None) = (self.shown.hand, at.vehicles.wreck()) else { return };
        let mut cue =
            |kind| self.shown.cues.push(Cue { time: now, player: at.session.number(), kind });
        self.shown.hand = Some(match hand {
            Hand::Empty => {
                let (way, travel_m) = (to - from).normalize_and_length();
                let gap_m = |place: Vec3| {
                    place.distance(from + way * (place - from).dot(way).clamp(0.0, travel_m))
                };
                let reach_m = REACH_M[usize::from(at.kind.spec().medium == Medium::Air)];
                // It waits until it is level with the row, so that it takes the box that it is nearest to.
                let is_reached =
                    |place: &&Vec3| (**place - to).dot(way) < 1.0 && gap_m(**place) < reach_m;
                let reached = self.shown.boxes.iter().filter(is_reached);
                let Some(place) = reached.min_by(|a, b| gap_m(**a).total_cmp(&gap_m(**b))) else {
                    return;
                };
                let index = self.places.iter().position(|it| it == place).unwrap_or(0);
                self.taken_s = at.elapsed_s;
                at.report(Act::Claim(self.first_box + index as u8));
                Hand::Drawing
            }
            Hand::Drawing => match at.session.claim(now) {
                Claim::Lost => {
                    cue(CueKind::Missed);
                    Hand::Empty
                }
                Claim::Won if at.elapsed_s - self.taken_s >= DRAW_S => {
                    let pickup = draw(at.kind, self.race.behind, milliseconds(self.taken_s));
                    cue(CueKind::Got(pickup));
                    Hand::Holding(pickup)
                }
                Claim::Won | Claim::Open => hand,
            },
            Hand::Holding(pickup) if at.vehicles.controls().action => {
                use_pickup(at, pickup);
                Hand::Empty
            }
            Hand::Holding(_) => hand,
        });
    }

    /// Returns whether it is a takedown by this player.
    fn handle_news(
        &mut self,
        at: &mut Moment,
        (player, deed): (PlayerId, Deed),
        rivals: &[(PlayerId, Motion)],
    ) -> bool {
        let place_of =
            |number: u8| self.places.get(usize::from(number.checked_sub(self.first_box)?));
        let kind = match deed.act {
            _ if deed.age_s(at.elapsed_s).abs() > STALE_S => None,
            Act::Claim(number) => place_of(number).copied().map(CueKind::Took),
            Act::Use(pickup) => Some(CueKind::Used(pickup)),
            Act::Oil(_) => Some(CueKind::Used(Pickup::Oil)),
            Act::Fall(by) => Some(CueKind::FellTo(by)),
        };
        // No player makes more than a few in the time that they are kept.
        let is_flood = self.shown.cues.iter().filter(|cue| cue.player == player).count() > 16;
        let Some(kind) = kind.filter(|_| !is_flood) else { return false };
        self.shown.cues.push(Cue { time: at.now, player, kind });
        if let (CueKind::Used(Pickup::Shock), Some((_, source))) =
            (kind, rivals.iter().find(|it| it.0 == player))
        {
            let apart = at.me().position - source.position;
            let share = (2.0 - 2.0 * apart.length() / SHOCK_M).min(1.0);
            if share > 0.0 {
                at.vehicles.blast(apart.with_y(0.0).normalize_or(Vec3::X) * SHOCK_M_PER_S * share);
                self.takedowns.handle_blow(player, at.elapsed_s);
            }
        }
        kind == CueKind::FellTo(at.session.number())
    }

    pub(super) fn race(&self, vehicles: &Vehicles) -> Race {
        let PickupView { hand, boxes, slicks, .. } = &self.shown;
        Race {
            obstacles: vehicles
                .loose_props()
                .chain(slicks.iter().map(|it| (it.0, SLICK_M)))
                .collect(),
            is_brawl: hand.is_some(),
            boxes: if *hand == Some(Hand::Empty) { boxes.clone() } else { Vec::new() },
            held: if let Some(Hand::Holding(pickup)) = *hand { Some(pickup) } else { None },
            effects: vehicles.controls().effects,
            ..self.race
        }
    }

    pub(crate) fn view(&self) -> PickupView {
        self.shown.clone()
    }

    /// What the player holds, if it has only just got it.
    pub(crate) fn new_pickup(&self, now: f64) -> Option<Pickup> {
        let Hand::Holding(pickup) = self.shown.hand? else { return None };
        let is_new = |cue: &Cue| cue.kind == CueKind::Got(pickup) && now - cue.time < NEW_S;
        self.shown.cues.iter().any(is_new).then_some(pickup)
    }

    pub(crate) fn takedowns(&self, now: f64) -> Vec<WreckNotice> {
        let notice = |&Cue { time, player, kind }: &Cue| match kind {
            CueKind::FellTo(by) => {
                Some(WreckNotice { victim: player, by: Some(by), age_s: now - time })
            }
            _ => None,
        };
        self.shown.cues.iter().filter_map(notice).collect()
    }
}

fn use_pickup(at: &mut Moment, pickup: Pickup) {
    let (me, spec) = (at.me(), at.kind.spec());
    let back = -me.velocity.with_y(0.0).normalize_or(me.forward());
    let behind = me.position + back * (spec.radius + DROP_M);
    let map = at.vehicles.map().clone();
    let on_ground = |spot: Vec3| spot.with_y(map.top(spot).max(map.floor(spot)));
    match pickup {
        Pickup::Oil => {
            let position = if spec.medium == Medium::Air { behind } else { on_ground(behind) };
            return at
                .report(Act::Oil(PackedPose::pack(&Motion { position, ..Motion::default() })));
        }
        Pickup::Barrels => {
            for side in [-1.0, 0.0, 1.0] {
                let spot = on_ground(behind + back.cross(Vec3::Y) * side * BARREL_GAP_M);
                at.vehicles.drop_barrel(spot + Vec3::Y * 1.1, -back * 2.0);
            }
        }
        Pickup::Ram => at.vehicles.change_effects(Effects::with_ram),
        Pickup::Rocket => at.vehicles.change_effects(Effects::with_rocket),
        Pickup::Shock => {}
    }
    at.report(Act::Use(pickup));
}

/// As of each racer's last gate. It is a half for one who is alone.
fn share_ahead(session: &Session, own: &Record) -> f32 {
    let rank = |record: &Record| (record.count, Reverse(record.time_ms));
    let (ahead, all) = session.ledger().records().fold((0u8, 0u8), |(ahead, all), (_, record)| {
        (ahead + u8::from(rank(record) > rank(own)), all + 1)
    });
    if all > 1 { f32::from(ahead) / f32::from(all - 1) } else { 0.5 }
}

/// The millisecond in which the box was reached is the dice.
fn draw(kind: Kind, behind: f32, time_ms: u32) -> Pickup {
    let weight = |pickup: Pickup| match (ODDS[pickup as usize], pickup, kind.spec().medium) {
        (_, Pickup::Barrels, Medium::Air) => 0.0,
        ([first, last], ..) => first + (last - first) * behind,
    };
    let roll = (time_ms.wrapping_mul(0x9e37_79b1) >> 8) as f32 / (1 << 24) as f32;
    let mut left = roll * Pickup::ALL.map(weight).iter().sum::<f32>();
    let is_drawn = |pickup: &Pickup| {
        left -= weight(*pickup);
        left < 0.0
    };
    Pickup::ALL.into_iter().find(is_drawn).unwrap_or(Pickup::Shock)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_last_gets_speed_the_leader_gets_things_to_drop_and_an_aircraft_gets_no_barrels() {
        let counts = |kind, behind| {
            let draws =
                Vec::from_iter((0..1200).map(|frame| draw(kind, behind, 9000 + 17 * frame)));
            Pickup::ALL.map(|pickup| draws.iter().filter(|&&it| it == pickup).count())
        };
        assert!(matches!(counts(Kind::Car, 0.0), [(500..), (280..), (180..), (80..), 0]));
        assert!(matches!(counts(Kind::Car, 1.0), [0, 0, (160..), (360..), (560..)]));
        assert!(matches!(counts(Kind::Drone, 0.5), [(1..), 0, (1..), (1..), (1..)]));
    }
}
