//! Model files, and those that ship.

use pocketply_core::drop7::learned::{Model, ModelError};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

const FILE: &[u8] = include_bytes!("../models/drop7-handheld.model");

#[test]
fn the_shipped_files_are_whole_and_within_their_sizes() {
    let desktop = include_bytes!("../models/drop7-desktop.model");
    assert_eq!(Model::parse(FILE), Ok(Model::handheld()));
    assert_eq!(Model::parse(desktop), Ok(Model::desktop()));
    assert!(FILE.len() <= 1 << 20 && desktop.len() <= 4 << 20);
}

#[test]
fn a_weight_that_would_carry_into_its_neighbour_is_refused() {
    let mut weights = Model::handheld().weights().to_vec();
    weights[64 * Model::ROWS - 1] = 128;
    assert_eq!(Model::from_weights(64, &weights), Err(ModelError::Weight));
}

#[test]
fn a_later_version_is_named() {
    let mut file = FILE.to_vec();
    file[22] = 2;
    assert_eq!(Model::parse(&file), Err(ModelError::Version(2)));
}

/// The gates' models are small and random. This is the same comparison at full size.
#[cfg(feature = "gates")]
#[test]
fn the_shipped_models_have_one_value_on_every_path_and_from_both_sides() {
    use pocketply_core::drop7::{Instructions, Rise, inspect, reference};

    // The widest, with every weight at one end of its range, has the largest sums.
    let extreme = [0, 127].map(|weight| vec![weight; Model::weight_bytes(256).unwrap()]);
    let extreme = extreme.each_ref().map(|weights| Model::from_weights(256, weights).unwrap());
    for model in [Model::handheld(), Model::desktop(), extreme[0], extreme[1]] {
        let mut portable = inspect::LearnedLeaf::new(&model, Instructions::Portable);
        for position in (0..4).flat_map(|seed| inspect::real_play(seed, 1)) {
            let (board, rise) = (position.board(), Rise::new(position.rise()).unwrap());
            let expected = reference::learned_leaf(&model, board, rise);
            assert_eq!(model.value(board, rise), Ok(expected));
            assert_eq!(model.value(&board.mirrored(), rise), Ok(expected));
            assert_eq!(portable.value(&position), expected);
        }
    }
}

#[cfg(feature = "gates")]
#[test]
fn a_margin_spends_its_work_on_close_choices() {
    use pocketply_core::Budget;
    use pocketply_core::drop7::learned::Learned;
    use pocketply_core::drop7::{Decision, Solver, inspect};

    let model = Model::handheld();
    let (mut deepened, mut spared) = (0, 0);
    for position in inspect::real_play(1, 1).skip(10).take(24) {
        let decide = |settings| -> Decision {
            let mut solver = Solver::new(&mut [], &mut []);
            solver.learned(&position, settings, Budget::unlimited(), &mut |_| {}).unwrap()
        };
        let (plain, selective) =
            (decide(Learned::new(model, 2).unwrap()), decide(Learned::handheld(model)));
        let mut values: Vec<f64> = plain.values.into_iter().flatten().collect();
        values.sort_by(|a, b| b.total_cmp(a));
        assert!(selective.complete);
        if values[0] - values[1] > 2_600.0 && selective.column == plain.column {
            assert!(selective.depth <= 2 && selective.counters.work <= plain.counters.work);
            spared += 1;
        }
        deepened += u32::from(selective.depth == 3);
    }
    assert!(deepened > 2 && spared > 2, "{deepened} deepened and {spared} spared");
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 48,
        rng_seed: RngSeed::Fixed(7),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_damage_is_noticed(at in prop_oneof![0..64usize, 0..FILE.len()], bit in 0..8u32) {
        let mut file = FILE.to_vec();
        file[at] ^= 1u8 << bit;
        prop_assert!(Model::parse(&file).is_err());
        prop_assert!(Model::parse(&FILE[..at]).is_err());
    }
}
