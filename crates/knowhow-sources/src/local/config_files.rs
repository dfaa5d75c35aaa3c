//! Finding and reading the `knowhow.json` files.

use knowhow_base::files::{FileSystem, Kind};
use knowhow_base::path;
use knowhow_base::problem::{Code, FileProblem, Problem};
use knowhow_base::workspace::Scope;
use xxhash_rust::xxh64::xxh64;

use super::found::Access;
use super::link_policy::LinkPolicy;
use super::queries::{Target, TextFile};
use super::root::{Checkout, Root};
use super::scan::Scan;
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
        let location = self.config_location(scope);
        self.refused_configs.iter().find(|(refused, _)| *refused == location).map(|(_, fault)| fault)
    }

    /// The other checkout whose file holds for a root: the one that it lies in, or else one that shares its file.
    pub fn checkout_config(&self, root: &Root) -> Option<(&Checkout, &Config)> {
        self.checkouts.iter().zip(&self.configs.checkouts).find(|(checkout, _)| match root.checkout() {
            Some(own) => own == *checkout,
            None => checkout.shares_config && checkout.scope == root.scope,
        })
    }

    /// What is wrong with each of the files.
    pub fn config_problems(&self) -> Vec<Problem> {
        let configs = self.configs.folders.iter().chain([&self.configs.user]).chain(&self.configs.checkouts);
        let mut problems = Vec::new();
        for ((scope, file), config) in self.all_config_locations().into_iter().zip(configs) {
            let label = self.workspace.label(scope, &file);
            problems.extend(config.faults.iter().map(|fault| fault.at(&label, &file)));
        }
        problems
    }

    /// Reads the files, and parses them unless they are as before: thousands of triggers take a while.
    pub(super) async fn read_configs(&mut self, disk: &Disk<'_, impl FileSystem>) {
        self.refused_configs.clear();
        let mut texts = Vec::new();
        for (scope, file) in self.all_config_locations() {
            texts.push((scope, self.read_config(disk, scope, file).await));
        }
        let hash = |seed, text: &Result<String, FileProblem>| {
            xxh64(text.as_ref().unwrap_or_else(|fault| &fault.message).as_bytes(), seed)
        };
        let digest = texts.iter().map(|(_, text)| text).fold(self.checkouts.len() as u64, hash);
        if digest == self.configs_digest {
            return;
        }
        let mut configs = Configs::default();
        for (position, (scope, text)) in texts.into_iter().enumerate() {
            let config = text.map_or_else(Config::broken, |text| Config::parse(&text, scope));
            match scope {
                Scope::User => configs.user = config,
                Scope::Folder(_) if position < self.workspace.folders.len() => configs.folders.push(config),
                Scope::Folder(_) => configs.checkouts.push(config),
            }
        }
        (self.configs, self.configs_digest) = (configs, digest);
    }

    /// Each workspace folder's file, the user's, and then each checkout's.
    fn all_config_locations(&self) -> Vec<(Scope, String)> {
        let of_checkouts =
            self.checkouts.iter().map(|checkout| (checkout.scope, path::join(&checkout.top, CONFIG_FILE)));
        self.config_locations().chain(of_checkouts).collect()
    }

    async fn read_config(
        &mut self,
        disk: &Disk<'_, impl FileSystem>,
        scope: Scope,
        file: String,
    ) -> Result<String, FileProblem> {
        if scope.is_user() && self.workspace.without_personal {
            return Ok(String::new());
        }
        if let Err(message) = self.check_config_link(disk, scope, &file).await {
            let fault = FileProblem::new(Code::InvalidConfig, message);
            self.refused_configs.push((file, fault.clone()));
            return Err(fault);
        }
        self.tree.text_files.ask(disk, &file).await.map_or(Ok(String::new()), |TextFile(text)| text.clone())
    }

    async fn check_config_link(
        &mut self,
        disk: &Disk<'_, impl FileSystem>,
        scope: Scope,
        file: &str,
    ) -> Result<(), &'static str> {
        let (tree, top) = (&mut self.tree, path::parent(file));
        match tree.targets.ask(disk, file).await {
            // A stat cannot tell a missing file from a link whose target is gone.
            Some(Target::Missing) => {
                let entries = tree.list(disk, top).await;
                if entries.iter().any(|entry| entry.kind == Kind::Link && entry.name == path::file_name(file)) {
                    return Err("It is a link whose target does not exist.");
                }
                Ok(())
            }
            Some(Target::Found { .. }) if !scope.is_user() => {
                let real_top = tree.real_folder(disk, top).await;
                let home = tree.real_folder(disk, &self.workspace.home).await;
                match (LinkPolicy { top: &real_top, home: &home }).follow_path(tree, disk, top, CONFIG_FILE).await {
                    Ok(Access::Own | Access::Linked) => Ok(()),
                    _ => Err("It links to a file outside the workspace, so it is not read. Replace it with a copy."),
                }
            }
            _ => Ok(()),
        }
    }
}
