use std::vec;
use std::vec::Vec;

use pocketply_core::random::SplitMix64;
use rand_core::RngCore;

use super::*;
use crate::desktop::Flash;

/// Small sectors, so that few saves go round all of them.
type Small = Flash<256>;
const BYTES: usize = 4 * 256;
const USED: [Slot; 3] = [Slot::Notes, Slot::Blitz, Slot::Adviser];

fn save(log: &mut Log<Small>, slot: Slot, erasing: Erasing, contents: &[u8]) -> bool {
    log.save(slot, erasing, &|record| record.extend(contents.iter().copied()))
}

fn restarted(log: &mut Log<Small>) -> Log<Small> {
    Log::open(Small::holding(log.flash().bytes.clone()))
}

fn contents(log: &mut Log<Small>) -> [Vec<u8>; 3] {
    USED.map(|slot| log.load(slot).to_vec())
}

/// Mostly to one slot, so that the others' records grow old and must be moved. Some are empty.
fn step(number: u8) -> (usize, Vec<u8>) {
    let at = [0, 2].get(usize::from(number % 29)).copied().unwrap_or(1);
    (at, vec![number; usize::from(number + 9) % 11 * 6])
}

#[test]
fn a_cut_at_any_byte_leaves_the_old_or_the_new_and_saving_goes_on() {
    let (mut log, mut erases) = (Log::open(Small::holding(vec![0xff; BYTES])), 0);
    for number in 0..48 {
        let ((at, record), old) = (step(number), contents(&mut log));
        let mut new = old.clone();
        new[at].clone_from(&record);
        for cut in 0.. {
            let mut tried = restarted(&mut log);
            tried.flash().bytes_until_cut = Some(cut);
            let finished = save(&mut tried, USED[at], Erasing::Allowed, &record);
            let mut after = restarted(&mut tried);
            let found = contents(&mut after);
            assert!(found == new || found == old && !finished, "save {number}, cut at {cut}");
            assert!(save(&mut after, USED[at], Erasing::Allowed, &record));
            assert_eq!(contents(&mut restarted(&mut after)), new, "save {number}, cut at {cut}");
            if finished {
                break;
            }
        }
        assert!(save(&mut log, USED[at], Erasing::Allowed, &record));
        erases += u32::from(log.take_erased());
    }
    assert!(erases > 4, "only {erases} erases were cut");
}

#[test]
fn a_save_that_may_not_erase_fails_and_loses_nothing() {
    let (mut log, mut refused) = (Log::open(Small::holding(vec![0xff; BYTES])), 0);
    for number in 0..200 {
        let ((at, record), mut expected) = (step(number), contents(&mut log));
        log.take_erased();
        if !save(&mut log, USED[at], Erasing::Forbidden, &record) {
            refused += 1;
            assert!(!save(&mut log, USED[at], Erasing::Forbidden, &record) && !log.take_erased());
            assert_eq!(contents(&mut restarted(&mut log)), expected);
            assert!(save(&mut log, USED[at], Erasing::Allowed, &record) && log.take_erased());
        }
        assert!(!log.take_erased());
        expected[at] = record;
        assert_eq!(contents(&mut log), expected);
    }
    assert!(refused > 10);
}

#[test]
fn what_other_firmware_left_is_a_clean_start() {
    let mut luck = SplitMix64::new(15);
    for case in 0..400 {
        // Half are written over a log of ours, of which some may be left.
        let mut ours = Log::open(Small::holding(vec![0xff; BYTES]));
        for (at, record) in (0..luck.next_u32() as u8 % 40).map(step) {
            save(&mut ours, USED[at], Erasing::Allowed, &record);
        }
        let is_over_ours = case >= 200;
        let mut bytes = if is_over_ours { ours.flash().bytes.clone() } else { vec![0xff; BYTES] };
        for _ in 0..1 + case % 6 {
            let [from, to] = [(); 2].map(|()| luck.next_u32() as usize % (BYTES / 64 + 1) * 64);
            let (from, to) = (from.min(to), from.max(to));
            if is_over_ours {
                bytes[from / 256 * 256..to.next_multiple_of(256)].fill(0xff);
            }
            let part = &mut bytes[from..to];
            if case % 3 == 0 && !is_over_ours { part.fill(0) } else { luck.fill_bytes(part) }
        }
        // Another program's sector may begin or end as ours do.
        for sector in bytes.chunks_mut(Small::ERASE_SIZE).filter(|_| case % 4 == 1) {
            let ends = [0, sector.len() - 4];
            for at in ends.into_iter().filter(|_| luck.next_u32() & 1 == 0) {
                sector[at..][..4].fill(0);
            }
        }
        let mut log = Log::open(Small::holding(bytes));
        assert!(is_over_ours || contents(&mut log).iter().all(Vec::is_empty));
        for (at, record) in (0..30).map(step) {
            assert!(save(&mut log, USED[at], Erasing::Allowed, &record), "case {case}");
            assert_eq!(contents(&mut restarted(&mut log))[at], record, "case {case}");
        }
    }
}

#[test]
fn a_later_versions_record_is_not_misread() {
    let mut log = Log::open(Small::holding(vec![0xff; BYTES]));
    assert!(save(&mut log, Slot::Adviser, Erasing::Allowed, b"kept"));
    assert!(log.save(Slot::Notes, Erasing::Allowed, &|record| {
        *record = Record::from_iter([VERSION + 1, 7]);
    }));
    assert_eq!(contents(&mut restarted(&mut log)), [vec![], vec![], b"kept".to_vec()]);
}
