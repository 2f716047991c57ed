//! Faults in files, as scripts get them.

use cardwright_core::Problem;
use godot::prelude::*;

use super::to_variant::to_dictionary;

pub(crate) fn describe_problems(problems: &[Problem]) -> Array<VarDictionary> {
    let describe = |problem: &Problem| {
        let mut fields = to_dictionary(problem);
        fields.set("text", problem.to_string());
        fields
    };
    problems.iter().map(describe).collect()
}
