//! A holder against a naive model, which goes tick by tick, keeps values in whole tenths and works everything out anew.

use std::num::NonZeroU32;

use cardwright_tags::{
    Magnitude, TagCall, TagDetail, TagEvent, TagHolder, TagLibrary, TagPace, TagReplica, TagStream, TagView,
};
use proptest::option::of;
use proptest::prelude::*;
use proptest::sample::select;
use serde_json::json;

use crate::support::{parse, try_library};

/// The parts of the tag file that vary.
#[derive(Clone, Debug)]
struct Rules {
    period: u32,
    limit: usize,
    keep: &'static str,
    renew: Option<&'static str>,
    max_ticks: u32,
    per_source: bool,
    cleansed: usize,
    steps: usize,
}

/// From the greatest, with the tenths of poise above which each is lowered.
const GRADES: [(&str, i64); 3] = [("fall", 0), ("reel", 14), ("flinch", 0)];

impl Rules {
    fn library(&self) -> TagLibrary {
        let names = ["burn", "burning", "calm", "ward", "heat", "hot", "poise", "blow", "wash", "cast"];
        let mut file = json!({
            "tags": serde_json::Map::from_iter(names.map(|name| (name.to_owned(), json!({})))),
            "values": {
                "heat": { "min": 0, "max": 6, "decay": 0.1, "delay": 2 },
                "poise": { "default": 2, "min": 0, "max": 2.5, "decay": 0.3, "delay": 9 },
            },
            "rules": {
                "stack": { "replace": {
                    "effects": "burn", "limit": self.limit, "keep": self.keep, "renew": self.renew,
                    "strength": (self.keep == "stronger").then_some("effect.power"),
                    "maxTicks": self.renew.map(|_| self.max_ticks), "perSource": self.per_source,
                } },
                "wash": { "cleanse": { "effects": { "any": ["burn", "hot"] }, "by": "wash", "limit": self.cleansed } },
                "calm": { "suspend": { "effects": "burn", "when": "calm" } },
                "hot": { "threshold": {
                    "when": { "value": "heat", "above": 2 }, "until": { "value": "heat", "atMost": 1 }, "grants": ["hot"],
                } },
                "ward": { "immunity": { "effects": "hot", "defender": "ward" } },
                "footing": {
                    "downgrade": {
                        "grades": GRADES.map(|grade| grade.0), "steps": self.steps,
                        "defender": { "value": "poise", "above": "effect.needs" },
                    },
                    "cooldown": { "effects": "blow", "ticks": 2 },
                },
                "focus": { "exclusive": {}, "interrupt": { "actor": "hot" } },
            },
            "tracks": {
                "burn": {
                    "tags": ["burn"], "ticks": 10, "period": self.period, "grants": ["burning"],
                    "changes": { "heat": "effect.power" }, "adds": { "poise": -0.3 },
                },
                "wash": { "tags": ["wash"] },
                "cast": { "tags": ["cast"], "ticks": 5, "adds": { "poise": 1.1 } },
            },
        });
        for (name, needs) in GRADES {
            file["tracks"][name] =
                json!({ "tags": ["blow"], "values": { "needs": tenths(needs) }, "changes": { "poise": -0.7 } });
        }
        try_library(file).unwrap()
    }
}

fn tenths(number: i64) -> Magnitude {
    format!("{number}e-1").parse().unwrap()
}

#[derive(Clone, Debug)]
struct Burn {
    handle: u64,
    source: &'static str,
    power: i64,
    /// The rate, in halves.
    halves: u32,
    age: u32,
    left: u32,
}

#[derive(Clone, Copy, Default)]
struct Value {
    tenths: i64,
    wait: u32,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Heat {
    #[default]
    Low,
    High,
    Washed,
}

#[derive(Default)]
struct Model {
    burns: Vec<Burn>,
    handles: u64,
    is_calm: bool,
    is_warded: bool,
    heat: Value,
    poise: Value,
    level: Heat,
    cooldown: u32,
    casting: u32,
    pulses: usize,
}

impl Model {
    fn is_hot(&self) -> bool {
        self.level == Heat::High && !self.is_warded
    }

    fn burning(&self) -> usize {
        if self.is_calm { 0 } else { self.burns.len() }
    }

    fn poise(&self) -> i64 {
        (self.poise.tenths - 3 * self.burning() as i64 + if self.casting > 0 { 11 } else { 0 }).clamp(0, 25)
    }

    fn set_heat(&mut self, tenths: i64) {
        self.heat = Value { tenths: tenths.clamp(0, 60), wait: 2 };
    }

    fn settle(&mut self) {
        self.level = match (self.level, self.heat.tenths) {
            (_, ..=10) => Heat::Low,
            (Heat::Low, 21..) => Heat::High,
            (level, _) => level,
        };
        if self.is_hot() {
            self.casting = 0;
        }
    }

    fn tick(&mut self, rules: &Rules) {
        for (value, rest, step) in [(&mut self.heat, 0, 1), (&mut self.poise, 20, 3)] {
            match value.wait {
                0 => value.tenths += (rest - value.tenths).clamp(-step, step),
                _ => value.wait -= 1,
            }
        }
        for index in 0..self.burns.len() {
            let burn = &mut self.burns[index];
            (burn.age, burn.left) = (burn.age + 1, burn.left - 1);
            let Burn { age, halves, power, .. } = *burn;
            let pulses_by = |age: u32| age * halves / (2 * rules.period);
            for _ in 0..if self.is_calm { 0 } else { pulses_by(age) - pulses_by(age - 1) } {
                self.set_heat(self.heat.tenths + power);
                self.pulses += 1;
            }
        }
        self.burns.retain(|burn| burn.left > 0);
        (self.cooldown, self.casting) = (self.cooldown.saturating_sub(1), self.casting.saturating_sub(1));
        self.settle();
    }

    /// Says whether it lands.
    fn burn(&mut self, rules: &Rules, new: Burn) -> bool {
        let new = Burn { handle: self.handles + 1, ..new };
        let is_rival = |burn: &Burn| !rules.per_source || burn.source == new.source;
        let mut rivals = Vec::from_iter(self.burns.iter().filter(|burn| is_rival(burn)).chain([&new]));
        rivals.sort_by_key(|burn| match rules.keep {
            "newer" => (0, burn.handle),
            "older" => (-(burn.handle as i64), 0),
            "longer" => (burn.left.into(), burn.handle),
            _ => (burn.power, burn.handle),
        });
        let loser = (rivals.len() > rules.limit).then(|| rivals[0].handle);
        if loser == Some(new.handle) && rules.renew.is_none() {
            return false;
        }
        self.burns.retain(|burn| Some(burn.handle) != loser);
        for burn in self.burns.iter_mut().filter(|burn| is_rival(burn) && rules.renew.is_some()) {
            let wanted = if rules.renew == Some("extend") { burn.left + new.left } else { new.left };
            burn.left = burn.left.max(wanted.min(rules.max_ticks));
        }
        if loser != Some(new.handle) {
            self.handles += 1;
            self.burns.push(new);
        }
        true
    }

    fn wash(&mut self, rules: &Rules) {
        self.handles += 1;
        if rules.cleansed > self.burns.len() && self.is_hot() {
            self.level = Heat::Washed;
        }
        self.burns.truncate(self.burns.len().saturating_sub(rules.cleansed));
    }

    /// The grade that lands.
    fn blow(&mut self, rules: &Rules, first: usize) -> Option<&'static str> {
        let mut grade = first;
        while grade < 2 && grade - first < rules.steps && self.poise() > GRADES[grade].1 {
            grade += 1;
        }
        (self.cooldown == 0).then(|| {
            (self.handles, self.cooldown) = (self.handles + 1, 2);
            self.poise = Value { tenths: (self.poise.tenths - 7).max(0), wait: 9 };
            GRADES[grade].0
        })
    }

    fn may_cast(&self) -> bool {
        self.casting == 0 && !self.is_hot()
    }
}

#[derive(Clone, Debug)]
enum Step {
    Burn { source: &'static str, power: i64, ticks: Option<u32>, halves: u32 },
    Wash,
    Blow(usize),
    Cast,
    ToggleCalm,
    ToggleWard,
    SetHeat(i64),
    Advance(u32),
    SaveAndRestore,
}

fn rules() -> impl Strategy<Value = Rules> {
    let (keep, renew) = (select(&["newer", "older", "longer", "stronger"][..]), of(select(&["refresh", "extend"][..])));
    (1..5_u32, 1..4_usize, keep, renew, 5..40_u32, any::<bool>(), 1..4_usize, 1..3_usize).prop_map(
        |(period, limit, keep, renew, max_ticks, per_source, cleansed, steps)| Rules {
            period,
            limit,
            keep,
            renew,
            max_ticks,
            per_source,
            cleansed,
            steps,
        },
    )
}

fn steps() -> impl Strategy<Value = Step> {
    let burn = (select(&["imp", "lava"][..]), 1..9_i64, of(1..20_u32), select(&[1, 2, 2, 3, 8_u32][..]));
    prop_oneof![
        5 => burn.prop_map(|(source, power, ticks, halves)| Step::Burn { source, power, ticks, halves }),
        2 => (0..3_usize).prop_map(Step::Blow),
        5 => select(vec![Step::Wash, Step::Cast, Step::ToggleCalm, Step::ToggleWard, Step::SaveAndRestore]),
        1 => (-5..70_i64).prop_map(Step::SetHeat),
        5 => prop_oneof![9 => 0..6_u32, 1 => 0..90_u32].prop_map(Step::Advance),
    ]
}

/// Takes one step on both sides, which must agree on what is allowed.
fn take(step: Step, rules: &Rules, model: &mut Model, library: &TagLibrary, holder: &mut TagHolder) {
    let (tag, track) = (|name| library.registry().require(name).unwrap(), |name| library.track_id(name).unwrap());
    let mut toggle = |name, is_held: &mut bool| {
        *is_held = !*is_held;
        if *is_held { holder.add(library, tag(name), 1) } else { holder.remove(library, tag(name), 1) }.unwrap();
    };
    match step {
        Step::ToggleCalm => toggle("calm", &mut model.is_calm),
        Step::ToggleWard => toggle("ward", &mut model.is_warded),
        Step::Burn { source, power, ticks, halves } => {
            let pace = TagPace::new(ticks.and_then(NonZeroU32::new), tenths(5 * i64::from(halves))).unwrap();
            let call = TagCall { source: source.into(), numbers: [("power".into(), tenths(power))].into(), pace };
            let burn =
                Burn { handle: 0, source, power, halves, age: 0, left: ticks.unwrap_or(20_u32.div_ceil(halves)) };
            assert_eq!(holder.apply_effect(library, track("burn"), None, call).is_ok(), model.burn(rules, burn));
        }
        Step::Wash => {
            model.wash(rules);
            holder.apply_effect(library, track("wash"), None, "").unwrap();
        }
        Step::Blow(grade) => {
            let landed = holder.apply_effect(library, track(GRADES[grade].0), None, "").ok();
            assert_eq!(landed.map(|played| library.track(played.track).name()), model.blow(rules, grade));
        }
        Step::Cast => {
            assert_eq!(holder.start_action(library, track("cast"), None, "").is_ok(), model.may_cast());
            if model.may_cast() {
                (model.handles, model.casting) = (model.handles + 1, 5);
            }
        }
        Step::SetHeat(heat) => {
            model.set_heat(heat);
            holder.set_value(library, tag("heat"), tenths(heat)).unwrap();
        }
        Step::Advance(ticks) => {
            (0..ticks).for_each(|_| model.tick(rules));
            holder.advance(library, ticks).unwrap();
        }
        Step::SaveAndRestore => {
            let save = parse(serde_json::to_value(holder.save(library)).unwrap());
            holder.restore(library, &save).unwrap();
            assert_eq!(holder.events(), []);
        }
    }
    model.settle();
}

/// Applies the events to what a listener knew, each of which must start from where the last one ended.
fn listen(told: &mut TagView, counts: &mut [u32], events: &[TagEvent]) {
    for event in events {
        match *event {
            TagEvent::Value(change) => {
                assert_eq!(told.values.get(change.tag), change.before);
                told.values.set(change.tag, change.after);
            }
            TagEvent::Changed(change) => {
                assert_eq!(std::mem::replace(&mut counts[change.tag.index()], change.after), change.before);
            }
            _ => {}
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(256))]

    #[test]
    fn values_grades_replacement_and_cadence_follow_the_model(
        rules in rules(),
        script in prop::collection::vec(steps(), 1..60),
    ) {
        let library = &rules.library();
        let (mut holder, mut model) = (TagHolder::new(library), Model::default());
        model.poise.tenths = 20;
        let (mut told, mut told_counts) = (holder.view().clone(), vec![0; library.registry().len()]);
        let (mut stream, mut replica) = (TagStream::new(TagDetail { counts: true, values: true }), TagReplica::default());
        let (tag, cast) = (|name| library.registry().require(name).unwrap(), library.track_id("cast").unwrap());
        for step in script {
            take(step, &rules, &mut model, library, &mut holder);
            let (view, burns) = (holder.view(), holder.playing().iter().filter(|playback| !playback.is_action()));
            prop_assert_eq!(
                Vec::from_iter(burns.map(|playback| (playback.handle.0, playback.duration(library).unwrap() - playback.elapsed))),
                Vec::from_iter(model.burns.iter().map(|burn| (burn.handle, burn.left)))
            );
            prop_assert_eq!(["heat", "poise"].map(|name| view.values.get(tag(name))), [model.heat.tenths, model.poise()].map(tenths));
            prop_assert_eq!((view.counts.count(tag("burning")) as usize, view.counts.has(tag("hot"))), (model.burning(), model.is_hot()));
            prop_assert_eq!(holder.running_actions().count(), usize::from(model.casting > 0));

            let pulses = holder.events().iter().filter(|event| matches!(event, TagEvent::Pulse { .. }));
            prop_assert_eq!(pulses.count(), std::mem::take(&mut model.pulses));
            listen(&mut told, &mut told_counts, holder.events());
            prop_assert_eq!(&told.values, &view.values);
            prop_assert_eq!(&told_counts, &Vec::from_iter(library.registry().names().map(|name| view.counts.count(tag(name)))));

            let mut latecomer = TagReplica::default();
            if let Some(delta) = stream.update(library, view, Some(&holder)) {
                replica.receive(library, &delta).unwrap();
            }
            latecomer.receive(library, &stream.snapshot(library)).unwrap();
            for observer in [&replica, &latecomer] {
                prop_assert_eq!(observer.view(), view);
                prop_assert_eq!(observer.check_action(library, cast, None, &TagCall::default()).is_ok(), model.may_cast());
            }
        }
    }
}
