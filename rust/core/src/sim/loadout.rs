//! Loadout files: what Godot's editor saves, or JSON.

use serde::Deserialize;
use serde_json::Value;

use super::file::{FileError, decode};
use crate::deck::Loadout;
use crate::json;

/// Room for tens of thousands of cards.
const MAX_BYTES: usize = 1 << 20;

/// Reads a `DeckLoadout`'s `.tres` or its `selection`, a deck code, or a [`Loadout`] in JSON.
/// `name` is what an error calls the file.
pub fn read_loadout(name: &str, bytes: &[u8]) -> Result<Loadout, FileError> {
    let damaged = |reason| FileError { code: "damaged_loadout", message: format!("{name} is no loadout: {reason}") };
    let text = decode(name, bytes, MAX_BYTES, damaged)?;
    match text.trim_start() {
        start if start.starts_with("[gd_resource") => {}
        start if start.starts_with(Loadout::CODE_PREFIX) => {
            return Loadout::from_code(start).map_err(|error| damaged(error.message));
        }
        start if start.strip_prefix('[').is_some_and(|group| group.starts_with(char::is_alphabetic)) => {
            return Loadout::from_text(&text).map_err(damaged);
        }
        _ => return from_json(&text).map_err(damaged),
    }
    let version = property(&text, "format_version").and_then(|rest| rest.lines().next()?.trim().parse::<u64>().ok());
    if let Some(version) = version.filter(|version| *version > Loadout::FORMAT_VERSION.into()) {
        let newest = Loadout::FORMAT_VERSION;
        let message = format!("{name} has format version {version}, and this release reads up to {newest}");
        return Err(FileError { code: "newer_loadout", message });
    }
    from_resource(&text).map_err(damaged)
}

fn from_json(text: &str) -> Result<Loadout, String> {
    // Try serde_json first, which gives the place of a wrong field. If the syntax stops it, use the content reader,
    // which accepts comments and trailing commas.
    match serde_json::from_str(text) {
        Err(error) if !error.is_data() => {}
        strict => return strict.map_err(|error| error.to_string()),
    }
    let read = json::read::<Value>("", text.as_bytes());
    match read.problems.first() {
        Some(problem) => Err(format!("{} at line {} column {}", problem.message, problem.line, problem.column)),
        None => Loadout::deserialize(read.value.unwrap_or_default()).map_err(|error| error.to_string()),
    }
}

/// The rest of a resource's text, from the value of a property.
fn property<'t>(text: &'t str, name: &str) -> Option<&'t str> {
    let mut lines = text.match_indices('\n').map(|(at, _)| text[at + 1..].trim_start_matches([' ', '\t']));
    lines.find_map(|line| Some(line.strip_prefix(name)?.trim_start().strip_prefix('=')?.trim_start()))
}

fn from_resource(text: &str) -> Result<Loadout, String> {
    let quoted = property(text, "selection").and_then(|rest| rest.strip_prefix('"')).ok_or("it has no `selection`")?;
    let (mut selection, mut characters) = (String::new(), quoted.chars());
    let mut next = || characters.next().ok_or("its `selection` is cut short");
    loop {
        selection.push(match next()? {
            '"' => return Loadout::from_text(&selection),
            '\\' => match next()? {
                'n' => '\n',
                'r' => '\r',
                't' => '\t',
                escaped @ ('"' | '\'' | '\\') => escaped,
                other => return Err(format!("its `selection` has the escape `\\{other}`; write the character itself")),
            },
            other => other,
        });
    }
}
