//! Joins the fields that stand beside a name to the effect that the name stands for.

use crate::json::{Data, Node, Slot};

/// Where both have one of these, each must hold by itself, so the use's go on a group around the effect.
const NESTING: [&[&str]; 4] = [&["condition"], &["chance"], &["repeat", "repeatFormula"], &["forEach"]];
/// Either of these takes the place of both.
const AIMING: [&str; 2] = ["target", "targets"];
/// The lists that are joined. Any other field of the use replaces the effect's.
const JOINED: [&str; 6] = ["tags", "requiredTags", "excludedTags", "chainedEffects", "randomInputs", "parameters"];
/// The fields that take only a number, each with one that takes a formula in its place.
const FORMULA_FIELDS: [(&str, &str); 6] = [
    ("flatValue", "formulaValue"),
    ("statusStacks", "stacksFormula"),
    ("statusStacks", "countFormula"),
    ("modifierStacks", "countFormula"),
    ("cardCount", "countFormula"),
    ("repeat", "repeatFormula"),
];

fn is_among(member: &Node, fields: &[&str]) -> bool {
    !member.is_null() && fields.iter().any(|field| member.is_field(field))
}

pub(super) fn needs_group(effect: &Node, beside: &[&Node]) -> bool {
    let is_in_both = |fields: &&[&str]| {
        beside.iter().any(|member| is_among(member, fields))
            && effect.members().iter().any(|member| is_among(member, fields))
    };
    NESTING.iter().any(is_in_both)
}

/// `beside` has no nulls.
pub(super) fn join(effect: &Node, beside: &[&Node]) -> Vec<Node> {
    let aims = beside.iter().any(|member| is_among(member, &AIMING));
    let is_replaced =
        |member: &Node| (aims && is_among(member, &AIMING)) || beside.iter().any(|new| new.is_field(member.key()));
    let mut members = Vec::with_capacity(effect.members().len() + beside.len() + 2);
    members.extend(effect.members().iter().filter(|member| !is_replaced(member)).cloned());
    members.extend(beside.iter().map(|&new| match (effect.field(new.key()).map(|old| &old.data), &new.data) {
        (Some(Data::Array(first)), Data::Array(more)) if is_among(new, &JOINED) => {
            new.with_data(Data::Array(first.iter().chain(more.iter()).cloned().collect()))
        }
        _ => new.clone(),
    }));
    members
}

/// Moves a formula that stands in a number's field to the field that takes it, and spells a number that stands in a
/// formula's field as one.
pub(super) fn sort_numbers_and_formulas(members: &mut [Node], slot: Slot) {
    let effect_type = members.iter().find(|member| member.is_field("type")).cloned();
    let twin = |member: &Node| {
        let is_twin =
            |(number, formula): &&(&str, &str)| member.is_field(number) && slot.takes_as(effect_type.as_ref(), formula);
        FORMULA_FIELDS.iter().find(is_twin)
    };
    for member in members {
        match &member.data {
            Data::String(_) => {
                if let Some((_, formula)) = twin(member) {
                    *member = member.clone().with_key(formula);
                }
            }
            Data::Number(Some(number))
                if member.is_field("condition")
                    || FORMULA_FIELDS.iter().any(|(_, formula)| member.is_field(formula)) =>
            {
                *member = member.with_data(Data::text(number.to_string()));
            }
            _ => {}
        }
    }
}

/// Whether the field takes only a number in the long form, and a formula too in a short one.
pub(crate) fn takes_formula(field: &str) -> bool {
    FORMULA_FIELDS.iter().any(|(number, _)| *number == field)
}
