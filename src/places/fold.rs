//! Names as they are compared.

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

/// A name without its case, accents and punctuation.
///
/// The gazetteer's index is made with `fold` in data/packing.py: keep the two in step.
pub fn fold(name: &str) -> String {
    let mut letters = String::with_capacity(name.len());
    if name.is_ascii() {
        name.chars().for_each(|c| push_plain(&mut letters, c.to_ascii_lowercase()));
    } else {
        let lower = name.nfkd().collect::<String>().to_lowercase();
        let unmarked = lower.chars().filter(|&c| !is_combining_mark(c));
        unmarked.for_each(|c| push_plain(&mut letters, c));
    }
    let mut folded = String::with_capacity(letters.len());
    for word in letters.split_whitespace() {
        if !folded.is_empty() {
            folded.push(' ');
        }
        folded.push_str(match word {
            "saint" | "sankt" => "st",
            "sainte" => "ste",
            "mount" => "mt",
            _ => word,
        });
    }
    folded
}

/// A rider's own text as filters compare it: in lower case, with no accents, and with plain quotes
/// and dashes. Unlike [`fold`] it keeps punctuation, and the marks that are letters in other scripts.
pub fn fold_text(text: &str) -> String {
    if text.is_ascii() {
        return text.to_ascii_lowercase();
    }
    let mut folded = String::with_capacity(text.len());
    let is_accent = |c: &char| ('\u{300}'..='\u{36f}').contains(c);
    // Some keyboards type an acute accent for an apostrophe, and NFKD would make a space of it.
    let text = text.replace('´', "'");
    for letter in text.nfkd().flat_map(char::to_lowercase).filter(|c| !is_accent(c)).nfc() {
        match letter {
            '‘' | '’' | '‚' | 'ʻ' | 'ʼ' | '′' => folded.push('\''),
            '“' | '”' | '„' => folded.push('"'),
            '‐' | '–' | '—' => folded.push('-'),
            'ς' => folded.push('σ'),
            _ => push_in_ascii(&mut folded, letter),
        }
    }
    folded
}

fn push_plain(letters: &mut String, letter: char) {
    match letter {
        '\'' | '`' | '‘' | '’' | 'ʻ' | 'ʼ' | 'ʾ' | 'ʿ' => {}
        '&' => letters.push_str(" and "),
        _ if letter.is_alphanumeric() => push_in_ascii(letters, letter),
        _ => letters.push(' '),
    }
}

/// Spells out the Latin letters that have no accent to take off. Any other is kept.
fn push_in_ascii(letters: &mut String, letter: char) {
    match letter {
        'ß' => letters.push_str("ss"),
        'æ' => letters.push_str("ae"),
        'œ' => letters.push_str("oe"),
        'þ' => letters.push_str("th"),
        'ø' => letters.push('o'),
        'ł' => letters.push('l'),
        'đ' | 'ð' => letters.push('d'),
        'ħ' => letters.push('h'),
        'ı' => letters.push('i'),
        _ => letters.push(letter),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_riders_text_loses_its_accents_and_keeps_its_punctuation() {
        for (written, folded) in [
            ("MÁLAGA – Ma\u{301}laga", "malaga - malaga"),
            ("Bob’s “Big”\u{a0}Day!", "bob's \"big\" day!"),
            ("Tromsø, İzmir, Straße", "tromso, izmir, strasse"),
            ("ガ 한강 🚲", "ガ 한강 🚲"),
        ] {
            assert_eq!(fold_text(written), folded);
        }
    }

    #[test]
    fn spellings_of_one_name_fold_alike() {
        for (written, folded) in [
            ("King’s Lynn", "kings lynn"),
            ("  Saint-Étienne ", "st etienne"),
            ("St. Ives", "st ives"),
            ("ŁÓDŹ", "lodz"),
            ("Zu\u{308}rich", "zurich"),
            ("Gießen", "giessen"),
            ("Tyne&Wear", "tyne and wear"),
        ] {
            assert_eq!(fold(written), folded);
        }
    }
}
