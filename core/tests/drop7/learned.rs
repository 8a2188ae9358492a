//! Model files, and those that ship.

use pocketply_core::drop7::learned::{Model, ModelError};
use proptest::prelude::*;

const FILE: &[u8] = include_bytes!("../../models/drop7-handheld.model");

#[test]
fn the_shipped_files_are_whole_and_within_their_sizes() {
    let desktop = include_bytes!("../../models/drop7-desktop.model");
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
    use pocketply_core::Instructions;
    use pocketply_core::drop7::{Rise, inspect, reference};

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
    use pocketply_core::drop7::Preset;
    use pocketply_core::drop7::learned::POINTS_PER_UNIT;
    use pocketply_core::drop7::{Decision, Solver, inspect};

    let settings = Preset::HANDHELD.learned(Model::handheld());
    let margin = f64::from(settings.margin().unwrap()) * POINTS_PER_UNIT;
    let (mut deepened, mut spared) = (0, 0);
    for position in inspect::real_play(1, 1).skip(10).take(24) {
        let mut lead = f64::INFINITY;
        let mut watch = |decision: &Decision| {
            let mut values: Vec<f64> = decision.values.into_iter().flatten().collect();
            values.sort_by(|a, b| b.total_cmp(a));
            if decision.depth == 2 {
                lead = values[0] - values[1];
            }
        };
        let mut solver = Solver::new(&mut [], &mut []);
        let decision =
            solver.learned(&position, settings, Budget::unlimited(), &mut watch).unwrap();
        assert!(decision.complete);
        if lead > 0.0 {
            assert_eq!(decision.depth == 3, lead <= margin, "a lead of {lead}");
            *(if lead <= margin { &mut deepened } else { &mut spared }) += 1;
        }
    }
    assert!(deepened > 2 && spared > 2, "{deepened} deepened and {spared} spared");
}

#[cfg(feature = "gates")]
#[test]
fn a_margin_comes_close_to_the_mean_over_all_reveals() {
    use pocketply_core::Budget;
    use pocketply_core::Instructions;
    use pocketply_core::drop7::learned::{POINTS_PER_UNIT, survived};
    use pocketply_core::drop7::search::Learned;
    use pocketply_core::drop7::{Disc, Position, Rise, Solver, inspect};

    let model = Model::handheld();
    let [glance, plain] = [1, 2].map(|depth| Learned::new(model, depth).unwrap());
    let values = |position: &Position, settings| {
        let mut solver = Solver::new(&mut [], &mut []);
        solver.learned(position, settings, Budget::unlimited(), &mut |_| {}).unwrap().values
    };
    let worth = |after: Position| {
        let Some(rise) = Rise::new(after.rise()).filter(|_| !after.is_over()) else { return 0.0 };
        let bests = Disc::ALL.map(|disc| {
            let dealt = Position::new(*after.board(), disc, rise);
            values(&dealt, glance).into_iter().flatten().fold(0.0, f64::max)
        });
        let mean = bests.iter().sum::<f64>() / 7.0;
        f64::from(survived((mean / POINTS_PER_UNIT) as u32)) * POINTS_PER_UNIT
    };
    // Only for a move that always reveals two covers, and sometimes a third.
    let exact = |position: &Position, column| {
        let mut total = 0.0;
        for outcome in 0..343 {
            let mut draws = 0;
            let mut draw = || {
                draws += 1;
                Disc::ALL[outcome / 7usize.pow((draws - 1) % 3) % 7]
            };
            let (_, after) = inspect::play(position, column, &mut draw, Instructions::Detected)?;
            match draws {
                2 if outcome >= 49 => {}
                2 => total += worth(after) / 49.0,
                3 => total += worth(after) / 343.0,
                _ => return None,
            }
        }
        Some(total)
    };
    let errors: Vec<[f64; 2]> = (1..40)
        .flat_map(|seed| inspect::real_play(seed, 1))
        .filter_map(|position| {
            let column = position.board().open_columns().next()?;
            let exact = exact(&position, column)?;
            let searched = [plain, plain.with_margin(1 << 20)];
            Some(
                searched
                    .map(|settings| values(&position, settings)[column.index()].unwrap() - exact),
            )
        })
        .take(12)
        .collect();
    let [coarse, fine] = [0, 1].map(|i| errors.iter().map(|error| error[i].powi(2)).sum::<f64>());
    assert!(errors.len() == 12 && fine < coarse / 4.0, "{errors:.0?}");
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 48, ..crate::seeded() })]

    #[test]
    fn any_damage_is_noticed(at in prop_oneof![0..64usize, 0..FILE.len()], bit in 0..8u32) {
        let mut file = FILE.to_vec();
        file[at] ^= 1u8 << bit;
        prop_assert!(Model::parse(&file).is_err());
        prop_assert!(Model::parse(&FILE[..at]).is_err());
    }
}
