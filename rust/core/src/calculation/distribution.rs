//! Divides a budget into shares that add up to it exactly.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Quantity, StageScope};
use crate::error::{Fault, fail};

const MAX_RECIPIENTS: u32 = 4096;
/// Up to here an `f32` holds every whole number.
const MAX_UNITS: f64 = 16_777_216.0;

/// The size of the units that a budget is dealt out in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub enum AllocationMode {
    /// The smallest step that the total's precision has.
    #[default]
    Continuous,
    /// The `quantum`, which must divide the total exactly.
    Quantized,
}

/// Which shares get the units that are left over.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub enum RemainderAllocation {
    /// 10 over three is 4, 3, 3.
    #[default]
    Earliest,
    /// 10 over three is 3, 3, 4.
    Latest,
}

/// How a budget is divided.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields, default)]
#[non_exhaustive]
pub struct Allocation {
    /// The size of the units.
    pub mode: AllocationMode,
    /// The unit for `Quantized`.
    pub quantum: Option<f32>,
    /// Which shares get the units that are left over.
    pub remainder_allocation: RemainderAllocation,
    /// Whether the budget may already have passed a target's stages. Effects refuse `true`.
    pub allow_target_scoped_input: bool,
}

/// A divided budget. Its recipients are the slots `0..count`, in order.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Split {
    pub count: u32,
    smaller: f32,
    larger: f32,
    larger_from: u32,
    larger_until: u32,
}

impl Split {
    pub(crate) fn share(&self, slot: u32) -> f32 {
        if (self.larger_from..self.larger_until).contains(&slot) { self.larger } else { self.smaller }
    }
}

impl Allocation {
    /// The quantum, if the mode has one, or what is wrong with it.
    pub(crate) fn checked_quantum(&self) -> Result<Option<f32>, &'static str> {
        match (self.mode, self.quantum) {
            (AllocationMode::Continuous, None) => Ok(None),
            (AllocationMode::Continuous, Some(_)) => Err("a Continuous allocation takes no `quantum`"),
            (AllocationMode::Quantized, Some(quantum)) if quantum.is_finite() && quantum > 0.0 => Ok(Some(quantum)),
            (AllocationMode::Quantized, _) => Err("a Quantized allocation needs a `quantum` above zero"),
        }
    }

    pub(crate) fn split(&self, budget: &Quantity, count: u32) -> Result<Split, Fault> {
        let total = budget.value;
        budget.check_receipts()?;
        if !self.allow_target_scoped_input && budget.receipts.iter().any(|receipt| receipt.scope == StageScope::Target)
        {
            fail!(DistributionFailed, "the budget has already been influenced by a target");
        }
        if !(1..=MAX_RECIPIENTS).contains(&count) || !total.is_finite() {
            fail!(DistributionFailed, "{total} cannot be divided among {count} recipients");
        }
        let (units, size) = match self.checked_quantum() {
            Ok(None) => lattice_units(total),
            Ok(Some(quantum)) => quantum_units(total, quantum)?,
            Err(reason) => fail!(DistributionFailed, "{reason}"),
        };
        let (each, left_over) = (units / count, units % count);
        let share = |units: u32| -> Result<f32, Fault> {
            // Adding zero turns the empty share of a negative total from -0 into 0.
            let exact = (f64::from(units) * size).copysign(f64::from(total)) + 0.0;
            if f64::from(exact as f32) != exact {
                fail!(DistributionFailed, "a share of {total} would be {exact}, which a 32-bit float cannot hold");
            }
            Ok(exact as f32)
        };
        let larger_from = match self.remainder_allocation {
            RemainderAllocation::Earliest => 0,
            RemainderAllocation::Latest => count - left_over,
        };
        let (smaller, larger) = (share(each)?, share(each + u32::from(left_over > 0))?);
        Ok(Split { count, smaller, larger, larger_from, larger_until: larger_from + left_over })
    }
}

/// The total's mantissa, and the size of its last place.
fn lattice_units(total: f32) -> (u32, f64) {
    let bits = total.abs().to_bits();
    let (exponent, mantissa) = (bits >> 23, bits & 0x7f_ffff);
    let units = if exponent == 0 { mantissa } else { mantissa | 1 << 23 };
    (units, libm::scalbn(1.0, exponent.max(1) as i32 - 150))
}

fn quantum_units(total: f32, quantum: f32) -> Result<(u32, f64), Fault> {
    let (magnitude, size) = (f64::from(total.abs()), f64::from(quantum));
    let units = magnitude / size;
    if units > MAX_UNITS {
        fail!(DistributionFailed, "{total} is more than {MAX_UNITS} times the quantum {quantum}");
    }
    if units.fract() != 0.0 || units * size != magnitude {
        fail!(DistributionFailed, "{total} is not a whole multiple of the quantum {quantum}; round it in `conversion`");
    }
    Ok((units as u32, size))
}
