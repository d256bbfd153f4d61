//! Files past the limits, names that try to escape, and text that tries to be more than text.

use crate::support::{Home, activities, gzip, short_ride, zip};

#[test]
fn a_file_past_a_limit_is_refused_and_the_rest_import() {
    let home = Home::new();
    let laughs = "<!DOCTYPE gpx [<!ENTITY a \"ha\"><!ENTITY b \"&a;&a;&a;&a;\">]><gpx><trk><name>&b;</name></trk></gpx>";
    home.write("secret", "classified");
    let external = format!(
        "<!DOCTYPE gpx [<!ENTITY a SYSTEM \"{}\">]><gpx><trk><name>&a;</name></trk></gpx>",
        home.path("secret").display()
    );
    let spaces = gzip(&[b' '; 1 << 20]);
    let nested = (0..5).fold(zip(&[("ride.gpx", short_ride("Deep", 1).as_bytes())]), |inner, _| {
        zip(&[("inner.zip", &inner)])
    });
    for (name, bytes, cause) in [
        ("bomb.gpx.gz", [gzip(b"<gpx>"), spaces.repeat(2000)].concat(), "inflates over"),
        ("token.gpx.gz", [gzip(b"<gpx>"), spaces.repeat(20)].concat(), "one piece of its XML"),
        ("deep.gpx", format!("<gpx>{}", "<a>".repeat(200)).into_bytes(), "nests over 100"),
        (
            "parts.gpx",
            format!("<gpx>{}", "<wpt lat='1' lon='1'/>".repeat(200_001)).into_bytes(),
            "over 200000",
        ),
        ("laughs.gpx", laughs.into(), "entities"),
        ("external.gpx", external.into_bytes(), "entities"),
        ("nested.zip", nested, "zips nest"),
    ] {
        home.write(name, bytes);
        home.write("good.gpx", short_ride("Good", 0));
        home.run(["--library", &format!("{name}.library"), "import", name, "good.gpx"])
            .expect(1)
            .says(name)
            .says(cause)
            .prints("1 ride");
    }
    let (zeros, good) = (vec![0; 70_000_000], short_ride("Good", 0));
    home.write("one.zip", zip(&[("zeros.gpx", &zeros), ("good.gpx", good.as_bytes())]));
    home.rides("import one.zip").expect(1).says("zeros.gpx: it is refused").prints("1 ride");
    home.write(
        "many.zip",
        zip(&[("a.gpx", &zeros[..35_000_000]), ("b.gpx", &zeros[..35_000_000])]),
    );
    home.rides("import many.zip").expect(2).says("inflates over");
}

#[test]
fn no_name_in_an_export_reaches_outside() {
    let home = Home::new();
    home.write("secret.gpx", short_ride("Secret", 5));
    let rows = [
        "1,2019-06-15 08:32:00,../../../x,Ride,,60,1,false,../../gear,../secret.gpx",
        &format!("2,2019-06-16 08:32:00,B,Ride,,60,1,false,,{}", home.path("secret.gpx").display()),
        "3,2019-06-17 08:32:00,C,Ride,,60,1,false,,activities/../../secret.gpx",
    ];
    home.write("export/activities.csv", activities(&rows));
    let cut = |day| short_ride("Cut", day).replace("</gpx>", "");
    home.write(
        "evil.zip",
        zip(&[
            ("../../up.gpx", cut(8).as_bytes()),
            ("/tmp/absolute.gpx", cut(9).as_bytes()),
            ("..\\back.gpx", b"<gpx><trk"),
        ]),
    );
    let before = home.files("");
    home.rides("import export evil.zip").expect(1).says("is not in the export");
    home.rides("view --by gear").expect(0);
    assert_eq!(home.files("rides/originals"), ["absolute.gpx", "back.gpx", "up.gpx"]);
    assert_eq!(
        Vec::from_iter(home.files("").into_iter().filter(|name| !name.starts_with("rides/"))),
        before
    );
    assert_eq!(
        home.list("--date 2019-06-15..2019-06-20")
            .iter()
            .map(|ride| ride["points"].as_u64().unwrap())
            .sum::<u64>(),
        0
    );
}

#[test]
fn any_name_is_a_safe_file_name_and_harmless_output() {
    let home = Home::new();
    let emoji = "🚲".repeat(300);
    let names = [
        "../../x",
        "CON",
        "-rf",
        "=1+1",
        &emoji,
        "\x1b[2J\u{9b}\u{202e}evil",
        "Hill",
        "HILL",
        "Zürich 東京",
    ];
    let rows: Vec<String> = names
        .iter()
        .enumerate()
        .map(|(id, name)| format!("{id},2019-06-15 08:32:00,{name},Ride,,60,1,false,{name},"))
        .collect();
    home.write(
        "export/activities.csv",
        activities(&rows.iter().map(String::as_str).collect::<Vec<_>>()),
    );
    home.rides("import export").expect(0);
    home.rides("view --by gear").expect(0);
    for folder in ["rides/gpx", "rides/views/gear", "rides/views/year"] {
        let files = home.files(folder);
        assert_eq!(
            files
                .iter()
                .map(|name| name.to_lowercase())
                .collect::<std::collections::HashSet<_>>()
                .len(),
            names.len()
        );
        for part in files.iter().flat_map(|name| name.split('/')) {
            assert!(part.len() < 255 && part != "con" && !part.starts_with(['-', '.']), "{part}");
            assert!(part.chars().all(|c| c.is_alphanumeric() || "-_.".contains(c)), "{part}");
        }
        assert!(files.iter().any(|name| name.contains("zürich-東京")));
    }
    for line in ["list", "list --json", "list --fields name,gear"] {
        assert!(!home.rides(line).stdout.contains(['\x1b', '\u{9b}', '\u{202e}']), "{line}");
    }
    home.rides("list --csv --fields name").prints("\n'=1+1\n").prints("\n'-rf\n");
    assert!(names.iter().all(|name| home.list("").iter().any(|ride| ride["name"] == *name)));
    for gpx in home.tree("rides/gpx").values() {
        gpx::read(&gpx[..]).unwrap();
    }
}

#[test]
#[cfg(target_os = "linux")]
fn loops_pipes_and_paths_that_are_not_utf_8() {
    use std::ffi::OsStr;
    use std::os::unix::ffi::OsStrExt;
    let home = Home::new();
    let (library, source) = (OsStr::from_bytes(b"libr\xE4ry"), OsStr::from_bytes(b"s\xF6urce"));
    for (folder, day) in [(library, 0), (source, 1)] {
        home.write(
            home.path(folder).join(OsStr::from_bytes(b"caf\xE9.gpx")),
            short_ride("Ride", day),
        );
        std::os::unix::fs::symlink(".", home.path(folder).join("loop")).unwrap();
        std::os::unix::fs::symlink("self.gpx", home.path(folder).join("self.gpx")).unwrap();
        assert!(
            std::process::Command::new("mkfifo")
                .arg(home.path(folder).join("pipe.gpx"))
                .status()
                .unwrap()
                .success()
        );
    }
    let run = |args: &[&OsStr]| {
        home.command([&["--library".as_ref(), library], args].concat()).output().unwrap()
    };
    assert!(run(&["import".as_ref(), source]).status.success());
    assert_eq!(
        run(&["find".as_ref()]).stdout,
        b"libr\xE4ry/caf\xE9.gpx\nlibr\xE4ry/gpx/2019-06-16_0932_ride.gpx\n"
    );
    let doctor = crate::support::Ran::from(run(&["doctor".as_ref()]));
    doctor.expect(1).prints("self.gpx").prints("1 fault");
}
