//! One machine's share of a run.

use std::str::FromStr;

/// The I-th of every N games. Shard 0 is shard N, so schedulers may count from either 0 or 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Shard {
    number: u64,
    count: u64,
}

impl Shard {
    pub(super) const WHOLE: Self = Self { number: 1, count: 1 };

    pub(super) fn holds(self, index: u64) -> bool {
        (index + 1) % self.count == self.number % self.count
    }
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (number, count) = text
            .split_once('/')
            .and_then(|(number, count)| {
                Some((number.trim().parse().ok()?, count.trim().parse().ok()?))
            })
            .ok_or("expected I/N, such as 2/8")?;
        if count == 0 || number > count {
            return Err("N must be at least 1, and I at most N");
        }
        Ok(Self { number, count })
    }
}
