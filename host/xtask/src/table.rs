//! Tables for the terminal, which are also Markdown.

use std::fmt;

/// Rows of text under a header. Every column but the first is aligned to the right.
pub struct Table(Vec<Vec<String>>);

impl Table {
    /// A table with no rows yet.
    pub fn new(header: impl IntoIterator<Item = impl ToString>) -> Self {
        let mut table = Self(Vec::new());
        table.row(header);
        table
    }

    /// Adds a row, which has a cell for each column.
    pub fn row(&mut self, cells: impl IntoIterator<Item = impl ToString>) {
        self.0.push(cells.into_iter().map(|cell| cell.to_string()).collect());
    }
}

impl fmt::Display for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let width = |column: usize| self.0.iter().map(|row| row[column].chars().count()).max();
        let widths: Vec<usize> = (0..self.0[0].len()).filter_map(width).collect();
        for (index, row) in self.0.iter().enumerate() {
            write!(f, "| {:1$} |", row[0], widths[0])?;
            for (cell, width) in row.iter().zip(&widths).skip(1) {
                write!(f, " {cell:>width$} |")?;
            }
            if index == 0 {
                write!(f, "\n|-{}-|", "-".repeat(widths[0]))?;
                for &width in &widths[1..] {
                    write!(f, "-{}:|", "-".repeat(width))?;
                }
            }
            writeln!(f)?;
        }
        Ok(())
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
        let expected = "| part   |     bytes |\n|--------|----------:|\n| tables | 1,002,030 |\n";
        assert_eq!(table.to_string(), expected);
    }
}
