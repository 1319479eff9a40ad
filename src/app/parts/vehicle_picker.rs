//! Choosing a kind of vehicle.

use crate::app::model_file::ModelFile;
use crate::app::ui::{Icon, Rect, THUMB, Text, Tone, Ui};
use shunt_game::VehicleClass;
use shunt_sim::Kind;

/// The vehicle's name between two arrows. It offers only those of one class.
/// A choice from outside it stays until an arrow is pressed.
pub(crate) fn vehicle_picker(ui: &mut Ui, mut rect: Rect, class: VehicleClass, kind: &mut Kind) {
    let kinds: Vec<_> = Kind::ALL.into_iter().filter(|&it| class.fit(it) == it).collect();
    let at = kinds.iter().position(|it| it == kind).unwrap_or(0);
    ui.panel(rect);
    let back = ui.icon_button(rect.cut_left(THUMB + 0.5), Icon::Left, Tone::Plain);
    let on = ui.icon_button(rect.cut_right(THUMB + 0.5), Icon::Right, Tone::Plain);
    let shown = kinds[(at + kinds.len() + usize::from(on) - usize::from(back)) % kinds.len()];
    if back || on {
        *kind = shown;
    }

    let (file, blurb) = (ModelFile::of(shown), Text::SMALL.centre());
    if blurb.width(&file.blurb) <= rect.w {
        rect = rect.inset(0.0, 1.0);
        ui.label(rect.cut_bottom(2.2), &file.blurb, blurb);
    }
    ui.label(rect, &file.title, Text::BUTTON.size(3.9));
}
