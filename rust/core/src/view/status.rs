//! Statuses, modifiers and relics.

use serde::Serialize;

use super::keyword::{Explanations, status_phrases};
use super::phrase::print;
use super::{FreeForm, KeywordView, Phrase, Viewer};
use crate::record::Translate;
use crate::rules::{AttachmentId, Rules, Voice};
use crate::state::Attachment;
use crate::{Name, Store};

/// A status, modifier or relic.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct StatusView {
    /// Which of the three it is.
    pub store: Store,
    /// Its definition.
    pub id: Name,
    /// Its display name.
    pub name: Name,
    /// The path of its picture.
    pub art: Option<Name>,
    /// Unique within the run; 0 for a definition by itself.
    pub instance: u32,
    /// Its stacks.
    pub stacks: i32,
    /// -1 is permanent.
    pub duration: i32,
    /// Who applied it, while that actor is on the field.
    pub source: Option<Name>,
    /// Its text, written or generated, with its numbers filled in.
    pub description: String,
    /// The definition's own tags.
    pub tags: Vec<Name>,
    /// For a relic: the rule whose slots it takes.
    pub slot: Option<Name>,
    /// The ids of the actions that it lends.
    pub abilities: Vec<Name>,
    /// Its `values`.
    pub values: super::ValuesView,
    /// As written.
    pub icon_path: Option<Name>,
    /// As written.
    pub color: Option<Name>,
    /// As written.
    pub custom_data: FreeForm,
    /// As written.
    pub metadata: FreeForm,
    /// What it mentions, for a tooltip. It is empty unless translated [`with_keywords`](Translate::with_keywords).
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub keywords: Vec<KeywordView>,
    #[serde(skip)]
    phrases: Vec<Phrase>,
    #[serde(skip)]
    explanations: Explanations,
}

impl StatusView {
    pub(crate) fn of_rule(rules: &Rules, id: AttachmentId) -> Self {
        let rule = &rules.attachments[id];
        Self::new(rules, id, Voice::You, (rule.default_stacks, rule.default_duration), &|name| {
            rule.values.get(name).number
        })
    }

    fn new(
        rules: &Rules,
        id: AttachmentId,
        voice: Voice,
        (stacks, duration): (i32, i32),
        value: &dyn Fn(crate::rules::ValueName) -> Option<crate::Magnitude>,
    ) -> Self {
        let rule = &rules.attachments[id];
        let phrases = status_phrases(rules.status_text(id, voice), (stacks, duration), value);
        Self {
            store: rule.store,
            id: rule.label.id.clone(),
            name: rule.label.name.clone(),
            instance: 0,
            stacks,
            duration,
            source: None,
            description: print(&phrases, Translate::NONE).0,
            tags: rule.tag_names.clone(),
            slot: rule.slot.map(|slot| rules.names.rules[slot].clone()),
            abilities: rule.abilities.iter().map(|(action, _)| rules.names.actions[*action].clone()).collect(),
            values: rule.values.view(rules, value),
            art: rule.art.clone(),
            icon_path: rule.icon_path.clone(),
            color: rule.color.clone(),
            custom_data: rule.custom_data.clone(),
            metadata: rule.metadata.clone(),
            keywords: Vec::new(),
            phrases,
            explanations: Explanations(rules.status_explanations(id, voice).clone()),
        }
    }

    /// Rewrites its texts in the player's language.
    pub fn localize(&mut self, translate: Translate) {
        self.name = translate(&self.name).into();
        self.description = print(&self.phrases, translate).0;
        self.keywords = self.explanations.views(translate);
    }
}

impl Viewer<'_> {
    pub(super) fn status(&self, attachment: &Attachment, voice: Voice) -> StatusView {
        let rule = &self.rules.attachments[attachment.rule];
        let value = &|name| Some(self.state.value_of_attachment(rule, attachment.id, name));
        StatusView {
            instance: attachment.id,
            source: attachment.source.map(|source| self.name(source)),
            ..StatusView::new(self.rules, attachment.rule, voice, (attachment.stacks, attachment.duration), value)
        }
    }
}
