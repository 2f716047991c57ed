@tool
extends RefCounted
## Which files an export preset allows. Godot tells a plugin only once it is writing, so this works it out likewise.

const Finder: GDScript = preload("../project/finder.gd")
const NamedFiles: GDScript = preload("../project/named_files.gd")

const ADDON: String = "res://addons/cardwright/"
const EDITOR_ONLY: Array[String] = [ADDON + "editor/", ADDON + "icons/"]

var project: Finder = Finder.new()
## What Godot will pack.
var files: Dictionary[String, bool] = {}
## Those of them that it must be told to, from [method add].
var added: Dictionary[String, bool] = {}
var included: PackedStringArray
## The feature tags of the export.
var features: PackedStringArray
## It packs what is ticked and what that depends on, instead of everything but what is ticked.
var selects: bool
## Only scenes can be ticked.
var selects_scenes: bool
var is_server: bool
## Those of [member files] that only the autoloads bring along.
var autoloaded: Dictionary[String, bool] = {}
## Only the data is exported, with no program.
var is_only_pack: bool

var _preset: EditorExportPreset
var _excluded: PackedStringArray


func _init(preset: EditorExportPreset = null, output: String = "") -> void:
	_preset = preset
	included = _patterns(preset.get_include_filter())
	_excluded = _patterns(preset.get_exclude_filter())
	selects_scenes = preset.get_export_filter() == EditorExportPreset.EXPORT_SELECTED_SCENES
	selects = selects_scenes or preset.get_export_filter() == EditorExportPreset.EXPORT_SELECTED_RESOURCES
	is_server = preset.is_dedicated_server() or preset.get_export_filter() == EditorExportPreset.EXPORT_CUSTOMIZED
	for file: String in project.types:
		if (_matches(file, included) or (not selects and project.is_resource(file))) and not forbids(file):
			files[file] = true
	if selects:
		var seen: Dictionary[String, bool] = {}
		for file: String in _ticked():
			_take(file, seen)
		var asked_for: int = files.size()
		for file: String in _autoloads():
			_take(file, seen)
		for file: String in files.keys().slice(asked_for):
			autoloaded[file] = true
	is_only_pack = is_pack(output)


## For the zip of a whole game, a plugin is given the path of the program in it.
static func is_pack(output: String) -> bool:
	return output.get_extension() in ["pck", "zip"]


static func is_editor_only(file: String) -> bool:
	return EDITOR_ONLY.any(file.begins_with)


## Whether the preset says to leave the file out, as opposed to not asking for it.
func forbids(file: String) -> bool:
	if _matches(file, _excluded):
		return true
	if file in project.types and _matches(file, included):
		return false
	match _preset.get_export_filter():
		EditorExportPreset.EXCLUDE_SELECTED_RESOURCES:
			return _preset.has_export_file(file)
		EditorExportPreset.EXPORT_CUSTOMIZED:
			return _customized_mode(file) == EditorExportPreset.MODE_FILE_REMOVE
	return false


## Has Godot pack a resource with its dependencies. Gives those of them that the preset forbids.
func add(file: String) -> PackedStringArray:
	if selects and not forbids(file):
		added[file] = true
	return _take(file, {})


func _take(file: String, seen: Dictionary[String, bool]) -> PackedStringArray:
	var forbidden: PackedStringArray = []
	var pending: Array[String] = [file]
	while pending:
		var next: String = pending.pop_back()
		if next in seen or next not in project.types:
			continue
		seen[next] = true
		if forbids(next):
			forbidden.append(next)
		else:
			files[next] = true
		for dependency: String in ResourceLoader.get_dependencies(next) if project.is_resource(next) else []:
			var path: String = NamedFiles.resolve(dependency)
			pending.append(path if path else dependency.get_slice("::", 2))
	return forbidden


func _ticked() -> Array:
	return Array(_preset.get_files_to_export()).filter(
		func(file: String) -> bool: return not selects_scenes or project.types.get(file) == &"PackedScene"
	)


func _autoloads() -> Array:
	var found: Array = []
	for setting: Dictionary in ProjectSettings.get_property_list():
		if setting.name.begins_with("autoload/"):
			found.append(NamedFiles.resolve(ProjectSettings.get_setting(setting.name).trim_prefix("*")))
	return found


## A file that has no mode of its own takes that of the nearest folder.
func _customized_mode(file: String) -> EditorExportPreset.FileExportMode:
	var mode: EditorExportPreset.FileExportMode = _preset.get_file_export_mode(file)
	for folder: String in Finder.folders_above(file):
		if mode == EditorExportPreset.MODE_FILE_NOT_CUSTOMIZED:
			mode = _preset.get_file_export_mode(folder.path_join(""))
	return mode


static func _patterns(filter: String) -> PackedStringArray:
	return (
		Array(filter.split(","))
		. map(func(own: String) -> String: return own.strip_edges())
		. filter(func(own: String) -> bool: return not own.is_empty())
	)


static func _matches(file: String, patterns: PackedStringArray) -> bool:
	for pattern: String in patterns:
		if file.matchn(pattern) or file.trim_prefix("res://").matchn(pattern):
			return true
	return false
