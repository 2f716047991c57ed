//! The placeholders in a named effect's texts: `$amount`, `${amount}`, and `$$` for the sign itself.

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Piece<'a> {
    Text(&'a str),
    /// It is bracketed where that matters, so that a formula stays one term.
    Term(&'a str),
    /// It goes in letter for letter.
    Pasted(&'a str),
}

pub(super) fn is_name_letter(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}

pub(crate) fn pieces(mut text: &str) -> impl Iterator<Item = Piece<'_>> {
    std::iter::from_fn(move || {
        let (piece, rest) = match text.strip_prefix('$') {
            None if text.is_empty() => return None,
            None => {
                let (plain, rest) = text.split_at(text.find('$').unwrap_or(text.len()));
                (Piece::Text(plain), rest)
            }
            Some(after) => placeholder(after),
        };
        text = rest;
        Some(piece)
    })
}

/// Reads what follows a `$`. One that begins no placeholder is just that sign.
fn placeholder(text: &str) -> (Piece<'_>, &str) {
    if let Some((name, rest)) = text.strip_prefix('{').and_then(|inner| inner.split_once('}')) {
        return (Piece::Pasted(name), rest);
    }
    match text.split_at(text.find(|letter| !is_name_letter(letter)).unwrap_or(text.len())) {
        ("", rest) => (Piece::Text("$"), rest.strip_prefix('$').unwrap_or(rest)),
        (name, rest) => (Piece::Term(name), rest),
    }
}

/// The argument that the text stands for, if it is nothing but one placeholder.
pub(super) fn whole(text: &str) -> Option<&str> {
    match placeholder(text.strip_prefix('$')?) {
        (Piece::Term(name), "") => Some(name),
        _ => None,
    }
}
