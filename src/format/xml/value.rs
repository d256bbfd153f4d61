//! Quick readers of the number or time at the start of some bytes. Each returns its length too.

use crate::model::time::Timestamp;

/// A finite number. An exponent may be left unread, so check what follows.
#[inline(always)]
pub fn number_at_start(bytes: &[u8]) -> Option<(f64, usize)> {
    match plain_decimal(bytes) {
        None => any_number(bytes),
        plain => plain,
    }
}

#[inline(never)]
fn any_number(bytes: &[u8]) -> Option<(f64, usize)> {
    fast_float2::parse_partial(bytes).ok().filter(|(value, _): &(f64, _)| value.is_finite())
}

/// Up to 15 digits, and the power of ten that divides them, are both exact as `f64`. One division
/// then rounds correctly (Clinger, "How to read floating point numbers accurately", 1990).
#[inline(always)]
fn plain_decimal(bytes: &[u8]) -> Option<(f64, usize)> {
    const POWERS_OF_TEN: [i64; 16] = {
        let mut powers = [1; 16];
        let mut index = 1;
        while index < powers.len() {
            powers[index] = powers[index - 1] * 10;
            index += 1;
        }
        powers
    };
    let window: &[u8; 32] = bytes.first_chunk()?;
    let digit_at = |at: usize| Some(window[at].wrapping_sub(b'0')).filter(|digit| *digit < 10);
    let start = usize::from(window[0] == b'-');
    let (mut digits, mut end) = (i64::from(digit_at(start)?), start + 1);
    while let Some(digit) = digit_at(end) {
        if end > 7 {
            return None;
        }
        (digits, end) = (digits * 10 + i64::from(digit), end + 1);
    }
    let mut size = digits as f64;
    if window[end] == b'.' {
        let point = end;
        let (fraction, count) = up_to_eight_digits(*window[point + 1..].first_chunk()?);
        (digits, end) = (digits * POWERS_OF_TEN[count] + fraction, point + 1 + count);
        while end <= 16
            && let Some(digit) = digit_at(end)
        {
            (digits, end) = (digits * 10 + i64::from(digit), end + 1);
        }
        if end > 16 {
            return None;
        }
        size = digits as f64 / POWERS_OF_TEN[end - point - 1] as f64;
    }
    Some((if start == 0 { size } else { -size }, end))
}

/// The value and count of the leading digits, worked out in one register with no loop.
#[inline(always)]
fn up_to_eight_digits(bytes: [u8; 8]) -> (i64, usize) {
    const EACH_BYTE: u64 = 0x0101_0101_0101_0101;
    let values = u64::from_le_bytes(bytes) ^ (EACH_BYTE * u64::from(b'0'));
    // Adding 118 sets the top bit of any byte over 9.
    let over_nine = (values.wrapping_add(EACH_BYTE * 118) | values) & (EACH_BYTE * 0x80);
    let count = over_nine.trailing_zeros() / 8;
    let digits = values.unbounded_shl(64 - 8 * count);
    // Each step joins neighbours: digits into pairs, pairs into fours, and fours into eight.
    let pairs = (digits * 10 + (digits >> 8)) & 0x00FF_00FF_00FF_00FF;
    let fours = (pairs * 100 + (pairs >> 16)) & 0x0000_FFFF_0000_FFFF;
    let all = (fours & 0xFFFF) * 10_000 + (fours >> 32);
    (all as i64, count as usize)
}

const MINUTE_BYTES: usize = "2019-06-15T08:32".len();

/// Reads times. It keeps the last minute that it read, which most points share.
#[derive(Default)]
pub struct TimeReader {
    minute: Option<([u8; MINUTE_BYTES], Timestamp)>,
}

impl TimeReader {
    #[inline(always)]
    pub fn time_at_start(&mut self, bytes: &[u8]) -> Option<(Timestamp, usize)> {
        match self.in_the_same_minute(bytes) {
            None => self.any_time(bytes),
            time => time,
        }
    }

    #[inline(always)]
    fn in_the_same_minute(&self, bytes: &[u8]) -> Option<(Timestamp, usize)> {
        let (text, minute) = self.minute.as_ref()?;
        let (start, rest) = bytes.split_first_chunk()?;
        let [b':', tens @ b'0'..=b'5', ones @ b'0'..=b'9', rest @ ..] = rest else { return None };
        let value = |digit: &u8| i64::from(digit - b'0');
        let (millis, rest) = match rest {
            _ if start != text => return None,
            [b'Z', rest @ ..] => (0, rest),
            [b'.', a @ b'0'..=b'9', b @ b'0'..=b'9', c @ b'0'..=b'9', b'Z', rest @ ..] => {
                (value(a) * 100 + value(b) * 10 + value(c), rest)
            }
            _ => return None,
        };
        let millis = minute.millis() + (value(tens) * 10 + value(ones)) * 1000 + millis;
        Some((Timestamp::from_millis(millis), bytes.len() - rest.len()))
    }

    #[inline(never)]
    fn any_time(&mut self, bytes: &[u8]) -> Option<(Timestamp, usize)> {
        let (time, length) = Timestamp::parse_start(bytes)?;
        // 24:00 and the year 0 can be read, but seconds cannot simply be added to them.
        if let [b'1'..=b'9', ..] = bytes
            && let Some(text @ [.., h0, h1, _, _, _]) = bytes.first_chunk::<MINUTE_BYTES>()
            && [*h0, *h1] != *b"24"
            && bytes[length - 1] == b'Z'
        {
            self.minute = Timestamp::parse(text).map(|minute| (*text, minute));
        }
        Some((time, length))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_rounded_as_the_standard_library_rounds_them() {
        let mut random = fastrand::Rng::with_seed(4);
        for _ in 0..20_000 {
            let mut text: String = (0..random.usize(1..26)).map(|_| random.digit(10)).collect();
            text.insert(random.usize(..=text.len()), ['.', '0'][random.usize(..2)]);
            text.insert_str(0, ["", "-"][random.usize(..2)]);
            let after = ["<", "\"", "/", ":", " ", "é"][random.usize(..6)];
            let read = number_at_start(format!("{text}{}", after.repeat(32)).as_bytes());
            assert_eq!(read, Some((text.parse().unwrap(), text.len())), "{text}");
        }
    }

    #[test]
    fn a_time_reads_the_same_whatever_came_before() {
        let mut random = fastrand::Rng::with_seed(4);
        let mut reader = TimeReader::default();
        for minute in ["2019-06-15T08:32", "2019-06-15T24:00", "0000-01-01T00:00", "2019-06-15Z"] {
            for _ in 0..500 {
                let second = ["", ":00", ":59", ":60", ":61", ":5"][random.usize(..6)];
                let fraction = ["", ".", ".5", ".250", ".0001"][random.usize(..5)];
                let zone = ["Z", "Z", "", "+01:00"][random.usize(..4)];
                let text = format!("{minute}{second}{fraction}{zone}</time>").into_bytes();
                assert_eq!(reader.time_at_start(&text), Timestamp::parse_start(&text));
            }
        }
    }
}
