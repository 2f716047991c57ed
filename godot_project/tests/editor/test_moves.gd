@tool
extends "editor_case.gd"

const MANIFEST = """{ "packageId": "extra", "version": "1.0.0",
  // Mine
  "dependencies": ["standard", %s] }"""


## Through the dock's own dialog, as Move/Duplicate To does.
func move(path, into):
	var dock = EditorInterface.get_file_system_dock()
	dock.navigate_to_path(path)
	await settle()
	var tree = dock.find_children("*", "Tree", true, false).filter(func(own): return own.get_selected() != null)[0]
	tree.item_mouse_selected.emit(Vector2.ZERO, MOUSE_BUTTON_RIGHT)
	for menu in dock.find_children("*", "PopupMenu", false, false).filter(func(own): return own.visible):
		menu.hide()
		for index in menu.item_count:
			if menu.get_item_text(index).begins_with("Move/Duplicate"):
				menu.id_pressed.emit(menu.get_item_id(index))
	var dialog = dock.find_children("*", "EditorDirDialog", true, false)[0]
	dialog.hide()
	dialog.move_pressed.emit(into)
	# Godot 4.6 reports this for each moved file that has an id, also without the plugin.
	assert_eq(get_tree()._error_log.take().filter(func(error): return "unique_ids.has" not in error.text), [])
	await settle()
	await scan()


func test_moving_folders_keeps_decks_dependencies_pictures_and_constants_working():
	write("res://extra/package.json", MANIFEST % '"game"')
	write("res://game/jab.svg", '<svg xmlns="http://www.w3.org/2000/svg" width="4" height="4"/>')
	write_json(GAME + "/cards/art.json", {"painted": {"metadata": {"art": "res://game/jab.svg"}}})
	write_deck("res://game/inside.tres")
	write_deck("res://closed.tres", "jab\njab", GAME + "/")
	write_deck("res://extra.tres", "jab\njab", "res://extra")
	write_deck("res://other.tres", "jab\njab", "res://game_two")
	write_scene_with_deck("res://level.tscn")
	write("res://moved/readme.txt", "")
	await scan()
	await until(func(): return plugin.packages.has_found_all and watcher("res://extra").is_valid())
	plugin.constants.generate("res://game/game_tags.gd")
	var level = load("res://level.tscn")
	var deck = load("res://game/inside.tres")
	EditorInterface.edit_resource(deck)
	deck.use_content(watcher().get_content())
	deck.add_card(&"attacks", &"kick")
	await scan()

	await move(GAME, "res://moved")
	var moved = "res://moved/game"
	assert_eq([plugin.subject.deck, deck.content_path, deck.get_count(&"attacks")], [deck, moved, 3])
	assert_contains(plugin._get_unsaved_status(""), moved + "/inside.tres")
	assert_eq(stored(moved + "/inside.tres").get_count(&"attacks"), 2, "unsaved edits stay unsaved")
	for file in [moved + "/inside.tres", "res://closed.tres", "res://extra.tres"]:
		assert_eq(stored(file).get_problems(), [], file)
	assert_eq(stored("res://other.tres").content_path, "res://game_two")
	for scene in [level, stored("res://level.tscn")]:
		assert_eq(scene.get_state().get_node_property_value(0, 0).content_path, moved)
	var dependency = '{"packageId":"game","path":"../moved/game"}'
	assert_eq(FileAccess.get_file_as_string("res://extra/package.json"), MANIFEST % dependency)
	assert_eq(CombatContent.open(moved).describe_card(&"painted").metadata.art, moved + "/jab.svg")

	write_json(moved + "/tags.json", {"calm": {}})
	await until(func(): return "CALM" in FileAccess.get_file_as_string(moved + "/game_tags.gd"))
	assert_eq(ProjectSettings.get_setting("cardwright/tags/constants_script"), moved + "/game_tags.gd")
	await until(plugin.deck_checks.is_done)
	assert_eq(titles(plugin.problems.list), ["res://other.tres", "There is no package in `res://game_two`."])


func stored(path):
	return ResourceLoader.load(path, "", ResourceLoader.CACHE_MODE_IGNORE)
