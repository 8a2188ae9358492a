//! Whole games whose results are known from keshavsaharia/drop7-bench.

use pocketply_core::drop7::rules::Stream;
use pocketply_core::drop7::{Game, Mode};
use pocketply_core::random::Mulberry32;

use crate::drop7::cohort::{Games, PUBLISHED_MAX_MOVES, Summary};
use crate::drop7::engine::Search;
use crate::drop7::player::{Player, Policy};
use crate::drop7::script::Round;
use crate::drop7::{members, round};
use crate::kit::check::{Case, Setup, Tally};
use crate::kit::error::Result;
use crate::kit::run::{Stop, map_in_parallel};

pub(super) fn round_files(setup: &Setup<'_>) -> Result<Tally> {
    let check = |round: Round| {
        let path = setup.folder.join(format!("../rounds/{}.json", round.id));
        let (file, ours) = (members::read_text(&path)?, format!("{}\n", round.to_json()));
        let mut case = Case::at(path.display().to_string());
        let differing = ours.bytes().zip(file.bytes()).position(|(ours, theirs)| ours != theirs);
        case.fold(&ours);
        case.compare("the first byte that differs", differing, None);
        case.compare("the length", ours.len(), file.len());
        case.compare("reading it back", Round::read(&path)? == round, true);
        Ok(case.tally())
    };
    [1, 2].map(Round::gauntlet).into_iter().map(check).sum()
}

pub(super) fn rounds(setup: &Setup<'_>) -> Result<Tally> {
    /// Score and moves; longest chain, discs popped, covers revealed and illegal moves; checksum.
    type Known = (u32, Policy, (u64, u32), Option<[u32; 4]>, &'static str);
    const KNOWN: [Known; 10] = [
        (2, Policy::ExpectimaxD4, (121_347, 40), None, "52f130a99bc56215"),
        (1, Policy::Cycle, (85_957, 30), Some([4, 30, 11, 1]), "c1c311dc1412e5da"),
        (1, Policy::Centre, (34_109, 15), Some([2, 11, 1, 1]), "c71d28d89747806d"),
        (1, Policy::Greedy, (207_956, 65), Some([4, 112, 55, 0]), "11cda30514f06239"),
        (1, Policy::ExpectimaxD2, (191_989, 60), Some([6, 101, 53, 0]), "9e98eb5a45350d38"),
        (1, Policy::ExpectimaxD3, (191_873, 60), Some([6, 99, 53, 0]), "cd6167e0d8d1182e"),
        (2, Policy::Cycle, (69_728, 25), Some([5, 23, 9, 0]), "8003a81e1c7d97b6"),
        (2, Policy::Centre, (34_088, 15), Some([2, 8, 1, 4]), "03a0ef0ed04c15e6"),
        (2, Policy::Greedy, (103_638, 35), Some([4, 57, 32, 0]), "5d47784b96f2c2d2"),
        (2, Policy::ExpectimaxD2, (105_416, 35), Some([6, 54, 30, 0]), "310c058840ed5495"),
    ];
    setup.each(
        &KNOWN,
        || Ok(()),
        |(), &(number, policy, result, counts, checksum)| {
            let round = Round::gauntlet(number);
            let totals =
                round::attempt(&round, &mut policy.player(Mode::Hardcore)?.seat()?)?.totals;
            let mut case = Case::at(format!("{} by {}", round.id, policy.name()));
            case.compare("(score, moves)", (totals.score, totals.moves), result);
            let found = [
                totals.max_chain.into(),
                totals.discs_cleared,
                totals.covered_revealed,
                totals.illegal_moves,
            ];
            if let Some(counts) = counts {
                case.compare("[chain, popped, revealed, illegal]", found, counts);
            }
            case.compare("the checksum", totals.checksum, checksum);
            Ok(case.tally())
        },
    )
}

pub(super) fn streams(_: &Setup<'_>) -> Result<Tally> {
    const KNOWN: [(u32, Mode, (u64, u32)); 6] = [
        (0xd707_2010, Mode::Hardcore, (68_377, 25)),
        (0xd707_2010, Mode::Classic, (15_496, 87)),
        (1, Mode::Hardcore, (51_419, 20)),
        (1, Mode::Classic, (59_589, 212)),
        (2, Mode::Hardcore, (85_895, 30)),
        (2, Mode::Classic, (16_142, 87)),
    ];
    let check = |(seed, mode, result)| {
        let mut game = Game::new(mode, Stream(Mulberry32::new(seed)));
        Player::Cycle.seat()?.play(&mut game, PUBLISHED_MAX_MOVES, &Stop::default(), |_| Ok(()))?;
        let mut case = Case::at(format!("{mode:?} on stream {seed:08x}"));
        case.compare("(score, moves)", (game.score(), game.moves()), result);
        Ok(case.tally())
    };
    KNOWN.into_iter().map(check).sum()
}

/// The eight published games at one depth.
struct Cohort {
    depth: u8,
    scores: [u64; 8],
    moves: [u32; 8],
    mean: f64,
    /// The work of a move to three decimals, and the most entries in the table.
    effort: Option<(&'static str, u32)>,
}

pub(super) fn cohort_d3(setup: &Setup<'_>) -> Result<Tally> {
    cohort(
        setup,
        &Cohort {
            depth: 3,
            scores: [210_715, 481_132, 231_037, 156_117, 271_704, 156_451, 233_367, 140_047],
            moves: [65, 138, 70, 50, 80, 50, 70, 45],
            mean: 235_071.25,
            effort: None,
        },
    )
}

pub(super) fn cohort_d4(setup: &Setup<'_>) -> Result<Tally> {
    cohort(
        setup,
        &Cohort {
            depth: 4,
            scores: [616_274, 232_692, 713_231, 246_026, 480_579, 177_872, 488_732, 249_996],
            moves: [175, 70, 205, 75, 140, 55, 136, 75],
            mean: 400_675.25,
            effort: Some(("1351112.595", 36_105)),
        },
    )
}

fn cohort(setup: &Setup<'_>, known: &Cohort) -> Result<Tally> {
    let games = Games {
        mode: Mode::Hardcore,
        count: 8,
        first_seed: 0x3e9c_0000,
        max_moves: PUBLISHED_MAX_MOVES,
    };
    let player =
        Player::Search(Search { max_work: Some(3_200_000), ..Search::fair(known.depth, 5)? });
    let indices = Vec::from_iter(0..games.count);
    let played = map_in_parallel(
        setup.threads,
        &indices,
        || player.seat(),
        |seat, &index| games.play(seat, index, &Stop::default()),
    )?;
    let mut cases = Vec::new();
    for (game, result) in played.iter().zip(known.scores.into_iter().zip(known.moves)) {
        let mut case = Case::at(format!("seed {}", game.seed));
        case.compare("(score, moves)", (game.score, game.moves), result);
        cases.push(case);
    }
    let (description, mut case) = (player.description(), Case::at("all eight games"));
    let summary = Summary::of(&description, played.iter());
    case.compare("the mean", summary.as_ref().map(|summary| summary.score.mean), Some(known.mean));
    if let Some(((work, entries), summary)) = known.effort.zip(summary) {
        case.compare("the work of a move", format!("{:.3}", summary.work_per_move), work);
        case.compare(
            "the peak of entries",
            played.iter().map(|game| game.peak_entries).max(),
            Some(entries),
        );
    }
    Ok(cases.into_iter().chain([case]).map(Case::tally).sum())
}
