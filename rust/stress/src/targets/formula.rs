//! A formula, in each of the places that see different variables. It is compiled, described and evaluated,
//! and also regrouped for the `heroscript` dialect.

use std::collections::BTreeSet;

use cardwright_core::package::MemoryFiles;
use cardwright_core::{Command, Content};
use serde_json::{Value, json};

use super::content::{cases, play_scenario};
use super::show;

/// The first byte of an input chooses the place.
const PLACES: [&str; 6] = [
    "/content/cards/c/effects/0/chainedEffects/0/formulaValue",
    "/content/cards/c/effects/0/repeatFormula",
    "/content/cards/c/cost",
    "/content/status-effects/s/triggers/0/condition",
    "/content/calculation-pipelines/p/buckets/0/formula",
    "/content/formulas/named",
];

/// It does without `standard`, which would take most of the time.
fn stage() -> Value {
    json!({
        "packages": [],
        "content": {
            "resources": { "health": { "defaultMax": 100 }, "energy": { "defaultMax": 3 } },
            "formulas": { "named": "2", "twice": "named + named" },
            "calculation-pipelines": { "p": { "channel": "effect_amount",
                "buckets": [{ "bucketId": "b", "order": 1, "operation": "Formula", "formula": "bucket.input" }] } },
            "card-zone-systems": { "z": { "zones": [
                { "zoneId": "hand", "ownerScope": "RunOwner", "ordering": "Ordered", "allowsCardPlay": true }],
                "flows": [{ "flowId": "f", "allowedInvocations": ["CardResolution"], "steps": [
                    { "stepId": "s", "operation": "Destroy", "selection": { "strategy": "Explicit" } }] }] } },
            "modes": { "m": { "cardZoneSystemId": "z", "calculationPipelineIds": ["p"], "defaults":
                { "costResource": "energy", "targetResource": "health", "actorResources": ["health", "energy"],
                    "cardZoneResolutionFlowId": "f" } } },
            "status-effects": { "s": { "triggers": [
                { "on": "ImpactReceived", "condition": "1", "effects": [{ "type": "CUE" }] }] } },
            "cards": { "c": { "cost": 1, "effects": [{ "type": "DAMAGE", "formulaValue": "twice", "repeatFormula": "1",
                "outputId": "hit", "chainedEffects": [{ "type": "MODIFY_RESOURCE", "formulaValue": "1",
                    "randomInputs": [{ "inputId": "luck", "chance": 0.5 }] }] }] } },
        },
        "actors": { "hero": { "hand": ["c"], "stats": { "power": 2 } }, "rat": { "statuses": { "s": 2 } } },
        "steps": [{ "expect": { "1": 1 } }],
    })
}

pub(super) fn run(input: &[u8]) -> bool {
    let Some((place, formula)) = input.split_first() else { return false };
    let (mut file, formula) = (stage(), String::from_utf8_lossy(formula));
    regroup(&formula);
    match PLACES.get(usize::from(*place) % (PLACES.len() + 1)) {
        Some(place) => *file.pointer_mut(place).unwrap() = json!(formula),
        None => file["steps"][0]["expect"] = json!({ formula: 1 }),
    }
    let mut has_compiled = false;
    play_scenario(file.to_string().as_bytes(), |mut session| {
        session.card(1, Some("rat")).unwrap();
        let before = session.state_hash();
        let is_played = session.submit_traced(&Command::play(1, ["rat"])).is_ok();
        assert_eq!(is_played, session.state_hash() != before);
        let pools = session.actors().into_iter().flat_map(|actor| actor.resources.into_values());
        assert!(pools.into_iter().all(|pool| pool.current.is_finite()));
        has_compiled = true;
    });
    has_compiled
}

fn regroup(formula: &str) {
    let manifest = json!({ "packageId": "old", "version": "1", "dialect": "heroscript" });
    let files = [("old/package.json", manifest), ("old/formulas.json", json!({ "f": formula }))];
    let content = Content::open(&MemoryFiles::new(files.map(|(path, document)| (path, document.to_string()))), "old");
    show(content.problems());
    if let Some(regrouped) = content.definition("formulas", "f").and_then(Value::as_str) {
        let bare = |text: &str| text.replace(['(', ')'], "");
        assert_eq!(bare(regrouped), bare(formula), "the dialect changes more than parentheses");
    }
}

pub(super) fn seeds(one_in: usize) -> Vec<Vec<u8>> {
    let mut written = BTreeSet::new();
    cases().iter().for_each(|case| gather(case, &mut written));
    let edges = [
        "if(target.resources.health.percent <= 50 && !has_tag(source, \"a.b\"), 12, 4) % 5",
        "clamp(pow(2, 1e1), -min(1, 2, 3), max(floor(.5), ceil(sqrt(abs(round(2.5)))))) / twice",
        "results.hit.target.last.applied_change * rolls.luck.success + paid.energy - parent.limited_change",
        "owner.statuses.'s'.stacks != tag_count(run, 'x') || source.zones.hand.count >= source.stats.power",
        "event.amount + stacks + event.source.alive",
        "bucket.contributions.sum + calculation.base",
    ];
    let everywhere = edges.iter().flat_map(|formula| (0..=PLACES.len()).map(move |place| (place, *formula)));
    let somewhere = written.iter().map(String::as_str).enumerate().step_by(one_in);
    everywhere.chain(somewhere).map(|(place, formula)| [&[place as u8], formula.as_bytes()].concat()).collect()
}

fn gather(value: &Value, formulas: &mut BTreeSet<String>) {
    value.as_array().into_iter().flatten().for_each(|child| gather(child, formulas));
    for (key, child) in value.as_object().into_iter().flatten() {
        if key.to_lowercase().contains("formula") || key == "condition" {
            formulas.extend(child.as_str().map(str::to_owned));
        }
        gather(child, formulas);
    }
}
