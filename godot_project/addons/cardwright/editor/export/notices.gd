@tool
extends RefCounted
## The licence notices of the library, which must go with a game that contains it.

const Preset: GDScript = preload("preset.gd")

const FOLDER: String = "cardwright-licences"
const FOR_ALL: PackedStringArray = ["LICENSE", "THIRD-PARTY-NOTICES.txt", "RUST-NOTICES.html"]
const FOR_WINDOWS: String = "bin/windows-x86_64/MINGW-NOTICES.txt"

## Those that the addon has. `cargo xtask package` writes all but the first.
var files: PackedStringArray = []

## Empty unless the game is a program among other files in a folder.
var _game: String


func _init(plugin: EditorExportPlugin = null, features: PackedStringArray = [], path: String = "") -> void:
	for notice: String in Array(FOR_ALL) + ([FOR_WINDOWS] if "windows" in features else []):
		if FileAccess.file_exists(Preset.ADDON + notice):
			files.append(Preset.ADDON + notice)
	if "macos" in features:
		# Godot signs the application before the export ends, so it must copy them itself.
		for file: String in files:
			plugin.add_shared_object(file, [], "Contents/Resources/" + FOLDER)
	elif not Preset.is_pack(path) and "mobile" not in features:
		_game = path


## Call it as the export ends. Godot then zips the game's folder, if asked to. Gives what went wrong.
func copy_beside_game() -> PackedStringArray:
	var failures: PackedStringArray = []
	if not FileAccess.file_exists(_game):
		return failures
	var folder: String = _game.get_base_dir().path_join(FOLDER)
	DirAccess.make_dir_absolute(folder)
	for file: String in files:
		var error: Error = DirAccess.copy_absolute(file, folder.path_join(file.get_file()))
		if error != OK:
			failures.append("%s cannot be copied to %s: %s." % [file, folder, error_string(error).to_lower()])
	return failures
