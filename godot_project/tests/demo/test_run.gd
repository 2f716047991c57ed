extends "demo_case.gd"

const SEED = "7"


## Gives a bot's command with the mouse.
func perform(command):
	match command.type:
		"advance":
			await click(part("Leave") if showing() == "offer" else part("Options").get_child(command.option))
		"claim":
			await click(part("Items").get_child(command.item).get_node("Item").get_child(0))
		"play_card":
			var to = spot_on(actor_view(command.targets[0])) if command.targets else Vector2(640, 200)
			await drag(part("Hand").views[command.card], to)
		"use_action":
			await click(
				part("Abilities").get_children().filter(func(own): return own.get_meta(&"action") == command.action)[0]
			)
			if part("Aim").source != null:
				await click(actor_view(command.targets[0]))
		"end_turn":
			await click(part("EndTurn"))
		"apply_loadout":
			await edit_kit(command.loadout.groups.kit.cards.map(func(card): return card.instance))


func edit_kit(wanted):
	await click(part("Deck"))
	for pile in ["Reserve", "KitCards"]:
		for instance in part(pile).get_children().map(func(view): return view.card.instance):
			if (instance in wanted) == (pile == "Reserve"):
				await click(part(pile).get_children().filter(func(view): return view.card.instance == instance)[0])
	assert_nothing_is_clipped()
	await click(part("Close"))


func answer():
	var trial = game.play.session.branch()
	var candidates = Array(trial.get_pending_choice().candidates)
	var command = advise(trial)
	if command.type == "pick":
		await click(part("Cards").get_child(candidates.find(command.pick)))
	if showing() == "choice" and part("Confirm").visible and not part("Confirm").disabled:
		await click(part("Confirm"))


func advise(session):
	return session.suggest_command({"bot": "search", "effort": 1})


func leave_and_continue():
	var before = game.play.session.state_hash()
	await click(part("Menu"))
	await click(part("Leave"))
	assert_eq(showing(), "title")
	await open_game("", "pt")
	await click(part("Continue"))
	assert_eq([showing(), game.play.session.state_hash()], ["fight", before])


func test_a_whole_run_is_won_with_the_mouse_across_a_save_in_mid_fight():
	await open_game(SEED)
	await click(part("NewRun"))
	await click(part("Lamps").get_child(1))
	var seen = {}
	var retries = 0
	while not game.play.session.get_course().is_complete and _failures.is_empty():
		if showing() == "ending" and assert_true(retries < 5, "the bot keeps losing"):
			retries += 1
			await click(part("Retry"))
		var session = game.play.session
		var commands = session.get_journal().size()
		seen[showing()] = true
		assert_nothing_is_clipped()
		if showing() == "fight":
			assert_fight_matches_session()
			if session.get_course().stop == 3 and session.get_encounter().round == 2 and not seen.has("title"):
				seen["title"] = true
				await leave_and_continue()
				continue
		var command = advise(session)
		if showing() == "choice":
			await answer()
		else:
			await perform(command)
		assert_true(session.get_journal().size() > commands, "nothing came of %s" % command)
	assert_nothing_is_clipped()
	assert_eq(part("Heading").text, "O farol está aceso")
	assert_eq(game.play.session.get_run().encounters, 7 + retries)
	assert_false(game.play.has_save())
	assert_true(seen.has_all(["title", "map", "fight", "offer", "choice"]), str(seen))


func test_a_keeper_who_only_waits_is_defeated_and_may_try_again():
	await open_session(squabble())
	while showing() == "fight":
		await click(part("EndTurn"))
	assert_eq(part("Heading").text, "The tide takes you")
	await click(part("Retry"))
	assert_eq([showing(), part("Health").text, part("Options").get_child_count()], ["map", "60 / 60", 1])
	await click(part("Options").get_child(0))
	assert_eq(game.play.session.get_encounter().id, &"squabble")
	assert_fight_matches_session()


func test_the_bot_prints_a_whole_run():
	var run = run_godot(["--", "--bot", "--seed=7"])
	assert_eq(run.status, 0)
	assert_contains(run.output, "The run ends in")
	assert_false("ERROR" in run.output or "WARNING" in run.output, run.output)


func test_the_contents_own_scenarios_pass():
	var reports = CombatScenario.run("res://content/demo/tests")
	assert_true(reports.size() >= 12)
	for report in reports:
		assert_true(report.passed, "%s: %s" % [report.name, report.problems])
