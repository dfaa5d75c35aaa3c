//! The names, URIs and paths by which an entry of `knowhow.json` can select a local skill.

use knowhow_base::path;
use knowhow_base::workspace::Scope;
use knowhow_skill::address::{self, SKILL_FILE};
use knowhow_sources::config::Identity;
use knowhow_sources::local::{Scan, ScannedFile};
use xxhash_rust::xxh64::xxh64;

/// All that an entry can know this file by.
pub fn identity(scan: &Scan, file: &ScannedFile) -> Identity {
    let mut identity = identity_at(scan, file.root.scope, file.name(), &file.found.location, file.found.real());
    identity.plugin_name = file.plugin_name();
    if let Some(checkout) = file.root.checkout() {
        let within = [&file.found.location, file.found.real()].map(|full| path::relative(&checkout.top, full));
        identity.paths.extend(within.into_iter().flatten().map(str::to_owned));
    }
    identity
}

/// For a skill that was reached by `location`, and whose real path is `real`.
pub(super) fn identity_at(scan: &Scan, scope: Scope, name: &str, location: &str, real: &str) -> Identity {
    let source = scan.workspace.source(scope, location);
    let uri = address::uri(address::LOCAL, name);
    let mut uris = vec![uri.replacen("local/", "", 1)];
    for uri in [uri, address::uri(address::LOCAL, &qualified_id(name, &source, scope))] {
        uris.extend([path::join(&uri, SKILL_FILE), uri]);
    }

    let mut paths = vec![source];
    let within = scope.folder().and_then(|folder| path::relative(&scan.walked.real_folders[folder], real));
    paths.extend(within.map(str::to_owned));
    paths.dedup();

    let mut full_paths = Vec::new();
    for (home, full) in [(&scan.workspace.home, location), (&scan.walked.real_home, real)] {
        if !full_paths.iter().any(|known| known == full) {
            full_paths.push(full.to_owned());
            full_paths.extend(path::relative(home, full).map(|rest| path::join("~", rest)));
        }
    }
    Identity { scope, name: name.to_owned(), plugin_name: None, uris, paths, full_paths }
}

/// The name in the address of a skill that does not hold its own name. It comes from the `source` and not from the
/// absolute path, so that teammates get the same address.
pub(super) fn qualified_id(name: &str, source: &str, scope: Scope) -> String {
    let id = format!("{name}~{:08x}", xxh64(source.as_bytes(), 0) as u32);
    match scope {
        Scope::Folder(later @ 1..) => format!("{id}-{}", later + 1),
        _ => id,
    }
}
