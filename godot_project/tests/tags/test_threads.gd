extends "tag_case.gd"

const WORKERS = 4
const ROUNDS = 500


func test_workers_share_one_set_and_its_signals_form_one_history():
	var tags = TagSet.new()
	var history = []
	var record = func(tag, before, after):
		if tag == &"shared":
			history.append([before, after])
	tags.count_changed.connect(record)
	var group = TagGroup.new()
	group.append(tags)
	assert_eq(_in_parallel(_churn.bind(tags, group)), [0, 0, 0, 0])
	assert_eq(tags.count(&"shared"), WORKERS * ROUNDS * 2)
	assert_eq(history.size(), WORKERS * ROUNDS * 3)
	assert_true(range(1, history.size()).all(func(i): return history[i][0] == history[i - 1][1]))


func test_two_sets_may_attack_each_other_at_once():
	var pair = [game.create_set(), game.create_set()]
	var attack = func(worker):
		for i in ROUNDS:
			pair[worker % 2].apply_effect(&"chill", pair[1 - worker % 2])
	_in_parallel(attack)
	assert_eq(pair.map(func(tags): return tags.count(&"state.chill")), [2 * ROUNDS, 2 * ROUNDS])


# Returns how many answers were wrong.
func _churn(worker, tags, group):
	var wrong = 0
	for i in ROUNDS:
		var tag = "shared.w%d.n%d" % [worker, i % 50]
		var own = TagSet.new()
		var query = TagQuery.create(tag)
		var is_right = own.add(tag) and query.matches(own) and tags.add(tag, 2) and tags.has(tag)
		is_right = is_right and tags.remove(tag) and tags.add(tag, 1) and group.find_all(query).size() == 1
		wrong += 0 if is_right else 1
	return wrong


func _in_parallel(work):
	var threads = range(WORKERS).map(func(_i): return Thread.new())
	for worker in WORKERS:
		threads[worker].start(func(): return work.call(worker))
	return threads.map(func(thread): return thread.wait_to_finish())
