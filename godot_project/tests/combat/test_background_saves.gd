extends "combat_case.gd"

const QUITTER = """extends SceneTree
func _init() -> void:
	var session := CombatSession.start(CombatContent.open("res://content/duel"), &"duel", 42)
	session.start_encounter(&"duel")
	for slot: int in 8:
		session.save_file_async("%s" + str(slot))
	quit()
"""


func test_a_save_holds_the_moment_it_was_asked_for_while_play_goes_on():
	var session = start_duel()
	var expected = session.save_text()
	var task = session.save_file_async(scratch_path("run.save"))
	finish(session)
	var result = await task.finished
	assert_true(result.ok and task.is_done() and task.wait().ok, result.message)
	assert_eq(FileAccess.get_file_as_string(scratch_path("run.save")), expected)


func test_it_can_be_awaited_with_neither_the_task_nor_the_session_kept():
	var result = await start_duel().save_file_async(scratch_path("run.save")).finished
	assert_true(result.ok, result.message)
	assert_eq(FileAccess.get_file_as_string(scratch_path("run.save")), start_duel().save_text())


func test_the_signal_comes_once_after_the_call_and_then_the_task_is_let_go():
	var task = start_duel().save_file_async(scratch_path("run.save"))
	var results = []
	task.wait()
	task.finished.connect(func(result): results.append(result.ok))
	task = weakref(task)
	for _frame in 3:
		await get_tree().process_frame
	assert_eq(results, [true])
	assert_null(task.get_ref())


func test_a_failure_is_told_as_save_file_tells_it():
	for path in [scratch_path("no/such/folder.save"), "res://run.save"]:
		var result = await start_duel().save_file_async(path).finished
		assert_eq([result.ok, result.code], [false, &"file_error"])
		assert_eq(result.code, start_duel().save_file(path).code)


func test_the_last_save_wins_and_loading_waits_for_it():
	var session = start_duel()
	var path = scratch_path("run.save")
	var tasks = []
	while session.is_in_encounter():
		session.submit(session.legal_commands()[0])
		tasks.append(session.save_file_async(path))
	assert_eq(CombatSession.load_file(path).state_hash(), session.state_hash())
	assert_true(tasks.all(func(task): return task.is_done() and task.wait().ok))

	session.save_file_async(path)
	var other = start_duel(7)
	assert_true(other.save_file(path).ok)
	assert_eq(CombatSession.load_file(path).state_hash(), other.state_hash())


func test_quitting_loses_no_save():
	write(scratch_path("quit.gd"), QUITTER % scratch_path("slot"))
	var run = run_godot(["--script", scratch_path("quit.gd")])
	assert_eq(run.status, 0, run.output)
	assert_false("ERROR" in run.output or "leaked" in run.output, run.output)
	for slot in 8:
		assert_eq(FileAccess.get_file_as_string(scratch_path("slot%d" % slot)), start_duel().save_text())


func test_a_worker_saves_and_previews_whole_states_while_the_main_thread_plays():
	var session = start_duel()
	var worker = Thread.new()
	worker.start(_save_and_preview.bind(session))
	finish(session)
	var hashes = session.get_journal().map(func(entry): return entry.hash)
	for save in worker.wait_to_finish():
		assert_contains(hashes, CombatSession.restore(save).state_hash())


func _save_and_preview(session):
	var saves = []
	for _round in 5:
		session.preview({"type": "end_turn"})
		saves.append(session.save_text())
	return saves
