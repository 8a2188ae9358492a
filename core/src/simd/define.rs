//! Macros that make each processor's file a table of methods.

#![allow(unused_macros, reason = "a processor with no vectors needs only the first")]

/// Defines methods that are always inlined.
macro_rules! inlined {
    ($(fn $name:ident($($parameters:tt)*) $(-> $output:ty)? $body:block)*) => {$(
        #[inline(always)]
        fn $name($($parameters)*) $(-> $output)? $body
    )*};
}

/// The same, for bodies that call intrinsics.
macro_rules! intrinsics {
    ($(fn $name:ident($($parameters:tt)*) $(-> $output:ty)? $body:block)*) => {$(
        #[inline(always)]
        fn $name($($parameters)*) $(-> $output)? {
            // SAFETY: the processor has these instructions (see `simd`), and each load or store
            // stays within the array or the checked slice that it is given.
            unsafe { $body }
        }
    )*};
}

/// Defines methods of two registers, each of which is one intrinsic.
macro_rules! binary {
    ($($name:ident = $intrinsic:ident),* $(,)?) => {$(
        #[inline(always)]
        #[allow(unused_unsafe, reason = "wasm's intrinsics are safe")]
        fn $name(self, other: Self) -> Self {
            use bytemuck::must_cast as cast;
            // SAFETY: the processor has this instruction (see `simd`).
            Self(cast(unsafe { $intrinsic(cast(self.0), cast(other.0)) }))
        }
    )*};
}

/// Defines the type of a register, and its bit operators.
macro_rules! register {
    ($name:ident($inner:ty), $and:ident, $or:ident, $xor:ident) => {
        #[derive(Clone, Copy)]
        #[repr(transparent)]
        pub(super) struct $name($inner);

        // SAFETY: it is laid out as a register, which has no padding and no invalid patterns.
        unsafe impl bytemuck::Zeroable for $name {}
        // SAFETY: as above.
        unsafe impl bytemuck::Pod for $name {}

        register!($name, BitAnd bitand $and, BitOr bitor $or, BitXor bitxor $xor);

        impl core::ops::Not for $name {
            type Output = Self;
            inlined! { fn not(self) -> Self { self ^ Self::splat(u32::MAX) } }
        }
    };
    ($name:ident, $($operator:ident $method:ident $intrinsic:ident),*) => {$(
        impl core::ops::$operator for $name {
            type Output = Self;
            binary!($method = $intrinsic);
        }
    )*};
}

/// Defines `Simd::run` or `Vectors::call` for instructions that the target does not assume.
macro_rules! enabling {
    ($features:literal, #[$inline:meta] $name:ident) => {
        #[inline(always)]
        fn $name<R>(self, work: impl FnOnce() -> R) -> R {
            #[$inline]
            #[target_feature(enable = $features)]
            fn enabled<R>(work: impl FnOnce() -> R) -> R {
                work()
            }
            // SAFETY: `self` exists only if these features were detected.
            unsafe { enabled(work) }
        }
    };
}
