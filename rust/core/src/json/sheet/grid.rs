//! Splits a sheet's text into cells, and finds its header.

use std::ops::Range;

/// The header of the column that holds the ids.
pub(super) const ID: &str = "id";
/// How many rows may stand above the header.
const MAX_TITLE_ROWS: usize = 20;
/// As many as Excel has.
const MAX_COLUMNS: usize = 16_384;
const MAX_CELLS: usize = 2_000_000;

/// A cell's row and column, from 0, and where it begins in the text.
#[derive(Clone, Copy, Default)]
pub(in crate::json) struct Address {
    pub(super) row: usize,
    pub(super) column: usize,
    pub(super) offset: usize,
}

/// As a spreadsheet names it, such as `C5`.
impl std::fmt::Display for Address {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let columns = std::iter::successors(Some(self.column), |column| (column / 26).checked_sub(1));
        let letters: Vec<_> = columns.map(|column| char::from(b'A' + (column % 26) as u8)).collect();
        write!(out, "{}{}", String::from_iter(letters.iter().rev()), self.row + 1)
    }
}

pub(super) struct Cell {
    pub(super) at: Address,
    /// Without the spaces around it.
    pub(super) text: String,
    /// Includes any quotes.
    pub(super) span: Range<usize>,
}

/// A row has at least one cell.
pub(super) type Row = Vec<Cell>;

pub(super) struct Grid {
    pub(super) delimiter: u8,
    pub(super) header: Row,
    pub(super) id_column: usize,
    /// Those below the header.
    pub(super) rows: Vec<Row>,
}

impl Grid {
    /// The delimiter is the one that gives the earliest row with a cell `id`. `usual` wins a tie.
    pub(super) fn read(text: &str, usual: u8) -> Result<Self, (Address, String)> {
        let id_column = |row: &Row| row.iter().position(|cell| cell.text.eq_ignore_ascii_case(ID));
        let candidates = [usual, b',', b';', b'\t'].into_iter().filter_map(|delimiter| {
            let mut top = rows(text, delimiter).take(MAX_TITLE_ROWS + 1).map_while(Result::ok).enumerate();
            top.find_map(|(position, row)| Some((delimiter, position, id_column(&row)?, row)))
        });
        let Some((delimiter, position, id_column, header)) = candidates.min_by_key(|(_, position, ..)| *position)
        else {
            let message = "the sheet needs a header row with a column `id`, its cells separated by commas, \
                semicolons or tabs";
            return Err((Address::default(), message.to_owned()));
        };
        let rows = rows(text, delimiter).skip(position + 1).collect::<Result<_, _>>()?;
        Ok(Self { delimiter, header, id_column, rows })
    }
}

/// The `csv` crate takes any stray quote in its stride, which could hide whole rows in one cell. So each cell is
/// compared with the text that it came from, which also gives its place.
fn rows(text: &str, delimiter: u8) -> impl Iterator<Item = Result<Row, (Address, String)>> {
    let mut reader = csv::ReaderBuilder::new();
    let records = reader.has_headers(false).flexible(true).delimiter(delimiter).from_reader(text.as_bytes());
    let (mut at, mut cells) = (Address::default(), 0);
    records.into_records().map(move |record| {
        // The reader passes over empty lines, which a spreadsheet counts as rows.
        let rest = text.get(at.offset..).unwrap_or_default();
        let empty_lines = rest.len() - rest.trim_start_matches('\n').len();
        at = Address { row: at.row + empty_lines, column: 0, offset: at.offset + empty_lines };
        let record = record.map_err(|error| (at, error.to_string()))?;
        cells += record.len();
        if record.len() > MAX_COLUMNS || cells > MAX_CELLS {
            return Err((at, format!("a sheet has at most {MAX_COLUMNS} columns and {MAX_CELLS} cells")));
        }
        let row = record.iter().map(|cell| {
            let rest = text.get(at.offset..).unwrap_or_default();
            let written = if rest.starts_with('"') { in_quotes(cell) } else { cell.to_owned() };
            if !rest.starts_with(&written) {
                let advice = "close it at the cell's end, and double any quote within";
                return Err((at, format!("a quote opens this cell and does not close it; {advice}")));
            }
            let cell = Cell { at, text: cell.trim().to_owned(), span: at.offset..at.offset + written.len() };
            at = Address { column: at.column + 1, offset: cell.span.end + 1, ..at };
            Ok(cell)
        });
        let row = row.collect();
        at.row += 1;
        row
    })
}

pub(super) fn in_quotes(cell: &str) -> String {
    format!("\"{}\"", cell.replace('"', "\"\""))
}
