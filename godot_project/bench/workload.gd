extends SceneTree
## What the benchmarks of card combat share: the games that they play, and the baseline `Dictionary.has`.

const BASELINE_CALLS: int = 2000
const LARGE_RUNS: Array[StringName] = [&"knight", &"rogue", &"mage", &"alchemist", &"berserker"]

var _dictionary: Dictionary = {&"key": true}
var _baselines: PackedFloat64Array = []
var _sink: Variant


## Plays one package over and over, with a new seed each time.
class Game:
	var title: String
	var session: CombatSession
	var _content: CombatContent
	var _runs: Array[StringName]
	## Empty for whole runs.
	var _encounter: StringName
	var _seed: int = 0
	var _steps: int = 0

	## A relative path to the package starts at the repository.
	func _init(game_title: String, package: String, runs: Array[StringName], encounter: StringName = &"") -> void:
		title = game_title
		var repository: String = ProjectSettings.globalize_path("res://").path_join("..")
		_content = CombatContent.open(repository.path_join(package) if package.is_relative_path() else package)
		_runs = runs
		_encounter = encounter
		assert(_content.is_valid())

	## The next command for `session`, which is a new one if the last has ended.
	func next_command() -> Dictionary:
		if session == null or _has_ended():
			_seed += 1
			session = CombatSession.start(_content, _runs[_seed % _runs.size()], _seed)
			if _encounter:
				session.start_encounter(_encounter)
		_steps += 1
		# The random bot would never see the later fights of a run.
		return session.suggest_command({"bot": "random" if _encounter else "greedy", "seed": _steps})

	func _has_ended() -> bool:
		if _encounter:
			return not session.is_in_encounter()
		return session.get_run().is_over or session.get_course().is_complete


func _three_enemies() -> Game:
	return Game.new("Three enemies", "benchmarks/fights", [&"warden"], &"three")


func _demo() -> Game:
	return Game.new("The demo", "content/demo", [&"crossing"])


func _large_package() -> Game:
	return Game.new("The large package", "benchmarks/large", LARGE_RUNS, &"coven")


## Times the baseline once more. The cost of an empty loop is taken off.
func _time_baseline() -> void:
	var found: bool = false
	var start: int = Time.get_ticks_usec()
	for _call: int in BASELINE_CALLS:
		found = _dictionary.has(&"key")
	var middle: int = Time.get_ticks_usec()
	for _call: int in BASELINE_CALLS:
		found = true
	var end: int = Time.get_ticks_usec()
	_sink = found
	_baselines.append(float(2 * middle - start - end) / BASELINE_CALLS)


## The baseline's median in microseconds, over the timings since the last call.
func _take_baseline() -> float:
	var median: float = _quantile(_baselines, 0.5)
	_baselines.clear()
	return median


## Prints one figure, with its target unless that is 0.
func _report(label: String, microseconds: float, baseline: float, target: float = 0.0) -> void:
	var ratio: float = microseconds / baseline
	var verdict: String = "  target at most %.0fx %s" % [target, "met" if ratio <= target else "MISSED"]
	print("  %-36s %6.0f us %7.0fx%s" % [label, microseconds, ratio, verdict if target else ""])


func _quantile(values: PackedFloat64Array, fraction: float) -> float:
	var sorted: PackedFloat64Array = values.duplicate()
	sorted.sort()
	return sorted[int(fraction * (sorted.size() - 1))]
