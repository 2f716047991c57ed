extends "../abuse/test_every_method.gd"
## Gives every method bad arguments in an exported game. In a browser, a panic would end it.


## What went wrong.
func try_all(parent):
	_scratch_path = "user://scratch"
	parent.add_child(self)
	Engine.print_error_messages = false
	before_each()
	test_every_method_answers_any_arguments_in_every_state()
	after_each()
	Engine.print_error_messages = true
	queue_free()
	return _failures


func repository_path(relative = ""):
	return "res://" + relative


## The editor's watcher reads the disk on a thread, and a game has no use for it.
func our_classes():
	return super().filter(func(own): return own not in ["CombatWatcher", "CombatIndex", "CombatEdit", "CombatLayout"])


func makers():
	return super().filter(func(make): return make != _watcher and make.call() != null)


func allow_pushed_errors():
	pass


func _caller():
	return "refusals"
