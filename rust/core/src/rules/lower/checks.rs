//! The checks that an action needs, beyond those of its listed price and its targets.

use cardwright_tags::TagReach;

use super::{Lowering, are_passes_on};
use crate::rules::{Action, Cost, Targeting};

bitflags::bitflags! {
    /// An action needs those that both it and the state call for.
    #[derive(Clone, Copy, Debug, Default)]
    pub(crate) struct Checks: u16 {
        /// The card belongs to some entities only.
        const ENTITY = 1 << 0;
        /// A tag rule names it.
        const TAG_RULES = 1 << 1;
        /// A tag rule names it, but waits for an actor to hold some tag.
        const KEYED_TAG_RULES = 1 << 2;
        /// The actor bears a constraint.
        const CONSTRAINTS = 1 << 3;
        /// It can be paid for in several ways.
        const OTHER_OPTIONS = 1 << 4;
        /// One of its costs is a formula or `X`, allows an overdraft, or shares a resource with another.
        const INTRICATE_PRICE = 1 << 5;
        /// The actor bears a change of costs.
        const COST_CHANGES = 1 << 6;
        /// It costs cards.
        const CARD_PAYMENTS = 1 << 7;
        /// It has a condition.
        const CONDITIONS = 1 << 8;
        /// It takes several targets, or an optional one.
        const TARGET_SETS = 1 << 9;
        /// It needs room for a unit, or units to sacrifice.
        const BOARD = 1 << 10;
        /// A query limits its targets.
const QUERY = 1 << 11;
/// One of its conditions reads the target.
const TARGET_CONDITIONS = 1 << 12;
/// Its command names cards.
        const SELECTION = 1 << 15;

        const ANY_TAG_RULES = Self::TAG_RULES.bits() | Self::KEYED_TAG_RULES.bits();
    }
}

impl Checks {
    /// Whether any of these is needed.
    #[inline(always)]
    pub(crate) fn needs(self, checks: Self) -> bool {
        self.intersects(checks) || !are_passes_on()
    }
}

impl Lowering {
    pub(super) fn checks(&self, action: &mut Action) {
        let listed =
            |cost: &Cost| (cost.resource, Cost::scaled(cost.amount.flat, self.cost_multipliers[cost.resource]));
        for option in &mut action.cost_options {
            option.listed_price = option.costs.iter().map(listed).collect();
        }
        let is_intricate = |costs: &[Cost]| {
            costs.iter().enumerate().any(|(index, cost)| {
                let shares = costs[..index].iter().any(|earlier| earlier.resource == cost.resource);
                cost.is_all || cost.amount.formula.is_some() || cost.allows_overdraft || shares
            })
        };
        let reach = match action.channel {
            Some(_) => TagReach::Always,
            None => self.tag_rules.reach_over_action(&action.tags),
        };
        let options = &action.cost_options;
        let needs = [
            (Checks::TAG_RULES, reach == TagReach::Always),
            (Checks::KEYED_TAG_RULES, reach == TagReach::WithKeyTag),
            (Checks::CONSTRAINTS | Checks::COST_CHANGES, true),
            (Checks::OTHER_OPTIONS, options.len() > 1),
            (Checks::INTRICATE_PRICE, options.iter().any(|option| is_intricate(&option.costs))),
            (Checks::CARD_PAYMENTS, options.iter().any(|option| !option.zone_payments.is_empty())),
            (Checks::SELECTION, action.select.is_some()),
            (Checks::BOARD, action.board.is_some()),
            (Checks::CONDITIONS, !action.conditions.is_empty()),
            (Checks::QUERY, action.query.is_some()),
            (Checks::TARGET_CONDITIONS, action.conditions.iter().any(|condition| condition.formula.reads_target())),
            (
                Checks::TARGET_SETS,
                matches!(action.targeting, Targeting::Chosen(choice) if (choice.minimum, choice.maximum) != (1, 1)),
            ),
        ];
        action.checks = needs.into_iter().filter(|(_, is_needed)| *is_needed).map(|(checks, _)| checks).collect();
    }
}
