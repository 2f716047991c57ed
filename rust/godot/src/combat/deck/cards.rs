//! Reading and editing a loadout.

use cardwright_core::deck::{DeckDraft, Loadout, LoadoutCard};
use cardwright_core::{Error, ErrorCode};
use godot::prelude::*;

use super::DeckLoadout;
use super::fields::Owner;
use crate::combat::arguments::number;
use crate::combat::fault::{Fault, READING, guard};
use crate::combat::result::CombatResult;
use crate::combat::text::Localized;
use crate::combat::views::{DeckCard, DeckGroup, all, one};
use crate::convert::to_dictionary;

#[godot_api(secondary)]
impl DeckLoadout {
    /// The policy's groups, in its order.
    #[func]
    fn get_groups(&self) -> Array<Gd<DeckGroup>> {
        READING.attempt(|| Ok(all(self.draft()?.view().groups)))
    }

    /// One of the policy's groups, or null.
    #[func]
    fn get_group(&self, id: StringName) -> Option<Gd<DeckGroup>> {
        READING.attempt(|| {
            let group = self.draft()?.view().groups.into_iter().find(|group| id == &*group.id);
            Ok(one(group.ok_or_else(|| Error::new(ErrorCode::UnknownId, format!("the policy has no group `{id}`")))?))
        })
    }

    /// The id of each copy in a group, sorted. It also reads a group that no longer exists, and a loadout whose
    /// content cannot be opened.
    #[func]
    fn get_card_ids(&self, group: StringName) -> PackedStringArray {
        READING.attempt(|| {
            let group = self.read_loadout(|loadout| loadout.groups.get(&group.to_string()).cloned())?;
            let mut cards = group.unwrap_or_default().cards;
            cards.sort_by(|left, right| left.id.cmp(&right.id));
            Ok(cards.iter().map(|card| GString::from(&card.id)).collect())
        })
    }

    /// How many cards a group holds; with `card`, how many copies of that one.
    #[func]
    fn get_count(&self, group: StringName, #[opt(default = "")] card: GString) -> i64 {
        let (group, card) = (group.to_string(), card.to_string());
        let count = |loadout: &Loadout| {
            let entries = loadout.groups.get(&group).map_or(&[][..], |group| &group.cards);
            entries.iter().filter(|entry| card.is_empty() || entry.id == card).count() as i64
        };
        READING.attempt(|| self.read_loadout(count))
    }

    /// The owned cards that are in no group, oldest first.
    #[func]
    fn get_reserve(&self) -> Array<Gd<DeckCard>> {
        READING.attempt(|| Ok(all(self.draft()?.view().reserve)))
    }

    /// Everything that keeps it from being used. Each has a `code`, a `message`, and its `group` and `card` or null.
    #[func]
    fn get_problems(&self) -> Array<VarDictionary> {
        let problems = || {
            let fields = self.fields();
            // A restored session cannot tell its loadout where the content is, which is no fault of the loadout's.
            if !fields.has_content() && !matches!(fields.owner, Owner::Run) {
                return fields.with_copies().map(|_| Array::new());
            }
            Ok(self.draft()?.problems().into_iter().map(Localized::into_dictionary).collect())
        };
        guard(problems).unwrap_or_else(|Fault { code, message, .. }| {
            let problem = serde_json::json!({ "code": code, "message": message, "group": null, "card": null });
            [to_dictionary(&problem)].into_iter().collect()
        })
    }

    /// Whether it has no problem.
    #[func]
    fn is_valid(&self) -> bool {
        self.get_problems().is_empty()
    }

    /// The selection as plain data, as the command `apply_loadout` takes it.
    #[func]
    fn to_dictionary(&self) -> VarDictionary {
        READING.attempt(|| Ok(to_dictionary(&self.fields().with_copies()?)))
    }

    /// Whether `add_card()` would be refused, and why.
    #[func]
    fn check_add(&self, group: StringName, card: StringName, #[opt(default = 0)] instance: i64) -> Gd<CombatResult> {
        CombatResult::of_work(|| Ok(self.draft()?.check_add(&group.to_string(), &copy(&card, instance)?)?))
    }

    /// Moves one copy from the reserve into a group. In a session's loadout, `instance` says which.
    #[func(gd_self)]
    fn add_card(
        this: Gd<Self>,
        group: StringName,
        card: StringName,
        #[opt(default = 0)] instance: i64,
    ) -> Gd<CombatResult> {
        Self::edit(&this, |draft| Ok(draft.add(&group.to_string(), &copy(&card, instance)?)?))
    }

    /// Moves one copy from a group to the reserve. It also drops an entry that the content no longer has.
    #[func(gd_self)]
    fn remove_card(
        this: Gd<Self>,
        group: StringName,
        card: StringName,
        #[opt(default = 0)] instance: i64,
    ) -> Gd<CombatResult> {
        Self::edit(&this, |draft| Ok(draft.remove(&group.to_string(), &copy(&card, instance)?)?))
    }

    /// Drops the groups that the policy no longer has, and the modules of groups that no longer take one.
    #[func(gd_self)]
    fn drop_stale_groups(this: Gd<Self>) -> Gd<CombatResult> {
        Self::edit(&this, |draft| {
            draft.drop_stale_groups();
            Ok(())
        })
    }

    /// Takes one card out of a group and puts one from the reserve in, or does neither.
    #[func(gd_self)]
    fn swap_card(
        this: Gd<Self>,
        group: StringName,
        replaced: StringName,
        replacement: StringName,
        #[opt(default = 0)] replaced_instance: i64,
        #[opt(default = 0)] replacement_instance: i64,
    ) -> Gd<CombatResult> {
        Self::edit(&this, |draft| {
            let (out, into) = (copy(&replaced, replaced_instance)?, copy(&replacement, replacement_instance)?);
            Ok(draft.swap(&group.to_string(), &out, &into)?)
        })
    }

    /// Fills a group with those of a module's starting cards that are owned, which may leave it short.
    /// Choosing the present module keeps the group as it is.
    #[func(gd_self)]
    fn choose_module(this: Gd<Self>, group: StringName, module: StringName) -> Gd<CombatResult> {
        Self::edit(&this, |draft| Ok(draft.choose_module(&group.to_string(), &module.to_string())?))
    }
}

impl DeckLoadout {
    /// Reads the loadout after the content's redirects or, if the content cannot be opened, as it was written.
    fn read_loadout<T>(&self, read: impl FnOnce(&Loadout) -> T) -> Result<T, Fault> {
        match self.draft() {
            Ok(draft) => Ok(read(draft.loadout())),
            Err(_) => Ok(read(&self.fields().written()?)),
        }
    }

    fn edit(this: &Gd<Self>, edit: impl FnOnce(&mut DeckDraft) -> Result<(), Fault>) -> Gd<CombatResult> {
        Self::change(this, |fields| {
            let before = fields.draft()?;
            let mut after = before.clone();
            edit(&mut after)?;
            let is_changed = after.loadout() != before.loadout();
            if is_changed {
                fields.store(after);
            }
            Ok(is_changed)
        })
    }
}

fn copy(card: &StringName, instance: i64) -> Result<LoadoutCard, Fault> {
    Ok(LoadoutCard::new(card.to_string(), Some(number("instance", instance)?).filter(|instance| *instance != 0)))
}
