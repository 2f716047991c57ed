//! Answers the editor's debugger about the sets of a running game. The game does nothing until it is asked.

use std::sync::Arc;
use std::time::{Duration, Instant};

use cardwright_tags::{TagHolder, TagId, TagLibrary};
use foldhash::{HashMap, HashSet};
use godot::classes::{Engine, Script};
use godot::prelude::*;
use parking_lot::Mutex;

use super::set::{SetData, TagSet, describe_origin, describe_playback};
use super::table::Table;

const CAPTURE: &str = "cardwright_tags";
/// The most sets in one answer, and the most tags and tracks of the chosen one.
const MAX_ROWS: usize = 200;
/// How long one answer may look for the nodes that hold sets.
const SEARCH_TIME: Duration = Duration::from_millis(2);

/// A walk over the scene tree that goes on from one answer to the next.
#[derive(Default)]
struct Owners {
    open: Vec<InstanceId>,
    /// For a set, the node and the variable that hold it.
    found: HashMap<InstanceId, String>,
}

pub(super) fn start_answering() {
    let owners = Mutex::new(Owners::default());
    crate::debugger::start_answering(CAPTURE, move |filter, chosen| {
        look(&mut owners.lock(), &filter.to_lowercase(), InstanceId::try_from_i64(chosen))
    });
}

pub(super) fn stop_answering() {
    crate::debugger::stop_answering(CAPTURE);
}

/// The sets whose names contain `filter`, oldest first, and all about the `chosen` one.
fn look(owners: &mut Owners, filter: &str, chosen: Option<InstanceId>) -> VarDictionary {
    let mut sets = Table::read().all::<TagSet>();
    sets.sort_by_key(|set| set.number);
    owners.search(&sets);
    let named = sets.iter().map(|set| (set, owners.name_of(set)));
    let named = Vec::from_iter(named.filter(|(_, name)| name.to_lowercase().contains(filter)));
    let row = |(set, name): &(&Arc<SetData>, String)| {
        let tags = set.state.lock().tags.view().counts.mask().iter().count() as i64;
        vdict! { "id" => set.id.map_or(0, InstanceId::to_i64), "name" => name.as_str(), "tags" => tags }
    };
    let rows: Array<VarDictionary> = named.iter().take(MAX_ROWS).map(row).collect();
    let detail = sets.iter().find(|set| set.id == chosen).map(|set| describe(set)).unwrap_or_default();
    vdict! { "sets" => &rows, "total" => named.len() as i64, "chosen" => &detail }
}

fn describe(set: &SetData) -> VarDictionary {
    let state = set.state.lock();
    let (library, view, holder) = (&*state.library.read(), state.tags.view(), state.tags.holder().ok());
    let name = |tag| library.registry().name(tag);
    let tag_row = |tag| {
        let (count, exact) = (view.counts.count(tag), view.counts.has_exact(tag));
        vdict! { "tag" => name(tag), "count" => count, "exact" => exact, "origins" => &origins(holder, library, tag) }
    };
    let tags: Array<VarDictionary> = view.counts.mask().iter().take(MAX_ROWS).map(tag_row).collect();
    let playing = holder.iter().flat_map(|holder| holder.playing()).take(MAX_ROWS);
    let tracks: Array<VarDictionary> = playing.map(|playback| describe_playback(library, playback)).collect();
    let (mut values, mut cooldowns) = (VarDictionary::new(), VarDictionary::new());
    view.values.iter().take(MAX_ROWS).for_each(|(tag, value)| values.set(name(tag), value.get()));
    let waiting = state.tags.timers().into_iter().flat_map(|timers| timers.cooldowns());
    waiting.take(MAX_ROWS).for_each(|(rule, remaining)| cooldowns.set(library.rules().name(rule), remaining));
    vdict! { "tags" => &tags, "values" => &values, "tracks" => &tracks, "cooldowns" => &cooldowns }
}

fn origins(holder: Option<&TagHolder>, library: &TagLibrary, tag: TagId) -> Array<VarDictionary> {
    let origins = holder.into_iter().flat_map(|holder| holder.origins(library, tag));
    origins.take(MAX_ROWS / 10).map(|origin| describe_origin(library, origin)).collect()
}

impl Owners {
    fn name_of(&self, set: &SetData) -> String {
        let resource = set.id.and_then(|id| Gd::<Resource>::try_from_instance_id(id).ok());
        let given = resource.map(|resource| resource.get_name().to_string()).filter(|name| !name.is_empty());
        let owner = || self.found.get(&set.id?).cloned();
        given.or_else(owner).unwrap_or_else(|| format!("TagSet {}", set.number))
    }

    fn search(&mut self, sets: &[Arc<SetData>]) {
        if self.open.is_empty() {
            let living = HashSet::from_iter(sets.iter().filter_map(|set| set.id));
            self.found.retain(|id, _| living.contains(id));
            let tree = Engine::singleton().get_main_loop().filter(|_| self.found.len() < living.len());
            let root = tree.and_then(|tree| tree.get("root").try_to::<Gd<Node>>().ok());
            self.open.extend(root.map(|root| root.instance_id()));
        }
        let start = Instant::now();
        while start.elapsed() < SEARCH_TIME
            && let Some(id) = self.open.pop()
        {
            let Some(node) = Gd::<Node>::try_from_instance_id(id).ok().filter(|node| node.is_inside_tree()) else {
                continue;
            };
            self.note_variables(&node);
            self.open.extend(Vec::from_iter(node.get_children().iter_shared()).iter().rev().map(Gd::instance_id));
        }
    }

    /// Reads only the variables that could hold a set, since reading one can run a script's getter.
    fn note_variables(&mut self, node: &Gd<Node>) {
        let Some(mut script): Option<Gd<Script>> = node.get_script() else { return };
        let variables =
            script.call("get_script_property_list", &[]).try_to::<Array<VarDictionary>>().unwrap_or_default();
        for variable in variables.iter_shared() {
            let field = |key: &str| variable.get(key).unwrap_or_default();
            let kind = field("type").try_to::<i32>().unwrap_or_default();
            if kind != VariantType::OBJECT.ord() && kind != VariantType::NIL.ord() {
                continue;
            }
            let name = field("name").to_string();
            if let Ok(set) = node.get(name.as_str()).try_to::<Gd<TagSet>>() {
                let path = node.get_path().to_string();
                self.found.entry(set.instance_id()).or_insert(format!("{}:{name}", path.trim_start_matches("/root/")));
            }
        }
    }
}
