//! Relative links that lead to no file.

use std::ops::Range;

use knowhow_base::files::{FileSystem, Kind, borrowed};
use knowhow_base::lines::lines;
use knowhow_base::path;
use knowhow_base::problem::{Code, FileProblem};
use knowhow_base::wording::one_line;
use percent_encoding::percent_decode_str;
use pulldown_cmark::{Event, LinkType, Options, Parser, Tag};

use crate::checked_file::CheckedFile;

/// The parser takes quadratic time on deep nesting, so the search stops at either limit.
const MAX_SEARCHED_BYTES: usize = 512 * 1024;
const MAX_NESTING: usize = 32;
const MAX_LINKS: usize = 1000;
const MAX_LINK_BYTES: usize = 1024;

/// A link or an image in a body.
struct Link {
    /// Its target: decoded, without a query or a fragment.
    path: String,
    range: Range<usize>,
}

/// Finds the links in a body whose target exists in none of the folders that they may start from.
pub async fn missing(
    fs: &impl FileSystem,
    checked: &CheckedFile<'_>,
    text: &str,
    body_start: usize,
) -> Vec<FileProblem> {
    let mut links = relative_links(text, body_start);
    // An agent works in the repository's top folder, so a path from there serves it too.
    let workspace_folder = checked.workspace.folder_of(checked.root.scope);
    let own = [checked.found.real(), &checked.found.location].map(path::parent);
    for base in own.into_iter().chain(checked.project_folder()).chain(workspace_folder) {
        let targets: Vec<String> = links.iter().map(|link| path::without_dots(&path::join(base, &link.path))).collect();
        let mut stats = fs.stat(&borrowed(&targets)).await.into_iter();
        links.retain(|_| stats.next().is_some_and(|stat| stat.kind == Kind::Missing));
    }
    let problem = |link: Link| {
        let message = format!("The link leads to \"{}\", which does not exist.", one_line(&link.path, 120));
        FileProblem::new(Code::MissingFile, message).within(text, link.range)
    };
    links.into_iter().map(problem).collect()
}

fn relative_links(text: &str, body_start: usize) -> Vec<Link> {
    let within_limits = lines(text, body_start)
        .take_while(|line| line.next - body_start <= MAX_SEARCHED_BYTES && nesting(line.text) <= MAX_NESTING);
    let body = &text[body_start..within_limits.last().map_or(body_start, |line| line.next)];
    if !body.contains("](") && !body.contains("]:") {
        return Vec::new();
    }
    // The parser does not end a line at a lone CR everywhere. This keeps every offset.
    let body = if body.contains('\n') { body.to_owned() } else { body.replace('\r', "\n") };
    let parser = Parser::new_ext(&body, Options::ENABLE_FOOTNOTES);
    let link = |(event, whole): (Event, Range<usize>)| {
        let Event::Start(Tag::Link { link_type, dest_url, .. } | Tag::Image { link_type, dest_url, .. }) = event else {
            return None;
        };
        let path = file_path(&dest_url).filter(|_| link_type != LinkType::Email)?;
        let written = body[whole.clone()].rfind(&*dest_url).filter(|_| link_type == LinkType::Inline);
        let range = written.map_or(whole.clone(), |at| whole.start + at..whole.start + at + dest_url.len());
        Some(Link { path, range: body_start + range.start..body_start + range.end })
    };
    parser.into_offset_iter().filter_map(link).take(MAX_LINKS).collect()
}

/// An upper bound on the quotes and lists that a line opens.
fn nesting(line: &str) -> usize {
    let markers = &line[..line.find(|c: char| !c.is_ascii_digit() && !" \t>-*+.)".contains(c)).unwrap_or(line.len())];
    markers.matches('>').count() + markers.split_whitespace().count()
}

/// `None` for a URL, an absolute path, or a placeholder such as `(url)` or `({file}.md)`.
fn file_path(destination: &str) -> Option<String> {
    let written = destination.split(['#', '?']).next().filter(|written| written.len() <= MAX_LINK_BYTES)?;
    let path = percent_decode_str(written).decode_utf8_lossy().replace('\\', "/");
    let is_placeholder = path.contains(|c: char| c.is_control() || "{}<>[]$*|…".contains(c)) || path.contains("...");
    let is_relative = !path.contains(':') && !path.starts_with(['/', '~']) && !path.starts_with("www.");
    (is_relative && !is_placeholder && path.contains(['/', '.'])).then_some(path)
}
