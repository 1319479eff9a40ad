//! Football: a team's best placed player gets behind the ball, and drives it at the other goal. One
//! more keeps goal, and the rest wait for the ball to come out.

use glam::Vec3;

use super::Aim;
use crate::curve::{ease, left_of, level};
use crate::{GRAVITY, Motion, MotionExt, Pitch};

/// In m/s, when it is lined up, and when it is not.
const SHOT_SPEED: f32 = 24.0;
const TURNING_SPEED: f32 = 13.0;
/// In m/s². It keeps to a speed at which this would take it through its aim, or it would circle that.
const CORNERING: f32 = 8.0;
/// The furthest ahead of the ball that it aims.
const LEAD_S: f32 = 1.0;
/// How far it turns a shot against the ball's drift across it, in radians for each m/s.
const ALLOWANCE: f32 = 0.035;
/// How far behind the ball's centre it aims, at the least and at the most.
const RUN_UP_M: [f32; 2] = [1.2, 14.0];
/// How wide of the ball it passes, to get behind it.
const BERTH_M: f32 = 6.0;
/// It backs up to face a ball that is this close beside it, which it would only circle.
const CRAMPED_M: f32 = 7.0;
/// A keeper waits this share of the way from its goal to the ball.
const GUARD_SHARE: f32 = 0.3;
/// The others wait this far behind the ball, and no nearer to their own goal.
const SUPPORT_M: f32 = 22.0;
/// A team mate that is slower than this, in m/s, may be parked or stuck, and is not left the ball.
const IDLE_SPEED: f32 = 2.0;
/// How far it keeps its aim from the walls.
const WALL_MARGIN_M: f32 = 1.5;

#[derive(Default)]
pub(super) struct Footballer {
    is_backing: bool,
}

impl Footballer {
    pub(super) fn aim(
        &mut self,
        me: &Motion,
        mates: &[Motion],
        ball: &Motion,
        pitch: &Pitch,
        own_end: usize,
    ) -> Aim {
        let (home, target) = (pitch.goal(own_end), pitch.goal(1 - own_end));
        let inside = |point: Vec3| {
            let room = Vec3::new(pitch.half.x, 0.0, pitch.half.y) - WALL_MARGIN_M;
            pitch.centre + level(point - pitch.centre).clamp(-room.with_y(0.0), room.with_y(0.0))
        };
        if (me.position.x - pitch.centre.x).abs() > pitch.half.x {
            // Out of the net, by its mouth.
            return Aim { point: pitch.centre, speed: TURNING_SPEED / 2.0 };
        }
        let distance = level(ball.position - me.position).length();
        if let Some(post) = post(me, mates, ball.position, pitch, own_end) {
            return wait_at(me, inside(post));
        }

        let lead_s = (distance / me.velocity.length().max(12.0)).min(LEAD_S);
        let spot = inside(ball.position + ball.velocity * lead_s);
        // Beyond the line, so that a ball along the end wall is still sent inwards.
        let shot = level(target + (target - home).normalize() * 2.0 - spot).normalize_or(Vec3::X);
        let drift = level(ball.velocity).reject_from_normalized(shot);
        let shot = (shot - drift * ALLOWANCE).normalize();
        let approach = level(spot - me.position).normalize_or(shot);
        let off_line = approach.angle_between(shot);
        let run_up = (0.7 * distance * ease(0.0, 0.45, off_line)).clamp(RUN_UP_M[0], RUN_UP_M[1]);
        let side = left_of(shot) * -left_of(shot).dot(approach).signum();
        let round = (side - shot) * BERTH_M * ease(1.3, 2.2, off_line);
        let point = inside(spot - shot * run_up + round);

        let way = level(point - me.position);
        let facing = way.normalize_or_zero().dot(me.forward());
        let least_facing = if self.is_backing { 0.8 } else { 0.2 };
        self.is_backing = way.length() < CRAMPED_M * if self.is_backing { 2.0 } else { 1.0 }
            && facing < least_facing
            && me.velocity.dot(me.forward()) < 8.0;
        let care = ease(0.4, 1.0, off_line) * ease(35.0, 15.0, distance);
        let speed = SHOT_SPEED + (TURNING_SPEED - SHOT_SPEED) * care;
        let curvature = 2.0 * (1.0 - facing.clamp(0.0, 1.0).powi(2)).sqrt() / way.length().max(0.1);
        let speed = speed.min((CORNERING / curvature).sqrt().max(6.0));
        Aim { point, speed: if self.is_backing { -8.0 } else { speed } }
    }
}

/// Where to wait, unless it is the one to go for the ball. Each bot works out the same roles from
/// what it sees, and takes a person for one of themselves.
fn post(me: &Motion, mates: &[Motion], ball: Vec3, pitch: &Pitch, own_end: usize) -> Option<Vec3> {
    let (home, target) = (pitch.goal(own_end), pitch.goal(1 - own_end));
    // Speed towards the ball counts, so whoever has set off keeps the job.
    let handicap_m = |player: &Motion| {
        let (way, distance) = level(ball - player.position).normalize_and_length();
        let wrong_side = 1.0 - way.dot(level(target - ball).normalize_or_zero());
        distance + 8.0 * wrong_side
            - 3.0 * way.dot(player.forward())
            - 0.5 * way.dot(player.velocity)
    };
    let moving = mates.iter().filter(|mate| mate.velocity.length() > IDLE_SPEED);
    let striker = moving.min_by(|a, b| handicap_m(a).total_cmp(&handicap_m(b)));
    let striker = striker.filter(|mate| handicap_m(mate) < handicap_m(me))?.position;

    let goal_mouth = home.lerp(ball, GUARD_SHARE);
    let others = || mates.iter().map(|mate| mate.position).filter(|&at| at != striker);
    let nearest = others().min_by(|a, b| a.distance(goal_mouth).total_cmp(&b.distance(goal_mouth)));
    let Some(keeper) =
        nearest.filter(|at| at.distance(goal_mouth) < me.position.distance(goal_mouth))
    else {
        return Some(goal_mouth);
    };
    // The rest spread across the pitch, in the order in which they already are.
    let lane = others().filter(|&at| at != keeper && at.z < me.position.z).count() as f32;
    let across = (2.0 * lane + 1.0) / (mates.len() - 1) as f32 - 1.0;
    let upfield = (target - home).normalize();
    let depth = ((ball - home).dot(upfield) - SUPPORT_M).max(SUPPORT_M);
    Some(home + upfield * depth + Vec3::Z * across * pitch.half.y)
}

/// It backs up to a place that is close behind it, and so keeps facing the play.
fn wait_at(me: &Motion, post: Vec3) -> Aim {
    let (way, distance) = level(post - me.position).normalize_and_length();
    let speed = (distance - 3.0).clamp(0.0, SHOT_SPEED);
    if way.dot(me.forward()) < -0.3 && distance < SUPPORT_M {
        return Aim { point: me.position - way * distance, speed: -speed };
    }
    Aim { point: post, speed }
}

/// Whether the ball is about to pass over its roof, within the reach of a jump.
pub(super) fn should_jump(me: &Motion, ball: &Motion) -> bool {
    let (offset, closing) =
        (level(ball.position - me.position), level(me.velocity - ball.velocity));
    let meet_s = offset.dot(closing) / closing.length_squared().max(1.0);
    let height =
        ball.position.y - me.position.y + (ball.velocity.y - GRAVITY * meet_s / 2.0) * meet_s;
    (0.3..0.55).contains(&meet_s)
        && offset.distance(closing * meet_s) < 2.0
        && (1.7..3.6).contains(&height)
}
