//! What was meant by a word that the language does not have.

use super::nearest;

const GUESSES: &str = include_str!("guesses.txt");
/// The most names that a message lists.
const HANDFUL: usize = 6;
/// The names that a newcomer is most likely looking for.
const USUAL: &str = "damage block apply draw heal DAMAGE HEAL MODIFY_RESOURCE APPLY_STATUS CARD_ZONE_FLOW \
    flatValue statusId statusStacks cardZoneFlowId cardCount on boundary effects patches cost resources statuses ai triggers \
    influences playerId startingCards enemies target repeat condition tags displayName description \
    SELF TARGET ALL_ENEMIES RANDOM_ENEMY StartActivation EndActivation";

fn folded(word: &str) -> String {
    word.chars().take(64).filter(char::is_ascii_alphanumeric).map(|letter| letter.to_ascii_lowercase()).collect()
}

/// The name that `written` is another spelling of, a common guess at, a slip for, or a part of.
pub(crate) fn suggest<'a>(written: &str, names: impl Iterator<Item = &'a str> + Clone) -> Option<&'a str> {
    let word = folded(written);
    let respelled = || names.clone().find(|name| !word.is_empty() && folded(name) == word);
    let whole = || names.clone().filter(|name| parts(name).any(|part| part == word)).min_by_key(|name| name.len());
    respelled().or_else(|| guess(written, names.clone())).or_else(|| nearest(written, names.clone())).or_else(whole)
}

/// The name that `written` is a common guess at.
pub(crate) fn guess<'a>(written: &str, names: impl Iterator<Item = &'a str> + Clone) -> Option<&'a str> {
    let word = folded(written);
    let lines = GUESSES.lines().filter(|line| !line.starts_with('#')).filter_map(|line| line.split_once(": "));
    let meanings = lines.filter(|(guesses, _)| guesses.split(' ').any(|guess| guess == word));
    meanings.flat_map(|(_, meant)| meant.split(' ')).find_map(|meant| names.clone().find(|name| *name == meant))
}

/// The words of `statusId`, `ALL_ENEMIES` or `card-queries`, in lower case.
fn parts(name: &str) -> impl Iterator<Item = String> {
    let words = name.as_bytes().chunk_by(|before, letter| {
        before.is_ascii_alphanumeric() && !(before.is_ascii_lowercase() && letter.is_ascii_uppercase())
    });
    words.map(|word| folded(&String::from_utf8_lossy(word))).filter(|word| word.len() > 2)
}

/// Lists the names, or a few of many: the usual ones, and then the first.
pub(crate) fn some_of<'a>(names: impl IntoIterator<Item = &'a str>) -> String {
    let mut names: Vec<_> = names.into_iter().collect();
    if names.len() <= HANDFUL {
        return names.join(", ");
    }
    names.sort_by_cached_key(|name| USUAL.split_whitespace().position(|usual| usual == *name).unwrap_or(usize::MAX));
    format!("{} and others", names[..HANDFUL - 1].join(", "))
}
