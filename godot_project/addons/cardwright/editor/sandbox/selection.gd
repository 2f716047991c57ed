@tool
extends VBoxContainer
## Has the user pick, in order, the cards that a card or an ability takes.

## The command has its `cards`, and the rules allow it.
signal confirmed(command: Dictionary)

const Look: GDScript = preload("../widgets/look.gd")
const Row: GDScript = preload("../widgets/row.gd")
const RowList: GDScript = preload("../widgets/row_list.gd")
const Wording: GDScript = preload("wording.gd")

var heading: Label
var list: RowList = RowList.new(_make_row)
## Why the cards picked so far will not do.
var verdict: Label
var confirm: Button

var _session: CombatSession
var _command: Dictionary
var _candidates: Array
var _picked: Array[int] = []


func _init() -> void:
	heading = Look.paragraph(self)
	Look.fill(self, list)
	list.clicked.connect(toggle)
	list.gui_input.connect(_on_list_input)
	var bar: HBoxContainer = Look.bar(self)
	verdict = Look.paragraph(bar, "", &"warning")
	Look.button(bar, "Cancel", &"", "", hide).size_flags_vertical = SIZE_SHRINK_CENTER
	confirm = Look.button(bar, "Play", &"", "", func() -> void: confirmed.emit(_with_cards()))
	confirm.size_flags_vertical = SIZE_SHRINK_CENTER


## [param offered] is the `selection` of the card's or the ability's view.
func ask(session: CombatSession, command: Dictionary, offered: Dictionary) -> void:
	_session = session
	_command = command
	_candidates = offered.candidates
	_picked = []
	var amount: String = Look.counted(offered.maximum, "card")
	if offered.minimum < offered.maximum:
		amount = "%d to %s" % [offered.minimum, amount]
	heading.text = "%s: pick %s" % [offered.prompt if offered.prompt else Wording.command(session, command), amount]
	list.selected = -1
	show()
	list.grab_focus()
	_judge()


func toggle(index: int) -> void:
	if _candidates[index] in _picked:
		_picked.erase(_candidates[index])
	else:
		_picked.append(_candidates[index])
	_judge()


func _with_cards() -> Dictionary:
	return _command.merged({cards = _picked.duplicate()})


func _judge() -> void:
	var result: CombatResult = _session.check(_with_cards())
	confirm.disabled = not result.ok
	verdict.text = Look.sentence(result.message) if _picked else ""
	list.show_rows(_candidates.size())


func _on_list_input(event: InputEvent) -> void:
	if event.is_action_pressed(&"ui_cancel"):
		hide()
	elif event.is_action_pressed(&"ui_select") and list.selected >= 0:
		toggle(list.selected)
	elif event.is_action_pressed(&"ui_accept") and not confirm.disabled:
		confirm.pressed.emit()


func _make_row(index: int) -> Row:
	var card: CombatCard = _session.get_card(_candidates[index])
	var row: Row = Row.new(card.name, card.description.text) if card else Row.new("A card")
	var place: int = _picked.find(_candidates[index])
	row.badge = str(place + 1) if place >= 0 else " "
	row.title_tone = &"font" if place >= 0 else &"dim"
	return row
