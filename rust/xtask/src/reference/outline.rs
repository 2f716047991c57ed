//! The pages of the reference, and the types that each is about.

pub(super) struct Page {
    pub(super) file: &'static str,
    pub(super) title: &'static str,
    pub(super) introduction: &'static str,
    /// Types by their names in Rust. Any other type goes on the first page that leads to it.
    pub(super) types: &'static [&'static str],
}

pub(super) const PAGES: &[Page] = &[
    Page {
        file: "cards.md",
        title: "Fields of cards and actions",
        introduction: "These are the kinds `cards`, `actions` and `keywords`. [Cards](../cards.md) shows them in use.",
        types: &["CardDefinition", "ActionDefinition", "CardComponent", "KeywordDefinition"],
    },
    Page {
        file: "effects.md",
        title: "Fields of effects",
        introduction: "These are the long forms of [effects](../effects.md), and the kinds `named-effects` and `formulas`.\n\
                       [Named effects](../named-effects.md#in-standard) lists the short forms.",
        types: &["EffectDefinition", "Selector", "NamedEffectDefinition", "NamedFormula"],
    },
    Page {
        file: "statuses.md",
        title: "Fields of statuses, modifiers, relics and triggers",
        introduction: "These are the kinds `status-effects`, `modifiers` and `relics`, which [Statuses](../statuses.md) shows\n\
                       in use, and the kinds [`events`](../events.md), [`histories`](../history.md) and [`rules`](../rules.md).",
        types: &[
            "AttachmentDefinition",
            "TriggerDefinition",
            "TriggerLimit",
            "On",
            "Boundary",
            "Subject",
            "EventDefinition",
            "HistoryDefinition",
            "RuleChangeDefinition",
            "NamedRule",
        ],
    },
    Page {
        file: "encounters.md",
        title: "Fields of entities, resources, encounters and modes",
        introduction: "These are the kinds `entities`, `resources`, `encounters` and `modes`.\n\
                       [Encounters](../encounters.md) shows them in use.",
        types: &["EntityDefinition", "AiDefinition", "ResourceDefinition", "EncounterDefinition", "ModeDefinition"],
    },
    Page {
        file: "runs.md",
        title: "Fields of runs, rewards and choices",
        introduction: "These are the kinds `runs` and `reward-pools`, and the effects' offers and choices. [Runs](../runs.md),\n\
                       [Courses](../courses.md) and [Choices](../choices.md) show them in use.",
        types: &["RunDefinition", "RewardPoolDefinition", "OfferDefinition", "ChoiceDefinition"],
    },
    Page {
        file: "maps.md",
        title: "Fields of maps, stories and profiles",
        introduction: "These are the kinds `maps`, `rooms` and `encounter-tables`, which [Maps](../maps.md) shows in use, and the\n\
                       kinds [`stories`](../stories.md), [`statistics` and `unlocks`](../profile.md). A room is written as a\n\
                       [stop](runs.md#stop).",
        types: &[
            "MapDefinition",
            "EncounterTableDefinition",
            "StoryDefinition",
            "StatisticDefinition",
            "UnlockDefinition",
        ],
    },
    Page {
        file: "upgrades.md",
        title: "Fields of upgrades",
        introduction: "These are the kinds `card-upgrades` and `card-component-bundles`.\n\
                       [Upgrades](../upgrades.md) shows them in use.",
        types: &["UpgradeDefinition", "SlotDefinition", "BundleDefinition", "BundleUse"],
    },
    Page {
        file: "decks.md",
        title: "Fields of decks and compartments",
        introduction: "These are the kinds `deck-composition-policies` and `deck-modules`, which [Decks](../decks.md) shows in\n\
                       use, and the kinds `deck-compartment-policies` and `deck-compartment-profiles`, for\n\
                       [compartments](../upgrades.md#compartments).",
        types: &[
            "DeckPolicyDefinition",
            "ModuleDefinition",
            "CompartmentPolicyDefinition",
            "CompartmentProfileDefinition",
        ],
    },
    Page {
        file: "zones.md",
        title: "Fields of zones and flows",
        introduction: "This is the kind `card-zone-systems`. [Zones](../zones.md) shows it in use.",
        types: &["ZoneSystemDefinition"],
    },
    Page {
        file: "queries.md",
        title: "Fields of queries and selections",
        introduction: "These are the kinds `card-queries` and `actor-queries`, which [Queries](../queries.md) shows in use, and\n\
                       the `select` of a [selection](../selections.md).",
        types: &["CardQueryDefinition", "ActorQueryDefinition", "SelectDefinition"],
    },
    Page {
        file: "pipelines.md",
        title: "Fields of pipelines, influences and parameters",
        introduction: "These are the kind `calculation-pipelines` and what feeds it. [Pipelines](../pipelines.md) shows them in use.",
        types: &["InfluenceDefinition", "PipelineDefinition", "ParameterDefinition", "RandomInput"],
    },
    Page {
        file: "stored-stacks.md",
        title: "Fields of payloads, condensation and overflow",
        introduction: "These are the kind `condensation-recipes` and its relatives.\n\
                       [Stored stacks](../stored-stacks.md) shows them in use.",
        types: &[
            "PayloadDefinition",
            "PayloadReapply",
            "PayloadBinding",
            "RecipeDefinition",
            "Consumption",
            "ContinuationDefinition",
        ],
    },
    Page {
        file: "tags.md",
        title: "Fields of tags and tag rules",
        introduction: "These are the kinds `tags` and `tag-rules`, which a tag file has as `tags` and `rules`.\n\
                       [Tags](../tags.md) shows them in use.",
        types: &["TagDefinition", "TagRuleDefinition", "TagQueryDefinition"],
    },
    Page {
        file: "files.md",
        title: "Fields of package.json and of scenario files",
        introduction: "[Packages](../packages.md) and [Scenarios](../scenarios.md) show these files in use.",
        types: &["Manifest", "ScenarioFile"],
    },
];
