//! Courses.

use crate::compile::compiler::{Compiler, name, shared};
use crate::compile::place::Place;
use crate::definitions::StopDefinition;
use crate::rules::*;
use crate::table::Table;

type Actions = Table<ActionId, Option<Action>>;

impl Compiler<'_> {
    pub(crate) fn course(
        &mut self,
        at: &Place,
        stops: &[StopDefinition],
        actions: &Actions,
    ) -> Option<Vec<CourseStop>> {
        self.each(at, "course", stops, |compiler, at, stop| {
            let ways = if stop.options.is_empty() {
                vec![compiler.way(at, stop, actions)?]
            } else {
                let way_fields = [
                    ("encounterId", stop.encounter_id.is_some()),
                    ("encounterIds", !stop.encounter_ids.is_empty()),
                    ("actionId", stop.action_id.is_some()),
                    ("then", !stop.then.is_empty()),
                    ("opensPreparation", stop.opens_preparation),
                ];
                compiler.diagnostics.refuse_unused(at, "a stop with `options`", &way_fields);
                compiler.each(at, "options", &stop.options, |compiler, at, way| compiler.way(at, way, actions))?
            };
            Some(CourseStop { name: name(&stop.display_name), ways, metadata: shared(&stop.metadata) })
        })
    }

    fn way(&mut self, at: &Place, way: &StopDefinition, actions: &Actions) -> Option<Way> {
        self.diagnostics.refuse_unused(at, "an option", &[("options", !way.options.is_empty())]);
        let encounter = |compiler: &mut Self, at: &Place, id: &String| {
            compiler.find(at, "encounter", |names| &names.encounters, id)
        };
        let first = match (&way.encounter_id, &way.encounter_ids[..], &way.action_id) {
            (Some(id), [], None) => encounter(self, &at.field("encounterId"), id).map(|id| Leg::Fight(vec![id])),
            (None, ids @ [_, ..], None) => self.each(at, "encounterIds", ids, encounter).map(Leg::Fight),
            (None, [], Some(id)) => self.run_action(&at.field("actionId"), id, actions),
            (None, [], None) => {
                let message = "give an `encounterId`, an `actionId` or `options`; a way past needs a `displayName`";
                self.diagnostics.require(way.display_name.as_ref(), at, message).map(|_| Leg::Pass)
            }
            _ => {
                let message =
                    "give only one of `encounterId`, `encounterIds` and `actionId`; `then` lists what follows";
                self.diagnostics.refuse(at, message)
            }
        };
        let then = self.each(at, "then", &way.then, |compiler, at, id| compiler.run_action(at, id, actions));
        Some(Way {
            name: name(&way.display_name),
            legs: std::iter::once(first?).chain(then?).collect(),
            opens_preparation: way.opens_preparation,
            metadata: shared(&way.metadata),
        })
    }

    fn run_action(&mut self, at: &Place, name: &str, actions: &Actions) -> Option<Leg> {
        let id = self.action_id(at, name)?;
        let is_for_run = actions[id].as_ref()?.is_for_run;
        self.diagnostics.ensure(
            is_for_run,
            at,
            format_args!("a course uses only `RUN` actions, and `{name}` is not one"),
        )?;
        Some(Leg::Action(id))
    }
}
