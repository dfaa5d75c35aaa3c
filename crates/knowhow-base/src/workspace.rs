//! Where the user works, as the host describes it.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use tsify::Tsify;

use crate::path;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Workspace {
    pub folders: Vec<String>,
    pub home: String,
    /// The user's own `knowhow.json`.
    pub user_config: String,
    /// Skills of an untrusted workspace are listed for the user, and nothing is sent.
    pub trusted: bool,
    /// The environment variables, some of which move an agent's settings.
    #[serde(default)]
    #[tsify(type = "Record<string, string | undefined>")]
    pub environment: BTreeMap<String, String>,
}

impl Workspace {
    pub fn normalized(self) -> Self {
        Self {
            folders: self.folders.iter().map(|folder| path::normalize(folder)).collect(),
            home: path::normalize(&self.home),
            user_config: path::normalize(&self.user_config),
            ..self
        }
    }

    /// The path within its workspace folder, else a `~/` path, else as it is.
    pub fn source(&self, folder: Option<usize>, location: &str) -> String {
        let within = folder.and_then(|folder| path::relative(&self.folders[folder], location));
        let personal = || path::relative(&self.home, location).map(|rest| path::join("~", rest));
        within.map(str::to_owned).or_else(personal).unwrap_or_else(|| location.to_owned())
    }

    /// The source, led by its workspace folder's name where there are several.
    pub fn label(&self, folder: Option<usize>, location: &str) -> String {
        let source = self.source(folder, location);
        match folder {
            Some(folder) if self.folders.len() > 1 => path::join(path::file_name(&self.folders[folder]), &source),
            _ => source,
        }
    }
}
