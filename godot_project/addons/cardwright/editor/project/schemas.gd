@tool
extends RefCounted
## Writes the JSON Schemas, with which a text editor completes and checks content.

const Source: GDScript = preload("source.gd")

const FOLDER: String = "_schemas"


## Gives the reason if it fails, and otherwise nothing.
static func write_into(package_folder: String) -> String:
	var folder: String = package_folder.path_join(FOLDER)
	var schemas: Dictionary = CombatIndex.get_schemas(package_folder)
	# So that Godot neither lists nor exports them.
	var error: String = Source.write(folder.path_join(".gdignore"), "")
	for kind: String in schemas:
		error = error if error else Source.write(folder.path_join(kind + ".schema.json"), schemas[kind])
	return error
