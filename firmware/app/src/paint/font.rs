//! Smooth proportional text. The build script renders the glyphs.

use core::fmt;

use embedded_graphics::pixelcolor::Rgb565;

use super::mask::Mask;

pub(super) struct Face {
    /// The height of a capital.
    pub capital: i32,
    /// Printable ASCII, then `EXTRAS`.
    pub glyphs: &'static [Glyph],
}

pub(super) struct Glyph {
    pub left: i8,
    /// Counted from the top of a capital.
    pub top: i8,
    pub advance: u8,
    pub mask: Mask,
}

include!(concat!(env!("OUT_DIR"), "/fonts.rs"));

/// Capitals are 8, 11, 14 and 21 pixels high.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Font {
    Small,
    Body,
    Large,
    Title,
}

impl Font {
    pub(super) fn face(self) -> &'static Face {
        match self {
            Self::Small => &SMALL,
            Self::Body => &BODY,
            Self::Large => &LARGE,
            Self::Title => &TITLE,
        }
    }

    /// A pen that writes rightwards from its place.
    pub const fn pen(self, colour: Rgb565) -> Pen {
        Pen { font: self, colour, align: Align::Left }
    }

    pub fn width(self, text: impl fmt::Display) -> i32 {
        Line::new(text).width(self)
    }
}

/// Which part of the text is at its x.
#[derive(Clone, Copy)]
pub enum Align {
    Left,
    Centre,
    Right,
}

#[derive(Clone, Copy)]
pub struct Pen {
    pub font: Font,
    pub colour: Rgb565,
    pub align: Align,
}

impl Pen {
    pub const fn centred(self) -> Self {
        Self { align: Align::Centre, ..self }
    }

    pub const fn right(self) -> Self {
        Self { align: Align::Right, ..self }
    }
}

/// Glyph numbers. More than these of ordinary text would not fit across the display.
#[derive(Clone, Debug, Default, Hash)]
pub(super) struct Line(heapless::Vec<u8, 42, u8>);

impl Line {
    pub fn new(text: impl fmt::Display) -> Self {
        let mut line = Self::default();
        let fits = fmt::write(&mut line, format_args!("{text}"));
        debug_assert!(fits.is_ok(), "too long for one line: {text}");
        line
    }

    pub fn glyphs(&self, font: Font) -> impl Iterator<Item = &'static Glyph> {
        let glyphs = font.face().glyphs;
        self.0.iter().map(move |&number| &glyphs[usize::from(number)])
    }

    pub fn width(&self, font: Font) -> i32 {
        self.glyphs(font).map(|glyph| i32::from(glyph.advance)).sum()
    }
}

impl fmt::Write for Line {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        text.chars().try_for_each(|letter| {
            let code = match letter {
                ' '..='~' => letter as u8,
                _ => {
                    EXTRAS.chars().position(|extra| extra == letter).map_or(b'?', |n| 127 + n as u8)
                }
            };
            self.0.push(code - b' ').map_err(|_| fmt::Error)
        })
    }
}
