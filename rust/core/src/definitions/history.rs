//! Counts and sums of past events.

use super::{EventUse, Subject, TriggerDefinition, definition};

definition! {
    /// Events that are counted for each actor. Formulas read `<actor>.history.<id>.<span>`.
    pub(crate) struct HistoryDefinition {
        /// What generated text calls one of its events, such as `{cards} played`, or its sum, such as `Health lost`.
        pub description: Option<String>,
        /// For several events, unless the description has `{cards}`.
        pub plural: Option<String>,
        pub on: EventUse,
        /// Whose events count for an actor: its own unless given.
        pub subject: Option<Subject>,
        /// The event must carry all of these.
        #[serde(default)]
        pub required_tags: Vec<String>,
        /// The event must carry none of these.
        #[serde(default)]
        pub excluded_tags: Vec<String>,
        /// Only events about this resource.
        pub resource_id: Option<String>,
        /// Only events about this status.
        pub status_id: Option<String>,
        /// Only cards that leave this zone.
        pub source_zone_id: Option<String>,
        /// Only cards that enter this zone.
        pub target_zone_id: Option<String>,
        /// Only cards that an effect moves or, if false, only those that move otherwise.
        pub by_effect: Option<bool>,
        /// A formula. It holds above zero.
        pub condition: Option<String>,
        /// A formula for what each event adds: 1 unless given.
        pub amount: Option<String>,
    }
}

impl HistoryDefinition {
    /// A trigger with its event and its filters, apart from the condition.
    pub(crate) fn filters(&self) -> TriggerDefinition {
        let Self {
            on,
            subject,
            required_tags,
            excluded_tags,
            resource_id,
            status_id,
            source_zone_id,
            target_zone_id,
            by_effect,
            ..
        } = self.clone();
        TriggerDefinition {
            on: Some(on),
            subject,
            required_tags,
            excluded_tags,
            resource_id,
            status_id,
            source_zone_id,
            target_zone_id,
            by_effect,
            ..TriggerDefinition::default()
        }
    }
}
