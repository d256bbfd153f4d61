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

/// How to read `1,250` or `1.250`, where one mark could be decimal or could group thousands.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum LoneMark {
    /// Both are 1.25.
    Decimal,
    /// `1,250` is 1250 and `1.250` is 1.25, as in English.
    CommaGroups,
    /// Both are 1250.
    Groups,
}

/// A finite number as a spreadsheet in any country shows it: `-1,234.5`, `1.234,5` or `1 234,5`.
pub fn local_number(text: &str, lone_mark: LoneMark) -> Option<f64> {
    let text = text.trim().trim_start_matches('\'');
    let (sign, text) = match text.strip_prefix(['-', '\u{2212}']) {
        Some(unsigned) => (-1.0, unsigned),
        None => (1.0, text),
    };
    let plain = match text.rsplit_once(['.', ',']) {
        Some((whole, fraction)) if !last_mark_groups(text, lone_mark) => {
            format!("{}.{fraction}", ungrouped(whole).as_deref().unwrap_or(whole))
        }
        _ => ungrouped(text).unwrap_or_else(|| text.to_owned()),
    };
    let size: f64 = plain.parse().ok()?;
    (size.is_finite() && size.is_sign_positive()).then_some(sign * size)
}

fn is_mark(c: char) -> bool {
    c.is_whitespace() || ".,'’".contains(c)
}

/// Whether the last point or comma of a number groups thousands.
fn last_mark_groups(text: &str, lone_mark: LoneMark) -> bool {
    if ungrouped(text).is_none() {
        return false;
    }
    let marks: Vec<char> = text.chars().filter(|c| is_mark(*c)).collect();
    match marks[..] {
        [','] => lone_mark != LoneMark::Decimal,
        [_] => lone_mark == LoneMark::Groups,
        _ => marks.iter().all(|mark| *mark == marks[0]),
    }
}

/// The digits of a whole number written in groups: `12,500`, `12 500` or India's `1,25,000`.
fn ungrouped(text: &str) -> Option<String> {
    let groups: Vec<&str> = text.split(is_mark).collect();
    let [first, middle @ .., last] = &groups[..] else { return None };
    let is_grouped = (1..=3).contains(&first.len())
        && !first.starts_with('0')
        && middle.iter().all(|group| (2..=3).contains(&group.len()))
        && last.len() == 3;
    let digits = groups.concat();
    (is_grouped && digits.bytes().all(|byte| byte.is_ascii_digit())).then_some(digits)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_read_as_any_country_writes_them() {
        let styles = [LoneMark::Decimal, LoneMark::CommaGroups, LoneMark::Groups];
        let read = |text| styles.map(|style| local_number(text, style));
        for text in ["1234.5", "1234,5", "1,234.5", "1.234,5", "1\u{a0}234,500", "1'234.50"] {
            assert_eq!(read(text), [Some(1234.5); 3], "{text}");
        }
        for text in ["1,250,000", "1.250.000", "1 250 000", "12,50,000", "1,25E+06"] {
            assert_eq!(read(text), [Some(1_250_000.0); 3], "{text}");
        }
        assert_eq!(read("1,250"), [1.25, 1250.0, 1250.0].map(Some));
        assert_eq!(read("1.250"), [1.25, 1.25, 1250.0].map(Some));
        assert_eq!(read("\u{2212}0,250"), [Some(-0.25); 3]);
        for text in ["", "-", "--1", "nan", "inf", "12 5", "15.06.2019", "1km"] {
            assert_eq!(read(text), [None; 3], "{text}");
        }
    }

    #[test]
    fn decimal_commas_are_not_separators() {
        assert_eq!(sniff_delimiter("Bourne;12,5\nSpalding;3,25\n"), b';');
        assert_eq!(sniff_delimiter("name,km\n\"Tea; cake\",12.5\n"), b',');
        assert_eq!(sniff_delimiter("one column\n"), b',');
    }
}
