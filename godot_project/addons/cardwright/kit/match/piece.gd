extends "../../scenes/view.gd"
## Draws a hero, a unit or a slot: its picture, name, first stat, health and statuses.

const Lore := preload("../lore.gd")
const Play := preload("../play.gd")
const MOST_STATUSES: int = 4

var play: Play
var id: String
var side: String
## Empty for a hero.
var row: String
## Its position in the row.
var place: int
## Where it stands when it is not moving.
var home: Vector2
## The last view of it. Null for one that only an event has told of.
var actor: CombatActor
var is_slot: bool = false
## On the near side, a tooltip above it would hide its targets.
var is_explained_below: bool = false
## Lights it up, as one that can act.
var is_ready: bool = false:
	set(value):
		is_ready = value
		queue_redraw()

var _health: Dictionary = {}
var _moving: Tween


func _ready() -> void:
	focus_entered.connect(queue_redraw)
	focus_exited.connect(queue_redraw)


## Starts from an actor as `encounter_started`, `actor_joined` and `actor_changed` give it.
func enter(given: Dictionary) -> void:
	id = given.id
	side = given.side
	row = "" if given.get("row") == null else given.row
	place = given.position
	%Name.text = "" if is_slot else given.name
	_health = {} if is_slot else given.resources.get(play.roles.health, {}).duplicate()
	var entity: CombatEntity = null if is_slot else play.content.describe_entity(given.entity)
	var is_hero: bool = id in play.seat.get_run().heroes
	%Picture.texture = null if entity == null else CombatArt.of_entity(entity, is_hero)
	var present: CombatActor = play.seat.get_actor(id)
	_show_stat({} if present == null or is_slot else present.stats)
	show_forecast({})


func show_actor(shown: CombatActor) -> void:
	actor = shown
	enter(actor.to_dictionary())
	%Picture.modulate.a = 1.0 if actor.is_alive else 0.3
	var guard: float = actor.resources.get(play.roles.guard, {}).get("current", 0.0)
	%Guard.text = Lore.number(guard)
	%Guard.visible = guard > 0
	CombatScreen._clear(%Statuses)
	for status: CombatStatus in actor.statuses.filter(_has_icon).slice(0, MOST_STATUSES):
		var icon: TextureRect = TextureRect.new()
		icon.texture = CombatArt.of_status(status, self)
		icon.expand_mode = TextureRect.EXPAND_IGNORE_SIZE
		icon.custom_minimum_size = Vector2(26, 26)
		icon.mouse_filter = MOUSE_FILTER_IGNORE
		%Statuses.add_child(icon)


## For a `resource_changed` event.
func set_health(field: String, value: float) -> void:
	_health[field] = value
	show_forecast({})


## Shows the health that a command would leave. `outlook` is its entry in [member CombatPreview.actors], or empty.
func show_forecast(outlook: Dictionary) -> void:
	%Health.visible = _health.has_all(["current", "maximum"])
	if not %Health.visible:
		return
	%Health.text = Lore.number(_health.current)
	var pool: Dictionary = outlook.get("resources", {}).get(play.roles.health, {})
	if not pool.is_empty() and (pool.minimum != pool.before or pool.maximum != pool.before):
		%Health.text += " › " + Lore.number(pool.minimum)
		%Health.text += "" if pool.minimum == pool.maximum else "–" + Lore.number(pool.maximum)
	%Health.theme_type_variation = &"UnitWounded" if _health.current < _health.maximum else &"UnitHealth"


func explain() -> Array[Dictionary]:
	var entries: Array[Dictionary] = []
	if actor == null:
		return entries
	if not is_slot:
		var lines: PackedStringArray = []
		for stat: String in actor.stats:
			lines.append("%s %s" % [Lore.word_id(stat), Lore.number(actor.stats[stat])])
		if %Health.visible:
			var health: String = play.content.describe_resource(play.roles.health).name
			lines.append("%s %s / %s" % [health, Lore.number(_health.current), Lore.number(_health.maximum)])
		entries.append({"title": actor.name, "text": " · ".join(lines)})
	for status: CombatStatus in actor.statuses:
		var title: String = status.name if status.stacks == 1 else "%s %d" % [status.name, status.stacks]
		entries.append({"title": title, "text": status.description, "icon": CombatArt.of_status(status, self)})
	for ability: CombatAction in actor.abilities:
		if "attack" not in ability.tags:
			entries.append(Lore.notes(ability)[0])
	return entries


## As a global position.
func get_heart() -> Vector2:
	return get_global_rect().get_center()


## Fits itself into a part of its parent. It appears there if it is new, and otherwise slides.
func move_into(area: Rect2) -> void:
	var zoom: float = minf(area.size.x / size.x, area.size.y / size.y)
	var is_new: bool = home == Vector2.ZERO
	home = area.get_center() - size * zoom / 2
	scale = Vector2.ONE * zoom
	if is_new:
		position = home
		create_tween().tween_property(self, "modulate:a", 1.0, 0.2).from(0.0)
	elif position != home:
		_start_moving().tween_property(self, "position", home, 0.2)


## Goes for a global position, and comes back.
func lunge(at: Vector2) -> void:
	var tween: Tween = _start_moving()
	z_index = 1
	tween.tween_property(self, "position", position + (at - get_heart()) * 0.7, 0.18)
	tween.tween_property(self, "position", home, 0.18)


## Fades away and frees itself.
func leave() -> void:
	focus_mode = FOCUS_NONE
	mouse_filter = MOUSE_FILTER_IGNORE
	create_tween().tween_property(self, "modulate:a", 0.0, 0.35).finished.connect(queue_free)


func _start_moving() -> Tween:
	if _moving != null:
		_moving.kill()
	_moving = create_tween().set_trans(Tween.TRANS_SINE)
	_moving.finished.connect(set_z_index.bind(0))
	return _moving


## What every hero lives by would only crowd it, and is left to the tooltip.
func _has_icon(status: CombatStatus) -> bool:
	return not actor.is_hero or not status.tags.is_empty()


func _show_stat(stats: Dictionary) -> void:
	var value: float = 0.0 if stats.is_empty() else stats.get("attack", stats.values()[0])
	%Stat.text = Lore.number(value)
	%Stat.visible = not stats.is_empty() and (value != 0 or not row.is_empty())


func _get_tooltip(_position: Vector2) -> String:
	return ""


func _draw() -> void:
	var box: StyleBoxFlat = StyleBoxFlat.new()
	box.bg_color = Color(get_theme_color(&"stone", &"Palette"), 0.4 if is_slot else 1.0)
	box.border_color = get_theme_color(&"heal" if is_ready else &"stone_edge", &"Palette")
	if has_focus():
		box.border_color = get_theme_color(&"accent", &"Palette")
	box.set_border_width_all(4 if is_ready else 2)
	box.set_corner_radius_all(12)
	draw_style_box(box, Rect2(Vector2.ZERO, size))
