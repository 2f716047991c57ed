//! Bounds and rounding, for buckets and for effect parameters.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::Magnitude;
use crate::error::{Fault, fail};

/// How a number becomes whole.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub enum Rounding {
    /// Leave it as it is.
    #[default]
    None,
    /// Down.
    Floor,
    /// Up.
    Ceiling,
    /// To the nearest.
    Round,
}

/// Where `Round` takes a number that lies exactly between two whole ones.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub enum MidpointRounding {
    /// 2.5 to 2, and 3.5 to 4.
    #[default]
    ToEven,
    /// 2.5 to 3, and -2.5 to -3.
    AwayFromZero,
    /// 2.5 to 2, and -2.5 to -2.
    ToZero,
    /// 2.5 to 2, and -2.5 to -3.
    ToNegativeInfinity,
    /// 2.5 to 3, and -2.5 to -2.
    ToPositiveInfinity,
}

/// The sign that a converted number must have.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub enum Sign {
    /// Any.
    #[default]
    Any,
    /// Zero or more.
    NonNegative,
    /// More than zero.
    Positive,
}

/// Clamps, rounds, then verifies a calculated number.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields, default)]
#[non_exhaustive]
pub struct Conversion {
    /// Smaller numbers are raised to this.
    pub minimum: Option<Magnitude>,
    /// Larger numbers are lowered to this.
    pub maximum: Option<Magnitude>,
    /// Applied after the bounds.
    pub rounding: Rounding,
    /// Decides ties for `Round`.
    pub midpoint_rounding: MidpointRounding,
    /// Another sign fails the action.
    pub sign: Sign,
    /// A fraction, or a number beyond 32 bits, fails the action.
    pub require_integer: bool,
}

impl Conversion {
    #[inline]
    pub(crate) fn bound(&self, value: Magnitude) -> Magnitude {
        let raised = self.minimum.map_or(value, |minimum| value.max(minimum));
        self.maximum.map_or(raised, |maximum| raised.min(maximum))
    }

    #[inline]
    pub(crate) fn round(&self, value: Magnitude) -> Magnitude {
        match self.rounding {
            Rounding::None => value,
            Rounding::Floor => value.floor(),
            Rounding::Ceiling => value.ceil(),
            Rounding::Round => self.round_to_nearest(value),
        }
    }

    #[inline(never)]
    fn round_to_nearest(&self, value: Magnitude) -> Magnitude {
        match (self.midpoint_rounding, value > 0.0) {
            _ if value.get().fract().abs() != 0.5 => value.round(),
            (MidpointRounding::ToEven, _) => value.round(),
            (MidpointRounding::AwayFromZero, true)
            | (MidpointRounding::ToZero, false)
            | (MidpointRounding::ToPositiveInfinity, _) => value.ceil(),
            (MidpointRounding::AwayFromZero, false)
            | (MidpointRounding::ToZero, true)
            | (MidpointRounding::ToNegativeInfinity, _) => value.floor(),
        }
    }

    /// The number after bounds and rounding, not yet verified.
    pub(crate) fn shape(&self, value: Magnitude) -> Magnitude {
        self.round(self.bound(value))
    }

    pub(crate) fn apply(&self, unconverted: Magnitude) -> Result<Magnitude, Fault> {
        const INT32: std::ops::Range<f64> = -2_147_483_648.0..2_147_483_648.0;
        let value = self.shape(unconverted);
        if self.require_integer && !value.is_whole() {
            fail!(ConversionFailed, "{value} is not a whole number, and the conversion does not round it");
        }
        if self.require_integer && !INT32.contains(&value.get()) {
            fail!(ConversionFailed, "{value} does not fit in a 32-bit integer");
        }
        match self.sign {
            Sign::NonNegative if value < 0.0 => fail!(ConversionFailed, "{value} must not be negative"),
            Sign::Positive if value <= 0.0 => fail!(ConversionFailed, "{value} must be positive"),
            _ if self.bound(value) != value => {
                fail!(ConversionFailed, "rounding took {unconverted} to {value}, outside the conversion's bounds")
            }
            _ => Ok(value),
        }
    }
}
