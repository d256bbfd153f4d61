//! The fast path for runs of points.
//!
//! A program writes every point the same way, and only the values change. So the XML parser
//! reads one point to learn its [`Template`], and the next points are compared with that byte
//! for byte. This holds for any indentation, prefix or extension. At anything unusual the skim
//! stops, and the full reader takes that point.

use super::{Handler, OpenPoint, Slot, tag_of};
use crate::model::time::Timestamp;
use quick_xml::Reader;
use quick_xml::events::{BytesStart, Event};

/// Sensors come and go during a ride, and each mix of them has a template.
const TEMPLATES_KEPT: usize = 6;
const MOST_DEPTH: usize = 8;
const MOST_EVENTS: usize = 500;

/// Passes each plain `point` element at the start of `bytes` to `take`. Returns their length.
#[inline(always)]
pub fn skim_points<H: Handler>(
    bytes: &[u8],
    point: H::Tag,
    mut take: impl FnMut(&OpenPoint),
) -> usize {
    let mut templates: Vec<Template> = Vec::new();
    let mut rest = bytes;
    let mut just_learnt = false;
    loop {
        let mut open = OpenPoint::default();
        let fit = templates.iter().enumerate().find_map(|(index, template)| {
            open = OpenPoint::default();
            Some((index, template.read(rest, &mut open)?))
        });
        if let Some((index, after)) = fit {
            take(&open);
            if index > 0 {
                templates[..=index].rotate_right(1);
            }
            (rest, just_learnt) = (after, false);
        } else if !just_learnt && let Some(template) = Template::learn::<H>(rest, point) {
            templates.truncate(TEMPLATES_KEPT - 1);
            templates.insert(0, template);
            just_learnt = true;
        } else {
            return bytes.len() - rest.len();
        }
    }
}

/// One point's XML as its values, each with the markup before it, and the markup that ends it.
struct Template<'a> {
    values: Vec<(&'a [u8], Slot)>,
    end: &'a [u8],
}

impl<'a> Template<'a> {
    /// `None` unless `bytes` starts with a whole `point` of nothing but elements and plain text.
    #[inline(never)]
    fn learn<H: Handler>(bytes: &'a [u8], point: H::Tag) -> Option<Self> {
        if !bytes.trim_ascii_start().starts_with(b"<") {
            return None;
        }
        let mut reader = Reader::from_reader(bytes);
        reader.config_mut().expand_empty_elements = true;
        let mut template = Self { values: Vec::new(), end: bytes };
        // Each open element's tag and meaning.
        let mut open: Vec<(H::Tag, Slot)> = Vec::new();
        let mut has_text = false;
        for _ in 0..MOST_EVENTS {
            match reader.read_event().ok()? {
                Event::Text(text) if text.trim_ascii().is_empty() => {}
                Event::Text(text) if !has_text => {
                    template.cut_out(text.trim_ascii(), open.last()?.1)?;
                    has_text = true;
                }
                Event::Start(element) if !has_text && open.len() < MOST_DEPTH => {
                    let tag = tag_of::<H>(&element);
                    let slot = match open.last() {
                        Some((parent, _)) => H::slot(*parent, tag)?,
                        None if tag == point => template.cut_out_attributes::<H>(tag, &element)?,
                        None => return None,
                    };
                    open.push((tag, slot));
                }
                Event::End(_) => {
                    // To the full reader, an empty time erases one given before it.
                    if open.pop()?.1 == Slot::Time && !has_text {
                        return None;
                    }
                    has_text = false;
                    if open.is_empty() {
                        let unread = reader.into_inner().len();
                        template.end = &template.end[..template.end.len().checked_sub(unread)?];
                        return Some(template);
                    }
                }
                _ => return None,
            }
        }
        None
    }

    /// Returns the meaning of any text directly within the point, which is none.
    fn cut_out_attributes<H: Handler>(
        &mut self,
        tag: H::Tag,
        element: &BytesStart,
    ) -> Option<Slot> {
        for attribute in element.attributes() {
            let attribute = attribute.ok()?;
            let (_, slot) = H::attributes(tag).iter().find(|(name, _)| *name == attribute.key.0)?;
            self.cut_out(&attribute.value, *slot)?;
        }
        Some(Slot::Ignored)
    }

    /// Makes a value of `text`, which the parser has lent from within `self.end`.
    fn cut_out(&mut self, text: &str, slot: Slot) -> Option<()> {
        let start = text.as_ptr().addr().checked_sub(self.end.as_ptr().addr())?;
        self.values.push((self.end.get(..start)?, slot));
        self.end = self.end.get(start + text.len()..)?;
        Some(())
    }

    /// Reads a point that is written this way, and returns what follows it.
    #[inline(always)]
    fn read(&self, mut bytes: &'a [u8], open: &mut OpenPoint) -> Option<&'a [u8]> {
        for &(markup, slot) in &self.values {
            bytes = after_markup(bytes, markup)?;
            let length = match slot {
                Slot::Ignored => bytes.iter().position(|byte| *byte == b'<')?,
                Slot::Time => {
                    let (time, length) = Timestamp::parse_start(bytes)?;
                    open.point.time = Some(time);
                    length
                }
                _ => {
                    let (value, length) = number_at_start(bytes)?;
                    open.set_number(slot, value);
                    length
                }
            };
            bytes = &bytes[length..];
        }
        after_markup(bytes, self.end)
    }
}

/// `strip_prefix`, without the cost of calling `memcmp` for a few words.
#[inline(always)]
fn after_markup<'a>(bytes: &'a [u8], markup: &[u8]) -> Option<&'a [u8]> {
    #[inline(always)]
    fn ends_agree<const N: usize>(a: &[u8], b: &[u8]) -> bool {
        a.first_chunk::<N>() == b.first_chunk() && a.last_chunk::<N>() == b.last_chunk()
    }
    let (start, rest) = bytes.split_at_checked(markup.len())?;
    let agrees = match markup.len() {
        4..8 => ends_agree::<4>(start, markup),
        8..16 => ends_agree::<8>(start, markup),
        16..32 => ends_agree::<16>(start, markup),
        32..64 => ends_agree::<32>(start, markup),
        _ => start == markup,
    };
    agrees.then_some(rest)
}

/// A finite number and its length.
#[inline(always)]
fn number_at_start(bytes: &[u8]) -> Option<(f64, usize)> {
    plain_decimal(bytes).or_else(|| any_number(bytes))
}

#[inline(never)]
fn any_number(bytes: &[u8]) -> Option<(f64, usize)> {
    fast_float2::parse_partial(bytes).ok().filter(|(value, _): &(f64, _)| value.is_finite())
}

/// A number of up to 15 digits. Its digits and its power of ten are then both exact as `f64`, so
/// one division rounds it correctly (Clinger, 1990). Any exponent is left unread, and so fails to
/// match the markup that follows.
#[inline(always)]
fn plain_decimal(bytes: &[u8]) -> Option<(f64, usize)> {
    const POWERS_OF_TEN: [f64; 16] =
        [1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15];
    let window: &[u8; 24] = bytes.first_chunk()?;
    let start = usize::from(window[0] == b'-');
    let mut digits = 0_i64;
    let mut read_digits = |mut at: usize| {
        while let Some(digit @ b'0'..=b'9') = window.get(at) {
            digits = digits.wrapping_mul(10).wrapping_add(i64::from(digit - b'0'));
            at += 1;
        }
        at
    };
    let point = read_digits(start);
    let (end, places) = if window.get(point) == Some(&b'.') {
        let end = read_digits(point + 1);
        (end, end - point - 1)
    } else {
        (point, 0)
    };
    if point == start || point - start + places > 15 {
        return None;
    }
    let size = digits as f64 / POWERS_OF_TEN[places];
    Some((if start == 0 { size } else { -size }, end))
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
            let read = number_at_start(format!("{text:<30}").as_bytes());
            assert_eq!(read, Some((text.parse().unwrap(), text.len())), "{text}");
        }
    }
}
