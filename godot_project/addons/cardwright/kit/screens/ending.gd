extends CombatScreen
## The end of a run, won or lost.


func _ready() -> void:
	%Retry.pressed.connect(give.bind({"type": "retry"}))
	%NewRun.pressed.connect(game.start_run)
	%Title.pressed.connect(game.show_title)


func refresh() -> void:
	%Retry.visible = play.is_lost() and play.session.check({"type": "retry"}).ok
	%Heading.text = tr("Defeat") if play.is_lost() else tr("Victory")
	%Story.text = tr("Your run ends here.") if play.is_lost() else tr("You have come to the end of the road.")
	%Summary.text = tr("Seed {seed}").format({"seed": play.session.get_run().seed})
	var course: CombatCourse = play.session.get_course()
	if course != null:
		var figures: Dictionary = {"stop": mini(course.stop + 1, course.stops.size()), "stops": course.stops.size()}
		%Summary.text = "%s · %s" % [tr("Stop {stop} of {stops}").format(figures), %Summary.text]


func get_scenery() -> Texture2D:
	return get_theme_scenery(&"defeat" if play.is_lost() else &"victory")
