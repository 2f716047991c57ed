//! Statuses, modifiers and relics.

use serde::Serialize;

use super::values::placeholder_value;
use super::{FreeForm, Viewer};
use crate::record::{Translate, fill, number_text};
use crate::rules::{AttachmentRule, Rules};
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
    /// Unique within the run; 0 for a definition by itself.
    pub instance: u32,
    /// Its stacks.
    pub stacks: i32,
    /// -1 is permanent.
    pub duration: i32,
    /// Who applied it, while that actor is on the field.
    pub source: Option<Name>,
    /// Its description, with the stacks and duration filled in.
    pub description: String,
    /// The definition's own tags.
    pub tags: Vec<Name>,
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
    #[serde(skip)]
    template: Name,
}

impl StatusView {
    pub(crate) fn of_rule(rules: &Rules, rule: &AttachmentRule) -> Self {
        Self::new(rule, (0, rule.default_stacks, rule.default_duration), None, rule.values.view(rules))
    }

    fn new(
        rule: &AttachmentRule,
        (instance, stacks, duration): (u32, i32, i32),
        source: Option<Name>,
        values: super::ValuesView,
    ) -> Self {
        let mut view = Self {
            store: rule.store,
            id: rule.label.id.clone(),
            name: rule.label.name.clone(),
            instance,
            stacks,
            duration,
            source,
            description: String::new(),
            tags: rule.tag_names.clone(),
            values,
            icon_path: rule.icon_path.clone(),
            color: rule.color.clone(),
            custom_data: rule.custom_data.clone(),
            metadata: rule.metadata.clone(),
            template: rule.description.clone().unwrap_or_default(),
        };
        view.localize(&str::to_owned);
        view
    }

    /// Rewrites its texts in the player's language.
    pub fn localize(&mut self, translate: Translate) {
        self.name = translate(&self.name).into();
        self.description = fill(&translate(&self.template), |key| match key {
            "stacks" => Some(self.stacks.to_string()),
            "duration" => Some(self.duration.to_string()),
            _ => placeholder_value(&self.values, key).map(number_text),
        });
    }
}

impl Viewer<'_> {
    pub(super) fn status(&self, attachment: &Attachment) -> StatusView {
        StatusView::new(
            &self.rules.attachments[attachment.rule],
            (attachment.id, attachment.stacks, attachment.duration),
            attachment.source.map(|source| self.name(source)),
            self.rules.attachments[attachment.rule].values.view(self.rules),
        )
    }
}
