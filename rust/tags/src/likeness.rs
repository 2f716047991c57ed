//! Names that differ, but that a person meant alike. The card engine shares this, so that every "did you mean" agrees.

/// With each accent and each width of a letter in one form, and without the characters that nobody can see.
fn plain(name: &str) -> impl Iterator<Item = char> {
    // Only advice to authors rests on this, which is not worth Unicode's tables in a web game's download.
    #[cfg(target_family = "wasm")]
    let characters = name.chars();
    #[cfg(not(target_family = "wasm"))]
    let characters = unicode_normalization::UnicodeNormalization::nfkc(name);
    characters.filter(|c| !matches!(c, '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}'))
}

/// What all spellings of a name that look alike have in common.
pub fn skeleton(name: &str) -> String {
    plain(name).flat_map(char::to_lowercase).collect()
}

/// A clause for two names whose difference may not show on a screen.
pub fn disguise(written: &str, meant: &str) -> Option<&'static str> {
    let note = " (it differs in an invisible character, in width or in how an accent is encoded)";
    (written != meant && plain(written).eq(plain(meant))).then_some(note)
}

/// How many characters of candidates are looked at for one suggestion, and how many pairs of characters compared.
const SUGGESTION_EFFORT: usize = 1 << 19;

/// The candidate that `name` is most likely a slip for, ignoring letter case, width and word separators.
pub fn nearest<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    fn fold(name: &str) -> impl Iterator<Item = char> {
        let name = &name[..name.floor_char_boundary(512)];
        let (ascii, other) = if name.is_ascii() { (name, None) } else { ("", Some(plain(name))) };
        let characters = ascii.chars().chain(other.into_iter().flatten());
        characters.filter(|c| !matches!(c, '_' | '-' | ' ')).flat_map(char::to_lowercase)
    }
    fn letters(name: &str) -> (usize, u64) {
        fold(name).fold((0, 0), |(length, set), c| (length + 1, set | 1 << (c as u32 % 64)))
    }
    let ((length, set), name) = (letters(name), fold(name).collect::<String>());
    let (mut best, mut effort) = (None, 0);
    for candidate in candidates {
        let (other_length, other_set) = letters(candidate);
        let allowed = (length.max(other_length) / 3).clamp(1, 3);
        effort += other_length + 1;
        // One edit changes the length by at most one, and the set of letters by at most two.
        if length.abs_diff(other_length) <= allowed && (set ^ other_set).count_ones() as usize <= 2 * allowed {
            effort += length * other_length;
            let distance = strsim::osa_distance(&name, &fold(candidate).collect::<String>());
            if distance <= allowed && distance < length && best.is_none_or(|best| (distance, candidate) < best) {
                best = Some((distance, candidate));
            }
        }
        if effort > SUGGESTION_EFFORT {
            // The best so far could mislead.
            return None;
        }
    }
    best.map(|(_, candidate)| candidate)
}
