@icon("../icons/simulation.svg")
class_name CombatBot
extends Node
## Plays a [CombatSeat], here or at a host, and knows only what that seat does.
##
## It thinks for a few milliseconds in each frame. To hold it back, turn off its processing.

## After this many refusals in a row it tries the legal commands, from the last.
const _PATIENCE: int = 2
## The least that it waits after a refusal, in seconds, since a host takes only so many packets.
const _RETRY_PAUSE: float = 0.25

## As for [method CombatSeat.suggest_command]: the `bot`, its `effort` and its `seed`.
@export var options: Dictionary = {}
## How many seconds it leaves between its commands.
@export var pause: float = 0.5

var seat: CombatSeat:
	set(value):
		if seat != null:
			seat.changed.disconnect(_start_afresh)
		seat = value
		if seat != null:
			seat.changed.connect(_start_afresh)
		_start_afresh()

var _task: CombatSuggestionTask
var _waited: float = 0.0
# How many commands it has given since the seat last changed.
var _tries: int = 0


func _exit_tree() -> void:
	_start_afresh()


func _process(delta: float) -> void:
	if seat == null or not seat.is_awaited() or seat.is_waiting():
		return
	_waited += delta
	if _task == null:
		_task = seat.suggest_command_async(options)
	if _waited >= (pause if _tries == 0 else maxf(pause, _RETRY_PAUSE)) and _task.is_done():
		_give(_task.wait())


func _give(command: Dictionary) -> void:
	if command.is_empty() or _tries >= _PATIENCE:
		var legal: Array = seat.legal_commands()
		command = {} if legal.is_empty() else legal[-1 - maxi(_tries - _PATIENCE, 0) % legal.size()]
	_waited = 0.0
	_tries += 1
	if not command.is_empty():
		seat.submit(command)


func _start_afresh() -> void:
	if _task != null:
		_task.cancel()
	_task = null
	_tries = 0
