@tool
extends "editor_case.gd"
## Exports from this editor, which is far quicker than starting another for each preset.
##
## The project has the package `game`, with art, a deck and a main scene. `dlc` builds on it, and has art of its own.

const EXTENSION = "addons/cardwright/cardwright.gdextension"
const PICTURE = '<svg xmlns="http://www.w3.org/2000/svg" width="4" height="4"><rect width="4" height="4"/></svg>'
const MAIN_SCENE = """[gd_scene format=3]
[ext_resource type="DeckLoadout" path="res://deck.tres" id="1"]
[node name="Main" type="Node"]
metadata/deck = ExtResource("1")
"""
const EXTRA = {
	"game/cards/secret.json": {"secret": {}},
	"game/cards/painted.json": {"painted": {"metadata": {"art": "res://art/card.svg", "lore": ["res://art/lore.txt"]}}},
	"game/status-effects.json": {"glow": {"iconPath": "art/glow.svg"}},
	"dlc/package.json": {"packageId": "dlc", "version": "1.0.0", "dependencies": ["game"]},
	"dlc/cards.json": {"bonus": {"metadata": {"art": "res://art/bonus.svg"}}},
	"tags.json": {"formatVersion": 1, "tags": {"calm": {}}},
}


## Godot shows its platforms, and so their presets, only to export plugins.
class Spy:
	extends EditorExportPlugin
	var platforms = {}

	func _get_name():
		return "Spy"

	func _supports_platform(platform):
		platforms[platform] = true
		return false


func prepare_project():
	for file in EXTRA:
		write_json("res://" + file, EXTRA[file])
	for picture in ["card", "glow", "bonus", "unused"]:
		if not FileAccess.file_exists("res://art/%s.svg" % picture):
			write("res://art/%s.svg" % picture, PICTURE)
	write("res://art/lore.txt", "Long ago")
	write_deck("res://deck.tres")
	write("res://main.tscn", MAIN_SCENE)
	ProjectSettings.set_setting("cardwright/tags/file", "res://tags.json")
	ProjectSettings.set_setting("application/run/main_scene", "res://main.tscn")
	await super()


func write_preset(settings, options = {}):
	var usual = {"name": "Game", "platform": "Linux", "runnable": false, "export_filter": "all_resources"}
	settings = settings.merged(usual).merged({"include_filter": "", "exclude_filter": ""})
	options = options.merged({"binary_format/architecture": Engine.get_architecture_name()})
	var file = ConfigFile.new()
	for key in settings:
		file.set_value("preset.0", key, settings[key])
	for key in options:
		file.set_value("preset.0.options", key, options[key])
	file.save("res://export_presets.cfg")


func preset_of(settings, options = {}):
	var title = "Preset %d" % Time.get_ticks_usec()
	write_preset(settings.merged({"name": title}), options)
	# Godot's exporter reads the presets as it enters the tree.
	var exporter = get_tree().root.find_children("*", "EditorExport", true, false)[0]
	var parent = exporter.get_parent()
	var spy = Spy.new()
	plugin.add_export_plugin(spy)
	parent.remove_child(exporter)
	parent.add_child(exporter)
	await settle()
	plugin.remove_export_plugin(spy)
	for platform in spy.platforms:
		for preset in platform.get_current_presets():
			if preset.get_preset_name() == title:
				return {"platform": platform, "preset": preset}
	fail("Godot did not load the preset")


## Calls one of the platform's `export_` methods, and gives the plugin's `errors` and `warnings`.
func run_export(chosen, method, path):
	chosen.platform.clear_messages()
	var code = chosen.platform.call(method, chosen.preset, false, path)
	var told = {"code": code, "errors": [], "warnings": []}
	for index in chosen.platform.get_message_count():
		var type = chosen.platform.get_message_type(index)
		if (
			chosen.platform.get_message_category(index) == "Cardwright"
			and type > EditorExportPlatform.EXPORT_MESSAGE_INFO
		):
			var list = told.errors if type == EditorExportPlatform.EXPORT_MESSAGE_ERROR else told.warnings
			list.append(chosen.platform.get_message_text(index))
	var logged = get_tree()._error_log.take()
	assert_eq(logged.filter(func(error): return error.is_script_error or told.errors.is_empty()), [])
	return told


## Exports a pack. Beside the plugin's messages, it gives the `files` in it, or null if there is no pack.
func pack(chosen):
	var path = scratch_path("pack.zip")
	if FileAccess.file_exists(path):
		DirAccess.remove_absolute(path)
	var told = run_export(chosen, "export_zip", path)
	return told.merged({"files": sources_in(path) if FileAccess.file_exists(path) else null})


## The project's files that a zip holds in some form, sorted.
func sources_in(path):
	var archive = ZIPReader.new()
	archive.open(path)
	var found = []
	for file in archive.get_files():
		if (
			not file.begins_with(".godot/")
			and not file.ends_with("/")
			and file.get_extension() not in ["gdc", "binary"]
		):
			found.append(file.trim_suffix(".remap").trim_suffix(".import"))
	archive.close()
	found.sort()
	return found


func without(files, others):
	return files.filter(func(file): return file not in others)


func under(folder, files):
	return files.filter(func(file): return file.begins_with(folder + "/"))
