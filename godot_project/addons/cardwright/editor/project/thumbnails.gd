@tool
extends Node
## The editor's own thumbnails, which it makes on another thread. A large picture would take a frame to load.

signal arrived

const NamedFiles: GDScript = preload("named_files.gd")

## Null until it has arrived.
var _textures: Dictionary[String, Texture2D] = {}


func _ready() -> void:
	EditorInterface.get_resource_previewer().preview_invalidated.connect(_forget)
	EditorInterface.get_resource_filesystem().resources_reimported.connect(_forget_all)


## Null if the picture is missing, or until [signal arrived].
func find(named: String) -> Texture2D:
	var path: String = NamedFiles.resolve(named)
	if path and path not in _textures and ResourceLoader.exists(path):
		_textures[path] = null
		EditorInterface.get_resource_previewer().queue_resource_preview(path, self, &"_take", null)
	return _textures.get(path)


func _take(path: String, preview: Texture2D, _small: Texture2D, _data: Variant) -> void:
	_textures[path] = preview
	arrived.emit.call_deferred()


func _forget(path: String) -> void:
	if _textures.erase(path):
		arrived.emit()


func _forget_all(paths: PackedStringArray) -> void:
	for path: String in paths:
		_textures.erase(path)
	arrived.emit()
