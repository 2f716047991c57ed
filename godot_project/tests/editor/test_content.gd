@tool
extends "editor_case.gd"

const BROKEN_CARDS = """{
  "jab": { "cost": 1, "tags": ["attack"] }, "kick": { "cost": 1, "tags": ["attack"] }, "frost": {},
  "ember": { "effects": [{ "type": "APPLY_STATUS", "statusId": "waek" }] }
}"""


func test_breaking_a_file_lists_the_problem_and_mending_it_clears_it():
	var list = plugin.problems.list
	var good = watcher().get_content().get_revision()
	assert_eq(list.count, 0)

	write(GAME + "/cards.json", BROKEN_CARDS)
	await until(func(): return list.count > 0)
	var expected = [
		"res://game|1 error, 0 warnings|The last good revision stays in use",
		"There is no status `waek`. Did you mean `weak`?||game/cards.json:3",
	]
	assert_eq(rows(list), expected)
	assert_eq(watcher().get_content().get_revision(), good)

	write(GAME + "/cards.json", BROKEN_CARDS.replace("waek", "weak"))
	await until(func(): return list.count == 0)
	assert_true(watcher().is_valid())
	assert_ne(watcher().get_content().get_revision(), good)


func test_a_new_file_is_noticed_and_a_click_reaches_its_line():
	write(GAME + "/relics/new.json", '{\n\n  "urn": { "cots": 1 }\n}')
	await until(func(): return plugin.problems.list.count == 2)
	plugin.problems.list.clicked.emit(1)
	await settle()
	var text = EditorInterface.get_script_editor().get_current_editor().get_base_editor()
	assert_eq(text.get_line(text.get_caret_line()).substr(text.get_caret_column()), '"cots": 1 }')
	DirAccess.remove_absolute(GAME + "/relics/new.json")
	await until(func(): return plugin.problems.list.count == 0)


func test_a_foreign_manifest_is_no_package_and_a_dependency_is_judged_by_its_user():
	write_json("res://web/package.json", {"name": "site"})
	write_json("res://web/tags.json", ["news"])
	write_json("res://base/package.json", {"packageId": "base", "version": "1.0.0"})
	write_json("res://base/cards.json", {"hex": {"effects": [{"type": "APPLY_STATUS", "statusId": "weak"}]}})
	write_json(GAME + "/package.json", FILES.package.merged({"dependencies": ["standard", "base"]}, true))
	await scan()
	await until(func(): return "hex" in watcher().get_content().get_ids("cards") and watcher("res://base").is_ready())
	assert_eq(Array(plugin.packages.folders()), ["res://base", GAME])
	assert_eq(Array(plugin.packages.outermost_folders()), [GAME])
	assert_null(watcher("res://web"))
	for file in ["web/package.json", "base/package.json"]:
		DirAccess.remove_absolute("res://" + file)


func test_a_broken_deck_is_listed_until_a_redirect_mends_it():
	var list = plugin.problems.list
	write_deck("res://heavy.tres", "jab\nkick")
	write_scene_with_deck("res://level.tscn", "jab\nkick")
	await scan()
	await until(plugin.deck_checks.is_done)
	assert_eq(list.count, 0)

	for kind in ["cards", "runs"]:
		write(GAME.path_join(kind + ".json"), JSON.stringify(FILES[kind]).replace('"kick"', '"boot"'))
	await until(func(): return list.count == 4 and watcher().is_valid())
	var expected = [
		"res://heavy.tres|1 error, 0 warnings|As it was last saved",
		"The content has no card `kick`.||heavy.tres",
		"res://level.tscn|1 error, 0 warnings|As it was last saved",
		"The content has no card `kick`.||level.tscn:3",
	]
	assert_eq(rows(list), expected)
	list.clicked.emit(1)
	assert_eq(plugin.subject.deck.resource_path, "res://heavy.tres")

	write_json(GAME + "/redirects.json", {"cards": {"kick": "boot"}})
	await until(func(): return list.count == 0)
	write_deck("res://level.tres", "jab\njab", "res://nowhere")
	await scan()
	await until(func(): return list.count == 2)
	assert_eq(titles(list)[1], "There is no package in `res://nowhere`.")
	for file in ["heavy.tres", "level.tscn", "level.tres", "game/redirects.json"]:
		DirAccess.remove_absolute("res://" + file)
	await scan()
	await until(func(): return list.count == 0)


func test_pictures_that_content_names_are_checked():
	var list = plugin.problems.list
	var picture = '<svg xmlns="http://www.w3.org/2000/svg" width="4" height="4"/>'
	write("res://hidden/.gdignore", "")
	write("res://hidden/b.svg", picture)
	var arts = ["res://a.svg", "res://hidden/b.svg", "art/c.png", "own key", "res://%s.png", "user://d.png"]
	var lines = arts.map(func(art): return '"%s": { "metadata": { "art": "%s" } }' % [art.md5_text(), art])
	write(GAME + "/cards/art.json", "{%s}" % ",\n".join(lines))
	write_json(GAME + "/status-effects.json", {"glow": {"iconPath": "uid://gone"}})
	await until(func(): return list.count == 5)
	assert_eq(rows(list)[0], "res://game|3 errors, 1 warning|")
	assert_eq(rows(list)[1], "There is no file `art/c.png`.||game/cards/art.json:3")
	assert_eq(rows(list)[2], "There is no file `res://a.svg`.||game/cards/art.json:1")
	assert_contains(rows(list)[3], "The editor does not import `res://hidden/b.svg`")
	assert_eq(rows(list)[4], "There is no file `uid://gone`.||game/status-effects.json:3")
	write("res://a.svg", picture)
	await scan()
	await until(func(): return list.count == 4)
	for file in ["cards/art.json", "status-effects.json"]:
		DirAccess.remove_absolute(GAME.path_join(file))
