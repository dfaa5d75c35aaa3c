//! Turns an errand's report into files for the cache, where the next refresh finds them.

use knowhow_base::digest::sha256;
use knowhow_skill::skill_file::SkillFile;
use serde::Serialize;
use tsify::Tsify;

use super::listing::{Entry, Files, Listing, SKILL_FILE};
use super::queue::RequestResult;
use super::request::{ListingUpdate, ServerRequest, ServerResponse};
use super::servers::Server;
use super::session::{ServerError, ServerErrorKind};
use super::{Servers, store};

#[derive(Debug, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct CacheUpdate {
    pub receipt: RequestResult,
    /// The server's listing, if that is different now.
    #[serde(with = "serde_bytes")]
    #[tsify(type = "Uint8Array | undefined")]
    pub listing: Option<Vec<u8>>,
    /// The name under which the report's content is to be cached.
    pub file_name: Option<String>,
}

impl Servers {
    /// Nothing is kept of a server that was denied or redefined in the meantime.
    pub fn file(&self, report: &ServerResponse) -> CacheUpdate {
        let server = self.server(&report.want.server).ok().filter(|server| server.is_allowed());
        let digest = report.content.as_deref().map(sha256);
        CacheUpdate {
            listing: server.and_then(|server| server.listing_after(report)).map(Listing::write),
            file_name: server.zip(digest.as_ref()).map(|(server, digest)| store::file_name(&server.key, digest)),
            receipt: RequestResult { id: report.want.id.clone(), digest, trouble: report.trouble.clone() },
        }
    }
}

impl Server {
    pub(super) fn recall_filed(&mut self) {
        let Some(listing) = &mut self.listing else { return };
        let filed = self.queue.filed.borrow();
        filed.iter().filter(|(server, _)| *server == self.key).for_each(|(_, entry)| listing.put(entry.clone()));
    }

    fn listing_after(&self, report: &ServerResponse) -> Option<Listing> {
        let mut listing = self.listing.clone().unwrap_or_default();
        let (now, trouble) = (self.queue.now.get(), report.trouble.as_ref());
        let kind = trouble.map(|trouble| trouble.kind);
        match (serde_json::from_str(&report.want.request).ok()?, serde_json::from_str(&report.news).ok()?) {
            // So that the next command does not wait in vain as well.
            (ServerRequest::List { .. }, _) if kind == Some(ServerErrorKind::Dropped) && !report.want.asked => {
                listing.abandoned_at = Some(now);
            }
            _ if kind == Some(ServerErrorKind::Dropped) => return None,
            _ if kind == Some(ServerErrorKind::Forbidden) => {
                listing = Listing::default();
                listing.note_attempt(now, trouble);
            }
            (ServerRequest::List { .. }, news) => {
                if let ListingUpdate::Listing(fresh) = news {
                    self.queue.filed.borrow_mut().retain(|(server, _)| *server != self.key);
                    listing = fresh;
                    listing.entries.iter_mut().for_each(|entry| self.carry_over(entry));
                }
                listing.note_attempt(now, trouble);
            }
            _ if trouble.is_some_and(ServerError::is_fatal) => listing.note_attempt(now, trouble),
            (_, ListingUpdate::Entry(mut entry)) => {
                self.carry_over(&mut entry);
                self.queue.filed.borrow_mut().push((self.key.clone(), entry.clone()));
                if listing.entries.contains(&entry) {
                    return None;
                }
                listing.put(entry);
            }
            (ServerRequest::Fetch { entry, path }, _) if path == SKILL_FILE => {
                let (file, _) = SkillFile::parse(report.content.as_ref()?).ok()?;
                let known =
                    listing.entries.iter_mut().find(|known| **known == entry && known.user_only != file.user_only);
                let known = known?;
                known.user_only = file.user_only;
                self.queue.filed.borrow_mut().push((self.key.clone(), known.clone()));
            }
            _ => return None,
        }
        Some(listing)
    }

    /// What only a fetch could tell stays true for as long as the content is the same.
    fn carry_over(&self, entry: &mut Entry) {
        let is_same = |known: &Entry| known.uri == entry.uri && known.files == entry.files;
        let was_user_only = self.entries().iter().any(|known| known.user_only && is_same(known));
        entry.user_only |= was_user_only && matches!(entry.files, Files::Pinned(_));
    }
}
