extends "res://tests/support/case.gd"
## Every stored mechanic on one card. `rust/core/tests/engine/examples/journey.rs` plays the same package.

const LANCE = 1
const PLAIN_LANCE = 2
const DETONATE = 4

var traces = []


## Notes the trace, and returns each hit's target and amount.
func submit(session, command):
	session.set_tracing(true)
	var result = session.submit(command)
	assert_true(result.ok, result.message)
	traces.append(session.get_trace_json())
	var hits = result.events.filter(func(event): return event.type == "impact" and event.effect == "DAMAGE")
	return hits.map(func(hit): return "%s %s" % [hit.target, String.num(hit.amount).trim_suffix(".0")])


func play(session, card, target):
	return submit(session, {"type": "play_card", "card": card, "targets": [target]})


## Its health and its stacks of burn.
func ogre(session):
	var actor = session.get_actor(&"ogre")
	return [actor.resources.health.current, actor.statuses.reduce(func(sum, own): return sum + own.stacks, 0)]


func journey(run_seed):
	traces = []
	var session = CombatSession.start(CombatContent.open(repository_path("tests/fixtures/journey")), &"run", run_seed)
	for upgrade in ["ember", "lance+", "flurry", "cascade"]:
		submit(session, {"type": "transform_card", "card": LANCE, "upgrade": upgrade})
	submit(session, {"type": "start_encounter", "encounter": "bridge"})

	# 9 + 3 upgraded + 3 strength is 5 a hit. The second fells the imp's 8 health, and sends 2 on, into 1 block.
	assert_eq(play(session, LANCE, "imp"), ["imp 5", "imp 5", "ogre 1", "ogre 5"])
	assert_eq(ogre(session), [194.0, 2])

	# Each stack holds the undivided 12, with strength once.
	assert_eq(play(session, DETONATE, "ogre"), ["ogre 30"])
	assert_eq(ogre(session), [164.0, 0])

	var save = session.save_text()
	var restored = CombatSession.restore(save)
	assert_eq(restored.state_hash(), session.state_hash())

	var branch = restored.branch()
	assert_eq(play(branch, PLAIN_LANCE, "ogre"), ["ogre 12"])
	assert_eq(ogre(branch), [152.0, 0])
	assert_eq([restored.save_text(), session.save_text()], [save, save])

	for own in [session, restored]:
		submit(own, {"type": "end_turn"})
		assert_eq(play(own, LANCE, "ogre"), ["ogre 5", "ogre 5", "ogre 5"])
		assert_eq(play(own, DETONATE, "ogre"), ["ogre 45"])
	assert_eq(ogre(restored), [104.0, 0])
	assert_eq(restored.state_hash(), session.state_hash())
	return traces


func test_one_card_takes_every_transformation_and_ten_runs_give_identical_traces():
	var first = journey(7)
	for run in 9:
		assert_true(journey(7) == first, "run %d" % run)
	assert_true(journey(8) != first)
