//! A loadout as one word that players can paste. It names cards by id, so it outlives changes to the content.

use data_encoding::BASE64URL_NOPAD;

use super::Loadout;
use crate::{Error, ErrorCode, message};

/// It also tells the version.
const PREFIX: &str = "deck1_";
const CHECK_BYTES: usize = 3;
const MAX_CODE_BYTES: usize = 64 << 10;
/// No policy takes more.
const MAX_CARDS: usize = 512;

/// For each group: its id, its module, and each card with its number of copies.
type Groups = Vec<(String, Option<String>, Vec<(String, u16)>)>;

impl Loadout {
    /// What every code begins with.
    pub const CODE_PREFIX: &str = PREFIX;

    /// The same deck always gives the same code.
    pub fn to_code(&self) -> String {
        let groups = self.groups.iter().map(|(id, group)| {
            let mut ids: Vec<&str> = group.cards.iter().map(|card| card.id.as_str()).collect();
            ids.sort_unstable();
            let counts = ids.chunk_by(|a, b| a == b).map(|copies| (copies[0].to_owned(), copies.len() as u16));
            (id.clone(), group.module.clone(), counts.collect())
        });
        let mut bytes = postcard::to_allocvec(&groups.collect::<Groups>()).unwrap_or_default();
        bytes.extend_from_slice(&blake3::hash(&bytes).as_bytes()[..CHECK_BYTES]);
        format!("{PREFIX}{}", BASE64URL_NOPAD.encode(&bytes))
    }

    /// Reads a code, which may have white space around it or within it. Whether the deck is legal is not checked.
    pub fn from_code(code: &str) -> Result<Self, Error> {
        read(code).ok_or_else(|| Error::refusal(ErrorCode::InvalidDeck, message::BAD_DECK_CODE))
    }
}

fn read(code: &str) -> Option<Loadout> {
    let word: String = Some(code).filter(|code| code.len() <= MAX_CODE_BYTES)?.split_whitespace().collect();
    let bytes = BASE64URL_NOPAD.decode(word.trim_start_matches('\u{feff}').strip_prefix(PREFIX)?.as_bytes()).ok()?;
    let (body, check) = bytes.split_at(bytes.len().checked_sub(CHECK_BYTES)?);
    let groups: Groups =
        postcard::from_bytes(body).ok().filter(|_| blake3::hash(body).as_bytes().starts_with(check))?;
    let total: usize = groups.iter().flat_map(|(.., cards)| cards).map(|(_, count)| usize::from(*count)).sum();
    let groups = groups.into_iter().map(|(id, module, cards)| {
        let cards = cards.iter().flat_map(|(id, count)| std::iter::repeat_n(id.as_str().into(), (*count).into()));
        (id, super::LoadoutGroup { module, cards: cards.collect() })
    });
    (total <= MAX_CARDS).then(|| Loadout { groups: groups.collect() })
}
