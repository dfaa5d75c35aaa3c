//! One skill of the library.

use std::iter::once;
use std::rc::Rc;

use knowhow_base::path;
use knowhow_base::problem::Refusal;
use knowhow_base::workspace::{Scope, Workspace};
use knowhow_rank::{Candidate, DocumentId, Triggers};
use knowhow_skill::address;
use knowhow_skill::arguments::Arguments;
use knowhow_skill::skill_file::SkillFile;
use knowhow_sources::local::{FoundFile, Root};
use xxhash_rust::xxh64::xxh64;

use super::{Remote, Restriction};

/// Identifies a skill in its library, until the library is built again. Ids are ordered by precedence.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct SkillId(pub(super) usize);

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

pub enum Origin {
    Local(Local),
    Remote(Remote),
}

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

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum State {
    Active,
    /// Another skill holds its name.
    Shadowed(SkillId),
    Disabled,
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
    pub fn fill(&self, _workspace: &Workspace, body: String, arguments: &Arguments) -> String {
        arguments.fill(body, self.file.argument_hint.as_deref())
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
            Origin::Local(local) => workspace.label(local.root.scope, &local.root.location),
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

    /// Whether it is loose Markdown without frontmatter among real skills. That is offered, but sent only on request.
    pub fn is_note(&self) -> bool {
        self.local().is_some_and(|local| local.is_note)
    }

    /// Every root that it is in.
    pub fn roots(&self) -> impl Iterator<Item = &Root> {
        self.local()
            .into_iter()
            .flat_map(|local| once(&*local.root).chain(local.copies.iter().map(|(_, root)| &**root)))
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
        let is_unscoped = |local: &Local| {
            !local.is_note && (is_own(&local.root) || local.copies.iter().any(|(_, root)| is_own(root)))
        };
        self.file.paths.is_empty() && self.local().is_some_and(is_unscoped)
    }
}

/// From the source and not the absolute path, so that teammates get the same address.
pub fn qualified_id(name: &str, source: &str, scope: Scope) -> String {
    let id = format!("{name}~{:08x}", xxh64(source.as_bytes(), 0) as u32);
    match scope {
        Scope::Folder(later @ 1..) => format!("{id}-{}", later + 1),
        _ => id,
    }
}
