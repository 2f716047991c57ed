//! Takes a kind out to a spreadsheet, and brings it back.

use std::sync::Arc;

use super::change::EditedFiles;
use super::document::Document;
use super::plan::Plan;
use super::{Edit, PackageEditor, definitions_in, kind_named};
use crate::definitions::{kind, kinds};
use crate::json::{Limits, Node, Origin, Sheet, Step, is_sheet};
use crate::package::{Files, MANIFEST, OVERRIDE, check_id, join};
use crate::problem::{Report, clip};
use crate::{Content, Problem};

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
        let rows = origin.node().map_or(&[][..], Node::members);
        // A spreadsheet capitalises what is typed into it, which must not turn a row into a new definition.
        let listed: foldhash::HashSet<_> = rows.iter().map(Node::key).collect();
        let unlisted = existing.keys().filter(|id| !listed.contains(**id));
        let unlisted: foldhash::HashMap<_, _> = unlisted.map(|id| (id.to_lowercase(), *id)).collect();
        let redirects = self.find(kind::REDIRECTS, kind.name);
        let renamed = |id| redirects?.written().member(id)?.as_str();
        for row in rows {
            let (id, place) = (row.key(), origin.member(row));
            let mut refuse = |code, message| report.add(|| place.key_problem(code, message));
            let row = shapes.respelled(row);
            match (check_id(id), existing.get(id)) {
                (Err(why), _) => refuse("invalid_id", why),
                _ if !seen.insert(id) => refuse("duplicate_id", format!("an earlier row is also `{}`", clip(id))),
                (_, Some(found)) if found.document.is_own => {
                    let definition = found.definition();
                    let fields: Vec<_> = fields.iter().map(|path| respelled(path, &definition, &fields)).collect();
                    plan.replace(found, Some(with_cells(definition.clone(), &row, &fields).map_err(refused)?));
                }
                (_, None) if renamed(id).is_some() => {
                    let new = renamed(id).unwrap_or_default();
                    refuse(
                        "duplicate_id",
                        format!("`{}` has been renamed `{}`; give the row that id", clip(id), clip(new)),
                    );
                }
                (_, None) if unlisted.contains_key(&id.to_lowercase()) => {
                    let known = unlisted[&id.to_lowercase()];
                    refuse(
                        "duplicate_id",
                        format!("`{}` differs from `{}` only in letter case", clip(id), clip(known)),
                    );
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
        if !report.problems.is_empty() {
            return Err(report.problems);
        }
        let edit = plan.finish().map_err(refused)?;
        for error in self.errors_made_by(files, &edit).map_err(refused)? {
            if let Some(cell) = cell_at(&origin, &fields, &error.path) {
                report.add(|| cell.problem(&[], error.code, error.message).suggesting(error.suggestion.as_deref()));
            }
        }
        if report.problems.is_empty() { Ok(edit) } else { Err(report.problems) }
    }

    /// The errors in the edit's files that the package does not have yet.
    fn errors_made_by(&self, files: &dyn Files, edit: &Edit) -> Result<Vec<Problem>, String> {
        let errors = |files: &dyn Files| {
            let is_in_edit = |problem: &&Problem| problem.is_error() && edit.files().any(|file| *file == *problem.file);
            Vec::from_iter(Content::open(files, &self.dir).problems().iter().filter(is_in_edit).cloned())
        };
        let mut after = errors(&EditedFiles::new(files, edit)?);
        let before = if after.is_empty() { Vec::new() } else { errors(files) };
        after.retain(|new| !before.iter().any(|old| (&old.path, &old.message) == (&new.path, &new.message)));
        Ok(after)
    }
}

/// The cell that holds the value at a problem's `path`, or a value that this lies in.
fn cell_at(sheet: &Origin, fields: &[Vec<Step>], path: &str) -> Option<Origin> {
    let holds = |place: &Origin| {
        let rest = path.strip_prefix(&*place.path(&[]));
        rest.is_some_and(|rest| rest.is_empty() || rest.starts_with(['.', '[']))
    };
    let row = sheet.node()?.members().iter().find(|row| holds(&sheet.member(row)))?;
    let filled = fields.iter().filter(|field| row.at(field).is_some());
    filled.map(|field| field.iter().fold(sheet.member(row), |place, &step| place.child(step))).find(holds)
}

/// A column's field in the sheet, and in the definition that it is written to.
struct Field<'a> {
    in_sheet: &'a [Step<'a>],
    in_definition: Vec<Step<'a>>,
}

/// A header such as `values.HIT` means the definition's `hit`, unless that has a column of its own.
fn respelled<'a>(in_sheet: &'a [Step<'a>], definition: &'a Node, all: &[Vec<Step>]) -> Field<'a> {
    let mut path = in_sheet.to_vec();
    for depth in 0..path.len() {
        let (Step::Field(key), Some(parent)) = (path[depth], definition.at(&path[..depth])) else { break };
        let mut names = parent.members().iter().map(Node::key).filter(|_| parent.member(key).is_none());
        path[depth] = Step::Field(names.find(|name| name.eq_ignore_ascii_case(key)).unwrap_or(key));
    }
    let is_taken = path != in_sheet && all.contains(&path);
    Field { in_sheet, in_definition: if is_taken { in_sheet.to_vec() } else { path } }
}

/// The definition with the row's value, or lack of one, for each of the `fields`.
fn with_cells(mut definition: Node, row: &Node, fields: &[Field]) -> Result<Node, String> {
    // Removing comes last, so that an object is not dropped when its only field gives way to another.
    for Field { in_sheet, in_definition: path } in fields.iter().filter(|field| row.at(field.in_sheet).is_some()) {
        // A field that was a number may have become an object, which the row then gives whole.
        let blocked =
            (0..path.len()).find(|&length| definition.at(&path[..length]).is_some_and(|old| !old.is_object()));
        let length = blocked.unwrap_or(path.len());
        definition = definition.updated(&path[..length], row.at(&in_sheet[..length]))?;
    }
    Ok(fields
        .iter()
        .filter(|field| row.at(field.in_sheet).is_none())
        .fold(definition, |definition, field| definition.without(&field.in_definition)))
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
