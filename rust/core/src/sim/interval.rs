//! Confidence intervals, all at 95%.

use serde::Serialize;

/// The 97.5th percentile of the normal distribution.
const Z: f64 = 1.959_963_984_540_054;

/// The 97.5th percentile of Student's t distribution, to four decimals. `freedom` is at least 1.
fn student(freedom: u64) -> f64 {
    const FIRST: [f64; 9] =
        [12.706_205, 4.302_653, 3.182_446, 2.776_445, 2.570_582, 2.446_912, 2.364_624, 2.306_004, 2.262_157];
    // Fisher's expansion in powers of 1 / freedom, at Z.
    const TERMS: [f64; 5] = [Z, 2.372_271, 2.822_499, 2.555_850, 1.589_534];
    let expansion = || TERMS.iter().rev().fold(0.0, |sum, term| sum / freedom as f64 + term);
    if freedom <= FIRST.len() as u64 { FIRST[freedom as usize - 1] } else { expansion() }
}

/// A 95% confidence interval.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Interval {
    /// Its lower end.
    pub low: f64,
    /// Its upper end.
    pub high: f64,
}

impl Interval {
    /// Student's interval. `deviation` is that of the samples themselves. One sample says nothing of the spread.
    pub(super) fn of_mean(mean: f64, deviation: f64, count: u64) -> Option<Self> {
        let freedom = count.checked_sub(1).filter(|freedom| *freedom > 0)?;
        let reach = student(freedom) * deviation / (freedom as f64).sqrt();
        Some(Self { low: mean - reach, high: mean + reach })
    }

    fn around(centre: f64, error: f64) -> Self {
        Self { low: centre - Z * error, high: centre + Z * error }
    }

    /// Wilson's score interval, which stays sound at 0% and 100%.
    pub(super) fn of_share(hits: u64, count: u64) -> Self {
        let (share, widened) = (hits as f64 / count.max(1) as f64, count as f64 + Z * Z);
        let error = (hits as f64 * (1.0 - share) + Z * Z / 4.0).sqrt() / widened;
        let Self { low, high } = Self::around((hits as f64 + Z * Z / 2.0) / widened, error);
        Self { low: if hits == 0 { 0.0 } else { low }, high: if hits == count { 1.0 } else { high } }
    }

    /// Agresti and Min's interval for the difference of two shares on the same seeds: half a pair is added to each of
    /// the four outcomes, so that it has a width even where the two never differed.
    pub(super) fn of_paired_shares(gained: u64, lost: u64, pairs: u64) -> Self {
        let (gained, lost, pairs) = (gained as f64 + 0.5, lost as f64 + 0.5, pairs as f64 + 2.0);
        let lead = gained - lost;
        let Self { low, high } = Self::around(lead / pairs, (gained + lost - lead * lead / pairs).sqrt() / pairs);
        Self { low: low.max(-1.0), high: high.min(1.0) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sim::sums::Moments;

    /// The shares of `count` tosses whose interval holds the true chance, each weighed by the binomial distribution.
    fn coverage(count: u64, chance: f64) -> f64 {
        let (mut weight, mut covered) = ((1.0 - chance).powi(count as i32), 0.0);
        for hits in 0..=count {
            let interval = Interval::of_share(hits, count);
            covered += if (interval.low..=interval.high).contains(&chance) { weight } else { 0.0 };
            weight *= (count - hits) as f64 / (hits + 1) as f64 * chance / (1.0 - chance);
        }
        covered
    }

    #[test]
    fn a_share_is_covered_about_19_times_in_20() {
        for chance in [0.02, 0.3, 0.5, 0.9] {
            assert!((0.93..0.975).contains(&coverage(200, chance)), "{chance}: {}", coverage(200, chance));
        }
        // With no hit, the upper end is z² / (n + z²).
        assert!((Interval::of_share(0, 20).high - 3.8415 / 23.8415).abs() < 1e-4);
    }

    #[test]
    fn a_mean_takes_the_t_of_the_printed_tables_and_needs_two_samples() {
        let few = [(1, 12.706), (2, 4.303), (3, 3.182), (4, 2.776), (5, 2.571), (6, 2.447), (8, 2.306), (9, 2.262)];
        for (freedom, t) in
            few.into_iter().chain([(10, 2.228), (20, 2.086), (30, 2.042), (120, 1.980), (1 << 40, 1.960)])
        {
            let interval = Interval::of_mean(0.0, (freedom as f64).sqrt(), freedom + 1).unwrap();
            assert!((interval.high - t).abs() < 5e-4 && interval.low == -interval.high, "{freedom}: {interval:?}");
        }
        assert_eq!([0, 1].map(|count| Interval::of_mean(3.0, 0.0, count)), [None, None]);
    }

    #[test]
    fn the_intervals_of_a_mean_and_a_paired_difference_follow_their_formulas() {
        let mut moments = Moments::default();
        [2, 4, 4, 4, 5, 5, 7, 9].into_iter().for_each(|value| moments.add(value));
        let (mean, deviation, interval) = moments.describe(8, 1.0);
        // The sample variance is 32 / 7, so the mean's standard error is 0.7559.
        assert_eq!((mean, deviation), (5.0, 2.0));
        assert!((interval.unwrap().high - (5.0 + 2.365 * 0.7559)).abs() < 1e-3);
        // 10 / 100, give or take 1.96 * sqrt(21 - 1) / 100.
        let paired = Interval::of_paired_shares(15, 5, 98);
        assert!((paired.low - 0.01235).abs() < 1e-4 && (paired.high - 0.18765).abs() < 1e-4, "{paired:?}");
    }
}
