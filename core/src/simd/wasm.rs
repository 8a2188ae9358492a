//! Wasm's SIMD: registers of 16 bytes.

use core::arch::wasm32::*;

use super::v128::Quad;
use super::vector::Packed;
use super::{Lanes, Wide};

pub(super) const NAME: &str = "simd128";

register!(Register(v128), v128_and, v128_or, v128_xor);

impl Lanes for Register {
    binary! {
        plus = i32x4_add, minus = i32x4_sub, times = i32x4_mul, least = i32x4_min, most = i32x4_max,
        exceeds = i32x4_gt, equals = i32x4_eq,
    }
    inlined! {
        fn splat(word: u32) -> Self { Self(u32x4_splat(word)) }
        fn up(self, bits: u32) -> Self { Self(u32x4_shl(self.0, bits)) }
        fn down(self, bits: u32) -> Self { Self(u32x4_shr(self.0, bits)) }
        fn bit(self) -> Self {
            // Each byte looks up its own part. A number from 32 to 127, or down to -96, gives zero.
            let number = self.look_up8(Self(u32x4(0, 0x0404_0404, 0x0808_0808, 0x0c0c_0c0c)));
            Self(u64x2(0x8040_2010_0804_0201, 0)).look_up8(number.minus8(Self::splat(0x1810_0800)))
        }
        fn count(self) -> Self {
            Self(u32x4_extadd_pairwise_u16x8(u16x8_extadd_pairwise_u8x16(u8x16_popcnt(self.0))))
        }
        fn bit_length(self) -> Self {
            // The exponent as a float. With the second highest one cleared, it cannot round up.
            Self(f32x4_convert_i32x4((self & !self.down(1)).0)).down(23).less16(Self::splat(126))
        }
        fn nonzero_lanes(self) -> u32 { u32::from(u32x4_bitmask(self.is_zero().0)) ^ 15 }
        fn any(self) -> bool { v128_any_true(self.0) }
    }
}

/// Wasm shifts all lanes alike, so these multiply.
impl Wide for Register {
    inlined! {
        fn widen(shorts: &[u16]) -> Self {
            let low = u16x8(shorts[0], shorts[1], shorts[2], shorts[3], 0, 0, 0, 0);
            Self(u32x4_extend_low_u16x8(low))
        }
        fn up_by(self, bits: Self) -> Self { self.times(bits.bit()) }
        fn down_by(self, bits: Self) -> Self {
            let power = Self::splat(31).minus(bits).bit().0;
            let low = u64x2_shr(u64x2_extmul_low_u32x4(self.0, power), 31);
            let high = u64x2_shr(u64x2_extmul_high_u32x4(self.0, power), 31);
            Self(u32x4_shuffle::<0, 2, 4, 6>(low, high))
        }
    }
}

impl Packed for Register {
    binary! {
        plus8 = u8x16_add, minus8 = u8x16_sub, less8 = u8x16_sub_sat, least8 = u8x16_min,
        most8 = u8x16_max, equals8 = u8x16_eq, exceeds8 = i8x16_gt, look_up8 = u8x16_swizzle,
        plus16 = u16x8_add, capped_plus16 = i16x8_add_sat, minus16 = u16x8_sub,
        less16 = u16x8_sub_sat, times16 = u16x8_mul, least16 = u16x8_min, most16 = i16x8_max,
        exceeds16 = i16x8_gt,
    }
    inlined! {
        fn select8(self, if_set: Self, if_clear: Self) -> Self {
            Self(v128_bitselect(if_set.0, if_clear.0, self.0))
        }
        fn signs8(self) -> u32 { u8x16_bitmask(self.0).into() }
        fn sums8(self) -> Self {
            let fours = Self(u32x4_extadd_pairwise_u16x8(u16x8_extadd_pairwise_u8x16(self.0)));
            fours.plus(fours.up64(32)).down64(32)
        }
        fn widen8(self) -> [Self; 2] {
            [Self(u16x8_extend_low_u8x16(self.0)), Self(u16x8_extend_high_u8x16(self.0))]
        }
        fn up16(self, bits: u32) -> Self { Self(u16x8_shl(self.0, bits)) }
        fn down16(self, bits: u32) -> Self { Self(u16x8_shr(self.0, bits)) }
        fn up64(self, bits: u32) -> Self { Self(u64x2_shl(self.0, bits)) }
        fn down64(self, bits: u32) -> Self { Self(u64x2_shr(self.0, bits)) }
        fn add_products16(self, other: Self, [sums, unused]: [Self; 2]) -> [Self; 2] {
            [sums.plus(Self(i32x4_dot_i16x8(self.0, other.0))), unused]
        }
        fn long_sum(self) -> u64 {
            let two = u64x2_add(u64x2_extend_low_u32x4(self.0), u64x2_extend_high_u32x4(self.0));
            u64x2_extract_lane::<0>(two) + u64x2_extract_lane::<1>(two)
        }
    }
}

impl Quad for Register {
    inlined! {
        fn slide(self, next: Self, from: u32) -> Self {
            Self(match from {
                1 => u32x4_shuffle::<1, 2, 3, 4>(self.0, next.0),
                2 => u32x4_shuffle::<2, 3, 4, 5>(self.0, next.0),
                _ => u32x4_shuffle::<3, 4, 5, 6>(self.0, next.0),
            })
        }
        fn extend(bytes: [u8; 8]) -> [Self; 2] {
            let shorts = i16x8_extend_low_i8x16(u64x2(u64::from_le_bytes(bytes), 0));
            [Self(i32x4_extend_low_i16x8(shorts)), Self(i32x4_extend_high_i16x8(shorts))]
        }
    }
}
