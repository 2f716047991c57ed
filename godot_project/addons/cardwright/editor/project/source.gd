@tool
extends RefCounted
## Takes the user to a place in a JSON file, and writes files for the other parts.

const EXTERNAL: String = "text_editor/external/"


## A place has a `file`, a `line` and a `column`, as a problem does.
static func describe(place: Dictionary) -> String:
	var file: String = place.file.trim_prefix("res://")
	return "%s:%d" % [file, place.line] if place.line > 0 else file


## With the keys of [method CombatContent.get_problems], for one that the editor finds.
static func problem(place: Dictionary, code: String, message: String, is_warning: bool = false) -> Dictionary:
	var severity: String = "warning" if is_warning else "error"
	var line: String = ":%d:%d" % [place.line, place.column] if place.line > 0 else ""
	var text: String = "%s%s: %s[%s]: %s" % [place.file, line, severity, code, message]
	return place.merged({severity = severity, code = code, message = message, text = text})


static func open(place: Dictionary) -> void:
	var file: String = place.file
	if not FileAccess.file_exists(file):
		if DirAccess.dir_exists_absolute(file):
			EditorInterface.get_file_system_dock().navigate_to_path(file)
		else:
			tell("%s is built in or missing, so it cannot be opened." % file)
	elif ResourceLoader.exists(file) and file.get_extension() in ["tscn", "tres", "res"]:
		_open_resource(file)
	elif EditorInterface.get_editor_settings().get_setting(EXTERNAL + "use_external_editor"):
		_open_outside(file, maxi(place.line, 1), maxi(place.column, 1))
	elif file.get_extension() == "json":
		_open_inside(file, maxi(place.line, 1), maxi(place.column, 1))
	else:
		EditorInterface.get_file_system_dock().navigate_to_path(file)


## Makes any missing folders. Gives the reason if it fails, and otherwise nothing.
static func write(path: String, text: String) -> String:
	var error: Error = DirAccess.make_dir_recursive_absolute(path.get_base_dir())
	if error == OK:
		var file: FileAccess = FileAccess.open(path, FileAccess.WRITE)
		error = FileAccess.get_open_error()
		if file and not file.store_string(text):
			error = ERR_FILE_CANT_WRITE
	return "" if error == OK else "%s cannot be written: %s." % [path, error_string(error).to_lower()]


static func tell(message: String, is_failure: bool = false) -> void:
	var severity: EditorToaster.Severity = EditorToaster.SEVERITY_ERROR if is_failure else EditorToaster.SEVERITY_INFO
	EditorInterface.get_editor_toaster().push_toast(message, severity)


## Offers two ways on. Closing the dialog takes the first, which should lose nothing.
static func ask(question: String, first: String, on_first: Callable, second: String, on_second: Callable) -> void:
	var dialog: AcceptDialog = AcceptDialog.new()
	dialog.title = "Cardwright"
	dialog.dialog_text = question
	dialog.ok_button_text = first
	var answer: Callable = func(on_answer: Callable) -> void:
		if not dialog.is_queued_for_deletion():
			dialog.queue_free()
			if on_answer.is_valid():
				on_answer.call()
	dialog.confirmed.connect(answer.bind(on_first))
	dialog.canceled.connect(answer.bind(on_first))
	dialog.add_button(second, true).pressed.connect(answer.bind(on_second))
	EditorInterface.popup_dialog_centered(dialog)


## Asks for a file, and calls back with its path unless the user cancels.
## A suggestion outside `res://` opens the whole disk.
static func ask_for_path(
	title: String,
	suggestion: String,
	on_path: Callable,
	mode: EditorFileDialog.FileMode = EditorFileDialog.FILE_MODE_SAVE_FILE
) -> EditorFileDialog:
	var dialog: EditorFileDialog = EditorFileDialog.new()
	dialog.file_mode = mode
	if not suggestion.begins_with("res://"):
		dialog.access = EditorFileDialog.ACCESS_FILESYSTEM
	dialog.title = title
	dialog.add_filter("*." + suggestion.get_extension())
	dialog.file_selected.connect(on_path)
	dialog.file_selected.connect(dialog.queue_free.unbind(1))
	dialog.canceled.connect(dialog.queue_free)
	EditorInterface.get_base_control().add_child(dialog)
	dialog.current_path = suggestion
	dialog.popup_file_dialog()
	return dialog


## The way from the folder [param base] to [param target], which always begins with a dot.
static func relative(target: String, base: String) -> String:
	var to: PackedStringArray = ProjectSettings.globalize_path(target).split("/", false)
	var from: PackedStringArray = ProjectSettings.globalize_path(base).split("/", false)
	var shared: int = 0
	while shared < mini(to.size(), from.size()) and to[shared] == from[shared]:
		shared += 1
	var way: String = "../".repeat(from.size() - shared) + "/".join(to.slice(shared))
	return way.trim_suffix("/") if way.begins_with("..") else "./" + way


## The suggested path, or else the first like it that no file has.
static func unused_path(stem: String, extension: String) -> String:
	var path: String = "%s.%s" % [stem, extension]
	var number: int = 1
	while FileAccess.file_exists(path):
		number += 1
		path = "%s_%d.%s" % [stem, number, extension]
	return path


static func _open_resource(file: String) -> void:
	if file.get_extension() == "tscn":
		EditorInterface.open_scene_from_path(file)
	elif load(file):
		EditorInterface.edit_resource(load(file))


static func _open_inside(file: String, line: int, column: int) -> void:
	var document: Resource = load(file)
	if document == null:
		return
	EditorInterface.edit_resource(document)
	EditorInterface.set_main_screen_editor("Script")
	# A tab that has just opened restores its own caret first.
	await EditorInterface.get_base_control().get_tree().process_frame
	var tab: ScriptEditorBase = EditorInterface.get_script_editor().get_current_editor()
	var text: TextEdit = tab.get_base_editor() as TextEdit if tab else null
	if text:
		text.deselect()
		text.set_caret_line(line - 1)
		text.set_caret_column(column - 1)
		text.center_viewport_to_caret()
		text.grab_focus()


static func _open_outside(file: String, line: int, column: int) -> void:
	var settings: EditorSettings = EditorInterface.get_editor_settings()
	var flags: String = settings.get_setting(EXTERNAL + "exec_flags")
	var values: Dictionary = {
		file = ProjectSettings.globalize_path(file),
		project = ProjectSettings.globalize_path("res://"),
		line = line,
		col = column,
	}
	var arguments: PackedStringArray = []
	for word: RegExMatch in RegEx.create_from_string('("[^"]*"|[^\\s"])+').search_all(flags):
		arguments.append(word.get_string().replace('"', "").format(values))
	if "{file}" not in flags:
		arguments.append(values.file)
	if OS.create_process(settings.get_setting(EXTERNAL + "exec_path"), arguments) < 0:
		_open_inside(file, line, column)
