//! A scenario's actors, with their order and sides.

use super::Scenario;
use super::file::StagedActor;
use crate::definitions::{ENEMY_SIDE, PLAYER_SIDE, side_name};
use crate::json::{Origin, Step};

pub(super) struct LineupEntry<'a> {
    pub id: String,
    pub side: &'a str,
    pub actor: &'a StagedActor,
    pub origin: Origin,
}

impl<'a> Scenario<'a> {
    /// In written order.
    pub(super) fn lineup(&self) -> Vec<LineupEntry<'a>> {
        let Some((actors, origin)) = self.setting("actors", |case| &case.actors) else { return Vec::new() };
        let has_player = actors.values().any(|actor| actor.side.as_deref().map(side_name) == Some(PLAYER_SIDE));
        let lineup = origin.keys().enumerate().filter_map(|(index, id)| {
            let actor = actors.get(id)?;
            let usual_side = if index == 0 && !has_player { PLAYER_SIDE } else { ENEMY_SIDE };
            Some(LineupEntry {
                id: id.to_owned(),
                side: side_name(actor.side.as_deref().unwrap_or(usual_side)),
                actor,
                origin: origin.child(Step::Field(id)),
            })
        });
        lineup.collect()
    }
}
