//! `f64` addition and multiplication for a Cortex-M0+, with the bits of IEEE 754.
//!
//! Much of a Drop7 search goes on these two. The compiler's own routines work in `u64`, which on
//! this processor costs a call for each shift, product and count of zeros; these work in halves.
//! They return `None` for what a search never meets: subnormals, infinities and NaN.

const SIGN: u32 = 1 << 31;
/// The leading one of a significand, within its high word.
const ONE: u32 = 1 << 20;

/// A finite, normal number without its sign.
#[derive(Clone, Copy)]
struct Parts {
    exponent: u32,
    high: u32,
    low: u32,
}

impl Parts {
    #[inline(always)]
    fn of(high: u32, low: u32) -> Option<Self> {
        let exponent = high << 1 >> 21;
        (exponent.wrapping_sub(1) < 0x7fe).then_some(Self {
            exponent,
            high: high & (ONE - 1) | ONE,
            low,
        })
    }

    /// Rounds to the nearest, and to even. `rest` holds the bits below `low`, with any that are
    /// further down folded into its lowest.
    #[inline(always)]
    fn round(self, sign: u32, rest: u32) -> Option<u64> {
        let exponent = self.exponent.wrapping_sub(1);
        // The leading one, and a carry out of the significand, add to the exponent.
        let bits = join(sign | (exponent << 20).wrapping_add(self.high), self.low);
        (exponent < 0x7fe).then(|| bits + u64::from(rest | self.low & 1 > SIGN))
    }
}

#[inline(always)]
fn halves(bits: u64) -> (u32, u32) {
    ((bits >> 32) as u32, bits as u32)
}

#[inline(always)]
fn join(high: u32, low: u32) -> u64 {
    u64::from(high) << 32 | u64::from(low)
}

/// The sum of two numbers, given as their bits.
#[inline(always)]
pub fn add(a: u64, b: u64) -> Option<u64> {
    let (large, small) = if a << 1 < b << 1 { (b, a) } else { (a, b) };
    let ((large_high, large_low), (small_high, small_low)) = (halves(large), halves(small));
    let Some(mut sum) = Parts::of(large_high, large_low) else {
        return (large << 1 == 0).then_some(a & b);
    };
    let Some(Parts { exponent, high, low }) = Parts::of(small_high, small_low) else {
        return (small << 1 == 0).then_some(large);
    };

    let (addend, mut rest) = match sum.exponent - exponent {
        0 => (join(high, low), 0),
        by @ ..32 => (join(high >> by, high << (32 - by) | low >> by), low << (32 - by)),
        32 => (high.into(), low),
        by @ ..56 => {
            let lost = u32::from(low << (64 - by) != 0);
            ((high >> (by - 32)).into(), high << (64 - by) | low >> (by - 32) | lost)
        }
        _ => return Some(large),
    };

    let mut total = join(sum.high, sum.low);
    if (large_high ^ small_high) & SIGN == 0 {
        total += addend;
        if halves(total).0 >= 2 * ONE {
            rest = (total as u32) << 31 | rest >> 1 | rest & 1;
            total >>= 1;
            sum.exponent += 1;
        }
    } else {
        total -= addend + u64::from(rest != 0);
        rest = rest.wrapping_neg();
        if total == 0 && rest == 0 {
            return Some(0);
        }
        while halves(total).0 < ONE {
            total = total << 1 | u64::from(rest >> 31);
            rest <<= 1;
            sum.exponent = sum.exponent.wrapping_sub(1);
        }
    }
    (sum.high, sum.low) = halves(total);
    sum.round(large_high & SIGN, rest)
}

/// The product of two numbers, given as their bits.
#[inline(always)]
pub fn multiply(a: u64, b: u64) -> Option<u64> {
    let ((a_high, a_low), (b_high, b_low)) = (halves(a), halves(b));
    let sign = (a_high ^ b_high) & SIGN;
    let (x, y) = match (Parts::of(a_high, a_low), Parts::of(b_high, b_low)) {
        (Some(x), Some(y)) => (x, y),
        (Some(_), None) => return (b << 1 == 0).then_some(join(sign, 0)),
        (None, Some(_)) => return (a << 1 == 0).then_some(join(sign, 0)),
        (None, None) => return None,
    };

    // 105 or 106 bits: `top` above `second` above `last`.
    let (carry, last) = halves(product(x.low, y.low));
    let (carry, second) =
        halves(product(x.high, y.low) + product(x.low, y.high) + u64::from(carry));
    let top = product(x.high, y.high) + u64::from(carry);

    let mut exponent = (x.exponent + y.exponent).wrapping_sub(1022);
    let mut significand = top << 11 | u64::from(second >> 21);
    let mut rest = second << 11 | u32::from(last != 0);
    if halves(significand).0 < ONE {
        significand = significand << 1 | u64::from(rest >> 31);
        rest <<= 1;
        exponent = exponent.wrapping_sub(1);
    }
    let (high, low) = halves(significand);
    Parts { exponent, high, low }.round(sign, rest)
}

/// The processor's own product has only 32 bits. Small whole numbers have a low word of zero.
#[inline(always)]
fn product(a: u32, b: u32) -> u64 {
    if a == 0 || b == 0 {
        return 0;
    }
    let [a1, a0, b1, b0] = [a >> 16, a & 0xffff, b >> 16, b & 0xffff];
    join(a1 * b1, a0 * b0) + (u64::from(a1 * b0) << 16) + (u64::from(a0 * b1) << 16)
}
