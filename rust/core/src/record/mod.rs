//! What a command tells its observers: events for scenes, accounts for players, and the trace for tools.

mod account;
mod event;
mod trace;

pub(crate) use account::number_text;
pub use account::{Account, Term, TermKind};
pub use event::*;
pub use trace::*;

/// Turns an English text or a display name into the player's language.
pub type Translate<'a> = &'a dyn Fn(&str) -> String;

impl crate::Error {
    /// Rewrites a refusal's texts in the player's language.
    pub(crate) fn localize(&mut self, translate: Translate) {
        self.message = translate(&self.message);
        if let Some(name) = self.blocker.as_mut().and_then(|blocker| blocker.source_name.as_mut()) {
            *name = translate(name).into();
        }
    }
}

/// Fills each `{key}` of a template. Values go in as they are, so braces in them stay text.
pub(crate) fn fill(template: &str, value: impl Fn(&str) -> Option<String>) -> String {
    let mut text = String::new();
    fill_into(&mut text, template, |key, _| value(key));
    text
}

/// As [`fill`], at the end of `text`. `value` also gets the text so far.
pub(crate) fn fill_into(text: &mut String, template: &str, mut value: impl FnMut(&str, &str) -> Option<String>) {
    let mut pieces = template.split('{');
    text.extend(pieces.next());
    for piece in pieces {
        match piece.split_once('}').and_then(|(key, rest)| Some((value(key, text)?, rest))) {
            Some((value, rest)) => text.extend([&value, rest]),
            None => text.extend(["{", piece]),
        }
    }
}
