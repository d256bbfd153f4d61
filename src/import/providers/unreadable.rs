//! The exports that we know by sight and cannot read. Passing over their files would look like
//! success, so each is one failure that says what to do.

use super::rows;
use crate::import::member::{Member, Role};
use crate::sys::monitor::Monitor;

struct Export {
    service: &'static str,
    /// What the path of each of its data files holds, in lower case.
    mark: &'static str,
    advice: &'static str,
}

const EXPORTS: [Export; 2] = [
    Export {
        service: "Samsung Health",
        mark: "/com.samsung.",
        advice: "save each ride from the app as GPX, or sync the app to Strava and export that",
    },
    Export {
        service: "Endomondo",
        mark: "/workouts/20",
        advice: "convert its workouts to GPX first",
    },
];

/// An export that has GPX or TCX files as well is read like any folder.
pub fn name(members: &mut Vec<Member>, _: &dyn Monitor) {
    for Export { service, mark, advice } in EXPORTS {
        let export_root = |member: &Member| {
            let name = format!("/{}", member.name.to_lowercase());
            let stem = name.strip_suffix(".json").or(name.strip_suffix(".csv"))?;
            let (root, _) = stem.split_once(mark)?;
            // Samsung keeps its JSON in a folder beside its tables.
            let root = root.strip_suffix("/jsons").unwrap_or(root);
            Some(format!("{root}/")[1..].to_owned())
        };
        for root in rows::roots(members, export_root) {
            let is_track = |member: &Member| {
                member.role == Role::Ride && member.name.to_lowercase().starts_with(&root)
            };
            let has_tracks = members.iter().any(is_track);
            let sessions: Vec<Member> = members
                .extract_if(.., |member| export_root(member).as_ref() == Some(&root))
                .collect();
            rows::drop_private(members, &root);
            if let (Some(first), false) = (sessions.first(), has_tracks) {
                let cause =
                    format!("it is from {service}'s export, which rides cannot read: {advice}");
                let others = if sessions.len() > 1 {
                    format!(" and {} more", sessions.len() - 1)
                } else {
                    String::new()
                };
                members.push(Member::broken(first.label.clone() + &others, cause));
            }
        }
    }
}
