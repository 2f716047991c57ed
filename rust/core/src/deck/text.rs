//! A loadout as text. Godot writes an array on one line but keeps a string's line breaks, so text is what diffs well.
//!
//! `[group]` or `[group: module]` begins a group, and each other line is one copy of a card. Groups and cards are
//! sorted. An id with unusual characters is a JSON string.
//!
//! A collection begins with the reserve, and each of its lines has a copy's instance, its card and its upgrades. A
//! group whose minimum was waived begins with `[group: waived]`.

use std::collections::{BTreeMap, BTreeSet};

use super::collection::Collected;
use super::{Collection, Loadout, LoadoutCard};
use crate::problem::clip;
use crate::state::MAX_CARD_EDITS;

const WAIVED: &str = "waived";
const MAX_COLLECTED: usize = 65_536;

fn is_plain(character: char) -> bool {
    character.is_alphanumeric() || "_-.+".contains(character)
}

fn spell(id: &str) -> String {
    if !id.is_empty() && id.chars().all(is_plain) { id.to_owned() } else { serde_json::Value::from(id).to_string() }
}

impl Loadout {
    /// The `format_version` of the `DeckLoadout` files that this release writes.
    pub const FORMAT_VERSION: u32 = 1;

    /// As the `selection` of a `DeckLoadout` file. Instances are left out: they mean something only within one run.
    pub fn to_text(&self) -> String {
        write(self)
    }

    /// Reads that form, or says which line is wrong.
    pub fn from_text(text: &str) -> Result<Self, String> {
        read(text)
    }
}

impl Collection {
    /// As the `owned_cards` of a `DeckLoadout` file. It is never empty.
    pub fn to_text(&self) -> String {
        let mut groups: BTreeMap<_, _> = self.waived.iter().map(|id| (Some(id), String::new())).collect();
        for (instance, copy) in &self.copies {
            let ids: Vec<_> = [&copy.id].into_iter().chain(&copy.upgrades).map(|id| spell(id)).collect();
            *groups.entry(copy.group.as_ref()).or_default() += &format!("{instance} {}\n", ids.join(" "));
        }
        let mut text = "\n".to_owned();
        for (group, lines) in groups {
            let note = |id: &str| if self.waived.contains(id) { format!(": {WAIVED}") } else { String::new() };
            text.extend(group.iter().map(|id| format!("[{}{}]\n", spell(id), note(id))).chain([lines]));
        }
        text
    }

    /// Reads that form, or says which line is wrong.
    pub fn from_text(text: &str) -> Result<Self, String> {
        let (mut copies, mut waived, mut group) = (BTreeMap::new(), BTreeSet::new(), None);
        for (line, number) in lines(text) {
            let fault = |reason: &str| format!("line {number} of `owned_cards`, `{}`, {reason}", clip(line));
            if let Some((id, note)) = heading(line).filter(|(_, note)| note.as_ref().is_none_or(|note| note == WAIVED))
            {
                waived.extend(note.map(|_| id.clone()));
                group = Some(id);
                continue;
            }
            let (instance, id, upgrades) = copy(line)
                .ok_or_else(|| fault("is not `[group]`, or a number from 1 with a card id and its upgrades"))?;
            if copies.insert(instance, Collected { id, upgrades, group: group.clone() }).is_some() {
                return Err(fault("repeats a number"));
            } else if copies.len() > MAX_COLLECTED {
                return Err(fault(&format!("is past the limit of {MAX_COLLECTED} cards")));
            }
        }
        Ok(Self { copies, waived })
    }
}

fn copy(line: &str) -> Option<(u32, String, Vec<String>)> {
    let (number, rest) = line.split_once(char::is_whitespace)?;
    let ((id, mut rest), mut upgrades) = (take_id(rest)?, Vec::new());
    while !rest.is_empty() {
        let (upgrade, after) = take_id(rest).filter(|_| upgrades.len() < MAX_CARD_EDITS)?;
        upgrades.push(upgrade);
        rest = after;
    }
    Some((number.parse().ok().filter(|number| *number > 0)?, id, upgrades))
}

/// The lines that are not blank, with their line numbers. Any style of line ending is accepted.
fn lines(text: &str) -> impl Iterator<Item = (&str, usize)> {
    text.lines().flat_map(|line| line.split('\r')).map(str::trim).zip(1..).filter(|(line, _)| !line.is_empty())
}

fn write(loadout: &Loadout) -> String {
    let mut text = String::new();
    for (id, group) in &loadout.groups {
        let module = group.module.as_ref().map(|module| format!(": {}", spell(module))).unwrap_or_default();
        text += &format!("\n[{}{module}]\n", spell(id));
        let mut cards: Vec<_> = group.cards.iter().map(|card| spell(&card.id) + "\n").collect();
        cards.sort();
        text.extend(cards);
    }
    text
}

/// The id at the start of `text`, and what follows it.
fn take_id(text: &str) -> Option<(String, &str)> {
    let text = text.trim_start();
    let (id, length) = if text.starts_with('"') {
        let mut strings = serde_json::Deserializer::from_str(text).into_iter::<String>();
        (strings.next()?.ok()?, strings.byte_offset())
    } else {
        let length = text.find(|character| !is_plain(character)).unwrap_or(text.len());
        (text[..length].to_owned(), length)
    };
    (length > 0).then(|| (id, text[length..].trim_start()))
}

fn whole_id(text: &str) -> Option<String> {
    take_id(text).filter(|(_, rest)| rest.is_empty()).map(|(id, _)| id)
}

fn heading(line: &str) -> Option<(String, Option<String>)> {
    let (group, rest) = take_id(line.strip_prefix('[')?.strip_suffix(']')?)?;
    Some((group, if rest.is_empty() { None } else { Some(whole_id(rest.strip_prefix(':')?)?) }))
}

fn read(text: &str) -> Result<Loadout, String> {
    let (mut loadout, mut current) = (Loadout::default(), None);
    for (line, number) in lines(text) {
        let fault = |reason: &str| format!("line {number} of `selection`, `{line}`, {reason}");
        if let Some((group, module)) = heading(line) {
            if loadout.groups.contains_key(&group) {
                return Err(fault("repeats a group"));
            }
            loadout.groups.entry(group.clone()).or_default().module = module;
            current = Some(group);
        } else {
            let card = whole_id(line).ok_or_else(|| fault("is not a card id, `[group]` or `[group: module]`"))?;
            let group = current.clone().ok_or_else(|| fault("comes before the first `[group]`"))?;
            loadout.groups.entry(group).or_default().cards.push(LoadoutCard::new(card, None));
        }
    }
    Ok(loadout)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_id_survives_the_text() {
        for id in ["jab", "épée", "two words", "[a: b]", "line\nbreak", "\"", ""] {
            let json = serde_json::json!({ "groups": { id: { "module": id, "cards": [id, id] } } });
            let loadout: Loadout = serde_json::from_value(json).unwrap();
            assert_eq!(read(&write(&loadout)), Ok(loadout));
            let copy = |group| Collected { id: id.into(), upgrades: vec![id.into(), "sharp".into()], group };
            let collection = Collection {
                copies: [(1, copy(Some(id.into()))), (7, copy(None))].into(),
                waived: [id.into(), "empty".into()].into(),
            };
            assert_eq!(Collection::from_text(&collection.to_text()), Ok(collection));
        }
    }
}
