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
## Whose events are played. Setting it drops those that still wait.
var session: CombatSession:
	set(value):
		if session != null:
			session.event_emitted.disconnect(_enqueue)
		_waiting.clear()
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
		_play.call_deferred()


func _play() -> void:
	while not _waiting.is_empty():
		await handler.call(_waiting.pop_front())
	_is_playing = false
	finished.emit()
