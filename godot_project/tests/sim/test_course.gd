extends "../combat/combat_case.gd"


func test_a_scene_can_follow_the_course():
	var content = CombatContent.open(repository_path("tests/fixtures/expedition"))
	var session = CombatSession.start(content, &"run", 1)
	var course = session.get_course()
	assert_eq([course.stop, course.is_complete, course.stops.size()], [0, false, 10])
	assert_eq(course.stops[3].options.map(func(option): return option.name), ["Rest", "Purge"])
	assert_eq(session.advance(1).code, &"off_course")
	assert_eq(session.advance(-1).code, &"invalid_command")
	assert_true(session.advance().ok)
	finish(session)
	var reward = session.get_course().options[0]
	assert_eq([reward.kind, reward.id, reward.refusal], [&"action", &"loot", {}])
	assert_eq(of_type(session.advance().events, "course_advanced")[0].stop, 1)
	assert_eq(session.get_offers().size(), 1)
	assert_eq(session.get_course().stops[0].taken, 0)


func test_a_run_without_a_course_has_none():
	assert_null(start_duel().get_course())
