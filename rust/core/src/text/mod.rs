//! Words the rules of cards, actions, statuses and relics. Each text is made when it is first read, and then kept.
//!
//! A text never leaves a rule out in silence. Where it has no words for a part, it says that there is one, and notes
//! a gap, from which [`check`] makes a warning.

mod action;
mod actors;
mod amount;
mod board;
mod card_effects;
mod cards;
pub(crate) mod check;
mod clause;
mod condition;
mod explanations;
mod history;
mod influence;
pub(crate) mod keys;
mod named;
mod quantity;
mod references;
mod rule_change;
mod scope;
mod sentence;
mod status;
mod sum;
mod tags;
mod trigger;
mod values;
mod words;

use std::sync::Arc;

pub(crate) use action::Subject;

use self::scope::{Findings, Scope};
use crate::rules::*;

impl Rules {
    pub(crate) fn action_text<'a>(&self, subject: Subject<'a>) -> &'a Arc<Text> {
        let worded = subject.action.text.get(subject.voice, subject.is_under_way);
        worded.text.get_or_init(|| Arc::new(self.word_action(subject)))
    }

    pub(crate) fn status_text(&self, status: AttachmentId, voice: Voice) -> &Arc<Text> {
        self.attachments[status].text.get(voice, false).text.get_or_init(|| Arc::new(self.word_status(status, voice)))
    }

    fn word_action(&self, subject: Subject) -> Text {
        let generated = self.word(subject.voice, |scope| scope.action_text(subject));
        let Some(description) = &subject.action.description else { return generated };
        self.written(self.word(subject.voice, |scope| scope.described_action(subject.action, description)), generated)
    }

    fn word_status(&self, status: AttachmentId, voice: Voice) -> Text {
        let generated = self.word(voice, |scope| scope.status_text(status));
        let Some(description) = &self.attachments[status].description else { return generated };
        // A description shows -1 for what is permanent, where generated text leaves the duration out.
        let counters = [Live::Stacks, Live::SignedDuration].map(Figure::Variable);
        let rule = &self.attachments[status];
        self.written(self.word(voice, |scope| vec![scope.status_description(rule, description, &counters)]), generated)
    }

    fn word(&self, voice: Voice, sentences: impl FnOnce(Scope) -> Vec<Words>) -> Text {
        let findings = Findings::default();
        let sentences = sentences(Scope::new(self, &findings, voice));
        findings.into_text(sentences)
    }

    /// A written text mentions those statuses of its rules that it names.
    fn written(&self, written: Text, generated: Text) -> Text {
        let mut mentions = generated.mentions;
        mentions.retain(|mention| explanations::names(&written, &self.attachments[mention.status].label.name));
        Text { mentions, ..written }
    }
}
