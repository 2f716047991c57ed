//! Where an id is used, and giving it another in all those places.

use serde::Serialize;

use super::definitions::under_id;
use super::document::Document;
use super::fields::{ACTOR, CARD, COLLECTION, Field, TESTS};
use super::formula_ids::with_ids;
use super::plan::Plan;
use super::walk::Walk;
use super::{Edit, Found, PackageEditor, definitions_in, kind_named};
use crate::definitions::kind;
use crate::index::Location;
use crate::json::{Data, Node, Step};
use crate::package::{OVERRIDE, Piece, join, pieces};
use crate::problem::clip;

/// A place that refers to a definition.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Use {
    /// Where it is.
    #[serde(flatten)]
    pub location: Location,
    /// The kind of the definition that it lies in; empty in a test.
    pub kind: &'static str,
    /// That definition's id; empty in a test.
    pub id: String,
}

#[derive(Clone, Copy)]
struct Renaming<'a> {
    kind: &'a str,
    old: &'a str,
    new: &'a str,
    /// A test that stages its actors gives them ids of their own.
    has_own_actors: bool,
}

impl Renaming<'_> {
    /// What a text becomes, if it refers to the definition.
    fn text(self, holds: &str, text: &str) -> Option<String> {
        self.id(holds, text).or_else(|| with_ids(holds, text, |holds, id| self.id(holds, id)))
    }

    fn id(self, holds: &str, text: &str) -> Option<String> {
        holds.split('|').find_map(|holds| {
            let ending = text.strip_prefix(self.old);
            let is_numbered =
                |ending: &str| ending.strip_prefix('_').is_some_and(|number| number.parse::<u16>().is_ok());
            let ending = match (holds, self.kind) {
                (CARD, _) => return self.card_with_upgrades(text),
                (kind::TAGS, kind::TAGS) => ending.filter(|ending| ending.is_empty() || ending.starts_with('.')),
                (COLLECTION, kind::CARD_QUERIES | kind::ACTOR_QUERIES) => ending.filter(|ending| ending.is_empty()),
                (kind::UPGRADES, kind::CARDS) => ending.filter(|ending| *ending == "+"),
                (kind::NAMED_EFFECTS, kind::NAMED_EFFECTS) => text.eq_ignore_ascii_case(self.old).then_some(""),
                (ACTOR, kind::ENTITIES) => {
                    ending.filter(|ending| !self.has_own_actors && (ending.is_empty() || is_numbered(ending)))
                }
                _ => ending.filter(|ending| holds == self.kind && ending.is_empty()),
            };
            Some(format!("{}{}", self.new, ending?))
        })
    }

    /// For `strike`, and for `strike with strike+, ember`.
    fn card_with_upgrades(self, text: &str) -> Option<String> {
        self.id(kind::CARDS, text).or_else(|| {
            let (card, upgrades) = text.split_once(" with")?;
            let upgrades = upgrades.split(',').map(|written| (kind::UPGRADES, written));
            let parts = [(kind::CARDS, card)].into_iter().chain(upgrades);
            let renamed =
                |(holds, part): (_, &str)| self.id(holds, part.trim()).map(|new| part.replacen(part.trim(), &new, 1));
            parts.clone().find_map(renamed)?;
            let parts: Vec<_> = parts.map(|part| renamed(part).unwrap_or_else(|| part.1.to_owned())).collect();
            Some(format!("{} with{}", parts[0], parts[1..].join(",")))
        })
    }
}

impl PackageEditor {
    /// Each place in the package, its dependencies and its tests that refers to the definition.
    pub fn uses(&self, kind: &str, id: &str) -> Vec<Use> {
        let (renaming, mut uses) = (Renaming { kind, old: id, new: id, has_own_actors: false }, Vec::new());
        for found in self.mentioning(id, kind) {
            let origin = found.parsed.origin.member(found.written());
            self.renamed(found, renaming, &mut |path| {
                let (kind, id) = found.document.kind.map_or(("", ""), |kind| (kind.name, found.written().key()));
                // The way through a test starts at its top.
                let path = if kind.is_empty() { &path[1..] } else { path };
                let location = Location::of(&path.iter().fold(origin.clone(), |place, &step| place.child(step)));
                uses.push(Use { location, kind, id: id.to_owned() });
            });
        }
        uses
    }

    /// Gives a definition another id wherever this package and its tests use it, and leaves a redirect for saves.
    pub fn rename(&self, kind: &str, id: &str, new_id: &str) -> Result<Edit, String> {
        let (own, mut plan) = (self.require_own(kind, id)?, Plan::new(self));
        if id == new_id {
            return plan.finish();
        } else if let Some(base) = self.find_all(kind, id).find(|found| !found.document.is_own) {
            return Err(format!(
                "`{}` overrides a definition in {}, so it keeps that id",
                clip(id),
                base.document.path
            ));
        } else if kind == kind::REDIRECTS {
            return Err("redirects are filed under the name of their kind".to_owned());
        }
        self.check_id(kind, new_id)?;
        for document in self.documents.iter().filter(|document| document.is_own) {
            document.parsed().map_err(|why| format!("a file that may use `{}` is faulty: {why}", clip(id)))?;
        }
        let renaming = Renaming { kind, old: id, new: new_id, has_own_actors: false };
        for found in self.mentioning(id, kind).filter(|found| found.document.is_own) {
            let mut is_used = false;
            let mut definition = self.renamed(found, renaming, &mut |_| is_used = true);
            // A tag's descendants are renamed with it.
            let key = found.document.is_of(kind).then(|| renaming.id(kind, found.written().key())).flatten();
            if let Some(key) = &key {
                definition = under_id(kind_named(kind)?, &definition, key)?;
            }
            if key.is_some() && found.written().key() == own.written().key() {
                definition = match kind {
                    kind::NAMED_EFFECTS => with_own_name(&definition, id, new_id),
                    kind::TAGS => with_earlier_name(&definition, id)?,
                    _ => definition,
                };
            }
            if is_used || key.is_some() {
                plan.replace(&found, Some(definition));
            }
        }
        if kind != kind::TAGS {
            self.redirect(&mut plan, kind, Some(id), Some(new_id))?;
        }
        plan.finish()
    }

    /// The definitions that hold the id's text anywhere, which is far quicker to tell than whether they use it. The
    /// fields at the top of a test count as its definitions.
    fn mentioning<'a>(&'a self, id: &'a str, kind: &str) -> impl Iterator<Item = Found<'a>> {
        let is_any_case = kind == kind::NAMED_EFFECTS;
        let mentions = move |text: &str| text.contains(id) || (is_any_case && text.eq_ignore_ascii_case(id));
        let documents = self.documents.iter().filter(|document| document.kind.is_some() || self.is_tested_by(document));
        documents.flat_map(definitions_in).filter(move |found| found.written().has_text(&mentions))
    }

    fn is_tested_by(&self, test: &Document) -> bool {
        let packages =
            test.parsed().ok().and_then(|parsed| parsed.top.field("packages")).map_or(&[][..], Node::children);
        packages.iter().filter_map(Node::as_str).any(|package| join(&join(&test.path, ".."), package) == self.dir)
    }

    /// The definition with its references renamed. `note` is told the way to each.
    fn renamed(&self, found: Found, renaming: Renaming, note: &mut dyn FnMut(&[Step])) -> Node {
        let stages = |case: &Node| case.field("actors").is_some();
        let top = &found.parsed.top;
        let has_own_actors = found.document.kind.is_none()
            && (stages(top) || top.field("cases").is_some_and(|cases| cases.children().iter().any(stages)));
        let id_field = found.document.kind.map(|kind| kind.id_field);
        let mut visit = |path: &[Step], field: Field, text: &str| {
            let is_own_id =
                matches!((path, id_field), ([Step::Field(key)], Some(name)) if key.eq_ignore_ascii_case(name));
            let renamed = Renaming { has_own_actors, ..renaming }.text(field.holds, text);
            renamed.filter(|_| !is_own_id).inspect(|_| note(path))
        };
        let definition = found.definition();
        match found.document.kind {
            Some(kind) => Walk::new(self.arguments(), &mut visit).definition(kind.name, &definition),
            None => {
                let test = Node::object([definition]);
                Walk::new(self.arguments(), &mut visit).definition(TESTS, &test).members()[0].clone()
            }
        }
    }

    /// Keeps the package's redirects true as `old` goes, `new` comes, or the one becomes the other.
    pub(super) fn redirect(
        &self,
        plan: &mut Plan,
        kind: &str,
        old: Option<&str>,
        new: Option<&str>,
    ) -> Result<(), String> {
        let found = self.find(kind::REDIRECTS, kind);
        let own = found.filter(|found| found.document.is_own);
        let before = own.map_or_else(
            || Node::object(found.map(|_| Node::string("patch").with_key(OVERRIDE))).with_key(kind),
            |own| own.definition(),
        );
        let mut entries = before.members().to_vec();
        // An id that exists is never redirected, so what led through it must now go straight on.
        if let Some(position) = entries.iter().position(|entry| Some(entry.key()) == new) {
            let through = entries.remove(position);
            entries
                .iter_mut()
                .filter(|entry| entry.as_str() == new)
                .for_each(|entry| *entry = entry.with_value(&through));
        }
        match (old, new) {
            (Some(old), Some(new)) => {
                entries.retain(|entry| entry.key() != old);
                entries.push(Node::string(new).with_key(old));
            }
            (Some(old), None) => {
                let mut gone = vec![old.to_owned()];
                while let Some(id) = gone.pop() {
                    gone.extend(
                        entries.extract_if(.., |entry| entry.as_str() == Some(&id)).map(|entry| entry.key().to_owned()),
                    );
                }
            }
            (None, _) => {}
        }
        let after = before.with_children(entries);
        match own {
            _ if after.same_value(&before) || kind == kind::REDIRECTS => {}
            Some(own) => plan.replace(&own, Some(after)),
            None => plan.add(kind_named(kind::REDIRECTS)?, after)?,
        }
        Ok(())
    }
}

/// A named effect reads the value beside its name by that name.
pub(super) fn with_own_name(node: &Node, old: &str, new: &str) -> Node {
    let uses_it = |text: &&str| pieces(text).any(|piece| piece == Piece::Term(old) || piece == Piece::Pasted(old));
    if let Some(text) = node.as_str().filter(|_| node.is_field("description")) {
        let renamed = |text: String, end| text.replace(&format!("{{{old}{end}"), &format!("{{{new}{end}"));
        node.with_data(Data::text(['}', ':'].into_iter().fold(text.to_owned(), renamed)))
    } else if let Some(text) = node.as_str().filter(uses_it) {
        let renamed = |name| if name == old { new } else { name };
        let parts = pieces(text).map(|piece| match piece {
            Piece::Text(text) => text.replace('$', "$$"),
            Piece::Term(name) => format!("${}", renamed(name)),
            Piece::Pasted(name) => format!("${{{}}}", renamed(name)),
        });
        node.with_data(Data::text(parts.collect::<String>()))
    } else if node.children().is_empty() {
        node.clone()
    } else {
        node.with_children(node.children().iter().map(|child| with_own_name(child, old, new)))
    }
}

/// Saves and scripts find a tag by its `renamedFrom`, and not by a redirect.
fn with_earlier_name(tag: &Node, old: &str) -> Result<Node, String> {
    let earlier = tag.member("renamedFrom").map_or(&[][..], Node::children).iter();
    let earlier = earlier.filter(|name| name.as_str() != Some(tag.key())).cloned().chain([Node::string(old)]);
    tag.updated(&[Step::Field("renamedFrom")], Some(&Node::new(Data::Array(earlier.collect()))))
}
