//! Cameras: the one that chases the player, and the one that shows a vehicle off in the menus.

use std::f32::consts::{PI, TAU};

use glam::{Mat4, Quat, Vec2, Vec3, Vec3Swizzles, Vec4, vec2, vec3};

use super::sky::VISIBILITY_M;
use crate::app::hits;
use crate::app::model_file::ModelFile;
use shunt_game::{VehicleView, View};
use shunt_sim::{Kind, Map, MotionExt};

/// Far out, because Android's depth buffer has only 16 bits.
const NEAR_M: f32 = 1.0;
/// The vertical field of view when still, and what top speed adds to it, in radians.
const FIELD_OF_VIEW: [f32; 2] = [0.86, 0.24];
/// A squarer screen than this sees more above and below, and no less to the sides.
const NARROWEST_ASPECT: f32 = 1.7;
const GROUND_CLEARANCE_M: f32 = 1.1;
/// An impact that changes the player's velocity by this much shakes the camera fully.
const FULL_SHAKE_M_PER_S: f32 = 14.0;
const SHAKE_FADE_PER_S: f32 = 2.2;
/// How much a full shake narrows the field of view.
const PUNCH_RAD: f32 = 0.07;
/// How much a boost widens it, and the share by which the camera then falls back.
const KICK_RAD: f32 = 0.13;
const KICK_BACK: f32 = 0.06;
/// The eye prefers to be the first of these from a wall, and is never nearer than the second.
const WALL_MARGIN_M: [f32; 2] = [0.7, 0.2];
/// A vehicle begins to count as tumbling when its up axis is this low, and does fully at the second.
const UPSET_UP: [f32; 2] = [0.55, 0.35];
const WRECK_ORBIT_RAD_PER_S: f32 = 0.3;
const BALL_NEAR_M: f32 = 4.0;
/// After a reset that moves the vehicle further than this, the camera cuts instead of swinging round.
const CUT_M: f32 = 3.0;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Camera {
    pub eye: Vec3,
    pub target: Vec3,
    pub roll_rad: f32,
    pub field_of_view_rad: f32,
    /// Slides the picture, in half-screens, with y up.
    pub shift: Vec2,
}

impl Camera {
    pub(crate) fn new(eye: Vec3, target: Vec3, field_of_view_rad: f32) -> Self {
        Self { eye, target, field_of_view_rad, ..Self::default() }
    }

    /// Looks at a vehicle from `angle_rad` to the left of its nose, framed to its size.
    pub(crate) fn close_up(vehicle: &VehicleView, angle_rad: f32) -> Self {
        let (motion, size) = (vehicle.motion, vehicle.kind.spec().radius);
        let out = Quat::from_rotation_y(angle_rad) * motion.forward().with_y(0.0);
        let eye = motion.position + (out * 3.9 + Vec3::Y * 0.85) * size;
        Self { shift: vec2(0.42, -0.06), ..Self::new(eye, motion.position, 0.62) }
    }

    /// Looks at `target` from `offset` away, or from nearer if something is in between.
    pub(crate) fn watching(map: &Map, target: Vec3, offset: Vec3) -> Self {
        Self::new(in_sight(map, target, target + offset), target, 0.7)
    }

    /// High over a spot in the player's arena, with -z up the screen. In a small one it hardly moves.
    pub(crate) fn overhead(view: &View, spot: Vec3) -> Self {
        let arena = view.map.arena(view.vehicles.first().map_or(Kind::Car, |own| own.kind));
        let target = arena.centre.lerp(spot, (arena.radius / 60.0).min(0.9));
        let height_m = (1.7 * arena.radius).min(40.0);
        Self::new(target + vec3(0.0, 1.0, 0.7) * height_m, target, 0.8)
    }

    /// The same view of the player's vehicle from its other end.
    pub(crate) fn turned_round(self, view: &View) -> Self {
        let Some(own) = view.vehicles.first().map(|own| own.motion.position) else { return self };
        let opposite = |point: Vec3| (2.0 * own - point).with_y(point.y);
        let eye = inside_walls(&view.map, own, opposite(self.eye), WALL_MARGIN_M[1]);
        let (eye, target) = (in_sight(&view.map, own, eye), opposite(self.target));
        Self { eye, target, roll_rad: -self.roll_rad, ..self }
    }

    /// Zoomed so that a screen of this shape spans this many metres at the target.
    pub(crate) fn spanning(self, size_m: Vec2) -> Self {
        let height_m = size_m.y.min(size_m.x / NARROWEST_ASPECT);
        let field_of_view_rad = 2.0 * (height_m / 2.0).atan2(self.eye.distance(self.target));
        Self { field_of_view_rad, ..self }
    }

    pub(super) fn view_projection(&self, size_px: Vec2) -> Mat4 {
        let aspect = size_px.x / size_px.y.max(1.0);
        let zoom = (aspect / NARROWEST_ASPECT).min(1.0) / (self.field_of_view_rad / 2.0).tan();
        let (near, far) = (NEAR_M, VISIBILITY_M * 1.1);
        let projection = Mat4::from_cols(
            Vec4::X * zoom / aspect,
            Vec4::Y * zoom,
            Vec4::new(-self.shift.x, -self.shift.y, (far + near) / (near - far), -1.0),
            Vec4::Z * 2.0 * far * near / (near - far),
        );
        projection * Mat4::from_rotation_translation(self.orientation(), self.eye).inverse()
    }

    /// The camera looks along its own -Z.
    pub(super) fn orientation(&self) -> Quat {
        let back = (self.eye - self.target).normalize_or(Vec3::Z);
        Quat::from_rotation_y(back.x.atan2(back.z))
            * Quat::from_rotation_x(-back.y.clamp(-1.0, 1.0).asin())
            * Quat::from_rotation_z(self.roll_rad)
    }

    /// Where a point shows on a screen of this size, unless it is behind the camera.
    pub(crate) fn project(&self, point: Vec3, size: Vec2) -> Option<Vec2> {
        let clip = self.view_projection(size) * point.extend(1.0);
        (clip.w > NEAR_M).then(|| (vec2(clip.x, -clip.y) / clip.w + 1.0) * size / 2.0)
    }
}

/// It stays level with the vehicle along the ground, and lags only in heading and height. While the
/// vehicle tumbles, it holds its heading and stands back.
#[derive(Default)]
pub(crate) struct ChaseCamera {
    /// While there is one, the camera faces it from beyond the vehicle, in place of the way ahead.
    pub ball: Option<Vec3>,
    /// The kind, its count of resets and where it was.
    following: Option<(Kind, u8, Vec3)>,
    heading_rad: f32,
    height_m: f32,
    slope: f32,
    speed_share: f32,
    /// Rises quickly to 1 in a boost, and falls slowly after it.
    kick: f32,
    roll_rad: f32,
    /// 0 while the vehicle is under control, and 1 while it tumbles or is a wreck.
    upset: f32,
    /// How far it has stood back for that, from 0 to 1.
    retreat: f32,
    /// How far walls have moved the eye.
    wall_push: Vec3,
    shake: f32,
    shake_s: f32,
}

impl ChaseCamera {
    pub(crate) fn follow(&mut self, view: &View, dt_s: f32) -> Camera {
        let Some(own) = view.vehicles.first() else { return Camera::default() };
        let (chase, motion, map) = (&ModelFile::of(own.kind).camera, own.motion, &*view.map);
        let before = self.following.replace((own.kind, own.resets, motion.position));
        let fresh = before.is_none_or(|(kind, resets, position)| {
            kind != own.kind || (resets != own.resets && position.distance(motion.position) > CUT_M)
        });
        let ease = |rate: f32| if fresh { 1.0 } else { 1.0 - (-rate * dt_s).exp() };

        let is_hit_hard = hits::jolts(view).any(|jolt| jolt > FULL_SHAKE_M_PER_S);
        let upset = if is_hit_hard { 1.0 } else { upset(own) };
        self.upset = (self.upset * (1.0 - ease(2.0))).max(upset);
        self.retreat += (self.upset - self.retreat) * ease(3.0);
        let steady = 1.0 - self.upset;
        let (nose, travel) = (motion.forward().xz(), motion.velocity.xz());
        let onwards =
            travel / travel.length().max(8.0) * travel.normalize_or_zero().dot(nose).max(0.0);
        let wanted = nose * (1.0 - chase.drift) + onwards * chase.drift;
        // Close to the ball, the way to it swings too fast to follow.
        let to_ball = self.ball.map(|ball| ball - motion.position);
        let held = vec2(self.heading_rad.sin(), self.heading_rad.cos()) * BALL_NEAR_M;
        let wanted =
            to_ball.map_or(wanted, |way| way.xz() + held * f32::from(way.length() < BALL_NEAR_M));
        let turn = (wanted.x.atan2(wanted.y) - self.heading_rad + PI).rem_euclid(TAU) - PI;
        let orbit = if own.damage.is_wreck() { WRECK_ORBIT_RAD_PER_S * dt_s } else { 0.0 };
        self.heading_rad = (self.heading_rad + turn * ease(chase.follow * steady) + orbit) % TAU;
        self.height_m += (motion.position.y - self.height_m) * ease(4.0 + 5.0 * steady);
        let slope = steady * motion.velocity.y / travel.length().max(20.0);
        let slope = to_ball.map_or(slope, |way| way.y / (way.xz().length() + chase.distance));
        self.slope += (slope - self.slope) * ease(2.0);
        self.speed_share +=
            ((travel.length() / own.kind.spec().top_speed).min(1.2) - self.speed_share) * ease(2.5);
        let boost = own.controls.boost;
        self.kick += (f32::from(boost) - self.kick) * ease(if boost { 9.0 } else { 2.5 });
        let lean = (motion.rotation * Vec3::X).y;
        self.roll_rad += (-lean * steady * chase.roll - self.roll_rad) * ease(6.0);

        let anchor = motion.position.with_y(self.height_m);
        let facing = vec3(self.heading_rad.sin(), 0.0, self.heading_rad.cos());
        let ahead = facing.with_y(self.slope.clamp(-0.4, 0.25) * 0.7);
        let (distance, jolt) = (
            chase.distance * (1.0 + 0.2 * self.retreat + KICK_BACK * self.kick),
            self.shake(view, dt_s),
        );
        let height = chase.height * (1.0 + 0.35 * self.retreat);
        let free = anchor - ahead * distance + Vec3::Y * height + jolt * 0.3;

        // It eases away from a wall that is near, so that it seldom has to be forced.
        let push = inside_walls(map, motion.position, free, WALL_MARGIN_M[0]) - free;
        let rate = if push.length() > self.wall_push.length() { 12.0 } else { 4.0 };
        self.wall_push += (push - self.wall_push) * ease(rate);
        let eye = inside_walls(map, motion.position, free + self.wall_push, WALL_MARGIN_M[1]);
        // Close in, it rises and widens to keep both the vehicle and the way ahead in the picture.
        let cramped = (1.0 - eye.xz().distance(anchor.xz()) / distance).clamp(0.0, 1.0);
        let eye = eye + Vec3::Y * cramped * 0.5 * chase.height;
        let target = anchor + Vec3::Y * chase.aim + facing * cramped * cramped * 0.06 * distance;
        // It looks up and widens for a high ball, which would be behind the scoreboard.
        let raised = self.ball.map_or(0.0, |_| self.slope.clamp(0.0, 0.5));
        let target = target + Vec3::Y * raised * 0.45 * distance;
        let punch = PUNCH_RAD * self.shake * self.shake * (self.shake_s * 20.0).min(1.0);
        Camera {
            eye: in_sight(map, motion.position, eye),
            target: target + jolt * 0.1,
            roll_rad: self.roll_rad + jolt.z * 0.05,
            field_of_view_rad: FIELD_OF_VIEW[0]
                + FIELD_OF_VIEW[1] * self.speed_share
                + KICK_RAD * self.kick
                + 0.7 * cramped.max(raised)
                - punch,
            shift: Vec2::ZERO,
        }
    }

    fn shake(&mut self, view: &View, dt_s: f32) -> Vec3 {
        let added = hits::jolts(view).sum::<f32>() / FULL_SHAKE_M_PER_S;
        self.shake = ((self.shake - SHAKE_FADE_PER_S * dt_s).max(0.0) + added).min(1.0);
        self.shake_s = if self.shake > 0.0 { self.shake_s + dt_s } else { 0.0 };
        (vec3(47.0, 61.0, 37.0) * self.shake_s + 1.0).map(f32::sin) * self.shake.powf(1.5)
    }
}

/// From 0 to 1: how little the vehicle's nose says about where it is going.
fn upset(own: &VehicleView) -> f32 {
    let share = |value: f32, [from, to]: [f32; 2]| ((value - from) / (to - from)).clamp(0.0, 1.0);
    let most_turn = own.kind.spec().max_turn_rate;
    // A bike flicks from one lean to the other fast, so roll shows only in the tilt.
    let spin = own.motion.spin.reject_from_normalized(own.motion.forward()).length();
    let spinning = share(spin, [most_turn + 1.0, most_turn + 3.0]);
    share(own.motion.up().y, UPSET_UP).max(spinning).max(own.damage.is_wreck().into())
}

/// `eye`, slid along any wall until it is on the vehicle's side of it. The wall is looked for level
/// with the vehicle, because a low one hides the vehicle and yet lets the eye pass over it.
fn inside_walls(map: &Map, vehicle: Vec3, mut eye: Vec3, margin_m: f32) -> Vec3 {
    // Twice, for a corner.
    for _ in 0..2 {
        let (way, reach) = (eye - vehicle).with_y(0.0).normalize_and_length();
        let hit = map.cast(vehicle, way, reach + 4.0 * margin_m);
        let Some(wall) = hit.filter(|hit| hit.normal.y.abs() < 0.5) else { break };
        let out = wall.normal.with_y(0.0).normalize() * -wall.normal.dot(way).signum();
        eye += out * (margin_m - (eye - vehicle - way * wall.distance).dot(out)).max(0.0);
    }
    eye
}

/// `eye`, above the ground and nearer than anything between it and the vehicle.
fn in_sight(map: &Map, vehicle: Vec3, eye: Vec3) -> Vec3 {
    let lifted = |point: Vec3| point.with_y(point.y.max(map.floor(point) + GROUND_CLEARANCE_M));
    let (way, reach) = (lifted(eye) - vehicle).normalize_and_length();
    let clear_m = map.cast(vehicle, way, reach).map_or(reach, |hit| hit.distance * 0.85);
    lifted(vehicle + way * clear_m)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::app::parked;
    use shunt_game::{ImpactView, MatchMode, Rules};
    use shunt_sim::{Layout, MapId};

    const SCREEN: Vec2 = vec2(2.0, 1.0);

    #[test]
    fn every_kind_stays_in_the_middle_of_the_picture_even_after_a_reset() {
        for kind in Kind::ALL {
            let (mut view, mut chase) = (parked::view(&[kind]), ChaseCamera::default());
            chase.follow(&view, 0.016);
            let own = &mut view.vehicles[0];
            own.resets += 1;
            own.motion.position.y += 40.0;
            own.motion.rotation *= Quat::from_rotation_y(PI);
            let (motion, camera) = (own.motion, chase.follow(&view, 0.016));
            let shown = camera.project(motion.position, SCREEN).unwrap();
            assert!(shown.distance(vec2(1.0, 0.65)) < 0.15, "{kind} shows at {shown}");
            assert!((motion.position - camera.eye).dot(motion.forward()) > 3.0);
            let behind = motion.position - motion.forward() * 30.0;
            let shown = camera.turned_round(&view).project(behind, SCREEN).unwrap();
            assert!(shown.distance(vec2(1.0, 0.45)) < 0.25, "{kind} looks back at {shown}");
        }
    }

    #[test]
    fn it_never_leaves_the_arena_or_loses_the_vehicle_at_any_angle_to_the_wall() {
        for kind in [Kind::Car, Kind::Bike, Kind::Drone] {
            let (mut view, mut chase) = (parked::view(&[kind]), ChaseCamera::default());
            let arena = view.map.arena(Kind::Car).clone();
            let [first, second] = [0, 1].map(|gap| arena.entrances[gap].to_radians());
            let out = Quat::from_rotation_y(first.midpoint(second)) * Vec3::Z;
            let spot = arena.centre + out * (arena.radius - 0.6 - kind.spec().radius);
            let mut last: Option<Vec3> = None;
            for frame in 0..400 {
                let heading = Quat::from_rotation_y(frame as f32 * 0.02) * out;
                view.vehicles[0].motion = view.map.resting(kind, spot.x, spot.z, heading);
                let (own, camera) = (view.vehicles[0].motion.position, chase.follow(&view, 0.016));
                let eye = camera.eye;
                assert!(
                    eye.xz().distance(arena.centre.xz()) < arena.radius - 0.45,
                    "{kind} {frame}"
                );
                assert!(eye.y > view.map.floor(eye) + 1.0);
                let shown = camera.project(own, SCREEN).unwrap();
                assert!(shown.cmpgt(Vec2::ZERO).all() && shown.y < 0.85, "{kind} shows at {shown}");
                assert!(
                    last.replace(eye).is_none_or(|last| last.distance(eye) < 0.5),
                    "{kind} {frame}"
                );
            }
        }
    }

    #[test]
    fn every_start_of_every_round_leaves_it_room_behind_the_vehicle() {
        let modes = [MatchMode::Race, MatchMode::Derby, MatchMode::Football];
        for (mode, kind) in modes.into_iter().flat_map(|mode| Kind::ALL.map(|kind| (mode, kind))) {
            let rules = Rules::new(mode, MapId::Island).on(kind.spec().medium);
            for map in rules.maps().filter(|_| rules.vehicles.fit(kind) == kind) {
                let mut view = parked::view_on(map, &[kind]);
                for slot in 0..16 {
                    let start = match mode {
                        MatchMode::Race => view.map.start(kind, Layout::Race, slot),
                        MatchMode::Derby => view.map.start(kind, Layout::Derby, slot),
                        _ => view.map.kick_off(kind, usize::from(slot % 2), slot / 2),
                    };
                    view.vehicles[0].motion = start;
                    let eye = ChaseCamera::default().follow(&view, 0.0).eye;
                    let behind = (start.position - eye).with_y(0.0).dot(start.forward());
                    let share = behind / ModelFile::of(kind).camera.distance;
                    assert!(share > 0.8, "{share} for {kind} {slot} of a {mode} on {map}");
                }
            }
        }
    }

    #[test]
    fn it_holds_its_heading_and_stays_level_while_the_car_tumbles() {
        let (mut view, mut chase) = (parked::view(&[Kind::Car]), ChaseCamera::default());
        let heading = |camera: Camera| (camera.target - camera.eye).xz().normalize();
        let before = heading(chase.follow(&view, 0.016));
        let motion = &mut view.vehicles[0].motion;
        motion.spin = motion.rotation * vec3(2.0, 4.0, 7.0);
        for _ in 0..120 {
            view.vehicles[0].motion = view.vehicles[0].motion.coasted(0.016);
            let camera = chase.follow(&view, 0.016);
            assert!(heading(camera).angle_to(before).abs() < 0.2 && camera.roll_rad == 0.0);
        }
    }

    #[test]
    fn the_ball_camera_shows_the_vehicle_and_a_ball_on_any_side() {
        let (view, mut chase) = (parked::view(&[Kind::Car]), ChaseCamera::default());
        let own = view.vehicles[0].motion.position;
        for way in [vec3(-30.0, 0.5, 0.0), vec3(0.0, 7.0, 12.0), vec3(2.0, 0.5, -2.0)] {
            chase.ball = Some(own + way);
            let camera = (0..120).map(|_| chase.follow(&view, 0.016)).last().unwrap();
            for shown in [own, own + way].map(|it| camera.project(it, SCREEN).unwrap()) {
                assert!(
                    (shown - vec2(1.0, 0.55)).abs().cmplt(vec2(0.2, 0.38)).all(),
                    "{way}: {shown}"
                );
            }
        }
    }

    #[test]
    fn an_impact_shakes_the_camera_and_then_it_settles() {
        let (mut view, mut chase) = (parked::view(&[Kind::Car]), ChaseCamera::default());
        let still = chase.follow(&view, 0.016).eye;
        let player = view.vehicles[0].player;
        view.impacts.push(ImpactView { player, other: None, point: still, strength: 12.0 });
        assert!(chase.follow(&view, 0.016).eye.distance(still) > 0.1);
        view.impacts.clear();
        assert!(chase.follow(&view, 1.0).eye.distance(still) < 0.001);
    }
}
