//! A report as one table, with a row for the whole and for each encounter, card, relic and floor.

use csv::{Terminator, WriterBuilder};
use serde::{Serialize, Serializer};

use super::Report;
use crate::sim::{
    CardWorth, Change, Difference, EncounterSummary, Estimate, FloorSummary, Interval, ItemSummary, Rate, Summary,
};

/// The fields are the columns, in order. Those that a kind of row lacks stay empty.
#[derive(Clone, Copy, Default, Serialize)]
struct Row<'a> {
    side: &'a str,
    kind: &'a str,
    id: Text<'a>,
    name: Text<'a>,
    count: u64,
    win_rate: Option<Figure>,
    win_rate_low: Option<Figure>,
    win_rate_high: Option<Figure>,
    turns: Option<Figure>,
    turns_low: Option<Figure>,
    turns_high: Option<Figure>,
    health: Option<Figure>,
    health_low: Option<Figure>,
    health_high: Option<Figure>,
    health_lost: Option<Figure>,
    offered: Option<u64>,
    picked: Option<u64>,
    pick_rate: Option<Figure>,
    played: Option<u64>,
    play_rate: Option<Figure>,
    win_rate_without: Option<Figure>,
    win_rate_if_picked: Option<Figure>,
    win_rate_if_passed: Option<Figure>,
    remark: Option<&'a str>,
    unfinished: Option<u64>,
    faulty: Option<u64>,
    objective: Option<Figure>,
    objective_low: Option<Figure>,
    objective_high: Option<Figure>,
    /// Only a table of whole runs has this column.
    #[serde(skip_serializing_if = "Option::is_none")]
    deaths: Option<Option<u64>>,
    /// Only a table with the worth of cards has this column.
    #[serde(skip_serializing_if = "Option::is_none")]
    cost: Option<Text<'a>>,
}

/// A number written with at most six decimals and no exponent.
#[derive(Clone, Copy)]
struct Figure(f64);

impl Serialize for Figure {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(&((self.0 * 1e6).round() / 1e6))
    }
}

/// Text from content, written so that a spreadsheet cannot take it for a formula.
#[derive(Clone, Copy, Default)]
struct Text<'a>(&'a str);

impl Serialize for Text<'_> {
    /// A spreadsheet runs a cell that starts like a formula, quoted or not, so such a start gets an apostrophe. One
    /// that expects semicolons or tabs between cells also starts a cell after each of those.
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let starts_formula = |part: &str| {
            part.trim_start_matches(|c: char| c.is_whitespace() || c.is_control() || c == '"')
                .starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠'])
        };
        let parts = self.0.split_inclusive([';', '\t', '\r', '\n']);
        let text: String = parts.flat_map(|part| [if starts_formula(part) { "'" } else { "" }, part]).collect();
        serializer.serialize_str(&text)
    }
}

/// A value, and the two ends of its interval.
type EstimateCells = [Option<Figure>; 3];

fn estimate(value: f64, interval: Option<Interval>) -> EstimateCells {
    [Some(value), interval.map(|interval| interval.low), interval.map(|interval| interval.high)]
        .map(|number| number.map(Figure))
}

impl<'a> Row<'a> {
    fn with_estimates(mut self, win_rate: EstimateCells, turns: EstimateCells, health: EstimateCells) -> Self {
        [self.win_rate, self.win_rate_low, self.win_rate_high] = win_rate;
        [self.turns, self.turns_low, self.turns_high] = turns;
        [self.health, self.health_low, self.health_high] = health;
        self
    }

    fn with_objective(mut self, objective: Option<Estimate>) -> Self {
        [self.objective, self.objective_low, self.objective_high] =
            objective.map(|mean| estimate(mean.value, mean.interval)).unwrap_or_default();
        self
    }

    fn of_wins(side: &'a str, kind: &'a str, id: &'a str, name: &'a str, wins: Rate) -> Self {
        let win_rate = wins.value.map(|value| estimate(value, Some(wins.interval))).unwrap_or_default();
        let row = Self { side, kind, id: Text(id), name: Text(name), count: wins.of, ..Self::default() };
        row.with_estimates(win_rate, [None; 3], [None; 3])
    }

    fn total(self, side: &'a str, summary: &Summary) -> Self {
        let (unfinished, faulty) = (Some(summary.unfinished_fights), Some(summary.faulty_fights));
        Self { side, kind: "total", unfinished, faulty, ..self }.with_objective(summary.objective).with_estimates(
            estimate(summary.win_rate, Some(summary.win_rate_interval)),
            estimate(summary.mean_turns, summary.turns_interval),
            estimate(summary.mean_health, summary.health_interval),
        )
    }

    fn difference(self, difference: Difference) -> Self {
        let [win_rate, turns, health] = [difference.win_rate, difference.turns, difference.health]
            .map(|measure| estimate(measure.value, measure.interval));
        Self { side: "B-A", kind: "difference", ..self }
            .with_objective(difference.objective)
            .with_estimates(win_rate, turns, health)
    }

    fn worth(side: &'a str, card: &'a CardWorth) -> Self {
        let cells = |change: Option<Change>| change.map(|own| estimate(own.estimate.value, own.estimate.interval));
        let remark =
            card.main_change().and_then(|change| change.outlier).or(card.refusal.as_ref().map(|_| "not added"));
        let (id, name, cost) = (Text(&card.id), Text(&card.name), Some(Text(&card.cost)));
        let (count, faulty) = (card.count, Some(card.faulty_fights));
        Self { side, kind: "worth", id, name, count, remark, faulty, cost, ..Self::default() }
            .with_objective(card.objective.map(|change| change.estimate))
            .with_estimates(cells(card.win_rate).unwrap_or_default(), [None; 3], cells(card.health).unwrap_or_default())
    }

    fn encounter(side: &'a str, encounter: &'a EncounterSummary) -> Self {
        Self {
            turns: Some(Figure(encounter.mean_turns)),
            deaths: Some(Some(encounter.deaths)),
            health_lost: Some(Figure(encounter.mean_health_lost)),
            ..Self::of_wins(side, "encounter", &encounter.id, &encounter.name, encounter.win_rate)
        }
    }

    /// Its win rate is the share of all runs that came through.
    fn floor(side: &'a str, name: &'a str, floor: &FloorSummary) -> Self {
        Self { deaths: Some(Some(floor.ended)), ..Self::of_wins(side, "floor", "", name, floor.survival) }
    }

    fn item(side: &'a str, item: &'a ItemSummary) -> Self {
        Self {
            offered: Some(item.pick_rate.of),
            picked: Some(item.pick_rate.hits),
            pick_rate: item.pick_rate.value.map(Figure),
            played: Some(item.played),
            play_rate: item.play_rate.value.map(Figure),
            win_rate_without: item.win_rate_without.value.map(Figure),
            win_rate_if_picked: item.win_rate_if_picked.value.map(Figure),
            win_rate_if_passed: item.win_rate_if_passed.value.map(Figure),
            remark: item.remark,
            ..Self::of_wins(side, item.kind, &item.id, &item.name, item.win_rate_with)
        }
    }
}

pub(super) fn table(report: &Report) -> String {
    let id = Text(report.subject.encounter.as_ref().unwrap_or(&report.subject.run));
    let whole = Row { id, count: report.summary.runs.unwrap_or(report.summary.fights), ..Row::default() };
    let names: Vec<Vec<_>> =
        report.sides().map(|(.., side)| side.floors.iter().map(FloorSummary::name).collect()).collect();
    let sides = report.sides().zip(&names).flat_map(|((side, _, summary), names)| {
        let floors = summary.floors.iter().zip(names).map(move |(floor, name)| Row::floor(side, name, floor));
        let encounters = summary.encounters.iter().map(move |encounter| Row::encounter(side, encounter));
        let items = summary.cards.iter().map(move |item| Row::item(side, item));
        let worth = summary.worth.iter().map(move |card| Row::worth(side, card));
        [whole.total(side, summary)].into_iter().chain(encounters).chain(items).chain(worth).chain(floors)
    });
    let mut writer = WriterBuilder::new().terminator(Terminator::CRLF).from_writer(Vec::new());
    for row in sides.chain(report.summary.difference.map(|difference| whole.difference(difference))) {
        let cost = row.cost.or((!report.summary.worth.is_empty()).then(Text::default));
        let deaths = report.summary.runs.map(|_| row.deaths.flatten());
        writer.serialize(Row { cost, deaths, ..row }).expect("a row is a flat struct, and it is written to memory");
    }
    let bytes = writer.into_inner().expect("it is written to memory");
    String::from_utf8(bytes).expect("every cell is text")
}
