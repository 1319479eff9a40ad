//! Names over the other players' vehicles.

use glam::{Vec3, vec2};

use super::damage;
use super::netcode::mode_colour;
use crate::app::colour::Colour;
use crate::app::scene::Camera;
use crate::app::ui::theme::INK;
use crate::app::ui::{Rect, Text, Ui};
use shunt_game::{ReplicaReport, View};

/// Names fade between these distances. Beyond them only the pointer shows.
const FADE_M: [f32; 2] = [70.0, 110.0];
const HEIGHT: f32 = 3.7;
const GAUGE: [f32; 2] = [11.0, 1.5];
const WIDEST: f32 = 24.0;

/// Draw them last, as they keep off whatever is there. A replica that has a report shows its mode.
/// In a fight, only runners have one, with their health over it, and `shields` says whether those are up.
pub(crate) fn draw(
    ui: &mut Ui,
    view: &View,
    camera: &Camera,
    reports: &[ReplicaReport],
    shields: Option<bool>,
) {
    let whole = ui.display.whole();
    let mut others: Vec<_> = view
        .vehicles
        .iter()
        .skip(1)
        .filter(|other| shields.is_none() || !other.damage.is_wreck())
        .map(|other| (other.motion.position.distance(camera.eye), other))
        .collect();
    others.sort_by(|a, b| a.0.total_cmp(&b.0));

    for (distance, other) in others {
        let above = other.motion.position + Vec3::Y * (other.kind.spec().hull.y + 0.7);
        let Some(tip) =
            camera.project(above, vec2(whole.w, whole.h)).filter(|&tip| whole.contains(tip))
        else {
            continue;
        };
        let paint = Colour::paint(other.profile.colour);
        if ui.canvas.is_clear(Rect::new(tip.x - 1.2, tip.y - 1.5, 2.4, 1.5)) {
            ui.canvas.polygon(&[tip, tip + vec2(-1.2, -1.5), tip + vec2(1.2, -1.5)], paint);
        }

        let opacity = ((FADE_M[1] - distance) / (FADE_M[1] - FADE_M[0])).min(1.0);
        let style =
            Text::BODY.size(2.5).colour(Colour::WHITE.faded(opacity)).centre().may_shorten();
        let width = style.width(&other.profile.name).min(WIDEST) + 3.0;
        let tag = Rect::around(tip - vec2(0.0, 1.9 + HEIGHT / 2.0), width, HEIGHT);
        // Where tags would overlap, the nearer vehicle keeps its name.
        if opacity <= 0.0 || !ui.canvas.is_clear(tag) {
            continue;
        }
        let gauge = Rect::around(tag.at(0.5, 0.0) - vec2(0.0, 0.9), GAUGE[0], GAUGE[1]);
        if let Some(is_shielded) = shields.filter(|_| ui.canvas.is_clear(gauge)) {
            damage::gauge(ui, gauge, other.damage, is_shielded);
        }
        ui.canvas.rounded(tag, HEIGHT / 2.0, INK.faded(0.6 * opacity));
        ui.label(tag.inset(1.4, 0.0), &other.profile.name, style);
        if let Some(report) = reports.iter().find(|report| report.player == other.player) {
            ui.canvas.outline(tag, HEIGHT / 2.0, 0.35, mode_colour(report.mode).faded(opacity));
        }
    }
}
