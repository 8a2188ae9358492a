//! Finding boards in what users give: a URL, a file with one a line among any other words, or a
//! file of placements.

use std::path::Path;

use pocketply_core::edge::{Board, Puzzle, verify};

use super::clues::Standing;
use super::pieces::{Pieces, PiecesArgs};
use super::placements::Placements;
use super::url::{self, Written};
use super::{grid, rows};
use crate::kit::error::{Context, Error, Result, bail};
use crate::kit::files::RUN_FORMAT;
use crate::kit::input;
use crate::kit::output::{note, quoted};
use crate::kit::run::INTERIM;

/// About 60,000 boards of 16 by 16.
const MAX_BYTES: u64 = 64 << 20;
/// Far more than the placements of one board need.
const MAX_PLACEMENT_BYTES: usize = 1 << 20;
/// So many letters in a row are meant as a board, and are no word.
const LONG: usize = 32;
/// A corpus starts with a comment that names this format.
pub(super) const CORPUS: &str = "pocketply-edge-corpus";
/// A corpus ends with this comment, and then repeats its best board.
pub(super) const SUMMARY: &str = "# best of";

/// One board, or the attempt at one.
#[derive(Debug)]
pub(super) struct Entry {
    /// For messages, such as `boards.txt, line 3`.
    pub(super) place: String,
    pub(super) given: Result<Given, String>,
}

#[derive(Debug)]
pub(super) enum Given {
    Edges(Written),
    Placed(Placements),
}

/// The boards of one argument.
#[derive(Debug, Default)]
pub(super) struct Boards {
    pub(super) entries: Vec<Entry>,
    /// Lines that are neither a board, a comment nor blank.
    pub(super) other_lines: usize,
    /// Lines that were skipped, though they may have been meant as boards.
    skipped: usize,
    /// The first of those, for a message.
    first_skipped: Option<String>,
    /// They are of one of our runs, which stands for its best.
    is_run: bool,
}

/// A bare board starts with a corner or an empty cell, and has two cells or more.
fn starts_as_board(word: &str) -> bool {
    matches!(word.as_bytes(), [b'a', _, _, b'a', _, _, _, _, ..])
}

fn is_edges(word: &str) -> bool {
    word.bytes().all(|byte| byte.is_ascii_alphabetic())
        && (word.len() >= LONG || starts_as_board(word))
}

/// Each board on a line, or attempt at one.
fn boards_on(line: &str) -> Vec<Result<Written, String>> {
    let mut found: Vec<_> = url::links(line).iter().map(|link| Written::parse(link)).collect();
    let links = found.len();
    let words = url::words(line).filter(|word| links == 0 || !word.contains(['=', '%']));
    let bare = words.flat_map(|word| {
        // Letters may be glued to their score, as in `469:abca`, or damaged, which must be told.
        let runs = word.split(|c: char| !c.is_ascii_alphabetic());
        runs.filter(move |run| run.len() >= LONG || (run.len() == word.len() && is_edges(run)))
    });
    for letters in bare.filter(|word| links == 0 || (word.len() >= LONG && starts_as_board(word))) {
        let board = Written::parse(letters);
        // A table may give one board both ways.
        let is_linked = |board: &Written| {
            found[..links].iter().take(8).flatten().any(|it| it.has_cells_of(board))
        };
        if !board.as_ref().is_ok_and(is_linked) {
            found.push(board);
        }
    }
    found
}

/// Whether `solve`, `repair` or `exact` prints such a line above its board.
fn is_our_report(line: &str) -> bool {
    ["seed ", "solutions: ", "searched "].iter().any(|start| line.starts_with(start))
        || line.contains(" edges, clues: ")
        || grid::is_row(line)
}

/// The score on a run file's line for a board that a search found on its way.
fn claimed_score(line: &str) -> Option<u64> {
    serde_json::from_str::<serde_json::Value>(line).ok()?[INTERIM]["score"].as_u64()
}

impl Boards {
    /// `source` is a board itself, or else a file's name.
    pub(super) fn read(source: &Path) -> Result<Self> {
        let text = source.to_string_lossy();
        let text = String::from_iter(rows::lines(&text).map(|(_, line)| line));
        let is_path =
            text.contains(['/', '\\', '.']) && !text.contains("://") && !url::is_url(&text);
        let found = boards_on(&text);
        if !source.exists() && !is_path && (!found.is_empty() || text.contains("://")) {
            let none = found.is_empty().then(|| Err("the URL has no board_edges".into()));
            let entry = |board: Result<_, _>| Entry {
                place: "the board".into(),
                given: board.map(Given::Edges),
            };
            return Ok(Self {
                entries: found.into_iter().chain(none).map(entry).collect(),
                ..Self::default()
            });
        }
        let (file, text) = (input::name(source), input::read_text(source, MAX_BYTES)?);
        let boards = Self::parse(&file, &text);
        if boards.entries.is_empty() {
            if boards.is_run {
                bail!("{file}: this run has no board yet");
            }
            if text.len() <= MAX_PLACEMENT_BYTES
                && let Some(placed) = Placements::parse(&file, &text)?
            {
                let entry = Entry { place: file, given: Ok(Given::Placed(placed)) };
                return Ok(Self { entries: vec![entry], ..Self::default() });
            }
            bail!(
                "{file}: no board; expected a URL with board_edges, those letters alone, or each cell's piece and turns"
            );
        }
        if let Some(first) = &boards.first_skipped {
            let more = if boards.skipped > 1 {
                format!(", and {} more lines", boards.skipped - 1)
            } else {
                String::new()
            };
            note!("{file}: skipped {first}{more}");
        }
        Ok(boards)
    }

    fn parse(file: &str, text: &str) -> Self {
        // `part` is where the corpus that a summary sums up begins, as several may be joined.
        let (mut boards, mut part, mut follows_summary) = (Self::default(), 0, false);
        let mut best_interim = None::<(u64, Entry)>;
        for (number, line) in rows::lines(text) {
            let line = line.trim_matches([' ', '\t', ',', ';']);
            if line.chars().all(|c| "\",; \t".contains(c)) {
                continue;
            }
            if boards.is_run && line.starts_with('{') && !line.ends_with('}') {
                boards.skip(|| format!("line {number}, which was cut short while saving"));
                continue;
            }
            let found = boards_on(line);
            boards.is_run |= [RUN_FORMAT, CORPUS].iter().any(|format| line.contains(format));
            if url::is_comment(line) {
                follows_summary |= line.trim_start_matches('"').starts_with(SUMMARY);
                if found.iter().any(Result::is_ok) {
                    boards.skip(|| format!("line {number}, whose board is in a comment"));
                }
                continue;
            }
            let is_summary = line.starts_with("{\"summary\"");
            if std::mem::take(&mut follows_summary) || is_summary {
                let earlier = &boards.entries[std::mem::replace(&mut part, boards.entries.len())..];
                let is_best = |entry: &Entry| match (&entry.given, &found[..]) {
                    (Ok(Given::Edges(old)), [Ok(new)]) => old == new,
                    _ => false,
                };
                if earlier.iter().any(is_best) {
                    continue;
                }
            }
            if found.is_empty() && !is_summary && !line.starts_with("{\"format\"") {
                boards.other_lines += 1;
                if !is_our_report(line) {
                    boards.skip(|| format!("line {number}, {}, which has no board", quoted(line)));
                }
            }
            let entry = |board: Result<_, _>| Entry {
                place: format!("{file}, line {number}"),
                given: board.map(Given::Edges),
            };
            let interim =
                line.starts_with(&format!("{{\"{INTERIM}\"")).then(|| claimed_score(line));
            match interim.flatten() {
                Some(score) if best_interim.as_ref().is_some_and(|it| it.0 > score) => {}
                Some(score) => best_interim = found.into_iter().next().map(|it| (score, entry(it))),
                None => boards.entries.extend(found.into_iter().map(entry)),
            }
        }
        // A search that ended has saved its board again.
        let is_new = |interim: &Entry| !boards.entries.iter().any(|it| it.is_same(interim));
        let interim = best_interim.map(|(_, entry)| entry).filter(is_new);
        boards.entries.extend(interim);
        boards
    }

    fn skip(&mut self, what: impl FnOnce() -> String) {
        self.skipped += 1;
        self.first_skipped.get_or_insert_with(what);
    }

    /// Width and height, if any board gives them.
    pub(super) fn size(&self) -> Option<(usize, usize)> {
        self.entries.iter().find_map(|entry| match entry.given.as_ref().ok()? {
            Given::Edges(written) => written.size,
            Given::Placed(placed) => placed.size,
        })
    }

    /// Reads the pieces that these boards are made of.
    pub(super) fn pieces(&self, args: &PiecesArgs) -> Result<Pieces> {
        let pieces = args.load(self.size())?;
        // Placements may show which way round a rectangle lies only by fitting it.
        let Some(Ok(Given::Placed(placed))) = self.entries.first().map(|entry| &entry.given) else {
            return Ok(pieces);
        };
        let fits = |pieces: &Pieces| {
            placed.board(pieces).is_ok_and(|(board, _)| verify(&pieces.puzzle, &board).is_ok())
        };
        Ok(pieces.turned().filter(|turned| !fits(&pieces) && fits(turned)).unwrap_or(pieces))
    }

    /// For a command that takes one board: the only one, or a run's first best.
    pub(super) fn one(&self, pieces: &Pieces) -> Result<&Entry> {
        match &self.entries[..] {
            [entry] => Ok(entry),
            [first, rest @ ..] if self.is_run => {
                let score = |entry: &Entry| Ok(entry.legal(pieces, &pieces.puzzle)?.1.score);
                let better = |best: (u16, _), entry| -> Result<_> {
                    let score = score(entry)?;
                    Ok(if score > best.0 { (score, entry) } else { best })
                };
                Ok(rest.iter().try_fold((score(first)?, first), better)?.1)
            }
            [_, second, ..] => bail!("{}: a second board; this command takes one", second.place),
            [] => bail!("no board"),
        }
    }
}

impl Entry {
    fn is_same(&self, other: &Self) -> bool {
        matches!((&self.given, &other.given), (Ok(Given::Edges(a)), Ok(Given::Edges(b))) if a == b)
    }

    /// Legal or not.
    pub(super) fn board(&self, pieces: &Pieces) -> Result<Board> {
        match self.given.as_ref().context(&self.place)? {
            Given::Edges(written) => pieces.board(written).context(&self.place),
            Given::Placed(placed) => {
                let (board, how) = placed.board(pieces).context(&self.place)?;
                how.inspect(|how| note!("{}: {how}", self.place));
                Ok(board)
            }
        }
    }

    /// An illegal board is a failed check, and an unreadable one is bad input.
    pub(super) fn legal(&self, pieces: &Pieces, puzzle: &Puzzle) -> Result<(Board, Standing)> {
        let board = self.board(pieces)?;
        let score = verify(puzzle, &board).map_err(|illegal| {
            Error::check(format_args!("{} is illegal: {illegal}", self.place))
        })?;
        let standing = pieces.standing(&board, score);
        Ok((board, standing))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    const EDGES: &str = "abcaaadbceaadaaeabcaaadbceaadaae";

    #[test]
    fn boards_are_found_among_other_words_and_a_repeated_best_is_not() {
        let text = "# score board\n4 abcaaadbceaadaae\n\nabandoned after a while\n\
                    {\"url\":\"x#board_edges=abcaaadbceaadaae\"}\n#board_edges=abcaaadbceaadaae\n\
                    see (x?board_edges=abcaaadbceaadaae).\n# best of 4 runs\nx#board_edges=abcaaadbceaadaae\n\
                    x#board_edges=abc";
        let boards = Boards::parse("f", text);
        let lines: Vec<_> =
            boards.entries.iter().map(|entry| (&entry.place[8..], entry.given.is_ok())).collect();
        assert_eq!(lines, [("2", true), ("5", true), ("6", true), ("7", true), ("10", false)]);
        assert_eq!(boards.other_lines, 1);
    }

    #[test]
    fn no_board_is_dropped_in_silence() {
        let other = EDGES.replace('e', "f");
        for (text, entries, skipped) in [
            (format!("{EDGES}\n# best of 1\n{other}"), 2, 0),
            (format!("{EDGES},,\n\"#\u{a0}best\u{a0}of 1, so\",,\n{EDGES},,\n,,"), 1, 0),
            (format!("{EDGES}\n{{\"summary\":\"{EDGES}\"}}\n{{\"summary\":\"{other}\"}}"), 2, 0),
            (format!("{{\"format\":\"theirs\",\"board\":\"{EDGES}\"}}"), 1, 0),
            (format!("# a remark\u{2028}{EDGES}"), 1, 0),
            (format!("{EDGES} #board_edges={EDGES} {other}"), 2, 0),
            (format!("[#board_edges={EDGES}](#board_edges={EDGES})"), 1, 0),
            (format!("# 1 {EDGES}\n{EDGES}\nabca aadb"), 1, 2),
            (format!("4 of 4 edges, clues: free\nseed 1, one pass\n{EDGES}"), 1, 0),
        ] {
            let boards = Boards::parse("f", &text);
            assert_eq!((boards.entries.len(), boards.skipped), (entries, skipped), "{text}");
        }
    }

    #[test]
    fn a_name_with_spaces_does_not_cut_a_url() {
        let whole =
            format!("#motifs_order=jef&board_w=4&board_h=2&puzzle=mine&board_edges={EDGES}");
        for text in [
            whole.replace("mine", "my\u{a0}best, (new)"),
            whole.replace('&', "%26").replace('=', "%3D"),
        ] {
            assert_eq!(boards_on(&text), [Written::parse(&whole)], "{text}");
        }
    }

    proptest! {
        #![proptest_config(crate::property_tests())]

        #[test]
        fn a_board_is_found_whatever_sets_it_off(
            gap in "[\\p{Zs}\t,;:=|\u{fffd}]", end in "[\\p{Zs}.!*)\\]»”]{0,2}", link in "(x#board_edges=)?",
            mark in "[\u{ad}\u{200b}\u{2060}\u{feff}]?", at in 0..32usize,
        ) {
            let boards = Boards::parse("f", &format!("12{gap}{link}{}{mark}{}{end}", &EDGES[..at], &EDGES[at..]));
            let is_whole = matches!(&boards.entries[..], [Entry { given: Ok(Given::Edges(it)), .. }] if Written::parse(EDGES).as_ref() == Ok(it));
            prop_assert!(is_whole, "{boards:?}");
        }
    }
}
