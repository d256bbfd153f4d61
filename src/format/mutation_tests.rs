//! Every reader, fed cut and corrupted copies of the fixtures.

use super::{Content, Format, read_without_gpsbabel, round_as_written, write_gpx};
use crate::track::{Figures, measure};

fn mutate(bytes: &mut Vec<u8>, random: &mut fastrand::Rng) {
    let at = random.usize(..bytes.len().max(1));
    let end = bytes.len().min(at + random.usize(..40));
    match random.u8(..5) {
        0 => bytes.truncate(at),
        1 => drop(bytes.drain(at..end)),
        2 => bytes[at..end].fill([0, 0xFF, b'9'][random.usize(..3)]),
        3 => drop(bytes.splice(at..at, bytes[at..end].to_vec())),
        _ => bytes[at..end].iter_mut().take(2).for_each(|byte| *byte = random.u8(..)),
    }
}

#[test]
fn whatever_is_read_can_be_measured_and_written_as_sound_gpx() {
    let mut random = fastrand::Rng::with_seed(8);
    let mut read = 0;
    for folder in ["gpx", "tcx", "fit"] {
        let folder = format!("{}/fixtures/{folder}", env!("CARGO_MANIFEST_DIR"));
        for entry in
            walkdir::WalkDir::new(folder).min_depth(1).sort_by_file_name().into_iter().flatten()
        {
            let sound = std::fs::read(entry.path()).unwrap();
            for _ in 0..60 {
                let mut bytes = sound.clone();
                (0..random.u8(1..4)).for_each(|_| mutate(&mut bytes, &mut random));
                let Ok(parsed) =
                    Content::load(&bytes).and_then(|content| read_without_gpsbabel(&content))
                else {
                    continue;
                };
                for mut ride in parsed.rides {
                    round_as_written(&mut ride);
                    let mut written = Vec::new();
                    write_gpx(&ride, &mut written).unwrap();
                    let mut again =
                        read_without_gpsbabel(&Content::load(&written).unwrap()).unwrap();
                    assert_eq!((again.format, again.damage), (Format::Gpx, None));
                    gpx::read(&written[..]).unwrap_or_else(|error| {
                        panic!("{error}: {}", String::from_utf8_lossy(&written))
                    });
                    let again = again.rides.remove(0);
                    assert_eq!(
                        (&again.name, &again.description, &again.sport, &again.sub_sport),
                        (&ride.name, &ride.description, &ride.sport, &ride.sub_sport)
                    );
                    assert_eq!(
                        (&again.samples, again.laps.len()),
                        (&ride.samples, ride.laps.len())
                    );
                    let figures = measure(ride).1;
                    assert!(figures.track_distance_m.is_none_or(f64::is_finite));
                    // The tracks are written as one.
                    assert_eq!(measure(again).1, Figures { outings: 1, ..figures });
                    read += 1;
                }
            }
        }
    }
    assert!(read > 1000, "only {read} copies could be read at all");
}
