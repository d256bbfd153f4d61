//! A byte-scanning fast path for track points written the usual way.
//!
//! It takes a point only when the whole of it is plain. At anything else it stops, and the XML
//! parser reads that point instead.

use crate::format::reading::Reading;
use crate::geo::LatLon;
use crate::model::ride::Point;
use crate::model::time::Timestamp;

const EXTENSION_DEPTH: usize = 4;

/// Appends the plain `trkpt` elements at the start of `bytes`, and returns their length.
pub fn plain_points(bytes: &[u8], points: &mut Vec<Point>) -> usize {
    let mut cursor = Cursor(bytes);
    let mut taken = 0;
    while let Some(point) = cursor.point() {
        points.push(point);
        taken = bytes.len() - cursor.0.len();
    }
    taken
}

struct Cursor<'a>(&'a [u8]);

impl<'a> Cursor<'a> {
    fn point(&mut self) -> Option<Point> {
        self.skip_space();
        self.expect(b"<trkpt ")?;
        let position = if self.eat(b"lat=\"") {
            let lat = self.number_before(b"\" lon=\"")?;
            LatLon { lat, lon: self.number_before(b"\"")? }
        } else {
            self.expect(b"lon=\"")?;
            let lon = self.number_before(b"\" lat=\"")?;
            LatLon { lat: self.number_before(b"\"")?, lon }
        };
        let mut point = Point::at(position);
        if self.eat(b"/>") {
            return Some(point);
        }
        self.expect(b">")?;
        loop {
            self.skip_space();
            if self.eat(b"<ele>") {
                Reading::Elevation.set(&mut point, self.number_before(b"</ele>")?);
            } else if self.eat(b"<time>") {
                point.time = Some(self.time()?);
            } else if self.eat(b"</trkpt>") {
                return Some(point);
            } else {
                self.other_element(&mut point, 0)?;
            }
        }
    }

    fn time(&mut self) -> Option<Timestamp> {
        const USUAL: usize = "2019-06-15T08:32:00Z".len();
        let usual = self.0.get(USUAL) == Some(&b'<');
        let length = if usual { USUAL } else { memchr::memchr(b'<', self.0)? };
        let time = Timestamp::parse(self.take(length))?;
        self.expect(b"</time>").map(|()| time)
    }

    /// An element with no attributes that holds a number or more such elements.
    fn other_element(&mut self, point: &mut Point, depth: usize) -> Option<()> {
        self.expect(b"<")?;
        let (name, local_name) = self.name()?;
        let sensor = Reading::of_extension(local_name);
        if depth > EXTENSION_DEPTH || means_something_else(local_name) {
            return None;
        }
        self.skip_space();
        if self.0.first() != Some(&b'<') {
            let value = self.number_before(b"")?;
            sensor.inspect(|sensor| sensor.set(point, value));
        }
        while !self.eat(b"</") {
            sensor.is_none().then_some(())?;
            self.other_element(point, depth + 1)?;
            self.skip_space();
        }
        self.0 = self.0.strip_prefix(name)?;
        self.expect(b">")
    }

    /// The full and local names in a start tag, which must end there.
    fn name(&mut self) -> Option<(&'a [u8], &'a [u8])> {
        let mut local_start = 0;
        for (index, byte) in self.0.iter().enumerate() {
            if byte.is_ascii_alphanumeric() {
                continue;
            }
            match byte {
                b':' => local_start = index + 1,
                b'_' => {}
                b'>' if index > 0 => {
                    let name = &self.take(index + 1)[..index];
                    return Some((name, &name[local_start..]));
                }
                _ => return None,
            }
        }
        None
    }

    fn number_before<const N: usize>(&mut self, end: &[u8; N]) -> Option<f64> {
        let (number, length) = fast_float2::parse_partial::<f64, _>(self.0).ok()?;
        self.take(length);
        (number.is_finite() && self.eat(end)).then_some(number)
    }

    fn take(&mut self, length: usize) -> &'a [u8] {
        let taken;
        (taken, self.0) = self.0.split_at(length);
        taken
    }

    fn eat<const N: usize>(&mut self, expected: &[u8; N]) -> bool {
        let found = self.0.split_first_chunk().filter(|(start, _)| *start == expected);
        found.inspect(|(_, rest)| self.0 = rest).is_some()
    }

    fn expect<const N: usize>(&mut self, expected: &[u8; N]) -> Option<()> {
        self.eat(expected).then_some(())
    }

    fn skip_space(&mut self) {
        while let [b' ' | b'\n' | b'\r' | b'\t', rest @ ..] = self.0 {
            self.0 = rest;
        }
    }
}

/// The names to which the full reader gives a meaning of their own.
fn means_something_else(local_name: &[u8]) -> bool {
    matches!(
        local_name,
        b"gpx" | b"trk" | b"trkseg" | b"trkpt" | b"rte" | b"rtept" | b"wpt" | b"ele" | b"time"
    )
}

#[cfg(test)]
mod tests {
    use super::super::read;
    use super::*;
    use crate::format::xml::XmlText;

    const PLAIN: &str = "\n <trkpt lat=\"52.5\" lon=\"-1.25\">\n  <ele>90.5</ele>\
        <time>2019-06-15T08:32:00Z</time><sat>7</sat><extensions><power>210</power>\
        <g:TrackPointExtension> <g:hr>131</g:hr><g:atemp>-2</g:atemp></g:TrackPointExtension>\
        </extensions></trkpt><trkpt lon=\"1\" lat=\"2\"/>";

    #[test]
    fn takes_usual_points() {
        let mut points = Vec::new();
        assert_eq!(plain_points(PLAIN.as_bytes(), &mut points), PLAIN.len());
        assert_eq!(points[0].sensors.heart_rate_bpm, Some(131));
        assert_eq!(points[1].position, LatLon::new(2.0, 1.0));
    }

    #[test]
    fn agrees_with_the_xml_parser_on_any_mutation() {
        #[rustfmt::skip]
        const SPLICES: &[&str] = &[
            " ", "<", ">", "/", "\"", "'", ",", "e", "-", "+", ".", "9", ":", "&amp;", "&#49;", "nan",
            "<!-- -->", "<![CDATA[1]]>", "<ele/>", "<ele>7</ele>", "<time></time>", "<x:ele>3</x:ele>",
            "<hr>99</hr>", "<hr><a>1</a></hr>", "<a>1<b>2</b></a>", "<name>n</name>", "</trkpt>",
            "</trkseg><trkseg>", "<trkseg/>", "<extensions>", "</extensions>", "<wpt></wpt>", "\u{a0}",
        ];
        let mut random = fastrand::Rng::with_seed(3);
        for _ in 0..5000 {
            let mut body = PLAIN.repeat(2).into_bytes();
            for _ in 0..random.usize(..4) {
                let after_tag = |at: &usize| body[at - 1] == b'>';
                let anywhere = random.usize(1..body.len() - 8);
                let at = (anywhere..body.len() - 8).find(after_tag).filter(|_| random.bool());
                let at = at.unwrap_or(anywhere);
                let cut = if random.bool() { 0 } else { random.usize(..8) };
                body.splice(at..at + cut, SPLICES[random.usize(..SPLICES.len())].bytes());
            }
            let file = [b"<gpx><trk><trkseg>", &body[..], b"</trkseg></trk></gpx>"].concat();
            let skimmed = read::read(&mut XmlText::whole(&file)).ok();
            let parsed = read::read_without_skimming(&mut XmlText::whole(&file)).ok();
            assert_eq!(skimmed, parsed, "{}", String::from_utf8_lossy(&file));
        }
    }
}
