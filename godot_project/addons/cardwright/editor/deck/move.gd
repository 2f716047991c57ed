@tool
extends RefCounted
## One card's move between the reserve and the groups. The reserve is the group with no id.

var card: String
var from: String
var to: String
## The card of [member to] that makes room, if any.
var replaced: String


func _init(card_id: String = "", from_group: String = "", to_group: String = "", replaced_id: String = "") -> void:
	card = card_id
	from = from_group
	to = to_group
	replaced = replaced_id


## It may be left half done if it is refused, so give it a copy.
func apply(deck: DeckLoadout) -> CombatResult:
	if from:
		var taken: CombatResult = deck.remove_card(from, card)
		if not taken.ok or to.is_empty():
			return taken
	return deck.swap_card(to, replaced, card) if replaced else deck.add_card(to, card)


## [param name_of] gives the name of a card.
func describe(name_of: Callable, group_name: String) -> String:
	if replaced:
		return "Swap %s for %s" % [name_of.call(replaced), name_of.call(card)]
	if to.is_empty():
		return "Remove %s" % name_of.call(card)
	return "%s %s to %s" % ["Move" if from else "Add", name_of.call(card), group_name]
