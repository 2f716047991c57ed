extends "res://bench/workload.gd"
## What a card play costs from typed GDScript, as ratios to `Dictionary.has` in the same run.
##
##     cargo xtask bench play-godot
##
## Three sessions take the same plays in turn. One has a listener that reads each event's Dictionary, one has no
## listener, and one pays the least that events as objects could cost: for each, an empty Rust object is made,
## emitted and read as often.

signal object_emitted(event: CombatResult)

## The listener's session goes first, so that no twin has warmed the caches for it.
enum Events { DICTIONARIES, UNREAD, OBJECTS }

const PLAYS: int = 5000
const TARGET: float = 1000.0

## For each event of the last play, how many fields the listener read.
var _reads: PackedInt32Array = []
var _object_reads: int = 0


func _initialize() -> void:
	object_emitted.connect(_read_object)
	for game: Game in [_three_enemies(), _demo(), _large_package()]:
		_measure(game)
	quit()


func _measure(game: Game) -> void:
	var times: Array[PackedFloat64Array] = [[], [], []]
	var sessions: Array[CombatSession] = []
	var event_count: int = 0
	while times[0].size() < PLAYS:
		var command: Dictionary = game.next_command()
		if not game.session in sessions:
			sessions = [game.session, game.session.branch(), game.session.branch()]
			game.session.event_emitted.connect(_read_dictionary)
		_reads.clear()
		for events: Events in Events.values():
			var elapsed: float = _time_command(sessions[events], command, events)
			if command.type == "play_card":
				times[events].append(elapsed)
		if command.type == "play_card":
			event_count += _reads.size()
			_time_baseline()
	var baseline: float = _take_baseline()
	print("%s: %.1f events a play; Dictionary.has %.0f ns" % [game.title, 1.0 * event_count / PLAYS, baseline * 1000.0])
	_report("a listener, median", _quantile(times[Events.DICTIONARIES], 0.5), baseline, TARGET)
	_report("a listener, 99th percentile", _quantile(times[Events.DICTIONARIES], 0.99), baseline)
	_report("no listener, median", _quantile(times[Events.UNREAD], 0.5), baseline)
	_report("events as objects, at least, median", _quantile(times[Events.OBJECTS], 0.5), baseline)


func _time_command(session: CombatSession, command: Dictionary, events: Events) -> float:
	var start: int = Time.get_ticks_usec()
	var is_ok: bool = session.submit(command).ok
	if events == Events.OBJECTS:
		for reads: int in _reads:
			_object_reads = reads
			object_emitted.emit(CombatResult.new())
	var elapsed: int = Time.get_ticks_usec() - start
	assert(is_ok)
	return elapsed


## Reads what an animation would.
func _read_dictionary(event: Dictionary) -> void:
	match event.type:
		"resource_changed":
			_sink = [event.actor, event.resource, event.before, event.after]
			_reads.append(5)
		"impact":
			_sink = [event.source, event.target, event.amount]
			_reads.append(4)
		"card_moved":
			_sink = [event.card.instance, event.from, event.to]
			_reads.append(5)
		_:
			_sink = [event.cause.id, event.cause.actor]
			_reads.append(5)


func _read_object(event: CombatResult) -> void:
	for _read: int in _object_reads:
		_sink = event.code
