//! Card and actor queries. A named one is compiled at each use, so that it sees what that place sees.

use std::sync::Arc;

use super::environment::{Environment, Visible};
use crate::Magnitude;
use crate::compile::compiler::{Compiler, name};
use crate::compile::place::Place;
use crate::definitions::*;
use crate::rules::*;

const SHORT_QUERIES: [(&str, CardSource); 3] =
    [("THIS", CardSource::This), ("EVENT", CardSource::Event), ("PARENT", CardSource::Parent)];

impl Environment<'_> {
    /// What a query's own formulas see.
    fn within_query(self, subject: Visible) -> Self {
        Self { visible: self.visible | subject | Visible::IN_QUERY, ..self }
    }
}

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
            let is_free = SHORT_QUERIES.iter().all(|(short, _)| !short.eq_ignore_ascii_case(at.id()));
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
            CardQueryUse::Named(id) => self.named_card_query(at, id, env),
        }
    }

    fn named_card_query(&mut self, at: &Place, id: &str, env: Environment) -> Option<Arc<CardQuery>> {
        if let Some((_, from)) = SHORT_QUERIES.into_iter().find(|(short, _)| short.eq_ignore_ascii_case(id)) {
            return self.written_card_query(at, &CardQueryDefinition { from, ..Default::default() }, env);
        }

        let definition = self.diagnostics.find_definition(at, "card query", &self.catalog.card_queries, id)?;
        self.written_card_query(&Place::of(kind::CARD_QUERIES, definition), definition.value.as_ref()?, env)
    }

    /// Compiles a named query for a formula or a flow's selection. It can only filter, since those cannot ask or draw.
    pub(crate) fn filtering_card_query(&mut self, at: &Place, id: &str, env: Environment) -> Option<Arc<CardQuery>> {
        let query = self.named_card_query(at, id, env)?;
        let message = format_args!("query `{id}` has a `pick`, which only an effect can make");
        self.diagnostics.ensure(query.pick == CardPick::All, at, message).map(|()| query)
    }

    fn written_card_query(
        &mut self,
        at: &Place,
        query: &CardQueryDefinition,
        env: Environment,
    ) -> Option<Arc<CardQuery>> {
        let CardQueryDefinition { from, pick, minimum, .. } = *query;
        let unused = [
            ("count", query.count.is_some() && pick == CardPick::All),
            ("minimum", minimum.is_some() && pick != CardPick::Choice),
            ("prompt", query.prompt.is_some() && pick != CardPick::Choice),
        ];
        self.diagnostics.refuse_unused(at, format_args!("the pick {pick:?}"), &unused);
        let (group, home) = match from {
            CardSource::Zones => (Visible::GENERAL, ""),
            CardSource::This => (Visible::CARD, "the effects of a card"),
            CardSource::Event => (Visible::EVENT, "a reaction"),
            CardSource::Parent => (Visible::PARENT, "an after-child"),
        };
        let is_seen = self.diagnostics.ensure(
            env.visible.has(group),
            at,
            format_args!("a query from {from:?} belongs in {home}"),
        );
        let output = self.optional(at, "outputId", query.output_id.as_deref(), |compiler, at, id| {
            compiler.diagnostics.ensure(from == CardSource::Zones, at, "give `from` or `outputId`, not both")?;
            compiler.diagnostics.ensure(
                env.visible.has(Visible::RESULTS),
                at,
                "only an effect can read an earlier output",
            )?;
            env.output(id).or_else(|| compiler.diagnostics.unknown(at, "earlier output", id, []))
        });
        let zones = self.each(at, "zoneIds", &query.zone_ids, |compiler, at, id| compiler.zone_id(at, id));
        let definitions = self.card_list(at, "definitionIds", &query.definition_ids);
        let tags = self.tag_filter(at, &query.required_tags, &query.excluded_tags);
        let condition = self.optional_formula(at, ("condition", &query.condition), env.within_query(Visible::CARD));
        let count = query.count.as_ref().unwrap_or(&NumberOrFormula::Number(Magnitude::ONE));
        let count = self.number_or_formula(&at.field("count"), count, env.within_query(Visible::GENERAL));
        is_seen?;
        Some(Arc::new(CardQuery {
            source: from,
            output: output?,
            zones: zones?,
            filter: CardFilter {
                definitions: definitions?,
                tags,
                condition: condition?,
                is_selective: true,
                ..Default::default()
            },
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
            ActorQueryUse::Named(id) => {
                let definition =
                    self.diagnostics.find_definition(at, "actor query", &self.catalog.actor_queries, id)?;
                self.written_actor_query(&Place::of(kind::ACTOR_QUERIES, definition), definition.value.as_ref()?, env)
            }
        }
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
            choice: TargetChoice { minimum: 0, maximum, side, allows_self: allow_self },
            order_by: self.optional_formula(at, ("orderBy", &query.order_by), env)?,
            condition: condition?,
            is_descending: descending,
            is_random: random,
        }))
    }
}
