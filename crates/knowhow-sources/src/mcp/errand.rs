//! Work that takes a server. It needs nothing of the engine, so no task waits while it runs.

use std::collections::BTreeMap;

use knowhow_skill::skill_file::MAX_SKILL_BYTES;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::desk::Want;
use super::formats::{self, prompts};
use super::listing::{Entry, Listing};
use super::servers::Launch;
use super::session::{Peer, Session, Trouble};
use super::verify::{restore, verify};

#[derive(Debug, Serialize, Deserialize)]
pub enum Errand {
    List { approved: Vec<Entry> },
    Find { uri: String, is_load: bool, is_current: bool },
    Renew(Entry),
    Fetch { entry: Entry, path: String },
    RunPrompt { name: String, arguments: BTreeMap<String, String> },
}

/// What an errand brought back, to be filed.
#[derive(Debug, Serialize, Deserialize, Tsify)]
pub struct Report {
    pub want: Want,
    /// As JSON.
    pub news: String,
    /// Verified.
    #[serde(with = "serde_bytes")]
    #[tsify(type = "Uint8Array | undefined")]
    pub content: Option<Vec<u8>>,
    pub trouble: Option<Trouble>,
}

/// What was learned of the server's skills.
#[derive(Default, Serialize, Deserialize)]
pub(super) enum News {
    #[default]
    None,
    Listing(Listing),
    Entry(Entry),
}

impl Errand {
    /// Leaves out what only says how to do it, so that a task asks for each thing once.
    pub(super) fn id(&self) -> String {
        match self {
            Self::List { .. } => "list".to_owned(),
            Self::Find { uri, is_load, .. } => format!("find {is_load} {uri}"),
            Self::Renew(entry) => format!("renew {}", entry.uri),
            Self::Fetch { entry, path } => format!("fetch {:?}", (&entry.uri, path, entry.fingerprint())),
            Self::RunPrompt { name, arguments } => format!("prompt {:?}", (name, arguments)),
        }
    }
}

pub async fn run(peer: &impl Peer, want: Want, launch: &Launch) -> Report {
    let mut news = News::None;
    let (content, trouble) = match attempt(peer, &want, launch, &mut news).await {
        Ok(content) => (content, None),
        Err(mut trouble) => {
            if let Some(advice) = launch.proxy_advice().filter(|_| trouble.is_fatal()) {
                trouble.cause = format!("{}. {advice}", trouble.cause.trim_end_matches('.'));
            }
            (None, Some(trouble))
        }
    };
    Report { want, news: serde_json::to_string(&news).unwrap_or_default(), content, trouble }
}

async fn attempt(peer: &impl Peer, want: &Want, launch: &Launch, news: &mut News) -> Result<Option<Vec<u8>>, Trouble> {
    let errand = serde_json::from_str(&want.errand).map_err(|error| Trouble::invalid(error.to_string()))?;
    let session = &Session::open(peer, launch).await?;
    let mut content = None;
    match errand {
        Errand::List { approved } => {
            let mut listing = formats::list(session, &approved).await?;
            listing.warnings.extend_from_slice(&launch.warnings);
            *news = News::Listing(listing);
        }
        Errand::Find { uri, is_load, is_current } => {
            *news = formats::find(session, &uri, is_load, is_current).await?.map_or(News::None, News::Entry)
        }
        Errand::Renew(entry) => *news = News::Entry(formats::renew(session, &entry).await?),
        Errand::Fetch { entry, path } => content = Some(fetch(session, &entry, &path, news).await?),
        Errand::RunPrompt { name, arguments } => {
            let text =
                Some(prompts::get(session, &name, &arguments).await?).filter(|text| text.len() <= MAX_SKILL_BYTES);
            content = Some(text.ok_or(Trouble::invalid("it is over the limit of 2 MiB"))?);
        }
    }
    if content.as_ref().is_some_and(|content| session.secrets.occur_in(content)) {
        return Err(Trouble::invalid("it holds a secret from the server's configuration"));
    }
    Ok(content)
}

async fn fetch(
    session: &Session<'_, impl Peer>,
    entry: &Entry,
    path: &str,
    news: &mut News,
) -> Result<Vec<u8>, Trouble> {
    let bytes = restore(entry, path, session.read(&entry.format, &entry.uri_of(path)).await?);
    let Err(flaw) = verify(entry, path, &bytes) else { return Ok(bytes) };
    // No notice comes of an edit, so a mismatch is the usual way to learn of one.
    *news = formats::renew(session, entry).await.map_or(News::None, News::Entry);
    Err(Trouble::invalid(flaw))
}
