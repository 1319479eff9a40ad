//! The end of a cup: the best three drop onto the podium, and then come the trophy and the awards.

use std::sync::Arc;

use glam::{Affine3A, Quat, Vec3, vec2, vec3};

use super::podium::{METALS, confetti};
use crate::app::colour::Colour;
use crate::app::parked;
use crate::app::scene::{Camera, Podium};
use crate::app::shot::Shot;
use crate::app::ui::theme::{ACCENT, CORNER, INK};
use crate::app::ui::{Rect, THUMB, Text, Ui};
use shunt_game::{Award, CupRow, CupTable, Horn};
use shunt_sim::{Kind, Map, Motion};

/// When the first, the second and the third land.
const LANDS_S: [f32; 3] = [3.4, 2.0, 1.0];
const TROPHY_S: f32 = 4.3;
const AWARDS_S: f32 = 5.0;
/// The podium stands on the road, this far past the start line, where every map is clear and level.
const PAST_LINE_M: f32 = 14.0;
/// The width and the height that must be in the picture.
const FRAMED_M: [f32; 2] = [16.5, 7.0];
const CAMERA_M: f32 = 19.0;

/// Draws the names and the awards in `room`, and returns the picture to go behind them.
pub(super) fn draw(
    ui: &mut Ui,
    mut room: Rect,
    cup: &CupTable,
    map: Arc<Map>,
    time_s: f32,
) -> Shot {
    let (best, awards) = (&cup.rows[..cup.rows.len().min(3)], Vec::from_iter(cup.awards()));
    let strip = room.cut_bottom(THUMB - 1.0).centred(36.0 * awards.len() as f32, THUMB);
    // On a wide screen, the trophy has room between the title and the buttons.
    let rise = ((room.w - 90.0) / 4.0).clamp(0.0, THUMB);
    let room = Rect { y: room.y - rise, h: room.h + rise, ..room };
    let mut view =
        parked::view_on(map.id, &Vec::from_iter(best.iter().map(|row| row.profile.kind)));
    view.map = map;
    let course = view.map.course(Kind::Car);
    let (spot, ahead) = (course.point(PAST_LINE_M), course.direction(PAST_LINE_M));
    let facing = Quat::from_rotation_y(ahead.x.atan2(ahead.z));
    let steps = Affine3A::from_rotation_translation(facing, spot);

    for (index, (vehicle, row)) in view.vehicles.iter_mut().zip(best).enumerate() {
        let (since_s, spec) = (time_s - LANDS_S[index], vehicle.kind.spec());
        // Wheels hang a little, since the physics knows of no podium under them.
        let up = Vec3::Y * (spec.rest_height.max(spec.hull.y) + 0.1 + drop_m(since_s));
        let turn = [0.55 * since_s.max(0.0) - 0.6, 0.6, -0.6][index];
        let position = steps.transform_point3(Podium::TOPS[index] + up);
        let rotation = facing * Quat::from_rotation_y(turn);
        vehicle.motion = Motion { position, rotation, ..Motion::default() };
        vehicle.profile = Arc::new(row.profile.clone());
        view.horns.extend((0.0..Horn::BLAST_S).contains(&since_s.into()).then_some(vehicle.player));
    }
    view.props.clear();
    let hover = 2.5 + 0.08 * (2.0 * time_s).sin() + 5.0 * (TROPHY_S - time_s).max(0.0).powi(2);
    let trophy = Affine3A::from_rotation_translation(
        Quat::from_rotation_y(-0.8 * time_s),
        Podium::TOPS[0] + Vec3::Y * hover,
    );

    let (camera, whole) = (camera(ui.display.whole(), room, steps, time_s), ui.display.whole());
    confetti(ui, time_s - LANDS_S[0], 30.0);
    for (index, row) in best.iter().enumerate().filter(|&(index, _)| time_s >= LANDS_S[index]) {
        let front = Podium::TOPS[index] * vec3(1.0, 0.46, 1.0) + Vec3::Z * Podium::HALF_STEP_M;
        let shown = |side: f32| {
            let edge = steps.transform_point3(front + Vec3::X * side * Podium::HALF_STEP_M);
            camera.project(edge, vec2(whole.w, whole.h)).unwrap_or_default()
        };
        let (left, right) = (shown(-0.9), shown(0.9));
        ui.floating(|ui| {
            plate(ui, Rect::around(left.midpoint(right), right.x - left.x, 4.0), index, row)
        });
    }
    let due = ((time_s - AWARDS_S) / 0.6 + 1.0) as usize;
    for (card, &(award, row, figure)) in strip.grid(awards.len(), 1).zip(&awards).take(due) {
        award_card(ui, card, award, row, figure);
    }
    Shot { podium: Some(Podium { steps, trophy: steps * trophy }), ..Shot::new(view, camera, 0.0) }
}

/// How far above its step a vehicle is, this long after it first lands. It bounces once.
fn drop_m(since_s: f32) -> f32 {
    if since_s < 0.0 {
        9.0 * since_s * (since_s - 1.4)
    } else {
        (9.0 * since_s * (0.45 - since_s)).max(0.0)
    }
}

/// It sweeps in from one side, and then sways. The podium fills `room`.
fn camera(whole: Rect, room: Rect, steps: Affine3A, time_s: f32) -> Camera {
    let far = (1.0 - time_s / TROPHY_S).max(0.0).powi(2);
    let out = Quat::from_rotation_y(0.3 * far + 0.07 * (0.5 * time_s).sin()) * Vec3::Z;
    let middle = Vec3::Y * FRAMED_M[1] * 0.42;
    let [eye, target] = [middle + out * CAMERA_M + Vec3::Y * (1.6 + 3.0 * far), middle];
    let units_per_m = (room.w / FRAMED_M[0]).min(room.h / FRAMED_M[1]) * (1.0 - 0.2 * far);
    let shift = (room.centre() - whole.centre()) / vec2(whole.w, -whole.h) * 2.0;
    let camera = Camera::new(steps.transform_point3(eye), steps.transform_point3(target), 0.0);
    Camera { shift, ..camera.spanning(vec2(whole.w, whole.h) / units_per_m) }
}

/// On the front of a step.
fn plate(ui: &mut Ui, rect: Rect, index: usize, row: &CupRow) {
    let size = (rect.w * 0.14).clamp(2.6, 4.2);
    let (place, style) = (Text::BUTTON.size(size * 1.4), Text::BUTTON.size(size).may_shorten());
    let mut line = rect.centred(size + 1.3 + style.width(&row.profile.name), rect.h);
    ui.label(line.cut_left(size), &row.total.place.to_string(), place.colour(METALS[index]));
    ui.label(line, &row.profile.name, if row.is_own { style.colour(ACCENT) } else { style });
}

fn award_card(ui: &mut Ui, card: Rect, award: Award, row: &CupRow, figure: u8) {
    let title = match award {
        Award::BiggestHit => format!("Biggest hit: {figure} km/h"),
        Award::MostWrecks => format!("Most wrecks: {figure}"),
        Award::TopScorer => format!("Most goals: {figure}"),
    };
    ui.canvas.rounded(card, CORNER, INK.faded(0.85));
    ui.canvas.outline(card, CORNER, 0.35, Colour::paint(row.profile.colour));
    let mut face = card.inset(0.8, 1.0);
    ui.label(face.cut_top(2.2), &title, Text::SMALL.colour(ACCENT).centre());
    ui.label(face, &row.profile.name, Text::BUTTON.size(3.2).may_shorten());
}
