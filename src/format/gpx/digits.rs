//! Numbers and times as text, several times quicker than `write!`. It runs for every point.

use crate::model::time::{DAY_S, Timestamp};

/// "00" to "99".
const PAIRS: [[u8; 2]; 100] = {
    let mut pairs = [[0; 2]; 100];
    let mut value = 0;
    while value < 100 {
        pairs[value as usize] = [b'0' + value / 10, b'0' + value % 10];
        value += 1;
    }
    pairs
};

/// The last two digits.
#[inline(always)]
fn pair(value: u32) -> [u8; 2] {
    PAIRS[(value % 100) as usize]
}

#[inline(always)]
pub fn push_whole(text: &mut Vec<u8>, value: u32) {
    if value > 9999 {
        return text.extend_from_slice(value.to_string().as_bytes());
    }
    // Copying four bytes and dropping the spare ones beats a copy of varying length.
    let spare = usize::from(value < 10) + usize::from(value < 100) + usize::from(value < 1000);
    let ([a, b], [c, d]) = (pair(value / 100), pair(value));
    text.extend_from_slice(&(u32::from_le_bytes([a, b, c, d]) >> (8 * spare)).to_le_bytes());
    text.truncate(text.len() - spare);
}

/// Degrees to seven places, from units of 10⁻⁷.
#[inline(always)]
pub fn push_degrees(text: &mut Vec<u8>, units: i32) {
    let size = push_sign(text, units);
    push_whole(text, size / 10_000_000);
    let places = size % 10_000_000;
    let ([_, a], [b, c]) = (pair(places / 1_000_000), pair(places / 10_000));
    let ([d, e], [f, g]) = (pair(places / 100), pair(places));
    text.extend_from_slice(&[b'.', a, b, c, d, e, f, g]);
}

/// A number to two places, without trailing zeros.
#[inline(always)]
pub fn push_hundredths(text: &mut Vec<u8>, units: i32) {
    let size = push_sign(text, units);
    push_whole(text, size / 100);
    let [tenths, hundredths] = pair(size);
    let spare = usize::from(hundredths == b'0') + 2 * usize::from(size.is_multiple_of(100));
    text.extend_from_slice(&[b'.', tenths, hundredths]);
    text.truncate(text.len() - spare);
}

/// Returns the number without its sign.
#[inline(always)]
fn push_sign(text: &mut Vec<u8>, value: i32) -> u32 {
    if value < 0 {
        text.push(b'-');
    }
    value.unsigned_abs()
}

/// Writes times. It keeps the text of the last minute, which most points share.
#[derive(Default)]
pub struct Clock {
    minute: Option<i64>,
    text: [u8; "2019-06-15T08:32:".len()],
}

impl Clock {
    #[inline(always)]
    pub fn push_time(&mut self, text: &mut Vec<u8>, time: Timestamp) {
        let minute = time.millis().div_euclid(60_000);
        if self.minute != Some(minute) {
            self.turn_to(minute, time);
        }
        text.extend_from_slice(&self.text);
        let millis = time.millis().rem_euclid(60_000) as u32;
        let ([s0, s1], fraction) = (pair(millis / 1000), millis % 1000);
        if fraction == 0 {
            text.extend_from_slice(&[s0, s1, b'Z']);
        } else {
            let ([_, f0], [f1, f2]) = (pair(fraction / 100), pair(fraction));
            text.extend_from_slice(&[s0, s1, b'.', f0, f1, f2, b'Z']);
        }
    }

    fn turn_to(&mut self, minute: i64, time: Timestamp) {
        const DAY_MINUTES: i64 = DAY_S / 60;
        let day = |minute: i64| minute.div_euclid(DAY_MINUTES);
        if self.minute.map(day) != Some(day(minute)) {
            self.text[..11].copy_from_slice(&time.to_string().as_bytes()[..11]);
        }
        let of_day = minute.rem_euclid(DAY_MINUTES) as u32;
        let ([h0, h1], [m0, m1]) = (pair(of_day / 60), pair(of_day % 60));
        self.text[11..].copy_from_slice(&[h0, h1, b':', m0, m1, b':']);
        self.minute = Some(minute);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn pushed(push: impl FnOnce(&mut Vec<u8>)) -> String {
        let mut text = Vec::new();
        push(&mut text);
        String::from_utf8(text).unwrap()
    }

    #[test]
    fn agrees_with_the_standard_library_and_chrono() {
        let (mut random, mut clock) = (fastrand::Rng::with_seed(5), Clock::default());
        for _ in 0..5000 {
            let units = random.i32(..) >> random.u32(..32);
            let (degrees, metres) = (f64::from(units) / 1e7, f64::from(units) / 100.0);
            assert_eq!(pushed(|text| push_degrees(text, units)), format!("{degrees:.7}"));
            assert_eq!(pushed(|text| push_hundredths(text, units)), metres.to_string());
            let time = Timestamp::from_millis(i64::from(units) * 10_i64.pow(random.u32(..7)));
            assert_eq!(pushed(|text| clock.push_time(text, time)), time.to_string());
        }
    }
}
