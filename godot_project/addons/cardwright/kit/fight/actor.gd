extends CombatActorView
## An actor view that breathes, lunges and flinches, and has stand-ins for a missing figure or icon.

const Lore := preload("../lore.gd")
const Play := preload("../play.gd")

var play: Play
## 1 if it faces right, and -1 if left.
var facing: int = 1
## Below 1 in a crowd, where its figure must be smaller.
var zoom: float = 1.0

## The actor's stats, by id, as of the last view.
var _stats: Dictionary = {}
var _breath: float = randf() * TAU

@onready var _picture: TextureRect = %Picture


func _ready() -> void:
	super()
	resized.connect(_fit_statuses)


func _process(delta: float) -> void:
	_breath += delta * 2.2
	figure.scale = Vector2(1 - sin(_breath) * 0.006, 1 + sin(_breath) * 0.014) * zoom


func explain() -> Array[Dictionary]:
	var entries: Array[Dictionary] = super()
	if _intent != null:
		if _intent.turns_left > 0:
			entries[0].text += "\n" + tr("It is under way.")
		var borne: Array = _statuses.values().map(func(status: CombatStatus) -> String: return status.id)
		for entry: Dictionary in Lore.glossary(_intent):
			if entry.get("status") not in borne:
				entries.append(entry)
	for resource_id: String in [badge_resource] + play.roles.resources("other"):
		var amount: float = resources.get(resource_id, {}).get("current", 0.0)
		if amount != 0:
			var resource: CombatResource = play.content.describe_resource(resource_id)
			var meaning: String = tr("Lasts until its bearer's next turn.") if resource_id == badge_resource else ""
			var title: String = "%s %s" % [resource.name, _number(amount)]
			entries.append({"title": title, "text": meaning, "icon": Lore.resource_icon(resource, self)})
	for stat: String in _stats:
		entries.append({"title": "%s %s" % [Lore.word_id(stat), _number(_stats[stat])], "text": ""})
	return entries


func catch_up(actor: CombatActor) -> void:
	# No event tells one that joins of the statuses that its side holds already.
	for status: CombatStatus in actor.statuses:
		if not stacks.has(status.instance) and _shows_status(status):
			set_status(status.instance, status, status.stacks)
	super(actor)
	_stats = actor.stats


func set_intent(intent: CombatIntent) -> void:
	super(intent)
	%Intent.modulate.a = 0.4 if intent != null and not intent.refusal.is_empty() else 1.0


func get_figure_size() -> Vector2:
	return _picture.size


## The middle of the figure, as a global position.
func get_heart() -> Vector2:
	return figure.global_position - Vector2(0, _picture.size.y / 2)


func lunge() -> void:
	_shove(46 * facing, 0.07)


func flinch() -> void:
	_shove(-14 * facing, 0.04)
	create_tween().tween_property(_picture, "self_modulate", Color.WHITE, 0.3).from(Color(2.2, 1.3, 1.2))


func arrive() -> void:
	create_tween().tween_property(self, "modulate:a", 1.0, 0.3).from(0.0)


## Fades away and frees itself.
func leave() -> void:
	focus_mode = FOCUS_NONE
	var tween: Tween = create_tween().set_parallel()
	tween.tween_property(figure, "rotation", -0.35 * facing, 0.4)
	tween.tween_property(self, "modulate:a", 0.0, 0.4)
	tween.finished.connect(queue_free)


func _draw() -> void:
	draw_set_transform(Vector2(size.x / 2, size.y - 78), 0, Vector2(1, 0.14))
	draw_circle(Vector2.ZERO, _picture.size.x * 0.36, Color(get_theme_color(&"ink", &"Palette"), 0.45))


func _show_statuses() -> void:
	super()
	_fit_statuses()


## Shrinks them to one row, since a second would lie under the hand.
func _fit_statuses() -> void:
	var row: Control = %Statuses
	var wanted: float = 0.0
	for badge: Control in row.get_children():
		wanted += badge.get_combined_minimum_size().x + row.get_theme_constant(&"h_separation")
	row.offset_right = maxf(wanted - size.x, 0)
	row.scale = Vector2.ONE * size.x / (size.x + row.offset_right)


func _shove(distance: float, seconds: float) -> void:
	var rest: float = -_picture.size.x / 2
	var tween: Tween = create_tween().set_trans(Tween.TRANS_QUAD)
	tween.tween_property(_picture, "position:x", rest + distance, seconds)
	tween.tween_property(_picture, "position:x", rest, 0.16)


func _get_tooltip(_position: Vector2) -> String:
	return ""


func _get_figure() -> Texture2D:
	var described: CombatEntity = play.content.describe_entity(entity)
	# A stand-in has its own size, and only a picture that is really there is fitted.
	art = described.art if CombatArt.load_texture(described.art) != null else ""
	var is_hero: bool = id in play.session.get_run().heroes
	_picture.flip_h = art.is_empty() and facing > 0 and not is_hero
	return CombatArt.of_entity(described, is_hero)


func _get_status_icon(status: CombatStatus) -> Texture2D:
	return CombatArt.of_status(status, self)


func _get_intent_icon(shown: CombatIntent) -> Texture2D:
	return CombatArt.icon("", ["skull"], self) if shown.turns_left > 0 else CombatArt.of_action(shown, self)
