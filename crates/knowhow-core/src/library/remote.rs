//! A skill of the library that comes from an MCP server.

mod merge;

use std::rc::Rc;

use knowhow_base::tokens::MAX_BYTES_PER_TOKEN;
use knowhow_base::visible::visible_line;
use knowhow_base::wording::escape_tags;
use knowhow_skill::address;
use knowhow_skill::frontmatter::Key;
use knowhow_skill::skill_file::SkillFile;
use knowhow_sources::config::Identity;
use knowhow_sources::mcp::approval::Approval;
use knowhow_sources::mcp::listing::{Entry, SKILL_FILE};
use knowhow_sources::mcp::servers::Server;
use xxhash_rust::xxh64::xxh64;

/// One entry of a server's listing, with what the user has decided about it.
pub struct Remote {
    pub server: Rc<Server>,
    /// The entry's position in the server's listing.
    position: usize,
    /// The skill's name in its address, which has a qualifier only if the same server has a namesake.
    pub id: String,
    pub approval: Approval,
    /// A `knowhow.json` pins the skill, which takes effect only while that is approved.
    pub has_pin: bool,
}

impl Remote {
    pub fn entry(&self) -> &Entry {
        &self.server.entries()[self.position]
    }

    pub fn uri(&self) -> String {
        address::uri(&self.server.label, &self.id)
    }

    /// The skill as messages name it, such as `skill tidy from the MCP server team`.
    pub fn title(&self) -> String {
        let kind = if self.entry().is_prompt() { "prompt" } else { "skill" };
        let title = format!("{kind} {} from the MCP server {}", self.entry().name, self.server.label);
        visible_line(&escape_tags(&title, usize::MAX))
    }

    /// What an entry of `knowhow.json` can know the skill by.
    pub fn identity(&self) -> Identity {
        Identity::remote(self.server.configured.file.scope, &self.entry().name, self.uri())
    }

    /// All that is known without fetching the skill. Its `paths` are left out, as they would claim the user's files.
    fn file(&self) -> SkillFile {
        let entry = self.entry();
        let mut file = SkillFile::default();
        file.name = Some(entry.name.clone());
        file.description.clone_from(&entry.description);
        if let Some(when_to_use) = entry.prose(Key::WhenToUse) {
            file.when_to_use = when_to_use;
        }
        file.argument_hint = entry.prose(Key::ArgumentHint);
        file.always_apply = entry.flag(Key::AlwaysApply) == Some(true);
        file.user_only = entry.user_only;
        file.model_only = entry.flag(Key::UserInvocable) == Some(false);
        let skill_file = entry.file(SKILL_FILE);
        file.body_tokens = skill_file.and_then(|file| file.size).unwrap_or(0) as usize / MAX_BYTES_PER_TOKEN;
        file.digest = xxh64(skill_file.map_or(&entry.uri, |file| &file.digest).as_bytes(), 0);
        file
    }
}
