@tool
extends EditorExportPlugin
## Adds to an export what Godot cannot know that the game needs, and stops one that would not load.

const Notices: GDScript = preload("notices.gd")
const Preset: GDScript = preload("preset.gd")
const Shipment: GDScript = preload("shipment.gd")
const Source: GDScript = preload("../project/source.gd")
const Stop: GDScript = preload("stop.gd")

const TITLE: String = "Cardwright"
const MAX_MESSAGES: int = 50
const STAND_IN_AUTOLOAD: String = "autoload/CardwrightExport"

## The files that this plugin packs itself.
var _copied: Dictionary[String, bool] = {}
var _stand_ins: PackedStringArray = []
## Null unless the export goes ahead, and is of a whole game.
var _notices: Notices
## Null unless the export is being stopped.
var _stop: Stop


## Godot calls plugins in the order of their names, and this one must skip scripts before "GDScript" packs them.
func _get_name() -> String:
	return TITLE


func _export_begin(features: PackedStringArray, _is_debug: bool, path: String, _flags: int) -> void:
	if path.is_relative_path():
		path = ProjectSettings.globalize_path("res://").path_join(path)
	var preset: Preset = Preset.new(get_export_preset(), path)
	preset.features = features
	var shipment: Shipment = Shipment.new(preset)
	_report(EditorExportPlatform.EXPORT_MESSAGE_INFO, shipment.remarks)
	_report(EditorExportPlatform.EXPORT_MESSAGE_WARNING, shipment.warnings)
	if shipment.errors:
		_report(EditorExportPlatform.EXPORT_MESSAGE_ERROR, shipment.errors)
		_report(EditorExportPlatform.EXPORT_MESSAGE_ERROR, ["The export was stopped, because it would not load."])
		# Godot shows no messages after exporting only a pack.
		Source.tell("The export was stopped. " + shipment.errors[0], true)
		_stop = Stop.new(get_export_preset(), path)
		return
	_copied = shipment.copied
	if not shipment.is_add_on:
		_notices = Notices.new(self, features, path)
		for file: String in _notices.files:
			if not preset.forbids(file):
				_copied[file] = true
	for file: String in _copied:
		add_file(file, FileAccess.get_file_as_bytes(file), false)
	# A resource must go through Godot, which imports and converts it. Beside what is ticked, Godot takes the file of
	# every autoload. The settings are gone again before the settings are packed.
	for file: String in preset.added:
		_stand_ins.append(STAND_IN_AUTOLOAD + str(_stand_ins.size()))
		ProjectSettings.set_setting(_stand_ins[-1], file)


func _export_file(path: String, _type: String, _features: PackedStringArray) -> void:
	_drop_stand_ins()
	if _stop or path in _copied or Preset.is_editor_only(path):
		skip()


func _export_end() -> void:
	_drop_stand_ins()
	if _notices:
		_report(EditorExportPlatform.EXPORT_MESSAGE_WARNING, _notices.copy_beside_game())
	if _stop:
		_stop.finish()
	_copied = {}
	_notices = null
	_stop = null


func _drop_stand_ins() -> void:
	for setting: String in _stand_ins:
		ProjectSettings.set_setting(setting, null)
	_stand_ins = []


func _report(type: EditorExportPlatform.ExportMessageType, messages: PackedStringArray) -> void:
	for message: String in messages.slice(0, MAX_MESSAGES):
		get_export_platform().add_message(type, TITLE, message)
	if messages.size() > MAX_MESSAGES:
		get_export_platform().add_message(type, TITLE, "And %d more." % (messages.size() - MAX_MESSAGES))
