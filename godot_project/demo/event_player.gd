extends Node
## Plays events one after another, however fast they arrive.
##
## Connect `CombatSession.event_emitted` to `enqueue`, and set `handler`.

## The screen has caught up with the session.
signal finished

## Takes one event. The next waits for as long as it awaits.
var handler: Callable

var _waiting: Array[Dictionary] = []
var _is_playing: bool = false


func enqueue(event: Dictionary) -> void:
	_waiting.append(event)
	if not _is_playing:
		_is_playing = true
		# Deferred, so that a command's events are all here before the first is played.
		_play.call_deferred()


func is_playing() -> bool:
	return _is_playing


func _play() -> void:
	while not _waiting.is_empty():
		await handler.call(_waiting.pop_front())
	_is_playing = false
	finished.emit()
