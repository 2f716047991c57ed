//! The paths in a mod's definitions. A game loads what content names, and a loaded resource can carry a script.

use foldhash::HashSet;

use super::ModLayer;
use crate::json::{Data, Node, Origin};
use crate::package::files::root_length;
use crate::package::{Library, join};
use crate::problem::{Report, clip};

/// A mod's pictures are named `mod://<packageId>/<path>`, wherever it is installed.
pub(crate) const MOD_SCHEME: &str = "mod://";
const GODOT_SCHEMES: [&str; 3] = ["res://", "uid://", "user://"];
const PICTURE_FIELDS: [&str; 2] = ["art", "iconPath"];
const PICTURE_ENDINGS: [&str; 4] = [".png", ".jpg", ".jpeg", ".webp"];

/// Every Godot path that the game's own content names.
pub(in crate::package) struct GamePaths(HashSet<String>);

impl GamePaths {
    pub(in crate::package) fn of(library: &Library) -> Self {
        let texts = library.shelves.iter().flat_map(|shelf| shelf.texts()).filter(|text| text.contains("://"));
        Self(texts.flat_map(|text| text.split('"')).filter(|part| is_godot_path(part)).map(str::to_owned).collect())
    }
}

fn is_godot_path(text: &str) -> bool {
    let start = |scheme: &str| text.trim_start().get(..scheme.len());
    GODOT_SCHEMES.iter().any(|scheme| start(scheme).is_some_and(|start| start.eq_ignore_ascii_case(scheme)))
}

/// The definition with its pictures named by [`MOD_SCHEME`]. Any path that a mod may not name is reported.
pub(in crate::package) fn confine_paths(layer: &ModLayer, origin: Origin, report: &mut Report) -> Origin {
    let mut refuse =
        |node: &Node, why| report.add(|| origin.for_long_form().problem_at_value(node, "forbidden_path", why));
    let changed = origin.node().and_then(|node| confined(layer, node, &mut refuse));
    changed.map_or_else(|| origin.clone(), |node| origin.with_node(node))
}

/// None if it stays as it is.
fn confined(layer: &ModLayer, node: &Node, refuse: &mut impl FnMut(&Node, String)) -> Option<Node> {
    if let Some(text) = node.as_str() {
        let renamed = path_for(layer, text, PICTURE_FIELDS.iter().any(|field| node.is_field(field)));
        return renamed.map_err(|why| refuse(node, why)).ok()?.map(|path| node.with_data(Data::text(path)));
    }
    let mut changed = None;
    for (index, child) in node.children().iter().enumerate() {
        if let Some(child) = confined(layer, child, refuse) {
            changed.get_or_insert_with(|| node.children().to_vec())[index] = child;
        }
    }
    let rebuild = if matches!(node.data, Data::Array(_)) { Data::Array } else { Data::Object };
    changed.map(|children| node.with_data(rebuild(children.into())))
}

fn path_for(layer: &ModLayer, text: &str, is_picture: bool) -> Result<Option<String>, String> {
    if is_godot_path(text) && !layer.game_paths.0.contains(text) {
        return Err(format!(
            "a mod may name only those files of the game that its content names, and not `{}`",
            clip(text)
        ));
    } else if !is_picture || text.is_empty() || is_godot_path(text) || text.starts_with(MOD_SCHEME) {
        return Ok(None);
    }
    let path = join("", text);
    if root_length(&path) > 0 || path.split('/').next() == Some("..") {
        Err(format!("`{}` lies outside the mod; give a path from the mod's own folder", clip(text)))
    } else if !PICTURE_ENDINGS.iter().any(|ending| path.to_ascii_lowercase().ends_with(ending)) {
        Err(format!("a mod's picture is a PNG, JPEG or WebP file, and not `{}`", clip(text)))
    } else {
        Ok(Some(format!("{MOD_SCHEME}{}/{path}", layer.id)))
    }
}
