//! Drop7's rows of `pocketply gate` that run outside the core.

mod cells;
mod exact;
mod fair;
mod host;
mod published;

use crate::kit::check::{Check, Vectors};

pub(crate) const HOST_CHECKS: &[Check] = &[
    Check::new("host/drop7/threads", "cohorts on 1 thread against 4", host::threads),
    Check::new(
        "host/drop7/allocations",
        "searches and games under a counting allocator",
        host::allocations,
    ),
];

pub(crate) const VECTORS: Vectors = Vectors {
    game: "drop7",
    folder: "vectors",
    landmark: "fair-leaf.tsv",
    checks: &[
        Check::new("vectors/drop7/games", "whole games, move by move", fair::games),
        Check::new("vectors/drop7/fair-leaf", "18 terms and the value", fair::leaf),
        Check::new("vectors/drop7/fair-search", "values and counters, to depth 3", fair::search),
        Check::new("vectors/drop7/fair-search-deep", "the same at depth 4", fair::deep_search),
        Check::new("vectors/drop7/bench-roots", "choices at depth 3", fair::roots),
        Check::new("vectors/drop7/bench-roots-deep", "choices at depth 4", fair::deep_roots),
        Check::new("vectors/drop7/exact-leaf", "keys, 14 terms and five profiles", exact::leaf),
        Check::new(
            "vectors/drop7/exact-outcomes",
            "order, probabilities and work",
            exact::outcomes,
        ),
        Check::new("vectors/drop7/exact-search", "callbacks, aborts and evictions", exact::search),
        Check::new(
            "vectors/drop7/round-files",
            "the built-in rounds, byte for byte",
            published::round_files,
        ),
        Check::new("vectors/drop7/rounds", "published records and checksums", published::rounds),
        Check::new(
            "vectors/drop7/streams",
            "single-stream games of both modes",
            published::streams,
        ),
        Check::new(
            "vectors/drop7/cohort-d3",
            "eight seeds with mean 235,071.25",
            published::cohort_d3,
        ),
        Check::new(
            "vectors/drop7/cohort-d4",
            "eight seeds with mean 400,675.25",
            published::cohort_d4,
        )
        .long(),
        Check::new(
            "vectors/drop7/fair-reference",
            "every search by the reference",
            fair::reference_search,
        )
        .long(),
        Check::new(
            "vectors/drop7/exact-reference",
            "every search by the reference",
            exact::reference_search,
        )
        .long(),
    ],
};
