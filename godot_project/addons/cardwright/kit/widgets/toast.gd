extends Label
## A line that shows for a moment, such as why a command was refused.

var _fading: Tween


func say(words: String) -> void:
	text = words
	modulate.a = 1.0
	show()
	if _fading != null:
		_fading.kill()
	_fading = create_tween().set_ignore_time_scale()
	_fading.tween_property(self, "modulate:a", 0.0, 0.4).set_delay(2.2)
	_fading.tween_callback(hide)
