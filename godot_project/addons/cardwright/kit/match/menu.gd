extends "../dialogs/dialog.gd"
## Settings, and the ways out of a match.


func _ready() -> void:
	super()
	%Concede.pressed.connect(_concede)
	%Compendium.pressed.connect(game.open_dialog.bind(&"compendium"))
	%Language.pressed.connect(game.settings.next_language)
	%Pace.pressed.connect(_toggle.bind("brisk"))
	%Window.pressed.connect(_toggle.bind("fullscreen"))
	%Leave.pressed.connect(game.show_title)


func refresh() -> void:
	%Concede.visible = play.seat.check({"type": "concede"}).ok
	%Language.text = game.settings.get_language_name()
	%Language.visible = game.settings.get_languages().size() > 1
	%Pace.text = tr("Pace: brisk") if game.settings.is_on("brisk") else tr("Pace: steady")
	%Window.text = tr("Full screen: on") if game.settings.is_on("fullscreen") else tr("Full screen: off")


func _toggle(switch: String) -> void:
	game.settings.toggle(switch)
	refresh()


func _concede() -> void:
	play.submit({"type": "concede"})
	_close()
