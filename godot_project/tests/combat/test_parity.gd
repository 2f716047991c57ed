extends "combat_case.gd"

const RUNNER = "res://addons/cardwright/run_scenarios.gd"
const FAILING = """{"packages": ["standard"], "actors": {"hero": {"side": "player"}, "foe": {"side": "enemy"}},
"steps": [{"expect": {"hero.resources.health.current": 1}}]}"""


func test_one_seed_and_command_list_give_the_hash_that_rust_gets():
	var fixture = JSON.parse_string(FileAccess.get_file_as_string(repository_path("tests/fixtures/parity/duel.json")))
	for is_tracing in [false, true]:
		var session = CombatSession.start(duel, &"duel", fixture.seed)
		session.set_tracing(is_tracing)
		for command in fixture.commands:
			assert_true(session.submit(command).ok)
		assert_eq(session.state_hash(), fixture.stateHash)


func test_a_64_bit_seed_plays_on_identically_after_godots_json():
	var session = start_duel(9007199254740993)
	assert_eq(start_duel("9007199254740993").state_hash(), session.state_hash())
	assert_ne(start_duel(9007199254740992).state_hash(), session.state_hash())
	session.end_turn()
	var copy = CombatSession.restore(JSON.stringify(JSON.parse_string(session.save_text())))
	assert_eq(copy.get_run().seed, "9007199254740993")
	assert_eq(finish(copy), finish(session))
	assert_eq(copy.state_hash(), session.state_hash())


func test_fifty_previews_and_a_refused_command_change_nothing():
	var session = start_duel()
	var untouched = start_duel()
	session.end_turn()
	untouched.end_turn()
	var commands = session.legal_commands()
	for index in 50:
		assert_true(session.preview(commands[index % commands.size()]).ok)
	assert_false(session.play_card(commands[0].card, ["hero", "golem"]).ok)
	assert_eq(session.save_text(), untouched.save_text())
	assert_eq(finish(session), finish(untouched))


func test_every_scenario_file_passes():
	for report in CombatScenario.run(repository_path("tests/scenarios")):
		assert_true(report.passed, "%s: %s" % [report.name, report.problems.map(func(problem): return problem.text)])


func test_the_scenario_runner_tells_by_its_exit_status():
	assert_eq(run_godot(["-s", RUNNER, "--", repository_path("tests/scenarios/block.json")]).status, 0)
	var failed = run_godot(["-s", RUNNER, "--", write(scratch_path("wrong.json"), FAILING), "res://nowhere"])
	assert_eq(failed.status, 1)
	assert_contains(failed.output, "wrong.json:2")
	assert_contains(failed.output, "0 passed, 2 failed")
	assert_eq(run_godot(["-s", RUNNER]).status, 2)


func test_a_project_may_have_its_own_card_status_deck_and_effect():
	# The last name shows that a clash does stop a script from parsing.
	for own in ["Card", "Status", "Deck", "Effect", "CombatCard"]:
		var script = write(scratch_path(own + ".gd"), "class_name %s\nvar session: CombatSession\n" % own)
		var output = run_godot(["--check-only", "-s", script]).output
		assert_eq("Parse Error" in output, own == "CombatCard", output)


func test_every_class_of_the_addon_has_one_of_its_prefixes():
	var ours = our_classes()
	for script in ProjectSettings.get_global_class_list():
		if script.path.begins_with("res://addons/cardwright"):
			ours.append(script["class"])
	assert_contains(ours, "CombatSession")
	for own in ours:
		assert_not_null(RegEx.create_from_string("^(Combat|Deck|Tag)[A-Z]").search(own), own)
