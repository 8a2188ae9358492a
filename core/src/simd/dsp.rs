//! Arm's DSP extension, which works on the two halves of a word.

/// Adds the products of two inputs, of 15 bits each, with the signed halves of `weights`.
#[inline(always)]
pub(crate) fn add_products(mut sum: i32, [a, b]: [i32; 2], weights: u32) -> i32 {
    // SAFETY: it only computes, and whoever turns the `dsp` feature on has the instruction.
    unsafe {
        core::arch::asm!(
            // For the assembler, since Rust's Cortex-M33 target leaves the extension out.
            ".cpu cortex-m4",
            "smlad {sum}, {inputs}, {weights}, {sum}",
            sum = inout(reg) sum,
            inputs = in(reg) a | b << 16,
            weights = in(reg) weights,
            options(pure, nomem, nostack),
        );
    }
    sum
}
