//! Finding a skill by a name or an address, and asking servers for one that they have not listed.

use std::rc::Rc;

use knowhow_base::path;
use knowhow_base::problem::Refusal;
use knowhow_skill::address::{self, Address, Part, SCHEME, is_local};
use knowhow_sources::mcp::listing::{Format, folder_name};
use knowhow_sources::mcp::queue::{Answer, Relist};
use knowhow_sources::mcp::request::ServerRequest;
use knowhow_sources::mcp::servers::{Server, ServerState};

use super::{Library, Remote, Skill, SkillId};

impl Library {
    /// Takes a name or an address. A server's own URI for a skill works too, after its label or alone, and so do
    /// those of `knowhow serve`.
    pub fn resolve(&self, target: &str) -> Result<(SkillId, Part), Address> {
        if let Some(position) = self.find(target) {
            return Ok((position, Part::Body));
        }
        let (server, address) = self.address(target);
        let is_local = is_local(target);
        let position = match server {
            Some(server) => self.remotes(Some(server)).find(|(_, remote)| remote.id == address.name).map(|(at, _)| at),
            None => self.find(&address.name).filter(|&at| !is_local || self[at].local().is_some()),
        };
        match position {
            Some(position) if is_local => match self[position].served_folder() {
                Some(folder) => Ok((position, address.part.below(&folder))),
                None => Ok((position, address.part)),
            },
            Some(position) => Ok((position, address.part)),
            None if is_local => Err(address),
            None => self.own_uris(target).iter().find_map(|uri| self.by_own_uri(server, uri)).ok_or(address),
        }
    }

    /// Leaves the errands that could change what `target` resolves to. If it is unknown, the `due` servers are listed.
    pub fn request_lookup(&self, target: &str, due: Relist, is_load: bool) {
        if self.servers.is_empty() || is_local(target) {
            return;
        }
        let (named, _) = self.address(target);
        let servers = || self.servers_among(named);
        if let Ok((position, _)) = self.resolve(target) {
            // A server that is slow to answer must not lose a name to a later one.
            let Some(found) = self[position].remote() else { return };
            let earlier = servers().take_while(|server| server.key != found.server.key);
            return earlier.for_each(|server| server.list_if(Relist::Unlisted));
        }
        let due = match (named, due) {
            (Some(_), _) => Relist::StaleOrFailed,
            (None, Relist::All) => Relist::AllIfQuick,
            (None, due) => due,
        };
        servers().for_each(|server| server.list_if(due));
        if servers().any(|server| server.queue.is_waiting()) {
            return;
        }
        // A bare name may be a slip, so only the servers that list no skill are asked about it.
        let may_have_it = |server: &&Rc<Server>| {
            server.state() == ServerState::Ready
                && (target.starts_with(SCHEME)
                    || server.entries().iter().all(|entry| entry.is_prompt() || entry.unlisted))
        };
        for server in servers().filter(may_have_it) {
            self.finds(server, target, is_load).for_each(|find| drop(server.ask(&find, true)));
        }
    }

    /// The one approval that `target` can mean, going by the records alone: its server, and that server's own URI.
    pub fn approval_of(&self, target: &str) -> Option<(&Server, &str)> {
        let (named, Address { name, .. }) = self.address(target);
        let uris = self.own_uris(target);
        let is_meant = |uri: &str| uris.iter().any(|own| own == uri) || folder_name(uri).as_ref() == Some(&name);
        let approvals = self.servers_among(named).flat_map(|server| server.approved_uris().map(|uri| (&**server, uri)));
        let mut meant = approvals.filter(|(_, uri)| !is_local(target) && is_meant(uri));
        meant.next().filter(|_| meant.next().is_none())
    }

    /// Why `target` resolves to nothing.
    pub fn missing(&self, target: &str, visible: impl Fn(&Skill) -> bool) -> Refusal {
        let (named, Address { name, .. }) = self.address(target);
        if is_local(target) {
            return self.not_found(&name, |skill| skill.local().is_some() && visible(skill));
        }
        let namesakes = self.remotes(named).filter(|(at, remote)| remote.entry().name == name && visible(&self[*at]));
        let uris: Vec<String> = namesakes.map(|(_, remote)| remote.uri()).collect();
        if !uris.is_empty() {
            return Refusal(format!("\"{name}\" does not pick out one skill. Use {}.", uris.join(" or ")));
        }
        let is_there = |skill: &Skill| {
            named.is_none_or(|server| skill.remote().is_some_and(|remote| remote.server.key == server.key))
        };
        let not_found = self.not_found(&name, |skill| is_there(skill) && visible(skill)).to_string();
        let excuses = self.servers_among(named).filter_map(|server| {
            let finds = [true, false].into_iter().flat_map(|is_load| self.finds(server, target, is_load));
            let trouble = finds.map(|find| server.answer(&find)).find_map(|answer| match answer {
                Answer::Failed(trouble) => Some(trouble.sentence()),
                _ => None,
            });
            let trouble = trouble.or_else(|| self.unlisted_uris(target).iter().find_map(|uri| server.refusal(uri)));
            let is_worth_saying = match server.state() {
                ServerState::Ready => false,
                ServerState::Failed | ServerState::Waiting => true,
                _ => named.is_some(),
            };
            Some(server.says(&trouble.or_else(|| is_worth_saying.then(|| server.detail()))?))
        });
        Refusal([not_found].into_iter().chain(excuses).collect::<Vec<_>>().join(" "))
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
        match (self.address(target), address::provider(target)) {
            ((Some(_), Address { name, .. }), _) if name.contains("://") => vec![name],
            ((Some(_), _), Some((_, rest))) if rest.contains("://") => vec![rest.to_owned()],
            ((Some(_), _), Some((_, rest))) => vec![format!("{SCHEME}{rest}"), target.to_owned()],
            _ if target.contains("://") => vec![target.to_owned()],
            _ => Vec::new(),
        }
    }

    fn finds(&self, server: &Server, target: &str, is_load: bool) -> impl Iterator<Item = ServerRequest> {
        let is_current = server.entries().iter().any(|entry| entry.format == Format::Extension && !entry.unlisted);
        let uris = self.unlisted_uris(target).into_iter().filter(|uri| server.refusal(uri).is_none());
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
        let holders = self.remotes(server).filter_map(|(position, remote)| {
            Some((position, path::relative(remote.entry().uri.strip_suffix("/SKILL.md")?, uri)?))
        });
        holders
            .min_by_key(|(_, rest)| rest.len())
            .map(|(position, rest)| (position, Part::parse(&address::decode(rest))))
    }

    /// All of them, unless one is named.
    fn servers_among<'a>(&'a self, named: Option<&'a Rc<Server>>) -> impl Iterator<Item = &'a Rc<Server>> {
        self.servers.iter().filter(move |server| named.is_none_or(|named| named.key == server.key))
    }

    fn remotes<'a>(&'a self, server: Option<&'a Rc<Server>>) -> impl Iterator<Item = (SkillId, &'a Remote)> {
        let all = self.iter().filter_map(|(position, skill)| Some((position, skill.remote()?)));
        all.filter(move |(_, remote)| server.is_none_or(|server| server.key == remote.server.key))
    }
}
