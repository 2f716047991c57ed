extends "combat_case.gd"

var only_reference


func test_every_listener_sees_one_order_when_a_handler_gives_commands():
	var session = start_kit()
	var heard = [[], []]
	var nested = []
	var react = func(event):
		if event.type == "card_played":
			assert_eq(session.get_actor(&"rat").resources.health.current, 6.0)
			assert_true(session.preview({"type": "end_turn"}).ok)
			nested.append_array(session.end_turn().events)
	for listener in [func(event): heard[0].append(event), react, func(event): heard[1].append(event)]:
		session.event_emitted.connect(listener)
	var outer = session.submit(play_of(session, "jab")).events
	session.event_emitted.disconnect(react)
	assert_eq(nested.is_empty(), false)
	assert_eq(heard[0], outer + nested)
	assert_eq(heard[1], heard[0])


func test_a_handler_may_drop_the_last_reference():
	only_reference = start_kit()
	var watcher = weakref(only_reference)
	var heard = []
	only_reference.event_emitted.connect(func(_event): only_reference = null)
	only_reference.event_emitted.connect(func(event): heard.append(event))
	var result = only_reference.end_turn()
	assert_true(result.ok)
	assert_eq(heard, result.events)
	assert_null(watcher.get_ref())


func test_a_tag_handler_may_give_a_command():
	only_reference = start_kit()
	var end_turn = func(tag):
		if tag == &"state.stun":
			assert_true(only_reference.end_turn().ok)
	only_reference.get_tags(&"rat").tag_gained.connect(end_turn)
	only_reference.submit(play_of(only_reference, "daze"))
	assert_eq(only_reference.get_encounter().round, 2)
	assert_false(only_reference.get_tags(&"rat").has(&"state.stun"))


func test_threads_that_share_a_session_lose_no_command_and_no_event():
	var session = start_duel()
	var heard = []
	session.event_emitted.connect(func(event): heard.append(event))
	var work = func():
		while session.is_in_encounter():
			session.get_actors()
			session.preview({"type": "end_turn"})
			session.end_turn()
	var threads = range(4).map(func(_index): return Thread.new())
	for thread in threads:
		thread.start(work)
	for thread in threads:
		thread.wait_to_finish()
	var alone = start_duel()
	var expected = []
	while alone.is_in_encounter():
		expected.append_array(alone.end_turn().events)
	assert_eq(heard, expected)
	assert_eq(session.state_hash(), alone.state_hash())
