extends Control
## Short-lived flourishes: rising words, bursts, arcs and banners. Positions are global.

## Counts the words so far, so that those in quick succession rise side by side.
var _words: int = 0


func show_cue(cue: CombatCue, at: Vector2) -> void:
	if cue.sound != null:
		var speaker: AudioStreamPlayer = AudioStreamPlayer.new()
		speaker.stream = cue.sound
		speaker.bus = cue.bus
		speaker.finished.connect(speaker.queue_free)
		add_child(speaker)
		speaker.play()
	if cue.picture != null:
		burst(cue.picture, at, cue.picture_size)
	if not cue.words.is_empty():
		say(tr(cue.words), at - Vector2(0, 44), &"accent", 28)
	if cue.scene != null:
		var effect: Node = cue.scene.instantiate()
		effect.set(&"position", at - global_position)
		add_child(effect)
		effect.create_tween().tween_callback(effect.queue_free).set_delay(cue.lifetime)


## `colour` names one of the theme's `Palette`.
func say(words: String, at: Vector2, colour: StringName, font_size: int = 22, icon: Texture2D = null) -> void:
	var label: Button = Button.new()
	label.theme_type_variation = &"Floater"
	label.text = words
	label.icon = icon
	label.disabled = true
	label.focus_mode = FOCUS_NONE
	label.add_theme_color_override(&"font_disabled_color", get_theme_color(colour, &"Palette"))
	label.add_theme_constant_override(&"icon_max_width", 28)
	label.add_theme_font_size_override(&"font_size", font_size)
	_words += 1
	_add(label, at + Vector2((_words % 3 - 1) * 22, 0))
	var tween: Tween = label.create_tween().set_parallel()
	tween.tween_property(label, "position:y", label.position.y - 120, 0.9)
	tween.tween_property(label, "scale", Vector2.ONE, 0.12).from(Vector2.ONE * 1.5)
	tween.tween_property(label, "modulate:a", 0.0, 0.25).set_delay(0.65)
	tween.finished.connect(label.queue_free)


## Bursts one of the theme's `Icons`, or the stand-in of that name.
func flash(motif: String, at: Vector2, width: float = 135.0) -> void:
	burst(CombatArt.icon("", [motif], self), at, width)


func burst(texture: Texture2D, at: Vector2, width: float) -> void:
	var picture: TextureRect = TextureRect.new()
	picture.texture = texture
	picture.expand_mode = TextureRect.EXPAND_IGNORE_SIZE
	picture.custom_minimum_size = texture.get_size() * width / texture.get_width()
	picture.rotation = randf_range(-0.5, 0.5)
	_add(picture, at)
	var tween: Tween = picture.create_tween().set_parallel().set_trans(Tween.TRANS_CUBIC).set_ease(Tween.EASE_OUT)
	tween.tween_property(picture, "scale", Vector2.ONE, 0.3).from(Vector2.ONE * 0.3)
	tween.tween_property(picture, "modulate:a", 0.0, 0.25).set_delay(0.12)
	tween.finished.connect(picture.queue_free)


func arc(from: Vector2, to: Vector2) -> void:
	var line: Line2D = Line2D.new()
	line.width = 6
	line.default_color = get_theme_color(&"guard", &"Palette")
	line.antialiased = true
	for step: int in 11:
		var rise: float = sin(PI * step / 10) * (50 + step % 2 * 26)
		line.add_point(from.lerp(to, step / 10.0) - Vector2(0, rise) - global_position)
	add_child(line)
	line.create_tween().tween_property(line, "modulate:a", 0.0, 0.5).finished.connect(line.queue_free)


func banner(words: String) -> void:
	var label: Label = Label.new()
	label.theme_type_variation = &"Heading"
	label.text = words
	_add(label, global_position + size * Vector2(0.5, 0.17))
	var tween: Tween = label.create_tween()
	tween.tween_property(label, "modulate:a", 1.0, 0.15).from(0.0)
	tween.tween_property(label, "modulate:a", 0.0, 0.3).set_delay(0.5)
	tween.finished.connect(label.queue_free)


func _add(control: Control, centre: Vector2) -> void:
	control.mouse_filter = MOUSE_FILTER_IGNORE
	add_child(control)
	control.reset_size()
	control.pivot_offset = control.size / 2
	control.position = centre - global_position - control.pivot_offset
