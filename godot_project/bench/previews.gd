extends "res://bench/workload.gd"
## What a preview costs from typed GDScript, as ratios to `Dictionary.has` in the same run.
##
##     cargo xtask bench preview-godot
##
## A bot plays, and before each of its commands every legal command is previewed once.

const PREVIEWS: int = 20000
const TARGET: float = 40000.0


func _initialize() -> void:
	for game: Game in [_demo(), _large_package()]:
		_measure(game)
	quit()


func _measure(game: Game) -> void:
	var times: PackedFloat64Array = []
	var exact_count: int = 0
	while times.size() < PREVIEWS:
		var next: Dictionary = game.next_command()
		for command: Dictionary in game.session.legal_commands():
			var start: int = Time.get_ticks_usec()
			var preview: CombatPreview = game.session.preview(command)
			times.append(Time.get_ticks_usec() - start)
			exact_count += int(preview.exact)
		_time_baseline()
		var is_ok: bool = game.session.submit(next).ok
		assert(is_ok)
	var baseline: float = _take_baseline()
	var exact_percent: float = 100.0 * exact_count / times.size()
	print("%s: %.1f%% of previews are exact; Dictionary.has %.0f ns" % [game.title, exact_percent, baseline * 1000.0])
	_report("median", _quantile(times, 0.5), baseline)
	_report("99th percentile", _quantile(times, 0.99), baseline, TARGET)
	_report("the slowest", _quantile(times, 1.0), baseline)
