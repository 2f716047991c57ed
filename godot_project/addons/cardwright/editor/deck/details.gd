@tool
extends HBoxContainer
## Under the lists: the selected card in full, and the deck's cost curve.

signal card_requested(id: String)

const BarChart: GDScript = preload("../widgets/bar_chart.gd")
const Look: GDScript = preload("../widgets/look.gd")
const Subject: GDScript = preload("../subject.gd")

var curve: BarChart = BarChart.new()
var text: RichTextLabel = RichTextLabel.new()

var _subject: Subject
var _card_id: String
var _open_button: Button


func _init(subject: Subject = null) -> void:
	_subject = subject
	custom_minimum_size.y = Look.scaled(112)
	text.selection_enabled = true
	Look.fill(self, text, 3)
	_open_button = Look.button(self, "", &"Edit", "Edit the card", func() -> void: card_requested.emit(_card_id))
	_open_button.size_flags_vertical = SIZE_SHRINK_BEGIN
	var side: Control = Look.fill(self, VBoxContainer.new(), 2)
	side.add_theme_constant_override(&"separation", 0)
	Look.label(side, "Cards by cost", &"dim").horizontal_alignment = HORIZONTAL_ALIGNMENT_CENTER
	Look.fill(side, curve)


## With no id, it shows how to use the lists.
func show_card(id: String) -> void:
	var card: Dictionary = _subject.index().get_card(id)
	_card_id = id
	_open_button.disabled = card.is_empty()
	text.clear()
	if card.is_empty():
		text.push_color(Look.color(&"dim"))
		text.add_text(
			"Drag cards between the lists, or double-click one. A right click shows its moves and their keys."
		)
		return
	text.push_font(get_theme_font(&"bold", &"EditorFonts"))
	text.add_text(card.name)
	text.pop()
	text.push_color(Look.color(&"dim"))
	text.add_text("   " + " · ".join(["cost " + card.cost] + card.tags))
	text.pop()
	text.add_text("\n" + card.text)


func show_curve(groups: Array[Dictionary]) -> void:
	var index: CombatIndex = _subject.index()
	var copies: Dictionary[String, int] = {}
	for group: Dictionary in groups:
		for id: String in group.cards:
			copies[id] = copies.get(id, 0) + group.cards[id]
	var counts: PackedFloat64Array = []
	for cost: String in index.get_card_costs():
		var count: int = 0
		for id: String in index.find_cards("", "", cost):
			count += copies.get(id, 0)
		counts.append(count)
	curve.show_bars(index.get_card_costs(), counts)
