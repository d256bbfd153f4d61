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
        Some((path.split('/').next()?.to_owned(), path, code_of(&text)))
    };
    files.into_iter().flatten().filter_map(source).collect()
}

/// Leaves out comments and inline modules of tests, which rustfmt closes in the first column.
fn code_of(text: &str) -> String {
    let mut is_in_tests = false;
    let is_code = |line: &&str| {
        is_in_tests |= *line == "mod tests {";
        let is_code = !is_in_tests && !line.trim_start().starts_with("//");
        is_in_tests &= *line != "}";
        is_code
    };
    text.lines().filter(is_code).collect()
}

/// The top-level module of every path that starts at `crate`.
fn modules_used(code: &str) -> Vec<&str> {
    let paths = code.split("crate::").skip(1).flat_map(|after| match after.strip_prefix('{') {
        Some(list) => outer_items(list),
        None => vec![after],
    });
    let modules = paths.filter_map(|path| path.trim().split(|c: char| !c.is_alphabetic()).next());
    modules.filter(|module| !module.is_empty()).collect()
}

/// The items of a list whose opening brace has been taken off. Inner lists are left whole.
fn outer_items(list: &str) -> Vec<&str> {
    let (mut items, mut start, mut depth) = (Vec::new(), 0, 0);
    for (at, mark) in list.match_indices(['{', '}', ',']) {
        match (mark, depth) {
            ("{", _) => depth += 1,
            ("}", 1..) => depth -= 1,
            (_, 0) => {
                items.push(&list[start..at]);
                start = at + 1;
                if mark == "}" {
                    break;
                }
            }
            _ => {}
        }
    }
    items
}

#[test]
fn every_import_outside_the_tests_is_seen() {
    let text = "#[cfg(test)]\nmod tests;\n\
        use crate::{\n    geo::{a, cli::{b, c}},\n    sys,\n};\n\
        // crate::map\n\
        #[cfg(test)]\nmod tests {\n    use crate::view;\n    fn f() {\n    }\n}\n\
        fn g() { crate::query::h(one, track) }\n";
    assert_eq!(modules_used(&code_of(text)), ["geo", "sys", "query"]);
}

#[test]
fn imports_point_down() {
    let layer = |module: &str| LAYERS.iter().position(|row| row.contains(&module));
    let sources = sources();
    assert!(sources.len() > 100);
    for (module, path, code) in sources {
        let own = layer(&module).unwrap_or_else(|| panic!("{module} is in no layer"));
        for used in modules_used(&code) {
            assert!(layer(used).is_none_or(|used| used >= own), "{path} uses {used}");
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
