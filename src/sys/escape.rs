//! Keeps a rider's text from acting as a command in a terminal or a spreadsheet.

use std::borrow::Cow;

/// Whether a character commands a terminal or reorders the text round it.
pub fn is_disruptive(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}'..='\u{202E}' | '\u{2066}'..='\u{2069}')
}

/// The text on one line, with disruptive characters spelled out as escapes.
pub fn terminal_safe(text: &str) -> Cow<'_, str> {
    if !text.contains(is_disruptive) {
        return text.into();
    }
    let mut safe = String::new();
    for c in text.chars() {
        if is_disruptive(c) {
            safe.extend(c.escape_default());
        } else {
            safe.push(c);
        }
    }
    safe.into()
}

/// The text of a CSV cell, with an apostrophe in front if a spreadsheet would run it.
pub fn spreadsheet_safe(text: &str) -> Cow<'_, str> {
    if text.trim_start_matches(' ').starts_with(['=', '+', '-', '@', '\t', '\r', '\n']) {
        format!("'{text}").into()
    } else {
        text.into()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn escapes_and_formulas_are_defused() {
        assert_eq!(terminal_safe("a\x1b[2J\nb"), "a\\u{1b}[2J\\nb");
        assert_eq!(spreadsheet_safe("=1+1"), "'=1+1");
        assert_eq!(spreadsheet_safe("Café"), "Café");
    }
}
