//! The handheld's software floats against the desktop's hardware. Their crate builds only for the chip.

#[path = "../../../firmware/pico/src/float.rs"]
mod float;

use pocketply_core::random::SplitMix64;
use rand_core::RngCore;

/// A number near `exponent` whose significand has long runs, since those make ties and carries.
fn awkward(luck: &mut SplitMix64, exponent: u64) -> u64 {
    let [noise, choice] = [luck.next_u64(), luck.next_u64()];
    let run = |at: u64| u64::MAX << ((choice >> at) % 64);
    let significand = match choice % 4 {
        0 => noise,
        1 => noise & run(8),
        2 => run(8) ^ run(16),
        _ => run(8) ^ run(16) ^ run(24),
    };
    let spread = [1, 3, 64, 2048][(choice >> 32) as usize % 4];
    let exponent = (exponent + (choice >> 40) % spread) % 2048;
    let magnitude = exponent << 52 | significand << 12 >> 12;
    noise & 1 << 63 | if choice >> 59 == 0 { 0 } else { magnitude }
}

fn compare(pairs: u64) {
    let mut luck = SplitMix64::new(1);
    for pair in 0..pairs {
        let exponent = [0, 500, 1000, 1023, 1530, 2044][pair as usize % 6];
        let (a, b) = (awkward(&mut luck, exponent), awkward(&mut luck, exponent));
        let (x, y) = (f64::from_bits(a), f64::from_bits(b));
        for (sign, ours, hardware) in
            [('+', float::add(a, b), x + y), ('*', float::multiply(a, b), x * y)]
        {
            match ours {
                Some(ours) => assert_eq!(ours, hardware.to_bits(), "{a:016x} {sign} {b:016x}"),
                None => {
                    let ordinary =
                        |number: f64| number.is_normal() && number.abs() > f64::MIN_POSITIVE;
                    assert!(
                        ![x, y, hardware].into_iter().all(ordinary),
                        "{x:e} {sign} {y:e} was left"
                    );
                }
            }
        }
    }
}

#[test]
fn sums_and_products_have_the_bits_of_the_hardware() {
    compare(1_000_000);
}

#[test]
#[ignore = "slow"]
fn many_more_sums_and_products_have_the_bits_of_the_hardware() {
    compare(500_000_000);
}
