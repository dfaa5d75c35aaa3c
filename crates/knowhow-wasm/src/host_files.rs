//! The core's file system, answered by the host. Thousands of paths cross on every message, so the forms are flat.

use js_sys::{Array, Float64Array, Uint8Array};
use knowhow_base::files::{Entry, FileSystem, IoError, Kind, Stat};
use knowhow_js::to_js;
use serde::Serialize;
use wasm_bindgen::prelude::*;

use crate::task::Mailbox;

#[wasm_bindgen(typescript_custom_section)]
const TYPES: &str = r#"
/**
 * `paths` are joined by NUL. `stat` is answered by a Float64Array with five numbers a path: kind, size,
 * modification time, change time and inode. The others are answered by an array with an Error or a value for each
 * path: for `list`, its entries joined by NUL, each a kind's digit and a name; for `resolve`, the real path; for
 * `read`, a Uint8Array.
 */
export interface FileRequest {
    operation: "stat" | "list" | "resolve" | "read";
    paths: string;
    maxBytes: number;
}

export interface FileKinds { missing: 0; file: 1; folder: 2; link: 3; special: 4; unknown: 5 }
"#;

/// In the order of `FileKinds`.
const KINDS: [Kind; 6] = [Kind::Missing, Kind::File, Kind::Folder, Kind::Link, Kind::Special, Kind::Unknown];
const NUMBERS_PER_STAT: usize = 5;
/// The host can do other work between requests.
const MAX_PATHS_PER_REQUEST: usize = 1024;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct FileRequest<'a> {
    operation: &'a str,
    paths: String,
    max_bytes: usize,
}

/// A file system whose every batch is a `FileRequest` to the host.
pub struct HostFiles(pub Mailbox);

impl HostFiles {
    async fn ask(&self, operation: &str, paths: &[&str], max_bytes: usize) -> JsValue {
        self.0.ask(to_js(&FileRequest { operation, paths: paths.join("\0"), max_bytes })).await
    }

    async fn ask_each<T>(
        &self,
        operation: &str,
        paths: &[&str],
        max_bytes: usize,
        read: fn(JsValue) -> T,
    ) -> Vec<Result<T, IoError>> {
        let mut answers = Vec::with_capacity(paths.len());
        for paths in paths.chunks(MAX_PATHS_PER_REQUEST) {
            let batch: Array = self.ask(operation, paths, max_bytes).await.unchecked_into();
            answers.extend(batch.iter().map(|answer| match answer.dyn_into::<js_sys::Error>() {
                Ok(error) => Err(error.message().into()),
                Err(value) => Ok(read(value)),
            }));
        }
        answers
    }
}

impl FileSystem for HostFiles {
    async fn stat(&self, paths: &[&str]) -> Vec<Stat> {
        let mut stats = Vec::with_capacity(paths.len());
        for paths in paths.chunks(MAX_PATHS_PER_REQUEST) {
            let numbers = self.ask("stat", paths, 0).await.unchecked_into::<Float64Array>().to_vec();
            let stat = |&[kind, size, modified, changed, inode]: &[f64; NUMBERS_PER_STAT]| Stat {
                kind: kind_of(kind as usize),
                size,
                modified,
                changed,
                inode,
            };
            stats.extend(numbers.as_chunks().0.iter().map(stat));
        }
        stats
    }

    async fn list(&self, folders: &[&str]) -> Vec<Result<Vec<Entry>, IoError>> {
        self.ask_each("list", folders, 0, |entries| {
            entries.as_string().expect_throw("a listing is a string").split('\0').filter_map(entry).collect()
        })
        .await
    }

    async fn resolve(&self, paths: &[&str]) -> Vec<Result<String, IoError>> {
        self.ask_each("resolve", paths, 0, |real| real.as_string().expect_throw("a path is a string")).await
    }

    async fn read(&self, files: &[&str], max_bytes: usize) -> Vec<Result<Vec<u8>, IoError>> {
        self.ask_each("read", files, max_bytes, |bytes| bytes.unchecked_into::<Uint8Array>().to_vec()).await
    }
}

fn entry(encoded: &str) -> Option<Entry> {
    let (kind, name) = encoded.split_at_checked(1)?;
    Some(Entry { kind: kind_of(kind.parse().ok()?), name: name.to_owned() })
}

fn kind_of(number: usize) -> Kind {
    KINDS.get(number).copied().unwrap_or(Kind::Unknown)
}
