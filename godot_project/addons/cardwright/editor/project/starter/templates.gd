@tool
extends RefCounted
## The files of the games that New Game writes, by their paths in a game's folder. They call that folder `res://game`.

const FOLDER: String = "res://addons/cardwright/editor/project/starter/"
## Keeps Godot from taking these files for the project's own.
const SUFFIX: String = ".template"


static func deckbuilder() -> Dictionary:
	return _read_folder("rules").merged({"game.tscn": _read("game.tscn"), "deck.tres": _read("deck.tres")})


static func score_game() -> Dictionary:
	return _embedded("score_game.tscn", &"get_score_game_files")


static func match_game() -> Dictionary:
	return _embedded("match.tscn", &"get_match_files")


## A scene, with the package that the library's `method` gives.
static func _embedded(scene: String, method: StringName) -> Dictionary:
	var files: Dictionary = {"game.tscn": _read(scene)}
	var package: Dictionary = ClassDB.class_call_static(&"CombatContent", method)
	for path: String in package:
		files["rules/" + path] = package[path]
	return files


static func _read_folder(folder: String) -> Dictionary:
	var files: Dictionary = {}
	for file: String in DirAccess.get_files_at(FOLDER + folder):
		var path: String = folder.path_join(file.trim_suffix(SUFFIX))
		files[path] = _read(path)
	for inner: String in DirAccess.get_directories_at(FOLDER + folder):
		files.merge(_read_folder(folder.path_join(inner)))
	return files


static func _read(path: String) -> String:
	return FileAccess.get_file_as_string(FOLDER + path + SUFFIX)
