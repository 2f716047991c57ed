//! Judges the median of several rounds against a target.

use anyhow::Result;

const ROUNDS: usize = 5;

#[derive(Clone, Copy)]
pub(super) enum Target {
    None,
    AtMost(f64),
    AtLeast(f64),
    Within(f64, f64),
}

/// Prints each round's ratio and note, and then the median against `target`.
pub(super) fn report_rounds(target: Target, mut round: impl FnMut() -> Result<(f64, String)>) -> Result<()> {
    let mut ratios = Vec::new();
    for number in 1..=ROUNDS {
        let (ratio, note) = round()?;
        println!("round {number}  {ratio:5.2}x  ({note})");
        ratios.push(ratio);
    }
    println!("{}", verdict(ratios, target));
    Ok(())
}

pub(super) fn verdict(mut ratios: Vec<f64>, target: Target) -> String {
    ratios.sort_by(f64::total_cmp);
    let (least, median, most) = (ratios[0], ratios[ratios.len() / 2], ratios[ratios.len() - 1]);
    let figures = format!("median   {median:5.2}x  ({least:.2} to {most:.2})");
    let (words, is_met) = match target {
        Target::None => return figures,
        Target::AtMost(most) => (format!("at most {most}x"), median <= most),
        Target::AtLeast(least) => (format!("at least {least}x"), median >= least),
        Target::Within(least, most) => (format!("{least}x to {most}x"), (least..=most).contains(&median)),
    };
    format!("{figures}  target {words} {}", if is_met { "met" } else { "MISSED" })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_median_decides_whether_a_target_is_met() {
        let judge = |target| verdict(vec![90.0, 12.0, 11.0, 14.0, 13.0], target);
        assert_eq!(judge(Target::AtMost(13.0)), "median   13.00x  (11.00 to 90.00)  target at most 13x met");
        for missed in [Target::AtMost(12.5), Target::AtLeast(13.5), Target::Within(11.0, 12.0)] {
            assert!(judge(missed).ends_with("MISSED"));
        }
    }
}
