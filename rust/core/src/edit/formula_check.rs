//! Checks a formula as it is typed, by compiling just the definition that it would stand in.

use super::fields::{COLLECTION, Field};
use super::{PackageEditor, kind_named, last_field};
use crate::json::{self, Limits, Node, Step};
use crate::package::OVERRIDE;
use crate::rules::FormulaTrial;
use crate::{Content, Problem};

impl PackageEditor {
    /// What would be wrong with `text` at `path` in the definition. Its names are those of `content`, the package as
    /// it last compiled.
    pub fn check_formula(
        &self,
        content: &Content,
        kind: &str,
        id: &str,
        path: &[Step],
        text: &str,
    ) -> Result<(), String> {
        let (kind, found) = (kind_named(kind)?, self.require(kind, id)?);
        let definition = self.patched(found)?.updated(path, Some(&Node::string(text)))?;
        // Parsed anew, so that each value has a place by which to tell its problems from those of the others.
        let written = Node::object([definition]).to_line();
        let file = json::parse("", written.as_bytes(), &mut Limits::file()).map_err(|problem| problem.message)?;
        let origin = file.child(Step::Field(id));
        let place = path.iter().fold(origin.clone(), |place, &step| place.child(step)).problem(&[], "", String::new());

        let origin = origin.without(|member| member.is_field(kind.id_field) || member.is_field(OVERRIDE));
        let (definition, mut problems) = self.language.library.lock().store_apart(kind, id, origin);
        let is_collection = Field::named(kind.name, last_field(path)).holds == COLLECTION;
        let trial = FormulaTrial { kind: kind.name, definition: &definition, text, is_collection };
        problems.extend(content.any_rules().map_err(|error| error.message)?.variants.compiler().try_formula(trial));
        match problems
            .into_iter()
            .find(|problem| problem.is_error() && (problem.path == place.path || problem.line == 0))
        {
            Some(Problem { message, suggestion: Some(meant), .. }) => {
                Err(format!("{message}; did you mean `{meant}`?"))
            }
            Some(Problem { message, .. }) => Err(message),
            None => Ok(()),
        }
    }
}
