@tool
extends RefCounted
## Finds packages and decks among the files that the editor knows.

const MANIFEST: String = "package.json"

## Their folders, with no slash at the end.
var packages: PackedStringArray = []
var decks: PackedStringArray = []


func _init() -> void:
	_visit(EditorInterface.get_resource_filesystem().get_filesystem())


static func tidy(folder: String) -> String:
	return folder.simplify_path()


func _visit(folder: EditorFileSystemDirectory) -> void:
	if folder == null:
		return
	for index: int in folder.get_file_count():
		if folder.get_file_type(index) == &"DeckLoadout":
			decks.append(folder.get_file_path(index))
		elif folder.get_file(index) == MANIFEST and _is_ours(folder):
			packages.append(tidy(folder.get_path()))
	for index: int in folder.get_subdir_count():
		_visit(folder.get_subdir(index))


## Other tools have a package.json too. Ours may be broken, so what lies beside it also counts.
func _is_ours(folder: EditorFileSystemDirectory) -> bool:
	for kind: String in CombatContent.get_kinds():
		if folder.find_file_index(kind + ".json") >= 0:
			return true
	var bytes: PackedByteArray = FileAccess.get_file_as_bytes(folder.get_path().path_join(MANIFEST))
	# UTF-16 has a zero beside each letter.
	var letters: Array = Array(bytes.slice(0, 4096)).filter(func(byte: int) -> bool: return byte > 0 and byte < 128)
	return PackedByteArray(letters).get_string_from_ascii().containsn('"packageId"')
