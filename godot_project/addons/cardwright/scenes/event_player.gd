@icon("../icons/session.svg")
class_name CombatEventPlayer
extends Node
## Plays a session's events one after another, however fast they arrive.
##
## Set [member handler] and [member session]. A `state_reset` drops the events that wait before it, which are no longer
## true.

## The screen has caught up with the session.
signal finished

## Takes one event. The next waits for as long as it awaits.
var handler: Callable
## Whose events are played. Setting it abandons those of the last one, without a [signal finished].
var session: CombatSession:
	set(value):
		if session != null:
			session.event_emitted.disconnect(_enqueue)
		_waiting = []
		_is_playing = false
		session = value
		if session != null:
			session.event_emitted.connect(_enqueue)

var _waiting: Array[Dictionary] = []
var _is_playing: bool = false


## Whether the screen is behind the session.
func is_playing() -> bool:
	return _is_playing


func _enqueue(event: Dictionary) -> void:
	if event.type == "state_reset":
		_waiting.clear()
	_waiting.append(event)
	if not _is_playing:
		_is_playing = true
		# Deferred, so that a command's events are all here before the first is played.
		_play.call_deferred(_waiting)


## Each session has a queue of its own, so a handler that wakes late finds that it is no longer wanted.
func _play(queue: Array[Dictionary]) -> void:
	while is_same(queue, _waiting) and not queue.is_empty():
		await handler.call(queue.pop_front())
	if is_same(queue, _waiting):
		_is_playing = false
		finished.emit()
