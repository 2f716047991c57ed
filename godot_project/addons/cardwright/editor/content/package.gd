@tool
extends RefCounted
## The package that the content editor has open, and what can be done to its definitions. Each is one step of undo.

## Also on undo and redo, with the ids the right way round.
signal renamed(folder: String, kind: String, old_id: String, new_id: String)

const Edits: GDScript = preload("edits.gd")
const Kinds: GDScript = preload("kinds.gd")
const NewValues: GDScript = preload("../form/new_values.gd")
const Schema: GDScript = preload("../form/schema.gd")
const Shape: GDScript = preload("../form/shape.gd")
const Source: GDScript = preload("../project/source.gd")

var folder: String
var files: CombatFiles

var _edits: Edits
var _shapes: Dictionary[String, Shape] = {}
## The schemas depend on these alone.
var _named_effects: Array


func _init(edits: Edits = null) -> void:
	_edits = edits


## Also takes up what has changed on disk. Gives whether there is a package.
func open(package_folder: String) -> bool:
	if _edits.files(package_folder) == null:
		return false
	folder = package_folder
	files = _edits.files(folder)
	files.refresh()
	var read: Callable = func(id: String) -> Array: return [id, files.read("named-effects", id).value]
	var named_effects: Array = Array(files.get_ids("named-effects")).map(read)
	if named_effects != _named_effects:
		_named_effects = named_effects
		_shapes = {}
	return true


func shape(kind: String) -> Shape:
	if kind not in _shapes:
		var schema: Dictionary = files.get_schema(kind)
		_shapes[kind] = Shape.new(Schema.new(schema), schema)
	return _shapes[kind]


func has_names(kind: String) -> bool:
	return "displayName" in shape(kind).properties


## [param created] is a kind and an id that the change refers to, and that must be created first.
func change(title: String, kind: String, id: String, plan: Callable, created: PackedStringArray = []) -> bool:
	var plans: Array[Callable] = []
	if created:
		var starters: Array = Kinds.starters(files, created[0]).values()
		plans = _plan_creation(created[0], created[1], created[1].capitalize(), starters[0] if starters else [])
	plans.append_array(Edits.owning(files, kind, id, plan))
	return _edits.commit(title, folder, plans, kind, id, id) != null


## [param starter] is one of [constant Kinds.STARTERS], or empty for the least that the schema allows.
func create(kind: String, id: String, name: String, starter: Array) -> bool:
	return _edits.commit("Create " + id, folder, _plan_creation(kind, id, name, starter), kind, "", id) != null


func copy(kind: String, id: String, new_id: String, name: String) -> bool:
	var plans: Array[Callable] = [files.duplicate.bind(kind, id, new_id)]
	if has_names(kind) and name:
		plans.append(files.set_value.bind(kind, new_id, ["displayName"], name))
	return _edits.commit("Duplicate " + id, folder, plans, kind, id, new_id) != null


func rename(kind: String, id: String, new_id: String, name: String) -> bool:
	var plans: Array[Callable] = []
	if new_id != id:
		plans.append(files.rename.bind(kind, id, new_id))
	if name and name != files.read(kind, id).get("name"):
		plans.append(files.set_value.bind(kind, new_id, ["displayName"], name))
	var step: Edits.Step = _edits.commit("Rename " + id, folder, plans, kind, id, new_id)
	if step and new_id != id:
		step.ran.connect(_announce_rename.bind(folder, kind, id, new_id))
		renamed.emit(folder, kind, id, new_id)
	return step != null


func delete(kind: String, id: String) -> bool:
	return _edits.commit("Delete " + id, folder, [files.delete.bind(kind, id)], kind, id, "") != null


func import_sheet(kind: String, path: String) -> void:
	var into: String = folder
	var edit: CombatEdit = await _plan_aside(&"import_sheet", kind, path)
	if edit and edit.get_error().is_empty() and edit.is_empty():
		Source.tell("%s has nothing that differs." % path)
	elif edit and _edits.commit("Import " + path.get_file(), into, [func() -> CombatEdit: return edit], kind):
		Source.tell("Imported %s." % path)


## It changes no content, so it is no step of undo.
func export_sheet(kind: String, path: String) -> void:
	var from: String = folder
	var edit: CombatEdit = await _plan_aside(&"export_sheet", kind, path)
	if (
		edit
		and (
			_edits.apply(from, [func() -> CombatEdit: return edit]) or (edit.get_error().is_empty() and edit.is_empty())
		)
	):
		Source.tell("Wrote %s." % path)


## A sheet concerns every definition of a kind, which would take several frames. Null if the package is gone.
func _plan_aside(method: StringName, kind: String, path: String) -> CombatEdit:
	var planned: Array[CombatEdit] = [null]
	var plan: Callable = _plan_apart.bind(folder, method, [kind, path], planned)
	var task: int = WorkerThreadPool.add_task(plan)
	while not WorkerThreadPool.is_task_completed(task):
		await Engine.get_main_loop().process_frame
	WorkerThreadPool.wait_for_task_completion(task)
	return planned[0]


## With files of its own, since the editor's would be locked meanwhile.
static func _plan_apart(
	package_folder: String, method: StringName, arguments: Array, planned: Array[CombatEdit]
) -> void:
	var apart: CombatFiles = CombatFiles.open(package_folder)
	planned[0] = apart.callv(method, arguments) if apart else null


func _plan_creation(kind: String, id: String, name: String, starter: Array) -> Array[Callable]:
	var parts: Array = Kinds.fill(starter, id, name)
	var value: Variant = parts[0] if parts else NewValues.blank(files, shape(kind), shape(kind).sort_of(null))
	if has_names(kind) and name:
		value = {"displayName": name}.merged(value)
	var plans: Array[Callable] = [files.create.bind(kind, id, value)]
	for part: Array in parts.slice(1):
		if files.read(part[0], part[1]).is_empty():
			plans.append(files.create.bindv(part))
	return plans


func _announce_rename(is_applied: bool, package_folder: String, kind: String, id: String, new_id: String) -> void:
	renamed.emit(package_folder, kind, id if is_applied else new_id, new_id if is_applied else id)
