@tool
extends RefCounted
## Keeps Godot from importing sheets of definitions as translations, which it does with every other CSV file.

const KEEP: String = '[remap]\n\nimporter="keep"\n'


func _init() -> void:
	EditorInterface.get_resource_filesystem().resources_reimporting.connect(_keep_sheets)


## Godot reads a file's import settings only after it has announced the import.
func _keep_sheets(paths: PackedStringArray) -> void:
	for path: String in paths:
		if path.get_extension().to_lower() == "csv" and CombatFiles.is_sheet(path):
			var settings: FileAccess = FileAccess.open(path + ".import", FileAccess.WRITE)
			if settings:
				settings.store_string(KEEP)
