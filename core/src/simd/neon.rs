//! AArch64's NEON: registers of 16 bytes.

use core::arch::aarch64::*;
use core::arch::asm;

use bytemuck::{Pod, must_cast as cast};

use super::v128::Quad;
use super::vector::Packed;
use super::{Lanes, Wide};

pub(super) const NAME: &str = "neon";

register!(Register(uint32x4_t), vandq_u32, vorrq_u32, veorq_u32);

/// NEON has a type for each width of lane.
#[inline(always)]
fn new(lanes: impl Pod) -> Register {
    cast(lanes)
}

impl Lanes for Register {
    binary! {
        plus = vaddq_u32, minus = vsubq_u32, times = vmulq_u32, least = vminq_s32, most = vmaxq_s32,
        exceeds = vcgtq_s32, equals = vceqq_u32,
    }
    inlined! {
        fn up(self, bits: u32) -> Self { self.up_by(Self::splat(bits)) }
        fn down(self, bits: u32) -> Self { self.down_by(Self::splat(bits)) }
        fn bit(self) -> Self { Self::splat(1).up_by(self) }
    }
    intrinsics! {
        fn splat(word: u32) -> Self { Self(vdupq_n_u32(word)) }
        fn count(self) -> Self { Self(vpaddlq_u16(vpaddlq_u8(vcntq_u8(cast(self))))) }
        fn bit_length(self) -> Self { Self::splat(32).minus(Self(vclzq_u32(self.0))) }
        fn nonzero_lanes(self) -> u32 { vaddvq_u32((!self.is_zero() & new([1u32, 2, 4, 8])).0) }
        fn any(self) -> bool { vmaxvq_u32(self.0) != 0 }
    }
}

impl Wide for Register {
    binary!(up_by = vshlq_u32);
    inlined! {
        fn down_by(self, bits: Self) -> Self { self.up_by(Self::zero().minus(bits)) }
        fn nudge(self, bits: i32) -> Self { self.up(-bits as u32) }
    }
    intrinsics! {
        fn widen(shorts: &[u16]) -> Self { Self(vmovl_u16(vld1_u16(shorts[..4].as_ptr()))) }
    }
}

impl Packed for Register {
    binary! {
        plus8 = vaddq_u8, minus8 = vsubq_u8, less8 = vqsubq_u8, least8 = vminq_u8, most8 = vmaxq_u8,
        equals8 = vceqq_u8, exceeds8 = vcgtq_s8, look_up8 = vqtbl1q_u8,
        plus16 = vaddq_u16, capped_plus16 = vqaddq_s16, minus16 = vsubq_u16, less16 = vqsubq_u16,
        times16 = vmulq_u16, least16 = vminq_u16, most16 = vmaxq_s16, exceeds16 = vcgtq_s16,
    }
    intrinsics! {
        fn select8(self, if_set: Self, if_clear: Self) -> Self {
            new(vbslq_u8(cast(self), cast(if_set), cast(if_clear)))
        }
        fn signs8(self) -> u32 {
            let bits = cast(Self::zero().exceeds8(self) & new([0x8040_2010_0804_0201u64; 2]));
            vaddvq_u16(cast(vzip1q_u8(bits, vextq_u8::<8>(bits, bits)))).into()
        }
        fn sums8(self) -> Self { new(vpaddlq_u32(vpaddlq_u16(vpaddlq_u8(cast(self))))) }
        fn widen8(self) -> [Self; 2] {
            [new(vmovl_u8(vget_low_u8(cast(self)))), new(vmovl_high_u8(cast(self)))]
        }
        fn up16(self, by: u32) -> Self { new(vshlq_u16(cast(self), vdupq_n_s16(by as i16))) }
        fn down16(self, by: u32) -> Self { new(vshlq_u16(cast(self), vdupq_n_s16(-(by as i16)))) }
        fn up64(self, by: u32) -> Self { new(vshlq_u64(cast(self), vdupq_n_s64(by.into()))) }
        fn down64(self, by: u32) -> Self { new(vshlq_u64(cast(self), vdupq_n_s64(-i64::from(by)))) }
        fn add_products16(self, other: Self, [low, high]: [Self; 2]) -> [Self; 2] {
            // With intrinsics the compiler splits the registers in two when one is a splat.
            let (mut low, mut high) = (low.0, high.0);
            asm!(
                "smlal {low:v}.4s, {a:v}.4h, {b:v}.4h",
                "smlal2 {high:v}.4s, {a:v}.8h, {b:v}.8h",
                low = inout(vreg) low, high = inout(vreg) high,
                a = in(vreg) self.0, b = in(vreg) other.0,
                options(pure, nomem, nostack, preserves_flags),
            );
            [Self(low), Self(high)]
        }
        fn dots16([low, high]: [Self; 2]) -> Self { Self(vpaddq_u32(low.0, high.0)) }
        fn long_sum(self) -> u64 { vaddlvq_u32(self.0) }
    }
}

impl Quad for Register {
    intrinsics! {
        fn slide(self, next: Self, from: u32) -> Self {
            Self(match from {
                1 => vextq_u32::<1>(self.0, next.0),
                2 => vextq_u32::<2>(self.0, next.0),
                _ => vextq_u32::<3>(self.0, next.0),
            })
        }
        fn extend(bytes: [u8; 8]) -> [Self; 2] {
            let shorts = vmovl_s8(cast(bytes));
            [new(vmovl_s16(vget_low_s16(shorts))), new(vmovl_high_s16(shorts))]
        }
    }
}
