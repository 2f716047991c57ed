@tool
extends "editor_case.gd"
## The base of the content editor's tests. Each begins on the card `jab`, in a file that someone wrote by hand.

const CARDS_FILE = GAME + "/cards.json"
const WRITTEN = """{
  // The opener.
  "jab": { "displayName": "Jab", "cost": 1, "tags": ["attack"], "effects": [
    { "damage": 4 }, // First the blow,
    { "apply": "weak" } // then the daze.
  ] },
  "kick": { "displayName": "Kick", "COST": 2, "tags": ["attack.heavy"], "effects": [{ "flatValue": 7 }] },
  "ember": { "displayName": "[b]Ember[/b]", "cost": 0 },
  "frost": { "displayName": "Frost", "cost": 0 }
}
"""

var page


func before_each():
	await super()
	get_tree().root.size = Vector2i(1920, 1080)
	EditorInterface.set_main_screen_editor("Cardwright")
	page = plugin.content_page
	await open("cards", "jab")


func prepare_project():
	for file in DirAccess.get_files_at(GAME) if DirAccess.dir_exists_absolute(GAME) else []:
		DirAccess.remove_absolute(GAME.path_join(file))
	for kind in FILES:
		write_json(GAME.path_join(kind + ".json"), FILES[kind])
	write(CARDS_FILE, WRITTEN)
	await scan()


func open(kind, id):
	plugin.show_definition(kind, id, GAME)
	await built()


func built():
	await until(page.form.context.is_at_rest)
	await settle()


## Waits until a definition that holds the condition has compiled, and the package has no problem.
func compiled(kind, id, condition = func(_definition): return true):
	var holds = func():
		var content = watcher().get_content()
		return id in content.get_ids(kind) and condition.call(content.get_definition(kind, id))
	await until(func(): return holds.call() or not watcher().is_valid())
	assert_eq(watcher().get_problem(0), {})
	await built()


func entry(path):
	return page.form.find_entry(path)


func text(file = CARDS_FILE):
	return FileAccess.get_file_as_string(file)


func written(kind, id):
	return CombatFiles.open(GAME).read(kind, id).get("value")


func history():
	return plugin.get_undo_redo().get_history_undo_redo(EditorUndoRedoManager.GLOBAL_HISTORY)


func undo():
	history().undo()
	await built()


func redo():
	history().redo()
	await built()


## Types over a control's text, key by key.
func type_into(control, typed):
	control.grab_focus()
	if control is LineEdit:
		control.edit()
	control.select_all()
	press(control, KEY_BACKSPACE)
	for letter in typed:
		press(control, KEY_NONE, letter.unicode_at(0))
	await get_tree().process_frame


func enter(path, typed):
	var line = entry(path).field.line
	await type_into(line, typed)
	press(line, KEY_ENTER)
	await built()


func press(control, keycode, unicode = 0):
	var key = InputEventKey.new()
	key.keycode = keycode
	key.unicode = unicode
	key.pressed = true
	control.get_viewport().push_input(key)


## Searches the picker that is open, and takes its first row.
func pick(words):
	var pickers = page.find_children("*", "PopupPanel", true, false).filter(func(own): return own.visible)
	pickers[0].search.text = words
	pickers[0].search.text_changed.emit(words)
	pickers[0].pick(0)
	await built()


func confirm(dialog, display_name):
	var line = dialog.name_line if dialog.name_line.visible else dialog.id_line
	line.text = display_name
	line.text_changed.emit(display_name)
	dialog.get_ok_button().pressed.emit()
	await built()
