//! Runs, with their heroes and seats.

use super::MAX_CARDS;
use super::actor::Resources;
use crate::Name;
use crate::compile::compiler::{Compiler, shared};
use crate::compile::formula::environment::Visible;
use crate::compile::place::Place;
use crate::definitions::{Controller, HeroDefinition, HeroFields, RunDefinition, STANDARD_MODE, StartingCard};
use crate::rules::*;
use crate::table::Table;

type Entities = Table<EntityId, Option<Entity>>;

/// What a run gives each of its heroes.
struct Common<'d> {
    at: &'d Place<'d>,
    run: &'d RunDefinition,
    cards: Option<Vec<CardRuleId>>,
    relics: Option<Vec<AttachmentId>>,
    resources: &'d Resources,
    entities: &'d Entities,
}

impl Compiler<'_> {
    pub(in crate::compile) fn run(
        &mut self,
        at: &Place,
        run: &RunDefinition,
        resources: &Resources,
        entities: &Entities,
    ) -> Option<RunRule> {
        let (cards, relics) =
            (self.starting_cards(at, &run.starting_cards), self.starting_relics(at, &run.starting_relics));
        let difficulties = self.each(at, "difficulties", &run.difficulties, |compiler, at, id| {
            compiler.attachment_id(at, Store::Modifier, id)
        });
        self.diagnostics.ensure_unrepeated(at, "difficulties", &run.difficulties);
        let (common, mut seats) = (&Common { at, run, cards, relics, resources, entities }, Vec::new());
        let shares_deck = run.shares_deck.unwrap_or(false);
        self.diagnostics.refuse_unused(
            at,
            "a run with one hero",
            &[("sharesDeck", shares_deck && run.heroes.len() < 2)],
        );
        let heroes = match (run.player_id.as_str(), &run.heroes[..]) {
            ("", []) => {
                self.diagnostics.require(None, at, "a run needs a `playerId`, `heroes`, or a run that it `extends`")
            }
            (id, []) => {
                let player = &HeroDefinition::Entity(id.to_owned());
                self.hero(&at.field("playerId"), player, common, &mut seats).map(|hero| vec![hero])
            }
            ("", heroes) => {
                self.each(at, "heroes", heroes, |compiler, at, hero| compiler.hero(at, hero, common, &mut seats))
            }
            _ => self.diagnostics.refuse(at, "give `playerId` or `heroes`, not both"),
        };
        let mut heroes: Vec<Hero> = heroes?;
        for (index, Hero { participant, .. }) in heroes.iter().enumerate() {
            if heroes[..index].iter().any(|earlier| earlier.participant.name == participant.name) {
                let message = format_args!(
                    "another hero already has the id `{}`; give it an `actorId`",
                    self.names.actors[participant.name]
                );
                self.diagnostics.report(&at.item("heroes", index), "duplicate_id", message);
            }
        }
        if shares_deck {
            let own = heroes.iter_mut().flat_map(|hero| std::mem::take(&mut hero.starting_cards));
            heroes[0].starting_cards = common.cards.clone()?.into_iter().chain(own).collect();
        }
        Some(RunRule {
            objective: self.objective(at, &run.objective, Visible::GENERAL),
            name: run.display_name.as_deref().unwrap_or(at.id()).into(),
            description: run.description.as_deref().map(Into::into),
            mode: run.mode_id.as_deref().unwrap_or(STANDARD_MODE).into(),
            heroes,
            seats: seats.into_iter().map(|(seat, _)| seat).collect(),
            shares_deck,
            course: Vec::new(),
            difficulties: difficulties?,
            excluded: Vec::new(),
            metadata: shared(&run.metadata),
        })
    }

    fn starting_cards(&mut self, at: &Place, written: &[StartingCard]) -> Option<Vec<CardRuleId>> {
        let cards = self.each(at, "startingCards", written, |compiler, at, entry| match entry {
            StartingCard::One(id) => Some((compiler.card_id(at, id)?, 1)),
            StartingCard::Copies(copies) => {
                Some((compiler.card_id(&at.field("cardId"), &copies.card_id)?, copies.count as usize))
            }
        })?;
        if cards.iter().map(|(_, count)| count).sum::<usize>() > MAX_CARDS {
            let message = format_args!("a run has at most {MAX_CARDS} cards");
            self.diagnostics.report(&at.field("startingCards"), "limit_exceeded", message);
            return None;
        }
        Some(cards.into_iter().flat_map(|(card, count)| std::iter::repeat_n(card, count)).collect())
    }

    fn starting_relics(&mut self, at: &Place, written: &[String]) -> Option<Vec<AttachmentId>> {
        self.each(at, "startingRelics", written, |compiler, at, id| compiler.attachment_id(at, Store::Relic, id))
    }

    /// `seats` are those of the earlier heroes, each with its side.
    fn hero(
        &mut self,
        at: &Place,
        hero: &HeroDefinition,
        common: &Common,
        seats: &mut Vec<(Name, SideId)>,
    ) -> Option<Hero> {
        let Common { run, resources, entities, .. } = *common;
        let (fields, in_id) = match hero {
            HeroDefinition::Entity(id) => (&HeroFields { entity_id: id.clone(), ..HeroFields::default() }, *at),
            HeroDefinition::Fields(fields) => (fields, at.field("entityId")),
        };
        let entity = self.entity_id(&in_id, &fields.entity_id);
        let compiled = entity.and_then(|entity| entities[entity].as_ref());
        let mut pools = compiled.map_or_else(|| vec![None; resources.len()], |entity| entity.pools.clone());
        let mut formulas = self.add_pools(&common.at.field("resources"), &run.resources, resources, &mut pools);
        formulas.extend(self.add_pools(&at.field("resources"), &fields.resources, resources, &mut pools));
        let mut formulas = formulas.iter().chain(compiled.into_iter().flat_map(|entity| &entity.formulas));
        let is_rolled = formulas.any(|(number, _)| matches!(number, EntityNumber::Resource(_)));
        self.diagnostics.ensure(!is_rolled, common.at, "a resource of the run's player cannot be a formula");
        let lasting = resources.iter().map(|(id, resource)| {
            // A resource that the run lists outlasts fights, unless it is reset each turn: then the run only sets its
            // size.
            let is_reset =
                |resource: &Resource| resource.regeneration.as_ref().is_some_and(|rule| rule.reset_to.is_some());
            let is_listed = [&run.resources, &fields.resources]
                .iter()
                .any(|listed| listed.contains_key(&*self.names.resources[id]));
            resource.as_ref().is_some_and(|resource| resource.is_persistent || (is_listed && !is_reset(resource)))
        });
        let lasting = lasting.collect();
        let (side, seat_id) = (self.names.sides.intern(hero.side()), fields.seat.as_deref().unwrap_or(hero.side()));
        let seat = seats.iter().position(|(id, _)| **id == *seat_id).unwrap_or_else(|| {
            seats.push((seat_id.into(), side));
            seats.len() - 1
        });
        self.diagnostics.ensure(!seat_id.is_empty(), at, "a `seat` needs a name");
        self.diagnostics.ensure(
            seats[seat].1 == side,
            at,
            format_args!("the seat `{seat_id}` has heroes on two sides"),
        );
        let has_own_deck = !fields.starting_cards.is_empty() || run.shares_deck == Some(true);
        let cards = if has_own_deck { self.starting_cards(at, &fields.starting_cards) } else { common.cards.clone() };
        let relics = match fields.starting_relics.is_empty() {
            true => common.relics.clone(),
            false => self.starting_relics(at, &fields.starting_relics),
        };
        let name = self.names.actors.intern(hero.actor_id());
        Some(Hero {
            participant: Participant { name, entity: entity?, side, controller: Controller::Player },
            seat: seat as u8,
            pools,
            lasting,
            starting_cards: cards?,
            starting_relics: relics?,
        })
    }
}
