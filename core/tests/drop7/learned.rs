//! Model files, and those that ship.

use pocketply_core::Budget;
use pocketply_core::drop7::learned::{Model, ModelError, Shape};
use pocketply_core::drop7::rules::Seeded;
use pocketply_core::drop7::search::Learned;
use pocketply_core::drop7::{Column, Decision, Game, Mode, Position, Preset, Solver};
use proptest::prelude::*;

const FILE: &[u8] = include_bytes!("../../models/drop7-tiny.model");

/// Each model with its name, its preset and the most that it may weigh.
const SHIPPED: [(&str, Model<'_>, Preset, usize); 5] = [
    ("tiny", Model::tiny(), Preset::TINY, 190 << 10),
    ("tiny-normal", Model::tiny_normal(), Preset::TINY, 190 << 10),
    ("handheld", Model::handheld(), Preset::HANDHELD, 1 << 20),
    ("desktop", Model::desktop(), Preset::DESKTOP, 4 << 20),
    ("desktop-normal", Model::desktop_normal(), Preset::DESKTOP, 4 << 20),
];

fn decide(position: &Position, settings: Learned<'_>) -> Decision {
    let mut solver = Solver::new(&mut [], &mut []);
    solver.learned(position, settings, Budget::work(20_000), &mut |_| {}).unwrap()
}

/// The positions of a game of random moves.
fn careless_game(mode: Mode, seed: u32) -> impl Iterator<Item = Position> {
    let mut game = Game::new(mode, Seeded::new(seed));
    (seed..).map_while(move |step| {
        let position = game.position().filter(|position| !position.is_over())?;
        let open = Vec::from_iter(position.board().open_columns());
        game.play(open[(step.wrapping_mul(0x9e37_79b9) >> 16) as usize % open.len()]).unwrap();
        Some(position)
    })
}

#[test]
fn the_shipped_files_are_whole_and_within_their_sizes() {
    for (name, model, _, most) in SHIPPED {
        let path = format!("{}/models/drop7-{name}.model", env!("CARGO_MANIFEST_DIR"));
        let file = std::fs::read(path).unwrap();
        assert!(Model::parse(&file) == Ok(model) && file.len() <= most, "{name}");
    }
}

#[test]
fn a_weight_that_would_carry_or_a_row_that_is_not_stored_is_refused() {
    let (shape, weights) = (Model::tiny().shape(), Model::tiny().weights());
    for at in [64 * shape.stored_rows() - 1, weights.len() - 1] {
        let mut weights = weights.to_vec();
        weights[at] = 128;
        assert_eq!(Model::from_weights(shape, &weights), Err(ModelError::Weight));
    }
}

#[test]
fn a_later_version_is_named() {
    let mut file = FILE.to_vec();
    file[22] = 3;
    assert_eq!(Model::parse(&file), Err(ModelError::Version(3)));
}

#[test]
fn every_preset_takes_a_board_clear_in_every_mode() {
    let mut clears = 0;
    for (name, model, preset, _) in SHIPPED {
        for mode in model.shape().modes.iter() {
            for position in sparse_positions(mode) {
                let is_clearing = |column| {
                    let mut game = Game::resume(&position, Seeded::new(1));
                    game.play(column).unwrap().cleared
                };
                if Column::ALL.into_iter().any(is_clearing) {
                    let column = decide(&position, preset.learned(model)).column.unwrap();
                    assert!(is_clearing(column), "{name} in {position:?}");
                    clears += 1;
                }
            }
        }
    }
    assert_eq!(clears, 90);
}

/// Two discs side by side, with a two or a three to drop.
fn sparse_positions(mode: Mode) -> impl Iterator<Item = Position> {
    use pocketply_core::drop7::{Disc, Rise};

    ["3300000", "0033000", "0303000", "0200000", "0003100"].into_iter().flat_map(move |row| {
        let board = format!("{row:0>49}").parse().unwrap();
        [(Disc::Two, 1), (Disc::Three, 2), (Disc::Three, 5)].map(|(next, moves)| {
            Position::new(board, next, Rise::in_level(mode, 3, moves).unwrap())
        })
    })
}

#[test]
fn a_copy_of_any_size_changes_no_decision() {
    for (model, mode) in [(Model::handheld(), Mode::Blitz), (Model::tiny_normal(), Mode::Normal)] {
        for words in [0, 1_000, 1_100, 6_000, 1 << 20] {
            let mut room = vec![0; words];
            let both = [model, model.copied_to(&mut room)].map(|it| Learned::new(it, 1).unwrap());
            for position in careless_game(mode, words as u32).take(20) {
                assert_eq!(decide(&position, both[0]), decide(&position, both[1]));
            }
        }
    }
}

/// The gates' models are small and random. This is the same comparison at full size.
#[cfg(feature = "gates")]
#[test]
fn the_shipped_models_have_one_value_on_every_path_and_from_both_sides() {
    use pocketply_core::Instructions;
    use pocketply_core::drop7::{inspect, reference};

    // The widest, with every weight at one end of its range, has the largest sums.
    let widest = Shape { width: 256, ..Model::desktop_normal().shape() };
    let extreme = [0, 127].map(|weight| vec![weight; widest.weight_bytes().unwrap()]);
    let extreme = extreme.each_ref().map(|weights| Model::from_weights(widest, weights).unwrap());
    for model in SHIPPED.map(|shipped| shipped.1).into_iter().chain(extreme) {
        let mut room = vec![0; 6_000];
        let mut others =
            [(model, Instructions::Narrow), (model.copied_to(&mut room), Instructions::Portable)]
                .map(|(model, instructions)| inspect::LearnedLeaf::new(&model, instructions));
        for position in model.shape().modes.iter().flat_map(|mode| careless_game(mode, 1)) {
            let (board, rise) = (position.board(), position.coming_rise().unwrap());
            let expected = reference::learned_leaf(&model, board, rise);
            assert_eq!(model.value(board, rise), Some(expected));
            assert_eq!(model.value(&board.mirrored(), rise), Some(expected));
            assert_eq!(others.each_mut().map(|leaf| leaf.value(&position)), [expected; 2]);
        }
    }
}

#[test]
fn a_preset_has_a_reach_for_each_mode_and_a_setting_holds_for_all() {
    let player = Preset::DESKTOP.learned(Model::desktop()).also(Model::desktop_normal());
    let reach = |player: Learned<'_>| (player.depth(), player.margin());
    let normal = player.for_mode(Mode::Normal).unwrap();
    assert!(normal.margin() < player.margin());
    assert_eq!(reach(normal), reach(Preset::DESKTOP.learned(Model::desktop_normal())));
    assert_eq!(normal.for_mode(Mode::Blitz), Ok(player));
    let set = player.with_margin(9).with_depth(2).unwrap();
    for mode in Mode::ALL {
        assert_eq!(reach(set.for_mode(mode).unwrap()), (2, Some(9)));
    }
}

#[cfg(feature = "gates")]
#[test]
fn a_margin_spends_its_work_on_close_choices() {
    use pocketply_core::drop7::inspect;

    let settings = Preset::HANDHELD.learned(Model::handheld());
    let margin = f64::from(settings.margin().unwrap());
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
    use pocketply_core::Instructions;
    use pocketply_core::drop7::{Disc, Rise, inspect};

    let model = Model::handheld();
    let [glance, plain] = [1, 2].map(|depth| Learned::new(model, depth).unwrap());
    let values = |position: &Position, settings| {
        let mut solver = Solver::new(&mut [], &mut []);
        solver.learned(position, settings, Budget::unlimited(), &mut |_| {}).unwrap().values
    };
    let kept = model.shape().horizon.moves().map_or(1.0, |moves| 1.0 - 1.0 / f64::from(moves));
    let worth = |after: Position| {
        let Some(rise) = Rise::new(after.rise()).filter(|_| !after.is_over()) else { return 0.0 };
        let bests = Disc::ALL.map(|disc| {
            let dealt = Position::new(*after.board(), disc, rise);
            values(&dealt, glance).into_iter().flatten().fold(0.0, f64::max)
        });
        kept * bests.iter().sum::<f64>() / 7.0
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
            let (points, after) =
                inspect::play(position, column, &mut draw, Instructions::Detected)?;
            match draws {
                2 if outcome >= 49 => {}
                2 => total += (f64::from(points) + worth(after)) / 49.0,
                3 => total += (f64::from(points) + worth(after)) / 343.0,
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
