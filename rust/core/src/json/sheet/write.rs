//! Writes changed definitions over the sheet that they were read from. Other rows and cells keep their text.

use super::Sheet;
use super::cell::Notation;
use super::column::{Column, WHOLE};
use super::grid::{ID, Row, in_quotes};
use crate::json::edit::pair;
use crate::json::origin::Step;
use crate::json::tree::Node;
use crate::problem::clip;

/// How far down an object's fields get columns of their own. What lies deeper is JSON in one cell.
const COLUMN_DEPTH: usize = 3;

impl Sheet<'_> {
    /// A sheet without rows, marked as UTF-8 and with the line endings that Excel writes.
    pub(crate) fn blank() -> Vec<u8> {
        format!("\u{feff}{ID}\r\n").into_bytes()
    }

    /// The sheet's text with `new` in place of `old`, which is what [`parse`](Self::parse) gave.
    pub(crate) fn rewrite(mut self, old: &Node, new: &Node) -> Result<String, String> {
        let (pairs, first_free) = (pair(old, new), self.grid.header.len());
        let mut headers = Vec::new();
        for definition in new.members() {
            self.add_columns(definition, &mut Vec::new(), first_free, &mut headers)
                .map_err(|reason| format!("`{}` does not fit in a sheet: {reason}", clip(definition.key())))?;
        }
        let mut successors = vec![None; old.members().len()];
        for (definition, pair) in new.members().iter().zip(&pairs) {
            pair.iter().for_each(|&position| successors[position] = Some(definition));
        }

        let (text, delimiter) = (&self.source.text, char::from(self.grid.delimiter));
        let mut copied = self.grid.header[first_free - 1].span.end;
        let mut out = text[..copied].to_owned();
        headers.iter().for_each(|header| out.extend([delimiter.to_string(), self.quoted(header)]));
        let rows = self.grid.rows.iter().filter(|row| self.id_of(row).is_some_and(|id| !id.is_empty()));
        for ((row, before), after) in rows.zip(old.members()).zip(successors) {
            let span = row[0].span.start..row[row.len() - 1].span.end;
            match after {
                Some(after) if after.key() == before.key() && after.same_value(before) => continue,
                Some(after) => out.extend([&text[copied..span.start], &self.row(Some(row), after)]),
                None => out += &text[copied..span.start - 1],
            }
            copied = span.end;
        }
        let rest = text[copied..].trim_end_matches('\n');
        out += rest;
        for (definition, _) in new.members().iter().zip(&pairs).filter(|(_, pair)| pair.is_none()) {
            out.extend(["\n", &self.row(None, definition)]);
        }
        Ok(out + &text[copied + rest.len()..])
    }

    /// Sees to it that all of `value`, which lies at `keys`, has a column. `headers` are those added so far.
    fn add_columns<'n>(
        &mut self,
        value: &'n Node,
        keys: &mut Vec<&'n str>,
        first_free: usize,
        headers: &mut Vec<String>,
    ) -> Result<(), String> {
        let find = |column: &Column| column.keys.iter().map(String::as_str).cmp(keys.iter().copied());
        let Err(place) = self.columns.binary_search_by(find) else { return Ok(()) };
        let (shapes, extra) = (self.row_type.shapes, self.row_type.extra_fields);
        let column = |keys: &[&str]| {
            let header = if keys.is_empty() { WHOLE.to_owned() } else { keys.join(".") };
            Column::new(first_free + headers.len(), &header, shapes, &extra).map(|column| (header, column))
        };
        let has_column = |member: &Node| {
            let is_safe = !keys.is_empty() || Notation::TEXT.write(&Node::string(member.key())) == member.key();
            is_safe && Column::can_name(member.key(), keys.is_empty()) && {
                let keys = [keys, &[member.key()][..]].concat();
                column(&keys).is_ok_and(|(_, column)| column.keys == keys)
            }
        };
        let is_spread = value.is_object()
            && keys.len() < COLUMN_DEPTH
            && (keys.is_empty() || !value.members().is_empty())
            && value.members().iter().all(has_column);
        if !is_spread {
            let (header, column) = column(keys).map_err(|(message, _)| message)?;
            self.columns.insert(place, column);
            headers.push(header);
            return Ok(());
        }
        for member in value.members() {
            keys.push(member.key());
            self.add_columns(member, keys, first_free, headers)?;
            keys.pop();
        }
        Ok(())
    }

    fn row(&self, old: Option<&Row>, definition: &Node) -> String {
        let old = old.map_or(&[][..], Vec::as_slice);
        let mut cells: Vec<_> = old.iter().map(|cell| self.source.text[cell.span.clone()].to_owned()).collect();
        let width = self.columns.iter().map(|column| column.position + 1).chain([self.grid.header.len()]).max();
        cells.resize(cells.len().max(width.unwrap_or_default()), String::new());
        let mut put = |position: usize, notation: Notation, value: Option<&Node>| {
            let written = old.get(position).map(|cell| &*cell.text).filter(|text| !text.is_empty());
            let is_kept = match (written, value) {
                (Some(text), Some(value)) => notation.read(text).is_ok_and(|before| before.same_value(value)),
                // A faulty cell gave no value, and must not be lost for that.
                (Some(text), None) => notation.read(text).is_err(),
                (None, value) => value.is_none(),
            };
            if !is_kept {
                cells[position] = value.map(|value| self.quoted(&notation.write(value))).unwrap_or_default();
            }
        };
        put(self.grid.id_column, Notation::TEXT, Some(&Node::string(definition.key())));
        // The deepest columns take their values first, and an object's own column holds what is left of it.
        let mut rest = definition.clone();
        for column in self.columns.iter().rev() {
            let path = column.path();
            let is_implied = |value: &&Node| path.is_empty() && value.is_object() && value.members().is_empty();
            put(column.position, self.notation(column), rest.at(&path).filter(|value| !is_implied(value)));
            rest = rest.without(&path);
        }
        cells.join(&char::from(self.grid.delimiter).to_string())
    }

    /// Any of the three delimiters is quoted, since a spreadsheet may be set to split at all of them.
    fn quoted(&self, cell: &str) -> String {
        let is_decimal = self.grid.delimiter == b';' && cell.replace(',', ".").parse::<f64>().is_ok();
        if cell.contains([',', ';', '\t', '"', '\n']) && !is_decimal { in_quotes(cell) } else { cell.to_owned() }
    }
}

impl Node {
    /// Without the value at `path`, and without the objects that this leaves empty.
    pub(crate) fn without(&self, path: &[Step]) -> Node {
        let mut rest = self.clone();
        for length in (1..=path.len()).rev() {
            match rest.at(&path[..length]) {
                Some(value) if length == path.len() || value.children().is_empty() => {
                    rest = rest.updated(&path[..length], None).unwrap_or(rest);
                }
                _ => break,
            }
        }
        rest
    }
}
