//! A root: a folder that is searched for skills, and where it comes from.

use knowhow_base::path;
use knowhow_base::workspace::{Scope, Workspace};
use serde::{Deserialize, Serialize};

/// A folder that is searched for skills.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Root {
    pub location: String,
    /// The workspace folder that it supplies, or the user's for a personal root.
    pub scope: Scope,
    /// The subfolder of the workspace that its skills are for, if they are not for all of it.
    pub package: Option<String>,
    /// Only files named `SKILL.md` count in it.
    pub(super) only_skill_files: bool,
    pub(super) plugin: Option<Plugin>,
    pub(super) checkout: Option<Checkout>,
}

/// An installed plugin or extension of a coding agent. Its files are a copy that the agent replaces on each update.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Plugin {
    /// The part before the colon in `plugin:skill`.
    pub name: String,
    /// The top of its live version.
    pub folder: String,
    pub(super) vendor: Vendor,
}

/// An agent whose settings and plugins Knowhow reads.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Vendor {
    Claude,
    Copilot,
    Codex,
    Gemini,
}

/// A checkout outside a workspace folder that supplies skills to it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Checkout {
    /// The workspace folder that it supplies.
    pub scope: Scope,
    /// The real path of its top folder.
    pub top: String,
    pub relation: Relation,
    /// It is a main checkout with an untracked `knowhow.json`, which so holds for the worktree's own skills too.
    pub shares_config: bool,
}

/// What a checkout is to the workspace folder.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Relation {
    /// The folder is a linked worktree of it, and so lacks its untracked skills.
    MainCheckout,
    /// The folder is a submodule of it.
    Superproject,
}

impl Root {
    pub fn new(location: String, scope: Scope) -> Self {
        Self { location, scope, package: None, only_skill_files: false, plugin: None, checkout: None }
    }

    /// The plugin that it is part of.
    pub fn plugin(&self) -> Option<&Plugin> {
        self.plugin.as_ref()
    }

    /// The checkout that it lies in, if that is not its workspace folder.
    pub fn checkout(&self) -> Option<&Checkout> {
        self.checkout.as_ref()
    }

    /// The part of a path under it that its skills' author chose: that within its project, or else within the root.
    pub fn own_part<'a>(&self, workspace: &Workspace, location: &'a str) -> &'a str {
        let top = self.checkout().map(|checkout| checkout.top.as_str()).or(workspace.folder_of(self.scope));
        path::relative(top.unwrap_or(&self.location), location).unwrap_or(location)
    }

    /// The folder that its skills' `paths` start from: its package, superproject or workspace folder. A personal root has none.
    pub fn project_folder<'a>(&'a self, workspace: &'a Workspace) -> Option<&'a str> {
        self.package.as_deref().or(self.superproject()).or(workspace.folder_of(self.scope))
    }

    /// The top of the superproject that it lies in.
    pub fn superproject(&self) -> Option<&str> {
        self.checkout().filter(|checkout| checkout.relation == Relation::Superproject).map(|checkout| &*checkout.top)
    }
}
