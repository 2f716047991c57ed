//! Loadout files: what Godot's editor saves, or JSON.

use std::path::Path;

use cardwright_core::deck::Loadout;

use crate::failure::Failure;

pub(super) fn read(path: &Path) -> Result<Loadout, Failure> {
    let text = super::report::read_text(path)?;
    let version = property(&text, "format_version").and_then(|rest| rest.lines().next()?.trim().parse::<u32>().ok());
    if let Some(version) = version.filter(|version| *version > Loadout::FORMAT_VERSION) {
        let (file, newest) = (path.display(), Loadout::FORMAT_VERSION);
        let message = format!("{file} has format version {version}, and this release reads up to {newest}");
        return Err(Failure::new("newer_loadout", message));
    }
    let loadout = match text.trim_start().starts_with("[gd_resource") {
        true => from_resource(&text),
        false => serde_json::from_str(&text).map_err(|error| error.to_string()),
    };
    loadout.map_err(|reason| Failure::new("damaged_loadout", format!("{} is no loadout: {reason}", path.display())))
}

/// The rest of a resource's text, from the value of a property.
fn property<'t>(text: &'t str, name: &str) -> Option<&'t str> {
    text.split_once(&format!("\n{name} = ")).map(|(_, rest)| rest)
}

fn from_resource(text: &str) -> Result<Loadout, String> {
    let quoted = property(text, "selection").and_then(|rest| rest.strip_prefix('"')).ok_or("it has no `selection`")?;
    let (mut selection, mut characters) = (String::new(), quoted.chars());
    loop {
        match characters.next().ok_or("its `selection` is cut short")? {
            '"' => return Loadout::from_text(&selection),
            '\\' => selection.extend(characters.next()),
            other => selection.push(other),
        }
    }
}
