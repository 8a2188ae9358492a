//! The colours, and the furniture that every screen shares.

use core::fmt::{self, Display};

use embedded_graphics::pixelcolor::Rgb565;

use crate::paint::{Area, Font, Pen, Scene};

/// A colour as the web writes it.
pub const fn rgb(hex: u32) -> Rgb565 {
    Rgb565::new((hex >> 19) as u8, (hex >> 10) as u8, (hex >> 3) as u8)
}

pub const BACKGROUND: Rgb565 = rgb(0x101828);
/// Behind discs and pieces.
pub const WELL: Rgb565 = rgb(0x080c18);
pub const GRID: Rgb565 = rgb(0x182438);
pub const CARD: Rgb565 = rgb(0x202c48);
pub const EDGE: Rgb565 = rgb(0x405078);
pub const MUTED: Rgb565 = rgb(0x98a8c8);
pub const INK: Rgb565 = rgb(0xf8fcf8);
pub const GOLD: Rgb565 = rgb(0xf8c438);
pub const GOOD: Rgb565 = rgb(0x48d488);
pub const BAD: Rgb565 = rgb(0xf85860);
pub const SKY: Rgb565 = rgb(0x58b0f8);

pub const CAPTION: Pen = Font::Small.pen(MUTED);

pub const FOOTER: Area = Area::new(0, 223, 240, 17);

/// Says what the buttons do. Each entry is a button's name and its action.
pub fn footer(scene: &mut Scene, keys: &[(&str, &str)]) {
    const GAP: i32 = 3;
    let chip_width = |name: &str| (Font::Small.width(name) + 4).max(12);
    let used: i32 =
        keys.iter().map(|(name, action)| chip_width(name) + GAP + Font::Small.width(action)).sum();
    let space = ((FOOTER.width() - used) / (keys.len() as i32 + 1)).min(16);
    let mut x = (FOOTER.width() - used - space * (keys.len() as i32 - 1)) >> 1;
    scene.fill(FOOTER, CARD);
    for (name, action) in keys {
        let chip = Area::new(x, FOOTER.top + 2, chip_width(name), 12);
        scene.round(chip, 6, MUTED);
        scene.label(Font::Small.pen(WELL), chip, name);
        x = scene.text(Font::Small.pen(INK), chip.right + GAP, chip.top + 2, action) + space;
    }
}

/// A title across the top of a screen.
pub fn header(scene: &mut Scene, title: &str) {
    scene.text(Font::Large.pen(INK), 10, 10, title);
    scene.fill(Area::new(10, 32, 220, 1), EDGE);
}

/// The height of a [`figure`].
pub const FIGURE_HEIGHT: i32 = 34;

/// A card with a caption over a value, in the largest font that fits.
pub fn figure(scene: &mut Scene, area: Area, caption: &str, value: impl Display) {
    card(scene, area, caption);
    let fits = |font: &Font| font.width(&value) <= area.width() - 4;
    let font = [Font::Large, Font::Body].into_iter().find(fits).unwrap_or(Font::Small);
    scene.label(font.pen(INK), Area::new(area.left, area.top + 16, area.width(), 14), value);
}

/// A card with a caption at its top.
pub fn card(scene: &mut Scene, area: Area, caption: &str) {
    scene.round(area, 5, CARD);
    scene.text(CAPTION.centred(), area.middle(), area.top + 4, caption);
}

/// A bar that is `done` out of `total` full.
pub fn progress(scene: &mut Scene, track: Area, done: u32, total: u32, colour: Rgb565) {
    let width = (track.width() as u32 * done).checked_div(total).unwrap_or(0) as i32;
    scene.round(track, 4, CARD);
    scene.round(Area { right: track.left + width.max(8), ..track }, 4, colour);
}

/// Milliseconds as minutes and seconds, up to 99 minutes. The alternate form has hundredths.
pub struct Time(pub u64);

impl Display for Time {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let millis = self.0.min(5_999_999) as u32;
        write!(f, "{}:{:02}", millis / 60_000, millis / 1_000 % 60)?;
        if f.alternate() { write!(f, ".{:02}", millis / 10 % 100) } else { Ok(()) }
    }
}

/// A number with commas between its thousands.
pub struct Grouped(pub u64);

impl Display for Grouped {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            small @ ..1000 => (small as u32).fmt(f),
            large => write!(f, "{},{:03}", Self(large / 1000), (large % 1000) as u32),
        }
    }
}

/// A number in at most six characters, for a narrow card.
pub struct Short(pub u64);

impl Display for Short {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            ..1_000_000 => (self.0 as u32).fmt(f),
            1_000_000..100_000_000 => {
                write!(f, "{}.{:02}M", self.0 / 1_000_000, self.0 / 10_000 % 100)
            }
            _ => write!(f, "{}M", (self.0 / 1_000_000).min(99_999)),
        }
    }
}

#[cfg(test)]
mod tests {
    use std::string::ToString;

    use super::*;

    #[test]
    fn numbers_are_grouped_or_shortened() {
        let grouped = [0, 999, 1_000, 12_003_040].map(|n| Grouped(n).to_string());
        assert_eq!(grouped, ["0", "999", "1,000", "12,003,040"]);
        let short = [999_999, 1_059_999, 100_000_000, u64::MAX].map(|n| Short(n).to_string());
        assert_eq!(short, ["999999", "1.05M", "100M", "99999M"]);
        assert_eq!(std::format!("{0} {0:#}", Time(125_089)), "2:05 2:05.08");
    }
}
