extends "../deck/deck_case.gd"

var expedition = CombatContent.open(repository_path("tests/fixtures/expedition"))


func simulate(content, run, options):
	var simulation = CombatSimulation.start(content, run, options)
	assert_eq(CombatSimulation.get_open_error(), "")
	simulation.wait()
	return simulation.get_result()


func test_the_duel_is_played_while_frames_go_on():
	var simulation = CombatSimulation.start(duel, &"duel", {"encounter": &"duel", "count": 1500, "seed": 1})
	var progress = [simulation.get_progress()]
	while not simulation.is_done():
		await get_tree().create_timer(0.01).timeout
		progress.append(simulation.get_progress())
	assert_true(progress[0] < 1.0 and progress[-1] == 1.0)
	var result = simulation.get_result()
	assert_eq([result.count, result.is_complete, result.versus], [1500, true, null])
	# The reference answers, within four standard errors.
	assert_near(result.win_rate, 0.781, 0.043)
	assert_near(result.mean_health, 33.65, 2.6)
	assert_near(result.win_rate_interval.high - result.win_rate_interval.low, 0.042, 0.003)
	assert_eq(result.health_histogram[0], {"above": 0, "up_to": 0, "count": 1500 - result.wins})
	assert_eq(result.health_histogram[-1].up_to, 80)
	assert_eq(result.health_histogram.reduce(func(sum, bin): return sum + bin.count, 0), 1500)


func test_whole_runs_give_the_same_figures_on_any_number_of_threads():
	var options = {"count": 12, "bot": "greedy", "cards": true, "threads": 1}
	var one = simulate(expedition, &"run", options)
	options.threads = 3
	assert_eq(simulate(expedition, &"run", options).to_dictionary(), one.to_dictionary())
	options.threads = 0
	assert_eq(simulate(expedition, &"run", options).to_dictionary(), one.to_dictionary())
	assert_true(one.fights > 24 and one.encounters.size() > 2)
	assert_eq(one.cards.filter(func(card): return card.id == "cut")[0].win_rate_with.of, 12)


func test_without_threads_it_plays_in_each_frame_whether_polled_or_not():
	var options = {"encounter": "duel", "count": 300, "threads": 0}
	var expected = simulate(duel, &"duel", options.merged({"threads": 1}, true)).to_dictionary()
	var unpolled = CombatSimulation.start(duel, &"duel", options)
	assert_eq(unpolled.get_result().count, 0)
	while not unpolled.get_result().is_complete:
		await get_tree().process_frame
	var polled = CombatSimulation.start(duel, &"duel", options)
	while not polled.is_done():
		pass
	assert_eq([unpolled.get_result().to_dictionary(), polled.get_result().to_dictionary()], [expected, expected])


func test_without_threads_frames_pass_within_one_decision_and_it_can_be_cancelled_or_dropped():
	var options = {"encounter": "duel", "count": 1 << 60, "bot": "search", "effort": 1000, "threads": 0}
	var simulations = [1, 2].map(func(_number): return CombatSimulation.start(duel, &"duel", options))
	for frame in 3:
		await get_tree().process_frame
	assert_eq(simulations[0].get_result().count, 0)
	simulations[0].cancel()
	simulations[0].wait()
	assert_true(simulations[0].is_done())
	var dropped = weakref(simulations.pop_back())
	await get_tree().process_frame
	assert_null(dropped.get_ref())


func test_a_bot_that_thinks_over_frames_gives_the_same_command():
	var session = start_duel()
	var options = {"effort": 40, "seed": 3}
	var expected = session.suggest_command(options)
	assert_eq(session.suggest_command_async(options).wait(), expected)
	var task = session.suggest_command_async(options)
	# It goes by the run as it was.
	session.end_turn()
	assert_eq(await task.finished, expected)
	assert_eq(await session.suggest_command_async(options).finished, session.suggest_command(options))
	var cancelled = session.suggest_command_async()
	cancelled.cancel()
	assert_eq(await cancelled.finished, {})
	assert_null(session.suggest_command_async({"effort": 0}))
	assert_contains(CombatSession.get_read_error(), "effort")


func test_cancelling_keeps_what_was_played_and_dropping_ends_it():
	var endless = {"encounter": "duel", "count": 1 << 60}
	var simulation = CombatSimulation.start(duel, &"duel", endless)
	while simulation.get_result().count == 0:
		await get_tree().process_frame
	assert_false(simulation.is_done())
	simulation.cancel()
	simulation.wait()
	assert_true(simulation.is_done() and simulation.get_result().count > 0)
	assert_false(simulation.get_result().is_complete)
	assert_not_null(CombatSimulation.start(duel, &"duel", endless))


func test_a_complete_simulation_gives_its_reports_and_its_shard():
	var options = {"count": 6, "first": 4, "cards": true, "excluded_cards": ["rage"]}
	var simulation = CombatSimulation.start(expedition, &"run", options)
	simulation.wait()
	assert_contains(simulation.get_csv(), "A,card,cut,Cut,6,")
	assert_contains(simulation.get_html(), "<h1>6 runs of run, seed 0, without rage, numbers 4 to 9</h1>")
	var shard = JSON.parse_string(simulation.get_shard())
	assert_eq([shard.format, shard.subject.excludedCards], ["cardwright-shard", ["rage"]])
	assert_eq(shard.ranges, [[4.0, 10.0]])
	var endless = CombatSimulation.start(duel, &"duel", {"encounter": "duel", "count": 1 << 60})
	assert_eq(endless.get_html(), "")
	assert_contains(CombatSimulation.get_read_error(), "not complete")


func test_two_loadouts_are_compared_on_the_same_seeds():
	var ice = DeckLoadout.create(TREK, &"trek")
	succeed(ice.choose_module(&"style", &"ice"))
	var options = {"encounter": "cellar", "count": 40, "cards": true}
	var result = simulate(trek, &"trek", options.merged({"versus": {"loadout": ice}}))
	var alone = simulate(trek, &"trek", options.merged({"loadout": ice}))
	assert_eq(result.versus.to_dictionary(), alone.to_dictionary())
	assert_ne(result.cards, alone.cards)
	assert_near(result.difference.turns.value, alone.mean_turns - result.mean_turns, 1e-9)


func test_wrong_options_give_null_and_the_reason():
	for case in [
		[{}, "off_course"],
		[{"encounter": "deul"}, "did you mean `duel`"],
		[{"encounter": 3}, "`encounter` must be text"],
		[{"fights": 3}, "no option `fights`"],
		[{"count": 0}, "`count` must be"],
		[{"count": 2.5}, "`count` must be"],
		[{"threads": -1}, "`threads` must be"],
		[{"bot": "clever"}, "no bot `clever`"],
		[{"cards": "yes"}, "`cards` must be"],
		[{"loadout": 7}, "`loadout` is wrong"],
		[{"encounter": "duel", "versus": []}, "`versus` must be"],
		[{"encounter": "duel", "versus": {"content": self}}, "`content` must be"],
	]:
		assert_null(CombatSimulation.start(duel, &"duel", case[0]))
		assert_contains(CombatSimulation.get_open_error(), case[1])
	assert_null(CombatSimulation.start(null, &"duel"))


func test_a_bot_plays_a_live_session_to_the_end_of_its_course():
	var session = CombatSession.start(expedition, &"run", 3)
	var before = session.state_hash()
	var command = session.suggest_command({"effort": 1})
	assert_eq(session.state_hash(), before)
	while not command.is_empty() and succeed(session.submit(command)).ok:
		command = session.suggest_command({"effort": 1})
	assert_true(session.get_course().is_complete or session.get_run().is_over)
	assert_true(session.get_run().encounters > 3)
	assert_eq(session.suggest_command({"effort": 0}), {})
	assert_contains(CombatSession.get_read_error(), "`effort` must be")
