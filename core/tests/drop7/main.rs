//! Drop7, through the crate's public interface.

mod learned;
mod notation;
mod rules;
mod search;
mod session;

use proptest::test_runner::{Config, RngSeed};

/// The same cases on every run.
fn seeded() -> Config {
    Config { rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() }
}
