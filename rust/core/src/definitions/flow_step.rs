//! The steps of a zone flow.

use super::{definition, keywords, one};

/// In a `Create` step, the cards that the flow's caller names.
pub(crate) const INPUT_CARDS: &str = "$input";

keywords! {
    /// Whose pile of a zone a step uses.
    #[derive(Default)]
    pub(crate) enum OwnerBinding {
        /// The shared pile.
        Global,
        /// The run's player's.
        RunOwner,
        /// That of the flow's owner. For an effect, this is its owner unless it states a `target`. For a played card,
        /// it is its player.
        #[default]
        FlowOwner,
        /// That of the actor whose turn it is.
        ActiveActor,
        /// That of the effect's source.
        SourceActor,
        /// That of the effect's target.
        TargetActor,
        /// That of the actor whom `sourceOwnerId` or `targetOwnerId` names.
        Explicit,
        /// That of the actor whom `ForEachParticipant` has reached.
        IterationActor,
    }

    /// What a step does.
    pub(crate) enum StepOperation {
        /// Moves the selected cards from `sourceZoneId` to another zone, `targetZoneId`.
        Move,
        /// Creates cards of `cardDefinitionId` in `targetZoneId`.
        Create,
        /// Destroys the selected cards of `sourceZoneId`.
        Destroy,
        /// Shuffles `sourceZoneId`.
        Shuffle,
        /// Puts `sourceZoneId` in the order of an `Explicit` selection, which must name each card once.
        Reorder,
        /// Runs `nestedFlowId`.
        ExecuteFlow,
        /// Runs `nestedFlowId` for each living actor.
        ForEachParticipant,
    }

    /// Which cards of the pile a step takes.
    #[derive(Default)]
    pub(crate) enum SelectionStrategy {
        /// The top cards, in their order.
        #[default]
        Top,
        /// The same as `Top`.
        First,
        /// The bottom cards, in their order.
        Bottom,
        /// The same as `Bottom`.
        Last,
        /// Every card.
        All,
        /// The cards that the flow's caller names, or else `instanceIds`. Only this can take a card that is being
        /// played.
        Explicit,
        /// Cards drawn at random.
        Random,
        /// The first cards that match `definitionIds`.
        ByDefinition,
        /// The first cards that match the tag filters.
        ByTags,
        /// The first cards for which `condition` holds.
        ByCondition,
        /// The cards that the player picks.
        Choice,
    }

    /// Where cards enter a pile.
    #[derive(Default)]
    pub(crate) enum InsertionStrategy {
        /// At the bottom.
        #[default]
        Bottom,
        /// At the top.
        Top,
        /// At `index`.
        AtIndex,
        /// At random places.
        RandomPosition,
        /// The same as `Bottom`.
        PreserveSourceOrder,
        /// The whole pile is shuffled afterwards.
        ShuffleAfterInsert,
        /// The whole pile is sorted by age afterwards.
        CreationOrder,
    }

    /// What a step does when there are too few cards.
    #[derive(Default)]
    pub(crate) enum OnInsufficient {
        /// The flow fails.
        #[default]
        RejectTransaction,
        /// It takes the cards that there are.
        AllowPartial,
        /// It runs `fallbackFlowId`, such as a reshuffle, and then takes the cards that there are.
        ExecuteFallbackAndRetry,
    }

    /// What a step does when the target pile has too little room.
    #[derive(Default)]
    pub(crate) enum OnOverflow {
        /// The flow fails.
        #[default]
        RejectTransaction,
        /// The cards that do not fit stay where they are.
        AllowPartial,
        /// The cards that do not fit go to `overflowFlowId`, as its explicit cards. A `Create` step cannot do this.
        RedirectOverflow,
        /// Cards at the other end of the pile make room. They go to `overflowFlowId` as its explicit cards, or else are
        /// destroyed.
        PushOut,
    }

    /// How long a created card exists.
    #[derive(Default)]
    pub(crate) enum LifetimeStrategy {
        /// It lasts the run.
        #[default]
        Run,
        /// It lasts the run too, but is marked so that the game can tell.
        Permanent,
        /// It is destroyed at `boundary`.
        UntilBoundary,
    }

    /// The order in which the actors are visited.
    #[derive(Default)]
    pub(crate) enum ParticipantOrder {
        /// In the order in which they joined the fight.
        Ordinal,
        /// In the order in which they stand.
        #[default]
        SeatOrder,
    }

    /// How the repetitions are dealt out.
    #[derive(Default)]
    pub(crate) enum ParticipantDistribution {
        /// One actor has all its repetitions before the next has any.
        #[default]
        BatchPerActor,
        /// The actors take turns.
        RoundRobin,
    }

    /// Which actors are visited, as seen from the flow's owner.
    pub(crate) enum Relationship {
        #[serde(rename = "Self")]
        Itself,
        Ally,
        Enemy,
    }
}

definition! {
    /// One step of a flow.
    pub(crate) struct StepDefinition {
        pub step_id: String,
        pub operation: StepOperation,
        /// The zone that the cards come from. An `Explicit` selection without one takes its cards from wherever they
        /// are.
        pub source_zone_id: Option<String>,
        pub target_zone_id: Option<String>,
        /// Whose pile the cards come from.
        #[serde(default)]
        pub source_owner: OwnerBinding,
        /// Whose pile the cards go to.
        #[serde(default)]
        pub target_owner: OwnerBinding,
        pub source_owner_id: Option<String>,
        pub target_owner_id: Option<String>,
        pub selection: Option<SelectionDefinition>,
        pub insertion: Option<Insertion>,
        /// A formula. The step is skipped when it is zero.
        pub condition: Option<String>,
        /// What happens when there are too few cards. The default is `RejectTransaction`.
        pub on_insufficient: Option<OnInsufficient>,
        pub fallback_flow_id: Option<String>,
        /// Whether the step tries again after the fallback flow has run. The default is true.
        pub retry_after_fallback: Option<bool>,
        /// Whether it takes the cards that are there before the fallback flow runs.
        #[serde(default)]
        pub move_available_before_fallback: bool,
        /// What happens when the cards do not fit. The default is `AllowPartial` for a zone that cards are played from
        /// and for new cards that expire, and otherwise `RejectTransaction`.
        pub on_overflow: Option<OnOverflow>,
        pub overflow_flow_id: Option<String>,
        /// For `Create`: the card to create, or `$input` for those that the flow's caller names.
        pub card_definition_id: Option<String>,
        /// For `Create`: how long the new cards exist.
        pub lifetime: Option<Lifetime>,
        /// For `Destroy`: whether the player is paid the cards' `decomposeRewards`.
        #[serde(default)]
        pub grants_rewards: bool,
        pub nested_flow_id: Option<String>,
        pub participants: Option<Participants>,
    }

    /// Which cards a step takes, and how many. The filters narrow any strategy.
    #[derive(Default)]
    pub(crate) struct SelectionDefinition {
        #[serde(default)]
        pub strategy: SelectionStrategy,
        /// How many cards to take, or for `Choice` the most that can be picked. The default is 1.
        #[schemars(range(max = 4096))]
        pub count: Option<u32>,
        /// A formula for the count, which must give a whole number. It reads the caller's count as `requestedCount`.
        pub count_formula: Option<String>,
        /// Takes as many cards as fill the target zone to this size.
        pub target_zone_count: Option<u32>,
        pub target_zone_count_formula: Option<String>,
        /// For the `By` strategies: whether it takes every match, in place of a count.
        #[serde(default)]
        pub select_all_matches: bool,
        /// For `Choice`: the fewest cards that can be picked. The default is the count.
        pub minimum: Option<u32>,
        /// For `Choice`: offers only this many of the top cards.
        pub from_top: Option<u32>,
        pub from_top_formula: Option<String>,
        /// For a selection of every match: lets the owner pick up to this many to stay. If that covers them all, they
        /// stay and nobody is asked.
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
        /// For `Move` and `Destroy`: takes only cards in `deck.active`, `deck.reserve` or `deck.group.<id>`.
        pub instance_set_id: Option<String>,
        /// A formula about `card`. Only cards for which it is above zero are taken.
        pub condition: Option<String>,
        /// Takes only cards that this entry of `card-queries` finds.
        pub card_query_id: Option<String>,
    }

    /// Where in the target pile the cards go.
    #[derive(Copy, Default)]
    pub(crate) struct Insertion {
        #[serde(default)]
        pub strategy: InsertionStrategy,
        /// For `AtIndex`: the place, where 0 is the top.
        pub index: Option<u32>,
    }

    /// How long the cards that a step creates exist.
    pub(crate) struct Lifetime {
        #[serde(default)]
        pub strategy: LifetimeStrategy,
        /// For `UntilBoundary`: when they are destroyed, such as `encounter.ended`.
        pub boundary: Option<String>,
    }

    /// Whom a `ForEachParticipant` step runs its flow for, and how often.
    #[derive(Copy)]
    pub(crate) struct Participants {
        #[serde(default)]
        pub order: ParticipantOrder,
        #[serde(default)]
        pub distribution: ParticipantDistribution,
        /// How many times the flow runs for each actor.
        #[serde(default = "one::<u32>")]
        #[schemars(range(min = 1, max = 256))]
        pub repetitions: u32,
        pub relationship: Option<Relationship>,
    }
}
