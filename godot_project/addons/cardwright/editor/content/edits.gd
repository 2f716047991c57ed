@tool
extends RefCounted
## Changes the files of packages in steps of the editor's undo. A file that has changed outside is left alone.
##
## A plan is a Callable that gives a CombatEdit. Each is called once those before it have been applied.

## Files have been written.
signal changed
## Undo or redo has changed a definition, which may be out of sight.
signal revisited(kind: String, id: String, folder: String)

const Look: GDScript = preload("../widgets/look.gd")
const Source: GDScript = preload("../project/source.gd")

var _history: EditorUndoRedoManager
var _files: Dictionary[String, CombatFiles] = {}


## Edits that are made and taken back together.
class Step:
	extends RefCounted

	signal ran(is_applied: bool)

	var edits: Array[CombatEdit] = []
	var is_applied: bool = true

	## Adds it to the action that is being created.
	func register(history: EditorUndoRedoManager) -> void:
		history.add_do_method(self, &"run", true)
		history.add_undo_method(self, &"run", false)

	## Godot moves on in its history even if this is refused, so it may be asked for the state that it is in.
	func run(forwards: bool) -> void:
		if forwards == is_applied:
			return
		var done: Array[CombatEdit] = []
		for index: int in edits.size():
			var edit: CombatEdit = edits[index if forwards else -1 - index]
			var error: String = edit.apply() if forwards else edit.revert()
			if error:
				for earlier: CombatEdit in done:
					error += " " + (earlier.revert() if forwards else earlier.apply())
				Source.tell(
					"Nothing was %s. %s" % ["redone" if forwards else "undone", Look.sentence(error.strip_edges())],
					true
				)
				return
			done.push_front(edit)
		is_applied = forwards
		ran.emit(forwards)


func _init(history: EditorUndoRedoManager = null) -> void:
	_history = history


## The plan, after one that copies the definition into the package if it is a dependency's.
static func owning(package: CombatFiles, kind: String, id: String, plan: Callable) -> Array[Callable]:
	var plans: Array[Callable] = [plan]
	if not package.read(kind, id).get("is_own", true):
		plans.push_front(package.override.bind(kind, id))
	return plans


## Null if the folder holds no package.
func files(folder: String) -> CombatFiles:
	if _files.get(folder) == null:
		_files[folder] = CombatFiles.open(folder)
	return _files[folder]


## Makes all the edits or none, with no step of undo yet. It tells the user of a failure, and is
## null if nothing changed.
func apply(folder: String, plans: Array[Callable]) -> Step:
	files(folder).refresh()
	var step: Step = Step.new()
	for plan: Callable in plans:
		var edit: CombatEdit = plan.call()
		var error: String = edit.get_error()
		if error.is_empty() and not edit.is_empty():
			error = edit.apply()
		if error:
			step.run(false)
			Source.tell(Look.sentence(error), true)
			return null
		if not edit.is_empty():
			step.edits.append(edit)
	if step.edits.is_empty():
		return null
	var paths: PackedStringArray = []
	for edit: CombatEdit in step.edits:
		paths += edit.get_files()
	step.ran.connect(_announce.bind(paths).unbind(1))
	_announce(paths)
	return step


## As [method apply], as one step of undo. Undo brings the id [param before] into view, and redo [param after].
func commit(
	title: String, folder: String, plans: Array[Callable], kind: String = "", before: String = "", after: String = ""
) -> Step:
	var step: Step = apply(folder, plans)
	if step == null:
		return null
	if kind:
		step.ran.connect(_revisit.bind(folder, kind, before, after))
	# From Godot 4.5 a step can leave the editor's title unmarked, as befits files that are written already.
	var arguments: Array = [title, UndoRedo.MERGE_DISABLE, step, false, false]
	_history.callv(&"create_action", arguments.slice(0, _history.get_method_argument_count(&"create_action")))
	step.register(_history)
	_history.commit_action(false)
	return step


func _revisit(is_applied: bool, folder: String, kind: String, before: String, after: String) -> void:
	revisited.emit(kind, after if is_applied else before, folder)


func _announce(paths: PackedStringArray) -> void:
	var listing: EditorFileSystem = EditorInterface.get_resource_filesystem()
	for path: String in paths:
		var folder: EditorFileSystemDirectory = listing.get_filesystem_path(path.get_base_dir())
		var is_listed: bool = folder != null and folder.find_file_index(path.get_file()) >= 0
		# Only for a file that has come or gone, since this has the editor rebuild its FileSystem dock.
		if path.begins_with("res://") and is_listed != FileAccess.file_exists(path):
			listing.update_file(path)
	changed.emit()
