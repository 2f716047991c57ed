@tool
extends VBoxContainer
## The cards that can be added, with their search and filters: the whole catalogue, or only the reserve.

const Look: GDScript = preload("../widgets/look.gd")
const Row: GDScript = preload("../widgets/row.gd")
const RowList: GDScript = preload("../widgets/row_list.gd")
const TagPicker: GDScript = preload("../tags/picker.gd")

const ANY_COST: String = "Any cost"

var list: RowList = RowList.new(_make_row, true)
var search: LineEdit
var cost: OptionButton
## The whole catalogue, or else only the reserve.
var scope: OptionButton
## The reserve: for each card, how many of the owned copies are in no group.
var copies: Dictionary

var _index: CombatIndex
var _picture_of: Callable
var _shown: PackedStringArray = []
var _tag: String
var _tag_button: Button


## [param picture_of] gives the thumbnail of a card, or null.
func _init(picture_of: Callable = Callable()) -> void:
	_picture_of = picture_of
	var heading: HBoxContainer = Look.bar(self)
	scope = Look.chooser(heading, "Every card, or only those that the run starts with", 100, apply_filters)
	Look.offer(scope, ["All cards", "Reserve"])
	search = Look.search_box(heading, "Search", apply_filters)
	search.gui_input.connect(_on_search_input)
	var filters: HBoxContainer = Look.bar(self)
	_tag_button = Look.button(filters, "Any tag", &"AnimationFilter", "Show only cards with a tag", _pick_tag)
	_tag_button.text_overrun_behavior = TextServer.OVERRUN_TRIM_ELLIPSIS
	_tag_button.alignment = HORIZONTAL_ALIGNMENT_LEFT
	_tag_button.size_flags_horizontal = SIZE_EXPAND_FILL
	cost = Look.chooser(filters, "Show only cards of one cost", 100, apply_filters)
	Look.fill(self, list)


## A deck that was saved from a session owns what it lists, so it cannot take other cards.
func show_cards(index: CombatIndex, reserve: Dictionary, takes_any_card: bool) -> void:
	_index = index
	copies = reserve
	scope.disabled = not takes_any_card
	if scope.disabled:
		scope.select(1)
	var costs: Array = Array(index.get_card_costs()).map(func(own: String) -> String: return "Cost " + own)
	Look.offer(cost, [ANY_COST] + costs)
	apply_filters()


func filter_by_tag(tag: String) -> void:
	_tag = tag
	_tag_button.text = tag if tag else "Any tag"
	apply_filters()


func apply_filters() -> void:
	var selected: String = card_at(list.selected)
	_shown = []
	for id: String in _index.find_cards(search.text, _tag, cost.text.get_slice(" ", 1) if cost.selected > 0 else ""):
		if scope.selected == 0 or id in copies:
			_shown.append(id)
	list.placeholder = "No card matches."
	if copies.is_empty() and scope.selected > 0:
		list.placeholder = "Every card that the run starts with is in the deck. Drop one here to take it out."
	list.show_rows(_shown.size())
	if selected in _shown:
		list.selected = _shown.find(selected)


## Empty if there is no such row.
func card_at(index: int) -> String:
	return _shown[index] if index >= 0 and index < _shown.size() else ""


func _make_row(index: int) -> Row:
	var card: Dictionary = _index.get_card(_shown[index])
	var row: Row = Row.new(card.name, card.text, "×%d" % copies[card.id] if card.id in copies else "")
	if card.id not in copies:
		row.tooltip = (
			"%s\n%s\nThe reserve has none. Adding it also adds one to the run's starting cards."
			% [card.name, card.text]
		)
	row.has_frame = true
	row.picture = _picture_of.call(card.id)
	row.badge = card.cost
	return row


func _pick_tag() -> void:
	TagPicker.new(_index.get_card_tags(), filter_by_tag, "Any tag").open_under(_tag_button)


func _on_search_input(event: InputEvent) -> void:
	if list.count > 0 and (event.is_action_pressed(&"ui_down") or event.is_action_pressed(&"ui_text_submit")):
		list.grab_focus()
		list.select(0)
		search.accept_event()
