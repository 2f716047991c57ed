//! The rules within a fight.

mod choices;
mod encounters;
mod history;
mod nesting;
mod properties;
mod queries;
mod rule_changes;
mod secret_rules;
mod selections;
mod tags;
mod target_sets;
mod twin;
mod upgrades;
mod values;
mod variant_cache;
mod zones;
mod zones_generated;
