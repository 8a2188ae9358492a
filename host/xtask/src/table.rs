//! Tables for the terminal, which are also Markdown.

use std::fmt;

use comfy_table::{CellAlignment, presets};

/// Rows of text under a header. Every column but the first is aligned to the right.
pub struct Table(comfy_table::Table);

impl Table {
    /// A table with no rows yet.
    pub fn new(header: impl IntoIterator<Item = impl ToString>) -> Self {
        let mut table = comfy_table::Table::new();
        table.load_style(presets::ASCII_MARKDOWN).set_header(header.into_iter().map(text));
        table.column_iter_mut().skip(1).for_each(|it| it.set_cell_alignment(CellAlignment::Right));
        Self(table)
    }

    /// Adds a row, which has a cell for each column.
    pub fn row(&mut self, cells: impl IntoIterator<Item = impl ToString>) {
        self.0.add_row(cells.into_iter().map(text));
    }
}

fn text(cell: impl ToString) -> String {
    cell.to_string()
}

impl fmt::Display for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}", self.0)
    }
}

/// `number` with commas between thousands.
pub fn grouped(number: u64) -> String {
    match number {
        ..1000 => number.to_string(),
        _ => format!("{},{:03}", grouped(number / 1000), number % 1000),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn columns_line_up() {
        let mut table = Table::new(["part", "bytes"]);
        table.row(["tables".into(), grouped(1_002_030)]);
        let expected = "| part   |     bytes |\n|--------|-----------|\n| tables | 1,002,030 |\n";
        assert_eq!(table.to_string(), expected);
    }
}
