@tool
extends EditorPlugin
## Adds Cardwright's panels to the editor. None of them decides a rule: they ask the extension.

const Constants: GDScript = preload("tags/constants.gd")
const ContentEdits: GDScript = preload("content/edits.gd")
const ContentPage: GDScript = preload("content/page.gd")
const DebuggerTab: GDScript = preload("debugger/tab.gd")
const DeckChecks: GDScript = preload("project/deck_checks.gd")
const DeckInspector: GDScript = preload("deck/inspector.gd")
const DeckPage: GDScript = preload("deck/page.gd")
const Edits: GDScript = preload("deck/edits.gd")
const Export: GDScript = preload("export/plugin.gd")
const Faults: GDScript = preload("content/faults.gd")
const Look: GDScript = preload("widgets/look.gd")
const Moves: GDScript = preload("project/moves.gd")
const NewGame: GDScript = preload("project/new_game.gd")
const OpenDecks: GDScript = preload("deck/open_decks.gd")
const Packages: GDScript = preload("project/packages.gd")
const Problems: GDScript = preload("problems.gd")
const Renames: GDScript = preload("deck/renames.gd")
const SandboxPage: GDScript = preload("sandbox/page.gd")
const Schemas: GDScript = preload("project/schemas.gd")
const Screen: GDScript = preload("screen.gd")
const SessionsView: GDScript = preload("debugger/sessions.gd")
const SimulatePage: GDScript = preload("simulate/page.gd")
const Source: GDScript = preload("project/source.gd")
const Subject: GDScript = preload("subject.gd")
const TagInspector: GDScript = preload("tags/inspector.gd")
const TagSetInspector: GDScript = preload("tag_sets/inspector.gd")
const TagSetsView: GDScript = preload("tag_sets/live_view.gd")
const TagSources: GDScript = preload("tags/sources.gd")
const TagsPage: GDScript = preload("tags/page.gd")
const TestsPage: GDScript = preload("rule_tests/page.gd")
const Texts: GDScript = preload("project/texts.gd")
const WorthPage: GDScript = preload("worth/page.gd")

const TITLE: String = "Cardwright"
const ICON: String = "res://addons/cardwright/icons/cardwright.svg"

var packages: Packages
var deck_checks: DeckChecks
var problems: Problems
var subject: Subject
var screen: Screen
var content_page: ContentPage
var deck_page: DeckPage
var sandbox_page: SandboxPage
var simulate_page: SimulatePage
var worth_page: WorthPage
var tests_page: TestsPage
var tags_page: TagsPage
var constants: Constants
var tag_debugger: DebuggerTab
var session_debugger: DebuggerTab

var _decks: OpenDecks
var _moves: Moves
var _renames: Renames
var _export: Export
var _texts: Texts
var _inspectors: Array[EditorInspectorPlugin]
var _problems_button: Button


func _enter_tree() -> void:
	name = "CardwrightPlugin"
	packages = Packages.new()
	add_child(packages)
	subject = Subject.new(packages)
	_decks = OpenDecks.new(subject, get_undo_redo())
	_decks.revisited.connect(_show_revisited, CONNECT_DEFERRED)
	var tags: TagSources = TagSources.new(packages)
	constants = Constants.new(tags)
	packages.changed.connect(constants.keep_up)
	_moves = Moves.new(packages)
	for follower: Callable in [_decks.follow_packages, subject.follow_package, constants.follow_script]:
		_moves.moved.connect(follower)
	_add_screen(tags)
	deck_checks = DeckChecks.new(packages)
	add_child(deck_checks)
	problems = Problems.new(packages, deck_checks)
	problems.summary_changed.connect(_title_problems, CONNECT_DEFERRED)
	problems.show_in_form = _show_problem
	_problems_button = add_control_to_bottom_panel(problems, "Content")
	var deck_inspector: DeckInspector = DeckInspector.new(packages)
	deck_inspector.editor_requested.connect(_open_deck)
	_inspectors = [TagInspector.new(tags), TagSetInspector.new(), deck_inspector]
	for inspector: EditorInspectorPlugin in _inspectors:
		add_inspector_plugin(inspector)
	_export = Export.new()
	add_export_plugin(_export)
	_texts = Texts.new()
	add_translation_parser_plugin(_texts)
	tag_debugger = DebuggerTab.new("Tags", "cardwright_tags", TagSetsView)
	add_debugger_plugin(tag_debugger)
	session_debugger = DebuggerTab.new("Sessions", "cardwright_sessions", SessionsView)
	add_debugger_plugin(session_debugger)
	_add_menu()


func _exit_tree() -> void:
	remove_tool_menu_item(TITLE)
	remove_export_plugin(_export)
	remove_translation_parser_plugin(_texts)
	remove_debugger_plugin(tag_debugger)
	tag_debugger = null
	remove_debugger_plugin(session_debugger)
	session_debugger = null
	for inspector: EditorInspectorPlugin in _inspectors:
		remove_inspector_plugin(inspector)
	remove_control_from_bottom_panel(problems)
	for part: Node in [problems, screen, deck_checks, packages]:
		part.free()
	subject = null
	constants = null
	_decks = null
	_moves = null
	_renames = null
	_inspectors = []
	# The Inspector may still show editors that use the parts freed here.
	var inspected: Object = EditorInterface.get_inspector().get_edited_object()
	if inspected:
		inspected.notify_property_list_changed()


func _get_plugin_name() -> String:
	return TITLE


## Made from the source, which the editor has not imported yet when the addon is new to it.
func _get_plugin_icon() -> Texture2D:
	var drawing: String = FileAccess.get_file_as_string(ICON).replace(
		"#e0e0e0", "#" + Look.color(&"font").to_html(false)
	)
	var image: Image = Image.new()
	image.load_svg_from_string(drawing, EditorInterface.get_editor_scale())
	return ImageTexture.create_from_image(image)


func _has_main_screen() -> bool:
	return true


func _make_visible(visible: bool) -> void:
	if screen:
		screen.visible = visible


func _handles(object: Object) -> bool:
	return object is DeckLoadout


## The deck stays open when the user goes on to something else.
func _edit(object: Object) -> void:
	if object is DeckLoadout and object != subject.deck:
		subject.open_deck(object)
		screen.show_page(deck_page)


func _get_unsaved_status(for_scene: String) -> String:
	var paths: Array = _decks.unsaved_decks().map(func(deck: DeckLoadout) -> String: return deck.resource_path)
	return "Save these decks before closing?\n" + "\n".join(paths) if paths and for_scene.is_empty() else ""


## Godot calls this before it saves a scene.
func _apply_changes() -> void:
	if _decks:
		content_page.form.finish_typing()


## Godot calls this before it runs the project, even if there was nothing to save.
func _build() -> bool:
	_apply_changes()
	return true


func _save_external_data() -> void:
	# Godot also calls this on a plugin that has left the tree, as it quits.
	if _decks == null:
		return
	for deck: DeckLoadout in _decks.unsaved_decks():
		_decks.save(deck)


## Opens a definition in the content editor.
func show_definition(kind: String, id: String, folder: String) -> void:
	content_page.show_definition(kind, id, folder)
	screen.show_page(content_page)
	EditorInterface.set_main_screen_editor(TITLE)


## A card of the open deck's or run's package.
func show_card(id: String) -> void:
	show_definition("cards", id, subject.folder.simplify_path())


func ask_for_new_game() -> NewGame:
	var dialog: NewGame = NewGame.new()
	dialog.created.connect(_open_new_game)
	EditorInterface.popup_dialog_centered(dialog)
	return dialog


func _add_screen(tags: TagSources) -> void:
	screen = Screen.new(packages, subject)
	screen.hide()
	screen.problems_requested.connect(func() -> void: make_bottom_panel_item_visible(problems))
	screen.new_game_requested.connect(ask_for_new_game)
	_add_editors()
	sandbox_page = SandboxPage.new(subject)
	simulate_page = SimulatePage.new(subject)
	worth_page = WorthPage.new(subject)
	tests_page = TestsPage.new(subject)
	deck_page.simulation_requested.connect(screen.show_page.bind(simulate_page))
	deck_page.simulation_requested.connect(simulate_page.start)
	tags_page = TagsPage.new(subject, tags, constants)
	packages.changed.connect(tags_page.invalidate)
	screen.add_page("Sandbox", sandbox_page)
	screen.add_page("Simulate", simulate_page)
	screen.add_page("Worth", worth_page)
	screen.add_page("Tests", tests_page)
	screen.add_page("Tags", tags_page)
	EditorInterface.get_editor_main_screen().add_child(screen)


func _add_editors() -> void:
	var content_edits: ContentEdits = ContentEdits.new(get_undo_redo())
	var deck_edits: Edits = Edits.new(subject, get_undo_redo(), content_edits)
	content_edits.revisited.connect(show_definition)
	content_page = ContentPage.new(subject, packages, content_edits, deck_edits)
	content_page.card_panel.sandbox_requested.connect(_try_card)
	for saved: Signal in [scene_saved, resource_saved]:
		saved.connect(content_page.follow_look.unbind(1))
	_renames = Renames.new(packages)
	_renames.followed.connect(_decks.follow_rename)
	content_page.package.renamed.connect(_renames.rename)
	deck_page = DeckPage.new(subject, deck_edits, _decks, packages.thumbnails)
	deck_page.details.card_requested.connect(show_card)
	screen.add_page("Content", content_page)
	screen.add_page("Deck", deck_page)


func _try_card(id: String, upgrades: PackedStringArray) -> void:
	screen.show_page(sandbox_page)
	sandbox_page.try_card(id, upgrades)


## Only while the main screen is in view: someone who is at work in the files wants the line.
func _show_problem(problem: Dictionary) -> bool:
	for folder: String in packages.folders() if screen.is_visible_in_tree() else PackedStringArray():
		var place: Dictionary = Faults.locate(problem, folder)
		if place and problem.code != "invalid_json":
			show_definition(place.kind, place.id, folder)
			return true
	return false


func _add_menu() -> void:
	var actions: Dictionary[String, Callable] = {
		"New Game...": ask_for_new_game,
		"Generate Tag Constants...": constants.ask_for_script,
		"Write JSON Schemas": _write_schemas,
	}
	var menu: PopupMenu = PopupMenu.new()
	for title: String in actions:
		menu.add_item(title)
	menu.index_pressed.connect(func(index: int) -> void: actions[menu.get_item_text(index)].call())
	add_tool_submenu_item(TITLE, menu)


func _open_deck(deck: DeckLoadout) -> void:
	_edit(deck)
	screen.show_page(deck_page)
	EditorInterface.set_main_screen_editor(TITLE)


func _show_revisited(deck: DeckLoadout) -> void:
	var inspected: Object = EditorInterface.get_inspector().get_edited_object()
	if inspected is DeckLoadout and inspected != deck:
		EditorInterface.inspect_object(deck, "", true)
	# The content editor changes the open deck too, and shows that itself.
	if deck == subject.deck and content_page.is_visible_in_tree():
		return
	_open_deck(deck)


func _open_new_game(folder: String) -> void:
	EditorInterface.open_scene_from_path(folder.path_join(NewGame.SCENE))
	if FileAccess.file_exists(folder.path_join("deck.tres")):
		EditorInterface.edit_resource(load(folder.path_join("deck.tres")))
	screen.show_page(content_page)
	EditorInterface.set_main_screen_editor(TITLE)


func _write_schemas() -> void:
	var folders: PackedStringArray = packages.folders()
	var error: String = "" if folders else "The project has no package to write them into."
	for folder: String in folders:
		error = error if error else Schemas.write_into(folder)
	Source.tell(error if error else "Wrote the schemas into each package's %s." % Schemas.FOLDER, not error.is_empty())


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
