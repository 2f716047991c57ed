extends "res://tests/support/case.gd"
## Cards 1 to 3 are lances that deal 9, and card 4 has no slot.

var content
var session


func before_each():
	content = CombatContent.open(repository_path("tests/fixtures/journey"))
	session = CombatSession.start(content, &"run", 1)


func upgrades(card):
	return session.get_card(card).upgrades.map(func(own): return String(own.id))


func test_an_upgrade_changes_one_card_and_tells_of_it():
	var other = session.branch()
	var result = session.upgrade_card(2, &"lance+")
	assert_eq(result.events.size(), 1)
	var event = result.events[0]
	assert_eq(
		[event.type, event.change, event.upgrade, event.card.name], ["card_changed", "upgraded", "lance+", "Lance+"]
	)
	assert_eq(session.get_card(2).name_suffix, "+")
	assert_eq(session.get_card(2).description.text, "Deal 12 damage.")
	for untouched in [session.get_card(1), session.get_card(3), other.get_card(2), content.describe_card(&"lance")]:
		assert_eq(untouched.description.text, "Deal 9 damage.")


func test_a_transformation_is_replaced_in_place_or_removed_by_its_id():
	session.upgrade_card(1, &"flurry")
	session.upgrade_card(1, &"lance+")
	var first = session.get_card(1).upgrades[0]
	assert_true(first.is_lasting)
	assert_true(session.remove_transformation(1, first.transformation, &"ember").ok)
	assert_eq(upgrades(1), ["ember", "lance+"])
	assert_eq(session.remove_transformation(1, first.transformation).code, &"invalid_transformation")
	assert_true(session.remove_transformation(1, session.get_card(1).upgrades[1].transformation).ok)
	assert_eq(upgrades(1), ["ember"])


func test_options_show_the_card_to_be_or_why_not():
	session.upgrade_card(1, &"lance+")
	var options = {}
	for option in session.get_upgrade_options(1):
		options[String(option.upgrade.id)] = option
	assert_eq(options.flurry.card.description.text, "Deal 12 damage over 3 hits.")
	assert_eq(options.flurry.refusal, {})
	assert_null(options["lance+"].card)
	assert_contains(options["lance+"].refusal.message, "at most 1 time")
	assert_eq(session.get_upgrade_options(99), [])
	assert_contains(CombatSession.get_read_error(), "unknown_id")


func test_content_describes_upgrades_without_a_session():
	assert_eq(Array(content.get_upgrade_ids(&"lance")).size(), 4)
	assert_false("lance+" in content.get_upgrade_ids(&"detonate"))
	var card = content.describe_upgraded_card(&"lance", ["lance+", "ember"])
	assert_eq([card.name, card.description.text], ["Lance+", "Deal 12 damage. Apply 1 burn."])
	assert_contains(card.tags, "fire")
	assert_null(content.describe_upgraded_card(&"detonate", ["ember"]))
	assert_contains(CombatSession.get_read_error(), "no slot `affinity`")


func test_compartments_are_listed_and_filled_between_encounters():
	assert_true(session.apply_deck_compartments({2: &"sheath"}).ok)
	var sheath = session.get_compartments()[0]
	assert_eq([sheath.id, sheath.name, sheath.capacity, sheath.cards[0].instance], [&"sheath", "Sheath", 1, 2])
	assert_eq(session.get_card(2).compartment, &"sheath")
	assert_eq(session.apply_deck_compartments({1: "sheath", 2: "sheath"}).code, &"invalid_allocation")
	assert_eq(session.apply_deck_compartments({"lance": 1}).code, &"invalid_command")
	session.start_encounter(&"bridge")
	assert_eq(session.apply_deck_compartments({}).code, &"in_encounter")
	session.play_card(2, ["ogre"])
	assert_eq(session.get_actor(&"hero").resources.block.current, 2.0)
