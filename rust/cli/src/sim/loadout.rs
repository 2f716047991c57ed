//! Loadout files: what Godot's editor saves, or JSON.

use std::path::Path;

use cardwright_core::deck::Loadout;

use crate::failure::Failure;

const FORMAT_VERSION: u32 = 1;

pub(super) fn read(path: &Path) -> Result<Loadout, Failure> {
    let text = super::report::read_text(path)?;
    let loadout = match text.trim_start().starts_with("[gd_resource") {
        true => from_resource(&text),
        false => serde_json::from_str(&text).map_err(|error| error.to_string()),
    };
    loadout.map_err(|reason| Failure::new("damaged_loadout", format!("{} is no loadout: {reason}", path.display())))
}

fn from_resource(text: &str) -> Result<Loadout, String> {
    let property = |name: &str| text.split_once(&format!("\n{name} = ")).map(|(_, rest)| rest);
    let version = property("format_version").and_then(|rest| rest.lines().next()?.trim().parse::<u32>().ok());
    if let Some(version) = version.filter(|version| *version > FORMAT_VERSION) {
        return Err(format!("it has format version {version}, and this release reads up to {FORMAT_VERSION}"));
    }
    let quoted = property("selection").and_then(|rest| rest.strip_prefix('"')).ok_or("it has no `selection`")?;
    let (mut selection, mut characters) = (String::new(), quoted.chars());
    loop {
        match characters.next().ok_or("its `selection` is cut short")? {
            '"' => return Loadout::from_text(&selection),
            '\\' => selection.extend(characters.next()),
            other => selection.push(other),
        }
    }
}
