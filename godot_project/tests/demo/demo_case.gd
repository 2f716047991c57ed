extends "res://tests/kit/kit_case.gd"
## Opens the demo's main scene.

var content = CombatContent.open("res://content/demo")


func open_game(run_seed = "", language = "en", run = &"crossing"):
	var made = load(ProjectSettings.get_setting("application/run/main_scene")).instantiate()
	made.career.run_id = run
	await open(made, run_seed, language)


## Continues a saved `session`, on the content that it has.
func open_session(session, language = "en"):
	await open_game("", language)
	session.save_file(game.save_path)
	game.content = session.get_content()
	game.screen.refresh()
	await settle()
	await click(part("Continue"))


## A first fight against two gulls, with the oil lamp.
func squabble(run_seed = 3):
	var session = CombatSession.start(content, &"crossing", run_seed)
	session.advance(1)
	return session


## A run whose deck is eight copies of a card, and whose keeper has `statuses`.
func staged(card, statuses):
	var kit_only = {"groupId": "kit", "minimum": 8, "maximum": 8, "allowDuplicateDefinitions": true}
	kit_only.cardIds = [card]
	kit_only.startingCardIds = range(8).map(func(_copy): return card)
	var files = {
		"package": {"packageId": "staged", "version": "1.0.0", "dependencies": ["res://content/demo"]},
		"deck-composition-policies": {"saltwick": {"$override": "patch", "groups": [kit_only]}},
		"runs": {"crossing": {"$override": "patch", "startingCards": [{"cardId": card, "count": 8}]}},
		"entities": {"keeper": {"$override": "patch", "statuses": statuses}},
	}
	for file in files:
		write(scratch_path("staged/%s.json" % file), JSON.stringify(files[file]))
	var package = CombatContent.open(scratch_path("staged"))
	assert_true(package.is_valid(), str(package.get_problems()))
	return CombatSession.start(package, &"crossing", 1)
