@tool
extends RefCounted
## Compiles each package from the part of its files that an export would have.

const Finder: GDScript = preload("../project/finder.gd")
const NamedFiles: GDScript = preload("../project/named_files.gd")
const Packages: GDScript = preload("../project/packages.gd")
const Preset: GDScript = preload("preset.gd")

## The packages that the preset itself packs content of. Of those, it gets no file that it did not ask for.
var picked: PackedStringArray = []
## The packages that the export is to hold. A whole game also holds their dependencies.
var chosen: Dictionary[String, bool] = {}
## The export is a pack that is loaded into a game, which has the rest.
var is_add_on: bool

var _preset: Preset
var _watchers: Dictionary[String, CombatWatcher] = {}
var _left_out: Dictionary[String, PackedStringArray] = {}
## By folder, the package that it lies in.
var _packages: Dictionary[String, String] = {}


func _init(preset: Preset = null) -> void:
	_preset = preset
	for folder: String in preset.project.packages:
		_watchers[folder] = CombatWatcher.watch(folder)
	for folder: String in _watchers:
		_watchers[folder].wait()
		for file: String in _watchers[folder].get_files():
			if file in preset.files and package_of(file) == folder and folder not in chosen:
				picked.append(folder)
				chosen[folder] = true
	is_add_on = preset.is_only_pack and _lacks_game()


## Its files are those that the game would read.
func compiled(folder: String) -> CombatWatcher:
	if folder not in _watchers:
		_watchers[folder] = CombatWatcher.watch(folder)
	while true:
		_watchers[folder].wait()
		# A broken file can keep the compiler from reading the later ones, so this may take several rounds.
		var lacking: Array = Array(_watchers[folder].get_files()).filter(_is_lacking)
		lacking = lacking.filter(func(file: String) -> bool: return file not in left_out(folder))
		if lacking.is_empty():
			break
		_left_out[folder] = left_out(folder) + PackedStringArray(lacking)
		_watchers[folder] = CombatWatcher.watch(folder, _left_out[folder])
	return _watchers[folder]


## The files that [method compiled] had to do without.
func left_out(folder: String) -> PackedStringArray:
	return _left_out.get(folder, PackedStringArray())


## Unchooses the packages that other chosen ones build on.
func leave_dependencies() -> void:
	var watchers: Dictionary[String, CombatWatcher] = {}
	for folder: String in chosen:
		watchers[folder] = compiled(folder)
	chosen = {}
	for folder: String in Packages.outermost(watchers):
		chosen[folder] = true


func may_pack(file: String) -> bool:
	if file in _preset.files:
		return true
	# What the editor does not list cannot have been ticked.
	return not _preset.forbids(file) and (package_of(file) not in picked or file not in _preset.project.types)


## Whether it is left to the game that an add-on is loaded into.
func is_supplied(file: String) -> bool:
	var package: String = package_of(file)
	return is_add_on and not (package in chosen and may_pack(package.path_join(Finder.MANIFEST)))


func package_of(file: String) -> String:
	var folder: String = file.get_base_dir()
	if folder not in _packages:
		var above: Array = Finder.folders_above(file)
		var nearest: int = above.find_custom(func(own: String) -> bool: return CombatIndex.is_package(own))
		_packages[folder] = above[nearest] if nearest >= 0 else ""
	return _packages[folder]


func _lacks_game() -> bool:
	var main_scene: String = NamedFiles.resolve(ProjectSettings.get_setting("application/run/main_scene", ""))
	if main_scene or not _preset.selects:
		return not main_scene.is_empty() and main_scene not in _preset.files
	# With no main scene to go by, a game has some scene, and whatever its packages depend on.
	for folder: String in picked:
		if Array(_watchers[folder].get_files()).any(func(file: String) -> bool: return package_of(file) not in picked):
			return true
	return not _preset.files.keys().any(
		func(file: String) -> bool: return _preset.project.types[file] == &"PackedScene"
	)


func _is_lacking(file: String) -> bool:
	return not may_pack(file) and not is_supplied(file)
