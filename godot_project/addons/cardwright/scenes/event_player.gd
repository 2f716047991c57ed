@icon("../icons/session.svg")
class_name CombatEventPlayer
extends Node
## Plays a session's events one after another, however fast they arrive.
##
## Set [member handler] and [member session], or [member seat]. A `state_reset` drops the events that wait before it,
## which are no longer true.

## The screen has caught up with the session.
signal finished

const Coroutine: GDScript = preload("coroutine.gd")

## Takes one event. The next waits for as long as it awaits, unless what it awaits is killed or freed.
var handler: Callable
## Whose events are played. Setting it abandons those of the last one, without a [signal finished].
var session: CombatSession:
	set(value):
		_listen(session, value)
		session = value
## Likewise, for the events that one seat is told.
var seat: CombatSeat:
	set(value):
		_listen(seat, value)
		seat = value

var _waiting: Array[Dictionary] = []
## Null unless it is playing.
var _playing: Coroutine


## Whether the screen is behind the session.
func is_playing() -> bool:
	return _playing != null


func _listen(last: RefCounted, next: RefCounted) -> void:
	if last != null:
		last.disconnect(&"event_emitted", _enqueue)
	_waiting = []
	_stop()
	if next != null:
		next.connect(&"event_emitted", _enqueue)


func _enqueue(event: Dictionary) -> void:
	if event.type == "state_reset":
		_waiting.clear()
	_waiting.append(event)
	if _playing == null:
		_start()


func _start() -> void:
	_playing = Coroutine.new()
	# Deferred, so that a command's events are all here before the first is played.
	_begin.call_deferred(_playing, _waiting)
	# Unlike `_process()`, this also runs outside the tree and while the game is paused.
	Engine.get_main_loop().connect(&"process_frame", _skip_if_stuck)


func _begin(playing: Coroutine, queue: Array[Dictionary]) -> void:
	playing.start(_play.bind(queue))


func _stop() -> void:
	if _playing != null:
		_playing = null
		Engine.get_main_loop().disconnect(&"process_frame", _skip_if_stuck)


func _skip_if_stuck() -> void:
	if _playing != null and _playing.is_stuck():
		_waiting = _waiting.duplicate()
		_stop()
		_start()


## Each start has a queue of its own, so a handler that wakes late finds that it is no longer wanted.
func _play(queue: Array[Dictionary]) -> void:
	while is_same(queue, _waiting) and not queue.is_empty():
		var event: Dictionary = queue.pop_front()
		if handler.is_valid():
			await handler.call(event)
	if is_same(queue, _waiting):
		_stop()
		finished.emit()
