//! Each expected value is worked out in whole numbers, or written as it is on paper.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::Magnitude;

fn number(text: &str) -> Magnitude {
    text.parse().unwrap()
}

/// `digits` with so many of them after the point, as a designer would write it.
fn decimal(digits: i64, places: u32) -> Magnitude {
    number(&format!("{digits}e-{places}"))
}

#[test]
fn a_fraction_with_no_short_decimal_adds_up_again() {
    for parts in 1..=200 {
        for whole in [1, 7, 100, 20_000_000].map(Magnitude::from) {
            let part = whole / parts.into();
            assert_eq!(part * parts.into(), whole, "{whole} / {parts}");
        }
    }
    let third = number("100") / number("3");
    assert_eq!(number("100") - third - third - third, 0.0);
}

#[test]
fn many_small_steps_leave_nothing_over() {
    let step = number("0.1");
    assert_eq!((0..100_000).fold(number("10000"), |left, _| left - step), 0.0);
    assert_eq!(number("1000000.1") - number("1000000"), step);
}

#[test]
fn whole_numbers_are_exact_up_to_the_limit_and_fail_past_it() {
    let (limit, one) = (number("9007199254740992"), Magnitude::ONE);
    assert_eq!((limit - one).to_string(), "9007199254740991");
    assert_eq!(limit - one + one, limit);
    assert_eq!(number("2").pow(number("53")), limit);
    assert_eq!(number("3").pow(number("33")).to_string(), 3u64.pow(33).to_string());
    assert_eq!((number("9007199254740989") / number("10")).floor().to_string(), "900719925474098");
    let past = [
        limit + one,
        -limit - one,
        number("3") * number("3002399751580331"),
        number("3").pow(number("34")),
        number("9007199254740993") + Magnitude::ZERO,
        one / number("1e-16"),
    ];
    assert!(past.iter().all(|result| !result.is_finite()), "{past:?}");
}

#[test]
fn large_numbers_keep_their_decimals() {
    assert_eq!(number("90000000000000") * number("1.3"), number("117000000000000"));
    assert_eq!(number("12345678901.23") + number("0.01"), number("12345678901.24"));
    assert_eq!((number("1000000000000000") + number("0.5")).floor(), number("1000000000000000"));
}

#[test]
fn no_result_is_a_negative_zero() {
    let (zero, minus_one) = (Magnitude::ZERO, number("-1"));
    let zeros =
        [-zero, zero * minus_one, zero / minus_one, number("-0.5").ceil(), minus_one % minus_one, number("-0.0")];
    assert!(zeros.iter().all(|zero| zero.get().to_bits() == 0), "{zeros:?}");
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 20_000, ..ProptestConfig::default() })]

    #[test]
    fn decimals_give_what_they_do_on_paper(a in -999_999..999_999i64, b in 1..99_999i64, p in 0..5u32, q in 0..5u32) {
        let (x, y) = (decimal(a, p), decimal(b, q));
        let (left, right) = (a * 10i64.pow(q), b * 10i64.pow(p));
        prop_assert_eq!(x + y, decimal(left + right, p + q));
        prop_assert_eq!(x - y, decimal(left - right, p + q));
        prop_assert_eq!(x * y, decimal(a * b, p + q));
        prop_assert_eq!(x * y / y, x);
        prop_assert_eq!(x % y, decimal(left % right, p + q));
        prop_assert_eq!((x / y).floor(), decimal(left.div_euclid(right), 0));
    }
}
