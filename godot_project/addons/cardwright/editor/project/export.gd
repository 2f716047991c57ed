@tool
extends EditorExportPlugin
## Packs the extension, the content and the tag file in every export mode, and stops an export whose content is broken.
##
## Godot gives a plugin no way to refuse an export. So the files that it would replace are set aside, and put back over
## whatever it wrote.

const Finder: GDScript = preload("finder.gd")
const Packages: GDScript = preload("packages.gd")
const TagFile: GDScript = preload("tag_file.gd")

const MAX_MESSAGES: int = 50
const SET_ASIDE: String = ".before-export"
const EXTENSION: String = "res://addons/cardwright/cardwright.gdextension"
const STAND_IN_AUTOLOAD: String = "autoload/CardwrightExport"
const EDITOR_ONLY: Array[String] = ["res://addons/cardwright/editor/", "res://addons/cardwright/icons/"]

var _packed: Dictionary[String, bool] = {}
## Empty unless the export is being stopped.
var _outputs: PackedStringArray = []


## Godot calls plugins in the order of their names, and this one must skip scripts before "GDScript" packs them.
func _get_name() -> String:
	return "Cardwright"


func _export_begin(_features: PackedStringArray, _is_debug: bool, path: String, _flags: int) -> void:
	# An export of chosen scenes leaves the extension out, but takes the file of every autoload. The setting is gone
	# again before the settings are packed.
	ProjectSettings.set_setting(STAND_IN_AUTOLOAD, EXTENSION)
	_packed.clear()
	var errors: PackedStringArray = _gather()
	if errors.is_empty():
		for file: String in _packed:
			add_file(file, FileAccess.get_file_as_bytes(file), false)
		return
	errors = errors.slice(0, MAX_MESSAGES)
	errors.append("The export was stopped, because the content has errors.")
	for message: String in errors:
		get_export_platform().add_message(EditorExportPlatform.EXPORT_MESSAGE_ERROR, "Cardwright", message)
	if path.is_relative_path():
		path = ProjectSettings.globalize_path("res://").path_join(path)
	_outputs = [path] if path.get_extension() == "pck" else [path, path.get_basename() + ".pck"]
	for output: String in _outputs:
		if _exists(output):
			DirAccess.rename_absolute(output, output + SET_ASIDE)


func _export_file(path: String, _type: String, _features: PackedStringArray) -> void:
	_drop_stand_in()
	if _outputs or path in _packed or EDITOR_ONLY.any(path.begins_with):
		skip()


func _export_end() -> void:
	_drop_stand_in()
	for output: String in _outputs:
		if FileAccess.file_exists(output):
			DirAccess.remove_absolute(output)
		elif _exists(output):
			# A macOS application is a folder.
			OS.move_to_trash(output)
		if _exists(output + SET_ASIDE):
			DirAccess.rename_absolute(output + SET_ASIDE, output)
	if _outputs and Array(OS.get_cmdline_args()).any(func(word: String) -> bool: return word.begins_with("--export-")):
		# Godot is about to quit with 0.
		(Engine.get_main_loop() as SceneTree).quit.call_deferred(1)
	_outputs = []


func _drop_stand_in() -> void:
	if ProjectSettings.has_setting(STAND_IN_AUTOLOAD):
		ProjectSettings.set_setting(STAND_IN_AUTOLOAD, null)


## Compiles the files as they are now, notes which to pack, and gives the errors.
func _gather() -> PackedStringArray:
	var errors: PackedStringArray = []
	var watchers: Dictionary[String, CombatWatcher] = {}
	for folder: String in Finder.new().packages:
		if not _is_excluded(folder.path_join(Finder.MANIFEST)):
			watchers[folder] = CombatWatcher.watch(folder)
	for watcher: CombatWatcher in watchers.values():
		watcher.wait()
	for folder: String in Packages.outermost(watchers):
		for position: int in watchers[folder].get_problem_count():
			var problem: Dictionary = watchers[folder].get_problem(position)
			if problem.severity == "error":
				errors.append(problem.text)
		for file: String in watchers[folder].get_files():
			_packed[file] = true
	var tag_file: TagFile = TagFile.new()
	tag_file.poll()
	for problem: Dictionary in tag_file.problems:
		errors.append(problem.text)
	if tag_file.path:
		_packed[tag_file.path] = true
	for file: String in _packed:
		if not file.begins_with("res://") or file.begins_with("res://../"):
			errors.append("%s lies outside the project, so the game could not read it. Move or link it in." % file)
	return errors


func _is_excluded(file: String) -> bool:
	for pattern: String in get_export_preset().get_exclude_filter().split(",", false):
		if file.matchn(pattern.strip_edges()) or file.trim_prefix("res://").matchn(pattern.strip_edges()):
			return true
	return false


func _exists(path: String) -> bool:
	return FileAccess.file_exists(path) or DirAccess.dir_exists_absolute(path)
