//! Adds definitions to a library: ids, and who may replace or patch what.

use std::collections::BTreeSet;

use super::kind::{OVERRIDE, check_id};
use super::library::Library;
use super::mods::{ModLayer, confine_paths};
use super::shelf::Shelf;
use super::stored::Stored;
use crate::json::{Cleaned, Data, Node, Origin, Shapes, Stage, clean, is_list_change, merge_patch};
use crate::problem::{Problem, Report, clip, nearest, suggest};

/// One source of definitions: a package, a scenario's inline content or a save's.
#[derive(Clone, Default)]
pub(super) struct Layer {
    pub(super) number: usize,
    /// The layers of its dependencies, direct or not.
    pub(super) below: BTreeSet<usize>,
    pub(super) is_inline: bool,
    pub(super) dialect: Option<super::dialect::Dialect>,
    pub(super) of_mod: Option<ModLayer>,
}

#[derive(Clone, Copy, PartialEq)]
enum Override {
    Replace,
    Patch,
}

impl Library {
    /// Reports a problem that leaves some definitions unread.
    pub(super) fn give_up(&mut self, problem: Problem) {
        self.is_complete = false;
        self.report.add(|| problem);
    }

    /// Adds an object that maps kinds to their definitions.
    pub(super) fn add_kinds(&mut self, origin: &Origin, layer: &Layer) {
        for member in self.members(origin, "kinds of content to their definitions") {
            let place = origin.member(member);
            match self.shelves.iter().position(|shelf| member.is_field(shelf.kind.name)) {
                Some(_) if member.is_null() => {}
                Some(shelf) => self.add_definitions(shelf, &place, layer),
                None => {
                    let meant = suggest(member.key(), self.shelves.iter().map(|shelf| shelf.kind.name));
                    let message = format!("`{}` is not a kind of content", clip(member.key()));
                    self.give_up(place.key_problem("unknown_kind", message).suggesting(meant));
                }
            }
        }
    }

    /// Adds an object that maps ids to definitions of one kind.
    pub(super) fn add_definitions(&mut self, shelf: usize, origin: &Origin, layer: &Layer) {
        let members = self.members(origin, "ids to definitions");
        let shelf = &mut self.shelves[shelf];
        let (kind, most) = (shelf.kind.name, shelf.kind.most);
        shelf.reserve(members.size_hint().1.unwrap_or(0).min(most));
        let shapes = (shelf.kind.shapes)();
        let mut adding =
            Adding { shelf, shapes: &shapes, layer, report: &mut self.report, is_complete: self.is_complete };
        for member in members {
            let place = origin.member(member);
            if adding.report.is_full() || !adding.shelf.has_room_for(member.key()) {
                let message = format!("content may define at most {most} `{kind}`");
                return self.give_up(place.key_problem("too_many_definitions", message));
            }
            adding.definition(member, place);
        }
    }

    fn members<'a>(&mut self, origin: &'a Origin, what: &str) -> impl Iterator<Item = &'a Node> + use<'a> {
        if let Some(node) = origin.node().filter(|node| !matches!(node.data, Data::Object(_))) {
            let message = format!("this must be an object that maps {what}, not {}", node.describe());
            self.give_up(origin.problem(&[], "wrong_type", message));
        }
        origin.node().into_iter().flat_map(Node::members).filter(|member| member.key() != "$schema")
    }
}

struct Adding<'a> {
    shelf: &'a mut Shelf,
    shapes: &'a Shapes,
    layer: &'a Layer,
    report: &'a mut Report,
    is_complete: bool,
}

impl Adding<'_> {
    fn definition(&mut self, node: &Node, place: Origin) {
        let (id, id_field) = (node.key(), self.shelf.kind.id_field);
        if let Err(message) = check_id(id) {
            self.report.add(|| place.key_problem("invalid_id", message));
        }
        self.check_id_field(node, &place);
        let mode = self.override_mode(node, &place);
        let is_allowed = self.check_permission(id, mode, &place);
        let mut origin = place.without(|member| member.is_field(id_field) || member.is_field(OVERRIDE));
        if let Some(of_mod) = &self.layer.of_mod {
            origin = confine_paths(of_mod, origin, self.report);
            if mode.is_some() {
                self.shelf.changes.note(id, &origin, mode == Some(Override::Patch), self.layer, self.report);
            }
        }
        if let Some(dialect) = self.layer.dialect {
            origin = dialect.translate(self.shapes, &origin, mode == Some(Override::Patch));
        }
        if mode == Some(Override::Patch) && !is_allowed {
            return;
        } else if mode == Some(Override::Patch) {
            match self.shelf.get(id) {
                Some(base) => {
                    check_inherited_lists(&base.cleaned.origin, &origin, self.report);
                    origin = merge_patch(self.shapes, &base.cleaned.origin, &origin);
                }
                None => {
                    // Half a definition cannot be checked, but its id should resolve.
                    let cleaned = clean(self.shapes, origin, Stage::Written, &mut Report::default());
                    return self.store(id, Cleaned { is_whole: false, has_short_forms: false, ..cleaned });
                }
            }
        }
        let cleaned = clean(self.shapes, origin, Stage::Written, self.report);
        if is_allowed {
            self.store(id, cleaned);
        }
    }

    fn store(&mut self, id: &str, cleaned: Cleaned) {
        self.shelf.put(Stored::new(id, cleaned, self.layer.number, self.layer.is_inline));
    }

    /// The place and value of a field that the loader reads itself.
    fn own_field<'n>(&mut self, node: &'n Node, place: &Origin, name: &str) -> Option<(Origin, &'n Node)> {
        let mut written = node.members().iter().filter(|member| member.is_field(name));
        let first = written.next().filter(|member| !member.is_null());
        for repeat in written {
            self.report.add(|| place.member(repeat).key_problem("duplicate_key", format!("`{name}` is given twice")));
        }
        first.map(|member| (place.member(member), member))
    }

    fn check_id_field(&mut self, node: &Node, place: &Origin) {
        let name = self.shelf.kind.id_field;
        if let Some((place, field)) = self.own_field(node, place, name)
            && field.as_str() != Some(node.key())
        {
            let message = format!(
                "`{name}` must repeat the key `{}` or be left out, but is {}",
                clip(node.key()),
                field.describe()
            );
            self.report.add(|| place.problem(&[], "id_mismatch", message));
        }
    }

    fn override_mode(&mut self, node: &Node, place: &Origin) -> Option<Override> {
        let (place, field) = self.own_field(node, place, OVERRIDE)?;
        let written = field.as_str().unwrap_or_default();
        if written.eq_ignore_ascii_case("replace") {
            return Some(Override::Replace);
        }
        if !written.eq_ignore_ascii_case("patch") {
            let message = format!("`{OVERRIDE}` must be replace or patch, not {}", field.describe());
            self.report.add(|| {
                place.problem(&[], "unknown_value", message).suggesting(nearest(written, ["replace", "patch"]))
            });
        }
        // Treat a misspelt value as a patch, which causes the fewest further problems.
        Some(Override::Patch)
    }

    /// Whether the definition may be stored under its id, given any that is there already.
    fn check_permission(&mut self, id: &str, mode: Option<Override>, place: &Origin) -> bool {
        let Some(existing) = self.shelf.get(id) else {
            if mode.is_some() && self.is_complete {
                self.report.add(|| {
                    let message = format!("no dependency defines `{}`, so there is nothing to override", clip(id));
                    let meant = nearest(id, self.shelf.ids_as_added());
                    place.key_problem("nothing_to_override", message).suggesting(meant)
                });
            }
            return true;
        };
        let of_mod = self.layer.of_mod.as_ref();
        let first = || existing.cleaned.origin.key_problem("", String::new()).place();
        let advice = match (of_mod.is_some() || self.layer.below.contains(&existing.layer), mode) {
            _ if existing.layer == self.layer.number => "",
            _ if self.layer.is_inline => return true,
            (true, Some(_)) => return true,
            // Two mods may well have come upon the same id.
            _ if of_mod.is_some_and(|own| existing.layer >= own.first) => {
                self.report.warn(|| {
                    let message =
                        format!("`{}` is also defined at {}, and this loads later and wins", clip(id), first());
                    place.key_problem("mod_conflict", message)
                });
                return true;
            }
            (true, None) => "; to change it, add \"$override\": \"replace\" or \"patch\"",
            (false, _) => "; only a package that depends on that one may override it",
        };
        self.report.add(|| {
            place.key_problem("duplicate_id", format!("`{}` is already defined at {}{advice}", clip(id), first()))
        });
        false
    }
}

/// Patches come before inheritance, so adding to a list that is only inherited would replace it.
fn check_inherited_lists(base: &Origin, patch: &Origin, report: &mut Report) {
    let Some((base, parent)) = base.node().and_then(|base| Some((base, base.field("extends")?))) else { return };
    let changes = patch.node().into_iter().flat_map(Node::members).filter(|member| is_list_change(member));
    for change in changes.filter(|change| base.field(change.key()).is_none()) {
        let message =
            format!("this list is inherited; patch the definition that has it, such as {}", parent.describe());
        report.add(|| patch.member(change).key_problem("nothing_to_override", message));
    }
}
