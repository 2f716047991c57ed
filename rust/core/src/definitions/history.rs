//! Counts and sums of past events.

use super::{EventUse, Subject, TriggerDefinition, definition};

definition! {
    /// A count or a sum of past events, kept for each actor. Formulas read it as `<actor>.history.<id>.<span>`.
    pub(crate) struct HistoryDefinition {
        /// What generated text calls one of its events, such as `{cards} played`, or its sum, such as `Health lost`.
        pub description: Option<String>,
        /// What generated text calls several of its events. A description that has `{cards}` needs none.
        pub plural: Option<String>,
        /// The event that it counts: one of the engine's, or the id of one of your own.
        pub on: EventUse,
        /// Whose events count for an actor. The default is its own.
        pub subject: Option<Subject>,
        /// Only events that carry all of these tags count.
        #[serde(default)]
        pub required_tags: Vec<String>,
        /// Events that carry any of these tags do not count.
        #[serde(default)]
        pub excluded_tags: Vec<String>,
        /// Only events about this resource count.
        pub resource_id: Option<String>,
        /// Only events about this status count.
        pub status_id: Option<String>,
        /// Only cards that leave this zone count.
        pub source_zone_id: Option<String>,
        /// Only cards that enter this zone count.
        pub target_zone_id: Option<String>,
        /// If true, only cards that an effect moves count. If false, only those that move otherwise do, as when they
        /// are played or a turn ends.
        pub by_effect: Option<bool>,
        /// A formula that must be above zero for an event to count.
        pub condition: Option<String>,
        /// A formula for what each event adds. The default is 1.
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
