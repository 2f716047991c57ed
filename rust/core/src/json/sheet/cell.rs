//! Between the text of a cell and a value.
//!
//! A cell that holds a JSON string is that text exactly. This one escape keeps a spreadsheet from taking a text for a
//! formula, a number or a date, and survives being opened and saved by any of them.

use super::column::Takes;
use crate::json::parse::{Limits, parse};
use crate::json::tree::{Data, Node};
use crate::problem::clip;

/// What a spreadsheet takes for the start of a formula.
const FORMULA_STARTS: [char; 8] = ['=', '+', '-', '@', '＝', '＋', '－', '＠'];
const ERRORS: [&str; 9] = ["#NAME?", "#REF!", "#DIV/0!", "#VALUE!", "#N/A", "#NUM!", "#NULL!", "#ERROR!", "#SPILL!"];
/// What people call a row that adds up the others.
pub(super) const SUMMARIES: [&str; 6] = ["Total", "TOTAL", "Totals", "Sum", "SUM", "Average"];
const MONTHS: &str = "january february march april may june july august september october november december";

/// How the cells of one column are written.
#[derive(Clone, Copy)]
pub(super) struct Notation {
    pub(super) takes: Takes,
    /// Spreadsheets separate cells with semicolons where numbers have a decimal comma.
    pub(super) has_decimal_comma: bool,
}

impl Notation {
    pub(super) const TEXT: Self = Self { takes: Takes::TEXT, has_decimal_comma: false };

    /// The value of a cell that is not empty. One of the wrong type is left for the shape to refuse.
    pub(super) fn read(self, cell: &str) -> Result<Node, String> {
        let Takes { text, number, truth, json, words } = self.takes;
        let parsed = || {
            let document = parse("", cell.as_bytes(), &mut Limits::file()).map_err(|problem| problem.message)?;
            document.node().cloned().ok_or_else(String::new)
        };
        let is_error_code = cell.strip_prefix("Err:").is_some_and(|code| code.parse::<u16>().is_ok());
        if ERRORS.contains(&cell) || is_error_code {
            return Err(format!(
                "`{cell}` is the spreadsheet's own error; put a text that starts with a sign in quotes"
            ));
        } else if json && cell.starts_with(['[', '{']) {
            return parsed();
        } else if (cell == "null" || (cell.starts_with('"') && cell.ends_with('"')))
            && let Ok(value) = parsed()
        {
            return Ok(value);
        } else if number && let Some(value) = self.number(cell)? {
            return Ok(value);
        }
        let truths = [("true", true), ("false", false), ("yes", true), ("no", false), ("1", true), ("0", false)];
        let mut truths = truths.into_iter().take(if text { 2 } else { truths.len() });
        if truth && let Some((_, value)) = truths.find(|(word, _)| cell.eq_ignore_ascii_case(word)) {
            return Ok(Node::new(Data::Bool(value)));
        } else if words && !text {
            let words = cell.split([',', ';', '\n']).map(str::trim).filter(|word| !word.is_empty());
            return Ok(Node::new(Data::Array(words.map(Node::string).collect())));
        }
        Ok(Node::string(cell.strip_prefix('\'').filter(|rest| rest.starts_with(FORMULA_STARTS)).unwrap_or(cell)))
    }

    fn number(self, cell: &str) -> Result<Option<Node>, String> {
        let written = cell.replace('−', "-");
        let (written, exponent) = written.strip_suffix('%').map_or((&*written, ""), |rest| (rest.trim_end(), "e-2"));
        let digits = written.trim_start_matches(['-', '+']);
        let groups: Vec<_> = digits.split(|letter: char| !letter.is_ascii_digit()).collect();
        let is_grouped = |mark: char| {
            let is_lead = |group: &str| (1..=3).contains(&group.len()) && !group.starts_with('0');
            digits.contains(mark) && matches!(groups[..], [lead, rest] if is_lead(lead) && rest.len() == 3)
        };
        let is_date = matches!(groups[..], [a, b, c] if (a.len() == 4 || c.len() == 4) && (1..=2).contains(&b.len()))
            && ['-', '/', '.'].into_iter().any(|mark| digits.matches(mark).count() == 2)
            || names_a_month(cell);
        let inner = written.strip_prefix('(').and_then(|rest| rest.strip_suffix(')'));
        let is_in_brackets = inner.is_some_and(|inner| inner.replace(',', ".").parse::<f64>().is_ok());
        if is_grouped(if self.has_decimal_comma { '.' } else { ',' }) {
            let advice = "write a whole number without the separator, and a fraction with a fourth decimal";
            return Err(format!("`{}` could be a whole number or a fraction; {advice}", clip(cell)));
        } else if is_in_brackets {
            return Err(format!("`{}` could be a negative number; write it without brackets", clip(cell)));
        } else if is_date && !self.takes.json {
            return Err(format!(
                "`{}` is a date, not a number; format the column as text and type it again",
                clip(cell)
            ));
        }
        let written = format!("{}{exponent}", written.replacen(',', ".", 1));
        let is_number = digits.starts_with(|letter: char| letter.is_ascii_digit() || matches!(letter, '.' | ','))
            && written.parse::<f64>().is_ok();
        Ok(is_number.then(|| Node::new(Data::Number(crate::json::parse::canonical_number(&written)))))
    }

    /// The plainest cell that reads as this value, and that a spreadsheet leaves alone.
    pub(super) fn write(self, value: &Node) -> String {
        let plain = match &value.data {
            Data::Number(_) if self.has_decimal_comma && self.takes.number => return value.to_line().replace('.', ","),
            Data::Array(elements) => {
                elements.iter().map(Node::as_str).collect::<Option<Vec<_>>>().map(|all| all.join(", "))
            }
            _ => value.as_str().map(str::to_owned),
        };
        let plain =
            plain.filter(|plain| is_left_alone(plain) && self.read(plain).is_ok_and(|read| read.same_value(value)));
        plain.unwrap_or_else(|| {
            let json = value.to_line();
            if hides_formula(&json) { json.replace(';', "\\u003b") } else { json }
        })
    }
}

/// Whether it reads as `04-Jun` or `1. Mai` does. In a language other than English, only a capital tells a month.
fn names_a_month(cell: &str) -> bool {
    let parts = cell.split(['-', '.', '/', ' ']).filter(|part| !part.is_empty());
    let (numbers, words): (Vec<_>, Vec<_>) = parts.partition(|part| part.parse::<u16>().is_ok());
    let [word] = words[..] else { return false };
    let is_name = word.starts_with(char::is_uppercase) && word.chars().skip(1).all(char::is_lowercase);
    (1..=2).contains(&numbers.len()) && word.len() >= 3 && (is_name || is_month(word))
}

fn is_month(letters: &str) -> bool {
    letters.len() >= 3 && MONTHS.split(' ').any(|month| month.starts_with(letters))
}

/// Whether a spreadsheet that wrongly splits cells at semicolons would find a formula.
fn hides_formula(text: &str) -> bool {
    text.split(';').skip(1).any(|rest| rest.trim_start_matches([' ', '"', '\\']).starts_with(FORMULA_STARTS))
}

fn is_left_alone(text: &str) -> bool {
    let letters = text.chars().filter(|letter| letter.is_alphabetic()).collect::<String>().to_lowercase();
    let is_number_or_date = text.contains(|letter: char| letter.is_ascii_digit())
        && (is_month(&letters) || ["", "e", "am", "pm"].contains(&&*letters));
    let is_truth = ["true", "false"].iter().any(|word| text.eq_ignore_ascii_case(word));
    let has_odd_start =
        !text.contains(char::is_alphanumeric) || text.starts_with(FORMULA_STARTS) || text.starts_with(['\'', '"', '#']);
    let has_odd_spaces = text.trim() != text || text.contains(char::is_control);
    !(is_number_or_date
        || is_truth
        || has_odd_start
        || has_odd_spaces
        || hides_formula(text)
        || SUMMARIES.contains(&text))
}
