//! A small game with a generated map, a story, a shop, potions, difficulties, unlocks and a mod.

use std::sync::LazyLock;

use cardwright_core::Content;
use cardwright_core::package::MemoryFiles;
use serde_json::{Value, json};

pub(crate) static VOYAGE: LazyLock<Content> = LazyLock::new(|| voyage(|_| ()));

pub(crate) fn voyage(edit: impl FnOnce(&mut Value)) -> Content {
    let content = unchecked_voyage(edit);
    assert_eq!(content.problems(), []);
    content
}

pub(crate) fn unchecked_voyage(edit: impl FnOnce(&mut Value)) -> Content {
    let card = |rarity: &str| json!({ "rarity": rarity, "basePrices": { "gold": 10 }, "effects": [{ "damage": 6 }] });
    let shop = json!({ "offerId": "shop", "slots": [{ "poolId": "cards", "size": 2 }, { "poolId": "potions" }],
        "price": "list_price", "priceSpread": 0.2, "sales": 1, "restocks": true, "buys": "list_price / 2" });
    let mut all = json!({
        "package": { "packageId": "game", "version": "1.0.0", "dependencies": ["standard"] },
        "cards": { "jab": card("Common"), "kick": card("Common"), "maul": card("Rare") },
        "resources": { "gold": { "persistent": true, "defaultCurrent": 0 } },
        "entities": { "hero": {}, "rat": { "resources": { "health": 5 } }, "bat": { "resources": { "health": 5 } } },
        "encounters": { "cellar": { "enemies": [{ "entityIds": ["rat", "bat"] }] }, "attic": { "enemies": ["bat"] } },
        "rules": { "belt": 3 },
        "relics": { "smoke": { "slot": "belt", "basePrices": { "gold": 4 }, "use": { "effects": [{ "escape": true }] } } },
        "modifiers": { "dear": { "rules": { "price": { "multiply": 2 } } }, "thin": { "rules": { "belt": { "add": -1 } } } },
        "reward-pools": { "potions": { "relics": { "slot": "belt" } },
            "cards": { "cards": {}, "rarityOdds": { "common": 9, "rare": 1 }, "pity": { "rare": 1 } } },
        "actions": { "shop": { "actionType": "RUN", "effects": [{ "type": "OFFER", "offer": shop }] } },
        "stories": { "well": { "text": "A well.", "options": [
            { "label": "Climb down", "encounterId": "attic", "page": { "text": "Dry." } },
            { "label": "Wish", "outcomes": [{ "effects": [{ "gain": "gold", "amount": 5 }] }, { "storyId": "well" }] }] } },
        "encounter-tables": { "any": { "entries": [{ "encounterId": "cellar" }, { "storyId": "well" }] } },
        "rooms": { "any": { "encounterTableId": "any", "then": ["shop"] }, "shop": { "actionId": "shop" } },
        "maps": { "sea": { "floors": 12, "rooms": { "any": { "weight": 3 }, "shop": { "notAfter": ["shop"] } } } },
        "runs": { "other": { "extends": "run" },
            "run": { "playerId": "hero", "startingCards": ["jab", "jab"], "startingRelics": ["smoke"],
                "resources": { "gold": { "current": 90 } }, "difficulties": ["dear", "thin"], "course": [{ "mapId": "sea" }] } },
        "statistics": { "slain": { "value": "history.enemies_defeated.run" },
            "furthest": { "value": "course.stop", "combine": "Best" } },
        "unlocks": { "maul": { "condition": "profile.slain >= 2", "cardIds": ["maul"] },
            "other": { "condition": "course.is_won", "runIds": ["other"] } },
    });
    edit(&mut all);
    let files = all.as_object().unwrap().iter().map(|(kind, own)| (format!("game/{kind}.json"), own.to_string()));
    let manifest = ("mod/package.json".to_owned(), json!({ "packageId": "extra", "version": "2.0.0" }).to_string());
    Content::open_with_mods(&MemoryFiles::new(files.chain([manifest])), "game", &["mod"])
}
