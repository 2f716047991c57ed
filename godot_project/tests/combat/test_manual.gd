extends "combat_case.gd"

const FRAME = """extends Node
var queued := 0
func _queue_animation(_event: Dictionary) -> void:
	queued += 1
func run() -> bool:
%s
	return true
"""


func test_every_example_runs():
	var blocks = examples("docs/godot.md", "gdscript") + examples("docs/simulation.md", "gdscript")
	blocks += examples("docs/seats.md", "gdscript")
	assert_true(blocks.size() >= 3)
	for block in blocks:
		var script = GDScript.new()
		script.source_code = FRAME % block.replace("\t", "    ").indent("    ")
		script.source_code = script.source_code.replace("\t", "    ")
		assert_eq(script.reload(), OK, script.source_code)
		var example = script.new()
		add_child(example)
		assert_true(example.run(), script.source_code)
		assert_eq(example.queued > 0, "_queue_animation" in block)
		for player in example.get_children().filter(func(child): return child is CombatEventPlayer):
			await player.finished
			assert_eq(example.get_child(0).views.size(), 5)
