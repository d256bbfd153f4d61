//! The layers of `docs/architecture.md`: imports point down, and only `cli/` knows the terminal.

use std::fs;

/// From the top down. Those in one row may use each other.
const LAYERS: [&[&str]; 12] = [
    &["cli", "public"],
    &["import"],
    &["upkeep"],
    &["view", "map", "report", "timetable", "share"],
    &["query"],
    &["library"],
    &["places"],
    &["format"],
    &["track"],
    &["geo"],
    &["model"],
    &["sys"],
];

/// Each source file's top-level module and path, and its code without tests or comments.
fn sources() -> Vec<(String, String, String)> {
    let files = walkdir::WalkDir::new(concat!(env!("CARGO_MANIFEST_DIR"), "/src")).min_depth(2);
    let source = |file: walkdir::DirEntry| {
        let path = file.relative_path().to_string_lossy().replace('\\', "/");
        let is_tests = path.ends_with("tests.rs") || path.ends_with("shared.rs");
        let text = fs::read_to_string(file.path()).ok().filter(|_| !is_tests)?;
        let code = text.split("#[cfg(test)]\nmod tests").next()?.lines();
        let code: String = code.filter(|line| !line.trim_start().starts_with("//")).collect();
        Some((path.split('/').next()?.to_owned(), path, code))
    };
    files.into_iter().flatten().filter_map(source).collect()
}

#[test]
fn imports_point_down() {
    let layer = |module: &str| LAYERS.iter().position(|row| row.contains(&module));
    let sources = sources();
    assert!(sources.len() > 100);
    for (module, path, code) in sources {
        let own = layer(&module).unwrap_or_else(|| panic!("{module} is in no layer"));
        for after in code.split("crate::").skip(1) {
            let names = match after.strip_prefix('{') {
                Some(list) => list.split('}').next().unwrap().split(',').map(str::trim).collect(),
                None => vec![after],
            };
            for name in names {
                let used = name.split(|c: char| !c.is_ascii_lowercase()).next().unwrap();
                assert!(layer(used).is_none_or(|used| used >= own), "{path} uses {used}");
            }
        }
    }
}

#[test]
fn only_the_command_line_knows_clap_and_the_terminal() {
    for (_, path, code) in sources().into_iter().filter(|(module, ..)| module != "cli") {
        for word in ["clap::", "println!", "io::stdout", "io::stderr", "process::exit", "anstream"]
        {
            assert!(!code.contains(word), "{path} has {word}");
        }
    }
}
