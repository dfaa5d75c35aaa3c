//! The findings that a skill's frontmatter alone shows. Only these can be repaired.

use knowhow_skill::frontmatter::Frontmatter;
use knowhow_skill::skill_file::SkillFile;

use super::finding::RawFinding;
use super::{specification, syntax};
use crate::checked_file::CheckedFile;

/// Checks a frontmatter, from which `file` was read. A repair that would change the skill's meaning is dropped.
pub fn check(checked: &CheckedFile, frontmatter: Option<&Frontmatter>, file: &SkillFile) -> Vec<RawFinding> {
    let folder = checked.standard_folder();
    let Some(frontmatter) = frontmatter else {
        return folder.map(|_| specification::missing_frontmatter().into()).into_iter().collect();
    };
    let mut findings: Vec<RawFinding> =
        file.warnings.iter().map(|problem| syntax::with_repair(frontmatter, problem)).collect();
    findings.extend(syntax::near_misses(frontmatter));
    if let Some(folder) = folder {
        findings.extend(syntax::misreadings(frontmatter));
        findings.extend(specification::departures(frontmatter, file, folder));
    }
    for finding in &mut findings {
        finding.repair.take_if(|repair| !repair.keeps_meaning(frontmatter, checked.found.default_name()));
    }
    findings
}
