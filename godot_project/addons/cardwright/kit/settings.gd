extends Node
## The player's language, pace, window and choice of mods, kept between sittings.

signal language_changed

## The language that the kit's own texts are in.
const ENGLISH: String = "en"
const BRISK_SPEED: float = 2.0

var _path: String
var _file: ConfigFile = ConfigFile.new()
var _translations: Array[Translation] = []


func _exit_tree() -> void:
	for translation: Translation in _translations:
		TranslationServer.remove_translation(translation)
	Engine.time_scale = 1.0


## Reads the file, if there is one, and puts it into effect.
func open(path: String, translations: Array[Translation]) -> void:
	_path = path
	_translations = translations.filter(is_instance_valid)
	for translation: Translation in _translations:
		TranslationServer.add_translation(translation)
	if FileAccess.file_exists(_path):
		_file.load(_path)
	_apply()


func get_languages() -> Array:
	var others: Array = Array(TranslationServer.get_loaded_locales())
	return [ENGLISH] + others.filter(func(locale: String) -> bool: return locale != ENGLISH)


func get_language() -> String:
	for language: String in [str(_file.get_value("game", "language", OS.get_locale())), OS.get_locale_language()]:
		if language in get_languages():
			return language
	return ENGLISH


## Each translation gives its own language's name for the text "English".
func get_language_name() -> String:
	var is_named: bool = get_language() == ENGLISH or tr("English") != "English"
	return tr("English") if is_named else TranslationServer.get_locale_name(get_language())


func next_language() -> void:
	var all: Array = get_languages()
	_store("language", all[(all.find(get_language()) + 1) % all.size()])
	language_changed.emit()


## A `switch`, such as `brisk` or `fullscreen`, is off until it is toggled.
func is_on(switch: String) -> bool:
	return is_same(_file.get_value("game", switch, false), true)


func toggle(switch: String) -> void:
	_store(switch, not is_on(switch))


func is_mod_on(path: String) -> bool:
	return not is_on("without " + path.get_file())


func toggle_mod(path: String) -> void:
	toggle("without " + path.get_file())


func _store(key: String, value: Variant) -> void:
	_file.set_value("game", key, value)
	if not _path.is_empty():
		_file.save(_path)
	_apply()


func _apply() -> void:
	TranslationServer.set_locale(get_language())
	Engine.time_scale = BRISK_SPEED if is_on("brisk") else 1.0
	# Until the player says otherwise, the window is as the project sets it.
	if (
		_file.has_section_key("game", "fullscreen")
		and is_on("fullscreen") != (get_window().mode == Window.MODE_FULLSCREEN)
	):
		get_window().mode = Window.MODE_FULLSCREEN if is_on("fullscreen") else Window.MODE_WINDOWED
