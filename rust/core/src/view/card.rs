//! Cards, with their live numbers.

use serde::Serialize;

use super::action::target_range;
use super::{CostView, Description, FreeForm, UpgradeView, Viewer};
use crate::definitions::Placement;
use crate::query::{Attempt, Reader, Refusal};
use crate::record::{Translate, number_text, translate_name};
use crate::rules::*;
use crate::state::{ActorId, Card, Spot, State};
use crate::text::Subject;
use crate::{Error, Name};

/// A card with its live numbers.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct CardView {
    /// Unique within the run; 0 for a definition by itself.
    pub instance: u32,
    /// Its definition.
    pub id: Name,
    /// Its display name, with the suffix.
    pub name: Name,
    /// The path of its picture.
    pub art: Option<Name>,
    /// What its upgrades put after the name, such as `+`.
    pub name_suffix: Name,
    /// In the order in which they apply.
    pub upgrades: Vec<UpgradeView>,
    /// The compartment that it is placed in.
    pub compartment: Option<Name>,
    /// As content spells it.
    pub rarity: String,
    /// Its tags.
    pub tags: Vec<Name>,
    /// Those of its tags that are keywords but are not printed in its text, such as its type.
    pub labels: Vec<CardLabel>,
    /// Its `values`.
    pub values: super::ValuesView,
    /// Where it lies.
    pub zone: Option<Name>,
    /// Whose pile that is.
    pub owner: Option<Name>,
    /// `run`, `permanent`, or the boundary at which it is destroyed.
    pub lifetime: Name,
    /// The usual cost as a card prints it: a sum, or `X`.
    pub cost_text: String,
    /// The usual way to pay, then the alternatives.
    pub costs: Vec<CostView>,
    /// The fewest targets that must be chosen.
    pub minimum_targets: u32,
    /// The most; 0 if it takes none.
    pub maximum_targets: u32,
    /// The actors that can be among its targets now.
    pub targets: Vec<Name>,
    /// The cards that its command names, if it has a `select`.
    pub selection: Option<super::SelectionView>,
    /// Whether it becomes a unit.
    pub is_unit: bool,
    /// Whether some command plays it now.
    pub is_playable: bool,
    /// Why not.
    pub refusal: Option<Error>,
    /// Its text and numbers.
    pub description: Description,
    /// Its `metadata`.
    pub metadata: FreeForm,
}

/// A keyword for the line under a card's picture.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct CardLabel {
    /// The tag.
    pub id: Name,
    /// Its display name.
    pub name: Name,
}

impl CardView {
    /// Rewrites its texts in the player's language.
    pub fn localize(&mut self, translate: Translate) {
        self.name = translate_name(&self.name, &self.name_suffix, translate);
        self.labels.iter_mut().for_each(|label| label.name = translate(&label.name).into());
        self.upgrades.iter_mut().for_each(|upgrade| upgrade.localize(translate));
        self.description.localize(translate);
        self.selection.iter_mut().for_each(|selection| selection.localize(translate));
        self.refusal.iter_mut().for_each(|refusal| refusal.localize(translate));
    }
}

impl<'a> Viewer<'a> {
    pub(crate) fn blank_card(rules: &Rules, rule: CardRuleId, variant: VariantId) -> CardView {
        let mut state = State::empty(rules, None, 0);
        let actor = state.add_stand_in(rules, SideId::PLAYER);
        let card = Card::stand_in(rule, variant);
        Viewer { rules, state: &state }.definition(&card, actor, None)
    }

    pub(super) fn definition(&self, instance: &Card, actor: ActorId, target: Option<ActorId>) -> CardView {
        let card = self.rules.card(instance);
        let (action, name_suffix) = (&card.action, card.name_suffix.clone().unwrap_or_default());
        let costs: Vec<_> =
            action.cost_options.iter().map(|option| self.cost(actor, (action, instance.id), option)).collect();
        let is_x = action.cost_options[0].costs.iter().any(|cost| cost.is_all);
        let (minimum_targets, maximum_targets) = target_range(action);
        CardView {
            instance: 0,
            id: action.label.id.clone(),
            name: format!("{}{name_suffix}", action.label.name).into(),
            name_suffix,
            upgrades: card.upgrades().map(|id| UpgradeView::of(self.rules, id)).collect(),
            compartment: card.alterations.iter().find_map(|alteration| match alteration {
                Alteration::Lend(id) => Some(self.rules.compartments[*id].id.clone()),
                _ => None,
            }),
            rarity: format!("{:?}", card.rarity),
            tags: action.tag_names.clone(),
            labels: (action.tag_names.iter().filter_map(|tag| self.rules.vocabulary.keyword(tag)))
                .filter(|keyword| keyword.placement == Placement::None)
                .map(|keyword| CardLabel { id: keyword.label.id.clone(), name: keyword.label.name.clone() })
                .collect(),
            values: self.values_of_action(action, Some(instance)),
            zone: None,
            owner: None,
            lifetime: "run".into(),
            cost_text: if is_x { X_COST.to_owned() } else { number_text(costs[0].resources.values().copied().sum()) },
            costs,
            minimum_targets,
            maximum_targets,
            targets: Vec::new(),
            selection: self.selection(Attempt { actor, action, card: Some(instance) }),
            is_unit: action.board.as_ref().is_some_and(|play| play.unit.is_some()),
            is_playable: false,
            refusal: None,
            description: self.describe(actor, Subject::card(card), Some(instance), target),
            art: action.art.clone(),
            metadata: action.metadata.clone(),
        }
    }

    /// With numbers against `target`, or else against an enemy that has no status.
    pub(crate) fn card(&self, spot: Spot, target: Option<ActorId>) -> CardView {
        let card = self.state.card(spot);
        let actor = spot.pile.owner.or(self.state.fight().map(|fight| fight.active)).unwrap_or(self.state.leader());
        let (targets, refusal) = match self.playable_targets(card.id, target) {
            Ok(targets) => (targets, None),
            Err(refusal) => (Vec::new(), Some(refusal.explain(self.rules, self.state))),
        };
        CardView {
            instance: card.id,
            zone: Some(self.rules.names.zones[spot.pile.zone].clone()),
            owner: spot.pile.owner.map(|owner| self.name(owner)),
            lifetime: match card.lifetime {
                CardLifetime::Run => "run".into(),
                CardLifetime::Permanent => "permanent".into(),
                CardLifetime::Until(boundary) => self.rules.names.boundaries[boundary].clone(),
            },
            targets,
            is_playable: refusal.is_none(),
            refusal,
            upgrades: self.upgrades(card.id),
            ..self.definition(card, actor, target)
        }
    }

    fn playable_targets(&self, card: u32, hovered: Option<ActorId>) -> Result<Vec<Name>, Refusal<'a>> {
        let reader = Reader::new(self.rules, self.state);
        let actor = reader.active_actor()?;
        let card = self.state.card(reader.playable_spot(actor, card)?);
        let rule = self.rules.card(card);
        reader.check_card(actor, rule)?;
        self.usable_targets(Attempt { actor, action: &rule.action, card: Some(card) }, hovered)
    }
}
