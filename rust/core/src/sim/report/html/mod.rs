//! A report as one page, with no script and nothing to fetch.
//!
//! This module works out what the page shows. The markup is in `templates/report`, where every value is escaped.

mod charts;
mod tables;

use askama::Template;

use self::charts::{Histogram, Whisker};
use self::tables::{Cell, Table};
use super::text::{differences, percent};
use super::{Report, counted};
use crate::sim::{Difference, FaultyFight, Interval, Summary};

#[derive(Template)]
#[template(path = "report/page.html")]
struct Page<'a> {
    title: String,
    release: &'a str,
    /// Empty unless two sides are compared.
    comparisons: Vec<Comparison>,
    sections: Vec<Section<'a>>,
}

/// How the two sides differ in one measure.
struct Comparison {
    name: &'static str,
    text: String,
    verdict: &'static str,
    whisker: Option<Whisker>,
}

/// The results of one side.
struct Section<'a> {
    heading: String,
    tiles: Vec<Tile>,
    /// How many had a rule fail, such as "2 runs".
    faulty: String,
    faults: &'a [FaultyFight],
    histogram: Histogram,
    tables: [Table<'a>; 5],
}

/// A headline figure.
struct Tile {
    name: &'static str,
    value: String,
    note: String,
}

pub(super) fn page(report: &Report) -> String {
    let sections = report.sides().map(|(letter, side, summary)| Section {
        heading: report.heading(letter, side),
        tiles: tiles(summary, report.noun()),
        faulty: counted(summary.faulty_fights, report.noun()),
        faults: &summary.faults,
        histogram: Histogram::of(&summary.health_histogram),
        tables: [
            Table::of_floors(summary),
            Table::of_encounters(summary),
            Table::of_items(summary, "card", "Cards"),
            Table::of_items(summary, "relic", "Relics"),
            Table::of_worth(summary, report.noun()),
        ],
    });
    let page = Page {
        title: report.title().replace('`', ""),
        release: &report.subject.release,
        comparisons: report.summary.difference.iter().flat_map(comparisons).collect(),
        sections: sections.collect(),
    };
    page.to_string()
}

fn comparisons(difference: &Difference) -> impl Iterator<Item = Comparison> {
    differences(difference).map(|(name, estimate, text, is_clear)| {
        let verdict = match is_clear {
            Some(true) => "A clear difference",
            Some(false) => "May be chance",
            None => "Too few to tell",
        };
        Comparison { name, text, verdict, whisker: Whisker::around_zero(estimate) }
    })
}

fn tiles(summary: &Summary, noun: &str) -> Vec<Tile> {
    let plain = |value: f64| format!("{value:.1}").replace("-0.0", "0.0");
    let tile = |name, value, interval: Option<Interval>, show: fn(f64) -> String| {
        let range = interval.map(|interval| format!("{} to {}", show(interval.low), show(interval.high)));
        Tile { name, value: show(value), note: range.unwrap_or_default() }
    };
    let unfinished = summary.unfinished_fights.to_string();
    let mut tiles = vec![
        tile("Win rate", summary.win_rate, Some(summary.win_rate_interval), percent),
        tile("Final health", summary.mean_health, summary.health_interval, plain),
        tile("Turns", summary.mean_turns, summary.turns_interval, plain),
        Tile { name: "Unfinished", value: unfinished, note: format!("{noun}s, counted as lost") },
    ];
    if let Some(objective) = summary.objective {
        tiles.insert(1, tile("Objective", objective.value, objective.interval, plain));
    }
    tiles
}
