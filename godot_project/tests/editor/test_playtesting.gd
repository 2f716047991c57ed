@tool
extends "editor_case.gd"
## Staging, selections, rule tests, whole runs, what a card is worth, and a running game's sessions.

const MORE_CARDS = {
	"nuke": {"displayName": "Nuke", "cost": 5, "tags": ["attack"], "effects": [{"damage": 11}]},
	"axe": {"displayName": "Axe", "cost": 1, "tags": ["attack"], "effects": [{"damage": 20}]},
	"hurl":
	{
		"displayName": "Hurl",
		"description": "Throw two cards.",
		"tags": ["attack"],
		"select": {"from": "hand", "count": 2},
		"effects": [{"damage": "sum(selection, card.cost)"}, {"move": "selection", "to": "discard"}],
	},
}
const PLAYER = """extends Node
var session := CombatSession.start(CombatContent.open("res://game"), &"trek", 7)
func _ready() -> void:
	session.branch()
	session.start_encounter(&"cellar")
	for command in session.legal_commands():
		if command.get("targets") and session.submit(command).ok:
			break
"""
const SCENE = """[gd_scene format=3]
[ext_resource type="Script" path="res://player.gd" id="1"]
[node name="Player" type="Node"]
script = ExtResource("1")
"""


func prepare_project():
	for kind in FILES:
		write_json(GAME.path_join(kind + ".json"), FILES[kind])
	write_json(GAME + "/cards.json", CARDS.merged(MORE_CARDS))
	var course = [{"encounterId": "cellar"}, {"encounterId": "cellar"}]
	write_json(GAME + "/runs.json", {"trek": FILES.runs.trek.merged({"course": course})})
	write("res://player.gd", PLAYER)
	write("res://player.tscn", SCENE)
	await scan()


func open(page):
	EditorInterface.set_main_screen_editor("Cardwright")
	plugin.subject.open_run(GAME, &"trek")
	plugin.screen.show_page(page)
	await settle()
	return page


func staged():
	await until(func(): return not plugin.sandbox_page.is_staging())
	await settle()


func health(actor):
	return plugin.sandbox_page.playback.session().get_actor(actor).resources.health.current


func play(card):
	var options = plugin.sandbox_page.table.options
	options.activated.emit(titles(options).find(card))


func stage_row(actor, text):
	for item in plugin.sandbox_page.stage_view.tree.get_root().get_children():
		if item.get_text(0) == actor:
			return item.get_children().filter(func(own): return own.get_text(0) == text)[0] if text else item


func finish(launcher, count):
	launcher.count.value = count
	await settle()
	launcher.button.pressed.emit()
	await until(func(): return not launcher.is_running())


func rewrite_cards(changed):
	var revision = plugin.subject.content.get_revision()
	write_json(GAME + "/cards.json", CARDS.merged(MORE_CARDS).merged(changed, true))
	await until(func(): return plugin.subject.content.get_revision() != revision)


func test_a_card_is_tried_on_a_stage_that_follows_the_content_and_is_saved_as_a_test():
	var sandbox = await open(plugin.sandbox_page)
	sandbox.try_card("nuke")
	await staged()
	assert_eq(titles(sandbox.table.options).size(), 4, "the three cards of the deck, and the new one")
	play("Nuke")
	assert_eq(health(&"rat"), 9.0, "it costs more than the hero's 3 energy")

	stage_row("rat", "").select(0)
	sandbox.stage_view.add("vulnerable", &"status-effects")
	await staged()
	assert_eq([titles(sandbox.history), health(&"rat")], [["As staged", "Play Nuke on rat"], 4.0])
	stage_row("rat", "Health").get_metadata(1).call(50.0)
	await rewrite_cards({"nuke": MORE_CARDS.nuke.merged({"effects": [{"damage": 20}]}, true)})
	await staged()
	assert_eq(health(&"rat"), 20.0)

	sandbox.save_test(scratch_path("staged.json"))
	var report = CombatScenario.run(scratch_path("staged.json"))[0]
	assert_eq([report.problems, report.stateHash], [[], sandbox.playback.session().state_hash()])


func test_a_stage_takes_and_loses_enemies_and_cards_and_can_be_mended_when_it_is_refused():
	var sandbox = await open(plugin.sandbox_page)
	play("Jab")
	sandbox.stage_button.pressed.emit()
	sandbox.stage_view.add("rat", &"entities")
	sandbox.stage_view.add("axe", &"cards")
	await staged()
	assert_eq([titles(sandbox.table.actors), health(&"rat"), health(&"rat_2")], [["hero", "rat", "rat_2"], 16.0, 20.0])
	assert_eq(titles(sandbox.table.options)[0], "Axe")
	sandbox.stage_view.remove(stage_row("hero", "hand (3)"))
	sandbox.stage_view.remove(stage_row("rat", ""))
	await staged()
	assert_eq([titles(sandbox.table.actors), sandbox.table.options.count], [["hero", "rat_2"], 0])

	sandbox.stage.set_amount("hero", "statuses", "weak", -1)
	await staged()
	assert_contains(sandbox.failure.text, "actors.hero.statuses.weak")
	sandbox.stage_view.remove(stage_row("hero", "Weak"))
	await staged()
	assert_false(sandbox.failure.visible)
	sandbox.stage_button.pressed.emit()
	assert_eq([titles(sandbox.history), health(&"rat")], [["Start cellar"], 20.0])


func test_a_card_that_is_not_compiled_yet_is_tried_once_it_is():
	var sandbox = await open(plugin.sandbox_page)
	sandbox.try_card("fresh")
	assert_contains(sandbox.failure.text, "`fresh` is not compiled yet")
	await rewrite_cards({"fresh": {"displayName": "Fresh"}})
	await staged()
	assert_eq([titles(sandbox.table.options)[0], sandbox.failure.visible], ["Fresh", false])


func test_a_card_with_a_selection_asks_for_its_cards():
	var sandbox = await open(plugin.sandbox_page)
	sandbox.try_card("hurl")
	sandbox.stage_view.add("kick", &"cards")
	await staged()
	play("Hurl")
	var selection = sandbox.table.selection
	assert_eq([selection.visible, selection.heading.text], [true, "Play Hurl on rat: pick 2 cards"])
	selection.list.clicked.emit(titles(selection.list).find("Jab"))
	assert_true(selection.confirm.disabled and selection.verdict.text != "")
	selection.list.clicked.emit(titles(selection.list).find("Kick"))
	selection.confirm.pressed.emit()
	assert_eq([titles(sandbox.history)[1], health(&"rat")], ["Play Hurl with Jab, Kick on rat", 17.0])
	sandbox.save_test(scratch_path("selection.json"))
	assert_eq(CombatScenario.run(scratch_path("selection.json"))[0].problems, [])


func test_rule_tests_run_and_a_failure_leads_to_its_line():
	var tests = await open(plugin.tests_page)
	tests.button.pressed.emit()
	await until(func(): return not tests.is_running())
	assert_contains(tests.list.placeholder, "no rule tests yet")
	var lines = [
		'{ "packages": [".."], "actors": { "me": { "hand": ["jab"] }, "foe": {} },',
		'  "steps": [{ "play": "jab", "targets": ["foe"] }], "cases": [',
		'  { "name": "Right", "steps": [{ "expect": { "foe.resources.health.current": 96 } }] },',
		'  { "name": "Wrong", "steps": [',
		'    { "expect": { "foe.resources.health.current": 95 } }] } ] }',
	]
	write(GAME + "/tests/jab.json", "\n".join(lines))
	await scan()
	tests.button.pressed.emit()
	await until(func(): return not tests.is_running())
	assert_eq(tests.summary.text, "1 passed, 1 failed")
	assert_eq([rows(tests.list)[0], rows(tests.list)[2]], ["Wrong||jab.json:4", "Right||jab.json:3"])
	assert_contains(tests.message.text, "96")
	tests.list.activated.emit(1)
	await settle()
	assert_eq(EditorInterface.get_script_editor().get_current_editor().get_base_editor().get_caret_line() + 1, 5)


func test_whole_runs_are_simulated_with_each_encounter():
	# Two Jabs deal 8 a turn, so each rat lasts three turns and bites twice for 3.
	var simulate = await open(plugin.simulate_page)
	await finish(simulate.launcher, 10)
	assert_eq(simulate.latest.source.text, "trek (game) along the course, greedy bot, 10 runs")
	assert_eq(simulate.latest.result.mean_health, 18.0)
	assert_eq(rows(simulate.encounters), ["cellar|20 fights, 6.0 health lost, 3.0 turns|100.0% won"])


func test_one_card_is_measured_and_its_figures_go_stale():
	var page = await open(plugin.content_page)
	var worth = page.worth
	var select = func(id):
		page.show_definition("cards", id)
		await settle()
	# With the Axe in hand each rat falls before it bites, which saves 6 health in each of two fights.
	await select.call("axe")
	worth.launcher.encounter.select(0)
	await finish(worth.launcher, 10)
	var cells = func(): return worth.figures.get_children().map(func(cell): return cell.text)
	assert_eq(cells.call().slice(0, 5), ["Health left", "+12.0", "+12.0 to +12.0", "Win rate", "0.0%"])
	await select.call("frost")
	assert_eq(cells.call(), [])
	await select.call("axe")
	await rewrite_cards({"fresh": {}})
	assert_eq(
		[cells.call()[1], worth.note.text.get_slice(" since", 0)], ["+12.0", "The content or the deck has changed"]
	)
	await select.call("frost")
	await finish(worth.launcher, 2)
	assert_eq(worth.note.text, "It was not added. No group of the deck takes it.")


func test_the_set_is_charted_and_its_outlier_is_named():
	var page = await open(plugin.worth_page)
	var duds = {}
	for number in 8:
		duds["dud_%d" % number] = {"cost": 1, "tags": ["attack"]}
	await rewrite_cards(duds)
	page.search.text = "attack"
	await finish(page.launcher, 6)
	await settle()
	assert_eq([page.list.count, rows(page.list)[0]], [13, "Axe|Strong · +6.0 to +6.0|+6.0"])
	var requested = []
	page.card_requested.connect(requested.append)
	page.list.activated.emit(0)
	assert_eq(requested, ["axe"])
	page.measure.select(1)
	page.measure.item_selected.emit(1)
	assert_eq(page.list.row(0).trailing, "0.0%", "the deck wins every run with any of them")


func test_the_debugger_shows_the_living_sessions_of_a_running_game():
	ProjectSettings.set_setting("editor/run/main_run_args", "--headless")
	await settle()
	EditorInterface.play_custom_scene("res://player.tscn")
	var view = plugin.session_debugger.views[0]
	var is_shown = func():
		# The tab asks by itself only while it is in view.
		view.ask()
		return view.commands.count == 2
	await until(is_shown)
	EditorInterface.stop_playing_scene()
	assert_eq(rows(view.sessions), ["trek|2 commands|#1"], "the branch has been freed")
	assert_eq(rows(view.commands), ["Play card|Jab on rat|", "Start encounter|cellar|"])
	var lines = view.details.get_root().get_children().map(func(item): return [0, 1].map(item.get_text))
	assert_contains(lines, ["rat", "energy 3 · health 16"])
	assert_contains(lines, ["discard (1)", "Jab"])
