//! Tables that a spreadsheet has saved as text.

/// Every row of a table, whatever its width, and any header among them.
pub fn table_rows(table: &str, delimiter: u8) -> csv::StringRecordsIntoIter<&[u8]> {
    let mut reader = csv::ReaderBuilder::new();
    reader.delimiter(delimiter).has_headers(false).flexible(true);
    reader.from_reader(table.as_bytes()).into_records()
}

/// The separator that splits the first rows of a table most evenly. A comma loses ties, because
/// it is also a decimal mark.
pub fn sniff_delimiter(table: &str) -> u8 {
    let evenness = |delimiter: &u8| {
        let rows = table_rows(table, *delimiter).take(50).flatten();
        let widths: Vec<usize> = rows.map(|row| row.len()).filter(|width| *width > 1).collect();
        let rows_as_wide = |width: &usize| widths.iter().filter(|other| *other == width).count();
        widths.iter().map(rows_as_wide).max()
    };
    let best = b",|;\t".iter().copied().max_by_key(evenness);
    best.filter(|delimiter| evenness(delimiter).is_some()).unwrap_or(b',')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn decimal_commas_are_not_separators() {
        assert_eq!(sniff_delimiter("Bourne;12,5\nSpalding;3,25\n"), b';');
        assert_eq!(sniff_delimiter("name,km\n\"Tea; cake\",12.5\n"), b',');
        assert_eq!(sniff_delimiter("one column\n"), b',');
    }
}
