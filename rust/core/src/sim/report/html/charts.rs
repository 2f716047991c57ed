//! The report's charts, as inline SVG.

use super::markup::{Markup, html};
use crate::sim::report::text::{percent, rate};
use crate::sim::{Estimate, Rate, Summary};

fn at(position: f64) -> String {
    format!("{position:.1}")
}

/// A share from 0 to 100%, with its interval as a whisker.
pub(super) fn share(own: Rate) -> Markup {
    let Some(value) = own.value else { return html!("<td class=none>-</td>") };
    let (low, high) = (own.interval.low, own.interval.high);
    html!(
        "<td title='{} of {}; {} to {}'><span class=figure>{}</span><svg class=spark viewBox='0 0 100 12'>\
         <rect class=track width=100 height=12 /><rect class=bar width={} height=12 /><path d='M{} 6H{}' /></svg></td>",
        own.hits,
        own.of,
        percent(low),
        percent(high),
        rate(own),
        at(value * 100.0),
        at(low * 100.0),
        at(high * 100.0),
    )
}

pub(super) fn amount(value: f64, greatest: f64) -> Markup {
    html!(
        "<td><span class=figure>{}</span><svg class=spark viewBox='0 0 100 12'><rect class=bar width={} height=12 />\
         </svg></td>",
        at(value),
        at(100.0 * value.max(0.0) / greatest.max(1e-9)),
    )
}

/// Two shares on one scale, each with its interval.
pub(super) fn contrast(first: Rate, second: Rate) -> Markup {
    if first.of == 0 {
        return html!("<td class=none>-</td>");
    }
    let dots = [(first, "bar", 3), (second, "other", 9)].into_iter().filter_map(|(own, class, y)| {
        let (x, low, high) = (at(own.value? * 100.0), at(own.interval.low * 100.0), at(own.interval.high * 100.0));
        Some(html!("<path d='M{} {}H{}' /><circle class={} cx={} cy={} r=2.8 />", low, y, high, class, x, y))
    });
    html!(
        "<td title='{} of {}, against {} of {}'><span class=figure>{}</span><span class='figure quiet'>{}</span>\
         <svg class=spark viewBox='0 0 100 12'><rect class=track width=100 height=12 />{}</svg></td>",
        first.hits,
        first.of,
        second.hits,
        second.of,
        rate(first),
        rate(second),
        dots.collect::<Markup>(),
    )
}

/// A difference and its interval, beside zero.
pub(super) fn from_zero(Estimate { value, interval, .. }: Estimate) -> Markup {
    let Some(interval) = interval else { return Markup::default() };
    let reach = interval.low.abs().max(interval.high.abs()).max(1e-9);
    let x = |value: f64| at(150.0 + 140.0 * value / reach);
    html!(
        "<svg class=wide viewBox='0 0 300 20'><path class=rule d='M0 10H300' /><path d='M150 0V20' />\
         <path class=span d='M{} 10H{}' /><circle class=bar cx={} cy=10 r=5 /></svg>",
        x(interval.low),
        x(interval.high),
        x(value),
    )
}

/// The health that was left.
pub(super) fn histogram(summary: &Summary) -> Markup {
    const LEFT: f64 = 48.0;
    const WIDTH: f64 = 1050.0;
    const FLOOR: f64 = 170.0;
    const HEIGHT: f64 = 160.0;
    let bins = &summary.health_histogram;
    let total = bins.iter().map(|bin| bin.count as f64).sum::<f64>().max(1.0);
    let tallest = bins.iter().map(|bin| bin.count as f64 / total).fold(0.0, f64::max);
    let step = [0.02, 0.05, 0.1].into_iter().find(|step| tallest <= 4.0 * step).unwrap_or(0.25);
    let lines = (tallest / step).ceil().max(1.0);
    let (y, slot) = (|share: f64| FLOOR - HEIGHT * share / (lines * step), WIDTH / bins.len() as f64);
    let grid = (0..=lines as u32).map(|line| f64::from(line) * step).map(|share| {
        let (label, y) = (format!("{:.0}%", share * 100.0), y(share));
        html!(
            "<path class=rule d='M{} {}h{}' /><text x=40 y={} text-anchor=end>{}</text>",
            LEFT,
            at(y),
            WIDTH,
            at(y + 4.0),
            label
        )
    });
    let bars = bins.iter().enumerate().map(|(index, bin)| {
        let (share, x) = (bin.count as f64 / total, LEFT + slot * index as f64);
        let label = match bin.up_to.saturating_sub(bin.above) {
            _ if index + 1 == bins.len() => format!("{}+", bin.above.saturating_add(1)),
            0 | 1 => bin.up_to.to_string(),
            _ => format!("{}\u{2013}{}", bin.above + 1, bin.up_to),
        };
        html!(
            "<rect class={} x={} y={} width={} height={}><title>{}: {}</title></rect>\
             <text x={} y=188 text-anchor=middle>{}</text>",
            if index == 0 { "loss" } else { "bar" },
            at(x + 3.0),
            at(y(share)),
            at(slot - 6.0),
            at(FLOOR - y(share)),
            label,
            percent(share),
            at(x + slot / 2.0),
            label,
        )
    });
    html!(
        "<svg class=chart viewBox='0 0 1100 196' role=img aria-label='Health left'>{}</svg>",
        grid.chain(bars).collect::<Markup>()
    )
}
