extends "screen.gd"
## The first screen.


func _ready() -> void:
	%Continue.pressed.connect(went.emit.bind(&"saved_run"))
	%NewRun.pressed.connect(went.emit.bind(&"new_run"))
	%Help.pressed.connect(opened.emit.bind(&"help", &""))
	%Language.pressed.connect(settings.next_language)
	%Quit.pressed.connect(get_tree().quit)


func refresh() -> void:
	%Continue.visible = play.has_save()
	%Language.text = Settings.LANGUAGES[settings.get_language()]


func get_scenery() -> String:
	return "shore"
