//! Lays rows out in columns, for a terminal.

use std::fmt::Display;

use unicode_width::UnicodeWidthStr;

use crate::base::text;
use crate::messages::Column;

/// Columns under their headings and then a closing line, or that line alone where there are no rows.
pub fn table<const N: usize>(
    headings: [Column; N],
    rows: impl Iterator<Item = [String; N]>,
    closing: impl Display,
) -> String {
    let rows = rows.map(|row| row.map(|cell| text::display_name(&cell)));
    let rows: Vec<[String; N]> =
        [headings.map(|heading| heading.to_string())].into_iter().chain(rows).collect();
    if rows.len() == 1 {
        return closing.to_string();
    }
    let widths: [usize; N] =
        std::array::from_fn(|at| rows.iter().map(|row| row[at].width()).max().unwrap_or(0));
    let line = |row: &[String; N]| {
        let cells =
            row.iter().zip(widths).map(|(cell, width)| cell.clone() + &" ".repeat(width + 2 - cell.width()));
        cells.collect::<String>().trim_end().to_owned() + "\n"
    };
    format!("{}\n{closing}", rows.iter().map(line).collect::<String>())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_table_lines_up_wide_characters_and_disarms_escapes() {
        let rows = [["p8-后端", "done"], ["a\x1b[2J", "x"]].map(|row| row.map(str::to_owned));
        let expected = "AGENT    REASON\np8-后端  done\na␛[2J    x\n\nTwo.";
        assert_eq!(table([Column::Agent, Column::Reason], rows.into_iter(), "Two."), expected);
    }
}
