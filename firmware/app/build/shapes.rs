//! Smooth corners, arrows and Drop7's covers, as coverage masks.

use std::f32::consts::TAU;

/// Samples along each side of a pixel.
const SAMPLES: usize = 8;
const MAX_RADIUS: usize = 16;
const COVER: usize = 23;

pub fn source() -> String {
    let corners: String = (0..=MAX_RADIUS)
        .map(|size| {
            let radius = size as f32;
            mask(size, |x, y| (radius - x).hypot(radius - y) <= radius) + ",\n"
        })
        .collect();
    format!(
        "/// The top left quarter of a circle, by radius.
        pub static CORNERS: [Mask; {}] = [{corners}];
        static SOLID: Mask = {};
        static CRACKED: Mask = {};",
        MAX_RADIUS + 1,
        cover(false),
        cover(true)
    )
}

/// A ring round a core. Cracks cut the ring into six and shrink the core.
fn cover(cracked: bool) -> String {
    let radius = COVER as f32 / 2.0;
    mask(COVER, |x, y| {
        let (x, y) = (x - radius, y - radius);
        let distance = x.hypot(y);
        let from_crack = ((y.atan2(x) / TAU * 6.0 + 0.5).rem_euclid(1.0) - 0.5).abs() * TAU / 6.0;
        let in_ring = (radius - 3.5..=radius).contains(&distance);
        match cracked {
            false => in_ring || distance <= radius - 5.0,
            true => in_ring && from_crack * distance > 1.7 || distance <= radius - 7.0,
        }
    })
}

/// A triangle in a square of `size`, pointing along (`dx`, `dy`).
pub fn arrow(size: usize, (dx, dy): (f32, f32)) -> String {
    let half = size as f32 / 2.0;
    mask(size, |x, y| {
        let (x, y) = (x / half - 1.0, y / half - 1.0);
        let (along, across) = (x * dx + y * dy, x * dy + y * dx);
        along >= -0.5 && across.abs() <= (0.8 - along) * 0.75
    })
}

fn mask(size: usize, inside: impl Fn(f32, f32) -> bool) -> String {
    let at = |pixel: usize, sample: usize| pixel as f32 + (sample as f32 + 0.5) / SAMPLES as f32;
    let coverage: Vec<f32> = (0..size * size)
        .map(|pixel| {
            let hit =
                |n: &usize| inside(at(pixel % size, n % SAMPLES), at(pixel / size, n / SAMPLES));
            (0..SAMPLES * SAMPLES).filter(hit).count() as f32 / (SAMPLES * SAMPLES) as f32
        })
        .collect();
    crate::fonts::mask(size, &coverage)
}
