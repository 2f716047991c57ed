//! Lays the types out on pages, and writes a table for each.

use std::collections::BTreeMap;

use anyhow::{Result, ensure};
use heck::ToKebabCase;
use serde_json::Value;

use super::Pages;
use super::outline::Page;
use super::types::{Field, Types, items, mentions, target, text, values};

const NOTICE: &str = "<!-- `cargo xtask reference` writes this page from the doc comments of the definitions. -->";

pub(super) fn pages(types: &Types, outline: &[Page]) -> Result<Pages> {
    let mut homes: BTreeMap<_, _> =
        outline.iter().flat_map(|page| page.types.iter().map(|name| (*name, page.file))).collect();
    let unknown: Vec<_> = homes.keys().filter(|name| types.get(name).is_null()).collect();
    ensure!(unknown.is_empty(), "the outline of the reference names types that no schema has: {unknown:?}");
    let mut contents = Vec::new();
    for page in outline {
        let mut names = Vec::new();
        page.types.iter().for_each(|name| place(types, name, page.file, &mut homes, &mut names));
        contents.push(names);
    }
    let homeless: Vec<_> = types.with_sections().filter(|name| !homes.contains_key(name)).collect();
    ensure!(homeless.is_empty(), "add these types to the outline of the reference: {homeless:?}");
    let wanted: Vec<_> = types.with_sections().collect();
    let write = |(page, mut names): (&Page, Vec<&str>)| {
        names.retain(|name| wanted.contains(name) || page.types.contains(name));
        (page.file.to_owned(), Writer { types, homes: &homes, file: page.file }.page(page, &names))
    };
    Ok(outline.iter().zip(contents).map(write).collect())
}

/// Adds a type to a page, followed by the types that it leads to and that no page has yet.
fn place<'a>(
    types: &'a Types,
    name: &'a str,
    file: &'a str,
    homes: &mut BTreeMap<&'a str, &'a str>,
    names: &mut Vec<&'a str>,
) {
    names.push(name);
    for inner in mentions(types.get(name)) {
        if !homes.contains_key(inner) {
            homes.insert(inner, file);
            place(types, inner, file, homes, names);
        }
    }
}

struct Writer<'a> {
    types: &'a Types,
    /// The file that each type is on.
    homes: &'a BTreeMap<&'a str, &'a str>,
    file: &'a str,
}

impl Writer<'_> {
    fn page(&self, page: &Page, names: &[&str]) -> String {
        let links: Vec<_> = page.types.iter().map(|name| self.link(name)).collect();
        let mut blocks = vec![format!("# {}", page.title), NOTICE.to_owned(), page.introduction.to_owned()];
        blocks.extend((links.len() > 1).then(|| links.join(" · ")));
        blocks.extend(names.iter().flat_map(|name| self.section(name)).filter(|block| !block.is_empty()));
        blocks.join("\n\n") + "\n"
    }

    /// A type's heading, paragraphs and tables, of which some may be empty.
    fn section(&self, name: &str) -> Vec<String> {
        let schema = self.types.get(name);
        let mut blocks = vec![format!("## {}", title(name)), one_line(text(&schema["description"]))];
        blocks.extend(schema.get("anyOf").map(|_| format!("Written as: {}.", self.shape(schema))));
        blocks.push(self.fields(&self.types.fields(schema)));
        let rows = values(schema).into_iter().map(|(value, meaning)| [format!("`{value}`"), one_line(meaning)]);
        blocks.push(table(["Value", "Meaning"], rows));
        let variants = self.types.variants(schema);
        for variant in &variants {
            let first_alike = variants.iter().find(|other| other.fields == variant.fields).unwrap_or(variant);
            let fields = if first_alike.name == variant.name || variant.fields.is_empty() {
                self.fields(&variant.fields)
            } else {
                format!("It has the same fields as `{}`.", first_alike.name)
            };
            blocks.extend([format!("### Type `{}`", variant.name), one_line(variant.description), fields]);
        }
        blocks
    }

    fn fields(&self, fields: &[Field]) -> String {
        let row = |Field { name, schema, is_required }: &Field| {
            let default = if *is_required { "required".to_owned() } else { literal(&schema["default"]) };
            [format!("`{name}`"), self.shape(schema), default, one_line(text(&schema["description"]))]
        };
        table(["Field", "Type", "Default", "Meaning"], fields.iter().map(row))
    }

    /// What may be written for a schema, in a few words.
    fn shape(&self, schema: &Value) -> String {
        let mut options = self.options(schema);
        match options.pop() {
            None => "any JSON".to_owned(),
            Some(only) if options.is_empty() => only,
            Some(last) => format!("{} or {last}", options.join(", ")),
        }
    }

    fn options(&self, schema: &Value) -> Vec<String> {
        if let Some(name) = target(schema) {
            return if self.types.has_section(name) {
                vec![self.link(name)]
            } else {
                self.options(self.types.get(name))
            };
        }
        let mut options: Vec<_> = values(schema).iter().map(|(value, _)| format!("`{value}`")).collect();
        if options.is_empty() {
            let names = [&schema["type"]].into_iter().chain(items(&schema["type"]));
            options.extend(names.filter_map(|name| self.plain_type(text(name), schema)));
            options.extend(items(&schema["anyOf"]).flat_map(|option| self.options(option)));
        }
        options
    }

    /// None for `null`, which any optional field takes.
    fn plain_type(&self, name: &str, schema: &Value) -> Option<String> {
        let within = |inner| match self.options(inner).len() {
            0 | 1 => self.shape(inner),
            _ => format!("({})", self.shape(inner)),
        };
        Some(match name {
            "string" => "text".to_owned(),
            "boolean" => "boolean".to_owned(),
            "number" | "integer" => format!("{name}{}", range(schema)),
            "array" => format!("list of {}", within(&schema["items"])),
            "object" if schema.get("properties").is_some() => "an object with these fields".to_owned(),
            "object" => format!("map of {}", within(&schema["additionalProperties"])),
            _ => return None,
        })
    }

    fn link(&self, name: &str) -> String {
        let file = self.homes.get(name).filter(|file| **file != self.file).unwrap_or(&"");
        format!("[{}]({file}#{})", title(name), title(name).to_kebab_case())
    }
}

/// `CardTriggerDefinition` becomes "Card trigger".
fn title(name: &str) -> String {
    let words = name.trim_end_matches("Definition").to_kebab_case().replace('-', " ");
    let (first, rest) = words.split_at(if words == "ai" { 2 } else { 1 });
    first.to_uppercase() + rest
}

fn range(schema: &Value) -> String {
    match (schema["minimum"].as_f64(), schema["maximum"].as_f64()) {
        (Some(minimum), Some(maximum)) => format!(" from {minimum} to {maximum}"),
        (Some(minimum), None) => format!(" from {minimum}"),
        (None, Some(maximum)) => format!(" up to {maximum}"),
        (None, None) => String::new(),
    }
}

/// A default as content would write it, or nothing for one that is empty or has parts.
fn literal(value: &Value) -> String {
    match value {
        Value::Bool(truth) => format!("`{truth}`"),
        Value::Number(number) => number.as_f64().map(|number| format!("`{number}`")).unwrap_or_default(),
        Value::String(text) if !text.is_empty() => format!("`{text}`"),
        _ => String::new(),
    }
}

fn one_line(description: &str) -> String {
    description.replace('\n', " ")
}

/// Nothing, if there are no rows.
fn table<const N: usize>(heading: [&str; N], rows: impl Iterator<Item = [String; N]>) -> String {
    let line = |cells: [String; N]| format!("| {} |", cells.map(|cell| cell.replace('|', "\\|")).join(" | "));
    let rows: Vec<_> = rows.map(line).collect();
    let top = [heading, ["---"; N]].map(|cells| line(cells.map(str::to_owned)));
    if rows.is_empty() { String::new() } else { [top.join("\n"), rows.join("\n")].join("\n") }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    const OUTLINE: &[Page] = &[
        Page { file: "pets.md", title: "Pets", introduction: "About pets.", types: &["PetDefinition"] },
        Page { file: "toys.md", title: "Toys", introduction: "About toys.", types: &["ChewToy"] },
    ];

    fn types() -> Types {
        let toy = |name: &str, own: &str| {
            json!({ "description": format!("A {name}."), "required": ["type"], "properties": {
                "type": { "const": name }, "worn": { "type": "boolean", "default": false }, own: { "type": "string" } } })
        };
        Types::new(vec![json!({ "additionalProperties": {}, "$defs": {
            "PetDefinition": { "description": "An\nanimal.", "required": ["size"], "properties": {
                "legs": { "type": ["integer", "null"], "minimum": 0, "maximum": 8, "default": 4.0, "description": "a|b" },
                "mood": { "anyOf": [{ "$ref": "#/$defs/Mood" }, { "type": "null" }] },
                "size": { "$ref": "#/$defs/Size" },
                "toys": { "type": "array", "items": { "anyOf": [{ "type": "string" }, { "$ref": "#/$defs/ChewToy" }] } } } },
            "Size": { "type": "string", "enum": ["Small", "Large"] },
            "Mood": { "oneOf": [{ "enum": ["Calm"] }, { "const": "Wild", "description": "It bites." }] },
            "ChewToy": { "oneOf": [toy("ball", "colour"), toy("rope", "knot")] },
        } })])
    }

    #[test]
    fn a_page_has_its_types_and_those_that_only_it_leads_to() {
        let expected = r"About pets.

## Pet

An animal.

| Field | Type | Default | Meaning |
| --- | --- | --- | --- |
| `size` | `Small` or `Large` | required |  |
| `legs` | integer from 0 to 8 | `4` | a\|b |
| `mood` | [Mood](#mood) |  |  |
| `toys` | list of (text or [Chew toy](toys.md#chew-toy)) |  |  |

## Mood

| Value | Meaning |
| --- | --- |
| `Calm` |  |
| `Wild` | It bites. |
";
        assert_eq!(pages(&types(), OUTLINE).unwrap()["pets.md"], format!("# Pets\n\n{NOTICE}\n\n{expected}"));
    }

    #[test]
    fn the_fields_that_all_variants_share_are_listed_once() {
        let page = &pages(&types(), OUTLINE).unwrap()["toys.md"];
        let starts: Vec<_> = page.lines().filter(|line| line.starts_with("###") || line.starts_with("| `")).collect();
        let names: Vec<_> = starts.iter().filter_map(|line| line.split('`').nth(1)).collect();
        assert_eq!(names, ["worn", "ball", "colour", "rope", "knot"]);
    }

    #[test]
    fn a_type_that_no_page_leads_to_is_an_error() {
        let error = pages(&types(), &OUTLINE[1..]).unwrap_err().to_string();
        assert!(error.ends_with(r#"["Mood", "PetDefinition"]"#), "{error}");
    }
}
