@tool
extends RefCounted
## Asks what the commands on whole definitions need to know, and then has the package carry them out.

## The user will want to see this definition.
signal finished(kind: String, id: String)

const Kinds: GDScript = preload("kinds.gd")
const Look: GDScript = preload("../widgets/look.gd")
const NameDialog: GDScript = preload("name_dialog.gd")
const Package: GDScript = preload("package.gd")
const Source: GDScript = preload("../project/source.gd")

const ID_NOTE: String = "Players see the name. Other content refers to it by the id."
const RENAME_NOTE: String = "A new id is written wherever content, tests and decks use the old one. Saves follow it."

var _package: Package


func _init(package: Package = null) -> void:
	_package = package


func create(kind: String) -> NameDialog:
	var starters: Dictionary = Kinds.starters(_package.files, kind).merged({"Nothing": []})
	var dialog: NameDialog = _dialog("New", kind, "", ID_NOTE if _package.has_names(kind) else "")
	if starters.size() > 1:
		dialog.offer_starters(starters.keys())
	dialog.named.connect(
		func(id: String, name: String) -> void:
			var starter: Array = starters.values()[dialog.starter.selected if dialog.starter else 0]
			_finish(_package.create(kind, id, name, starter), kind, id)
	)
	dialog.open()
	return dialog


func copy(kind: String, id: String) -> NameDialog:
	var dialog: NameDialog = _dialog("Duplicate", kind, "", "")
	dialog.named.connect(
		func(new_id: String, name: String) -> void: _finish(_package.copy(kind, id, new_id, name), kind, new_id)
	)
	var number: int = 2
	while _package.files.read(kind, "%s_%d" % [id, number]):
		number += 1
	var old_name: String = _package.files.read(kind, id).name
	dialog.open("%s %d" % [old_name, number] if old_name else "", "%s_%d" % [id, number])
	return dialog


func rename(kind: String, id: String) -> NameDialog:
	var dialog: NameDialog = _dialog("Rename", kind, id, RENAME_NOTE)
	dialog.named.connect(
		func(new_id: String, name: String) -> void: _finish(_package.rename(kind, id, new_id, name), kind, new_id)
	)
	dialog.open(_package.files.read(kind, id).name, id)
	return dialog


## Asks first if something else uses it.
func delete(kind: String, id: String) -> void:
	var is_other: Callable = func(use: Dictionary) -> bool: return [use.kind, use.id] != [kind, id]
	var uses: Array = _package.files.get_uses(kind, id).filter(is_other)
	if uses.is_empty():
		_package.delete(kind, id)
		return
	var question: String = "`%s` is used in %s. Without it, the content has errors until those are changed."
	Source.ask(
		question % [id, Look.counted(uses.size(), "place")],
		"Keep It",
		Callable(),
		"Delete",
		_package.delete.bind(kind, id)
	)


func export_sheet(kind: String) -> EditorFileDialog:
	return _ask_for_sheet("Export %s to a Sheet", kind, EditorFileDialog.FILE_MODE_SAVE_FILE, _package.export_sheet)


func import_sheet(kind: String) -> EditorFileDialog:
	return _ask_for_sheet("Import %s from a Sheet", kind, EditorFileDialog.FILE_MODE_OPEN_FILE, _package.import_sheet)


func _ask_for_sheet(
	title: String, kind: String, mode: EditorFileDialog.FileMode, command: Callable
) -> EditorFileDialog:
	# Outside the package, where a sheet of this name would be read as content.
	var suggestion: String = ProjectSettings.globalize_path(_package.folder.get_base_dir()).path_join(kind + ".csv")
	var on_path: Callable = func(path: String) -> void: command.call(kind, ProjectSettings.localize_path(path))
	var dialog: EditorFileDialog = Source.ask_for_path(title % Kinds.title(kind), suggestion, on_path, mode)
	dialog.add_filter("*.tsv")
	return dialog


## [param own_id] is allowed although it is taken.
func _dialog(verb: String, kind: String, own_id: String, note: String) -> NameDialog:
	var check_id: Callable = func(id: String) -> String:
		return "" if id == own_id else _package.files.check_id(kind, id)
	return NameDialog.new("%s %s" % [verb, Kinds.noun(kind)], _package.has_names(kind), check_id, note)


func _finish(is_done: bool, kind: String, id: String) -> void:
	if is_done:
		finished.emit(kind, id)
