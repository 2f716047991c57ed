@tool
extends "editor_case.gd"

const TAGS = {
	"no.move": {},
	"no_move": {},
	"pi": {},
	"3d.état": {"description": "Two\nlines"},
	"state.stun": {"includes": ["no.move"]},
	"state.freeze": {"inherits": ["state.stun"]},
}
const BUDGET = {
	"parameter": "Amount",
	"flatValue": 5,
	"channel": "effect_amount",
	"unitId": "scalar",
	"pipelineId": "standard_amount",
	"stageIds": ["impact"],
	"distribution": {"sourceStageIds": ["origin"], "allocation": {"mode": "Quantized", "quantum": 1}},
}
const TAGGED_SCRIPT = """extends Resource
@export_custom(PROPERTY_HINT_NONE, "tag") var weakness: StringName
@export_custom(PROPERTY_HINT_NONE, "tag") var traits: Array[StringName] = [&"pi"]
@export var title: String
"""


func prepare_project():
	write_json("res://tags.json", {"formatVersion": 1, "tags": TAGS})
	ProjectSettings.set_setting("cardwright/tags/file", "res://tags.json")
	await super()


func open(page):
	EditorInterface.set_main_screen_editor("Cardwright")
	plugin.subject.open_run(GAME, &"trek")
	plugin.screen.show_page(page)
	await settle()
	return page


## Each item as "text=value", with everything unfolded.
func outline(item):
	item.collapsed = false
	await settle()
	var lines = [item.get_text(0) + "=" + item.get_text(item.get_tree().columns - 1)]
	for child in item.get_children():
		lines += await outline(child)
	return lines


func rat_health(sandbox):
	return sandbox.playback.session().get_actor(&"rat").resources.health.current


func play(sandbox, card):
	sandbox.table.options.activated.emit(titles(sandbox.table.options).find(card))


func test_the_sandbox_plays_steps_back_and_saves_a_scenario_that_passes():
	var sandbox = await open(plugin.sandbox_page)
	play(sandbox, "Jab")
	play(sandbox, "Jab")
	sandbox.table.end_turn.pressed.emit()
	assert_eq(titles(sandbox.history), ["Start cellar", "Play Jab on rat", "Play Jab on rat", "End turn"])
	sandbox.back.pressed.emit()
	sandbox.back.pressed.emit()
	assert_eq(rat_health(sandbox), 16)
	sandbox.forward.pressed.emit()
	assert_eq(rat_health(sandbox), 12)

	sandbox.save_test(GAME + "/tests/two_jabs.json")
	var report = CombatScenario.run(GAME + "/tests/two_jabs.json")[0]
	assert_eq([report.name, report.problems], ["two jabs", []])
	assert_eq(report.stateHash, sandbox.playback.session().state_hash())
	assert_contains(FileAccess.get_file_as_string(GAME + "/tests/two_jabs.json"), '"rat.resources.health.current":12')


func test_the_sandbox_plays_again_under_new_content_and_explains_each_number():
	var sandbox = await open(plugin.sandbox_page)
	play(sandbox, "Jab")
	var effects = [
		{"type": "APPLY_STATUS", "statusId": "vulnerable"},
		{"type": "DAMAGE", "flatValue": 4},
		{"type": "DAMAGE", "flatValue": 1, "chance": 0.000001},
		{"type": "DAMAGE", "repeat": 2, "parameters": [BUDGET]},
	]
	write_json(GAME + "/cards.json", CARDS.merged({"jab": CARDS.jab.merged({"effects": effects}, true)}, true))
	await until(func(): return rat_health(sandbox) != 16)
	var lines = await outline(sandbox.explanation.get_root())
	var expected = [
		"jab: damage on rat=6", "Stage origin=4", "Stage impact=6", "vulnerable=×1.5", "rat: health=20 → 14"
	]
	expected += [
		"jab: damage on rat, as its roll failed=skipped", "Budget, in shares of 3, 2=5", "Share 2 of the budget=2"
	]
	assert_true(lines.any(func(line): return line.match("Chance: 0.0001%, rolled *=failure")))
	for line in expected:
		assert_contains(lines, line)


func test_a_slip_in_a_file_never_costs_the_sandbox_its_history():
	var sandbox = await open(plugin.sandbox_page)
	play(sandbox, "Jab")
	play(sandbox, "Jab")
	sandbox.table.end_turn.pressed.emit()
	var played = titles(sandbox.history)
	var marks = func():
		return range(sandbox.history.count).map(func(index): return sandbox.history.row(index).icon != &"")

	await rewrite("cards", '"cost":1', '"cost":2')
	assert_eq([titles(sandbox.history), marks.call(), rat_health(sandbox)], [played, [false, false, true, false], 16.0])
	assert_contains(sandbox.history.row(2).detail, "it costs 2 Energy")
	sandbox.save_test(scratch_path("skipped.json"))
	assert_eq(CombatScenario.run(scratch_path("skipped.json"))[0].problems, [])
	sandbox.back.pressed.emit()
	assert_eq(sandbox.explanation.heading.text, "No longer goes through: Play Jab on rat")

	for slip in [
		["cards", '"Jab"', '"Jba"'],
		["encounters", '"cellar"', '"celar"'],
		["runs", '"jab","jab","jab","kick"', '"kick","jab","jab","jab"']
	]:
		await rewrite(slip[0], slip[1], slip[2])
		await rewrite(slip[0], "", "")
		assert_eq(
			[titles(sandbox.history), marks.call().has(true), rat_health(sandbox)], [played, false, 12.0], slip[0]
		)
		assert_eq(sandbox.playback.position, 2)


## Writes one of the package's files as it first was, but for one change, and waits until that is compiled.
func rewrite(kind, old, new):
	var revision = watcher().get_content().get_revision()
	write(GAME.path_join(kind + ".json"), JSON.stringify(FILES[kind]).replace(old, new))
	await until(func(): return watcher().get_content().get_revision() != revision)


func test_the_sandbox_asks_for_a_target_and_answers_a_choice():
	var options = [{"label": "Hard", "effects": [{"type": "DAMAGE", "flatValue": 9}]}, {"label": "Soft", "effects": []}]
	var ask = {"type": "CHOOSE", "choice": {"kind": "Option", "prompt": "How?", "options": options}}
	var jab = CARDS.jab.merged({"effects": CARDS.jab.effects + [ask]}, true)
	write_json(GAME + "/cards.json", CARDS.merged({"jab": jab}, true))
	write_json(GAME + "/encounters.json", {"cellar": {"enemies": ["rat", "rat"]}})
	var sandbox = await open(plugin.sandbox_page)
	await until(func(): return sandbox.table.actors.count == 3)
	play(sandbox, "Jab")
	var menu = sandbox.table.options.find_children("*", "PopupMenu", false, false)[0]
	assert_eq([menu.get_item_text(0), menu.get_item_text(1)], ["Play Jab on rat_1", "Play Jab on rat_2"])
	menu.index_pressed.emit(1)
	menu.hide()
	assert_eq(
		[sandbox.table.heading.text, titles(sandbox.table.options)], ["How?", ["Pick Hard", "Pick Soft", "Cancel"]]
	)
	play(sandbox, "Pick Soft")
	assert_eq(sandbox.table.actors.row(2).detail, "energy 3 · health 16")
	sandbox.save_test(scratch_path("choice.json"))
	assert_eq(CombatScenario.run(scratch_path("choice.json"))[0].problems, [])


func test_the_sandbox_says_why_a_fight_cannot_start():
	var sandbox = await open(plugin.sandbox_page)
	sandbox.seed_field.text = "lucky"
	sandbox.restart()
	assert_contains(sandbox.failure.text, "not `lucky`")
	sandbox.seed_field.text = " 7 "
	sandbox.restart()
	assert_eq(sandbox.playback.session().get_run().seed, "7")
	sandbox.seed_field.text = "-1"
	sandbox.restart()
	sandbox.save_test(scratch_path("negative.json"))
	assert_eq(CombatScenario.run(scratch_path("negative.json"))[0].stateHash, sandbox.playback.session().state_hash())


func test_the_tag_tree_is_searched_and_shows_what_a_type_resolves_to_and_its_uses():
	var tags = await open(plugin.tags_page)
	await until(func(): return tags.source.item_count == 2)
	tags.source.select(0)
	tags.invalidate()
	tags.search.text = "FREE"
	tags.rebuild()
	assert_eq(await outline(tags.tree.get_root()), ["=", "state=state", "freeze=freeze"])
	tags.show_tag("state.stun")
	var facts = "state.stun\nIs a kind of: state\nAlso gives: no, no.move\nIs given by: state.freeze"
	assert_eq(tags.facts.get_parsed_text(), facts)
	assert_eq(titles(tags.uses), ['tags["state.stun"]', 'tags["state.freeze"].inherits[0]'])
	tags.source.select(1)
	tags.invalidate()
	tags.show_tag("attack")
	assert_contains(titles(tags.uses), "kick.tags[0]")


func test_generated_constants_compile_and_follow_the_tags():
	await until(func(): return plugin.packages.tag_file.registry != null and plugin.packages.has_found_all)
	plugin.constants.generate("res://game_tags.gd")
	var script = load("res://game_tags.gd")
	var constants = script.get_script_constant_map()
	assert_eq(script.get_global_name(), "GameTags")
	assert_eq([constants.NO_MOVE, constants.NO_MOVE_2, constants.TAG_PI], [&"no.move", &"no_move", &"pi"])
	assert_eq([constants.get("TAG_3D_ÉTAT"), constants.ATTACK_HEAVY], [&"3d.état", &"attack.heavy"])
	write_json("res://tags.json", {"formatVersion": 1, "tags": TAGS.merged({"calm": {}})})
	await until(func(): return "CALM" in script.get_script_constant_map())
	write(GAME + "/cards.json", "{ broken")
	EditorInterface.set_plugin_enabled("cardwright", false)
	await enable_plugin()
	await until(func(): return plugin.packages.has_found_all)
	assert_contains(FileAccess.get_file_as_string("res://game_tags.gd"), "ATTACK_HEAVY", "a broken package's tags stay")
	plugin.constants.generate("res://game_tags.gd")
	assert_contains(FileAccess.get_file_as_string("res://game_tags.gd"), "ATTACK_HEAVY", "also when asked to write")


func test_the_inspector_picks_tags_for_marked_properties():
	write("res://tagged.gd", TAGGED_SCRIPT)
	var tagged = Resource.new()
	tagged.set_script(load("res://tagged.gd"))
	await until(func(): return plugin.packages.tag_file.registry != null)
	EditorInterface.inspect_object(tagged)
	await settle()
	var editors = EditorInterface.get_inspector().find_children("*", "EditorProperty", true, false)
	editors = editors.filter(func(editor): return editor.has_method("put"))
	assert_eq(editors.map(func(editor): return editor.get_edited_property()), [&"weakness", &"traits"])
	for editor in editors:
		var is_opener = func(button): return button.text in ["No tag", "Add Tag"]
		editor.find_children("*", "Button", true, false).filter(is_opener)[0].pressed.emit()
		var picker = editor.find_children("*", "PopupPanel", false, false)[0]
		picker.search.text = "freez"
		picker.search.text_changed.emit("")
		picker.list.activated.emit(0)
	assert_eq([tagged.weakness, tagged.traits], [&"state.freeze", [&"pi", &"state.freeze"]])
	EditorInterface.inspect_object(null)
