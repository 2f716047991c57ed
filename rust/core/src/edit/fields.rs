//! What the texts in each field are: ids of which kind, tags, formulas or art. Pickers, uses and renames all go by this.

use std::sync::LazyLock;

use foldhash::HashMap;

use crate::package::takes_formula;

const TABLE: &str = include_str!("fields.txt");

/// Stands for scenario files where a kind is asked for.
pub(super) const TESTS: &str = "tests";
/// Nothing that refers to anything.
pub(super) const DATA: &str = "data";
pub(super) const FORMULA: &str = "formula";
/// A formula that starts with the name of a zone or a query.
pub(super) const COLLECTION: &str = "collection";
/// Effects, which may be short forms.
pub(super) const EFFECTS: &str = "effects";
/// An entity's id, with a number after it if several are in the fight.
pub(super) const ACTOR: &str = "actor";
/// A card as a scenario names it, perhaps with upgrades.
pub(super) const CARD: &str = "card";
/// A scenario's own definitions, by kind and id.
pub(super) const CONTENT: &str = "content";
/// An id of the kind that it is written in.
const SAME: &str = "same";

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Field {
    /// What a text in it is; empty if the table does not say.
    pub(super) holds: &'static str,
    /// What its keys are, if it is a map.
    pub(super) keys: Option<&'static str>,
}

/// By name, in lower case.
static FIELDS: LazyLock<HashMap<String, Field>> = LazyLock::new(|| {
    let lines = TABLE.lines().filter(|line| !line.starts_with('#')).filter_map(|line| line.split_once(": "));
    let entries = lines.flat_map(|(names, holds)| {
        let (keys, holds) = holds.split_once(" > ").map_or((None, holds), |(keys, holds)| (Some(keys), holds));
        names.split(' ').map(move |name| (name.to_ascii_lowercase(), Field { holds, keys }))
    });
    entries.collect()
});
/// The entries that start with `*`.
static ENDINGS: LazyLock<Vec<(&str, Field)>> =
    LazyLock::new(|| FIELDS.iter().filter_map(|(name, field)| Some((name.strip_prefix('*')?, *field))).collect());

impl Field {
    pub(super) const fn holding(holds: &'static str) -> Self {
        Self { holds, keys: None }
    }

    /// As [`named`](Self::named), knowing whether its value is a list.
    pub(super) fn of(kind: &'static str, name: &str, is_list: bool) -> Self {
        let as_list = is_list.then(|| FIELDS.get(&format!("{}[]", name.to_ascii_lowercase()))).flatten();
        as_list.copied().unwrap_or_else(|| Self::named(kind, name))
    }

    /// The field of that name, in any letter case, in a definition of that kind. The empty name is the whole definition.
    pub(super) fn named(kind: &'static str, name: &str) -> Self {
        let lower = name.to_ascii_lowercase();
        let by_ending = || ENDINGS.iter().find(|(ending, _)| lower.ends_with(ending)).map(|(_, field)| field);
        let of_kind = FIELDS.get(&format!("{kind}/{lower}")).or_else(|| FIELDS.get(&format!("{kind}/*")));
        match of_kind.or_else(|| FIELDS.get(&lower)).or_else(by_ending) {
            Some(Field { holds: SAME, .. }) => Self::holding(kind),
            Some(field) => *field,
            None => Self::holding(if takes_formula(name) { FORMULA } else { "" }),
        }
    }
}
