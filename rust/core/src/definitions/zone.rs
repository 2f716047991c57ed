//! Card zones, and the flows that move cards between them.

use super::{FreeForm, definition, keywords, one};

/// In a `Create` step, the cards that the flow's caller names.
pub(crate) const INPUT_CARDS: &str = "$input";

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

    /// Whose pile of a zone is meant.
    #[derive(Default)]
    pub(crate) enum OwnerBinding {
        Global,
        RunOwner,
        /// In an effect, its target; for a played card, its player.
        #[default]
        FlowOwner,
        ActiveActor,
        SourceActor,
        TargetActor,
        /// The actor that `sourceOwnerId` or `targetOwnerId` names.
        Explicit,
        /// The current actor of `ForEachParticipant`.
        IterationActor,
    }

    pub(crate) enum StepOperation {
        Move,
        Create,
        Destroy,
        Shuffle,
        Reorder,
        ExecuteFlow,
        ForEachParticipant,
    }

    #[derive(Default)]
    pub(crate) enum SelectionStrategy {
        #[default]
        Top,
        First,
        Bottom,
        Last,
        All,
        /// The caller's cards, or else `instanceIds`.
        Explicit,
        Random,
        ByDefinition,
        ByTags,
        ByCondition,
        /// The player picks.
        Choice,
    }

    #[derive(Default)]
    pub(crate) enum InsertionStrategy {
        #[default]
        Bottom,
        Top,
        AtIndex,
        RandomPosition,
        PreserveSourceOrder,
        /// Shuffles the whole target zone.
        ShuffleAfterInsert,
        /// Sorts the whole target zone by age.
        CreationOrder,
    }

    #[derive(Default)]
    pub(crate) enum OnInsufficient {
        #[default]
        RejectTransaction,
        AllowPartial,
        /// Runs `fallbackFlowId`, such as a reshuffle, then tries once more.
        ExecuteFallbackAndRetry,
    }

    #[derive(Default)]
    pub(crate) enum OnOverflow {
        #[default]
        RejectTransaction,
        /// The excess stays where it is.
        AllowPartial,
        /// The excess goes to `overflowFlowId` as its explicit cards.
        RedirectOverflow,
    }

    #[derive(Default)]
    pub(crate) enum LifetimeStrategy {
        #[default]
        Run,
        Permanent,
        /// Destroyed at `boundary`.
        UntilBoundary,
    }

    #[derive(Default)]
    pub(crate) enum ParticipantOrder {
        /// The order of joining.
        Ordinal,
        #[default]
        SeatOrder,
    }

    #[derive(Default)]
    pub(crate) enum ParticipantDistribution {
        /// All of one actor's repetitions, then the next actor's.
        #[default]
        BatchPerActor,
        RoundRobin,
    }

    /// Seen from the flow's owner.
    pub(crate) enum Relationship {
        #[serde(rename = "Self")]
        Itself,
        Ally,
        Enemy,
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
        #[serde(default)]
        pub flows: Vec<FlowDefinition>,
    }

    pub(crate) struct ZoneDefinition {
        pub zone_id: String,
        pub owner_scope: OwnerScope,
        pub ordering: ZoneOrdering,
        #[serde(default)]
        pub allows_card_play: bool,
        pub capacity: Option<u32>,
        #[serde(default)]
        pub visibility: Visibility,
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

    pub(crate) struct StepDefinition {
        pub step_id: String,
        pub operation: StepOperation,
        /// An `Explicit` selection without one takes its cards from wherever they are.
        pub source_zone_id: Option<String>,
        pub target_zone_id: Option<String>,
        #[serde(default)]
        pub source_owner: OwnerBinding,
        #[serde(default)]
        pub target_owner: OwnerBinding,
        pub source_owner_id: Option<String>,
        pub target_owner_id: Option<String>,
        pub selection: Option<SelectionDefinition>,
        pub insertion: Option<Insertion>,
        /// A formula; the step runs unless it is zero.
        pub condition: Option<String>,
        pub on_insufficient: Option<OnInsufficient>,
        pub fallback_flow_id: Option<String>,
        /// True unless given.
        pub retry_after_fallback: Option<bool>,
        /// Takes the cards that are there before the fallback runs.
        #[serde(default)]
        pub move_available_before_fallback: bool,
        pub on_overflow: Option<OnOverflow>,
        pub overflow_flow_id: Option<String>,
        /// For `Create`: a card, or `$input` for the caller's.
        pub card_definition_id: Option<String>,
        /// For `Create`.
        pub lifetime: Option<Lifetime>,
        /// For `Destroy`: the player gets the cards' `decomposeRewards`.
        #[serde(default)]
        pub grants_rewards: bool,
        pub nested_flow_id: Option<String>,
        pub participants: Option<Participants>,
    }

    #[derive(Default)]
    pub(crate) struct SelectionDefinition {
        #[serde(default)]
        pub strategy: SelectionStrategy,
        /// 1 unless given. For `Choice`, the most that can be picked.
        #[schemars(range(max = 4096))]
        pub count: Option<u32>,
        pub count_formula: Option<String>,
        /// As many as fill the target zone to this size.
        pub target_zone_count: Option<u32>,
        pub target_zone_count_formula: Option<String>,
        /// For the `By` strategies: every match, instead of a count.
        #[serde(default)]
        pub select_all_matches: bool,
        /// For `Choice`: the fewest that can be picked; the count unless given.
        pub minimum: Option<u32>,
        /// For `Choice`: offer only this many of the top cards.
        pub from_top: Option<u32>,
        pub from_top_formula: Option<String>,
        /// For `Choice`: what the player is asked.
        pub prompt: Option<String>,
        #[serde(default)]
        pub instance_ids: Vec<u32>,
        #[serde(default)]
        pub definition_ids: Vec<String>,
        #[serde(default)]
        pub required_tags: Vec<String>,
        #[serde(default)]
        pub excluded_tags: Vec<String>,
        /// For `Move` and `Destroy`: only cards in `deck.active`, `deck.reserve` or `deck.group.<id>`.
        pub instance_set_id: Option<String>,
        /// A formula over `card.*`.
        pub condition: Option<String>,
        /// Only cards that this entry of `card-queries` finds.
        pub card_query_id: Option<String>,
    }

    #[derive(Copy, Default)]
    pub(crate) struct Insertion {
        #[serde(default)]
        pub strategy: InsertionStrategy,
        /// For `AtIndex`; 0 is the top.
        pub index: Option<u32>,
    }

    pub(crate) struct Lifetime {
        #[serde(default)]
        pub strategy: LifetimeStrategy,
        pub boundary: Option<String>,
    }

    #[derive(Copy)]
    pub(crate) struct Participants {
        #[serde(default)]
        pub order: ParticipantOrder,
        #[serde(default)]
        pub distribution: ParticipantDistribution,
        #[serde(default = "one::<u32>")]
        #[schemars(range(min = 1, max = 256))]
        pub repetitions: u32,
        pub relationship: Option<Relationship>,
    }
}
