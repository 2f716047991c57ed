@tool
extends RefCounted
## The tag file that the project settings name, read again whenever it changes.

const SETTING: String = "cardwright/tags/file"
const CHECK_MILLISECONDS: int = 500

## Empty if the settings name none.
var path: String
var problems: Array[Dictionary] = []
## From the last reading that had no fault; null if there has been none.
var registry: TagRegistry
var index: CombatIndex

var _digest: String
var _next_check: int = 0
var _setting: String


## With a [param setting], it reads the file of that very setting, and not the one that the editor's features select.
func _init(setting: String = "") -> void:
	_setting = setting


## The setting's feature overrides, such as `cardwright/tags/file.server`, in the order in which Godot tries them.
static func overrides() -> Array:
	var names: Array = ProjectSettings.get_property_list().map(func(own: Dictionary) -> String: return own.name)
	return names.filter(func(own: String) -> bool: return own.begins_with(SETTING + "."))


static func _in_force() -> String:
	return ProjectSettings.get_setting_with_override(SETTING) if ProjectSettings.has_setting(SETTING) else ""


## Whether it has read the file again.
func poll() -> bool:
	if Time.get_ticks_msec() < _next_check:
		return false
	_next_check = Time.get_ticks_msec() + CHECK_MILLISECONDS
	var named: String = ProjectSettings.get_setting(_setting, "") if _setting else _in_force()
	if named.begins_with("uid://") and ResourceUID.has_id(ResourceUID.text_to_id(named)):
		named = ResourceUID.get_id_path(ResourceUID.text_to_id(named))
	var digest: String = FileAccess.get_md5(named) if named else ""
	if named == path and digest == _digest:
		return false
	if named != path:
		registry = null
		index = null
	path = named
	_digest = digest
	problems = []
	if path:
		var read: TagRegistry = TagRegistry.open(path)
		problems = read.get_problems()
		if read.is_valid():
			registry = read
			index = CombatIndex.of_tag_file(path)
	return true
