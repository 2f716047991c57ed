extends "combat_case.gd"
## The instances 1 and 2 cost 2, and 3 costs 1. The ability `meld` takes one or two cards of the same cost.


func start_table() -> CombatSession:
	var session := CombatSession.start(CombatContent.open("res://tests/combat/table"), &"table", 1)
	session.start_encounter(&"table")
	return session


func meld(cards: Variant) -> Dictionary:
	return {"type": "use_action", "action": "meld", "cards": cards}


func test_a_command_names_its_cards_in_order() -> void:
	var session := start_table()
	var command := meld(PackedInt64Array([2, 1]))
	assert_eq(session.preview(command).actors.hero.resources.block.mean, 4.0)
	var result := session.submit(command)
	assert_eq(result.events[0]["selection"].map(func(card: Dictionary) -> int: return card.instance), [2, 1])
	assert_eq(session.get_zone(&"discard").cards[0].instance, 2)


func test_use_action_takes_the_cards_as_its_last_argument() -> void:
	var session := start_table()
	assert_eq(session.use_action(&"meld", [], &"", [-1]).code, &"invalid_command")
	assert_true(session.use_action(&"meld", [], &"", [2, 1]).ok)
	assert_eq(session.get_zone(&"discard").count, 2)


func test_the_view_offers_cards_and_a_refusal_says_why() -> void:
	var session := start_table()
	var offered: Dictionary = session.get_action(&"meld").selection
	assert_eq([offered.minimum, offered.maximum, offered.candidates.size()], [1, 2, 3])
	assert_eq(session.get_card(1).selection, {})
	assert_eq(session.check(meld([1, 3])).message, "They must cost the same.")
	assert_eq(session.submit(meld(offered.candidates)).code, &"invalid_selection")
	assert_eq(session.submit(meld([-1])).code, &"invalid_command")


func test_the_legal_commands_are_the_allowed_sets_and_finish_the_round() -> void:
	var session := start_table()
	assert_eq(session.legal_commands().map(func(command: Dictionary) -> int: return command.cards.size()), [1, 1, 1, 2])
	finish(session)
	assert_eq(session.get_encounter().outcome, &"victory")
