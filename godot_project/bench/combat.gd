extends SceneTree
## What a card play costs from typed GDScript, as ratios to `Dictionary.has` in the same run.
##
##     cargo xtask bench play-godot
##
## Three sessions take the same plays in turn. One has no listener, one has a listener that reads each event's
## Dictionary, and one pays the least that events as objects could cost: for each, an empty Rust object is made,
## emitted and read as often.

signal object_emitted(event: CombatResult)

const PLAYS: int = 5000
const EDGE: int = 100
const BASELINE_CALLS: int = 2000
const LABELS: Array[String] = ["no listener", "dictionaries", "objects, at least"]

var _sessions: Array[CombatSession] = []
var _random: RandomNumberGenerator = RandomNumberGenerator.new()
var _dictionary: Dictionary = {&"key": true}
var _events: int = 0
## For each event of the last play, how many fields the listener read.
var _reads: PackedInt32Array = []
var _object_reads: int = 0
var _sink: Variant


func _initialize() -> void:
	var content: CombatContent = CombatContent.open("res://bench/combat")
	for _label: String in LABELS:
		_sessions.append(CombatSession.start(content, &"bench", 1))
		_sessions[-1].start_encounter(&"three")
	_sessions[1].event_emitted.connect(_read_dictionary)
	object_emitted.connect(_read_object)
	_random.seed = 1
	var times: Array[PackedFloat64Array] = [[], [], []]
	var baselines: PackedFloat64Array = []
	while baselines.size() < PLAYS:
		var command: Dictionary = _next_play()
		_reads.clear()
		# The listener's session goes first, so that no twin has warmed the caches for it.
		for index: int in [1, 0, 2]:
			times[index].append(_time_play(index, command))
		_events += _reads.size()
		baselines.append(_time_baseline())
	var baseline: float = _quantile(baselines, 0.5)
	print(
		(
			"Dictionary.has %.0f ns; %.1f events a play; targets 1000x, and 10000x at 99%%"
			% [baseline, 1.0 * _events / PLAYS]
		)
	)
	for index: int in LABELS.size():
		_report(LABELS[index], times[index], baseline)
	quit()


func _report(label: String, times: PackedFloat64Array, baseline: float) -> void:
	var figures: Array = [label, _quantile(times, 0.5) / 1000.0]
	for figure: float in [
		_quantile(times, 0.5),
		_quantile(times, 0.99),
		_quantile(times.slice(0, EDGE), 0.5),
		_quantile(times.slice(-EDGE), 0.5),
	]:
		figures.append(figure / baseline)
	print("%-18s %3.0f us  median %5.0fx  99%% %5.0fx  first plays %5.0fx  last plays %5.0fx" % figures)


## A random play, after ending the turn if there is none.
func _next_play() -> Dictionary:
	var commands: Array[Dictionary] = _sessions[0].legal_commands()
	while commands.size() == 1:
		for session: CombatSession in _sessions:
			session.end_turn()
		commands = _sessions[0].legal_commands()
	return commands[_random.randi_range(0, commands.size() - 2)]


func _time_play(index: int, command: Dictionary) -> float:
	var start: int = Time.get_ticks_usec()
	var is_ok: bool = _sessions[index].submit(command).ok
	if index == 2:
		for reads: int in _reads:
			_object_reads = reads
			object_emitted.emit(CombatResult.new())
	var elapsed: int = Time.get_ticks_usec() - start
	assert(is_ok)
	return elapsed * 1000.0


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


## The cost of an empty loop is taken off.
func _time_baseline() -> float:
	var found: bool = false
	var start: int = Time.get_ticks_usec()
	for _call: int in BASELINE_CALLS:
		found = _dictionary.has(&"key")
	var middle: int = Time.get_ticks_usec()
	for _call: int in BASELINE_CALLS:
		found = true
	var end: int = Time.get_ticks_usec()
	_sink = found
	return (2 * middle - start - end) * 1000.0 / BASELINE_CALLS


func _quantile(values: PackedFloat64Array, fraction: float) -> float:
	var sorted: PackedFloat64Array = values.duplicate()
	sorted.sort()
	return sorted[int(fraction * (sorted.size() - 1))]
