//! What a deck screen needs of a loadout to stay quick with thousands of cards.

use std::collections::BTreeMap;

use cardwright_core::deck::DeckCard;
use godot::prelude::*;

use super::DeckLoadout;
use super::fields::Owner;
use crate::combat::content::CombatContent;
use crate::combat::fault::{Fault, READING};
use crate::combat::result::CombatResult;
use crate::combat::text::{Localized, language};

#[godot_api(secondary)]
impl DeckLoadout {
    /// Checks the loadout against content that is already compiled, instead of opening `content_path`, until that or
    /// `run_id` is set or `reload_content()` is called. It emits nothing, and a duplicate does not inherit it.
    #[func]
    fn use_content(&self, content: Option<Gd<CombatContent>>) -> Gd<CombatResult> {
        CombatResult::of_work(|| {
            self.state.lock().content = Some(CombatContent::given(content)?.0);
            Ok(())
        })
    }

    /// Goes back to the run's starting selection, whatever the loadout holds. A session's loadout is refused.
    #[func(gd_self)]
    fn reset_selection(this: Gd<Self>) -> Gd<CombatResult> {
        Self::change(&this, |fields| {
            if matches!(fields.owner, Owner::Session(_)) {
                return Err(Fault::argument("a session's loadout has no starting selection".to_owned()));
            }
            fields.check_version()?;
            let before = (fields.selection.clone(), fields.owned_cards());
            fields.select_starting_cards()?;
            Ok((fields.selection.clone(), fields.owned_cards()) != before)
        })
    }

    /// The groups and the reserve with no object for each card. `reserve` maps card ids to counts. Each of `groups`
    /// is like a `DeckGroup`, but `cards` maps ids to counts, `locked` lists ids, and `problems` maps ids to messages.
    #[func]
    fn get_outline(&self) -> VarDictionary {
        READING.attempt(|| {
            let view = self.draft()?.view();
            let groups = view.groups.into_iter().map(|mut group| {
                let cards = std::mem::take(&mut group.cards);
                let locked = cards.iter().filter(|card| card.is_locked).map(|card| GString::from(&*card.id));
                let mut problems = VarDictionary::new();
                for (card, problem) in cards.iter().filter_map(|card| Some((card, card.problem.as_ref()?))) {
                    problems.set(&*card.id, problem.wording.text(language()));
                }
                let mut fields = group.into_dictionary();
                fields.set("cards", &counts(&cards));
                fields.set("count", cards.len() as i64);
                fields.set("locked", &locked.collect::<PackedStringArray>());
                fields.set("problems", &problems);
                fields
            });
            Ok(vdict! { "groups" => &groups.collect::<Array<VarDictionary>>(), "reserve" => &counts(&view.reserve) })
        })
    }
}

fn counts(cards: &[DeckCard]) -> VarDictionary {
    let mut counts = BTreeMap::<&str, i64>::new();
    cards.iter().for_each(|card| *counts.entry(&card.id).or_default() += 1);
    let mut dictionary = VarDictionary::new();
    counts.into_iter().for_each(|(id, count)| dictionary.set(id, count));
    dictionary
}
