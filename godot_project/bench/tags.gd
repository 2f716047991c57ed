extends SceneTree
## What tags cost from typed GDScript, as ratios within one run: most to `Dictionary.has`.
##
##     cargo xtask godot --release -- --headless -s res://bench/tags.gd
##     cargo xtask godot --release --no-threads -- --headless -s res://bench/tags.gd

const ROUNDS: int = 31
const CALLS: int = 50_000
const SETS: int = 1000
const THRESHOLDS: int = 1000
const CHANGES: int = 2000

var _dictionary: Dictionary = {}
var _tags: TagSet = TagSet.new()
var _query: TagQuery = TagQuery.create(
	{"all": ["state.t0", "state.t30", "state.t60"], "none": ["state.t1", "state.t2"]}
)
var _group: TagGroup = TagGroup.new()
var _units: Array[TagSet] = []
var _army: TagGroup = TagGroup.new()


func _initialize() -> void:
	for index: int in 200:
		var tag: StringName = StringName("state.t%d" % index)
		_tags.add(tag)
		if index % 10 == 0:
			_dictionary[tag] = true
		else:
			_tags.remove(tag)
	for index: int in SETS:
		var member: TagSet = TagSet.new()
		for tag: StringName in [&"state.t0", &"state.t30", &"state.t60" if index % 2 == 0 else &"state.t90"]:
			member.add(tag)
		_group.append(member)
	assert(_tags.has(&"state.t30") and _query.matches(_tags) and _group.find_all(_query).size() * 2 == SETS)
	_report("has(name)", _ask_set, 1.0)
	_report("five-tag query", _ask_query, 3.0)
	_report("batch, per set", _ask_group, 0.25, SETS)
	var arena: TagRegistry = TagRegistry.open("res://tag_demo/tags.json")
	for _unit: int in SETS:
		_units.append(arena.create_set())
		_army.append(_units[-1])
	_report("tick, per unit", _tick_army, 2.0, SETS, _start_tracks)
	_report_thresholds()
	quit()


## Prints the median round. The cost of an empty loop is taken off both sides.
func _report(label: String, work: Callable, target: float, sets_per_call: int = 1, prepare: Callable = _idle) -> void:
	var rounds: Array[Vector3] = []
	for _round: int in ROUNDS:
		prepare.call()
		var loop: float = _nanoseconds(_idle)
		var baseline: float = _nanoseconds(_ask_dictionary) - loop
		var cost: float = _nanoseconds(work) - loop / sets_per_call
		rounds.append(Vector3(cost / baseline, cost, baseline))
	rounds.sort()
	var median: Vector3 = rounds[ROUNDS >> 1]
	var verdict: String = "met" if median.x <= target else "MISSED"
	print(
		(
			"%-16s %5.2fx Dictionary.has  (%.0f ns, %.0f ns)  target %.2fx %s"
			% [label, median.x, median.y, median.z, target, verdict]
		)
	)


## Half of the thresholds read counts and half values, and a tenth are met. Both sides declare the same tags.
func _report_thresholds() -> void:
	var file: Dictionary = {"formatVersion": 1, "tags": {"busy.hands": {}}, "rules": {}}
	for index: int in THRESHOLDS:
		file.tags.merge({"in%d" % index: {}, "out%d" % index: {}})
	var plain: TagSet = TagRegistry.from_text(JSON.stringify(file)).create_set()
	for index: int in THRESHOLDS:
		var tag: String = "in%d" % index
		var when: Dictionary = {"tag": tag, "atLeast": 2} if index % 2 else {"value": tag, "above": 0}
		when = {"none": [when]} if index % 10 == 0 else when
		file.rules["r%d" % index] = {"threshold": {"when": when, "grants": ["out%d" % index]}}
	var ruled: TagSet = TagRegistry.from_text(JSON.stringify(file)).create_set()
	assert(ruled.get_tags().size() * 10 == THRESHOLDS)
	var ratios: Array[float] = []
	for _round: int in ROUNDS:
		ratios.append(_nanoseconds(_change.bind(ruled)) / _nanoseconds(_change.bind(plain)))
	ratios.sort()
	var median: float = ratios[ROUNDS >> 1]
	var verdict: String = "met" if median <= 1.2 else "MISSED"
	print("%-16s %5.2fx a change with none  target 1.20x %s" % ["1,000 thresholds", median, verdict])


func _nanoseconds(work: Callable) -> float:
	var start: int = Time.get_ticks_usec()
	work.call()
	return (Time.get_ticks_usec() - start) * 1000.0 / CALLS


func _idle() -> void:
	for _call: int in CALLS:
		pass


func _ask_dictionary() -> void:
	var dictionary: Dictionary = _dictionary
	for _call: int in CALLS:
		dictionary.has(&"state.t30")


func _ask_set() -> void:
	var tags: TagSet = _tags
	for _call: int in CALLS:
		tags.has(&"state.t30")


func _ask_query() -> void:
	var tags: TagSet = _tags
	var query: TagQuery = _query
	for _call: int in CALLS:
		query.matches(tags)


func _ask_group() -> void:
	for _call: int in range(0, CALLS, SETS):
		_group.find_all(_query)


## Each unit swings through phases and a window, and pulses with poison, at a tick of its own.
func _start_tracks() -> void:
	for index: int in SETS:
		_units[index].clear()
		_units[index].apply_effect(&"poison", null)
		_units[index].advance(index % 30)
		_units[index].start_action(&"slash", null)
		_units[index].advance(index % 10)


func _tick_army() -> void:
	for _call: int in range(0, CALLS, SETS):
		_army.advance()


func _change(tags: TagSet) -> void:
	for _pair: int in CHANGES:
		tags.add(&"busy.hands")
		tags.remove(&"busy.hands")
