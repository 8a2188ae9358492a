//! Two ways to compute with readiness, a dyadic number from 0 to 1.

/// The operations of the leaf's definition. ρ(k) is 2^(1−k).
pub(super) trait Arithmetic {
    type Value: Copy + Default + PartialOrd;
    type Sum: Copy + Default;

    /// Whether boards may have gaps. Only the slower arithmetic spends time on that.
    const GAPS: bool;
    const ONE: Self::Value;

    /// ρ(k)·x, for k from 1 to 42.
    fn rho_times(&mut self, k: u32, x: Self::Value) -> Self::Value;
    fn product(&mut self, x: Self::Value, y: Self::Value) -> Self::Value;
    /// 1 − x.
    fn complement(x: Self::Value) -> Self::Value;
    /// sum + times·x.
    fn add(sum: Self::Sum, times: u32, x: Self::Value) -> Self::Sum;
    fn sum_as_real(sum: Self::Sum) -> f64;
    fn as_real(x: Self::Value) -> f64;

    /// 1 − (1 − x)(1 − y).
    fn union(&mut self, x: Self::Value, y: Self::Value) -> Self::Value;
}

/// 31 fraction bits in a `u32`. If no bit is ever lost, `f64` would have rounded nothing either.
#[derive(Default)]
pub(super) struct Fixed {
    lost: u32,
}

impl Fixed {
    const FRACTION_BITS: u32 = 31;

    pub(super) fn was_exact(&self) -> bool {
        self.lost == 0
    }

    /// Lowering the exponent saves a multiplication where floats are emulated.
    #[inline(always)]
    fn unscaled(whole: f64) -> f64 {
        f64::from_bits(whole.to_bits().saturating_sub(u64::from(Self::FRACTION_BITS) << 52))
    }
}

impl Arithmetic for Fixed {
    type Value = u32;
    type Sum = u64;

    const GAPS: bool = false;
    const ONE: u32 = 1 << Self::FRACTION_BITS;

    #[inline(always)]
    fn rho_times(&mut self, k: u32, x: u32) -> u32 {
        let scaled = x.unbounded_shr(k - 1);
        self.lost |= x ^ scaled.unbounded_shl(k - 1);
        scaled
    }

    #[inline(always)]
    fn product(&mut self, x: u32, y: u32) -> u32 {
        // Most factors are 1 or short, and a Cortex-M0 has no 64-bit product.
        if (x | y) as u16 == 0 {
            return ((x >> 16) * (y >> 16)) << 1;
        }
        let product = u64::from(x) * u64::from(y);
        self.lost |= product as u32 & (Self::ONE - 1);
        (product >> Self::FRACTION_BITS) as u32
    }

    #[inline(always)]
    fn union(&mut self, x: u32, y: u32) -> u32 {
        if x == 0 || y == 0 { x | y } else { x - self.product(x, y) + y }
    }

    #[inline(always)]
    fn complement(x: u32) -> u32 {
        Self::ONE - x
    }

    #[inline(always)]
    fn add(sum: u64, times: u32, x: u32) -> u64 {
        sum + u64::from(times) * u64::from(x)
    }

    #[inline(always)]
    fn sum_as_real(sum: u64) -> f64 {
        Self::unscaled(sum as i64 as f64)
    }

    #[inline(always)]
    fn as_real(x: u32) -> f64 {
        Self::unscaled(x.into())
    }
}

/// The definition's own arithmetic, rounding where it rounds.
pub(super) struct Float;

impl Arithmetic for Float {
    type Value = f64;
    type Sum = f64;

    const GAPS: bool = true;
    const ONE: f64 = 1.0;

    fn rho_times(&mut self, k: u32, x: f64) -> f64 {
        f64::from_bits(u64::from(1024 - k) << 52) * x
    }

    fn product(&mut self, x: f64, y: f64) -> f64 {
        x * y
    }

    fn union(&mut self, x: f64, y: f64) -> f64 {
        1.0 - (1.0 - x) * (1.0 - y)
    }

    fn complement(x: f64) -> f64 {
        1.0 - x
    }

    fn add(sum: f64, times: u32, x: f64) -> f64 {
        sum + f64::from(times) * x
    }

    fn sum_as_real(sum: f64) -> f64 {
        sum
    }

    fn as_real(x: f64) -> f64 {
        x
    }
}
