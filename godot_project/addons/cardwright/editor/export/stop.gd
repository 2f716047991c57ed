@tool
extends RefCounted
## Stops an export that has begun, and leaves the earlier build as it was. Godot gives a plugin no way to refuse.
##
## The export of a game fails before it writes anything if its template is missing, so the preset names a missing one
## for that long. A pack needs no template. So the earlier one is set aside, and put back over whatever Godot wrote.

const TEMPLATE_OPTIONS: PackedStringArray = ["custom_template/debug", "custom_template/release"]
## Godot quotes it in its own error.
const NO_TEMPLATE: String = "none, because Cardwright stopped the export"
const SET_ASIDE: String = ".before-export"

var _preset: EditorExportPreset
var _templates: Dictionary[String, String] = {}
var _output: String
## Where the earlier output is meanwhile; empty if there was none.
var _earlier: String


func _init(preset: EditorExportPreset = null, output: String = "") -> void:
	_preset = preset
	_output = output
	for option: String in TEMPLATE_OPTIONS:
		if preset.has(option):
			_templates[option] = preset.get(option)
			preset.set(option, NO_TEMPLATE)
	if FileAccess.file_exists(output):
		_earlier = output + SET_ASIDE
		if DirAccess.rename_absolute(output, _earlier) != OK:
			# A folder may refuse new names and still let its files be written over.
			_earlier = EditorInterface.get_editor_paths().get_cache_dir().path_join(_earlier.get_file())
			DirAccess.copy_absolute(output, _earlier)


func finish() -> void:
	for option: String in _templates:
		_preset.set(option, _templates[option])
	if _earlier.is_empty():
		if FileAccess.file_exists(_output):
			DirAccess.remove_absolute(_output)
	elif _earlier == _output + SET_ASIDE:
		DirAccess.rename_absolute(_earlier, _output)
	elif DirAccess.copy_absolute(_earlier, _output) == OK:
		DirAccess.remove_absolute(_earlier)
	if Array(OS.get_cmdline_args()).any(func(word: String) -> bool: return word.begins_with("--export-")):
		# After a pack, Godot is about to quit with 0.
		(Engine.get_main_loop() as SceneTree).quit.call_deferred(1)
