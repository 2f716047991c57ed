//! A report as one table, with a row for the whole and for each encounter, card and relic.

use super::Report;
use crate::sim::{Interval, Rate};

const COLUMNS: &str = "side,kind,id,name,count,win_rate,win_rate_low,win_rate_high,turns,turns_low,turns_high,health,\
    health_low,health_high,health_lost,offered,picked,pick_rate,played,play_rate,win_rate_without,win_rate_if_picked,\
    win_rate_if_passed,remark,unfinished,faulty";

/// Cells by their column.
#[derive(Default)]
struct Row(Vec<(String, String)>);

impl Row {
    fn new(side: &str, kind: &str, id: &str, name: &str) -> Self {
        Self::default().text("side", side).text("kind", kind).text("id", id).text("name", name)
    }

    fn text(mut self, column: &str, text: &str) -> Self {
        self.0.push((column.to_owned(), quoted(text)));
        self
    }

    fn number(mut self, column: &str, number: impl Into<Option<f64>>) -> Self {
        let rounded = number.into().map(|number| (number * 1e6).round() / 1e6);
        self.0.extend(rounded.map(|number| (column.to_owned(), number.to_string())));
        self
    }

    fn estimate(self, column: &str, value: f64, interval: impl Into<Option<Interval>>) -> Self {
        let (low, high) = interval.into().map(|own| (own.low, own.high)).unzip();
        self.number(column, value).number(&format!("{column}_low"), low).number(&format!("{column}_high"), high)
    }

    fn wins(self, rate: Rate) -> Self {
        let row = self.number("count", rate.of as f64);
        rate.value.into_iter().fold(row, |row, value| row.estimate("win_rate", value, rate.interval))
    }

    fn line(&self) -> String {
        let cell = |column| self.0.iter().find(|(own, _)| own == column).map_or("", |(_, cell)| cell);
        COLUMNS.split(',').map(cell).collect::<Vec<_>>().join(",") + "\r\n"
    }
}

/// A spreadsheet runs a cell that starts like a formula, quoted or not, so such a start gets an apostrophe. Where
/// lists are separated by semicolons or tabs, a cell also starts after one of those.
fn quoted(text: &str) -> String {
    let starts_formula = |part: &str| {
        part.trim_start_matches(|c: char| c.is_whitespace() || c.is_control() || c == '"')
            .starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠'])
    };
    let parts = text.split_inclusive([';', '\t', '\r', '\n']);
    let text: String = parts.flat_map(|part| [if starts_formula(part) { "'" } else { "" }, part]).collect();
    format!("\"{}\"", text.replace('"', "\"\""))
}

pub(super) fn table(report: &Report) -> String {
    let id = report.subject.encounter.as_ref().unwrap_or(&report.subject.run);
    let (count, mut rows) = (report.summary.runs.unwrap_or(report.summary.fights) as f64, Vec::new());
    for (side, _, summary) in report.sides() {
        rows.push(
            Row::new(side, "total", id, "")
                .number("count", count)
                .estimate("win_rate", summary.win_rate, summary.win_rate_interval)
                .estimate("turns", summary.mean_turns, summary.turns_interval)
                .estimate("health", summary.mean_health, summary.health_interval)
                .number("unfinished", summary.unfinished_fights as f64)
                .number("faulty", summary.faulty_fights as f64),
        );
        rows.extend(summary.encounters.iter().map(|own| {
            let row = Row::new(side, "encounter", &own.id, &own.name).wins(own.win_rate);
            row.number("turns", own.mean_turns).number("health_lost", own.mean_health_lost)
        }));
        rows.extend(summary.cards.iter().map(|own| {
            Row::new(side, own.kind, &own.id, &own.name)
                .wins(own.win_rate_with)
                .number("offered", own.pick_rate.of as f64)
                .number("picked", own.pick_rate.hits as f64)
                .number("pick_rate", own.pick_rate.value)
                .number("played", own.played as f64)
                .number("play_rate", own.play_rate.value)
                .number("win_rate_without", own.win_rate_without.value)
                .number("win_rate_if_picked", own.win_rate_if_picked.value)
                .number("win_rate_if_passed", own.win_rate_if_passed.value)
                .text("remark", own.remark.unwrap_or(""))
        }));
    }
    rows.extend(report.summary.difference.map(|own| {
        let measures = [("win_rate", own.win_rate), ("turns", own.turns), ("health", own.health)];
        let row = Row::new("B-A", "difference", id, "").number("count", count);
        measures.into_iter().fold(row, |row, (column, own)| row.estimate(column, own.value, own.interval))
    }));
    format!("{COLUMNS}\r\n") + &rows.iter().map(Row::line).collect::<String>()
}
