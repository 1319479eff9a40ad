//! Choosing a place.

use super::overview::Overview;
use crate::app::colour::Colour;
use crate::app::map_look::MapLook;
use crate::app::ui::{Icon, Rect, THUMB, Text, Tone, Ui};
use shunt_sim::{Kind, MapId};

/// The place's picture and name between two arrows, which step through `choices`. The picture is
/// as tall as `rect` allows. Returns whether the choice changed.
pub(crate) fn map_picker(ui: &mut Ui, mut rect: Rect, map: &mut MapId, choices: &[MapId]) -> bool {
    let before = *map;
    ui.panel(rect);
    let tone = Tone::Plain.only_if(choices.iter().any(|&choice| choice != before));
    let back = ui.icon_button(rect.cut_left(THUMB), Icon::Left, tone);
    let on = ui.icon_button(rect.cut_right(THUMB), Icon::Right, tone);
    if back || on {
        let index = choices.iter().position(|&choice| choice == before).unwrap_or(0);
        *map = choices[(index + if on { 1 } else { choices.len() - 1 }) % choices.len()];
    }

    let (look, title) = (MapLook::of(*map), Text::BUTTON.size(3.5));
    let widest = MapId::ALL.map(|map| title.width(&MapLook::of(map).title)).into_iter();
    let side = (rect.w - widest.fold(0.0, f32::max) - 1.5).min(rect.h - 0.6);
    if side > 0.0 {
        map_picture(ui, rect.cut_left(side).centred(side, side), *map);
    }
    let blurb = Text::SMALL.centre();
    rect = rect.centred(rect.w, 7.0);
    if blurb.width(&look.blurb) <= rect.w {
        ui.label(rect.cut_bottom(2.2), &look.blurb, blurb);
    }
    ui.label(rect, &look.title, title);
    *map != before
}

/// The place from above, in a square.
fn map_picture(ui: &mut Ui, rect: Rect, map: MapId) {
    let map = map.load();
    let overview = Overview::of_courses(&map, rect, &[Kind::Car]);
    overview.draw_ground(ui);
    let (course, look) = (map.course(Kind::Car), MapLook::of(map.id));
    let width = overview.length(2.0 * course.half_width);
    overview.draw_course(ui, course, 1.45 * width, Colour::WHITE);
    overview.draw_course(ui, course, width, look.colour(map.scenery.road_surface, course.line[0]));
    overview.draw_buildings(ui);
}
