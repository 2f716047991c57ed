@tool
extends RefCounted
## Writes a script with a constant for each tag, and keeps it up to date.

const Source: GDScript = preload("../project/source.gd")
const Sources: GDScript = preload("sources.gd")

const SETTING: String = "cardwright/tags/constants_script"
const HEADER: String = "# Written by Cardwright from the project's tags. Changes made here are lost.\n"
const INCOMPLETE: String = "Nothing was written: the content has errors or is compiling, so tags may be missing."

var _sources: Sources


func _init(sources: Sources = null) -> void:
	_sources = sources
	ProjectSettings.set_setting(SETTING, ProjectSettings.get_setting(SETTING, ""))
	ProjectSettings.set_initial_value(SETTING, "")
	ProjectSettings.set_as_basic(SETTING, true)
	ProjectSettings.add_property_info(
		{name = SETTING, type = TYPE_STRING, hint = PROPERTY_HINT_SAVE_FILE, hint_string = "*.gd"}
	)


## [param descriptions] are by tag. A name that is taken gets a number; the tags with no odd character choose first.
static func to_script(type_name: String, descriptions: Dictionary[String, String]) -> String:
	var names: Dictionary[String, String] = {}
	var taken: Dictionary[String, bool] = {}
	var odd: RegEx = RegEx.create_from_string("[^a-z0-9.]")
	for takes_odd: bool in [false, true]:
		for tag: String in descriptions:
			if (odd.search(tag) != null) == takes_odd:
				names[tag] = _unused_name(_identifier(tag), taken)
	var lines: PackedStringArray = [HEADER + "class_name " + type_name, "extends RefCounted", ""]
	for tag: String in descriptions:
		if descriptions[tag]:
			lines.append("## " + descriptions[tag].replace("\r", " ").replace("\n", " ").replace("[", "[lb]"))
		lines.append('const %s: StringName = &"%s"' % [names[tag], tag])
	return "\n".join(lines) + "\n"


func ask_for_script() -> void:
	var path: String = ProjectSettings.get_setting(SETTING, "")
	Source.ask_for_path("Generate Tag Constants", path if path else "res://tags.gd", generate)


## From now on, the script follows the tags.
func generate(path: String) -> void:
	var type_name: String = path.get_file().get_basename().to_pascal_case().validate_node_name()
	var error: String = _write(path, type_name) if _sources.are_complete() else INCOMPLETE
	if not error:
		ProjectSettings.set_setting(SETTING, path)
		ProjectSettings.save()
	Source.tell(error if error else "%s now follows the project's tags." % path, not error.is_empty())


## It never brings back a deleted script, nor writes over one that it did not generate.
func keep_up() -> void:
	var path: String = ProjectSettings.get_setting(SETTING, "")
	var text: String = FileAccess.get_file_as_string(path) if FileAccess.file_exists(path) else ""
	if text.begins_with(HEADER.strip_edges()) and _sources.are_complete():
		# Scripts use the class by its name, so that stays when the file is renamed.
		var error: String = _write(path, text.get_slice("class_name ", 1).get_slice("\n", 0).strip_edges())
		if error:
			Source.tell(error, true)


## [param follow] gives the new path of a file that has moved.
func follow_script(follow: Callable) -> void:
	var path: String = ProjectSettings.get_setting(SETTING, "")
	if follow.call(path) != path:
		ProjectSettings.set_setting(SETTING, follow.call(path))
		ProjectSettings.save()


func _write(path: String, type_name: String) -> String:
	if not type_name.is_valid_unicode_identifier() or ClassDB.class_exists(type_name):
		return "`%s` cannot be the name of a class. Choose another file name." % type_name
	var text: String = to_script(type_name, _sources.descriptions())
	if FileAccess.file_exists(path) and FileAccess.get_file_as_string(path).replace("\r", "") == text:
		return ""
	var error: String = Source.write(path, text)
	if not error:
		EditorInterface.get_resource_filesystem().update_file(path)
	if not error and ResourceLoader.has_cached(path):
		var loaded: Script = load(path)
		loaded.source_code = text
		loaded.reload(true)
	return error


static func _identifier(tag: String) -> String:
	var made: String = ""
	for letter: String in tag.to_upper():
		made += letter if ("A" + letter).is_valid_unicode_identifier() else "_"
	var is_reserved: bool = made in ["PI", "TAU", "INF", "NAN", "_", "AABB", "RID"] or ClassDB.class_exists(made)
	is_reserved = is_reserved or ClassDB.class_has_integer_constant(&"RefCounted", made)
	return "TAG_" + made if is_reserved or not made.is_valid_unicode_identifier() else made


static func _unused_name(wanted: String, taken: Dictionary[String, bool]) -> String:
	var made: String = wanted
	var number: int = 1
	while made in taken:
		number += 1
		made = "%s_%d" % [wanted, number]
	taken[made] = true
	return made
