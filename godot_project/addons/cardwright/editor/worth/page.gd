@tool
extends "../widgets/page.gd"
## Measures what each card of a set would do for the open deck, and charts that against cost.

## The user wants to edit this card.
signal card_requested(id: String)

const Chart: GDScript = preload("chart.gd")
const Figures: GDScript = preload("figures.gd")
const Launcher: GDScript = preload("../simulate/launcher.gd")
const Row: GDScript = preload("../widgets/row.gd")
const RowList: GDScript = preload("../widgets/row_list.gd")

var launcher: Launcher
## Narrows the set before it is measured.
var search: LineEdit
var measure: OptionButton
var chart: Chart = Chart.new()
## The best card first.
var list: RowList = RowList.new(_make_row, true)
var note: Label

var _result: CombatSimulationResult
var _table: Dictionary
var _measure: StringName
## It stays selected as the order changes.
var _selected_id: String


func _init(shown: Subject = null) -> void:
	super(shown)
	launcher = Launcher.new(subject, "Measure", 300)
	launcher.count.tooltip_text = "For each card"
	launcher.prefers_fight = true
	launcher.more_options = _begin
	launcher.progressed.connect(_take_result)
	body.add_child(launcher)
	search = Look.search_box(launcher.bar, "All cards", _count_cards)
	search.tooltip_text = "Measure only the cards with these words in their id, name, text or tags"
	search.custom_minimum_size.x = Look.scaled(110)
	launcher.bar.move_child(search, 0)
	var split: Control = Look.fill(body, HSplitContainer.new())
	var left: Control = Look.fill(split, VBoxContainer.new(), 1.9)
	var heading: HBoxContainer = Look.bar(left)
	Look.label(heading, "One more copy changes")
	measure = Look.chooser(heading, "What the chart shows", 120, _show_table)
	Look.offer(measure, [Figures.TITLES[&"health"]])
	Look.fill(left, chart)
	Look.fill(split, list)
	note = Look.paragraph(body, "", &"dim")
	chart.chosen.connect(list.select)
	chart.activated.connect(_request)
	list.activated.connect(_request)
	list.selection_changed.connect(_on_selected)


func _refresh() -> String:
	var obstacle: String = launcher.refresh()
	if obstacle.is_empty():
		_count_cards()
		_show_note()
	return obstacle


func _cards() -> PackedStringArray:
	return subject.index().find_cards(search.text, "", "")


func _count_cards() -> void:
	var count: int = _cards().size()
	launcher.button.disabled = count == 0 and not launcher.is_running()
	list.placeholder = "Measure has a bot play the deck with one more copy of each of %s." % Look.counted(count, "card")


func _begin() -> Dictionary:
	_result = null
	_table = {}
	list.show_rows(0)
	chart.show_table({}, _measure)
	_show_note()
	return {worth = _cards()}


func _take_result(result: CombatSimulationResult) -> void:
	if _result == null:
		Look.offer(measure, Figures.measures(result).map(func(own: StringName) -> String: return Figures.TITLES[own]))
		measure.select(0)
	_result = result
	_show_table()


func _show_table() -> void:
	if _result == null:
		return
	_measure = Figures.measures(_result)[measure.selected]
	_table = launcher.simulation.get_worth_table(_measure)
	list.show_rows(_table.id.size())
	list.selected = _table.id.find(_selected_id)
	chart.show_table(_table, _measure)
	chart.selected = list.selected
	_show_note()


func _show_note() -> void:
	note.text = "%s.\n%s" % [launcher.describe(_result), Figures.baseline(_result)] if _result else ""
	if _result and launcher.is_stale():
		note.text = "The content or the deck has changed since. " + note.text
	Look.tint(note, &"warning" if _result and launcher.is_stale() else &"dim")


func _on_selected() -> void:
	_selected_id = _table.id[list.selected]
	chart.selected = list.selected


func _request(index: int) -> void:
	card_requested.emit(_table.id[index])


func _make_row(index: int) -> Row:
	var row: Row = Row.new(_table.name[index])
	row.badge = _table.cost[index]
	if is_nan(_table.value[index]):
		row.title_tone = &"dim"
		row.detail = "Not added: " + _table.refusal[index]
		return row
	row.trailing = Figures.amount(_table.value[index], _measure)
	row.trailing_tone = Figures.tone(_table.low[index], _table.high[index])
	row.detail = Figures.interval(_table.low[index], _table.high[index], _measure)
	if _table.outlier[index]:
		row.detail = "%s · %s" % [_table.outlier[index].capitalize(), row.detail]
		row.detail_tone = &"warning"
		row.tooltip = "%s is unusually %s for its cost." % [row.title, _table.outlier[index]]
	if _table.fault[index]:
		row.detail = "A rule failed: " + _table.fault[index]
		row.detail_tone = &"error"
	return row
