@tool
extends "editor_case.gd"

const BOT = """extends SceneTree
func _initialize():
	var fight = load(ProjectSettings.get_setting("application/run/main_scene")).instantiate()
	root.add_child(fight)
	await process_frame
	while fight.session.is_in_encounter():
		fight.get_node("%Commands").get_child(0).pressed.emit()
	print("ended in ", fight.session.get_encounter().outcome)
	quit()
"""


func prepare_project():
	pass


func test_new_game_rules_give_an_empty_project_a_game_that_plays():
	var dialog = plugin.ask_for_new_game()
	write("res://hidden/.gdignore", "")
	for folder in [
		"res://addons", "res://", "res://../out", "user://game", "res://a:b", "res://hidden", "res://hidden/a"
	]:
		dialog.folder_field.text = folder
		assert_ne(dialog.objection(), "", folder)
	dialog.folder_field.text = "res://my game/"
	dialog.confirmed.emit()
	await until(func(): return plugin.deck_page.groups.count > 0)
	assert_eq(plugin.deck_page.verdict.text, "The deck is ready to play.")
	assert_eq(plugin.problems.list.count, 0)
	assert_true(CombatScenario.run("res://my game/rules")[0].passed)
	var schema = JSON.parse_string(FileAccess.get_file_as_string("res://my game/rules/_schemas/cards.schema.json"))
	assert_eq(schema.title, "cards")
	assert_true(schema["$defs"].EffectDefinition.anyOf.any(func(form): return form.get("required") == ["damage"]))

	write("res://bot.gd", BOT)
	var output = run_godot(["--quit-after", "20", "-s", "bot.gd"]).output
	assert_true("ended in victory" in output or "ended in defeat" in output, output)
	assert_false("ERROR" in output, output)
