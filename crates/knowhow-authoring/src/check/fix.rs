//! `knowhow check --fix`: every repair, for the host to write.

use knowhow_base::files::{FileSystem, borrowed, read_one};
use knowhow_base::problem::Code;
use knowhow_base::{encoding, path};
use knowhow_skill::frontmatter::Frontmatter;
use knowhow_skill::skill_file::MAX_SKILL_BYTES;
use knowhow_sources::local::Scan;
use rustc_hash::FxHashSet;

use super::frontmatter;
use super::request::CheckRequest;
use crate::checked_file::CheckedFile;
use crate::rewrite::Rewrite;

/// One repair can uncover the next. No file needs this many.
const MAX_REPAIRS_PER_FILE: usize = 32;

/// Repairs the requested files that really lie in the workspace: neither a plugin's, nor what a link leads out to.
pub async fn rewrites(fs: &impl FileSystem, scan: &Scan, request: &CheckRequest) -> Vec<Rewrite> {
    let folders = fs.resolve(&borrowed(&scan.workspace.folders)).await;
    let folders: Vec<String> = folders.iter().flatten().map(|folder| path::normalize(folder)).collect();
    let wanted: Option<FxHashSet<&str>> = request.locations.as_ref().map(|all| borrowed(all).into_iter().collect());
    let (mut rewrites, mut seen) = (Vec::new(), FxHashSet::default());
    for checked in CheckedFile::all(scan) {
        let is_wanted = wanted.as_ref().is_none_or(|wanted| wanted.contains(checked.found.location.as_str()));
        if !is_wanted
            || checked.saved.is_none()
            || checked.root.plugin().is_some()
            || !seen.insert(checked.found.real())
        {
            continue;
        }
        let Some(rewrite) = repaired(fs, &checked, &request.ignore).await else { continue };
        let real =
            fs.resolve(&[&checked.found.location]).await.pop().and_then(Result::ok).map(|real| path::normalize(&real));
        let inside = real.filter(|real| folders.iter().any(|folder| path::contains(folder, real)));
        rewrites.extend(inside.map(|location| Rewrite { location, ..rewrite }));
    }
    rewrites
}

async fn repaired(fs: &impl FileSystem, checked: &CheckedFile<'_>, ignore: &[Code]) -> Option<Rewrite> {
    let location = checked.found.location.clone();
    let before = read_one(fs, &location, MAX_SKILL_BYTES).await.ok()?;
    let mut text = encoding::decode(&before).ok()?.into_owned();
    let mut changes = Vec::new();
    for _ in 0..MAX_REPAIRS_PER_FILE {
        let frontmatter = Frontmatter::find(&text).ok()??;
        let mut findings = frontmatter::check(checked, Some(&frontmatter), &checked.described_by(&frontmatter));
        findings.retain(|finding| !ignore.contains(&finding.problem.code));
        let Some(repair) = findings.into_iter().find_map(|finding| finding.repair) else {
            let after = encoding::encode_like(&before, &text);
            let is_better = after != before && after.len() <= MAX_SKILL_BYTES;
            return is_better.then(|| Rewrite { path: checked.label(), location, before, after, changes });
        };
        text = repair.apply(&text);
        changes.push(repair.title);
    }
    None
}
