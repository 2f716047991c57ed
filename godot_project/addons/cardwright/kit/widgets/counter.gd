extends "hinted_button.gd"
## A number with a picture or a name: a pile of cards, or a resource.

const Lore := preload("../lore.gd")

var count: float = 0.0:
	set(value):
		count = value
		%Count.text = Lore.number(count)
		self_modulate.a = 1.0 if count > 0 or icon == null else 0.5


## Shows what a command would leave. `pool` is a resource of [member CombatPreview.actors], or empty for none.
func show_forecast(pool: Dictionary) -> void:
	count = count
	if not pool.is_empty() and (pool.minimum != pool.before or pool.maximum != pool.before):
		%Count.text += "  ›  " + Lore.number(pool.minimum)
		%Count.text += "" if pool.minimum == pool.maximum else "–" + Lore.number(pool.maximum)


func set_caption(words: String) -> void:
	%Caption.text = words


func get_centre() -> Vector2:
	return get_global_rect().get_center()
