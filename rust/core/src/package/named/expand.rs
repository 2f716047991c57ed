//! Writes out the short forms of one definition.

use smallvec::SmallVec;

use super::beside::{join, needs_group, sort_numbers_and_formulas};
use super::fill::{Fault, Filling};
use super::template::Template;
use super::{CALL, INNER, MAX_ARGUMENTS, MAX_BYTES, MAX_NESTING, Templates, Totals};
use crate::json::{Data, MAX_DEPTH, Node, Origin, Slot};
use crate::problem::{Problem, Report, clip, guess, some_of, suggest};

/// A method that gives `None` has reported why, or met a named effect whose fault was reported before.
pub(super) struct Expansion<'a> {
    pub templates: &'a Templates,
    pub totals: &'a mut Totals,
    pub report: &'a mut Report,
    /// The definition, which places the problems.
    pub origin: &'a Origin,
    /// The named effects that are being written out, outermost first.
    pub open: SmallVec<[&'a str; 4]>,
    pub is_whole: bool,
    /// The limit on nesting was passed. It would otherwise be met again on each of the ways down, which multiply.
    pub is_endless: bool,
}

/// An object that names a named effect.
#[derive(Clone, Copy)]
struct Use<'t, 'n> {
    template: &'t Template,
    object: &'n Node,
    named: &'n Node,
}

impl<'a> Expansion<'a> {
    /// What takes the place of an effect, if anything in it is short. `outer` is the name of the use that it lies in.
    pub(super) fn effect(&mut self, slot: Slot, effect: &Node, outer: Option<&Node>, depth: usize) -> Option<Node> {
        // An effect that was passed as an argument belongs to whoever wrote it, and its uses nest anew.
        let site = outer.filter(|site| effect.is_made_at(site));
        let enclosing = if site.is_none() { std::mem::take(&mut self.open) } else { self.open.clone() };
        let replaced = self.written_out(slot, effect, site, depth);
        let (effect, site) = replaced.as_ref().map_or((effect, outer), |(effect, site)| (effect, Some(*site)));
        let within =
            slot.replace_within(effect, depth, &mut |slot, child, depth| self.effect(slot, child, site, depth));
        self.open = enclosing;
        within.or(replaced.map(|(effect, _)| effect))
    }

    /// The long form of a use, or of an effect that a named effect wrote, with the name at which it is placed.
    #[inline(never)]
    fn written_out<'n>(
        &mut self,
        slot: Slot,
        effect: &'n Node,
        outer: Option<&'n Node>,
        depth: usize,
    ) -> Option<(Node, &'n Node)> {
        let found = self.find_use(slot, effect);
        let site = outer.or(found.as_ref().map(|found| found.map_or(effect, |found| found.named)))?;
        let members = match found {
            Some(found) => found.and_then(|found| self.long_form(slot, found, site, depth)),
            None => Some(effect.members().to_vec()),
        };
        let mut members = members.unwrap_or_else(|| self.stand_in(effect, site));
        sort_numbers_and_formulas(&mut members, slot);
        members.extend(outer.map(|_| site.make(Data::Bool(true)).with_key(INNER)));
        let data = Data::Object(members.into());
        Some((if std::ptr::eq(site, effect) { effect.with_data(data) } else { site.make(data) }, site))
    }

    /// The outer `None` is an object that names no named effect; the inner one, an object that names several.
    fn find_use<'n>(&mut self, slot: Slot, object: &'n Node) -> Option<Option<Use<'a, 'n>>> {
        let templates = self.templates;
        let uses = slot
            .names_in(object)
            .filter_map(|named| Some(Use { template: templates.find(named.key())?, object, named }));
        let uses: SmallVec<[Use; 2]> = uses.take(MAX_ARGUMENTS + 2).collect();
        // One effect's argument may be another's name.
        let takes_the_others = |found: &&Use| {
            uses.iter()
                .all(|other| std::ptr::eq(other.named, found.named) || found.template.declares(other.named.key()))
        };
        let mut fitting = uses.iter().filter(takes_the_others);
        match (fitting.next(), fitting.next(), &uses[..]) {
            (Some(found), None, _) => Some(Some(*found)),
            (_, _, [first, second, ..]) => {
                let (first, name) = (first.named.key(), second.named.key());
                let message = format!("`{first}` and `{name}` are two effects; give each its own {{ }} in the list");
                let meant = guess(name, ["condition"].into_iter());
                Some(self.refuse(|origin| {
                    origin.problem_at_key(second.named, "invalid_definition", message).suggesting(meant)
                }))
            }
            _ => None,
        }
    }

    /// The members of the one effect that a use stands for. The effects within it may still be short.
    fn long_form(&mut self, slot: Slot, found: Use<'a, '_>, site: &Node, depth: usize) -> Option<Vec<Node>> {
        let Use { template, object, named } = found;
        self.enter(found, site)?;
        self.totals.uses += 1;
        let (serial, bytes_left) = (self.totals.uses, &mut self.totals.bytes_left);
        let mut filling =
            Filling { templates: self.templates, template, written: object, named, site, serial, bytes_left };
        // The members of a group lie two levels down.
        let effects = filling.effects(depth + 2);
        let is_beside =
            |member: &&Node| !std::ptr::eq(*member, named) && !member.is_null() && !template.declares(member.key());
        let fields = object.members().iter().filter(is_beside).map(|field| field.with_data(Data::Bool(true)));
        let arguments = template.description.is_some().then(|| filling.printable_arguments().chain(fields).collect());
        let effects = effects.map_err(|fault| self.explain(fault, found, site)).ok()?;

        let mut beside: SmallVec<[&Node; 4]> = object.members().iter().filter(is_beside).collect();
        let open = self.open.len();
        let single = match &effects[..] {
            [only] if matches!(only.data, Data::Object(_)) => match self.find_use(slot, only) {
                Some(inner) => Some(site.make(Data::Object(self.long_form(slot, inner?, site, depth)?.into()))),
                None => Some(only.clone()),
            },
            _ => None,
        };
        let effect = single.filter(|effect| !needs_group(effect, &beside)).unwrap_or_else(|| {
            self.open.truncate(open);
            let (kind, members) = (Data::text("GROUP"), Data::Array(effects.into_iter().collect()));
            let fields = [site.make(kind).with_key("type"), site.make(members).with_key("chainedEffects")];
            site.make(Data::Object(fields.into()))
        });
        beside.retain(|member| slot.takes(&effect, member.key()) || self.refuse_field(slot, found, &effect, member));
        let mut members = join(&effect, &beside);
        let inner = members.iter().position(|member| member.key() == CALL).map(|index| members.swap_remove(index));
        members.push(mark(template, arguments, inner, site));
        Some(members)
    }

    /// Checks a use as far as can be done without its effects, and counts it as open.
    fn enter(&mut self, Use { template, named, .. }: Use<'a, '_>, site: &Node) -> Option<()> {
        let name = &template.name;
        if template.is_faulty || self.is_endless || self.totals.bytes_left == 0 {
            self.is_whole = false;
            return None;
        }
        let is_sound = if template.takes_value { !named.is_null() } else { matches!(named.data, Data::Bool(true)) };
        if !is_sound {
            let rule = if template.takes_value { "needs a value" } else { "takes no value: write true" };
            return self.refuse(|origin| origin.problem_at_value(named, "wrong_type", format!("`{name}` {rule}")));
        }
        self.open.push(name);
        if self.open.len() <= MAX_NESTING {
            return Some(());
        }
        let message = match self.open.iter().filter(|open| *open == name).count() {
            1 => format!("named effects use one another more than {MAX_NESTING} deep"),
            _ => format!("`{name}` uses itself, directly or through others"),
        };
        self.is_endless = true;
        self.refuse(|origin| origin.problem_at_key(site, "nested_too_deep", message))
    }

    #[cold]
    fn explain(&mut self, fault: Fault, Use { template, .. }: Use, site: &Node) {
        let name = &template.name;
        self.refuse::<()>(|origin| match fault {
            Fault::Missing(argument) => {
                origin.problem_at_key(site, "missing_field", format!("`{name}` needs `{argument}`"))
            }
            Fault::NoText(argument) => {
                let message = format!("`{name}` takes a number, an id or a formula here, not {}", argument.describe());
                origin.problem_at_value(&argument, "wrong_type", message)
            }
            Fault::TooDeep => {
                let message = format!("written out, `{name}` nests lists and objects deeper than {MAX_DEPTH}");
                origin.problem_at_key(site, "nested_too_deep", message)
            }
            Fault::TooLarge => {
                let message = format!("written out, named effects pass the limit of {} MiB here", MAX_BYTES >> 20);
                origin.problem_at_key(site, "file_too_large", message)
            }
        });
    }

    /// Returns false.
    #[cold]
    fn refuse_field(&mut self, slot: Slot, Use { template, .. }: Use, effect: &Node, member: &Node) -> bool {
        let arguments = || template.defaults.iter().map(Node::key);
        let is_unset = |field: &&str| effect.field(field).is_none_or(Node::is_null);
        let meant =
            suggest(member.key(), arguments()).or_else(|| suggest(member.key(), slot.fields(effect).filter(is_unset)));
        let mut message = format!("`{}` has no argument or field `{}`", template.name, clip(member.key()));
        if meant.is_none() && !template.defaults.is_empty() {
            message += &format!("; it takes {}", some_of(arguments()));
        }
        self.refuse::<()>(|origin| origin.problem_at_key(member, "unknown_field", message).suggesting(meant)).is_some()
    }

    /// An effect that does nothing, in place of a faulty use. It keeps the use's ids, so that one slip gives one error.
    fn stand_in(&self, effect: &Node, site: &Node) -> Vec<Node> {
        let ids = ["effectId", "outputId"].into_iter().filter_map(|id| effect.field(id).cloned());
        ids.chain([site.make(Data::text("DAMAGE")).with_key("type")]).collect()
    }

    fn refuse<T>(&mut self, problem: impl FnOnce(&Origin) -> Problem) -> Option<T> {
        self.is_whole = false;
        self.report.add(|| problem(self.origin));
        None
    }
}

/// Tells the compiler which named effect this was. One without a description has that of the one that it uses.
fn mark(template: &Template, arguments: Option<std::sync::Arc<[Node]>>, inner: Option<Node>, site: &Node) -> Node {
    let own = template.mark.members().iter().cloned();
    let data = match (arguments, inner) {
        (Some(arguments), _) => {
            Data::Object(own.chain([site.make(Data::Object(arguments)).with_key("arguments")]).collect())
        }
        (None, Some(inner)) => Data::Object(own.chain(inner.members().iter().skip(1).cloned()).collect()),
        (None, None) => template.mark.data.clone(),
    };
    site.make(data).with_key_of(&template.mark)
}
