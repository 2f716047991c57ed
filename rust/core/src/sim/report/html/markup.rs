//! Markup that is safe by construction: it is made only from literals of ours and escaped text.

#[derive(Clone, Default)]
pub(super) struct Markup(String);

/// What can fill a hole in [`html!`].
pub(super) trait Fill {
    fn markup(&self) -> String;
}

impl Fill for Markup {
    fn markup(&self) -> String {
        self.0.clone()
    }
}

impl<T: std::fmt::Display> Fill for T {
    fn markup(&self) -> String {
        let escape = |character: char| match character {
            '&' | '<' | '>' | '"' | '\'' => format!("&#{};", u32::from(character)),
            _ if character.is_control() => " ".to_owned(),
            _ => character.to_string(),
        };
        self.to_string().chars().map(escape).collect()
    }
}

impl Markup {
    /// `template` has one `{}` for each filling.
    pub(super) fn of(template: &'static str, fillings: &[&dyn Fill]) -> Self {
        debug_assert_eq!(template.matches("{}").count(), fillings.len(), "{template}");
        let fillings = fillings.iter().map(|own| own.markup()).chain([String::new()]);
        Self(template.split("{}").zip(fillings).map(|(part, filling)| part.to_owned() + &filling).collect())
    }
}

impl FromIterator<Markup> for Markup {
    fn from_iter<T: IntoIterator<Item = Markup>>(parts: T) -> Self {
        Self(parts.into_iter().map(|part| part.0 + "\n").collect())
    }
}

macro_rules! html {
    ($template:expr $(, $filling:expr)* $(,)?) => { Markup::of($template, &[$(&$filling),*]) };
}
pub(super) use html;
