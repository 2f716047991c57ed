@tool
extends "editor_case.gd"
## A [TagSet] in the Inspector, and a running game's sets in the debugger.

const TAG_FILE = {
	"formatVersion": 1,
	"tags": {"state.chill": {}, "state.freeze": {}, "poise": {}},
	"rules": {"frost": {"threshold": {"when": {"tag": "state.chill", "atLeast": 3}, "grants": ["state.freeze"]}}},
	"tracks": {"chill": {"grants": ["state.chill"]}},
}
const UNIT = """extends Node
var tags := TagRegistry.open("res://tags.json").create_set()
func _ready() -> void:
	tags.add(&"state.chill")
	tags.grant(&"state.chill", &"[b]wind")
	tags.apply_effect(&"chill", null, &"imp")
	tags.set_value(&"poise", 2.5)
"""
const SCENE = """[gd_scene format=3]
[ext_resource type="Script" path="res://unit.gd" id="1"]
[node name="Unit" type="Node"]
script = ExtResource("1")
"""


func prepare_project():
	write_json("res://tags.json", TAG_FILE)
	write("res://unit.gd", UNIT)
	write("res://unit.tscn", SCENE)
	await super()


func test_the_inspector_edits_a_set_with_undo():
	var tags = TagRegistry.open("res://tags.json").create_set()
	EditorInterface.inspect_object(tags)
	await settle()
	var editors = EditorInterface.get_inspector().find_children("*", "EditorProperty", true, false)
	var editor = editors.filter(func(own): return own.has_method("add_tag"))[0]
	editor.add_tag("state.chill")
	editor.add_value("poise")
	await settle()
	editor.value_boxes["poise"].value = 0.125
	await settle()
	# Godot merges the edits of one property that follow closely on one another.
	await get_tree().create_timer(1.0).timeout
	editor.count_boxes["state.chill"].value = 3
	assert_eq([tags.count(&"state.chill"), tags.has(&"state.freeze"), tags.get_value(&"poise")], [3, true, 0.125])
	var undo = plugin.get_undo_redo()
	undo.get_history_undo_redo(undo.get_object_history_id(tags)).undo()
	await settle()
	assert_eq([tags.count(&"state.chill"), editor.count_boxes["state.chill"].value], [1, 1.0])
	editor.remove_value("poise")
	assert_eq([tags.get_values(), editor.value_boxes.size()], [{}, 0])
	EditorInterface.inspect_object(null)


func test_the_debugger_shows_where_each_tag_of_a_running_game_comes_from():
	ProjectSettings.set_setting("editor/run/main_run_args", "--headless")
	await settle()
	EditorInterface.play_custom_scene("res://unit.tscn")
	var view = plugin.tag_debugger.views[0]
	var is_shown = func():
		# The tab asks by itself only while it is in view.
		view.asked.emit("unit", view.sets.get_item_metadata(0) if view.sets.item_count else 0)
		return view.details.get_root() != null and view.details.get_root().get_child_count() > 0
	await until(is_shown)
	EditorInterface.stop_playing_scene()
	assert_eq(view.sets.get_item_text(0), "Unit:tags  (3 tags)")
	var rows = []
	for heading in view.details.get_root().get_children():
		rows += heading.get_children().map(func(row): return [0, 1, 2].map(row.get_text))
	assert_contains(rows, ["state.chill", "x3", "added; granted from [b]wind; track chill from imp"])
	assert_contains(rows, ["state.freeze", "x1", "threshold frost"])
	assert_contains(rows, ["poise", "2.5", ""])
