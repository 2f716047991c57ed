//! What a half-typed name in a formula could become.

use std::collections::BTreeSet;

use super::fields::Field;
use super::formula_ids::{LOOKUPS, Name, as_part, names_in};
use super::{PackageEditor, kind_named, last_field};
use crate::Content;
use crate::definitions::kind;
use crate::formula::{AGGREGATES, ARITHMETIC};
use crate::json::{Node, Step};

const VARIABLES: &str = include_str!("variables.txt");
const ACTORS: [&str; 2] = ["owner|source|target|run|candidate", "event.source|target"];
const COLLECTIONS: [&str; 4] = ["enemies", "allies", "actors", "selection"];
const MAX_WORDS: usize = 200;

/// The words that could stand at the end of a formula's text.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Completion {
    /// Each word replaces the text from this byte on.
    pub start: usize,
    /// Sorted, and at most 200. One that needs more ends in `.` or `(`.
    pub words: Vec<String>,
}

impl PackageEditor {
    /// Completes `typed`, the text before the caret, for the formula at `path`. With `content`, the package as it last
    /// compiled, it also knows zones, stats and tags, and leaves out the variables that the place cannot read.
    pub fn complete_formula(
        &self,
        content: Option<&Content>,
        kind: &str,
        id: &str,
        path: &[Step],
        typed: &str,
    ) -> Completion {
        let holds = kind_named(kind).map_or("", |kind| Field::named(kind.name, last_field(path)).holds);
        let Some(Name { parts, looked_up, is_collection }) = names_in(holds, typed).pop() else {
            return Completion::default();
        };
        let lists = Lists { editor: self, content, definition: self.find(kind, id).map(|found| found.written()) };
        let (last, earlier) = (parts[parts.len() - 1].clone(), &parts[..parts.len() - 1]);
        let begun = if looked_up.is_some() { parts[0].start..last.end } else { last };
        let start = begun.start - usize::from(typed[..begun.start].ends_with(['"', '\'']));
        let begun = typed[begun].to_lowercase();
        let is_begun = |word: &str| word.trim_start_matches(['"', '\'']).to_lowercase().starts_with(&begun);

        let mut words = BTreeSet::new();
        if let Some(kind) = looked_up {
            let quoted = |id: String| if id.contains('\'') { as_part(&id) } else { format!("'{id}'") };
            words.extend(lists.get(kind).into_iter().map(quoted));
        } else {
            let earlier: Vec<_> = earlier.iter().map(|part| &typed[part.clone()]).collect();
            // Within a call over a collection, more can be read than at the formula's own place.
            let content = content.filter(|_| earlier.is_empty() && !typed.contains('('));
            let is_hidden = |example: &str| {
                let refusal = content.and_then(|content| self.check_formula(content, kind, id, path, example).err());
                refusal.is_some_and(|refusal| refusal.contains("cannot be read here"))
            };
            for pattern in patterns() {
                for (word, example) in lists.next_words(&pattern, &earlier) {
                    if is_begun(&word) && !words.contains(&word) && !is_hidden(&example) {
                        words.insert(word);
                    }
                }
            }
            if earlier.is_empty() {
                let functions = ARITHMETIC.into_iter().chain(AGGREGATES).chain(LOOKUPS.map(|(name, _)| name));
                words.extend(functions.map(|name| format!("{name}(")));
            }
            if earlier.is_empty() && is_collection {
                let named =
                    ["zones", kind::CARD_QUERIES, kind::ACTOR_QUERIES].into_iter().flat_map(|list| lists.get(list));
                words.extend(named.map(|id| as_part(&id)).chain(COLLECTIONS.map(str::to_owned)));
            }
        }
        Completion { start, words: words.into_iter().filter(|word| is_begun(word)).take(MAX_WORDS).collect() }
    }
}

/// Each variable, as its parts.
fn patterns() -> impl Iterator<Item = Vec<&'static str>> {
    VARIABLES.lines().filter(|line| !line.starts_with('#')).flat_map(|line| match line.strip_prefix("<actor>.") {
        Some(rest) => ACTORS.iter().map(|actor| actor.split('.').chain(rest.split('.')).collect()).collect(),
        None => vec![line.split('.').collect()],
    })
}

struct Lists<'a> {
    editor: &'a PackageEditor,
    content: Option<&'a Content>,
    definition: Option<&'a Node>,
}

impl Lists<'_> {
    /// The words that can follow the `earlier` parts in a pattern, each with a whole variable that begins with it.
    fn next_words(&self, pattern: &[&str], earlier: &[&str]) -> Vec<(String, String)> {
        let fits = |(part, typed): (&&str, &&str)| {
            part.starts_with('<') || part.split('|').any(|word| word.eq_ignore_ascii_case(typed))
        };
        let Some([next, rest @ ..]) = pattern.get(earlier.len()..).filter(|_| pattern.iter().zip(earlier).all(fits))
        else {
            return Vec::new();
        };
        let Some(rest) = rest.iter().map(|part| self.words(part).into_iter().next()).collect::<Option<Vec<_>>>() else {
            return Vec::new();
        };
        let words = self.words(next).into_iter().map(|word| if rest.is_empty() { word } else { word + "." });
        words.map(|word| (word.clone(), word + &rest.join("."))).collect()
    }

    fn words(&self, part: &str) -> Vec<String> {
        match part.strip_prefix('<').and_then(|rest| rest.strip_suffix('>')) {
            Some(list) => self.get(list).iter().map(|id| as_part(id)).collect(),
            None => part.split('|').map(str::to_owned).collect(),
        }
    }

    fn get(&self, list: &str) -> Vec<String> {
        let names = self.content.and_then(|content| content.any_rules().ok()).map(|rules| &rules.names);
        let mut found: Vec<&str> = Vec::new();
        match (list, names, self.definition) {
            ("zones", Some(names), _) => found.extend(names.zones.texts()),
            ("stats", Some(names), _) => found.extend(names.stats.texts()),
            ("values", Some(names), _) => found.extend(names.values.texts()),
            (kind::TAGS, Some(names), _) => found.extend(names.tags.names()),
            ("own-values", _, Some(own)) => {
                found.extend(own.field("values").into_iter().flat_map(Node::members).map(Node::key))
            }
            ("outputs", _, Some(own)) => texts_of("outputId", own, &mut found),
            ("inputs", _, Some(own)) => texts_of("inputId", own, &mut found),
            (kind, ..) => found.extend(self.editor.all(kind).into_keys()),
        }
        found.into_iter().map(str::to_owned).collect()
    }
}

fn texts_of<'n>(field: &str, node: &'n Node, found: &mut Vec<&'n str>) {
    found.extend(node.as_str().filter(|_| node.is_field(field)));
    node.children().iter().for_each(|child| texts_of(field, child, found));
}
