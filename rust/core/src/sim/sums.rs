//! Sums of whole numbers, which are the same in any order. They stop at their bounds and never overflow.

use serde::{Deserialize, Serialize};

use super::interval::Interval;

/// Health and objectives are summed in these fractions of a point.
pub(super) const STEPS: f64 = 1024.0;

/// The difference of two results still fits.
#[inline]
pub(super) fn in_steps(points: f64) -> i64 {
    (points * STEPS).clamp(-4e18, 4e18) as i64
}

pub(super) fn add_up(sum: &mut u64, more: u64) {
    *sum = sum.saturating_add(more);
}

/// What a mean and its deviation follow from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Moments {
    sum: i128,
    squares: i128,
}

impl Moments {
    #[inline]
    pub(super) fn add(&mut self, value: i64) {
        self.merge(Self { sum: value.into(), squares: i128::from(value).pow(2) });
    }

    #[inline]
    pub(super) fn merge(&mut self, other: Self) {
        (self.sum, self.squares) = (self.sum.saturating_add(other.sum), self.squares.saturating_add(other.squares));
    }

    /// The mean, the standard deviation and the mean's interval, where `unit` steps make one.
    pub(super) fn describe(self, count: u64, unit: f64) -> (f64, f64, Option<Interval>) {
        let divisor = count.max(1) as f64;
        let mean = self.sum as f64 / divisor;
        let (mean, deviation) = (mean / unit, (self.squares as f64 / divisor - mean * mean).max(0.0).sqrt() / unit);
        (mean, deviation, Interval::of_mean(mean, deviation, count))
    }
}
