//! The battery's level, and the warning when it runs low.

use super::extras::{Battery, Extras};
use crate::paint::{Area, Font, Scene};
use crate::theme::{self, BAD, GOOD, MUTED, WELL};

/// Millivolts and percent. The ends are Pimoroni's. Between them it bends, because a lithium cell
/// has little left below 3.45 V.
const CURVE: [(u16, u16); 4] = [(2_800, 0), (3_450, 10), (3_700, 40), (4_100, 100)];
const LOW_PERCENT: u8 = 10;
const READ_EVERY_MS: u32 = 1_000;
const WARNING_MS: u32 = 4_000;

/// What a new reading has changed.
#[derive(PartialEq)]
pub enum News {
    Picture,
    RanLow,
}

#[derive(Default)]
pub struct Gauge {
    /// Smoothed, because a search makes the voltage sag.
    reading: Option<Battery>,
    until_reading: u32,
    /// It stays set until the cable is plugged in, so that a wavering voltage warns once.
    is_low: bool,
    warning_left: u32,
}

impl Gauge {
    pub fn update(&mut self, extras: &mut impl Extras, elapsed: u32) -> Option<News> {
        self.until_reading = self.until_reading.saturating_sub(elapsed);
        if self.until_reading > 0 {
            return None;
        }
        self.until_reading = READ_EVERY_MS;
        self.warning_left = self.warning_left.saturating_sub(READ_EVERY_MS);
        let mut fresh = extras.battery()?;
        if let Some(old) = self.reading.filter(|old| old.is_plugged_in == fresh.is_plugged_in) {
            fresh.millivolts = old.millivolts - old.millivolts / 8 + fresh.millivolts / 8;
        }
        self.reading = Some(fresh);
        let was_low = self.is_low;
        self.is_low = !fresh.is_plugged_in && (was_low || percent(fresh) <= LOW_PERCENT);
        if self.is_low && !was_low {
            self.warning_left = WARNING_MS;
            return Some(News::RanLow);
        }
        Some(News::Picture)
    }

    /// Amber while it charges, green once it is full, and a red blink while it is low.
    pub fn light(&self, is_dark: bool) -> [u8; 3] {
        match self.reading {
            Some(it) if it.is_plugged_in && percent(it) < 100 => [90, 40, 0],
            Some(it) if it.is_plugged_in => [0, 60, 0],
            _ if self.is_low && !is_dark && self.until_reading > 800 => [255, 0, 0],
            _ => [0; 3],
        }
    }

    /// The warning covers the footer. The level shows only where `has_room`.
    pub fn draw(&self, scene: &mut Scene, has_room: bool) {
        if self.is_low && self.warning_left > 0 {
            scene.fill(theme::FOOTER, BAD);
            scene.label(Font::Small.pen(WELL), theme::FOOTER, "The battery is low. Plug in soon.");
        }
        let Some(reading) = self.reading.filter(|_| has_room) else { return };
        let colour = match reading.is_plugged_in {
            true => GOOD,
            false if self.is_low => BAD,
            false => MUTED,
        };
        let case = Area::new(210, 4, 22, 11);
        scene.outline(case, 1, colour);
        scene.fill(Area::new(case.right, case.top + 3, 2, 5), colour);
        let (inside, percent) = (case.grown(-2), i32::from(percent(reading)));
        let width = (inside.width() * percent / 100).max(1);
        scene.fill(Area { right: inside.left + width, ..inside }, colour);
    }
}

fn percent(Battery { millivolts, .. }: Battery) -> u8 {
    let above = CURVE.iter().position(|&(at, _)| at > millivolts);
    let Some(above @ 1..) = above else { return if above.is_some() { 0 } else { 100 } };
    let [(low, least), (high, most)] = [CURVE[above - 1], CURVE[above]];
    (least + (millivolts - low) * (most - least) / (high - low)) as u8
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_level_rises_with_the_voltage_from_empty_to_full() {
        let level = |millivolts| percent(Battery { millivolts, is_plugged_in: false });
        assert!((0..=u16::MAX).map(level).is_sorted());
        assert_eq!([0, 2_800, 3_450, 3_900, 4_100, 9_900].map(level), [0, 0, 10, 70, 100, 100]);
    }
}
