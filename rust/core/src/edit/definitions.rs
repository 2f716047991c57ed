//! Changes within a definition, and making and deleting whole ones.

use super::fields::Field;
use super::formula_ids::with_own_value;
use super::plan::Plan;
use super::walk::Walk;
use super::{Edit, Found, PackageEditor, WrittenValue, kind_named};
use crate::definitions::kind;
use crate::json::{Data, MAX_DEPTH, Node, Step, merge_patch};
use crate::package::{Kind, OVERRIDE, check_id};
use crate::problem::clip;

const VALUES: Step = Step::Field("values");

impl PackageEditor {
    /// Sets the value at `path`, making any lists and objects on the way. The empty path is the whole definition.
    pub fn set_value(&self, kind: &str, id: &str, path: &[Step], value: &WrittenValue) -> Result<Edit, String> {
        self.change(kind, id, path, |definition| definition.updated(path, Some(&value.0)))
    }

    /// Removes the value at `path`, if there is one.
    pub fn remove_value(&self, kind: &str, id: &str, path: &[Step]) -> Result<Edit, String> {
        self.change(kind, id, path, |definition| definition.updated(path, None))
    }

    /// Adds an element to a list. `path` ends in the index that it gets.
    pub fn insert_value(&self, kind: &str, id: &str, path: &[Step], value: &WrittenValue) -> Result<Edit, String> {
        self.change_list(kind, id, path, |elements, index| {
            (index <= elements.len()).then(|| elements.insert(index, value.0.clone()))
        })
    }

    /// Moves the element at `path` within its list, so that it has the index `to`.
    pub fn move_value(&self, kind: &str, id: &str, path: &[Step], to: usize) -> Result<Edit, String> {
        self.change_list(kind, id, path, |elements, index| {
            let moved = (index.max(to) < elements.len()).then(|| elements.remove(index))?;
            elements.insert(to, moved);
            Some(())
        })
    }

    /// Gives the member at `path` another key, in the same place. If it is one of the definition's `values`, the
    /// definition's formulas, texts and upgrade follow.
    pub fn rename_key(&self, kind: &str, id: &str, path: &[Step], new: &str) -> Result<Edit, String> {
        self.change(kind, id, path, |definition| {
            let ([parent @ .., Step::Field(old)], Some(_)) = (path, definition.at(path)) else {
                return Err("there is no such key".to_owned());
            };
            let object = definition.at(parent).unwrap_or(definition);
            if new != *old && object.member(new).is_some() {
                return Err(format!("there is already a `{}`", clip(new)));
            }
            let renamed =
                |member: &Node| if member.key() == *old { member.clone().with_key(new) } else { member.clone() };
            let with_key = |object: &Node| object.with_children(object.members().iter().map(renamed));
            let mut definition = definition.updated(parent, Some(&with_key(object)))?;
            if parent != [VALUES] {
                return Ok(definition);
            }
            let upgraded = [Step::Field("upgrade"), VALUES];
            if let Some(values) = definition.at(&upgraded) {
                definition = definition.updated(&upgraded, Some(&with_key(values)))?;
            }
            let mut visit = |_: &[Step], field: Field, text: &str| with_own_value(field.holds, text, old, new);
            Ok(Walk::new(self.arguments(), &mut visit).definition(kind_named(kind)?.name, &definition))
        })
    }

    /// Why `id` cannot be given to a new definition.
    pub fn check_id(&self, kind: &str, id: &str) -> Result<(), String> {
        kind_named(kind)?;
        check_id(id)?;
        match self.find(kind, id) {
            Some(found) => Err(format!("`{}` is already defined in {}", clip(id), found.document.path)),
            None if id == "$schema" => Err("`$schema` cannot be an id".to_owned()),
            None => Ok(()),
        }
    }

    /// Adds a definition to the kind's file, which is made if there is none.
    pub fn create(&self, kind: &str, id: &str, value: &WrittenValue) -> Result<Edit, String> {
        self.check_id(kind, id)?;
        let mut plan = Plan::new(self);
        plan.add(kind_named(kind)?, value.0.clone().with_key(id))?;
        self.redirect(&mut plan, kind, None, Some(id))?;
        plan.finish()
    }

    /// Adds a copy of a definition, just below it if it is the package's own.
    pub fn duplicate(&self, kind: &str, id: &str, new_id: &str) -> Result<Edit, String> {
        let (found, mut plan) = (self.require(kind, id)?, Plan::new(self));
        self.check_id(kind, new_id)?;
        let mut copy = under_id(kind_named(kind)?, &self.patched(found)?, new_id)?;
        if kind == kind::NAMED_EFFECTS {
            copy = super::rename::with_own_name(&copy, id, new_id);
        }
        match found.document.is_own {
            true => plan.add_after(&found, copy),
            false => plan.add(kind_named(kind)?, copy)?,
        }
        self.redirect(&mut plan, kind, None, Some(new_id))?;
        plan.finish()
    }

    /// Copies a dependency's definition into this package, where it replaces the original.
    pub fn take_over(&self, kind: &str, id: &str) -> Result<Edit, String> {
        let (found, mut plan) = (self.require(kind, id)?, Plan::new(self));
        let definition = self.patched(found)?;
        if !definition.is_object() {
            return Err(format!("`{}` is not an object, so it cannot say `{OVERRIDE}`", clip(id)));
        } else if !found.document.is_own {
            let members = [Node::string("replace").with_key(OVERRIDE)].into_iter().chain(definition.members().to_vec());
            plan.add(kind_named(kind)?, definition.with_children(members))?;
        }
        plan.finish()
    }

    /// Deletes a definition, and the redirects that lead to it. Whatever uses it is left as it is.
    pub fn delete(&self, kind: &str, id: &str) -> Result<Edit, String> {
        let mut plan = Plan::new(self);
        plan.replace(&self.require_own(kind, id)?, None);
        if self.find_all(kind, id).count() == 1 {
            self.redirect(&mut plan, kind, Some(id), None)?;
        }
        plan.finish()
    }

    /// The definition with the patches of every package applied, and without `$override`.
    pub(super) fn patched(&self, found: Found) -> Result<Node, String> {
        let Some(kind) = found.document.kind else { return Ok(found.definition()) };
        let is_patch = |found: &Found| {
            let mode = found.written().field(OVERRIDE).and_then(Node::as_str);
            mode.is_some_and(|mode| mode.eq_ignore_ascii_case("patch"))
        };
        let mut layers: Vec<_> = self.find_all(kind.name, found.written().key()).collect();
        layers.truncate(layers.iter().position(|layer| !is_patch(layer)).map_or(usize::MAX, |base| base + 1));
        let origins = layers.iter().rev().map(|layer| layer.parsed.origin.member(&layer.definition()));
        let origins = origins.map(|origin| origin.without(|member| member.is_field(OVERRIDE)));
        let merged = origins.reduce(|base, patch| merge_patch(&(kind.shapes)(), &base, &patch));
        merged.and_then(|origin| origin.node().cloned()).ok_or_else(|| "the definition is empty".to_owned())
    }

    fn change(
        &self,
        kind: &str,
        id: &str,
        path: &[Step],
        change: impl FnOnce(&Node) -> Result<Node, String>,
    ) -> Result<Edit, String> {
        if path.len() > MAX_DEPTH {
            return Err(format!("a path has at most {MAX_DEPTH} steps"));
        }
        let (found, mut plan) = (self.require_own(kind, id)?, Plan::new(self));
        plan.replace(&found, Some(change(&found.definition())?));
        plan.finish()
    }

    /// `change` is given the list that `path` ends in and that last index. It gives `None` if an index is too large.
    fn change_list(
        &self,
        kind: &str,
        id: &str,
        path: &[Step],
        change: impl FnOnce(&mut Vec<Node>, usize) -> Option<()>,
    ) -> Result<Edit, String> {
        let [parent @ .., Step::Index(index)] = path else { return Err("the path must end in an index".to_owned()) };
        self.change(kind, id, path, |definition| {
            let mut elements = match definition.at(parent) {
                Some(Node { data: Data::Array(elements), .. }) => elements.to_vec(),
                Some(other) if !other.is_null() => return Err(format!("{} is not a list", other.describe())),
                _ => Vec::new(),
            };
            change(&mut elements, *index).ok_or_else(|| format!("the list has only {} elements", elements.len()))?;
            definition.updated(parent, Some(&Node::new(Data::Array(elements.into()))))
        })
    }
}

/// The definition under another id, which its id field repeats if it has one.
pub(super) fn under_id(kind: Kind, definition: &Node, id: &str) -> Result<Node, String> {
    let renamed = match definition.field(kind.id_field) {
        Some(field) => definition.updated(&[Step::Field(field.key())], Some(&Node::string(id)))?,
        None => definition.clone(),
    };
    Ok(renamed.with_key(id))
}
