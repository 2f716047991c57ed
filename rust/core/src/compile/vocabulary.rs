//! Keywords, and the other things that only text needs to know.

use super::compiler::{Compiler, label, name};
use super::place::Place;
use crate::definitions::*;
use crate::package::Definition;
use crate::rules::*;

impl Compiler<'_> {
    pub(super) fn vocabulary(&self, keywords: &[Definition<KeywordDefinition>]) -> Vocabulary {
        let keywords = keywords.iter().filter_map(|keyword| {
            let KeywordDefinition { display_name, plural, description, placement } = keyword.value.as_ref()?;
            Some(Keyword {
                label: label(SourceKind::Mode, &keyword.id, display_name),
                plural: name(plural),
                description: name(description),
                placement: placement.unwrap_or(if plural.is_some() { Placement::None } else { Placement::Last }),
            })
        });
        let enabled = self.mode.enabled_pipelines.iter().filter_map(|id| self.mode.pipelines.get(*id)?.as_ref());
        let bucket_operations = enabled.flat_map(|pipeline| {
            let buckets = pipeline.math.buckets.iter();
            buckets
                .filter_map(|bucket| Some((pipeline.channel, self.names.buckets.id(&bucket.name)?, bucket.operation)))
        });
        Vocabulary {
            keywords: keywords.collect(),
            bucket_operations: bucket_operations.collect(),
            cost_resource: self.mode.cost_resource,
            harmful_tags: self.mode.harmful_tags.clone(),
            named_statuses: Default::default(),
        }
    }

    pub(super) fn arrivals(&mut self, at: &Place, zone: &ZoneDefinition) -> Option<Vec<Arrival>> {
        self.each(at, "arrivals", &zone.arrivals, |compiler, at, arrival| {
            Some(Arrival {
                from: compiler.optional(at, "sourceZoneId", arrival.source_zone_id.as_deref(), Self::zone_id)?,
                by_effect: arrival.by_effect,
                description: arrival.description.as_str().into(),
            })
        })
    }
}
