@tool
extends Node
## An autoload that stands in for the tutorial's reader. In the editor it asks the plugin for the content's revision. In
## the game it presses the first button until the fight is over.

const RULES = "res://rules"
const MAX_PRESSES = 500


func _ready():
	if "--play" not in OS.get_cmdline_user_args():
		return
	await get_tree().process_frame
	var report = await _ask_plugin() if Engine.is_editor_hint() else await _play(get_tree().current_scene)
	print("@@player ", JSON.stringify(report))
	get_tree().quit()


func _ask_plugin():
	# Named at run time, since an exported game has no such class.
	var files = Engine.get_singleton(&"EditorInterface").get_resource_filesystem()
	var plugin = null
	while files.is_scanning() or plugin == null or RULES not in plugin.packages.folders():
		await get_tree().process_frame
		plugin = get_tree().root.find_child("CardwrightPlugin", true, false)
	var watcher = plugin.packages.watcher(RULES)
	while not watcher.is_ready():
		await get_tree().process_frame
	return {"revision": watcher.get_content().get_revision()}


func _play(fight):
	var presses = 0
	while fight.session.is_in_encounter() and presses < MAX_PRESSES:
		fight.find_children("*", "Button", true, false)[0].pressed.emit()
		presses += 1
		await get_tree().process_frame
	var saved = JSON.parse_string(JSON.parse_string(fight.session.save_text()).payload)
	return {
		"revision": saved.revision,
		"outcome": fight.session.get_encounter().outcome,
		"state": fight.session.state_hash(),
		"screen": fight.find_children("*", "Label", true, false).map(func(label): return label.text),
	}
