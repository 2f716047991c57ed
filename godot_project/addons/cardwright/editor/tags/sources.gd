@tool
extends RefCounted
## The project's tags: those of its tag file and of each package, as last read without errors.

const Packages: GDScript = preload("../project/packages.gd")

var _packages: Packages


func _init(packages: Packages = null) -> void:
	_packages = packages


## The tag file, then the packages' folders.
func paths() -> PackedStringArray:
	var found: PackedStringArray = [_packages.tag_file.path] if _packages.tag_file.registry else []
	for folder: String in _packages.outermost_folders():
		if registry(folder):
			found.append(folder)
	return found


func registry(path: String) -> TagRegistry:
	if path == _packages.tag_file.path:
		return _packages.tag_file.registry
	var content: CombatContent = _packages.watcher(path).get_content() if _packages.watcher(path) else null
	return content.get_tag_registry() if content else null


## The project's own come before those of the built-in package.
func uses(path: String, tag: String) -> Array[Dictionary]:
	var is_tag_file: bool = path == _packages.tag_file.path
	var index: CombatIndex = _packages.tag_file.index if is_tag_file else _packages.watcher(path).get_index()
	var found: Array[Dictionary] = index.get_tag_uses(registry(path), tag)
	var is_built_in: Callable = func(place: Dictionary) -> bool: return place.file.begins_with("<")
	return found.filter(func(place: Dictionary) -> bool: return not is_built_in.call(place)) + found.filter(is_built_in)


## Whether every source has been read and has no errors, so that a tag which is not here is really gone.
func are_complete() -> bool:
	var is_valid: Callable = func(folder: String) -> bool: return _packages.watcher(folder).is_valid()
	var is_tag_file_read: bool = _packages.has_found_all and _packages.tag_file.problems.is_empty()
	return is_tag_file_read and Array(_packages.outermost_folders()).all(is_valid)


## Every tag, sorted, with its description.
func descriptions() -> Dictionary[String, String]:
	var found: Dictionary[String, String] = {}
	for path: String in paths():
		var own: TagRegistry = registry(path)
		for tag: String in own.get_tags():
			if found.get(tag, "").is_empty():
				found[tag] = own.get_description(tag)
	found.sort()
	return found


func has_tag(tag: String) -> bool:
	return Array(paths()).any(func(path: String) -> bool: return registry(path).has_tag(tag))
