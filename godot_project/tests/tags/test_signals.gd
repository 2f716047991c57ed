extends "tag_case.gd"

var _only_reference


func test_a_count_change_is_signalled_for_ancestors_too():
	var tags = TagSet.new()
	var changes = []
	tags.add(&"fire.small")
	tags.count_changed.connect(func(tag, before, after): changes.append([tag, before, after]))
	tags.add(&"fire.big", 2)
	assert_eq(changes, [[&"fire", 1, 3], [&"fire.big", 0, 2]])


func test_a_handler_may_call_back_and_later_listeners_see_the_true_order():
	var tags = TagSet.new()
	var set_id = tags.get_instance_id()
	tags.tag_gained.connect(func(tag): instance_from_id(set_id).remove(tag))
	var flips = flips_of(tags)
	tags.add(&"echo.inner")
	assert_eq(flips, ["+echo", "+echo.inner", "-echo", "-echo.inner"])


func test_a_handler_may_drop_the_last_reference():
	_only_reference = TagSet.new()
	var set_id = _only_reference.get_instance_id()
	_only_reference.tag_gained.connect(func(_tag): _only_reference = null)
	var flips = flips_of(_only_reference)
	# The callable holds no reference, so nothing in this script keeps the set alive during the call.
	Callable(_only_reference, &"add").call(&"last.words")
	assert_eq(flips, ["+last", "+last.words"])
	assert_false(is_instance_id_valid(set_id))


func test_a_handler_may_register_names_and_make_sets():
	var tags = TagSet.new()
	var made = []
	tags.tag_gained.connect(func(tag): made.append(TagSet.new().add(tag + ".made-in-handler")))
	tags.add(&"parent")
	assert_eq(made, [true])


func test_one_large_step_signals_every_phase_and_window_in_order():
	var tags = game.create_set()
	var story = flips_of(tags)
	tags.phase_started.connect(func(_handle, _track, phase): story.append(String(phase)))
	tags.track_ended.connect(func(handle, track, reason): story.append("%d %s %s" % [handle, track, reason]))
	var handle = tags.start_action(&"slash", null).handle
	tags.advance(1000)
	var expected = ["wind-up", "strike", "+state.super-armour", "-state.super-armour", "recovery"]
	expected.append("%d slash finished" % handle)
	assert_eq(story.filter(func(line): return line in expected), expected)
