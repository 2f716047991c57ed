extends "abuse_case.gd"

const WORKERS = 4
const CALLS = 120


## Each object in turn is called by all workers at once, and is passed to the others as an argument too.
func test_workers_call_every_method_of_shared_objects_at_once():
	var call_count = 0
	for subject in _subjects():
		var class_id = subject.get_class()
		var plans = methods_of(class_id).map(_plan.bind(subject))
		if plans.is_empty():
			continue
		typed_caller(class_id)
		var threads = range(WORKERS).map(func(_worker): return Thread.new())
		for worker in WORKERS:
			threads[worker].start(_work.bind(subject, plans, worker))
		for thread in threads:
			assert_eq(thread.wait_to_finish(), [], class_id)
		call_count += WORKERS * CALLS
		if subject is CombatSession:
			assert_eq(CombatSession.restore(subject.save_text()).state_hash(), subject.state_hash())
		allow_pushed_errors()
	print("%d calls from %d threads" % [call_count, WORKERS])


## One in each state, and one of each class that their getters lead to.
func _subjects():
	var subjects = makers().map(func(make): return make.call())
	var classes = subjects.map(func(subject): return subject.get_class())
	for subject in subjects:
		for method in methods_of(subject.get_class()):
			if method.name.begins_with("get_") and method.args.is_empty():
				for found in ours_in(subject.call(method.name)):
					if found.get_class() not in classes:
						classes.append(found.get_class())
						subjects.append(found)
	return subjects


func _plan(method, subject):
	var fitting = func(parameter):
		return values.fitting(parameter) + ([subject] if subject.is_class(parameter.class_name) else [])
	return {"method": method, "fitting": method.args.map(fitting), "extreme": method.args.map(values.extreme)}


func _work(subject, plans, worker):
	var dice = RandomNumberGenerator.new()
	dice.seed = worker
	var faults = []
	for turn in CALLS:
		var plan = plans[(turn + worker * dice.randi_range(0, 1)) % plans.size()]
		var arguments = []
		for index in plan.fitting.size():
			var options = plan.extreme[index] if plan.extreme[index] and dice.randf() < 0.2 else plan.fitting[index]
			arguments.append(options[dice.randi() % options.size()])
		var how = call_typed if worker % 2 else call_untyped
		var fault = fault_in(how.call(subject.get_class(), subject, plan.method, arguments))
		if fault:
			faults.append("%s: %s" % [plan.method.name, fault])
	return faults
