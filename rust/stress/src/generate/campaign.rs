//! A whole run with every kind of content: a course of fights, rewards, upgrades, decks and compartments.

use serde_json::{Value, json};

use super::{CARDS, Generator, Place, TAGS};

impl Generator {
    /// The definitions of a run `run`, by kind and id.
    pub fn campaign(&mut self) -> Value {
        self.is_rich = true;
        let mut game = self.game();
        CARDS.iter().for_each(|id| self.enrich_card(&mut game["cards"][id]));
        self.add_holdings(&mut game);
        self.add_upgrades(&mut game);
        self.add_actors(&mut game);
        self.add_course(&mut game);
        self.add_map(&mut game);
        add_stored_stacks(&mut game);
        game["events"] = json!({ "omen": { "values": { "size": 1 } } });
        game["card-queries"] = json!({ "attacks": { "requiredTags": ["attack"] } });
        game["actor-queries"] = json!({ "hurt": { "condition": "candidate.resources.health.percent < 100" } });
        let base = self.pick(&["standard", "standard.composed"]);
        game["card-zone-systems"]["table"] = self.zone_system(base);
        game["modes"]["mode"] = json!({ "extends": base, "cardZoneSystemId": "table",
            "calculationPipelineIds": ["fire", "spill"], "deckCompartmentPolicyId": "any_time",
            "onRuleError": self.pick(&["SkipAction", "SkipAction", "SkipAction", "FailCommand"]),
            "defeatWhen": self.pick(&["PlayerDefeated", "SideDefeated"]),
            "simultaneousDefeat": self.pick(&["Defeat", "Victory", "Draw"]) });
        self.add_pitfalls(&mut game);
        game
    }

    fn enrich_card(&mut self, card: &mut Value) {
        card["tags"] = json!([self.pick(&TAGS)]);
        card["basePrices"] = json!({ "gold": self.below(40) });
        card["transformationSlots"] = json!([{ "slotId": "gem" }]);
        card["upgrade"] = json!({ "patches": [{ "type": "cost_amount", "operation": "Set", "value": 0 }] });
        let effects = self.effects(Place::default());
        match self.below(8) {
            0 => card["channel"] = json!({ "turns": 1 + self.below(2), "eachTurn": self.one_in(2) }),
            1 => card["components"] = json!([{ "type": "trigger", "boundary": "EndActivation", "effects": effects }]),
            2 => {
                card["components"] =
                    json!([{ "type": "trigger", "on": "CardMoved", "thisCard": true, "effects": effects }]);
            }
            3 => {
                card["components"] = json!([{ "type": "cost", "costs": { "alternativeCosts": [{ "optionId": "pitch" }] },
                    "zonePayments": [{ "paymentId": "Pay", "costOptionId": "pitch", "sourceZoneId": "hand", "flowId": "resolve" }] }]);
            }
            _ => {}
        }
    }

    fn add_holdings(&mut self, game: &mut Value) {
        let mut modifier = self.status();
        modifier.as_object_mut().map(|fields| fields.remove("durationTickBoundary"));
        modifier["durationBoundary"] = json!(self.pick(&["Command", "Activation", "Round", "Combat", "Node", "Run"]));
        modifier["influences"] = json!([{ "channel": "effect_amount", "bucket": self.pick(&["add", "multiply", "taken"]),
            "value": self.pick(&[0.3, 1.1, 2.0]), "scope": self.pick(&["Actor", "Target"]) }]);
        game["modifiers"]["boon"] = modifier;
        game["relics"]["charm"] = json!({ "triggers": self.status()["triggers"] });
        let rule =
            self.pick(&["cards_drawn", "cards_kept", "count.draw", "influence.weak", "choices.loot", "price.loot"]);
        let (sight, shown) = self.pick(&[
            ("shows_order.draw", 1),
            ("shows_intent", 0),
            ("shows_contents.draw", 0),
            ("shows_order.discard", 0),
        ]);
        game["relics"]["charm"]["rules"] =
            json!({ rule: { "add": self.pick(&[-1, 1]) }, sight: { "set": shown, "subject": "Anyone" } });
        game["relics"]["flask"] = json!({ "abilities": [{ "actionId": "trick", "stackCost": 1 }] });
        game["status-effects"]["y"]["costChanges"] =
            json!([{ "value": self.pick(&[-1, 1]), "requiredTags": ["attack"] }]);
        game["status-effects"]["z"]["grantedTags"] = json!([self.pick(&["keeps.block", "guarded"])]);
        game["tag-rules"]["pace"] = json!({ "cooldown": { "actions": "skill", "ticks": 1 + self.below(2) } });
        game["resources"]["gold"] = json!({ "defaultMax": 999, "defaultCurrent": 60, "persistent": true });
    }

    fn add_upgrades(&mut self, game: &mut Value) {
        game["card-component-bundles"]["coat"] = json!({ "components": [{ "type": "effect", "componentId": "sting",
            "effect": self.effect(Place::default()) }] });
        let scope = self.pick(&["AfterImpact", "BeforeImpact", "OncePerProc", "BeforeSequence", "AfterSequence"]);
        let odd = match self.below(3) {
            0 => json!({ "type": "tags", "add": [self.pick(&TAGS)] }),
            1 => json!({ "type": "component", "operation": "Add",
                "component": { "type": "effect", "componentId": "more", "effect": self.effect(Place::default()) } }),
            _ => json!({ "type": "bundle", "operation": "Add", "namespace": "extra", "bundleId": "coat" }),
        };
        game["card-upgrades"] = json!({
            "sharp": { "maxApplications": 3, "patches": [{ "type": "effect_numeric", "value": 1.5,
                "attribute": self.pick(&["FlatValue", "Repeat"]), "operation": self.pick(&["Add", "Multiply"]) }] },
            "coated": { "category": "Affinity", "slotId": "gem",
                "compositionRules": [{ "ruleId": "coat", "bundleId": "coat", "scope": scope }] },
            "odd": { "category": "Behavior", "slotId": "gem", "patches": [odd] },
        });
        game["deck-compartment-policies"]["any_time"] = json!({ "preparationOnly": false });
        game["deck-compartment-profiles"]["belt"] = json!({ "compartments": [{ "compartmentId": "vial", "capacity": 2,
            "grantedTags": ["venom"], "grants": [{ "grantId": "lent", "bundleId": "coat" }] }] });
    }

    fn add_actors(&mut self, game: &mut Value) {
        game["actions"]["meld"] = json!({ "cooldown": 1, "effects": [{ "move": "selection", "to": "draw" }],
            "select": { "from": "hand", "count": 2, "condition": "distinct(selection, card.cost) == 1" } });
        game["actions"]["trick"] = json!({ "cooldown": self.below(3), "effects": self.effects(Place::default()) });
        let entities = &mut game["entities"];
        entities["hero"]["resources"] = json!({ "health": 80 + self.below(200), "gold": { "current": 60 } });
        entities["hero"]["abilities"] = json!(["trick", "meld"]);
        entities["hero"]["components"] = json!([{ "type": "deck_compartments", "profileId": "belt" },
            { "type": "stats", "values": { "might": 1 }, "valueRules": { "might": { "maximum": 10 } } }]);
        entities["second"]["ai"] = json!({ "strategy": self.pick(&["Cycle", "Priority", "Weighted"]),
            "moves": ["trick", { "actionId": "move", "maxConsecutive": 1 }] });
        entities["imp"] = json!({ "resources": { "health": 3 }, "ai": { "moves": ["move"] } });
        let ally = json!({ "entityId": "second", "actorId": "friend", "controller": self.pick(&["Ai", "Player"]) });
        let ending = json!({ "condition": "round > 4", "outcome": self.pick(&["Victory", "Victory", "Draw"]) });
        game["encounters"] = json!({
            "duel": { "enemies": ["foe"], "firstSide": self.pick(&["player", "enemy"]), "endings": [ending] },
            "brawl": { "allies": [ally], "enemies": ["foe", "imp", "imp"], "endings": [ending] },
        });
    }

    fn add_course(&mut self, game: &mut Value) {
        let offer = json!({ "offerId": "loot", "poolId": "loot", "size": 3, "picks": 1 + self.below(2), "price": "list_price / 3" });
        let smith = json!({ "type": "UPGRADE_CARD", "cards": { "pick": self.pick(&["Choice", "Random"]) } });
        game["actions"]["loot"] = json!({ "actionType": "RUN", "effects": [{ "type": "OFFER", "offer": offer }] });
        game["actions"]["smith"] = json!({ "actionType": "RUN", "effects": [smith] });
        game["actions"]["event"] = json!({ "actionType": "RUN", "effects": self.effects(Place::default()) });
        game["reward-pools"] = json!({ "loot": { "cards": {}, "relics": {} }, "cards": { "cards": {} } });
        let fight = json!({ "encounterIds": ["duel", "brawl"], "then": ["loot"] });
        let camp = json!({ "options": [{ "actionId": "smith" }, { "actionId": "event" }] });
        game["runs"]["run"] = json!({ "modeId": "mode", "playerId": "hero", "startingCards": CARDS,
            "startingRelics": ["flask"], "course": [camp, fight, camp, fight, fight] });
    }

    /// Puts a generated act, with a story, a shop and potions, after the course's first fight.
    fn add_map(&mut self, game: &mut Value) {
        let (effects, outcome) = (self.effects(Place::default()), self.effects(Place::default()));
        let again = json!({ "text": "", "options": [{ "label": "Again", "storyId": "tale" }, { "label": "Leave" }] });
        game["stories"]["tale"] = json!({ "text": "", "options": [
            { "label": "Fight", "encounterId": "duel", "then": ["loot"], "page": again },
            { "label": "Risk", "effects": effects, "outcomes": [{ "effects": outcome }, { "page": again }] }] });
        let shop = json!({ "offerId": "shop", "slots": [{ "poolId": "odds", "size": 2 }, { "poolId": "potions" }],
            "price": "list_price / 4", "priceSpread": 0.2, "sales": 1, "restocks": self.one_in(2), "buys": "list_price / 8" });
        game["actions"]["shop"] = json!({ "actionType": "RUN", "effects": [{ "type": "OFFER", "offer": shop }] });
        game["reward-pools"]["odds"] =
            json!({ "cards": {}, "rarityOdds": { "common": 5, "rare": 1 }, "pity": { "rare": 1 } });
        game["reward-pools"]["potions"] = json!({ "relics": { "slot": "belt" } });
        game["rules"]["belt"] = json!(self.below(3));
        let drink = if self.one_in(2) { json!([{ "escape": true }]) } else { json!(self.effects(Place::default())) };
        game["relics"]["potion"] = json!({ "slot": "belt", "basePrices": { "gold": 20 }, "use": { "effects": drink } });
        game["encounters"]["pack"] = json!({ "endings": game["encounters"]["duel"]["endings"],
            "enemies": [{ "entityIds": ["foe", "imp"] }, { "entityId": "imp", "chance": 0.5 }] });
        game["encounter-tables"]["any"] = json!({ "openingEntries": [{ "storyId": "tale" }], "openingDraws": 1,
            "entries": [{ "encounterId": "pack" }, { "storyId": "tale" }, { "actionId": "shop" }] });
        game["rooms"] = json!({ "unknown": { "encounterTableId": "any" }, "shop": { "actionId": "shop" } });
        game["maps"]["act"] = json!({ "floors": 2, "width": 1 + self.below(3), "paths": 1 + self.below(3),
            "rooms": { "unknown": {}, "shop": { "notAfter": ["shop"] } } });
        game["runs"]["run"]["course"].as_array_mut().unwrap().insert(2, json!({ "mapId": "act" }));
    }
}

fn add_stored_stacks(game: &mut Value) {
    let burn = |input: &str| {
        json!([{ "type": "DAMAGE", "parameters": [{ "parameter": "Amount", "inputQuantityId": input, "channel": "fire",
            "unitId": "points", "stageIds": ["impact"] }] }])
    };
    game["calculation-pipelines"] = json!({
        "fire": { "channel": "fire", "unitId": "points",
            "stages": [{ "stageId": "origin", "scope": "Actor" }, { "stageId": "impact", "scope": "Target" }],
            "buckets": [{ "bucketId": "add", "stageId": "origin", "order": 1 },
                { "bucketId": "taken", "stageId": "impact", "order": 2, "operation": "Multiply" }] },
        "spill": { "channel": "spill", "unitId": "points", "stages": [{ "stageId": "spill", "scope": "Target" }],
            "buckets": [{ "bucketId": "left", "stageId": "spill", "operation": "Formula",
                "formula": "-continuation.limited_change" }] },
    });
    game["status-effects"]["burn"] = json!({
        "payloadParameters": [{ "parameterId": "heat", "numeric": { "parameter": "Amount", "formulaValue": "sqrt(round + 1)",
            "channel": "fire", "pipelineId": "fire", "unitId": "points", "stageIds": ["origin"] } }],
        "consumption": { "allowedRecipeIds": ["detonate"] }, "stackDecay": { "boundary": "EndRound" },
        "triggers": [{ "boundary": "StartActivation", "effects": burn("payload.heat") }],
    });
    game["condensation-recipes"]["detonate"] = json!({ "effects": burn("condensation.heat"),
        "aggregates": [{ "parameterId": "heat", "kind": "Payload", "payloadParameterId": "heat" }] });
}
