extends SceneTree
## Compiles the files given as user arguments with untyped declarations as errors, in addons too.

const WARNINGS: String = "debug/gdscript/warnings/"


func _initialize() -> void:
	ProjectSettings.set_setting(WARNINGS + "enable", true)
	ProjectSettings.set_setting(WARNINGS + "untyped_declaration", 2)
	# Godot 4.5 exempts addons with the first setting, later versions with the second.
	ProjectSettings.set_setting(WARNINGS + "exclude_addons", false)
	ProjectSettings.set_setting(WARNINGS + "directory_rules", {})
	# The parser rereads its settings on this signal.
	await ProjectSettings.settings_changed
	for path: String in OS.get_cmdline_user_args():
		ResourceLoader.load(path, "", ResourceLoader.CACHE_MODE_IGNORE)
	quit()
