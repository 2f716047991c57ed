@tool
extends Node
## An autoload that stands in for the tutorial's reader. In the editor it asks the plugin for the content's revision. In
## the game it starts a run, and presses the first card that can be played until the run is over.

const RULES = "res://rules"
const ART = "res://art/jab.svg"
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


func _play(game):
	Engine.time_scale = 100.0
	game.first_seed = "42"
	game.screen.get_node("%NewRun").pressed.emit()
	game.screen.get_node("%Options").get_child(0).pressed.emit()
	await game.settled
	var pictures = game.screen.table.zones.get_views().map(
		func(view): return view.get_node("%Art").texture.resource_path
	)
	var presses = 0
	while game.play.session.is_in_encounter() and presses < MAX_PRESSES:
		var buttons = game.screen.table.zones.get_views().filter(func(view): return not view.is_dimmed)
		(buttons + [game.screen.get_node("%EndTurn")])[0].pressed.emit()
		presses += 1
		await game.settled
	if ART not in pictures:
		push_error("no card shows " + ART)
	return {
		"revision": game.play.content.get_revision(),
		"outcome": game.play.session.get_encounter().outcome,
		"state": game.play.session.state_hash(),
		"screen": game.screen.find_children("*", "Label", true, false).map(func(label): return label.text),
	}
