@tool
extends RefCounted
## Takes the pictures that are dropped on the editor.

const Source: GDScript = preload("source.gd")


static func is_picture(path: String) -> bool:
	var extension: String = path.get_extension().to_lower()
	if extension in ["tres", "res"]:
		return ClassDB.is_parent_class(EditorInterface.get_resource_filesystem().get_file_type(path), &"Texture2D")
	return extension in ResourceLoader.get_recognized_extensions_for_type("Texture2D")


## Has a control call back with the path of a picture that is dragged to it from the FileSystem dock.
static func take_drops(control: Control, on_picture: Callable) -> void:
	var can_drop: Callable = func(_at: Vector2, data: Variant) -> bool:
		var files: Variant = data.get("files") if data is Dictionary else null
		return files != null and files.size() == 1 and is_picture(files[0])
	var drop: Callable = func(_at: Vector2, data: Variant) -> void: on_picture.call(data.files[0])
	control.set_drag_forwarding(Callable(), can_drop, drop)


## The project's copy of a file that was dropped on the window. Godot makes one in the FileSystem dock's folder;
## failing that, one is made in [param folder]. It is empty if that fails too.
static func bring_in(file: String, folder: String) -> String:
	if ProjectSettings.localize_path(file).begins_with("res://"):
		return ProjectSettings.localize_path(file)
	for place: String in [EditorInterface.get_current_directory(), folder]:
		var twin: String = place.path_join(file.get_file())
		if FileAccess.file_exists(twin) and FileAccess.get_md5(twin) == FileAccess.get_md5(file):
			return twin
	var copy: String = Source.unused_path(folder.path_join(file.get_file().get_basename()), file.get_extension())
	DirAccess.make_dir_recursive_absolute(folder)
	var error: Error = DirAccess.copy_absolute(file, copy)
	if error != OK:
		Source.tell("%s cannot be copied to %s: %s." % [file, copy, error_string(error).to_lower()], true)
		return ""
	EditorInterface.get_resource_filesystem().scan_sources()
	return copy
