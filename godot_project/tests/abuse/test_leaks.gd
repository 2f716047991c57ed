extends "../deck/deck_case.gd"

const SESSIONS = 10_000
## Room for the allocator's own slack. It is under 27 bytes a session.
const SLACK = 256 * 1024


func test_ten_thousand_sessions_leave_nothing_behind():
	_churn(300)
	var before = _usage()
	_churn(SESSIONS)
	var after = _usage()
	assert_eq(after.objects, before.objects)
	assert_true(after.godot - before.godot < SESSIONS, "Godot's heap grew from %s to %s" % [before, after])
	assert_true(after.process - before.process < SLACK, "the process grew from %s to %s" % [before, after])
	print("before: %s; after: %s" % [before, after])


func test_the_measures_notice_sessions_that_are_kept():
	var before = _usage()
	var kept = range(1000).map(_used_session)
	var after = _usage()
	assert_true(after.objects - before.objects >= kept.size())
	assert_true(after.godot - before.godot > SESSIONS)
	assert_true(after.process - before.process > SLACK or OS.get_name() != "Linux")


func _churn(count):
	for index in count:
		_used_session(index)


func _used_session(index):
	var session = CombatSession.start(trek, &"trek", index)
	if index % 10 == 0:
		session.event_emitted.connect(func(_event): pass)
		session.get_tags(&"hero").tag_gained.connect(func(_tag): pass)
		session.get_loadout()
	session.start_encounter(&"cellar")
	if index % 100 == 0:
		session.play_card(held(session, "ember"))
		session.branch().get_actors()
		return CombatSession.restore(session.save_text())
	return session


## Godot does not count what Rust allocates. That shows in the process's own memory, which Linux tells.
func _usage():
	var process = 0
	var status = FileAccess.open("/proc/self/status", FileAccess.READ)
	while status and not process and not status.eof_reached():
		var line = status.get_line()
		process = line.to_int() * 1024 if line.begins_with("RssAnon:") else 0
	var objects = Performance.get_monitor(Performance.OBJECT_COUNT)
	return {"objects": objects, "godot": OS.get_static_memory_usage(), "process": process}
