//! The stage that compares what we call with the API of the oldest Godot that we claim, and of the newest.
//!
//! Only one Godot can be run here. Scripts are compared by name, so a member that is new on one class but old on
//! another goes unnoticed.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Result, ensure};
use gdextension_api::{version_4_4 as oldest, version_4_6 as tested, version_4_7 as newest};
use serde_json::Value;

use crate::files;
use crate::godot::Project;

/// The folders of the Godot project that users get, or copy from.
const SHIPPED: [&str; 3] = ["addons/cardwright", "demo", "tag_demo"];
const MEMBERS: [&str; 6] = ["methods", "properties", "members", "signals", "constants", "enums"];

/// Each class and each of its members, by both names.
struct Api(BTreeMap<(String, String), Value>);

impl Api {
    fn read(json: &str) -> Result<Self> {
        let api: Value = serde_json::from_str(json)?;
        let global =
            serde_json::json!({ "name": "", "methods": api["utility_functions"], "enums": api["global_enums"] });
        let mut entries = BTreeMap::new();
        for class in list(&api["classes"]).chain(list(&api["builtin_classes"])).chain([&global]) {
            let members = MEMBERS.iter().flat_map(|kind| list(&class[kind]));
            for member in members.flat_map(|member| list(&member["values"]).chain([member])) {
                entries.insert((name(class), name(member)), member.clone());
            }
            entries.insert((name(class), name(class)), Value::Null);
        }
        Ok(Self(entries))
    }

    /// Each name, with the most arguments that a method of that name takes.
    fn names(&self) -> BTreeMap<&str, usize> {
        let mut names = BTreeMap::new();
        for ((_, name), member) in &self.0 {
            let most = if member["is_vararg"] == true { usize::MAX } else { list(&member["arguments"]).count() };
            names.entry(name.as_str()).and_modify(|other: &mut usize| *other = most.max(*other)).or_insert(most);
        }
        names
    }

    /// Whether it gives a library the method that `older` describes.
    fn binds(&self, key: &(String, String), older: &Value) -> bool {
        let has_hash = |method: &Value| {
            list(&method["hash_compatibility"]).chain([&method["hash"]]).any(|hash| *hash == older["hash"])
        };
        self.0.get(key).is_some_and(has_hash)
    }
}

fn list(value: &Value) -> std::slice::Iter<'_, Value> {
    value.as_array().map_or([].iter(), |items| items.iter())
}

fn name(entry: &Value) -> String {
    entry["name"].as_str().unwrap_or_default().to_owned()
}

pub(super) fn check() -> Result<()> {
    let oldest = Api::read(&oldest::load_extension_api_json())?;
    let tested = Api::read(&tested::load_extension_api_json())?;
    let newest = Api::read(&newest::load_extension_api_json())?;
    let mut problems = lost_bindings(&oldest, &tested, &newest);
    let mut sources = Vec::new();
    for folder in SHIPPED.map(|folder| Project::source_folder().join(folder)) {
        for file in files::list(&folder)? {
            if [".gd", ".tscn", ".tres"].iter().any(|ending| file.ends_with(ending)) {
                sources.push((files::read(&folder.join(&file))?, file));
            }
        }
    }
    sources.push((own_methods()?, "the extension.gd".to_owned()));
    problems.extend(missing_in("the oldest Godot", &oldest, &tested, &sources));
    problems.extend(missing_in("the newest Godot", &newest, &tested, &sources));
    ensure!(problems.is_empty(), "{}", problems.join("\n"));
    Ok(())
}

/// A script that declares the extension's methods, some of which share a name with one of Godot's.
fn own_methods() -> Result<String> {
    let (folder, mut script) = (files::repository().join("rust/godot/src"), String::new());
    for file in files::list(&folder)? {
        let source = files::read(&folder.join(file))?;
        let methods = source.split("#[func").skip(1).filter_map(|rest| words(rest.split_once(" fn ")?.1).next());
        script.extend(methods.map(|(method, _)| format!("func {method}\n")));
    }
    Ok(script)
}

/// The library is built against the oldest API, and looks up whole classes as it loads. The tested Godot shows that it
/// loads there, so what matters is what the newest has lost since.
fn lost_bindings(oldest: &Api, tested: &Api, newest: &Api) -> Vec<String> {
    /// Lost too, but gdext has no bindings for it.
    const UNBOUND: [&str; 3] = ["AudioEffectSpectrumAnalyzer", "ImageTexture", "PortableCompressedTexture2D"];
    let methods = oldest.0.iter().filter(|(_, method)| method["hash"].is_number() && method["is_virtual"] != true);
    let lost = methods.filter(|(key, method)| tested.binds(key, method) && !newest.binds(key, method));
    let bound = lost.filter(|((class, _), _)| !UNBOUND.contains(&class.as_str()));
    bound.map(|((class, method), _)| format!("the newest Godot has no {class}.{method} for the library")).collect()
}

/// What the `sources`, each a text and its file, take from the `tested` API that the `other` lacks.
fn missing_in(title: &str, other: &Api, tested: &Api, sources: &[(String, String)]) -> Vec<String> {
    let (theirs, ours) = (other.names(), tested.names());
    let codes: Vec<_> = sources.iter().map(|(text, file)| (code_in(text, file), file)).collect();
    let mut declared = BTreeSet::new();
    for (code, _) in &codes {
        let mut last = "";
        for (word, rest) in words(code) {
            // Every variable and parameter has a type.
            if ["func", "signal", "const", "enum", "class", "class_name"].contains(&last) || rest.starts_with(": ") {
                declared.insert(word);
            }
            last = word;
        }
    }
    let mut problems = BTreeSet::new();
    for (code, file) in &codes {
        for (word, rest) in words(code).filter(|(word, _)| !declared.contains(word)) {
            match (theirs.get(word), ours.get(word)) {
                (None, Some(_)) => _ = problems.insert(format!("{file}: {title} has no `{word}`")),
                (Some(most), Some(more)) if more > most && argument_count(rest) > *most => {
                    problems.insert(format!("{file}: in {title}, `{word}` takes at most {most} arguments"));
                }
                _ => {}
            }
        }
    }
    problems.into_iter().collect()
}

/// Without comments and texts. A name in quotes is how a script asks whether Godot has it, but a scene's `type` is not.
fn code_in(text: &str, file: &str) -> String {
    let (mut code, mut end) = (String::new(), None);
    let mut letters = text.chars();
    while let Some(letter) = letters.next() {
        match (end, letter) {
            (Some('"' | '\''), '\\') => _ = letters.next(),
            (Some(wanted), _) if letter == wanted => {
                end = None;
                code.push(letter);
            }
            (Some(_), _) => {}
            (None, '#') => end = Some('\n'),
            (None, '"' | '\'') if file.ends_with(".gd") || !code.ends_with("type=") => end = Some(letter),
            (None, '"') => code.extend(letters.by_ref().take_while(|letter| *letter != '"')),
            (None, _) => code.push(letter),
        }
    }
    code
}

/// Each name, and what follows it.
fn words(mut code: &str) -> impl Iterator<Item = (&str, &str)> {
    let is_part = |letter: char| letter.is_alphanumeric() || letter == '_';
    std::iter::from_fn(move || {
        let start = &code[code.find(is_part)?..];
        let word;
        (word, code) = start.split_at(start.find(|letter| !is_part(letter)).unwrap_or(start.len()));
        Some((word, code))
    })
}

/// Those of the call whose bracket `code` begins with.
fn argument_count(code: &str) -> usize {
    let (mut depth, mut count, mut is_between) = (0, 0, true);
    for letter in code.strip_prefix('(').unwrap_or_default().chars().filter(|letter| !letter.is_whitespace()) {
        if depth == 0 && letter == ')' {
            break;
        }
        count += usize::from(is_between);
        is_between = depth == 0 && letter == ',';
        depth += i32::from("([{".contains(letter)) - i32::from(")]}".contains(letter));
    }
    count
}

#[cfg(test)]
mod tests {
    use super::*;

    fn api(methods: &str) -> Api {
        Api::read(&format!(r#"{{"classes": [{{"name": "Node", "methods": [{methods}]}}]}}"#)).unwrap()
    }

    #[test]
    fn a_newer_name_or_argument_is_found_in_code_but_not_in_texts() {
        let old = api(r#"{"name": "focus"}"#);
        let new = api(r#"{"name": "focus", "arguments": [{}]}, {"name": "fold"}"#);
        let found = |text: &str, file: &str| missing_in("it", &old, &new, &[(text.to_owned(), file.to_owned())]);
        assert_eq!(found("node.fold()", "a.gd"), ["a.gd: it has no `fold`"]);
        assert_eq!(found("[node name=\"A\" type=\"fold\"]", "a.tscn").len(), 1);
        assert_eq!(found("focus([1, 2])", "a.gd"), ["a.gd: in it, `focus` takes at most 0 arguments"]);
        assert!(found("focus() # fold\nhas_method(\"fold\")", "a.gd").is_empty());
        assert!(found("func fold():\n\tfold()", "a.gd").is_empty());
    }

    #[test]
    fn a_method_is_lost_if_its_hash_is_gone() {
        let old = api(r#"{"name": "go", "hash": 1}"#);
        let lost = |newest| lost_bindings(&old, &old, &api(newest)).len();
        assert_eq!(lost(r#"{"name": "go", "hash": 2, "hash_compatibility": [1]}"#), 0);
        assert_eq!((lost(r#"{"name": "go", "hash": 2}"#), lost("")), (1, 1));
    }
}
