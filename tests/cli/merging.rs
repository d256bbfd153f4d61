//! Merging two libraries is the union of their facts.

mod conflicted_copies;

use crate::laws::outing::{CENTURY, DAY, SPIN};
use crate::laws::rider::{Rider, assert_same_rides};
use crate::laws::sources::{computer, gpx_of};

/// Our library and theirs, which have each imported the same 100 km.
fn both_with_the_century() -> [Rider; 2] {
    [(); 2].map(|()| Rider::with(&[&computer(&CENTURY)]))
}

#[track_caller]
fn assert_alike_with_ids(ours: &Rider, theirs: &Rider) {
    assert_same_rides(&ours.rides(), &theirs.rides());
    assert_eq!(ours.texts("id"), theirs.texts("id"));
}

/// Cuts the first ride to its first 20 km, as another program would.
fn crop_by_hand(rider: &Rider) {
    rider.home.write(rider.path(0), gpx_of(&SPIN, "Computer", 30));
}

#[test]
#[cfg(unix)]
fn a_library_whose_gpx_folder_is_a_link_brings_its_rides() {
    let (ours, theirs) = (Rider::with(&[]), Rider::with(&[&computer(&CENTURY)]));
    let (folder, elsewhere) = (theirs.home.path("rides/gpx"), theirs.home.path("big-disk"));
    std::fs::rename(&folder, &elsewhere).unwrap();
    std::os::unix::fs::symlink(elsewhere, folder).unwrap();
    ours.merge(&theirs);
    assert_eq!(ours.kilometres(), [100]);
    assert_alike_with_ids(&ours, &theirs);
}

#[test]
fn their_edited_gpx_replaces_our_untouched_one() {
    for is_scanned in [true, false] {
        let [ours, theirs] = both_with_the_century();
        let untouched = ours.home.read(ours.path(0)).into_bytes();
        crop_by_hand(&theirs);
        if is_scanned {
            theirs.change("scan");
        }
        ours.merge(&theirs);
        assert_eq!(ours.kilometres(), [20]);
        assert_alike_with_ids(&ours, &theirs);
        assert!(ours.home.tree("rides").into_values().any(|bytes| bytes == untouched));
    }
}

#[test]
fn their_trim_keeps_the_id() {
    let [ours, theirs] = both_with_the_century();
    theirs.change("trim #0 --from 30km");
    for ours in [ours, Rider::with(&[])] {
        ours.merge(&theirs);
        assert_eq!(ours.kilometres(), [70]);
        assert_alike_with_ids(&ours, &theirs);
    }
}

#[test]
fn their_second_trim_arrives_with_a_second_merge() {
    let [ours, theirs] = both_with_the_century();
    for (trim, kilometres) in [("trim #0 --from 30km", 70), ("trim #0 --to 50km", 50)] {
        theirs.change(trim);
        ours.merge(&theirs);
        assert_eq!(ours.kilometres(), [kilometres]);
    }
    assert_alike_with_ids(&ours, &theirs);
}

#[test]
fn their_splits_joins_and_removals_are_applied_and_can_be_undone() {
    let (century, next_day) = (computer(&CENTURY), computer(&SPIN.later_by(DAY)));
    for (change, kilometres) in
        [("split #0 --at 30km", &[30, 70, 20][..]), ("join #0 #1", &[120]), ("remove #0", &[20])]
    {
        let [ours, theirs] = [(); 2].map(|()| Rider::with(&[&century, &next_day]));
        let before = ours.rides();
        theirs.change(change);
        ours.merge(&theirs);
        assert_eq!(ours.kilometres(), kilometres, "{change}");
        assert_alike_with_ids(&ours, &theirs);
        ours.change("undo");
        assert_eq!(ours.rides(), before, "{change}");
    }
}

#[test]
fn our_trim_stands_against_their_untouched_ride() {
    let [ours, theirs] = both_with_the_century();
    ours.change("trim #0 --from 30km");
    assert_eq!(ours.merge(&theirs).stderr, "");
    assert_eq!(ours.kilometres(), [70]);
}

#[test]
fn where_both_have_changed_a_file_ours_stands_and_theirs_is_kept_and_named() {
    let trim = |rider: &Rider| drop(rider.change("trim #0 --to 20km"));
    for change_theirs in [trim, crop_by_hand] {
        let [ours, theirs] = both_with_the_century();
        ours.change("trim #0 --from 30km");
        change_theirs(&theirs);
        let (before, their_gpx) = (ours.rides(), theirs.home.read(theirs.path(0)).into_bytes());
        let merge = ours.merge(&theirs);
        assert_eq!(ours.rides(), before);
        merge.says(before[0]["id"].as_str().unwrap());
        let replaced = ours.home.tree("rides/originals/replaced");
        assert!(replaced.into_values().any(|bytes| bytes == their_gpx));
    }
}

#[test]
fn where_both_have_edited_a_field_ours_stands_and_a_warning_names_it() {
    let [ours, theirs] = both_with_the_century();
    ours.change("edit #0 --set-gear Tourer");
    theirs.change("edit #0 --set-gear Racer --set-name Century");
    let merge = ours.merge(&theirs);
    assert_eq!([ours.texts("gear"), ours.texts("name")], [["Tourer"], ["Century"]]);
    merge.says(&ours.texts("id")[0]).says("gear");
}

#[test]
fn merging_both_ways_gives_one_history_and_merging_again_changes_nothing() {
    let [ours, theirs] = both_with_the_century();
    ours.import(&[&computer(&SPIN.later_by(DAY))]);
    ours.change("edit #0 --add-tag audax");
    theirs.change("trim #0 --from 30km");
    ours.merge(&theirs);
    theirs.merge(&ours);
    assert_eq!(theirs.kilometres(), [70, 20]);
    assert_alike_with_ids(&ours, &theirs);

    let before = ours.rides();
    assert_eq!(ours.merge(&theirs).stderr, "");
    assert_eq!(ours.rides(), before);
}
