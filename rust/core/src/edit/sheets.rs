//! Takes a kind out to a spreadsheet, and brings it back.

use std::sync::Arc;

use super::document::Document;
use super::plan::Plan;
use super::{Edit, PackageEditor, definitions_in, kind_named};
use crate::Problem;
use crate::definitions::{kind, kinds};
use crate::json::{Limits, Node, Sheet, Step, is_sheet};
use crate::package::{Files, MANIFEST, OVERRIDE, check_id, join};
use crate::problem::{Report, clip};

/// How many folders above a file are searched for its package.
const MAX_FOLDER_DEPTH: usize = 17;

impl PackageEditor {
    /// Writes the package's own definitions of a kind to a `.csv` or `.tsv` file, replacing any that is there.
    pub fn export_sheet(&self, files: &dyn Files, kind: &str, path: &str) -> Result<Edit, String> {
        let (kind, path, mut plan) = (kind_named(kind)?, sheet_path(files, path)?, Plan::new(self));
        let sheet = Arc::new(Document::blank(kind, path.clone()));
        for document in self.documents_of(kind.name).filter(|document| document.is_own) {
            document.parsed()?;
            definitions_in(document).for_each(|found| plan.add_to(&sheet, found.definition()));
        }
        let (sheet, mut edit) = (plan.rewritten()?.pop().map_or(sheet, |[_, new]| new), Edit::default());
        edit.add(&path, files.read(&path).ok().as_deref(), sheet.bytes.as_deref().unwrap_or_default());
        Ok(edit)
    }

    /// Writes a sheet's cells into the definitions, and adds those that are new. An empty cell removes its field.
    /// Fields without a column and definitions without a row stay as they are.
    pub fn import_sheet(&self, files: &dyn Files, kind: &str, path: &str) -> Result<Edit, Vec<Problem>> {
        let refused = |why| vec![Problem::in_file(path, "invalid_sheet", why)];
        let (kind, path) = (kind_named(kind).map_err(refused)?, sheet_path(files, path).map_err(refused)?);
        let unreadable =
            |why| vec![Problem::in_file(&path, "unreadable_file", format!("the file cannot be read: {why}"))];
        let (bytes, shapes, mut report) = (files.read(&path).map_err(unreadable)?, (kind.shapes)(), Report::default());
        let sheet =
            Sheet::open(&path, &bytes, kind.row_type(&shapes), &mut report).map_err(|problem| vec![*problem])?;
        let origin = sheet.parse(&mut Limits::file(), &mut report).map_err(|problem| vec![*problem])?;

        let (mut plan, fields, mut seen) = (Plan::new(self), sheet.fields(), foldhash::HashSet::default());
        let existing = self.all(kind.name);
        for row in origin.node().map_or(&[][..], Node::members) {
            let (id, place) = (row.key(), origin.member(row));
            let mut refuse = |code, message| report.add(|| place.key_problem(code, message));
            let row = shapes.respelled(row);
            match (check_id(id), existing.get(id)) {
                (Err(why), _) => refuse("invalid_id", why),
                _ if !seen.insert(id) => refuse("duplicate_id", format!("an earlier row is also `{}`", clip(id))),
                (_, Some(found)) if found.document.is_own => {
                    plan.replace(found, Some(with_cells(found.definition(), &row, &fields).map_err(refused)?));
                }
                (_, Some(found)) if row.field(OVERRIDE).is_none() => {
                    let advice = format!("to change it, give it `replace` or `patch` in a column `{OVERRIDE}`");
                    refuse("duplicate_id", format!("`{}` belongs to {}; {advice}", clip(id), found.document.path));
                }
                _ => plan.add(kind, row).map_err(refused)?,
            }
            // A row need not be a whole definition.
            let place = place.without(|member| member.is_field(kind.id_field) || member.is_field(OVERRIDE));
            let (_, problems) = self.language.library.lock().store_apart(kind, id, place);
            let is_certain = |problem: &Problem| problem.is_error() && problem.code != "missing_field";
            problems.into_iter().filter(is_certain).for_each(|problem| report.add(|| problem));
        }
        match report.problems.is_empty() {
            true => plan.finish().map_err(refused),
            false => Err(report.problems),
        }
    }
}

/// The definition with the row's value, or lack of one, for each of the `fields`.
fn with_cells(mut definition: Node, row: &Node, fields: &[Vec<Step>]) -> Result<Node, String> {
    // Removing comes last, so that an object is not dropped when its only field gives way to another.
    for (path, value) in fields.iter().filter_map(|path| Some((path, row.at(path)?))) {
        // A field that was a number may have become an object, which the row then gives whole.
        let blocked =
            (0..path.len()).find(|&length| definition.at(&path[..length]).is_some_and(|old| !old.is_object()));
        let path = &path[..blocked.unwrap_or(path.len())];
        definition = definition.updated(path, row.at(path).or(Some(value)))?;
    }
    Ok(fields
        .iter()
        .filter(|path| row.at(path).is_none())
        .fold(definition, |definition, path| definition.without(path)))
}

fn sheet_path(files: &dyn Files, path: &str) -> Result<String, String> {
    let path = join("", path);
    if !is_sheet(&path) {
        Err(format!("{path} must end in `.csv` or `.tsv`"))
    } else if lies_in_package(files, &path) {
        Err(format!("{path} lies where its package reads it as content; keep it elsewhere, or start its name with `_`"))
    } else {
        Ok(path)
    }
}

/// Whether some package reads the file at this path.
fn lies_in_package(files: &dyn Files, path: &str) -> bool {
    let name = path.rsplit('/').next().unwrap_or_default();
    let mut dir = files.identity(&join(path, ".."));
    let mut entry = name.rsplit_once('.').map_or(name, |(stem, _)| stem).to_owned();
    for _ in 0..MAX_FOLDER_DEPTH {
        if entry.starts_with(['_', '.']) {
            break;
        } else if kind_named(&entry).is_ok() && files.read(&join(&dir, MANIFEST)).is_ok() {
            return true;
        }
        entry = dir.rsplit(['/', '\\']).next().unwrap_or_default().to_owned();
        dir = join(&dir, "..");
    }
    false
}

/// Whether the file is a sheet of definitions, and so no table of translations: a package reads it, or all its columns
/// are fields of one kind.
pub fn is_content_sheet(files: &dyn Files, path: &str) -> bool {
    let fits_a_kind = |bytes: Vec<u8>| {
        // The header lies near the top. A cut within a quoted cell is mended by closing it.
        let end = bytes.iter().skip(4096).position(|&byte| byte == b'\n').map_or(bytes.len(), |length| length + 4096);
        [&bytes[..end], &[&bytes[..end], b"\""].concat()].into_iter().any(|top| {
            kinds().iter().filter(|kind| kind.name != kind::REDIRECTS).any(|kind| {
                let (shapes, mut report) = ((kind.shapes)(), Report::default());
                Sheet::open(path, top, kind.row_type(&shapes), &mut report).is_ok() && report.problems.is_empty()
            })
        })
    };
    is_sheet(path) && (lies_in_package(files, path) || files.read(path).is_ok_and(fits_a_kind))
}
