//! The gates of the rules.

use super::{Digest, Storage, Subject, compare, positions};
use crate::gate::Case;
use crate::simd::{Instructions, MAY_HAVE_VECTORS, Simd, with_widest};
use crate::stacker::movegen::kernel::{Batch, KERNEL_ROWS, Kernel, List, LockOuts};
use crate::stacker::proof::reference::attack::{Outcome, Streak};
use crate::stacker::proof::reference::rules::{Grid, Turn};
use crate::stacker::proof::reference::top_out::escapes;
use crate::stacker::rules::{Board, Movement, Piece, Position, Queue};

fn listed(kernel: Instructions, movement: Movement, board: &Board, piece: Piece) -> Digest {
    let (mut list, mut digest) = (List::new(), Digest::default());
    let columns = board.columns.map(|rows| rows as u32);
    with_widest!(kernel, |simd| simd.run(
        #[inline(always)]
        || simd.list(&columns, piece, movement, LockOuts::Kept, &mut list)
    ));
    list.iter().for_each(|placement| digest.add(placement, 0));
    digest
}

/// The ways to place both `pieces`, as perft's last two depths count them.
fn counted(kernel: Instructions, movement: Movement, board: &Board, pieces: [Piece; 2]) -> u64 {
    let (mut list, batch) = (List::new(), &mut Batch::new());
    let (columns, next) = (&board.columns.map(|rows| rows as u32), (pieces[1], movement));
    let count = |first: Option<Piece>| {
        with_widest!(kernel, |simd| simd.run(
            #[inline(always)]
            || {
                list.clear();
                if let Some(piece) = first {
                    simd.list(columns, piece, movement, LockOuts::Kept, &mut list);
                }
                u64::from(simd.count_after(columns, &list, next, batch))
            }
        ))
    };
    [Some(pieces[0]), None].map(count).iter().sum()
}

pub(super) fn placements(subject: &Subject, case: &mut Case, storage: &mut Storage) {
    let board = positions::board(case);
    let (grid, rules) = (Grid::of(&board, 40), positions::rules(case));
    let position = Position { rules, combo: case.below(2), ..Position::new(board, Queue::EMPTY) };
    let (movement, turn) =
        (position.movement(), Turn { rules: &rules, follows_clear: position.combo > 0 });
    for piece in [Piece::T, Piece::ALL[case.index as usize % 7], positions::piece(case)] {
        let (mut fast, mut plain) = (Digest::default(), Digest::default());
        storage.plain.walk.placements(turn, &grid, piece, &mut |placement| plain.add(placement, 0));
        (subject.placements)(movement, &board, piece, &mut |placement| fast.add(placement, 0));
        case.compare("the placements on the whole field", fast.bits(), plain.bits());
        if board.roof() as u32 <= KERNEL_ROWS {
            for kernel in Instructions::distinct() {
                let listed = listed(kernel, movement, &board, piece);
                compare(case, kernel, "a kernel's placements", listed.bits(), plain.bits());
                if MAY_HAVE_VECTORS
                    && kernel != Instructions::Portable
                    && board.roof() as u32 + 4 <= KERNEL_ROWS
                {
                    let pieces = [Piece::ALL[case.index as usize / 7 % 7], piece];
                    let [fast, plain] = [kernel, Instructions::Portable]
                        .map(|it| counted(it, movement, &board, pieces));
                    compare(case, kernel, "a kernel's count of two pieces", fast, plain);
                }
            }
        }
    }
}

pub(super) fn locks(subject: &Subject, case: &mut Case, _: &mut Storage) {
    let position = positions::position(case, 1);
    let before = Grid::of(&position.board, 40);
    for placement in position.moves().filter(|placement| placement.piece() == position.queue[0]) {
        let (mut fast, mut grid, mut after) = (position.clone(), before, Streak::of(&position));
        let Outcome { lines, attack, .. } =
            after.lock(&position.rules, &mut grid, placement, false);
        let lock = (subject.play)(&mut fast, placement);
        case.compare(
            "the rows cleared",
            lock.map_or(u64::MAX, |lock| lock.lines.into()),
            lines.into(),
        );
        case.compare("the attack", lock.map_or(u64::MAX, |lock| lock.attack.into()), attack.into());
        case.compare("the combo", fast.combo.into(), after.combo.into());
        case.compare(
            "the chain of hard clears",
            Streak::of(&fast).chain.into(),
            after.chain.into(),
        );
        case.compare("the rows of garbage", fast.garbage_rows.into(), after.garbage_rows.into());
        case.compare("whether the cells agree", (Grid::of(&fast.board, 40) == grid).into(), 1);
    }
}

pub(super) fn top_outs(subject: &Subject, case: &mut Case, _: &mut Storage) {
    let pieces = 1 + case.below(3);
    let mut position = positions::position(case, pieces);
    position.incoming = positions::tight_garbage(case, &position.board);
    for placement in position.moves() {
        let (fast, plain) =
            ((subject.escapes)(&position, placement), escapes(&position, None, placement));
        case.compare("the pieces with which a move survives", fast.into(), plain.into());
    }
}
