extends BaseButton
## What card and actor views share. The mouse moves the focus, so that it and a controller point in the same way.

const _THEME: Theme = preload("theme.tres")


func _notification(what: int) -> void:
	if what == NOTIFICATION_ENTER_TREE:
		_follow_parent_theme()
	if what == NOTIFICATION_MOUSE_ENTER and focus_mode != FOCUS_NONE:
		grab_focus()
	elif what == NOTIFICATION_MOUSE_EXIT and has_focus():
		release_focus()
	elif what in [NOTIFICATION_TRANSLATION_CHANGED, NOTIFICATION_ENTER_TREE] and is_node_ready():
		# Godot does not let children come and go while it passes a notification down.
		_translate.call_deferred()


## What a tooltip should say. Each entry has a `title`, a `text` and perhaps an `icon`.
func explain() -> Array[Dictionary]:
	return []


func _get_tooltip(_position: Vector2) -> String:
	var lines: Array = explain().map(func(entry: Dictionary) -> String: return "%s\n%s" % [entry.title, entry.text])
	return "\n\n".join(lines)


## The addon's theme only stands in for one that a parent may have. A scene that is being edited keeps it.
func _follow_parent_theme() -> void:
	var parent: Control = get_parent_control()
	if theme == _THEME and parent != null and not is_part_of_edited_scene():
		if parent.has_theme_stylebox(&"panel", &"CombatCardFrame"):
			theme = null


## Shows its texts again, in the language that is set now.
func _translate() -> void:
	pass


## One line for each number that something has changed, such as "6 base, +2 Strength = 8".
static func _accounts(description: Dictionary) -> PackedStringArray:
	var lines: PackedStringArray = []
	for number: Dictionary in description.numbers:
		if number.account != null and not number.account.terms.is_empty():
			lines.append(number.account.text)
	return lines


static func _number(value: float) -> String:
	return String.num(value, 4).trim_suffix(".0")
