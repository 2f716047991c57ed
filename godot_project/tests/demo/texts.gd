extends RefCounted
## Finds every English text that the demo can show.

const Lore = preload("res://demo/lore.gd")
const Pile = preload("res://demo/dialogs/pile.gd")


static func all():
	var texts = {}
	var found = Array(Lore.content.get_translatable_texts())
	found += Lore.KEYWORDS.values() + Lore.REFUSALS.values() + Pile.HEADINGS.values() + in_folder("res://demo")
	for text in found:
		texts[text] = true
	return texts.keys()


## In a scene, each `text`; in a script, each literal that is translated.
static func in_folder(folder):
	var texts = []
	for child in DirAccess.get_directories_at(folder):
		texts += in_folder(folder.path_join(child))
	for file in DirAccess.get_files_at(folder):
		var pattern = {"tscn": '(?m)^text = "([A-Z].*)"', "gd": '(?:\\btr|translate)\\(\\s*"(.+?)"'}.get(
			file.get_extension()
		)
		if pattern != null:
			for found in RegEx.create_from_string(pattern).search_all(
				FileAccess.get_file_as_string(folder.path_join(file))
			):
				texts.append(found.get_string(1))
	return texts
