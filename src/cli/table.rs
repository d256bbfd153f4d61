//! Tables for people: aligned, harmless, and no wider than the terminal.

use super::output;
use crate::sys::escape::terminal_safe;
use anyhow::Result;
use unicode_width::UnicodeWidthStr;

const GAP: usize = 2;
/// Free text is not cut shorter than this. Columns are left off the right instead.
const LEAST_TEXT_WIDTH: usize = 12;

#[derive(Clone, Copy, PartialEq)]
pub enum Align {
    Left,
    Right,
    /// On the left, and cut when the terminal is narrow.
    Text,
}

pub struct Table {
    aligns: Vec<Align>,
    /// The headings, then the rows.
    rows: Vec<Vec<String>>,
    least_text_width: usize,
}

impl Table {
    /// If every heading is empty, there is no heading line.
    pub fn new<Heading: AsRef<str>>(columns: impl IntoIterator<Item = (Heading, Align)>) -> Self {
        let (headings, aligns): (Vec<_>, _) = columns.into_iter().unzip();
        let mut table = Self { aligns, rows: Vec::new(), least_text_width: LEAST_TEXT_WIDTH };
        table.row(headings);
        table
    }

    pub fn row(&mut self, cells: impl IntoIterator<Item = impl AsRef<str>>) {
        self.rows.push(
            cells.into_iter().map(|cell| terminal_safe(cell.as_ref()).into_owned()).collect(),
        );
    }

    /// Leaves columns off the right sooner than cut text to less than this.
    pub fn with_text_of(self, least_text_width: usize) -> Self {
        Self { least_text_width, ..self }
    }

    pub fn print(&self) -> Result<()> {
        output::print(&self.render())
    }

    pub fn render(&self) -> String {
        let mut lines = self.lines(output::terminal_width()).into_iter();
        let heading = lines.next().filter(|line| !line.is_empty()).map(|line| output::bold(&line));
        heading.into_iter().chain(lines).map(|line| line + "\n").collect()
    }

    fn lines(&self, room: Option<usize>) -> Vec<String> {
        let widths = self.widths(room.unwrap_or(usize::MAX));
        let line = |row: &Vec<String>| {
            let cells = row.iter().zip(&widths).zip(&self.aligns).map(|((cell, width), align)| {
                let cell = cut(cell, *width);
                let padding = " ".repeat(width.saturating_sub(cell.width()));
                if *align == Align::Right { padding + &cell } else { cell + &padding }
            });
            cells.collect::<Vec<_>>().join(&" ".repeat(GAP)).trim_end().to_owned()
        };
        self.rows.iter().map(line).collect()
    }

    /// The width of each column that fits in `room`.
    fn widths(&self, room: usize) -> Vec<usize> {
        let mut widths: Vec<usize> = (0..self.aligns.len()).map(|at| self.widest(at)).collect();
        let mut narrowest = widths.clone();
        for (width, align) in narrowest.iter_mut().zip(&self.aligns) {
            if *align == Align::Text {
                *width = self.least_text_width.min(*width);
            }
        }
        while widths.len() > 1 && line_width(&narrowest[..widths.len()]) > room {
            widths.pop();
        }
        // Each column that is still too many comes off the widest text.
        for _ in room..line_width(&widths) {
            let texts =
                widths.iter_mut().zip(&self.aligns).filter(|(_, align)| **align == Align::Text);
            if let Some(width) = texts.map(|(width, _)| width).max() {
                *width = width.saturating_sub(1);
            }
        }
        widths
    }

    fn widest(&self, column: usize) -> usize {
        let cells = self.rows.iter().filter_map(|row| row.get(column));
        cells.map(|cell| cell.width()).max().unwrap_or(0)
    }
}

fn line_width(widths: &[usize]) -> usize {
    widths.iter().sum::<usize>() + GAP * widths.len().saturating_sub(1)
}

/// The middle goes, because the days of a tour differ at their ends.
fn cut(cell: &str, width: usize) -> String {
    if cell.width() <= width {
        return cell.to_owned();
    }
    let places = || cell.char_indices().map(|(place, _)| place);
    let head = places().take_while(|end| cell[..*end].width() <= width.saturating_sub(1) / 2);
    let head = &cell[..head.last().unwrap_or(0)];
    let tail = places().rev().take_while(|start| cell[*start..].width() + head.width() < width);
    format!("{head}…{}", &cell[tail.last().unwrap_or(cell.len())..])
}

#[cfg(test)]
mod tests {
    use super::*;

    fn table() -> Table {
        let mut table = Table::new([("name", Align::Text), ("km", Align::Right)]);
        table.row(["東京から富士山まで", "107"]);
        table.row(["Lanes", "5"]);
        table
    }

    #[test]
    fn wide_characters_take_two_columns() {
        assert_eq!(
            table().lines(None),
            ["name                 km", "東京から富士山まで  107", "Lanes                 5"]
        );
    }

    #[test]
    fn text_is_cut_and_then_columns_go() {
        assert_eq!(table().lines(Some(17))[1], "東京…山まで   107");
        assert_eq!(table().lines(Some(14))[1], "東京か…山まで");
    }
}
