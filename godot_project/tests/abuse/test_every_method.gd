extends "abuse_case.gd"

## Our objects that methods have returned, by class.
var _met = {}
var _called = {}
var _call_count = 0
var _faults = []


func test_every_method_answers_any_arguments_in_every_state():
	for make in makers():
		_abuse_all(make)
	for class_id in our_classes():
		for method in methods_of(class_id).filter(is_static):
			_abuse(class_id, func(): return null, method)
	var is_untried = func(class_id):
		return methods_of(class_id).any(func(own): return [class_id, own.name] not in _called)
	var found = _met.keys().filter(is_untried)
	while found:
		for class_id in found:
			_abuse_all(func(): return _met[class_id])
		found = _met.keys().filter(is_untried)

	assert_eq(_faults.slice(0, 10), [])
	assert_eq(our_classes().filter(is_untried), [], "no call returned one; add it to makers() or to values.gd")
	assert_true(_called.size() > 200)
	print("%d calls of %d methods of %d classes" % [_call_count, _called.size(), our_classes().size()])


func _abuse_all(make):
	var sample = make.call()
	# So that no later answer, such as an endless simulation, is kept instead.
	_met.get_or_add(sample.get_class(), sample)
	for method in methods_of(sample.get_class()):
		if not is_static(method):
			_abuse(sample.get_class(), make, method)


## Each parameter in turn takes every value, while the others keep one that fits.
func _abuse(class_id, make, method):
	var subject = make.call()
	var fitting = method.args.map(values.fitting)
	var usual = fitting.map(func(options): return options[0])
	var typed = []
	var mistyped = [usual + [1]]
	for index in usual.size():
		var with = func(value): return usual.slice(0, index) + [value] + usual.slice(index + 1)
		typed += (values.extreme(method.args[index]) + fitting[index]).map(with)
		mistyped += values.mistyped(method.args[index]).map(with)
	for arguments in typed + [usual]:
		_try(call_typed, class_id, subject, method, arguments)
	# A wrong type is turned away before the state can matter, so one state will do.
	if [class_id, method.name] not in _called:
		for arguments in mistyped + [[], usual] + typed:
			_try(call_untyped, class_id, subject, method, arguments)
	_called[[class_id, method.name]] = true
	allow_pushed_errors()


func _try(how, class_id, subject, method, arguments):
	var before = subject.state_hash() if subject is CombatSession else ""
	var answer = how.call(class_id, subject, method, arguments)
	_call_count += 1
	var fault = fault_in(answer)
	if before and answer is CombatResult and not answer.ok and subject.state_hash() != before:
		fault = "a refusal changed the state"
	if fault:
		_faults.append("%s.%s: %s" % [class_id, method.name, fault.left(200)])
	for object in ours_in(answer):
		_met.get_or_add(object.get_class(), object)
