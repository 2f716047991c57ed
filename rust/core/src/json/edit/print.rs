//! Writes a new value as a person would: on one line if that fits.

use serde::ser::{Serialize, Serializer};

use crate::json::tree::{Data, Node};

pub(super) const LINE_WIDTH: usize = 120;

pub(super) fn quoted(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

impl Node {
    /// As JSON on one line.
    pub(crate) fn to_line(&self) -> String {
        let children = || self.children().iter().map(|child| self.label(child) + &child.to_line());
        match &self.data {
            Data::Object(members) if !members.is_empty() => format!("{{ {} }}", Vec::from_iter(children()).join(", ")),
            Data::Array(_) => format!("[{}]", Vec::from_iter(children()).join(", ")),
            // It is too large to hold, and stays so.
            Data::Number(None) => "1e999".to_owned(),
            _ => serde_json::to_string(self).unwrap_or_default(),
        }
    }

    /// As JSON that starts at `column` of a line with this indentation. `unit` is one level of indentation.
    pub(super) fn to_lines(&self, column: usize, indent: &str, unit: &str) -> String {
        let line = self.to_line();
        if self.children().is_empty() || column + line.len() < LINE_WIDTH {
            return line;
        }
        let inner = format!("{indent}{unit}");
        let children = self.children().iter().map(|child| {
            let start = format!("{inner}{}", self.label(child));
            format!("\n{start}{}", child.to_lines(start.len(), &inner, unit))
        });
        format!("{}{}\n{indent}{}", &line[..1], Vec::from_iter(children).join(","), &line[line.len() - 1..])
    }

    /// What comes before one of its children: the key, if this is an object.
    pub(super) fn label(&self, child: &Node) -> String {
        if self.is_object() { format!("{}: ", quoted(child.key())) } else { String::new() }
    }
}

/// Members keep their order.
impl Serialize for Node {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match &self.data {
            Data::Null => serializer.serialize_unit(),
            Data::Bool(value) => value.serialize(serializer),
            Data::Number(number) => number.serialize(serializer),
            Data::String(_) => self.as_str().serialize(serializer),
            Data::Array(elements) => serializer.collect_seq(elements.iter()),
            Data::Object(members) => serializer.collect_map(members.iter().map(|member| (member.key(), member))),
        }
    }
}
