extends RefCounted
## Follows a coroutine from one `await` to the next, to tell when it can never go on.
##
## Godot never resumes one that awaits a killed tween, or a signal of something that is freed, and says nothing. It
## shows where a coroutine has got to only in the result of the call that resumes it. So this makes that call, in the
## signal's place.

const _STATE_CLASS: String = "GDScriptFunctionState"
## A signal with more is left to Godot.
const _MAX_ARGUMENTS: int = 8

## For each suspended function, by the id of its state: the id of the signal's object, and its reference count then.
var _waits: Dictionary[int, PackedInt64Array] = {}


func start(coroutine: Callable) -> void:
	_follow(coroutine.callv([]))


func is_stuck() -> bool:
	for state_id: int in _waits:
		var source_id: int = _waits[state_id][0]
		if not _can_resume(state_id) or not is_instance_id_valid(source_id):
			return true
		# A tweener cannot be asked about its tween, but that lets go of it when it dies.
		if _count_references(source_id) < _waits[state_id][1]:
			return true
		if instance_from_id(source_id) is Tween and not (instance_from_id(source_id) as Tween).is_valid():
			return true
	return false


func _follow(returned: Variant) -> void:
	if not is_instance_valid(returned) or returned.get_class() != _STATE_CLASS:
		return
	for connection: Dictionary in returned.get_incoming_connections():
		var awaited: Signal = connection["signal"]
		if _count_arguments(awaited) > _MAX_ARGUMENTS:
			return
		awaited.disconnect(connection.callable)
		# Binding itself keeps this alive for as long as the signal may come.
		awaited.connect(_resume.bind(self, connection.callable), CONNECT_ONE_SHOT)
		var source_id: int = awaited.get_object_id()
		_waits[returned.get_instance_id()] = PackedInt64Array([source_id, _count_references(source_id)])
		# It may be awaiting another function.
		_follow(instance_from_id(source_id))


## Takes a signal's arguments, and then what [method _follow] bound. Godot 4.4 has no variadic functions.
func _resume(
	a: Variant,
	b: Variant,
	c: Variant = null,
	d: Variant = null,
	e: Variant = null,
	f: Variant = null,
	g: Variant = null,
	h: Variant = null,
	i: Variant = null,
	j: Variant = null
) -> void:
	var arguments: Array = [a, b, c, d, e, f, g, h, i, j]
	var count: int = arguments.rfind(self)
	var resume: Callable = arguments[count + 1]
	_waits.erase(resume.get_object_id())
	if _can_resume(resume.get_object_id()):
		_follow(resume.callv(arguments.slice(0, count)))


## Not once the object that the function belongs to has been freed.
static func _can_resume(state_id: int) -> bool:
	return is_instance_id_valid(state_id) and instance_from_id(state_id).call(&"is_valid", true)


static func _count_arguments(awaited: Signal) -> int:
	for declared: Dictionary in awaited.get_object().get_signal_list():
		if declared.name == awaited.get_name():
			return declared.args.size()
	return 0


static func _count_references(id: int) -> int:
	var tweener: Tweener = instance_from_id(id) as Tweener
	return tweener.get_reference_count() if tweener != null else 0
