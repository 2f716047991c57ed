@tool
extends "editor_case.gd"

const SOURCES = "internationalization/locale/translations_pot_files"


## The dialog that Project Settings opens for the template's path.
func template_dialog():
	var page = EditorInterface.get_base_control().find_children("*", "LocalizationEditor", true, false)[0]
	var dialogs = page.find_children("*", "EditorFileDialog", true, false)
	return dialogs.filter(func(dialog): return dialog.file_mode == EditorFileDialog.FILE_MODE_SAVE_FILE)[0]


func test_godots_template_has_the_packages_texts_its_generated_phrases_and_the_refusals():
	write("res://notes.json", '{"displayName": "No package"}')
	ProjectSettings.set_setting(SOURCES, PackedStringArray([GAME + "/package.json", "res://notes.json"]))
	template_dialog().file_selected.emit("res://game.pot")
	ProjectSettings.set_setting(SOURCES, null)
	var template = FileAccess.get_file_as_string("res://game.pot")
	for text in ["Jab", "Deal {amount} damage", "{value} base", "{name} is cooling down"]:
		assert_contains(template, 'msgid "%s"' % text)
	assert_contains(template, 'msgid "card"\nmsgid_plural "cards"')
	assert_false("No package" in template)
