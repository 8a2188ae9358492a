//! The gates of the rules.

use super::{Digest, Storage, Subject, compare, positions};
use crate::gate::Case;
use crate::simd::{Instructions, Simd, with_widest};
use crate::stacker::movegen::kernel::{KERNEL_ROWS, Kernel, List, LockOuts};
use crate::stacker::movegen::{Placements, Spins};
use crate::stacker::proof::reference::rules::{Grid, Streak, cells_of};
use crate::stacker::proof::reference::top_out::escapes;
use crate::stacker::rules::{Board, Piece};

fn listed(kernel: Instructions, board: &Board, piece: Piece) -> Digest {
    let (mut list, mut digest) = (List::new(), Digest::default());
    let columns = board.columns.map(|rows| rows as u32);
    with_widest!(kernel, |simd| simd.run(
        #[inline(always)]
        || simd.list(&columns, piece, Spins::Counted, LockOuts::Kept, &mut list)
    ));
    list.iter().for_each(|placement| digest.add(placement, 0));
    digest
}

pub(super) fn placements(subject: &Subject, case: &mut Case, storage: &mut Storage) {
    let board = positions::board(case);
    let grid = Grid::of(&board, 40);
    for piece in [Piece::T, Piece::ALL[case.index as usize % 7], positions::piece(case)] {
        let (mut fast, mut plain) = (Digest::default(), Digest::default());
        storage.plain.walk.placements(&grid, piece, &mut |placement| plain.add(placement, 0));
        (subject.placements)(&board, piece, &mut |placement| fast.add(placement, 0));
        case.compare("the placements on the whole field", fast.bits(), plain.bits());
        if board.roof() as u32 <= KERNEL_ROWS {
            for kernel in Instructions::distinct() {
                let listed = listed(kernel, &board, piece);
                compare(case, kernel, "a kernel's placements", listed.bits(), plain.bits());
            }
        }
    }
}

pub(super) fn locks(subject: &Subject, case: &mut Case, _: &mut Storage) {
    let position = positions::position(case, 1);
    let before = Grid::of(&position.board, 40);
    let streak = Streak { combo: position.combo, flag: position.back_to_back };
    for placement in Placements::of(&position.board, position.queue[0]) {
        let (mut fast, mut grid) = (position.clone(), before);
        let lines = grid.lock(cells_of(placement));
        let (after, attack) = streak.after(&grid, lines, placement.spin());
        let lock = (subject.play)(&mut fast, placement);
        case.compare(
            "the rows cleared",
            lock.map_or(u64::MAX, |lock| lock.lines.into()),
            lines.into(),
        );
        case.compare("the attack", lock.map_or(u64::MAX, |lock| lock.attack.into()), attack.into());
        case.compare("the combo", fast.combo.into(), after.combo.into());
        case.compare("the back-to-back flag", fast.back_to_back.into(), after.flag.into());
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
