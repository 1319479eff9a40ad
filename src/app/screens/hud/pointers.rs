//! Arrows round the player's vehicle, towards what matters and is out of the picture.

use glam::{Vec2, Vec3, Vec3Swizzles, vec2};

use crate::app::colour::Colour;
use crate::app::scene::Camera;
use crate::app::ui::theme::{ACCENT, INK};
use crate::app::ui::{Icon, Rect, Ui};
use shunt_game::replication::Mode;
use shunt_game::{MatchView, View};

/// A rival's arrow is largest at the first of these distances, and gone at the second.
const RANGE_M: [f32; 2] = [6.0, 55.0];

/// From the bottom, so that the speedometer and the Reset button never hide a mark that is behind.
const BADGE_CLEARANCE: f32 = 17.5;

/// Where the round wants the player: at the next gate, at the ball, or back in the arena.
pub(super) fn mark(round: &MatchView) -> Option<(Vec3, Icon)> {
    let arena =
        round.time_to_return_s.and(round.arena.as_ref()).map(|it| (it.centre, Icon::Target));
    let ball = round.football.as_ref().map(|board| (board.ball, Icon::Ball));
    round.lap.map(|lap| (lap.next_gate.centre, Icon::Flag)).or(ball).or(arena)
}

/// A rival has a plain arrow of its colour. The mark has a badge with its icon.
pub(super) fn draw(ui: &mut Ui, view: &View, camera: &Camera, mark: Option<(Vec3, Icon)>) {
    let (whole, [own, others @ ..]) = (ui.display.whole(), &view.vehicles[..]) else { return };
    let towards = |place| {
        let out = bearing(camera, whole, own.motion.position, place)?;
        Some((whole.at(0.5, 0.6) + out * vec2(0.32, 0.2) * whole.h.min(whole.w / 1.7), out))
    };
    for other in others.iter().filter(|other| other.mode != Mode::Ghost) {
        let distance = other.motion.position.distance(own.motion.position);
        let nearness = ((RANGE_M[1] - distance) / (RANGE_M[1] - RANGE_M[0])).min(1.0);
        if let Some((at, out)) = towards(other.motion.position).filter(|_| nearness > 0.0) {
            let paint = Colour::paint(other.profile.colour);
            arrow(ui, at, out, 1.1 + 1.1 * nearness, paint, (nearness * 5.0).min(1.0));
        }
    }
    if let Some(((at, out), icon)) = mark.and_then(|(place, icon)| Some((towards(place)?, icon))) {
        let at = (at - out * 2.0).min(ui.safe().at(1.0, 1.0) - Vec2::Y * BADGE_CLEARANCE);
        arrow(ui, at + out * 3.6, out, 2.8, Colour::WHITE, 1.0);
        ui.canvas.circle(at, 3.5, Colour::WHITE);
        ui.canvas.circle(at, 3.0, INK);
        ui.icon(Rect::around(at, 3.8, 3.8), icon, ACCENT);
    }
}

fn arrow(ui: &mut Ui, at: Vec2, out: Vec2, size: f32, colour: Colour, opacity: f32) {
    for (size, colour) in [(size + 0.55, INK.faded(0.7)), (size, colour)] {
        let corners = [out * 1.15, (out.perp() - out) * 0.62, (-out.perp() - out) * 0.62];
        ui.canvas.polygon(&corners.map(|corner| at + corner * size), colour.faded(opacity));
    }
}

/// Which way `place` lies from the player, with up the screen for ahead. `None` while it is in view.
pub(super) fn bearing(camera: &Camera, screen: Rect, own: Vec3, place: Vec3) -> Option<Vec2> {
    if camera.project(place, vec2(screen.w, screen.h)).is_some_and(|at| screen.contains(at)) {
        return None;
    }
    let (ahead, offset) = ((camera.target - camera.eye).xz(), (place - own).xz());
    vec2(ahead.perp_dot(offset), -ahead.dot(offset)).try_normalize()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::app::parked;
    use crate::app::scene::ChaseCamera;
    use shunt_sim::Kind;

    #[test]
    fn an_arrow_points_the_way_to_turn_and_only_at_what_is_out_of_view() {
        let view = parked::view(&[Kind::Car]);
        let (camera, own) = (ChaseCamera::default().follow(&view, 0.0), view.vehicles[0].motion);
        let towards = |local: Vec3| {
            let place = own.position + own.rotation * local * 30.0;
            bearing(&camera, Rect::new(0.0, 0.0, 150.0, 68.0), own.position, place).map(Vec2::round)
        };
        assert_eq!(towards(Vec3::Z), None);
        assert_eq!(towards(Vec3::X), Some(-Vec2::X), "a vehicle's +X is its left");
        assert_eq!(towards(-Vec3::Z), Some(Vec2::Y));
    }
}
