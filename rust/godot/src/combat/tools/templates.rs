//! The packages that the editor's New Game copies into a project.

use godot::prelude::*;

use crate::combat::content::CombatContent;

macro_rules! embedded {
    ($package:literal: $($file:literal),* $(,)?) => {
        &[$(($file, include_str!(concat!("../../../../../content/", $package, "/", $file)))),*]
    };
}

const MATCH: &[(&str, &str)] =
    embedded!["match": "cards.json", "encounters.json", "entities.json", "package.json", "runs.json"];

const SCORE_GAME: &[(&str, &str)] = embedded![
    "score":
    "actions.json",
    "card-zone-systems.json",
    "cards/charms.json",
    "cards/deck.json",
    "encounters.json",
    "entities.json",
    "events.json",
    "formulas.json",
    "modes.json",
    "named-effects.json",
    "package.json",
    "relics.json",
    "resources.json",
    "reward-pools.json",
    "runs.json",
    "tests/charms.json",
    "tests/shapes.json",
    "tests/table.json",
];

#[godot_api(secondary)]
impl CombatContent {
    /// The text of each file of the score game's package, by its path in the package.
    #[func]
    fn get_score_game_files() -> VarDictionary {
        dictionary(SCORE_GAME)
    }

    /// The same, for the match's package.
    #[func]
    fn get_match_files() -> VarDictionary {
        dictionary(MATCH)
    }
}

fn dictionary(files: &[(&str, &str)]) -> VarDictionary {
    let mut texts = VarDictionary::new();
    files.iter().for_each(|&(path, text)| texts.set(path, text));
    texts
}
