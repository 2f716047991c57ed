@tool
extends ConfirmationDialog
## Writes a small working game: a package with rule tests, and a scene that plays it. It frees itself when it closes.

## Its files are written, and the editor knows them.
signal created(folder: String)

enum Kind { DECKBUILDER, SCORE_GAME, MATCH }

const Look: GDScript = preload("../widgets/look.gd")
const Schemas: GDScript = preload("schemas.gd")
const Source: GDScript = preload("source.gd")
const Templates: GDScript = preload("starter/templates.gd")

## The scene that it writes.
const SCENE: String = "game.tscn"
const MAIN_SCENE: String = "application/run/main_scene"
## The editor skips a folder that has one of these.
const HIDING_FILES: PackedStringArray = [".gdignore", "project.godot"]

var folder_field: LineEdit = LineEdit.new()
## Its items are in the order of [enum Kind].
var kind_field: OptionButton = OptionButton.new()

var _verdict: Label


func _init() -> void:
	title = "New Game"
	ok_button_text = "Create"
	dialog_hide_on_ok = false
	var column: VBoxContainer = VBoxContainer.new()
	add_child(column)
	Look.label(column, "Start from:")
	kind_field.add_item("A deckbuilder: fights, rewards, a shop, a rest and a boss")
	kind_field.add_item("A score game: poker hands and charms")
	kind_field.add_item("A match: two players with units on a board, here or over the network")
	column.add_child(kind_field)
	Look.label(column, "Write its rules and its scene into:")
	folder_field.text = "res://game"
	folder_field.text_changed.connect(_check.unbind(1))
	column.add_child(folder_field)
	register_text_enter(folder_field)
	_verdict = Look.label(column)
	confirmed.connect(create)
	canceled.connect(queue_free)
	_check()


## Why the folder will not do; empty if it will.
func objection() -> String:
	var folder: String = folder_field.text.strip_edges().simplify_path()
	var names: Array = Array(folder.trim_prefix("res://").split("/"))
	var is_usable: Callable = func(own: String) -> bool: return own.is_valid_filename() and not own.begins_with(".")
	if not folder.begins_with("res://") or not names.all(is_usable):
		return "Name a folder inside the project, such as res://game."
	var existing: DirAccess = DirAccess.open(folder)
	if FileAccess.file_exists(folder) or (existing and existing.get_files() + existing.get_directories()):
		return "That folder is in use. Nothing is ever written over."
	var above: String = "res://"
	for own: String in names:
		above = above.path_join(own)
		for marker: String in HIDING_FILES:
			if FileAccess.file_exists(above.path_join(marker)):
				return "The editor cannot see that folder, because of %s." % above.path_join(marker)
	return ""


func create() -> void:
	var folder: String = folder_field.text.strip_edges().simplify_path()
	var error: String = objection()
	error = error if error else write_game(kind_field.selected as Kind, folder)
	error = error if error else Schemas.write_into(folder.path_join("rules"))
	if error:
		_show_verdict(error)
		return
	hide()
	var files: EditorFileSystem = EditorInterface.get_resource_filesystem()
	while files.get_filesystem_path(folder) == null:
		files.scan()
		await files.filesystem_changed
	if ProjectSettings.get_setting(MAIN_SCENE, "").is_empty():
		ProjectSettings.set_setting(MAIN_SCENE, folder.path_join(SCENE))
		ProjectSettings.save()
	created.emit(folder)
	queue_free()


## Gives what went wrong, if anything did.
static func write_game(kind: Kind, folder: String) -> String:
	var files: Dictionary = [Templates.deckbuilder, Templates.score_game, Templates.match_game][kind].call()
	for path: String in files:
		var error: String = Source.write(folder.path_join(path), files[path].replace("res://game", folder))
		if error:
			return error
	return ""


func _check() -> void:
	get_ok_button().disabled = not objection().is_empty()
	_show_verdict(objection())


func _show_verdict(error: String) -> void:
	_verdict.text = error if error else "If the project has no main scene, this one becomes it."
	Look.tint(_verdict, &"error" if error else &"dim")
