//! What could leave a run with no way on: a start that asks or fails, a strict deck, stops that may fail or take
//! cards away, and a collection with little room.

use serde_json::{Value, json};

use super::{CARDS, Generator, Place};

impl Generator {
    pub(super) fn add_pitfalls(&mut self, game: &mut Value) {
        let remove = json!({ "type": "CARD_ZONE_FLOW", "cardZoneFlowId": "remove", "cardCount": 1 + self.below(2) });
        let gift = if self.one_in(2) { json!([remove]) } else { self.effects(Place::default()).into() };
        game["relics"]["heirloom"] = json!({ "maxStacks": 1, "triggers": [{ "on": "Gained", "effects": gift }] });
        game["actions"]["purge"] = json!({ "actionType": "RUN", "effects": [remove],
            "costs": [{ "resourceId": "gold", "amount": self.below(40) }] });
        let run = &mut game["runs"]["run"];
        if self.one_in(2) {
            run["startingRelics"] = json!(["flask", "heirloom"]);
        }
        for (position, action) in [(self.below(2), "purge"), (self.below(3), "event")] {
            run["course"].as_array_mut().unwrap().insert(position, json!({ "actionId": action }));
        }
        if game["modes"]["mode"]["extends"] == "standard.composed" {
            let minimum = CARDS.len() - self.below(3);
            game["deck-composition-policies"]["strict"] = json!({ "editWindows": [self.pick(&["OutsideCombat", "Preparation"])],
                "groups": [{ "groupId": "deck", "minimum": minimum, "maximum": minimum + self.below(2), "catalog": {},
                    "allowDuplicateDefinitions": self.one_in(2), "addsGainedCards": true, "lockedTags": ["curse"] }] });
            game["modes"]["mode"]["deckCompositionPolicyId"] = json!("strict");
        }
        if self.one_in(3) {
            let zone = json!({ "zoneId": "collection", "ownerScope": "RunOwner", "ordering": "Unordered", "capacity": CARDS.len() });
            game["card-zone-systems"]["table"]["zones"].as_array_mut().unwrap().push(zone);
        }
    }
}
