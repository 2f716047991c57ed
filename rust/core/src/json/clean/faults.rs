//! Says what is wrong with a value or a member, and what was probably meant.

use super::{Cleaner, Member, NO_POSITION, Role, Stage};
use crate::json::origin::{Origin, Step};
use crate::json::scalar::Refusal;
use crate::json::shape::{Record, Tagged};
use crate::json::short_forms::Slot;
use crate::json::tree::Node;
use crate::problem::{Problem, clip, nearest, some_of, suggest};

impl<'a> Cleaner<'a> {
    /// Reports a member that the record lacks, unless it is an empty field of another variant.
    #[cold]
    pub(super) fn stray(
        &mut self,
        record: &Record,
        tagged: Option<&'a Tagged>,
        object: &Node,
        member: &'a Node,
    ) -> Option<Member<'a>> {
        let tagged = tagged.filter(|tagged| tagged.default.is_some());
        let Some((tagged, (_, field))) =
            tagged.and_then(|tagged| Some((tagged, tagged.variants_with(member.key()).next()?)))
        else {
            if !tagged.is_some_and(|tagged| self.refuse_unknown_short_form(tagged, record, object, member)) {
                self.unknown(record, member);
            }
            return None;
        };
        let is_empty = Slot { shapes: self.shapes, tagged }.is_empty_field(member);
        // With a faulty tag, nobody can tell which fields belong.
        if !is_empty && let Some((variant, _)) = tagged.variant(object.field(&tagged.tag)) {
            let owners = some_of(tagged.variants_with(&field.name).map(|(name, _)| name));
            let message = format!("`{}` means nothing to {variant}; it is a field of {owners}", field.name);
            self.trail.push(Step::Field(member.key()));
            // The value stays whole: it lacks nothing that its variant reads.
            self.report.add(|| self.origin.problem_at(member, member.span, &self.trail, "unused_field", message));
            self.trail.pop();
        }
        let (name, shape) = (field.name.as_str(), field.shape);
        is_empty.then_some(Member { name, position: NO_POSITION, node: member, shape, role: Role::Optional })
    }

    fn short_forms(&self, tagged: &Tagged) -> impl Iterator<Item = &'a str> + Clone + use<'a> {
        let names = match self.stage {
            Stage::Expanded { names, .. } if tagged.has_short_forms => names,
            _ => &[],
        };
        names.iter().map(String::as_str)
    }

    /// Whether the object seems to be a short form with a wrong name. Its other members may then be that one's arguments.
    fn refuse_unknown_short_form(&mut self, tagged: &Tagged, record: &Record, object: &Node, member: &'a Node) -> bool {
        let names = self.short_forms(tagged);
        let strays: Vec<_> = Slot { shapes: self.shapes, tagged }.names_in(object).take(8).collect();
        let near_miss = |stray: &'_ Node| {
            suggest(stray.key(), names.clone()).filter(|_| nearest(stray.key(), record.names()).is_none())
        };
        let is_no_field =
            |stray: &&&Node| names.clone().next().is_some() && suggest(stray.key(), record.names()).is_none();
        let Some(name) =
            strays.iter().find(|stray| near_miss(stray).is_some()).or_else(|| strays.iter().find(is_no_field))
        else {
            return false;
        };
        self.is_whole = false;
        if std::ptr::eq(*name, member) {
            let (mut message, meant) =
                (format!("there is no named effect or field `{}`", clip(member.key())), near_miss(member));
            if meant.is_none() {
                message += &format!("; the named effects are {}", some_of(names));
            }
            self.add_at_key(member, "unknown_field", message, meant);
        }
        true
    }

    /// Whether the tag's value is the name of a short form, which is then reported.
    #[cold]
    pub(super) fn refuse_short_form_as_tag(&mut self, tagged: &Tagged, tag: &'a Node) -> bool {
        let (written, names) = (tag.as_str().unwrap_or_default(), self.short_forms(tagged));
        let is_slip = nearest(written, tagged.names()).is_some();
        let Some(meant) = suggest(written, names).filter(|_| !is_slip) else { return false };
        let long =
            suggest(written, tagged.names()).map(|long| format!(", or the long form {long}")).unwrap_or_default();
        let rule = format!("cannot be `{}`: leave it out and write {{ \"{meant}\": ... }}{long}", clip(written));
        self.trail.push(Step::Field(tag.key()));
        self.refuse(tag, || Refusal { code: "unknown_value", rule, suggestion: Some(meant.to_owned()) });
        self.trail.pop();
        true
    }

    pub(super) fn has_required(&mut self, record: &Record, node: &Node, members: &[Member]) -> bool {
        if members.iter().filter(|member| member.role == Role::Required).count() == record.required.len() {
            return true;
        }
        for field in record.required.iter().map(|&index| &record.fields[index]) {
            // A misspelt field has been reported already, with this name as its suggestion.
            let is_slip = |member: &Node| {
                record.rest.is_none()
                    && record.field(member.key()).is_none()
                    && suggest(member.key(), record.names()) == Some(&field.name)
            };
            let is_explained = || self.report.is_full() || node.members().iter().any(is_slip);
            if members.iter().all(|member| member.name != field.name) && !is_explained() {
                self.missing(&field.name, node);
            }
        }
        self.is_whole = false;
        false
    }

    fn add(&mut self, make: impl FnOnce(&Origin, &[Step]) -> Problem) {
        self.is_whole = false;
        self.report.add(|| make(self.origin, &self.trail));
    }

    fn add_at_key(&mut self, member: &'a Node, code: &'static str, message: String, meant: Option<&str>) {
        self.trail.push(Step::Field(member.key()));
        self.add(|origin, trail| origin.problem_at(member, member.key.span, trail, code, message).suggesting(meant));
        self.trail.pop();
    }

    #[cold]
    pub(super) fn refuse(&mut self, node: &Node, refusal: impl FnOnce() -> Refusal) -> Option<()> {
        self.add(|origin, trail| {
            let refusal = refusal();
            let field =
                trail.iter().rev().find_map(|step| if let Step::Field(name) = step { Some(*name) } else { None });
            let mut subject = match field.or(origin.node().map(Node::key)) {
                None | Some("") => "the file".to_owned(),
                Some(name) => format!("`{}`", clip(name)),
            };
            if matches!(trail.last(), Some(Step::Index(_))) {
                subject.insert_str(0, "an entry of ");
            }
            let problem =
                origin.problem_at(node, node.span, trail, refusal.code, format!("{subject} {}", refusal.rule));
            problem.suggesting(refusal.suggestion.as_deref())
        });
        None
    }

    #[cold]
    fn unknown(&mut self, record: &Record, member: &'a Node) {
        if self.report.is_full() {
            self.is_whole = false;
            return;
        }
        let meant = suggest(member.key(), record.names());
        let mut message = format!("there is no field `{}` here", clip(member.key()));
        if meant.is_none() && self.trail.is_empty() && member.is_field("id") {
            message += "; a definition's id is the key that it stands under";
        } else if meant.is_none() && !record.fields.is_empty() {
            message += &format!("; the fields are {}", some_of(record.leading_names()));
        }
        self.add_at_key(member, "unknown_field", message, meant);
    }

    #[cold]
    pub(super) fn missing(&mut self, name: &str, node: &Node) {
        let message = format!("the field `{name}` is missing");
        self.add(|origin, trail| origin.problem_at(node, node.span, trail, "missing_field", message));
    }

    #[cold]
    pub(super) fn duplicate(&mut self, first: &Node, later: &'a Node) {
        self.trail.push(Step::Field(later.key()));
        self.add(|origin, trail| {
            let place = origin.problem_at(first, first.key.span, &[], "", String::new()).place();
            let message = format!("`{}` is given twice; the first is at {place}", clip(later.key()));
            origin.problem_at(later, later.key.span, trail, "duplicate_key", message)
        });
        self.trail.pop();
    }
}
