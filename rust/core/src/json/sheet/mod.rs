//! Definitions as a spreadsheet saves them: a row for each, and a column for each field.
//!
//! A sheet is translated into JSON text and parsed like any file. Its source knows which cell each part came from, so
//! all later problems name cells.

mod cell;
mod column;
mod grid;
mod write;

use foldhash::HashMap;

use self::cell::{Notation, SUMMARIES};
use self::column::Column;
use self::grid::{Address, Cell, Grid, Row};
use super::origin::{Origin, Step};
use super::parse::{Limits, check_size, parse};
use super::shape::Shapes;
use super::source::{Source, decode};
use super::tree::Node;
use crate::problem::{Problem, Report, clip};

/// Whether a file of this name is a sheet.
pub(crate) fn is_sheet(file: &str) -> bool {
    file.rsplit_once('.').is_some_and(|(_, ending)| ["csv", "tsv"].iter().any(|ours| ending.eq_ignore_ascii_case(ours)))
}

fn usual_delimiter(file: &str) -> u8 {
    if file.to_ascii_lowercase().ends_with(".tsv") { b'\t' } else { b',' }
}

/// What the rows of a sheet are.
#[derive(Clone, Copy)]
pub(crate) struct RowType<'a> {
    pub(crate) shapes: &'a Shapes,
    /// Fields with text that the shapes lack.
    pub(crate) extra_fields: [&'static str; 2],
}

/// The cells behind a source that was translated from a sheet.
pub(super) struct CellMap {
    sheet: Source,
    /// Where in the translation each cell begins, in order.
    starts: Vec<(usize, Address)>,
}

impl CellMap {
    pub(super) fn problem(&self, offset: usize, code: &'static str, message: String) -> Problem {
        let found = self.starts[..self.starts.partition_point(|(start, _)| *start <= offset)].last();
        at_cell(&self.sheet, found.map(|(_, at)| *at).unwrap_or_default(), code, &message)
    }
}

fn at_cell(sheet: &Source, at: Address, code: &'static str, message: &str) -> Problem {
    sheet.problem(at.offset..at.offset + 1, code, format!("cell {at}: {message}"))
}

/// Adds the cell to the problem of a file that cannot be decoded, if enough of it can.
fn naming_its_cell(mut problem: Problem, bytes: &[u8]) -> Problem {
    let text = super::source::decode_lossily(bytes).0.replace("\r\n", "\n").replace('\r', "\n");
    let rows = Grid::read(&text, usual_delimiter(&problem.file)).into_iter().flat_map(|grid| grid.rows);
    if let Some(cell) = rows.flatten().find(|cell| cell.text.contains([char::REPLACEMENT_CHARACTER, '\0'])) {
        problem.message = format!("cell {}: {}", cell.at, problem.message);
    }
    problem
}

/// A sheet whose header has been read.
pub(crate) struct Sheet<'a> {
    source: Source,
    grid: Grid,
    row_type: RowType<'a>,
    /// Sorted by their keys, so that an object's column comes just before those of its fields.
    columns: Vec<Column>,
}

impl<'a> Sheet<'a> {
    /// A column that names no field is reported and left out.
    pub(crate) fn open(
        file: &str,
        bytes: &[u8],
        row_type: RowType<'a>,
        report: &mut Report,
    ) -> Result<Self, Box<Problem>> {
        check_size(file, bytes, &Limits::file())?;
        let source = Source::new(file, decode(file, bytes).map_err(|problem| naming_its_cell(*problem, bytes))?);
        let grid = Grid::read(&source.text, usual_delimiter(file))
            .map_err(|(at, message)| at_cell(&source, at, "invalid_sheet", &message))?;
        let (mut columns, mut seen) = (Vec::new(), HashMap::default());
        for Cell { at, text, .. } in &grid.header {
            if at.column == grid.id_column || text.is_empty() || Column::is_for_notes(text) {
                continue;
            }
            match Column::new(at.column, text, row_type.shapes, &row_type.extra_fields) {
                Ok(column) => match seen.insert(column.keys.clone(), *at) {
                    Some(first) => report.add(|| {
                        at_cell(&source, *at, "duplicate_key", &format!("`{}` is also in {first}", clip(text)))
                    }),
                    None => columns.push(column),
                },
                Err((message, meant)) => {
                    report.add(|| at_cell(&source, *at, "unknown_field", &message).suggesting(meant.as_deref()));
                }
            }
        }
        columns.sort_by(|left, right| left.keys.cmp(&right.keys));
        Ok(Self { source, grid, row_type, columns })
    }

    /// The way to each field that has a column, from left to right.
    pub(crate) fn fields(&self) -> Vec<Vec<Step<'_>>> {
        let mut columns: Vec<_> = self.columns.iter().collect();
        columns.sort_by_key(|column| column.position);
        columns.into_iter().map(Column::path).collect()
    }

    /// An object that maps ids to definitions. A faulty cell is reported and left out.
    pub(crate) fn parse(&self, limits: &mut Limits, report: &mut Report) -> Result<Origin, Box<Problem>> {
        let mut translation = Translation { text: "{".to_owned(), starts: Vec::new() };
        for row in &self.grid.rows {
            // Each row repeats the headers, so the translation can be far larger than the file.
            if translation.text.len() > limits.bytes {
                break;
            }
            let Some((id, values)) = self.read_row(row, report) else { continue };
            translation.mark(row[self.grid.id_column].at);
            translation.text += &format!("{}:", Node::string(&id).to_line());
            translation.value(&values, 0, &mut |at, message| report.add(|| self.problem(at, message)));
            translation.text.push(',');
        }
        let Translation { text, starts } = translation;
        let file = self.source.file();
        let document = parse(file, (text + "}").as_bytes(), limits)
            .map_err(|problem| Problem::in_file(file, problem.code, problem.message))?;
        if let Some(top) = document.node() {
            top.source.come_from(CellMap { sheet: Source::new(file, self.source.text.clone()), starts });
        }
        Ok(document)
    }

    fn problem(&self, at: Address, message: &str) -> Problem {
        at_cell(&self.source, at, "invalid_sheet", message)
    }

    fn notation(&self, column: &Column) -> Notation {
        Notation { takes: column.takes, has_decimal_comma: self.grid.delimiter == b';' }
    }

    /// Empty for a row without one, and `None` for a row that is a comment.
    fn id_of(&self, row: &Row) -> Option<String> {
        let written = row.get(self.grid.id_column).map_or("", |cell| &cell.text);
        let id = Notation::TEXT.read(written);
        let is_comment = written.starts_with('#') && id.is_ok();
        (!is_comment).then(|| id.map_or(String::new(), |id| id.as_str().unwrap_or(written).to_owned()))
    }

    /// `None` for a row that defines nothing.
    fn read_row(&self, row: &Row, report: &mut Report) -> Option<(String, Vec<Filled<'_>>)> {
        let id = self.id_of(row)?;
        let header = |cell: &Cell| self.grid.header.get(cell.at.column).map_or("", |header| &*header.text);
        let mut filled = row.iter().filter(|cell| !cell.text.is_empty() && !Column::is_for_notes(header(cell)));
        if id.is_empty() {
            let at = Address { column: self.grid.id_column, ..filled.next()?.at };
            report.add(|| self.problem(at, "this row needs an id"));
            return None;
        }
        let cell = &row[self.grid.id_column];
        let is_rule = cell.text.chars().all(|letter| letter.is_ascii_punctuation() && letter != '"');
        if is_rule || SUMMARIES.contains(&&*cell.text) {
            let seems = if is_rule { "to be a line drawn under the rows" } else { "to add up the other rows" };
            let advice = "write `#` before it or, if it is an id, put it in quotes";
            report.add(|| self.problem(cell.at, &format!("`{}` seems {seems}; {advice}", clip(&id))));
        }
        for cell in filled.filter(|cell| header(cell).is_empty()) {
            let advice = "name the column, or put quotes around an earlier cell that holds the separator";
            report.add(|| self.problem(cell.at, &format!("`{}` has no header; {advice}", clip(&cell.text))));
        }
        let values = self.columns.iter().filter_map(|column| {
            let cell = row.get(column.position).filter(|cell| !cell.text.is_empty())?;
            let value = self.notation(column).read(&cell.text);
            let value = value.map_err(|message| report.add(|| self.problem(cell.at, &message))).ok()?;
            Some(Filled { keys: &column.keys, at: cell.at, value })
        });
        Some((id, values.collect()))
    }
}

/// A cell that holds a value.
struct Filled<'s> {
    keys: &'s [String],
    at: Address,
    value: Node,
}

struct Translation {
    text: String,
    starts: Vec<(usize, Address)>,
}

impl Translation {
    fn mark(&mut self, at: Address) {
        self.starts.push((self.text.len(), at));
    }

    /// Writes the value that these cells make up. They are sorted, and share their first `depth` keys.
    fn value(&mut self, cells: &[Filled], depth: usize, refuse: &mut dyn FnMut(Address, &str)) {
        let (whole, fields) = match cells {
            [whole, fields @ ..] if whole.keys.len() == depth => (Some(whole), fields),
            fields => (None, fields),
        };
        if let Some(whole) = whole.filter(|whole| fields.is_empty() || !whole.value.is_object()) {
            if let Some(field) = fields.first() {
                refuse(field.at, &format!("this cell must be empty, since {} gives the whole value", whole.at));
            }
            self.mark(whole.at);
            return self.text.push_str(&whole.value.to_line());
        }
        self.text.push('{');
        if let Some(whole) = whole {
            self.mark(whole.at);
            for member in whole.value.members() {
                self.text += &format!("{}:{},", Node::string(member.key()).to_line(), member.to_line());
            }
        }
        let mut members: Vec<_> = fields.chunk_by(|left, right| left.keys[depth] == right.keys[depth]).collect();
        members.sort_by_key(|cells| cells[0].at.column);
        for cells in members {
            self.mark(cells[0].at);
            self.text += &format!("{}:", Node::string(&cells[0].keys[depth]).to_line());
            self.value(cells, depth + 1, refuse);
            self.text.push(',');
        }
        self.text.push('}');
    }
}
