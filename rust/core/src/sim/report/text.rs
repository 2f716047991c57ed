//! A report for the terminal.

use std::fmt::{self, Formatter};

use super::{Report, counted};
use crate::sim::{CardWorth, Change, Difference, Estimate, Interval, Rate, Summary};

pub(super) fn percent(share: f64) -> String {
    format!("{:.1}%", share * 100.0)
}

pub(super) fn rate(rate: Rate) -> String {
    rate.value.map_or_else(|| "-".to_owned(), percent)
}

/// A difference with its sign and its interval, each multiplied by `scale`.
fn signed(Estimate { value, interval }: Estimate, scale: f64, unit: &str) -> String {
    let range = interval.map(|range| format!(" ({:+.2} to {:+.2})", range.low * scale, range.high * scale));
    format!("{:+.2}{unit}{}", value * scale, range.unwrap_or_default())
}

/// What stands out about a card's worth, if anything.
pub(super) fn remark(card: &CardWorth, noun: &str) -> String {
    let outlier = card.main_change().and_then(|change| change.outlier).map(|kind| format!("{kind} for its cost"));
    let refusal = card.refusal.as_ref().map(|reason| format!("not added: {reason}"));
    let fault = card.fault.as_ref().map(|fault| {
        format!(
            "a rule failed in {}, first in number {}: {}",
            counted(card.faulty_fights, noun),
            fault.index,
            fault.error
        )
    });
    [outlier, refusal, fault].into_iter().flatten().collect::<Vec<_>>().join("; ")
}

/// The headings and the rows of the table of what cards are worth, without the column that names them.
pub(super) fn worth_cells(summary: &Summary) -> ([&'static str; 3], impl Iterator<Item = [String; 3]>) {
    let show = |change: Option<Change>, scale| change.map_or("-".to_owned(), |own| signed(own.estimate, scale, ""));
    let row = move |card: &CardWorth| [card.cost.clone(), show(card.win_rate, 100.0), show(card.main_change(), 1.0)];
    let main = if summary.objective.is_some() { "Objective" } else { "Final health" };
    (["Cost", "Win rate, in points", main], summary.worth.iter().map(row))
}

/// Each measure's name, its difference as a figure and in words, and whether it is more than chance would give, if that can
/// be told.
pub(super) fn differences(
    difference: &Difference,
) -> impl Iterator<Item = (&'static str, Estimate, String, Option<bool>)> {
    let describe = |name, estimate: Estimate, scale: f64, unit: &str| {
        let is_clear = estimate.interval.map(|range| range.low > 0.0 || range.high < 0.0);
        (name, estimate, signed(estimate, scale, unit), is_clear)
    };
    [
        describe("Win rate", difference.win_rate, 100.0, " points"),
        describe("Turns", difference.turns, 1.0, ""),
        describe("Final health", difference.health, 1.0, ""),
    ]
    .into_iter()
    .chain(difference.objective.map(|estimate| describe("Objective", estimate, 1.0, "")))
}

impl fmt::Display for Report {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        writeln!(out, "{}. Intervals are at 95%.", self.title())?;
        for (letter, side, summary) in self.sides() {
            writeln!(out, "\n{}", self.heading(letter, side))?;
            figures(out, summary, self.noun())?;
            floors(out, summary)?;
            encounters(out, summary)?;
            cards(out, summary)?;
            worth(out, summary, self.noun())?;
            faults(out, summary, self.noun())?;
        }
        if let Some(difference) = &self.summary.difference {
            writeln!(out, "\nB less A, on the same seeds")?;
            for (name, _, text, is_clear) in differences(difference) {
                let verdict = match is_clear {
                    Some(true) => "",
                    Some(false) => ", which may be chance",
                    None => ", from too few to tell",
                };
                writeln!(out, "{name:<14}{text}{verdict}")?;
            }
        }
        Ok(())
    }
}

fn figures(out: &mut Formatter<'_>, summary: &Summary, noun: &str) -> fmt::Result {
    let Interval { low, high, .. } = summary.win_rate_interval;
    writeln!(out, "Win rate      {} ({} to {})", percent(summary.win_rate), percent(low), percent(high))?;
    for (name, mean, interval, deviation) in [
        ("Turns", summary.mean_turns, summary.turns_interval, summary.turns_deviation),
        ("Final health", summary.mean_health, summary.health_interval, summary.health_deviation),
    ] {
        let spread = interval.map(|range| format!(" ({:.2} to {:.2}), sd {deviation:.2}", range.low, range.high));
        writeln!(out, "{name:<14}{mean:.2}{}", spread.unwrap_or_default())?;
    }
    if let Some(Estimate { value, interval }) = summary.objective {
        let range = interval.map(|range| format!(" ({:.2} to {:.2})", range.low, range.high));
        writeln!(out, "Objective     {value:.2}{}", range.unwrap_or_default())?;
    }
    writeln!(out, "Commands      {:.2}", summary.mean_commands)?;
    match summary.unfinished_fights {
        0 => Ok(()),
        count => writeln!(out, "Unfinished    {}, counted as lost", counted(count, noun)),
    }
}

/// The first column is flush left, and the others flush right.
fn table<const N: usize>(out: &mut Formatter<'_>, head: [&str; N], rows: Vec<[String; N]>) -> fmt::Result {
    if rows.is_empty() {
        return Ok(());
    }
    let rows: Vec<_> = std::iter::once(head.map(str::to_owned)).chain(rows).collect();
    let width = |column: usize| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0).min(60);
    let widths: [usize; N] = std::array::from_fn(width);
    writeln!(out)?;
    rows.iter().try_for_each(|row| {
        let mut line = format!("{:<1$}", row[0], widths[0]);
        line.extend(row.iter().zip(widths).skip(1).map(|(cell, width)| format!("  {cell:>width$}")));
        writeln!(out, "{}", line.trim_end())
    })
}

fn floors(out: &mut Formatter<'_>, summary: &Summary) -> fmt::Result {
    let rows = summary.floors.iter().map(|floor| [floor.name(), rate(floor.survival), floor.ended.to_string()]);
    table(out, ["Floor", "Survived", "Ended here"], rows.collect())
}

fn encounters(out: &mut Formatter<'_>, summary: &Summary) -> fmt::Result {
    let rows = summary.encounters.iter().map(|encounter| {
        let (turns, lost) = (format!("{:.1}", encounter.mean_turns), format!("{:.1}", encounter.mean_health_lost));
        let (fought, deaths) = (encounter.win_rate.of.to_string(), encounter.deaths.to_string());
        [encounter.id.to_string(), fought, rate(encounter.win_rate), turns, lost, deaths]
    });
    table(out, ["Encounter", "Fought", "Won", "Turns", "Health lost", "Deaths"], rows.collect())
}

fn cards(out: &mut Formatter<'_>, summary: &Summary) -> fmt::Result {
    for (kind, title) in [("card", "Card"), ("relic", "Relic")] {
        let rows = summary.cards.iter().filter(|item| item.kind == kind).map(|item| {
            let [picked, played] = [item.pick_rate, item.play_rate].map(rate);
            let [with, without, if_picked, if_passed] =
                [item.win_rate_with, item.win_rate_without, item.win_rate_if_picked, item.win_rate_if_passed].map(rate);
            let (id, offered, remark) = (item.id.to_string(), item.pick_rate.of.to_string(), item.remark.unwrap_or(""));
            [id, offered, picked, played, with, without, if_picked, if_passed, remark.to_owned()]
        });
        let head = [title, "Offered", "Picked", "Played", "Won with", "without", "if picked", "if passed", ""];
        table(out, head, rows.collect())?;
    }
    Ok(())
}

fn worth(out: &mut Formatter<'_>, summary: &Summary, noun: &str) -> fmt::Result {
    let ([cost, win_rate, main], cells) = worth_cells(summary);
    let rows = summary.worth.iter().zip(cells).map(|(card, [cost, won, main])| [card.id.to_string(), cost, won, main]);
    table(out, ["With one more", cost, win_rate, main], rows.collect())?;
    let remarks = summary.worth.iter().map(|card| (&card.id, remark(card, noun))).filter(|(_, text)| !text.is_empty());
    remarks.zip(0..).try_for_each(|((id, text), row)| writeln!(out, "{}{id}: {text}", if row == 0 { "\n" } else { "" }))
}

fn faults(out: &mut Formatter<'_>, summary: &Summary, noun: &str) -> fmt::Result {
    if summary.faulty_fights > 0 {
        writeln!(out, "\nerror: a rule failed in {}", counted(summary.faulty_fights, noun))?;
    }
    for fault in &summary.faults {
        writeln!(out, "  number {}, seed {}: {}: {}", fault.index, fault.seed, fault.error.code, fault.error)?;
    }
    match summary.faulty_fights.saturating_sub(summary.faults.len() as u64) {
        0 => Ok(()),
        unlisted => writeln!(out, "  and {unlisted} more"),
    }
}
