extends "res://tests/combat/combat_case.gd"
## Opens a `CombatGame`, and works it with input events as a player would.

const Grid = preload("res://addons/cardwright/kit/widgets/grid.gd")

var game


func before_each():
	OS.low_processor_usage_mode_sleep_usec = 0
	get_window().size = Vector2i(1280, 720)


func after_each():
	Engine.time_scale = 1.0
	if is_instance_valid(game):
		game.play.finish_saving()


## A game that has nothing but the folder of its package.
func game_of(path):
	var made = CombatGame.new()
	made.content_path = path
	made.set_anchors_preset(Control.PRESET_FULL_RECT)
	return made


func open(made, run_seed = "", language = "en"):
	if game != null:
		game.play.finish_saving()
		game.free()
	game = made
	game.first_seed = run_seed
	game.save_path = scratch_path("run.save")
	game.profile_path = scratch_path("profile.save")
	game.mods_path = scratch_path("mods")
	game.settings_path = write(scratch_path("settings.cfg"), '[game]\nlanguage="%s"\n' % language)
	add_child(game)
	await settle()


## Waits until the events are played and everything has moved to its place.
func settle():
	Engine.time_scale = 10000.0
	var quiet_frames = 0
	while quiet_frames < 3:
		await get_tree().process_frame
		var grids = game.find_children("*", "HFlowContainer", true, false) if quiet_frames == 1 else []
		var is_filling = grids.any(func(own): return own is Grid and own.is_visible_in_tree() and own.is_filling())
		quiet_frames = 0 if is_filling or game.play.events.is_playing() else quiet_frames + 1


## A uniquely named node of the dialog, the screen or the bar.
func part(unique_name):
	for scene in [game.dialog, game.screen, game.hud, game.stage]:
		if scene != null and scene.has_node("%" + unique_name):
			return scene.get_node("%" + unique_name)
	fail("nothing on screen is called " + unique_name)


func showing():
	return (game.screen if game.dialog == null else game.dialog).scene_file_path.get_file().get_basename()


func pile(zone):
	return part("Zones").piles[zone]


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


## Only events change the actors and the orbs during a fight, so this proves that each was understood.
func assert_fight_matches_session():
	var session = game.play.session
	var table = game.screen.table
	for zone in table.zones.rows:
		var cards = session.get_zone(zone, table.zones.holder).cards
		var expected = cards.map(func(card): return card.instance)
		var shown = Array(table.zones.rows[zone].views.keys())
		if table.zones.rows[zone] == table.zones.hand and not session.get_zone(zone).allows_card_play:
			expected.sort()
			shown.sort()
		assert_eq(shown, expected, zone)
	for zone in table.zones.piles:
		assert_eq(pile(zone).count, session.get_zone(zone, table.zones.holder).count, zone)
	var holder = session.get_actor(table.gauges.holder)
	for id in table.gauges.counters:
		assert_eq(table.gauges.counters[id].count, holder.resources[id].current, id)
	for id in table.gauges.stats:
		assert_eq(table.gauges.stats[id].count, holder.stats[id], id)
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
	var top = game.dialog if game.dialog != null else part("Below")
	var buttons = []
	for control in top.find_children("*", "Control", true, false):
		if not control.is_visible_in_tree() or not (control is Label or control is BaseButton):
			continue
		var note = "%s: %s" % [showing(), top.get_path_to(control)]
		var rect = control.get_global_rect()
		var holder = control.get_parent()
		while holder != top and not (holder is ScrollContainer or holder is Button):
			holder = holder.get_parent()
		if not holder is ScrollContainer:
			assert_true(holder.get_global_rect().grow(1).encloses(rect), note)
		else:
			rect = rect.intersection(holder.get_global_rect())
		if (control is Button or control is CombatActorView) and rect.has_area():
			assert_false(
				buttons.any(func(other): return other.intersects(rect.grow(-minf(1, rect.size.y / 2)))),
				note + " overlaps"
			)
			buttons.append(rect)


## Has a bot choose each command, and gives it with the mouse, until the run ends. `each` is called before every one.
## Gives the screens that were seen and the types of command that were given.
func play_run(bot, each = func(): pass):
	var seen = {}
	while showing() != "ending" and _failures.is_empty():
		await each.call()
		var session = game.play.session
		var before = session.state_hash()
		seen[showing()] = true
		assert_nothing_is_clipped()
		if showing() == "fight":
			assert_fight_matches_session()
		var command = session.suggest_command(bot)
		seen[command.get("type")] = true
		await (answer.bind(command, bot) if showing() == "choice" else perform.bind(command)).call()
		assert_ne(session.state_hash(), before, "nothing came of %s on %s" % [command, showing()])
	assert_nothing_is_clipped()
	return seen


func perform(command):
	match command.get("type", "advance"):
		"advance":
			await click(part("Leave") if showing() == "offer" else part("Options").get_child(command.get("option", 0)))
		"claim":
			await click(part("Items").get_child(command.item).get_child(0))
		"play_card":
			var view = part("Zones").find_view(command.card)
			var is_aimed = view.card.minimum_targets == 1 and view.card.maximum_targets == 1
			await drag(view, spot_on(actor_view(command.targets[0])) if is_aimed else Vector2(640, 200))
			await complete(command)
		"use_action" when not game.screen.abilities.has(command.action):
			await click(game.hud._relics[command.action.trim_suffix(".use")])
			await click(part("Cards").get_child(0))
			await complete(command)
		"use_action":
			for instance in command.get("cards", []) if not part("EndTurn").visible else []:
				await click(part("Hand").views[instance])
			await click(game.screen.abilities[command.action])
			if showing() == "fight" and part("Aim").source != null:
				await click(actor_view(command.targets[0]))
			await complete(command)
		"end_turn":
			await click(part("EndTurn"))
		"apply_loadout":
			await edit_deck(command.loadout.groups)


## Answers what the kit asks before it gives a command.
func complete(command):
	while showing() == "choice" and game.dialog.subject != null and _failures.is_empty():
		var question = game.dialog.question
		await pick([{"cost_option": command.get("cost_option")}] if question.key.is_empty() else command[question.key])
		assert_false(game.dialog != null and game.dialog.question == question, "it still asks " + question.prompt)


## The bot picks one candidate at a time, and the dialog gives them all at once.
func answer(command, bot):
	var trial = game.play.session.branch()
	var picks = command.get("picks", [])
	while command.type == "pick":
		picks.append(command.pick)
		if picks.size() == game.dialog.question.maximum:
			break
		trial.submit(command)
		command = trial.suggest_command(bot)
	if command.type == "cancel":
		await click(part("Close"))
	else:
		await pick(picks)


func pick(picks):
	var question = game.dialog.question
	for candidate in picks:
		await click(part("Cards").get_child(question.candidates.find(candidate)))
	if not question.is_single():
		await click(part("Confirm"))


func edit_deck(groups):
	var wanted = []
	for group in groups.values():
		wanted += group.cards.map(func(card): return card.instance)
	await click(part("Deck"))
	for grid in game.dialog.grids.values() + [part("Reserve")]:
		for instance in grid.get_children().map(func(view): return view.card.instance):
			if (instance in wanted) == (grid == part("Reserve")):
				await click(grid.get_children().filter(func(view): return view.card.instance == instance)[0])
	assert_nothing_is_clipped()
	await click(part("Close"))
