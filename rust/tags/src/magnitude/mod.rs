//! The one type of every number in the rules: an `f64` whose arithmetic gives what it would on paper.

use std::cmp::Ordering;
use std::fmt;
use std::ops::{Add, AddAssign, Div, Mul, Neg, Rem, Sub, SubAssign};

use serde::{Deserialize, Deserializer, Serialize};

#[cfg(test)]
mod tests;

/// 2^53. Up to here an `f64` holds every whole number.
const LIMIT: f64 = 9_007_199_254_740_992.0;

/// An amount, a pool, a stat, a price or a formula's result.
///
/// Whole numbers are exact up to 2^53. Every operation snaps its result to the decimal that was meant, so `90 x 1.3` is
/// 117 and `1 - 0.1 x 8` is 0.2. A result past the limit is infinite, and the rule that needed it fails.
#[derive(Clone, Copy, Default, PartialEq, Serialize)]
#[serde(transparent)]
pub struct Magnitude(f64);

/// Takes the error of binary arithmetic out of `value`, the result of an operation on numbers of up to `size`.
///
/// A value that lies within that error of a short decimal becomes that decimal. Any other, such as a third, is left as
/// it is, so that three of them still make one.
fn snap(value: f64, size: f64) -> f64 {
    const ERROR: f64 = 8.0 * f64::EPSILON;
    const POWERS_OF_TEN: [f64; 23] = [
        1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19,
        1e20, 1e21, 1e22,
    ];
    // Sixteenths, such as the results of x0.75 and x1.5, are short decimals already.
    if size < 1e9 && small_whole(value * 16.0).is_some() {
        return value;
    }
    // Twelve digits, or four decimals where there is room for them among the fifteen digits that an `f64` keeps.
    let places_within = |limit: f64| POWERS_OF_TEN.partition_point(|power| size * power < limit).saturating_sub(1);
    let power = POWERS_OF_TEN[places_within(1e12).max(places_within(1e15).min(4))];
    let decimal = (value * power).round_ties_even() / power;
    if (decimal - value).abs() <= (size * ERROR).min(0.25 / power) { decimal } else { value }
}

/// The value, if it is a whole number that fits an `i32`, as most are. It is never a negative zero.
#[inline(always)]
fn small_whole(value: f64) -> Option<f64> {
    // Adding 1.5 x 2^52 leaves the nearest whole number in the low bits. A cast would also have to saturate.
    let whole = f64::from((value + 6_755_399_441_055_744.0).to_bits() as i32);
    (whole == value).then_some(whole)
}

impl Magnitude {
    /// Nothing.
    pub const ZERO: Self = Self(0.0);
    /// One.
    pub const ONE: Self = Self(1.0);
    /// The largest result that an operation can have: 2^53.
    pub const MAX: Self = Self(LIMIT);
    /// The smallest: -2^53.
    pub const MIN: Self = Self(-LIMIT);

    /// A number as it was written.
    #[inline]
    pub const fn new(value: f64) -> Self {
        // Adding zero turns -0 into 0, so that equal numbers hash alike.
        Self(value + 0.0)
    }

    /// The number as a float.
    #[inline]
    pub const fn get(self) -> f64 {
        self.0
    }

    /// False for the result of an operation that went past the limit, or that has no result.
    #[inline]
    pub fn is_finite(self) -> bool {
        self.0.is_finite()
    }

    /// Whether it has no fraction.
    #[inline]
    pub fn is_whole(self) -> bool {
        small_whole(self.0).is_some() || (self.0.abs() > 2e9 && self.0.fract() == 0.0)
    }

    /// The result `value` of an operation. `refine` is asked only if that is not a small whole number.
    #[inline(always)]
    fn result(value: f64, refine: impl FnOnce() -> f64) -> Self {
        small_whole(value).map_or_else(|| Self::refined(refine), Self)
    }

    #[cold]
    #[inline(never)]
    fn refined(refine: impl FnOnce() -> f64) -> Self {
        Self::limited(refine())
    }

    fn limited(value: f64) -> Self {
        Self::new(if value.abs() > LIMIT { value * f64::INFINITY } else { value })
    }

    /// The result of a calculation that was made in plain floats.
    pub fn snapped(value: f64) -> Self {
        Self::result(value, || snap(value, value.abs()))
    }

    /// Most numbers are small and whole, and need no call.
    #[inline]
    fn rounded(self, round: impl FnOnce(f64) -> f64) -> Self {
        if small_whole(self.0).is_some() { self } else { Self::new(round(self.0)) }
    }

    /// Rounded down.
    #[inline]
    pub fn floor(self) -> Self {
        self.rounded(f64::floor)
    }

    /// Rounded down if `original` is whole, so that a discount on whole coins leaves whole coins.
    pub fn floor_like(self, original: Self) -> Self {
        if original.is_whole() { self.floor() } else { self }
    }

    /// Rounded up.
    #[inline]
    pub fn ceil(self) -> Self {
        self.rounded(f64::ceil)
    }

    /// Ties go to the even number.
    #[inline]
    pub fn round(self) -> Self {
        self.rounded(f64::round_ties_even)
    }

    /// Without its sign.
    #[inline]
    pub fn abs(self) -> Self {
        Self(self.0.abs())
    }

    /// Written out, since processors disagree on which operand `f64::min` returns when one is not a number.
    #[inline]
    pub fn min(self, other: Self) -> Self {
        if other < self { other } else { self }
    }

    /// The greater of the two.
    #[inline]
    pub fn max(self, other: Self) -> Self {
        if other > self { other } else { self }
    }

    /// The square root.
    pub fn sqrt(self) -> Self {
        Self::snapped(self.0.sqrt())
    }

    /// A small whole exponent multiplies, which keeps whole numbers exact and decimals as they are on paper.
    pub fn pow(self, exponent: Self) -> Self {
        match exponent.is_whole() && (0.0..=64.0).contains(&exponent.0) {
            true => (0..exponent.0 as u32).fold(Self::ONE, |power, _| power * self),
            false => Self::snapped(libm::pow(self.0, exponent.0)),
        }
    }

    /// An order for sorting.
    pub fn total_cmp(&self, other: &Self) -> Ordering {
        self.0.total_cmp(&other.0)
    }

    /// One that is too large to hold stays past the limit, instead of rounding down to it.
    fn of_integer(value: i128) -> Self {
        let size =
            if value.unsigned_abs() > 1 << 53 { (value as f64).abs().max(LIMIT.next_up()) } else { value as f64 };
        Self(size.copysign(value as f64))
    }
}

impl Add for Magnitude {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        fn refine(a: f64, b: f64) -> f64 {
            match a + b {
                // One past the limit rounds to it.
                sum if sum.abs() == LIMIT && (sum - a != b || sum - b != a) => sum * 2.0,
                sum => snap(sum, sum.abs().max(a.abs()).max(b.abs())),
            }
        }
        Self::result(self.0 + other.0, move || refine(self.0, other.0))
    }
}

impl Sub for Magnitude {
    type Output = Self;

    #[inline]
    fn sub(self, other: Self) -> Self {
        self + Self(-other.0)
    }
}

impl Mul for Magnitude {
    type Output = Self;

    #[inline]
    fn mul(self, other: Self) -> Self {
        fn refine(a: f64, b: f64) -> f64 {
            match a * b {
                product if product.abs() == LIMIT && libm::fma(a.abs(), b.abs(), -LIMIT) >= 1.0 => product * 2.0,
                product => snap(product, product.abs()),
            }
        }
        Self::result(self.0 * other.0, move || refine(self.0, other.0))
    }
}

impl Div for Magnitude {
    type Output = Self;

    fn div(self, other: Self) -> Self {
        let quotient = self.0 / other.0;
        // Whole numbers carry no error, so their quotient is already the nearest float.
        if self.is_whole() && other.is_whole() { Self::limited(quotient) } else { Self::snapped(quotient) }
    }
}

impl Rem for Magnitude {
    type Output = Self;

    /// It has the dividend's sign.
    fn rem(self, other: Self) -> Self {
        if self.is_whole() && other.is_whole() {
            return Self::new(libm::fmod(self.0, other.0));
        }
        self - Self::new((self / other).0.trunc()) * other
    }
}

impl Neg for Magnitude {
    type Output = Self;

    #[inline]
    fn neg(self) -> Self {
        Self(0.0 - self.0)
    }
}

impl AddAssign for Magnitude {
    #[inline]
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl SubAssign for Magnitude {
    #[inline]
    fn sub_assign(&mut self, other: Self) {
        *self = *self - other;
    }
}

impl std::iter::Sum for Magnitude {
    fn sum<I: Iterator<Item = Self>>(values: I) -> Self {
        values.fold(Self::ZERO, Add::add)
    }
}

impl PartialEq<f64> for Magnitude {
    #[inline]
    fn eq(&self, other: &f64) -> bool {
        self.0 == *other
    }
}

/// The provided comparisons go through `partial_cmp`, which does not compile to one instruction.
macro_rules! compare_with {
    ($($other:ty),*) => {$(
        impl PartialOrd<$other> for Magnitude {
            #[inline]
            fn partial_cmp(&self, other: &$other) -> Option<Ordering> {
                self.0.partial_cmp(&f64::from(*other))
            }

            #[inline]
            fn lt(&self, other: &$other) -> bool {
                self.0 < f64::from(*other)
            }

            #[inline]
            fn le(&self, other: &$other) -> bool {
                self.0 <= f64::from(*other)
            }

            #[inline]
            fn gt(&self, other: &$other) -> bool {
                self.0 > f64::from(*other)
            }

            #[inline]
            fn ge(&self, other: &$other) -> bool {
                self.0 >= f64::from(*other)
            }
        }
    )*};
}

compare_with!(Magnitude, f64);

macro_rules! from_counts {
    ($($count:ty),*) => {$(
        impl From<$count> for Magnitude {
            #[inline]
            fn from(count: $count) -> Self {
                Self(count as f64)
            }
        }
    )*};
}

from_counts!(u8, i32, u32, i64, usize);

impl From<bool> for Magnitude {
    /// 1 or 0.
    #[inline]
    fn from(holds: bool) -> Self {
        u8::from(holds).into()
    }
}

impl From<Magnitude> for f64 {
    #[inline]
    fn from(magnitude: Magnitude) -> Self {
        magnitude.0
    }
}

impl std::str::FromStr for Magnitude {
    type Err = std::num::ParseFloatError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        text.parse().map(Self::of_integer).or_else(|_| text.parse().map(Self::new))
    }
}

impl fmt::Display for Magnitude {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(&self.0, formatter)
    }
}

impl fmt::Debug for Magnitude {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(&self.0, formatter)
    }
}

impl<'de> Deserialize<'de> for Magnitude {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let number = serde_json::Number::deserialize(deserializer)?;
        Ok(number.as_i128().map_or_else(|| Self::new(number.as_f64().unwrap_or_default()), Self::of_integer))
    }
}

impl schemars::JsonSchema for Magnitude {
    fn inline_schema() -> bool {
        true
    }

    fn schema_name() -> std::borrow::Cow<'static, str> {
        f64::schema_name()
    }

    fn json_schema(generator: &mut schemars::SchemaGenerator) -> schemars::Schema {
        f64::json_schema(generator)
    }
}

/// How an error goes on after naming a result that is not [finite](Magnitude::is_finite).
pub const PAST_THE_LIMIT: &str = "past 9,007,199,254,740,992 (2^53), the largest exact number";
