//! Card zones, and the flows that move cards between them.

use super::{FreeForm, StepDefinition, definition, keywords};

keywords! {
    /// Who has a pile of this zone.
    pub(crate) enum OwnerScope {
        /// Nobody: there is one shared pile.
        Global,
        /// The run's player.
        RunOwner,
        /// Each actor.
        Actor,
    }

    pub(crate) enum ZoneOrdering {
        Ordered,
        /// Kept sorted by card id.
        Unordered,
    }

    /// Who sees which cards a zone holds.
    #[derive(Default)]
    pub(crate) enum ContentsVisibility {
        #[default]
        Owner,
        None,
        All,
        /// Only tools.
        ToolCapability,
    }

    #[derive(Default)]
    pub(crate) enum OrderVisibility {
        #[default]
        Hidden,
        Visible,
        /// Only tools.
        ToolCapability,
    }

    /// Who runs boundary flows.
    #[derive(Default)]
    pub(crate) enum FlowOwnerBinding {
        /// The player, at its own turns; at those of others, only in flows whose `actorScope` names them.
        #[default]
        RunOwner,
        /// Whoever's turn it is.
        ActiveActor,
        /// Nobody, at every turn.
        Global,
    }

    pub(crate) enum Invocation {
        Boundary,
        Effect,
        CardResolution,
        GameplayCommand,
        Tool,
    }

    /// For whom the flow runs; for anyone else it does nothing.
    #[derive(Default)]
    pub(crate) enum ActorScope {
        #[default]
        Any,
        RunPlayer,
        OtherActors,
        /// `eligibleActorIds`.
        Explicit,
    }
}

definition! {
    pub(crate) struct ZoneSystemDefinition {
        /// A system to start from. Zones and flows replace those of the same id, and add to the rest.
        pub extends: Option<String>,
        pub flow_owner_binding: Option<FlowOwnerBinding>,
        /// The flows of `activation.started` do not run in an encounter's first turn.
        pub skips_first_activation: Option<bool>,
        /// Where starting cards begin: the first zone unless given, or unless a `run.started` flow creates `$input`.
        pub starting_zone_id: Option<String>,
        /// The first zone of the system that this one extends.
        #[serde(skip)]
        pub first_zone: Option<String>,
        /// Creates a card claimed from an offer, as `$input`. Without it, the card goes where starting cards do.
        pub gameplay_grant_flow_id: Option<String>,
        #[serde(default)]
        pub zones: Vec<ZoneDefinition>,
        /// By zone id: the `capacity` of a zone that is defined elsewhere, such as a hand limit.
        #[serde(default)]
        pub capacities: std::collections::BTreeMap<String, u32>,
        #[serde(default)]
        pub flows: Vec<FlowDefinition>,
    }

    pub(crate) struct ZoneDefinition {
        pub zone_id: String,
        /// What follows "your" in generated text. Unless given, its id, with "pile" if cards are not played from it.
        pub display_name: Option<String>,
        /// How triggers on cards that enter it read in generated text.
        #[serde(default)]
        pub arrivals: Vec<super::ArrivalDefinition>,
        pub owner_scope: OwnerScope,
        pub ordering: ZoneOrdering,
        #[serde(default)]
        pub allows_card_play: bool,
        pub capacity: Option<u32>,
        /// Cards that a fight leaves here stay, and do not go back to where they came from.
        #[serde(default)]
        pub persistent: bool,
        #[serde(default)]
        pub visibility: Visibility,
        /// Its cards trigger from the top down, not oldest first. Unless given, they do where the order is visible, except
        /// in a hand and in a pile that is collected after a fight.
        pub triggers_in_order: Option<bool>,
        pub presentation: FreeForm,
    }

    #[derive(Copy, Default)]
    pub(crate) struct Visibility {
        #[serde(default)]
        pub contents: ContentsVisibility,
        #[serde(default)]
        pub order: OrderVisibility,
    }

    pub(crate) struct FlowDefinition {
        pub flow_id: String,
        /// What a card without a description says of it: `{amount}` is the count, `{name}` the card created.
        pub description: Option<String>,
        /// At a boundary, lower priorities run first.
        #[serde(default)]
        pub priority: i32,
        /// The boundaries that run it, such as `activation.started`.
        #[serde(default)]
        pub triggers: Vec<String>,
        pub allowed_invocations: Vec<Invocation>,
        /// The command `run_flow` may run it. It must allow `GameplayCommand`.
        #[serde(default)]
        pub player_invokable: bool,
        #[serde(default)]
        pub actor_scope: ActorScope,
        #[serde(default)]
        pub eligible_actor_ids: Vec<String>,
        pub steps: Vec<StepDefinition>,
    }
}
