//! Copies a named effect's effects to one use, with that use's arguments in place of the placeholders.

use smallvec::SmallVec;

use super::Templates;
use super::placeholder::{Piece, is_name_letter, pieces, whole};
use super::template::{SERIAL, Template};
use crate::json::{Data, MAX_DEPTH, Node};

/// What a value counts for against the limit on all expansions, beside its text.
const VALUE_BYTES: usize = 32;

pub(super) enum Fault {
    /// A text needs this argument, which has no value.
    Missing(String),
    /// A text needs this argument, which is a list or an object.
    NoText(Node),
    TooDeep,
    TooLarge,
}

pub(super) struct Filling<'a> {
    pub templates: &'a Templates,
    pub template: &'a Template,
    /// The use, and its member that names the effect.
    pub written: &'a Node,
    pub named: &'a Node,
    /// The member at whose key the copies are placed.
    pub site: &'a Node,
    pub serial: usize,
    pub bytes_left: &'a mut usize,
}

impl Filling<'_> {
    /// `depth` is how deep the effects will lie at most.
    pub(super) fn effects(&mut self, depth: usize) -> Result<SmallVec<[Node; 2]>, Fault> {
        self.elements(self.template.effects.children(), depth)
    }

    /// Each argument that is a number or a text, under its declared name.
    pub(super) fn printable_arguments(&self) -> impl Iterator<Item = Node> {
        let names = self.template.defaults.iter().map(Node::key).chain([&*self.template.name]);
        let arguments = names.filter_map(|name| Some(self.argument(name)?.with_key(name)));
        arguments.filter(|argument| matches!(argument.data, Data::Number(_) | Data::String(_)))
    }

    fn argument(&self, name: &str) -> Option<Node> {
        if name == self.template.name {
            return Some(self.named.clone());
        }
        let default = || self.template.defaults.iter().find(|default| default.key() == name);
        let given = self.written.field(name).filter(|given| !given.is_null());
        given.cloned().or_else(|| Some(self.placed(default()?)))
    }

    fn placed(&self, node: &Node) -> Node {
        let children = || node.children().iter().map(|child| self.placed(child).with_key_of(child)).collect();
        self.site.make(match &node.data {
            Data::Array(_) => Data::Array(children()),
            Data::Object(_) => Data::Object(children()),
            data => data.clone(),
        })
    }

    /// A list that is given for an element is spread out in its place.
    fn elements(&mut self, elements: &[Node], depth: usize) -> Result<SmallVec<[Node; 2]>, Fault> {
        let mut filled = SmallVec::new();
        for element in elements {
            let value = self.value(element, depth)?;
            match (&value.data, element.as_str()) {
                (Data::Null, Some(_)) => {}
                (Data::Object(_), _) if self.is_left_out(element, &value) => {}
                (Data::Array(spread), Some(_)) => filled.extend(spread.iter().cloned()),
                _ => filled.push(value),
            }
        }
        Ok(filled)
    }

    /// Whether it is an optional part: a short form whose name has been filled with nothing.
    fn is_left_out(&self, written: &Node, filled: &Node) -> bool {
        let members = written.members().iter().zip(filled.members());
        let mut names = members.filter(|(member, _)| self.templates.find(member.key()).is_some()).peekable();
        filled.field("type").is_none()
            && names.peek().is_some()
            && names.all(|(member, value)| member.as_str().and_then(whole).is_some() && value.is_null())
    }

    fn value(&mut self, node: &Node, depth: usize) -> Result<Node, Fault> {
        let text = node.as_str().unwrap_or_default();
        if let Some(name) = whole(text) {
            let argument = self.argument(name).ok_or_else(|| Fault::Missing(name.to_owned()))?;
            return self.charge_all(&argument, depth).map(|()| argument);
        }
        self.charge(node, depth)?;
        let data = match &node.data {
            Data::String(_) if text.contains('$') => Data::text(self.text(text)?),
            Data::Array(elements) => Data::Array(self.elements(elements, depth + 1)?.into_iter().collect()),
            Data::Object(members) => {
                let members = members.iter().map(|member| Ok(self.value(member, depth + 1)?.with_key_of(member)));
                Data::Object(members.collect::<Result<SmallVec<[Node; 6]>, _>>()?.into_iter().collect())
            }
            data => data.clone(),
        };
        Ok(self.site.make(data))
    }

    fn text(&mut self, text: &str) -> Result<String, Fault> {
        let mut filled = String::new();
        for piece in pieces(text) {
            let start = filled.len();
            match piece {
                Piece::Text(text) => filled.push_str(text),
                Piece::Pasted(SERIAL) => filled.push_str(itoa::Buffer::new().format(self.serial)),
                Piece::Pasted(name) => filled.push_str(&self.spelled(name)?),
                Piece::Term(name) => match self.spelled(name)? {
                    word if word.chars().all(|letter| is_name_letter(letter) || letter == '.') => filled += &word,
                    term => filled.extend(["(", &term, ")"]),
                },
            }
            self.spend(filled.len() - start)?;
        }
        Ok(filled)
    }

    fn spelled(&self, name: &str) -> Result<String, Fault> {
        let argument = self.argument(name).filter(|argument| !argument.is_null());
        let argument = argument.ok_or_else(|| Fault::Missing(name.to_owned()))?;
        match (&argument.data, argument.as_str()) {
            (_, Some(text)) => Ok(text.to_owned()),
            (Data::Number(Some(number)), _) => Ok(number.to_string()),
            (Data::Bool(holds), _) => Ok(u8::from(*holds).to_string()),
            _ => Err(Fault::NoText(argument)),
        }
    }

    /// An argument is shared and not copied, but whatever reads the result meets it once for each placeholder.
    fn charge_all(&mut self, node: &Node, depth: usize) -> Result<(), Fault> {
        self.charge(node, depth)?;
        node.children().iter().try_for_each(|child| self.charge_all(child, depth + 1))
    }

    fn charge(&mut self, node: &Node, depth: usize) -> Result<(), Fault> {
        if depth > MAX_DEPTH && matches!(node.data, Data::Array(_) | Data::Object(_)) {
            return Err(Fault::TooDeep);
        }
        self.spend(VALUE_BYTES + node.key().len() + node.as_str().map_or(0, str::len))
    }

    fn spend(&mut self, bytes: usize) -> Result<(), Fault> {
        *self.bytes_left = self.bytes_left.saturating_sub(bytes);
        if *self.bytes_left == 0 { Err(Fault::TooLarge) } else { Ok(()) }
    }
}
