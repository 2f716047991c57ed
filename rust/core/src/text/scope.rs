//! Where in a definition the wording is, and what it has found so far.

use std::cell::RefCell;

use super::actors::Who;
use crate::Name;
use crate::rules::*;

/// What wording finds besides its words.
#[derive(Default)]
pub(super) struct Findings {
    mentions: RefCell<Vec<Mention>>,
    gaps: RefCell<Vec<String>>,
}

impl Findings {
    pub(super) fn into_text(self, sentences: Vec<Words>) -> Text {
        Text { sentences, mentions: self.mentions.into_inner(), gaps: self.gaps.into_inner() }
    }
}

/// A function of it that returns `None` has no words for the thing. Its caller may try others, or report a gap.
#[derive(Clone, Copy)]
pub(super) struct Scope<'a> {
    pub rules: &'a Rules,
    pub findings: &'a Findings,
    pub voice: Voice,
    /// The card or action whose own effects these are. Only those have live numbers.
    pub action: Option<&'a Action>,
    /// The card whose trigger this is.
    pub card: Option<&'a Action>,
    /// The status, modifier or relic whose rules these are.
    pub host: Option<AttachmentId>,
    /// What `stacks` and `duration` stand for there.
    pub counters: Option<&'a [Figure; 2]>,
    /// What `stacks` stands for instead, on a card that works them out, and whether that is X.
    pub worded_stacks: Option<&'a (Words, bool)>,
    /// Its own stacks and values are called by name, not shown as numbers.
    pub names_counters: bool,
    pub trigger: Option<&'a Trigger>,
    /// The root effects of the action or trigger.
    pub roots: &'a [Effect],
    pub parent: Option<&'a Effect>,
    /// The sibling before the current effect.
    pub previous: Option<&'a Effect>,
    pub effect: Option<&'a Effect>,
    /// The words become part of a longer sentence.
    pub is_nested: bool,
    /// `card` is that of a loop, not the one that the text is on.
    pub is_in_card_loop: bool,
    pub source: Who<'a>,
    pub target: Who<'a>,
    /// Whom the action is aimed at, even where an effect lands on its owner.
    pub selected: Who<'a>,
    pub event_source: Who<'a>,
    pub event_target: Who<'a>,
}

impl<'a> Scope<'a> {
    pub(super) fn new(rules: &'a Rules, findings: &'a Findings, voice: Voice) -> Self {
        Self {
            rules,
            findings,
            voice,
            action: None,
            host: None,
            counters: None,
            card: None,
            worded_stacks: None,
            names_counters: false,
            trigger: None,
            roots: &[],
            parent: None,
            previous: None,
            effect: None,
            is_nested: false,
            is_in_card_loop: false,
            source: Who::Owner,
            target: Who::Owner,
            selected: Who::Owner,
            event_source: Who::SOURCE,
            event_target: Who::TARGET,
        }
    }

    /// A fresh scope within the same text.
    pub(super) fn restart(self) -> Self {
        Self::new(self.rules, self.findings, self.voice)
    }

    /// The words, unless they would have a gap. Then nothing is noted, so that others can be tried.
    pub(super) fn without_gaps<T>(self, words: impl FnOnce() -> Option<T>) -> Option<T> {
        let Findings { mentions, gaps } = self.findings;
        let before = (mentions.borrow().len(), gaps.borrow().len());
        let words = words().filter(|_| gaps.borrow().len() == before.1);
        if words.is_none() {
            mentions.borrow_mut().truncate(before.0);
            gaps.borrow_mut().truncate(before.1);
        }
        words
    }

    /// Notes that `what` has no words, for the warning that asks for a description.
    pub(super) fn gap(self, what: std::fmt::Arguments) {
        self.findings.gaps.borrow_mut().push(what.to_string());
    }

    /// The name of a status, which the text's tooltip then explains.
    pub(super) fn status_name(self, status: AttachmentId, bearer: Who) -> &'a Name {
        self.mention(status, bearer, Values::default())
    }

    /// As [`Self::status_name`], with the numbers that the text gives it.
    pub(super) fn mention(self, status: AttachmentId, bearer: Who, values: Values) -> &'a Name {
        let (rule, mut mentions) = (&self.rules.attachments[status], self.findings.mentions.borrow_mut());
        if self.host != Some(status) && mentions.iter().all(|mention| mention.status != status) {
            // Whoever an enemy aims at is most likely the player.
            let is_player = matches!(bearer, Who::Owner) == (self.voice == Voice::You);
            mentions.push(Mention {
                status,
                voice: if is_player { Voice::You } else { Voice::It },
                stacks: values.stacks.filter(|stacks| *stacks > 0).unwrap_or(rule.default_stacks),
                duration: values.duration.unwrap_or(rule.default_duration),
            });
        }
        &rule.label.name
    }

    pub(super) fn resource_name(self, resource: ResourceId) -> &'a Name {
        &self.rules.resources[resource].label.name
    }

    /// One of the current effect's live numbers, if it has them.
    pub(super) fn live(self, shown: Shown) -> Option<Figure> {
        self.action.and(self.effect).map(|effect| Figure::Variable(Live::Effect(effect.node, shown)))
    }
}
