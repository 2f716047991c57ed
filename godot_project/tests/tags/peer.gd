extends SceneTree
## One process of `test_processes.gd`. It takes a command from each line of its standard input, and answers with a line.

const LOOPBACK = "127.0.0.1"

var _syncs = {}
var _reader = Thread.new()


func _initialize():
	ProjectSettings.set_setting("cardwright/tags/file", "res://tag_demo/tags.json")
	_reader.start(_read)


func _finalize():
	_reader.wait_to_finish()


func host():
	var peer = ENetMultiplayerPeer.new()
	peer.set_bind_ip(LOOPBACK)
	peer.create_server(0)
	get_multiplayer().multiplayer_peer = peer
	return peer.host.get_local_port()


func join(port):
	var peer = ENetMultiplayerPeer.new()
	peer.set_bind_ip(LOOPBACK)
	peer.create_client(LOOPBACK, int(port))
	get_multiplayer().multiplayer_peer = peer
	await get_multiplayer().connected_to_server
	return peer.get_unique_id()


## Each unit gets a tag of its own at once, as if it were on the server.
func make(names):
	for name in names:
		var sync = TagSync.new()
		sync.name = name
		sync.send_counts = true
		sync.send_values = true
		sync.tags.add(&"state.blind", OS.get_process_id() % 1000 + 1)
		root.add_child(sync)
		_syncs[name] = sync


func act(name, method, track):
	return _syncs[name].tags.call(method, track, null).ok


func advance(ticks):
	for name in _syncs:
		_syncs[name].tags.advance(int(ticks))


func show(name, peer, visible):
	_syncs[name].set_visibility_for(int(peer), visible)


func describe(name):
	var tags = _syncs[name].tags
	var allowed = Array(tags.get_registry().get_tracks()).filter(func(track): return tags.check_action(track, null).ok)
	var counts = Array(tags.get_tags()).map(func(tag): return [tag, tags.count(tag), tags.has_exact(tag)])
	return [counts, tags.get_values(), allowed] if _syncs[name].is_synced() else tags.get_tags()


## Ends the run of commands, as the end of the input does.
func reset():
	for name in _syncs:
		_syncs[name].free()
	_syncs.clear()
	get_multiplayer().multiplayer_peer.close()
	get_multiplayer().multiplayer_peer = OfflineMultiplayerPeer.new()


func _read():
	var line = OS.read_string_from_stdin(4096)
	while line.begins_with("["):
		_obey.call_deferred(JSON.parse_string(line))
		line = OS.read_string_from_stdin(4096)
	quit.call_deferred()


func _obey(command):
	var answer = await callv(command[0], command.slice(1))
	print("ANSWER ", JSON.stringify(answer))
