//! Gates on the rules.

use rand_core::RngCore;

use super::{KERNELS, Storage, Subject, positions};
use crate::drop7::proof::inspect::{self, Outcome};
use crate::drop7::proof::reference;
use crate::drop7::rules::{Board, Column, Disc, Event, Game, Mode, Played, Position, Stream};
use crate::gate::Case;
use crate::random::Mulberry32;

/// A game of random moves, with the reference following from the same stream of luck.
pub(super) fn rules<S: Subject>(case: &mut Case, _: &mut Storage) {
    follow_game::<S>(case, [Mode::Hardcore, Mode::Classic][case.index as usize % 2], 1);
}

/// The same in Blitz and Normal. Random play never gets far, so some games start at a late level.
pub(super) fn real_modes<S: Subject>(case: &mut Case, _: &mut Storage) {
    let late = 24 + case.below(4);
    let games = [(Mode::Blitz, 1), (Mode::Normal, late), (Mode::Normal, 1)];
    let (mode, level) = games[case.index as usize % games.len()];
    follow_game::<S>(case, mode, level);
}

fn follow_game<S: Subject>(case: &mut Case, mode: Mode, mut level: u32) {
    let rules = reference::Rules::of(mode);
    let mut stream = Mulberry32::new(case.rng.next_u32());
    let mut game = Game::new(mode, Stream(stream.clone())).with_progress(0, level, 0);
    let mut draw = |faces: u64| 1 + ((faces * u64::from(stream.next_u32())) >> 32) as u8;
    let mut board = reference::opening(mode, &mut || draw(7));
    let (mut rise, mut score) = (rules.level_moves(level), 0);
    for _ in 0..case.scale.pick([40, 200, 1_000]) {
        // The lower of two columns, so that games last.
        let pair = [case.below(7), case.below(7)].map(|column| Column::ALL[column as usize]);
        let column = if board.height(pair[0]) < board.height(pair[1]) { pair[0] } else { pair[1] };
        let (mut shown, mut points) = (board, 0);
        let played =
            S::play(&mut game, column, &mut |event| follow(event, &mut shown, &mut points));
        case.compare("legal", played.is_ok().into(), (board.height(column) < 7).into());
        let Ok(played) = played else { continue };

        let code = draw(rules.faces.into()).min(8);
        let due = (rise == 1).then_some(rules.rise_bonus);
        let (after, expected) = reference::play_move(&board, column, code, due, &mut || draw(7));
        (board, rise, score) = (after, rise - 1, score + u64::from(expected.points));
        if expected.rose {
            level += 1;
            rise = rules.level_moves(level);
        }
        compare_boards(case, "board", game.board(), &board);
        compare_boards(case, "board after the events", &shown, &board);
        case.compare("points of the events", points.into(), expected.points.into());
        case.compare("move", played_bits(&played), played_bits(&expected));
        case.compare("score", game.score(), score);
        case.compare("rise", game.rise().into(), rise.into());
        if expected.end.is_some() {
            case.compare("move after the end", game.play(column).is_ok().into(), 0);
            return;
        }
    }
}

/// Does what an animation would.
fn follow(event: &Event, shown: &mut Board, total: &mut u32) {
    match *event {
        Event::Landed { board, .. } => *shown = board,
        Event::Wave(wave) if wave.before == *shown => {
            (*shown, *total) = (wave.after, *total + wave.points)
        }
        Event::Wave(_) => {}
        Event::Cleared { points } => *total += points,
        Event::Rose { board, points } => (*shown, *total) = (board, *total + points),
    }
}

fn played_bits(played: &Played) -> u64 {
    let end = played.end.map_or(0, |end| 1 + end as u8);
    let flags = u8::from(played.rose) | u8::from(played.cleared) << 1 | end << 2;
    let counts = u32::from_le_bytes([played.waves, played.popped, played.revealed, flags]);
    u64::from(counts) << 32 | u64::from(played.points)
}

fn compare_boards(case: &mut Case, what: &'static str, fast: &Board, reference: &Board) {
    for (&fast, reference) in fast.rows.iter().zip(reference.rows) {
        case.compare(what, fast.into(), reference.into());
    }
}

pub(super) fn outcomes<S: Subject>(case: &mut Case, _: &mut Storage) {
    let position = match case.index % 4 {
        3 => positions::end_game(case),
        _ => positions::mid_game(case),
    };
    compare_moves::<S>(case, &position);
}

/// Every column, legal or not: its first outcomes, and one sampled play.
pub(super) fn compare_moves<S: Subject>(case: &mut Case, position: &Position) {
    let limit = case.scale.pick([8, 60, 400]);
    for column in Column::ALL {
        let expected = summary(case, limit, |visit| reference::outcomes(position, column, visit));
        let luck = Mulberry32::new(case.rng.next_u32());
        let reveals = |mut luck: Mulberry32| move || Disc::from_word(luck.next_u32());
        let sample = |played: Option<(u32, Position)>| {
            played.map_or(0, |(points, position)| digest(0, points, &position))
        };
        let played = sample(reference::play(position, column, &mut reveals(luck.clone())));
        for kernel in KERNELS {
            let seen = summary(case, limit, |visit| S::outcomes(position, column, visit, kernel));
            case.compare("number of outcomes", seen.0, expected.0);
            case.compare("outcomes", seen.1, expected.1);
            let fast = inspect::play(position, column, &mut reveals(luck.clone()), kernel);
            case.compare("sampled move", sample(fast), played);
        }
    }
}

/// The number of outcomes up to `limit`, and a digest of them in order.
fn summary(
    case: &Case,
    limit: u64,
    enumerate: impl FnOnce(&mut dyn FnMut(&Outcome) -> bool),
) -> (u64, u64) {
    let (mut count, mut seen) = (0, Case::new("", case.scale, 0));
    enumerate(&mut |outcome| {
        seen.fold(digest(outcome.work, outcome.points, &outcome.position));
        seen.fold(outcome.probability.to_bits());
        count += 1;
        count < limit
    });
    (count, seen.report().signature.0)
}

fn digest(work: u64, points: u32, position: &Position) -> u64 {
    let mut seen = Case::new("", crate::gate::Scale::Full, points);
    let turn = [position.next.code(), position.rise.moves, position.over.into(), 0];
    for word in position.board.rows.into_iter().chain([u32::from_le_bytes(turn)]) {
        seen.fold(word.into());
    }
    seen.fold(work);
    seen.report().signature.0
}
