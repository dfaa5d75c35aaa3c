//! Where the user works, as the host describes it.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use tsify::Tsify;

use crate::path;

/// The open folders, and the user's own places and environment.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Workspace {
    pub folders: Vec<String>,
    pub home: String,
    /// The user's own `knowhow.json`.
    pub user_config: String,
    /// Skills of an untrusted workspace are listed for the user, and nothing is sent.
    pub trusted: bool,
    /// Leaves out the user's own skills and settings, so that a result is the same on every machine.
    #[serde(default)]
    pub without_personal: bool,
    /// Its disk takes `Readme.md` and `README.md` for one file, as is usual on macOS and Windows.
    #[serde(default)]
    pub ignores_case: bool,
    /// The environment variables, some of which move an agent's settings.
    #[serde(default)]
    #[tsify(type = "Record<string, string | undefined>")]
    pub environment: BTreeMap<String, String>,
}

/// Whose a skill, a server or a settings file is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Scope {
    /// The user's own, in every workspace.
    #[default]
    User,
    /// That of the workspace folder at this position in `Workspace::folders`.
    Folder(usize),
}

impl Scope {
    pub fn is_user(self) -> bool {
        self == Self::User
    }

    /// The position of the workspace folder, or `None` for the user.
    pub fn folder(self) -> Option<usize> {
        match self {
            Self::User => None,
            Self::Folder(folder) => Some(folder),
        }
    }
}

impl Workspace {
    /// The scope of the first workspace folder that holds `location`, or else the user's.
    pub fn scope_of(&self, location: &str) -> Scope {
        self.folders.iter().position(|folder| path::contains(folder, location)).map_or(Scope::User, Scope::Folder)
    }

    /// The path of a scope's workspace folder, or `None` for the user.
    pub fn folder_of(&self, scope: Scope) -> Option<&str> {
        scope.folder().map(|folder| self.folders[folder].as_str())
    }

    /// The scope of each workspace folder, and then the user's.
    pub fn scopes(&self) -> impl Iterator<Item = Scope> + use<> {
        (0..self.folders.len()).map(Scope::Folder).chain([Scope::User])
    }

    pub fn normalized(self) -> Self {
        Self {
            folders: self.folders.iter().map(|folder| path::normalize(folder)).collect(),
            home: path::normalize(&self.home),
            user_config: path::normalize(&self.user_config),
            ..self
        }
    }

    /// The path within its workspace folder, else a `~/` path, else as it is.
    pub fn source(&self, scope: Scope, location: &str) -> String {
        let within = self.folder_of(scope).and_then(|folder| path::relative(folder, location));
        let personal = || path::relative(&self.home, location).map(|rest| path::join("~", rest));
        within.map(str::to_owned).or_else(personal).unwrap_or_else(|| location.to_owned())
    }

    /// The source, led by its workspace folder's name where there are several.
    pub fn label(&self, scope: Scope, location: &str) -> String {
        let source = self.source(scope, location);
        match self.folder_of(scope) {
            Some(folder) if self.folders.len() > 1 => path::join(path::file_name(folder), &source),
            _ => source,
        }
    }
}
