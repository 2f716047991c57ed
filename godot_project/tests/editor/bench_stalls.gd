@tool
extends "editor_case.gd"
## For `cargo xtask bench editor`: the longest frame while the panels work on 2,000 cards, 500 of them in the deck.

const CARD_COUNT = 2000
const DECK_SIZE = 500
const ROUNDS = 7

var cards = {}
var deck
## For each gesture, the longest frame of each round.
var stalls = {}
var longest = Vector2.ZERO
var frame_start = PackedInt64Array([0, 0])


func _process(_delta):
	var now = clocks()
	longest = longest.max(Vector2(now[0] - frame_start[0], now[1] - frame_start[1]) / 1000)
	frame_start = now


## In microseconds: the time and, on Linux, the main thread's processor time, to which other programs do not add.
func clocks():
	var statistics = FileAccess.open("/proc/thread-self/schedstat", FileAccess.READ)
	var used = statistics.get_line().get_slice(" ", 0).to_int() / 1000 if statistics else 0
	return PackedInt64Array([Time.get_ticks_usec(), used])


func prepare_project():
	for number in CARD_COUNT:
		cards["card_%d" % number] = {
			"displayName": "Card %d" % number,
			"cost": number % 7,
			"tags": ["attack", "school.s%d" % (number % 40)],
			"effects":
			[
				{"type": "DAMAGE", "flatValue": number % 20, "repeat": 1 + number % 3},
				{"type": "APPLY_STATUS", "statusId": "weak", "statusStacks": 1 + number % 2},
			],
		}
	for kind in ["package", "actions", "entities", "encounters"]:
		write_json(GAME.path_join(kind + ".json"), FILES[kind])
	write_json(GAME + "/cards.json", cards)
	var run = {"modeId": "standard.composed", "playerId": "hero", "startingCards": cards.keys()}
	write_json(GAME + "/runs.json", {"big": run})
	deck = DeckLoadout.new()
	deck.content_path = GAME
	deck.run_id = &"big"
	deck.selection = "[deck]\n" + "\n".join(cards.keys().slice(0, DECK_SIZE))
	deck.take_over_path("res://big.tres")
	ResourceSaver.save(deck)
	await scan()


func test_stalls():
	# Otherwise each frame includes the editor's nap.
	OS.low_processor_usage_mode_sleep_usec = 500
	get_tree().root.size = Vector2i(1920, 1080)
	# The Inspector's first use is Godot's own cost, whatever it shows.
	EditorInterface.edit_resource(Gradient.new())
	await settle()
	var page = plugin.deck_page
	page.reserve.scope.select(1)
	for number in ROUNDS:
		plugin.subject.open_run(GAME, &"big")
		EditorInterface.inspect_object(null)
		EditorInterface.set_main_screen_editor("Script")
		await measure("Nothing", func(): pass)
		await measure("Opening the deck editor", EditorInterface.edit_resource.bind(deck))
		assert_eq([page.reserve.list.count, page.groups.count], [CARD_COUNT - DECK_SIZE, DECK_SIZE + 1])
		await measure("Typing in the search", search.bind("d"))
		await measure("Filtering by tag", page.reserve.filter_by_tag.bind("attack"))
		search("")
		await measure("Moving a card", page.reserve.list.activated.emit.bind(0))
		assert_eq(page.groups.count, DECK_SIZE + 2)
		page.groups.activated.emit(1)
		await recompile("Recompiling, until the deck shows it", number + 100, true)
		await recompile("Recompiling with an error in every card", "many", false)
		await recompile("Recompiling, until the deck shows it", number + 200, true)
		await measure("Opening the sandbox", plugin.screen.show_page.bind(plugin.sandbox_page))
		assert_eq(plugin.sandbox_page.history.count, 1)
		await playtest()
		await measure("Opening the tag tree", plugin.screen.show_page.bind(plugin.tags_page))
		await measure("Listing a tag's 2,000 uses", plugin.tags_page.show_tag.bind("attack"))
		await edit_content(number)
		plugin.screen.show_page(page)
		await measure("For comparison, compiling on the main thread", func(): CombatContent.open(GAME))
	print(
		"The longest frame in ms (median round, worst round): by the clock, then in processor time. The target is 50."
	)
	for title in stalls:
		var figures = [title]
		for axis in 2:
			var rounds = stalls[title].map(func(stall): return stall[axis])
			rounds.sort()
			figures += [rounds[rounds.size() / 2], rounds[-1]]
		print("%-46s %6.1f %6.1f ms   %6.1f %6.1f ms" % figures)


func edit_content(number):
	var page = plugin.content_page
	var field = func(path): return page.form.find_entry(path).field
	var undo = plugin.get_undo_redo().get_history_undo_redo(EditorUndoRedoManager.GLOBAL_HISTORY).undo
	await measure("Opening the content editor", plugin.show_card.bind("card_1"))
	await measure("Selecting a card", page.browser.list.select.bind(1000 + number))
	await measure("Searching the cards", type.bind(page.browser.search, "card 1"))
	type(page.browser.search, "")
	await measure("Typing a formula", func(): type(field.call(["cost"]).line, "1 + owner.s"))
	type(field.call(["cost"]).line, str(20 + number))
	await measure_edit("Changing a number", field.call(["cost"]).write)
	await measure_edit("Dragging an effect", field.call(["effects"]).move.bind(0, 1))
	await measure_edit("Undoing that", undo)
	await measure("Opening the list of effects", page.form.find_entry(["effects"]).add_button.pressed.emit)
	page.find_children("*", "PopupPanel", true, false)[0].hide()
	await measure_edit("Creating a card", page.package.create.bind("cards", "new", "New", []))
	await measure_edit("Deleting it", page.package.delete.bind("cards", "new"))
	await measure_edit("Renaming a card of the deck", page.package.rename.bind("cards", "card_9", "nine", ""))
	await measure_edit("Undoing the rename", undo)
	await measure_edit("Adding a card to the deck and the run", plugin.content_page.card_panel.add_card.bind("card_9"))
	await measure_edit("Undoing the addition", undo)
	var sheet = scratch_path("cards_%d.csv" % number)
	await measure(
		"Exporting a sheet",
		page.package.export_sheet.bind("cards", sheet),
		func(): return FileAccess.file_exists(sheet)
	)
	write(sheet, FileAccess.get_file_as_string(sheet).replace("Card ", "Kard "))
	await measure_edit("Importing a sheet that changes every card", page.package.import_sheet.bind("cards", sheet))
	await measure("Opening a run of 2,000 cards", page.show_definition.bind("runs", "big"))
	await measure("Opening the list of cards", func(): field.call(["startingCards", 0]).button.pressed.emit())
	page.find_children("*", "PopupPanel", true, false)[0].hide()


## Until the change is compiled and shown.
func measure_edit(title, gesture):
	var revision = watcher().get_content().get_revision()
	await measure(title, gesture, func(): return watcher().get_content().get_revision() != revision)


func type(line, text):
	line.text = text
	line.caret_column = text.length()
	line.text_changed.emit(text)


func playtest():
	var sandbox = plugin.sandbox_page
	await measure("Trying a card", sandbox.try_card.bind("card_7"), func(): return not sandbox.is_staging())
	var add_enemy = sandbox.stage_view.add.bind("rat", &"entities")
	await measure("Staging an enemy", add_enemy, func(): return not sandbox.is_staging())
	assert_eq(sandbox.table.actors.count, 3)
	await measure("Leaving the stage", sandbox.stage_button.pressed.emit)
	var launcher = plugin.worth_page.launcher
	await measure("Opening the Worth tab", plugin.screen.show_page.bind(plugin.worth_page))
	launcher.bot.select(launcher.BOTS.find("random"))
	launcher.count.value = 2
	await measure("Charting every card's worth", launcher.start, func(): return not launcher.is_running())
	assert_eq(plugin.worth_page.list.count, CARD_COUNT)


func search(text):
	type(plugin.deck_page.reserve.search, text)


func recompile(title, damage, is_valid):
	for card in cards.values():
		card.effects[0].flatValue = damage
	var text = JSON.stringify(cards, "\t")
	var is_shown = func(): return str(damage) in plugin.deck_page.groups.row(1).detail
	var is_listed = func(): return plugin.problems.list.count > 100
	await measure(title, write.bind(GAME + "/cards.json", text), is_shown if is_valid else is_listed)


func measure(title, gesture, is_done = func(): return true):
	await settle()
	longest = Vector2.ZERO
	frame_start = clocks()
	gesture.call()
	await until(is_done)
	await until(plugin.content_page.form.context.is_at_rest)
	await settle()
	await settle()
	stalls.get_or_add(title, []).append(longest)
