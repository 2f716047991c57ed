//! Stories: the pages of text and options that a player meets between fights.

use super::{CostsDefinition, EffectDefinition, FreeForm, WeightDefinition, definition};

definition! {
    /// A page of text, and what the player can do about it.
    pub(crate) struct StoryDefinition {
        /// Its heading. A later page has that of the one before, unless it gives its own.
        pub display_name: Option<String>,
        /// Its picture, which a later page also keeps.
        pub art: Option<String>,
        /// What the player reads.
        pub text: String,
        /// What the player can do. With none, the player reads the page and goes on.
        #[serde(default)]
        pub options: Vec<StoryOptionDefinition>,
        pub metadata: FreeForm,
    }

    /// One thing to do on a page. Its effects run, then its fight, then the actions of `then`, and then its next page
    /// opens. With `outcomes`, one of those takes the place of all but the effects.
    pub(crate) struct StoryOptionDefinition {
        pub label: String,
        /// What it does, in which `{0}` stands for an effect's live number. Leave it out to have the text written from
        /// the effects.
        pub description: Option<String>,
        /// A formula that must be above zero for it to be taken.
        pub condition: Option<String>,
        /// What the player is told when the condition does not hold.
        pub failure_reason: Option<String>,
        /// The resources to pay.
        pub costs: Option<CostsDefinition>,
        #[serde(default, deserialize_with = "super::compact")]
        pub effects: Vec<EffectDefinition>,
        /// A fight. The story goes on only if it is won.
        pub encounter_id: Option<String>,
        /// `RUN` actions that follow, such as the fight's rewards.
        #[serde(default)]
        pub then: Vec<String>,
        /// The next page.
        pub page: Option<Box<StoryDefinition>>,
        /// Another story, or this one again, in place of `page`.
        pub story_id: Option<String>,
        /// The ways that it can turn out. One of them is rolled.
        #[serde(default)]
        pub outcomes: Vec<StoryOutcomeDefinition>,
    }

    /// One way that an option of a story can turn out.
    pub(crate) struct StoryOutcomeDefinition {
        /// Its odds against the other outcomes: a number, or a formula about the player. The default is 1.
        pub weight: Option<WeightDefinition>,
        #[serde(default, deserialize_with = "super::compact")]
        pub effects: Vec<EffectDefinition>,
        /// A fight. The story goes on only if it is won.
        pub encounter_id: Option<String>,
        /// `RUN` actions that follow, such as the fight's rewards.
        #[serde(default)]
        pub then: Vec<String>,
        /// The next page.
        pub page: Option<Box<StoryDefinition>>,
        /// Another story, or this one again, in place of `page`.
        pub story_id: Option<String>,
    }
}
