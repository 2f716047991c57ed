//! Piles beside the standard ones: a stock that all share, and a stash for each actor. Either may be secret or small.

use serde_json::{Value, json};

use super::{CARDS, Generator};

const FLOWS: [&str; 6] = ["restock", "deal", "deal-all", "steal", "stow", "stir"];

impl Generator {
    pub(super) fn zone_system(&mut self, base: &str) -> Value {
        let flow = |id: &str, step: Value| json!({ "flowId": id, "allowedInvocations": ["Effect", "Boundary"], "steps": [step] });
        let restock = json!({ "stepId": "make", "operation": "Create", "cardDefinitionId": self.pick(&CARDS),
            "targetZoneId": "stock", "targetOwner": "Global", "selection": { "count": 2 }, "insertion": self.insertion(),
            "lifetime": { "strategy": "UntilBoundary", "boundary": self.pick(&["round.ended", "encounter.ended"]) } });
        let everyone = json!({ "stepId": "each", "operation": "ForEachParticipant", "nestedFlowId": "deal-one",
            "participants": { "repetitions": 1 + self.below(2), "distribution": self.pick(&["BatchPerActor", "RoundRobin"]) } });
        let stir = json!({ "stepId": "mix", "operation": "Shuffle", "sourceZoneId": "stock", "sourceOwner": "Global" });
        let mut flows = [
            flow("restock", restock),
            flow("deal", self.move_step(("stock", "Global"), ("stash", "FlowOwner"))),
            flow("deal-one", self.move_step(("stock", "Global"), ("stash", "IterationActor"))),
            flow("deal-all", everyone),
            flow("steal", self.move_step(("stash", "FlowOwner"), ("hand", "RunOwner"))),
            flow("stow", self.move_step(("hand", "RunOwner"), ("stash", "FlowOwner"))),
            flow("stir", stir),
        ];
        flows[0]["triggers"] = json!(["round.started"]);
        json!({ "extends": base, "zones": [self.zone("stock", "Global"), self.zone("stash", "Actor")], "flows": flows })
    }

    pub(super) fn table_effect(&mut self) -> Value {
        json!({ "type": "CARD_ZONE_FLOW", "cardZoneFlowId": self.pick(&FLOWS), "target": self.pick(&["SELF", "TARGET"]) })
    }

    fn zone(&mut self, id: &str, scope: &str) -> Value {
        let mut zone = json!({ "zoneId": id, "ownerScope": scope, "ordering": "Ordered",
            "visibility": { "contents": self.pick(&["None", "Owner", "All"]), "order": self.pick(&["Hidden", "Visible"]) } });
        if scope == "Actor" {
            zone["allowsCardPlay"] = json!(self.one_in(3));
            zone["capacity"] = json!(self.pick(&[1, 3, 100]));
        }
        zone
    }

    fn insertion(&mut self) -> Value {
        json!({ "strategy": self.pick(&["Top", "Bottom", "RandomPosition", "ShuffleAfterInsert", "CreationOrder"]) })
    }

    /// Each end is a zone and its owner.
    fn move_step(&mut self, from: (&str, &str), to: (&str, &str)) -> Value {
        let selection =
            json!({ "strategy": self.pick(&["First", "Last", "Random", "Choice"]), "count": 1 + self.below(2) });
        let mut step = json!({ "stepId": "move", "operation": "Move", "selection": selection,
            "sourceZoneId": from.0, "sourceOwner": from.1, "targetZoneId": to.0, "targetOwner": to.1,
            "onInsufficient": self.pick(&["AllowPartial", "AllowPartial", "RejectTransaction"]), "onOverflow": "AllowPartial" });
        if to.0 == "stash" {
            step["insertion"] = self.insertion();
        }
        step
    }
}
