extends "tag_case.gd"

const LOOPBACK = "127.0.0.1"


func test_the_manuals_script_syncs_over_enet_on_loopback():
	ProjectSettings.set_setting(SETTING, ACTION_GAME)
	var script = compiled(examples(MANUAL, "gdscript").filter(func(code): return code.begins_with("extends"))[0])
	var host = ENetMultiplayerPeer.new()
	host.set_bind_ip(LOOPBACK)
	assert_eq(host.create_server(0), OK)
	var server = _unit(script, host)
	server.tags.apply_effect(&"flight", null)
	var guest = ENetMultiplayerPeer.new()
	guest.set_bind_ip(LOOPBACK)
	assert_eq(guest.create_client(LOOPBACK, host.host.get_local_port()), OK)
	var client = _unit(script, guest)
	var flips = flips_of(client.tags)

	await _until(func(): return flips.size() >= 2)
	assert_eq(flips, ["+state", "+state.flying"])
	server.tags.advance(180)
	server.tags.add(&"state.chill")
	await _until(func(): return flips.size() >= 4)
	assert_eq(flips.slice(2), ["+state.chill", "-state.flying"])
	for unit in [client, server]:
		var branch = unit.get_parent().get_path()
		unit.multiplayer.multiplayer_peer.close()
		unit.free()
		get_tree().set_multiplayer(null, branch)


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


# Each peer gets a branch of the tree with a multiplayer API of its own.
func _unit(script, peer):
	var branch = Node.new()
	add_child(branch)
	var api = SceneMultiplayer.new()
	api.multiplayer_peer = peer
	get_tree().set_multiplayer(api, branch.get_path())
	var unit = script.new()
	unit.name = "Unit"
	branch.add_child(unit)
	return unit


func _until(condition):
	var deadline = Time.get_ticks_msec() + 30000
	while not condition.call() and Time.get_ticks_msec() < deadline:
		await get_tree().physics_frame
