//! The variables of formulas, by their paths.

use super::environment::Visible;
use super::value::VALUES;
use super::{Resolved, Resolver, find, keyword, shape};
use crate::compile::diagnostics::RollUse;
use crate::definitions::ResourceField;
use crate::formula::{Expression, SyntaxError};
use crate::problem::nearest;
use crate::rules::*;

pub(super) const CHANGE_FIELDS: [(&str, ChangeField); 7] = [
    ("requested_change", ChangeField::Requested),
    ("applied_change", ChangeField::Applied),
    ("limited_change", ChangeField::Limited),
    ("stack_delta", ChangeField::StackDelta),
    ("cards", ChangeField::Cards),
    ("absorbed", ChangeField::Absorbed),
    ("caused_defeat", ChangeField::Defeats),
];

const TOTAL_FIELDS: [(&str, ChangeField); 8] = [
    CHANGE_FIELDS[0],
    CHANGE_FIELDS[1],
    CHANGE_FIELDS[2],
    CHANGE_FIELDS[3],
    CHANGE_FIELDS[4],
    CHANGE_FIELDS[5],
    ("defeats", ChangeField::Defeats),
    ("applications", ChangeField::Applications),
];

impl Resolver<'_, '_> {
    pub(crate) fn actor_value(&mut self, path: &[&str]) -> Resolved<ActorValue> {
        #[derive(Clone, Copy)]
        enum Group {
            Rules,
            Resources,
            Stats(fn(StatId) -> ActorValue),
            Attachments(Store),
            Zones,
            History,
            Plain(ActorValue),
        }
        let groups = [
            ("resources", Group::Resources),
            ("stats", Group::Stats(ActorValue::Stat)),
            (VALUES, Group::Stats(ActorValue::Value)),
            ("statuses", Group::Attachments(Store::Status)),
            ("modifiers", Group::Attachments(Store::Modifier)),
            ("relics", Group::Attachments(Store::Relic)),
            ("zones", Group::Zones),
            ("rules", Group::Rules),
            (super::history::HISTORY, Group::History),
            ("alive", Group::Plain(ActorValue::Alive)),
            ("position", Group::Plain(ActorValue::Position)),
            ("is_new", Group::Plain(ActorValue::IsNew)),
            ("row", Group::Plain(ActorValue::Row)),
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
            (Group::Stats(value), [_, ..]) if self.compiler.mode.is_provisional => {
                Ok(value(names.stats.intern(&rest.join("."))))
            }
            (Group::Stats(value), _) => find(&names.stats, "stat", &rest.join(".")).map(value),
            (Group::Attachments(store), [id, group, name]) if group.eq_ignore_ascii_case(VALUES) => {
                let id = names.attachment_id(store, find(&names.attachments[store as usize], store.noun(), id)?);
                Ok(ActorValue::AttachmentValue(id, self.value_name(name)?))
            }
            (Group::Attachments(store), [id, field]) => {
                let id = names.attachment_id(store, find(&names.attachments[store as usize], store.noun(), id)?);
                let (stacks, duration) = (ActorValue::Stacks(id), ActorValue::Duration(id));
                keyword(field, &[("stacks", stacks), ("duration", duration), ("instances", ActorValue::Instances(id))])
            }
            (Group::Attachments(_), _) => Err(shape(&format!("<actor>.{group}.<id>.stacks"))),
            (Group::Zones, [id, field]) => {
                keyword(field, &[("count", ActorValue::ZoneCount(find(&names.zones, "zone", id)?))])
            }
            (Group::History, _) => self.series(rest).map(ActorValue::History),
            (Group::Zones, _) => Err(shape("<actor>.zones.<id>.count")),
            (Group::Rules, [id]) => find(&names.rules, "rule", id).map(ActorValue::Rule),
            (Group::Rules, _) => Err(shape("<actor>.rules.<id>")),
            (Group::Plain(value), []) => Ok(value),
            (Group::Plain(_), _) => Err(shape(&format!("<actor>.{group}"))),
        }
    }

    pub(super) fn course_value(&self, name: &str) -> Resolved<Expression<Variable>> {
        let values = [
            ("stop", CourseValue::Stop),
            ("act", CourseValue::Act),
            ("floor", CourseValue::Floor),
            ("difficulty", CourseValue::Difficulty),
            ("is_won", CourseValue::IsWon),
            ("can_escape", CourseValue::CanEscape),
        ];
        keyword(name, &values).map(|value| Expression::Variable(Variable::Course(value)))
    }

    pub(super) fn profile_value(&mut self, name: &str) -> Resolved<Expression<Variable>> {
        self.need(Visible::PROFILE, &format!("{PROFILE}{name}"), "in an unlock's `condition`")?;
        if ![RUNS_PLAYED, RUNS_WON].contains(&name) {
            find(&self.compiler.names.statistics, "statistic", name)?;
        }
        Ok(Expression::Variable(Variable::Capture(self.compiler.names.captures.intern(&format!("{PROFILE}{name}")))))
    }

    fn want(&mut self, used: RollUse, noun: &str, name: &str) {
        let problem = self.at.problem("invalid_formula", format!("no random input has the {noun} `{name}`"));
        self.compiler.diagnostics.wanted_rolls.push((used, problem));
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
        if let Some(rule) = self.env.rolls.iter().find(|rule| rule.name == roll) {
            if detail.is_some_and(|detail| !rule.details().any(|declared| declared == detail)) {
                return Err(SyntaxError::new(format!("random input `{id}` has no `{}`", rest.join("."))));
            }
        } else if !self.env.visible.has(Visible::ANY_ROLL) {
            let declared = self.env.rolls.iter().map(|rule| &*names.rolls[rule.name]);
            let message = format!(
                "`rolls.{id}` cannot be read here: an effect's numbers see its own random inputs, and a budget only \
                 those of scope Action"
            );
            return Err(SyntaxError::new(message).suggesting(nearest(id, declared)));
        } else if !self.env.visible.has(Visible::DEFERRED) {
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
        if !self.env.captures.contains(&capture) && !self.env.visible.has(Visible::DEFERRED) {
            self.need(Visible::ANY_ROLL, &format!("captures.{id}"), "in a probability that declares it")?;
            self.want(RollUse::Capture(capture), "capture", id);
        }
        Ok(Variable::Capture(capture))
    }

    fn result(&self, [id, whom, which, field]: [&str; 4]) -> Resolved<Variable> {
        self.need(Visible::RESULTS, "results", "in an effect, and not in a budget or a shared probability")?;
        let output = self.env.output(id).ok_or_else(|| {
            let nearest = self.env.outputs.and_then(|outputs| outputs.nearest(id));
            SyntaxError::new(format!("there is no earlier output `{id}`")).suggesting(nearest)
        })?;
        let on_any_target = keyword(whom, &[("target", false), ("any", true)])?;
        if !on_any_target {
            self.need(Visible::TARGET, "results.*.target", "where one target is known")?;
        }
        let total = keyword(which, &[("last", false), ("total", true)])?;
        let field = keyword(field, if total { &TOTAL_FIELDS } else { &CHANGE_FIELDS })?;
        let on_selected = self.env.visible.has(Visible::SELECTED);
        Ok(Variable::Result { output, on_any_target, on_selected, total, field })
    }

    pub(crate) fn variable(&mut self, root: &str, rest: &[&str]) -> Resolved<Variable> {
        let (group, home, variable) = match (root, rest) {
            ("round", []) => return Ok(Variable::Round),
            ("rolls", [id, rest @ ..]) => return self.roll(id, rest),
            ("captures", [id]) => return self.capture(id),
            ("results", &[id, whom, which, field]) => return self.result([id, whom, which, field]),
            ("results", _) => return Err(shape("results.<outputId>.target.last.applied_change")),
            ("repeat_index", []) => (Visible::INDICES, "for an impact", Variable::RepeatIndex),
            ("target_index", []) => (Visible::INDICES, "for an impact", Variable::TargetIndex),
            ("stacks", []) => (Visible::HOLDER, "in a status, modifier or relic", Variable::Stacks),
            ("duration", []) => (Visible::HOLDER, "in a status, modifier or relic", Variable::Duration),
            ("continuation", [field]) => {
                (Visible::ANY_ROLL, "in an overflow pipeline", Variable::Parent(keyword(field, &CHANGE_FIELDS[..3])?))
            }
            ("list_price", []) => (Visible::PRICE, "in an offer's `price`", Variable::ListPrice),
            ("parent", [field]) if field.eq_ignore_ascii_case("choice") => {
                (Visible::PARENT, "in an after-child", Variable::Parent(ChangeField::Choice))
            }
            ("parent", [field]) => match keyword(field, &CHANGE_FIELDS)? {
                field @ (ChangeField::StackDelta | ChangeField::Cards) => {
                    (Visible::PARENT, "in an after-child", Variable::Parent(field))
                }
                field => (Visible::PARENT_RESOURCE, "in an after-child of a resource effect", Variable::Parent(field)),
            },
            ("paid", [id]) => {
                let resource = find(&self.compiler.names.resources, "resource", id)?;
                (Visible::PAID, "in the effects of a card or action", Variable::Paid(resource))
            }
            ("event", [field]) => (Visible::EVENT, "in a reaction", self.event_field(field)?),
            ("event", [group, name]) if group.eq_ignore_ascii_case("values") => {
                (Visible::EVENT, "in a reaction", self.event_value(name)?)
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
                (Visible::BUCKET, "in a bucket's formula", Variable::Bucket(value))
            }
            ("requestedCount" | "requestedCardCount", []) => {
                (Visible::FLOW, "in a zone flow", Variable::RequestedCount)
            }
            _ => {
                return Err(SyntaxError::new(format!("there is no variable `{}`", [&[root], rest].concat().join("."))));
            }
        };
        self.need(group, &[&[root], rest].concat().join("."), home).map(|()| variable)
    }
}
