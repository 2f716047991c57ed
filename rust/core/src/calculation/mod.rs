//! Pipelines, conversion, quantities and distribution. Numbers only: nothing here sees an actor.

mod conversion;
mod distribution;
mod pipeline;
mod quantity;
#[cfg(test)]
mod tests;

pub use conversion::{Conversion, MidpointRounding, Rounding, Sign};
pub(crate) use distribution::Split;
pub use distribution::{Allocation, AllocationMode, RemainderAllocation};
pub(crate) use pipeline::{
    Bucket, BucketInputs, BucketRun, Contribution, Pass, Pipeline, SetConflict, Stage, StageSet,
};
pub use pipeline::{Operation, StageScope};
pub(crate) use quantity::{Parties, Quantity, Receipt};

crate::table::typed_ids! {
    PipelineId,
    /// A stage's name. It means the same transformation in every pipeline.
    StageId,
    UnitId,
}
