//! Texts with placeholders, and the way to the player's language.

use std::ops::Deref;

/// Declares the engine's own texts for players, and a list of them for translators.
macro_rules! texts {
    ($all:ident: $($name:ident = $text:literal,)*) => {
        $(pub(crate) const $name: &str = $text;)*
        pub(crate) const $all: &[&str] = &[$($name),*];
    };
}
pub(crate) use texts;

/// The player's language. Call it with an English text or a display name for the translation.
#[derive(Clone, Copy)]
pub struct Translate<'a> {
    text: &'a dyn Fn(&str) -> String,
    plural: &'a dyn Fn(Plural) -> String,
    pub(crate) explains_keywords: bool,
}

/// The forms of a placeholder such as `{0:plural:card|cards}`, and the number that one must agree with.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Plural<'a> {
    /// At least one.
    pub forms: &'a [&'a str],
    /// The number without its sign. A fraction counts as 2, and what is no number, such as `X`, as 100.
    pub count: u32,
    /// Whether a translation wrote these forms. Otherwise they are the content's own.
    pub is_translated: bool,
}

impl Plural<'_> {
    /// The form at this index, or else the last.
    pub fn form(&self, index: usize) -> &str {
        self.forms.get(index).or(self.forms.last()).copied().unwrap_or_default()
    }

    /// The first form for 1, and otherwise the second.
    pub fn in_english(&self) -> &str {
        self.form(usize::from(self.count != 1))
    }
}

impl<'a> Translate<'a> {
    /// Leaves every text as the content has it.
    pub const NONE: Self = Self::new(&|text| text.to_owned());

    /// With the plural rule of English.
    pub const fn new(text: &'a dyn Fn(&str) -> String) -> Self {
        Self { text, plural: &|plural| plural.in_english().to_owned(), explains_keywords: false }
    }

    /// With the language's own plural rule.
    #[must_use]
    pub fn with_plurals(self, plural: &'a dyn Fn(Plural) -> String) -> Self {
        Self { plural, ..self }
    }

    /// Also fills in the `keywords` of what it translates. Only tooltips need those, so they cost nothing otherwise.
    #[must_use]
    pub fn with_keywords(self) -> Self {
        Self { explains_keywords: true, ..self }
    }

    /// The one of `forms`, written `card|cards`, that agrees with `number`. `key` is the text before translation.
    pub(crate) fn agree(&self, key: &str, forms: &str, number: Option<&str>) -> String {
        let count = match number.and_then(|number| number.parse::<f64>().ok()) {
            Some(number) if number.fract() == 0.0 => number.abs() as u32,
            Some(_) => 2,
            None => 100,
        };
        let is_translated = placeholders(key).all(|written| written.forms != Some(forms));
        (self.plural)(Plural { forms: &forms.split('|').collect::<Vec<_>>(), count, is_translated })
    }

    /// Translates a template and fills it. Values go in as they are, so braces in them stay text.
    pub(crate) fn fill(&self, key: &str, value: impl Fn(&str) -> Option<String>) -> String {
        let (template, mut text) = (self(key), String::new());
        for piece in pieces(&template) {
            match piece {
                Piece::Text(words) => text.push_str(words),
                Piece::Placeholder(placeholder) => match (value(placeholder.name), placeholder.forms) {
                    (Some(number), Some(forms)) => text.push_str(&self.agree(key, forms, Some(&number))),
                    (Some(value), None) => text.push_str(&value),
                    (None, _) => text.push_str(placeholder.written),
                },
            }
        }
        text
    }
}

impl<'a> Deref for Translate<'a> {
    type Target = dyn Fn(&str) -> String + 'a;

    fn deref(&self) -> &Self::Target {
        self.text
    }
}

/// `{name}`, or `{name:plural:one|other}`.
#[derive(Clone, Copy)]
pub(crate) struct Placeholder<'t> {
    pub written: &'t str,
    pub name: &'t str,
    pub forms: Option<&'t str>,
}

pub(crate) enum Piece<'t> {
    Text(&'t str),
    Placeholder(Placeholder<'t>),
}

/// A template from left to right. A brace without its partner is text.
pub(crate) fn pieces(mut rest: &str) -> impl Iterator<Item = Piece<'_>> {
    std::iter::from_fn(move || {
        let first = rest.chars().next()?;
        let after = &rest[first.len_utf8()..];
        let end = if first == '{' { after.find(['{', '}']) } else { after.find('{') };
        if let Some(end) = end.filter(|end| after[*end..].starts_with('}')) {
            let (written, inside) = (&rest[..end + 2], &after[..end]);
            rest = &after[end + 1..];
            let (name, forms) = inside.split_once(":plural:").map_or((inside, None), |(name, all)| (name, Some(all)));
            return Some(Piece::Placeholder(Placeholder { written, name, forms }));
        }
        let (text, later) = rest.split_at(end.map_or(rest.len(), |end| end + first.len_utf8()));
        rest = later;
        Some(Piece::Text(text))
    })
}

pub(crate) fn placeholders(template: &str) -> impl Iterator<Item = Placeholder<'_>> {
    pieces(template).filter_map(|piece| match piece {
        Piece::Placeholder(placeholder) => Some(placeholder),
        Piece::Text(_) => None,
    })
}
