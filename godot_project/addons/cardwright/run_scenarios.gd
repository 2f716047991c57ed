extends SceneTree
## Runs scenario files, or every one below some folders.
##
##     godot --headless -s res://addons/cardwright/run_scenarios.gd -- res://tests/scenarios
##
## The exit status is 0 if all pass, 1 if any fails, and 2 if no path is given.


func _initialize() -> void:
	var paths: PackedStringArray = OS.get_cmdline_user_args()
	if paths.is_empty():
		printerr("Name the scenario files or folders after `--`.")
		quit(2)
		return
	var passed: int = 0
	var failed: int = 0
	for path: String in paths:
		for report: Dictionary in CombatScenario.run(path):
			print("%s %s" % ["ok  " if report.passed else "FAIL", report.name])
			for problem: Dictionary in report.problems:
				print("     ", problem.text)
			passed += int(report.passed)
			failed += int(not report.passed)
	print("%d passed, %d failed" % [passed, failed])
	quit(1 if failed > 0 else 0)
