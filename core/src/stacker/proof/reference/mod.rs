//! The rules, the evaluation and the beam written plainly, a cell at a time.
//!
//! They share no move or evaluation code with the fast paths, not even the tables of shapes and
//! kicks. Only the policy that turns a budget into shares and caution is common to both beams, and
//! the numbering of the network's rows.

pub(crate) mod attack;
pub(crate) mod beam;
pub(crate) mod evaluate;
pub(crate) mod network;
pub(crate) mod rules;
pub(crate) mod top_out;
