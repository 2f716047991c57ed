//! A report as one page, with no script and nothing to fetch.

mod charts;
mod markup;

use self::markup::{Fill, Markup, html};
use super::text::{differences, percent};
use super::{Report, counted};
use crate::sim::{Difference, ItemSummary, Summary};

const PAGE: &str = "<!doctype html>\n<html lang=en>\n<meta charset=utf-8>\n\
    <meta name=viewport content='width=device-width, initial-scale=1'>\n\
    <meta http-equiv=Content-Security-Policy content=\"default-src 'none'; style-src 'unsafe-inline'\">\n\
    <title>{}</title>\n<style>\n{}</style>\n<h1>{}</h1>\n\
    <p class=quiet>Simulated by Cardwright {}. Ranges and whiskers are 95% intervals.</p>\n{}{}</html>\n";

pub(super) fn page(report: &Report) -> String {
    let title = report.title().replace('`', "");
    let sides = report.sides().map(|(letter, side, summary)| {
        let parts = [
            html!("<h2>{}</h2>", report.heading(letter, side)),
            figures(summary, report.noun()),
            faults(summary, report.noun()),
            html!("<h3>Health left at the end</h3>{}", charts::histogram(summary)),
            encounters(summary),
            items(summary, "card", "Cards"),
            items(summary, "relic", "Relics"),
        ];
        parts.into_iter().collect::<Markup>()
    });
    let comparison: Markup = report.summary.difference.iter().map(comparison).collect();
    let style = html!(include_str!("style.css"));
    html!(PAGE, title, style, title, report.subject.release, comparison, sides.collect::<Markup>()).markup()
}

fn comparison(difference: &Difference) -> Markup {
    let estimates = [difference.win_rate, difference.turns, difference.health];
    let rows = differences(difference).into_iter().zip(estimates).map(|((name, text, is_clear), estimate)| {
        let verdict = match is_clear {
            Some(true) => "A clear difference",
            Some(false) => "May be chance",
            None => "Too few to tell",
        };
        html!("<tr><th>{}<td>{}<td>{}<td>{}", name, text, charts::from_zero(estimate), verdict)
    });
    html!("<h2>B less A, on the same seeds</h2><div class=sheet><table>{}</table></div>", rows.collect::<Markup>())
}

fn figures(summary: &Summary, noun: &str) -> Markup {
    let tile = |name: &str, value: String, note: String| {
        html!("<div>{}<b>{}</b><span class=quiet>{}</span></div>", name, value, note)
    };
    let plain: fn(f64) -> String = |value| format!("{value:.1}").replace("-0.0", "0.0");
    let estimates = [
        ("Win rate", summary.win_rate, Some(summary.win_rate_interval), percent as fn(f64) -> String),
        ("Final health", summary.mean_health, summary.health_interval, plain),
        ("Turns", summary.mean_turns, summary.turns_interval, plain),
    ];
    let tiles = estimates
        .into_iter()
        .map(|(name, value, own, show)| {
            let range = own.map(|own| format!("{} to {}", show(own.low), show(own.high)));
            tile(name, show(value), range.unwrap_or_default())
        })
        .chain([tile("Unfinished", summary.unfinished_fights.to_string(), format!("{noun}s, counted as lost"))]);
    html!("<div class=tiles>{}</div>", tiles.collect::<Markup>())
}

fn faults(summary: &Summary, noun: &str) -> Markup {
    let items = summary.faults.iter().map(|own| html!("<li>Number {}, seed {}: {}", own.index, own.seed, own.error));
    match summary.faulty_fights {
        0 => Markup::default(),
        count => html!(
            "<h3 class=alarm>A rule failed in {}</h3><ul>{}</ul>",
            counted(count, noun),
            items.collect::<Markup>()
        ),
    }
}

fn table(title: &str, note: &str, head: Markup, rows: Vec<Markup>) -> Markup {
    if rows.is_empty() {
        return Markup::default();
    }
    let rows: Markup = rows.into_iter().collect();
    html!(
        "<h3>{}</h3><p class=quiet>{}</p><div class=sheet><table><thead><tr>{}<tbody>{}</table></div>",
        title,
        note,
        head,
        rows
    )
}

fn encounters(summary: &Summary) -> Markup {
    let worst = summary.encounters.iter().map(|own| own.mean_health_lost).fold(0.0, f64::max);
    let longest = summary.encounters.iter().map(|own| own.mean_turns).fold(0.0, f64::max);
    let rows = summary.encounters.iter().map(|own| {
        let (lost, turns) = (charts::amount(own.mean_health_lost, worst), charts::amount(own.mean_turns, longest));
        let won = charts::share(own.win_rate);
        html!("<tr><th title='{}'>{}<td>{}{}{}{}", own.id, own.name, own.win_rate.of, won, lost, turns)
    });
    let head = html!("<th>Encounter<th>Fought<th>Won<th>Health lost<th>Turns");
    table("Encounters", "In the order in which they usually come.", head, rows.collect())
}

type Column = (&'static str, fn(&ItemSummary) -> u64, fn(&ItemSummary) -> Markup);

/// Each with its title, its count of cases, and its cell.
const COLUMNS: [Column; 5] = [
    ("Offered", |own| own.pick_rate.of, |own| html!("<td>{}", own.pick_rate.of)),
    ("Picked", |own| own.pick_rate.of, |own| charts::share(own.pick_rate)),
    ("Played when playable", |own| own.play_rate.of, |own| charts::share(own.play_rate)),
    ("Won with, without", |own| own.win_rate_with.of, |own| charts::contrast(own.win_rate_with, own.win_rate_without)),
    (
        "Won if picked, passed",
        |own| own.win_rate_if_picked.of,
        |own| charts::contrast(own.win_rate_if_picked, own.win_rate_if_passed),
    ),
];

fn items(summary: &Summary, kind: &str, title: &str) -> Markup {
    let mut items: Vec<_> = summary.cards.iter().filter(|own| own.kind == kind).collect();
    let rank = |own: &ItemSummary| [own.pick_rate.value, own.play_rate.value];
    items.sort_by(|a, b| rank(b).partial_cmp(&rank(a)).unwrap_or(std::cmp::Ordering::Equal));
    let columns: Vec<_> = COLUMNS.iter().filter(|(_, cases, _)| items.iter().any(|own| cases(own) > 0)).collect();
    let rows = items.iter().map(|own| {
        let cells: Markup = columns.iter().map(|(.., cell)| cell(own)).collect();
        html!("<tr><th title='{}'>{}{}<td class=alarm>{}", own.id, own.name, cells, own.remark.unwrap_or(""))
    });
    let head: Markup = columns.iter().map(|(title, ..)| html!("<th>{}", title)).collect();
    let note = match summary.runs {
        Some(_) => {
            "Longer runs collect more, which flatters \"with\". \"If picked\" compares only runs that had the offer."
        }
        None if kind == "card" => "\"With\" means the fights in which it was played.",
        None => "",
    };
    table(title, note, html!("<th>Name{}<th>", head), rows.collect())
}
