extends CombatActorView
## The addon's actor view, with Saltwick's figures, icons and movements.

const Art := preload("../art/art.gd")
const Lore := preload("../lore.gd")
## The first of these tags that an action has gives its icon.
const INTENT_ICONS: Dictionary[String, String] = {
	"windup": "hourglass",
	"storm": "bolt",
	"attack": "knife",
	"guard": "shield",
	"boost": "rise",
	"hex": "sink",
	"call": "horn",
}

## 1 if it faces right, and -1 if left.
var facing: int = 1

var _breath: float = randf() * TAU

@onready var _picture: TextureRect = %Picture


func _ready() -> void:
	super()
	resized.connect(_fit_statuses)


func _process(delta: float) -> void:
	_breath += delta * 2.2
	figure.scale = Vector2(1 - sin(_breath) * 0.006, 1 + sin(_breath) * 0.014)


func explain() -> Array[Dictionary]:
	var entries: Array[Dictionary] = super()
	if _intent != null:
		if _intent.turns_left > 0 and "windup" in _intent.tags:
			entries[0].text += "\n" + tr("The wind-up has begun.")
		var borne: Array = _statuses.values().map(func(status: CombatStatus) -> String: return status.id)
		for entry: Dictionary in Lore.glossary(_intent):
			if entry.get("status") not in borne:
				entries.append(entry)
	var guard: float = resources[badge_resource].current
	if guard > 0:
		var resource: CombatResource = Lore.content.describe_resource(badge_resource)
		var meaning: String = tr("Soaks up damage until its bearer's next turn.")
		entries.append(
			{"title": "%s %d" % [resource.name, guard], "text": meaning, "icon": Lore.icon(resource.metadata)}
		)
	return entries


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
	draw_circle(Vector2.ZERO, _picture.size.x * 0.36, Color(Art.INK, 0.45))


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
	return Art.figure(entity)


func _get_status_icon(status: CombatStatus) -> Texture2D:
	return Lore.icon(status.metadata)


func _get_intent_icon(shown: CombatIntent) -> Texture2D:
	for tag: String in INTENT_ICONS:
		if tag in shown.tags:
			# A wind-up that has begun lands next turn.
			return Art.icon("skull" if tag == "windup" and shown.turns_left > 0 else INTENT_ICONS[tag])
	return null
