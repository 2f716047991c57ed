extends "demo_case.gd"

const SEED = "7"
const BOT = {"bot": "search", "effort": 1}


## Once, in the middle of the fourth stop's fight.
func leave_and_continue():
	var session = game.play.session
	if showing() != "fight" or session.get_course().stop != 3 or TranslationServer.get_locale() == "pt":
		return
	if session.get_encounter().round == 2:
		await click(part("Menu"))
		await click(part("Leave"))
		assert_eq(showing(), "title")
		await open_game("", "pt")
		await click(part("Continue"))
		assert_eq([showing(), game.play.session.state_hash()], ["fight", session.state_hash()])


func test_a_whole_run_is_won_with_the_mouse_across_a_save_in_mid_fight():
	await open_game(SEED)
	await click(part("NewRun"))
	await click(part("Modules").get_child(1))
	var seen = await play_run(BOT, leave_and_continue)
	var retries = 0
	while game.play.is_lost() and assert_true(retries < 5, "the bot keeps losing"):
		retries += 1
		await click(part("Retry"))
		seen.merge(await play_run(BOT, leave_and_continue))
	assert_eq(part("Heading").text, "O farol está aceso")
	assert_eq(game.play.session.get_run().encounters, 7 + retries)
	assert_false(game.play.has_save())
	assert_true(seen.has_all(["map", "fight", "offer", "choice"]), str(seen))


func test_a_keeper_who_only_waits_is_defeated_and_may_try_again():
	await open_session(squabble())
	while showing() == "fight":
		await click(part("EndTurn"))
	assert_eq(part("Heading").text, "The tide takes you")
	await click(part("Retry"))
	assert_eq([showing(), game.hud.amounts.health.text, part("Options").get_child_count()], ["map", "60 / 60", 1])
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
