@tool
extends RefCounted
## Decides which content an export holds, and checks that it would load.

const Finder: GDScript = preload("../project/finder.gd")
const Library: GDScript = preload("library.gd")
const Mentions: GDScript = preload("mentions.gd")
const NamedFiles: GDScript = preload("../project/named_files.gd")
const Packages: GDScript = preload("../project/packages.gd")
const Parts: GDScript = preload("parts.gd")
const Preset: GDScript = preload("preset.gd")
const StoredDeck: GDScript = preload("../project/stored_deck.gd")
const TagFile: GDScript = preload("../project/tag_file.gd")

const EXTENSION: String = Preset.ADDON + "cardwright.gdextension"
## Scripts whose paths begin with these load the other files, which Godot does not count as dependencies.
const SCREENS: Dictionary[String, Array] = {
	"scenes/": ["scenes/"], "network/match_": ["network/match_"], "kit/": ["kit/", "scenes/", "network/match_"]
}
const MAX_LISTED: int = 10

## The files to pack byte for byte. Resources are added to the preset instead.
var copied: Dictionary[String, bool] = {}
## It is a pack that is loaded into a game, which has the rest.
var is_add_on: bool
var errors: PackedStringArray = []
var warnings: PackedStringArray = []
var remarks: PackedStringArray = []

var _preset: Preset
var _parts: Parts
var _mentions: Mentions
var _decks: Array = []
## What has been done already, by the thing and the step.
var _done: Dictionary[String, bool] = {}


func _init(preset: Preset = null) -> void:
	_preset = preset
	_parts = Parts.new(preset)
	is_add_on = _parts.is_add_on
	_mentions = Mentions.new(preset.project)
	# The include filter is how a user names a package that Godot itself would pass over.
	for pattern: String in preset.included:
		var path: String = "res://" + pattern.trim_prefix("res://").get_slice("*", 0)
		_choose(_mentions.packages_at(path).filter(func(own: String) -> bool: return own in _mentions.hidden))
	_follow_needs()
	if preset.selects and not is_add_on and _parts.chosen.is_empty():
		# The game may work out its paths as it runs.
		_choose(preset.project.packages)
		if _parts.chosen.size() > 1:
			var advice: String = "Put the one that the game needs in the preset's include filter."
			warnings.append(
				"Nothing names a package, so all are packed: %s. " % ", ".join(_parts.chosen.keys()) + advice
			)
		_follow_needs()
	_check_packages()
	_check_decks()
	_pack_tag_files()
	for file: String in copied:
		if not file.begins_with("res://") or file.begins_with("res://../"):
			_fail("%s lies outside the project, so the game could not read it. Move or link it in." % file)
	if not is_add_on and preset.add(EXTENSION) and (copied or _decks):
		_fail_for_lack([EXTENSION], "the content")
	if not preset.is_only_pack and EXTENSION in preset.files:
		errors.append_array(Library.problems(EXTENSION, preset.features))
	_mention_unpacked()


## Files name packages, and packages name files.
func _follow_needs() -> void:
	var is_done: bool = false
	while not is_done:
		is_done = true
		for file: String in _preset.files.keys().filter(_is_new):
			is_done = false
			if not Preset.is_editor_only(file) and not (is_add_on and file in _preset.autoloaded):
				_follow_file(file)
		if is_add_on and _preset.selects_scenes and _parts.picked.is_empty():
			_parts.leave_dependencies()
		for folder: String in _parts.chosen.keys():
			if _is_new("packed " + folder):
				is_done = false
				_pack_package(folder)


func _is_new(key: String) -> bool:
	var is_new: bool = key not in _done
	_done[key] = true
	return is_new


func _follow_file(file: String) -> void:
	for folder: String in SCREENS:
		if not is_add_on and file.begins_with(Preset.ADDON + folder) and _is_new(folder):
			SCREENS[folder].map(_pack_addon_folder)
	var decks: Array = StoredDeck.read_all(file, _preset.project.types[file])
	_decks.append_array(decks)
	for deck: StoredDeck in decks:
		if deck.folder():
			_follow_path(deck.folder())
	for path: String in _mentions.paths_in(file):
		_follow_path(path)


func _pack_addon_folder(folder: String) -> void:
	for file: String in _preset.project.types:
		if file.begins_with(Preset.ADDON + folder) and _preset.project.is_resource(file):
			_preset.add(file)


func _follow_path(path: String) -> void:
	# An add-on holds the content that was picked for it, unless none was and none can be ticked.
	var may_add: bool = not is_add_on or (_preset.selects_scenes and _parts.picked.is_empty())
	if may_add and _is_new("named " + path):
		_choose(_mentions.packages_at(path))


func _choose(folders: Array) -> void:
	for folder: String in folders:
		if _parts.may_pack(folder.path_join(Finder.MANIFEST)):
			_parts.chosen[folder] = true


func _pack_package(folder: String) -> void:
	var watcher: CombatWatcher = _parts.compiled(folder)
	for named: String in _named_files(watcher):
		var file: String = NamedFiles.resolve(named)
		if _preset.project.is_resource(file):
			_preset.add(file)
		elif not FileAccess.file_exists(file):
			_follow_path(named)
		elif not _preset.forbids(file):
			copied[file] = true


## Without those that only the game under an add-on names.
func _named_files(watcher: CombatWatcher) -> Array:
	var index: CombatIndex = watcher.get_index()
	return Array(index.get_named_files() if index else PackedStringArray()).filter(
		func(named: String) -> bool: return not _parts.is_supplied(index.locate_named_file(named).file)
	)


func _check_packages() -> void:
	var watchers: Dictionary[String, CombatWatcher] = {}
	for folder: String in _parts.chosen:
		watchers[folder] = _parts.compiled(folder)
		for file: String in watchers[folder].get_files():
			if not _parts.is_supplied(file):
				copied[file] = true
	for folder: String in Packages.outermost(watchers):
		# A server shows no pictures.
		if _check_package(folder) and not _preset.is_server:
			_check_named_files(folder)


## Gives whether it compiles.
func _check_package(folder: String) -> bool:
	var watcher: CombatWatcher = _parts.compiled(folder)
	if not watcher.is_valid() and _is_new("checked " + folder):
		_fail_for_lack(_parts.left_out(folder), folder)
		for position: int in watcher.get_problem_count():
			_fail_if_error(watcher.get_problem(position))
	return watcher.is_valid()


func _check_named_files(folder: String) -> void:
	var watcher: CombatWatcher = _parts.compiled(folder)
	var lacking: PackedStringArray = []
	for named: String in _named_files(watcher):
		var file: String = NamedFiles.resolve(named)
		if NamedFiles.is_faulty(named, _preset.project):
			_fail_if_error(NamedFiles.problem(named, watcher.get_index()))
		elif _preset.project.is_resource(file):
			lacking.append_array(_preset.add(file))
		elif FileAccess.file_exists(file) and file not in copied:
			lacking.append(file)
	if not is_add_on:
		_fail_for_lack(lacking, folder)


func _check_decks() -> void:
	for deck: StoredDeck in _decks:
		var folder: String = deck.folder()
		var content: CombatContent = null
		if folder and CombatIndex.is_package(folder):
			if not _check_package(folder):
				_fail("%s is a deck of %s, which would not load." % [deck.file, folder])
				continue
			content = _parts.compiled(folder).get_content()
		var problems: Array[Dictionary] = deck.problems(content)
		if problems:
			_fail_for_lack(_parts.left_out(folder), deck.file)
		for problem: Dictionary in problems:
			_fail_if_error(problem)


## Some features are known only as the game runs, so the file of every override goes along if the preset allows it.
func _pack_tag_files() -> void:
	var is_selected: Callable = func(setting: String) -> bool:
		var features: Array = setting.trim_prefix(TagFile.SETTING + ".").split(".")
		return features.any(func(feature: String) -> bool: return feature in _preset.features)
	var settings: Array = TagFile.overrides()
	var needed: String = (settings.filter(is_selected) + [TagFile.SETTING])[0]
	for setting: String in settings + [TagFile.SETTING]:
		_pack_tag_file(setting, setting == needed)


func _pack_tag_file(setting: String, is_needed: bool) -> void:
	var tag_file: TagFile = TagFile.new(setting)
	tag_file.poll()
	if tag_file.path.is_empty() or (is_add_on and tag_file.path not in _preset.files):
		return
	if _preset.forbids(tag_file.path):
		if not is_needed:
			return
		_fail_for_lack([tag_file.path], "the setting " + setting)
	for problem: Dictionary in tag_file.problems:
		_fail(problem.text)
	copied[tag_file.path] = true


## A package that is neither packed nor ruled out may have been overlooked.
func _mention_unpacked() -> void:
	for folder: String in Array(_preset.project.packages) + _mentions.hidden.keys():
		var manifest: String = folder.path_join(Finder.MANIFEST)
		if manifest in copied or _preset.forbids(manifest):
			continue
		if is_add_on and folder not in _mentions.hidden:
			remarks.append("%s is left to the game that loads this pack." % folder)
			continue
		var cause: String = "the editor does not list it" if folder in _mentions.hidden else "it is not ticked"
		var advice: String = "Put `%s` in the preset's include filter, or in its exclude filter to confirm that."
		var pattern: String = folder.trim_prefix("res://").path_join("*")
		warnings.append(
			"%s is not packed: %s, and nothing that is packed names it. " % [folder, cause] + advice % pattern
		)


func _fail_for_lack(files: PackedStringArray, needed_by: String) -> void:
	if files:
		var more: String = " and %d more" % (files.size() - MAX_LISTED) if files.size() > MAX_LISTED else ""
		_fail("The preset leaves out what %s needs: %s%s." % [needed_by, ", ".join(files.slice(0, MAX_LISTED)), more])


func _fail_if_error(problem: Dictionary) -> void:
	if problem.get("severity") != "warning":
		_fail(problem.text)


func _fail(message: String) -> void:
	if _is_new("told " + message):
		errors.append(message)
