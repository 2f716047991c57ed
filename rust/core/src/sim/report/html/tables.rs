//! The report's tables of floors, encounters, cards and relics.

use std::cmp::Ordering;

use super::charts::{Share, Tenths};
use crate::sim::report::text::{remark, worth_cells};
use crate::sim::{ItemSummary, Rate, Summary};

pub(super) struct Table<'a> {
    pub(super) title: &'static str,
    pub(super) note: &'static str,
    pub(super) headings: Vec<&'static str>,
    pub(super) rows: Vec<Row<'a>>,
}

pub(super) struct Row<'a> {
    pub(super) id: &'a str,
    pub(super) name: String,
    pub(super) cells: Vec<Cell>,
}

pub(super) enum Cell {
    /// A rate that had no case to count.
    Blank,
    Count(u64),
    /// A number, and the width of its bar out of 100.
    Amount(Tenths, Tenths),
    Share(Share),
    /// Two rates on one axis.
    Contrast(Share, Share),
    Text(String),
    Remark(String),
}

impl Cell {
    fn amount(value: f64, greatest: f64) -> Self {
        Self::Amount(Tenths(value), Tenths(100.0 * value.max(0.0) / greatest.max(1e-9)))
    }

    fn share(rate: Rate) -> Self {
        if rate.of == 0 { Self::Blank } else { Self::Share(rate.into()) }
    }

    fn contrast(first: Rate, second: Rate) -> Self {
        if first.of == 0 { Self::Blank } else { Self::Contrast(first.into(), second.into()) }
    }
}

/// A column of a table of cards or relics.
struct Column {
    heading: &'static str,
    /// The rate behind it. The column is left out if no item has a case of that.
    rate: fn(&ItemSummary) -> Rate,
    cell: fn(&ItemSummary) -> Cell,
}

const ITEM_COLUMNS: [Column; 5] = [
    Column { heading: "Offered", rate: |item| item.pick_rate, cell: |item| Cell::Count(item.pick_rate.of) },
    Column { heading: "Picked", rate: |item| item.pick_rate, cell: |item| Cell::share(item.pick_rate) },
    Column { heading: "Played when playable", rate: |item| item.play_rate, cell: |item| Cell::share(item.play_rate) },
    Column {
        heading: "Won with, without",
        rate: |item| item.win_rate_with,
        cell: |item| Cell::contrast(item.win_rate_with, item.win_rate_without),
    },
    Column {
        heading: "Won if picked, passed",
        rate: |item| item.win_rate_if_picked,
        cell: |item| Cell::contrast(item.win_rate_if_picked, item.win_rate_if_passed),
    },
];

impl<'a> Table<'a> {
    pub(super) fn of_floors(summary: &Summary) -> Self {
        let rows = summary.floors.iter().map(|floor| Row {
            id: "",
            name: floor.name(),
            cells: vec![Cell::share(floor.survival), Cell::Count(floor.ended)],
        });
        Self {
            title: "Survival",
            note: "The share of all runs that came through each floor.",
            headings: vec!["Floor", "Survived", "Ended here"],
            rows: rows.collect(),
        }
    }

    pub(super) fn of_encounters(summary: &'a Summary) -> Self {
        let worst = summary.encounters.iter().map(|encounter| encounter.mean_health_lost).fold(0.0, f64::max);
        let longest = summary.encounters.iter().map(|encounter| encounter.mean_turns).fold(0.0, f64::max);
        let rows = summary.encounters.iter().map(|encounter| Row {
            id: &encounter.id,
            name: encounter.name.to_string(),
            cells: vec![
                Cell::Count(encounter.win_rate.of),
                Cell::share(encounter.win_rate),
                Cell::Count(encounter.deaths),
                Cell::amount(encounter.mean_health_lost, worst),
                Cell::amount(encounter.mean_turns, longest),
            ],
        });
        Self {
            title: "Encounters",
            note: "In the order in which they usually come.",
            headings: vec!["Encounter", "Fought", "Won", "Deaths", "Health lost", "Turns"],
            rows: rows.collect(),
        }
    }

    pub(super) fn of_worth(summary: &'a Summary, noun: &str) -> Self {
        let (headings, cells) = worth_cells(summary);
        let rows = summary.worth.iter().zip(cells).map(|(card, cells)| {
            let cells = cells.into_iter().map(Cell::Text).chain([Cell::Remark(remark(card, noun))]);
            Row { id: &card.id, name: card.name.to_string(), cells: cells.collect() }
        });
        Self {
            title: "What each card is worth",
            note: "The change from one more copy in the deck, on the same seeds.",
            headings: ["Name"].into_iter().chain(headings).chain([""]).collect(),
            rows: rows.collect(),
        }
    }

    /// The cards or the relics, as `kind` says, with the most often picked first.
    pub(super) fn of_items(summary: &'a Summary, kind: &str, title: &'static str) -> Self {
        let mut items: Vec<_> = summary.cards.iter().filter(|item| item.kind == kind).collect();
        let rank = |item: &ItemSummary| [item.pick_rate.value, item.play_rate.value];
        items.sort_by(|a, b| rank(b).partial_cmp(&rank(a)).unwrap_or(Ordering::Equal));
        let has_cases = |column: &&Column| items.iter().any(|item| (column.rate)(item).of > 0);
        let columns: Vec<_> = ITEM_COLUMNS.iter().filter(has_cases).collect();
        let rows = items.iter().map(|item| {
            let cells = columns.iter().map(|column| (column.cell)(item));
            let remark = Cell::Remark(item.remark.unwrap_or_default().to_owned());
            Row { id: &item.id, name: item.name.to_string(), cells: cells.chain([remark]).collect() }
        });
        let note = match summary.runs {
            Some(_) => {
                "Longer runs collect more, which flatters \"with\". \"If picked\" compares only runs that had the offer."
            }
            None if kind == "card" => "\"With\" means the fights in which it was played.",
            None => "",
        };
        let headings = ["Name"].into_iter().chain(columns.iter().map(|column| column.heading)).chain([""]);
        Self { title, note, headings: headings.collect(), rows: rows.collect() }
    }
}
