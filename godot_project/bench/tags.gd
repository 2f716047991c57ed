extends SceneTree
## What tag checks cost from typed GDScript, as ratios to `Dictionary.has` in the same run.
##
##     cargo xtask godot --release -- --headless -s res://bench/tags.gd
##     cargo xtask godot --release --no-threads -- --headless -s res://bench/tags.gd -- --no-threads

const ROUNDS: int = 31
const CALLS: int = 50_000
const SETS: int = 1000

var _dictionary: Dictionary = {}
var _tags: TagSet = TagSet.new()
var _query: TagQuery = TagQuery.create(
	{"all": ["state.t0", "state.t30", "state.t60"], "none": ["state.t1", "state.t2"]}
)
var _group: TagGroup = TagGroup.new()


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
	_report("has(name)", _ask_set, 1.0 if "--no-threads" in OS.get_cmdline_user_args() else 3.0)
	_report("five-tag query", _ask_query, 3.0)
	_report("batch, per set", _ask_group, 0.25, SETS)
	quit()


## Prints the median round. The cost of an empty loop is taken off both sides.
func _report(label: String, work: Callable, target: float, sets_per_call: int = 1) -> void:
	var rounds: Array[Vector3] = []
	for _round: int in ROUNDS:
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
