//! Finds tags' names in what was written. It goes by the names of fields, so a new `...Tags` field needs no code here.

use std::collections::BTreeMap;

use cardwright_tags::TagRegistry;

use super::{Index, Location};
use crate::definitions::kind;
use crate::json::{Data, Origin, Step};

/// Fields whose text is for people or for the game, so that a tag's name in them is not a use of the tag.
const FREE_FIELDS: [&str; 10] = [
    "description",
    "displayName",
    "name",
    "metadata",
    "customData",
    "presentation",
    "renamedFrom",
    "grades",
    "keep",
    "renew",
];
const KEYED_BY_TAG: [&str; 2] = ["adds", "changes"];
const LOOKUPS: [&str; 2] = ["has_tag", "tag_count"];

#[derive(Debug, Default)]
pub(super) struct TagUses(BTreeMap<String, Vec<Origin>>);

impl TagUses {
    pub(super) fn note_definition(&mut self, kind: &str, id: &str, origin: &Origin) {
        if kind == kind::TAGS {
            self.note(id, origin);
        }
        self.walk(origin, kind == kind::TAGS || kind == kind::TAG_RULES);
    }

    /// Tracks, like rules, hold no text but tags' names outside the free fields.
    pub(super) fn note_tag_file(&mut self, document: &Origin) {
        let sections =
            [("tags", kind::TAGS), ("values", kind::TAGS), ("rules", kind::TAG_RULES), ("tracks", kind::TAG_RULES)];
        for (section, kind) in sections {
            let section = document.child(Step::Field(section));
            for member in section.node().into_iter().flat_map(|node| node.members()) {
                self.note_definition(kind, member.key(), &section.member(member));
            }
        }
    }

    fn note(&mut self, name: &str, origin: &Origin) {
        self.0.entry(name.to_owned()).or_default().push(origin.clone());
    }

    fn walk(&mut self, origin: &Origin, holds_tags: bool) {
        let Some(node) = origin.node() else { return };
        match (&node.data, node.as_str()) {
            (_, Some(name)) if holds_tags => self.note(name, origin),
            (_, Some(formula)) => looked_up(formula).for_each(|name| self.note(name, origin)),
            (Data::Array(items), _) => {
                (0..items.len()).for_each(|index| self.walk(&origin.child(Step::Index(index)), holds_tags));
            }
            _ => {
                for member in
                    node.members().iter().filter(|member| !FREE_FIELDS.iter().any(|name| member.is_field(name)))
                {
                    if holds_tags && KEYED_BY_TAG.iter().any(|name| member.is_field(name)) {
                        let amounts = origin.member(member);
                        member.members().iter().for_each(|amount| self.note(amount.key(), &amounts.member(amount)));
                        continue;
                    }
                    self.walk(&origin.member(member), holds_tags || member.key().to_lowercase().ends_with("tags"));
                }
            }
        }
    }
}

/// The second argument of each `has_tag` and `tag_count`.
fn looked_up(formula: &str) -> impl Iterator<Item = &str> {
    formula.match_indices('(').filter_map(|(start, _)| {
        let function = formula[..start].trim_end().rsplit(|c: char| !c.is_alphanumeric() && c != '_').next()?;
        LOOKUPS.iter().find(|lookup| function.eq_ignore_ascii_case(lookup))?;
        let (_, tag) = formula[start..].split_once(')')?.0.rsplit_once(',')?;
        Some(tag.trim().trim_matches(['"', '\'']))
    })
}

impl Index {
    /// Each place that names the tag or a descendant, in the order of files and lines. Names from before a rename
    /// count, as `registry` knows them.
    pub fn tag_uses(&self, registry: &TagRegistry, tag: &str) -> Vec<Location> {
        let is_meant = |written: &str| {
            let name = registry.id(written).map_or(written, |id| registry.name(id));
            name.strip_prefix(tag).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
        };
        let uses = self.tag_uses.0.iter().filter(|(written, _)| is_meant(written)).flat_map(|(_, uses)| uses);
        let mut places: Vec<_> = uses.map(Location::of).collect();
        places.sort_by(|a, b| (&a.file, a.line, a.column).cmp(&(&b.file, b.line, b.column)));
        places.dedup();
        places
    }
}
