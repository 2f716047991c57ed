@icon("../icons/actor.svg")
class_name CombatActorView
extends "view.gd"
## Draws an actor: its figure, name, health, block, statuses and intent.
##
## Instantiate `actor_view.tscn`, or inherit from it. Once it is in the tree, give it an actor with [method enter] or
## [method show_actor]. It is a button, so that it can be aimed at.

const _STATUS_SCENE: PackedScene = preload("status_badge.tscn")

## The resource that the bar shows.
@export var bar_resource: String = "health"
## The resource that the badge beside the bar shows, while it is above zero.
@export var badge_resource: String = "block"

## The actor's id.
var id: String
## Its definition.
var entity: String
## The path of its picture.
var art: String
## By id, each with `current` and `maximum`, as far as the events have been played.
var resources: Dictionary = {}
## The stacks of each status instance, likewise.
var stacks: Dictionary[int, int] = {}

var _statuses: Dictionary[int, CombatStatus] = {}
var _intent: CombatIntent
## Gives the name in the present language.
var _read_name: Callable
var _draining: Tween

## Holds the picture, with its origin at the feet. Animate this.
@onready var figure: Control = %Figure
@onready var _bar: ProgressBar = %Bar
@onready var _trail: ProgressBar = %Trail


func _ready() -> void:
	focus_entered.connect(%Highlight.show)
	focus_exited.connect(%Highlight.hide)


## Starts from an actor as `encounter_started` and `actor_joined` give it.
func enter(actor: Dictionary) -> void:
	id = actor.id
	entity = actor.entity
	art = actor.art if actor.get("art") != null else art
	resources = actor.resources.duplicate(true)
	_read_name = func() -> String: return tr(actor.name_key) if actor.has("name_key") else actor.name
	%Name.text = _read_name.call()
	var picture: TextureRect = %Picture
	picture.texture = _get_figure()
	picture.size = _get_figure_size(picture.texture) if picture.texture != null else Vector2.ZERO
	picture.position = -picture.size * Vector2(0.5, 1.0)
	# The top of the view, and so the intent, is just above the picture.
	custom_minimum_size.y = picture.size.y - figure.offset_top + %Intent.size.y + 6
	offset_top = offset_bottom - custom_minimum_size.y
	_show_resources()
	_trail.value = _bar.value


## Starts from a view instead, as after a load or a `state_reset`.
func show_actor(actor: CombatActor) -> void:
	enter(actor.to_dictionary())
	stacks.clear()
	_statuses.clear()
	for status: CombatStatus in actor.statuses:
		set_status(status.instance, status, status.stacks)
	catch_up(actor)


## Takes from a view what no event tells: the intent's live numbers, and the statuses' texts.
func catch_up(actor: CombatActor) -> void:
	actor = actor.translated()
	_read_name = func() -> String: return actor.translated().name
	%Name.text = actor.name
	for status: CombatStatus in actor.statuses:
		if _statuses.has(status.instance):
			_statuses[status.instance] = status
	set_intent(actor.intent if actor.channels.is_empty() else actor.channels[0])
	_show_statuses()


## For a `resource_changed` event.
func set_resource(resource: String, field: String, value: float) -> void:
	resources.get_or_add(resource, {"current": 0.0, "minimum": 0.0, "maximum": 0.0})[field] = value
	_show_resources()
	if _draining != null:
		_draining.kill()
	_draining = create_tween()
	_draining.tween_property(_trail, "value", _bar.value, 0.3).set_delay(0.25)


## For a status event. Zero stacks remove it.
func set_status(instance: int, status: CombatStatus, count: int) -> void:
	if count != 0 and _shows_status(status):
		_statuses[instance] = status
		stacks[instance] = count
	else:
		_statuses.erase(instance)
		stacks.erase(instance)
	_show_statuses()


## Null hides it. One that is forbidden for now shows what forbids it, such as a stun, instead of an attack.
func set_intent(intent: CombatIntent) -> void:
	_intent = intent
	%Intent.visible = intent != null
	if intent != null:
		var is_held: bool = not intent.refusal.is_empty()
		%IntentIcon.texture = null if is_held else _get_intent_icon(intent)
		%IntentIcon.visible = %IntentIcon.texture != null
		%IntentText.text = _hindrance(intent.refusal) if is_held else _get_intent_text(intent)
		%IntentText.visible = not %IntentText.text.is_empty()


## Marks on the bar what a command would leave. `outlook` is this actor's entry in [member CombatPreview.actors], or
## empty for none.
func show_forecast(outlook: Dictionary) -> void:
	_show_resources()
	var pool: Dictionary = outlook.get("resources", {}).get(bar_resource, {})
	if pool.is_empty() or (pool.minimum == pool.before and pool.maximum == pool.before):
		return
	_bar.value = pool.maximum
	var left: String = _number(pool.minimum)
	if pool.minimum != pool.maximum:
		left += "–" + _number(pool.maximum)
	%Amount.text = "%s  ›  %s" % [_number(pool.before), left]


func explain() -> Array[Dictionary]:
	var entries: Array[Dictionary] = []
	if _intent != null:
		var lines: PackedStringArray = PackedStringArray([_intent.description.text]) + _accounts(_intent.description)
		entries.append({"title": _intent.name, "text": "\n".join(lines), "icon": _get_intent_icon(_intent)})
	for instance: int in _statuses:
		var status: CombatStatus = _statuses[instance]
		var title: String = "%s %d" % [status.name, stacks[instance]]
		entries.append({"title": title, "text": status.description, "icon": _get_status_icon(status)})
	return entries


## Override it to give [member entity] a picture. By default it loads [member art].
func _get_figure() -> Texture2D:
	return CombatArt.load_texture(art)


## An entity's `art` is fitted to the theme's `Figures/height` or, if that is set, scaled to its `Figures/percent`.
func _get_figure_size(texture: Texture2D) -> Vector2:
	var full: Vector2 = texture.get_size()
	var percent: int = get_theme_constant(&"percent", &"Figures")
	var height: float = get_theme_constant(&"height", &"Figures")
	if art.is_empty() or height <= 0:
		return full
	return full * (percent / 100.0 if percent > 0 else minf(height / full.y, height * 1.25 / full.x))


## By default it loads the status's `art`. Without an icon, the status's name is written.
func _get_status_icon(status: CombatStatus) -> Texture2D:
	return CombatArt.load_texture(status.art)


## By default relics are left out, since games show them elsewhere.
func _shows_status(status: CombatStatus) -> bool:
	return status.store != &"relic"


## Override it to give intents icons. By default it loads the action's `art`.
func _get_intent_icon(shown: CombatIntent) -> Texture2D:
	return CombatArt.load_texture(shown.art)


## By default, the damage; or else the name, if there is no icon.
func _get_intent_text(intent: CombatIntent) -> String:
	for number: Dictionary in intent.description.numbers:
		if number.effect == "DAMAGE":
			return _number(number.value) + ("×%d" % number.repeat if number.repeat > 1 else "")
	return intent.name if _get_intent_icon(intent) == null else ""


func _hindrance(refusal: Dictionary) -> String:
	var blocker: Variant = refusal.get("blocker")
	var source: Variant = blocker.get("source_name") if blocker is Dictionary else null
	return source if source != null else refusal.message


func _translate() -> void:
	if _read_name.is_valid():
		%Name.text = _read_name.call()
	for instance: int in _statuses:
		_statuses[instance] = _statuses[instance].translated()
	_show_statuses()
	if _intent != null:
		set_intent(_intent.translated())


func _show_resources() -> void:
	var pool: Dictionary = resources.get(bar_resource, {"current": 0.0, "maximum": 0.0})
	for part: Control in [_bar, _trail, %Amount]:
		part.visible = resources.has(bar_resource)
	_bar.max_value = pool.maximum
	_trail.max_value = pool.maximum
	_bar.value = pool.current
	%Amount.text = "%s / %s" % [_number(pool.current), _number(pool.maximum)]
	var badge: float = resources.get(badge_resource, {}).get("current", 0.0)
	%Badge.text = _number(badge)
	%Badge.visible = badge > 0


func _show_statuses() -> void:
	for badge: Node in %Statuses.get_children():
		badge.free()
	for instance: int in _statuses:
		var status: CombatStatus = _statuses[instance]
		var badge: Control = _STATUS_SCENE.instantiate()
		var icon: TextureRect = badge.get_node("Icon")
		icon.texture = _get_status_icon(status)
		icon.visible = icon.texture != null
		badge.get_node("Stacks").text = ("" if icon.visible else status.name + " ") + str(stacks[instance])
		%Statuses.add_child(badge)
