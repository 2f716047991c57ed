@tool
extends "../field.gd"
## A list of tags, side by side. A click on one removes it.

var add_button: Button
var chips: Array[Button] = []

var _flow: HFlowContainer = HFlowContainer.new()


func _build() -> void:
	add_child(_flow)
	add_button = Look.small_button(_flow, &"Add", "Add a tag", func() -> void: add(add_button))


func add(anchor: Control) -> void:
	var taken: Array = value.map(str) if value else []
	var append: Callable = func(tag: String) -> void: context.insert(path + [taken.size()], tag)
	NewValues.ask_for_name(context, shape.element(), anchor, append, taken)


func _show() -> void:
	var tags: Array = value if value else []
	while chips.size() > tags.size():
		_discard(chips.pop_back())
	for index: int in tags.size():
		if index == chips.size():
			chips.append(Look.button(_flow, "Tag", &"Close", "Remove this tag", context.remove.bind(path + [index])))
			chips[index].icon_alignment = HORIZONTAL_ALIGNMENT_RIGHT
			chips[index].add_theme_constant_override(&"icon_max_width", int(Look.scaled(10)))
			_flow.move_child(chips[index], index)
		chips[index].text = str(tags[index])
