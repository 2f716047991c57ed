//! The effects of a campaign that go beyond damage and statuses.

use serde_json::{Value, json};

use super::{CARDS, Generator, Place, STATUSES, TAGS, UPGRADES};

/// Fractions, so that processors which rounded differently would be found out.
const FORMULAS: [&str; 9] = [
    "history.cards_drawn.attack.turn + history.times_hurt.last_3 + history.cards_played.run / 7",
    "random(0, 3) + owner.values.might",
    "sum(hand where card.position < 3, card.cost / 3) + longest_run(draw, card.cost)",
    "max(enemies, count(candidate.neighbours) / 3)",
    "pow(1.37, round) / 3",
    "sqrt(source.resources.health.current) % 2.3",
    "0.7 * card_count(owner, 'attacks')",
    "max(0, min(-0, 0)) + actor_count(owner, 'hurt')",
    "abs(target.resources.health.percent / 9 - 5)",
];

impl Generator {
    pub(super) fn rare_effect(&mut self, place: Place) -> Value {
        let mut effect = match self.below(6) {
            5 => json!({ "type": "SUMMON", "target": self.pick(&["SELF", "TARGET", "RANDOM_ENEMY"]), "chance": 0.6,
                "summon": { "entityId": "imp", "actsThisRound": self.one_in(2),
                    "controller": self.pick(&["Ai", "Ai", "Player"]) } }),
            4 => self.table_effect(),
            0 => self.card_effect(),
            1 => self.field_effect(),
            2 => self.holding_effect(),
            _ if self.one_in(2) && place.depth < 2 => self.choice(place),
            _ => self.damage(),
        };
        if place.depth < 2 && effect["type"] != "CONDENSE_STACKS" && effect["type"] != "GROUP" && self.one_in(4) {
            effect["chainedEffects"] = self.children(place);
        }
        effect
    }

    fn children(&mut self, place: Place) -> Value {
        self.effects(Place { depth: place.depth + 1, parent_hits_group: true, ..place }).into()
    }

    fn card_effect(&mut self) -> Value {
        let mut cards = json!({ "pick": self.pick(&["Top", "Bottom", "Random", "Choice"]), "count": 1 + self.below(2),
            "zoneIds": [self.pick(&["hand", "hand", "draw", "discard", "collection"])] });
        if self.one_in(4) {
            cards["condition"] = json!("card.cost < 1 + card.values.wear");
        }
        let lifetime = self.pick(&["Run", "Encounter", "Turn", "UntilPlayed"]);
        match self.below(10) {
            9 => json!({ "type": "CHANGE_VALUE", "variable": "card.values.wear", "cards": cards, "lifetime": lifetime,
                "operation": self.pick(&["Add", "Multiply", "Set"]), "value": "random(1, 2)" }),
            7 => json!({ "type": "DRAW_FROM_POOL", "poolId": "cards", "cardZoneFlowId": "add-to-draw" }),
            8 => json!({ "type": "DAMAGE", "flatValue": 1, "forEach": self.pick(&["hand", "draw", "enemies"]) }),
            0 => json!({ "type": "UPGRADE_CARD", "cards": cards }),
            1 => json!({ "type": "UPGRADE_CARD", "cards": cards, "upgradeId": self.pick(&UPGRADES),
                "lifetime": lifetime, "replacesInSlot": self.one_in(2) }),
            2 => json!({ "type": "MODIFY_CARD", "cards": cards, "lifetime": lifetime,
                "cardChange": { "addTags": [self.pick(&TAGS)], "cost": { "value": self.pick(&[-1, 1]) } } }),
            3 => {
                json!({ "type": "PLAY_CARD", "cards": cards, "play": { "asCopy": self.one_in(2), "free": self.one_in(2) } })
            }
            4 => json!({ "type": "CARD_ZONE_FLOW", "cardDefinitionId": self.pick(&CARDS),
                "cardZoneFlowId": self.pick(&["add-to-hand", "add-to-draw", "gain"]) }),
            _ => json!({ "type": "CARD_ZONE_FLOW", "cards": cards, "cardZoneFlowId":
                self.pick(&["to-hand", "to-draw", "to-top", "to-exhaust", "destroy", "copy-to-hand", "copy-to-draw"]) }),
        }
    }

    fn field_effect(&mut self) -> Value {
        let mut effect = match self.below(7) {
            0 => json!({ "type": "MOVE_ACTOR", "position": self.below(3) }),
            1 => json!({ "type": self.pick(&["ACT_NOW", "SET_INTENT"]), "actionId": self.pick(&["move", "trick"]) }),
            2 => json!({ "type": "END_ENCOUNTER", "ending": { "outcome": self.pick(&["Victory", "Defeat", "Draw"]) } }),
            _ => json!({ "type": self.pick(&["END_TURN", "GRANT_TURN", "ACT_NOW", "SET_INTENT", "REMOVE_ACTOR"]) }),
        };
        effect["target"] = json!(self.pick(&["SELF", "TARGET", "RANDOM_ENEMY"]));
        effect["chance"] = json!(self.pick(&[0.3, 0.6]));
        effect
    }

    fn holding_effect(&mut self) -> Value {
        let owner = json!({ "kind": self.pick(&["Entity", "Side", "Run", "Global"]) });
        match self.below(14) {
            12 | 13 => {
                json!({ "apply": "strength", "stacks": self.pick(&[-2, -1, 2]), "duration": self.one_in(2).then_some(1) })
            }
            11 => json!({ "type": "CHANGE_VALUE", "variable": "owner.values.might", "value": self.pick(&[-1, 1]),
                "lifetime": self.pick(&["Run", "Encounter", "Turn"]) }),
            10 => json!({ "type": "GROUP", "repeat": 2, "chainedEffects": [
                { "type": "CUE" }, { "type": "APPLY_MODIFIER", "modifierId": "boon", "modifierOwner": owner } ] }),
            8 if self.one_in(2) => json!({ "type": "CUE" }),
            8 => json!({ "type": "RAISE_EVENT", "eventId": "omen", "eventValues": { "size": "round" },
                "cards": self.one_in(2).then(|| json!({ "zoneIds": [self.pick(&["hand", "draw"])] })) }),
            9 => json!({ "type": "MODIFY_ATTRIBUTE", "target": "SELF",
                "parameters": [{ "parameter": "Amount", "flatValue": 1.3, "channel": "fire", "unitId": "points" }],
                "attributeMutation": { "valueId": "might", "operation": self.pick(&["Add", "Multiply", "Set"]),
                    "lifetime": self.pick(&["Encounter", "Encounter", "RunBase"]) } }),
            0 | 1 => json!({ "type": "APPLY_MODIFIER", "modifierId": "boon", "modifierOwner": owner }),
            2 => json!({ "type": "REMOVE_MODIFIER", "modifierId": "boon", "modifierOwner": owner }),
            3 => {
                json!({ "type": self.pick(&["GAIN_RELIC", "REMOVE_RELIC"]), "relicId": self.pick(&["charm", "flask"]) })
            }
            4 => json!({ "type": "REMOVE_STATUS", "statusId": self.pick(&STATUSES), "statusStacks": 1 }),
            5 => json!({ "type": "CONDENSE_STACKS", "condensationRecipeId": "detonate" }),
            _ => json!({ "type": "APPLY_STATUS", "statusId": "burn", "statusStacks": 1 + self.below(3) }),
        }
    }

    fn damage(&mut self) -> Value {
        match self.below(3) {
            0 => json!({ "type": "DAMAGE",
                "parameters": [{ "parameter": "Amount", "flatValue": 9.1, "channel": "fire", "unitId": "points" }],
                "continuation": { "overflowChannel": "spill", "overflowStageIds": ["spill"], "impactStageIds": ["impact"],
                    "maximumHops": 2, "carryChildren": self.one_in(2) } }),
            1 => json!({ "type": "DAMAGE", "flatValue": 4, "targets": { "side": self.pick(&["Enemies", "Any"]),
                "orderBy": "candidate.resources.health.current", "descending": self.one_in(2), "count": 2 } }),
            _ => json!({ "type": self.pick(&["DAMAGE", "HEAL"]), "formulaValue": self.pick(&FORMULAS) }),
        }
    }

    fn choice(&mut self, place: Place) -> Value {
        let mut effect = json!({ "type": "CHOOSE" });
        match self.below(4) {
            0 => {
                let options = ["One", "Other"].map(|label| {
                    let mut effects = self.children(place);
                    effects.as_array_mut().into_iter().flatten().for_each(|effect| effect["childTiming"] = Value::Null);
                    json!({ "label": label, "effects": effects })
                });
                effect["choice"] = json!({ "kind": "Option", "options": options });
            }
            1 => {
                effect["choice"] = json!({ "kind": "Card", "poolId": "cards" });
                effect["cardZoneFlowId"] = json!("add-to-hand");
            }
            kind => {
                effect["choice"] =
                    if kind == 2 { json!({ "kind": "Target" }) } else { json!({ "kind": "Number", "maximum": 3 }) };
                effect["chainedEffects"] = self.children(place);
            }
        }
        effect["choice"]["optional"] = json!(self.one_in(3));
        effect
    }
}
