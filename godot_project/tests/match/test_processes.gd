extends "match_case.gd"
## A host and two players, each a Godot of its own on the loopback address.

var _processes = []


func before_each():
	pass


func after_each():
	var errors = _processes.map(func(process): return process.stderr.get_buffer(4096).get_string_from_utf8())
	for process in _processes:
		OS.kill(process.pid)
	assert_eq("".join(errors), "")


func test_a_whole_match_is_played_though_one_player_is_killed():
	var host = _start(["host"])
	var port = str(int(await _hear(host, "port")))
	var steady = _start([port, scratch_path("steady.ticket"), "0"])
	var doomed = _start([port, scratch_path("doomed.ticket"), "4"])
	var last_known = await _hear(doomed, "stopped")
	assert_eq(OS.kill(doomed.pid), OK)
	_processes.erase(doomed)
	var revived = _start([port, scratch_path("doomed.ticket"), "0"])
	assert_eq(await _hear(revived, "seated"), last_known)
	var ending = await _hear(host, "ended")
	assert_true(ending[0] in ["north", "south"] and ending[1] > 4, str(ending))
	assert_eq([await _hear(steady, "ended"), await _hear(revived, "ended")], [ending, ending])


func _start(arguments):
	var project = ProjectSettings.globalize_path("res://")
	var options = ["--headless", "--no-header", "--path", project, "-s", "res://tests/match/peer.gd", "--"]
	var process = OS.execute_with_pipe(OS.get_executable_path(), options + arguments, false)
	process.output = ""
	_processes.append(process)
	return process


func _hear(process, key):
	var line = RegEx.create_from_string('(\\{"%s".*)\\n' % key)
	var has_spoken = func():
		process.output += process.stdio.get_buffer(65536).get_string_from_utf8()
		return line.search(process.output) != null
	return JSON.parse_string(line.search(process.output).get_string(1))[key] if await until(has_spoken) else null
