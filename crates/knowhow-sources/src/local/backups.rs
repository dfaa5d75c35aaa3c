//! The names that people, editors and file managers give to backups, such as `deploy.bak` or `deploy copy 2`.

/// Words that mark a backup wherever they stand.
const SURE_MARKS: [&str; 8] = ["bak", "bkp", "bk", "bck", "old", "orig", "conflicted", "kopie"];
/// Words that may also belong to a skill's own name, as in `db-backup` or `marketing-copy`.
const LIKELY_MARKS: [&str; 22] = [
    "backup",
    "backups",
    "copy",
    "copie",
    "copia",
    "cópia",
    "копия",
    "副本",
    "コピー",
    "original",
    "save",
    "saved",
    "tmp",
    "temp",
    "prev",
    "previous",
    "archive",
    "archived",
    "deprecated",
    "disabled",
    "conflict",
    "trash",
];

/// Whether any file or folder in this relative path has a mark that a backup could have.
pub fn has_mark(relative: &str) -> bool {
    relative.contains('~') || words(&relative.to_lowercase()).any(is_mark)
}

/// How sure it is that a name is that of a backup.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Certainty {
    /// As for `db.bak` or `db copy`.
    Sure,
    /// As for `db-old-version`, which has other words beside a sure mark.
    Probable,
    /// As for `db-backup` or `db-2`, which could be skills of their own.
    Likely,
}

/// The names that `name` may be a backup of: what is left when marks are taken off its end or its start.
pub fn originals(name: &str) -> Vec<(&str, Certainty)> {
    let is_boundary = |(_, c): &(usize, char)| !c.is_alphanumeric();
    let mut originals = Vec::new();
    for (at, separator) in name.char_indices().filter(is_boundary) {
        let after = at + separator.len_utf8();
        originals.extend(certainty(&name[at..]).map(|certainty| (&name[..at], certainty)));
        originals.extend(certainty(&name[..after]).map(|certainty| (&name[after..], certainty)));
    }
    originals.retain(|(original, _)| !original.is_empty());
    originals
}

/// Whether a folder of this name holds backups, as `old`, `_archive` and `team.bak` do.
pub fn is_backup_folder(name: &str) -> bool {
    let is_number = name.chars().all(|c| c.is_ascii_digit()) && name.len() < 6;
    (certainty(name).is_some_and(|sure| sure != Certainty::Probable) && !is_number)
        || originals(name).iter().any(|(_, sure)| *sure == Certainty::Sure)
}

/// `None` unless `affix`, with its separator, consists of marks alone or holds a sure one.
fn certainty(affix: &str) -> Option<Certainty> {
    let affix = affix.to_lowercase();
    let words: Vec<&str> = words(&affix).collect();
    let is_filler = |word: &str| words.len() > 1 && matches!(word, "of" | "von" | "de" | "sync" | "v");
    let is_marked = words.iter().all(|word| is_mark(word) || is_filler(word));
    if words.is_empty() && !affix.contains('~') {
        return None;
    }
    let has_date = affix.chars().filter(char::is_ascii_digit).count() >= 6;
    let has_sure_mark = words.iter().any(|word| SURE_MARKS.contains(&without_number(word)));
    if !is_marked {
        let is_marking_word = |word: &&str| word.starts_with(char::is_alphabetic) && is_mark(word);
        // No skill's own name goes on as `db.backup-before-rewrite` does.
        if affix.starts_with('.') && words.first().is_some_and(is_marking_word) {
            return Some(Certainty::Sure);
        }
        return (has_sure_mark || (has_date && words.iter().any(is_marking_word))).then_some(Certainty::Probable);
    }
    let has_word = words.iter().any(|word| word.starts_with(char::is_alphabetic));
    let is_sure = has_date || affix.contains(['~', '(']) || (has_word && affix.contains([' ', '.'])) || has_sure_mark;
    Some(if is_sure { Certainty::Sure } else { Certainty::Likely })
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty())
}

fn is_mark(word: &str) -> bool {
    // A time stamp such as 20260114t0930z.
    let is_number = word.starts_with(|c: char| c.is_ascii_digit())
        && word.chars().all(|c| c.is_ascii_digit() || matches!(c, 't' | 'z'));
    is_number || SURE_MARKS.contains(&without_number(word)) || LIKELY_MARKS.contains(&without_number(word))
}

fn without_number(word: &str) -> &str {
    word.trim_end_matches(|c: char| c.is_ascii_digit())
}
