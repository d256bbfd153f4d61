//! Taking back the last change to a library.

use super::views;
use crate::library::{Change, Config, Journal, Writer, layout};
use crate::view::{Planner, View};
use anyhow::{Result, anyhow};
use std::path::Path;

/// The changes that can be undone, the newest first.
pub fn log(root: &Path) -> Result<Vec<Change>> {
    layout::require_root(root)?;
    Config::load(root)?;
    let journal = Journal::of(root);
    journal.numbers()?.into_iter().map(|number| journal.read(number)).collect()
}

/// A change that was taken back, and how the refresh of the views then went.
pub struct Undone {
    pub label: String,
    pub refreshed: Result<()>,
}

/// `None` if there is nothing to undo.
pub fn undo(mut writer: Writer, dry_run: bool) -> Result<Option<Undone>> {
    let views_before = writer.library().config().views.clone();
    let advise = |error| {
        anyhow!("{error:#}; put that back, or pass over this change with `rides undo --skip`")
    };
    let Some(Change { label, .. }) = writer.undo().map_err(advise)? else { return Ok(None) };
    if dry_run {
        return Ok(Some(Undone { label, refreshed: Ok(()) }));
    }

    let (library, monitor) = (writer.library(), writer.monitor());
    let (root, views) = (library.root(), &library.config().views);
    let mut emptied = Vec::new();
    for (name, saved) in &views_before {
        if views.get(name).is_none_or(|now| now.out != saved.out) {
            let view = views::folder_only(library, name, saved)?;
            if view.folder.exists() {
                let plan = Planner::new(library, monitor)?.plan_emptying(&view)?;
                plan.apply(root, monitor)?;
                emptied.push(plan);
            }
        }
    }
    for (name, saved) in views {
        let is_back = views_before.get(name).is_none_or(|before| before.out != saved.out);
        if is_back && saved.folder(root, name).parent().is_some_and(Path::is_dir) {
            View::new(library, name, saved)?.make_reachable(root)?;
        }
    }
    let (_, refreshed) = writer.commit_despite_views()?;
    emptied.iter().try_for_each(|plan| plan.remove_folder())?;
    Ok(Some(Undone { label, refreshed }))
}

/// Drops the last change from the journal, and leaves what it did. Returns its label.
pub fn skip(mut writer: Writer, dry_run: bool) -> Result<Option<String>> {
    let label = writer.skip_undo()?;
    if label.is_some() && !dry_run {
        writer.commit()?;
    }
    Ok(label)
}
