//! Adds servers' skills to the library. They come after all local ones, in the order of their servers' configuration.

use std::rc::Rc;

use knowhow_sources::local::Scan;
use knowhow_sources::mcp::Servers;
use knowhow_sources::mcp::approval::Approval;
use knowhow_sources::mcp::listing::Entry;
use rustc_hash::{FxHashMap, FxHashSet};
use xxhash_rust::xxh64::xxh64;

use super::Remote;
use crate::library::{Library, Origin, Restriction, Skill, SkillId, State};

impl Library {
    /// Adds the servers, with their skills and their problems.
    pub fn add_remote(&mut self, servers: &Servers, scan: &Scan) {
        self.servers.clone_from(&servers.servers);
        self.problems.extend(servers.problems.iter().cloned());
        self.problems.sort();
        for server in self.servers.iter().filter(|server| server.is_unlisted()) {
            if server.approvals.uris().next().is_some() {
                self.setup_warnings.push(server.says(
                    "Its approved skills are not sent, because its listing is not in the cache. To list it: knowhow servers",
                ));
            }
        }
        if self.servers.iter().any(|server| !server.entries().is_empty()) {
            self.add_remote_skills(servers, scan);
        }
    }

    fn add_remote_skills(&mut self, servers: &Servers, scan: &Scan) {
        let unqualified = self.skills.iter().enumerate().filter(|(_, skill)| !skill.qualified);
        let mut holders: FxHashMap<String, usize> =
            unqualified.map(|(position, skill)| (skill.name().to_owned(), position)).collect();
        let every_entry = servers.servers.iter().flat_map(|server| server.entries());
        let skill_names: FxHashSet<&str> =
            every_entry.filter(|entry| !entry.is_prompt()).map(|entry| &*entry.name).collect();
        for server in &servers.servers {
            let first = self.skills.len();
            for ((position, id), &document) in ids(server.entries(), &skill_names).enumerate().zip(&server.documents) {
                let entry = &server.entries()[position];
                let approval = server.approvals.status(entry);
                let mut remote = Remote { server: server.clone(), position, id, approval, has_pin: false };
                remote.has_pin = scan.configs.pins(&remote.identity());
                let claim = if entry.is_prompt() { &remote.id } else { &entry.name };
                let holder = *holders.entry(claim.clone()).or_insert(self.skills.len());
                let file = remote.file();
                let restriction = Restriction::by_config(scan, &remote.identity()).map(Rc::new);
                let wants_pin = file.always_apply || remote.has_pin;
                let state = if restriction.is_some() {
                    State::Disabled
                } else if holder < first {
                    State::Shadowed(SkillId(holder))
                } else {
                    State::Active
                };
                self.skills.push(Skill {
                    document,
                    state,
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

/// Each entry's name in its address.
///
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
