//! End-to-end tests: the built `pocketply`, run as a user runs it.

mod conventions;
mod drop7_analyze;
mod drop7_d7p;
mod drop7_games;
mod drop7_learned;
#[cfg(unix)]
mod drop7_programs;
mod drop7_runs;
#[cfg(unix)]
mod drop7_terminal;
mod edge_commands;
mod edge_files;
mod edge_nights;
mod edge_partial;
mod gate_and_bench;
mod nothing_is_lost;
mod outside_edge;
mod readme;
mod stacker_matches;
mod stacker_network;
mod stacker_positions;
#[cfg(unix)]
mod stacker_programs;
mod stacker_review;
mod stacker_rules;
mod stacker_tbp;
#[cfg(unix)]
mod stacker_terminal;
mod stacker_tune;
mod stored_files;
mod support;
mod vectors;
