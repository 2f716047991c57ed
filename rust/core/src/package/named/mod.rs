//! Named effects. Their uses are written out in the long form once all packages have replaced and patched what was
//! written, so the compiler meets only long forms, while saves and the revision keep the short ones.

mod beside;
mod expand;
mod fill;
mod placeholder;
mod schema;
mod template;

use std::sync::Arc;

use foldhash::HashMap;

pub(crate) use self::beside::takes_formula;
use self::expand::Expansion;
use self::placeholder::is_name_letter;
pub(crate) use self::placeholder::{Piece, pieces};
use self::template::Template;
use super::stored::Stored;
use crate::json::{Cleaned, Origin, Shapes, Stage, clean};
use crate::problem::{Report, clip};

/// The fields that expansion adds to an effect: which named effect it was, and that a named effect wrote it.
const CALL: &str = "$call";
const INNER: &str = "$inner";
pub(crate) const MAX_ARGUMENTS: usize = 16;
/// How many named effects may be used one within another.
pub(crate) const MAX_NESTING: usize = 16;
/// The size of all that named effects add to a library.
const MAX_BYTES: usize = 64 << 20;

#[derive(Default)]
struct Templates {
    all: Vec<Template>,
    /// By the name in lower case, since a name stands where a field does.
    positions: HashMap<String, usize>,
}

impl Templates {
    fn find(&self, name: &str) -> Option<&Template> {
        let position = self.positions.get(name).or_else(|| self.positions.get(&name.to_ascii_lowercase()))?;
        Some(&self.all[*position])
    }
}

struct Totals {
    uses: usize,
    bytes_left: usize,
}

/// The named effects of a library.
pub(crate) struct NamedEffects {
    templates: Templates,
    names: Vec<String>,
    totals: Totals,
}

impl Default for NamedEffects {
    fn default() -> Self {
        Self { templates: Templates::default(), names: Vec::new(), totals: Totals { uses: 0, bytes_left: MAX_BYTES } }
    }
}

impl NamedEffects {
    /// Reads and checks the definitions, even those that nothing uses. `shapes` are those of something with `effects`.
    pub(super) fn new(definitions: &[Arc<Stored>], shapes: &Shapes, report: &mut Report) -> Self {
        let mut named = Self::default();
        let read = definitions.iter().filter_map(|stored| Some((stored, named.add(stored, report)?)));
        for (stored, position) in read.collect::<Vec<_>>() {
            if !named.templates.all[position].is_faulty {
                named.templates.all[position].is_faulty = !named.check(stored, shapes, report);
            }
        }
        named
    }

    fn add(&mut self, stored: &Stored, report: &mut Report) -> Option<usize> {
        let (name, origin, position) = (&*stored.id, stored.origin(), self.names.len());
        let template = Template::read(name, origin, report)?;
        let fault = match *self.templates.positions.entry(name.to_ascii_lowercase()).or_insert(position) {
            _ if !name.chars().all(is_name_letter) => {
                Some("a name is made of letters, digits and underscores".to_owned())
            }
            twin if twin != position => Some(format!("it differs from `{}` only in letter case", self.names[twin])),
            _ => None,
        };
        let is_faulty = template.is_faulty || !stored.is_whole() || fault.is_some();
        fault.into_iter().for_each(|fault| refuse_name(name, origin, &fault, report));
        self.templates.positions.insert(name.to_owned(), position);
        self.templates.all.push(Template { is_faulty, ..template });
        self.names.push(name.to_owned());
        Some(position)
    }

    /// Checks the shape of its effects, but for the values that hold a placeholder.
    fn check(&mut self, stored: &Stored, shapes: &Shapes, report: &mut Report) -> bool {
        let problems = report.problems.len();
        let origin = stored.origin().clone().without(|member| !member.is_field("effects"));
        if shapes.slot().is_some_and(|slot| slot.is_reserved(&stored.id)) {
            refuse_name(&stored.id, stored.origin(), "effects have a field of that name", report);
        }
        self.written_out(shapes, &origin, true, report).is_whole && report.problems.len() == problems
    }

    /// The long form of a definition that has short forms.
    pub(super) fn expand(&mut self, shapes: &Shapes, written: &Origin, report: &mut Report) -> Cleaned {
        self.written_out(shapes, written, false, report)
    }

    /// As [`expand`](Self::expand), for a definition that is not kept, and so does not count towards the limit.
    pub(super) fn expand_apart(&mut self, shapes: &Shapes, written: &Origin, report: &mut Report) -> Cleaned {
        let bytes_left = self.totals.bytes_left;
        let long = self.expand(shapes, written, report);
        self.totals.bytes_left = bytes_left;
        long
    }

    fn written_out(&mut self, shapes: &Shapes, written: &Origin, is_template: bool, report: &mut Report) -> Cleaned {
        let Some(definition) = written.node() else { return clean(shapes, written.clone(), Stage::Plain, report) };
        let origin = written.for_long_form();
        let (templates, totals, open) = (&self.templates, &mut self.totals, Default::default());
        let mut expansion =
            Expansion { templates, totals, report, origin: &origin, open, is_whole: true, is_endless: false };
        let long =
            shapes.replace_in_slots(definition, &mut |slot, effect, depth| expansion.effect(slot, effect, None, depth));
        let Expansion { is_whole, .. } = { expansion };
        let origin = long.map_or(origin.clone(), |long| origin.with_node(long));
        let cleaned = clean(shapes, origin, Stage::Expanded { names: &self.names, is_template }, report);
        Cleaned { is_whole: cleaned.is_whole && is_whole, ..cleaned }
    }
}

fn refuse_name(name: &str, origin: &Origin, fault: &str, report: &mut Report) {
    report.add(|| origin.key_problem("invalid_id", format!("`{}` cannot name an effect: {fault}", clip(name))));
}
