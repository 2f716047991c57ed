extends "../abuse/test_every_method.gd"
## Gives every method bad arguments in an exported game. In a browser, a panic would end it.

const EDITORS = ["CombatWatcher", "CombatIndex", "CombatEdit", "CombatFiles", "CombatScenario"]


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


## A game has no use for the editor's classes, and the web's library lacks them.
func our_classes():
	return super().filter(func(own): return own not in EDITORS)


func makers():
	var is_for_games = func(made): return made != null and made.get_class() not in EDITORS
	return super().filter(func(make): return make not in [_watcher, _staging] and is_for_games.call(make.call()))


func allow_pushed_errors():
	pass


func _caller():
	return "refusals"
