//! Paths as the core spells them: absolute, with `/` between the parts.
//!
//! A folder that is not on a disk is spelled `scheme://authority/path`, without percent-encoding.

/// Respells a path from the host. A backslash separates only in a Windows path; elsewhere it can be part of a name.
pub fn normalize(path: &str) -> String {
    let mut path = if is_windows(path) { path.replace('\\', "/") } else { path.to_owned() };
    if has_drive(&path) {
        path[..1].make_ascii_uppercase();
    }
    while path.ends_with('/') && !is_top(&path) {
        path.pop();
    }
    path
}

pub fn is_absolute(path: &str) -> bool {
    path.starts_with('/') || is_windows(path) || path.contains("://")
}

pub fn join(folder: &str, relative: &str) -> String {
    let separator = if folder.is_empty() || relative.is_empty() || folder.ends_with('/') { "" } else { "/" };
    [folder, separator, relative].concat()
}

/// Where a path that a file in `folder` spells out leads, going by its letters alone.
pub fn resolve(folder: &str, written: &str) -> String {
    let joined = if is_absolute(written) { written.to_owned() } else { join(folder, written) };
    without_dots(&normalize(&joined))
}

/// Resolves `.` and `..` by the letter, without regard to links.
pub fn without_dots(path: &str) -> String {
    let mut parts = Vec::new();
    for part in path.split('/') {
        match part {
            "." => {}
            ".." if parts.len() > 1 => drop(parts.pop()),
            part => parts.push(part),
        }
    }
    parts.join("/")
}

pub fn file_name(path: &str) -> &str {
    path.rfind('/').map_or(path, |slash| &path[slash + 1..])
}

pub fn stem(path: &str) -> &str {
    let name = file_name(path);
    name.rsplit_once('.').map_or(name, |(stem, _)| stem)
}

pub fn parent(path: &str) -> &str {
    match path.rfind('/') {
        Some(slash) if is_top(&path[..=slash]) => &path[..=slash],
        Some(slash) => &path[..slash],
        None => "",
    }
}

/// The folders above `path`, the nearest first.
pub fn ancestors(path: &str) -> impl Iterator<Item = &str> {
    fn above(path: &str) -> Option<&str> {
        Some(parent(path)).filter(|folder| !folder.is_empty() && folder.len() < path.len())
    }
    std::iter::successors(above(path), |&folder| above(folder))
}

/// The rest of `path` if it is `folder` or lies in it. Every path that is not absolute lies in the folder `""`.
pub fn relative<'a>(folder: &str, path: &'a str) -> Option<&'a str> {
    let (head, rest) = path.split_at_checked(folder.len())?;
    if head != folder && !(is_windows(folder) && head.to_lowercase() == folder.to_lowercase()) {
        return None;
    }
    if rest.is_empty() || folder.is_empty() || folder.ends_with('/') { Some(rest) } else { rest.strip_prefix('/') }
}

pub fn contains(folder: &str, path: &str) -> bool {
    relative(folder, path).is_some()
}

pub fn is_hidden(name: &str) -> bool {
    name.starts_with('.')
}

pub fn is_windows(path: &str) -> bool {
    has_drive(path) || path.starts_with(r"\\") || path.starts_with("//")
}

fn has_drive(path: &str) -> bool {
    matches!(path.as_bytes(), [letter, b':'] | [letter, b':', b'/' | b'\\', ..] if letter.is_ascii_alphabetic())
}

fn is_top(path: &str) -> bool {
    path == "/" || path.ends_with(":///") || (path.len() == 3 && has_drive(path))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn windows_paths_get_one_spelling() {
        assert_eq!(normalize(r"c:\Repo\app\"), "C:/Repo/app");
        assert_eq!(normalize(r"c:\"), "C:/");
        assert_eq!(normalize(r"\\server\share\app"), "//server/share/app");
        assert_eq!(normalize(r"/repo/odd\name/"), r"/repo/odd\name");
        assert_eq!(normalize("memory:///"), "memory:///");
    }

    #[test]
    fn letter_case_matters_except_on_windows() {
        assert_eq!(relative("C:/Repo/Äpp", "C:/repo/äPP/a.md"), Some("a.md"));
        assert_eq!(relative("/Repo", "/repo/a.md"), None);
    }

    #[test]
    fn a_shared_prefix_is_not_containment() {
        assert!(!contains("/repo/app", "/repo/app-secrets/a.md"));
        assert!(contains("/", "/a.md"));
        assert_eq!(parent("/a.md"), "/");
    }
}
