//! What the tests of several modules share.

use proptest::test_runner::{Config, RngSeed};

/// Property tests try the same cases on every run, and leave no files behind.
pub(crate) fn seeded() -> Config {
    Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}
