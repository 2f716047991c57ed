extends "dialog.gd"
## Shows the cards of the zone that is its subject or, without one, the whole deck.

const HEADINGS: Dictionary[StringName, String] = {
	&"": "Your deck", &"draw": "Draw pile, in no order", &"discard": "Discard pile"
}


func refresh() -> void:
	%Heading.text = HEADINGS[subject]
	_clear(%Cards)
	for instance: int in _instances():
		_add_card(play.session.get_card(instance), %Cards)
	%Empty.visible = %Cards.get_child_count() == 0
	%Scroll.visible = not %Empty.visible


func _instances() -> Array:
	if subject.is_empty():
		return play.session.get_encounter().deck_composition.active_card_ids
	return play.session.get_zone(subject).cards.map(func(card: Dictionary) -> int: return card.instance)
