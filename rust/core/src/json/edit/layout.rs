//! Writes a changed tree over the text that it was parsed from, keeping the spaces and comments between its values.
//!
//! The `cst` of `jsonc-parser` is not used, because it spreads an object over several lines whenever it adds a field,
//! and content is mostly written with one effect to a line.

use jsonc_parser::tokens::Token;

use super::pair;
use super::print::{LINE_WIDTH, quoted};
use crate::json::syntax::tokens;
use crate::json::tree::{Data, Node};

/// The text of the file whose top is `old`, with `new` in its place.
pub(crate) fn rewrite_text(old: &Node, new: &Node) -> String {
    let text = &*old.source.text;
    let first = old.children().first().map(|child| indentation(&text[..start(old, child)]));
    let unit = first.filter(|indent| !indent.is_empty()).unwrap_or("  ");
    let mut writer = Writer { text, unit, out: text[..old.span.start as usize].to_owned(), top: old };
    writer.value(old, new);
    writer.out + &text[end(old)..]
}

fn start(parent: &Node, child: &Node) -> usize {
    (if parent.is_object() { child.key.span.start } else { child.span.start }) as usize
}

/// The span of a list or an object is only its opening bracket.
fn end(node: &Node) -> usize {
    let after = node.children().last().map_or(node.span.end as usize, end);
    if !matches!(node.data, Data::Array(_) | Data::Object(_)) {
        return after;
    }
    let closing = tokens(&node.source.text[after..]).find(|(token, _)| !matches!(token, Token::Comma));
    after + closing.map_or(0, |(_, span)| span.end)
}

fn last_line(text: &str) -> &str {
    text.rsplit('\n').next().unwrap_or_default()
}

fn indentation(text: &str) -> &str {
    split_gap(last_line(text)).0
}

/// Splits off the leading spaces and line breaks.
fn split_gap(text: &str) -> (&str, &str) {
    text.split_at(text.len() - text.trim_start().len())
}

/// Splits off the comment that ends the line, which is about what came before it.
fn split_remark(between: &str) -> (&str, &str) {
    let line = between.split_once('\n').map_or("", |(line, _)| line);
    let is_whole = line.trim_start().starts_with("//") || line.trim_end().ends_with("*/");
    between.split_at(if is_whole { line.len() } else { 0 })
}

/// What surrounds one child.
#[derive(Clone, Copy, Default)]
struct Surroundings<'t> {
    gap: &'t str,
    /// From the end of the gap to the child.
    comments: &'t str,
    before_comma: &'t str,
    remark: &'t str,
}

/// All of a list or an object but its children.
struct Frame<'t> {
    /// With any remark.
    opening: &'t str,
    children: Vec<Surroundings<'t>>,
    has_last_comma: bool,
    /// With the bracket.
    closing: &'t str,
}

impl<'t> Frame<'t> {
    fn of(text: &'t str, node: &Node) -> Self {
        let mut starts = node.children().iter().map(|child| start(node, child)).chain([end(node)]);
        let inside = node.span.end as usize;
        let (remark, mut rest) = split_remark(&text[inside..starts.next().unwrap_or(inside)]);
        let opening = &text[inside - 1..inside + remark.len()];
        let (mut children, mut has_last_comma) = (Vec::new(), false);
        for (child, next) in node.children().iter().zip(starts) {
            let (between, (gap, comments)) = (&text[end(child)..next], split_gap(rest));
            let comma = tokens(between).next().filter(|(token, _)| matches!(token, Token::Comma));
            has_last_comma = comma.is_some();
            let comma = comma.map_or(0..0, |(_, span)| span);
            let (remark, after) = split_remark(&between[comma.end..]);
            children.push(Surroundings { gap, comments, before_comma: &between[..comma.start], remark });
            rest = after;
        }
        Self { opening, children, has_last_comma, closing: rest }
    }
}

struct Writer<'t> {
    text: &'t str,
    /// One level of indentation.
    unit: &'t str,
    top: &'t Node,
    out: String,
}

impl Writer<'_> {
    fn value(&mut self, old: &Node, new: &Node) {
        if old.same_value(new) {
            return self.out.push_str(&self.text[old.span.start as usize..end(old)]);
        }
        match (&old.data, &new.data) {
            (Data::Array(_), Data::Array(_)) | (Data::Object(_), Data::Object(_)) => self.children(old, new),
            _ => self.new_value(new),
        }
    }

    fn new_value(&mut self, value: &Node) {
        let text = value.to_lines(last_line(&self.out).len(), indentation(&self.out), self.unit);
        self.out += &text;
    }

    fn children(&mut self, old: &Node, new: &Node) {
        let (frame, pairs, is_top) = (Frame::of(self.text, old), pair(old, new), std::ptr::eq(old, self.top));
        let is_bare = old.children().is_empty() && frame.opening.len() + frame.closing.trim_start().len() == 2;
        if is_bare && !is_top {
            return self.new_value(new);
        }
        let outer_break = format!("\n{}", indentation(&self.out));
        let broken = frame.children.iter().rev().find_map(|child| Some(&child.gap[child.gap.rfind('\n')?..]));
        let line_break = broken.map_or_else(|| format!("{outer_break}{}", self.unit), str::to_owned);
        let first_gap = frame.children.first().map_or(&*line_break, |child| child.gap);
        let usual_gap = match &frame.children[..] {
            [_, .., last] if last.comments.is_empty() => last.gap,
            _ if broken.is_some() || frame.children.is_empty() => &line_break,
            _ => " ",
        };

        // The lines of comment above a child that goes may be a heading for those below, so they stay.
        let mut left_behind: Vec<_> = frame.children.iter().copied().map(Some).collect();
        pairs.iter().flatten().for_each(|&kept| left_behind[kept] = None);
        let left_behind = left_behind.into_iter().enumerate().filter_map(|(position, child)| Some((position, child?)));
        let mut left_behind = left_behind.filter(|(_, child)| child.comments.contains('\n')).peekable();

        self.out += frame.opening;
        let mut is_in_comment = frame.opening.len() > 1;
        for (index, (child, &pair)) in new.children().iter().zip(&pairs).enumerate() {
            let around = pair.map(|position| frame.children[position]).unwrap_or_default();
            let mut gap = match pair {
                _ if index == 0 => first_gap,
                Some(1..) => around.gap,
                None if last_line(&self.out).len() + new.label(child).len() + child.to_line().len() >= LINE_WIDTH => {
                    if usual_gap.contains('\n') {
                        usual_gap
                    } else {
                        &line_break
                    }
                }
                _ => usual_gap,
            };
            while let Some((_, gone)) = left_behind.next_if(|(position, _)| Some(*position) < pair) {
                let above = if gone.gap.contains('\n') { gone.gap } else { &line_break };
                self.out.extend([above, gone.comments.trim_end()]);
                (gap, is_in_comment) = (&line_break, true);
            }
            self.out.extend([if is_in_comment && !gap.contains('\n') { &line_break } else { gap }, around.comments]);
            self.child(new, pair.map(|position| &old.children()[position]), child);
            let comma = if index + 1 < pairs.len() || frame.has_last_comma { "," } else { "" };
            self.out.extend([around.before_comma, comma, around.remark]);
            is_in_comment = !around.remark.is_empty();
        }
        for (_, gone) in left_behind {
            self.out.extend([&line_break, gone.comments.trim_end()]);
            is_in_comment = true;
        }
        let (gap, closing) = split_gap(frame.closing);
        let gap = match gap {
            _ if (is_in_comment || is_bare) && !gap.contains('\n') => &outer_break,
            _ if pairs.is_empty() && !is_in_comment && closing.len() == 1 => "",
            gap => gap,
        };
        self.out.extend([gap, closing]);
    }

    fn child(&mut self, parent: &Node, old: Option<&Node>, new: &Node) {
        let Some(old) = old else {
            self.out += &parent.label(new);
            return self.new_value(new);
        };
        if parent.is_object() {
            match old.key() == new.key() {
                true => self.out += &self.text[old.key.span.range()],
                false => self.out += &quoted(new.key()),
            }
            self.out += &self.text[old.key.span.end as usize..old.span.start as usize];
        }
        self.value(old, new);
    }
}
