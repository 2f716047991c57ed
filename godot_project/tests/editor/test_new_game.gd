@tool
extends "editor_case.gd"


func prepare_project():
	pass


func test_new_game_gives_an_empty_project_a_game_that_plays():
	var dialog = plugin.ask_for_new_game()
	write("res://hidden/.gdignore", "")
	for folder in [
		"res://addons", "res://", "res://../out", "user://game", "res://a:b", "res://hidden", "res://hidden/a"
	]:
		dialog.folder_field.text = folder
		assert_ne(dialog.objection(), "", folder)
	dialog.folder_field.text = "res://my game/"
	dialog.confirmed.emit()
	await until(func(): return plugin.content_page.browser.list.count > 0)
	plugin.screen.show_page(plugin.deck_page)
	await until(func(): return plugin.deck_page.groups.count > 0)
	assert_eq(plugin.deck_page.verdict.text, "The deck is ready to play.")
	assert_eq(plugin.problems.list.count, 0)
	assert_true(CombatScenario.run("res://my game/rules")[0].passed)
	var schema = JSON.parse_string(FileAccess.get_file_as_string("res://my game/rules/_schemas/cards.schema.json"))
	assert_eq(schema.title, "cards")
	assert_true(schema["$defs"].EffectDefinition.anyOf.any(func(form): return form.get("required") == ["damage"]))

	assert_eq(ProjectSettings.get_setting("application/run/main_scene"), "res://my game/game.tscn")
	assert_a_bot_finishes("res://my game/game.tscn")


func test_a_new_game_can_be_the_score_game():
	var dialog = plugin.ask_for_new_game()
	dialog.kind_field.selected = dialog.Kind.SCORE_GAME
	dialog.folder_field.text = "res://poker"
	dialog.confirmed.emit()
	await dialog.created
	assert_true(CombatScenario.run("res://poker/rules/tests/shapes.json")[0].passed)
	assert_a_bot_finishes("res://poker/game.tscn")


func test_a_new_game_can_be_a_match():
	var dialog = plugin.ask_for_new_game()
	dialog.kind_field.selected = dialog.Kind.MATCH
	dialog.folder_field.text = "res://versus"
	dialog.confirmed.emit()
	await dialog.created
	assert_a_bot_finishes("res://versus/game.tscn", "The match ends in")


func assert_a_bot_finishes(scene, ending = "The run ends in"):
	var output = run_godot([scene, "--", "--bot", "--seed=1"]).output
	assert_contains(output, ending)
	assert_false("ERROR" in output or "WARNING" in output, output)
