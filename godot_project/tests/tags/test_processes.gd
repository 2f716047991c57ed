extends "tag_case.gd"
## A server and two clients, each a Godot of its own on the loopback address.

const UNITS = ["Knight", "Ogre"]
const PATIENCE_MILLISECONDS = 60000

var _processes = []


func after_each():
	for process in _processes:
		process.stdio.store_line("quit")
	var deadline = Time.get_ticks_msec() + PATIENCE_MILLISECONDS
	for process in _processes:
		while OS.is_process_running(process.pid) and Time.get_ticks_msec() < deadline:
			await get_tree().process_frame
		if OS.is_process_running(process.pid):
			OS.kill(process.pid)
		assert_eq(process.stderr.get_buffer(4096).get_string_from_utf8(), "")


func test_all_three_agree_on_every_set_in_each_order_of_start_up():
	var server = _start()
	var clients = [_start(), _start()]
	# Each side makes its nodes before it connects, or after. The last to make them finds a game under way.
	for order in [
		"server-nodes host first-nodes first-join second-join second-nodes",
		"first-nodes second-nodes host first-join second-join server-nodes",
		"host first-join first-nodes server-nodes second-nodes second-join",
		"host server-nodes first-join second-join first-nodes second-nodes",
		"host first-join second-join second-nodes first-nodes server-nodes",
	]:
		var port = 0
		var ids = {}
		for step in order.split(" "):
			var process = server if step == "server-nodes" else clients[int(step.begins_with("second"))]
			if step == "host":
				port = await _ask(server, ["host"])
			elif step.ends_with("join"):
				ids[process.pid] = await _ask(process, ["join", port])
			else:
				await _ask(process, ["make", UNITS])
			if step == "server-nodes":
				await _ask(server, ["act", "Knight", "apply_effect", "poison"])
				await _ask(server, ["act", "Ogre", "start_action", "red-potion"])
				await _ask(server, ["advance", 70])
		await _assert_agreed(server, clients, UNITS, order)

		await _ask(server, ["show", "Ogre", ids[clients[1].pid], false])
		await _ask(server, ["act", "Ogre", "apply_effect", "stun"])
		await _ask(server, ["act", "Knight", "start_action", "slash"])
		await _ask(server, ["advance", 60])
		await _assert_agreed(server, clients, ["Knight"], order)
		await _assert_agreed(server, clients.slice(0, 1), ["Ogre"], order)
		assert_eq(await _until_answer(clients[1], ["describe", "Ogre"], []), [], order)
		await _ask(server, ["show", "Ogre", ids[clients[1].pid], true])
		await _assert_agreed(server, clients, UNITS, order)
		for process in [server] + clients:
			await _ask(process, ["reset"])


func _start():
	var project = ProjectSettings.globalize_path("res://")
	var arguments = ["--headless", "--no-header", "--path", project, "-s", "res://tests/tags/peer.gd"]
	var process = OS.execute_with_pipe(OS.get_executable_path(), arguments, false)
	process.output = ""
	_processes.append(process)
	return process


func _ask(process, command):
	process.stdio.store_line(JSON.stringify(command))
	var deadline = Time.get_ticks_msec() + PATIENCE_MILLISECONDS
	while "\n" not in process.output and Time.get_ticks_msec() < deadline and OS.is_process_running(process.pid):
		await get_tree().process_frame
		process.output += process.stdio.get_buffer(65536).get_string_from_utf8()
	var line = process.output.strip_edges()
	process.output = ""
	assert_true(line.begins_with("ANSWER "), "%s: %s" % [command, line])
	return JSON.parse_string(line.trim_prefix("ANSWER "))


func _until_answer(process, command, expected):
	var deadline = Time.get_ticks_msec() + 10000
	var answer = await _ask(process, command)
	while answer != expected and Time.get_ticks_msec() < deadline:
		answer = await _ask(process, command)
	return answer


func _assert_agreed(server, clients, units, order):
	for unit in units:
		var expected = await _ask(server, ["describe", unit])
		assert_false(expected[0].is_empty() or expected[1].is_empty() or expected[2].is_empty())
		for client in clients:
			assert_eq(await _until_answer(client, ["describe", unit], expected), expected, "%s: %s" % [unit, order])
