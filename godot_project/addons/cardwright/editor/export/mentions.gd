@tool
extends RefCounted
## Finds the packages that scripts and scenes name. Godot does not count a path in a string as a dependency.

const Finder: GDScript = preload("../project/finder.gd")

const SOURCES: PackedStringArray = ["gd", "cs", "tscn", "tres"]

## The packages that the editor does not list, each with the folder that hides it.
var hidden: Dictionary[String, String]

var _visible: PackedStringArray
## A line that is a comment, or else a path as far as it is spelt out.
var _path: RegEx = RegEx.create_from_string(r"""(?m)^\s*(?:#|//).*|["'](res://[^"\\\n]*?)(?=["'\\%{])""")


func _init(project: Finder = null) -> void:
	_visible = project.packages
	hidden = project.find_hidden_packages()


## The paths in the strings of a script, a scene or a resource.
func paths_in(file: String) -> PackedStringArray:
	var paths: PackedStringArray = []
	if file.get_extension() in SOURCES:
		for found: RegExMatch in _path.search_all(FileAccess.get_file_as_string(file)):
			if found.get_string(1):
				paths.append(found.get_string(1))
	return paths


## The package at a path, or else those that a script could reach by adding to it.
func packages_at(path: String) -> Array:
	var folder: String = Finder.tidy(path.trim_suffix(Finder.MANIFEST))
	if CombatIndex.is_package(folder):
		return [folder]
	if path == "res://":
		return []
	# Hidden drafts beside the real packages are not meant, unless the path itself leads in among them.
	var reached: Array = hidden.keys().filter(
		func(own: String) -> bool: return (path + "/").begins_with(hidden[own] + "/")
	)
	return (Array(_visible) + reached).filter(func(own: String) -> bool: return own.begins_with(path))
