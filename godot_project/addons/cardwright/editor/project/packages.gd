@tool
extends Node
## Keeps every package of the project compiled, and the tag file read.

## Packages or decks have come or gone, or something was compiled.
signal changed
## The editor has looked at the disk, and [member project] is new.
signal files_found

const Finder: GDScript = preload("finder.gd")
const SheetImports: GDScript = preload("sheet_imports.gd")
const TagFile: GDScript = preload("tag_file.gd")
const Thumbnails: GDScript = preload("thumbnails.gd")

const POLL_SECONDS: float = 0.1

var project: Finder = Finder.new()
var tag_file: TagFile = TagFile.new()
## Of the pictures that content names.
var thumbnails: Thumbnails = Thumbnails.new()
## False while the editor is starting, when some packages may not be known yet.
var has_found_all: bool = false

var _watchers: Dictionary[String, CombatWatcher] = {}
var _sheet_imports: SheetImports = SheetImports.new()


func _init() -> void:
	add_child(thumbnails)


func _ready() -> void:
	var timer: Timer = Timer.new()
	timer.timeout.connect(_poll)
	add_child(timer)
	timer.start(POLL_SECONDS)
	EditorInterface.get_resource_filesystem().filesystem_changed.connect(find_files)
	find_files()


## Those that no other builds on. A dependency is judged as part of what uses it, since it need not work alone.
static func outermost(watchers: Dictionary[String, CombatWatcher]) -> PackedStringArray:
	var read: Dictionary[String, PackedStringArray] = {}
	for folder: String in watchers:
		read[folder] = watchers[folder].get_files()
	var found: PackedStringArray = []
	for folder: String in watchers:
		var builds_on_it: Callable = func(other: String) -> bool:
			return (
				folder.path_join(Finder.MANIFEST) in read[other]
				and other.path_join(Finder.MANIFEST) not in read[folder]
			)
		if not watchers.keys().any(builds_on_it):
			found.append(folder)
	found.sort()
	return found


func find_files() -> void:
	var before: Array = [_watchers.keys(), project.decks]
	project = Finder.new()
	for folder: String in _watchers.keys():
		if not CombatIndex.is_package(folder):
			_watchers.erase(folder)
	for folder: String in project.packages:
		watcher(folder)
	if before != [_watchers.keys(), project.decks]:
		changed.emit()
	files_found.emit()


## Begins to watch the folder if need be. Null if it holds no package.
func watcher(folder: String) -> CombatWatcher:
	folder = Finder.tidy(folder)
	if folder and folder not in _watchers and CombatIndex.is_package(folder):
		var started: CombatWatcher = CombatWatcher.watch(folder)
		if started:
			_watchers[folder] = started
	return _watchers.get(folder)


func folders() -> PackedStringArray:
	var all: PackedStringArray = PackedStringArray(_watchers.keys())
	all.sort()
	return all


func outermost_folders() -> PackedStringArray:
	return outermost(_watchers)


func _poll() -> void:
	var is_new: bool = tag_file.poll()
	if not has_found_all and not EditorInterface.get_resource_filesystem().is_scanning():
		find_files()
		has_found_all = true
		is_new = true
	for each: CombatWatcher in _watchers.values():
		is_new = each.poll() or is_new
	if is_new:
		changed.emit()
