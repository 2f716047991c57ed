extends Node
## The player's language, pace and window, kept between sittings.

signal language_changed

const LANGUAGES: Dictionary[String, String] = {"en": "English", "pt": "Português"}
const BRISK_SPEED: float = 2.0

## Empty to keep nothing.
var path: String = "user://saltwick.cfg"

var _file: ConfigFile = ConfigFile.new()
var _portuguese: Translation = preload("pt.po")


func _enter_tree() -> void:
	TranslationServer.add_translation(_portuguese)


func _exit_tree() -> void:
	TranslationServer.remove_translation(_portuguese)


## Reads the file, if there is one, and puts it into effect.
func open() -> void:
	if FileAccess.file_exists(path):
		_file.load(path)
	_apply()


func get_language() -> String:
	var language: String = str(_file.get_value("game", "language", OS.get_locale_language()))
	return language if LANGUAGES.has(language) else "en"


func next_language() -> void:
	var all: Array[String] = LANGUAGES.keys()
	_store("language", all[(all.find(get_language()) + 1) % all.size()])
	language_changed.emit()


## `switch` is `brisk` or `fullscreen`.
func is_on(switch: String) -> bool:
	return is_same(_file.get_value("game", switch, false), true)


func toggle(switch: String) -> void:
	_store(switch, not is_on(switch))


func _store(key: String, value: Variant) -> void:
	_file.set_value("game", key, value)
	if not path.is_empty():
		_file.save(path)
	_apply()


func _apply() -> void:
	TranslationServer.set_locale(get_language())
	Engine.time_scale = BRISK_SPEED if is_on("brisk") else 1.0
	if is_on("fullscreen") != (get_window().mode == Window.MODE_FULLSCREEN):
		get_window().mode = Window.MODE_FULLSCREEN if is_on("fullscreen") else Window.MODE_WINDOWED
