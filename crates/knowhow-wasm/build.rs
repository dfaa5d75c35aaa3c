//! Names this build after the source of all the crates, so that no other build takes its snapshots for its own.

use std::hash::{DefaultHasher, Hasher};

use walkdir::WalkDir;

fn main() -> std::io::Result<()> {
    let mut hasher = DefaultHasher::new();
    for source in ["..", "../../Cargo.lock"] {
        println!("cargo::rerun-if-changed={source}");
        for entry in WalkDir::new(source).sort_by_file_name() {
            let entry = entry?;
            if entry.file_type().is_file() {
                hasher.write(&std::fs::read(entry.path())?);
            }
        }
    }
    println!("cargo::rustc-env=KNOWHOW_BUILD={:016x}", hasher.finish());
    Ok(())
}
