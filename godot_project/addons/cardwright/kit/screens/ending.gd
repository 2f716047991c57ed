extends CombatScreen
## The end of a run, won or lost.


func _ready() -> void:
	%Retry.pressed.connect(give.bind({"type": "retry"}))
	%NewRun.pressed.connect(game.start_run)
	%Copy.pressed.connect(func() -> void: DisplayServer.clipboard_set(play.session.get_share_code()))
	%Title.pressed.connect(game.show_title)


func refresh() -> void:
	%Retry.visible = play.is_lost() and play.session.check({"type": "retry"}).ok
	%Heading.text = tr("Defeat") if play.is_lost() else tr("Victory")
	%Story.text = tr("Your run ends here.") if play.is_lost() else tr("You have come to the end of the road.")
	var parts: PackedStringArray = [describe_place(), tr("Code {code}").format({"code": play.session.get_share_code()})]
	%Summary.text = " · ".join(parts).trim_prefix(" · ")
	var names: Array = game.career.earned.map(func(unlock: CombatUnlock) -> String: return unlock.translated().name)
	%Earned.text = tr("Unlocked: {names}").format({"names": ", ".join(names)})
	%Earned.visible = not names.is_empty()


func get_scenery() -> Texture2D:
	return get_theme_scenery(&"defeat" if play.is_lost() else &"victory")
