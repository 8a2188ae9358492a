//! The rules, the evaluation and the beam written plainly, a cell at a time.
//!
//! They share no move or evaluation code with the fast paths, not even the tables of shapes and
//! kicks. Only the policy that divides a budget among the depths is common to both beams.

pub(super) mod beam;
pub(super) mod evaluate;
pub(super) mod rules;
pub(super) mod top_out;
