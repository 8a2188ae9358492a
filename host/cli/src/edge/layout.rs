//! What the numbers of a placement mean: their order, where they count from, and which way they turn.

use std::fmt;
use std::str::FromStr;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Field {
    Row,
    Column,
    Piece,
    Turns,
}

use Field::{Column, Piece, Row, Turns};

/// It is written as its fields in order, such as `row0,column0,piece1,cw`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Layout {
    /// The piece and its turns, with or without the cell.
    pub(super) fields: Vec<Field>,
    pub(super) first_cell: usize,
    pub(super) first_piece: usize,
    pub(super) is_clockwise: bool,
}

impl Layout {
    /// The fields in the order of a table that has a header.
    pub(super) const LOCATED: &[Field] = &[Row, Column, Piece, Turns];
    /// For a board whose cells come in reading order.
    pub(super) const PAIR: &[Field] = &[Piece, Turns];
    /// The orders of four numbers that are in use.
    pub(super) const ORDERS: [&[Field]; 6] = [
        Self::LOCATED,
        &[Piece, Column, Row, Turns],
        &[Column, Row, Piece, Turns],
        &[Piece, Row, Column, Turns],
        &[Piece, Turns, Row, Column],
        &[Piece, Turns, Column, Row],
    ];

    /// Every layout with these fields. The first has cells from 0 and pieces from 1, and is clockwise.
    pub(super) fn all(fields: &[Field]) -> impl Iterator<Item = Self> {
        (0..if fields.contains(&Row) { 8 } else { 4 }).map(|bits| Self {
            fields: fields.into(),
            first_cell: bits / 4,
            first_piece: 1 - bits % 2,
            is_clockwise: bits & 2 == 0,
        })
    }
}

impl FromStr for Layout {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        const EXPECTED: &str = "expected the fields in their order, such as row0,column0,piece1,cw or piece0,ccw; \
            rows and columns count from the same number";
        let text = text.to_ascii_lowercase().replace(' ', "");
        let field = |word: &str| match word.trim_end_matches(['0', '1']) {
            "row" => Some(Row),
            "column" => Some(Column),
            "piece" => Some(Piece),
            "cw" | "ccw" => Some(Turns),
            _ => None,
        };
        let fields: Vec<Field> =
            text.split(',').map(field).collect::<Option<_>>().ok_or(EXPECTED)?;
        let is_whole = fields == Self::PAIR
            || (fields.len() == 4 && Self::LOCATED.iter().all(|field| fields.contains(field)));
        let layout = Self::all(&fields).find(|layout| is_whole && layout.to_string() == text);
        layout.ok_or(EXPECTED)
    }
}

impl fmt::Display for Layout {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let word = |field: &Field| match field {
            Row => format!("row{}", self.first_cell),
            Column => format!("column{}", self.first_cell),
            Piece => format!("piece{}", self.first_piece),
            Turns => if self.is_clockwise { "cw" } else { "ccw" }.into(),
        };
        f.write_str(&Vec::from_iter(self.fields.iter().map(word)).join(","))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_layout_reads_back_and_a_partial_one_is_refused() {
        for layout in Layout::ORDERS.into_iter().chain([Layout::PAIR]).flat_map(Layout::all) {
            assert_eq!(layout.to_string().to_uppercase().parse(), Ok(layout));
        }
        for text in [
            "",
            "piece,cw",
            "piece2,cw",
            "row0,piece1,cw",
            "row0,column1,piece1,cw",
            "row0,row0,piece1,cw",
        ] {
            assert!(text.parse::<Layout>().is_err(), "{text}");
        }
    }
}
