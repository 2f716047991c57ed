extends "dialog.gd"
## Shows every card, relic and enemy of the package, a page at a time.

const PAGE_LENGTH: int = 60

var _kind: StringName = &"cards"
var _page: int = 0
var _is_upgraded: bool = false

@onready
var _tabs: Dictionary[StringName, Button] = {&"cards": %CardsTab, &"relics": %RelicsTab, &"entities": %EnemiesTab}


func _ready() -> void:
	super()
	for kind: StringName in _tabs:
		_tabs[kind].pressed.connect(_turn_to.bind(kind, 0))
		_tabs[kind].visible = not _list(kind).is_empty()
	%Page.pressed.connect(func() -> void: _turn_to(_kind, _page + 1))
	%Upgraded.pressed.connect(_toggle_upgrades)


func refresh() -> void:
	var ids: Array = _list(_kind)
	var pages: int = maxi(ceili(float(ids.size()) / PAGE_LENGTH), 1)
	_page %= pages
	for kind: StringName in _tabs:
		_tabs[kind].theme_type_variation = &"ChosenButton" if kind == _kind else &""
	%Page.text = tr("Page {page} of {pages}").format({"page": _page + 1, "pages": pages})
	%Page.visible = pages > 1
	%Upgraded.visible = _kind == &"cards"
	%Upgraded.theme_type_variation = &"TickedButton" if _is_upgraded else &""
	%Entries.fill(ids.slice(_page * PAGE_LENGTH, (_page + 1) * PAGE_LENGTH), _make_entry, true)


func _list(kind: StringName) -> Array:
	var ids: Array = Array(game.content.get_ids(kind))
	for run: CombatRunOutline in game.career.profile.get_runs(game.content) if kind == &"entities" else []:
		ids.erase(String(run.player))
		for hero: Variant in game.content.get_definition(&"runs", run.id).get("heroes", []):
			ids.erase(hero.entityId if hero is Dictionary else hero)
	return ids


func _turn_to(kind: StringName, page: int) -> void:
	_kind = kind
	_page = page
	%Scroll.scroll_vertical = 0
	refresh()


func _toggle_upgrades() -> void:
	_is_upgraded = not _is_upgraded
	refresh()


func _make_entry(id: String) -> Control:
	if _kind == &"relics":
		var relic: CombatStatus = game.content.describe_status(id, &"relic")
		return make_tile(relic.name, relic.description, [CombatArt.of_status(relic, self)], 210)
	if _kind == &"entities":
		var entity: CombatEntity = game.content.describe_entity(id)
		return make_tile(entity.name, "", [CombatArt.of_entity(entity)], 210)
	var upgraded: CombatCard = game.content.describe_upgraded_card(id, [id + "+"]) if _is_upgraded else null
	return make_card(game.content.describe_card(id) if upgraded == null else upgraded)
