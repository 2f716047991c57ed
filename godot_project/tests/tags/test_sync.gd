extends "tag_case.gd"

const LOOPBACK = "127.0.0.1"

var _branches = []


func after_each():
	for branch in _branches:
		var path = branch.get_path()
		branch.multiplayer.multiplayer_peer.close()
		branch.free()
		get_tree().set_multiplayer(null, path)
	super()


func test_the_manuals_script_syncs_over_enet_on_loopback():
	ProjectSettings.set_setting(SETTING, ACTION_GAME)
	var script = compiled(examples(MANUAL, "gdscript").filter(func(code): return code.begins_with("extends"))[0])
	var units = [script.new(), script.new()]
	_connect(units)
	var flips = flips_of(units[1].tags)
	units[0].tags.add(&"state.flying")
	await _until(func(): return units[1].tags.has(&"state.flying"))
	units[0].tags.clear()
	units[0].tags.add(&"state.chill")
	await _until(func(): return flips.size() >= 4)
	assert_eq(flips, ["+state", "+state.flying", "+state.chill", "-state.flying"])


func test_a_node_sends_counts_and_values_only_when_asked_and_recovers_from_a_missed_delta():
	var nodes = [_node(), _node()]
	var changes = []
	nodes[1].synced_changed.connect(func(synced): changes.append(synced))
	_connect(nodes)
	nodes[0].tags.add(&"state.blind", 2)
	await _until(nodes[1].tags.has.bind(&"state.blind"))
	assert_eq([nodes[1].tags.count(&"state.blind"), nodes[1].tags.get_values()], [1, {}])
	nodes[0].send_counts = true
	nodes[0].send_values = true
	await _until(nodes[1].tags.is_equal.bind(nodes[0].tags))

	# The client's handler is away while one delta arrives.
	var arrival = nodes[1].multiplayer.peer_packet
	var handler = arrival.get_connections()[0].callable
	arrival.disconnect(handler)
	nodes[0].tags.add(&"state.root")
	await arrival
	arrival.connect(handler)
	changes.clear()
	nodes[0].tags.set_value(&"poise", 1.5)
	await _until(nodes[1].tags.is_equal.bind(nodes[0].tags))
	assert_eq(changes, [false, true])


func test_a_client_may_be_the_authority_and_gets_its_own_set_back_when_it_leaves():
	var nodes = [_node(), _node()]
	nodes[1].tags.add(&"potion")
	_connect(nodes)
	await _until(func(): return nodes[1].tags.is_replica() and nodes[1].is_synced())
	assert_false(nodes[1].tags.has(&"potion"))
	for node in nodes:
		node.set_multiplayer_authority(nodes[1].multiplayer.get_unique_id())
	await _until(func(): return nodes[0].tags.is_replica() and nodes[0].tags.has(&"potion"))
	nodes[0].multiplayer.multiplayer_peer = OfflineMultiplayerPeer.new()
	nodes[0].set_multiplayer_authority(1)
	await _until(func(): return not nodes[0].tags.is_replica())
	assert_true(nodes[0].tags.add(&"state.root") and not nodes[0].tags.has(&"potion"))


func test_full_packets_bring_a_replica_up_to_date_after_a_lost_delta():
	var tags = game.create_set()
	var replica = game.create_replica()
	tags.add(&"state.root")
	tags.take_delta_packet()
	assert_true(not tags.is_dirty() and replica.receive(tags.take_delta_packet()).ok)
	tags.add(&"potion", 5)
	assert_eq(replica.receive(tags.take_delta_packet()).code, &"out_of_sync")
	tags.add(&"state.blind")
	assert_true(replica.receive(tags.take_full_packet()).ok)
	assert_eq([replica.get_tags(), replica.count(&"potion")], [tags.get_tags(), 1])


func test_damaged_and_foreign_packets_are_refused():
	var tags = game.create_set()
	tags.add(&"potion")
	var packet = tags.make_snapshot_packet()
	var other = TagRegistry.from_text('{ "formatVersion": 1, "tags": { "potion": {} } }')
	assert_eq(other.create_replica().receive(packet).code, &"registry_mismatch")
	assert_eq(tags.receive(packet).code, &"not_a_replica")
	packet[6] ^= 1
	assert_eq(game.create_replica().receive(packet).code, &"damaged_packet")


func test_sync_needs_a_declared_registry():
	expect_error("undeclared_registry")
	assert_eq(TagSet.new().make_snapshot_packet(), PackedByteArray())


func _node():
	var node = TagSync.new()
	node.tags = game.create_set()
	return node


# The first node goes to a server and the second to a client, each in a branch with a multiplayer API of its own.
func _connect(nodes):
	var peers = [ENetMultiplayerPeer.new(), ENetMultiplayerPeer.new()]
	peers.map(func(peer): peer.set_bind_ip(LOOPBACK))
	assert_eq(peers[0].create_server(0), OK)
	assert_eq(peers[1].create_client(LOOPBACK, peers[0].host.get_local_port()), OK)
	for index in 2:
		var branch = Node.new()
		add_child(branch)
		_branches.append(branch)
		get_tree().set_multiplayer(SceneMultiplayer.new(), branch.get_path())
		nodes[index].name = "Unit"
		branch.add_child(nodes[index])
		branch.multiplayer.multiplayer_peer = peers[index]


func _until(condition):
	var deadline = Time.get_ticks_msec() + 20000
	while not condition.call() and Time.get_ticks_msec() < deadline:
		await get_tree().physics_frame
	assert_true(condition.call())
