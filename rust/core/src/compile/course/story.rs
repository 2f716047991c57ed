//! Stories. Each page becomes a definition of its own, and each option a `RUN` action, so that costs, conditions, texts
//! and previews work as they do for any other.

use super::CourseParts;
use crate::compile::compiler::{Compiler, art, shared};
use crate::compile::formula::environment::Visible;
use crate::compile::place::Place;
use crate::compile::sources::Sources;
use crate::definitions::*;
use crate::json::{Origin, Step};
use crate::package::Definition;
use crate::rules::*;
use crate::table::Id;

/// The id of a part of a story is its path, such as `wreck.options[0].page`.
fn part_id(parent: &str, list: &str, index: usize) -> String {
    format!("{parent}.{list}[{index}]")
}

fn page_id(parent: &str) -> String {
    format!("{parent}.page")
}

/// Lists every page, with the stories' first ones at the start, and adds the actions of their options.
pub(crate) fn flatten(
    mut pages: Vec<Definition<StoryDefinition>>,
    actions: &mut Vec<Definition<ActionDefinition>>,
) -> Vec<Definition<StoryDefinition>> {
    let mut done = 0;
    while let Some(page) = pages.get(done).cloned() {
        done += 1;
        let Some(story) = &page.value else { continue };
        let mut add = |id: &str, origin: &Origin, action: ActionDefinition, next: &Option<Box<StoryDefinition>>| {
            actions.push(page.part(
                id.to_owned(),
                origin.clone(),
                ActionDefinition { action_type: ActionType::Run, ..action },
            ));
            if let Some(next) = next {
                let display_name = next.display_name.as_ref().or(story.display_name.as_ref()).unwrap_or(&page.id);
                let art = next.art.clone().or(story.art.clone());
                let next = StoryDefinition { display_name: Some(display_name.clone()), art, ..(**next).clone() };
                pages.push(page.part(page_id(id), origin.child(Step::Field("page")), next));
            }
        };
        for (index, option) in story.options.iter().enumerate() {
            let id = part_id(&page.id, "options", index);
            let origin = page.origin.child(Step::Field("options")).child(Step::Index(index));
            let StoryOptionDefinition { label, description, condition, failure_reason, costs, effects, .. } =
                option.clone();
            let named = ActionDefinition { display_name: Some(label), ..ActionDefinition::default() };
            let action = ActionDefinition { description, condition, failure_reason, costs, effects, ..named.clone() };
            add(&id, &origin, action, &option.page);
            for (index, outcome) in option.outcomes.iter().enumerate() {
                // Nobody reads an outcome's text, so it needs none.
                let (description, effects) = (Some(String::new()), outcome.effects.clone());
                let origin = origin.child(Step::Field("outcomes")).child(Step::Index(index));
                let action = ActionDefinition { description, effects, ..named.clone() };
                add(&part_id(&id, "outcomes", index), &origin, action, &outcome.page);
            }
        }
    }
    pages
}

/// What follows the effects of an option or an outcome.
struct Sequel<'d> {
    encounter: Option<&'d str>,
    then: &'d [String],
    has_page: bool,
    story: Option<&'d str>,
}

impl Compiler<'_> {
    pub(super) fn page(&mut self, at: &Place, page: &StoryDefinition, parts: &mut CourseParts) -> Option<Page> {
        let options = self.each(at, "options", page.options.iter().enumerate(), |compiler, at, (index, option)| {
            compiler.story_option(at, &part_id(at.id(), "options", index), option, parts).map(Way::of)
        })?;
        Some(Page {
            name: page.display_name.as_deref().unwrap_or(at.id()).into(),
            art: art(&page.art, &page.metadata),
            text: page.text.as_str().into(),
            options: if options.is_empty() { vec![Way::of(vec![Leg::Pass])] } else { options },
            metadata: shared(&page.metadata),
        })
    }

    fn story_option(
        &mut self,
        at: &Place,
        id: &str,
        option: &StoryOptionDefinition,
        parts: &mut CourseParts,
    ) -> Option<Vec<Leg>> {
        let StoryOptionDefinition { encounter_id, then, page, story_id, outcomes, .. } = option;
        let (encounter, story) = (encounter_id.as_deref(), story_id.as_deref());
        let mut legs = self.sequel(at, id, &Sequel { encounter, then, has_page: page.is_some(), story }, parts)?;
        if outcomes.is_empty() {
            return Some(legs);
        }
        let unused = [
            ("encounterId", encounter.is_some()),
            ("then", !then.is_empty()),
            ("page", page.is_some()),
            ("storyId", story.is_some()),
        ];
        self.diagnostics.refuse_unused(at, "an option with `outcomes`", &unused);
        let entries = self.each(at, "outcomes", outcomes.iter().enumerate(), |compiler, at, (index, outcome)| {
            let StoryOutcomeDefinition { weight, encounter_id, then, page, story_id, .. } = outcome;
            let (encounter, story) = (encounter_id.as_deref(), story_id.as_deref());
            let sequel = Sequel { encounter, then, has_page: page.is_some(), story };
            let legs = compiler.sequel(at, &part_id(id, "outcomes", index), &sequel, parts);
            let weight = compiler.weight(&at.field("weight"), weight.as_ref(), Visible::GENERAL)?;
            Some(TableEntry { legs: legs?, weight, condition: None })
        })?;
        legs.push(parts.add_table(entries));
        Some(legs)
    }

    /// The legs of the option or the outcome whose action has this `id`.
    fn sequel(&mut self, at: &Place, id: &str, sequel: &Sequel, parts: &CourseParts) -> Option<Vec<Leg>> {
        let own = self.action_id(at, id).map(Leg::Action);
        let fight = self.optional(at, "encounterId", sequel.encounter, Self::fight);
        let then = self.each(at, "then", sequel.then, |compiler, at, id| compiler.run_action(at, id, parts));
        let next = match (sequel.has_page, sequel.story) {
            (true, Some(_)) => return self.diagnostics.refuse(at, "give `page` or `storyId`, not both"),
            (true, None) => Some(self.story(at, &page_id(id))?),
            (false, story) => self.optional(at, "storyId", story, Self::story)?,
        };
        Some([own?].into_iter().chain(fight?).chain(then?).chain(next).collect())
    }

    /// Each page needs some options that lead out of its story, or a run would be stuck in it.
    pub(super) fn check_stories_end(&mut self, sources: &Sources, courses: &Courses) {
        let (mut leads_to, mut ended) = (vec![Vec::new(); courses.pages.len()], Vec::new());
        for (id, page) in courses.pages.iter() {
            let lasts = page.options.iter().flat_map(|option| match option.legs[option.legs.len() - 1] {
                Leg::Table(outcomes) => {
                    courses.tables[outcomes].entries.iter().map(|entry| entry.legs[entry.legs.len() - 1]).collect()
                }
                last => vec![last],
            });
            lasts.for_each(|last| match last {
                Leg::Page(next) => leads_to[next.index()].push(id.index()),
                _ => ended.push(id.index()),
            });
        }
        let mut ends = vec![false; courses.pages.len()];
        while let Some(page) = ended.pop() {
            if !std::mem::replace(&mut ends[page], true) {
                ended.extend(&leads_to[page]);
            }
        }
        if let Some((page, _)) = sources.pages.iter().zip(ends).find(|(_, ends)| !ends) {
            let message = "this story never ends: every option leads to another page";
            self.diagnostics.refuse::<()>(&Place::of(kind::STORIES, page), message);
        }
    }
}
