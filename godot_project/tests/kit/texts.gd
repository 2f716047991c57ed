extends RefCounted
## Finds every English text that the kit can show.

const KIT = "res://addons/cardwright/kit"
const Lore = preload(KIT + "/lore.gd")
const Roles = preload(KIT + "/roles.gd")


static func of_kit():
	var texts = {}
	for text in Lore.REFUSALS.values() + Roles.PILE_NAMES.values() + in_folder(KIT):
		texts[text] = true
	return texts.keys()


## In a scene, each `text`; in a script, each literal that is translated.
static func in_folder(folder):
	var texts = []
	for child in DirAccess.get_directories_at(folder):
		texts += in_folder(folder.path_join(child))
	for file in DirAccess.get_files_at(folder):
		var pattern = (
			{"tscn": '(?m)^(?:text|title|story|words) = "([A-Z].*)"', "gd": '(?:\\btr|translate)\\(\\s*"(.+?)"'}
			. get(file.get_extension())
		)
		if pattern != null:
			for found in RegEx.create_from_string(pattern).search_all(
				FileAccess.get_file_as_string(folder.path_join(file))
			):
				texts.append(found.get_string(1))
	return texts
