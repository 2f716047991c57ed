//! A named effect, ready to be filled in.

use super::placeholder::{Piece, is_name_letter, pieces};
use crate::json::{Data, Node, Origin};
use crate::problem::{Report, clip, nearest};

/// The hidden argument that numbers each use, so that two uses in one action do not share an `outputId`.
pub(super) const SERIAL: &str = "#";

/// Its nodes hold their own texts, so that they can be placed in another file.
pub(super) struct Template {
    pub name: String,
    pub description: Option<String>,
    /// Whether its effects use the value that stands beside its name.
    pub takes_value: bool,
    /// The other arguments, each with its default.
    pub defaults: Vec<Node>,
    pub effects: Node,
    /// What marks its uses, but for their arguments.
    pub mark: Node,
    /// Its fault has been reported, so its uses are passed over.
    pub is_faulty: bool,
}

impl Template {
    pub(super) fn read(name: &str, origin: &Origin, report: &mut Report) -> Option<Self> {
        let definition = origin.node()?;
        let (effects, problems) = (definition.field("effects")?, report.problems.len());
        let arguments = definition.field("arguments").map_or(&[][..], Node::members);
        let written = origin.for_long_form();
        for argument in arguments {
            let fault = match argument.key() {
                key if key.eq_ignore_ascii_case(name) => "is the name itself, whose value needs no declaring",
                key if key.is_empty() || !key.chars().all(is_name_letter) => "must be letters, digits and underscores",
                key if key.eq_ignore_ascii_case("type") => "would be taken for the effect's type",
                key if !uses(effects, key) => "is not used by any of the effects",
                _ => continue,
            };
            let message = format!("the argument `{}` {fault}", clip(argument.key()));
            report.add(|| written.problem_at_key(argument, "invalid_definition", message));
        }
        let known = || arguments.iter().map(Node::key).chain([name]);
        for_each_placeholder(effects, &mut |text, used| {
            if !known().any(|argument| argument == used) {
                let message = format!("`{name}` has no argument `{}`; write $$ for the sign itself", clip(used));
                let problem = || written.problem_at_value(text, "unknown_reference", message);
                report.add(|| problem().suggesting(nearest(used, known())));
            }
        });
        let mut outputs = Vec::new();
        declared_outputs(effects, &mut outputs);
        let description = definition.field("description").and_then(Node::as_str);
        let texts = [("name", Some(name)), ("description", description)];
        let mark = texts.into_iter().filter_map(|(key, text)| Some(definition.make(Data::text(text?)).with_key(key)));
        Some(Self {
            name: name.to_owned(),
            description: description.map(str::to_owned),
            takes_value: uses(effects, name),
            defaults: arguments.iter().map(|argument| detached(argument, &[])).collect(),
            effects: detached(effects, &outputs),
            mark: definition.make(Data::Object(mark.collect())).with_key(super::CALL),
            is_faulty: report.problems.len() > problems || report.is_full(),
        })
    }

    /// Whether it has this argument, other than the value beside its name.
    pub(super) fn declares(&self, argument: &str) -> bool {
        self.defaults.iter().any(|default| default.is_field(argument))
    }
}

fn for_each_placeholder(node: &Node, visit: &mut dyn FnMut(&Node, &str)) {
    for piece in pieces(node.as_str().unwrap_or_default()) {
        if let Piece::Term(name) | Piece::Pasted(name) = piece {
            visit(node, name);
        }
    }
    node.children().iter().for_each(|child| for_each_placeholder(child, visit));
}

fn uses(node: &Node, argument: &str) -> bool {
    let mut is_used = false;
    for_each_placeholder(node, &mut |_, name| is_used |= name == argument);
    is_used
}

/// Effects lie in lists. An `outputId` elsewhere is that of a query, which only refers to one.
fn declared_outputs<'n>(node: &'n Node, outputs: &mut Vec<&'n str>) {
    if let Data::Array(elements) = &node.data {
        let ids = elements.iter().filter_map(|element| element.field("outputId")?.as_str());
        outputs.extend(ids.filter(|id| !id.contains('$')));
    }
    node.children().iter().for_each(|child| declared_outputs(child, outputs));
}

/// A copy that holds its own keys and texts, with the serial after each of `outputs`.
fn detached(node: &Node, outputs: &[&str]) -> Node {
    let children = || node.children().iter().map(|child| detached(child, outputs)).collect();
    let data = match (&node.data, node.as_str()) {
        (_, Some(id)) if node.is_field("outputId") && outputs.contains(&id) => {
            Data::text(format!("{id}__${{{SERIAL}}}"))
        }
        (_, Some(text)) => Data::text(with_serials(text, outputs)),
        (Data::Array(_), _) => Data::Array(children()),
        (Data::Object(_), _) => Data::Object(children()),
        (data, _) => data.clone(),
    };
    node.with_data(data).with_key_of(node)
}

fn with_serials(formula: &str, outputs: &[&str]) -> String {
    const RESULTS: &str = "results.";
    let mut parts = formula.split(RESULTS);
    let mut text = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        let (id, rest) = part.split_at(part.find(|letter| !is_name_letter(letter)).unwrap_or(part.len()));
        let serial = if outputs.contains(&id) { format!("__${{{SERIAL}}}") } else { String::new() };
        text.extend([RESULTS, id, &serial, rest]);
    }
    text
}
