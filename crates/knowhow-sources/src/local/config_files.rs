//! Finding and reading the `knowhow.json` files.

use knowhow_base::files::{FileSystem, Kind};
use knowhow_base::path;
use knowhow_base::problem::{Code, FileProblem, Problem};
use knowhow_base::workspace::Scope;
use xxhash_rust::xxh64::xxh64;

use super::Scan;
use super::link_policy::{Access, LinkPolicy};
use super::probes::{Settings, Target};
use super::stat_cache::Disk;
use crate::config::{CONFIG_FILE, Config, Configs};

impl Scan {
    /// The file of a workspace folder, or else the user's.
    pub fn config_location(&self, scope: Scope) -> String {
        match self.workspace.folder_of(scope) {
            Some(folder) => path::join(folder, CONFIG_FILE),
            None => self.workspace.user_config.clone(),
        }
    }

    /// Each workspace folder's file, then the user's.
    pub fn config_locations(&self) -> impl Iterator<Item = (Scope, String)> {
        self.workspace.scopes().map(|scope| (scope, self.config_location(scope)))
    }

    /// Why a file must not be opened, if it is a link that leads nowhere or out of reach.
    pub fn config_refusal(&self, scope: Scope) -> Option<&FileProblem> {
        self.refused_configs.iter().find(|(refused, _)| *refused == scope).map(|(_, fault)| fault)
    }

    /// Parses the files that were read, unless they are as before: thousands of triggers take a while.
    fn parse_configs(&mut self) {
        let text_of =
            |(scope, file): (Scope, String)| match (self.config_refusal(scope), self.tree.config_files.get(&file)) {
                _ if scope.is_user() && self.workspace.without_personal => (scope, Ok("")),
                (Some(fault), _) | (None, Some(Settings(Err(fault)))) => (scope, Err(fault)),
                (None, Some(Settings(Ok(text)))) => (scope, Ok(text.as_str())),
                (None, None) => (scope, Ok("")),
            };
        let texts: Vec<_> = self.config_locations().map(text_of).collect();
        let digest = texts
            .iter()
            .fold(0, |digest, (_, text)| xxh64(text.unwrap_or_else(|fault| &fault.message).as_bytes(), digest));
        if digest == self.configs_digest {
            return;
        }
        let mut configs = Configs::default();
        for (scope, text) in texts {
            let config = text.map_or_else(|fault| Config::broken(fault.clone()), |text| Config::parse(text, scope));
            match scope {
                Scope::Folder(_) => configs.folders.push(config),
                Scope::User => configs.user = config,
            }
        }
        (self.configs, self.configs_digest) = (configs, digest);
    }

    pub fn config_problems(&self) -> Vec<Problem> {
        let mut problems = Vec::new();
        for (scope, file) in self.config_locations() {
            let label = self.workspace.label(scope, &file);
            problems.extend(self.configs.of(scope).faults.iter().map(|fault| fault.at(&label, &file)));
        }
        problems
    }

    pub(super) async fn read_configs(&mut self, disk: &Disk<'_, impl FileSystem>) {
        self.refused_configs.clear();
        for (scope, file) in self.config_locations().collect::<Vec<_>>() {
            match self.check_config_link(disk, scope, &file).await {
                Ok(()) => self.tree.config_files.ensure_cached(disk, [file.as_str()].into_iter()).await,
                Err(message) => self.refused_configs.push((scope, FileProblem::new(Code::InvalidConfig, message))),
            }
        }
        self.parse_configs();
    }

    async fn check_config_link(
        &mut self,
        disk: &Disk<'_, impl FileSystem>,
        scope: Scope,
        file: &str,
    ) -> Result<(), &'static str> {
        let (tree, top) = (&mut self.tree, path::parent(file));
        tree.targets.ensure_cached(disk, [file].into_iter()).await;
        match tree.targets.get(file) {
            // A stat cannot tell a missing file from a link whose target is gone.
            Some(Target::Missing) => {
                tree.targets.ensure_cached(disk, [top].into_iter()).await;
                if tree.targets.get(top).and_then(Target::folder).is_none() {
                    return Ok(());
                }
                tree.listings.ensure_cached(disk, [top].into_iter()).await;
                if tree.entries(top).iter().any(|entry| entry.kind == Kind::Link && entry.name == path::file_name(file))
                {
                    return Err("It is a link whose target does not exist.");
                }
                Ok(())
            }
            Some(Target::Found { .. }) if !scope.is_user() => {
                let (real_top, home) =
                    (tree.real_folder(disk, top).await, tree.real_folder(disk, &self.workspace.home).await);
                match (LinkPolicy { top: &real_top, home: &home }).follow_path(tree, disk, top, CONFIG_FILE).await {
                    Ok(Access::Own | Access::Linked) => Ok(()),
                    _ => Err("It links to a file outside the workspace, so it is not read. Replace it with a copy."),
                }
            }
            _ => Ok(()),
        }
    }
}
