//! A match on a board, between two decks of units, spells and face-down cards.

use serde_json::{Value, json};

use super::Generator;

const UNITS: [&str; 6] = ["u1", "u2", "u3", "u4", "u5", "u6"];
const SPELLS: [&str; 4] = ["s1", "s2", "s3", "s4"];
const KEYWORDS: [&str; 11] = [
    "guard",
    "swift",
    "rush",
    "flurry",
    "shielded",
    "stealth",
    "lifesteal",
    "deadly",
    "frozen",
    "auto_attack",
    "spell_damage",
];

impl Generator {
    /// The definitions of a run `run` with the encounter `match`, by kind and id.
    pub fn board_match(&mut self) -> Value {
        let hero = |side| json!({ "entityId": "player", "actorId": side, "side": side });
        let deck: Vec<_> = UNITS.iter().chain(&SPELLS).map(|id| json!({ "cardId": id, "count": 3 })).collect();
        let board = json!({ "rows": [{ "rowId": "front", "size": 2 + self.below(5), "hasSlots": self.one_in(2) }],
            "unitFlowId": "to-board", "fallenFlowId": "to-discard", "faceDownFlowId": "to-secrets",
            "faceDownCardId": "face_down" });
        let statuses = json!({ "mana_crystal": 2, self.pick(&["mulligan", "shielded"]): 1 });
        let mut game = json!({
            "package": { "packageId": "game", "version": "1.0.0", "dependencies": ["board"] },
            "modes": { "table": { "extends": "board", "board": board } },
            "entities": { "player": { "extends": "hero", "resources": { "health": 15 }, "statuses": statuses } },
            "encounters": { "match": { "enemies": [], "firstSide": self.pick(&["north", "south"]) } },
            "runs": { "run": { "modeId": "table", "heroes": [hero("north"), hero("south")], "startingCards": deck } },
        });
        for id in UNITS {
            game["cards"][id] = self.unit_card();
        }
        for id in SPELLS {
            game["cards"][id] = json!({ "cost": self.below(3), "tags": ["spell"], "targets": "any_unit",
                "effects": [self.board_effect(), self.board_effect()] });
        }
        game
    }

    fn unit_card(&mut self) -> Value {
        let mut card = json!({ "cost": self.below(4), "faceDown": self.one_in(5),
            "values": { "attack": self.below(4), "health": 1 + self.below(3) },
            "unit": { "statuses": { self.pick(&KEYWORDS): 1 } } });
        match self.below(5) {
            0 => {
                card["unit"]["auras"] =
                    json!([{ "statusId": self.pick(&["bonus", "guard"]), "targets": "friendly_units" }])
            }
            1 | 2 => {
                let mut effect = self.board_effect();
                effect["targets"] = json!({ "side": "Any", "requiredTags": ["unit"], "random": true });
                let on = self.pick(&["Defeat", "ActionTaken", "ImpactReceived"]);
                card["unit"]["triggers"] =
                    json!([{ "on": on, "limit": { "count": 1, "per": "Turn" }, "effects": [effect] }]);
            }
            3 => card["sacrifice"] = json!({ "count": 1 }),
            _ => {}
        }
        card
    }

    fn board_effect(&mut self) -> Value {
        match self.below(9) {
            0 => json!({ "type": "TRANSFORM_UNIT", "cardDefinitionId": self.pick(&UNITS) }),
            1 => json!({ "type": "TAKE_CONTROL" }),
            2 => json!({ "return": self.pick(&["hand", "draw"]) }),
            3 => json!({ "silence": true }),
            4 => json!({ "summon": self.pick(&UNITS) }),
            5 => json!({ "apply": self.pick(&KEYWORDS) }),
            6 => json!({ "apply": "bonus" }),
            _ => json!({ "damage": 1 + self.below(3) }),
        }
    }
}
