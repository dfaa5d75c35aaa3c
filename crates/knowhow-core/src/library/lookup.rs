//! Finds a skill by a name or an address, and asks servers for one that they have not listed.

use std::rc::Rc;

use knowhow_base::path;
use knowhow_skill::address::{self, Address, Part, SCHEME, is_local};
use knowhow_sources::mcp::listing::{Format, folder_name};
use knowhow_sources::mcp::queue::{Relist, RequestStatus};
use knowhow_sources::mcp::request::ServerRequest;
use knowhow_sources::mcp::servers::{Server, ServerState};

use super::{Library, Remote, Skill, SkillId};

/// Why a name or an address finds no skill.
#[derive(Debug, thiserror::Error)]
pub enum LookupError {
    /// `message` offers the nearest names. `servers` has a sentence for each server that might have had the skill.
    #[error("{message}{}", .servers.iter().flat_map(|sentence| [" ", sentence]).collect::<String>())]
    NotFound { message: String, servers: Vec<String> },
    #[error("\"{name}\" does not pick out one skill. Use {}.", .uris.join(" or "))]
    Ambiguous { name: String, uris: Vec<String> },
}

impl Library {
    /// The skill that a name or an address stands for, and which part of it.
    ///
    /// A server's own URI for a skill works too, after its label or alone, and so do those of `knowhow serve`.
    pub fn resolve(&self, target: &str) -> Result<(SkillId, Part), Address> {
        if let Some(id) = self.find(target) {
            return Ok((id, Part::Body));
        }
        let (server, address) = self.address(target);
        let is_local = is_local(target);
        let id = match server {
            Some(server) => self.remotes(Some(server)).find(|(_, remote)| remote.id == address.name).map(|(id, _)| id),
            None => self.find(&address.name).filter(|&id| !is_local || self[id].local().is_some()),
        };
        match id {
            Some(id) if is_local => match self[id].served_folder() {
                Some(folder) => Ok((id, address.part.below(&folder))),
                None => Ok((id, address.part)),
            },
            Some(id) => Ok((id, address.part)),
            None if is_local => Err(address),
            None => self.own_uris(target).iter().find_map(|uri| self.by_own_uri(server, uri)).ok_or(address),
        }
    }

    /// Queues the requests that could change what `target` resolves to. If it is unknown, `relist` says whom to ask.
    pub fn request_lookup(&self, target: &str, relist: Relist, is_load: bool) {
        if self.servers.is_empty() || is_local(target) {
            return;
        }
        let (named, _) = self.address(target);
        let servers = || self.servers_among(named);
        if let Ok((id, _)) = self.resolve(target) {
            // A server that is slow to answer must not lose a name to a later one.
            let Some(found) = self[id].remote() else { return };
            for earlier in servers().take_while(|server| server.key != found.server.key) {
                earlier.request_listing(Relist::Unlisted);
            }
            return;
        }
        let relist = match (named, relist) {
            (Some(_), _) => Relist::StaleOrFailed,
            (None, Relist::All) => Relist::AllIfQuick,
            (None, relist) => relist,
        };
        for server in servers() {
            server.request_listing(relist);
        }
        if servers().any(|server| server.queue.is_waiting()) {
            return;
        }
        // A bare name may be a typo, so only the servers that list no skill are asked about it.
        let may_have_it = |server: &&Rc<Server>| {
            server.state() == ServerState::Ready
                && (target.starts_with(SCHEME)
                    || server.entries().iter().all(|entry| entry.is_prompt() || entry.unlisted))
        };
        for server in servers().filter(may_have_it) {
            for request in self.find_requests(server, target, is_load) {
                server.request(&request, true);
            }
        }
    }

    /// The one approval that `target` can mean, going by the records alone: its server, and that server's own URI.
    pub fn approval_of(&self, target: &str) -> Option<(&Server, &str)> {
        let (named, Address { name, .. }) = self.address(target);
        let uris = self.own_uris(target);
        let is_meant = |uri: &str| uris.iter().any(|own| own == uri) || folder_name(uri).as_ref() == Some(&name);
        let approvals =
            self.servers_among(named).flat_map(|server| server.approvals.uris().map(|uri| (&**server, uri)));
        let mut meant = approvals.filter(|(_, uri)| !is_local(target) && is_meant(uri));
        meant.next().filter(|_| meant.next().is_none())
    }

    /// Why `target` resolves to nothing.
    pub fn missing(&self, target: &str, visible: impl Fn(&Skill) -> bool) -> LookupError {
        let (named, Address { name, .. }) = self.address(target);
        if is_local(target) {
            let message = self.not_found(&name, |skill| skill.local().is_some() && visible(skill)).to_string();
            return LookupError::NotFound { message, servers: Vec::new() };
        }
        let namesakes = self.remotes(named).filter(|(id, remote)| remote.entry().name == name && visible(&self[*id]));
        let uris: Vec<String> = namesakes.map(|(_, remote)| remote.uri()).collect();
        if !uris.is_empty() {
            return LookupError::Ambiguous { name, uris };
        }
        let is_there = |skill: &Skill| {
            named.is_none_or(|server| skill.remote().is_some_and(|remote| remote.server.key == server.key))
        };
        LookupError::NotFound {
            message: self.not_found(&name, |skill| is_there(skill) && visible(skill)).to_string(),
            servers: self
                .servers_among(named)
                .filter_map(|server| Some(server.says(&self.why_not_on(server, target, named.is_some())?)))
                .collect(),
        }
    }

    /// Why a server that might have `target` did not give it, if there is anything to say.
    fn why_not_on(&self, server: &Server, target: &str, is_named: bool) -> Option<String> {
        for request in [true, false].into_iter().flat_map(|is_load| self.find_requests(server, target, is_load)) {
            if let RequestStatus::Failed(error) = server.status_of(&request) {
                return Some(error.sentence());
            }
        }
        if let Some(warning) = self.unlisted_uris(target).iter().find_map(|uri| server.why_left_out(uri)) {
            return Some(warning.to_owned());
        }
        match server.state() {
            ServerState::Ready => None,
            ServerState::Failed | ServerState::Waiting => Some(server.detail()),
            ServerState::NeedsConsent | ServerState::Denied | ServerState::Blocked => is_named.then(|| server.detail()),
        }
    }

    /// The server that `target` names, if any, and the rest of it.
    fn address(&self, target: &str) -> (Option<&Rc<Server>>, Address) {
        let labelled = address::provider(target)
            .and_then(|(label, rest)| Some((self.servers.iter().find(|server| server.label == label)?, rest)));
        match labelled {
            Some((server, rest)) => (Some(server), Address::split(rest, true)),
            None => (None, Address::parse(target)),
        }
    }

    /// What `target` may be, as a server itself spells it.
    fn own_uris(&self, target: &str) -> Vec<String> {
        let (named, Address { name, .. }) = self.address(target);
        match named.and(address::provider(target)) {
            Some(_) if name.contains("://") => vec![name],
            Some((_, rest)) if rest.contains("://") => vec![rest.to_owned()],
            Some((_, rest)) => vec![format!("{SCHEME}{rest}"), target.to_owned()],
            None if target.contains("://") => vec![target.to_owned()],
            None => Vec::new(),
        }
    }

    /// The requests that ask a server for an unlisted `target`.
    fn find_requests(&self, server: &Server, target: &str, is_load: bool) -> impl Iterator<Item = ServerRequest> {
        let is_current = server.entries().iter().any(|entry| entry.format == Format::Extension && !entry.unlisted);
        let uris = self.unlisted_uris(target).into_iter().filter(|uri| server.why_left_out(uri).is_none());
        uris.map(move |uri| ServerRequest::Find { uri, is_load, is_current })
    }

    /// Where the `SKILL.md` of `target` may be.
    fn unlisted_uris(&self, target: &str) -> Vec<String> {
        let Address { name, .. } = self.address(target).1;
        let mut uris: Vec<String> =
            self.own_uris(target).into_iter().filter(|uri| uri.ends_with("/SKILL.md")).collect();
        if uris.is_empty() && !name.is_empty() {
            uris.push(address::uri(&name, address::SKILL_FILE));
        }
        uris
    }

    /// The innermost skill whose folder holds `uri`; among equals, that of the earlier server.
    fn by_own_uri(&self, server: Option<&Rc<Server>>, uri: &str) -> Option<(SkillId, Part)> {
        let holders = self
            .remotes(server)
            .filter_map(|(id, remote)| Some((id, path::relative(remote.entry().uri.strip_suffix("/SKILL.md")?, uri)?)));
        holders.min_by_key(|(_, rest)| rest.len()).map(|(id, rest)| (id, Part::parse(&address::decode(rest))))
    }

    /// The named server, or else all of them.
    fn servers_among<'a>(&'a self, named: Option<&'a Rc<Server>>) -> impl Iterator<Item = &'a Rc<Server>> {
        self.servers.iter().filter(move |server| named.is_none_or(|named| named.key == server.key))
    }

    fn remotes<'a>(&'a self, server: Option<&'a Rc<Server>>) -> impl Iterator<Item = (SkillId, &'a Remote)> {
        let all = self.iter().filter_map(|(id, skill)| Some((id, skill.remote()?)));
        all.filter(move |(_, remote)| server.is_none_or(|server| server.key == remote.server.key))
    }
}
