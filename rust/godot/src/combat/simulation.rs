//! `CombatSimulation`: a bot's fights or whole runs, in the background.

use cardwright_core::Content;
use cardwright_core::sim::{CardWorth, Change, Job, Settings, Shard, Simulation};
use godot::prelude::*;
use serde_json::Value;

use super::content::CombatContent;
use super::fault::{Fault, OPENING, READING};
use super::frames;
use super::options::{Keys, Options};
use super::views::{CombatSimulationResult, View};
use crate::convert::{to_dictionary, to_json};

const OPTIONS: &[&str] = &[
    "encounter",
    "count",
    "seed",
    "bot",
    "effort",
    "loadout",
    "decks",
    "difficulty",
    "modifiers",
    "excluded_cards",
    "excluded_relics",
    "cards",
    "max_rounds",
    "first",
    "threads",
    "versus",
    "worth",
];
const RIVAL_OPTIONS: &[&str] = &["content", "loadout", "bot", "effort"];
/// Godot has a browser keep only a few threads ready, and only in a build with threads.
const MOST_THREADS: u64 = match (cfg!(target_family = "wasm"), cfg!(feature = "threads")) {
    (true, false) => 0,
    (true, true) => 3,
    (false, _) => 1024,
};
const USUAL_COUNT: u64 = 1000;
/// The most that an int holds.
const MAX_NUMBER: u64 = i64::MAX as u64;

/// A bot playing many fights or whole runs, on threads of its own or for a few milliseconds in each frame.
///
/// Poll `is_done()` and `get_progress()` from `_process()`. Dropping the last reference cancels it.
#[derive(GodotClass)]
#[class(no_init, tool, base = RefCounted)]
struct CombatSimulation {
    job: Job,
}

#[godot_api]
impl CombatSimulation {
    /// Begins and returns at once, or returns null. The results are the same for any number of threads.
    ///
    /// With the option `encounter` it plays that fight, and without it whole runs along the run's course. The others
    /// are `count` (1000), `seed` (0), `bot` (`random`, `greedy` or `search`), `effort` (10), `cards` (true to count
    /// each card), `max_rounds` (200), `first` (0), `threads` (all cores but one; 0 plays a little in each
    /// frame), and those of `CombatSession.start()`, such as `loadout`. `versus` gives another `content`, `loadout`, `bot` or `effort` to
    /// compare with on the same seeds. `worth` lists the ids of cards to measure, or is true for all: see `get_worth()`.
    #[func]
    fn start(
        content: Option<Gd<CombatContent>>,
        run: StringName,
        #[opt(default = Options::default())] options: Options,
    ) -> Option<Gd<CombatSimulation>> {
        OPENING.attempt(|| {
            let mut keys = Keys::of(&options.to_godot(), OPTIONS)?;
            let count = keys.whole("count", 1..=MAX_NUMBER)?.unwrap_or(USUAL_COUNT);
            let first = keys.whole("first", 0..=MAX_NUMBER)?.unwrap_or(0);
            let spare_cores = || std::thread::available_parallelism().map_or(1, |cores| cores.get().max(2) as u64 - 1);
            let threads = keys.whole("threads", 0..=1024)?.unwrap_or_else(spare_cores).min(MOST_THREADS);
            let simulation = prepare(content, &run.to_string(), keys)?;
            let job = Job::start(simulation, first..first + count, threads, |_| {}).map_err(Fault::no_threads)?;
            let simulation = Gd::from_object(Self { job });
            if threads == 0 {
                Callable::from_object_method(&simulation, "_poll").call_deferred(&[]);
            }
            Ok(Some(simulation))
        })
    }

    /// Why this thread's last `start()` returned null, as `code: message`; otherwise empty.
    #[func]
    fn get_open_error() -> GString {
        OPENING.text()
    }

    /// Why this thread's last `get_result()` returned null, or a report was empty, as `code: message`; otherwise empty.
    #[func]
    fn get_read_error() -> GString {
        READING.text()
    }

    /// The share that has been played, from 0 to 1.
    #[func]
    fn get_progress(&self) -> f64 {
        self.play_on();
        self.job.progress()
    }

    /// Whether it has stopped, complete or cancelled.
    #[func]
    fn is_done(&self) -> bool {
        self.play_on();
        self.job.is_done()
    }

    /// For Cardwright's own use: plays on in each frame, where there are no threads.
    #[func(gd_self)]
    fn _poll(this: Gd<Self>) {
        let is_done = this.bind().is_done();
        frames::keep_calling(&Callable::from_object_method(&this, "_poll"), !is_done);
    }

    /// Stops it within moments. What was finished until then stays in the result.
    #[func]
    fn cancel(&self) {
        self.job.cancel();
    }

    /// Blocks until it is done, as a test or a tool may want to.
    #[func]
    fn wait(&self) {
        self.job.wait();
    }

    /// The figures of what has been played so far. Null only after a fault in Cardwright.
    #[func]
    fn get_result(&self) -> Option<Gd<CombatSimulationResult>> {
        READING.attempt(|| {
            let (tally, is_complete) = self.job.tally();
            let mut summary = tally.summary();
            // Thousands of cards as dictionaries would take several frames.
            summary.worth.clear();
            let mut fields = in_snake_case(serde_json::to_value(summary).unwrap_or_default());
            for side in ["", "/versus"] {
                if let Some(Value::Object(side)) = fields.pointer_mut(side) {
                    side.extend([("count".into(), tally.count().into()), ("is_complete".into(), is_complete.into())]);
                }
            }
            Ok(Some(View::from_fields(to_dictionary(&fields))))
        })
    }

    /// What one more copy of a card of the option `worth` changes, so far; empty until something has been played.
    ///
    /// It has the card's `id`, `name` and `cost`, the `count` of seeds, a `refusal` if the deck cannot take it,
    /// `faulty_fights` and the first `fault`. Each of `win_rate`, `health` and `objective` is null, or has the change's
    /// `value`, `low` and `high`, what is `typical` of the cost, and whether it is a `strong` or `weak` `outlier`.
    #[func]
    fn get_worth(&self, card: StringName) -> VarDictionary {
        READING.attempt(|| {
            let id = card.to_string();
            let card = self.job.tally().0.worth().into_iter().find(|card| *card.id == *id);
            let card = card.ok_or_else(|| Fault::argument(format!("the worth of `{id}` has not been measured")))?;
            Ok(to_dictionary(&in_snake_case(serde_json::to_value(card).unwrap_or_default())))
        })
    }

    /// Every card's change in one measure, `win_rate`, `health` or `objective`, with the best card first.
    ///
    /// It is a Dictionary of packed arrays, with one entry for each card: `id`, `name`, `cost`, `refusal`, `fault`,
    /// `outlier`, `value`, `low`, `high` and `typical`. A text that is missing is empty, and such a number is NAN.
    #[func]
    fn get_worth_table(&self, measure: StringName) -> VarDictionary {
        READING.attempt(|| {
            let change: fn(&CardWorth) -> Option<Change> = match measure.to_string().as_str() {
                "win_rate" => |card| card.win_rate,
                "health" => |card| card.health,
                "objective" => |card| card.objective,
                _ => return Err(Fault::argument(format!("`{measure}` is not win_rate, health or objective"))),
            };
            Ok(worth_table(self.job.tally().0.worth(), change))
        })
    }

    /// The results as a table in CSV; empty until it is complete.
    #[func]
    fn get_csv(&self) -> GString {
        READING.attempt(|| Ok(GString::from(&self.shard()?.report().csv())))
    }

    /// A report with charts, as one self-contained page of HTML; empty until it is complete. The web lacks it.
    #[cfg(not(target_family = "wasm"))]
    #[func]
    fn get_html(&self) -> GString {
        READING.attempt(|| Ok(GString::from(&self.shard()?.report().html())))
    }

    /// The text of a shard file, for `cardwright merge`; empty until it is complete.
    #[func]
    fn get_shard(&self) -> GString {
        READING.attempt(|| Ok(GString::from(&self.shard()?.text())))
    }
}

impl CombatSimulation {
    /// Polling does this too, or a loop that polls and lets no frame pass would never end.
    fn play_on(&self) {
        frames::slice().into_iter().for_each(|has_time| self.job.run_while(has_time));
    }

    fn shard(&self) -> Result<Shard, Fault> {
        self.job.shard().ok_or_else(|| Fault::argument("the simulation is not complete".to_owned()))
    }
}

fn worth_table(mut cards: Vec<CardWorth>, change: fn(&CardWorth) -> Option<Change>) -> VarDictionary {
    let rank = |card: &CardWorth| change(card).map_or(f64::MIN, |change| change.estimate.value);
    cards.sort_by(|a, b| rank(b).total_cmp(&rank(a)));
    let texts = |text: &dyn Fn(&CardWorth) -> Option<&str>| {
        cards.iter().map(|card| GString::from(text(card).unwrap_or_default())).collect::<PackedStringArray>()
    };
    let numbers = |number: fn(Change) -> Option<f64>| {
        cards.iter().map(|card| change(card).and_then(number).unwrap_or(f64::NAN)).collect::<PackedFloat64Array>()
    };
    vdict! {
        "id" => &texts(&|card| Some(&card.id)),
        "name" => &texts(&|card| Some(&card.name)),
        "cost" => &texts(&|card| Some(&card.cost)),
        "refusal" => &texts(&|card| card.refusal.as_deref()),
        "fault" => &texts(&|card| Some(&card.fault.as_ref()?.error.message)),
        "outlier" => &texts(&|card| change(card)?.outlier),
        "value" => &numbers(|change| Some(change.estimate.value)),
        "low" => &numbers(|change| Some(change.estimate.interval?.low)),
        "high" => &numbers(|change| Some(change.estimate.interval?.high)),
        "typical" => &numbers(|change| change.typical),
    }
}

/// The ids that the option `worth` stands for.
fn cards_to_measure(content: &Content, worth: &Variant) -> Result<Vec<String>, Fault> {
    let wrong = || Fault::argument(format!("`worth` must be a bool or a list of ids, not `{worth}`"));
    match to_json(worth).map_err(|_| wrong())? {
        Value::Bool(true) => Ok(content.ids("cards").into_iter().map(str::to_owned).collect()),
        Value::Bool(false) => Ok(Vec::new()),
        ids => serde_json::from_value(ids).map_err(|_| wrong()),
    }
}

fn prepare(content: Option<Gd<CombatContent>>, run: &str, mut keys: Keys) -> Result<Simulation, Fault> {
    let mut settings = Settings::default();
    keys.bot(&mut settings)?;
    settings.encounter = keys.text("encounter")?.filter(|id| !id.is_empty());
    settings.counts_cards = keys.take("cards", "a bool")?.unwrap_or(false);
    settings.max_rounds =
        keys.whole("max_rounds", 1..=u32::MAX.into())?.map_or(settings.max_rounds, |rounds| rounds as u32);
    let (rival, worth) = (keys.value("versus"), keys.value("worth"));
    settings.start = keys.start_options()?;
    let (ours, _) = CombatContent::given(content.clone())?;
    settings.worth = worth.map(|worth| cards_to_measure(&ours, &worth)).transpose()?.unwrap_or_default();
    let simulation = Simulation::with(&ours, run, &settings)?;
    settings.worth.clear();
    let Some(rival) = rival else { return Ok(simulation) };
    let wrong = |_| Fault::argument(format!("`versus` must be a Dictionary, not `{rival}`"));
    let mut keys = Keys::of(&rival.try_to().map_err(wrong)?, RIVAL_OPTIONS)?;
    keys.bot(&mut settings)?;
    let (content, _) = CombatContent::given(keys.take("content", "a CombatContent")?.or(content))?;
    settings.start.loadout = keys.start_options()?.loadout.or(settings.start.loadout);
    Ok(simulation.versus(Simulation::with(&content, run, &settings)?))
}

/// Renames every key from camel case, as the command line spells it. That is safe, since no key of a summary comes from
/// content.
fn in_snake_case(value: Value) -> Value {
    let rename = |key: &str| {
        let spell = |letter: char| letter.is_ascii_uppercase().then_some('_').into_iter().chain(letter.to_lowercase());
        key.chars().flat_map(spell).collect::<String>()
    };
    match value {
        Value::Array(items) => items.into_iter().map(in_snake_case).collect(),
        Value::Object(fields) => fields.into_iter().map(|(key, value)| (rename(&key), in_snake_case(value))).collect(),
        other => other,
    }
}
