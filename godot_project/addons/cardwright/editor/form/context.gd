@tool
extends RefCounted
## What the fields of one form share: the definition that they show, and the way to change it.

signal definition_requested(kind: String, id: String)
signal problems_changed

const Common: GDScript = preload("common.gd")
const Thumbnails: GDScript = preload("../project/thumbnails.gd")

## The time that building fields may take in one frame. The rest waits for the next.
const BUDGET_MICROSECONDS: int = 10000

var files: CombatFiles
var thumbnails: Thumbnails
var kind: String
var id: String
## Counts the definitions shown. Fields are reused from one to the next.
var visit: int = 0
## The `message` and `severity` of the definition's problems, by their paths within it, such as `.effects[0].apply`.
var problems: Dictionary = {}
## Gives every tag with its description.
var find_tags: Callable
## Makes a field from a sort, a shape and a path.
var make_field: Callable
## Takes a step's title, the plan of an edit, and a kind and id to create first, if any.
var commit: Callable
## The kind and id of a definition that the next change refers to, and that does not exist yet.
var to_create: PackedStringArray

var _waiting: Array[Callable] = []
var _frame: int = -1
var _deadline: int
var _depth: int = 0


func put(path: Array, value: Variant) -> void:
	_change("Set", path, files.set_value.bind(kind, id, path, value))


func insert(path: Array, value: Variant) -> void:
	_change("Add to", path, files.insert_value.bind(kind, id, path, value))


func move(path: Array, index: int) -> void:
	_change("Reorder", path, files.move_value.bind(kind, id, path, index))


func remove(path: Array) -> void:
	_change("Remove from" if path[-1] is int else "Clear", path, files.remove_value.bind(kind, id, path))


func rename(path: Array, key: String) -> void:
	_change("Rename", path, files.rename_key.bind(kind, id, path, key))


## Updates a part of the form now, or in a later frame if this one has been long enough.
func schedule(update: Callable) -> void:
	if not _has_time():
		_waiting.append(update)
		return
	_depth += 1
	update.call()
	_depth -= 1


func catch_up() -> void:
	while _waiting and _has_time():
		var update: Callable = _waiting.pop_front()
		# What this one leaves over goes before the rest, so that the form fills from the top.
		var rest: Array[Callable] = _waiting
		_waiting = []
		if update.is_valid():
			schedule(update)
		_waiting.append_array(rest)


## Whether all is built, and this frame has had no part in it.
func is_at_rest() -> bool:
	return _waiting.is_empty() and _frame != Engine.get_process_frames()


func _has_time() -> bool:
	if _frame != Engine.get_process_frames():
		_frame = Engine.get_process_frames()
		_deadline = Time.get_ticks_usec() + BUDGET_MICROSECONDS
	return Time.get_ticks_usec() < _deadline


func _change(verb: String, path: Array, plan: Callable) -> void:
	# A field loses the focus when an update takes it away. What was typed in it no longer has a place.
	if _depth > 0:
		return
	var keys: Array = path.filter(func(step: Variant) -> bool: return step is String)
	var created: PackedStringArray = to_create
	to_create = []
	commit.call("%s %s of %s" % [verb, Common.title(keys[-1]) if keys else "Value", id], plan, created)
