//! Card and actor queries. A named one is compiled at each use, so that it sees what that place sees.

use std::sync::Arc;

use super::collection::too_deep;
use super::environment::{Environment, Visible};
use crate::Magnitude;
use crate::compile::compiler::{Compiler, name};
use crate::compile::place::Place;
use crate::definitions::*;
use crate::problem::clip;
use crate::rules::*;

/// The collections whose names no card query may take.
const RESERVED: [&str; 3] = ["THIS", "EVENT", "PARENT"];

impl ActorQuery {
    /// Whether it only filters actors, without ordering, counting or drawing them.
    pub(crate) fn only_filters(&self) -> bool {
        self.order_by.is_none() && !self.is_random && self.choice.maximum == u32::MAX
    }

    pub(crate) fn aim(&self) -> Aim {
        Aim::Query { is_group: self.choice.maximum > 1 }
    }
}

impl Compiler<'_> {
    /// Checks every named query, even one that nothing uses.
    pub(crate) fn check_named_queries(&mut self) {
        for definition in self.catalog.card_queries.iter() {
            let at = &Place::of(kind::CARD_QUERIES, definition);
            let is_free = RESERVED.iter().all(|word| !word.eq_ignore_ascii_case(at.id()));
            self.diagnostics.ensure(is_free, at, format_args!("the name `{}` is reserved", at.id()));
            definition
                .value
                .iter()
                .for_each(|query| drop(self.written_card_query(at, query, Visible::DEFERRED.into())));
        }
        for definition in self.catalog.actor_queries.iter() {
            let at = &Place::of(kind::ACTOR_QUERIES, definition);
            definition
                .value
                .iter()
                .for_each(|query| drop(self.written_actor_query(at, query, Visible::DEFERRED.into())));
        }
    }

    pub(crate) fn card_query(&mut self, at: &Place, query: &CardQueryUse, env: Environment) -> Option<Arc<CardQuery>> {
        match query {
            CardQueryUse::Written(query) => self.written_card_query(at, query, env),
            CardQueryUse::Named(text) => self.card_collection(at, text, env),
        }
    }

    pub(crate) fn card_collection(&mut self, at: &Place, text: &str, env: Environment) -> Option<Arc<CardQuery>> {
        if self.catalog.has_card_query(text) {
            return self.named_card_query(at, text, env);
        }
        match self.collection(at, "card query", text, env)? {
            Collection::Cards(query) => Some(query),
            Collection::Actors(_) => self.diagnostics.refuse(at, format_args!("`{}` is actors, not cards", clip(text))),
        }
    }

    pub(super) fn named_card_query(&mut self, at: &Place, id: &str, env: Environment) -> Option<Arc<CardQuery>> {
        let definition = self.diagnostics.find_definition(at, "card query", &self.catalog.card_queries, id)?;
        self.written_card_query(&Place::of(kind::CARD_QUERIES, definition), definition.value.as_ref()?, env)
    }

    /// Compiles a collection for a formula, a flow's selection or another query, none of which can ask or draw.
    pub(crate) fn filtering_card_query(&mut self, at: &Place, text: &str, env: Environment) -> Option<Arc<CardQuery>> {
        let query = self.card_collection(at, text, env)?;
        let message = format_args!("query `{text}` has a `pick`, which only an effect can make");
        self.diagnostics.ensure(query.pick == CardPick::All, at, message).map(|()| query)
    }

    /// A query that finds all of the written one's `from` or `outputId`.
    fn query_base(&mut self, at: &Place, query: &CardQueryDefinition, env: Environment) -> Option<CardQuery> {
        let from = query.from.as_deref().filter(|from| !from.eq_ignore_ascii_case("Zones"));
        if let Some(id) = &query.output_id {
            let at = &at.field("outputId");
            self.diagnostics.ensure(from.is_none(), at, "give `from` or `outputId`, not both")?;
            let is_seen = env.visible.has(Visible::RESULTS);
            self.diagnostics.ensure(is_seen, at, "only an effect can read an earlier output")?;
            let output = env.output(id).or_else(|| self.diagnostics.unknown(at, "earlier output", id, []))?;
            return Some(CardQuery { source: CardSource::Output(output), ..CardQuery::default() });
        }
        let (at, Some(from)) = (&at.field("from"), from) else { return Some(CardQuery::default()) };
        let env = env.deeper().or_else(|| self.diagnostics.refuse(at, too_deep()))?;
        self.filtering_card_query(at, from, env).map(Arc::unwrap_or_clone)
    }

    fn written_card_query(
        &mut self,
        at: &Place,
        query: &CardQueryDefinition,
        env: Environment,
    ) -> Option<Arc<CardQuery>> {
        let CardQueryDefinition { pick, minimum, descending, .. } = *query;
        let unused = [
            ("count", query.count.is_some() && pick == CardPick::All),
            ("minimum", minimum.is_some() && pick != CardPick::Choice),
            ("prompt", query.prompt.is_some() && pick != CardPick::Choice),
            ("orderBy", query.order_by.is_some() && pick == CardPick::Random),
        ];
        self.diagnostics.refuse_unused(at, format_args!("the pick {pick:?}"), &unused);
        let unordered = [("descending", descending && query.order_by.is_none())];
        self.diagnostics.refuse_unused(at, "a query without `orderBy`", &unordered);
        let base = self.query_base(at, query, env);
        let zones = self.each(at, "zoneIds", &query.zone_ids, |compiler, at, id| compiler.zone_id(at, id));
        let definitions = self.card_list(at, "definitionIds", &query.definition_ids);
        let tags = self.tag_filter(at, &query.required_tags, &query.excluded_tags);
        let condition = self.optional_formula(at, ("condition", &query.condition), env.within_query(Visible::CARD));
        let order_by = self.optional_formula(at, ("orderBy", &query.order_by), env.within_query(Visible::CARD));
        let count = query.count.as_ref().unwrap_or(&NumberOrFormula::Number(Magnitude::ONE));
        let count = self.number_or_formula(&at.field("count"), count, env.within_query(Visible::GENERAL));
        let (base, zones, order_by) = (base?, zones?, order_by?);
        let (order_by, is_descending) =
            if order_by.is_some() { (order_by, descending) } else { (base.order_by.clone(), base.is_descending) };
        let narrows_base = base.filter.is_selective || !(zones.is_empty() || base.zones.is_empty());
        Some(Arc::new(CardQuery {
            source: base.source,
            holder: base.holder,
            zones: if zones.is_empty() { base.zones.clone() } else { zones },
            filter: CardFilter {
                definitions: definitions?,
                tags,
                condition: condition?,
                query: narrows_base.then(|| Arc::new(base)),
                is_selective: true,
                ..Default::default()
            },
            order_by,
            is_descending,
            pick,
            count: count?,
            minimum,
            prompt: name(&query.prompt),
        }))
    }

    pub(crate) fn actor_query(
        &mut self,
        at: &Place,
        query: &ActorQueryUse,
        env: Environment,
    ) -> Option<Arc<ActorQuery>> {
        match query {
            ActorQueryUse::Written(query) => self.written_actor_query(at, query, env),
            ActorQueryUse::Named(id) if self.catalog.has_actor_query(id) => self.named_actor_query(at, id, env),
            ActorQueryUse::Named(text) => match self.collection(at, "actor query", text, env)? {
                Collection::Actors(query) => Some(query),
                Collection::Cards(_) => {
                    self.diagnostics.refuse(at, format_args!("`{}` is cards, not actors", clip(text)))
                }
            },
        }
    }

    pub(super) fn named_actor_query(&mut self, at: &Place, id: &str, env: Environment) -> Option<Arc<ActorQuery>> {
        let definition = self.diagnostics.find_definition(at, "actor query", &self.catalog.actor_queries, id)?;
        self.written_actor_query(&Place::of(kind::ACTOR_QUERIES, definition), definition.value.as_ref()?, env)
    }

    fn written_actor_query(
        &mut self,
        at: &Place,
        query: &ActorQueryDefinition,
        env: Environment,
    ) -> Option<Arc<ActorQuery>> {
        let ActorQueryDefinition { side, allow_self, descending, random, count, .. } = *query;
        let unused = [
            ("descending", descending && query.order_by.is_none()),
            ("orderBy", query.order_by.is_some() && random),
            ("allowSelf", allow_self && side == TargetSide::Enemies),
        ];
        self.diagnostics.refuse_unused(at, "this query", &unused);
        let env = env.within_query(Visible::CANDIDATE);
        let condition = self.optional_formula(at, ("condition", &query.condition), env);
        let maximum = count.unwrap_or(if random { 1 } else { u32::MAX });
        Some(Arc::new(ActorQuery {
            slots: query.slots.map(|kind| (kind, None)),
            tags: self.tag_filter(at, &query.required_tags, &query.excluded_tags),
            excluded_enemy_tags: self.asked_tags(at, "excludedEnemyTags", &query.excluded_enemy_tags),
            preferred_tags: self.asked_tags(at, "preferredTags", &query.preferred_tags),
            choice: TargetChoice { minimum: 0, maximum, side, allows_self: allow_self },
            order_by: self.optional_formula(at, ("orderBy", &query.order_by), env)?,
            condition: condition?,
            is_descending: descending,
            is_random: random,
        }))
    }
}
