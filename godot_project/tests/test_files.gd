extends "res://tests/support/case.gd"
## `CombatFiles` from a script. What its edits do to the text is tested in the core.

const MANIFEST = '{ "packageId": "game", "version": "1.0.0", "dependencies": ["standard"] }'
const CARDS = '{\n  "jab": { "cost": 1, "effects": [{ "apply": "weak" }] } // Cheap\n}\n'

var files


func before_each():
	write(scratch_path("game/package.json"), MANIFEST)
	write(scratch_path("game/cards.json"), CARDS)
	files = CombatFiles.open(scratch_path("game"))


func cards_text():
	return FileAccess.get_file_as_string(scratch_path("game/cards.json"))


func test_an_edit_is_seen_at_once_and_can_be_taken_back():
	var edit = files.insert_value("cards", "jab", ["effects", 0], {"repeat": 2, "damage": 0.1})
	assert_eq([cards_text(), edit.get_error(), edit.apply()], [CARDS, "", ""])
	assert_eq(cards_text(), CARDS.replace("[{", '[{ "repeat": 2, "damage": 0.1 }, {'))
	assert_eq(var_to_str(files.read("cards", "jab").value.effects[0].values()), "[2, 0.1]")
	assert_false(files.refresh())
	assert_eq([edit.revert(), cards_text()], ["", CARDS])


func test_a_change_from_outside_is_never_overwritten():
	var edit = files.set_value("cards", "jab", ["cost"], 2)
	write(scratch_path("game/cards.json"), '{ "kick": {} }')
	assert_contains(edit.apply(), "changed elsewhere")
	assert_eq(cards_text(), '{ "kick": {} }')
	assert_true(files.refresh())
	assert_eq(Array(files.get_ids("cards")), ["kick"])


func test_bad_arguments_get_a_reason():
	var circle = []
	circle.append(circle)
	assert_contains(files.set_value("cards", "jab", ["cost"], Vector2.ONE).get_error(), "Vector2")
	assert_contains(files.set_value("cards", "jab", ["cost"], circle).get_error(), "levels")
	assert_contains(files.remove_value("cards", "jab", ["effects", -1]).apply(), "keys and indices")
	assert_contains(files.move_value("cards", "jab", ["effects", 0], -1).get_error(), "only 1")
	assert_eq([files.read("cards", "none"), files.get_schema("none")], [{}, {}])
	assert_null(CombatFiles.open(scratch_path("none")))
	circle.clear()


func test_look_ups_for_forms():
	files.use_content(CombatContent.open(scratch_path("game")))
	assert_eq(files.get_schema("cards").properties.art["x-holds"], "art")
	assert_eq(files.get_uses("status-effects", "weak")[0].id, "jab")
	assert_eq(Array(files.list("cards").is_own), [1])
	assert_contains(files.check_formula("cards", "jab", ["cost"], "rond"), "did you mean `round`")
	var found = files.complete_formula("cards", "jab", ["cost"], "'é' + flo + 1", 9)
	assert_eq([found.start, Array(found.words)], [6, ["floor("]])


func test_a_save_holds_what_came_from_a_sheet():
	write(scratch_path("game/entities.csv"), "id,resources.health\nhero,30\n")
	write(scratch_path("game/runs.tsv"), "id\tplayerId\tstartingCards\ntrek\thero\tjab, jab\n")
	var session = CombatSession.start(CombatContent.open(scratch_path("game")), &"trek", 1)
	var saved = session.save_text()
	DirAccess.remove_absolute(scratch_path("game/entities.csv"))
	assert_eq(CombatSession.restore(saved).state_hash(), session.state_hash())
