@tool
extends EditorInspectorPlugin
## In the Inspector, a deck's run is chosen from a list, and its cards are left to the deck editor.

signal editor_requested(deck: DeckLoadout)

const Look: GDScript = preload("../widgets/look.gd")
const Packages: GDScript = preload("../project/packages.gd")

var _packages: Packages


class RunProperty:
	extends EditorProperty

	var _packages: Packages
	var _runs: OptionButton = Look.chooser(self, "", 0, _choose)

	func _init(packages: Packages = null) -> void:
		_packages = packages
		_packages.changed.connect(update_property)
		add_focusable(_runs)

	func _update_property() -> void:
		var deck: DeckLoadout = get_edited_object()
		# It may outlive the plugin by a moment.
		if deck == null or not is_instance_valid(_packages):
			return
		# Godot updates only the editor of the property that changed, and the runs depend on the content path.
		if not deck.changed.is_connected(update_property):
			deck.changed.connect(update_property)
		var watcher: CombatWatcher = _packages.watcher(deck.content_path)
		var content: CombatContent = watcher.get_content() if watcher else null
		var ids: PackedStringArray = content.get_ids(&"runs") if content else PackedStringArray()
		Look.offer(_runs, ids)
		_runs.select(ids.find(deck.run_id))
		_runs.text = deck.run_id
		_runs.disabled = read_only or ids.is_empty()

	func _choose() -> void:
		emit_changed(get_edited_property(), StringName(_runs.text))


func _init(packages: Packages = null) -> void:
	_packages = packages


func _can_handle(object: Object) -> bool:
	return object is DeckLoadout


func _parse_property(
	object: Object, _type: Variant.Type, name: String, _hint: PropertyHint, _hint_text: String, _usage: int, _wide: bool
) -> bool:
	if name == "run_id":
		add_property_editor(name, RunProperty.new(_packages))
		return true
	# Text that cannot be read stays here, to be mended.
	if name == "selection" and not (object as DeckLoadout).to_dictionary().is_empty():
		var button: Button = Button.new()
		button.text = "Edit Cards"
		button.icon = Look.icon(&"Edit")
		button.pressed.connect(editor_requested.emit.bind(object))
		add_custom_control(button)
		return true
	return false
