//! Finds the best of some candidates from noisy scores, by successive halving.

use crate::sim::steps::pause;

/// Spends about `budget` calls of `score(candidate, world)`, and more if that cannot try each once. Those that are
/// compared have met the same worlds. A tie goes to the earlier one.
pub(super) async fn race(count: usize, budget: usize, mut score: impl FnMut(usize, u64) -> f64) -> usize {
    let mut field: Vec<(usize, f64)> = (0..count).map(|candidate| (candidate, 0.0)).collect();
    let (heats, mut seen) = (count.next_power_of_two().ilog2() as usize, 0);
    while field.len() > 1 {
        let worlds = seen..seen + (budget / (heats * field.len())).max(1) as u64;
        for (candidate, sum) in &mut field {
            let mut heat = 0.0;
            for world in worlds.clone() {
                heat += score(*candidate, world);
                pause().await;
            }
            *sum += heat;
        }
        seen = worlds.end;
        field.sort_by(|a, b| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0)));
        field.truncate(field.len().div_ceil(2));
    }
    field.first().map_or(0, |(candidate, _)| *candidate)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::SplitMix;
    use crate::sim::steps::finish;

    #[test]
    fn the_best_wins_through_noise_within_the_budget() {
        let mut calls = 0;
        let winner = finish(race(8, 2400, |candidate, world| {
            calls += 1;
            f64::from(u8::from(candidate == 5)) + (SplitMix::nth(candidate as u64, world) % 7) as f64
        }));
        assert_eq!((winner, calls), (5, 2400));
    }
}
