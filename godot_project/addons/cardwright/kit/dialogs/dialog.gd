extends CombatScreen
## Lies over a screen, and keeps the mouse and all shortcuts from it. Its scene has a `%Close` button.

const Grid := preload("../widgets/grid.gd")
const HintedButton := preload("../widgets/hinted_button.gd")


func _ready() -> void:
	%Close.pressed.connect(_close)
	if has_node("%Veil"):
		%Veil.color = Color(get_theme_color(&"veil", &"Palette"), %Veil.color.a)


func _shortcut_input(_event: InputEvent) -> void:
	accept_event()


func _close() -> void:
	game.close_dialog()


## Adds a heading and a grid under it to a column. The heading is the grid's sibling, and is hidden until it has text.
func _add_section(column: Container) -> Grid:
	var heading: Label = Label.new()
	heading.theme_type_variation = &"Subheading"
	heading.auto_translate_mode = AUTO_TRANSLATE_MODE_DISABLED
	heading.hide()
	column.add_child(heading)
	var grid: Grid = Grid.new()
	grid.theme_type_variation = &"CardGrid"
	column.add_child(grid)
	return grid


func _name_section(grid: Grid, words: String) -> void:
	var heading: Label = grid.get_parent().get_child(grid.get_index() - 1)
	heading.text = words
	if grid.alignment == FlowContainer.ALIGNMENT_CENTER:
		heading.horizontal_alignment = HORIZONTAL_ALIGNMENT_CENTER
	heading.show()
