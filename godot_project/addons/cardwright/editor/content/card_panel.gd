@tool
extends VBoxContainer
## A card and its upgrade as the game draws them, and the ways to get it into play.

signal sandbox_requested(id: String, upgrades: PackedStringArray)
signal picture_dropped(path: String)

const DeckEdits: GDScript = preload("../deck/edits.gd")
const Look: GDScript = preload("../widgets/look.gd")
const Pictures: GDScript = preload("../project/pictures.gd")
const Subject: GDScript = preload("../subject.gd")

## The most that a card is enlarged, on top of the editor's own scale.
const MOST_ZOOM: float = 1.25
## Under this, two cards side by side would be hard to read.
const LEAST_ZOOM: float = 0.85

## The card, then its upgrade. They are made when first needed.
var views: Array[CombatCardView] = []
var add_button: Button
var try_button: Button
## Chooses which of the two is tried, and which is shown where they do not fit side by side.
var upgrade_toggle: CheckButton = CheckButton.new()
var note: Label

var _subject: Subject
var _deck_edits: DeckEdits
var _id: String
var _cards: Array[CombatCard] = []
var _table: Control = Control.new()


func _init(subject: Subject = null, deck_edits: DeckEdits = null) -> void:
	_subject = subject
	_deck_edits = deck_edits
	# Otherwise the editor's fonts and styles would fill in for those that the card's theme leaves out.
	_table.theme = ThemeDB.get_default_theme()
	add_child(_table)
	_table.resized.connect(_lay_out)
	_table.tooltip_text = "Drop a picture here to make it the card's art"
	Pictures.take_drops(_table, picture_dropped.emit)
	upgrade_toggle.text = "Upgraded"
	upgrade_toggle.toggled.connect(_lay_out.unbind(1))
	add_child(upgrade_toggle)
	add_button = Look.button(self, "Add to Deck", &"Add", "", func() -> void: add_card(_id))
	try_button = Look.button(self, "Try in Sandbox", &"Play", "", _try_card)
	note = Look.paragraph(self, "", &"dim")


## [param content] is the last good revision, or null. [param copies] is how many the open deck holds.
func show_card(content: CombatContent, id: String, copies: int) -> void:
	_id = id
	_cards = []
	if content and content.describe_card(id):
		_cards.append(content.describe_card(id))
		if content.describe_upgraded_card(id, [id + "+"]):
			_cards.append(content.describe_upgraded_card(id, [id + "+"]))
	while views.size() < _cards.size():
		_add_view()
	for index: int in _cards.size():
		views[index].card = _cards[index]
	_lay_out()
	var obstacle: String = _subject.obstacle()
	if obstacle.is_empty() and _subject.index().get_card(id).is_empty():
		obstacle = "%s does not have this card." % _subject.title() if _cards else "It is drawn once it has no errors."
	add_button.disabled = not obstacle.is_empty()
	try_button.disabled = add_button.disabled
	add_button.tooltip_text = "Add it to " + (_subject.title() if _subject.deck else "the run's starting cards")
	try_button.tooltip_text = "Start a fight with it in hand"
	_tell(obstacle if obstacle else "The deck holds %d." % copies if copies > 0 else "", &"dim")


func add_card(id: String) -> void:
	var refusal: String = _deck_edits.add_anywhere(id)
	if refusal:
		_tell(refusal, &"error")


## The next card gets new ones.
func forget_views() -> void:
	for view: CombatCardView in views:
		view.queue_free()
	views = []
	_cards = []


func _try_card() -> void:
	var is_upgraded: bool = upgrade_toggle.visible and upgrade_toggle.button_pressed
	sandbox_requested.emit(_id, PackedStringArray([_id + "+"] if is_upgraded else []))


func _add_view() -> void:
	var view: CombatCardView = CombatCardView.create_for_project()
	view.focus_mode = FOCUS_NONE
	_table.add_child(view)
	view.propagate_call(&"set", [&"mouse_filter", MOUSE_FILTER_IGNORE])
	views.append(view)


func _lay_out() -> void:
	var extent: Vector2 = views[0].size if _cards else Vector2.ZERO
	# A card's cost may stand out from its corner.
	var gap: float = Look.scaled(12)
	var fits_both: bool = (_table.size.x - 3 * gap) / 2 >= Look.scaled(extent.x * LEAST_ZOOM)
	upgrade_toggle.visible = _cards.size() > 1
	var shown: Array = range(_cards.size()) if fits_both or _cards.size() < 2 else [int(upgrade_toggle.button_pressed)]
	var room: float = (_table.size.x - gap) / maxi(shown.size(), 1) - gap
	var zoom: float = minf(room / maxf(extent.x, 1), MOST_ZOOM * EditorInterface.get_editor_scale())
	var left: float = (_table.size.x + gap - shown.size() * (extent.x * zoom + gap)) / 2
	for index: int in views.size():
		views[index].visible = index in shown
		views[index].pivot_offset = Vector2.ZERO
		views[index].scale = Vector2.ONE * maxf(zoom, 0.1)
		views[index].position = Vector2(left + shown.find(index) * (extent.x * zoom + gap), gap).round()
	_table.custom_minimum_size.y = ceilf(extent.y * zoom + 2 * gap) if _cards else 0.0


func _tell(message: String, tone: StringName) -> void:
	note.text = message
	note.visible = not message.is_empty()
	Look.tint(note, tone)
