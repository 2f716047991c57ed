//! What each kind of effect does, in one clause.

use super::actors::Who;
use super::amount::Frame;
use super::scope::Scope;
use super::sum::{Expr, Sum};
use super::tags::{Agreement, Labels, STATUS};
use super::words::{AND, OR, list, named, one, words};
use crate::calculation::Rounding;
use crate::definitions::*;
use crate::rules::*;

/// A clause's templates: done to oneself, said of an `{actor}`, done to the chosen target, and done to a `{target}`.
type Forms = [&'static str; 4];

const DAMAGE: Forms = [
    "Take {amount} damage",
    "{actor} takes {amount} damage",
    "Deal {amount} damage",
    "Deal {amount} damage to {target}",
];
/// A bare "Heal 4" is taken to be about oneself, so any other target is named.
const HEAL: Forms =
    ["Heal {amount}", "{actor} heals {amount}", "Heal {target} by {amount}", "Heal {target} by {amount}"];
const GAIN: Forms = [
    "Gain {amount} {name}",
    "{actor} gains {amount} {name}",
    "Give {amount} {name}",
    "Give {amount} {name} to {target}",
];
const APPLY: Forms = [
    "Gain {amount} {name}",
    "{actor} gains {amount} {name}",
    "Apply {amount} {name}",
    "Apply {amount} {name} to {target}",
];
const APPLY_ONE: Forms = ["Gain {name}", "{actor} gains {name}", "Apply {name}", "Apply {name} to {target}"];
const LOSE: [&str; 2] = ["Lose {amount} {name}", "{actor} loses {amount} {name}"];

impl Effect {
    /// Whether the first rounding that its amount meets is downwards.
    fn rounds_down(&self) -> bool {
        self.numbers.iter().filter(|number| number.parameter == Parameter::Amount && number.calculation.rounds).any(
            |number| {
                let mut roundings =
                    number.calculation.pipeline.math.buckets.iter().map(|bucket| bucket.finish.rounding);
                roundings.find(|rounding| *rounding != Rounding::None) == Some(Rounding::Floor)
            },
        )
    }
}

impl<'a> Scope<'a> {
    /// Whether a clause about this actor is an order, as "Gain 5 Block" is.
    fn is_imperative(self, who: Who) -> bool {
        matches!(who, Who::Owner) && (self.voice == Voice::You || self.trigger.is_none())
    }

    /// The current effect's target. A group is singular if something is said of each member.
    pub(super) fn object(self, is_subject: bool) -> Words {
        let reads_target = self.effect.is_some_and(super::sentence::reads_target);
        match self.target {
            Who::Found(aim, query) => self.found(aim, query, is_subject || reads_target),
            who => self.actor(who),
        }
    }

    fn done_to_target(self, [own, said, chosen, other]: Forms) -> Words {
        match self.target {
            // In an intent, "Take 5 damage" would seem to be meant for the player.
            Who::Owner if self.voice == Voice::It && own == DAMAGE[0] => words!(said, actor = self.object(true)),
            who if self.is_imperative(who) => words!(own),
            Who::Owner => words!(said, actor = self.object(true)),
            Who::Chosen(_) if chosen != other => words!(chosen),
            _ => words!(other, target = self.object(false)),
        }
    }

    fn may_choose_ally(self) -> bool {
        let targeting = self.action.map(|action| &action.targeting);
        matches!(targeting, Some(Targeting::Chosen(choice)) if choice.side == TargetSide::Allies)
    }

    pub(super) fn done_by_target(self, [own, said]: [&str; 2]) -> Words {
        let is_imperative = self.is_imperative(self.target) && self.voice == Voice::You;
        if is_imperative { words!(own) } else { words!(said, actor = self.object(true)) }
    }

    pub(super) fn of_target(self, thing: impl Into<Argument>) -> Words {
        match self.target {
            who if who.is_new() => words!("the {thing} of {target}", thing = thing, target = self.object(true)),
            who => self.owned(who, thing),
        }
    }

    /// None for an effect that the player is not told of, though its children may be.
    pub(super) fn clause(self, effect: &'a Effect) -> Option<Words> {
        Some(match &effect.mutation {
            Mutation::Cue | Mutation::Group { .. } => return None,
            Mutation::Resource { resource, field, operation } => {
                self.resource_change(effect, *resource, *field, *operation)
            }
            Mutation::Attach { attachment, holder } => self.attach(effect, *attachment, *holder),
            Mutation::Detach { attachment, holder } => self.held_by(*holder, |scope| scope.detach(effect, *attachment)),
            Mutation::Dispel(rule) => self.dispel(rule),
            Mutation::Stat { stat, operation, is_for_run } => {
                let name = || self.of_target(&self.rules.names.stats[*stat]);
                let change = self.with_size(effect, &|is_negative| match operation {
                    AttributeOperation::Add if is_negative => words!("Lower {name} by {amount}", name = name()),
                    AttributeOperation::Add => words!("Raise {name} by {amount}", name = name()),
                    AttributeOperation::Multiply => {
                        signed(words!("Multiply {name} by {amount}", name = name()), is_negative)
                    }
                    AttributeOperation::Set => signed(words!("Set {name} to {amount}", name = name()), is_negative),
                });
                if *is_for_run { words!("{effect} for good", effect = change) } else { change }
            }
            Mutation::Value(edit) => self.value_change(effect, edit),
            Mutation::Condense(recipe) => {
                let names = recipe.eligible.iter().take(4).map(|status| named(self.status_name(*status, self.target)));
                let who = if matches!(recipe.holder, RecipeHolder::Source) { self.source } else { self.target };
                let stacks = list(AND, names.collect()).filter(|_| recipe.eligible.len() <= 4);
                words!("Consume {name}", name = self.owned(who, stacks.unwrap_or_else(|| words!("statuses"))))
            }
            // What follows a named effect only to announce it is nothing more for the player.
            Mutation::Raise(raise) if effect.is_inner && self.parent.is_some() && raise.cards.is_none() => return None,
            Mutation::Raise(raise) => self.raise(effect, raise),
            Mutation::DrawFromPool(pool, flow) => self.pool_draw(effect, *pool, *flow),
            Mutation::Offer(_) => words!("See what is on offer"),
            Mutation::Choose(rule) => self.question(effect, rule)?,
            Mutation::Cards(work) => self.card_work(effect, work),
            Mutation::Field(change) => self.field_change(change),
            Mutation::Flow { flow, card, instances } => {
                if instances.is_some() {
                    self.gap(format_args!("`cardInstanceIds`"));
                }
                let name = card.map(|card| named(&self.rules.cards[card].action.label.name));
                let clause = self.flow(*flow, name);
                self.for_pile_owner(effect, clause, |clause| match clause.template.contains("{amount") {
                    true => self
                        .to_size(effect, *flow, &clause)
                        .unwrap_or_else(|| self.with_size(effect, &|_| clause.clone())),
                    false => clause,
                })
            }
        })
    }

    /// The effect's amount, stacks or card count as it is written.
    pub(super) fn size(self, effect: &'a Effect) -> (Option<Sum<'a>>, Option<&'a Formula>) {
        let is_duration =
            |number: &&Number| matches!(number.parameter, Parameter::StatusDuration | Parameter::ModifierDuration);
        match (effect.numbers.iter().find(|number| !is_duration(number)), &effect.count_formula) {
            (Some(number), _) => (self.amount_sum(&number.base), number.base.formula.as_ref()),
            (None, Some(formula)) => (self.sum(&formula.expression), Some(formula)),
            (None, None) => {
                (effect.headline(self.rules, &effect.literals).map(|number| Sum::of(Figure::Number(number))), None)
            }
        }
    }

    /// Fills the `{amount}` of the effect's clause.
    pub(super) fn with_size(self, effect: &'a Effect, clause: &dyn Fn(bool) -> Words) -> Words {
        self.with_size_as("amount", effect, clause)
    }

    pub(super) fn with_size_as(self, key: &str, effect: &'a Effect, clause: &dyn Fn(bool) -> Words) -> Words {
        let is_split = effect.distributed().is_some() && !matches!(effect.repeat, Repeat::Fixed(1));
        let live = self.live(if is_split { Shown::Total } else { Shown::Value });
        let (sum, formula) = self.size(effect);
        let sum = sum.map(|sum| if effect.rounds_down() { sum.rounded_down() } else { sum });
        let live = live.filter(|_| self.is_foreseeable(sum.as_ref()));
        let frame = Frame { live: live.as_ref(), key, ..Frame::of(clause) };
        if let Some(input) = effect.numbers.iter().find_map(|number| number.input) {
            return self
                .sized_by(words!(if input == Input::Overflow { "the excess" } else { "the amount stored" }), frame);
        }
        // A formula among the card's own influences changes the amount as one in the effect would.
        let own = effect.numbers.iter().flat_map(|number| number.calculation.fixed.iter()).find_map(
            |(_, influence)| match (&influence.value, influence.source.kind) {
                (InfluenceValue::Formula(formula), SourceKind::Card) => Some(formula),
                _ => None,
            },
        );
        self.sized(sum.filter(|_| own.is_none()), own.or(formula), frame)
    }

    /// Whether the effect's amount is this many times what its target has of the thing.
    fn is_multiple(self, effect: &'a Effect, factor: f64, is_thing: impl Fn(&ActorValue) -> bool) -> bool {
        let (Some(Sum { base, terms }), _) = self.size(effect) else { return false };
        let [(scale, Expr::Variable(Variable::Actor(role, value)))] = &terms[..] else { return false };
        let is_target = *role == Role::Target || (*role == Role::Owner && matches!(self.target, Who::Owner));
        base.is(0.0) && scale.is(factor) && is_target && is_thing(value)
    }

    fn resource_change(
        self,
        effect: &'a Effect,
        id: ResourceId,
        field: ResourceField,
        operation: ResourceOperation,
    ) -> Words {
        use ResourceOperation::*;
        let name = self.resource_name(id);
        let is_same =
            |value: &ActorValue| matches!(value, ActorValue::Resource(read, part) if (*read, *part) == (id, field));
        let pool = || self.stock(Role::Owner, ActorValue::Resource(id, field)).unwrap_or_else(|| named(name));
        if operation != Subtract && self.is_multiple(effect, if operation == Add { 1.0 } else { 2.0 }, is_same) {
            return words!("Double {name}", name = self.of_target(pool()));
        }
        if operation == Subtract && effect.kind != EffectType::Damage && self.is_multiple(effect, 1.0, is_same) {
            return self.done_by_target(["Lose all {name}", "{actor} loses all {name}"]).with("name", pool());
        }
        let is_health = field == ResourceField::Current && Some(id) == self.rules.mode.target_resource;
        self.with_size(effect, &|is_negative| match (effect.kind, operation) {
            (EffectType::Damage, _) if is_health => signed(self.done_to_target(DAMAGE), is_negative),
            (EffectType::Heal, _) if is_health && self.is_you(self.target) && self.may_choose_ally() => {
                signed(words!("Heal yourself by {amount}"), is_negative)
            }
            (EffectType::Heal, _) if is_health => signed(self.done_to_target(HEAL), is_negative),
            (_, Set) => signed(words!("Set {name} to {amount}", name = self.of_target(pool())), is_negative),
            _ if (operation == Add) == is_negative => self.done_by_target(LOSE).with("name", pool()),
            _ => self.done_to_target(GAIN).with("name", pool()),
        })
    }

    /// Words a change of a modifier for whoever holds it.
    fn held_by(self, holder: HolderRule, clause: impl Fn(Self) -> Words) -> Words {
        let target = match holder {
            HolderRule::Target => self.target,
            HolderRule::Run | HolderRule::ThisInstance => Who::Owner,
            HolderRule::Global => Who::Other("everyone"),
            HolderRule::TargetSide if self.is_you(self.target) => Who::Other("your side"),
            HolderRule::TargetSide => Who::Other("the target's side"),
            HolderRule::Side(SideId::PLAYER) => Who::Other("your side"),
            HolderRule::Side(_) => Who::Other("the other side"),
            HolderRule::Actor(_) => {
                self.gap(format_args!("its `modifierOwner`"));
                Who::Other("a certain target")
            }
        };
        clause(Self { target, ..self })
    }

    fn attach(self, effect: &'a Effect, status: AttachmentId, holder: HolderRule) -> Words {
        let rule = &self.rules.attachments[status];
        let name = self.mention(status, self.target, effect.literals);
        if rule.store == Store::Relic {
            return words!("Gain {name}", name = name);
        }
        let clause = self.held_by(holder, |scope| {
            if rule.group.is_some() && rule.max_stacks == Some(1) {
                return scope.done_by_target(["Enter {name}", "{actor} enters {name}"]).with("name", name);
            }
            if scope.is_multiple(effect, 1.0, |value| matches!(value, ActorValue::Stacks(read) if *read == status)) {
                return words!("Double {name}", name = scope.of_target(name));
            }
            if rule.max_stacks == Some(1) && effect.count_formula.is_none() {
                return scope.done_to_target(APPLY_ONE).with("name", name);
            }
            scope.with_size(effect, &|is_negative| {
                if is_negative { scope.done_by_target(LOSE) } else { scope.done_to_target(APPLY) }.with("name", name)
            })
        });
        match self.stated_duration(effect) {
            Some(duration) => {
                words!("{effect} {time}", effect = clause, time = self.time_span(rule.tick, self.target, duration))
            }
            None => clause,
        }
    }

    fn detach(self, effect: &'a Effect, status: AttachmentId) -> Words {
        let (rule, name) = (&self.rules.attachments[status], self.status_name(status, self.target));
        let is_counted =
            effect.literals.stacks.is_some() || effect.count_formula.is_some() || !effect.numbers.is_empty();
        if rule.group.is_some() && rule.max_stacks == Some(1) {
            self.done_by_target(["Leave {name}", "{actor} leaves {name}"]).with("name", name)
        } else if is_counted {
            self.with_size(effect, &|_| self.done_by_target(LOSE).with("name", name))
        } else if rule.store == Store::Relic || rule.max_stacks == Some(1) || self.host == Some(status) {
            self.done_by_target(["Lose {name}", "{actor} loses {name}"]).with("name", name)
        } else {
            self.done_by_target(["Lose all {name}", "{actor} loses all {name}"]).with("name", name)
        }
    }

    fn dispel(self, rule: &DispelRule) -> Words {
        let DispelRule { statuses, required_tags, source, maximum, order: _ } = rule;
        if source.is_some() || statuses.len() > 4 {
            self.gap(format_args!("its `dispel`"));
            return words!(
                "Remove {name} from {target}",
                name = words!("certain statuses"),
                target = self.object(false)
            );
        }
        let labels = Labels { required: required_tags.iter().collect(), excluded: Vec::new() };
        if let Some(group) = self.group_name(&labels).filter(|_| statuses.is_empty()) {
            return self.done_by_target(["Leave your {name}", "{actor} leaves its {name}"]).with("name", group);
        }
        let names = statuses.iter().map(|status| named(self.status_name(*status, self.target))).collect();
        let kinds = |agreement| self.labelled(&labels, STATUS, &agreement);
        let name = match (list(if *maximum == 1 { OR } else { AND }, names), u16::try_from(*maximum)) {
            (Some(names), _) => self.qualified(&labels, names),
            (None, Ok(1)) => one(kinds(Agreement::One)),
            (None, Ok(count @ ..100)) => {
                let count = u32::from(count);
                words!("up to {count} {things}", count = count, things = kinds(Agreement::With(count.into())))
            }
            (None, _) => words!("all {things}", things = kinds(Agreement::Many)),
        };
        let [own, other] = ["Remove {name} from yourself", "Remove {name} from {target}"];
        if self.is_you(self.target) { words!(own) } else { words!(other, target = self.object(false)) }
            .with("name", name)
    }

    fn field_change(self, change: &FieldChange) -> Words {
        let action = |id: &ActionId| &self.rules.actions[*id].label.name;
        match change {
            FieldChange::EndTurn => self.about(self.target, ["End your turn", "{actor} loses its turn"]),
            FieldChange::GrantTurn => self.done_by_target(["Take another turn", "{actor} takes another turn"]),
            FieldChange::ActNow(None) => self.done_by_target(["Act again", "{actor} acts at once"]),
            FieldChange::ActNow(Some(id)) => {
                self.done_by_target(["Use {name}", "{actor} uses {name}"]).with("name", action(id))
            }
            FieldChange::SetIntent(None) => self.done_by_target(["Change plans", "{actor} changes plans"]),
            FieldChange::SetIntent(Some(id)) => {
                self.done_by_target(["Prepare {name}", "{actor} prepares {name} instead"]).with("name", action(id))
            }
            FieldChange::Summon(summon) => match self.target {
                Who::Owner => words!("Summon {name}"),
                _ => words!("Summon {name} beside {target}", target = self.object(false)),
            }
            .with("name", &self.rules.entities[summon.entity].name),
            FieldChange::Remove(Some(flow)) => self.flow(*flow, Some(self.object(false))).with("amount", 1),
            FieldChange::Transform(None) => words!("Turn {target} face up", target = self.object(false)),
            FieldChange::Transform(Some(entity)) => words!(
                "Transform {target} into {name}",
                target = self.object(false),
                name = &self.rules.entities[*entity].name
            ),
            FieldChange::TakeControl => words!("Take control of {target}", target = self.object(false)),
            FieldChange::Move(_, Some(row)) => {
                let row = self
                    .rules
                    .mode
                    .board
                    .as_ref()
                    .map(|board| board.rows[usize::from(*row)].id.clone())
                    .unwrap_or_default();
                self.done_by_target(["Move to the {name} row", "{actor} moves to the {name} row"]).with("name", &row)
            }
            FieldChange::Remove(None) => self.done_by_target(["Leave the fight", "{actor} leaves the fight"]),
            FieldChange::Move(Amount { flat, formula: None }, None) if *flat == 0.0 => {
                self.done_by_target(["Move to the front", "{actor} moves to the front"])
            }
            FieldChange::Move(Amount { flat, formula: None }, None) => self
                .done_by_target(["Move to place {place}", "{actor} moves to place {place}"])
                .with("place", *flat + crate::Magnitude::ONE),
            FieldChange::Move(_, None) => self.done_by_target(["Change place", "{actor} changes place"]),
            FieldChange::End(ending) => words!(match ending.outcome {
                EndingOutcome::Victory if self.voice == Voice::You => "Win the fight",
                EndingOutcome::Victory => "You win the fight",
                EndingOutcome::Defeat => "You lose the fight",
                EndingOutcome::Draw => "End the fight",
                EndingOutcome::Escape => "Escape from the fight",
            }),
        }
    }
}

/// For a clause that has no opposite, in which a negative amount keeps its sign.
fn signed(mut clause: Words, is_negative: bool) -> Words {
    if is_negative {
        clause.template = clause.template.replacen("{amount}", "-{amount}", 1).into();
    }
    clause
}
