//! Turns definitions into a registry: names, then redirects, then links, then closures.

use super::{TagDefinition, TagRegistry, check_name, lineage};
use crate::error::MAX_ERRORS;
use crate::{TagError, TagErrorCode, TagId};

type Definitions = [(String, TagDefinition)];

/// One tag implies `target`.
#[derive(Clone, Copy)]
struct Link<'a> {
    target: TagId,
    /// Definition, field and position; none for the link to a dotted parent.
    written_at: Option<(&'a str, &'static str, usize)>,
}

pub(super) fn resolve(mut definitions: Vec<(String, TagDefinition)>) -> Result<TagRegistry, Vec<TagError>> {
    definitions.sort_by(|a, b| a.0.cmp(&b.0));
    let (mut registry, mut errors) = (TagRegistry::default(), Vec::new());
    declare(&mut registry, &definitions, &mut errors);
    redirect(&mut registry, &definitions, &mut errors);
    let links = link(&mut registry, &definitions, &mut errors);
    close(&mut registry, &links, &mut errors);
    if !errors.is_empty() {
        errors.truncate(MAX_ERRORS);
        return Err(errors);
    }
    registry.fingerprint = registry.tags.iter().fold(0, |earlier, tag| tag.extend_fingerprint(earlier));
    Ok(registry)
}

fn declare(registry: &mut TagRegistry, definitions: &Definitions, errors: &mut Vec<TagError>) {
    for (position, (name, definition)) in definitions.iter().enumerate() {
        if position > 0 && definitions[position - 1].0 == *name {
            errors.push(TagError::new(TagErrorCode::DuplicateName, "this tag is declared twice").in_definition(name));
        }
        match registry.register(name) {
            Ok(tag) => registry.tags[tag.index()].description.clone_from(&definition.description),
            Err(error) => errors.push(error.in_definition(name)),
        }
    }
}

fn redirect(registry: &mut TagRegistry, definitions: &Definitions, errors: &mut Vec<TagError>) {
    for (name, definition) in definitions {
        let Some(&tag) = registry.ids.get(name) else { continue };
        for (position, old) in definition.renamed_from.iter().enumerate() {
            match check_old_name(registry, old) {
                Ok(()) => drop(registry.redirects.insert(old.clone(), tag)),
                Err(error) => errors.push(error.in_item("renamedFrom", position).in_definition(name)),
            }
        }
    }
}

fn check_old_name(registry: &TagRegistry, old: &str) -> Result<(), TagError> {
    check_name(old)?;
    let message = if registry.ids.contains_key(old) {
        format!("`{old}` is still a tag, or the ancestor of one")
    } else if let Some(other) = registry.redirects.get(old) {
        format!("`{old}` is already an earlier name of `{}`", registry.name(*other))
    } else {
        return Ok(());
    };
    Err(TagError::new(TagErrorCode::DuplicateName, message))
}

fn link<'a>(registry: &mut TagRegistry, written: &'a Definitions, errors: &mut Vec<TagError>) -> Vec<Vec<Link<'a>>> {
    let dotted_parent = |name| Some(Link { target: registry.id(lineage(name).nth_back(1)?)?, written_at: None });
    let mut links: Vec<_> = registry.names().map(|name| Vec::from_iter(dotted_parent(name))).collect();
    for (name, definition) in written {
        let Some(&tag) = registry.ids.get(name) else { continue };
        let TagDefinition { members, includes, inherits, .. } = definition;
        for (field, others) in [("members", members), ("includes", includes), ("inherits", inherits)] {
            for (position, other) in others.iter().enumerate() {
                if errors.len() >= MAX_ERRORS {
                    return links;
                }
                match registry.require(other) {
                    Ok(other) => {
                        let (from, target) = if field == "members" { (other, tag) } else { (tag, other) };
                        links[from.index()].push(Link { target, written_at: Some((name, field, position)) });
                        if field != "includes" {
                            registry.tags[from.index()].parents.push(target);
                        }
                    }
                    Err(error) => errors.push(error.in_item(field, position).in_definition(name)),
                }
            }
        }
    }
    links
}

#[derive(Clone, Copy, PartialEq)]
enum Visit {
    New,
    Open,
    Closed,
}

/// A depth-first walk on its own stack, since a chain of types can be as long as the registry.
fn close(registry: &mut TagRegistry, links: &[Vec<Link>], errors: &mut Vec<TagError>) {
    let mut visits = vec![Visit::New; links.len()];
    for root in 0..links.len() {
        // Each step is a tag and how many of its links have been followed.
        let mut trail = Vec::from_iter((visits[root] == Visit::New).then_some((root, 0)));
        while let Some((tag, followed)) = trail.pop() {
            let Some(link) = links[tag].get(followed) else {
                let implied = registry.carrier_mask(links[tag].iter().map(|link| link.target));
                registry.tags[tag].closure.union_with(&implied);
                visits[tag] = Visit::Closed;
                continue;
            };
            visits[tag] = Visit::Open;
            trail.push((tag, followed + 1));
            let target = link.target.index();
            match visits[target] {
                Visit::New => trail.push((target, 0)),
                Visit::Open if errors.len() < MAX_ERRORS => {
                    let ring = trail.iter().skip_while(|step| step.0 != target);
                    errors.push(cycle(registry, link.target, ring.map(|&(tag, followed)| links[tag][followed - 1])));
                }
                Visit::Open | Visit::Closed => {}
            }
        }
    }
}

fn cycle<'a>(registry: &TagRegistry, start: TagId, ring: impl Iterator<Item = Link<'a>>) -> TagError {
    let (mut message, mut place) = (format!("types cannot lead back to themselves: {}", registry.name(start)), None);
    for link in ring {
        message.extend([" -> ", registry.name(link.target)]);
        place = place.or(link.written_at);
    }
    let error = TagError::new(TagErrorCode::Cycle, message);
    match place {
        Some((name, field, position)) => error.in_item(field, position).in_definition(name),
        None => error,
    }
}
