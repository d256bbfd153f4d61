//! Commands that are probably mistakes.

use crate::undo::library;

#[test]
fn a_nested_library_or_backup_is_not_part_of_the_outer_one() {
    let home = library();
    for (name, bytes) in home.tree("rides") {
        home.write(format!("rides/backup/{name}"), bytes);
    }
    let backup = home.tree("rides/backup");
    home.rides("remove last").expect(0);
    assert_eq!(home.rides("list --fields name").stdout, "A\n");
    assert!(home.tree("rides/backup") == backup);
}

#[test]
fn no_view_is_built_inside_another_library() {
    let home = library();
    for other in ["other", "rides/nested"] {
        home.run(["init", other]).expect(0);
        home.rides(&format!("view x --out {other}/gpx/x")).expect(2).says("is in the library at");
        assert!(!home.path(other).join("gpx").exists());
    }
}

#[test]
fn a_mistyped_sport_is_warned_of() {
    let home = library();
    home.rides("edit last --set-sport rdie").expect(0).says("did you mean \"ride\"?");
    assert_eq!(home.rides("edit last --set-sport gravel").expect(0).stderr, "");
}

#[test]
fn a_view_says_when_it_drops_its_keys() {
    let home = library();
    home.rides("view year --sport cycling").expect(0).says("dropped its keys").says("--by year");
    assert_eq!(home.rides("view year --sport cycling --by year").expect(0).stderr, "");
}
