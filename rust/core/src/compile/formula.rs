//! Gives the names in a formula their meaning, and refuses those that its place cannot see.

use std::ops::BitOr;

use super::compiler::{Compiler, RollUse};
use super::place::Place;
use crate::definitions::ResourceField;
use crate::formula::{self, Expression, Reference, Resolve, SyntaxError};
use crate::problem::{add_bounded, is_full, nearest};
use crate::rules::*;
use crate::table::{Id, Names};

/// The first segments that the engine gives a meaning; no formula or scenario actor may take one as its name.
pub(crate) const RESERVED: [&str; 25] = [
    "candidate",
    "continuation",
    "list_price",
    "source",
    "owner",
    "target",
    "run",
    "round",
    "repeat_index",
    "target_index",
    "stacks",
    "duration",
    "parent",
    "results",
    "rolls",
    "captures",
    "calculation",
    "bucket",
    "paid",
    "event",
    "card",
    "requestedCount",
    "requestedCardCount",
    "true",
    "false",
];
const MAX_NAMED_DEPTH: usize = 8;
const MAX_NAMED_USES: usize = 256;
const MAX_TOTAL_PARTS: usize = 1_000_000;

/// The groups of variables that a place can see, beyond the general ones.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Sees(u32);

impl Sees {
    pub(super) const GENERAL: Self = Self(0);
    pub(super) const TARGET: Self = Self(1);
    pub(super) const INDICES: Self = Self(1 << 1);
    pub(super) const HOLDER: Self = Self(1 << 2);
    pub(super) const PARENT: Self = Self(1 << 3);
    pub(super) const PARENT_RESOURCE: Self = Self(1 << 4);
    pub(super) const RESULTS: Self = Self(1 << 5);
    /// Pipelines and influences serve many effects, so they may name any effect's rolls and captures.
    pub(super) const ANY_ROLL: Self = Self(1 << 6);
    pub(super) const BUCKET: Self = Self(1 << 7);
    pub(super) const PAID: Self = Self(1 << 8);
    pub(super) const EVENT: Self = Self(1 << 9);
    pub(super) const FLOW: Self = Self(1 << 10);
    pub(super) const CARD: Self = Self(1 << 11);
    pub(super) const ACTOR_IDS: Self = Self(1 << 12);
    pub(super) const PRICE: Self = Self(1 << 13);
    pub(super) const CANDIDATE: Self = Self(1 << 14);
    /// Takes something away: queries do not nest, so that none is slow or endless.
    pub(super) const IN_QUERY: Self = Self(1 << 15);
    /// Likewise: a cost cannot read costs.
    pub(super) const IN_COST: Self = Self(1 << 16);
    /// A named formula on its own: what it may see is checked wherever it is used.
    pub(super) const DEFERRED: Self = Self(!(Self::ACTOR_IDS.0 | Self::IN_QUERY.0 | Self::IN_COST.0));

    pub(super) fn has(self, group: Self) -> bool {
        self.0 & group.0 == group.0
    }

    pub(super) fn without(self, groups: Self) -> Self {
        Self(self.0 & !groups.0)
    }
}

impl BitOr for Sees {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

#[derive(Clone, Copy, Default)]
pub(super) struct Sight<'a> {
    pub sees: Sees,
    pub rolls: &'a [RollRule],
    pub captures: &'a [CaptureName],
    /// None where they are not known yet.
    pub outputs: Option<&'a Names<OutputId>>,
    /// That of the bundle which the effect came from, whose own outputs it means first.
    pub namespace: Option<&'a str>,
}

impl Sight<'_> {
    pub(super) fn output(&self, id: &str) -> Option<OutputId> {
        let Some(outputs) = self.outputs else { return Some(OutputId::default()) };
        self.namespace.and_then(|namespace| outputs.id(&format!("{namespace}__{id}"))).or_else(|| outputs.id(id))
    }
}

impl From<Sees> for Sight<'_> {
    fn from(sees: Sees) -> Self {
        Self { sees, ..Self::default() }
    }
}

impl Compiler {
    pub(super) fn formula<'a>(&mut self, at: &Place, text: &str, sight: impl Into<Sight<'a>>) -> Option<Formula> {
        if is_full(&self.problems) || self.formula_parts > MAX_TOTAL_PARTS {
            return None;
        }
        let mut resolver =
            Resolver { compiler: self, at, sight: sight.into(), open: Vec::new(), named_uses: 0, nesting: 0 };
        match formula::parse(text, &mut resolver) {
            Ok(expression) => {
                expression.walk(&mut |_| self.formula_parts += 1);
                if self.formula_parts > MAX_TOTAL_PARTS {
                    let limit = format_args!("all formulas together have at most {MAX_TOTAL_PARTS} parts");
                    self.report(at, "limit_exceeded", format_args!("{limit}, named formulas written out"));
                }
                Some(Formula { expression, text: text.into() })
            }
            Err(error) => {
                let problem = || at.problem("invalid_formula", error.message).suggesting(error.suggestion.as_deref());
                add_bounded(&mut self.problems, problem);
                None
            }
        }
    }

    pub(super) fn optional_formula<'a>(
        &mut self,
        at: &Place,
        (field, text): (&str, &Option<String>),
        sight: impl Into<Sight<'a>>,
    ) -> Option<Option<Formula>> {
        self.optional(at, field, text.as_deref(), |compiler, at, text| compiler.formula(at, text, sight))
    }
}

pub(super) struct Resolver<'a, 'c, 's> {
    pub compiler: &'c mut Compiler,
    pub at: &'c Place<'a>,
    pub sight: Sight<'s>,
    /// The named formulas being written out.
    open: Vec<String>,
    named_uses: usize,
    nesting: usize,
}

pub(super) type Resolved<T> = Result<T, SyntaxError>;

/// Matches a keyword in any letter case.
pub(super) fn keyword<T: Copy>(written: &str, choices: &[(&str, T)]) -> Resolved<T> {
    let found = choices.iter().find(|(word, _)| word.eq_ignore_ascii_case(written));
    found.map(|(_, value)| *value).ok_or_else(|| {
        let words = || choices.iter().map(|(word, _)| *word);
        let expected = words().collect::<Vec<_>>().join(", ");
        SyntaxError::new(format!("`{written}` is not one of {expected}")).suggesting(nearest(written, words()))
    })
}

pub(super) fn find<I: Id>(names: &Names<I>, noun: &str, name: &str) -> Resolved<I> {
    names
        .id(name)
        .ok_or_else(|| SyntaxError::new(format!("there is no {noun} `{name}`")).suggesting(names.nearest(name)))
}

pub(super) fn shape(expected: &str) -> SyntaxError {
    SyntaxError::new(format!("expected `{expected}`"))
}

const CHANGE_FIELDS: [(&str, ChangeField); 6] = [
    ("requested_change", ChangeField::Requested),
    ("applied_change", ChangeField::Applied),
    ("limited_change", ChangeField::Limited),
    ("stack_delta", ChangeField::StackDelta),
    ("cards", ChangeField::Cards),
    ("caused_defeat", ChangeField::Defeats),
];
const TOTAL_FIELDS: [(&str, ChangeField); 7] = [
    CHANGE_FIELDS[0],
    CHANGE_FIELDS[1],
    CHANGE_FIELDS[2],
    CHANGE_FIELDS[3],
    CHANGE_FIELDS[4],
    ("defeats", ChangeField::Defeats),
    ("applications", ChangeField::Applications),
];

impl Resolver<'_, '_, '_> {
    pub(super) fn need(&self, group: Sees, name: &str, home: &str) -> Resolved<()> {
        let refusal = || SyntaxError::new(format!("`{name}` cannot be read here: it exists only {home}"));
        self.sight.sees.has(group).then_some(()).ok_or_else(refusal)
    }

    /// The actor that a path starts with, and the rest of the path.
    pub(super) fn role<'p, 't>(&self, path: &'p [&'t str]) -> Resolved<Option<(Role, &'p [&'t str])>> {
        let is = |position: usize, word: &str| path.get(position).is_some_and(|own| own.eq_ignore_ascii_case(word));
        if self.sight.sees.has(Sees::ACTOR_IDS)
            && let Some(actor) = self.compiler.names.actors.id(path[0])
        {
            return Ok(Some((Role::Named(actor), &path[1..])));
        }
        if is(0, "event") && (is(1, "source") || is(1, "target")) {
            self.need(Sees::EVENT, "event", "in a reaction")?;
            return Ok(Some((if is(1, "source") { Role::EventSource } else { Role::EventTarget }, &path[2..])));
        }
        if is(0, "target") {
            self.need(Sees::TARGET, "target", "where one target is known")?;
        }
        if is(0, "candidate") {
            self.need(Sees::CANDIDATE, "candidate", "in an actor query")?;
            return Ok(Some((Role::Candidate, &path[1..])));
        }
        let roles = [("source", Role::Source), ("owner", Role::Owner), ("target", Role::Target), ("run", Role::Player)];
        Ok(roles.into_iter().find(|(word, _)| is(0, word)).map(|(_, role)| (role, &path[1..])))
    }

    fn actor_value(&mut self, path: &[&str]) -> Resolved<ActorValue> {
        #[derive(Clone, Copy)]
        enum Group {
            Resources,
            Stats,
            Attachments(Store),
            Zones,
            Plain(ActorValue),
        }
        let groups = [
            ("resources", Group::Resources),
            ("stats", Group::Stats),
            ("statuses", Group::Attachments(Store::Status)),
            ("modifiers", Group::Attachments(Store::Modifier)),
            ("relics", Group::Attachments(Store::Relic)),
            ("zones", Group::Zones),
            ("alive", Group::Plain(ActorValue::Alive)),
            ("position", Group::Plain(ActorValue::Position)),
        ];
        let [group, rest @ ..] = path else { return Err(shape("<actor>.resources.<id>.current")) };
        let names = &mut self.compiler.names;
        match (keyword(group, &groups)?, rest) {
            (Group::Resources, [id, field]) => {
                let resource = find(&names.resources, "resource", id)?;
                let fields = [
                    ("current", ActorValue::Resource(resource, ResourceField::Current)),
                    ("minimum", ActorValue::Resource(resource, ResourceField::Minimum)),
                    ("maximum", ActorValue::Resource(resource, ResourceField::Maximum)),
                    ("percent", ActorValue::ResourcePercent(resource)),
                ];
                keyword(field, &fields)
            }
            (Group::Resources, _) => Err(shape("<actor>.resources.<id>.current")),
            (Group::Stats, [_, ..]) if self.compiler.mode.is_provisional => {
                Ok(ActorValue::Stat(names.stats.intern(&rest.join("."))))
            }
            (Group::Stats, _) => find(&names.stats, "stat", &rest.join(".")).map(ActorValue::Stat),
            (Group::Attachments(store), [id, field]) => {
                let id = names.attachment_id(store, find(&names.attachments[store as usize], store.noun(), id)?);
                let (stacks, duration) = (ActorValue::Stacks(id), ActorValue::Duration(id));
                keyword(field, &[("stacks", stacks), ("duration", duration), ("instances", ActorValue::Instances(id))])
            }
            (Group::Attachments(_), _) => Err(shape(&format!("<actor>.{group}.<id>.stacks"))),
            (Group::Zones, [id, field]) => {
                keyword(field, &[("count", ActorValue::ZoneCount(find(&names.zones, "zone", id)?))])
            }
            (Group::Zones, _) => Err(shape("<actor>.zones.<id>.count")),
            (Group::Plain(value), []) => Ok(value),
            (Group::Plain(_), _) => Err(shape(&format!("<actor>.{group}"))),
        }
    }

    fn want(&mut self, used: RollUse, noun: &str, name: &str) {
        let problem = self.at.problem("invalid_formula", format!("no random input has the {noun} `{name}`"));
        self.compiler.wanted_rolls.push((used, problem));
    }

    fn roll(&mut self, id: &str, rest: &[&str]) -> Resolved<Variable> {
        let names = &mut self.compiler.names;
        let roll = names.rolls.intern(id);
        let value = match rest {
            [field] => keyword(field, &[("success", RollValue::Success), ("probability", RollValue::Probability)])?,
            [group, name] => RollValue::Detail(match keyword(group, &[("values", true), ("checkpoints", false)])? {
                true => RollDetail::Capture(names.captures.intern(name)),
                false => RollDetail::Checkpoint(names.stages.intern(name)),
            }),
            _ => return Err(shape("rolls.<id>.success")),
        };
        let detail = if let RollValue::Detail(detail) = value { Some(detail) } else { None };
        if let Some(rule) = self.sight.rolls.iter().find(|rule| rule.name == roll) {
            if detail.is_some_and(|detail| !rule.details().any(|own| own == detail)) {
                return Err(SyntaxError::new(format!("random input `{id}` has no `{}`", rest.join("."))));
            }
        } else if !self.sight.sees.has(Sees::ANY_ROLL) {
            let own = self.sight.rolls.iter().map(|rule| &*names.rolls[rule.name]);
            let message = format!(
                "`rolls.{id}` cannot be read here: an effect's numbers see its own random inputs, and a budget only \
                 those of scope Action"
            );
            return Err(SyntaxError::new(message).suggesting(nearest(id, own)));
        } else if !self.sight.sees.has(Sees::DEFERRED) {
            self.want(RollUse::Input(roll), "id", id);
            match detail {
                Some(RollDetail::Capture(name)) => self.want(RollUse::Capture(name), "capture", rest[1]),
                Some(RollDetail::Checkpoint(stage)) => self.want(RollUse::Checkpoint(stage), "checkpoint", rest[1]),
                None => {}
            }
        }
        Ok(Variable::Roll(roll, value))
    }

    fn capture(&mut self, id: &str) -> Resolved<Variable> {
        let capture = self.compiler.names.captures.intern(id);
        if !self.sight.captures.contains(&capture) && !self.sight.sees.has(Sees::DEFERRED) {
            self.need(Sees::ANY_ROLL, &format!("captures.{id}"), "in a probability that declares it")?;
            self.want(RollUse::Capture(capture), "capture", id);
        }
        Ok(Variable::Capture(capture))
    }

    fn result(&self, [id, whom, which, field]: [&str; 4]) -> Resolved<Variable> {
        self.need(Sees::RESULTS, "results", "in an effect, and not in a budget or a shared probability")?;
        let output = self.sight.output(id).ok_or_else(|| {
            let nearest = self.sight.outputs.and_then(|outputs| outputs.nearest(id));
            SyntaxError::new(format!("there is no earlier output `{id}`")).suggesting(nearest)
        })?;
        let on_any_target = keyword(whom, &[("target", false), ("any", true)])?;
        if !on_any_target {
            self.need(Sees::TARGET, "results.*.target", "where one target is known")?;
        }
        let total = keyword(which, &[("last", false), ("total", true)])?;
        let field = keyword(field, if total { &TOTAL_FIELDS } else { &CHANGE_FIELDS })?;
        Ok(Variable::Result { output, on_any_target, total, field })
    }

    fn named(&mut self, name: &str) -> Resolved<Expression<Variable>> {
        let Some(text) = self.compiler.named_formulas.get(name).cloned() else {
            let actors = self.compiler.names.actors.iter().filter(|_| self.sight.sees.has(Sees::ACTOR_IDS));
            let named = self.compiler.named_formulas.keys().map(String::as_str);
            let known = RESERVED.into_iter().chain(named).chain(actors.map(|(_, actor)| &**actor));
            return Err(SyntaxError::new(format!("there is no variable `{name}`")).suggesting(nearest(name, known)));
        };
        self.named_uses += 1;
        if self.open.iter().any(|open| open == name) {
            return Err(SyntaxError::new(format!("formula `{name}` uses itself")));
        }
        if self.open.len() >= MAX_NAMED_DEPTH || self.named_uses > MAX_NAMED_USES {
            let limits =
                format!("named formulas nest at most {MAX_NAMED_DEPTH} deep, with {MAX_NAMED_USES} uses in all");
            return Err(SyntaxError::new(limits));
        }
        self.open.push(name.to_owned());
        let parsed = formula::parse(text.as_deref().unwrap_or("0"), self);
        self.open.pop();
        parsed.map_err(|error| SyntaxError { message: format!("in formula `{name}`: {}", error.message), ..error })
    }

    fn variable(&mut self, root: &str, rest: &[&str]) -> Resolved<Variable> {
        let (group, home, variable) = match (root, rest) {
            ("round", []) => return Ok(Variable::Round),
            ("rolls", [id, rest @ ..]) => return self.roll(id, rest),
            ("captures", [id]) => return self.capture(id),
            ("results", &[id, whom, which, field]) => return self.result([id, whom, which, field]),
            ("results", _) => return Err(shape("results.<outputId>.target.last.applied_change")),
            ("repeat_index", []) => (Sees::INDICES, "for an impact", Variable::RepeatIndex),
            ("target_index", []) => (Sees::INDICES, "for an impact", Variable::TargetIndex),
            ("stacks", []) => (Sees::HOLDER, "in a status, modifier or relic", Variable::Stacks),
            ("duration", []) => (Sees::HOLDER, "in a status, modifier or relic", Variable::Duration),
            ("continuation", [field]) => {
                (Sees::ANY_ROLL, "in an overflow pipeline", Variable::Parent(keyword(field, &CHANGE_FIELDS[..3])?))
            }
            ("list_price", []) => (Sees::PRICE, "in an offer's `price`", Variable::ListPrice),
            ("parent", [field]) if field.eq_ignore_ascii_case("choice") => {
                (Sees::PARENT, "in an after-child", Variable::Parent(ChangeField::Choice))
            }
            ("parent", [field]) => match keyword(field, &CHANGE_FIELDS)? {
                field @ (ChangeField::StackDelta | ChangeField::Cards) => {
                    (Sees::PARENT, "in an after-child", Variable::Parent(field))
                }
                field => (Sees::PARENT_RESOURCE, "in an after-child of a resource effect", Variable::Parent(field)),
            },
            ("paid", [id]) => {
                let resource = find(&self.compiler.names.resources, "resource", id)?;
                (Sees::PAID, "in the effects of a card or action", Variable::Paid(resource))
            }
            ("event", [field]) => {
                let variable = match field.to_ascii_lowercase().as_str() {
                    "amount" => Variable::EventAmount,
                    "self_inflicted" => Variable::EventIsSelfInflicted,
                    _ => Variable::Event(keyword(field, &CHANGE_FIELDS).map_err(|error| {
                        let known = CHANGE_FIELDS.map(|(word, _)| word).into_iter().chain(["amount", "self_inflicted"]);
                        SyntaxError::new(format!("{}, amount, self_inflicted", error.message))
                            .suggesting(nearest(field, known))
                    })?),
                };
                (Sees::EVENT, "in a reaction", variable)
            }
            ("calculation" | "bucket", _) => {
                let values = [
                    ("calculation.base", BucketValue::Base),
                    ("bucket.input", BucketValue::Input),
                    ("bucket.contributions.count", BucketValue::Count),
                    ("bucket.contributions.sum", BucketValue::Sum),
                    ("bucket.contributions.minimum", BucketValue::Minimum),
                    ("bucket.contributions.maximum", BucketValue::Maximum),
                ];
                let value = keyword(&format!("{root}.{}", rest.join(".")), &values)?;
                (Sees::BUCKET, "in a bucket's formula", Variable::Bucket(value))
            }
            ("requestedCount" | "requestedCardCount", []) => (Sees::FLOW, "in a zone flow", Variable::RequestedCount),
            _ => {
                return Err(SyntaxError::new(format!("there is no variable `{}`", [&[root], rest].concat().join("."))));
            }
        };
        self.need(group, &[&[root], rest].concat().join("."), home).map(|()| variable)
    }
}

impl Resolve for Resolver<'_, '_, '_> {
    type Variable = Variable;
    const LOOKUPS: &'static [&'static str] = &super::lookup::LOOKUPS;
    const COLLECTIONS: &'static [&'static str] = formula::COLLECTIONS;

    fn nesting(&mut self) -> &mut usize {
        &mut self.nesting
    }

    fn name(&mut self, path: &[&str]) -> Resolved<Expression<Variable>> {
        if let Some((role, rest)) = self.role(path)? {
            return Ok(Expression::Variable(Variable::Actor(role, self.actor_value(rest)?)));
        }
        if let Some((variable, rest)) = self.card(path)? {
            return Ok(Expression::Variable(variable(self.card_value(rest)?)));
        }
        match RESERVED.into_iter().find(|root| root.eq_ignore_ascii_case(path[0])) {
            Some(truth @ ("true" | "false")) if path.len() == 1 => {
                Ok(Expression::Number(formula::truth(truth == "true")))
            }
            Some(root) => self.variable(root, &path[1..]).map(Expression::Variable),
            None if self.compiler.named_formulas.contains_key(&path.join(".")) => self.named(&path.join(".")),
            None => self.named(path[0]).and_then(|_| Err(shape(path[0]))),
        }
    }

    fn lookup(&mut self, function: &str, arguments: &[Reference]) -> Resolved<Expression<Variable>> {
        self.look_up(function, arguments).map(Expression::Variable)
    }
}
