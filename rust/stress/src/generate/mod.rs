//! Valid games made at random, so that tests meet combinations that nobody thought of.

mod board;
mod campaign;
mod pitfalls;
mod rare;
mod zones;

use cardwright_core::Content;
use cardwright_core::package::MemoryFiles;
use serde_json::{Value, json};

use crate::Dice;

const CARDS: [&str; 8] = ["test", "a", "b", "c", "d", "e", "f", "g"];
const UPGRADES: [&str; 3] = ["sharp", "coated", "odd"];
const TAGS: [&str; 8] = ["attack", "attack", "skill", "exhaust", "retain", "ethereal", "innate", "curse"];
const STATUSES: [&str; 9] = ["x", "y", "z", "strength", "weak", "vulnerable", "poison", "thorns", "stun"];
const EVENTS: [&str; 9] = [
    "CardPlayed",
    "ImpactDealt",
    "ImpactReceived",
    "ResourceChanged",
    "StatusApplied",
    "StatusRemoved",
    "Defeat",
    "BeforeApplication",
    "BeforeDefeat",
];
const RARE_EVENTS: [&str; 7] = ["omen", "BeforePlay", "Shuffled", "CardGained", "CardCreated", "Idle", "BeforeMove"];

/// Makes games.
pub struct Generator {
    dice: Dice,
    /// Whether effects may refer to all that a campaign defines.
    is_rich: bool,
}

/// Compiles definitions, by kind and id, on top of `standard` unless they have a `package`.
pub fn package(mut definitions: Value) -> Content {
    if definitions["package"].is_null() {
        definitions["package"] = json!({ "packageId": "game", "version": "1.0.0", "dependencies": ["standard"] });
    }
    let files = definitions.as_object().into_iter().flatten();
    Content::open(&MemoryFiles::new(files.map(|(kind, all)| (format!("game/{kind}.json"), all.to_string()))), "game")
}

/// An `Amount` parameter whose `total` is dealt in whole shares through the standard pipeline.
pub fn budget(total: u32) -> Value {
    json!({ "parameter": "Amount", "flatValue": total, "channel": "effect_amount", "unitId": "scalar",
        "pipelineId": "standard_amount", "stageIds": ["impact"],
        "distribution": { "sourceStageIds": ["origin"], "allocation": { "mode": "Quantized", "quantum": 1 } } })
}

/// What the place of an effect allows.
#[derive(Clone, Copy, Default)]
struct Place {
    depth: u32,
    in_reaction: bool,
    parent_hits_group: bool,
}

impl std::ops::Deref for Generator {
    type Target = Dice;

    fn deref(&self) -> &Dice {
        &self.dice
    }
}

impl std::ops::DerefMut for Generator {
    fn deref_mut(&mut self) -> &mut Dice {
        &mut self.dice
    }
}

impl Generator {
    /// The same seed gives the same games.
    pub fn new(seed: u64) -> Self {
        Self { dice: Dice::new(seed), is_rich: false }
    }

    /// Five innate cards, `test` among them, over a hidden pile of three. Nothing else is left to chance before the
    /// first play, so all seeds begin alike as far as the player can see.
    pub fn game(&mut self) -> Value {
        let mut game =
            json!({ "actions": { "move": { "tags": ["attack"], "effects": self.effects(Place::default()) } } });
        for (index, id) in CARDS.into_iter().enumerate() {
            let tags = [if index < 5 { "innate" } else { "buried" }, self.pick(&["attack", "skill"])];
            game["cards"][id] =
                json!({ "cost": self.below(2), "tags": tags, "effects": self.effects(Place::default()) });
        }
        game["cards"]["a"]["values"] = json!({ "wear": 1 });
        for id in &STATUSES[..3] {
            game["status-effects"][id] = self.status();
        }
        for id in ["hero", "foe", "second"] {
            game["entities"][id] = json!({ "resources": { "health": 5 + self.below(if id == "hero" { 90 } else { 30 }) },
                "statuses": { self.pick(&STATUSES[..3]): 1 + self.below(3) } });
        }
        game["entities"]["foe"]["ai"] = json!({ "moves": ["move"] });
        game
    }

    fn status(&mut self) -> Value {
        let in_reaction = !self.one_in(4);
        let mut trigger = json!({ "effects": self.effects(Place { in_reaction, ..Place::default() }) });
        if in_reaction {
            let on = if self.is_rich && self.one_in(3) { self.pick(&RARE_EVENTS) } else { self.pick(&EVENTS) };
            trigger["on"] = json!(on);
            trigger["subject"] = json!(self.pick(&["Self", "Self", "Allies", "Enemies"]));
            trigger["reentrant"] = json!(self.one_in(10));
            trigger["cancel"] = json!(on.starts_with("Before") && self.one_in(3));
            trigger["limit"] = json!({ "count": self.pick(&[1, 3, 1000]), "per": "Turn" });
            if self.is_rich && trigger["cancel"] == false && self.one_in(2) {
                match on {
                    "BeforeApplication" => {
                        trigger["amount"] = json!(self.pick(&["event.amount - 1", "event.amount * 1.5"]))
                    }
                    "BeforeMove" => trigger["redirect"] = json!(self.pick(&["to-exhaust", "to-top", "to-hand"])),
                    "BeforeDefeat" | "BeforePlay" | "Idle" => {}
                    _ => trigger["deferred"] = json!(true),
                }
            }
        } else {
            trigger["boundary"] = json!(self.pick(&["EndActivation", "EndRound"]));
        }
        json!({ "triggers": [trigger], "stacking": self.pick(&["Add", "Replace", "Highest", "Independent"]),
            "defaultDuration": self.pick(&[-1, 1, 2]), "durationTickBoundary": "EndRound" })
    }

    fn effects(&mut self, place: Place) -> Vec<Value> {
        (0..=self.below(2)).map(|_| self.effect(place)).collect()
    }

    fn effect(&mut self, place: Place) -> Value {
        if self.is_rich && self.one_in(2) {
            return self.rare_effect(place);
        }
        let other = if place.in_reaction { "EVENT_SOURCE" } else { "HIGHEST_RESOURCE_ENEMY" };
        let target = self.pick(&["TARGET", "TARGET", "SELF", "RANDOM_ENEMY", "ALL_ENEMIES", "ALL_ALLIES", other]);
        let (is_child, hits_group) = (place.depth > 0, target.starts_with("ALL"));
        let mut effect = match self.below(10) {
            0 | 1 => json!({ "type": "APPLY_STATUS", "statusId": self.pick(&STATUSES) }),
            2 => json!({ "type": "DISPEL_STATUS", "dispel": { "maximumInstances": 1 } }),
            3 => {
                json!({ "type": "CARD_ZONE_FLOW", "cardZoneFlowId": self.pick(&["draw", "discard-random", "discard"]) })
            }
            4 => json!({ "type": "MODIFY_RESOURCE", "targetResource": "block", "flatValue": 2 }),
            5 | 6 if !hits_group => json!({ "type": "DAMAGE", "parameters": [budget(self.below(12) as u32)] }),
            7 => {
                json!({ "type": "DAMAGE", "formulaValue": self.pick(&["1 + rolls.luck.success", "2 / rolls.luck.success"]),
                "randomInputs": [{ "inputId": "luck", "chance": 0.9, "scope": self.pick(&["Action", "ParentProc", "Impact"]) }] })
            }
            _ => json!({ "type": self.pick(&["DAMAGE", "DAMAGE", "HEAL"]), "flatValue": self.below(6) }),
        };
        effect["target"] = json!(target);
        if effect.get("parameters").is_some() && is_child && !place.parent_hits_group && self.one_in(2) {
            effect["parameters"][0]["distribution"]["scope"] = json!("ParentSequence");
        } else {
            effect["repeat"] = json!(self.pick(&[1, 1, 2, 3]));
        }
        effect["targetLoss"] = match self.pick(&["Fail", "Skip", "StopRepeat", "Retarget"]) {
            "Retarget" => json!({ "policy": "Retarget", "retarget": "RANDOM_ENEMY" }),
            policy => json!({ "policy": policy }),
        };
        if self.one_in(5) {
            effect["chance"] = json!(0.5);
            effect["chanceScope"] =
                json!(self.pick(&["PerEffect", "PerTarget", "PerSequence", "PerAction", "PerProc"]));
        }
        if self.one_in(6) {
            effect["condition"] = json!(self.pick(&["repeat_index", "target.resources.health.percent > 50"]));
        }
        if is_child {
            effect["childTiming"] = json!(self.pick(&["AfterParentImpact", "BeforeParentImpact"]));
            effect["executionScope"] = json!(self.pick(&["EveryInvocation", "OncePerAction", "OncePerParentProc"]));
        }
        if place.depth < 2 && self.one_in(3) {
            effect["chainedEffects"] =
                self.effects(Place { depth: place.depth + 1, parent_hits_group: hits_group, ..place }).into();
        }
        effect
    }
}
