extends "screen.gd"
## The end of a run, won or lost.


func _ready() -> void:
	%Retry.pressed.connect(_command.bind({"type": "retry"}))
	%NewRun.pressed.connect(went.emit.bind(&"new_run"))
	%Title.pressed.connect(went.emit.bind(&"title"))


func refresh() -> void:
	var run: CombatRun = play.session.get_run()
	var course: CombatCourse = play.session.get_course()
	%Retry.visible = run.is_over
	if run.is_over:
		%Heading.text = tr("The tide takes you")
		%Story.text = tr("Your lamp hisses out. Somewhere beyond the rocks, a ship is still looking for the shore.")
	else:
		%Heading.text = tr("The light is lit")
		%Story.text = tr("The beam sweeps the water, and one by one the boats of Saltwick turn for home.")
	var stops: int = course.stops.size()
	var figures: Dictionary = {"stop": mini(course.stop + 1, stops), "stops": stops, "seed": run.seed}
	%Summary.text = tr("Stop {stop} of {stops} · Seed {seed}").format(figures)


func get_scenery() -> String:
	return "gale" if play.session.get_run().is_over else "dawn"
