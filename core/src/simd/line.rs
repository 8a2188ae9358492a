//! Vectors as long as a desktop's cache line.

use super::Lanes;

/// Exactly 64 bytes. The methods are those of `Packed`.
pub(crate) trait Line: Lanes {
    fn plus8(self, other: Self) -> Self;
    fn plus16(self, other: Self) -> Self;
    fn capped_plus16(self, other: Self) -> Self;
    fn minus16(self, other: Self) -> Self;
    fn most16(self, other: Self) -> Self;
    fn up16(self, bits: u32) -> Self;
    fn down16(self, bits: u32) -> Self;
    fn add_products16(self, other: Self, sums: [Self; 2]) -> [Self; 2];
    fn dots16(sums: [Self; 2]) -> Self;

    #[inline(always)]
    fn shorts(short: u16) -> Self {
        Self::splat(u32::from(short) * 0x0001_0001)
    }
}
