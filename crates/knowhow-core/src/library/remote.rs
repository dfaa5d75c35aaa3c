//! Servers' skills in the library: they come after all local ones, in the order of their servers' configuration.

use std::rc::Rc;

use knowhow_base::tokens::MAX_BYTES_PER_TOKEN;
use knowhow_base::visible::visible_line;
use knowhow_base::wording::escape_tags;
use knowhow_skill::address;
use knowhow_skill::skill_file::SkillFile;
use knowhow_sources::config::Identity;
use knowhow_sources::local::Scan;
use knowhow_sources::mcp::Servers;
use knowhow_sources::mcp::approval::Approval;
use knowhow_sources::mcp::listing::{Entry, SKILL_FILE};
use knowhow_sources::mcp::servers::Server;
use rustc_hash::{FxHashMap, FxHashSet};
use xxhash_rust::xxh64::xxh64;

use super::{Library, Origin, Restriction, Skill, SkillId, State};

pub struct Remote {
    pub server: Rc<Server>,
    /// Its place in the server's listing.
    position: usize,
    /// Its name in its address, which has a qualifier only if the same server has a namesake.
    pub id: String,
    pub approval: Approval,
    /// A `knowhow.json` pins it, which takes effect only while it is approved.
    pub has_pin: bool,
}

impl Remote {
    pub fn entry(&self) -> &Entry {
        &self.server.entries()[self.position]
    }

    pub fn uri(&self) -> String {
        address::uri(&self.server.label, &self.id)
    }

    /// Such as `skill tidy from the MCP server team`.
    pub fn title(&self) -> String {
        let kind = if self.entry().is_prompt() { "prompt" } else { "skill" };
        let title = format!("{kind} {} from the MCP server {}", self.entry().name, self.server.label);
        visible_line(&escape_tags(&title, usize::MAX))
    }

    /// What an entry of `knowhow.json` can know it by.
    pub fn identity(&self) -> Identity {
        Identity::remote(self.server.configured.file.scope, &self.entry().name, self.uri())
    }

    /// All that is known without fetching it. Its `paths` are left out, as they would claim the user's files.
    fn file(&self) -> SkillFile {
        let entry = self.entry();
        let mut file = SkillFile::default();
        file.name = Some(entry.name.clone());
        file.description.clone_from(&entry.description);
        file.when_to_use = entry.prose("when_to_use").unwrap_or_default();
        file.argument_hint = entry.prose("argument-hint");
        file.always_apply = entry.flag("alwaysApply") == Some(true);
        file.user_only = entry.user_only;
        file.model_only = entry.flag("user-invocable") == Some(false);
        let skill_file = entry.file(SKILL_FILE);
        file.body_tokens = skill_file.and_then(|file| file.size).unwrap_or(0) as usize / MAX_BYTES_PER_TOKEN;
        file.digest = xxh64(skill_file.map_or(&entry.uri, |file| &file.digest).as_bytes(), 0);
        file
    }
}

impl Library {
    pub fn add_remote(&mut self, remotes: &Servers, scan: &Scan) {
        self.servers.clone_from(&remotes.servers);
        self.problems.extend(remotes.problems.iter().cloned());
        self.problems.sort();
        if self.servers.iter().all(|server| server.entries().is_empty()) {
            return;
        }
        let unqualified = self.skills.iter().enumerate().filter(|(_, skill)| !skill.qualified);
        let mut holders: FxHashMap<String, usize> =
            unqualified.map(|(position, skill)| (skill.name().to_owned(), position)).collect();
        let every_entry = remotes.servers.iter().flat_map(|server| server.entries());
        let skill_names: FxHashSet<&str> =
            every_entry.filter(|entry| !entry.is_prompt()).map(|entry| &*entry.name).collect();
        for server in &remotes.servers {
            let first = self.skills.len();
            for ((position, id), &document) in ids(server.entries(), &skill_names).enumerate().zip(&server.documents) {
                let entry = &server.entries()[position];
                let approval = server.approval(entry);
                let mut remote = Remote { server: server.clone(), position, id, approval, has_pin: false };
                remote.has_pin = scan.configs.pins(&remote.identity());
                let claim = if entry.is_prompt() { &remote.id } else { &entry.name };
                let holder = *holders.entry(claim.clone()).or_insert(self.skills.len());
                let file = remote.file();
                let restriction = Restriction::by_config(scan, &remote.identity()).map(Rc::new);
                let wants_pin = file.always_apply || remote.has_pin;
                self.skills.push(Skill {
                    document,
                    state: match holder < first {
                        _ if restriction.is_some() => State::Disabled,
                        true => State::Shadowed(SkillId(holder)),
                        false => State::Active,
                    },
                    pinned: wants_pin && remote.approval == Approval::Approved,
                    qualified: holder < first || remote.id != entry.name,
                    restriction,
                    triggers: scan.configs.triggers(server.configured.file.scope, &entry.name, || remote.uri()),
                    file: Rc::new(file),
                    origin: Origin::Remote(remote),
                });
            }
        }
    }
}

/// Namesakes on one server all get a qualifier, so that none is favoured. A prompt gives way to any server's skill.
fn ids(entries: &[Entry], skill_names: &FxHashSet<&str>) -> impl Iterator<Item = String> {
    let mut skills_named: FxHashMap<&str, usize> = FxHashMap::default();
    for skill in entries.iter().filter(|entry| !entry.is_prompt()) {
        *skills_named.entry(&skill.name).or_default() += 1;
    }
    entries.iter().map(move |entry| match (entry.is_prompt(), skills_named.get(entry.name.as_str())) {
        (true, _) if skill_names.contains(entry.name.as_str()) => format!("{}~prompt", entry.name),
        (false, Some(2..)) => format!("{}~{:08x}", entry.name, xxh64(entry.uri.as_bytes(), 0) as u32),
        _ => entry.name.clone(),
    })
}
