@tool
extends "editor_case.gd"

const BROKEN_CARDS = """{
  "jab": { "cost": 1, "tags": ["attack"] }, "kick": { "cost": 1, "tags": ["attack"] }, "frost": {},
  "ember": { "effects": [{ "type": "APPLY_STATUS", "statusId": "waek" }] }
}"""
const EXTENSION = "addons/cardwright/cardwright.gdextension"
const PRESET = """[preset.0]
name="Game"
platform="Linux"
runnable=true
export_filter="%s"
export_files=PackedStringArray("res://main.tscn")
include_filter=""
exclude_filter="tests/*, drafts/*"
[preset.0.options]
binary_format/architecture="%s"
"""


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
	write_json("res://base/package.json", {"packageId": "base", "version": "1.0.0"})
	write_json("res://base/cards.json", {"hex": {"effects": [{"type": "APPLY_STATUS", "statusId": "weak"}]}})
	write_json(GAME + "/package.json", FILES.package.merged({"dependencies": ["standard", "base"]}, true))
	await scan()
	await until(func(): return "hex" in watcher().get_content().get_ids("cards") and watcher("res://base").is_ready())
	assert_eq(Array(plugin.packages.folders()), ["res://base", GAME])
	assert_eq(Array(plugin.packages.outermost_folders()), [GAME])
	for file in ["web/package.json", "base/package.json"]:
		DirAccess.remove_absolute("res://" + file)


func test_an_export_of_chosen_scenes_has_the_content_and_a_broken_one_changes_nothing():
	write_json("res://drafts/package.json", {"packageId": "broken, but excluded"})
	write_json("res://tags.json", {"formatVersion": 1, "tags": {"calm": {}}})
	ProjectSettings.set_setting("cardwright/tags/file", "res://tags.json")
	write("res://main.tscn", '[gd_scene format=3]\n[node name="Main" type="Node"]\n')
	var pack = scratch_path("game.zip")
	var done = export(pack, "scenes")
	assert_eq(done.status, 0, done.output)
	var archive = ZIPReader.new()
	archive.open(pack)
	var packed = Array(archive.get_files())
	for file in (
		FILES.keys().map(func(kind): return "game/%s.json" % kind)
		+ ["tags.json", EXTENSION, ".godot/extension_list.cfg"]
	):
		assert_eq(packed.count(file), 1, file)
	assert_false("autoload".to_utf8_buffer().hex_encode() in archive.read_file("project.binary").hex_encode())
	archive.close()

	var before = FileAccess.get_md5(pack)
	write(GAME + "/cards.json", BROKEN_CARDS)
	var stopped = export(pack, "all_resources")
	assert_eq(stopped.status, 1)
	assert_contains(stopped.output, "res://game/cards.json:3:")
	assert_eq(FileAccess.get_md5(pack), before)
	assert_eq(Array(DirAccess.get_files_at(scratch_path())), ["game.zip"])


func export(pack, mode):
	write("res://export_presets.cfg", PRESET % [mode, Engine.get_architecture_name()])
	ProjectSettings.save()
	return run_godot(["--export-pack", "Game", pack])
