@tool
extends EditorPlugin
## Adds Cardwright's panels to the editor. None of them decides a rule: they ask the extension.

const Export: GDScript = preload("project/export.gd")
const Look: GDScript = preload("widgets/look.gd")
const Packages: GDScript = preload("project/packages.gd")
const Problems: GDScript = preload("problems.gd")

var packages: Packages
var problems: Problems

var _export: Export
var _problems_button: Button


func _enter_tree() -> void:
	name = "CardwrightPlugin"
	packages = Packages.new()
	add_child(packages)
	problems = Problems.new(packages)
	problems.summary_changed.connect(_title_problems, CONNECT_DEFERRED)
	_problems_button = add_control_to_bottom_panel(problems, "Content")
	_export = Export.new()
	add_export_plugin(_export)


func _exit_tree() -> void:
	remove_export_plugin(_export)
	remove_control_from_bottom_panel(problems)
	problems.free()
	packages.free()


func _get_plugin_name() -> String:
	return "Cardwright"


func _title_problems(title: String, icon_name: StringName) -> void:
	var icon: Texture2D = Look.icon(icon_name) if icon_name else null
	# From Godot 4.6, the panel lies in a dock and its button is a stand-in.
	if problems.get_parent().is_class("EditorDock"):
		problems.get_parent().set(&"title", title)
		problems.get_parent().set(&"dock_icon", icon)
		problems.get_parent().set(&"force_show_icon", icon != null)
	else:
		_problems_button.text = title
		_problems_button.icon = icon
