extends "kit_case.gd"
## Whole runs with the mouse, of games that have no script. The demo's is in `tests/demo`.

const Templates = preload("res://addons/cardwright/editor/project/starter/templates.gd")
const GREEDY = {"bot": "greedy"}


## Writes what New Game would, and opens its scene.
func open_new_game(files):
	for path in files:
		write(scratch_path(path), files[path].replace("res://game", scratch_path()))
	await open(ResourceLoader.load(scratch_path("game.tscn"), "", ResourceLoader.CACHE_MODE_IGNORE).instantiate(), "1")


func test_the_starter_is_won():
	await open_new_game(Templates.deckbuilder())
	await click(part("NewRun"))
	var seen = await play_run({"bot": "search", "effort": 1})
	assert_eq([part("Heading").text, game.play.session.get_run().encounters], ["Victory", 3])
	assert_true(seen.has_all(["map", "fight", "offer", "claim", "play_card", "end_turn"]), str(seen))


func test_the_score_game_is_played_to_its_end():
	await open_new_game(Templates.score_game())
	assert_eq(game.content.get_revision(), CombatContent.open("res://content/score").get_revision())
	await click(part("NewRun"))
	var seen = await play_run(GREEDY)
	assert_true(game.play.session.get_run().encounters > 1)
	assert_true(seen.has_all(["map", "fight", "offer", "claim", "use_action"]), str(seen))


func test_a_game_with_none_of_the_usual_ids_is_won():
	await open(game_of("res://tests/kit/heist"), "1")
	await click(part("NewRun"))
	var holders = {}
	var seen = await play_run(GREEDY, func(): holders[part("Zones").holder if showing() == "fight" else ""] = true)
	assert_eq([part("Heading").text, game.play.session.get_run().encounters], ["Victory", 2])
	assert_true(seen.has("choice") and holders.has_all(["thief", "lookout"]), str(seen, holders))
	assert_false(game.play.has_save())


## These were written to time the engine and to test decks.
func test_packages_that_were_never_meant_for_a_screen_are_played_to_their_ends():
	for path in [repository_path("benchmarks/language"), "res://content/duel", "res://tests/deck/trek"]:
		await open(game_of(path), "1")
		await click(part("NewRun"))
		if showing() == "modules":
			await click(part("Modules").get_child(0))
		await play_run(GREEDY)
		assert_eq(showing(), "ending", path)


func test_a_party_plays_on_after_its_first_hero_has_fallen():
	for run in [&"party", &"shared"]:
		var made = game_of("res://tests/kit/party")
		made.run_id = run
		await open(made, "1")
		await click(part("NewRun"))
		for hero in ["mage", "knight"]:
			await click(game.hud.party[hero])
			assert_eq(game.play.get_player().id, hero)
		var holders = {}
		await play_run(GREEDY, func(): holders[part("Zones").holder if showing() == "fight" else ""] = true)
		assert_true(holders.has_all(["knight", "mage"]), str(holders))
		assert_eq([part("Heading").text, game.play.session.get_run().encounters], ["Victory", 2])
		assert_false(game.play.session.get_actor(&"knight").is_alive)
