//! The geometry of the report's charts, in the units of their SVG view boxes.

use std::fmt;

use crate::sim::report::text::{percent, rate};
use crate::sim::{Bin, Estimate, Interval, Rate};

/// A number that is shown with one decimal.
#[derive(Clone, Copy)]
pub(super) struct Tenths(pub(super) f64);

impl fmt::Display for Tenths {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{:.1}", self.0)
    }
}

/// Where a value and the ends of its interval lie along a horizontal axis.
pub(super) struct Whisker {
    pub(super) at: Tenths,
    pub(super) low: Tenths,
    pub(super) high: Tenths,
}

impl Whisker {
    fn new(value: f64, interval: Interval, x: impl Fn(f64) -> f64) -> Self {
        Self { at: Tenths(x(value)), low: Tenths(x(interval.low)), high: Tenths(x(interval.high)) }
    }

    /// A difference, on an axis 300 wide with zero in the middle.
    pub(super) fn around_zero(estimate: Estimate) -> Option<Self> {
        let interval = estimate.interval?;
        let reach = interval.low.abs().max(interval.high.abs()).max(1e-9);
        Some(Self::new(estimate.value, interval, |value| 150.0 + 140.0 * value / reach))
    }
}

/// A rate, on an axis from 0 to 100.
pub(super) struct Share {
    /// Such as "3 of 4".
    pub(super) counts: String,
    /// Such as "75.0%".
    pub(super) figure: String,
    /// Such as "30.1% to 95.4%".
    pub(super) range: String,
    /// None if there was no case to count.
    pub(super) whisker: Option<Whisker>,
}

impl From<Rate> for Share {
    fn from(measured: Rate) -> Self {
        Self {
            counts: format!("{} of {}", measured.hits, measured.of),
            figure: rate(measured),
            range: format!("{} to {}", percent(measured.interval.low), percent(measured.interval.high)),
            whisker: measured.value.map(|value| Whisker::new(value, measured.interval, |share| share * 100.0)),
        }
    }
}

/// How often each amount of health was left.
pub(super) struct Histogram {
    pub(super) grid: Vec<GridLine>,
    pub(super) bars: Vec<Bar>,
}

pub(super) struct GridLine {
    pub(super) y: Tenths,
    pub(super) label: String,
    pub(super) label_y: Tenths,
}

pub(super) struct Bar {
    pub(super) x: Tenths,
    pub(super) y: Tenths,
    pub(super) width: Tenths,
    pub(super) height: Tenths,
    pub(super) label: String,
    pub(super) label_x: Tenths,
    pub(super) share: String,
}

impl Histogram {
    pub(super) const LEFT: f64 = 48.0;
    pub(super) const WIDTH: f64 = 1050.0;
    const FLOOR: f64 = 170.0;
    const HEIGHT: f64 = 160.0;

    pub(super) fn of(bins: &[Bin]) -> Self {
        let total = bins.iter().map(|bin| bin.count as f64).sum::<f64>().max(1.0);
        let tallest = bins.iter().map(|bin| bin.count as f64 / total).fold(0.0, f64::max);
        let step = [0.02, 0.05, 0.1].into_iter().find(|step| tallest <= 4.0 * step).unwrap_or(0.25);
        let lines = (tallest / step).ceil().max(1.0);
        let y = |share: f64| Self::FLOOR - Self::HEIGHT * share / (lines * step);
        let slot = Self::WIDTH / bins.len() as f64;
        let grid = (0..=lines as u32).map(|line| f64::from(line) * step).map(|share| GridLine {
            y: Tenths(y(share)),
            label: format!("{:.0}%", share * 100.0),
            label_y: Tenths(y(share) + 4.0),
        });
        let bars = bins.iter().enumerate().map(|(index, bin)| {
            let (share, x) = (bin.count as f64 / total, Self::LEFT + slot * index as f64);
            let label = match bin.up_to.saturating_sub(bin.above) {
                _ if index + 1 == bins.len() => format!("{}+", bin.above.saturating_add(1)),
                0 | 1 => bin.up_to.to_string(),
                _ => format!("{}\u{2013}{}", bin.above + 1, bin.up_to),
            };
            Bar {
                x: Tenths(x + 3.0),
                y: Tenths(y(share)),
                width: Tenths(slot - 6.0),
                height: Tenths(Self::FLOOR - y(share)),
                label,
                label_x: Tenths(x + slot / 2.0),
                share: percent(share),
            }
        });
        Self { grid: grid.collect(), bars: bars.collect() }
    }
}
