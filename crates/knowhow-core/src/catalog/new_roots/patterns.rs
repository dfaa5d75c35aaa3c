//! The entries of `roots` that could reach a set of skills, from `plugins/*/skills` down to each skill's own folder.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use knowhow_base::path;
use knowhow_sources::local::outside::names;
use knowhow_sources::local::outside::search::SkillFolder;
use knowhow_sources::local::rules::is_in_agent_root;

const ANY: &str = "*";
const SKILL_FILE: &str = "SKILL.md";
/// Every message has to look in each folder that a `*` matches, so an entry starts with one only for this many.
const MIN_FOLDERS_FOR_LEADING_WILDCARD: usize = 3;
const MIN_NAMES_FOR_BRACES: usize = 3;
/// Well within what a glob may have.
const MAX_BRACES_BYTES: usize = 400;

/// The entries that have not been tried yet.
pub struct Patterns<'a>(Vec<Pattern<'a>>);

/// One entry of `roots`, and the missing skills that it reaches.
pub struct Pattern<'a> {
    /// Each is a glob for one folder's name.
    parts: Vec<String>,
    shape: Shape,
    skills: Vec<&'a SkillFolder>,
}

/// The kinds of entry. Of two that reach as many skills, the earlier kind is better.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Shape {
    /// `plugins/*/skills`, which also holds for the next plugin.
    Plugins,
    /// `team/skills` or `*/skills`.
    SkillsFolder,
    /// `{a,b,c}/skills`.
    ListedSkillsFolders,
    /// `team/review`.
    OneSkill,
    /// `team/*/SKILL.md`, which takes no other Markdown.
    SkillFiles,
    /// `team/{a,b,c}/SKILL.md`.
    ListedSkillFiles,
}

impl<'a> Patterns<'a> {
    pub fn new(skills: &[&'a SkillFolder]) -> Self {
        let mut reached: BTreeMap<(Shape, Vec<&str>), Vec<&SkillFolder>> = BTreeMap::new();
        for &skill in skills {
            for key in ways_to_reach(&skill.folder) {
                reached.entry(key).or_default().push(skill);
            }
        }
        let mut patterns = Vec::new();
        for ((shape, parts), skills) in reached {
            let is_needed = |position: usize| match position {
                0 => names_at(0, &skills).len() >= MIN_FOLDERS_FOR_LEADING_WILDCARD,
                _ => parts[position - 1] == "plugins" || names_at(position, &skills).len() > 1,
            };
            if (0..parts.len()).filter(|&position| parts[position] == ANY).all(is_needed) {
                patterns.push(Pattern { parts: escaped(&parts), shape, skills });
            }
        }
        Self(patterns)
    }

    /// Takes out the entry that reaches the most skills that are still missing.
    pub fn take_best(&mut self, is_missing: impl Fn(&SkillFolder) -> bool) -> Option<Pattern<'a>> {
        for pattern in &mut self.0 {
            pattern.skills.retain(|skill| is_missing(skill));
        }
        self.0.retain(|pattern| !pattern.skills.is_empty());
        let cost = |pattern: &Pattern| (Reverse(pattern.skills.len()), pattern.shape, pattern.wildcards().count());
        let best = (0..self.0.len()).min_by_key(|&position| cost(&self.0[position]))?;
        Some(self.0.remove(best))
    }

    /// Follows an entry that loads `unwanted` files with entries that list the harmless names for its first wildcard.
    pub fn narrow(&mut self, pattern: &Pattern<'a>, unwanted: &[String]) {
        let Some(position) = pattern.wildcards().next() else { return };
        let mut names = Vec::from_iter(names_at(position, &pattern.skills));
        names.retain(|&name| unwanted.iter().all(|file| part_at(position, file) != name));
        let Some(longest) = names.iter().map(|name| escape(name).len()).max() else { return };
        let shape = if pattern.shape < Shape::OneSkill { Shape::ListedSkillsFolders } else { Shape::ListedSkillFiles };
        for listed in names.chunks((MAX_BRACES_BYTES / (longest + 1)).max(1)) {
            if listed.len() >= MIN_NAMES_FOR_BRACES {
                let mut parts = pattern.parts.clone();
                parts[position] = format!("{{{}}}", escaped(listed).join(","));
                let mut skills = pattern.skills.clone();
                skills.retain(|skill| listed.contains(&part_at(position, &skill.folder)));
                self.0.push(Pattern { parts, shape, skills });
            }
        }
    }
}

impl Pattern<'_> {
    pub fn entry(&self) -> String {
        self.parts.join("/")
    }

    fn wildcards(&self) -> impl Iterator<Item = usize> {
        (0..self.parts.len()).filter(|&position| self.parts[position] == ANY)
    }
}

/// The parts of each entry that would reach the skill in `folder`.
fn ways_to_reach(folder: &str) -> Vec<(Shape, Vec<&str>)> {
    if folder.is_empty() {
        return vec![(Shape::OneSkill, vec![SKILL_FILE])];
    }
    let parts: Vec<&str> = folder.split('/').collect();
    let above = &parts[..parts.len() - 1];
    let mut ways = vec![(Shape::OneSkill, parts.clone())];
    // A wildcard could also match a package's own root, whose skills would then apply to the whole workspace.
    let variants = |parts| if is_in_agent_root(folder) { vec![Vec::from(parts)] } else { with_wildcards(parts) };
    for end in (0..above.len()).filter(|&end| names::holds_skills(above[end])) {
        for variant in variants(&above[..=end]) {
            let shape =
                if variant.ends_with(&["plugins", ANY, "skills"]) { Shape::Plugins } else { Shape::SkillsFolder };
            ways.push((shape, variant));
        }
    }
    for variant in variants(above) {
        ways.push((Shape::SkillFiles, [&variant[..], &[ANY, SKILL_FILE]].concat()));
    }
    ways
}

/// The parts as they are, and with a wildcard for any one of them, or any two neighbours.
fn with_wildcards<'a>(parts: &[&'a str]) -> Vec<Vec<&'a str>> {
    let may_vary = |part: &&str| !path::is_hidden(part) && !matches!(*part, "skills" | "skill" | "plugins");
    let mut variants = vec![parts.to_vec()];
    for length in [1, 2] {
        for (start, _) in parts.windows(length).enumerate().filter(|(_, window)| window.iter().all(may_vary)) {
            let mut variant = parts.to_vec();
            variant[start..start + length].fill(ANY);
            variants.push(variant);
        }
    }
    // `team-skills` may vary as a package's name, but not as the folder that an entry ends in.
    variants
        .retain(|variant| variant.last() != Some(&ANY) || !parts.last().is_some_and(|last| names::holds_skills(last)));
    variants
}

fn names_at<'a>(position: usize, skills: &[&'a SkillFolder]) -> BTreeSet<&'a str> {
    skills.iter().map(|skill| part_at(position, &skill.folder)).collect()
}

fn part_at(position: usize, relative: &str) -> &str {
    relative.split('/').nth(position).unwrap_or("")
}

fn escaped(parts: &[&str]) -> Vec<String> {
    parts.iter().map(|&part| if part == ANY { part.to_owned() } else { escape(part) }).collect()
}

/// A name or a path as a glob that matches nothing else.
pub fn escape(name: &str) -> String {
    name.chars().map(|c| if "*?[]{},".contains(c) { format!("[{c}]") } else { c.to_string() }).collect()
}
