//! The keywords and statuses that a text's tooltip explains.

use std::sync::Arc;

use super::Subject;
use super::words::words;
use crate::Name;
use crate::rules::*;

/// No tooltip has room for more.
const MAX_EXPLANATIONS: usize = 12;

/// Whether the text has this name as a whole word.
pub(super) fn names(text: &Text, name: &str) -> bool {
    let is_in = |words: &str| {
        words.match_indices(name).any(|(start, _)| {
            let around = [words[..start].chars().next_back(), words[start + name.len()..].chars().next()];
            !around.into_iter().flatten().any(|letter| letter.is_ascii_alphanumeric() || letter == '{')
        })
    };
    let mut is_found = false;
    text.sentences.iter().for_each(|sentence| sentence.each_text(&mut |words| is_found |= is_in(words)));
    is_found && !name.is_empty()
}

impl Rules {
    pub(crate) fn action_explanations<'a>(&self, subject: Subject<'a>) -> &'a Arc<[Explanation]> {
        let worded = subject.action.text.get(subject.voice, subject.is_under_way);
        worded.explanations.get_or_init(|| self.explain(self.action_text(subject), &subject.action.tag_names, None))
    }

    pub(crate) fn status_explanations(&self, status: AttachmentId, voice: Voice) -> &Arc<[Explanation]> {
        let rule = &self.attachments[status];
        let explain = || self.explain(self.status_text(status, voice), &rule.tag_names, Some(status));
        rule.text.get(voice, false).explanations.get_or_init(explain)
    }

    /// Those of the text and of its tags, then those that the explanations mention in turn.
    fn explain(&self, text: &Arc<Text>, tags: &[Name], host: Option<AttachmentId>) -> Arc<[Explanation]> {
        let (mut all, mut statuses) = (Vec::<Explanation>::new(), Vec::from_iter(host));
        let (mut next, mut read) = (Some((text.clone(), tags)), 0);
        while let Some((text, tags)) = next.filter(|_| all.len() < MAX_EXPLANATIONS) {
            for &Mention { status, voice, stacks, duration } in text.mentions.iter().take(MAX_EXPLANATIONS) {
                let (rule, text) = (&self.attachments[status], self.status_text(status, voice).clone());
                if !statuses.contains(&status) && text.sentences.iter().any(|sentence| !sentence.is_aside) {
                    statuses.push(status);
                    all.push(Explanation {
                        kind: rule.store.noun(),
                        label: rule.label.clone(),
                        text,
                        counters: (stacks, duration),
                        values: rule.values.clone(),
                    });
                }
            }
            for Keyword { label, description, .. } in &self.vocabulary.keywords {
                let Some(description) = description else { continue };
                let is_new = || all.iter().all(|known| known.kind != "keyword" || known.label.id != label.id);
                if (tags.contains(&label.id) || names(&text, &label.name)) && is_new() {
                    let text = Arc::new(Text { sentences: vec![words!(description.clone())], ..Text::default() });
                    all.push(Explanation {
                        kind: "keyword",
                        label: label.clone(),
                        text,
                        counters: (0, PERMANENT),
                        values: NamedValues::default(),
                    });
                }
            }
            next = all.get(read).map(|explanation| (explanation.text.clone(), &[][..]));
            read += 1;
        }
        all.truncate(MAX_EXPLANATIONS);
        all.into()
    }
}
