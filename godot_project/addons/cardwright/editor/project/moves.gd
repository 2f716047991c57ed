@tool
extends RefCounted
## Follows what the FileSystem dock moves or renames. Godot mends its own references, but not paths in strings.

## The files have been mended. [param follow] gives the new path of an old one.
signal moved(follow: Callable)

const Finder: GDScript = preload("finder.gd")
const Packages: GDScript = preload("packages.gd")
const Source: GDScript = preload("source.gd")
const StoredDeck: GDScript = preload("stored_deck.gd")

const CONTENT_PATH: String = r'(?<=\ncontent_path = )"(?:[^"\\]|\\.)*"'
const PATH_IN_JSON: String = r'"res://(?:[^"\\\n]|\\.)*"'
const DEPENDENCIES: String = r'(?i)"dependencies"\s*:\s*\K\[[^\]]*\]'
const DEPENDENCY: String = r'//.*|\{[^}]*\}|"(?:[^"\\\n]|\\.)*"'

var _packages: Packages
## The new path of each file and folder, by its old one.
var _moves: Dictionary[String, String] = {}


func _init(packages: Packages = null) -> void:
	_packages = packages
	EditorInterface.get_file_system_dock().files_moved.connect(_note)
	EditorInterface.get_file_system_dock().folder_moved.connect(_note)


func _note(old: String, new: String) -> void:
	if _moves.is_empty():
		var content_files: Dictionary[String, bool] = {}
		for folder: String in _packages.folders():
			for file: String in _packages.watcher(folder).get_files():
				content_files[file] = true
		# Deferred, since the dock tells of each item before it moves the next.
		_mend.call_deferred(_packages.project, content_files.keys())
	_moves[Finder.tidy(old)] = Finder.tidy(new)


## Both arguments are from before the move.
func _mend(project: Finder, content_files: Array) -> void:
	for file: String in content_files:
		_rewrite(_follow(file), _mend_content.bind(file))
	if _moves.values().any(DirAccess.dir_exists_absolute):
		for file: String in project.decks + project.text_resources:
			_mend_decks(file, file in project.decks)
	moved.emit(_follow)
	_moves = {}


func _follow(path: String) -> String:
	var tidied: String = Finder.tidy(path)
	for start: String in [tidied] + Finder.folders_above(tidied):
		if start in _moves:
			return _moves[start] + tidied.trim_prefix(start) + ("/" if path.ends_with("/") else "")
	return path


func _mend_decks(old: String, is_deck: bool) -> void:
	var file: String = _follow(old)
	if not FileAccess.file_exists(file):
		return
	var suffixes: Array = [""] if is_deck else []
	if file.get_extension() in StoredDeck.TEXT_FORMATS:
		var text: String = FileAccess.get_file_as_string(file)
		var own: String = r"\[resource\]" if is_deck else StoredDeck.BUILT_IN
		var sections: Array[RegExMatch] = StoredDeck.find_sections(text, own)
		if sections:
			_rewrite(file, _replace.bind(sections, _mend_section))
		if not is_deck:
			suffixes = sections.map(func(section: RegExMatch) -> String: return "::" + section.get_string(1))
	else:
		var stored: DeckLoadout = StoredDeck.load_copy(file)
		if stored and move_deck(stored, _follow):
			ResourceSaver.save(stored, file)
	for suffix: String in suffixes:
		for path: String in [old, file]:
			var loaded: DeckLoadout = ResourceLoader.get_cached_ref(path + suffix) as DeckLoadout
			if loaded:
				move_deck(loaded, _follow)


## Gives whether its package has moved.
static func move_deck(deck: DeckLoadout, follow: Callable) -> bool:
	var folder: String = follow.call(deck.content_path)
	if folder == deck.content_path:
		return false
	var owned_cards: String = deck.owned_cards
	deck.content_path = folder
	deck.owned_cards = owned_cards
	return true


func _mend_section(section: String) -> String:
	return _replace_all(section, CONTENT_PATH, _mend_string)


## Godot and JSON quote a path alike.
func _mend_string(quoted: String) -> String:
	var path: Variant = str_to_var(quoted)
	return JSON.stringify(_follow(path)) if path is String and _follow(path) != path else quoted


func _mend_content(text: String, old: String) -> String:
	if old.get_file() == Finder.MANIFEST:
		var mend_list: Callable = _replace_all.bind(DEPENDENCY, _mend_dependency.bind(old.get_base_dir()))
		text = _replace_all(text, DEPENDENCIES, mend_list)
	return _replace_all(text, PATH_IN_JSON, _mend_string)


## Gives a dependency a path of its own if it is no longer where it was written to be.
func _mend_dependency(written: String, old_folder: String) -> String:
	var json: JSON = JSON.new()
	if json.parse(written) != OK or written == '"standard"':
		return written
	var is_path: bool = json.data is String and (json.data.begins_with(".") or "/" in json.data)
	var fields: Dictionary = json.data if json.data is Dictionary else {"path" if is_path else "packageId": json.data}
	var way: String = str(fields.get("path", "../" + str(fields.get("packageId"))))
	var target: String = _follow(Finder.tidy(old_folder.path_join(way)))
	var folder: String = _follow(old_folder)
	if way.is_absolute_path() or target == Finder.tidy(folder.path_join(way)) or not CombatIndex.is_package(target):
		return written
	fields["path"] = Source.relative(target, folder)
	return JSON.stringify(fields.path if is_path else fields, "", false)


func _rewrite(file: String, mend: Callable) -> void:
	var bytes: PackedByteArray = FileAccess.get_file_as_bytes(file) if FileAccess.file_exists(file) else []
	# UTF-16 has zeros, and would not be written back as it was.
	var text: String = "" if bytes.has(0) else bytes.get_string_from_utf8()
	var mended: String = mend.call(text)
	if mended != text:
		var error: String = Source.write(file, mended)
		if error:
			Source.tell(error, true)
		else:
			EditorInterface.get_resource_filesystem().update_file(file)


static func _replace_all(text: String, pattern: String, replacement: Callable) -> String:
	return _replace(text, RegEx.create_from_string(pattern).search_all(text), replacement)


static func _replace(text: String, matches: Array[RegExMatch], replacement: Callable) -> String:
	var pieces: PackedStringArray = []
	var done: int = 0
	for found: RegExMatch in matches:
		pieces.append(text.substr(done, found.get_start() - done) + replacement.call(found.get_string()))
		done = found.get_end()
	return "".join(pieces) + text.substr(done)
