//! The `.fit` that Strava prints as a Ruby array: `["\x0E\x10...", true]`.

use memchr::memmem;

pub fn is_printed_fit(head: &[u8]) -> bool {
    head.starts_with(b"[\"") && memmem::find(&head[..head.len().min(64)], b".FIT").is_some()
}

/// The bytes of the array's string, up to its closing quote or to any damage.
pub fn unescape(printed: &[u8]) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(printed.len() / 2);
    let mut rest = printed.get(2..).unwrap_or_default();
    while let Some((byte, after)) = next_byte(rest) {
        bytes.push(byte);
        rest = after;
    }
    bytes
}

fn next_byte(printed: &[u8]) -> Option<(u8, &[u8])> {
    let hex = |digit: &u8| char::from(*digit).to_digit(16);
    match printed {
        [] | [b'"', ..] | [b'\\'] => None,
        [b'\\', b'x', high, low, rest @ ..] => Some(((hex(high)? * 16 + hex(low)?) as u8, rest)),
        [b'\\', b'x', ..] => None,
        [b'\\', escape, rest @ ..] => {
            let control = b"abtnvfr".iter().position(|letter| letter == escape);
            let literal = if *escape == b'e' { 0x1B } else { *escape };
            Some((control.map_or(literal, |offset| 7 + offset as u8), rest))
        }
        [byte, rest @ ..] => Some((*byte, rest)),
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn undoes_every_escape() {
        let printed = br##"["\x0E A\a\b\t\n\v\f\r\e\"\\\#{", true]"##;
        assert_eq!(super::unescape(printed), b"\x0E A\x07\x08\t\n\x0B\x0C\r\x1B\"\\#{");
    }
}
