extends "dialog.gd"
## Settings, and the ways out of a run.


func _ready() -> void:
	super()
	%Retry.pressed.connect(_retry)
	%Help.pressed.connect(opened.emit.bind(&"help", &""))
	%Language.pressed.connect(settings.next_language)
	%Pace.pressed.connect(_toggle.bind("brisk"))
	%Window.pressed.connect(_toggle.bind("fullscreen"))
	%Leave.pressed.connect(went.emit.bind(&"title"))


func refresh() -> void:
	%Retry.visible = play.session.check({"type": "retry"}).ok
	%Language.text = Settings.LANGUAGES[settings.get_language()]
	%Pace.text = tr("Pace: brisk") if settings.is_on("brisk") else tr("Pace: steady")
	%Window.text = tr("Full screen: on") if settings.is_on("fullscreen") else tr("Full screen: off")


func _toggle(switch: String) -> void:
	settings.toggle(switch)
	refresh()


func _retry() -> void:
	play.submit({"type": "retry"})
	_close()
