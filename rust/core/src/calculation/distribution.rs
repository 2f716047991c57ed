//! Divides a budget into shares that add up to it exactly.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Quantity, StageScope};
use crate::Magnitude;
use crate::error::{Fault, fail};
use crate::magnitude::PAST_THE_LIMIT;

const MAX_RECIPIENTS: u32 = 4096;

/// The size of the units that a budget is dealt out in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub enum AllocationMode {
    /// The smallest step that a 32-bit float of the total's size has.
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
    pub quantum: Option<Magnitude>,
    /// Which shares get the units that are left over.
    pub remainder_allocation: RemainderAllocation,
    /// Whether the budget may already have passed a target's stages. Effects refuse `true`.
    pub allow_target_scoped_input: bool,
}

/// A divided budget. Its recipients are the slots `0..count`, in order.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Split {
    pub count: u32,
    smaller: Magnitude,
    larger: Magnitude,
    /// How many shares are larger, counted from the end that gets the remainder.
    larger_count: u32,
    /// What the total has beyond its whole units. The share at that end takes it.
    rest: f64,
    remainder_allocation: RemainderAllocation,
}

impl Split {
    pub(crate) fn share(&self, slot: u32) -> Magnitude {
        let from_end =
            if self.remainder_allocation == RemainderAllocation::Earliest { slot } else { self.count - 1 - slot };
        let share = if from_end < self.larger_count { self.larger } else { self.smaller };
        if from_end == 0 { Magnitude::new(share.get() + self.rest) } else { share }
    }
}

impl Allocation {
    /// The quantum, if the mode has one, or what is wrong with it.
    pub(crate) fn checked_quantum(&self) -> Result<Option<Magnitude>, &'static str> {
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
        let (slots, remainder_allocation) = (u64::from(count), self.remainder_allocation);
        let (units, [smaller, larger], rest) = match self.checked_quantum() {
            Ok(None) => {
                let (units, size) = lattice_units(total.get());
                // Plain floats are exact here, and snapping would take a share off the lattice.
                let shares = [0, 1].map(|extra| Magnitude::new((units / slots + extra) as f64 * size));
                (units, shares, total.get() - units as f64 * size)
            }
            Ok(Some(quantum)) => {
                let (units, size) = (quantum_units(total, quantum)?, if total < 0.0 { -quantum } else { quantum });
                (units, [0, 1].map(|extra| Magnitude::new((units / slots + extra) as f64) * size), 0.0)
            }
            Err(reason) => fail!(DistributionFailed, "{reason}"),
        };
        Ok(Split { count, smaller, larger, larger_count: (units % slots) as u32, rest, remainder_allocation })
    }
}

/// How many steps of the 32-bit lattice fit into the total, and the step, with the total's sign.
fn lattice_units(total: f64) -> (u64, f64) {
    let exponent = libm::ilogb(total).max(f32::MIN_EXP - 1) + 1 - f32::MANTISSA_DIGITS as i32;
    let size = libm::scalbn(1.0, exponent).copysign(total);
    ((total / size) as u64, size)
}

fn quantum_units(total: Magnitude, quantum: Magnitude) -> Result<u64, Fault> {
    let units = total.abs() / quantum;
    if !units.is_finite() {
        fail!(DistributionFailed, "{total} divided by the quantum {quantum} is {PAST_THE_LIMIT}");
    }
    if !units.is_whole() || units * quantum != total.abs() {
        fail!(DistributionFailed, "{total} is not a whole multiple of the quantum {quantum}; round it in `conversion`");
    }
    Ok(units.get() as u64)
}
