//! The built-in fonts. Each is unpacked, and each glyph drawn, only when first needed.

use std::sync::LazyLock;

use ab_glyph::{Font, FontVec, GlyphId};
use glam::{Vec2, vec2};

use shunt_game::can_draw;

/// Roboto's capitals, as a share of the em.
pub(crate) const CAP_HEIGHT: f32 = 0.711;

macro_rules! packed_font {
    ($name:literal) => {
        LazyLock::new(|| {
            unpack(include_bytes!(concat!("../../../assets/fonts/", $name, ".ttf.deflate")))
        })
    };
}

static TEXT: LazyLock<FontVec> = packed_font!("text");
static DISPLAY: LazyLock<FontVec> = packed_font!("display");
static CHINESE: LazyLock<FontVec> = packed_font!("chinese");
static KOREAN: LazyLock<FontVec> = packed_font!("korean");

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Face {
    Text,
    /// Heavy italic, for headings, buttons and numbers.
    Display,
}

/// A glyph's coverage, one byte a pixel.
pub(crate) struct Bitmap {
    /// From the pen on the baseline to the top left corner.
    pub offset: Vec2,
    pub w: usize,
    pub h: usize,
    pub coverage: Vec<u8>,
}

impl Face {
    /// How far the pen moves, in ems.
    pub(crate) fn advance(self, character: char) -> f32 {
        let (font, glyph) = self.find(character);
        font.h_advance_unscaled(glyph) / units_per_em(font)
    }

    /// In ems.
    pub(crate) fn width(self, text: &str) -> f32 {
        text.chars().map(|character| self.advance(character)).sum()
    }

    /// `None` for a character with no ink.
    pub(crate) fn rasterise(self, character: char, em_px: f32) -> Option<Bitmap> {
        let (font, glyph) = self.find(character);
        let scale = em_px * font.height_unscaled() / units_per_em(font);
        let outline = font.outline_glyph(glyph.with_scale(scale))?;
        let bounds = outline.px_bounds();
        let (w, h) = (bounds.width() as usize, bounds.height() as usize);
        let mut coverage = vec![0; w * h];
        outline.draw(|x, y, share| coverage[y as usize * w + x as usize] = (share * 255.0) as u8);
        Some(Bitmap { offset: vec2(bounds.min.x, bounds.min.y), w, h, coverage })
    }

    /// A character that no font has comes back as glyph 0, the empty box.
    fn find(self, character: char) -> (&'static FontVec, GlyphId) {
        let own: &FontVec = match self {
            Self::Text => &TEXT,
            Self::Display => &DISPLAY,
        };
        let font: &FontVec = match character {
            _ if !can_draw(character) => return (own, GlyphId(0)),
            _ if own.glyph_id(character) != GlyphId(0) => own,
            'ㄱ'..='ㅣ' | '가'..='힣' => &KOREAN,
            _ => &CHINESE,
        };
        (font, font.glyph_id(character))
    }
}

fn unpack(packed: &[u8]) -> FontVec {
    let bytes = miniz_oxide::inflate::decompress_to_vec(packed).expect("a built-in font inflates");
    FontVec::try_from_vec(bytes).expect("a built-in font parses")
}

fn units_per_em(font: &FontVec) -> f32 {
    font.units_per_em().unwrap_or(2048.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn latin_cyrillic_chinese_and_korean_names_have_glyphs_with_ink() {
        for face in [Face::Text, Face::Display] {
            for character in "ZoëŁukaszNguyễnДмитрийЇжак王小明张伟陳龍さくら김민준똠ㅋ".chars()
            {
                assert_ne!(face.find(character).1, GlyphId(0), "{character} is missing");
                let bitmap = face.rasterise(character, 24.0).unwrap();
                assert!(bitmap.coverage.iter().any(|&ink| ink > 128), "{character} is blank");
            }
        }
    }

    #[test]
    fn a_character_is_said_to_be_drawn_exactly_when_a_font_has_it() {
        for character in '\0'..='\u{ffff}' {
            let has = |font: &FontVec| font.glyph_id(character) != GlyphId(0);
            let is_there = (has(&TEXT) && has(&DISPLAY)) || has(&CHINESE) || has(&KOREAN);
            assert_eq!(can_draw(character), is_there, "{character:?}");
            assert_eq!(Face::Text.find(character).1 != GlyphId(0), is_there, "{character:?}");
        }
        assert!(Face::Text.advance('김') > 0.8, "syllables would overlap");
    }

    #[test]
    fn a_character_that_no_font_has_still_takes_room() {
        assert!(Face::Text.advance('🚗') > 0.2);
    }
}
