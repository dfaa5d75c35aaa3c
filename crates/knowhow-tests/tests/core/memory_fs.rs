//! A file system in memory, with links, a clock that the test moves, and a record of reads.

use std::cell::RefCell;
use std::collections::BTreeMap;

use knowhow_base::files::{Entry, FileSystem, IoError, Kind, Stat};
use knowhow_base::path;

#[derive(Clone, Debug)]
pub enum Node {
    File(Vec<u8>),
    Folder,
    /// To an absolute path.
    Link(String),
    Pipe,
}

#[derive(Clone, Default)]
pub struct MemoryFs {
    /// With the time of the last change, and the inode.
    nodes: BTreeMap<String, (Node, f64, f64)>,
    inodes: f64,
    pub now: f64,
    pub reads: RefCell<Vec<String>>,
    pub lists_backwards: bool,
}

impl MemoryFs {
    /// Writing over a file keeps its inode and leaves its folder untouched, as on a disk.
    pub fn put(&mut self, location: &str, node: Node) {
        if let Some(old) = self.nodes.get_mut(location).filter(|old| kind(&old.0) == kind(&node)) {
            (old.0, old.1) = (node, self.now);
            return;
        }
        self.touch_parent(location);
        self.inodes += 1.0;
        self.nodes.insert(location.to_owned(), (node, self.now, self.inodes));
    }

    pub fn remove(&mut self, location: &str) {
        if self.nodes.contains_key(location) {
            self.nodes.retain(|other, _| !path::contains(location, other));
            self.touch_parent(location);
        }
    }

    pub fn rename(&mut self, from: &str, to: &str) {
        if !self.nodes.contains_key(from) || path::contains(from, to) || path::contains(to, from) {
            return;
        }
        let moved: Vec<_> = (self.nodes.iter())
            .filter_map(|(location, node)| Some((path::join(to, path::relative(from, location)?), node.clone())))
            .collect();
        self.remove(from);
        self.remove(to);
        self.touch_parent(to);
        self.nodes.extend(moved);
    }

    fn touch_parent(&mut self, location: &str) {
        let parent = path::parent(location);
        if parent != location {
            self.put(parent, Node::Folder);
        }
    }

    fn real(&self, location: &str, hops: usize) -> Result<String, IoError> {
        let parent = path::parent(location);
        let real = if parent == location {
            location.to_owned()
        } else {
            path::join(&self.real(parent, hops)?, path::file_name(location))
        };
        match self.nodes.get(&real) {
            Some((Node::Link(_), ..)) if hops > 8 => Err("too many links".to_owned()),
            Some((Node::Link(target), ..)) => self.real(target, hops + 1),
            Some(_) => Ok(real),
            None => Err("no such file".to_owned()),
        }
    }
}

fn kind(node: &Node) -> Kind {
    match node {
        Node::File(_) => Kind::File,
        Node::Folder => Kind::Folder,
        Node::Link(_) => Kind::Link,
        Node::Pipe => Kind::Special,
    }
}

impl FileSystem for MemoryFs {
    async fn stat(&self, paths: &[&str]) -> Vec<Stat> {
        let stat = |real: String| {
            let (node, time, inode) = &self.nodes[&real];
            let size = if let Node::File(bytes) = node { bytes.len() as f64 } else { 0.0 };
            Stat { kind: kind(node), size, modified: *time, changed: *time, inode: *inode }
        };
        paths.iter().map(|location| self.real(location, 0).map(stat).unwrap_or_default()).collect()
    }

    async fn list(&self, folders: &[&str]) -> Vec<Result<Vec<Entry>, IoError>> {
        let list = |real: String| {
            let below = self.nodes.range(real.clone()..).take_while(|(location, _)| location.starts_with(&real));
            let children = below.filter(|(location, _)| **location != real && path::parent(location) == real);
            let entries = children
                .map(|(location, (node, ..))| Entry { name: path::file_name(location).into(), kind: kind(node) });
            let mut entries: Vec<Entry> = entries.collect();
            if self.lists_backwards {
                entries.reverse();
            }
            entries
        };
        folders.iter().map(|folder| self.real(folder, 0).map(list)).collect()
    }

    async fn resolve(&self, paths: &[&str]) -> Vec<Result<String, IoError>> {
        paths.iter().map(|location| self.real(location, 0)).collect()
    }

    async fn read(&self, files: &[&str], _max_bytes: usize) -> Vec<Result<Vec<u8>, IoError>> {
        let read = |real: String| {
            self.reads.borrow_mut().push(real.clone());
            match &self.nodes[&real].0 {
                Node::File(bytes) => Ok(bytes.clone()),
                _ => Err("it is not a regular file".to_owned()),
            }
        };
        files.iter().map(|file| self.real(file, 0).and_then(read)).collect()
    }
}
