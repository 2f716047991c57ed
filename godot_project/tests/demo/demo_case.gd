extends "res://tests/combat/combat_case.gd"
## Opens the demo's main scene, and works it with input events as a player would.

const Lore = preload("res://demo/lore.gd")

var game


func before_each():
	OS.low_processor_usage_mode_sleep_usec = 0
	get_window().size = Vector2i(1280, 720)


func after_each():
	Engine.time_scale = 1.0
	if is_instance_valid(game):
		game.play.finish_saving()


func open_game(run_seed = "", language = "en"):
	if game != null:
		game.free()
	game = load(ProjectSettings.get_setting("application/run/main_scene")).instantiate()
	game.first_seed = run_seed
	game.play.save_path = scratch_path("run.save")
	game.settings.path = write(scratch_path("settings.cfg"), '[game]\nlanguage="%s"\n' % language)
	add_child(game)
	await settle()


## Continues a saved `session`.
func open_session(session, language = "en"):
	session.save_file(scratch_path("run.save"))
	await open_game("", language)
	await click(part("Continue"))


## A first fight against two gulls, with the oil lamp.
func squabble(run_seed = 3):
	var session = CombatSession.start(Lore.content, &"crossing", run_seed)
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
	var content = CombatContent.open(scratch_path("staged"))
	assert_true(content.is_valid(), str(content.get_problems()))
	return CombatSession.start(content, &"crossing", 1)


## Waits until the events are played and everything has moved to its place.
func settle():
	Engine.time_scale = 10000.0
	var quiet_frames = 0
	while quiet_frames < 3:
		await get_tree().process_frame
		quiet_frames = 0 if game.play.events.is_playing() else quiet_frames + 1


## A uniquely named node of the dialog, the screen or the bar.
func part(unique_name):
	for scene in [game.dialog, game.screen, game.get_node("%Hud"), game]:
		if scene != null and scene.has_node("%" + unique_name):
			return scene.get_node("%" + unique_name)
	fail("nothing on screen is called " + unique_name)


func showing():
	return (game.screen if game.dialog == null else game.dialog).scene_file_path.get_file().get_basename()


func card_view(id):
	return part("Hand").views.values().filter(func(view): return view.card.id == id)[0]


func actor_view(id):
	return part("Field").actors[id]


## The left of a card is never under its neighbour.
func spot_on(control):
	return control.get_global_transform() * (control.size * Vector2(0.15 if control is CombatCardView else 0.5, 0.5))


func move_mouse(to, mask = 0):
	var event = InputEventMouseMotion.new()
	event.position = to
	event.global_position = to
	event.button_mask = mask
	get_viewport().push_input(event, true)


func push_button(at, is_pressed, button = MOUSE_BUTTON_LEFT):
	var event = InputEventMouseButton.new()
	event.position = at
	event.global_position = at
	event.button_index = button
	event.pressed = is_pressed
	get_viewport().push_input(event, true)


func click(control):
	for scroll in game.find_children("*", "ScrollContainer", true, false):
		if scroll.is_ancestor_of(control):
			scroll.ensure_control_visible(control)
			await settle()
	move_mouse(spot_on(control))
	push_button(spot_on(control), true)
	push_button(spot_on(control), false)
	await settle()


func drag(control, to):
	var from = spot_on(control)
	move_mouse(from)
	push_button(from, true)
	move_mouse(from.lerp(to, 0.3), MOUSE_BUTTON_MASK_LEFT)
	move_mouse(to, MOUSE_BUTTON_MASK_LEFT)
	push_button(to, false)
	await settle()


func press_key(keycode):
	var event = InputEventKey.new()
	event.keycode = keycode
	await _tap(event)


func press_pad(button):
	var event = InputEventJoypadButton.new()
	event.button_index = button
	await _tap(event)


func _tap(event):
	for is_pressed in [true, false]:
		event.pressed = is_pressed
		get_viewport().push_input(event.duplicate(), true)
	await settle()


## Nothing but events changes these during a fight, so this proves that each was understood.
func assert_fight_matches_session():
	var session = game.play.session
	var table = game.screen.table
	assert_eq(Array(table.hand.views.keys()), session.get_zone(&"hand").cards.map(func(card): return card.instance))
	for pile in table.piles:
		assert_eq(table.piles[pile].count, session.get_zone(pile).count, pile)
	assert_eq(table.oil.count, game.play.get_player().resources.energy.current)
	var living = session.get_actors().filter(func(actor): return actor.is_alive)
	assert_eq(Array(table.field.actors.keys()), Array(living.map(func(actor): return String(actor.id))))
	for actor in living:
		var stacks = {}
		for status in actor.statuses.filter(func(status): return status.store != &"relic"):
			stacks[status.instance] = status.stacks
		assert_eq(actor_view(actor.id).resources, actor.resources, actor.id)
		assert_eq(actor_view(actor.id).stacks, stacks, actor.id)


## No text or button leaves the window or the button that it is on, and no two buttons but cards overlap.
func assert_nothing_is_clipped():
	var top = game.dialog if game.dialog != null else game.get_node("%Stage")
	var buttons = []
	for control in top.find_children("*", "Control", true, false):
		var is_fleeting = control.get_parent().name == &"Sparks"
		if not control.is_visible_in_tree() or is_fleeting or not (control is Label or control is BaseButton):
			continue
		var note = "%s: %s" % [showing(), top.get_path_to(control)]
		var rect = control.get_global_rect()
		var holder = control.get_parent()
		while holder != top and not (holder is ScrollContainer or holder is Button):
			holder = holder.get_parent()
		if not holder is ScrollContainer:
			assert_true(holder.get_global_rect().grow(1).encloses(rect), note)
		if control is Button or control is CombatActorView:
			assert_false(buttons.any(func(other): return other.intersects(rect.grow(-1))), note + " overlaps")
			buttons.append(rect)
