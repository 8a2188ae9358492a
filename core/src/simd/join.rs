//! Several registers as one vector.

use core::ops::{BitAnd, BitOr, BitXor, Not};

use bytemuck::{Pod, Zeroable};

use super::vector::Packed;
use super::{Lanes, Wide};

/// The lanes of a register, then those of one or more others of its kind.
#[derive(Clone, Copy)]
#[repr(C)]
pub(super) struct Join<R, Rest = R>(pub(super) R, pub(super) Rest);

/// One or more `R`.
pub(super) trait Registers<R>: Wide {
    /// The bits of them all.
    fn union(self) -> R;
}

impl<R: Wide> Registers<R> for R {
    inlined! { fn union(self) -> R { self } }
}

impl<R: Wide, Rest: Registers<R>> Registers<R> for Join<R, Rest> {
    inlined! { fn union(self) -> R { self.0 | self.1.union() } }
}

// SAFETY: it is a row of `R`, so there is no padding between them.
unsafe impl<R: Wide, Rest: Registers<R>> Zeroable for Join<R, Rest> {}
// SAFETY: as above.
unsafe impl<R: Wide, Rest: Registers<R>> Pod for Join<R, Rest> {}

/// Defines methods that treat each register alone.
macro_rules! each {
    ((self, other): $($name:ident)*) => { inlined! {$(
        fn $name(self, other: Self) -> Self { Self(self.0.$name(other.0), self.1.$name(other.1)) }
    )*} };
    ((self, $same:ty): $($name:ident)*) => { inlined! {$(
        fn $name(self, same: $same) -> Self { Self(self.0.$name(same), self.1.$name(same)) }
    )*} };
    ((self): $($name:ident)*) => { inlined! {$(
        fn $name(self) -> Self { Self(self.0.$name(), self.1.$name()) }
    )*} };
    ($($operator:ident $parameters:tt: $name:ident),*) => {$(
        impl<R: Wide, Rest: Registers<R>> $operator for Join<R, Rest> {
            type Output = Self;
            each!($parameters: $name);
        }
    )*};
}

each!(BitAnd(self, other): bitand, BitOr(self, other): bitor, BitXor(self, other): bitxor);
each!(Not(self): not);

impl<R: Wide, Rest: Registers<R>> Lanes for Join<R, Rest> {
    each!((self, other): plus minus times least most exceeds equals);
    each!((self, u32): up down);
    each!((self): bit count bit_length);
    inlined! {
        fn splat(word: u32) -> Self { Self(R::splat(word), Rest::splat(word)) }
        fn nonzero_lanes(self) -> u32 {
            self.0.nonzero_lanes() | self.1.nonzero_lanes() << R::COUNT
        }
        fn any(self) -> bool { Registers::<R>::union(self).any() }
    }
}

impl<R: Wide, Rest: Registers<R>> Wide for Join<R, Rest> {
    each!((self, other): up_by down_by);
    each!((self, i32): nudge);
    each!((self, &[u16; 64]): look_up);

    #[inline(always)]
    fn widen(shorts: &[u16]) -> Self {
        Self(R::widen(shorts), Rest::widen(&shorts[R::COUNT..]))
    }
}

impl<R: Packed> Packed for Join<R> {
    each!((self, other): plus8 minus8 less8 least8 most8 equals8 exceeds8 look_up8);
    each!((self, other): plus16 capped_plus16 minus16 less16 times16 least16 most16 exceeds16);
    each!((self, u32): up16 down16 up64 down64);
    each!((self): sums8);
    inlined! {
        fn select8(self, if_set: Self, if_clear: Self) -> Self {
            Self(self.0.select8(if_set.0, if_clear.0), self.1.select8(if_set.1, if_clear.1))
        }
        fn signs8(self) -> u32 { self.0.signs8() | self.1.signs8() << size_of::<R>() }
        fn widen8(self) -> [Self; 2] { bytemuck::must_cast([self.0.widen8(), self.1.widen8()]) }
        fn add_products16(self, other: Self, [a, b]: [Self; 2]) -> [Self; 2] {
            let low = self.0.add_products16(other.0, [a.0, b.0]);
            let high = self.1.add_products16(other.1, [a.1, b.1]);
            [Self(low[0], high[0]), Self(low[1], high[1])]
        }
        fn dots16([a, b]: [Self; 2]) -> Self { Self(R::dots16([a.0, b.0]), R::dots16([a.1, b.1])) }
        fn long_sum(self) -> u64 { self.0.long_sum() + self.1.long_sum() }
    }
}

/// Defines `Line`'s methods as `Packed`'s.
macro_rules! packed {
    ($($name:ident($other:ty))*) => { inlined! {$(
        fn $name(self, other: $other) -> Self { Packed::$name(self, other) }
    )*} };
}

impl<V: super::Vector> super::Line for Join<V> {
    packed!(plus8(Self) plus16(Self) capped_plus16(Self) minus16(Self) most16(Self));
    packed!(up16(u32) down16(u32));
    inlined! {
        fn add_products16(self, other: Self, sums: [Self; 2]) -> [Self; 2] {
            Packed::add_products16(self, other, sums)
        }
        fn dots16(sums: [Self; 2]) -> Self { Packed::dots16(sums) }
    }
}
