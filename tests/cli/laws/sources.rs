//! The files and exports that tell of an outing.

use super::outing::{Outing, utc};
use crate::support::{activities_with_figures, gpx};
use serde_json::json;

/// One thing to import: a file, or the folder of an export.
#[derive(Clone)]
pub struct Source {
    pub path: String,
    /// The path and the text of each of its files.
    pub files: Vec<(String, String)>,
}

impl Source {
    pub fn file(name: &str, text: String) -> Self {
        let path = format!("in/{name}");
        Self { files: vec![(path.clone(), text)], path }
    }

    fn folder(name: &str, files: Vec<(String, String)>) -> Self {
        let path = format!("in/{name}");
        let files = files.into_iter().map(|(file, text)| (format!("{path}/{file}"), text));
        Self { files: files.collect(), path }
    }
}

/// A bike computer's GPX, which is richer than a [`watch`]'s.
pub fn computer(outing: &Outing) -> Source {
    Source::file(&format!("computer-{}.gpx", outing.start), gpx_of(outing, "Computer", 30))
}

pub fn watch(outing: &Outing) -> Source {
    Source::file(&format!("watch-{}.gpx", outing.start), gpx_of(outing, "Watch", 60))
}

fn times(outing: &Outing, step_s: usize) -> impl Iterator<Item = i64> {
    (outing.start..=outing.end()).step_by(step_s)
}

pub fn gpx_of(outing: &Outing, name: &str, step_s: usize) -> String {
    let points = Vec::from_iter(times(outing, step_s).map(|time| outing.position_at(time)));
    gpx(name, outing.start, step_s as i64, &points)
}

/// How a device writes its TCX.
#[derive(Clone, Copy)]
pub struct Tcx {
    pub sport: &'static str,
    pub step_s: usize,
    pub has_positions: bool,
    pub has_heart_rate: bool,
}

pub const TCX: Tcx =
    Tcx { sport: "Biking", step_s: 30, has_positions: true, has_heart_rate: false };

impl Tcx {
    pub fn of(self, outing: &Outing) -> String {
        self.of_all(&[*outing])
    }

    /// One activity that runs through these outings in turn.
    pub fn of_all(self, outings: &[Outing]) -> String {
        let mut points = String::new();
        let moments = outings
            .iter()
            .flat_map(|outing| times(outing, self.step_s).map(move |time| (outing, time)));
        for (outing, time) in moments {
            points += &format!("<Trackpoint><Time>{}</Time>", utc(time).format("%FT%TZ"));
            if self.has_positions {
                let (lat, lon) = outing.position_at(time);
                points += &format!(
                    "<Position><LatitudeDegrees>{lat:.7}</LatitudeDegrees>\
                     <LongitudeDegrees>{lon:.7}</LongitudeDegrees></Position>"
                );
            }
            if self.has_heart_rate {
                points += "<HeartRateBpm><Value>140</Value></HeartRateBpm>";
            }
            points += "</Trackpoint>\n";
        }
        let (sport, start) = (self.sport, utc(outings[0].start).format("%FT%TZ"));
        let seconds = outings[outings.len() - 1].end() - outings[0].start;
        let metres: f64 = outings.iter().map(Outing::metres).sum();
        format!(
            "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<TrainingCenterDatabase \
             xmlns=\"http://www.garmin.com/xmlschemas/TrainingCenterDatabase/v2\">\n\
             <Activities><Activity Sport=\"{sport}\"><Id>{start}</Id><Lap StartTime=\"{start}\">\
             <TotalTimeSeconds>{seconds}</TotalTimeSeconds>\
             <DistanceMeters>{metres}</DistanceMeters>\n<Track>\n{points}</Track>\
             </Lap></Activity></Activities></TrainingCenterDatabase>\n"
        )
    }
}

/// What a service lists of an activity.
#[derive(Clone, Debug)]
pub struct Row {
    pub id: i64,
    pub name: String,
    /// As Strava calls it. The other services' rows are always of rides.
    pub sport: &'static str,
    pub start: i64,
    pub seconds: i64,
    pub metres: f64,
}

impl Row {
    pub fn of(outing: &Outing, name: &str) -> Self {
        let Outing { start, minutes, .. } = *outing;
        let (name, metres) = (name.to_owned(), outing.metres());
        Self { id: start, name, sport: "Ride", start, seconds: minutes * 60, metres }
    }

    pub fn on_strava(&self) -> Source {
        strava(&format!("strava-{}", self.id), &[(self.clone(), None)])
    }

    pub fn on_garmin(&self) -> Source {
        let activity = json!({
            "activityId": self.id, "name": self.name, "activityType": "road_biking",
            "startTimeGmt": self.start * 1000, "duration": self.seconds * 1000,
            "distance": self.metres * 100.0,
        });
        let file = "DI_CONNECT/DI-Connect-Fitness/jo_0_summarizedActivities.json";
        self.export("garmin", file, json!([{"summarizedActivitiesExport": [activity]}]).to_string())
    }

    pub fn on_runkeeper(&self) -> Source {
        let Self { id, name, seconds, .. } = self;
        let (date, km) = (utc(self.start).format("%F %T"), self.metres / 1000.0);
        let duration = format!("{}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60);
        let table = format!(
            "Activity Id,Date,Type,Route Name,Distance (km),Duration\n\
             {id},{date},Cycling,{name},{km},{duration}\n"
        );
        self.export("runkeeper", "cardioActivities.csv", table)
    }

    /// A workout has no name.
    pub fn on_apple_health(&self) -> Source {
        let [start, end] =
            [self.start, self.start + self.seconds].map(|time| utc(time).format("%F %T +0000"));
        let Self { seconds, metres, .. } = self;
        let xml = format!(
            "<HealthData><Workout workoutActivityType=\"HKWorkoutActivityTypeCycling\" \
             duration=\"{seconds}\" durationUnit=\"s\" totalDistance=\"{metres}\" \
             totalDistanceUnit=\"m\" startDate=\"{start}\" endDate=\"{end}\"/></HealthData>\n"
        );
        self.export("apple", "apple_health_export/export.xml", xml)
    }

    fn export(&self, service: &str, file: &str, text: String) -> Source {
        Source::folder(&format!("{service}-{}", self.id), vec![(file.to_owned(), text)])
    }
}

/// An export of these activities, each with the text of its GPX or TCX if it has one.
pub fn strava(name: &str, activities: &[(Row, Option<String>)]) -> Source {
    let (mut files, mut cells) = (Vec::new(), Vec::new());
    for (row, recording) in activities {
        let mut file = String::new();
        if let Some(text) = recording {
            let extension = if text.contains("<gpx") { "gpx" } else { "tcx" };
            file = format!("activities/{}.{extension}", row.id);
            files.push((file.clone(), text.clone()));
        }
        cells.push([row.id.to_string(), utc(row.start).format("%F %T").to_string(), file]);
    }
    let rows = activities.iter().zip(&cells).map(|((row, _), [id, date, file])| {
        let seconds = row.seconds as f64;
        ([id.as_str(), date, &row.name, row.sport, file], [seconds, seconds, row.metres, 0.0])
    });
    files.push(("activities.csv".to_owned(), activities_with_figures(&Vec::from_iter(rows))));
    Source::folder(name, files)
}
