//! The duel and the standard rules as one package, with every id renamed and every amount doubled.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;

use anyhow::{Context, Result};
use serde_json::{Map, Value, json};
use tempfile::TempDir;

use crate::files;

const AMOUNTS: [&str; 5] = ["flatValue", "statusStacks", "cost", "defaultMax", "health"];
/// Under these keys, the text is the engine's own.
const BUILT_IN: [&str; 2] = ["instanceSetId", "cardDefinitionId"];
/// The duel uses neither short forms nor histories.
const LEFT_OUT: [&str; 4] = ["package.json", "events.json", "named-effects.json", "histories.json"];
const RESOURCE_TAG: &str = "effect.resource.";

/// Backwards, so that ids also sort in another order.
pub(super) fn renamed(id: &str) -> String {
    format!("x{}", id.chars().rev().collect::<String>())
}

pub(super) fn of_the_duel() -> Result<TempDir> {
    let mut definitions = BTreeMap::new();
    for package in ["content/standard", "content/duel"].map(|path| files::repository().join(path)) {
        for name in files::list(&package)?.into_iter().filter(|name| !LEFT_OUT.contains(&name.as_str())) {
            let text = fs::read_to_string(package.join(&name))?;
            let text: String = text.lines().filter(|line| !line.trim_start().starts_with("//")).collect();
            definitions.insert(name, serde_json::from_str::<Value>(&text)?);
        }
    }
    definitions.get_mut("runs.json").context("the duel has no run")?["duel"]["modeId"] = json!("standard");
    let mut ids = BTreeSet::new();
    // Formulas name the rules, and are not rewritten.
    for (_, file) in definitions.iter().filter(|(name, _)| *name != "rules.json") {
        ids.extend(file.as_object().into_iter().flat_map(Map::keys).cloned());
        collect_ids("", file, &mut ids);
    }
    let folder = TempDir::new()?;
    files::write(&folder.path().join("package.json"), r#"{ "packageId": "disguise", "version": "1.0.0" }"#)?;
    for (name, file) in &definitions {
        files::write(&folder.path().join(name), &disguised("", file, &ids).to_string())?;
    }
    Ok(folder)
}

fn collect_ids(key: &str, value: &Value, ids: &mut BTreeSet<String>) {
    match value {
        Value::String(id) if key == "tags" || (key.ends_with("Id") && !BUILT_IN.contains(&key)) => {
            ids.insert(id.clone());
        }
        Value::Array(items) => items.iter().for_each(|item| collect_ids(key, item, ids)),
        Value::Object(fields) => fields.iter().for_each(|(key, field)| collect_ids(key, field, ids)),
        _ => {}
    }
}

fn disguised(key: &str, value: &Value, ids: &BTreeSet<String>) -> Value {
    let rename = |text: &str| match text.strip_prefix(RESOURCE_TAG) {
        Some(resource) => format!("{RESOURCE_TAG}{}", renamed(resource)),
        None if ids.contains(text) => renamed(text),
        None => text.to_owned(),
    };
    match value {
        Value::String(text) => rename(text).into(),
        Value::Number(amount) if AMOUNTS.contains(&key) => amount.as_i64().map(|amount| 2 * amount).into(),
        Value::Array(items) => items.iter().map(|item| disguised(key, item, ids)).collect(),
        Value::Object(fields) => fields.iter().map(|(key, field)| (rename(key), disguised(key, field, ids))).collect(),
        other => other.clone(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ids_are_renamed_and_amounts_doubled() {
        let folder = of_the_duel().unwrap();
        let cards: Value = serde_json::from_slice(&fs::read(folder.path().join("cards.json")).unwrap()).unwrap();
        let effects = json!([
            { "type": "DAMAGE", "flatValue": 16 },
            { "type": "APPLY_STATUS", "statusId": "xelbarenluv", "statusStacks": 4 }
        ]);
        let smash = json!({ "displayName": "Smash", "cost": 4, "tags": ["xkcatta"], "effects": effects });
        assert_eq!(cards["xhsams"], smash);
    }
}
