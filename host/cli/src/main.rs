//! The pocketply command line.

fn main() {}
