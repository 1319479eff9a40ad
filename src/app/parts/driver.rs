//! Choosing a name and a colour.

use crate::app::colour::Colour;
use crate::app::context::{Context, TextEntry};
use crate::app::ui::theme::{ACCENT, BAD, CORNER};
use crate::app::ui::{Rect, Text, Ui};
use shunt_game::{Profile, can_draw};
use shunt_net::MAX_NAME_CHARS;
use shunt_platform as platform;

/// With a `hint`, it starts empty and shows that in place of the name.
pub(crate) fn name_field(ui: &mut Ui, rect: Rect, context: &mut Context, hint: Option<&str>) {
    let Context { settings, text_entry, .. } = context;
    if let TextEntry::Done(text) = text_entry {
        if !text.trim().is_empty() {
            settings.name = Profile::new(text, settings.colour, settings.vehicle).name;
        }
        *text_entry = TextEntry::Closed;
    }
    let name = if hint.is_some() { "" } else { &settings.name };
    if ui.press(rect, "Name").clicked {
        platform::begin_text_entry("Your name", name, MAX_NAME_CHARS);
        *text_entry = TextEntry::Open(name.into());
    }
    let (shown, is_open) = match text_entry {
        TextEntry::Open(text) => (format!("{text}|"), true),
        _ => (name.into(), false),
    };
    if shown.chars().all(can_draw) {
        ui.field(rect, &shown, hint.unwrap_or_default());
    } else {
        ui.field(rect, "", "");
        let mut face = rect.inset(2.2, 1.0);
        ui.label(
            face.cut_bottom(2.0),
            "Shunt cannot draw the letters in boxes",
            Text::SMALL.colour(BAD),
        );
        ui.label(face, &shown, Text::BODY.size(3.4).may_shorten());
    }
    if is_open {
        ui.canvas.outline(rect, CORNER, 0.4, ACCENT);
    }
}

/// Two rows of swatches.
pub(crate) fn colour_picker(ui: &mut Ui, rect: Rect, colour: &mut u8) {
    for (swatch, index) in rect.grid(8, 2).zip(0..Colour::PAINT_COUNT) {
        if ui.press(swatch, "Colour").clicked {
            *colour = index;
        }
        let (paint, chosen) = (Colour::paint(index), *colour == index);
        let inset = if chosen { 1.1 } else { 0.3 };
        ui.canvas.gradient(
            swatch.inset(inset, inset),
            CORNER - inset / 2.0,
            paint,
            paint.shaded(0.8),
        );
        if chosen {
            ui.canvas.outline(swatch, CORNER, 0.6, Colour::WHITE);
        }
    }
}
