@tool
extends VBoxContainer
## Measures, on request, what one more copy of a card would do for the open deck. It fits beside the card.

const Figures: GDScript = preload("figures.gd")
const Launcher: GDScript = preload("../simulate/launcher.gd")
const Look: GDScript = preload("../widgets/look.gd")
const Subject: GDScript = preload("../subject.gd")

var launcher: Launcher
## For each measure: its title, the change, and the change's interval.
var figures: GridContainer = GridContainer.new()
var note: Label

var _card: String
## The card of the launcher's simulation, and that simulation's latest result.
var _measured: String
var _result: CombatSimulationResult


func _init(subject: Subject = null) -> void:
	launcher = Launcher.new(subject, "Measure", 500)
	launcher.button.tooltip_text = "Have a bot play the open deck with and without one more copy of this card"
	launcher.prefers_fight = true
	launcher.more_options = _begin
	launcher.progressed.connect(_take_result)
	Look.label(self, "What one more copy is worth")
	add_child(launcher)
	launcher.count.custom_minimum_size.x = Look.scaled(110)
	figures.columns = 3
	figures.add_theme_constant_override(&"h_separation", int(Look.scaled(6)))
	add_child(figures)
	note = Look.paragraph(self, "", &"dim")
	subject.changed.connect(_refresh)
	visibility_changed.connect(_refresh)


## The figures of the card that was measured last come back with that card.
func show_card(id: String) -> void:
	_card = id
	_refresh()


func _begin() -> Dictionary:
	_measured = _card
	_result = null
	_show_figures()
	return {worth = [_card]}


func _take_result(result: CombatSimulationResult) -> void:
	_result = result
	_show_figures()


func _refresh() -> void:
	if is_visible_in_tree():
		var obstacle: String = launcher.refresh()
		launcher.visible = obstacle.is_empty()
		_show_figures()
		note.text = obstacle if obstacle else note.text


func _show_figures() -> void:
	for cell: Node in figures.get_children():
		cell.free()
	note.text = ""
	var worth: Dictionary = launcher.simulation.get_worth(_card) if _result and _card == _measured else {}
	if worth.is_empty():
		return
	var notes: PackedStringArray = []
	if launcher.is_stale():
		notes.append("The content or the deck has changed since.")
	figures.modulate.a = 0.5 if launcher.is_stale() else 1.0
	if worth.refusal:
		notes.append("It was not added. " + Look.sentence(worth.refusal))
	if worth.fault:
		notes.append("A rule failed, first with seed %s: %s." % [worth.fault.seed, worth.fault.error.message])
	if worth.count > 0:
		for measure: StringName in Figures.measures(_result):
			_add_measure(measure, worth[measure])
		notes.append("%s\n%s." % [Figures.baseline(_result), launcher.describe(_result)])
	note.text = "\n".join(notes)


func _add_measure(measure: StringName, change: Dictionary) -> void:
	var low: float = change.get("low", NAN)
	var high: float = change.get("high", NAN)
	Look.label(figures, Figures.TITLES[measure])
	var value: Label = Look.label(figures, Figures.amount(change.value, measure), Figures.tone(low, high))
	value.horizontal_alignment = HORIZONTAL_ALIGNMENT_RIGHT
	var reach: Label = Look.label(figures, Figures.interval(low, high, measure), &"dim")
	reach.size_flags_horizontal = SIZE_EXPAND_FILL
	reach.text_overrun_behavior = TextServer.OVERRUN_TRIM_ELLIPSIS
	reach.tooltip_text = reach.text + " is the 95% interval. If it includes 0, the change may be chance."
	reach.mouse_filter = MOUSE_FILTER_PASS
