//! The numeric rules that content cannot reach. The others are in `tests/scenarios`.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::ErrorCode;
use crate::Magnitude;
use crate::error::Fault;
use crate::table::Id;

const ORIGIN: usize = 0;
const IMPACT: usize = 1;

/// An Actor stage that adds, then a Target stage that consumes capacity.
fn pipeline(id: usize) -> Pipeline<()> {
    let parts = [(ORIGIN, StageScope::Actor, Operation::Add), (IMPACT, StageScope::Target, Operation::ConsumeCapacity)];
    let stages = parts.map(|(stage, scope, _)| Stage { id: StageId::from_index(stage), name: "stage".into(), scope });
    let buckets = parts.map(|(stage, _, operation)| Bucket {
        name: "bucket".into(),
        stage,
        operation,
        formula: None,
        set_conflict: SetConflict::default(),
        finish: Conversion::default(),
    });
    Pipeline {
        id: PipelineId::from_index(id),
        name: "pipeline".into(),
        fingerprint: id as u64,
        unit: UnitId::default(),
        stages: stages.into(),
        buckets: buckets.into(),
        keeps_sign: false,
    }
}

fn against(target: u32) -> Parties {
    Parties { revision: 1, actor: Some(0), target: Some(target) }
}

fn captured(value: f64) -> Quantity {
    pipeline(0).quantity(Magnitude::new(value), None, [ORIGIN].into_iter().collect(), against(1))
}

/// Takes `input` through one stage, which has one influence.
fn feed(pipeline: &Pipeline<()>, input: &Quantity, stage: usize, target: u32, offer: f64) -> Result<Quantity, Fault> {
    let stages = [stage].into_iter().collect();
    pipeline.admit(input, stages, against(target))?;
    let value = pipeline.run(
        input.value,
        Pass { stages, rounds: true, is_signed: true, busy_buckets: None },
        &mut [Contribution::new(stage, 0, Magnitude::new(offer), ())],
        |_, _| Ok(Magnitude::ZERO),
        drop,
    )?;
    Ok(pipeline.quantity(value, Some(input), stages, against(target)))
}

#[track_caller]
fn assert_refused(pipeline: &Pipeline<()>, input: &Quantity, stage: usize, cause: &str) {
    let error = feed(pipeline, input, stage, 1, 0.0).unwrap_err();
    assert!(error.code == ErrorCode::IncompatibleQuantity && error.message.contains(cause), "{error}");
}

#[test]
fn a_stage_applies_once_for_each_context_whichever_pipeline_runs_it() {
    let first = feed(&pipeline(0), &captured(12.0), IMPACT, 1, 3.0).unwrap();
    let second = feed(&pipeline(0), &first, IMPACT, 2, 2.0).unwrap();
    assert_eq!((first.value.get(), second.value.get(), second.receipts.len()), (9.0, 7.0, 3));
    for (id, stage) in [(0, ORIGIN), (0, IMPACT), (1, ORIGIN), (1, IMPACT)] {
        assert_refused(&pipeline(id), &second, stage, "already been applied");
    }
    assert_eq!(feed(&pipeline(1), &second, IMPACT, 3, 1.0).unwrap().value, 6.0);
}

#[test]
fn a_quantity_needs_its_unit_its_revision_and_sound_receipts() {
    let (sound, refused) = (captured(1.0), |input, cause| assert_refused(&pipeline(0), &input, IMPACT, cause));
    let (receipt, with) = (sound.receipts[0], |receipts: &[_]| Quantity { receipts: receipts.into(), ..sound.clone() });
    refused(Quantity { unit: UnitId::from_index(1), ..sound.clone() }, "another unit");
    refused(Quantity { revision: 2, ..sound.clone() }, "another content revision");
    refused(with(&[]), "passed no stage");
    refused(with(&[receipt, receipt]), "two receipts");
    refused(with(&[quantity::Receipt { context: None, ..receipt }]), "does not fit its scope");
}

#[test]
fn a_pipeline_must_be_staged_unchanged_and_agree_on_scopes() {
    let mut rescoped = pipeline(1);
    rescoped.stages[ORIGIN].scope = StageScope::Shared;
    assert_refused(&rescoped, &captured(1.0), IMPACT, "another scope");
    assert_refused(&Pipeline { fingerprint: 9, ..pipeline(0) }, &captured(1.0), IMPACT, "has changed");
    assert_refused(&Pipeline { stages: Vec::new(), ..pipeline(1) }, &captured(1.0), IMPACT, "has no stages");
}

fn quantized(quantum: f64) -> Allocation {
    Allocation { mode: AllocationMode::Quantized, quantum: Some(Magnitude::new(quantum)), ..Allocation::default() }
}

fn shares(allocation: Allocation, total: f64, count: u32) -> Result<Vec<f64>, ErrorCode> {
    let split = allocation.split(&captured(total), count).map_err(|error| error.code)?;
    Ok((0..count).map(|slot| split.share(slot).get()).collect())
}

#[test]
fn continuous_shares_lie_on_the_lattice_of_the_total() {
    let lattice = |bits: [u32; 3]| bits.map(|pattern| f64::from(f32::from_bits(pattern))).to_vec();
    assert_eq!(shares(Allocation::default(), 10.0, 3), Ok(lattice([0x40555558, 0x40555554, 0x40555554])));
    assert_eq!(shares(Allocation::default(), 1.0, 3), Ok(lattice([0x3eaaaaac, 0x3eaaaaac, 0x3eaaaaa8])));
}

#[test]
fn a_decimal_quantum_divides_as_on_paper() {
    assert_eq!(shares(quantized(0.1), 1.0, 3), Ok(vec![0.4, 0.3, 0.3]));
}

#[test]
fn what_cannot_be_divided_exactly_is_refused() {
    let continuous = Allocation::default();
    let quanta = [3.0, 0.0, -1.0, f64::NAN, f64::INFINITY, f64::from_bits(1)];
    let others = [
        (Allocation { quantum: None, ..quantized(1.0) }, 10.0, 3),
        (Allocation { quantum: Some(Magnitude::ONE), ..continuous }, 10.0, 3),
        (quantized(1.000_000_1), 8.000_000_1, 3),
        (quantized(0.5), 9e15, 3),
        (continuous, 10.0, 0),
        (continuous, 10.0, 4097),
        (continuous, f64::NAN, 3),
        (continuous, f64::INFINITY, 3),
    ];
    for (allocation, total, count) in quanta.map(|quantum| (quantized(quantum), 10.0, 3)).into_iter().chain(others) {
        assert_eq!(shares(allocation, total, count), Err(ErrorCode::DistributionFailed), "{allocation:?} {total}");
    }
    assert_eq!(shares(quantized(1.0), 9e15 + 1.0, 3), Ok(vec![3e15 + 1.0, 3e15, 3e15]));
}

#[test]
fn a_budget_needs_receipts_and_an_opt_in_for_those_of_a_target() {
    let (plain, defended) = (Allocation::default(), feed(&pipeline(0), &captured(4.0), IMPACT, 1, 0.0).unwrap());
    assert!(plain.split(&Quantity { receipts: Default::default(), ..captured(4.0) }, 2).is_err());
    assert!(plain.split(&defended, 2).is_err());
    assert_eq!(Allocation { allow_target_scoped_input: true, ..plain }.split(&defended, 2).unwrap().share(1), 2.0);
}

/// The shares sum to the total, differ by at most `step`, and the larger ones lie at the chosen end.
fn assert_fair(allocation: Allocation, total: f64, count: u32, step: f64) {
    let earliest = shares(allocation, total, count).unwrap();
    let latest = shares(Allocation { remainder_allocation: RemainderAllocation::Latest, ..allocation }, total, count);
    assert!(latest.unwrap().iter().eq(earliest.iter().rev()));
    assert_eq!(earliest.iter().rev().sum::<f64>(), total, "{total} over {count}");
    assert!(earliest.is_sorted_by(|a, b| a.abs() >= b.abs()));
    assert!((earliest[0] - earliest[count as usize - 1]).abs() <= step);
}

fn assert_continuous(total: f32, count: u32) {
    let size = total.abs().min(f32::MAX.next_down());
    assert_fair(Allocation::default(), total.into(), count, f64::from(size.next_up() - size));
}

#[test]
fn continuous_shares_sum_exactly_at_the_extremes() {
    for total in [10.0, 0.1, f32::MAX, f32::from_bits(1), 0.0].into_iter().flat_map(|total| [total, -total]) {
        [1, 3, 7, 257, 4096].into_iter().for_each(|count| assert_continuous(total, count));
    }
}

#[test]
fn one_share_takes_what_a_total_has_beyond_the_lattice() {
    for total in [0.1, -0.1, 20_000_001.0, 9e15 + 1.0] {
        [1, 3, 7, 257]
            .into_iter()
            .for_each(|count| assert_fair(Allocation::default(), total, count, total.abs() / 4e6));
    }
    assert_eq!(shares(Allocation::default(), 20_000_001.0, 2), Ok(vec![10_000_001.0, 10_000_000.0]));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn continuous_shares_sum_exactly(bits in 0..f32::INFINITY.to_bits(), negative: bool, count in 1..=4096u32) {
        assert_continuous(f32::from_bits(bits | u32::from(negative) << 31), count);
    }

    #[test]
    fn quantized_shares_sum_exactly(units in -99_999..99_999i32, eighths in 1..100u8, count in 1..=4096u32) {
        let quantum = f64::from(eighths) / 8.0;
        assert_fair(quantized(quantum), f64::from(units) * quantum, count, quantum);
    }
}
