//! The steps of a zone flow.

use super::{definition, keywords, one};

/// In a `Create` step, the cards that the flow's caller names.
pub(crate) const INPUT_CARDS: &str = "$input";

keywords! {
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
        /// Cards at the other end make room. They go to `overflowFlowId` as its explicit cards, or else are destroyed.
        PushOut,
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
        /// Unless given, a hand takes what fits, and so does any zone of new cards that expire. Otherwise the flow fails.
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
        /// For a selection of every match: the player may pick up to so many to stay. If that covers all, they all stay.
        pub keep: Option<super::NumberOrFormula>,
        /// For `Choice` and `keep`: what the player is asked.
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
