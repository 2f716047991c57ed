//! The variable that a newcomer meant by a shorter path, such as `target.health` or `strength`.

use super::Resolver;
use crate::problem::guess;
use crate::rules::{Store, X_COST};

const ACTORS: [&str; 5] = ["owner", "source", "target", "run", "candidate"];

impl Resolver<'_, '_> {
    pub(super) fn guess_variable(&self, path: &[&str]) -> Option<String> {
        let (names, first) = (&self.compiler.names, *path.first()?);
        if let ([word], Some(resource)) = (path, self.compiler.mode.cost_resource)
            && word.eq_ignore_ascii_case(X_COST)
        {
            return Some(format!("paid.{}", names.resources[resource]));
        }
        let stated = ACTORS.into_iter().find(|actor| *actor == first);
        let (actor, rest) = match stated.or_else(|| guess(first, ACTORS.into_iter())) {
            Some(actor) => (actor, &path[1..]),
            None => (ACTORS[0], path),
        };
        let id = match *rest {
            [id] | ["resources" | "statuses" | "zones", id] | [id, "current" | "stacks" | "count" | "size"] => id,
            [_, _, ..] if stated.is_none() && rest.len() < path.len() => {
                return Some(format!("{actor}.{}", rest.join(".")));
            }
            _ => return None,
        };
        let id = guess(id, ["health", "energy", "block"].into_iter().filter(|id| names.resources.id(id).is_some()))
            .unwrap_or(id);
        let groups = [
            (names.resources.id(id).is_some(), "resources", ".current"),
            (names.attachments[Store::Status as usize].id(id).is_some(), "statuses", ".stacks"),
            (names.zones.id(id).is_some(), "zones", ".count"),
            (names.stats.id(id).is_some(), "stats", ""),
        ];
        let (_, group, field) = groups.into_iter().find(|(has_it, ..)| *has_it)?;
        Some(format!("{actor}.{group}.{id}{field}")).filter(|meant| *meant != path.join("."))
    }
}
