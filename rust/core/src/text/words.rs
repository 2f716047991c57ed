//! Putting words together.

use crate::Name;
use crate::rules::{Argument, Words};
use crate::template::{Piece, pieces};

/// `words!("Deal {amount} damage", amount = 5)`. A clause starts with a capital, which it loses within a sentence.
macro_rules! words {
    ($template:expr $(, $key:ident = $value:expr)* $(,)?) => {
        $crate::rules::Words::new($template)$(.with(stringify!($key), $value))*
    };
}
pub(super) use words;

pub(super) const FULL_STOP: &str = ". ";

impl Words {
    pub(super) fn new(template: impl Into<Name>) -> Self {
        Self { template: template.into(), arguments: Vec::new(), template_for_one: None, is_aside: false, ending: "" }
    }

    pub(super) fn with(mut self, key: &str, value: impl Into<Argument>) -> Self {
        self.arguments.push((key.into(), value.into()));
        self
    }

    pub(super) fn or_for_one(self, template: &str) -> Self {
        Self { template_for_one: Some(template.into()), ..self }
    }

    pub(super) fn aside(self) -> Self {
        Self { is_aside: true, ..self }
    }

    pub(super) fn ending(self, ending: &'static str) -> Self {
        Self { ending, ..self }
    }

    pub(crate) fn argument(&self, key: &str) -> Option<&Argument> {
        self.arguments.iter().find(|(name, _)| **name == *key).map(|(_, argument)| argument)
    }

    /// Visits each of its templates and of the names that those show, however deep.
    pub(super) fn each_text<'a>(&'a self, visit: &mut impl FnMut(&'a Name)) {
        std::iter::once(&self.template).chain(&self.template_for_one).for_each(&mut *visit);
        for (_, argument) in self.arguments.iter().filter(|(key, _)| self.template.contains(&format!("{{{key}}}"))) {
            match argument {
                Argument::Number(_) => {}
                Argument::Name(name) => visit(name),
                Argument::Words(parts) => parts.iter().for_each(|part| part.each_text(visit)),
            }
        }
    }
}

impl Argument {
    fn beginning(&self) -> Option<&str> {
        match self {
            Self::Number(_) => None,
            Self::Name(name) => Some(name),
            Self::Words(parts) => match pieces(&parts.first()?.template).next()? {
                Piece::Text(text) => Some(text),
                Piece::Placeholder(placeholder) => parts[0].argument(placeholder.name)?.beginning(),
            },
        }
    }
}

/// "a Skill", or "an Attack".
pub(super) fn one(thing: impl Into<Argument>) -> Words {
    let thing = thing.into();
    let start = thing.beginning().unwrap_or_default().to_lowercase();
    let sounds_as_you =
        ["unit", "uniq", "unif", "univ", "unic", "use", "usu", "uti", "eu"].iter().any(|you| start.starts_with(you));
    let is_vowel = start.starts_with(['a', 'e', 'i', 'o', 'u']) && !sounds_as_you;
    words!(if is_vowel { "an {thing}" } else { "a {thing}" }, thing = thing)
}

/// "a, b and c", where `template` joins `{first}` and `{last}`. None if there is no item.
pub(super) fn list(template: &str, mut items: Vec<Words>) -> Option<Words> {
    let last = items.pop()?;
    if items.is_empty() {
        return Some(last);
    }
    Some(words!(template, first = separated(items, ", "), last = last))
}

pub(super) const AND: &str = "{first} and {last}";
pub(super) const OR: &str = "{first} or {last}";

pub(super) fn separated(mut items: Vec<Words>, separator: &'static str) -> Argument {
    items.iter_mut().rev().skip(1).for_each(|item| item.ending = separator);
    Argument::Words(items)
}

/// A name where words are needed.
pub(super) fn named(name: &Name) -> Words {
    words!("{name}", name = name)
}
