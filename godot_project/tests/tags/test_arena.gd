extends "res://tests/support/case.gd"

const ARENA = preload("res://tag_demo/arena.tscn")


func test_a_stun_in_the_arena_interrupts_a_channel_and_holds_the_hero_until_a_struggle():
	var arena = ARENA.instantiate()
	add_child(arena)
	await get_tree().process_frame
	arena.get_node("%Actions/meditate").pressed.emit()
	arena.get_node("%Effects/stun").pressed.emit()
	assert_contains(arena.get_node("%Log").get_parsed_text(), "meditate is interrupted")
	assert_false(await _walks(arena))
	assert_contains(arena.get_node("%Actions/slash").tooltip_text, "cannot-use-regular-skills")
	arena.get_node("%Actions/struggle").pressed.emit()
	assert_true(await _walks(arena))


func test_the_arena_shows_poise_and_stacking_poison():
	var arena = ARENA.instantiate()
	add_child(arena)
	await get_tree().process_frame
	for press in 4:
		arena.get_node("%Effects/knockdown").pressed.emit()
		arena.get_node("%Effects/poison").pressed.emit()
	var lines = Array(arena.get_node("%Log").get_parsed_text().split("\n"))
	var expected = ["lands as a flinch", "lands as a flinch", "lands as a reel", "lands"]
	assert_eq(lines.filter(func(line): return "knockdown" in line), expected.map(func(end): return "knockdown " + end))
	arena.hero.advance(30)
	assert_eq([arena.hero.count(&"state.poison"), arena.hero.get_value(&"health")], [3, 94.0])


func _walks(arena):
	var field = arena.get_node("%Field")
	var start = field.hero_position
	Input.action_press(&"ui_right")
	for tick in 3:
		await get_tree().physics_frame
	Input.action_release(&"ui_right")
	return field.hero_position != start
