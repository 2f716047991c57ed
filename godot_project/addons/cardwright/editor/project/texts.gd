@tool
extends EditorTranslationParserPlugin
## Gives Godot's POT generation every text of a package. Any JSON file of the package stands for all of it.

const MANIFEST: String = "package.json"

var _plural: RegEx = RegEx.create_from_string(r"\{[^{}]*?:plural:([^{}|]+)\|([^{}|]*)\}")


func _get_recognized_extensions() -> PackedStringArray:
	return ["json"]


func _parse_file(path: String) -> Array[PackedStringArray]:
	var folder: String = path.get_base_dir()
	while not FileAccess.file_exists(folder.path_join(MANIFEST)):
		if folder == folder.get_base_dir():
			return []
		folder = folder.get_base_dir()
	return messages(folder)


## Each message's id, context and plural. The two forms of a `{0:plural:card|cards}` are a message of their own.
func messages(folder: String) -> Array[PackedStringArray]:
	var content: CombatContent = CombatContent.open(folder)
	var texts: PackedStringArray = content.get_translatable_texts()
	if texts.is_empty():
		push_error("Cardwright: %s has errors, so its texts are left out of the template." % folder)
	var plurals: Dictionary[String, String] = {}
	for text: String in texts:
		plurals.get_or_add(text, "")
		for found: RegExMatch in _plural.search_all(text):
			plurals[found.get_string(1)] = found.get_string(2)
	var all: Array[PackedStringArray] = []
	for text: String in plurals:
		all.append(PackedStringArray([text, "", plurals[text]]))
	return all
