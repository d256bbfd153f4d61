//! The fast path must read what the full reader does, whatever the XML.

use super::{Handler, XmlText, skim_points};
use crate::format::gpx::GpxReader;
use crate::format::tcx::TcxReader;
use crate::format::{Parsed, ReadError, gpx, tcx};

const TRACK_POINTS: &str = "\r\n <trkpt lat=\"52.5\" lon=\"-1.25\">\n  <ele>90.5</ele>\
    <time>2019-06-15T08:32:00Z</time><fix>2d</fix><extensions><power>210</power>\
    <g:TrackPointExtension xmlns:g='g'> <g:hr> 131 </g:hr><g:atemp>-2</g:atemp>\
    </g:TrackPointExtension></extensions></trkpt><trkpt lon='1' lat='2'/>";
const SAMPLES: &str = "\n <r:sample time=\"2019-06-15T08:32:00.250Z\" ele=\"9.5\" hr=\"131\"/>\
    <r:sample time=\"2019-06-15T08:32:01Z\" cad=\"80\" power=\"210\" temp=\"-2\"/>";
const TCX_POINTS: &str = "\n <Trackpoint><Time>2019-06-15T09:32:00.5+01:00</Time><Position>\
    <LatitudeDegrees>52.512345678901234567</LatitudeDegrees><LongitudeDegrees>-1.25\
    </LongitudeDegrees></Position><DistanceMeters>12</DistanceMeters><HeartRateBpm x:type=\"b\">\
    <Value>131</Value></HeartRateBpm><SensorState>Absent</SensorState><Extensions><TPX/>\
    <n:TPX><n:Watts>210</n:Watts></n:TPX></Extensions></Trackpoint>\
    <Trackpoint><Time>2019-06-15T08:32:01Z</Time><Cadence>80</Cadence></Trackpoint>";

#[rustfmt::skip]
const SPLICES: &[&str] = &[
    " ", "<", ">", "/", "\"", "'", ",", "e", "-", "+", ".", "9", ":", "Z", "&", "&amp;", "&#49;",
    "nan", "1e999", "\u{a0}", "\u{feff}", "\u{c}", "<!-- -->", "<![CDATA[1]]>", "<?pi?>",
    " lat=\"3\"", " x:LON='4'", " hr=5", "<a>1<b>2</b></a>", "<a><b/>1</a>", "<a b='>'/>",
    "<ele/>", "<ele>7</ele>", "<time></time>", "<x:ele>3</x:ele>", "<hr>99</hr>",
    "<hr><a>1</a></hr>", "<name>n</name>", "</trkpt>", "</trkseg><trkseg>", "<trkseg/>",
    "<extensions>", "</extensions>", "<wpt></wpt>", "<rpt lat='1' lon='1'/>", "<lap/>", "<gpx/>",
    "<sample/>", "<Time/>", "<Value>7</Value>", "<HeartRateBpm>70</HeartRateBpm>", "<Lap/>",
    "</Track><Track>", "<Track/>", "<Activity/>", "<Trackpoint/>", "<CoursePoint/>",
];

type Read = fn(&mut XmlText) -> Result<Parsed, ReadError>;

fn assert_agree(read: Read, opening: &str, points: &str) {
    let mut random = fastrand::Rng::with_seed(3);
    for _ in 0..1500 {
        let mut body = points.repeat(2).into_bytes();
        for _ in 0..random.usize(..4) {
            let anywhere = random.usize(1..body.len() - 8);
            let after_tag = (anywhere..body.len() - 8).find(|at| body[at - 1] == b'>');
            let at = after_tag.filter(|_| random.bool()).unwrap_or(anywhere);
            let cut = if random.bool() { 0 } else { random.usize(..8) };
            body.splice(at..at + cut, SPLICES[random.usize(..SPLICES.len())].bytes());
        }
        // A changed point is met both as a template and as a match for one.
        let file = [opening.as_bytes(), &body, &body].concat();
        let skimmed = read(&mut XmlText::whole(&file)).ok();
        let parsed = read(&mut XmlText::whole(&file).without_skimming()).ok();
        assert_eq!(skimmed, parsed, "{}", String::from_utf8_lossy(&file));
    }
}

fn count<H: Handler>(points: &str, name: &str) -> usize {
    let (points, mut count) = (points.repeat(3), 0);
    assert_eq!(skim_points::<H>(points.as_bytes(), H::tag(name), |_| count += 1), points.len());
    count
}

#[test]
fn usual_points_take_the_fast_path() {
    assert_eq!(count::<GpxReader>(TRACK_POINTS, "trkpt"), 6);
    assert_eq!(count::<GpxReader>(SAMPLES, "sample"), 6);
    assert_eq!(count::<TcxReader>(TCX_POINTS, "Trackpoint"), 6);
}

#[test]
fn gpx_points_agree() {
    assert_agree(gpx::read, "<gpx><trk><trkseg>", TRACK_POINTS);
}

#[test]
fn gpx_samples_agree() {
    assert_agree(gpx::read, "<gpx><wpt lat='1' lon='1'/><extensions><r:recording>", SAMPLES);
}

#[test]
fn tcx_points_agree() {
    assert_agree(tcx::read, "<TrainingCenterDatabase><Activity><Lap><Track>", TCX_POINTS);
}
