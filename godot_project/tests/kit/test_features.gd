extends "kit_case.gd"
## What a game's maker can set, and the devices and gestures that the demo's tests do not use.

const KIT = "res://addons/cardwright/kit/"
const Texts = preload("texts.gd")

var files = {
	"package": {"packageId": "small", "version": "1.0.0", "dependencies": ["standard"]},
	"cards": {"jab": {"cost": 1, "tags": ["attack"], "effects": [{"damage": 2}, {"type": "CUE", "effectId": "roar"}]}},
	"entities": {"hero": {}, "rat": {"resources": {"health": 20}}},
	"encounters": {"den": {"enemies": ["rat", "rat"]}},
	"runs": {"trip": {"playerId": "hero", "startingCards": [{"cardId": "jab", "count": 5}]}},
}


func small_game():
	for kind in files:
		write(scratch_path("rules/%s.json" % kind), JSON.stringify(files[kind]))
	return game_of(scratch_path("rules"))


func open_fight(made):
	await open(made, "1")
	await click(part("NewRun"))
	await click(part("Options").get_child(0))


func health_of(id):
	return game.play.session.get_actor(id).resources.health.current


func touch(at, is_pressed):
	var event = InputEventScreenTouch.new()
	event.position = at
	event.pressed = is_pressed
	Input.parse_input_event(event)
	Input.flush_buffered_events()
	await settle()


func tap(control):
	var spot = spot_on(control)
	await touch(spot, true)
	await touch(spot, false)


func test_a_finger_reads_a_card_before_it_plays_it_and_can_drag_one():
	await open(small_game(), "1")
	await tap(part("NewRun"))
	await tap(part("Options").get_child(0))
	await tap(card_view(&"jab"))
	assert_eq([part("Aim").source, card_view(&"jab").has_focus()], [null, true])
	await tap(card_view(&"jab"))
	await tap(actor_view("rat_2"))
	assert_eq(health_of(&"rat_2"), 18)
	await touch(spot_on(card_view(&"jab")), true)
	for spot in [Vector2(500, 500), spot_on(actor_view("rat_1"))]:
		var event = InputEventScreenDrag.new()
		event.position = spot
		Input.parse_input_event(event)
		Input.flush_buffered_events()
	await touch(spot_on(actor_view("rat_1")), false)
	assert_eq(health_of(&"rat_1"), 18)


func test_a_controller_picks_several_cards_and_plays_them():
	await open_fight(game_of("res://content/score"))
	var ranks = part("Hand").views.values().map(func(view): return view.card.values.rank)
	assert_true(range(7).all(func(index): return ranks[index] <= ranks[index + 1]), str(ranks))
	for button in [JOY_BUTTON_DPAD_RIGHT, JOY_BUTTON_A, JOY_BUTTON_DPAD_RIGHT, JOY_BUTTON_A]:
		await press_pad(button)
	var picked = game.screen.ticked.duplicate()
	assert_contains(part("Gauges").counters.points.get_node("%Count").text, "›")
	await press_pad(JOY_BUTTON_Y)
	assert_eq([picked.size(), Array(game.play.session.get_journal().back().command.cards)], [2, picked])
	assert_eq(game.screen.ticked, [])
	assert_fight_matches_session()


func test_cards_on_the_table_are_moved_and_sold():
	var session = CombatSession.start(CombatContent.open("res://content/score"), &"score", 1)
	session.use_action(&"shop")
	assert_true(session.claim(&"shop", 0).ok and session.claim(&"shop", 1).ok and session.advance().ok)
	session.save_file(scratch_path("run.save"))
	await open(game_of("res://content/score"))
	await click(part("Continue"))
	var charms = part("Zones").rows.charms
	var order = charms.views.keys()
	await click(charms.views[order[0]])
	assert_eq(Array(game.dialog.question.labels), ["Move right", "Sell for 2 coins"])
	await click(part("Cards").get_child(0))
	assert_eq(Array(charms.views.keys()), [order[1], order[0]])
	await click(charms.views[order[0]])
	await click(part("Cards").get_child(1))
	assert_eq([Array(charms.views.keys()), game.hud.amounts.coins.text], [[order[1]], "2"])


func test_a_flow_of_the_player_asks_for_its_cards():
	await open_fight(game_of("res://tests/kit/heist"))
	await click(game.screen.abilities.ditch)
	await pick(game.dialog.question.candidates.slice(0, 2))
	assert_eq([part("Hand").views.size(), pile("bin").count], [2, 2.0])


func test_art_of_any_size_and_format_is_shown_and_a_missing_file_has_a_stand_in():
	var image = Image.create_empty(900, 1800, false, Image.FORMAT_RGB8)
	image.save_jpg(scratch_path("tall.jpg"))
	Image.create_empty(16, 8, false, Image.FORMAT_RGB8).save_webp(scratch_path("tiny.webp"))
	files.cards.jab.metadata = {"art": scratch_path("tiny.webp")}
	files.entities.rat.art = scratch_path("tall.jpg")
	files.entities.hero.art = "res://gone.png"
	files.encounters.den.art = "uid://gone"
	await open_fight(small_game())
	assert_eq(card_view(&"jab").get_node("%Art").texture.get_size(), Vector2(16, 8))
	assert_eq(actor_view("rat_1").get_figure_size(), Vector2(100, 200))
	assert_false(actor_view("hero").get_node("%Picture").texture.get_image().is_invisible())


func test_a_theme_needs_only_what_differs():
	var made = small_game()
	made.theme = Theme.new()
	made.theme.set_color(&"attack", &"CardColors", Color.GREEN)
	made.theme.set_color(&"font_color", &"CombatCardTitle", Color.RED)
	await open_fight(made)
	var view = card_view(&"jab")
	assert_eq(view.get_node("%Frame").get_theme_stylebox(&"panel").bg_color, Color.GREEN)
	assert_eq(view.get_node("%Title").get_theme_color(&"font_color"), Color.RED)
	assert_eq(view.get_node("%Cost").get_theme_font_size(&"font_size"), 19)


func test_every_scene_can_be_replaced_by_one_that_inherits_from_it():
	var made = small_game()
	for property in made.get_property_list().filter(func(own): return own.name.ends_with("_scene")):
		var id = property.name.trim_suffix("_scene")
		var text = '[gd_scene format=3]\n[ext_resource type="PackedScene" path="%s" id="1"]\n'
		text += '[node name="Mine" instance=ExtResource("1")]\nmetadata/mine = true\n'
		made.set(property.name, load(write(scratch_path(id + ".tscn"), text % made.get_scene(id).resource_path)))
	await open_fight(made)
	await click(part("Menu"))
	for node in [game.screen, game.hud, game.dialog, card_view(&"jab"), actor_view("hero")]:
		assert_true(node.has_meta(&"mine"), node.scene_file_path)


func test_the_manuals_own_map_leads_to_a_fight():
	var map = Control.new()
	map.set_script(load(write(scratch_path("map.gd"), examples("docs/kit.md", "gdscript")[0])))
	var made = small_game()
	made.map_scene = PackedScene.new()
	made.map_scene.pack(map)
	map.free()
	await open(made)
	await click(part("NewRun"))
	await click(game.screen.find_children("*", "Button", true, false)[0])
	assert_eq(showing(), "fight")


func test_a_cue_plays_with_the_events_that_match_and_no_others():
	var made = small_game()
	for keys in [{"effect_id": "roar"}, {"cause.id": "jab", "amount": "2"}, {"amount": "3"}, {"no.such": "key"}]:
		var cue = CombatCue.new()
		cue.where.assign(keys)
		cue.words = "cue %d" % made.cues.size()
		made.cues.append(cue)
	made.cues[0].sound = AudioStreamWAV.new()
	made.cues[0].scene = PackedScene.new()
	var marker = Marker2D.new()
	made.cues[0].scene.pack(marker)
	marker.free()
	made.cues[1].tag = "attack"
	await open_fight(made)
	var shown = []
	game.sparks.child_entered_tree.connect(func(node): shown.append(node.text if node is Button else node.get_class()))
	await drag(card_view(&"jab"), spot_on(actor_view("rat_1")))
	assert_eq(shown, ["cue 1", "TextureRect", "-2", "AudioStreamPlayer", "cue 0", "Marker2D"])


func test_a_saved_run_takes_up_edited_content_between_fights():
	files.encounters.hall = {"enemies": ["rat"]}
	await open(small_game(), "1")
	await click(part("NewRun"))
	game.play.submit({"type": "set_data", "key": "begun", "value": true})
	files.cards.jab.effects = [{"damage": 7}]
	await open(small_game())
	await click(part("Continue"))
	await click(part("Options").get_child(0))
	assert_eq(card_view(&"jab").card.description.text, "Deal 7 damage.")


func test_a_saved_run_is_replaced_only_at_the_second_press():
	await open(small_game(), "1")
	await click(part("NewRun"))
	game.play.submit({"type": "set_data", "key": "begun", "value": true})
	await open(small_game())
	await click(part("NewRun"))
	assert_eq([showing(), part("NewRun").text], ["title", "Replace the saved run?"])
	await click(part("NewRun"))
	assert_eq(showing(), "map")


func test_broken_content_is_explained_on_the_title_screen():
	files.cards.jab.cots = 1
	await open(small_game())
	assert_true(part("NewRun").disabled)
	assert_contains(part("ProblemText").text, "cots")


func test_the_compendium_pages_through_many_cards():
	for number in 70:
		files.cards["card_%d" % number] = {"cost": 1}
	await open(small_game())
	await click(part("Compendium"))
	assert_eq(part("Entries").get_child_count(), 60)
	await click(part("Page"))
	assert_eq(part("Entries").get_child_count(), 11)


func test_the_template_for_translators_has_every_text():
	var template = FileAccess.get_file_as_string(KIT + "texts.pot")
	var texts = Texts.of_kit()
	assert_eq(texts.filter(func(text): return 'msgid "%s"' % text not in template), [])
	assert_eq(template.count("msgid "), texts.size() + 1)


## An export packs each scene again, as saving it in the editor does. Where a scene does not state its `layout_mode`,
## that resets the anchors in every scene that inherits from it.
func test_a_scene_that_inherits_keeps_its_layout_when_it_is_packed():
	var scenes = scenes_in("res://addons/cardwright") + scenes_in("res://demo")
	assert_true(scenes.size() > 20)
	for path in scenes:
		var text = '[gd_scene format=3]\n[ext_resource type="PackedScene" path="%s" id="1"]\n' % path
		text += '[node name="Heir" instance=ExtResource("1")]\n'
		var heir = load(write(scratch_path(path.md5_text() + ".tscn"), text))
		var edited = heir.instantiate(PackedScene.GEN_EDIT_STATE_INSTANCE)
		var packed = PackedScene.new()
		packed.pack(edited)
		edited.free()
		assert_eq(layout_of(packed), layout_of(heir), path)


func scenes_in(folder):
	var scenes = Array(DirAccess.get_files_at(folder)).filter(func(file): return file.ends_with(".tscn"))
	scenes = scenes.map(func(file): return folder.path_join(file))
	for child in DirAccess.get_directories_at(folder):
		scenes += scenes_in(folder.path_join(child))
	return scenes


func layout_of(scene):
	var root = scene.instantiate()
	var layout = {}
	for control in [root] + root.find_children("*", "Control"):
		var sides = range(4).map(func(side): return [control.get_anchor(side), control.get_offset(side)])
		layout[root.get_path_to(control)] = sides + [control.grow_horizontal, control.grow_vertical]
	root.free()
	return layout


func test_a_shop_that_a_fight_opens_is_a_dialog_over_it():
	var offer = {"offerId": "stall", "poolId": "all", "duringFight": true, "cardZoneFlowId": "add-to-hand"}
	files["reward-pools"] = {"all": {"cards": {}}}
	files.relics = {
		"cart": {"triggers": [{"boundary": "StartEncounter", "effects": [{"type": "OFFER", "offer": offer}]}]}
	}
	files.runs.trip.startingRelics = ["cart"]
	await open(small_game())
	await click(part("NewRun"))
	await click(part("Options").get_child(0))
	await click(game.screen.abilities.stall)
	assert_eq(showing(), "offer")
	await click(part("Items").get_child(0).get_child(0))
	assert_eq([showing(), part("Hand").views.size()], ["fight", 6])
