//! The score game's package, which the editor's New Game copies into a project.

use godot::prelude::*;

use crate::combat::content::CombatContent;

macro_rules! embedded {
    ($($file:literal),* $(,)?) => { &[$(($file, include_str!(concat!("../../../../../content/score/", $file)))),*] };
}

const FILES: &[(&str, &str)] = embedded![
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
        let mut files = VarDictionary::new();
        FILES.iter().for_each(|&(path, text)| files.set(path, text));
        files
    }
}
