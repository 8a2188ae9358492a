//! SVG of boards and demands, in panels from left to right. It holds no text of the user's.

use std::fmt::Display;

use pocketply_core::edge::rules::{Cell, Side, Tile};
use pocketply_core::edge::{Board, Puzzle};

use super::clues::Standing;
use super::demands::Demands;
use super::grid;
use super::pieces::Pieces;

const MARGIN: usize = 24;
/// Room for a panel's title and legend.
const HEAD: usize = 95;
const CELL: usize = 60;
/// A square of the map of demands.
const SQUARE: usize = 30;
/// Wide enough for a legend.
const MIN_PANEL: usize = 460;

const NUMBERS: &str = "Discs: the piece over its clockwise quarter turns. Pointers: its top.";

/// Grey, then light colours, on which black numbers and the marks stand out. None is red.
const PALETTE: [&str; Tile::MAX_COLOUR as usize + 1] = [
    "#8c8c8c", "#f6c177", "#9ccfd8", "#c4a7e7", "#a3d977", "#f5e663", "#6fb1fc", "#f7b2d9",
    "#5fd3b0", "#d9b38c", "#e0e0ff", "#c7c94f", "#4fc3e8", "#ffd9b3", "#9a9cf5", "#c9f2c7",
    "#e58fe0", "#74c476", "#ffb347", "#b8d8ff", "#fff7c2", "#a8b8a0", "#dcc6d8", "#8ff0f0",
    "#d6f56b", "#b3a2b8",
];
const STYLE: &str = "text{font:9px sans-serif;text-anchor:middle;fill:#222}\
    .title{font:bold 18px sans-serif;text-anchor:start}.legend{font:13px sans-serif;text-anchor:start}\
    .count{font:12px sans-serif}.one{fill:#111}.two{fill:#fff;stroke:#111;stroke-width:2.5}\
    .label{fill:#fff}.number{font:bold 10px sans-serif}\
    .piece{fill:none;stroke:#333}.clue{fill:none;stroke:#111;stroke-width:4}\
    .halo{stroke:#fff;stroke-width:10}.mismatch{stroke:#d7001e;stroke-width:6}";

const MARK: &str = "<!-- pocketply-edge-picture, version 1 -->";

/// Whether two of our pictures show the same tiles and demands, however they are drawn.
pub(super) fn is_same_subject(one: &str, other: &str) -> bool {
    fn subject(svg: &str) -> Option<Vec<&str>> {
        let is_ours = svg.lines().nth(1) == Some(MARK);
        let tiles = svg.split("<title>").skip(1).flat_map(|rest| rest.split('<').next());
        let counts =
            svg.split("class=\"count\"").skip(1).flat_map(|rest| rest.split(['>', '<']).nth(1));
        is_ours.then(|| tiles.chain(counts).collect())
    }
    subject(one).is_some_and(|one| Some(one) == subject(other))
}

#[derive(Debug, Default)]
pub(super) struct Picture {
    body: String,
    width: usize,
    height: usize,
}

fn corner(cell: Cell) -> (usize, usize) {
    (cell.column() * CELL, cell.row() * CELL)
}

impl Picture {
    fn add(&mut self, element: impl Display) {
        self.body += &format!("{element}\n");
    }

    /// Opens a group whose origin is below the title and the legend.
    fn open_panel(&mut self, (width, height): (usize, usize), title: &str, legend: &[&str]) {
        let left = self.width + MARGIN;
        self.add(format_args!(r#"<g transform="translate({left} {})">"#, MARGIN + HEAD));
        self.add(format_args!(r#"<text class="title" y="-77">{title}</text>"#));
        for (line, y) in legend.iter().zip([-53, -34, -15]) {
            self.add(format_args!(r#"<text class="legend" y="{y}">{line}</text>"#));
        }
        self.width = left + width.max(MIN_PANEL);
        self.height = self.height.max(MARGIN + HEAD + height);
    }

    pub(super) fn board(
        &mut self,
        pieces: &Pieces,
        board: &Board,
        standing: Standing,
        demands: bool,
    ) {
        let size = board.size();
        let joins = size.cells().flat_map(|cell| [(cell, Side::Up), (cell, Side::Left)]);
        let mismatches: Vec<_> =
            joins.filter(|&(cell, side)| board.mismatches(cell, side)).collect();
        let met: Vec<_> = Demands::of(&pieces.puzzle).met(board).filter(|_| demands).collect();
        let marks = format!(
            "Red bars: mismatches ({}). Heavy frames: clues ({}).",
            mismatches.len(),
            standing.clues_held
        );
        let dots =
            format!("Dots: scarce demands met ({}), black if by the only server.", met.len());
        let extent = (size.width() * CELL, size.height() * CELL);
        self.open_panel(
            extent,
            &standing.to_string(),
            &[NUMBERS, &marks, if demands { &dots } else { "" }],
        );

        for (cell, laid) in size.cells().zip(grid::identify(&pieces.puzzle, board)) {
            self.tile(cell, board[cell], laid.map(|it| (pieces.label(it.piece), it.turns)));
        }
        for (cell, _) in pieces.clues.laid().filter(|&(cell, clue)| board[cell] == clue) {
            let (x, y) = corner(cell);
            self.add(format_args!(
                r#"<rect class="clue" x="{x}" y="{y}" width="{CELL}" height="{CELL}"/>"#
            ));
        }
        for (cell, side) in mismatches {
            let (x, y) = corner(cell);
            let path = if side == Side::Up {
                format!("M{} {y}h{}", x + 5, CELL - 10)
            } else {
                format!("M{x} {}v{}", y + 5, CELL - 10)
            };
            self.add(format_args!(
                r#"<path class="halo" d="{path}"/><path class="mismatch" d="{path}"/>"#
            ));
        }
        for service in met {
            let ((x, y), class) =
                (corner(service.cell), if service.servers == 1 { "one" } else { "two" });
            self.add(format_args!(
                r#"<circle class="{class}" cx="{}" cy="{}" r="6"/>"#,
                x + 9,
                y + 9
            ));
        }
        self.add("</g>");
    }

    fn tile(&mut self, cell: Cell, tile: Tile, piece: Option<(usize, u8)>) {
        const HALF: usize = CELL / 2;
        const CORNERS: [(usize, usize); 5] = [(0, 0), (CELL, 0), (CELL, CELL), (0, CELL), (0, 0)];
        const LABELS: [(usize, usize); 4] =
            [(HALF, 10), (CELL - 6, HALF + 3), (HALF, CELL - 3), (6, HALF + 3)];
        let (x, y) = corner(cell);
        let mut group =
            format!(r#"<g transform="translate({x} {y})"><title>{cell}: {tile}</title>"#);
        for (side, colour) in tile.sides().into_iter().enumerate().filter(|_| tile != Tile::EMPTY) {
            let (((x0, y0), (x1, y1)), (x, y)) = ((CORNERS[side], CORNERS[side + 1]), LABELS[side]);
            let fill = PALETTE[usize::from(colour)];
            group += &format!(r#"<path d="M{x0} {y0}L{x1} {y1}L{HALF} {HALF}z" fill="{fill}"/>"#);
            if colour != 0 {
                group += &format!(r#"<text x="{x}" y="{y}">{colour}</text>"#);
            }
        }
        if let Some((number, turns)) = piece {
            let degrees = 90 * u32::from(turns);
            group += &format!(
                r#"<g transform="translate({HALF} {HALF})"><circle class="label" r="14"/><path d="M0 -19l3.5 5h-7z" transform="rotate({degrees})"/><text class="number" y="1">{number}</text><text y="11">{turns}</text></g>"#
            );
        }
        self.add(format_args!(
            r#"{group}<rect class="piece" width="{CELL}" height="{CELL}"/></g>"#
        ));
    }

    /// A table of the number of servers, by upper and left colour.
    pub(super) fn demands(&mut self, puzzle: &Puzzle) {
        let demands = Demands::of(puzzle);
        let all = 1..=Tile::MAX_COLOUR;
        let colours: Vec<u8> = all
            .clone()
            .filter(|&up| all.clone().any(|left| demands.servers(up, left) > 0))
            .collect();
        let counts = colours.iter().flat_map(|&up| colours.iter().map(move |&left| (up, left)));
        let with = |servers| {
            counts.clone().filter(|&(up, left)| demands.servers(up, left) == servers).count()
        };
        let scarce = format!(
            "Black: one server ({}). Amber: two ({}). Blank: none ({}).",
            with(1),
            with(2),
            with(0)
        );
        let side = (colours.len() + 1) * SQUARE;
        let axes = "Rows: the colour above a cell. Columns: the colour to its left.";
        self.open_panel((side, side), "Inner pieces that serve each demand", &[axes, &scarce]);
        for (row, &up) in (1..).zip(&colours) {
            self.square((0, row), PALETTE[usize::from(up)], "#222", up);
            self.square((row, 0), PALETTE[usize::from(up)], "#222", up);
            for (column, &left) in (1..).zip(&colours) {
                match demands.servers(up, left) {
                    0 => self.square((column, row), "#fff", "#222", ""),
                    1 => self.square((column, row), "#111", "#fff", 1),
                    2 => self.square((column, row), "#e69f00", "#111", 2),
                    more => self.square((column, row), "#eee", "#555", more),
                }
            }
        }
        self.add("</g>");
    }

    fn square(
        &mut self,
        (column, row): (usize, usize),
        fill: &str,
        ink: &str,
        label: impl Display,
    ) {
        let (x, y) = (column * SQUARE, row * SQUARE);
        self.add(format_args!(
            r##"<rect x="{x}" y="{y}" width="{SQUARE}" height="{SQUARE}" fill="{fill}" stroke="#ccc"/><text class="count" x="{}" y="{}" style="fill:{ink}">{label}</text>"##,
            x + SQUARE / 2,
            y + SQUARE / 2 + 4
        ));
    }

    pub(super) fn svg(&self) -> String {
        let (width, height) = (self.width + MARGIN, self.height + MARGIN);
        format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" viewBox=\"0 0 {width} {height}\">\n\
             {MARK}\n<style>{STYLE}</style>\n\
             <rect width=\"{width}\" height=\"{height}\" fill=\"#fff\"/>\n{}</svg>\n",
            self.body
        )
    }
}
