extends SceneTree
## What a command and a match cost one headless host, with 100 and with 1,000 matches open.
##
##     cargo xtask bench host
##
## Random bots first play some matches, whose packets are kept. A fresh Godot then opens each number of matches and
## takes those packets, a command for each match in turn, so that no player's work or memory is counted. The time is
## that of `CombatMatch.receive`, with both players' updates made and emitted but not sent. Memory is read from Linux.

const COUNTS: Array[int] = [100, 1000]
const RECORDINGS: int = 50
const OPTIONS: Dictionary = {"encounter": "match", "turn_seconds": 90, "packets_per_second": 10000}
## Memory is read after this many packets of each match, which is about its middle.
const MIDDLE: int = 40
const FILE: String = "user://bench_matches.bin"

var _content: CombatContent = CombatContent.open("res://content/match")
var _bytes_sent: int = 0


func _initialize() -> void:
	if OS.get_cmdline_user_args().is_empty():
		FileAccess.open(FILE, FileAccess.WRITE).store_var(range(RECORDINGS).map(_record))
		var project: String = ProjectSettings.globalize_path("res://")
		for count: int in COUNTS:
			var output: Array = []
			var arguments: Array = ["--headless", "--no-header", "--path", project, "-s", get_script().resource_path]
			OS.execute(OS.get_executable_path(), arguments + ["--", str(count)], output, true)
			print(output[0].strip_edges())
		DirAccess.remove_absolute(FILE)
	else:
		_measure(int(OS.get_cmdline_user_args()[0]))
	quit()


## The packets of one whole match, each as its peer and its bytes.
func _record(match_seed: int) -> Array:
	var hosted: CombatMatch = CombatMatch.create(_content, &"match", match_seed, OPTIONS)
	var packets: Array = []
	var clients: Array[CombatClient] = []
	for peer: int in 2:
		clients.append(CombatClient.create(_content, {"ticket": str(peer).repeat(16)}))
		clients[peer].packet_ready.connect(func(packet: PackedByteArray) -> void: packets.append([peer, packet]))
		clients[peer].join()
	hosted.packet_ready.connect(func(peer: int, packet: PackedByteArray) -> void: clients[peer].receive(packet))
	var taken: int = 0
	while taken < packets.size():
		hosted.receive(packets[taken][0], packets[taken][1])
		taken += 1
		for client: CombatClient in clients:
			var seat: CombatSeat = client.get_seat()
			if seat != null and seat.is_awaited():
				seat.submit(seat.suggest_command({"bot": "random", "seed": match_seed}))
	return packets


func _measure(count: int) -> void:
	var recordings: Array = FileAccess.open(FILE, FileAccess.READ).get_var()
	var network: CombatNetwork = CombatNetwork.new()
	var matches: Array[CombatMatch] = []
	var times: PackedInt64Array = []
	var empty: int = _read_memory()
	for number: int in count:
		matches.append(
			network.open_match(str(number), _content, &"match", OPTIONS.merged({"seed": number % RECORDINGS}))
		)
		matches[number].packet_ready.connect(_count_bytes)
	var middle: int = 0
	var tick: int = 0
	for step: int in recordings.map(func(packets: Array) -> int: return packets.size()).max():
		for number: int in count:
			var packets: Array = recordings[number % RECORDINGS]
			if step < packets.size():
				var start: int = Time.get_ticks_usec()
				var result: CombatResult = matches[number].receive(packets[step][0], packets[step][1])
				times.append(Time.get_ticks_usec() - start)
				assert(result.ok, result.message)
		if step == MIDDLE:
			middle = _read_memory() - empty
			# The first tick after a command also asks each match whether it is over.
			network._tick(0.1)
			tick = -Time.get_ticks_usec()
			network._tick(0.1)
			tick += Time.get_ticks_usec()
	times.sort()
	var median: int = times[int(times.size() * 0.5)]
	var slow: int = times[int(times.size() * 0.99)]
	var end: float = _read_memory() - empty
	print("%d matches: a command takes %d us, and %d us at the 99th percentile" % [count, median, slow])
	print("  a command sends %d bytes to each player" % (_bytes_sent / 2.0 / times.size()))
	print("  a match holds %.0f KB in its middle, and %.0f KB at its end" % [float(middle) / count, end / count])
	print("  an idle tick takes %d us" % tick)
	network.free()


func _count_bytes(_peer: int, packet: PackedByteArray) -> void:
	_bytes_sent += packet.size()


## The kilobytes that the process has written to. Godot's own count leaves out the library's.
func _read_memory() -> int:
	var status: FileAccess = FileAccess.open("/proc/%d/status" % OS.get_process_id(), FileAccess.READ)
	var kilobytes: int = 0
	while status != null and not status.eof_reached():
		var line: String = status.get_line()
		if line.get_slice(":", 0) in ["RssAnon", "VmSwap"]:
			kilobytes += line.to_int()
	return kilobytes
