@tool
extends Node
## Keeps every deck in the project's files checked against its content, a few files in each frame.

signal changed

const Packages: GDScript = preload("packages.gd")
const StoredDeck: GDScript = preload("stored_deck.gd")

const MICROSECONDS_PER_FRAME: int = 4000

## By file, for those that have any.
var problems: Dictionary[String, Array] = {}

var _packages: Packages
var _queue: Dictionary[String, bool] = {}
## By file: when it was `modified`, when it was `read`, its `decks`, and the `revisions` that they were checked under.
var _files: Dictionary[String, Dictionary] = {}


func _init(packages: Packages = null) -> void:
	_packages = packages
	_packages.files_found.connect(_queue_all)
	_packages.changed.connect(_queue_decks)
	_queue_all()


func _process(_delta: float) -> void:
	var deadline: int = Time.get_ticks_usec() + MICROSECONDS_PER_FRAME
	var is_changed: bool = false
	for file: String in _queue.keys():
		if Time.get_ticks_usec() > deadline:
			break
		_queue.erase(file)
		is_changed = _check(file) or is_changed
	set_process(not is_done())
	if is_changed:
		changed.emit()


func is_done() -> bool:
	return _queue.is_empty()


func _queue_all() -> void:
	for file: String in _files.keys() + Array(_packages.project.decks) + Array(_packages.project.text_resources):
		_queue[file] = true
	set_process(true)


func _queue_decks() -> void:
	for file: String in _files:
		if _files[file].decks:
			_queue[file] = true
	set_process(true)


## Gives whether its problems have changed.
func _check(file: String) -> bool:
	if file not in _packages.project.types or not FileAccess.file_exists(file):
		_files.erase(file)
		return problems.erase(file)
	var known: Dictionary = _read(file)
	var revisions: Array = known.decks.map(_revision)
	if revisions == known.revisions:
		return false
	known.revisions = revisions
	var found: Array = []
	for deck: StoredDeck in known.decks:
		var watcher: CombatWatcher = _packages.watcher(deck.folder())
		# A package that has never compiled has problems of its own to show.
		if watcher == null or watcher.get_content():
			found += deck.problems(watcher.get_content() if watcher else null)
	if found.is_empty():
		return problems.erase(file)
	problems[file] = found
	return true


func _read(file: String) -> Dictionary:
	var modified: int = FileAccess.get_modified_time(file)
	var known: Dictionary = _files.get(file, {})
	# Times are in whole seconds, so one that was read just after it was written may have been written again.
	if known.is_empty() or known.modified != modified or absf(known.read - modified) < 2:
		var decks: Array = StoredDeck.read_all(file, _packages.project.types[file])
		_files[file] = {modified = modified, read = Time.get_unix_time_from_system(), decks = decks, revisions = [null]}
	return _files[file]


func _revision(deck: StoredDeck) -> String:
	var watcher: CombatWatcher = _packages.watcher(deck.folder())
	if watcher == null:
		return "no package"
	return watcher.get_content().get_revision() if watcher.get_content() else ""
