//! The exports that we know by sight and cannot read. Passing over their files would look like
//! success, so each is one failure that says what to do.

use super::rows;
use crate::import::member::{Member, Role};
use crate::sys::monitor::Monitor;

struct JsonExport {
    service: &'static str,
    /// What the path of an activity's JSON holds, in lower case.
    mark: &'static str,
    /// True if the export may have a GPX or TCX beside each JSON, and is then read like any folder.
    may_have_tracks: bool,
    advice: &'static str,
}

const EXPORTS: [JsonExport; 3] = [
    JsonExport {
        service: "Polar Flow",
        mark: "/training-session-",
        may_have_tracks: false,
        advice: "export the sessions from Flow's website as FIT or TCX",
    },
    JsonExport {
        service: "Runtastic",
        mark: "/sport-sessions/",
        may_have_tracks: true,
        advice: "convert its sessions to GPX first",
    },
    JsonExport {
        service: "Endomondo",
        mark: "/workouts/20",
        may_have_tracks: true,
        advice: "convert its workouts to GPX first",
    },
];

pub fn name(members: &mut Vec<Member>, _: &dyn Monitor) {
    for JsonExport { service, mark, may_have_tracks, advice } in EXPORTS {
        let export_root = |member: &Member| {
            let name = format!("/{}", member.name.to_lowercase());
            let (root, _) = name.strip_suffix(".json")?.split_once(mark)?;
            Some(format!("{root}/")[1..].to_owned())
        };
        for root in rows::roots(members, export_root) {
            let is_track = |member: &Member| {
                member.role == Role::Ride && member.name.to_lowercase().starts_with(&root)
            };
            let has_tracks = may_have_tracks && members.iter().any(is_track);
            let sessions: Vec<Member> = members
                .extract_if(.., |member| export_root(member).as_ref() == Some(&root))
                .collect();
            rows::drop_private(members, &root);
            if let (Some(first), false) = (sessions.first(), has_tracks) {
                let cause = format!(
                    "it is from {service}'s export, whose JSON rides cannot read: {advice}"
                );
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
