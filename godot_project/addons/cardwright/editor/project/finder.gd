@tool
extends RefCounted
## The files that the editor lists, and the packages and decks among them.

const MANIFEST: String = "package.json"
## For the search through hidden folders, where links may form a loop.
const MAX_HIDDEN_FOLDERS: int = 20000
const MAX_HIDDEN_DEPTH: int = 16

## Their folders, with no slash at the end.
var packages: PackedStringArray = []
var decks: PackedStringArray = []
## Scenes and resources in text, which may have decks built in.
var text_resources: PackedStringArray = []
## The resource type of every file, by its path.
var types: Dictionary[String, StringName] = {}

var _folders: Dictionary[String, bool] = {}


func _init() -> void:
	_visit(EditorInterface.get_resource_filesystem().get_filesystem())


static func tidy(folder: String) -> String:
	return folder.simplify_path()


## The nearest comes first.
static func folders_above(path: String) -> Array[String]:
	var found: Array[String] = []
	while path.get_base_dir() != path:
		path = path.get_base_dir()
		found.append(path)
	return found


func is_resource(file: String) -> bool:
	return types.get(file, &"TextFile") not in [&"TextFile", &"OtherFile"]


## The packages under a `.gdignore`, each with the folder that has it. This reads the disk.
func find_hidden_packages() -> Dictionary[String, String]:
	var found: Dictionary[String, String] = {}
	# Each has a folder, the hiding folder, and how far apart those are.
	var queue: Array[Array] = []
	for folder: String in _folders:
		for inner: String in DirAccess.get_directories_at(folder) if DirAccess.dir_exists_absolute(folder) else []:
			if folder.path_join(inner) not in _folders:
				queue.append([folder.path_join(inner), folder.path_join(inner), 0])
	var position: int = 0
	while position < mini(queue.size(), MAX_HIDDEN_FOLDERS):
		var next: Array = queue[position]
		position += 1
		var folder: DirAccess = DirAccess.open(next[0])
		if folder == null or next[0].get_file().begins_with(".") or folder.file_exists("project.godot"):
			continue
		if CombatIndex.is_package(next[0]):
			found[next[0]] = next[1]
		for inner: String in folder.get_directories() if next[2] < MAX_HIDDEN_DEPTH else []:
			queue.append([next[0].path_join(inner), next[1], next[2] + 1])
	return found


func _visit(folder: EditorFileSystemDirectory) -> void:
	if folder == null:
		return
	var path: String = folder.get_path()
	_folders[tidy(path)] = true
	for index: int in folder.get_file_count():
		var file: String = path + folder.get_file(index)
		types[file] = folder.get_file_type(index)
		if types[file] == &"DeckLoadout":
			decks.append(file)
		elif file.ends_with(".tscn") or file.ends_with(".tres"):
			text_resources.append(file)
	if path + MANIFEST in types and CombatIndex.is_package(path):
		packages.append(tidy(path))
	for index: int in folder.get_subdir_count():
		_visit(folder.get_subdir(index))
