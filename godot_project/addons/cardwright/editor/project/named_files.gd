@tool
extends RefCounted
## Checks the pictures and other files that content names, as [method CombatIndex.get_named_files] gives them.

const Finder: GDScript = preload("finder.gd")
const Source: GDScript = preload("source.gd")


## The path that `load()` would read; empty if it is an id that no file has.
static func resolve(named: String) -> String:
	var path: String = named.get_slice("::", 0)
	if path.begins_with("uid://"):
		var id: int = ResourceUID.text_to_id(path)
		return ResourceUID.get_id_path(id) if ResourceUID.has_id(id) else ""
	return ("res://" + path if path and path.is_relative_path() else path).simplify_path()


static func is_faulty(named: String, project: Finder) -> bool:
	var path: String = resolve(named)
	if path in project.types:
		return false
	var is_pattern: bool = "%" in named or "{" in named or "*" in named
	var is_elsewhere: bool = "://" in path and not path.begins_with("res://")
	if is_pattern or is_elsewhere or (path and DirAccess.dir_exists_absolute(path)):
		return false
	# A bare word is the game's own key, and a file that is no resource can be read wherever it lies.
	if named.is_relative_path() or FileAccess.file_exists(path):
		return path.get_extension().to_lower() in ResourceLoader.get_recognized_extensions_for_type("Texture2D")
	return true


## The game may put a folder before such a name, or an ending after it. So its problem is only a warning.
static func is_partial(named: String) -> bool:
	return named.is_relative_path() or (not named.begins_with("uid://") and named.get_extension().is_empty())


## For a name that [method is_faulty].
static func problem(named: String, index: CombatIndex) -> Dictionary:
	var message: String = "there is no file `%s`" % named
	if FileAccess.file_exists(resolve(named)):
		message = "the editor does not import `%s`; check its letter case, and look for a `.gdignore` above it" % named
	return Source.problem(index.locate_named_file(named), "missing_file", message, is_partial(named))
