extends "../deck/deck_case.gd"
## Finds our classes and their methods by reflection, so that a new method is abused without anyone listing it.

const Values = preload("values.gd")
const FORGE = "res://tests/abuse/forge"

var game = TagRegistry.open(Values.TAG_FILE)
var values
var _typed_callers = {}


func before_each():
	var tags = _busy_tags()
	var objects = [trek, duel, game, tags, TagSet.new(), game.create_query("state"), TagQuery.create("elsewhere")]
	objects += [start_trek(), start_trek().get_loadout(), DeckLoadout.new(), CombatContent.open("user://none")]
	values = Values.new(objects, [_fighting().save_text(), tags.save_text(), '{"formatVersion": 1}'])


func after_each():
	values.release()


## Our objects in an answer.
func ours_in(answer):
	var is_ours = func(value):
		return is_instance_valid(value) and ClassDB.class_get_api_type(value.get_class()) == ClassDB.API_EXTENSION
	return (answer if answer is Array else [answer]).filter(is_ours)


func methods_of(class_id):
	return ClassDB.class_get_method_list(class_id, true)


func is_static(method):
	return method.flags & METHOD_FLAG_STATIC != 0


## Functions that each make an object in one of its states. Other classes are met as what methods return.
func makers():
	var all = [
		start_trek,
		_fighting,
		_choosing,
		_won,
		_offered,
		_lost,
		_travelling,
		_equipped,
		_busy_tags,
		_group,
		game.create_replica,
		_simulation.bind(false),
		_simulation.bind(true),
		_watcher,
		_hosting,
		func(): return _joined(_hosting()),
		func(): return _joined(_hosting()).get_seat(),
		func(): return _fighting().get_seat(_fighting().get_run().seats[0]),
		_staging,
		func(): return ClassDB.class_call_static(&"CombatWatcher", &"watch", "user://none"),
	]
	all += [
		func(): return _fighting().get_tags(&"hero"),
		func(): return _fighting().get_actor(&"rat").intent,
		func(): return _fighting().end_turn(),
		func(): return start_trek().save_file_async(scratch_path("run.save")),
		func(): return start_trek().get_loadout(),
		func(): return DeckLoadout.create(TREK, &"trek"),
		func(): return _telling().get_course().story,
		func(): return _selling().get_offers()[0].sales[0],
		func(): return CombatProfile.new().get_unlocks(CombatContent.open(FORGE))[0],
		func(): return trek,
		func(): return trek.describe_encounter(&"cellar"),
		func(): return CombatContent.open("user://none"),
		func(): return game,
		func(): return TagRegistry.from_text("["),
		func(): return TagQuery.create(7),
	]
	return all + our_classes().filter(ClassDB.can_instantiate).map(func(name): return ClassDB.instantiate.bind(name))


## As an untyped script calls. `subject` is null for a static method.
func call_untyped(class_id, subject, method, arguments):
	if subject == null:
		return ClassDB.callv("class_call_static", [class_id, method.name] + arguments)
	return subject.callv(method.name, arguments)


## As a typed script calls, which takes another way into the extension. The arguments must have the right types.
func call_typed(class_id, subject, method, arguments):
	return typed_caller(class_id).callv("call_" + method.name, [subject] + arguments)


func typed_caller(class_id):
	if class_id not in _typed_callers:
		var script = GDScript.new()
		script.source_code = "\n".join(methods_of(class_id).map(_typed_call_source.bind(class_id)))
		assert_eq(script.reload(), OK, script.source_code)
		_typed_callers[class_id] = script.new()
	return _typed_callers[class_id]


## What is wrong with an answer, if anything. A panic that was caught shows as `internal_error`.
func fault_in(answer):
	for text in [CombatSession.get_read_error(), CombatSession.get_open_error()]:
		if text.begins_with("internal_error"):
			return text
	if answer is CombatResult and not answer.ok and (answer.code in [&"", &"internal_error"] or not answer.message):
		return "refused with `%s`: %s" % [answer.code, answer.message]
	return ""


## Pushed errors are how Godot refuses a wrong type, and how the tag classes refuse an argument. Panics are not.
func allow_pushed_errors():
	var errors = get_tree()._error_log.take()
	assert_eq(errors.filter(func(error): return error.is_script_error or "panic" in error.text).slice(0, 5), [])


func _typed_call_source(method, class_id):
	var parameters = ["subject: " + class_id]
	var names = []
	for parameter in method.args:
		var type = parameter.class_name if parameter.type == TYPE_OBJECT else type_string(parameter.type)
		names.append("a%d" % names.size())
		parameters.append(names[-1] + (": " + type if parameter.type not in [TYPE_NIL, TYPE_ARRAY] else ""))
	var is_void = method.return.type == TYPE_NIL and method.return.usage & PROPERTY_USAGE_NIL_IS_VARIANT == 0
	var receiver = ("" if is_void else "return ") + (class_id if is_static(method) else "subject")
	var parts = [method.name, ", ".join(parameters), receiver, method.name, ", ".join(names)]
	return "func call_%s(%s): %s.%s(%s)" % parts


func _fighting():
	var session = start_trek()
	session.event_emitted.connect(func(_event): pass)
	succeed(session.start_encounter(&"cellar"))
	return session


func _hosting():
	var hosted = CombatMatch.create(trek, &"trek", 1, {"encounter": "cellar", "turn_seconds": 9})
	_joined(hosted)
	return hosted


## Its commands then go nowhere.
func _joined(hosted):
	var client = CombatClient.create(trek, {"ticket": "a ticket of some length"})
	var deliver = func(_peer, packet): client.receive(packet)
	var send = func(packet): hosted.receive(2, packet)
	hosted.packet_ready.connect(deliver)
	client.packet_ready.connect(send)
	client.join()
	hosted.packet_ready.disconnect(deliver)
	client.packet_ready.disconnect(send)
	return client


func _choosing():
	var session = _fighting()
	session.set_tracing(true)
	succeed(session.play_card(held(session, "ember")))
	return session


func _won():
	var session = _fighting()
	finish(session)
	return session


func _offered():
	var session = start_trek()
	succeed(session.use_action(&"loot"))
	return session


func _lost():
	var session = _fighting()
	succeed(session.concede())
	return session


func _travelling():
	var content = CombatContent.open(repository_path("tests/fixtures/expedition"))
	return CombatSession.start(content, content.get_ids(&"runs")[0], 1)


func _telling():
	var session = CombatSession.start(CombatContent.open(FORGE), &"trek", 1)
	succeed(session.advance())
	return session


func _selling():
	var session = _telling()
	succeed(session.advance())
	return session


func _equipped():
	var content = CombatContent.open(FORGE)
	assert_eq(content.get_problems(), [])
	var session = CombatSession.start(content, &"trek", 1)
	succeed(session.upgrade_card(1, &"jab+"))
	succeed(session.apply_deck_compartments({2: "vial"}))
	return session


func _simulation(is_done):
	var simulation = CombatSimulation.start(
		trek, &"trek", {"encounter": "cellar", "count": 20, "cards": true, "worth": true}
	)
	if is_done:
		simulation.wait()
	return simulation


func _staging():
	var actors = [["hero", {"entity": "hero"}], ["rat", {"entity": "rat"}]]
	var recording = {"run": "trek", "seed": "1", "stage": {"encounter": "cellar", "actors": actors}}
	var staging = ClassDB.class_call_static(&"CombatScenario", &"stage", trek, recording)
	staging.wait()
	return staging


func _watcher():
	var watcher = ClassDB.class_call_static(&"CombatWatcher", &"watch", TREK)
	watcher.wait()
	return watcher


func _busy_tags():
	var tags = game.create_set()
	tags.tag_lost.connect(func(_tag): pass)
	assert_true(tags.add(&"state.stun", 2) and tags.apply_effect(&"chill", null).ok)
	return tags


func _group():
	var group = TagGroup.new()
	group.append(_busy_tags())
	return group
