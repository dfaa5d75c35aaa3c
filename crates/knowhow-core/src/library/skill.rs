//! One skill of the library.

use std::iter::once;
use std::rc::Rc;

use knowhow_base::path;
use knowhow_base::problem::Refusal;
use knowhow_base::workspace::Workspace;
use knowhow_rank::{Candidate, DocumentId, Triggers};
use knowhow_skill::address;
use knowhow_skill::arguments::Arguments;
use knowhow_skill::format::Format;
use knowhow_skill::skill_file::SkillFile;
use knowhow_skill::variable::Variable;
use knowhow_sources::local::agents::Agent;
use knowhow_sources::local::{FoundFile, Root};

use super::identity::qualified_id;
use super::remote::Remote;
use super::restriction::Restriction;
use crate::message::Requester;

/// Identifies a skill in its library, until the library is built again. Ids are ordered by precedence.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct SkillId(pub(super) usize);

/// A set of instructions in the library: a skill's file, a rule file, or a skill of an MCP server.
pub struct Skill {
    pub file: Rc<SkillFile>,
    pub origin: Origin,
    pub document: DocumentId,
    pub state: State,
    /// The file that disabled it or made it manual only, unless that is its own.
    pub restriction: Option<Rc<Restriction>>,
    pub pinned: bool,
    /// The phrases that `knowhow.json` files give it. Those of its own file are in the index.
    pub triggers: Vec<Rc<Triggers>>,
    /// Another skill answers to its name, so it takes its address to ask for this one.
    pub qualified: bool,
}

/// Where a skill comes from.
pub enum Origin {
    Local(Local),
    Remote(Remote),
}

/// A skill that is a file on disk.
pub struct Local {
    pub found: Rc<FoundFile>,
    pub root: Rc<Root>,
    /// Its links and byte-identical copies. It has the scopes of their roots, and their supporting files.
    pub copies: Vec<(Rc<FoundFile>, Rc<Root>)>,
    /// A plain Markdown file among real skills, which is more likely a note than a skill.
    pub is_note: bool,
    /// It is a personal skill that the user's own file pins, so no workspace's skill may take its name.
    pub keeps_name: bool,
}

/// Whether a skill is in use.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum State {
    Active,
    /// Another skill holds its name.
    Shadowed(SkillId),
    Disabled,
}

impl Local {
    /// Every path to it, with that path's root: its own, and then those of its copies.
    pub fn files(&self) -> impl Iterator<Item = (&FoundFile, &Root)> {
        once((&*self.found, &*self.root)).chain(self.copies.iter().map(|(found, root)| (&**found, &**root)))
    }

    /// The top of its plugin. For a skill in `NAME/skills`, as in a repository of plugins, that is `NAME`.
    fn plugin_folder(&self) -> Option<&str> {
        let by_layout = || {
            let skills = path::ancestors(self.found.real()).find(|folder| path::file_name(folder) == "skills")?;
            Some(path::parent(skills)).filter(|top| !path::is_hidden(path::file_name(top)))
        };
        self.files().find_map(|(_, root)| Some(root.plugin()?.folder.as_str())).or_else(by_layout)
    }
}

impl Skill {
    pub fn local(&self) -> Option<&Local> {
        match &self.origin {
            Origin::Local(local) => Some(local),
            Origin::Remote(_) => None,
        }
    }

    pub fn remote(&self) -> Option<&Remote> {
        match &self.origin {
            Origin::Local(_) => None,
            Origin::Remote(remote) => Some(remote),
        }
    }

    pub fn name(&self) -> &str {
        match &self.origin {
            Origin::Local(local) => self.file.name.as_deref().unwrap_or_else(|| local.found.default_name()),
            Origin::Remote(remote) => &remote.entry().name,
        }
    }

    /// The body as the model gets it, with its placeholders filled in.
    pub fn fill(&self, workspace: &Workspace, body: String, arguments: &Arguments) -> String {
        // A rule has no placeholders to its own agent, and may well be about writing them.
        if self.is_rule() { body } else { self.file.fill(&body, arguments, &self.variables(workspace)) }
    }

    /// The variables that its body uses, such as `CLAUDE_SKILL_DIR`, each with its folder.
    pub fn variables<'a>(&'a self, workspace: &'a Workspace) -> Vec<(&'a str, &'a str)> {
        let Some(local) = self.local().filter(|_| !self.is_rule()) else { return Vec::new() };
        let value = |name: &str| match Variable::named(name)? {
            Variable::SkillFolder => self.folder(),
            Variable::ProjectFolder => (local.root.superproject().or(workspace.folder_of(local.root.scope)))
                .or(workspace.folders.first().map(String::as_str)),
            Variable::PluginFolder => local.plugin_folder(),
        };
        self.file.variables.iter().filter_map(|name| Some((name.as_str(), value(name)?))).collect()
    }

    /// Its name, with its plugin's in front if another skill answers to the name alone.
    pub fn shown_name(&self) -> String {
        self.plugin_name().filter(|_| self.qualified).unwrap_or_else(|| self.name().to_owned())
    }

    /// Such as `charts:bar-chart`, if its file is a plugin's. This name lasts when an update moves the plugin's folder.
    pub fn plugin_name(&self) -> Option<String> {
        Some(format!("{}:{}", self.local()?.root.plugin()?.name, self.name()))
    }

    /// Whether it is a file of the user's or their team's, and not a server's or a plugin's.
    pub fn is_users_own(&self) -> bool {
        self.local().is_some_and(|local| local.root.plugin().is_none())
    }

    /// Whether it is the rule file of some agent.
    pub fn is_rule(&self) -> bool {
        self.file.rule_digest.is_some()
    }

    /// Whether it is a rule that applies only while one of its files is in play. Copilot also goes by a description.
    pub fn needs_its_files(&self) -> bool {
        let Some(local) = self.local().filter(|_| self.is_rule() && !self.pinned) else { return false };
        let is_described = local.found.format() == Format::CopilotRule && !self.file.description.is_empty();
        self.file.always_apply || (!self.file.paths.is_empty() && !is_described)
    }

    /// Whether it is a rule that the agent loads itself, from this file or from a copy.
    pub fn is_loaded_by(&self, agent: &Agent, workspace: &Workspace) -> bool {
        self.is_rule() && self.files().any(|(found, root)| agent.loads_rule(workspace, root, found))
    }

    /// Whether the agent's own catalog of skills has this file or a copy.
    pub fn is_in_catalog_of(&self, agent: &Agent, workspace: &Workspace) -> bool {
        self.files().any(|(found, root)| agent.finds(workspace, root, found))
    }

    /// The skill as the ranker sees it.
    pub fn candidate(&self) -> Candidate<'_> {
        Candidate { triggers: &self.triggers, ..Candidate::new(self.document) }
    }

    /// For a skill that is disabled or manual only: which of the two, and the file that says so if that is not its own.
    pub fn restriction_summary(&self) -> String {
        self.restriction.as_ref().map_or_else(|| "manual only".to_owned(), |restriction| restriction.summary())
    }

    /// Its name in its address.
    pub fn id(&self, workspace: &Workspace) -> String {
        match &self.origin {
            Origin::Local(local) if self.qualified => {
                qualified_id(self.name(), &self.source(workspace), local.root.scope)
            }
            Origin::Local(_) => self.name().to_owned(),
            Origin::Remote(remote) => remote.id.clone(),
        }
    }

    pub fn uri(&self, workspace: &Workspace) -> String {
        self.remote().map_or_else(|| address::uri(address::LOCAL, &self.id(workspace)), Remote::uri)
    }

    /// The standard wants a skill's URI to end in a valid name, so a local one that does not is served with this part more.
    pub fn served_folder(&self) -> Option<String> {
        address::standard_name(self.name()).filter(|name| self.qualified || name != self.name())
    }

    /// The path within its workspace folder, a `~/` path, or its server's label.
    pub fn source(&self, workspace: &Workspace) -> String {
        match &self.origin {
            Origin::Local(local) => workspace.source(local.root.scope, &local.found.location),
            Origin::Remote(remote) => remote.server.label.clone(),
        }
    }

    /// The source, told apart from the same path in another workspace folder.
    pub fn label(&self, workspace: &Workspace) -> String {
        match &self.origin {
            Origin::Local(local) => workspace.label(local.root.scope, &local.found.location),
            Origin::Remote(_) => self.group(workspace),
        }
    }

    /// The heading that it is listed under.
    pub fn group(&self, workspace: &Workspace) -> String {
        match &self.origin {
            Origin::Local(local) => match local.root.plugin() {
                Some(plugin) => format!("Plugin {}", plugin.name),
                None => workspace.label(local.root.scope, &local.root.location),
            },
            Origin::Remote(remote) => format!("MCP server {}", remote.server.label),
        }
    }

    /// The absolute path of its file.
    pub fn location(&self) -> Option<&str> {
        self.local().map(|local| local.found.location.as_str())
    }

    /// What its relative links start from.
    pub fn folder(&self) -> Option<&str> {
        self.local().map(|local| local.found.own_folder().unwrap_or(path::parent(local.found.real())))
    }

    /// Why a disabled skill is not loaded.
    pub fn refusal_as_disabled(&self) -> Refusal {
        Refusal(format!("The skill {} is {}.", self.name(), self.restriction_summary()))
    }

    /// Whether it is a server's skill that the user has yet to approve, and so is never sent unasked.
    pub fn needs_approval(&self) -> bool {
        self.remote().is_some_and(|remote| !remote.may_load(&Requester::Automatic))
    }

    /// Whether it is loose Markdown without frontmatter among real skills. That is offered, but sent only on request.
    pub fn is_note(&self) -> bool {
        self.local().is_some_and(|local| local.is_note)
    }

    /// Every path to it, with that path's root. A server's skill has none.
    pub fn files(&self) -> impl Iterator<Item = (&FoundFile, &Root)> {
        self.local().into_iter().flat_map(Local::files)
    }

    /// Every root that it is in.
    pub fn roots(&self) -> impl Iterator<Item = &Root> {
        self.files().map(|(_, root)| root)
    }

    /// The files that it is for, in words, if it has `paths` or belongs to a package.
    pub fn scope(&self, workspace: &Workspace) -> Option<String> {
        let package = |root: &Root| Some(workspace.label(root.scope, root.package.as_ref()?));
        let packages: Vec<String> = self.roots().filter_map(package).collect();
        let place = if packages.is_empty() { String::new() } else { format!(" in {}", packages.join(" or ")) };
        let paths = match self.file.paths.as_slice() {
            [] => String::new(),
            paths => format!(" matching {}", paths.join(", ")),
        };
        (!place.is_empty() || !paths.is_empty()).then(|| format!("files{place}{paths}"))
    }

    /// Whether it is one of the workspace's own unscoped skills, which go with every message if they all fit.
    pub fn is_unscoped(&self) -> bool {
        let is_own = |root: &Root| !root.scope.is_user() && root.package.is_none();
        self.file.paths.is_empty() && !self.is_note() && !self.is_rule() && self.roots().any(is_own)
    }
}
