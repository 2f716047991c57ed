@tool
extends RefCounted
## One card's move between the reserve and the groups. The reserve is the group with no id.

var card: String
var from: String
var to: String
## The card of [member to] that makes room, if any.
var replaced: String
## The reserve has no copy of the card, so the run must start with one more.
var is_new: bool = false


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
	if not is_new:
		return _add(deck)
	# The run's new card is not compiled yet, so the deck is told that it owns it, for the length of the move.
	var owned: PackedStringArray = []
	for line: String in deck.selection.split("\n", false) + PackedStringArray([JSON.stringify(card)]):
		if line.strip_edges() and not line.strip_edges().begins_with("["):
			owned.append("%d %s" % [owned.size() + 1, line])
	deck.owned_cards = "\n".join(owned)
	var result: CombatResult = _add(deck)
	deck.owned_cards = ""
	return result


## The same card's move to a group.
func towards(group_id: String, replaced_id: String = "") -> RefCounted:
	var move: RefCounted = get_script().new(card, from, group_id, replaced_id)
	move.is_new = is_new
	return move


## [param name_of] gives the name of a card.
func describe(name_of: Callable, group_name: String) -> String:
	if replaced:
		return "Swap %s for %s" % [name_of.call(replaced), name_of.call(card)]
	if to.is_empty():
		return "Remove %s" % name_of.call(card)
	return "%s %s to %s" % ["Move" if from else "Add", name_of.call(card), group_name]


func _add(deck: DeckLoadout) -> CombatResult:
	return deck.swap_card(to, replaced, card) if replaced else deck.add_card(to, card)
