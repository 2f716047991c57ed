@tool
extends VBoxContainer
## The main screen: a choice of deck or run, and the tabs that work on it.

signal problems_requested
signal new_game_requested

const Look: GDScript = preload("widgets/look.gd")
const Packages: GDScript = preload("project/packages.gd")
const Page: GDScript = preload("widgets/page.gd")
const Subject: GDScript = preload("subject.gd")

var chooser: OptionButton

var _packages: Packages
var _subject: Subject
var _tabs: TabBar = TabBar.new()
var _pages: Array[Page] = []
var _warning: Button
var _welcome: VBoxContainer = VBoxContainer.new()
## For each entry of the chooser, a deck's path, or a package's folder and a run.
var _choices: Array[Array] = []


func _init(packages: Packages = null, subject: Subject = null) -> void:
	_packages = packages
	_subject = subject
	auto_translate_mode = Node.AUTO_TRANSLATE_MODE_DISABLED
	size_flags_vertical = SIZE_EXPAND_FILL
	var bar: HBoxContainer = Look.bar(self)
	_tabs.clip_tabs = false
	_tabs.tab_changed.connect(_show_page.unbind(1))
	bar.add_child(_tabs)
	bar.add_spacer(false).size_flags_stretch_ratio = 2
	chooser = Look.chooser(bar, "The deck or run to work on", 130, _open_choice)
	chooser.size_flags_horizontal = SIZE_EXPAND_FILL
	_warning = Look.button(self, "Errors", &"StatusError", "Show the problems", problems_requested.emit)
	_warning.text = "The content has errors. This is its last good revision."
	_warning.text_overrun_behavior = TextServer.OVERRUN_TRIM_ELLIPSIS
	_warning.alignment = HORIZONTAL_ALIGNMENT_LEFT
	Look.fill(self, _welcome)
	_welcome.alignment = ALIGNMENT_CENTER
	Look.paragraph(_welcome, "The project has no rules yet.", &"dim").horizontal_alignment = HORIZONTAL_ALIGNMENT_CENTER
	var hint: String = "Write a small package, a deck and a scene that plays them"
	var start: Button = Look.button(_welcome, "New Game...", &"Add", hint, new_game_requested.emit)
	start.size_flags_horizontal = SIZE_SHRINK_CENTER
	_packages.changed.connect(_refresh)
	_subject.changed.connect(_refresh)
	visibility_changed.connect(_refresh)


func add_page(title: String, page: Page) -> void:
	_pages.append(page)
	page.hide()
	Look.fill(self, page)
	# Under the pages, so that nothing moves from under the mouse as it comes and goes.
	move_child(_warning, -1)
	_tabs.add_tab(title)


func show_page(page: Page) -> void:
	_tabs.current_tab = _pages.find(page)


func _show_page() -> void:
	_welcome.visible = _packages.folders().is_empty() and _packages.tag_file.path.is_empty()
	for position_of_page: int in _pages.size():
		_pages[position_of_page].visible = position_of_page == _tabs.current_tab and not _welcome.visible


func _refresh() -> void:
	if not is_visible_in_tree():
		return
	_list_choices()
	var open: Array = [_subject.deck.resource_path] if _subject.deck else [_subject.folder, String(_subject.run_id)]
	chooser.select(_choices.find(open))
	chooser.text = _subject.title() if _subject.deck or _subject.folder else "No deck or run"
	_warning.visible = _subject.content != null and _subject.watcher() != null and not _subject.watcher().is_valid()
	_show_page()
	if _subject.deck == null and _subject.folder.is_empty():
		var first: int = _choices.find_custom(func(choice: Array) -> bool: return not choice.is_empty())
		if first >= 0:
			_open(_choices[first])


func _list_choices() -> void:
	chooser.clear()
	_choices = []
	if _packages.project.decks:
		_add_choice("Decks", [])
	for path: String in _packages.project.decks:
		_add_choice(path.trim_prefix("res://"), [path])
	for folder: String in _packages.outermost_folders():
		var content: CombatContent = _packages.watcher(folder).get_content()
		if content and content.get_ids(&"runs"):
			_add_choice("Runs of " + folder.trim_prefix("res://"), [])
			for run: String in content.get_ids(&"runs"):
				_add_choice(run, [folder, run])


func _add_choice(title: String, choice: Array) -> void:
	_choices.append(choice)
	if choice:
		chooser.add_item(title)
	else:
		chooser.add_separator(title)


func _open_choice() -> void:
	var choice: Array = _choices[chooser.selected]
	_open(choice)
	if _subject.deck:
		EditorInterface.inspect_object(_subject.deck, "", true)


func _open(choice: Array) -> void:
	if choice.size() == 2:
		_subject.open_run(choice[0], choice[1])
		return
	var deck: DeckLoadout = load(choice[0]) as DeckLoadout if FileAccess.file_exists(choice[0]) else null
	if deck:
		_subject.open_deck(deck)
