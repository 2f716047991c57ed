extends "match_case.gd"
## `CombatNetwork` over ENet on the loopback address, with a multiplayer branch for each peer.

const OPTIONS = {"encounter": "match", "packets_per_second": 10000}

var _nodes = []
var _port = 0
var _host


func before_each():
	super()
	_host = _node()
	_listen()


func after_each():
	for node in _nodes:
		var path = node.get_parent().get_path()
		node.multiplayer.multiplayer_peer.close()
		node.get_parent().free()
		get_tree().set_multiplayer(null, path)


func test_the_host_plays_a_guest_while_another_watches():
	var hosted = _host.open_match("a", content, &"match", OPTIONS)
	var ended = []
	_host.match_ended.connect(ended.append)
	var seats = await _seat([_join(_host), _join(_guest()), _join(_guest(), {"is_spectator": true})])
	assert_eq(seats.map(func(seat): return String(seat.get_id())), ["north", "south", ""])
	assert_eq([seats[1].get_zone(&"hand").cards.size(), seats[1].get_zone(&"hand", &"north").cards], [4, []])
	assert_true(seats[0].end_turn().ok and seats[0].is_waiting())
	await until(seats[1].is_awaited)
	seats[1].concede()
	await until(func(): return ended == ["a"] and not seats[2].is_in_encounter())
	assert_eq([seats[2].get_encounter().winner, hosted.is_over()], [&"north", true])


func test_only_its_own_player_takes_a_seat_back():
	_host.open_match("a", content, &"match", OPTIONS)
	var guest = _guest()
	var clients = [_join(_host), _join(guest)]
	var seats = await _seat(clients)
	guest.multiplayer.multiplayer_peer.close()
	await until(func(): return clients[0].get_roster().seats.south == "away")
	seats[0].end_turn()
	assert_eq(await _refusal(_join(_guest(), {"seat": "south"})), "seat_unavailable")
	var twin = _guest()
	twin.ticket_path = guest.ticket_path
	assert_eq(await _refusal(twin.join("a", content, "another host")), "seat_unavailable")
	_dial(guest)
	await until(seats[1].is_awaited)
	var moved = []
	clients[1].refused.connect(moved.append)
	assert_eq((await _seat([_join(twin)]))[0].get_id(), "south")
	await until(func(): return not moved.is_empty())


func test_a_host_that_starts_again_goes_on_from_its_save():
	_host.open_match("a", content, &"match", OPTIONS)
	assert_eq(_host.save_match("a", scratch_path("a.match")), ERR_UNAVAILABLE)
	var guest = _guest()
	var seats = await _seat([_join(_host), _join(guest)])
	seats[0].end_turn()
	await until(seats[1].is_awaited)
	assert_eq(_host.save_match("a", scratch_path("a.match")), OK)
	var saved = _host.get_match("a").get_session().state_hash()
	_host.multiplayer.multiplayer_peer.close()
	await until(func(): return not guest.is_host_reachable())
	_host = _node()
	assert_null(_host.load_match("a", scratch_path("none")))
	var restored = _host.load_match("a", scratch_path("a.match"), content)
	assert_eq(restored.get_session().state_hash(), saved)
	_listen()
	_dial(guest)
	await until(func(): return restored.get_roster().seats.south == "present" and not seats[1].is_waiting())
	assert_true(seats[1].end_turn().ok)
	await until(func(): return restored.get_session().get_awaited_seats()[0] == "north")


func test_a_guest_is_told_why_it_gets_no_seat():
	_host.open_match("a", content, &"match", OPTIONS)
	var guest = _guest()
	assert_eq(await _refusal(guest.join("b", content, LOOPBACK)), "seat_unavailable")
	assert_eq(await _refusal(guest.join("a", CombatContent.open(LANES), LOOPBACK)), "content_mismatch")
	assert_eq(await _refusal(_join(guest, {"deck": code_with("scout", "ogre")})), "invalid_deck")
	var client = _join(guest)
	await until(func(): return _host.get_match("a").get_roster().seats.north == "present")
	_host.close_match("a")
	assert_eq([await _refusal(client), _host.get_match_ids().size()], [&"seat_unavailable", 0])


func test_what_is_no_packet_or_is_not_the_hosts_is_dropped_quietly():
	var hosted = _host.open_match("a", content, &"match", OPTIONS)
	var guests = [_guest(), _guest()]
	var clients = [_join(guests[0], {"seat": "north"}), _join(guests[1], {"seat": "south"})]
	var seats = await _seat(clients)
	var other = guests[1].multiplayer.get_unique_id()
	await until(func(): return other in guests[0].multiplayer.get_peers())
	var refusals = []
	clients[1].refused.connect(refusals.append)
	var before = hosted.get_session().state_hash()
	var head = "a".sha256_buffer().slice(0, 8)
	for junk in [
		null, 7, "text", [1], {}, self, PackedByteArray(), head, head + CombatMatch.get_no_such_match_packet()
	]:
		for peer in [1, other]:
			guests[0].rpc_id(peer, &"_to_host", junk)
			guests[0].rpc_id(peer, &"_to_client", junk)
	guests[0].rpc_id(1, &"_to_host")
	guests[0].rpc_id(1, &"_to_host", head + " ".repeat(CombatMatch.MAX_PACKET_BYTES * 2).to_ascii_buffer())
	var answers = []
	clients[0].refused.connect(func(result): answers.append(String(result.code)))
	await until(func(): return answers == ["invalid_packet", "invalid_packet"])
	assert_eq(hosted.get_session().state_hash(), before)
	seats[0].concede()
	await until(func(): return not seats[1].is_in_encounter())
	assert_eq(refusals, [])


func test_the_clock_of_one_match_among_a_thousand_ends_its_turns():
	for number in 1000:
		_host.open_match(str(number), content, &"match", OPTIONS)
	_host.open_match("a", content, &"match", OPTIONS.merged({"turn_seconds": 0.05}))
	var clients = [_join(_host), _join(_guest())]
	var seats = await _seat(clients)
	await until(func(): return seats[1].get_encounter().round > 1)
	assert_true(clients[1].get_seconds_left() >= 0)
	assert_eq(_host.get_match_ids().size(), 1001)


func test_a_match_that_ends_with_nobody_there_is_reported():
	var hosted = _host.open_match("a", content, &"match", OPTIONS)
	var clients = [_host.join("a", content, "first"), _host.join("a", content, "second")]
	await _seat(clients)
	clients.map(_host.leave)
	await until(func(): return hosted.get_roster().seats.values() == ["away", "away"])
	var ended = []
	_host.match_ended.connect(ended.append)
	_host._tick(0)
	assert_true(hosted.submit({"type": "concede"}).ok)
	for tick in 100:
		_host._tick(0.1)
	assert_eq(ended, ["a"])


func test_each_match_has_a_seed_of_its_own():
	var seeds = {}
	for id in ["a", "b"]:
		var hosted = _host.open_match(id, content, &"match", OPTIONS)
		await _seat([_host.join(id, content, "first"), _host.join(id, content, "second")])
		seeds[hosted.get_session().get_run().seed] = true
	assert_eq(seeds.size(), 2)


func test_the_manuals_scripts_play_a_match():
	var scripts = examples("docs/network.md", "gdscript").map(_compile)
	assert_eq(scripts.size(), 3)
	var server = _attach(scripts[0].new())
	var port = server.multiplayer.multiplayer_peer.host.get_local_port()
	var players = []
	for number in 2:
		players.append(scripts[1].new())
		players[-1].port = port
		players[-1].network.ticket_path = ""
		_attach(players[-1])
	var seats = await _seat(players.map(func(player): return player.client))
	await until(func(): return seats[0].get_encounter().round > 1)
	seats[0].concede()
	await until(func(): return server.network.get_match_ids().is_empty())
	add_child(scripts[2].new())


## The examples listen on every address, at a fixed port.
func _compile(code):
	var script = GDScript.new()
	script.source_code = code.replace(
		"peer.create_server(24816)", 'peer.set_bind_ip("%s"); peer.create_server(0)' % LOOPBACK
	)
	assert_eq(script.reload(), OK, code)
	return script


func _attach(node):
	var branch = Node.new()
	add_child(branch)
	get_tree().set_multiplayer(SceneMultiplayer.new(), branch.get_path())
	node.name = "Game"
	branch.add_child(node)
	_nodes.append(node)
	return node


func _node():
	var node = CombatNetwork.new()
	node.ticket_path = scratch_path("%d.ticket" % _nodes.size())
	return _attach(node)


func _listen():
	var peer = ENetMultiplayerPeer.new()
	peer.set_bind_ip(LOOPBACK)
	assert_eq(peer.create_server(0), OK)
	_port = peer.host.get_local_port()
	_host.multiplayer.multiplayer_peer = peer


func _dial(node):
	var peer = ENetMultiplayerPeer.new()
	peer.set_bind_ip(LOOPBACK)
	assert_eq(peer.create_client(LOOPBACK, _port), OK)
	node.multiplayer.multiplayer_peer = peer
	return node


func _guest():
	return _dial(_node())


func _join(node, request = {}):
	return node.join("a", content, LOOPBACK, request)


func _seat(clients):
	await until(func(): return clients.all(func(client): return client.get_seat() != null))
	return clients.map(func(client): return client.get_seat())


func _refusal(client):
	var codes = []
	client.refused.connect(func(result): codes.append(result.code))
	await until(func(): return not codes.is_empty())
	return codes.pop_front()
