//! What every command shares. It knows no game, and no command.

pub(crate) mod adam;
pub(crate) mod allocations;
pub(crate) mod check;
pub(crate) mod clock;
pub(crate) mod error;
pub(crate) mod files;
pub(crate) mod input;
pub(crate) mod interrupt;
pub(crate) mod output;
pub(crate) mod plot;
pub(crate) mod program;
pub(crate) mod race;
pub(crate) mod run;
pub(crate) mod seeds;
pub(crate) mod sheet;
pub(crate) mod stats;
pub(crate) mod summary;
pub(crate) mod terminal;
pub(crate) mod thinker;
pub(crate) mod units;
